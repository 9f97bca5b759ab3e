"""Gives every personal name a person: first within each block of names, then across blocks."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import msgspec

from gleanery.model.people.clustering import cluster, coauthors
from gleanery.model.people.ids import AUTHOR_ID, ORCID, PLACES_A_POSITION, authorship_id
from gleanery.model.people.person import UNDATED, Authorship, Person, usual_name
from gleanery.model.people.spelling import read_name
from gleanery.model.record import Affiliation
from gleanery.model.unicode import fold
from gleanery.stages.enrich.blocks import Inference, Member, Row
from gleanery.stages.enrich.people_across_blocks import join_across_blocks, number_of
from gleanery.stages.enrich.step import Enrichment
from gleanery.store import sql

SQL = sql.Statements(__file__)
_MOST_AFFILIATIONS = 8
_NOT_A_WORD = re.compile(r"\W+")


class _Contributor(msgspec.Struct, array_like=True, gc=False):
    place: int
    family: str
    given: str | None
    suffix: str | None
    is_organisation: int | None
    orcid: str | None
    author_id: str | None
    affiliations: str | None


_decode = msgspec.json.Decoder(list[_Contributor]).decode
_decode_affiliations = msgspec.json.Decoder(list[Affiliation]).decode


def find_people(run: Enrichment) -> None:
    (infer_people if run.infers else _state_people)(replace(run, infers=True))
    join_across_blocks(run)


def _describe(row: Row, wanted: Collection[int] | None) -> Iterator[tuple[str, int, Authorship]]:
    _, _, year, container, contributors, corrections = row
    people = [each for each in _decode(contributors) if not each.is_organisation]
    names = [read_name(each.family, each.given) for each in people]
    _drop_repeated_ids(people, names)
    apart = _apart(corrections) if corrections else {}
    venue = _checksum(container) if container else 0
    for person, (block, given), circle in zip(people, names, coauthors(names), strict=True):
        if wanted is None or person.place in wanted:
            yield block, person.place, Authorship(
                given, year or UNDATED, circle, venue,
                _affiliations(person.affiliations) if person.affiliations else (),
                person.orcid, person.author_id, person.suffix and fold(person.suffix).strip("."),
                apart.get(person.place, ()),
            )  # fmt: skip


def _drop_repeated_ids(people: Sequence[_Contributor], names: Sequence[tuple[str, str]]) -> None:
    """Ignore an identifier that one list gives to several names. If they are one name, the first keeps it."""
    for field in ("orcid", "author_id"):
        ids = [id_ for person in people if (id_ := getattr(person, field))]
        if len(set(ids)) == len(ids):
            continue
        bearers = defaultdict(list)
        for person, name in zip(people, names, strict=True):
            bearers[getattr(person, field), person.place % PLACES_A_POSITION].append((person, name))
        for own in bearers.values():
            for person, _ in own[len({name for _, name in own}) == 1 :]:
                setattr(person, field, None)


def _apart(corrections: str) -> dict[int, tuple[str, ...]]:
    apart: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for value in sorted(corrections.split("\n")):
        place, _, other = value.partition(" ")
        apart[int(place)] += (other,)
    return apart


@lru_cache(maxsize=1 << 12)
def _checksum(text: str) -> int:
    return zlib.crc32(_NOT_A_WORD.sub("", fold(text)).encode(errors="replace")) + 1


@lru_cache(maxsize=1 << 12)
def _affiliations(stored: str) -> tuple[int, ...]:
    places = _decode_affiliations(stored)[:_MOST_AFFILIATIONS]
    return tuple(_checksum(text) for each in places for text in (each.name, each.ror) if text)


def _solve(block: Sequence[Member[Authorship]]) -> tuple[list[Row], list[Row]]:
    if len(block) == 1 and not (only := block[0]).facts.apart_from:
        number, evidence = number_of(only.n, only.position), _stated(only.facts)
        id_ = only.facts.orcid or authorship_id(only.id, only.position)
        return [(number, evidence)], [(number, id_, None, 1, evidence)]
    people, ties = cluster(block[0].key, [(member.id, member.position, member.facts) for member in block])
    groups: dict[Person, list[Member[Authorship]]] = defaultdict(list)
    evidences: dict[Person, int] = defaultdict(int)
    for person, member, tie in zip(people, block, ties, strict=True):
        groups[person].append(member)
        evidences[person] |= tie
    rows = {person: _finding(own, person.orcid, evidences[person]) for person, own in groups.items()}
    return [(rows[person][0], tie) for person, tie in zip(people, ties, strict=True)], list(rows.values())


def _stated(facts: Authorship) -> int:
    return (ORCID if facts.orcid else 0) | (AUTHOR_ID if facts.author_id else 0)


def _finding(own: Sequence[Member[Authorship]], stated_id: str | None, evidence: int) -> Row:
    """Give a person's row: the first authorship, the id, the authorship that names them, the count and the evidence."""
    first = named = own[0]
    if len(own) > 1:
        first = min(own, key=lambda member: member.facts.year)
        named = own[usual_name([(member.facts.given, member.facts.year) for member in own])]
    return (
        number_of(first.n, first.position),
        stated_id or authorship_id(first.id, first.position),
        None if named is first else number_of(named.n, named.position),
        len({member.id for member in own}),
        evidence,
    )


def _describe_stated(row: Row, _: Collection[int] | None) -> Iterator[tuple[str, int, Authorship]]:
    for each in _decode(row[4]):
        if key := each.author_id or each.orcid:
            given = read_name(each.family, each.given)[1]
            yield (
                key,
                each.place,
                Authorship(given, row[2] or UNDATED, orcid=each.orcid, author_id=each.author_id),
            )


def _solve_stated(block: Sequence[Member[Authorship]]) -> tuple[list[Row], list[Row]]:
    # An author id stands for an ORCID only if no record gives it another.
    orcids = {member.facts.orcid for member in block if member.facts.orcid}
    default = orcids.pop() if len(orcids) == 1 else block[0].key
    groups = defaultdict(list)
    evidences: dict[str, int] = defaultdict(int)
    for member in block:
        groups[id_ := member.facts.orcid or default].append(member)
        evidences[id_] |= _stated(member.facts)
    rows = {id_: _finding(own, id_, evidences[id_]) for id_, own in groups.items()}
    return [(rows[each.facts.orcid or default][0], _stated(each.facts)) for each in block], list(
        rows.values()
    )


infer_people = Inference(
    query=SQL["publications"],
    facts=Authorship,
    describe=_describe,
    solve=_solve,
    members="enrich_authorships",
    findings="enrich_people",
    finding_key="number",
    stale_findings="number in (select person from stale_members)",
)
_state_people = replace(
    infer_people,
    query=SQL["publications"] + SQL["with_stated_id"],
    describe=_describe_stated,
    solve=_solve_stated,
)
