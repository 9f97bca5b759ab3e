"""The `sandbox` command."""

import threading
from contextlib import suppress
from pathlib import Path

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Port on 127.0.0.1; 0 takes any.")
@click.option(
    "--works", type=click.IntRange(0), help="Journal works to invent.  [default: 1000; 0 with --records]"
)
@click.option(
    "--journals", type=click.IntRange(1, 500), default=5, show_default=True, help="Journals to invent."
)
@click.option("--journals-only", is_flag=True, help="Invent no books, preprints, outside works or library.")
@click.option("--seed", default=0, help="Varies what the invented works say.")
@click.option(
    "--records",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Serve the recorded records in this folder.",
)
@click.option("--legacy", is_flag=True, help="With --records, serve crossref-works-legacy too.")
@click.option("--unthrottled", is_flag=True, help="Enforce no rate. Prices and the daily budget stay.")
@click.option("--credits", type=click.IntRange(0), help="OpenAlex's daily allowance.")
@click.option("--old-cursors", is_flag=True, help="Crossref sends one unchanging cursor for a whole walk.")
@click.option("--fault", "faults", metavar="SPEC", multiple=True, help="Inject a fault; can be repeated.")
@click.option(
    "--workspace",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a gleanery.toml, the lists and a FOLIO login for this sandbox there.",
)
def sandbox(
    port: int,
    works: int | None,
    journals: int,
    journals_only: bool,
    seed: int,
    records: Path | None,
    legacy: bool,
    unthrottled: bool,
    credits: int | None,
    old_cursors: bool,
    faults: tuple[str, ...],
    folder: Path | None,
) -> None:
    """Serve stand-ins for every source on this machine, until interrupted.

    \b
    Example:
      gleanery sandbox --works 5000 --workspace trial --fault crossref:fail,status=503,times=2
    """
    from gleanery.sandbox import canon, workspace
    from gleanery.sandbox.app import Sandbox
    from gleanery.sandbox.folio import trial

    if legacy and not records:
        raise click.UsageError("--legacy needs --records.")
    with Sandbox(port, throttled=not unthrottled) as served:
        if records:
            served.load_records(records, legacy)
        if works or not records:
            served.invent(1000 if works is None else works, journals, seed)
        lists = None if records or journals_only else served.invent_literature()
        if lists:
            canon.invent(served.crossref, lists)
            # A list of one page states no total, so a first harvest could not prove it.
            served.oai.page_size = 20
        settings = served.settings() | (served.invent_library(lists) if lists else {})
        served.openalex.budget.allowance = credits
        served.crossref.old_cursors = old_cursors
        for spec in faults:
            served.control.inject(spec)
        if folder and lists:
            settings["collections"][trial.NAME] = trial.collection(served.folio)
        if folder:
            workspace.write(folder, settings, served.crossref.titles(), lists)
        if folder and lists:
            workspace.add(folder, trial.files(), served.folio.env(trial.NAME))
        with suppress(KeyboardInterrupt):
            click.echo(f"Serving {len(served.crossref.catalogue.works):,} works at {served.url}")
            threading.Event().wait()
