"""Wires the commands together."""

from pathlib import Path

import click

from gleanery.commands import bulk, rebuild, stages, upkeep, workspace
from gleanery.commands.add import add, find
from gleanery.commands.backup import backup
from gleanery.commands.doctor import doctor
from gleanery.commands.errors import Commands
from gleanery.commands.export import export
from gleanery.commands.folio import folio
from gleanery.commands.news import news
from gleanery.commands.plan import plan
from gleanery.commands.query import query
from gleanery.commands.report import browse, report
from gleanery.commands.rules import rules
from gleanery.commands.search import search
from gleanery.commands.shared import Invocation, pass_invocation, quiet_option
from gleanery.commands.snapshot import snapshot
from gleanery.commands.why import why
from gleanery.garbage import collect_garbage_seldom
from gleanery.sandbox.command import sandbox


@click.group(
    "gleanery",
    cls=Commands,
    commands=[
        *stages.COMMANDS,
        *workspace.COMMANDS,
        find,
        add,
        *upkeep.COMMANDS,
        bulk.import_,
        rebuild.rebuild,
        rules,
        why,
        news,
        plan,
        doctor,
        backup,
        search,
        query,
        export,
        snapshot,
        report,
        browse,
        folio,
        sandbox,
    ],
)
@click.option(
    "-C",
    "root",
    type=click.Path(path_type=Path),
    default=".",
    metavar="DIR",
    help="The workspace, or a snapshot.",
)
@quiet_option
@click.version_option(package_name="gleanery")
@pass_invocation
def main(invocation: Invocation, root: Path) -> None:
    """Build a complete local database of a literature, and keep it current.

    Exit status: 0 complete, 1 error, 2 bad usage or settings, 3 incomplete, 75 workspace busy.
    """
    collect_garbage_seldom()
    invocation.enter(root, click.get_current_context().invoked_subcommand)
