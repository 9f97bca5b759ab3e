"""Open Library's routes and limits."""

import json
from typing import Unpack

from msgspec import Raw

from gleanery.sandbox.faults import Fault, Match, is_match
from gleanery.sandbox.openlibrary import views
from gleanery.sandbox.openlibrary.catalogue import Catalogue, bare_key, path_of
from gleanery.sandbox.service import Service
from gleanery.sandbox.wire import Reply, Request, html_reply, json_reply

_LONGEST_URL = 4000


class OpenLibraryApi(Service):
    name = "openlibrary"

    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self.catalogue = Catalogue()

    def empty_batch(self, **match: Unpack[Match]) -> Fault[Reply]:
        """Answer an ISBN batch with 200 `{}`, as any internal error does."""
        when = match.get("when", "")
        match["when"] = lambda request: request.path == "/api/books.json" and is_match(when, request)
        return self.reply_with(json_reply({}), **match)

    def classify(self, request: Request) -> str:
        if request.path == "/search.json":
            return "search"
        if request.path.startswith("/api/"):
            return "batch"
        return {2: "single", 3: "listing"}.get(request.path.count("/"), "other")

    def answer(self, request: Request, in_flight: int) -> Reply:
        agent = request.headers.get("user-agent", "")
        if self.throttled and not self.throttle.admits(agent, 3 if "@" in agent else 1):
            return json_reply({"status": 429, "message": "Too Many Requests. Please slow down."}, 429)
        if request.method != "GET":
            return html_reply(405, "Method Not Allowed")
        if len(request.target) > _LONGEST_URL:
            return html_reply(414, "Request-URI Too Large")
        if request.path.removesuffix(".json") == "/api/get_many":
            return self._many(request)
        return self._route(request) if request.path.endswith(".json") else html_reply(404, "Page Not Found")

    def _route(self, request: Request) -> Reply:
        path = request.path.removesuffix(".json")
        match path.split("/")[1:]:
            case ["api", "books"]:
                return self._books(request)
            case ["search"]:
                return json_reply(views.search(self.catalogue, request))
            case ["isbn", number]:
                if edition := self.catalogue.edition(f"ISBN:{number}"):
                    return Reply(302, b"", "text/html", {"Location": f"{self.url}{path_of(edition)}.json"})
                return html_reply(404, "Page Not Found")
            case ["works", key, "editions"] | ["authors", key, "works"] if key in self.catalogue.records:
                return json_reply(views.entries(self.catalogue, request, key))
            case [_, key] if raw := self.catalogue.at(path):
                return Reply(200, raw, records=[key])
        return json_reply({"error": "notfound", "key": path}, 404)

    def _books(self, request: Request) -> Reply:
        bibkeys, command = request.params.get("bibkeys", "").split(","), request.params.get("jscmd")
        found = {bibkey: key for bibkey in bibkeys if (key := self.catalogue.edition(bibkey))}
        books = {
            name: views.book(self.catalogue, name, key, command, self.url) for name, key in found.items()
        }
        return json_reply(books, records=list(found.values()) if command == "details" else [])

    def _many(self, request: Request) -> Reply:
        try:
            paths = json.loads(request.params.get("keys", ""))
        except ValueError:
            paths = None
        if not isinstance(paths, list):
            return json_reply({"status": "fail", "message": "keys must be a JSON list"})
        found = {path: Raw(raw) for path in paths if (raw := self.catalogue.at(path))}
        return json_reply({"status": "ok", "result": found}, records=list(map(bare_key, found)))
