"""Pages through one listing, writing down each page as it comes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from gleanery.http.batches import Filterer
from gleanery.http.client import Client
from gleanery.http.errors import RequestError
from gleanery.model.limits import MOST_LISTED
from gleanery.model.listing import Page, Walk, Window
from gleanery.store.listing_state import ListingState
from gleanery.store.session import Session

_RESTARTS = 2  # after a dead cursor
_STALE_PAGES = 3  # in a row with no new id: the source is going round in circles


class TooLongError(Exception):
    """The source will not page to the end of this window, so the window must be split."""


class Lister(Filterer, Protocol):
    client: Client
    has_change_feed: bool

    def worth_relisting(self, sizes: Sequence[int]) -> list[bool]:
        """Say for listings of these sizes, most urgent first, whether to walk each again in place of a check."""

    def page(
        self, listing_ids: Sequence[str], window: Window, cursor: str | None, *, with_records: bool
    ) -> Page:
        """Fetch one page. `with_records` asks for whole records too, where they cost nothing more."""

    def count(self, listing_ids: Sequence[str], window: Window) -> int: ...

    def count_by_year(self, listing_ids: Sequence[str]) -> tuple[int, dict[int, int]]:
        """Return the total, and the count for each year that has works."""


@dataclass(frozen=True)
class Listing:
    """What one source lists under any of these listing ids."""

    session: Session
    source: str
    lister: Lister
    listing_ids: tuple[str, ...]
    is_one_thing: bool = True  # or several journals that share a request
    with_records: bool = False

    @property
    def state(self) -> ListingState:
        return ListingState(self.session.ledger, self.source, self.listing_ids)

    def walk(self, window: Window, on_page: Callable[[Page, Walk], None] | None = None) -> Walk:
        for _ in range(_RESTARTS):
            walk = Walk()
            try:
                return self.walk_on(window, None, walk, on_page)
            except RequestError:
                if not walk.totals:  # it was not the cursor
                    raise
        return self.walk_on(window, None, Walk(), on_page)

    def walk_on(
        self, window: Window, cursor: str | None, walk: Walk, on_page: Callable[[Page, Walk], None] | None
    ) -> Walk:
        stale = 0
        while True:
            page = self.lister.page(self.listing_ids, window, cursor, with_records=self.with_records)
            if page.records:
                self.session.keep(self.source, page.records)
            if page.total > MOST_LISTED:
                raise RequestError(f"it promises {page.total:,} records, over the limit of {MOST_LISTED:,}")
            before = len(walk.keys)
            walk.day = walk.day or page.day
            walk.totals.append(page.total)
            walk.keys.update(self.state.add_works(page.items, is_one_thing=self.is_one_thing))
            if on_page:
                on_page(page, walk)
            stale = 0 if len(walk.keys) > before else stale + 1
            # A repeated cursor is not the end, and neither is a short page while more is promised.
            is_last = not page.is_full and len(walk.keys) >= page.total
            has_run_away = stale >= _STALE_PAGES or len(walk.keys) > 2 * page.total + len(page.items)
            if not page.cursor or not page.items or is_last or has_run_away:
                return walk
            cursor = page.cursor

    def has_years(self, promised: Mapping[int, int]) -> bool:
        """Return whether each year has as many known works as promised."""
        known = self.state.count_by_year()
        return all(known.get(year, 0) == count for year, count in promised.items())
