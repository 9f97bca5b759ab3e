"""Crossref's REST API."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Literal, TypeVar
from urllib.parse import unquote

import msgspec

from gleanery.http.client import Client, Send
from gleanery.http.deadline import Deadline
from gleanery.http.errors import RequestError, UnusableReplyError
from gleanery.http.pacer import Pacer
from gleanery.http.redirects import Redirect, follow
from gleanery.http.reply import Reply
from gleanery.http.urls import segment, with_query
from gleanery.inputs.settings import Settings
from gleanery.model import jsonbytes
from gleanery.model.identifiers import Scheme, isbn_forms, parse_doi, scheme_of
from gleanery.model.listing import Item, Page, Window
from gleanery.model.outcomes import Absent, Found, Outcome
from gleanery.model.record import BOOK_TYPES
from gleanery.model.record_groups import RecordGroup
from gleanery.model.searches import MOST_HITS, Search, is_search
from gleanery.sources.crossref.records import LISTED_FIELDS, Brief
from gleanery.sources.crossref.searches import SEARCHED_FIELDS
from gleanery.store.session import Session

T = TypeVar("T")
PAGE_SIZE = 1000
# Whole records average 5 KB, but ten times that where reference lists are long.
_PAGE_BYTES, _FIRST_RECORD_BYTES, _FEWEST_ROWS = 8_000_000, 16_000, 100
_MOST_BOOKS = 50  # under one ISBN


class _Facet(msgspec.Struct):
    values: dict[str, int] = {}


class _Message(msgspec.Struct, rename="kebab"):
    total_results: Annotated[int, msgspec.Meta(ge=0)]
    items: list[msgspec.Raw] = []
    next_cursor: str | None = None
    facets: dict[str, _Facet] | None = None


class _List(msgspec.Struct):
    status: Literal["ok"]
    message: _Message


class _Single(msgspec.Struct):
    status: Literal["ok"]
    message: msgspec.Raw


class Crossref:
    has_change_feed = True
    targets_a_check = 128  # so that halving them takes at most seven turns
    filter_room = 3300  # bytes
    batch_size = 50
    batch_bytes = 3600  # of a URL that must stay under 4,000

    def __init__(self, settings: Settings, deadline: Deadline) -> None:
        rates, concurrency = (
            ({"single": 10, "list": 3}, 3) if settings.email else ({"single": 5, "list": 1}, 1)
        )
        pacer = Pacer(rates, concurrency, settings.service("crossref").requests_per_second)
        self.client = Client("Crossref", settings, deadline, pacer)
        self._base = settings.service("crossref").base_url
        self._record_bytes = _FIRST_RECORD_BYTES
        self.page_size = PAGE_SIZE

    def _get(self, url: str, pool: str, read: Callable[[Reply], T], *, has_fallback: bool = False) -> T:
        def follow_limits(send: Send) -> Reply:
            reply = send()
            limit, interval = reply.number("x-rate-limit-limit"), reply.number("x-rate-limit-interval")
            rate = limit / (interval or 1) if limit else None
            self.client.pacer.follow(pool, rate, reply.number("x-concurrency-limit"))
            return reply

        return self.client.ask(url, read, pool=pool, around=follow_limits, has_fallback=has_fallback)

    def _list(
        self, filters: Sequence[str], *, has_fallback: bool = False, **query: object
    ) -> tuple[_Message, list[tuple[Brief, bytes]], str]:
        def read(reply: Reply) -> tuple[_Message, list[tuple[Brief, bytes]], str]:
            listing, records = reply.records(_List, lambda listing: listing.message.items)
            return listing.message, [(_brief(record), record) for record in records], reply.day

        return self._get(
            with_query(f"{self._base}/works", {"filter": ",".join(filters) or None, **query}),
            "list",
            read,
            has_fallback=has_fallback,
        )

    def filter_size(self, listing_ids: Sequence[str]) -> int:
        return sum(len(each) + 1 for each in _filters(listing_ids, Window()))

    def worth_relisting(self, sizes: Sequence[int]) -> list[bool]:
        return [False] * len(sizes)  # the feed of changes and the total prove as much

    def page(
        self, listing_ids: Sequence[str], window: Window, cursor: str | None, *, with_records: bool
    ) -> Page:
        filters = _filters(listing_ids, window)
        message, records, day = self._list(
            filters, select=LISTED_FIELDS, rows=self.page_size, cursor=cursor or "*"
        )
        items = [
            Item(doi, frozenset(b.issns | b.isbns), b.year, b.version_token, b.window_year, b.created_day)
            for b, _ in records
            if (doi := b.doi)
        ]
        return Page(items, message.total_results, message.next_cursor, len(records) >= self.page_size, day)

    def count(self, listing_ids: Sequence[str], window: Window) -> int:
        return self._list(_filters(listing_ids, window), rows=0)[0].total_results

    def count_dois(self, dois: Sequence[str]) -> int:
        return self._list([f"doi:{doi}" for doi in dois], rows=0)[0].total_results

    def count_by_year(self, listing_ids: Sequence[str]) -> tuple[int, dict[int, int]]:
        return self.survey(listing_ids, by_issn=False)[:2]

    def survey(
        self, listing_ids: Sequence[str], *, by_issn: bool
    ) -> tuple[int, dict[int, int], dict[str, int]]:
        """Return the total and the counts by year and by ISSN, all from one request."""
        facets = "published:*,issn:*" if by_issn else "published:*"
        message = self._list(_filters(listing_ids, Window()), rows=0, facet=facets)[0]
        issns = (message.facets or {}).get("issn", _Facet()).values
        return message.total_results, _years(message), {name[-9:].upper(): n for name, n in issns.items()}

    def sample(self) -> list[Brief]:
        """Return a few works, whichever Crossref lists first."""
        return [brief for brief, _ in self._list([], select=LISTED_FIELDS, rows=20)[1]]

    def find_venue(self, issn: str) -> list[Outcome]:
        def read(reply: Reply) -> Outcome:
            if _is_not_found(reply):
                return Absent(issn)
            record = _record(reply)
            if issn not in _brief(record).issns:
                raise UnusableReplyError("the reply is about another journal")
            return Found(issn, record)

        return [self._get(f"{self._base}/journals/{issn}", "single", read)]

    def close(self) -> None:
        self.client.close()

    def batch_kind(self, key: str) -> str | None:
        # Filters are split after decoding, so a comma cannot be protected.
        return "doi" if scheme_of(key) is Scheme.DOI and "," not in key else None

    def find_many(self, keys: Sequence[str]) -> list[Found]:
        _, records, _ = self._list([f"doi:{key}" for key in keys], rows=len(keys))
        return [Found(doi, record) for brief, record in records if (doi := brief.doi) and doi in keys]

    def find_group(self, group: RecordGroup) -> Iterator[list[Found]]:
        """Yield whole records by cursor, in pages sized by the records that came lately."""
        filters = _filters(group.listing_ids, Window()) + [
            f"{end}-pub-date:{year:04}"
            for end, year in zip(("from", "until"), group.years, strict=True)
            if year
        ]
        # A cursor must be sent with the same parameters throughout.
        rows = max(_FEWEST_ROWS, min(PAGE_SIZE, _PAGE_BYTES // self._record_bytes))
        cursor: str | None = "*"
        while cursor:
            message, records, _ = self._list(filters, has_fallback=True, rows=rows, cursor=cursor)
            cursor = message.next_cursor if len(records) >= rows else None
            del message  # it holds the whole reply
            if records:
                mean = sum(len(record) for _, record in records) // len(records)
                self._record_bytes = max(mean, self._record_bytes // 2)
            yield [Found(doi, record) for brief, record in records if (doi := brief.doi)]

    def find_one(self, key: str) -> list[Outcome]:
        if is_search(key):
            return [Found(key, self.search(Search.parse(key)))]
        if scheme_of(key) is Scheme.ISBN:
            return self._find_books(key)

        def ask(doi: str) -> Outcome | Redirect:
            answer = self._get(f"{self._base}/works/{segment(doi)}", "single", partial(_read_work, doi))
            if isinstance(answer, bytes):
                return Found(key, answer, doi if doi != key else None)
            return answer or Absent(key)  # also for an alias of a DOI that Crossref denies

        return [follow(key, ask)]

    def search(self, search: Search) -> bytes:
        def read(reply: Reply) -> bytes:
            message = reply.decode(_List).message
            if message.total_results and not message.items:
                raise UnusableReplyError("the reply promised results and gave none")
            return reply.record()

        words = " ".join(filter(None, (search.title, search.author, search.year)))
        query = {"query.bibliographic": words, "select": SEARCHED_FIELDS, "rows": MOST_HITS}
        return self._get(with_query(f"{self._base}/works", query), "list", read, has_fallback=True)

    def _find_books(self, isbn: str) -> list[Outcome]:
        filters = [*_filters([isbn], Window()), *(f"type:{kind}" for kind in sorted(BOOK_TYPES))]
        message, records, _ = self._list(filters, rows=_MOST_BOOKS)
        books: list[Outcome] = [Found(isbn, record, brief.doi) for brief, record in records if brief.doi]
        if not books and message.total_results:
            raise RequestError("the reply promised a book and gave none")
        return books or [Absent(isbn)]


def _years(message: _Message) -> dict[int, int]:
    years = (message.facets or {}).get("published", _Facet()).values
    return {int(year): count for year, count in years.items() if year.isdecimal()}


def _filters(listing_ids: Sequence[str], window: Window) -> list[str]:
    filters = [f"issn:{listing_id}" for listing_id in listing_ids if scheme_of(listing_id) is Scheme.ISSN]
    # A record is found only by the form in which it was deposited.
    filters += [
        f"isbn:{form}"
        for listing_id in listing_ids
        if scheme_of(listing_id) is Scheme.ISBN
        for form in isbn_forms(listing_id)
    ]
    years = None if window.year is None else (f"{window.year:04}",) * 2
    for name, bounds in (("pub", years), ("created", window.created), ("index", window.changed)):
        if bounds:
            filters += [f"from-{name}-date:{bounds[0]}", f"until-{name}-date:{bounds[1]}"]
    return filters


def _brief(record: bytes) -> Brief:
    return jsonbytes.decode_or_empty(record, Brief)


def _record(reply: Reply) -> bytes:
    return reply.records(_Single, lambda single: [single.message])[1][0]


def _is_not_found(reply: Reply) -> bool:
    """Say whether Crossref denies the identifier. A gateway's own 404 page says nothing about it."""
    if reply.status == 404 and b"resource not found" not in reply.body[:500].lower():
        raise UnusableReplyError("HTTP 404, but not Crossref's own")
    return reply.status == 404


def _read_work(doi: str, reply: Reply) -> bytes | Redirect | None:
    """Return the record, a redirect to the DOI's alias target, or None if Crossref has neither."""
    if _is_not_found(reply):
        return None
    if reply.status in (301, 308):
        target = parse_doi(unquote(reply.headers.get("location", "").partition("/works/")[2]))
        if target is None:
            raise RequestError("it redirects to something that is not a work")
        return Redirect(target)
    record = _record(reply)
    if _brief(record).doi != doi:
        raise UnusableReplyError("the reply is about another work")
    return record


def connect(session: Session, deadline: Deadline) -> Crossref:
    return Crossref(session.settings, deadline)
