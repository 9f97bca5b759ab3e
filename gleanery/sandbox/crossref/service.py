"""Crossref as a test drives it: what it holds, and how that changes."""

from collections.abc import Iterable, Sequence
from typing import Any

from gleanery.sandbox import clock, issn
from gleanery.sandbox.crossref.api import CrossrefApi
from gleanery.sandbox.crossref.catalogue import Work
from gleanery.sandbox.crossref.journal import Journal
from gleanery.sandbox.documents import Document, amended, decode, dig, encode, strings
from gleanery.sandbox.invented import books
from gleanery.sandbox.invented.as_crossref import date_field, retraction
from gleanery.sandbox.invented.discipline import back_catalogue, default_title
from gleanery.sandbox.invented.plan import Plan, Venue
from gleanery.sandbox.openalex.service import OpenAlex


class Crossref(CrossrefApi):
    def __init__(self, throttled: bool, mirror: OpenAlex) -> None:
        super().__init__(throttled)
        self.journals: list[Journal] = []
        self._mirror = mirror

    def journal(
        self,
        *issns: str,
        title: str | None = None,
        works: int = 0,
        years: tuple[int, int] = (2015, 2024),
        undated: int = 0,
        openalex: bool = True,
        registered: bool = True,
    ) -> Journal:
        """Add `works` old articles to a new or known journal, `undated` of them without a date.

        `openalex` says whether OpenAlex has its works too, and `registered` whether /journals knows it.
        """
        journal = next((known for known in self.journals if issns[0] in known.issns), None)
        if journal is None:
            venue = Venue(issns, title or default_title(len(self.journals)), mirrored=100 if openalex else 0)
            journal = self.found(venue, (), registered)
        plans = list(back_catalogue(journal.venue, journal.next_number, works, years))
        for plan in plans[:undated]:
            plan.published = None
        journal.publish(plans)
        return journal

    def book(
        self,
        isbn: str,
        *,
        title: str = "A Book of the Fens",
        chapters: int = 0,
        pattern: str = "routledge",
        chapter_isbns: bool = True,
        editors: Sequence[str] = ("Hana Example",),
        year: int = 2020,
        **fields: Any,
    ) -> books.Book:
        """Add a book and its chapters, at Crossref only. `fields` replace the book's own; None removes a field."""
        book = books.book(isbn, title, chapters, pattern)
        numbers = {"ISBN": [isbn], "isbn-type": [{"type": "electronic", "value": isbn}]}
        record = books.record(book.doi, "edited-book" if editors else "monograph", title, year)
        record |= {"editor": books.people(editors)} if editors else {"author": books.people(["Jun Sample"])}
        self.add(record | ({} if "ISBN" in fields else numbers) | fields)
        for number in range(1, chapters + 1):
            self.add(books.chapter(book, number, year) | (numbers if chapter_isbns else {}))
        return book

    def found(self, venue: Venue, plans: Iterable[Plan], registered: bool = True) -> Journal:
        self.journals.append(journal := Journal(venue, self, self._mirror))
        if registered:
            self.venues.update(dict.fromkeys(venue.issns, venue))
        journal.publish(plans)
        return journal

    def add(self, record: Document | bytes) -> str:
        """Add or replace a work. Bytes are served verbatim; a dict gains a type and today's timestamps."""
        if not isinstance(record, bytes):
            stamps = dict.fromkeys(("created", "deposited", "indexed"), date_field(clock.timestamp()))
            record = encode(amended({"type": "journal-article", **stamps}, record))
        work = Work.recorded(record)
        with self.lock:
            self.catalogue.put(work)
        return work.doi

    def add_journal(self, record: bytes) -> None:
        """Serve a recorded /journals record under each of its ISSNs."""
        for number in strings(decode(record).get("ISSN")):
            self.catalogue.journals[number.upper()] = record

    def record(self, doi: str) -> Document:
        return decode(self.catalogue.works[doi.lower()].whole())

    def change(self, doi: str, fields: Document | None = None, **more: Any) -> None:
        """Deposit a work again, with these fields or else with a revised title."""
        record = self.record(doi)
        fields = (fields or {}) | more or {"title": [f"{dig(record, 'title', 0) or 'Untitled'} (revised)"]}
        # Timestamps count whole seconds, and a test can deposit twice in one.
        moment = clock.timestamp(after=dig(record, "deposited", "date-time"))
        self._reindex(record, {"deposited": date_field(moment), **fields})

    def cite(self, doi: str, by: int = 1) -> None:
        """Raise a work's citation count. Only that and its index date change."""
        record = self.record(doi)
        self._reindex(record, {"is-referenced-by-count": record.get("is-referenced-by-count", 0) + by})

    def retract(self, doi: str, notice: str | None = None) -> None:
        """Give a work `updated-by` with no new deposit, as when Retraction Watch reports it."""
        record = self.record(doi)
        entry = retraction(notice or f"{doi}.retraction", clock.timestamp(), "retraction-watch")
        self._reindex(record, {"updated-by": [*record.get("updated-by", ()), entry]})

    def alias(self, doi: str, target: str) -> None:
        """Take `doi` out of every list, and redirect it to `target`."""
        with self.lock:
            self.catalogue.remove(doi.lower())
            self.catalogue.aliases[doi.lower()] = target.lower()

    def remove(self, doi: str) -> None:
        with self.lock:
            self.catalogue.remove(doi.lower())

    def dois(self, *issns: str) -> list[str]:
        """Return the DOIs really held for these ISSNs, or all DOIs, whatever the faults and oldest first."""
        with self.lock:
            return list(self.catalogue.of_journal(issns) if issns else self.catalogue.works)

    def titles(self) -> dict[str, str]:
        """Return a title for each valid ISSN that a work or an invented journal carries."""
        titles = {number: journal.venue.title for journal in self.journals for number in journal.issns}
        with self.lock:
            for number, works in self.catalogue.by_issn.items():
                if works and number not in titles:
                    titles[number] = str(dig(self.record(next(iter(works))), "container-title", 0) or "")
        return {number: title for number, title in titles.items() if issn.is_valid(number)}

    def _reindex(self, record: Document, fields: Document) -> None:
        moment = clock.timestamp(after=dig(record, "indexed", "date-time"))
        self.add(encode(amended(record, {"indexed": date_field(moment), **fields})))
