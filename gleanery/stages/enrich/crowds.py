"""Divides a crowded block into sections that are solved apart, so that what a new work meets stays small.

A member's subkey has a topic, such as more of its title than the key has, its author, and its whole title. A block is
divided first by topic, and a crowded topic then by author. A bystander has no author and is not counted. It stands in
every section of its topics.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
CROWD = 16  # authors of one title. A block may have twice as many subkeys, and a topic four times as many
WHOLE = 0  # the subkey that is stored for the members of a block that is not divided
# A subkey's four bytes are two for the topic, one for the author and one for the title.
_PER_AUTHOR = 2**8
PER_TOPIC = 2**16


def subkey(topic: str, author: str | None, title: str = "") -> int:
    """Number a member within its block. Texts that share a number count as one, and a bystander's author is None."""
    first = _number(topic, 2**15) * PER_TOPIC
    return first if author is None else first + _number(author, 256) * _PER_AUTHOR + _number(title, 256)


def _number(text: str, below: int) -> int:
    return zlib.crc32(text.encode(errors="replace")) % (below - 1) + 1


def divide(
    members: Sequence[tuple[T, int]], crowded: Collection[int] | None
) -> Iterable[list[tuple[T, int]]] | None:
    """Divide members by their subkeys, keeping their order, or return None if they are no crowd.

    Where these are only some of a divided block's members, `crowded` gives its topics that are divided by author.
    """
    if crowded is None:
        crowded = _crowded_topics({own for _, own in members if own % PER_TOPIC})
    if crowded is None:
        return None
    sections: dict[int, list[int]] = defaultdict(list)
    for at, (_, own) in enumerate(members):
        sections[_span(own, _PER_AUTHOR if own // PER_TOPIC in crowded else PER_TOPIC)[0]].append(at)
    return (
        [members[at] for at in sorted({*places, *sections.get(first - first % PER_TOPIC, ())})]
        for first, places in sections.items()
    )


def stale_sections(
    before: set[int], after: set[int], changed: Iterable[int]
) -> tuple[set[tuple[int, int]], set[int]] | None:
    """Give the ranges of subkeys to solve again in a divided block, and the topics that are now divided by author.

    `before` and `after` are the subkeys that count. Return None if the block is no longer a crowd.
    """
    if (crowded := _crowded_topics(after)) is None:
        return None
    still_crowded = crowded if before == after else crowded.intersection(_crowded_topics(before) or ())
    ranges = set()
    for own in changed:
        bystanders, last = _span(own, PER_TOPIC)
        if own != bystanders and own // PER_TOPIC in still_crowded:
            ranges |= {_span(own, _PER_AUTHOR), (bystanders, bystanders)}
        else:
            ranges.add((bystanders, last))
    return ranges, crowded


def _span(own: int, size: int) -> tuple[int, int]:
    first = own - own % size
    return first, first + size - 1


def _crowded_topics(subkeys: set[int]) -> set[int] | None:
    """Give the topics that are divided by author, or None if the block is not divided at all."""
    titles = Counter([(own // PER_TOPIC, own % _PER_AUTHOR) for own in subkeys])
    sizes: Counter[int] = Counter()
    for (topic, _), authors in titles.items():
        sizes[topic] += authors
    topics = {topic for (topic, _), authors in titles.items() if authors > CROWD or sizes[topic] > 4 * CROWD}
    return topics if topics or len(subkeys) > 2 * CROWD else None
