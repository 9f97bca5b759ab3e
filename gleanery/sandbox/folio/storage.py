"""FOLIO's tables, and every reason that it has to refuse a batch."""

import unicodedata
import uuid
from collections import Counter
from collections.abc import Set

from gleanery.sandbox import clock
from gleanery.sandbox.documents import Document, dig, encode
from gleanery.sandbox.folio.shapes import (
    CIRCULATION,
    ITEM_STATUSES,
    LINKS,
    READ_ONLY,
    REFERENCE_KEYS,
    REFERENCE_PARENTS,
    SHAPES,
    Shape,
)
from gleanery.sandbox.wire import Refusal, Reply, json_reply

_LONGEST_NOTE = 32_000


def refusal(status: int, text: str) -> Refusal:
    return Refusal(Reply(status, text.encode(), "text/plain"))


def invalid(message: str, key: str, value: object) -> Refusal:
    error = {"message": message, "parameters": [{"key": key, "value": str(value)}]}
    return Refusal(json_reply({"errors": [error]}, 422))


def _folded(value: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", value.lower()) if not unicodedata.combining(c))


def _unique_values(shape: Shape, record: Document) -> list[tuple[str, str, str]]:
    return [(shape.table, name, _folded(record[name])) for name in shape.unique if record.get(name)]


class Storage:
    def __init__(self) -> None:
        self.tables: dict[str, dict[str, Document]] = {
            name: {} for name in (*SHAPES, *LINKS, *CIRCULATION.values(), *REFERENCE_KEYS)
        }
        self._owners: dict[tuple[str, str, str], str] = {}
        self._hrids: Counter[str] = Counter()

    def store(self, kind: str, records: list[Document], *, upsert: bool) -> None:
        """Store a batch of records, or refuse the whole batch if any record is bad."""
        shape, table = SHAPES[kind], self.tables[kind]
        ready: dict[str, Document] = {}
        claimed = set()
        for sent in records:
            record = {"id": str(uuid.uuid4())} | {k: v for k, v in sent.items() if k not in READ_ONLY}
            self._validate(shape, record)
            id_ = record["id"]
            if id_ in ready or (id_ in table and not upsert):
                raise invalid(f"id value already exists in table {shape.table}: {id_}", "id", id_)
            ready[id_] = record = self._completed(kind, record, table.get(id_))
            for unique in _unique_values(shape, record):
                if unique in claimed or self._owners.get(unique, id_) != id_:
                    key = f"lower(f_unaccent(jsonb ->> '{unique[1]}'::text))"
                    raise invalid(
                        f"{key} value already exists in table {shape.table}: {unique[2]}", key, unique[2]
                    )
                claimed.add(unique)
        for id_, record in ready.items():
            self.remove(kind, id_)
            table[id_] = record
            self._owners |= dict.fromkeys(_unique_values(shape, record), id_)

    def delete(self, kind: str, id_: str) -> None:
        """Remove a record, unless a foreign key points at it: none of them cascades."""
        if id_ not in self.tables[kind]:
            raise refusal(404, "Not found")
        for other, shape in (SHAPES | LINKS).items():
            for name in (name for name, into in shape.foreign.items() if into == kind):
                if any(record.get(name) == id_ for record in self.tables[other].values()):
                    raise refusal(
                        400,
                        f"Cannot delete {SHAPES[kind].table}.id = {id_} "
                        f"because id is still referenced from table {other}.",
                    )
        self.remove(kind, id_)

    def remove(self, kind: str, id_: str) -> None:
        record = self.tables[kind].pop(id_, {})
        for unique in _unique_values(SHAPES[kind], record) if kind in SHAPES else ():
            del self._owners[unique]

    def store_link(self, kind: str, record: Document, *, replace: bool) -> None:
        link, table, id_ = LINKS[kind], self.tables[kind], record.get("id") or str(uuid.uuid4())
        _allow_only(record, {"id", "metadata", *link.foreign, *link.others})
        if replace and id_ not in table:
            raise refusal(404, "Not found")
        if not replace and id_ in table:
            raise invalid(f"id value already exists in table {kind}: {id_}", "id", id_)
        if kind == "bound-with-parts":
            _require(record, tuple(link.foreign))
            pair = record["itemId"], record["holdingsRecordId"]
            if any((o["itemId"], o["holdingsRecordId"]) == pair for o in table.values() if o["id"] != id_):
                raise invalid(f"value already exists in table {kind}", "itemId, holdingsRecordId", pair)
        elif record.keys().isdisjoint(link.foreign):
            raise invalid("The precedingInstanceId and succeedingInstanceId can't both be empty", "", "")
        self._check_keys(kind, link.foreign, record)
        table[id_] = record | {"id": id_, "metadata": {"updatedDate": clock.timestamp()}}

    def store_reference(self, endpoint: str, record: Document, *, replace: bool) -> None:
        table, id_ = self.tables[endpoint], record.get("id") or str(uuid.uuid4())
        if replace and id_ not in table:
            raise refusal(404, "Not found")
        parents = REFERENCE_PARENTS.get(endpoint, {})
        _require(record, ("name", *parents))
        self._check_keys(endpoint, parents, record)
        others = [other for other in table.values() if not (replace and other["id"] == id_)]
        for name in ("id", "name", "code"):
            if name in record and any(_folded(o.get(name, "")) == _folded(record[name]) for o in others):
                raise invalid(
                    f"{name} value already exists in table {endpoint}: {record[name]}", name, record[name]
                )
        table[id_] = record | {"id": id_, "metadata": {"updatedDate": clock.timestamp()}}

    def _validate(self, shape: Shape, record: Document) -> None:
        _allow_only(record, shape.properties)
        _require(record, shape.required)
        if "status" in record and (status := dig(record, "status", "name")) not in ITEM_STATUSES:
            raise refusal(400, f"Cannot construct instance of ItemStatus.Name, problem: {status}")
        notes = [note.get("note", "") for note in record.get("notes", ())]
        if any(len(note) > _LONGEST_NOTE for note in (*notes, *record.get("administrativeNotes", ()))):
            raise invalid(f"A note has exceeded the {_LONGEST_NOTE} character limit.", "notes", "too long")
        if b"\\u0000" in encode(record).replace(b"\\\\", b""):
            raise refusal(500, "ERROR: unsupported Unicode escape sequence (22P05)")
        if (parent := record.get("holdingsRecordId")) and parent not in self.tables["holdings"]:
            raise invalid("Holdings record does not exist", "holdingsRecordId", parent)
        self._check_keys(shape.table, shape.foreign, record)
        for code in record.get("statisticalCodeIds", ()):
            if code not in self.tables["statistical-codes"]:
                raise refusal(400, f"statistical code doesn't exist: {code}")

    def _check_keys(self, table: str, foreign: dict[str, str], record: Document) -> None:
        for name, into in foreign.items():
            if name in record and record[name] not in self.tables[into]:
                column = f"{table}.{name.lower()}"
                other = into.removesuffix("s").replace("-", "_")
                message = f"Cannot set {column} = {record[name]} because it does not exist in {other}.id."
                raise invalid(message, column, record[name])

    def _completed(self, kind: str, record: Document, old: Document | None) -> Document:
        shape, now = SHAPES[kind], clock.timestamp()
        if old and (quoted := record.get("_version")) != old["_version"]:
            raise refusal(
                409,
                f"Cannot update record {old['id']} because it has been changed (optimistic locking): Stored "
                f"_version is {old['_version']}, _version of request is {'null' if quoted in (None, -1) else quoted}",
            )
        record = shape.defaults | record
        record["_version"] = old["_version"] + 1 if old else 1
        record["metadata"] = {"createdDate": dig(old, "metadata", "createdDate") or now, "updatedDate": now}
        if not record.get("hrid"):  # even on upsert; and as in a sequence, a refused batch uses numbers up
            self._hrids[kind] += 1
            record["hrid"] = f"{shape.hrid_prefix}{self._hrids[kind]:011}"
        if kind != "instances":
            holdings = self.tables["holdings"].get(record.get("holdingsRecordId", ""), {})
            places = (
                of.get(f"{name}LocationId")
                for of in (record, holdings)
                for name in ("temporary", "permanent")
            )
            record["effectiveLocationId"] = next(filter(None, places))
            if kind == "items":
                number = record.get("itemLevelCallNumber") or holdings.get("callNumber")
                record["effectiveCallNumberComponents"] = {"callNumber": number} if number else {}
                record["status"] = record["status"] | {"date": now}
                record.setdefault("order", 1)
        return record


def _allow_only(record: Document, names: Set[str]) -> None:
    if name := min(record.keys() - names, default=None):
        raise invalid(f'Unrecognized field "{name}", not marked as ignorable', name, record[name])


def _require(record: Document, names: tuple[str, ...]) -> None:
    for name in names:
        if record.get(name) is None:
            raise invalid("must not be null", name, "null")
