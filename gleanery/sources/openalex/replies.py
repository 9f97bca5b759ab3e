"""What OpenAlex's replies look like, and what each says of the thing asked for."""

import re
from typing import Annotated, Any

import msgspec

from gleanery.http.errors import RequestError, UnusableReplyError
from gleanery.http.redirects import Redirect
from gleanery.http.reply import Reply
from gleanery.model import jsonbytes
from gleanery.model.identifiers import Scheme, is_openalex_journal, scheme_of
from gleanery.model.outcomes import Absent, Found, Outcome
from gleanery.model.printable import printable
from gleanery.sources.openalex.records import AUTHORS_IN_LISTS, Brief


class _Meta(msgspec.Struct):
    count: Annotated[int, msgspec.Meta(ge=0)]
    next_cursor: str | None = None


class Results(msgspec.Struct):
    meta: _Meta
    results: list[msgspec.Raw]


class _Group(msgspec.Struct):
    key: str | int | None
    count: int


class Groups(msgspec.Struct):
    group_by: list[_Group]


class Work(Brief):
    authorships: Any = None
    is_authors_truncated: Any = None
    publication_year: Any = None

    def key_in(self, scheme: Scheme | None) -> str | None:
        """Return the work's DOI, its PMID or else OpenAlex's own id, as a key."""
        if scheme is Scheme.PMID:
            return self.pmid
        return self.own_doi if scheme is Scheme.DOI else self.key

    @property
    def may_be_cut(self) -> bool:
        listed = len(self.authorships) if isinstance(self.authorships, list) else 0
        return bool(self.is_authors_truncated) or listed == AUTHORS_IN_LISTS


class _PerSecond(msgspec.Struct):
    all_requests: float | None = None


class _Limits(msgspec.Struct):
    daily_budget_usd: float
    daily_remaining_usd: float
    per_second_limits: _PerSecond = msgspec.field(default_factory=_PerSecond)


class Account(msgspec.Struct):
    rate_limit: _Limits


def brief_of(record: bytes) -> Work:
    return jsonbytes.decode_or_empty(record, Work)


def read_work(key: str, by_doi: bool, reply: Reply) -> Outcome | Redirect:
    """Return the outcome of a lookup, or a redirect to the id of another work."""
    if reply.status == 404:
        return Absent(key)
    if reply.status in (301, 302, 308) and (
        moved := re.search(r"/(W[0-9]+)(?:$|\?)", reply.headers.get("location", ""))
    ):
        return Redirect(moved[1])
    if reply.status != 200:
        raise RequestError(f"HTTP {reply.status}")
    work = brief_of(reply.body)
    if work.key is None:
        raise UnusableReplyError("the reply is not a work")
    if scheme_of(key) is Scheme.PMID and key.removeprefix("pmid:").encode() not in reply.body:
        raise UnusableReplyError("the reply is about another work")
    if not by_doi:
        return Found(key, reply.body, work.key if work.key != key else None)
    if work.own_doi == key:
        return Found(key, reply.body)
    # OpenAlex folds versions into one work, whose other DOIs it keeps among the locations.
    if key.encode() in reply.body.lower():
        return Absent(key)
    raise UnusableReplyError("the reply is about another work")


def read_id(reply: Reply) -> str | None:
    """Return the last part of the id of whatever was looked up, or None if there is no such thing."""
    if reply.status == 404:
        return None
    if reply.status in (301, 302, 308):
        stated = reply.headers.get("location", "").partition("?")[0]
    else:
        stated = reply.decode(Brief).id
    if not (found := re.search(r"/([A-Z]?[0-9]+)$", str(stated))):
        raise UnusableReplyError("the reply has no id")
    return found[1]


def refusal_of(reply: Reply) -> str:
    """Return the reason that OpenAlex gives for refusing a request, if it gives one."""
    try:
        return printable(str(jsonbytes.decode(reply.body, dict).get("message") or "")[:200])
    except jsonbytes.UNREADABLE:
        return ""


def read_venue(issn: str, reply: Reply) -> Outcome:
    if reply.status == 404:
        return Absent(issn)
    venue = reply.decode(Brief)
    if not is_openalex_journal(venue.key or "") or issn not in venue.issns:
        raise UnusableReplyError("the reply is not about that journal")
    return Found(issn, reply.body)


def read_search(key: str, reply: Reply) -> list[tuple[str, bytes]]:
    """Return the answers to cache for a title search: each exact match, and then the whole reply."""
    _, records = reply.records(Results, lambda own: own.results)
    if not all(record.startswith(b"{") for record in records):
        raise UnusableReplyError("the reply is not a list of journals")
    matches = [
        (venue.key or "", record) for record in records if (venue := brief_of(record)).answers_search(key)
    ]
    return [*matches, (key, reply.body)]
