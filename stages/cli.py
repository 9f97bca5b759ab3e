"""Wires the commands together."""

from pathlib import Path

import click

from stages.commands import bulk, rebuild, stages, upkeep, workspace
from stages.commands.backup import backup
from stages.commands.export import export
from stages.commands.folio import folio
from stages.commands.news import news, plan
from stages.commands.report import browse, report
from stages.commands.search import search
from stages.commands.shared import Commands, Invocation, pass_invocation, quiet_option
from stages.commands.why import why
from stages.sandbox.command import sandbox


@click.group(
    "gleanery",
    cls=Commands,
    commands=[
        *stages.COMMANDS,
        *workspace.COMMANDS,
        *upkeep.COMMANDS,
        bulk.import_,
        rebuild.rebuild,
        why,
        news,
        plan,
        backup,
        search,
        export,
        report,
        browse,
        folio,
        sandbox,
    ],
)
@click.option(
    "-C", "root", type=click.Path(path_type=Path), default=".", metavar="DIR", help="The workspace."
)
@quiet_option
@click.version_option(package_name="gleanery")
@pass_invocation
def main(invocation: Invocation, root: Path) -> None:
    """Build a complete local database of a literature, and keep it current.

    Exit status: 0 complete, 1 error, 2 bad usage or settings, 3 incomplete, 75 workspace busy.
    """
    invocation.root = root
