"""The requests made of OpenAlex, each paid for from the day's budget."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from gleanery.http.client import Client, Send
from gleanery.http.deadline import Deadline
from gleanery.http.errors import RefusedQueryError, RequestError
from gleanery.http.pacer import Pacer
from gleanery.http.redirects import Redirect, follow
from gleanery.http.reply import Reply
from gleanery.http.urls import require_https, segment, with_query
from gleanery.inputs.secrets import read_secret
from gleanery.inputs.settings import Settings
from gleanery.model.identifiers import Scheme, scheme_of
from gleanery.model.listing import Item, Page, Window
from gleanery.model.money import CREDITS_A_DOLLAR
from gleanery.model.outcomes import Found, Outcome
from gleanery.model.targets import search_key
from gleanery.sources.openalex.budget import Budget
from gleanery.sources.openalex.replies import (
    Account,
    Groups,
    Results,
    brief_of,
    read_id,
    read_search,
    read_venue,
    read_work,
    refusal_of,
)
from gleanery.sources.openalex.settings import OpenAlexSettings
from gleanery.store.session import Session
from gleanery.store.spend import Spend, SpendLedger
from gleanery.store.workspace import Workspace

T = TypeVar("T")
PAGE_SIZE = 100
_MOST_VALUES = 100  # in one filter
_MOST_PAGED = 10_000
_MOST_GROUPS = 200  # in one reply
_FILTERS: dict[Scheme | None, str] = {Scheme.DOI: "doi", Scheme.PMID: "ids.pmid"}
_SHARE_FOR_RELISTING = 4  # a quarter


class OpenAlex:
    has_change_feed = False  # none that is free
    targets_a_check = filter_room = batch_size = _MOST_VALUES
    batch_bytes = 7600  # of a request line that must stay under 8,190

    def __init__(self, settings: Settings, deadline: Deadline, key: str | None, spend: Spend) -> None:
        own = settings.own(OpenAlexSettings)
        if key and own.enabled:
            require_https("openalex.base_url", own.base_url, "OPENALEX_API_KEY")
        rate = 30 if key else 10
        pacer = Pacer({"": rate}, rate, own.requests_per_second)  # enough at once for replies of a second
        # In a header, so that the key is in no URL that is logged or stored.
        self.client = Client(
            "OpenAlex", settings, deadline, pacer, {"Authorization": f"Bearer {key}"} if key else {}
        )
        self.budget = Budget(spend, 10_000 if key else 1_000, own.daily_budget_usd)
        self._base = own.base_url
        self.page_size = PAGE_SIZE
        self.knows_account = False
        self._has_key = self._account_is_unread = bool(key)
        self._account_lock = threading.Lock()
        self.queries: dict[str, str] = {}  # the filter of each listing of a scope, by its listing id

    def _get(
        self, url: str, kind: str, read: Callable[[Reply], T], before: Callable[[], None] | None = None
    ) -> T:
        def pay(send: Send) -> Reply:
            if before and self.budget.can_pay(kind):
                before()
            reply = self.budget.pay(kind, send)
            if reply.status == 429 and b"Plan upgrade required" in reply.body:
                raise RefusedQueryError("it needs a paid OpenAlex plan")
            if reply.status == 400 and (cause := refusal_of(reply)):
                raise RefusedQueryError(f"HTTP 400, {cause}")
            return reply

        self._read_account()
        return self.client.ask(url, read, around=pay)

    def ask(self, path: str, query: Mapping[str, object], price: str, read: Callable[[Reply], T]) -> T:
        """Make any request within the budget. `price` is `single`, `list` or `search`."""
        url = f"{self._base}/{path}"
        return self._get(with_query(url, query) if query else url, price, read)

    def _read_account(self) -> None:
        """Read the key's allowance once. The call is free, and keeps even the first billed one off prepaid credit."""
        with self._account_lock, suppress(RequestError):
            if self._account_is_unread:
                self._account_is_unread = False
                account = self.client.ask(f"{self._base}/rate-limit", lambda r: r.decode(Account))
                limits = account.rate_limit
                dollars = (limits.daily_budget_usd, limits.daily_remaining_usd)
                self.budget.learn(*(round(amount * CREDITS_A_DOLLAR) for amount in dollars))
                self.client.pacer.follow("", limits.per_second_limits.all_requests)
                self.knows_account = True

    def _works_url(self, query: Mapping[str, object]) -> str:
        # The default corpus hides over a third of all works, journal articles among them.
        return with_query(f"{self._base}/works", {**query, "corpus": "all"})

    def _list(self, query: Mapping[str, object]) -> tuple[Results, list[bytes], str]:
        url = self._works_url(query)
        kind = _kind(str(query.get("filter")))
        return self._get(
            url, kind, lambda reply: (*reply.records(Results, lambda own: own.results), reply.day)
        )

    def filter_size(self, listing_ids: Sequence[str]) -> int:
        return len(listing_ids)

    def worth_relisting(self, sizes: Sequence[int]) -> list[bool]:
        """Choose the listings to list again, for a share of the free credits.

        A count cannot show a work that came as another went; only the ids can.
        """
        spare, verdicts = self.budget.free_today() // _SHARE_FOR_RELISTING, []
        for size in sizes:
            price = (size // PAGE_SIZE + 1) * self.budget.price("list")
            verdicts.append(price <= spare)
            spare -= price * verdicts[-1]
        return verdicts

    def page(
        self, listing_ids: Sequence[str], window: Window, cursor: str | None, *, with_records: bool
    ) -> Page:
        query = {
            "filter": self._filter(listing_ids, window),
            "per_page": self.page_size,
            "sort": "publication_date",
        }
        if not with_records:
            query["select"] = "id,publication_year"
        # Without a key a cursor gives one page only; numbered pages reach 10,000 works.
        number = int(cursor) if cursor and cursor.isdecimal() else None if self._has_key else 1
        listing, records, day = self._list(
            {**query, "page": number, "cursor": None if number else cursor or "*"}
        )
        following, total, is_full = (
            listing.meta.next_cursor,
            listing.meta.count,
            len(records) >= self.page_size,
        )
        if number:  # a full page is followed whatever the total, which may be too low
            read = number * self.page_size
            following = str(number + 1) if (is_full or read < total) and read < _MOST_PAGED else None
        items, whole = [], []
        for record in records:
            if key := (work := brief_of(record)).key:
                year = work.publication_year if isinstance(work.publication_year, int) else None
                items.append(Item(key, frozenset(), year, "", year))
                whole += [(key, record)] if with_records and not work.may_be_cut else []
        is_out_of_reach = bool(number) and total >= _MOST_PAGED
        return Page(items, total, following, is_full, day, whole, is_out_of_reach)

    def count(self, listing_ids: Sequence[str], window: Window) -> int:
        return self._count(self._filter(listing_ids, window))

    def _count(self, wanted: str) -> int:
        return self._list({"filter": wanted, "per_page": 1, "select": "id"})[0].meta.count

    def count_by_year(self, listing_ids: Sequence[str]) -> tuple[int, dict[int, int]]:
        years = self._years(self._filter(listing_ids, Window()))
        return self.count(listing_ids, Window()), years

    def _years(self, wanted: str, span: tuple[int, int] | None = None) -> dict[int, int]:
        """Count by year. A full reply is asked for again in halves, since its next page would need a key."""
        within = f"publication_year:{span[0]}-{span[1]}," if span else ""
        url = self._works_url({"filter": within + wanted, "group_by": "publication_year"})
        groups = self._get(url, _kind(wanted), lambda reply: reply.decode(Groups)).group_by
        years = {int(str(group.key)): group.count for group in groups if str(group.key).isdecimal()}
        first, last = span or (0, 9999)
        inside = sorted(year for year in years if first <= year <= last)
        if len(groups) < _MOST_GROUPS or len(inside) < _MOST_GROUPS // 2:
            return years
        middle = inside[len(inside) // 2]
        return self._years(wanted, (first, middle - 1)) | self._years(wanted, (middle, last))

    def _filter(self, listing_ids: Sequence[str], window: Window) -> str:
        clauses = []
        if window.is_undated or window.year is not None:
            clauses.append(f"publication_year:{'null' if window.is_undated else window.year}")
        if window.from_year:
            clauses.append(f"publication_year:>{window.from_year - 1}")
        if window.published:
            clauses.append("from_publication_date:{},to_publication_date:{}".format(*window.published))
        if query := self.queries.get(listing_ids[0]):
            return ",".join([*clauses, query])  # the user's text is last, so an open quote takes in nothing
        return ",".join([f"primary_location.source.id:{'|'.join(listing_ids)}", *clauses])

    def kind_of(self, listing_ids: Sequence[str]) -> str:
        """Return the kind of request, which sets its price, that a page of these listings is."""
        return _kind(self._filter(listing_ids, Window()))

    def find_id(self, route: str, name: str) -> str | None:
        """Return OpenAlex's own id for an author, a work or the like, or None if it has no such thing."""
        label, colon, value = name.partition(":")
        url = f"{self._base}/{route}/{label}{colon}{segment(value)}"
        return self._get(url, "single", read_id)

    def count_in_journals(self, listing_ids: Sequence[str], from_year: int | None = None) -> int:
        """Count the journals' works. `listing_ids` are all ISSNs, or all OpenAlex's own ids."""
        name = "issn" if scheme_of(listing_ids[0]) is Scheme.ISSN else "id"
        years = f",publication_year:>{from_year - 1}" if from_year else ""
        return self._count(f"primary_location.source.{name}:{'|'.join(listing_ids)}{years}")

    def sample(self) -> list[bytes]:
        """Return the DOI and the primary location of a few works, whichever OpenAlex lists first."""
        return self._list({"per_page": 20, "select": "doi,primary_location"})[1]

    def find_venue(self, issn: str) -> list[Outcome]:
        return [self._get(f"{self._base}/sources/issn:{issn}", "single", partial(read_venue, issn))]

    def known_issns(self, issns: Sequence[str]) -> set[str]:
        """Return the ISSNs among these that may belong to a source. A hundred cost one credit."""
        known: set[str] = set()
        for start in range(0, len(issns), _MOST_VALUES):
            part = issns[start : start + _MOST_VALUES]
            query = {"filter": f"issn:{'|'.join(part)}", "per_page": PAGE_SIZE, "select": "id,issn"}
            listing, records = self._get(
                with_query(f"{self._base}/sources", query),
                "list",
                lambda reply: reply.records(Results, lambda own: own.results),
            )
            named = {issn for record in records for issn in brief_of(record).issns}
            known.update(named.intersection(part) if len(records) >= listing.meta.count else part)
        return known

    def search_venues(self, title: str, before: Callable[[], None]) -> list[tuple[str, bytes]]:
        """Search for journals by title. `before` is called ahead of each attempt."""
        url = with_query(f"{self._base}/sources", {"search": plain_words(title), "per_page": PAGE_SIZE})
        return self._get(url, "search", partial(read_search, search_key(title)), before)

    def close(self) -> None:
        self.client.close()

    def batch_kind(self, key: str) -> str | None:
        # A filter's value is decoded before it is split, so these characters cannot be protected.
        return None if re.search(r'[,|"+\s]', key) else scheme_of(key)

    def find_many(self, keys: Sequence[str]) -> list[Found]:
        scheme = scheme_of(keys[0])
        values = "|".join(key.removeprefix("pmid:") for key in keys)
        query = {"filter": f"{_FILTERS.get(scheme, 'ids.openalex')}:{values}", "per_page": PAGE_SIZE}
        records: list[bytes] = []
        for page in (None, 2, 3):  # works that share a DOI can overflow the first
            try:
                listing, more, _ = self._list({**query, "page": page})
            except RequestError:
                if not records:
                    raise
                break
            records += more
            if len(more) < PAGE_SIZE or len(records) >= listing.meta.count:
                break
        works = [(brief_of(record), record) for record in records]
        found = [(work.key_in(scheme), work, record) for work, record in works if work.key]
        # Lists cut the authors at a hundred. Left out here, such a work is fetched alone, and whole.
        cut = {key for key, work, _ in found if work.may_be_cut}
        return [
            Found(key, record, work.key if scheme is Scheme.PMID else None)
            for key, work, record in found
            if key and key in keys and key not in cut
        ]

    def find_one(self, key: str) -> list[Outcome]:
        by_doi = scheme_of(key) is Scheme.DOI

        def ask(path: str) -> Outcome | Redirect:
            return self._get(f"{self._base}/works/{path}", "single", partial(read_work, key, by_doi))

        return [follow(f"doi:{segment(key)}" if by_doi else key, ask)]


def plain_words(text: str) -> str:
    """Keep only the words, in lower case, so that a search reads nothing as an operator."""
    return " ".join(re.findall(r"\w+(?:'\w+)*", text.lower()))


def _kind(wanted: str) -> str:
    return "search" if re.search(r"\.search(\.\w+)?:", wanted) else "list"


def connect(session: Session, deadline: Deadline) -> OpenAlex:
    return connect_with(session.workspace, deadline, SpendLedger(session.ledger, "openalex"))


def connect_with(workspace: Workspace, deadline: Deadline, spend: Spend) -> OpenAlex:
    return OpenAlex(workspace.settings, deadline, read_secret(workspace.root, "OPENALEX_API_KEY"), spend)
