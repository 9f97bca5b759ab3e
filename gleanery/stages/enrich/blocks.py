"""Inference by blocks: things that may be the same share a key, and each key's block is solved alone.

A block's result depends on its members only, so a daily run solves just the blocks that a change touches, and gives
what a rebuild would. Nothing but the membership is stored: the members of a touched block are described again.
Of a block that `crowds.py` has divided, only the touched sections are, and of members that are alike only one.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any, Generic, TypeVar

import msgspec

from gleanery.stages.enrich import crowds
from gleanery.stages.enrich.step import Enrichment
from gleanery.store import sql

SQL = sql.Statements(__file__)
F = TypeVar("F")
T = TypeVar("T")
R = TypeVar("R")
Row = tuple[Any, ...]
_Alike = list[tuple[str, int, int]] | None  # the id, n and position of all the members that one stands for
_PUBLICATIONS_A_TASK = 250
_PUBLICATIONS_A_PARTITION = 1000  # a partition is the blocks that one task solves
_BYTES_A_WRITE = 8 * 2**20  # of members, gathered so that a large corpus does not write them a few at a time
_SORTED_BESIDE_WORKERS = 20_000  # publications, up to which the workers stay for the next inference
_IN_ORDER = attrgetter("key", "id", "position")
_encode = msgspec.msgpack.Encoder().encode
_decode_parts = msgspec.msgpack.Decoder(list[bytes]).decode
_decode_places = msgspec.json.Decoder(list[tuple[int, int, _Alike]]).decode
_decode_subkeys = msgspec.json.Decoder(set[int]).decode


class Member(msgspec.Struct, Generic[F], array_like=True, gc=False):
    """A publication, or one of its references or names, in a block."""

    block: int
    key: str
    id: str  # the publication's
    n: int  # may be stored in a result, but must decide nothing: it differs between a daily run and a rebuild
    position: int
    facts: F


@dataclass(frozen=True)
class Inference(Generic[F]):
    """One kind of inference. Its functions are pure and run in the workers.

    `describe` is given a row of `query`, and the positions that are wanted (None for all; it may give more). It yields
    each member's key, position and facts. `solve` is given a block in the order of id and position. It returns the
    further columns of each member's row, in that order, and the rows of the block's findings.
    """

    query: str  # selects n, id and what else `describe` needs, for the numbers in the JSON array `:numbers`
    facts: Any  # the type F, as msgspec knows it
    describe: Callable[[Row, Collection[int] | None], Iterable[tuple[str, int, F]]]
    solve: Callable[[Sequence[Member[F]]], tuple[Iterable[Row], Iterable[Row]]]
    members: str  # a table that begins with n, position, block and subkey, and has an index on the last two
    findings: str  # a table that begins with its key
    finding_key: str  # the columns of that key
    stale_findings: str  # the condition that a finding rests on the members in `temp.stale_members`
    # A member's subkeys, by which a crowded block is divided. Only a bystander may have several.
    subkeys: Callable[[Member[F]], Iterable[int]] | None = None
    # An expression that is equal for two members of a block only if their keys and facts are. It may be null.
    form: str = "null"
    # Whether members at position 0 are only there for the others to find, and mean nothing to one another.
    has_bystanders: bool = False

    def __call__(self, run: Enrichment) -> None:
        """Solve the blocks that have changed. `temp.solved_MEMBERS` then lists the n of the members solved.

        After a daily run, `temp.redone_FINDINGS` lists the blocks and `temp.former_FINDINGS` their stale findings.
        """
        _Solver(self, run).solve_changed()

    def describe_all(self, task: "_Describing") -> tuple[list[tuple[int, bytes]], list[Row]]:
        """Return the encoded members of each partition, and if asked their blocks, subkeys and whether they seek."""
        partitions: dict[int, list[Member[F]]] = defaultdict(list)
        for row in task.rows:
            n, id_ = row[:2]
            wanted = _wanted(places) if (places := task.places[n]) else None
            for key, position, facts in self.describe(row, wanted):
                block = block_of(key)
                if wanted is None:
                    partitions[block % task.partitions].append(Member(block, key, id_, n, position, facts))
                elif block in wanted.get(position, ()):
                    partitions[block % task.partitions] += [
                        Member(block, key, *each, facts)
                        for each in wanted[position][block] or [(id_, n, position)]
                    ]
        arrivals = [
            (member.block, subkey, bool(member.position) or not self.has_bystanders)
            for member in chain.from_iterable(partitions.values() if task.lists_arrivals else ())
            for subkey in (self.subkeys(member) if self.subkeys else (crowds.WHOLE,))
        ]
        return [(number, _encode(own)) for number, own in partitions.items()], arrivals

    def solve_all(self, task: "_Solving") -> tuple[list[Row], list[Row]]:
        """Return the members' and the findings' rows for every block of a partition."""
        decode = msgspec.msgpack.Decoder(list[Member[self.facts]]).decode  # type: ignore[name-defined]
        blocks: dict[int, list[Member[F]]] = defaultdict(list)
        for encoded in chain.from_iterable(map(_decode_parts, task.partition)):
            for member in decode(encoded):
                blocks[member.block].append(member)
        members: list[Row] = []
        findings: list[Row] = []
        while blocks:
            block, own = blocks.popitem()
            rows: dict[Row, None] = {}  # a bystander stands in many sections, and has the same row in each
            for section, subkeys in self._sections(own, task.divided.get(block)):
                results, found = self.solve(section)
                for at, result in enumerate(results):
                    member = section[at]
                    rows[member.n, member.position, block, subkeys[at] if subkeys else 0, *result] = None
                findings += found
            members += rows
        return members, findings

    def _sections(
        self, block: list[Member[F]], divided: "_Divided | None"
    ) -> Iterable[tuple[Sequence[Member[F]], Sequence[int]]]:
        """Give the members that are solved together, and their subkeys if the block is divided."""
        if len(block) == 1 and not divided:  # as most are
            return ((block, ()),)
        block.sort(key=_IN_ORDER)
        sections = None
        if self.subkeys and (divided or len(block) > crowds.CROWD):
            placed = [(member, subkey) for member in block for subkey in self.subkeys(member)]
            if divided:  # a bystander's other topics are not being solved
                placed = [each for each in placed if each[1] // crowds.PER_TOPIC in divided.stale_topics]
            sections = crowds.divide(placed, divided.crowded_topics if divided else None)
        if sections is None:
            if block[0].key == block[-1].key:
                return ((block, ()),)
            sections = [[(member, crowds.WHOLE) for member in block]]
        return (
            tuple(zip(*own, strict=True))  # type: ignore[misc]
            for section in sections
            for _, own in groupby(section, lambda each: each[0].key)
        )


def block_of(key: str) -> int:
    """Number a block in four bytes. Keys that share a number are solved at the same times, but apart."""
    return zlib.crc32(key.encode(errors="replace")) - 2**31


def _wanted(places: str) -> dict[int, dict[int, _Alike]]:
    """Read the wanted members of a publication, by position and block."""
    wanted: dict[int, dict[int, _Alike]] = defaultdict(dict)
    for position, block, alike in _decode_places(places):
        wanted[position][block] = alike
    return wanted


@dataclass(frozen=True)
class _Describing:
    rows: list[Row]
    places: dict[int, str | None]  # by n: a row of `temp.company`, or None if every member is wanted
    partitions: int
    lists_arrivals: bool


@dataclass(frozen=True)
class _Divided:
    """What a daily run must know of a divided block, since it sees only some of the members."""

    stale_topics: set[int]
    crowded_topics: set[int]


@dataclass(frozen=True)
class _Solving:
    partition: list[bytes]
    divided: dict[int, _Divided]


class _Solver:
    def __init__(self, inference: Inference[Any], run: Enrichment) -> None:
        self._inference, self._run, self._db = inference, run, run.db
        # A block that a new publication enters may be large, so the partitions are sized for the whole corpus.
        self._partitions: int = sql.value(run.db, SQL["count_publications"]) // _PUBLICATIONS_A_PARTITION + 1
        self._divided: dict[int, dict[int, _Divided]] = defaultdict(dict)  # by partition and block

    def _sql(self, name: str) -> str:
        return SQL[name].format_map(vars(self._inference))

    def _execute(self, name: str) -> None:
        for statement in self._sql(name).split(";"):
            self._db.execute(statement)

    def solve_changed(self) -> None:
        self._execute("begin")
        if self._run.enriched is None:
            self._execute("clear")
        if self._run.infers:
            self._solve(count := self._describe())
            if count > _SORTED_BESIDE_WORKERS:
                self._run.workers.close()  # sorting the rows needs their memory
            self._store()
        self._execute("end")

    def _describe(self) -> int:
        """Put the members of every block that has changed in `temp.partitions`, and count their publications."""
        db, enriched = self._db, self._run.enriched
        count: int = sql.value(db, "select count(*) from load_publications where n > ?", enriched or 0)
        self._stash(db.execute("select n, null from load_publications where n > ?", (enriched or 0,)), count)
        if enriched is not None:
            self._execute("find_touched")
            self._narrow_to_sections()
            self._execute("find_company")
            count += sql.value(db, "select count(*) from temp.company")
            self._stash(db.execute("select * from temp.company"), count)
        return count

    def _narrow_to_sections(self) -> None:
        """Leave in `temp.stale_ranges` only the touched sections of the blocks that stay divided."""
        for block, *lists in self._db.execute(self._sql("touched_divided"), {"per_topic": crowds.PER_TOPIC}):
            before, staying, changed, arriving = map(_decode_subkeys, lists)
            if stale := crowds.stale_sections(before, staying | arriving, changed):
                ranges, crowded = stale
                topics = {first // crowds.PER_TOPIC for first, _ in ranges}
                self._divided[block % self._partitions][block] = _Divided(topics, crowded & topics)
                self._db.execute("delete from temp.stale_ranges where block = ?", (block,))
                self._db.executemany(SQL["add_range"], ((block, *each) for each in ranges))

    def _tasks(self, publications: Iterator[tuple[int, str | None]]) -> Iterator[_Describing]:
        while batch := dict(islice(publications, _PUBLICATIONS_A_TASK)):
            rows = self._db.execute(self._inference.query, {"numbers": sql.json_list(batch)}).fetchall()
            are_arrivals = self._run.enriched is not None and not any(batch.values())
            yield _Describing(rows, batch, self._partitions, lists_arrivals=are_arrivals)

    def _map(self, work: Callable[[T], R], tasks: Iterable[T], publications: int) -> Iterator[R]:
        workers = self._run.workers
        return workers.map(work, tasks, is_small=publications < workers.worth_starting)

    def _stash(self, publications: Iterator[tuple[int, str | None]], count: int) -> None:
        waiting: dict[int, list[bytes]] = defaultdict(list)
        size = 0
        for parts, arrivals in self._map(self._inference.describe_all, self._tasks(publications), count):
            self._db.executemany("insert or ignore into temp.arrivals values (?, ?, ?)", arrivals)
            for number, part in parts:
                waiting[number].append(part)
                size += len(part)
            if size >= _BYTES_A_WRITE:
                self._write(waiting)
                size = 0
        self._write(waiting)

    def _write(self, waiting: dict[int, list[bytes]]) -> None:
        rows = ((number, _encode(parts)) for number, parts in waiting.items())
        self._db.executemany("insert into temp.partitions values (?, ?)", rows)
        waiting.clear()

    def _solve(self, count: int) -> None:
        # On most days the partitions are nearly empty, and a task takes many.
        step = max(1, self._partitions * _PUBLICATIONS_A_PARTITION // (count + _PUBLICATIONS_A_PARTITION))
        tasks = (self._solving(range(first, first + step)) for first in range(0, self._partitions, step))
        for tables in self._map(self._inference.solve_all, tasks, count):
            for table, rows in zip(("new_members", "new_findings"), tables, strict=True):
                if rows:
                    self._db.executemany(
                        f"insert into temp.{table} values ({','.join('?' * len(rows[0]))})", rows
                    )

    def _solving(self, partitions: range) -> _Solving:
        return _Solving(
            [parts for (parts,) in self._db.execute(SQL["partition"], (partitions.start, partitions.stop))],
            {block: own for number in partitions for block, own in self._divided.get(number, {}).items()},
        )

    def _store(self) -> None:
        db, members = self._db, self._inference.members
        if self._run.enriched is None:
            with sql.indexing_afterwards(db, members, self._inference.findings):
                sql.fill_tightly(db, members, SQL["members_in_order"])
                self._execute("store_findings")
            self._execute("note_all")
        else:
            self._execute("remove_stale")
            db.execute(f"insert or ignore into {members} {SQL['members_in_order']}")
            self._execute("store_findings")
            self._execute("note_changed")
