"""FOLIO's gateway and routes."""

import re
import secrets
import time
from collections.abc import Callable
from datetime import UTC, datetime

from gleanery.sandbox.documents import Document, decode
from gleanery.sandbox.folio.shapes import CIRCULATION, LINKS, PATHS, REFERENCE_KEYS, SHAPES
from gleanery.sandbox.folio.storage import Storage, invalid, refusal
from gleanery.sandbox.service import Service
from gleanery.sandbox.wire import Refusal, Reply, Request, json_reply

_WEEK = 7 * 86400
_LONGEST_TARGET = 4096
_ESTIMATED_FROM = 1000


class FolioApi(Service):
    name = "folio"

    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self.tenant, self.username, self.password = "diku", "diku_admin", "sandbox-password"
        self.token_seconds = 600
        self.largest_batch = 10_000
        self.lacks: set[str] = set()  # the kinds of record that the user may not write
        self.undeletable: set[str] = set()  # and those that the user may not delete
        self.users_module = "bl-users"  # "users-keycloak" on Eureka
        self.storage = Storage()
        self.objection: Callable[[str, Document], str | None] = lambda kind, record: None
        self._tokens: dict[tuple[str, str], float] = {}

    def classify(self, request: Request) -> str:
        if "/batch/" in request.path:
            return "batch"
        if request.path.startswith("/authn/"):
            return "other"
        if request.method == "DELETE":
            return "delete"
        return "listing" if request.method == "GET" else "single"

    def answer(self, request: Request, in_flight: int) -> Reply:
        if len(request.target) > _LONGEST_TARGET:
            raise refusal(414, "Request-URI Too Long")
        if (tenant := request.headers.get("x-okapi-tenant")) != self.tenant:
            raise refusal(400, f"No such Tenant {tenant}")
        route = request.method, request.path
        if route == ("POST", "/authn/login-with-expiry"):
            given = _body(request)
            if (given.get("username"), given.get("password")) != (self.username, self.password):
                raise invalid("Password does not match", "username", given.get("username"))
            return self._new_tokens()
        if route == ("POST", "/authn/refresh"):
            self._authorise(request, "folioRefreshToken")
            return self._new_tokens()
        self._authorise(request, "folioAccessToken")
        if route == ("GET", f"/{self.users_module}/_self"):
            held = [_batch_permission(kind) for kind in SHAPES if kind not in self.lacks]
            held += [_delete_permission(kind) for kind in PATHS if kind not in self.undeletable]
            singly = ("collection.get", "item.post", "item.put")
            held += [f"inventory-storage.{kind}.{name}" for kind in LINKS for name in singly]
            held += [f"circulation-storage.{name}.collection.get" for name in CIRCULATION.values()]
            user = {"username": self.username, "personal": {"lastName": "Example", "phone": "555-0100"}}
            return json_reply({"user": user, "permissions": {"permissions": held}})
        if request.method == "DELETE":
            return self._delete(request)
        if request.method == "GET" and (key := CIRCULATION.get(request.path)):
            return self._list(request, key, key)
        for kind, shape in SHAPES.items():
            if route == ("GET", f"{shape.base}/{shape.listing}"):
                return self._list(request, kind, shape.key)
            if route == ("POST", f"{shape.base}/batch/synchronous"):
                return self._batch(request, kind)
            if route == ("POST", f"{shape.base}/batch/synchronous-unsafe"):
                raise refusal(413, "DB_ALLOW_SUPPRESS_OPTIMISTIC_LOCKING environment variable is not set")
        parent = request.path.rpartition("/")[0]
        for kind, link in LINKS.items():
            if route == ("GET", link.path):
                return self._list(request, kind, link.key)
            if route == ("POST", link.path) or (request.method, parent) == ("PUT", link.path):
                return self._store_one(request, kind, self.storage.store_link)
        return self._reference(request)

    def _new_tokens(self) -> Reply:
        body, headers = {}, {}
        # Header names ignore case, which lets one dictionary hold both cookies.
        for kind, header, seconds, path in (
            ("Refresh", "Set-Cookie", _WEEK, "/authn"),
            ("Access", "set-cookie", self.token_seconds, "/"),
        ):
            cookie, token, ends = f"folio{kind}Token", secrets.token_urlsafe(), time.time() + seconds
            self._tokens[cookie, token] = ends
            body[f"{kind.lower()}TokenExpiration"] = f"{datetime.fromtimestamp(ends, UTC):%Y-%m-%dT%H:%M:%SZ}"
            headers[header] = (
                f"{cookie}={token}; Max-Age={seconds}; Path={path}; Secure; HTTPOnly; SameSite=None"
            )
        reply = json_reply(body, 201)
        reply.headers = headers
        return reply

    def _authorise(self, request: Request, cookie: str) -> None:
        found = re.search(rf"{cookie}=([^;]+)", request.headers.get("cookie", ""))
        if not found or self._tokens.get((cookie, found[1]), 0) <= time.time():
            raise refusal(401, "Invalid token" if found else "Token missing")

    def _batch(self, request: Request, kind: str) -> Reply:
        if kind in self.lacks:
            raise refusal(403, f"Access requires permission: {_batch_permission(kind)}")
        key = SHAPES[kind].key
        if not isinstance(records := _body(request).get(key), list):
            raise invalid("must not be null", key, "null")
        if len(records) > self.largest_batch:
            raise refusal(413, f"Expected a maximum of {self.largest_batch} records to prevent out of memory")
        for record in records:
            if objection := self.objection(kind, record):
                raise invalid(objection, "id", record.get("id"))
        self.storage.store(kind, records, upsert=request.params.get("upsert") == "true")
        return Reply(201, records=[record.get("id", "") for record in records])

    def _delete(self, request: Request) -> Reply:
        """Delete by id. The sandbox leaves out FOLIO's deletion by query, which no client here may use."""
        path, _, id_ = request.path.rpartition("/")
        if not (kind := next((kind for kind, own in PATHS.items() if own == path), None)):
            raise self._no_route(request)
        if kind in self.undeletable:
            raise refusal(403, f"Access requires permission: {_delete_permission(kind)}")
        self.storage.delete(kind, id_)
        return Reply(204)

    def _reference(self, request: Request) -> Reply:
        path = request.path.removeprefix("/")
        endpoint = path.rpartition("/")[0] if request.method == "PUT" else path
        if endpoint not in REFERENCE_KEYS:
            raise self._no_route(request)
        if request.method == "GET":
            return self._list(request, endpoint, REFERENCE_KEYS[endpoint])
        return self._store_one(request, endpoint, self.storage.store_reference)

    def _no_route(self, request: Request) -> Refusal:
        return refusal(404, f"No suitable module found for path {request.path} for tenant {self.tenant}")

    def _store_one(self, request: Request, endpoint: str, store: Callable[..., None]) -> Reply:
        record = _body(request)
        if objection := self.objection(endpoint, record):
            raise invalid(objection, "id", record.get("id"))
        store(endpoint, record, replace=request.method == "PUT")
        return Reply(204) if request.method == "PUT" else json_reply(record, 201)

    def _list(self, request: Request, name: str, key: str) -> Reply:
        table = self.storage.tables[name]
        query, _, order = request.params.get("query", "cql.allRecords=1").partition(" sortBy ")
        limit, offset = request.params.get("limit", "10"), request.params.get("offset", "0")
        if not (limit.isdecimal() and offset.isdecimal()):
            raise refusal(400, "limit and offset must be numbers")
        if asked := re.fullmatch(r"id==\(?([\w\" -]+)\)?", query):
            ids = [id_ for id_ in dict.fromkeys(asked[1].replace('"', "").split(" or ")) if id_ in table]
        elif linked := re.fullmatch(r"(\w+Id)==\(([\w -]+)\)", query):
            parents = set(linked[2].split(" or "))
            ids = [id_ for id_, record in table.items() if record.get(linked[1]) in parents]
        elif query == "cql.allRecords=1":
            ids = list(table)
        else:
            raise refusal(400, f"The sandbox does not understand this CQL: {query}")
        page = (sorted(ids) if order == "id" else ids)[int(offset) :][: int(limit)]
        total = min(len(ids), _ESTIMATED_FROM) if int(limit) else len(ids)
        return json_reply({key: [table[id_] for id_ in page], "totalRecords": total})


def _batch_permission(kind: str) -> str:
    return f"inventory-storage.{kind}.batch.post"


def _delete_permission(kind: str) -> str:
    return f"inventory-storage.{kind}.item.delete"


def _body(request: Request) -> Document:
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise refusal(400, "Content-type header must be application/json")
    try:
        return decode(request.body)
    except (ValueError, TypeError):
        raise refusal(400, "The body is no JSON object") from None
