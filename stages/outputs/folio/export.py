"""`gleanery export --format folio`."""

from contextlib import ExitStack
from pathlib import Path

from stages.model.folio_delivery import KINDS
from stages.model.problems import Report
from stages.outputs.folio.catalogue import Catalogue
from stages.outputs.folio.undelivered import Undelivered
from stages.store.files import replacing

_BUFFER = 2**20


def write_files(catalogue: Catalogue, folder: Path) -> Report:
    """No file takes the place of an earlier one until all are written."""
    report, left_out = Report(), folder / "undelivered.jsonl"
    with ExitStack() as whole:
        paths = {kind: whole.enter_context(replacing(folder / f"{kind}.jsonl")) for kind in KINDS}
        with whole.enter_context(replacing(left_out)).open("wb") as names:
            undelivered = Undelivered(catalogue.name, names)
            catalogue.name_what_is_lacking(undelivered, report)
            for kind, path in paths.items():
                count = 0
                with path.open("wb", _BUFFER) as file:
                    for record in catalogue.records(kind, undelivered):
                        file.write(record.body + b"\n")
                        count += 1
                report.counts[kind] = count
    if not undelivered.causes:
        left_out.unlink()
    undelivered.conclude(report, "not exported", left_out)
    return report
