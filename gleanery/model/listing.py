"""What a source says exists, and whether that adds up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Item:
    """One record in a listing."""

    key: str
    listing_ids: frozenset[str]  # the ISSNs, or other things that can be listed, that it says it is in
    year: int | None
    version_token: str
    window_year: int | None = None
    created: str = ""


@dataclass(frozen=True)
class Window:
    """A part of a listing. Every bound is inclusive."""

    year: int | None = None
    created: tuple[str, str] | None = None
    changed: tuple[str, str] | None = None
    # Only listings that are kept year by year are cut in these ways.
    from_year: int | None = None
    is_undated: bool = False
    published: tuple[str, str] | None = None


@dataclass(frozen=True)
class Page:
    items: list[Item]
    total: int
    cursor: str | None
    is_full: bool
    day: str  # when it was served, by the earlier of the source's clock and ours
    records: Sequence[tuple[str, bytes]] = ()  # whole ones that came with it, so that nobody asks twice
    is_out_of_reach: bool = False  # the source will stop paging before the total


@dataclass(frozen=True)
class Tally:
    """What a listing returned, beside what the source said it holds."""

    promised: int
    distinct: int  # ids, not rows: a repeated page can hide a lost one

    @property
    def shortfall(self) -> int:
        return max(0, self.promised - self.distinct)

    @property
    def is_exact(self) -> bool:
        """Say whether the two agree. A total below what was listed proves no more than none."""
        return self.distinct == self.promised


@dataclass
class Walk:
    """What one pass through the pages of a listing of works has seen."""

    totals: list[int] = field(default_factory=list)  # one from each page
    keys: set[str] = field(default_factory=set)
    day: str = ""  # on which the walk began

    @property
    def shrank(self) -> bool:
        return self.totals != sorted(self.totals)

    @property
    def is_whole(self) -> bool:
        # A record that leaves in mid-walk can hide one that was skipped, so the total must not have fallen.
        return not self.shrank and Tally(self.totals[-1], len(self.keys)).is_exact


def gaps_in_scope(gaps: Iterable[tuple[int | None, int]], from_year: int | None) -> dict[int | None, int]:
    return {year: size for year, size in gaps if year is None or from_year is None or year >= from_year}


def share_out(shortfall: int, short_by_year: Mapping[int, int]) -> tuple[tuple[int | None, int], ...]:
    """Put a shortfall down to the years that explain it, and the rest to no year."""
    gaps: list[tuple[int | None, int]] = []
    for year, short in sorted(short_by_year.items(), reverse=True):
        if (size := min(short, shortfall)) > 0:
            gaps.append((year, size))
            shortfall -= size
    return (*gaps, (None, shortfall)) if shortfall else tuple(gaps)
