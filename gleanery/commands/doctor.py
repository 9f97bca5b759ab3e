"""`gleanery doctor`."""

import sys
from pathlib import Path

import click

from gleanery.commands.shared import Invocation, json_option, pass_invocation, print_json, quiet_option
from gleanery.model.errors import BusyError


@click.command()
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="NAME",
    help="Only this source, collection or kind of collection; or folio, or machine.",
)
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the requests and replies, without secrets, for a bug report.",
)
@json_option
@quiet_option
@pass_invocation
def doctor(invocation: Invocation, sources: tuple[str, ...], save: Path | None, as_json: bool) -> None:
    """Test this machine, and what Gleanery assumes of each source.

    It takes under a minute and about ten OpenAlex credits. Exit status 3 means that a check differed or failed.

    Example: gleanery doctor --source crossref --save doctor.json
    """
    from gleanery.runs.doctor.findings import lines, summary
    from gleanery.runs.doctor.run import diagnose

    found = diagnose(invocation.workspace, sources, save)
    if as_json:
        print_json({"passed": found.passed, "credits_spent": found.credits_spent, "checks": found.checks})
    elif not (invocation.quiet and found.passed):
        shown = [each for each in found.checks if each.is_fault or found.is_busy or not invocation.quiet]
        click.echo("\n".join([*lines(shown), "", summary(found.checks, found.credits_spent)]))
        if save:
            click.echo(f"The requests and replies are in {save}.")
    sys.exit(3 if found.has_faults else BusyError.exit_status if found.is_busy else 0)
