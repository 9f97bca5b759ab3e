"""`gleanery daily`: runs every stage, and repeats them until a load reveals nothing more to fetch."""

import logging
from collections.abc import Callable
from contextlib import closing

from gleanery.folio.mapping.mapping import check_mappings
from gleanery.garbage import release_freed_memory
from gleanery.model.errors import GleaneryError, SettingsError, is_disk_full
from gleanery.model.problems import Report
from gleanery.model.selection import Selection
from gleanery.outputs.search.saved import check_searches
from gleanery.outputs.shortfalls import coverage_problems
from gleanery.runs.database import run_enrich, run_load
from gleanery.runs.offline import PLANNERS
from gleanery.runs.online import Connections
from gleanery.runs.run import Run
from gleanery.runs.upkeep import check_storage
from gleanery.stages.worklist.stage import write_worklists
from gleanery.store.corpus import corpus_or_empty
from gleanery.store.requested import lists_digest, note_lists, review_scope, was_anything_requested
from gleanery.store.session import Session

log = logging.getLogger(__name__)

_MANY_ANSWERS = 1000  # after which the threads of a fetch have tens of megabytes to give back


def require_scope(session: Session) -> None:
    is_empty = session.lists.is_empty and not session.settings.collections
    if is_empty and not session.ledger.has_answers() and not was_anything_requested(session):
        raise SettingsError(
            f"There is nothing to collect in {session.workspace.root.resolve()}. "
            "Run `gleanery add`, or put the ISSNs of your journals in journals.csv, one a line."
        )


def daily(run: Run) -> None:
    session, everything = run.session, Selection()
    digest = lists_digest(session.workspace)  # before they are read, so that an edit meanwhile shows
    require_scope(session)
    check_mappings(session)
    check_storage(run)
    run.note("searches", check_searches(session.workspace))
    for name in ("extract", "fetch"):
        run.note(f"{name} broke off", Report())
    with closing(Connections(session)) as services:
        extract, fetch = services.extract(everything), services.fetch(everything)
        is_first = True
        while True:
            answers = fetch.answers
            if is_listing := is_first or extract.has_more:
                # Half the time at most, so that a first harvest finishes some journals every day.
                run.stage("extract", _surviving(run, "extract", lambda: extract.run(share=0.5)))
            run.stage("worklist", lambda: write_worklists(session, PLANNERS, everything))
            fetched = run.stage("fetch", _surviving(run, "fetch", fetch.run))
            run.has_repaired = True
            if not is_listing and fetch.answers == answers and not fetched.has_changed:
                break
            if fetch.answers - answers >= _MANY_ANSWERS:
                release_freed_memory()
            damaged = len(session.cache.damage)
            loaded = run.stage("load", lambda: run_load(session))
            run.stage("enrich", lambda: run_enrich(session))
            run.has_repaired = damaged == len(session.cache.damage)
            is_first = False
            if not services.deadline.seconds_left:
                # Fetch once more with no time left, only to count what this load still needs.
                extract.has_more = False
            elif not (extract.has_more or loaded.has_changed or fetch.may_have_found or not run.has_repaired):
                break
    _archive_when_due(run)
    with corpus_or_empty(session.workspace) as corpus:
        run.note("coverage", coverage_problems(corpus))
        run.note("scope", review_scope(session, corpus))
    note_lists(session, digest)


def _archive_when_due(run: Run) -> None:
    archiver, report = run.session.archiver, Report()
    damaged = len(run.session.cache.damage)
    if moved := archiver.when_due():
        run.say(f"archive: {moved:,} records moved into packs")
    run.has_repaired &= damaged == len(run.session.cache.damage)
    if archiver.obstacle:
        run.say(f"Archiving is due, and waits. {archiver.obstacle}")
        if run.session.cache.tiers.has_archive:  # an unplugged disk needs no alert; a full one does
            report.notice("archive", f"Archiving is due and could not be done: {archiver.obstacle}")
    run.note("archive", report)


def _surviving(run: Run, name: str, stage: Callable[[], Report]) -> Callable[[], Report]:
    """Wrap an online stage so that an unexpected error is reported, and what is cached is still loaded."""

    def attempt() -> Report:
        try:
            return stage()
        except Exception as error:
            if isinstance(error, GleaneryError) or is_disk_full(error):
                raise
            log.exception("%s broke off", name)
            report = Report()
            report.failure(name, f"{name} broke off ({error!r}); state/gleanery.log has the details.")
            run.note(f"{name} broke off", report)  # kept apart, so no later round replaces it
            return report

    return attempt
