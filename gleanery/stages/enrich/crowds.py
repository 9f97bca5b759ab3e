"""Divides a crowded block into sections that are solved apart, so that what a new work meets stays small.

A member's subkey has a topic, such as more of its title, and an author. A block with more than `CROWD` subkeys is
divided by topic, and a topic with more than `CROWD` authors by author. A bystander has no author and is not counted.
It stands in every section of its topics.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
CROWD = 32
AUTHORS = 256  # a subkey is a topic's number times this, plus an author's number or, for a bystander, 0
_TOPICS = 2**15 - 1  # so that a subkey is stored in three bytes
WHOLE = 0  # the subkey that is stored for the members of a block that is not divided


def subkey(topic: str, author: str | None) -> int:
    """Number a topic and an author. Those that share a number count as one."""
    number = 0 if author is None else zlib.crc32(author.encode(errors="replace")) % (AUTHORS - 1) + 1
    return (zlib.crc32(topic.encode(errors="replace")) % _TOPICS + 1) * AUTHORS + number


def divide(
    members: Sequence[tuple[T, int]], crowded: Collection[int] | None
) -> list[list[tuple[T, int]]] | None:
    """Divide members by their subkeys, keeping their order, or return None if they are no crowd.

    Where these are only some of a divided block's members, `crowded` gives its topics that are divided by author.
    """
    if crowded is None:
        counted = {own for _, own in members if own % AUTHORS}
        if len(counted) <= CROWD:
            return None
        crowded = _crowded_topics(counted)
    sections: dict[int, list[int]] = defaultdict(list)
    for at, (_, own) in enumerate(members):
        sections[own if own // AUTHORS in crowded else own - own % AUTHORS].append(at)
    return [
        [members[at] for at in sorted({*places, *sections.get(own - own % AUTHORS, ())})]
        for own, places in sections.items()
    ]


def stale_sections(
    before: set[int], after: set[int], changed: Iterable[int]
) -> tuple[set[tuple[int, int]], set[int]] | None:
    """Give the ranges of subkeys to solve again in a divided block, and the topics that are now divided by author.

    `before` and `after` are the subkeys that count. Return None if the block is no longer a crowd.
    """
    if len(after) <= CROWD:
        return None
    crowded = _crowded_topics(after)
    still_crowded = crowded & _crowded_topics(before)
    ranges = set()
    for own in changed:
        topic, author = divmod(own, AUTHORS)
        first = own - author
        if author and topic in still_crowded:
            ranges |= {(own, own), (first, first)}
        else:
            ranges.add((first, first + AUTHORS - 1))
    return ranges, crowded


def _crowded_topics(subkeys: set[int]) -> set[int]:
    return {topic for topic, count in Counter([own // AUTHORS for own in subkeys]).items() if count > CROWD}
