"""A request and its reply, as the services see them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl, unquote, unquote_plus

from gleanery.sandbox.documents import encode


@dataclass
class Request:
    method: str
    target: str  # as sent, less the service's prefix
    headers: dict[str, str]  # names in lower case
    body: bytes = b""
    kind: str = ""  # set by the service, to one of `faults.KINDS`

    @cached_property
    def path(self) -> str:
        return unquote(self.target.partition("?")[0])

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return parse_qsl(self.target.partition("?")[2], keep_blank_values=True)

    @cached_property
    def params(self) -> dict[str, str]:
        return dict(self.pairs)

    @property
    def text(self) -> str:
        """Return the decoded path and query, for matching and for reading."""
        query = self.target.partition("?")[2]
        return f"{self.path}?{unquote_plus(query)}" if query else self.path


@dataclass
class Reply:
    status: int
    body: bytes = b""
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)
    records: Sequence[str] = ()  # what it carries whole, for the log
    stream: Iterable[bytes] | None = None  # sent in place of the body; the connection then closes
    endless: bool = False  # no Content-Length
    hang_up: bool = False  # nothing is sent at all


class Refusal(Exception):
    """Ends a request early with an error reply."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def json_reply(value: object, status: int = 200, records: Sequence[str] = ()) -> Reply:
    return Reply(status, encode(value), records=records)


def html_reply(status: int, heading: str) -> Reply:
    return Reply(status, f"<html><body><h1>{heading}</h1></body></html>\n".encode(), "text/html")
