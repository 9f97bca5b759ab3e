"""OverDrive's token, library, product and bulk routes."""

import re
import time
from base64 import b64encode
from urllib.parse import urlencode

from gleanery.sandbox.documents import Document
from gleanery.sandbox.overdrive.titles import CONSORTIUM, Title
from gleanery.sandbox.service import Service
from gleanery.sandbox.wire import Refusal, Reply, Request, json_reply

_IN_COLLECTION = re.compile(r"/(v[12])/collections/([^/]+)/(.+)")
_ERRORS = {400: "BadRequest", 401: "Unauthorized", 404: "NotFound"}


def _refusal(status: int) -> Refusal:
    return Refusal(json_reply({"errorCode": _ERRORS[status], "message": "No.", "token": "0"}, status))


class OverDriveApi(Service):
    name = "overdrive"
    library_id = 1225
    key = "sandbox-client-key"
    secret = "sandbox-client-secret"

    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self.titles: dict[str, Title] = {}  # in the order of the list
        self.members: list[int] = []
        self.page_cap = 2000
        self.most_metadata, self.most_availability = 50, 25
        self.left_out_of_bulk: set[str] = set()
        self.overstated_by = 0  # titles that `totalItems` counts and no page holds
        self.link_base: str | None = None  # where `next` links point, if not here
        self._rotations = self._grants = 0
        self._expiries: dict[str, float] = {}

    def collection_token(self, account: int = CONSORTIUM) -> str:
        return f"v1Collection{account}R{self._rotations}"

    def classify(self, request: Request) -> str:
        if request.path.endswith("/products"):
            return "listing"
        if "/products/" in request.path:
            return "single"
        return "batch" if "/collections/" in request.path else "other"

    def answer(self, request: Request, in_flight: int) -> Reply:
        authorization = request.headers.get("authorization", "")
        if request.path == "/token":
            return self._grant(request, authorization)
        if self._expiries.get(authorization.removeprefix("Bearer "), 0) <= time.time():
            raise _refusal(401)
        library = f"/v1/libraries/{self.library_id}"
        if request.path == library:
            links = {"advantageAccounts": {"href": f"{self.url}{library}/advantageAccounts"}}
            return json_reply(self._account(CONSORTIUM) | {"links": links if self.members else {}})
        if request.path == f"{library}/advantageAccounts":
            return json_reply({"advantageAccounts": [self._account(each) for each in self.members]})
        accounts = {self.collection_token(each): each for each in (CONSORTIUM, *self.members)}
        if (route := _IN_COLLECTION.fullmatch(request.path)) and route[2] in accounts:
            return self._in_collection(request, accounts[route[2]], [route[1], *route[3].split("/")])
        raise _refusal(404)

    def _grant(self, request: Request, authorization: str) -> Reply:
        if authorization != "Basic " + b64encode(f"{self.key}:{self.secret}".encode()).decode():
            raise _refusal(401)
        if (request.method, request.body) != ("POST", b"grant_type=client_credentials"):
            raise _refusal(400)
        self._grants += 1
        self._expiries[token := f"sandbox-access-{self._grants}"] = time.time() + 3600
        return json_reply({"access_token": token, "token_type": "Bearer", "expires_in": 3600})

    def _account(self, account: int) -> Document:
        number = self.library_id if account == CONSORTIUM else account
        return {"id": number, "name": f"Library {number}", "collectionToken": self.collection_token(account)}

    def _in_collection(self, request: Request, account: int, route: list[str]) -> Reply:
        collection = f"{self.url}/v1/collections/{self.collection_token(account)}"
        match route:
            case ["v1", "products"]:
                return self._products(request, account, collection)
            case ["v1", "bulkmetadata"]:
                titles = self._bulk(request.params.get("reserveIds", ""), account, self.most_metadata)
                body = {"metadata": [each.as_metadata(account, collection) for each in titles]}
                return json_reply(body, records=[each.id for each in titles])
            case ["v2", "availability"]:
                titles = self._bulk(request.params.get("products", ""), account, self.most_availability)
                return json_reply(
                    {"availability": [each.as_availability(account, collection) for each in titles]}
                )
            case ["v1", "products", key] if title := self._find(key, account):
                return json_reply(title.as_product(account, collection))
            case ["v1", "products", key, "metadata"] if title := self._find(key, account):
                return json_reply(title.as_metadata(account, collection), records=[title.id])
            case ["v2", "products", key, "availability"] if title := self._find(key, account):
                return json_reply(title.as_availability(account, collection))
        raise _refusal(404)

    def _find(self, key: str, account: int) -> Title | None:
        title = self.titles.get(key.lower())
        return title if title and title.accounts_for(account) else None

    def _bulk(self, ids: str, account: int, most: int) -> list[Title]:
        """Find the titles of a bulk request, and return them in another order than they were asked for."""
        if ids.count(",") >= most:
            raise _refusal(400)
        found = (
            self._find(key, account) for key in sorted(set(ids.split(",")) - self.left_out_of_bulk)[::-1]
        )
        return [title for title in found if title]

    def _products(self, request: Request, account: int, collection: str) -> Reply:
        params = request.params
        numbers = params.get("limit", "25"), params.get("offset", "0")
        since = params.get("lastUpdateTime")
        if not all(map(str.isdecimal, numbers)) or not (since or params.get("sort") == "dateAdded:asc"):
            raise _refusal(400)
        limit, offset = min(int(numbers[0]), self.page_cap), int(numbers[1])
        titles = [each for each in self.titles.values() if each.is_listed and each.accounts_for(account)]
        if since:
            titles = sorted((each for each in titles if each.updated >= since), key=lambda each: each.updated)
        total = len(titles) + self.overstated_by
        body: Document = {"limit": limit, "offset": offset, "totalItems": total, "links": {}}
        if page := titles[offset : offset + limit]:
            body["products"] = [each.as_product(account, collection) for each in page]
        if offset + limit < len(titles):
            query = urlencode(params | {"offset": offset + limit}, safe=":")
            body["links"] = {"next": {"href": f"{self.link_base or collection}/products?{query}"}}
        return json_reply(body)
