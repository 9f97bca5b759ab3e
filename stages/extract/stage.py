"""The extract stage, and what it tells the user."""

from stages.extract.listings import Listings
from stages.extract.venues import resolve_venues
from stages.model.journals import Journal
from stages.model.listing import State, gaps_in_scope
from stages.model.problems import Report, some_of
from stages.model.selection import Selection
from stages.remote.services import Services
from stages.store.proofs import joint_proof
from stages.store.scope import resolve_scope
from stages.store.session import Session


class Extract:
    """Can be run in several turns, so that fetching gets its share of a run too."""

    def __init__(self, session: Session, services: Services, selection: Selection) -> None:
        self._session = session
        self._services = services
        self._selection = selection
        self._counts = Report()
        self._listings = Listings(session, services.shift, "crossref", services.crossref, self._counts)
        self.has_more = False

    def run(self, share: float = 1.0) -> Report:
        """Begin nothing new once `share` of the time that is left has gone."""
        session, shift, selection = self._session, self._services.shift, self._selection
        report = Report(self._counts.counts)
        if selection.years:
            report.remarks.append("extract lists every year, since only a whole journal can be proven.")
        for row in session.lists.bad_rows:
            report.notice(f"list:{row.file}:{row.value}", str(row))
        journals = resolve_scope(session).selected(selection)
        left: list[Journal] = []
        if "crossref" in self._services.enabled and selection.takes_source("crossref"):
            began = shift.seconds_left
            issns = {issn for journal in journals for issn in journal.issns}
            rows = [row for row in session.lists.journals if not issns.isdisjoint(row.issns)]
            resolved = resolve_venues(
                session, self._services, rows, lambda: shift.seconds_left >= began * (1 - share / 2), report
            )
            journals = resolve_scope(session).selected(selection)
            left = self._listings.update(
                journals, lambda: shift.seconds_left >= began * (1 - share), force=selection.force
            )
            self.has_more = bool(left) or not resolved
            if not resolved:
                report.failure(
                    "venues:time", "Not every ISSN was looked up within max_hours; the next run goes on."
                )
            self._judge(journals, left, report)
        return report

    def _judge(self, journals: list[Journal], left: list[Journal], report: Report) -> None:
        errors = dict.fromkeys(left, "the run reached max_hours") | self._listings.errors
        by_reason: dict[str, list[Journal]] = {}
        for journal, reason in errors.items():
            by_reason.setdefault(reason, []).append(journal)
        for reason, own in by_reason.items():
            report.failure(
                f"listing:{own[0].key}",
                f"{some_of(own)}: not listed to the end, because {reason.rstrip('.')}. "
                "What did arrive is kept, and the next run goes on.",
            )
        proofs = self._session.ledger.proofs()
        for journal in journals:
            proof = joint_proof(proofs, journal.units)
            if proof is None or journal in errors:
                continue
            if short := sum(gaps_in_scope(proof.gaps, self._session.settings.from_year).values()):
                listed = proof.promised - sum(size for _, size in proof.gaps)
                report.shortfall(
                    f"listing:{journal.key}",
                    f"{journal}: Crossref promised {proof.promised:,} works and listed {listed:,}. Those "
                    f"{listed:,} are kept. The next run asks again; see `gleanery status`.",
                    short,
                )
            elif proof.state is State.UNPROVEN:
                report.failure(
                    f"listing:{journal.key}",
                    f"{journal}: what Crossref lists does not add up to its own total of {proof.promised:,}, "
                    "so works may be missing. What did arrive is kept, and the next run asks again.",
                )
            elif proof.empty_days:
                report.notice(
                    f"empty:{journal.key}",
                    f"{journal}: Crossref lists no works for this journal. Check its ISSN. "
                    "It is asked for again in a week, then less often.",
                )
