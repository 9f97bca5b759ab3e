"""OpenAlex's routes, keys, limits and prices."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from msgspec import Raw

from gleanery.sandbox import clock
from gleanery.sandbox.documents import Document, decode, dig, encode, project
from gleanery.sandbox.openalex import autocomplete, errors, filters, query, search
from gleanery.sandbox.openalex.budget import CREDITS_PER_USD, Budget
from gleanery.sandbox.openalex.catalogue import Catalogue, Work, bare_doi
from gleanery.sandbox.openalex.entities import KINDS, Entities
from gleanery.sandbox.openalex.facets import bare_id
from gleanery.sandbox.openalex.query import Query
from gleanery.sandbox.paging import Page, PagedService, W, read_cursor, write_cursor
from gleanery.sandbox.throttle import UNTHROTTLED_RATE
from gleanery.sandbox.wire import Reply, Request, html_reply, json_reply

_MAX_REQUEST_LINE = 8190
_LIST_PRICE = 1
_SEARCH_PRICE = 10
_BY_ID = re.compile(r"(^|,)(doi|ids\.openalex|openalex|openalex_id|ids\.pmid|pmid):")


@dataclass
class _Source:
    order: int
    raw: bytes


class OpenAlexApi(PagedService):
    name = "openalex"

    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self.catalogue = Catalogue()
        self.entities = Entities(self.catalogue)
        self.budget = Budget()
        self.merged_status: Literal[200, 301, 404] = 200
        self.rates = {"keyless": 10, "keyed": 30}
        # A walk asks for the same list on every page.
        self._listed = lru_cache(maxsize=16)(self._find)

    def summary(self) -> Document:
        return super().summary() | {"credits": self.budget.spent}

    def classify(self, request: Request) -> str:
        if request.path != "/works":
            return "single" if request.path.startswith("/works/") else "other"
        if request.params.keys() & {"group_by", "group-by"}:
            return "count"
        return "batch" if _BY_ID.search(request.params.get("filter", "")) else "listing"

    def limit_headers(self, request: Request, reply: Reply) -> dict[str, str]:
        if reply.status == 401:
            return {}
        return self.budget.headers(_key(request), _price(request) if reply.status == 200 else 0)

    def answer(self, request: Request, in_flight: int) -> Reply:
        key, price = _key(request), _price(request)
        if key.startswith("bad"):
            raise errors.bad_key()
        if self.throttled and not self.throttle.admits(key, self._rate(key)):
            raise errors.too_many("requests_per_second", f"At most {self._rate(key)} requests a second.", 1)
        if request.method != "GET":
            return html_reply(405, "Method Not Allowed")
        if len(f"GET {request.target} HTTP/1.1") > _MAX_REQUEST_LINE:
            raise errors.refusal(400, "Request URL too long", "Split the request.")
        self.budget.require(key, price)
        kind = request.path.removeprefix("/autocomplete/")
        if kind in autocomplete.EXTERNAL_IDS:
            reply = json_reply(autocomplete.suggestions(kind, self._records(kind), request.params))
        else:
            reply = self._route(request, query.parse(request))
        self.budget.charge(key, price)
        return reply

    def _rate(self, key: str) -> int:
        return self.rates["keyed" if key else "keyless"] if self.throttled else UNTHROTTLED_RATE

    def _route(self, request: Request, asked: Query) -> Reply:
        match request.path.split("/", 2)[1:]:
            case ["works"]:
                return self._works(request, asked)
            case ["works", name]:
                return self._work(name, asked)
            case [kind] if kind == "sources" or kind in KINDS:
                return self._entities(kind, request, asked)
            case ["sources", name]:
                by_issn = self.catalogue.sources_by_issn.get(name.removeprefix("issn:").upper())
                if raw := self.catalogue.sources.get(by_issn[0] if by_issn else bare_id(name)):
                    return Reply(200, _selected(raw, asked))
            case [kind, name] if kind in KINDS:
                if entity := self.entities.named(kind, name):
                    return Reply(200, _selected(encode(entity), asked))
            case ["rate-limit"]:
                return self._rate_limit(_key(request))
        raise errors.not_found()

    def _work(self, name: str, asked: Query) -> Reply:
        if name.startswith(("doi:", "https://doi.org/")):
            work = next(reversed(self.catalogue.having([bare_doi(name.removeprefix("doi:"))])), None)
        elif name.startswith("pmid:"):
            work = next(iter(filters.matching(self.catalogue, filters.parse(name), "all", True)), None)
        else:
            survivor = self.catalogue.survivor(work_id := bare_id(name))
            if survivor != work_id and self.merged_status == 301:
                return Reply(301, headers={"Location": f"{self.url}/works/{survivor}"})
            work = self.catalogue.works.get(survivor if self.merged_status == 200 else work_id)
        if work is None or work.doi in self.denied:
            raise errors.not_found()
        return Reply(200, _selected(work.whole(), asked), records=_whole([work], asked))

    def _works(self, request: Request, asked: Query) -> Reply:
        follow_merges = self.merged_status != 404
        works = self._listed(asked.filter, asked.corpus, asked.sort, follow_merges, self.catalogue.version)
        if request.kind == "batch":
            works = [work for work in works if work.doi not in self.denied]
        meta = self._meta(request, asked, len(works))
        if asked.group_by == "primary_location.source.id":
            return json_reply({"meta": meta, "group_by": _by_source(works)[: asked.per_page]})
        if asked.group_by:
            years = Counter(str(work.year) for work in works if work.year).most_common()
            groups = [{"key": year, "key_display_name": year, "count": count} for year, count in years]
            return json_reply({"meta": meta | {"groups_count": len(groups)}, "group_by": groups})
        page = self._page(request, asked, works, meta)
        results = [Raw(_selected(work.listed(), asked)) for work in page.works]
        return json_reply(
            {"meta": meta, "results": results, "group_by": []}, records=_whole(page.works, asked)
        )

    def _find(self, text: str, corpus: str, sort: str, follow_merges: bool, _version: int) -> list[Work]:
        works = filters.matching(self.catalogue, filters.parse(text), corpus, follow_merges)
        field, _, direction = sort.partition(":")
        return _by_date(works, direction == "desc") if field == "publication_date" else works

    def _records(self, kind: str) -> dict[str, Document]:
        if kind != "sources":
            return self.entities.of(kind)
        sizes = Counter(work.source_id for work in self.catalogue.works.values())
        return {key: {"works_count": sizes[key]} | decode(raw) for key, raw in self.catalogue.sources.items()}

    def _entities(self, kind: str, request: Request, asked: Query) -> Reply:
        held = self.catalogue.sources
        if kind != "sources":
            held = {key: encode(record) for key, record in self.entities.of(kind).items()}
        ids = search.ranked(held, asked.search) if asked.search else list(held)
        for clause in filters.parse(asked.filter):
            if clause.name != "issn":
                raise errors.invalid(f"{clause.name} is not a valid field.")
            named = {
                one
                for value in clause.values
                for one in self.catalogue.sources_by_issn.get(value.upper(), ())
            }
            ids = [one for one in ids if (one in named) != clause.negated]
        sources = [_Source(order, held[one]) for order, one in enumerate(ids, 1)]
        meta = self._meta(request, asked, len(sources))
        results = [Raw(_selected(one.raw, asked)) for one in self._page(request, asked, sources, meta).works]
        return json_reply({"meta": meta, "results": results, "group_by": []})

    def _meta(self, request: Request, asked: Query, count: int) -> Document:
        meta = {
            "count": self.total(request, count),
            "page": None if asked.cursor else asked.page,
            "per_page": asked.per_page,
            "next_cursor": None,
            "groups_count": None,
            "cost_usd": _price(request) / CREDITS_PER_USD,
        }
        return meta if _key(request) else meta | {"notice": "A free API key raises your daily budget."}

    def _page(self, request: Request, asked: Query, rows: Sequence[W], meta: Document) -> Page[W]:
        after: int | None = 0
        if asked.cursor is not None and asked.cursor != "*":
            if not _key(request):
                raise errors.refusal(401, "API key required for cursor paging", "Get a free API key.")
            after = None if self.dead_cursors.first(request) else read_cursor(asked.cursor)
        if after is None:
            raise errors.bad_paging("Invalid cursor value")
        page = self.page(request, rows, asked.per_page, after, (asked.page - 1) * asked.per_page)
        if asked.cursor and len(page.works) == asked.per_page:
            meta["next_cursor"] = write_cursor(page.position)
        return page

    def _rate_limit(self, key: str) -> Reply:
        if not key:
            raise errors.bad_key()
        limits = {
            "daily_budget_usd": self.budget.limit(key) / CREDITS_PER_USD,
            "daily_used_usd": self.budget.used(key) / CREDITS_PER_USD,
            "daily_remaining_usd": self.budget.remaining(key) / CREDITS_PER_USD,
            "resets_in_seconds": clock.seconds_to_midnight(),
            "per_second_limits": {"all_requests": self._rate(key)},
            "endpoint_costs_usd": {
                "singleton": 0,
                "list": _LIST_PRICE / CREDITS_PER_USD,
                "search": _SEARCH_PRICE / CREDITS_PER_USD,
            },
        }
        return json_reply({"rate_limit": limits})


def _key(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ") or request.params.get(
        "api_key", ""
    )


def _by_date(works: list[Work], descending: bool) -> list[Work]:
    """Return copies of the works whose `order`, which cursors record, is the date and then the usual order."""
    dated = []
    for work in works:
        day = int(re.sub(r"[^0-9]", "", work.date or "")[:8] or 0)
        dated.append(replace(work, order=(10**8 - day if descending else day) << 32 | work.order))
    return sorted(dated, key=lambda work: work.order)


def _by_source(works: list[Work]) -> list[Document]:
    sources = (dig(decode(work.whole()), "primary_location", "source") or {} for work in works)
    counts = Counter((source.get("id"), source.get("display_name")) for source in sources if source)
    return [{"key": key, "key_display_name": name, "count": n} for (key, name), n in counts.most_common()]


def _price(request: Request) -> int:
    is_list = request.path[1:] in ("works", "sources", *KINDS)
    if is_list and "search" in request.params:
        return _SEARCH_PRICE
    if re.search(r"\.search(\.\w+)?:", request.params.get("filter", "")):
        return _SEARCH_PRICE
    return _LIST_PRICE if is_list else 0


def _selected(raw: bytes, asked: Query) -> bytes:
    return project(raw, asked.select) if asked.select else raw


def _whole(works: Sequence[Work], asked: Query) -> list[str]:
    return [] if asked.select else [work.doi or work.id for work in works]
