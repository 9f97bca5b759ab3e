"""DataCite's REST API: one DOI at a time."""

from typing import Any

from gleanery.sandbox import clock
from gleanery.sandbox.documents import Document, amended
from gleanery.sandbox.service import Service
from gleanery.sandbox.wire import Reply, Request, json_reply


def _error(status: int, title: str) -> Reply:
    return json_reply({"errors": [{"status": str(status), "title": title}]}, status)


class DataCite(Service):
    name = "datacite"

    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self.records: dict[str, Document] = {}

    def add(self, doi: str, **attributes: Any) -> str:
        """Add or replace a dataset. An attribute given as None is left out."""
        doi = doi.lower()
        usual = {
            "doi": doi,
            "titles": [{"title": "Water Levels in the Fens"}],
            "creators": [{"name": "Example, Ada", "nameType": "Personal", "affiliation": []}],
            "publisher": {"name": "Example Data Archive"},
            "publicationYear": 2020,
            "types": {"resourceTypeGeneral": "Dataset"},
            "state": "findable",
            "viewCount": 0,
            "updated": clock.timestamp()[:19] + ".000Z",
        }
        with self.lock:
            self.records[doi] = amended(usual, attributes)
        return doi

    def classify(self, request: Request) -> str:
        return "single" if request.path.startswith("/dois/") else "other"

    def answer(self, request: Request, in_flight: int) -> Reply:
        # 1,000 in five minutes with an email, and 500 without, here held to each second.
        is_identified = "@" in request.headers.get("user-agent", "") + request.params.get("mailto", "")
        if self.throttled and not self.throttle.admits("all", 4 if is_identified else 2):
            return _error(429, "Too many requests.")
        if request.kind != "single" or request.params.keys() - {"affiliation", "publisher", "mailto"}:
            return _error(400, "The sandbox does not serve this request.")
        doi = request.path.removeprefix("/dois/").lower()
        if not (attributes := self.records.get(doi)):
            return _error(404, "The resource you are looking for doesn't exist.")
        if request.params.get("publisher") != "true" and isinstance(attributes.get("publisher"), dict):
            attributes = attributes | {"publisher": attributes["publisher"]["name"]}
        if request.params.get("affiliation") != "true":
            people = ("creators", "contributors")
            attributes = attributes | {key: list(map(_plainly, attributes.get(key, ()))) for key in people}
        return json_reply({"data": {"id": doi, "type": "dois", "attributes": attributes}}, records=[doi])


def _plainly(person: Document) -> Document:
    return person | {"affiliation": [each["name"] for each in person.get("affiliation", ())]}
