"""The works and sources that OpenAlex holds, indexed by id, DOI and source."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from gleanery.sandbox.documents import decode, dig, encode, strings
from gleanery.sandbox.invented import as_openalex
from gleanery.sandbox.invented.plan import Plan
from gleanery.sandbox.openalex import facets
from gleanery.sandbox.openalex.facets import bare_id

MAX_LISTED_AUTHORS = 100


def bare_doi(text: str) -> str:
    return text.lower().removeprefix("https://doi.org/")


@dataclass(slots=True, eq=False)
class Work:
    id: str
    doi: str | None
    source_id: str | None
    issns: tuple[str, ...]
    year: int | None
    date: str | None
    type: str
    source: bytes | Plan
    authors: int = 0  # counted only where a list may have to cut them
    is_xpac: bool = False
    order: int = 0
    _facets: dict[str, frozenset[str]] | None = None

    @classmethod
    def invented(cls, plan: Plan) -> "Work":
        venue, date = plan.venue, plan.published
        year, kind = int(date[:4]) if date else None, as_openalex.TYPES.get(plan.role, "article")
        return cls(venue.work_id(plan.number), plan.doi, venue.source_id, venue.issns, year, date, kind, plan)

    @classmethod
    def recorded(cls, raw: bytes) -> "Work":
        record = decode(raw)
        source = dig(record, "primary_location", "source")
        doi, year, date, authors = map(
            record.get, ("doi", "publication_year", "publication_date", "authorships")
        )
        return cls(
            id=bare_id(record["id"]),
            doi=bare_doi(doi) if isinstance(doi, str) else None,
            source_id=bare_id(str(dig(source, "id") or "")) or None,
            issns=tuple(strings(dig(source, "issn"))),
            year=year if isinstance(year, int) else None,
            date=date if isinstance(date, str) else None,
            type=str(record.get("type")),
            source=raw,
            authors=len(authors) if isinstance(authors, list) else 0,
            is_xpac=record.get("is_xpac") is True,
        )

    @property
    def keys(self) -> set[str]:
        """Return the keys that find this work. Ids, DOIs and ISSNs never look alike, so they share an index."""
        return {key for key in (self.doi, self.source_id, *self.issns) if key}

    def facet(self, path: str) -> frozenset[str]:
        """Return the values that a filter tests. They are worked out when first asked for, since few runs do."""
        self._facets = self._facets or {}
        if path not in self._facets:
            self._facets[path] = facets.values(decode(self.whole()), path)
        return self._facets[path]

    def whole(self) -> bytes:
        return self.source if isinstance(self.source, bytes) else encode(as_openalex.work(self.source))

    def listed(self) -> bytes:
        if self.authors <= MAX_LISTED_AUTHORS:
            return self.whole()
        record = decode(self.whole())
        kept = record["authorships"][:MAX_LISTED_AUTHORS]
        return encode(record | {"authorships": kept, "is_authors_truncated": True})


class Catalogue:
    def __init__(self) -> None:
        self.works: dict[str, Work] = {}
        self.merged: dict[str, str] = {}
        self.sources: dict[str, bytes] = {}
        self.sources_by_issn: defaultdict[str, list[str]] = defaultdict(list)
        self.version = 0
        self._index: defaultdict[str, list[Work]] = defaultdict(list)
        self._orders = itertools.count(1)

    def put(self, work: Work) -> None:
        self.remove(work.id)
        work.order = next(self._orders)
        self.works[work.id] = work
        for key in work.keys:
            self._index[key].append(work)
        self.version += 1

    def remove(self, work_id: str) -> None:
        if work := self.works.pop(work_id, None):
            for key in work.keys:
                self._index[key].remove(work)
            self.version += 1

    def having(self, keys: Iterable[str]) -> list[Work]:
        """Return the works that have any of these DOIs, source ids or ISSNs."""
        return list(dict.fromkeys(work for key in keys for work in self._index.get(key, ())))

    def survivor(self, work_id: str) -> str:
        while work_id in self.merged:
            work_id = self.merged[work_id]
        return work_id

    def put_source(self, raw: bytes) -> str:
        record = decode(raw)
        source_id = bare_id(record["id"])
        self.sources[source_id] = raw
        for number in strings(record.get("issn")):
            if source_id not in self.sources_by_issn[number]:
                self.sources_by_issn[number].append(source_id)
        return source_id
