"""Ranks by resemblance to a text or a held work: BM25 over stems, in which a shared reference counts as a word.

The index proposes candidates by the rarer stems, since it would score each form of a stem as a word of its own.
The candidates are then scored from their text.
"""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter

from gleanery.inputs.work_ids import work_key
from gleanery.model.cjk import spaced
from gleanery.model.errors import SettingsError
from gleanery.outputs.entries import Entry, read_entry
from gleanery.outputs.filters import Filters
from gleanery.outputs.like.vocabulary import COMMON_WORDS, Term, Vocabulary, words_of
from gleanery.outputs.selection import Publications, Selection, numbers_of_work, selections
from gleanery.store import sql

SQL = sql.Statements(__file__)
_ONE_ID = re.compile(r"(?i)(?:(?:doi|pmid|isbn):?\s*)?(?:\S{1,500}|[- 0-9X]{10,17})")
_MOST_RESULTS = 1000
_FEWEST_CANDIDATES = 200
_MOST_WORDS = 1000  # that are read of a text
_MOST_TERMS = 25
_MOST_ROWS = 30_000  # that the index ranks, unless too few of them pass the filters
_COMMON = 5000  # rows, at which counting a word stops
_MOST_CITING = 1000  # a reference that more works share says little about any two of them
_MOST_CITATIONS = 200_000  # that are read for one work, however many references it has
_TITLE_WEIGHT, _SATURATION, _LENGTH_WEIGHT = 2, 1.2, 0.75


@dataclass
class _Example:
    """What the results should resemble."""

    words: tuple[str, ...]
    shared: dict[int, float] = field(default_factory=dict)  # the weight of the references that a work shares
    copies: frozenset[int] = frozenset()


def resembling(db: sqlite3.Connection, text: str, filters: Filters, limit: int) -> Iterator[Entry]:
    """Yield what passes the filters and most resembles a text, or the held work whose id it is, best first."""
    example, limit = _example(db, text), min(limit, _MOST_RESULTS)
    ranked = [
        (score, number, selection)
        for selection in selections(db, filters)
        for number, score in _scores(
            selection, example if isinstance(selection, Publications) else _Example(example.words), limit
        )
        if score > 0
    ]
    for _, number, selection in sorted(ranked, key=lambda row: -row[0])[:limit]:
        yield read_entry(selection, number)


def _example(db: sqlite3.Connection, text: str) -> _Example:
    bare = text.strip().strip("\"'“”")
    key = work_key(bare) if _ONE_ID.fullmatch(bare) else None
    held = sql.json_list(numbers_of_work(db, key or bare))
    copies = frozenset(n for (n,) in db.execute(SQL["copies"], (held,)))
    if not copies:
        if key:
            raise SettingsError(f"--like: {key!r} is not held. Give its title or its abstract instead.")
        return _Example(words_of(text))
    own = sql.json_list(copies)
    title, abstract = db.execute(SQL["fullest_text"], (own,)).fetchone()
    size, shared = _size(db, Publications), defaultdict[int, float](float)
    references = db.execute(SQL["references"], (own,)).fetchall()
    most = min(_MOST_CITING, 2 + _MOST_CITATIONS // (len(references) + 1))
    citers = (
        [
            n
            for (n,) in db.execute(
                SQL[f"citing_{kind}"], {"reference": reference, "block": block, "most": most}
            )
        ]
        for kind, reference, block in references
    )
    for citing in sorted(citers, key=len):  # or equal sums would be rounded differently
        for n in set(citing) if len(citing) < most else ():
            shared[n] += _rarity(len(citing), size)
    return _Example(words_of(title) * _TITLE_WEIGHT + words_of(abstract), dict(shared), copies)


def _size(db: sqlite3.Connection, kind: Selection | type[Selection]) -> int:
    return int(sql.value(db, f"select count(*) from {kind.table}"))


def _rarity(rows: int, size: int) -> float:
    return math.log(1 + (max(size - rows, 0) + 0.5) / (rows + 0.5))


def _weighted_terms(vocabulary: Vocabulary, words: tuple[str, ...], size: int) -> dict[Term, float]:
    """Choose the text's most telling stems, and weigh each by its rarity and by how often the text uses it."""
    words = (tuple(word for word in words if word not in COMMON_WORDS) or words)[:_MOST_WORDS]
    stems = vocabulary.stems(words)
    uses, written = Counter(stems), dict(zip(stems, words, strict=True))

    def weight(stem: str, rows: int) -> float:
        return math.sqrt(uses[stem]) * _rarity(rows, size)

    def rough_weight(stem: str) -> float:
        rows = vocabulary.count(f'"{spaced(written[stem])}"', _COMMON)
        return weight(stem, rows) if rows > 1 else rows  # a word that one work alone has is no link to others

    chosen = sorted(uses, key=rough_weight)[-_MOST_TERMS:] if len(uses) > _MOST_TERMS else uses
    terms = (vocabulary.term(stem, written[stem], _COMMON) for stem in chosen)
    return {term: weight(term.stem, term.rows) for term in terms if term.rows}


def _proposed(selection: Selection, terms: Iterable[Term]) -> Iterator[Iterator[int]]:
    """Yield the rows that hold the rarest terms, best first, then those that hold the next rarest, and so on."""
    left = sorted(terms, key=lambda term: term.rows)
    while left:
        rows, batch = 0, list[str]()
        while left and (not batch or rows + left[0].rows <= _MOST_ROWS):
            rows += left[0].rows
            batch.append(left.pop(0).query)
        query = f"select hit, score from ({selection.index.hits('?1', ranked=True)}) order by score"
        yield _untied(selection, selection.db.execute(query, (" OR ".join(batch),)))


def _untied(selection: Selection, ranked: Iterable[tuple[int, float]]) -> Iterator[int]:
    """Yield the numbers of ranked rows, with those of equal score in an order that a rebuild keeps."""
    query = (
        f"select value from json_each(?) cross join {selection.table} as p on p.{selection.number} = value"
        f" order by {selection.order}"
    )
    for _, rows in groupby(ranked, itemgetter(1)):
        tied = [number for number, _ in rows]
        yield from (n for (n,) in selection.db.execute(query, (sql.json_list(tied),))) if tied[1:] else tied


def _candidates(selection: Selection, example: _Example, terms: Iterable[Term], limit: int) -> set[int]:
    """Return the rows that are worth scoring. All pass the filters."""
    wanted = max(limit, _FEWEST_CANDIDATES)
    few = {number for (number,) in selection.rows(f"p.{selection.number}", "1", wanted)}
    if len(few) < wanted:
        return few - example.copies

    def first_passing(ranked: Iterable[int]) -> list[int]:
        numbers = (number for number in ranked if number not in example.copies)
        passing, step = list[int](), wanted
        while len(passing) < wanted and (batch := list(islice(numbers, step))):
            passing += filter(selection.among(batch).__contains__, batch)
            step *= 4
        return passing[:wanted]

    found = set[int]()
    for ranked in _proposed(selection, terms):
        found.update(first_passing(ranked))
        if len(found) >= limit:
            break
    sharing = sorted(example.shared.items(), key=itemgetter(1), reverse=True)
    return found.union(first_passing(_untied(selection, sharing)))


def _scores(selection: Selection, example: _Example, limit: int) -> Iterator[tuple[int, float]]:
    """Yield the candidates with their scores, in an order that a rebuild keeps."""
    db, vocabulary = selection.db, Vocabulary(selection.index)
    if not (size := _size(db, selection)):
        return
    terms = _weighted_terms(vocabulary, example.words, size)
    candidates = _candidates(selection, example, terms, limit)
    counted = {}
    for number, title, rest in db.execute(SQL[f"texts_{selection.table}"], (sql.json_list(candidates),)):
        counted[number] = Counter(vocabulary.stems(words_of(title) * _TITLE_WEIGHT + words_of(rest)))
    usual_length = sum(stems.total() for stems in counted.values()) / (len(counted) or 1) or 1
    for number, stems in counted.items():
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * stems.total() / usual_length)
        score = sum(
            weight * uses * (_SATURATION + 1) / (uses + damping)
            for term, weight in terms.items()
            if (uses := stems.get(term.stem))
        )
        yield number, score + example.shared.get(number, 0)
