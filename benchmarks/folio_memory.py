"""Peak memory for a million MARC records, from the export files to FOLIO's. RECORDS sets another size."""

import os
from pathlib import Path

from benchmarks.folio import EXPORT, check_export, drafted_workspace
from benchmarks.measure import gleanery, show


def run(scratch: Path) -> None:
    copies = max(1, int(os.environ.get("RECORDS", "1000000")) // 2000)
    workspace = drafted_workspace(scratch, copies)
    for command in (("extract",), ("load",), ("rebuild",), EXPORT):
        cost = gleanery(workspace, *command)
        show(f"{command[0]}, {copies * 2000:,} bibs", cost.seconds, "s")
        show(f"{command[0]}, all processes together", cost.megabytes, "MB", at_most=300)
    check_export(workspace, copies)
