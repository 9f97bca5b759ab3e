"""The store's interface to any listing: its entries, its checkpoint and its notes."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from gleanery import clock
from gleanery.model.checkpoint import Checkpoint, Completeness, NoDetails, WorksCheckpoint
from gleanery.model.listing import Item
from gleanery.model.targets import issn_pairs
from gleanery.store import sql
from gleanery.store.entries import Checkpointed, Delisted, Entry, Grouped, Issued, Listed, Paired
from gleanery.store.ledger import Ledger

SQL = sql.Statements(__file__)
T = TypeVar("T")
K = TypeVar("K", bound=Checkpoint[Any, Any])

SUBSET_SEPARATOR = "\n"
_FIELDS = sql.json_list(Checkpoint.__struct_fields__)


class ListedAs(NamedTuple):
    """What a collection's listing says of one record. A source fills only the fields that it needs."""

    version_token: str = ""  # never parsed; a later version's token sorts higher
    changed: int | None = None  # an answer from before this sequence number is out of date
    pinned: int | None = None  # the sequence number of the answer to load, whatever comes later
    walk: int | None = None  # the sequence number at which the pass began that last saw the record
    origin: str | None = None  # names the server that listed the record
    subset: str | None = None  # the parts of that server that listed it, one on each line


class OpenEntry(NamedTuple):
    """A listed or delisted work that may need a request."""

    source: str
    key: str
    year: int | None
    version_token: str
    sequence: int
    is_present: bool


class ListingState:
    """What one source lists under one listing id, or under several that are asked for together.

    A listing id is an ISSN, an ISBN, a source's own id for a journal, or a collection. `ID/PART` names a part,
    which has a checkpoint of its own. Progress and notes are kept apart for each `definition`, a digest of the
    settings that say what is listed, so a listing starts afresh when those change.
    """

    def __init__(self, ledger: Ledger, source: str, listing_ids: Sequence[str], definition: str = "") -> None:
        self._ledger = ledger
        self._source = source
        self._listing_ids = tuple(listing_ids)
        self._definition = definition
        self._staged: dict[str, str] = {}

    def _rows(self, name: str, *parameters: object) -> list[Any]:
        return self._ledger.rows(SQL[name], sql.json_list(self._listing_ids), *parameters)

    def _keys(self, name: str, *parameters: object) -> list[str]:
        return [key for (key,) in self._rows(name, *parameters)]

    # Reading the entries.

    def present(self, keys: Iterable[str] | None = None) -> list[str]:
        """List the records that are in the listing: all, or those among `keys`."""
        return self._keys("present") if keys is None else list(self.entries(keys))

    def entries(self, keys: Iterable[str]) -> dict[str, ListedAs]:
        """Give what the listing says of each of these records that is in it."""
        return {key: ListedAs(*rest) for key, *rest in self._rows("entries", sql.json_list(keys))}

    def present_in(self, year: int | None) -> set[str]:
        return set(self._keys("present_in", year))

    def first_present(self) -> str | None:
        return next(iter(self._keys("first_present")), None)

    def count_present(self) -> int:
        return int(self._rows("count_present" if len(self._listing_ids) == 1 else "count_distinct")[0][0])

    def count_by_year(self) -> dict[int | None, int]:
        """Count the present records by the year under which the source counts them."""
        return dict(self._rows("count_by_year"))

    def count_answered(self, first_year: int, also_at: str) -> tuple[int, int]:
        """Count the works from `first_year` on that are cached, and those that another source has answered about."""
        [(cached, answered)] = self._rows("count_answered", first_year, also_at)
        return int(cached), int(answered)

    def known(self, keys: Iterable[str] | None = None, subset: str | None = None) -> list[str]:
        """List the records that were ever listed: all, or those among `keys` and in any given subset."""
        return self._keys("known") if keys is None else self._keys("known_among", sql.json_list(keys), subset)

    def count_known(self, subset: str | None = None) -> int:
        """Count the records that were ever listed. A source's total may include gone ones."""
        return int(self._rows("count_known", subset)[0][0])

    def seen_in(self, walk: int) -> list[str]:
        return self._keys("seen_in", walk)

    def count_by_origin(self) -> dict[tuple[str, str], int]:
        """Count the present records that came from each origin and subset."""
        return {(origin, subset): count for origin, subset, count in self._rows("count_by_origin")}

    def present_from(self, origin: str, subset: str) -> list[str]:
        return self._keys("present_from", origin, subset)

    def uncached(self, *, denied: bool) -> list[str]:
        """List the present records that the cache lacks: those that the source has since denied, or the others."""
        return [key for key, is_denied in self._rows("uncached") if is_denied == denied]

    # An entry is open until the worklist stage finds that it needs nothing more.

    def open_keys(self) -> list[str]:
        return self._keys("open_keys")

    def open_entries(self, first_year: int, *, with_closed: bool = False) -> list[OpenEntry]:
        """List the open entries from `first_year` on, newest first, with one entry for each work."""
        return [
            OpenEntry(*row)
            for row in self._rows("all_entries" if with_closed else "open_entries", first_year)
        ]

    def is_open(self, key: str, first_year: int) -> bool:
        return bool(self._rows("is_open", key, first_year))

    def open_and_denied(self, times: int) -> list[str]:
        """List the open records that the source has denied on that many days, and since it listed them."""
        return self._keys("open_and_denied", times)

    def close(self, keys: Iterable[str]) -> None:
        with self._ledger.writing() as db:
            db.execute(SQL["close"], (sql.json_list(self._listing_ids), sql.json_list(keys)))

    def close_answered(self) -> None:
        """Close the entries that are gone, or cached at the modified time that is their version token."""
        with self._ledger.writing() as db:
            db.execute(SQL["close_answered"], (sql.json_list(self._listing_ids),))

    # Changing the entries. Records are cached first.

    def add(self, entries: Mapping[str, ListedAs]) -> int:
        """List records, and return how many are new or listed differently."""
        [listing_id], known, now = self._listing_ids, self.entries(entries), clock.now()
        return self._record(
            [
                Listed(self._source, listing_id, key, None, each.version_token, now, *each[1:])
                for key, each in entries.items()
                if known.get(key) != each
            ]
        )

    def add_works(self, items: Sequence[Item], *, is_one_thing: bool) -> list[str]:
        """List each work under the listing ids that it names, and return the keys that could be placed.

        A work that names none belongs to them all if they are `is_one_thing`, such as one journal.
        """
        asked, now = frozenset(self._listing_ids), clock.now()
        known: dict[str, dict[str, tuple[int | None, str]]] = {}
        for key, listing_id, year, token in self._rows("works", sql.json_list(item.key for item in items)):
            known.setdefault(key, {})[listing_id] = year, token
        entries: list[Entry] = [*self._new_issue_years(items)]
        placed = []
        for item in {item.key: item for item in items}.values():
            before = known.get(item.key, {})
            listing_ids = item.listing_ids & asked or (asked if is_one_thing else set(before))
            if listing_ids:
                placed.append(item.key)
            entries += (
                Listed(self._source, listing_id, item.key, item.year, item.version_token, now)
                for listing_id in sorted(listing_ids)
                if before.get(listing_id) != (item.year, item.version_token)
            )
            entries += (Delisted(self._source, each, item.key, now) for each in before.keys() - listing_ids)
        pairs = {pair for own in {item.listing_ids for item in items} for pair in issn_pairs(own)}
        entries += (Paired(*pair) for pair in sorted(pairs) if not self._ledger.value(SQL["is_pair"], *pair))
        self._record(entries)
        return placed

    def issue_years(self, keys: Iterable[str]) -> dict[str, int | None]:
        """Give the year under which the source counts each work, where that is not the year as cited."""
        return dict(self._ledger.rows(SQL["issue_years"], sql.json_list(keys)))

    def _new_issue_years(self, items: Sequence[Item]) -> list[Issued]:
        stored = self.issue_years(item.key for item in items)
        return [
            Issued(item.key, item.window_year, clock.now())
            for item in items
            if item.window_year != stored.get(item.key, item.year)
        ]

    def remove(self, keys: Iterable[str]) -> int:
        """Mark records as gone, which needs proof, and return how many were not gone before. They stay cached."""
        [listing_id], keys, now = self._listing_ids, list(dict.fromkeys(keys)), clock.now()
        before = set(self._keys("gone_among", sql.json_list(keys)))
        return self._record(
            [Delisted(self._source, listing_id, key, now) for key in keys if key not in before]
        )

    def remove_all_but(self, keys: set[str]) -> None:
        """Mark every other record as gone, after a listing that was proven whole."""
        now = clock.now()
        self._record(
            [Delisted(self._source, each, key, now) for each, key in self._rows("places") if key not in keys]
        )

    def _record(self, entries: Sequence[Entry]) -> int:
        if entries:
            self.save()  # a staged doubt must be on disk before the entries that it covers
            self._ledger.record(entries)
        return len(entries)

    # The checkpoint and the notes.

    def checkpoint(self, shape: type[K]) -> K:
        [listing_id] = self._listing_ids
        return _decode(self._stored(listing_id, _FIELDS) | self._staged, shape)

    def note(self, name: str, shape: type[T]) -> T | None:
        """Read a small value that is kept beside the checkpoint, under a name that no field of it has."""
        [listing_id] = self._listing_ids
        value = (self._stored(listing_id, sql.json_list([name])) | self._staged).get(name, "null")
        return None if value == "null" else msgspec.json.decode(value, type=shape)

    def set_note(self, name: str, value: object) -> None:
        """Save a note, after the data that it speaks of. None clears it."""
        self.save(**{name: value})

    def stage(self, **fields: object) -> None:
        """Change the checkpoint without writing it yet, so that a run which finds nothing new writes one line.

        What is staged is written by the next save, and before any entry changes.
        """
        self._staged |= {name: _encode(value) for name, value in fields.items()}

    def save(self, **fields: object) -> bool:
        """Write these fields and the staged ones where they differ, and return whether any of these does."""
        self.stage(**fields)
        lines, now = [], clock.now()
        for listing_id in self._listing_ids if self._staged else ():
            stored = _DEFAULTS | self._stored(listing_id, sql.json_list(self._staged))
            if changes := {
                name: msgspec.json.decode(value)
                for name, value in self._staged.items()
                if stored.get(name, "null") != value
            }:
                lines.append(Checkpointed(listing_id, changes, now, self._definition))
        self._ledger.record(lines)
        self._staged = {}
        return any(name in line.changes for line in lines for name in fields)

    def save_completeness(self, completeness: Completeness, total: int = 0) -> bool:
        """Write how far the listing is proven, with what is staged. Return whether the completeness is news."""
        return self.save(completeness=completeness, total=total)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Write what is staged when the block ends, even by an error."""
        try:
            yield
        finally:
            self.save()

    def save_as_group(self, **fields: object) -> None:
        """Write the same fields for all the listing ids in one line. The ids are written the first time only."""
        members, now = sorted(set(self._listing_ids)), clock.now()
        group = f"#{hashlib.sha256(sql.json_list(members).encode()).hexdigest()[:16]}"
        lines: list[Entry] = [Checkpointed(group, msgspec.to_builtins(fields), now, self._definition)]
        if not self._ledger.value(SQL["is_group"], group):
            lines.insert(0, Grouped(group, members, now))
        self._ledger.record(lines)

    def parts(self) -> list[str]:
        """List the parts of the listing that have a checkpoint."""
        [listing_id] = self._listing_ids
        return [part for (part,) in self._ledger.rows(SQL["parts"], listing_id)]

    def _stored(self, listing_id: str, names: str) -> dict[str, str]:
        return dict(self._ledger.rows(SQL["fields"], listing_id, self._definition, names))


class Progress(Generic[K]):
    """The checkpoint of a harvest that changes it many times in a run."""

    def __init__(self, listing: ListingState, shape: type[K]) -> None:
        self._listing = listing
        self.checkpoint = listing.checkpoint(shape)

    def stage(self, **changes: object) -> None:
        """Change fields of the checkpoint or of its details, as `ListingState.stage` does."""
        self.checkpoint = self.checkpoint.changed(**changes)
        self._listing.stage(**self.checkpoint.progress)

    def save(self, **changes: object) -> None:
        self.stage(**changes)
        self._listing.save()


def works_checkpoints(ledger: Ledger) -> dict[str, WorksCheckpoint]:
    """Give the checkpoint of each listing of works that has one, by listing id."""
    decode = msgspec.json.Decoder(WorksCheckpoint).decode
    return {listing_id: decode(text) for listing_id, text in ledger.rows(SQL["works_checkpoints"])}


def collection_checkpoints(ledger: Ledger) -> dict[str, Checkpoint[Any, NoDetails]]:
    """Give the completeness of each collection or part that was ever listed, configured or not."""
    return {
        listing_id: ListingState(ledger, "", [listing_id]).checkpoint(Checkpoint[Any, NoDetails])
        for (listing_id,) in ledger.rows(SQL["collections"])
    }


def stored_field(db: sqlite3.Connection, listing_id: str, name: str, shape: type[T]) -> T | None:
    """Read a note or a checkpoint's field from a ledger that is open without the lock."""
    value = sql.value(db, SQL["any_field"], listing_id, name)
    return msgspec.json.decode(value, type=shape) if value else None


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _decode(fields: Mapping[str, str], shape: type[K]) -> K:
    known = {name: msgspec.Raw(value) for name, value in fields.items() if value != "null"}
    checkpoint: K = msgspec.json.decode(msgspec.json.encode({"details": {}, **known}), type=shape)
    return checkpoint


# These defaults need no line. The completeness always gets one, to show that the listing has a checkpoint.
_DEFAULTS = {"total": "0", "gaps": "[]", "empty_days": "0", "details": "{}"}
