"""`state/ledger.db`: an index of the manifests and the cache, which can always be made again."""

import os
import sqlite3
import threading
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec

from gleanery import clock
from gleanery.model.errors import GleaneryError
from gleanery.model.moments import day_of
from gleanery.store import manifests, sql, timeline, version1
from gleanery.store.entries import (
    Aliased,
    Checked,
    Checkpointed,
    Delisted,
    Entry,
    Grouped,
    Listed,
    Loaded,
    Lost,
    Missed,
)
from gleanery.store.lookup_state import LookupState
from gleanery.store.workspace import Workspace

VERSION = 2
SQL = sql.Statements(__file__)
_COMPARED = (Listed, Delisted, Missed, Checked, Aliased, Lost)  # their rows keep the sequence number


class Ledger:
    """The index of the manifests and the cache. Threads may share it."""

    def __init__(
        self,
        workspace: Workspace,
        path: Path | None = None,
        *,
        before: tuple[int, str] | None = None,
        read_only: bool = False,
    ) -> None:
        """Open the ledger. One at another `path` may index only what came `before` a sequence number and its day."""
        self.path = path or workspace.ledger
        self._is_temporary = path is not None
        self._before = before
        self._root = workspace.manifests
        self._lock = threading.RLock()
        self._last_sequence = version1.LAST_SEQUENCE
        self._believable_days: dict[str, list[tuple[str, int]]] = {}
        self.db = sql.connect(self.path, VERSION, read_only=read_only)
        if read_only:
            return
        self.db.executescript(
            "pragma journal_mode = wal; pragma synchronous = full; pragma cache_size = -16000"
        )
        if not sql.value(self.db, "pragma user_version"):
            with self.writing() as db:
                SQL.run(db, "schema")
                db.execute(f"pragma user_version = {VERSION}")
        if self.is_of_this_version():
            SQL.run(self.db, "additions")

    def close(self) -> None:
        with self._lock:
            self.db.close()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        self.require_file()
        with self._lock, sql.transaction(self.db):
            yield self.db

    def require_file(self) -> None:
        """Stop a run whose state/ was deleted: SQLite would go on writing to a file that nobody can open."""
        if not self.path.exists():
            raise GleaneryError(
                "state/ledger.db was deleted during this run, so the run has stopped. What had arrived is kept, "
                "and the next run makes state/ again."
            ) from None

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self.db.execute(query, parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        with self._lock:
            return sql.value(self.db, query, *parameters)

    def next_sequence(self, count: int = 1) -> int:
        """Give out `count` sequence numbers, above all that the workspace holds, and return the first."""
        with self._lock:
            first = max(self._last_sequence, self.value("select max(last) from days") or 0) + 1
            self._last_sequence = first + count - 1
            return first

    def record(self, entries: Iterable[Entry]) -> None:
        """Number the entries, append them to the manifests, then index what was appended."""
        for folder, group in groupby(entries, lambda entry: entry.folder):
            part = list(group)
            with self.writing():
                for sequence, entry in enumerate(part, self.next_sequence(len(part))):
                    entry.sequence = sequence
                last = self.value(SQL["last_manifest"], f"{folder}/*") or ""
                name = manifests.name_for(folder, day_of(clock.now()), part[0].sequence, last)
                if (self._root / name).exists():
                    self._index_rest(name)
                self.index(name, part, manifests.append(self._root / name, part))

    def is_of_this_version(self) -> bool:
        return bool(self.value("pragma user_version") == VERSION)

    def indexed_sizes(self) -> dict[str, int]:
        return dict(self.rows("select * from manifests"))

    def note_damage(self, name: str, why: str, *, is_lost: bool) -> None:
        """Queue a manifest for `repair_manifests`."""
        with self._lock:
            self.db.execute(SQL["note_damage"], (name, why, is_lost))

    def note_unreadable(self, name: str, offsets: Sequence[int], indexed_to: int) -> None:
        if offsets:
            more = f", like {len(offsets) - 1:,} more" if offsets[1:] else ""
            why = f"line {manifests.line_at(self._root / name, offsets[0]):,} cannot be read{more}"
            self.note_damage(name, why, is_lost=offsets[-1] >= indexed_to)

    def catch_up(self, without: str = "") -> None:
        indexed = self.indexed_sizes()
        for name in manifests.list_names(self._root):
            if name.startswith(f"{without}/"):
                continue
            if not indexed.get(name) or indexed[name] < (self._root / name).stat().st_size:
                with self.writing():
                    self._index_rest(name)

    def _index_rest(self, name: str) -> None:
        offset = self.value("select indexed_to from manifests where name = ?", name) or 0
        if not offset or offset < (self._root / name).stat().st_size:
            unreadable: list[int] = []
            for entries, end in manifests.read(self._root / name, offset, unreadable):
                self.index(name, entries, end)
            self.note_unreadable(name, unreadable, offset)
            is_damaged = self.value("select 1 from damaged_manifests where name = ?", name)
            if not (self._is_temporary or is_damaged) and end < (self._root / name).stat().st_size:
                os.truncate(self._root / name, end)  # a line that a kill left unfinished

    def index(self, name: str, entries: Sequence[Entry], end: int) -> None:
        day = day_of(Path(name).name)  # a line without a time is as old as its file
        if self._before:  # a line that a repair made again may lack its number
            sequence, at = self._before
            entries = [
                each
                for each in entries
                if (each.sequence < sequence if each.sequence else getattr(each, "at", day) < at)
            ]
        timeline.note(self.db, ((each.sequence, getattr(each, "at", day)) for each in entries))
        for kind, group in groupby(entries, type):
            rows = list(map(_columns, group))
            for statement in SQL[kind.__name__.lower().removeprefix("isbn")].split(";\n"):
                self.db.executemany(statement, rows)
        self.db.execute("insert or replace into manifests values (?, ?)", (name, end))

    def lookups(self, source: str, keys: Iterable[str]) -> dict[str, LookupState]:
        found, today = {}, day_of(clock.now())
        for key, version_token, misses, target, *times in self.rows(
            SQL["lookups"], source, sql.json_list(keys)
        ):
            answer, miss, alias = times[:2], times[2:4], times[4:]
            sequence, at = max(answer, miss, alias)
            if day_of(at) > today:
                at = self._believable_day(sequence, today) or at
            missed = tuple(sorted(map(int, misses.split(",")))) if misses else ()
            found[key] = LookupState(version_token, answer[0], missed, target, alias[0], at)
        return found

    def _believable_day(self, sequence: int, today: str) -> str | None:
        """Date what a wrong clock put in the future, so that it is neither put off nor paid for twice."""
        with self._lock:
            if today not in self._believable_days:
                self._believable_days = {today: timeline.believable_days(self.db)}
            days = self._believable_days[today]
        earlier = bisect_right(days, sequence, key=lambda day: day[1])
        return days[earlier - 1][0] if earlier else None

    def lookup(self, source: str, key: str) -> LookupState:
        return self.lookups(source, [key])[key]

    def identity(self) -> str:
        """Give the random id that tells this ledger from one that was made again."""
        return str(self.value("select id from identity"))

    def last_rows(self) -> dict[str, int]:
        """Give the last row number of each table that has one, so that load can ask what is new."""
        return dict(self.rows("select name, seq from sqlite_sequence"))

    def has_answers(self) -> bool:
        return bool(self.value("select 1 from answers"))

    def count_losses(self, source: str) -> int:
        return int(self.value("select count(*) from losses where source = ?", source))

    def lost_answers(self) -> list[tuple[str, str, int]]:
        """List the source and key of each current answer that was lost, with the sequence number of the loss."""
        return self.rows("select source, key, max(sequence) from losses where was_current group by 1, 2")

    def lost_subjects(self, source: str, key: str) -> list[tuple[str, str | None]]:
        return self.rows("select source, subject from losses where source = ? and key = ?", source, key)

    def is_acquired(self, key: str) -> bool:
        return bool(self.value("select 1 from acquired where key = ?", key))

    def acquired_on(self, day: str, reason: str) -> set[str]:
        query = "select key from acquired where reason = ? and substr(at, 1, 10) = ?"
        return {key for (key,) in self.rows(query, reason, day)}

    def accepted_size(self, key: str) -> int:
        """Give the size at which a person accepted a shortfall, or 0."""
        return int(self.value("select size from acknowledged where key = ?", key) or 0)

    def failures(self) -> set[tuple[str, str]]:
        return set(self.rows("select source, key from failures"))

    def failed_keys(self, source: str) -> set[str]:
        return {key for (key,) in self.rows("select key from failures where source = ?", source)}

    def note_failures(self, source: str, asked: Iterable[str], reasons: dict[str, str]) -> None:
        """Note which keys failed. They are asked last next time, so that they cannot hold up the rest."""
        with self.writing() as db:
            db.executemany(
                "delete from failures where source = ? and key = ?", ((source, key) for key in asked)
            )
            db.executemany(
                "insert or replace into failures values (?, ?, ?, ?)",
                ((source, key, reason, clock.now()) for key, reason in reasons.items()),
            )


def _columns(entry: Entry) -> tuple[Any, ...]:
    if isinstance(entry, Checkpointed):
        values = {name: msgspec.json.encode(value).decode() for name, value in entry.changes.items()}
        return entry.listing_id, msgspec.json.encode(values).decode(), entry.at, entry.definition
    if isinstance(entry, Loaded):
        digests = msgspec.json.encode(entry.digests).decode()
        return entry.sequence, entry.listing_id, entry.at, entry.exported, digests
    if isinstance(entry, Grouped):
        return entry.id, sql.json_list(entry.listing_ids), entry.at
    columns = msgspec.structs.astuple(entry)  # the sequence number comes last
    return columns if isinstance(entry, _COMPARED) else columns[:-1]
