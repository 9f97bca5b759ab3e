"""The user's lists, resolved against what the cache knows of each journal."""

from dataclasses import dataclass
from functools import cached_property

from stages.model.errors import SettingsError
from stages.model.identifiers import scheme_of
from stages.model.journals import Journal, Venue, group_journals
from stages.model.selection import Selection
from stages.store.ledger import Ledger
from stages.store.session import Session


@dataclass(frozen=True)
class Scope:
    journals: list[Journal]
    from_year: int | None

    @cached_property
    def issns(self) -> set[str]:
        return {issn for journal in self.journals for issn in journal.issns}

    def has_dropped(self, journal: str, year: str) -> bool:
        """For a worklist's line. The corpus learns of a narrower scope only at the next load."""
        if journal in self.issns:
            return bool(year) and int(year) < (self.from_year or 0)
        return bool(journal) and scheme_of(journal) == "issn"

    def selected(self, selection: Selection) -> list[Journal]:
        for name in selection.journals:
            if not any(journal.is_named(name) for journal in self.journals):
                raise SettingsError(f"--journal {name}: no listed journal has that ISSN or title.")
        return [journal for journal in self.journals if selection.takes_journal(journal)]


def resolve_scope(session: Session) -> Scope:
    rows = session.lists.journals
    issns = {issn for row in rows for issn in row.issns}
    venues = {issn: venue for issn in issns if (venue := find_venue(session.ledger, "crossref", issn))}
    pairs = session.ledger.rows("select * from pairs")
    return Scope(group_journals(rows, venues, pairs), session.settings.from_year)


def find_venue(ledger: Ledger, source: str, issn: str) -> Venue | None:
    found = ledger.rows(
        "select key, title, (select group_concat(tag) from tags as own where own.seq = answers.seq)"
        " from tags cross join answers using (seq)"
        " where tag = ?1 and source = ?2 and entity = 'venue' and is_current order by key != ?1, key limit 1",
        issn,
        source,
    )
    return next((Venue(key, title, tuple(sorted(tags.split(",")))) for key, title, tags in found), None)
