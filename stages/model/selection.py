"""The part of its work that a stage was told to do."""

from collections.abc import Container
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the command line imports this module, and must start quickly
    from stages.model.targets import Target

# In the order in which they are fetched.
WORKLISTS = ("journals", "dois", "repairs", "parity", "books", "cited", "refresh")
# What is left of these waits for another day without making the run incomplete.
OPTIONAL_WORKLISTS = frozenset({"cited", "refresh"})


@dataclass(frozen=True)
class Selection:
    sources: tuple[str, ...] = ()
    journals: tuple[str, ...] = ()
    years: tuple[int, ...] = ()
    worklists: tuple[str, ...] = ()
    force: bool = False

    @property
    def is_narrowed(self) -> bool:
        return bool(self.sources or self.journals or self.years or self.worklists)

    def takes_source(self, source: str) -> bool:
        return not self.sources or source in self.sources

    def takes_worklist(self, name: str) -> bool:
        return not self.worklists or name in self.worklists

    def takes_journal(self, journal: "Target") -> bool:
        return not self.journals or any(map(journal.is_named, self.journals))

    def takes_line(self, journals: Container[str], source: str, journal: str, year: str) -> bool:
        """For a worklist's line; `journals` are the keys of those selected."""
        in_journals = not self.journals or journal in journals
        return self.takes_source(source) and in_journals and self.takes_year(int(year) if year else None)

    def takes_year(self, year: int | None) -> bool:
        return not self.years or year in self.years
