"""A stand-in for one view of Primo's search API."""

import random
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from gleanery.sandbox.documents import Document, decode, encode
from gleanery.sandbox.service import Service
from gleanery.sandbox.wire import Refusal, Reply, Request, html_reply

KEY = "sandbox-primo-key"
QUERY = "facet_local5,exact,SANDBOX"
_WORDS = (
    "The Album Bridge Court Drawing Etching Fen Garden House Letter Map Notes Plan River Study View 1920s"
)
_BAD_KEY = (
    b"<web_service_result><errorList><error><errorCode>UNAUTHORIZED</errorCode>"
    b"</error></errorList></web_service_result>"
)
_WINDOWS = {f"facet_newrecords,include,{days:02} days back": days for days in (7, 30, 90)}


@dataclass
class Item:
    id: str
    title: str
    added: float
    rows: int = 1
    display: Document = field(default_factory=dict)
    raw: bytes | None = None


class Primo(Service):
    name = "primo"

    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self.items: dict[str, Item] = {}
        self.outside: dict[str, Item] = {}  # the records that only their ids find
        self.max_offset, self.max_limit = 1999, 1000
        self.remaining = 500_000  # the institution's calls left today
        self.most_clauses = 30
        self.slicing = "works"  # or "empty", "ignored" or "refused"
        self.joins_ids = True  # if not, an id with any other clause matches nothing
        self.ignores_offset = False
        self.loses_a_tie = False  # in the default order, each later page begins with the row before it
        self._made = 0
        self._matches: dict[str, list[Item]] = {}  # by title prefix; emptied by every change

    def settings(self, **more: object) -> Document:
        """Return a `[collections.NAME]` table for this view. Its API key is `KEY`."""
        view = {"kind": "primo", "base_url": self.url, "vid": "V", "tab": "t", "scope": "S", "query": QUERY}
        return view | self.rate_setting() | more

    def invent(self, records: int, days_ago: float = 365) -> list[str]:
        words, choose = _WORDS.split(), random.Random(self._made).choices
        return [self.add(" ".join(choose(words, k=4)), days_ago=days_ago) for _ in range(records)]

    def add(self, title: str, *, days_ago: float = 0, rows: int = 1, **display: object) -> str:
        self._made += 1
        return self._put(Item(f"alma{self._made:07}", title, time.time() - days_ago * 86400, rows, display))

    def add_raw(self, doc: bytes) -> str:
        """Add a record that is served byte for byte."""
        ids = decode(doc).get("pnx", {}).get("control", {}).get("recordid")
        return self._put(Item(ids[0] if ids else f"broken{len(self.items)}", "", 0, raw=doc))

    def change(self, record_id: str, title: str) -> None:
        self.items[record_id].title = title
        self._put(self.items[record_id])

    def remove(self, ids: Iterable[str]) -> None:
        with self.lock:
            for record_id in ids:
                del self.items[record_id]
            self._matches.clear()

    def move_out(self, record_id: str) -> None:
        """Take a record out of the view's query, and leave it in Primo."""
        with self.lock:
            self.outside[record_id] = self.items[record_id]
            self.remove([record_id])

    def _put(self, item: Item) -> str:
        with self.lock:
            self.items[item.id] = item
            self._matches.clear()
        return item.id

    def classify(self, request: Request) -> str:
        query = request.params.get("q", "")
        if query.startswith("rid,"):
            return "batch" if ";" in query else "single"
        return "other" if not query else "count" if request.params.get("limit") == "1" else "listing"

    def limit_headers(self, request: Request, reply: Reply) -> dict[str, str]:
        return {"X-Exl-Api-Remaining": str(self.remaining)}

    def answer(self, request: Request, in_flight: int) -> Reply:
        params = request.params
        if params.get("apikey") != KEY:
            return Reply(400, _BAD_KEY, "text/plain")
        if request.path != "/v1/search" or not {"vid", "tab", "scope", "q"} <= params.keys():
            return html_reply(400, "Bad request")
        if not self.remaining:
            return html_reply(429, "Daily threshold reached")
        self.remaining -= 1
        if not (params.get("offset", "0") + params.get("limit", "10")).isdecimal():
            return html_reply(400, "Bad request")
        offset, limit = int(params.get("offset") or 0), min(int(params.get("limit") or 10), self.max_limit)
        if offset > self.max_offset:
            return html_reply(403, "Forbidden")
        rows = self._rows(params)
        start = 0 if self.ignores_offset else offset
        page = rows[start : start + limit]
        if self.loses_a_tie and start and page and "sort" not in params:
            page[0] = rows[start - 1]
        info = encode({"total": len(rows), "first": offset + 1, "last": offset + len(page)})
        docs = b",".join(item.raw or self._doc(item) for item in page)
        return Reply(200, b'{"info":%b,"docs":[%b],"facets":[]}' % (info, docs), records=[i.id for i in page])

    def _rows(self, params: dict[str, str]) -> list[Item]:
        query = params["q"]
        if query.startswith("rid,"):
            ids = [clause.removeprefix("rid,exact,") for clause in query.split(",OR;")]
            if len(ids) > self.most_clauses:
                raise Refusal(html_reply(400, "Too many clauses"))
            found = (self.items.get(key) or self.outside.get(key) for key in ids)
            is_understood = self.joins_ids or len(ids) == 1
            return [item for item in found if item and is_understood for _ in range(item.rows)]
        if query.startswith(within := f"{QUERY},AND;rid,exact,"):
            item = self.items.get(query.removeprefix(within))
            return [item] * item.rows if item and self.joins_ids else []
        view, _, clause = query.partition(",AND;title,")
        rows = self._titled(clause) if view == QUERY else []
        if facet := params.get("multiFacets"):
            if facet not in _WINDOWS:
                raise Refusal(html_reply(400, "No such facet"))
            since = time.time() - _WINDOWS[facet] * 86400
            rows = [item for item in rows if item.added >= since]
        return sorted(rows, key=lambda item: item.title) if params.get("sort") == "title" else rows

    def _titled(self, clause: str) -> list[Item]:
        if not clause or self.slicing == "ignored":
            return self._beginning("")
        if self.slicing == "refused":
            raise Refusal(html_reply(400, "Unsupported precision"))
        precision, _, value = clause.lower().partition(",")
        rows = self._beginning(value.strip()) if self.slicing == "works" else []
        return [item for item in rows if item.title.lower() == value] if precision == "exact" else rows

    def _beginning(self, prefix: str) -> list[Item]:
        if prefix not in self._matches:
            self._matches[prefix] = (
                [item for item in self._beginning(prefix[:-1]) if item.title.lower().startswith(prefix)]
                if prefix
                else [item for item in self.items.values() for _ in range(item.rows)]
            )
        return self._matches[prefix]

    def _doc(self, item: Item) -> bytes:
        thumbnail = {"displayLabel": "thumbnail", "linkURL": f"https://example.org/{item.id}.jpg"}
        display = {"title": [item.title], "type": ["image"], "creationdate": ["1954?"]} | item.display
        control = {"recordid": [item.id], "score": [f"0.{self.remaining}"]}
        delivery = {"availabilityLinksUrl": [f"https://example.org/{item.id}"], "link": [thumbnail] * 2}
        return encode({"pnx": {"display": display, "control": control}, "delivery": delivery})
