"""The part of its work that a stage was told to do."""

from collections.abc import Container
from dataclasses import dataclass

from stages.model.journals import Journal


@dataclass(frozen=True)
class Selection:
    sources: tuple[str, ...] = ()
    journals: tuple[str, ...] = ()
    years: tuple[int, ...] = ()
    force: bool = False

    @property
    def is_narrowed(self) -> bool:
        return bool(self.sources or self.journals or self.years)

    def takes_source(self, source: str) -> bool:
        return not self.sources or source in self.sources

    def takes_journal(self, journal: Journal) -> bool:
        return not self.journals or any(map(journal.is_named, self.journals))

    def takes_line(self, journals: Container[str], source: str, journal: str, year: str) -> bool:
        """For a worklist's line; `journals` are the keys of those selected."""
        in_journals = not self.journals or journal in journals
        return self.takes_source(source) and in_journals and self.takes_year(int(year) if year else None)

    def takes_year(self, year: int | None) -> bool:
        return not self.years or year in self.years
