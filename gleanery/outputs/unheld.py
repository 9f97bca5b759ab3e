"""Describes a cited work that is not held, from the references to it."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import msgspec

from gleanery.model.references.citation import Citation
from gleanery.model.references.parsing import read_reference
from gleanery.model.references.reference import Reference
from gleanery.store import sql

T = TypeVar("T")
SQL = sql.Statements(__file__)
LISTS_READ = 20
_TEXTS_READ = 5
_decode_list = msgspec.json.Decoder(list[Reference]).decode


class Description(NamedTuple):
    author: str | None
    year: str | int | None
    title: str | None


def references_to(
    db: sqlite3.Connection, dois: Iterable[str], most: int = LISTS_READ, *, among: int = -1
) -> dict[str, list[Reference]]:
    """Give each DOI's references, from the lists that are among the first `most`, by id, to cite any of the DOIs.

    To look only `among` so many of the citing lists is quicker, and a rebuild may then choose others.
    """
    found: dict[str, list[Reference]] = {doi: [] for doi in dois}
    for n in dict.fromkeys(n for doi in found for (n,) in db.execute(SQL["citing"], (doi, among, most))):
        for each in _decode_list(sql.value(db, SQL["list"], n)):
            for doi in {each.doi, each.corrected}:
                if doi and doi in found:
                    found[doi].append(each)
    return found


def commonest(references: Sequence[Reference]) -> Description:
    """Give the author, the year and the title that most of the references state."""
    # Only a reference that lacks a title is worth the time that reading its text takes.
    read: list[Reference | Citation] = [each for each in references if each.title]
    read = read or [cited for each in references[:_TEXTS_READ] if (cited := read_reference(each))]
    return Description(
        _commonest(each.author for each in read),
        _commonest(each.year for each in read),
        _commonest(each.title for each in read)
        or _commonest(each.text or each.source for each in references),
    )


def fullest(references: Iterable[Reference]) -> Description:
    """Give what the one most complete reference states. No text is parsed, so this suits thousands of works."""

    def lacks(each: Reference) -> tuple[object, ...]:
        gaps = (not each.author) + (not each.year) + 2 * (not each.title)
        parts = (each.author, each.year, each.title, each.text, each.container)
        return gaps, not each.text, [str(part or "") for part in parts]

    best = min(references, key=lacks, default=Reference())
    return Description(best.author, best.year, best.title or best.text or best.container)


def _commonest(values: Iterable[T | None]) -> T | None:
    counts = Counter(filter(None, values))
    return min(counts, key=lambda value: (-counts[value], str(value)), default=None)
