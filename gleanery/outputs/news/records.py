"""The new, edited and gone records of the collections. An edit is found by reading a record's cached versions."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import islice
from types import SimpleNamespace
from typing import Any, cast

import msgspec

from gleanery.model.collection_record import CollectionRecord
from gleanery.model.record import RejectedError
from gleanery.model.sources import name_of
from gleanery.outputs.news.items import Change, CollectionNews, Edited, Item
from gleanery.stages.load.readers import Readers
from gleanery.store import sql
from gleanery.store.cache.versions import Version
from gleanery.store.session import Session
from gleanery.store.workspace import Workspace

SQL = sql.Statements(__file__)
_READ_AT_ONCE = 500
_NOT_COMPARED = ("notes", "findings", "deliverables", "dois", "isbns", "labelled_numbers")


class RecordNews:
    """Gathers each collection's news from the ledger `db`, to which the corpus is attached if there is one."""

    def __init__(
        self,
        workspace: Workspace,
        db: sqlite3.Connection,
        readers: Readers,
        read: Callable[[Iterable[Version]], dict[Version, bytes]],
    ) -> None:
        self._db, self._readers, self._read = db, readers, read
        # Without a collection's settings, its reader needs only the workspace, and so no lock.
        session = cast(Session, SimpleNamespace(workspace=workspace, settings=workspace.settings))
        self._mapping = cache(
            lambda source: readers.collection(source).read_mapping(session, name_of(source), None)
        )
        self.unread = 0

    def gather(self, since: int, limit: int, *, is_loaded: bool) -> dict[str, CollectionNews]:
        found = defaultdict[str, CollectionNews](CollectionNews)
        SQL.run(self._db, "touch", {"since": since})
        for listing_id, state, key in self._db.execute(SQL["listed"]):
            if (
                state == "new"
                and is_loaded
                and sql.value(self._db, SQL["is_marked_deleted"], key, listing_id)
            ):
                continue
            own = found[name_of(listing_id)]
            setattr(own, state, getattr(own, state) + 1)
            if len(shown := own.records[state]) < limit:
                shown.append(
                    Item(key, sql.value(self._db, SQL["title"], key, listing_id) if is_loaded else None)
                )
        old = self._db.execute(SQL["old"])
        while batch := list(islice(old, _READ_AT_ONCE)):
            for listing_id, state, item in self._edits(batch, since):
                own = found[name_of(listing_id)]
                setattr(own, state, getattr(own, state) + 1)
                if len(shown := own.records[state]) < limit:
                    shown.append(item)
        return dict(sorted(found.items()))

    def _edits(self, batch: list[Any], since: int) -> Iterable[tuple[str, str, Item]]:
        pairs = {}
        for listing_id, source, key, pinned in batch:
            asked = {"key": key, "source": source, "pinned": pinned, "since": since}
            parts = self._db.execute(SQL["parts"], asked).fetchall()
            then, now = ([(source, part[0], part[at]) for part in parts if part[at]] for at in (1, 2))
            if then != now:
                pairs[listing_id, source, key] = then, now
        bodies = self._read(version for pair in pairs.values() for side in pair for version in side)
        for (listing_id, source, key), (then, now) in pairs.items():
            if not (then and now) or not all(version in bodies for version in (*then, *now)):
                self.unread += 1
                continue
            was, record = (
                self._record(source, listing_id, key, {each[1]: bodies[each] for each in side})
                for side in (then, now)
            )
            if was.is_deleted != record.is_deleted:
                yield listing_id, "gone" if record.is_deleted else "new", Item(key, record.title or was.title)
            elif not record.is_deleted and (changes := _changes(was, record)):
                yield listing_id, "edited", Edited(key, record.title or was.title, changes)

    def _record(
        self, source: str, listing_id: str, key: str, answers: Mapping[str, bytes]
    ) -> CollectionRecord:
        part = listing_id[len(source) + 1 :]
        try:
            return self._readers.collection(source).read(key, part, answers, self._mapping(source))
        except RejectedError:
            return CollectionRecord()


def _changes(was: CollectionRecord, now: CollectionRecord) -> list[Change]:
    before, after = _fields(was), _fields(now)
    return [
        Change(name, before.get(name), after.get(name))
        for name in after | before
        if before.get(name) != after.get(name)
    ]


def _fields(record: CollectionRecord) -> dict[str, Any]:
    """Return a record's columns, with each field of `other` under its own name."""
    fields = {
        name: value for name, value in msgspec.structs.asdict(record).items() if name not in _NOT_COMPARED
    }
    other = fields.pop("other")
    return fields | {f"other.{name}": values for name, values in other.items()}
