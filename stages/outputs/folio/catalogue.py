"""One collection's mapped records, streamed from the corpus."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stages.model.errors import GleaneryError
from stages.model.problems import Report
from stages.model.registry import name_of
from stages.outputs.folio.undelivered import Undelivered
from stages.store import sql

SQL = sql.Statements(__file__)


class Mapped(NamedTuple):
    id: str
    legacy_id: str
    body: bytes


class Catalogue:
    def __init__(self, db: sqlite3.Connection, unit: str, rivals: Sequence[str]) -> None:
        """`rivals` are the collections that go to the same tenant, this one among them."""
        self.name = name_of(unit)
        self._db = db
        self._names = {"unit": unit, "rivals": sql.json_list(rivals), "collection": self.name}
        if not sql.value(db, "select 1 from load_records where status = 'present' and unit = ?", unit):
            raise GleaneryError(f"{self.name}: no record has been read yet. Run `gleanery daily` first.")

    def is_mapped(self) -> bool:
        return bool(self._db.execute(SQL["is_mapped"], self._names).fetchone())

    def awaits_archive(self) -> bool:
        query = "select 1 from load_waiting_records where source = :unit"
        return bool(self._db.execute(query, self._names).fetchone())

    def count(self) -> int:
        return int(self._db.execute(SQL["count"], self._names).fetchone()[0])

    def records(self, kind: str, undelivered: Undelivered) -> Iterator[Mapped]:
        """Each UUID once: a second record would silently replace the first."""
        names = {**self._names, "kind": kind}
        repeats = dict(self._db.execute(SQL["repeats"], names))
        for id_, legacy_id, body, row in self._db.execute(SQL["records"], names):
            if row in repeats:
                undelivered.add(
                    "duplicate", kind, legacy_id, id_, f"its id is taken, in record {repeats[row]}"
                )
            else:
                yield Mapped(id_, legacy_id, body)

    def name_what_is_lacking(self, undelivered: Undelivered, report: Report) -> None:
        for record_id, reason in self._db.execute(SQL["rejected"], self._names):
            undelivered.add("rejected", "record", record_id, None, reason)
        if (
            sql.value(self._db, "select status from load_collections where name = ?", self.name)
            == "incomplete"
        ):
            report.failure(
                f"folio:{self.name}:incomplete",
                f"{self.name}: the catalogue was not read whole, so records are lacking. See `gleanery status`.",
            )

    def withdrawn(self, target: str) -> Iterator[tuple[str, str, str]]:
        """What was delivered and is mapped no more. The ledger must be attached."""
        return self._db.execute(SQL["withdrawn"], {**self._names, "target": target})
