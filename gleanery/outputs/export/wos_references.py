"""Web of Science's cited references. Its readers know a work by its line, so each work has one line in a file."""

import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec

from gleanery.model.names import split_name
from gleanery.model.record import BOOK_TYPES
from gleanery.model.references.authors import first_author
from gleanery.model.references.parsing import read_reference
from gleanery.model.references.reference import Reference
from gleanery.outputs.entries import Person
from gleanery.outputs.export.kinds import one_line, page_range
from gleanery.outputs.export.wos_names import ANONYMOUS, short_name, source_name, undivided
from gleanery.outputs.selection import Publications
from gleanery.store import sql

SQL = sql.Statements(__file__)
_decode = msgspec.json.Decoder(list[Reference]).decode
_ALL_PARTS = 5
_YEAR = re.compile("[12][0-9]{3}")


class Cited(NamedTuple):
    author: str = ""  # as in `AU`
    year: int | None = None
    source: str = ""
    volume: str = ""
    page: str = ""
    doi: str | None = None

    @property
    def known_parts(self) -> int:
        return sum(map(bool, self[:_ALL_PARTS]))

    def __str__(self) -> str:
        author = self.author.replace(",", "") or (ANONYMOUS if self.known_parts else "")
        # Readers split a list of references at semicolons, which some DOIs have.
        doi = self.doi and "DOI " + one_line(self.doi).replace(";", "%3B")
        parts = (
            author,
            str(self.year or ""),
            self.source,
            self.volume and f"V{self.volume}",
            self.page and f"P{self.page}",
            doi,
        )
        return ", ".join(filter(None, parts))


def as_cited(db: sqlite3.Connection, number: int) -> Cited:
    """Describe a held publication, both for its own record and for the references to it."""
    type_, title, container, year, volume, pages, doi, family, given = db.execute(
        SQL["held"], (number,)
    ).fetchone()
    source = title if type_ in BOOK_TYPES else container or title
    author = short_name(Person("author", family, given)) if family else ""
    first, _ = page_range(pages)
    return Cited(author, year, source_name(source), undivided(volume or ""), undivided(first or ""), doi)


class CitedReferences:
    """The references of the selected publications.

    A work that is not held gets the fullest description that any of them gives. Those descriptions are gathered
    first, in `scratch`, because they are too many for memory.
    """

    def __init__(self, selection: Publications, scratch: sqlite3.Connection) -> None:
        self._db, self._scratch, self._versions = selection.db, scratch, selection.versions_of_record()
        self._held = lru_cache(maxsize=20_000)(lambda number: str(as_cited(self._db, number)))
        scratch.execute(SQL["start"])
        for number in selection.numbers():
            if listed := sql.value(self._db, SQL["list"], number):
                described = list(self._descriptions(number, _decode(listed)))
                scratch.executemany(SQL["describe"], [(key, c.known_parts, str(c)) for key, c in described])

    def of(self, number: int) -> list[str]:
        db = self._db
        lines = {
            self._held(self._versions.get(work, cited)) for cited, work in db.execute(SQL["cited"], (number,))
        }
        groups = [row[1] for row in db.execute(SQL["groups"], (number,))]
        lines.update(sql.value(self._scratch, SQL["line"], group) for group in groups)
        for target, is_doi in db.execute(SQL["unheld"], (number,)):
            if is_doi:
                lines.add(sql.value(self._scratch, SQL["line"], target) or str(Cited(doi=target)))
            elif not groups:  # or the same works would be counted twice
                lines.add(f"OpenAlex {target}")
        return sorted(filter(None, lines))

    def _descriptions(self, number: int, listed: list[Reference]) -> Iterator[tuple[str, Cited]]:
        held = {target for (target,) in self._db.execute(SQL["held_targets"], (number,))}
        for reference in listed:
            doi = None if reference.doi in held else reference.doi
            has_words = reference.text or reference.author or reference.container or reference.title
            if doi and has_words and sql.value(self._scratch, SQL["parts"], doi) != _ALL_PARTS:
                yield doi, Cited(*_as_written(reference)[:-1], doi)
        for position, group, author, year, title, kind in self._db.execute(SQL["groups"], (number,)):
            cited = Cited() if title and kind == "book" else _as_written(listed[position - 1])
            # Without a volume and a page, only the title tells one author's works of a year apart.
            if title and not (cited.source and cited.volume and cited.page):
                cited = Cited(source=source_name(title))
            yield group, Cited(_author(author or "") or cited.author, year, *cited[2:])


def _as_written(reference: Reference) -> Cited:
    year = _YEAR.match(str(reference.year or ""))
    author, source = reference.author, reference.container
    cited = Cited(
        _first_author(author or ""),
        year and int(year[0]),
        source_name(source or reference.title),
        undivided(str(reference.volume or "")),
        undivided(page_range(str(reference.page or ""))[0] or ""),
    )
    if reference.text and not (author and year and source) and (read := read_reference(reference)):
        parsed = (
            _author(read.author),
            read.year,
            source_name(read.container or read.title),
            read.volume,
            read.page,
        )
        return Cited(*(stated or found for stated, found in zip(cited, parsed, strict=False)))  # type: ignore[arg-type]
    return cited


@lru_cache(maxsize=20_000)
def _first_author(names: str) -> str:
    return _author(first_author(names) or names)


@lru_cache(maxsize=20_000)
def _author(name: str) -> str:
    return short_name(Person("author", *split_name(name[:200])[:2])) if name.strip() else ""
