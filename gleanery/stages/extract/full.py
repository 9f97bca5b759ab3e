"""Lists one journal or book from end to end, and asks again in narrower ways until the count adds up."""

from collections import Counter, deque
from contextlib import suppress

from msgspec.structs import asdict

from gleanery import clock
from gleanery.http.errors import RequestError, SourceStoppedError
from gleanery.model.checkpoint import (
    Checkpoint,
    Completeness,
    WorksCheckpoint,
    WorksDetails,
)
from gleanery.model.listing import Page, Walk, Window, share_out
from gleanery.model.moments import add_days, day_of, days_between
from gleanery.stages.extract.walk import Listing, TooLongError

_WALKS = 3  # while the source keeps dropping records in mid-walk
_WALKS_A_YEAR = 2
_DEPOSIT_WINDOWS = 48
TOO_MANY_TO_VANISH = 5
_FIRST_DEPOSIT = "2000-01-01"
_UNPROVEN: WorksCheckpoint = Checkpoint(details=WorksDetails())


class FullListing:
    def __init__(self, listing: Listing, earlier: WorksCheckpoint | None) -> None:
        self._listing = listing
        self._earlier = earlier
        self._is_first = not listing.state.count_present()
        self._seen: dict[str, tuple[int | None, str]] = {}  # key: its year and day of first deposit
        self._by_year: dict[int, int] = {}
        self._is_counted = False
        self._totals: list[int] = []  # one from each page of every walk

    def run(self) -> None:
        walk = self._resume() or self._walk()
        keys, total = walk.keys, walk.totals[-1]
        is_whole = walk.is_whole
        if not is_whole and not walk.shrank and len(keys) < total:
            is_whole, keys, total = self._fill_in(total)
        self._save(self._conclude(is_whole, keys, total, walk.day))

    def _save(self, checkpoint: WorksCheckpoint) -> None:
        self._listing.state.save(**asdict(checkpoint.changed(checked=clock.now())))

    def _resume(self) -> Walk | None:
        """Go on with a first listing that was interrupted: the ledger holds exactly what it saw."""
        earlier = self._earlier
        if not (earlier and earlier.cursor and earlier.listed_in_full and earlier.checked):
            return None
        is_overnight = day_of(earlier.checked) != day_of(clock.now())
        has_feed = self._listing.lister.has_change_feed
        if is_overnight and has_feed and self._has_lost_works(earlier.checked, earlier.total):
            return None
        walk = Walk([earlier.total], set(self._listing.state.present()), earlier.listed_in_full)
        self._is_first = True
        with suppress(RequestError):
            if self._listing.walk_on(Window(), earlier.cursor, walk, self._save_place).is_whole:
                self._is_counted = is_overnight and not has_feed
                return walk
        self._is_first = False
        return None

    def _has_lost_works(self, since: str, promised: int) -> bool:
        """Say whether a work was removed meanwhile: it would be counted in place of a work not yet listed."""
        lister, listing_ids = self._listing.lister, self._listing.listing_ids
        new = lister.count(listing_ids, Window(created=(day_of(since), add_days(clock.now(), 365))))
        return bool(new) and lister.count(listing_ids, Window()) < promised + new

    def _walk(self) -> Walk:
        for _ in range(_WALKS):
            self._seen.clear()
            walk = self._listing.walk(Window(), self._save_place)
            self._is_first = False
            if not walk.shrank and len(walk.keys) <= walk.totals[-1]:
                break
        return walk

    def _save_place(self, page: Page, walk: Walk) -> None:
        if page.is_out_of_reach:
            raise TooLongError
        self._see(page, walk)
        if self._is_first and page.is_full and not walk.shrank:
            self._save(_UNPROVEN.changed(listed_in_full=walk.day, total=page.total, cursor=page.cursor))

    def _see(self, page: Page, _: Walk) -> None:
        self._totals.append(page.total)
        self._seen.update((item.key, (item.window_year, item.created)) for item in page.items)

    def _fill_in(self, total: int) -> tuple[bool, set[str], int]:
        first_total = total
        for ask_again in (self._year_by_year, self._whole_again, self._by_deposit_date):
            with suppress(RequestError):
                if whole := ask_again():
                    return True, whole.keys, len(whole.keys)
            total = self._listing.lister.count(self._listing.listing_ids, Window())
            if len(self._seen) >= total:
                break
        # If the total fell meanwhile, a record that has left may be standing in for one never seen.
        return len(self._seen) == total >= first_total, set(self._seen), total

    def _short_by_year(self) -> dict[int, int]:
        seen = Counter(year for year, _ in self._seen.values())
        return {year: count - seen[year] for year, count in self._by_year.items() if count > seen[year]}

    def _year_by_year(self) -> Walk | None:
        _, self._by_year = self._listing.lister.count_by_year(self._listing.listing_ids)
        for _ in range(_WALKS_A_YEAR):
            for year in sorted(self._short_by_year()):
                self._listing.walk(Window(year=year), self._see)
        return None

    def _whole_again(self) -> Walk | None:
        walk = self._listing.walk(Window(), self._see)
        return walk if walk.is_whole else None

    def _by_deposit_date(self) -> Walk | None:
        """List again by day of first deposit, which every work has: undated works fall in no year."""
        if not any(created for _, created in self._seen.values()):
            return None
        windows = deque([(_FIRST_DEPOSIT, add_days(clock.now(), 1))])
        for _ in range(_DEPOSIT_WINDOWS):
            if not windows:
                break
            start, end = bounds = windows.pop()
            promised = self._listing.lister.count(self._listing.listing_ids, Window(created=bounds))
            if promised <= self._seen_between(start, end):
                continue
            if promised <= 1000 or start == end:
                self._listing.walk(Window(created=bounds), self._see)
            if promised > self._seen_between(start, end) and start < end:
                middle = add_days(start, days_between(start, end) // 2)
                windows += [(start, middle), (add_days(middle, 1), end)]
        return None

    def _seen_between(self, start: str, end: str) -> int:
        return sum(start <= created <= end for _, created in self._seen.values())

    def _has_years(self, total: int) -> bool:
        """Return False if the source's counts by year contradict its own whole listing.

        Comparing them would then relist the journal for ever. Only a failed check is reason to ask.
        """
        earlier, listing = self._earlier, self._listing
        failed_check = (
            earlier
            and earlier.completeness is Completeness.UNPROVEN
            and earlier.listed_in_full
            and earlier.through
        )
        if not (failed_check and listing.lister.has_change_feed):
            return True
        with suppress(RequestError, SourceStoppedError):
            promised, by_year = listing.lister.count_by_year(listing.listing_ids)
            return promised != total or listing.has_years(by_year)
        return True

    def _needs_confirming(self, day: str) -> bool:
        """Return whether works came between pages, which could hide one that left and one that was skipped.

        A second listing is not itself confirmed, or a journal that grows daily would be listed daily.
        """
        if len(self._totals) < 2 or (self._earlier and self._earlier.details.is_unconfirmed):
            return False
        return len(set(self._totals)) > 1 or any(created >= day for _, created in self._seen.values())

    def _conclude(self, is_whole: bool, keys: set[str], total: int, day: str) -> WorksCheckpoint:
        now, earlier = clock.now(), self._earlier
        # A journal does not lose everything overnight; an index that is being rebuilt does.
        if not total and (known := self._listing.state.count_present()) >= TOO_MANY_TO_VANISH:
            return _UNPROVEN.changed(through=earlier.through if earlier else None, off_by=known)
        if is_whole:
            self._listing.state.remove_all_but(keys)
            empty_days = 0 if total else 1
            if earlier and earlier.empty_days and not total:
                empty_days = earlier.empty_days + bool(days_between(earlier.checked or now, now))
            return _UNPROVEN.changed(
                completeness=Completeness.COUNTED if self._is_counted else Completeness.WHOLE,
                through=day,
                listed_in_full=day,
                total=total,
                empty_days=empty_days,
                has_years=self._has_years(total),
                is_unconfirmed=self._needs_confirming(day),
            )
        shortfall = max(0, total - self._listing.state.count_present())
        gaps = share_out(shortfall, self._short_by_year())
        return _UNPROVEN.changed(
            completeness=Completeness.SHORT if shortfall else Completeness.UNPROVEN,
            through=earlier.through if earlier else None,
            total=total,
            gaps=gaps,
            off_by=0 if shortfall else abs(total - len(keys)),
        )
