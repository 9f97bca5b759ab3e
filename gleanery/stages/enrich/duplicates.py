"""Finds the pairs of publications that are, or may be, one work. `works.py` then joins them."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from gleanery.model.duplicates.description import Description, author_key, describe, keys
from gleanery.model.duplicates.pairs import find_pairs
from gleanery.stages.enrich.blocks import Inference, Member, Row
from gleanery.stages.enrich.crowds import subkey
from gleanery.store import sql

SQL = sql.Statements(__file__)


def _describe(row: Row, _: Collection[int] | None) -> Iterator[tuple[str, int, Description]]:
    if own := describe(*row[2:]):
        yield from ((key, 0, own) for key in keys(own))


def _subkeys(member: Member[Description]) -> Iterable[int]:
    """Divide a crowded page by author. Titles that begin alike stay together, whoever is named first."""
    return (subkey("", author_key(member.facts) if ":" in member.key else ""),)


def _solve(block: Sequence[Member[Description]]) -> tuple[list[Row], list[Row]]:
    if len(block) == 1:
        return [()], []
    pairs = find_pairs([member.facts for member in block])
    return [()] * len(block), [(block[a].id, block[b].id, block[a].block, *found) for a, b, found in pairs]


find_duplicates = Inference(
    query=SQL["publications"],
    facts=Description,
    describe=_describe,
    solve=_solve,
    members="enrich_compared",
    findings="enrich_duplicates",
    finding_key="id, other_id, block",
    stale_findings=SQL["stale_findings"],
    subkeys=_subkeys,
)
