"""OpenAlex as a test drives it: what it holds, and how that changes."""

import itertools
from collections.abc import Iterable
from typing import Any

from gleanery.sandbox import clock
from gleanery.sandbox.documents import Document, decode, encode
from gleanery.sandbox.invented import as_openalex
from gleanery.sandbox.invented.content import person
from gleanery.sandbox.invented.plan import Plan, Venue
from gleanery.sandbox.openalex import filters
from gleanery.sandbox.openalex.api import OpenAlexApi
from gleanery.sandbox.openalex.catalogue import Work, bare_doi
from gleanery.sandbox.openalex.facets import bare_id
from gleanery.sandbox.openalex.journal import Journal


class OpenAlex(OpenAlexApi):
    """The OpenAlex stand-in. Wherever a method takes a `work`, that is its DOI or its W id."""

    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self._new_ids = (f"{as_openalex.SITE}W{number}" for number in itertools.count(7_000_001))

    def publish(self, venue: Venue, plans: list[Plan]) -> None:
        with self.lock:
            for plan in plans:
                self.catalogue.put(Work.invented(plan))
            count = len(self.catalogue.having([venue.source_id]))
            self.add_source(as_openalex.source(venue) | {"works_count": count})

    def journal(
        self,
        *issns: str,
        title: str = "Notes from the Mire",
        works: int = 0,
        without_doi: int = 0,
        years: tuple[int, int] = (2015, 2024),
    ) -> Journal:
        """Add a journal that Crossref lacks, with or without ISSNs. `without_doi` of its `works` have no DOI."""
        with self.lock:
            journal = Journal(self.catalogue, issns, title)
            journal.add_works(works, without_doi, years)
        return journal

    def add(self, record: Document | bytes) -> str:
        """Add or replace a work. Bytes are served verbatim; a dict gains an id and an `updated_date`."""
        with self.lock:
            if not isinstance(record, bytes):
                record = encode({"id": next(self._new_ids), "updated_date": _updated(None)} | record)
            self.catalogue.put(work := Work.recorded(record))
        return work.id

    def add_source(self, record: Document | bytes) -> str:
        with self.lock:
            return self.catalogue.put_source(record if isinstance(record, bytes) else encode(record))

    def id_of(self, work: str) -> str:
        if with_doi := self.catalogue.having([bare_doi(work)]):
            return with_doi[-1].id
        return self.catalogue.works[bare_id(work)].id

    def record(self, work: str) -> Document:
        return decode(self.catalogue.works[self.id_of(work)].whole())

    def change(self, work: str, fields: Document | None = None, **more: Any) -> None:
        record = self.record(work)
        self.add(record | {"updated_date": _updated(record.get("updated_date"))} | (fields or {}) | more)

    def add_author(self, works: Iterable[str], number: int = 1) -> str:
        """Make an invented person an author of these works, and return the ORCID (every third has none)."""
        author = person(number)
        for work in works:
            others = self.record(work).get("authorships", [])
            self.change(work, authorships=[*others, as_openalex.authorship(author, "last")])
        return bare_id(author.orcid or "")

    def matching(self, filter: str) -> list[str]:
        """Return the DOI, or else the id, of each work that passes a filter, at no cost in credits."""
        with self.lock:
            works = filters.matching(self.catalogue, filters.parse(filter), "all", True)
        return [work.doi or work.id for work in works]

    def merge(self, work: str, into: str) -> None:
        """Retire a work's id. `merged_status` says how it then answers."""
        with self.lock:
            retired, survivor = self.id_of(work), self.id_of(into)
            if retired == survivor:
                raise ValueError("a work cannot be merged into itself")
            self.catalogue.remove(retired)
            self.catalogue.merged[retired] = survivor

    def remove(self, work: str) -> None:
        with self.lock:
            self.catalogue.remove(self.id_of(work))

    def dois(self) -> list[str]:
        with self.lock:
            return [work.doi for work in self.catalogue.works.values() if work.doi]


def _updated(previous: str | None) -> str:
    return clock.timestamp(after=previous and f"{previous[:19]}Z")[:19] + ".000000"
