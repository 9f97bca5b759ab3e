"""OpenAlex's API."""

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, TypeVar

import msgspec

from stages.model import jsonbytes
from stages.model.identifiers import scheme_of
from stages.model.money import CREDITS_A_DOLLAR
from stages.model.openalex import Brief
from stages.model.outcomes import Absent, Found, Outcome
from stages.remote.budget import Budget
from stages.remote.client import Client, Send
from stages.remote.errors import RequestError, UnusableReplyError
from stages.remote.pacer import Pacer
from stages.remote.reply import Reply
from stages.remote.shift import THREADS, Shift
from stages.remote.urls import segment, with_query
from stages.store.settings import Settings
from stages.store.spend import SpendLedger

T = TypeVar("T")
_PER_PAGE = 100
_AUTHORS_IN_LISTS = 100
_MOST_HOPS = 5


class _Meta(msgspec.Struct):
    count: Annotated[int, msgspec.Meta(ge=0)]
    next_cursor: str | None = None


class _List(msgspec.Struct):
    meta: _Meta
    results: list[msgspec.Raw]


class _Work(Brief):
    authorships: Any = None
    is_authors_truncated: Any = None

    @property
    def may_be_cut(self) -> bool:
        listed = len(self.authorships) if isinstance(self.authorships, list) else 0
        return bool(self.is_authors_truncated) or listed == _AUTHORS_IN_LISTS


class _PerSecond(msgspec.Struct):
    all_requests: float | None = None


class _Limits(msgspec.Struct):
    daily_budget_usd: float
    daily_remaining_usd: float
    per_second_limits: _PerSecond = msgspec.field(default_factory=_PerSecond)


class _Account(msgspec.Struct):
    rate_limit: _Limits


class OpenAlex:
    batch_size = _PER_PAGE
    batch_bytes = 7600  # of a request line that must stay under 8,190

    def __init__(self, settings: Settings, shift: Shift, key: str | None, spend: SpendLedger) -> None:
        own = settings.openalex
        pacer = Pacer({"": 30 if key else 10}, THREADS, own.requests_per_second)
        # In a header, so that the key is in no URL that is logged or stored.
        self.client = Client(
            "OpenAlex", settings, shift, pacer, {"Authorization": f"Bearer {key}"} if key else {}
        )
        self.budget = Budget(spend, 10_000 if key else 1_000, own.daily_budget_usd)
        self._base = own.base_url
        self._account_is_unread = bool(key)
        self._account_lock = threading.Lock()

    def _get(self, url: str, kind: str, read: Callable[[Reply], T]) -> T:
        def pay(send: Send) -> Reply:
            reply = self.budget.pay(kind, send)
            if reply.status == 429 and b"Plan upgrade required" in reply.body:
                raise RequestError("it needs a paid OpenAlex plan")
            return reply

        self._read_account()
        return self.client.get(url, read, around=pay)

    def _read_account(self) -> None:
        """A free call, so that not even the first billed one reaches into prepaid credit."""
        with self._account_lock, suppress(RequestError):
            if self._account_is_unread:
                self._account_is_unread = False
                account = self.client.get(
                    f"{self._base}/rate-limit", lambda r: r.records(_Account, lambda _: [])[0]
                )
                limits = account.rate_limit
                dollars = (limits.daily_budget_usd, limits.daily_remaining_usd)
                self.budget.learn(*(round(amount * CREDITS_A_DOLLAR) for amount in dollars))
                self.client.pacer.follow("", limits.per_second_limits.all_requests)

    def batch_kind(self, key: str) -> str | None:
        # A filter's value is decoded before it is split, so these characters cannot be protected.
        return None if re.search(r'[,|"+\s]', key) else scheme_of(key)

    def find_many(self, keys: Sequence[str]) -> list[Found]:
        by_doi = scheme_of(keys[0]) == "doi"
        query = {"filter": f"{'doi' if by_doi else 'ids.openalex'}:{'|'.join(keys)}", "per_page": _PER_PAGE}
        records: list[bytes] = []
        for page in (None, 2, 3):  # works that share a DOI can overflow the first
            url = with_query(f"{self._base}/works", {**query, "page": page})
            try:
                listing, more = self._get(
                    url, "list", lambda reply: reply.records(_List, lambda own: own.results)
                )
            except RequestError:
                if not records:
                    raise
                break
            records += more
            if len(more) < _PER_PAGE or len(records) >= listing.meta.count:
                break
        works = [(_work(record), record) for record in records]
        found = [(work.own_doi if by_doi else work.key, work, record) for work, record in works if work.key]
        # Lists cut the authors at a hundred. Left out here, such a work is fetched alone, and whole.
        cut = {key for key, work, _ in found if work.may_be_cut}
        return [Found(key, record) for key, _, record in found if key and key in keys and key not in cut]

    def find_one(self, key: str) -> list[Outcome]:
        by_doi = scheme_of(key) == "doi"
        path = f"doi:{segment(key)}" if by_doi else key
        for _ in range(_MOST_HOPS):
            answer = self._get(f"{self._base}/works/{path}", "single", partial(_read_work, key, by_doi))
            if not isinstance(answer, str):
                return [answer]
            path = answer
        raise RequestError("its redirects do not end")


def _work(record: bytes) -> _Work:
    try:
        return jsonbytes.decode(record, _Work)
    except jsonbytes.UNREADABLE:
        return _Work()


def _read_work(key: str, by_doi: bool, reply: Reply) -> Outcome | str:
    """An outcome, or the id that the reply redirects to."""
    if reply.status == 404:
        return Absent(key)
    if reply.status in (301, 302, 308) and (
        moved := re.search(r"/(W[0-9]+)(?:$|\?)", reply.headers.get("location", ""))
    ):
        return moved[1]
    if reply.status != 200:
        raise RequestError(f"HTTP {reply.status}")
    work = _work(reply.body)
    if work.key is None:
        raise UnusableReplyError("the reply is not a work")
    if not by_doi:
        return Found(key, reply.body, work.key if work.key != key else None)
    if work.own_doi == key:
        return Found(key, reply.body)
    # OpenAlex folds versions into one work, whose other DOIs it keeps among the locations.
    if key.encode() in reply.body.lower():
        return Absent(key)
    raise UnusableReplyError("the reply is about another work")
