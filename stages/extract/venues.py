"""Learns every ISSN of each listed journal."""

from collections.abc import Callable, Sequence

from stages.model.moments import days_between
from stages.model.outcomes import Failed, Outcome
from stages.model.problems import Report
from stages.model.retries import RELIST_DAYS
from stages.model.scope import JournalRow
from stages.remote.errors import RequestError, SourceStoppedError
from stages.remote.services import Services
from stages.remote.shift import THREADS
from stages.store import clock
from stages.store.outcomes import keep_outcomes
from stages.store.progress import progress_bar
from stages.store.scope import find_venue
from stages.store.session import Session


def resolve_venues(
    session: Session,
    services: Services,
    rows: Sequence[JournalRow],
    has_time: Callable[[], bool],
    report: Report,
) -> bool:
    """False if time ran out first."""
    ledger = session.ledger
    unanswered: dict[str, str] = {}
    skipped = []

    def questions(row: JournalRow) -> list[str]:
        now = clock.now()
        venues = [venue for issn in row.issns if (venue := find_venue(ledger, "crossref", issn))]
        if not venues:
            return [issn for issn in row.issns if ledger.standing("crossref", issn).is_wanted(now)]
        is_old = days_between(ledger.standing("crossref", venues[0].key).last_asked, now) >= RELIST_DAYS
        return [venues[0].key] if is_old else []

    def resolve(row: JournalRow) -> None:
        for issn in row.issns + tuple(questions(row)):
            if issn in unanswered or issn not in questions(row):
                continue
            if not has_time():
                skipped.append(row)
                break
            outcomes: Sequence[Outcome]
            try:
                outcomes = services.crossref.find_venue(issn)
            except RequestError as error:
                outcomes, unanswered[issn] = [Failed(issn, str(error))], str(error)
            except SourceStoppedError as error:
                outcomes, unanswered[issn] = [], str(error)
            keep_outcomes(session, "crossref", outcomes)
        bar.update()

    failed = ledger.failed_keys("crossref")
    asking = sorted(
        {row.issns: row for row in rows if questions(row)}.values(),
        key=lambda row: not failed.isdisjoint(row.issns),
    )
    with progress_bar(session, "Finding ISSNs", len(asking), "journals") as bar:
        services.shift.side_by_side(resolve, asking, THREADS)
    if unanswered:
        issn, reason = next(iter(unanswered.items()))
        report.failure(
            "venues",
            f"{len(unanswered):,} ISSNs, such as {issn}, could not be looked up: {reason}. Works filed "
            "under another ISSN of those journals may be missing. The next run asks again.",
        )
    return not skipped
