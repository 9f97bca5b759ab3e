"""Lists a query of any size, by splitting it on the beginnings of titles until each slice fits."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase, digits

from gleanery.http.errors import RequestError
from gleanery.model.listing import Tally
from gleanery.sources.primo import settings as own_settings
from gleanery.sources.primo.answers import answered_since
from gleanery.sources.primo.api import BadQueryError, Primo
from gleanery.sources.primo.extract.paging import Paged, Pager
from gleanery.store.collection_state import CollectionState

_ALPHABET = ascii_lowercase + digits
_LONGEST_PREFIX = 60
_SEPARATORS = ",;"  # of the query's own grammar, which has no escape


@dataclass(frozen=True)
class Sliced:
    """What came of listing one slice, or all of them."""

    is_whole: bool
    spare_rows: int = 0  # beyond one for each record


class Slicer:
    def __init__(
        self,
        collection: CollectionState[own_settings.Primo],
        service: Primo,
        *,
        facet: str | None = None,
        since: int | None = None,
    ) -> None:
        """Prepare a listing. A slice that was read whole after the sequence number `since` is not read again."""
        self._collection = collection
        self._service = service
        self._facet = facet
        self._since = since
        self._pager = Pager(collection, service, facet)
        self.has_skipped = False
        self.has_stumbled = False  # a slice within reach did not add up, as when it changes between pages
        self.errors: list[str] = []
        self.broken: list[str] = []
        self.is_full_at_ceiling = False
        self.last_total = 0  # of the query that was paged last

    @property
    def ids(self) -> set[str]:
        """Give the ids of the records that this slicer has read."""
        return self._pager.kept

    def list_all(self, total: int) -> Sliced:
        sliced = self._list("", total)
        if total < self._collection.settings.reach or not sliced.is_whole:
            return sliced
        # A record with two titles is in two slices, and makes up for one that is in none.
        ids = self.ids
        if self.has_skipped and self._since:
            ids = ids | answered_since(self._collection, self._since).keys()
        return Sliced(not Tally(total - sliced.spare_rows, len(ids)).shortfall, sliced.spare_rows)

    def _query(self, prefix: str, precision: str = "begins_with") -> str:
        view = self._collection.settings.query
        return f"{view},AND;title,{precision},{prefix}" if prefix else view

    def _list(self, prefix: str, total: int) -> Sliced:
        name = f"slice {prefix}"
        done = self._collection.listing.note(name, tuple[int, int, int]) if self._since else None
        if done and done[:2] == (self._since, total):
            self.has_skipped = True
            return Sliced(True, done[2])
        try:
            if total < self._collection.settings.reach:
                sliced = _sliced(self._page(self._query(prefix), total))
            else:
                sliced = self._split(prefix, total)
        except RequestError as error:
            self.errors.append(str(error))
            return Sliced(False)
        if sliced.is_whole and prefix and self._since:
            self._collection.listing.set_note(name, (self._since, total, sliced.spare_rows))
        return sliced

    def _page(self, query: str, total: int) -> Paged:
        paged = self._pager.read(query, total)
        self.broken += [f"row {row:,} of `{query}`" for row in paged.broken]
        self.is_full_at_ceiling |= paged.is_full_at_ceiling
        self.has_stumbled |= total < self._collection.settings.reach and not (paged.is_whole or paged.broken)
        self.last_total = paged.total
        return paged

    def _split(self, prefix: str, total: int) -> Sliced:
        counts: dict[str, int] = {}
        can_split = len(prefix) < _LONGEST_PREFIX and self._count(prefix, _ALPHABET, counts, total)
        if can_split and prefix and sum(counts.values()) < total:
            # A space at the end of a value may be dropped, so it goes with the next letter.
            can_split = self._count(prefix, (f" {letter}" for letter in _ALPHABET), counts, total)
        slices, exact = [], 0
        if can_split and prefix and sum(counts.values()) < total:
            exact = self._service.count(self._query(prefix, "exact"), self._facet)
            if exact:
                slices.append(_sliced(self._page(self._query(prefix, "exact"), exact)))
        if not can_split or sum(counts.values()) + exact != total:
            # What can be paged is held in any case, and its titles show which other characters to try.
            paged = self._page(self._query(prefix), total)
            if paged.is_whole or not can_split:
                return _sliced(paged)
            if not self._count(prefix, _next_characters(prefix, paged.titles), counts, total):
                return _sliced(paged)
        slices += [self._list(longer, count) for longer, count in counts.items() if count]
        return Sliced(
            sum(counts.values()) + exact == total and all(sliced.is_whole for sliced in slices),
            sum(sliced.spare_rows for sliced in slices),
        )

    def _count(self, prefix: str, endings: Iterable[str], counts: dict[str, int], total: int) -> bool:
        """Count each longer prefix into `counts`. Return False if the tenant refuses or ignores such queries."""
        for longer in (prefix + ending for ending in endings):
            if longer not in counts:
                try:
                    counts[longer] = self._service.count(self._query(longer), self._facet)
                except BadQueryError:
                    return False
                if sum(counts.values()) > 2 * total:
                    return False
        return True


def _sliced(paged: Paged) -> Sliced:
    return Sliced(paged.is_whole, paged.rows.total() - len(paged.rows))


def _next_characters(prefix: str, titles: Iterable[str]) -> list[str]:
    rests = (title[len(prefix) :] for title in map(str.lower, titles) if title.startswith(prefix))
    endings = {rest[: len(rest) - len(rest.lstrip()) + 1] for rest in rests if rest.strip()}
    return sorted(ending for ending in endings if ending[-1] not in _SEPARATORS)
