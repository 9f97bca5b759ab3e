"""What the client and the cache's index read in an OpenAlex record."""

from typing import Any

import msgspec

from stages.model import jsonbytes
from stages.model.facts import Facts, Source, text_or_none
from stages.model.identifiers import parse_doi, parse_openalex


class Brief(msgspec.Struct, gc=False):
    """Untyped on purpose: one malformed record must not make its page unreadable."""

    id: Any = None
    doi: Any = None
    updated_date: Any = None

    @property
    def key(self) -> str | None:
        return parse_openalex(self.id) if isinstance(self.id, str) else None

    @property
    def own_doi(self) -> str | None:
        # OpenAlex puts the resolver in front and encodes nothing.
        return parse_doi(self.doi.removeprefix("https://doi.org/")) if isinstance(self.doi, str) else None


def describe(asked: str, body: bytes) -> Facts:
    brief = jsonbytes.decode(body, Brief)
    return Facts(brief.key or asked, text_or_none(brief.updated_date) or "", subject=brief.own_doi)


OPENALEX = Source(
    "OpenAlex",
    describe,
    volatile=frozenset(
        {"updated_date", "updated", "cited_by_count", "counts_by_year", "fwci", "related_works"}
        | {"citation_normalized_percentile", "cited_by_percentile_year", "relevance_score", "summary_stats"}
    ),
)
