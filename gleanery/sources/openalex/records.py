"""What the client and the cache's index read in an OpenAlex record."""

from typing import Any

import msgspec

from gleanery.model import jsonbytes
from gleanery.model.facts import Entity, Facts, Indexing, text_or_none, texts
from gleanery.model.identifiers import (
    decode_brackets,
    is_openalex_journal,
    parse_doi,
    parse_issn,
    parse_openalex,
)
from gleanery.model.targets import search_key

AUTHORS_IN_LISTS = 100  # list pages cut authorships here, and do not always say so


def doi_of(stated: str) -> str | None:
    """Read a DOI as OpenAlex writes it: after the resolver's address, and with no escapes of its own."""
    doi = parse_doi(stated.removeprefix("https://doi.org/"))
    return doi and decode_brackets(doi)


class Brief(msgspec.Struct, gc=False):
    """The fields that the client and the index read. They are untyped, so that a bad record spoils no page."""

    id: Any = None
    doi: Any = None
    updated_date: Any = None
    display_name: Any = None
    issn: Any = None
    ids: Any = None

    @property
    def key(self) -> str | None:
        return parse_openalex(self.id) if isinstance(self.id, str) else None

    @property
    def own_doi(self) -> str | None:
        return doi_of(self.doi) if isinstance(self.doi, str) else None

    @property
    def pmid(self) -> str | None:
        stated = self.ids.get("pmid") if isinstance(self.ids, dict) else None
        return f"pmid:{str(stated).rstrip('/').rpartition('/')[2]}" if stated else None

    @property
    def issns(self) -> set[str]:
        return {issn for text in texts(self.issn) if (issn := parse_issn(text))}

    def answers_search(self, key: str) -> bool:
        return bool(self.key) and search_key(text_or_none(self.display_name) or "") == key


class _Results(msgspec.Struct):
    results: list[Brief]


def describe(asked: str, body: bytes) -> Facts:
    if asked.startswith(search_key("")):
        matches = {
            venue.key or ""
            for venue in jsonbytes.decode(body, _Results).results
            if venue.answers_search(asked)
        }
        return Facts(asked, entity=Entity.OTHER, tags=tuple(sorted(matches)))
    brief = jsonbytes.decode(body, Brief)
    key, modified = brief.key or asked, text_or_none(brief.updated_date) or ""
    if is_openalex_journal(key):
        return Facts(
            key,
            modified,
            Entity.VENUE,
            title=text_or_none(brief.display_name),
            tags=tuple(sorted(brief.issns)),
        )
    return Facts(key, modified, subject=brief.own_doi, tags=(pmid,) if (pmid := brief.pmid) else ())


INDEXING = Indexing(
    describe,
    volatile=frozenset(
        {"updated_date", "updated", "cited_by_count", "counts_by_year", "fwci", "related_works"}
        | {"citation_normalized_percentile", "cited_by_percentile_year", "relevance_score", "summary_stats"}
    ),
)
