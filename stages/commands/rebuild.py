"""`gleanery rebuild`."""

import click

from stages.commands.shared import Invocation, pass_invocation, quiet_option, workers_options


@click.command()
@click.option("--allow-shrink", is_flag=True, help="Go ahead even if many publications would be lost.")
@workers_options
@quiet_option
@pass_invocation
def rebuild(invocation: Invocation, allow_shrink: bool) -> None:
    """Make the corpus again from the cache, offline, under today's rules.

    Example: gleanery rebuild
    """
    from stages.runs import database

    invocation.perform(
        "rebuild",
        lambda run: run.stage("load", lambda: database.rebuild(run.session, allow_shrink=allow_shrink)),
    )
