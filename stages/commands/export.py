"""`gleanery export`."""

import logging
import pkgutil
import sys
import time
from pathlib import Path

import click

from stages.commands.shared import Invocation, pass_invocation, quiet_option

# Each takes the workspace, the output and a collection's name or None, and returns a Report.
FORMATS = {"folio": "stages.runs.folio.export:export"}

log = logging.getLogger(__name__)


@click.command()
@click.option("--format", "format_", type=click.Choice(list(FORMATS)), required=True)
@click.option("--output", type=click.Path(path_type=Path), required=True, help="For folio, a folder.")
@click.option("--collection", metavar="NAME", help="Which collection, if there are several.")
@quiet_option
@pass_invocation
def export(invocation: Invocation, format_: str, output: Path, collection: str | None) -> None:
    """Write out the corpus as it was last loaded. This works while another run is under way.

    Example: gleanery export --format folio --output out
    """
    from stages.runs.run import INCOMPLETE, logging_to
    from stages.store import corpus

    workspace, began = invocation.workspace, time.monotonic()
    _ = workspace.settings  # bad settings come before a missing corpus
    corpus.open_for_reading(workspace).close()
    with logging_to(workspace):
        report = pkgutil.resolve_name(FORMATS[format_])(
            workspace, invocation.root / output.expanduser(), collection
        )
        log.info("export took %.2f s: %s", time.monotonic() - began, report.summary())
    if not invocation.quiet:
        click.echo(f"export: {report.summary()}", err=True)
    for problem in report.problems:
        click.echo(problem.message, err=True)
    sys.exit(INCOMPLETE if report.problems else 0)
