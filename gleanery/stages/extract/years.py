"""Lists a scope or a long journal year by year, so that it may take several days, and be relisted in parts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import Struct

from gleanery import clock
from gleanery.http.errors import RefusedQueryError, RequestError, SourceStoppedError
from gleanery.model.checkpoint import Checkpoint, Completeness, NoDetails, WorksCheckpoint, WorksDetails
from gleanery.model.listing import Page, Walk, Window
from gleanery.model.moments import add_days, day_of, days_between
from gleanery.stages.extract.full import TOO_MANY_TO_VANISH
from gleanery.stages.extract.walk import Listing, TooLongError
from gleanery.store.listing_state import ListingState

Year = int | None  # None stands for the undated works
_PAGE = 100
_MOST_AT_ONCE = 1000  # works of several years in one walk, which cannot be resumed


class Place(Struct):
    """Where the walk through one year goes on."""

    began: str
    spans: list[tuple[str, str] | None]  # the days of publication still to walk; None is the whole year
    cursor: str | None = None
    unseen: list[str] = []  # listed before, and not yet met in this walk


YearCheckpoint = Checkpoint[Place, NoDetails]


class _PauseError(Exception):
    """The walk has had its share of this run."""


@dataclass
class ByYear:
    listing: Listing
    first_year: int
    promised: dict[Year, int] = field(default_factory=dict)
    _walked: set[Year] = field(default_factory=set)  # in this run

    def count(self) -> int:
        """Ask how many works each year has, and return their sum."""
        total, by_year = self.listing.lister.count_by_year(self.listing.listing_ids)
        known = self.listing.state.count_by_year()
        if not total and sum(known.values()) >= TOO_MANY_TO_VANISH:
            raise RequestError(f"it counts no works, where it had listed {sum(known.values()):,}")
        counts: dict[Year, int] = dict.fromkeys(known, 0)
        counts.update(by_year.items())
        counts[None] = max(0, total - sum(by_year.values()))
        self.promised = {year: n for year, n in counts.items() if year is None or year >= self.first_year}
        return sum(self.promised.values())

    def _part(self, year: Year) -> ListingState:
        listing_id = f"{self.listing.listing_ids[0]}/{'undated' if year is None else year}"
        return ListingState(self.listing.session.ledger, self.listing.source, [listing_id])

    def _checkpoints(self) -> dict[Year, YearCheckpoint]:
        return {year: self._part(year).checkpoint(YearCheckpoint) for year in self.promised}

    def _differing(self) -> list[Year]:
        """Return the years that are not known to be listed as promised, those that waited longest first."""
        known, checkpoints = self.listing.state.count_by_year(), self._checkpoints()
        years = [
            year
            for year, own in checkpoints.items()
            if not own.completeness.lacks_nothing
            or not known.get(year, 0) >= own.total == self.promised[year]
        ]
        return sorted(
            years, key=lambda y: (not checkpoints[y].cursor, checkpoints[y].checked or "", -(y or 0))
        )

    def due(self, *, force: bool) -> list[Year]:
        return [year for year in (self.promised if force else self._differing()) if year not in self._walked]

    def turns(self) -> list[tuple[str, Year]]:
        """Return the years that were not listed today, each with the day on which it last was."""
        today = day_of(clock.now())
        return [
            ("" if own.cursor else own.listed_in_full or "", year)
            for year, own in self._checkpoints().items()
            if own.listed_in_full != today and year not in self._walked and self._may_have_works(year)
        ]

    def _may_have_works(self, year: Year) -> bool:
        """Say whether a year is worth listing. No count shows the undated works, so a low total could hide them."""
        return year is None or self.promised[year] > 0

    def is_cheaper_at_once(self, years: list[Year]) -> bool:
        size = sum(self.promised.values())
        return size <= _MOST_AT_ONCE and size // _PAGE + 1 < len(years)

    def list_at_once(self) -> None:
        """List a small scope in one walk, where a request for each year would cost more."""
        years = list(filter(self._is_in_one_walk, self.promised))
        listing = self._listing_for(self.listing.state.count_present(), sum(self.promised.values()))
        walk = listing.walk(Window(from_year=self.first_year or None))
        if walk.is_whole and len(walk.keys) >= sum(self.promised[year] for year in years):
            listing.state.remove(key for y in years for key in listing.state.present_in(y) - walk.keys)
            known = listing.state.count_by_year()
            for year in filter(self._is_in_one_walk, {*years, *known}):
                self.promised[year] = known.get(year, 0)
                self._save(year, Completeness.WHOLE, walk.day)

    def _is_in_one_walk(self, year: Year) -> bool:
        """Say whether a walk from the first year on meets this year. It leaves out the undated works."""
        return year >= self.first_year if year is not None else not self.first_year

    def _listing_for(self, known: int, promised: int) -> Listing:
        """Ask for whole records while most are new. A few new ones are cheaper to fetch by their ids."""
        own = self.listing
        return Listing(
            own.session, own.source, own.lister, own.listing_ids, with_records=2 * known < promised
        )

    def list_year(self, year: Year, may_go_on: Callable[[], bool]) -> bool:
        """List one year, twice if the first walk does not add up. Return False if it had to pause."""
        for _ in range(2):
            try:
                seen, unseen, began = self._walk(year, may_go_on)
            except _PauseError:
                return False
            is_overnight = began != day_of(clock.now())
            if seen == self.promised[year] or (is_overnight and seen > self.promised[year]):
                # Overnight, a work that left may be standing in for one that was never seen.
                self.listing.state.remove(() if is_overnight else unseen)
                self._save(year, Completeness.COUNTED if is_overnight else Completeness.WHOLE, began)
                return True
            self._part(year).save(cursor=None)
        self._save(year, Completeness.SHORT, None)
        return True

    def _save(self, year: Year, completeness: Completeness, day: str | None) -> None:
        self._walked.add(year)
        self._part(year).save(
            completeness=completeness,
            total=self.promised[year],
            listed_in_full=day,
            checked=day_of(clock.now()),
            cursor=None,
        )

    def _walk(self, year: Year, may_go_on: Callable[[], bool]) -> tuple[int, set[str], str]:
        """Walk on through a year. Return how many works were seen, the known ones that were not, and the day."""
        part, present = self._part(year), self.listing.state.present_in(year)
        place = part.checkpoint(YearCheckpoint).cursor or Place(
            day_of(clock.now()), [None], None, list(present)
        )
        unseen, seen = present.intersection(place.unseen), present.difference(place.unseen)
        listing = self._listing_for(len(unseen), self.promised[year])

        def save_place() -> None:
            part.save(cursor=Place(place.began, place.spans, place.cursor, sorted(unseen)))

        def see(page: Page, walk: Walk) -> None:
            keys = {item.key for item in page.items}
            seen.update(keys)
            unseen.difference_update(keys)
            span = place.spans[-1]
            if span is None and (page.total or year is not None):
                # Where the source's counts disagree and nothing shows a change, the larger one holds.
                self.promised[year] = max(page.total, self.promised[year])
            if page.is_out_of_reach and year and (span is None or span[0] < span[1]):
                raise TooLongError
            if page.cursor and page.is_full:
                place.cursor = page.cursor
                if not unseen:  # else the line would be long, so it is written only at a pause
                    save_place()
                if not may_go_on():
                    raise _PauseError

        while place.spans:
            span = place.spans[-1]
            window = Window(year=year, is_undated=year is None, published=span)
            try:
                walk = Walk(keys=set(seen)) if span is None and place.cursor else Walk()
                listing.walk_on(window, place.cursor, walk, see)
                place.spans.pop()
            except TooLongError:
                start, end = span or (f"{year:04}-01-01", f"{year:04}-12-31")
                middle = add_days(start, days_between(start, end) // 2)
                place.spans[-1:] = [(add_days(middle, 1), end), (start, middle)]
            except RefusedQueryError:
                if not place.cursor:
                    raise
                part.save(cursor=None)  # it was the cursor, so the year begins again
                return -1, unseen, place.began
            except (_PauseError, RequestError, SourceStoppedError):
                if seen:
                    save_place()
                raise
            place.cursor = None
        return len(seen), unseen, place.began

    def list_journal(self, *, in_full: bool) -> None:
        """List the years that differ and, if `in_full`, then the others, those that waited longest first."""
        self.count()
        try:
            for year in self.due(force=False):
                self.list_year(year, lambda: True)
            if in_full:
                checkpoints = self._checkpoints()
                # A year whose count agrees lacks nothing that is known, so it can keep its turn.
                with suppress(RequestError, SourceStoppedError):
                    for year in sorted(
                        self.due(force=True), key=lambda y: checkpoints[y].listed_in_full or ""
                    ):
                        self.list_year(year, lambda: True)
        finally:
            oldest = min(own.listed_in_full or "" for own in self._checkpoints().values())
            self.conclude(listed_in_full=oldest or None, cursor=None, details=WorksDetails(is_by_year=True))

    def conclude(self, **more: object) -> None:
        """Write the listing's own checkpoint, from those of its years."""
        now, known, checkpoints = clock.now(), self.listing.state.count_by_year(), self._checkpoints()
        differing, today, total = self._differing(), day_of(now), sum(self.promised.values())
        gaps = [
            (year, short) for year in differing if (short := self.promised[year] - known.get(year, 0)) > 0
        ]
        days = [own.listed_in_full or "" for year, own in checkpoints.items() if self._may_have_works(year)]
        is_walked = all(day == today for day in days) and all(
            own.completeness is Completeness.WHOLE for own in checkpoints.values()
        )
        if differing:
            is_short = gaps and self._walked.issuperset(differing)
            completeness = Completeness.SHORT if is_short else Completeness.UNPROVEN
        else:
            completeness = Completeness.WHOLE if is_walked else Completeness.COUNTED
        self.listing.state.save(
            completeness=completeness,
            total=total,
            gaps=sorted(gaps, key=lambda gap: gap[0] or 0),
            empty_days=int(not total and not differing),
            through=self.listing.state.checkpoint(WorksCheckpoint).through if differing else today,
            checked=today,
            first_year=self.first_year,
            **more,
        )
