"""`gleanery folio pull` and `gleanery folio push`."""

import click

from stages.commands.shared import Invocation, pass_invocation, quiet_option, workers_options
from stages.model.folio_delivery import BATCH_SIZE


@click.command()
@click.argument("collection", required=False)
@quiet_option
@pass_invocation
def pull(invocation: Invocation, collection: str | None) -> None:
    """Cache the tenant's reference data, so that mapping works offline.

    Example: gleanery folio pull
    """
    from stages.runs.folio import pull, routes

    invocation.perform("folio pull", lambda run: pull.pull(run, collection, routes.by_api))


@click.command()
@click.argument("collection", required=False)
@click.option("--apply", is_flag=True, help="Write to FOLIO. Without it, only say what would be sent.")
@click.option("--overwrite", is_flag=True, help="Replace records edited, deleted or made by others in FOLIO.")
@click.option("--batch-size", type=click.IntRange(1, 10_000), default=BATCH_SIZE, show_default=True)
@workers_options
@quiet_option
@pass_invocation
def push(
    invocation: Invocation, collection: str | None, apply: bool, overwrite: bool, batch_size: int
) -> None:
    """Send FOLIO the instances, holdings and items that it lacks, or that have changed.

    Example: gleanery folio push --apply
    """
    from stages.outputs.folio.push import Options
    from stages.runs.folio import push, routes

    options = Options(apply, overwrite, batch_size)
    invocation.perform("folio push", lambda run: push.push(run, collection, routes.by_api, options))
