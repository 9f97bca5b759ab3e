"""Run in folio_migration_tools' own environment: reads, maps and writes instances with its mapper.

Its FOLIO client is replaced by the recorded reference data, so nothing touches the network.
Prints the instances written and the CPU seconds taken, start-up left out.
"""

import json
import logging
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import folio_migration_tools
import i18n
from folio_migration_tools.helper import Helper
from folio_migration_tools.library_configuration import FileDefinition, LibraryConfiguration
from folio_migration_tools.marc_rules_transformation.rules_mapper_bibs import BibsRulesMapper
from folio_migration_tools.migration_tasks.bibs_transformer import BibsTransformer
from pymarc import MARCReader

recorded, records, output = map(Path, sys.argv[1:])
NOWHERE = "http://127.0.0.1:9"
TABLES = {
    "alt_title_types": "alternative-title-types",
    "class_types": "classification-types",
    "contrib_name_types": "contributor-name-types",
    "holding_note_types": "holdings-note-types",
    **{
        name.replace("-", "_"): name
        for name in (file.stem for file in (recorded / "reference-data").glob("*.json"))
    },
}


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def schema(path: Path) -> Any:
    """With every $ref resolved, as its client gives it."""

    def resolve(node: dict[str, Any]) -> Any:
        return schema(path.parent / node["$ref"]) if isinstance(node.get("$ref"), str) else node

    return json.loads(path.read_bytes(), object_hook=resolve)


rows = {
    f"/{name}": next(
        v for v in read_json(recorded / f"reference-data/{name}.json").values() if isinstance(v, list)
    )
    for name in TABLES.values()
}
# It stops at a subject source that the tenant lacks, or that has no code.
rows["/subject-sources"] = [{"code": "", **row} for row in rows["/subject-sources"]] + [
    {"id": rows["/subject-sources"][0]["id"], "name": code, "code": code}
    for code in ("fast", "rbprov", "rbgenr", "larpcal", "lcgft", "gsafd")
]
objects = {
    "/mapping-rules/marc-bib": read_json(recorded / "mapping-rules/marc_bib_rules.json"),
    "/hrid-settings-storage/hrid-settings": {
        **{kind: {"prefix": kind[:2], "startNumber": 1} for kind in ("instances", "holdings", "items")},
        "commonRetainLeadingZeroes": True,
    },
}
client = SimpleNamespace(
    **{attribute: rows[f"/{name}"] for attribute, name in TABLES.items()},
    tenant_id="diku",
    gateway_url=NOWHERE,
    current_user="00000000-0000-4000-8000-000000000000",
    folio_get_all=lambda path, *_, **__: rows[path],
    folio_get_single_object=objects.__getitem__,
    get_instance_json_schema=lambda: schema(recorded / "ramls/schemas/instance-storage/instance.json"),
)
logging.disable()
i18n.load_config(Path(folio_migration_tools.__file__).parent / "i18n_config.py")
file = FileDefinition(file_name=records.name)
library = LibraryConfiguration(
    **{"gateway_url": NOWHERE, "tenant_id": "diku", "folio_username": "none", "folio_password": "none"},
    **{"library_name": "bench", "log_level_debug": False, "folio_release": "sunflower"},
    **{"iteration_identifier": "bench", "base_folder": output.parent},
)
task = BibsTransformer.TaskConfiguration(
    **{"name": "bench", "migration_task_type": "BibsTransformer", "files": [file], "ils_flavour": "tag001"},
    **{"data_import_marc": False, "create_source_records": False, "update_hrid_settings": False},
)
mapper = BibsRulesMapper(client, library, task)

began, written = time.process_time(), 0
with records.open("rb") as source, output.open("w", encoding="utf-8") as target:
    for index, record in enumerate(MARCReader(source, hide_utf8_warnings=True)):
        for instance in mapper.parse_record(record, file, mapper.get_legacy_ids(record, index)):
            Helper.write_to_file(target, instance)
            written += 1
print(written, time.process_time() - began)
