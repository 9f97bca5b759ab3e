"""Work that nearly every test would repeat, and that few are about."""

from pathlib import Path

from gleanery.folio.mapping import rules as mapping_rules
from gleanery.stages.load import record_rules
from gleanery.stages.load.sheets import SheetReader

_SERVICES = ("crossref", "datacite", "openalex", "openlibrary")
_NO_INFERENCE = {"enrich": {"infer": False}}
_NO_PUBLICATIONS = _NO_INFERENCE | {name: {"enabled": False} for name in _SERVICES}
# The simulation runs all of these together, with everything switched on.
_SETTINGS_BY_FOLDER = {
    **dict.fromkeys(("stages/extract", "stages/fetch", "http"), _NO_INFERENCE),
    **dict.fromkeys(
        ("folio", "sources/marc", "sources/oai_pmh", "sources/overdrive", "sources/primo"), _NO_PUBLICATIONS
    ),
}


def settings_for(request):
    """Return the settings that switch off what the tests of a folder have no use for."""
    settings = _SETTINGS_BY_FOLDER.get(
        request.path.parent.relative_to(Path(__file__).parents[1]).as_posix(), {}
    )
    return {name: table for name, table in settings.items() if name not in request.fixturenames}


def _once_for_each_row(read, is_method=False):
    rules = {}

    def remembering(*arguments):
        reader, (row, *rest) = (arguments[0], arguments[1:]) if is_method else (None, arguments)
        sheet = reader and (tuple(reader.targets), reader.read_fields)
        key = (sheet, row.place, tuple(row.cells), tuple(row.positions.items()), *rest)
        if key not in rules:
            rules[key] = read(*arguments)
        return rules[key]

    return remembering


def compile_each_rule_once():
    """Every load compiles the rule tables. A rule depends on its row alone, so equal rows can share one."""
    mapping_rules._rule = _once_for_each_row(mapping_rules._rule)
    record_rules._rule = _once_for_each_row(record_rules._rule)
    SheetReader._rule = _once_for_each_row(SheetReader._rule, is_method=True)
