"""Matches references that state no identifier to held publications, and groups the rest into cited works."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

import msgspec

from gleanery.model.record import PART_TYPES
from gleanery.model.references.authors import surname
from gleanery.model.references.citation import (
    ARTICLE,
    BOOK,
    OTHER,
    Citation,
    author_key,
    citation,
    next_title_key,
    place_key,
    title_key,
)
from gleanery.model.references.grouping import Candidates, group
from gleanery.model.references.matching import best_match
from gleanery.model.references.parsing import (
    as_pages_of_book,
    is_supplement,
    isbn_of,
    numbered,
    read_publication,
    read_references,
)
from gleanery.model.references.reference import Reference
from gleanery.model.references.titles import compare_titles
from gleanery.stages.enrich.blocks import Inference, Member, Row
from gleanery.stages.enrich.crowds import subkey
from gleanery.store import sql
from gleanery.store.abbreviations import unabbreviated

SQL = sql.Statements(__file__)
T = TypeVar("T")
_ITSELF = 0  # the position at which a publication stands as something that may be cited
ISBN_KEY = "isbn:"  # begins the key of a block that holds a book and the references that give its ISBN
_UNLINKED = (None, None, None, None)
_NOTHING = citation("", "", "", 0, OTHER)
_decode = msgspec.json.Decoder(list[Reference]).decode


def _describe(row: Row, wanted: Collection[int] | None) -> Iterator[tuple[str, int, Citation]]:
    _, _, references, isbns, *fields = row
    own = read_publication(*fields)
    if wanted is None or _ITSELF in wanted:
        yield from ((key, _ITSELF, own) for key in keys_of_held(own))
        yield from ((ISBN_KEY + isbn, _ITSELF, own) for isbn in set((isbns or "").split(",")) if isbn)
        if fields[0] in PART_TYPES and own.page and (pages := as_pages_of_book(own)).words:
            yield _key(pages), _ITSELF, pages
    if not references or (wanted is not None and not any(wanted)):
        return
    references = unabbreviated(references)  # here, since SQL would do it slower and in the main process
    listed, parts = _decode(references), set()
    for position, cited in read_references(listed, wanted):
        if cited.kind == ARTICLE:
            parts.add(position)
        cited = own if is_supplement(cited, own) else cited
        yield _key(cited), position, cited
    if '"n":' in references or "ISBN" in references:
        for position, each in numbered(listed, wanted):
            if not (each.doi or each.is_no_book or position in parts) and (isbn := isbn_of(each)):
                yield ISBN_KEY + isbn, position, _NOTHING


def _key(citation: Citation) -> str:
    if citation.words:
        return title_key(citation.words, surname(citation.author))
    if citation.volume and citation.page:
        return place_key(citation.volume, citation.page)
    return f"{citation.names} {citation.year}"


def keys_of_held(own: Citation) -> set[str]:
    """Give every key under which a reference to this publication may come."""
    keys = {place_key(own.volume, own.page)} if own.volume and own.page else set()
    if own.words:
        for words in (own.words, own.words.replace(" : ", " ")):
            keys |= {title_key(words, name) for name in (surname(own.author), *own.names[:2])}
    return keys


def _subkeys(member: Member[Citation]) -> Iterable[int]:
    return _subkeys_of(member.key, member.facts, member.position != _ITSELF)


@lru_cache(maxsize=1024)  # a crowded block has few forms
def _subkeys_of(key: str, own: Citation, is_reference: bool) -> Iterable[int]:
    """Give as the topic more of the title, or the year where the key is a volume and a page."""
    if key.startswith(ISBN_KEY):
        return (subkey("", "" if is_reference else None),)
    if is_reference:
        topic = str(own.year) if ":" in key else next_title_key(own.words)
        return (subkey(topic, author_key(surname(own.author)), own.words),)
    if ":" in key:
        return {subkey(str(year), None) for year in (0, own.year - 1, own.year, own.year + 1)}
    return {subkey(next_title_key(words), None) for words in (own.words, own.words.replace(" : ", " "))}


def _solve(block: Sequence[Member[Citation]]) -> tuple[list[Row], list[Row]]:
    if block[0].key.startswith(ISBN_KEY):
        return _solve_isbn(block), []
    if len(block) == 1:  # as most are
        if block[0].position == _ITSELF:
            return [_UNLINKED], []
        id_ = _id_of(block[0].facts)
        return [(None, id_, None, None)], [(id_, block[0].block, *_description(block))]
    forms = dict.fromkeys([member.facts for member in block if member.position != _ITSELF])
    if not forms:
        return [_UNLINKED] * len(block), []
    held = Candidates[int]()
    for member in block:
        if member.position == _ITSELF:
            held.add(member.n, member.facts)
    matched = {
        form: found[0] for form in forms if (like := held.like(form)) and (found := best_match(form, like))
    }
    unheld = [member for member in block if member.position != _ITSELF and member.facts not in matched]
    leaders = group([member.facts for member in unheld])
    works = defaultdict(list)
    for member in unheld:
        works[leaders[member.facts]].append(member)
    ids = {leader: _id_of(leader) for leader in works}
    rows: dict[Citation, Row] = {
        form: (matched[form], None, None, k) if form in matched else (None, ids[leaders[form]], None, k)
        for k, form in enumerate(forms)
    }
    results = [_UNLINKED if member.position == _ITSELF else rows[member.facts] for member in block]
    return results, [
        (ids[leader], block[0].block, *_description(members)) for leader, members in works.items()
    ]


def _solve_isbn(block: Sequence[Member[Citation]]) -> list[Row]:
    """Link references to the book that has their ISBN, unless several books share it, as those of a set do."""
    books = [member for member in block if member.position == _ITSELF]
    is_one = books and all(compare_titles(books[0].facts.words, each.facts.words) for each in books[1:])
    match = (books[0].n, None, 1, None) if is_one else _UNLINKED
    return [_UNLINKED if member.position == _ITSELF else match for member in block]


def _id_of(leader: Citation) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(leader), digest_size=8).hexdigest()


def _description(members: Sequence[Member[Citation]]) -> Row:
    """Give a work's author, year, title and kind as most references do, and the number of publications that cite it."""
    if len(members) == 1:
        only = members[0].facts
        return only.author or None, only.year or None, only.title or None, _shown(only.kind), 1
    citations = [member.facts for member in members]
    return (
        _commonest([each.author for each in citations if each.author]),
        _commonest([each.year for each in citations if each.year]),
        _commonest([each.title for each in citations if each.title]),
        _shown(_commonest([each.kind for each in citations if each.kind != OTHER])),
        len({member.id for member in members}),
    )


def _shown(kind: str | None) -> str:
    return kind if kind in (BOOK, ARTICLE) else OTHER


def _commonest(values: list[T]) -> T | None:
    """Give the commonest value, and of equals the first."""
    if not values:
        return None
    return values[0] if 2 * values.count(values[0]) >= len(values) else Counter(values).most_common(1)[0][0]


link_references = Inference(
    query=SQL["publications"],
    facts=Citation,
    describe=_describe,
    solve=_solve,
    members="enrich_references",
    findings="enrich_cited_works",
    finding_key="id",
    stale_findings="id in (select cited_work from stale_members)",
    subkeys=_subkeys,
    form="form || ' ' || coalesce(cited, cited_work)",  # the work tells apart two keys that share a block
    has_bystanders=True,
)
