"""What the listings name and the cache lacks: the journals' worklist, and OpenAlex's share of it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stages.model.journals import Journal
from stages.model.retries import DENIALS_TO_SETTLE, is_due
from stages.model.selection import Selection
from stages.store import clock
from stages.store.ledger import Standing
from stages.store.session import Session
from stages.store.sql import json_list
from stages.store.worklists import Wanted


class _Row(NamedTuple):
    source: str
    key: str
    year: int | None
    mark: str
    at: str
    is_present: bool


def reason_to_fetch(row: _Row, standing: Standing) -> str | None:
    if standing.prime and standing.last_asked >= row.at:
        return None
    if not row.is_present:
        # Asking once shows whether it became another record's alias.
        return "delisted" if standing.is_cached and standing.last_asked < row.at else None
    if standing.mark is None:
        return "missing"
    # A lower mark is a listing older than the record, once the record has been asked for since.
    if row.mark > standing.mark or (row.mark != standing.mark and standing.last_asked < row.at):
        return "changed"
    return None


class ListedWorks:
    def __init__(self, session: Session, selection: Selection, journals: Iterable[Journal]) -> None:
        self._session = session
        self._selection = selection
        self._units = {journal.key: journal.units for journal in journals}
        self._now = clock.now()

    def _open_rows(self, journal: Journal) -> list[_Row]:
        # With `max`, SQLite takes the other columns from a row that is present, if there is one.
        rows = self._session.ledger.rows(
            "select source, key, year, mark, at, max(is_present) from listed"
            f" where unit in (select value from json_each(?)) and {'true' if self._selection.force else 'is_open'}"
            " and (year is null or year >= ?) group by key order by year desc, key",
            json_list(journal.units),
            self._session.settings.from_year or 0,
        )
        return [_Row(*row) for row in rows if self._selection.takes_year(row[2])]

    def missing(self, journal: Journal) -> Iterator[Wanted]:
        ledger, settled = self._session.ledger, []
        for row in self._open_rows(journal):
            standing = ledger.standing(row.source, row.key)
            if reason := reason_to_fetch(row, standing):
                denials = sum(at >= row.at for at in standing.misses)
                if is_due(denials, standing.last_asked, self._now, to_settle=DENIALS_TO_SETTLE):
                    yield Wanted(
                        row.source, row.key, reason, journal.key, str(row.year or ""), standing.token
                    )
            elif not self._unasked_at_openalex(row):
                settled += [(row.key, unit) for unit in journal.units]
        if settled:
            with ledger.writing() as db:
                db.executemany("update listed set is_open = 0 where key = ? and unit = ?", settled)

    def _unasked_at_openalex(self, row: _Row) -> bool:
        if row.source != "crossref" or not row.is_present or not self._session.settings.openalex.enabled:
            return False
        return not self._session.ledger.standing("openalex", row.key).token

    def missing_at_openalex(self, journal: Journal) -> Iterator[Wanted]:
        """Taken from the listing, not the corpus, so that both sources can be fetched side by side."""
        for row in self._open_rows(journal):
            if self._unasked_at_openalex(row):
                yield Wanted("openalex", row.key, "only at Crossref", journal.key, str(row.year or ""))

    def covers(self, line: Wanted) -> bool:
        """Whether an open listing row has already decided about this line."""
        is_open = self._session.ledger.value(
            "select 1 from listed where key = ? and is_open and is_present and (year is null or year >= ?)"
            " and unit in (select value from json_each(?))",
            line.key,
            self._session.settings.from_year or 0,
            json_list(self._units.get(line.journal, ())),
        )
        return bool(is_open) and (line.source == "crossref" or not line.last_answer)
