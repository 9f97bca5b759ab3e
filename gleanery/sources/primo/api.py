"""Primo's search API: pages of a query, and records by id."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from urllib.parse import quote

import msgspec

from gleanery.http.client import Client, Send
from gleanery.http.deadline import Deadline
from gleanery.http.errors import RequestError, UnusableReplyError
from gleanery.http.pacer import Pacer
from gleanery.http.proxies import proxy_of
from gleanery.http.reply import Reply
from gleanery.http.threads import THREADS
from gleanery.http.urls import require_https, with_query
from gleanery.model.errors import SettingsError
from gleanery.model.outcomes import Absent, Failed, Found, Outcome
from gleanery.sources.primo import settings as own_settings
from gleanery.sources.primo.id_file import read_id_file
from gleanery.sources.primo.records import ID_FILE, identify
from gleanery.store.collection_state import CollectionState

_PER_SECOND = 5
_PATH = ("/primo", "/v1", "/search")
_SHORTEST_REAL_KEY = 8  # a shorter one would be met by chance in the records' own text


class BadQueryError(RequestError):
    """The tenant does not take this form of query."""


class _Info(msgspec.Struct):
    total: int
    first: int | str | None = None
    errors: Any = msgspec.field(name="errorDetails", default=None)


class _Envelope(msgspec.Struct):
    info: _Info
    docs: list[msgspec.Raw]


@dataclass(frozen=True)
class Row:
    id: str | None
    title: str
    body: bytes


@dataclass(frozen=True)
class Page:
    total: int  # rows, of which one record can fill several
    rows: list[Row]


def read_page(reply: Reply, offset: int = 0) -> Page:
    envelope, docs = reply.records(_Envelope, lambda envelope: envelope.docs)
    info = envelope.info
    if docs and all(b'"pnxId"' in doc and b'"pnx"' not in doc for doc in docs):
        raise RequestError("the records have no `pnx`; base_url must lead to /v1/search, not /v1/pnxs")
    if info.errors or info.total < len(docs):
        raise UnusableReplyError("Primo's search failed behind a reply that looks successful")
    if docs and info.first is not None and str(info.first) != str(offset + 1):
        raise UnusableReplyError(f"asked for row {offset + 1:,}, Primo began at row {info.first!s:.20}")
    if not docs and info.total > offset:
        raise UnusableReplyError("the reply counts records and holds none")
    return Page(info.total, [Row(*identify(doc), doc) for doc in docs])


class Primo:
    batch_bytes = 1400  # of bare ids; each clause adds 16 more

    def __init__(self, collection: CollectionState[own_settings.Primo], deadline: Deadline) -> None:
        self._collection = collection
        self._settings = settings = collection.settings
        require_https("base_url", settings.base_url, "the key")
        self._key = collection.secret("KEY")
        base = settings.base_url.rstrip("/")
        given = next((n for n, end in enumerate(_PATH, 1) if base.endswith(end)), 0)
        self._url = base + "".join(_PATH[given:])
        pacer = Pacer({"": _PER_SECOND}, THREADS, settings.requests_per_second, is_strict=True)
        self.client = Client(
            collection.name, collection.session.settings, deadline, pacer, proxy=proxy_of(collection)
        )
        self.batch_size = min(settings.ids_per_request, settings.page_size)
        self._is_admitted = False
        self._proving = threading.Lock()
        self._good_ids: list[str] = []
        self._most_clauses: int | None = None  # unknown until tried on two ids that exist

    def close(self) -> None:
        self.client.close()

    def page(self, query: str, facet: str | None, offset: int, limit: int, sort: str | None = None) -> Page:
        return self._search(query, limit, partial(read_page, offset=offset), offset, facet, sort)

    def count(self, query: str, facet: str | None = None) -> int:
        return self.page(query, facet, 0, 1).total

    def rows_of(self, record_id: str) -> int:
        return self._search(_by_id([record_id]), 1, partial(_read_one, record_id)).total

    def is_in_query(self, record_id: str) -> bool:
        """Ask whether the collection's query finds this record, which its id alone may find long after."""
        return bool(self.count(f"{self._settings.query},AND;{_by_id([record_id])}"))

    def id_file(self) -> bytes:
        return read_id_file(self._collection, self.client.deadline)

    def batch_kind(self, key: str) -> str | None:
        return None if key == ID_FILE else "record"

    def find_one(self, key: str) -> list[Outcome]:
        if key == ID_FILE:
            try:
                return [Found(key, self.id_file())]
            except SettingsError as error:
                return [Failed(key, str(error))]
        rows = self._search(_by_id([key]), 1, partial(_read_one, key)).rows
        return [Found(key, rows[0].body) if rows else Absent(key)]

    def find_many(self, keys: Sequence[str]) -> list[Outcome]:
        """Look up ids in batches. An id that a batch leaves out is not absent: only its own lookup proves that."""
        with self._proving:
            outcomes = self._prove_batches(keys)
        left = keys[len(outcomes) :]
        while (size := min(len(left), self._most_clauses or 1)) > 1 and not self.client.health.stopped:
            try:
                outcomes += self.find_together(left[:size])
            except BadQueryError:  # the limit on clauses is documented nowhere
                self._most_clauses = size // 2
                continue
            except RequestError:
                break
            left = left[size:]
        return outcomes

    def _prove_batches(self, keys: Sequence[str]) -> list[Outcome]:
        """Test whether the tenant takes batches: look up keys alone until two exist, and then those two together."""
        outcomes: list[Outcome] = []
        for key in keys:
            if self._most_clauses is not None or self.client.health.stopped:
                break
            try:
                outcomes += self.find_one(key)
            except RequestError as error:
                outcomes.append(Failed(key, str(error)))
            if isinstance(outcomes[-1], Found):
                self._good_ids.append(key)
            if len(self._good_ids) == 2 and not self.client.health.stopped:
                self._most_clauses = 1
                with suppress(RequestError):
                    if len(self.find_together(self._good_ids)) == 2:
                        self._most_clauses = self.batch_size
        return outcomes

    def find_together(self, keys: Sequence[str]) -> list[Outcome]:
        """Look up ids in one query, whether or not the tenant is known to take it."""
        page = self._search(_by_id(keys), min(2 * len(keys), self._settings.page_size), read_page)
        bodies = {row.id: row.body for row in reversed(page.rows)}
        return [Found(key, bodies[key]) for key in keys if key in bodies]

    def _search(
        self,
        query: str,
        limit: int,
        read: Callable[[Reply], Page],
        offset: int = 0,
        facet: str | None = None,
        sort: str | None = None,
    ) -> Page:
        view = {name: getattr(self._settings, name) for name in ("vid", "tab", "scope", "inst", "lang")}
        asked = {"q": query, "multiFacets": facet, "offset": offset, "limit": limit, "sort": sort}
        url = with_query(self._url, view | asked | {"apikey": self._key})
        return self.client.ask(url, read, around=partial(self._attempt, offset))

    def _attempt(self, offset: int, send: Send) -> Reply:
        reply, health = send(), self.client.health
        if reply.status == 403 and offset:
            raise RequestError(
                f"Primo refused offset {offset:,} (HTTP 403); lower `max_offset` to its ceiling"
            )
        if reply.status == 403 and not self._is_admitted:
            health.stop(
                "Primo refused the first request (HTTP 403), so this address is not on its allowlist. "
                "Have it listed, or set `proxy` to one that is"
            )
        if reply.status == 400 and b"UNAUTHORIZED" in reply.body[:2000]:
            health.stop("Primo does not accept the API key (UNAUTHORIZED). Check it in the workspace's .env")
        self._is_admitted |= reply.status == 200
        left, reserve = reply.number("x-exl-api-remaining"), self._settings.quota_reserve
        if left is not None and left <= reserve:  # this reply is paid for, and is still read
            health.stopped = health.stopped or (
                f"the institution has {left:,.0f} API calls left today, and `quota_reserve` keeps {reserve:,}"
            )
        if reply.status in (400, 404, 414):
            health.failed(f"HTTP {reply.status}")
            raise BadQueryError(f"HTTP {reply.status}; check base_url, vid, tab, scope and query")
        return replace(reply, body=self._without_key(reply.body))

    def _without_key(self, body: bytes) -> bytes:
        before = b"" if len(self._key) >= _SHORTEST_REAL_KEY else b"apikey="
        for form in {self._key, quote(self._key, safe=""), self._key.replace("/", r"\/")}:
            body = body.replace(before + form.encode(), before + b"REDACTED")
        return body


def _by_id(keys: Sequence[str]) -> str:
    return ",OR;".join(f"rid,exact,{key}" for key in keys)


def _read_one(key: str, reply: Reply) -> Page:
    page = read_page(reply)
    if page.rows and page.rows[0].id != key:
        raise UnusableReplyError("the reply is not the record asked for")
    return page


def connect(collection: CollectionState[own_settings.Primo], deadline: Deadline) -> Primo:
    return Primo(collection, deadline)
