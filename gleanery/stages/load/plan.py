"""Chooses the cached records to load, and turns them into rows."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from gleanery.stages.load.collections import Collections
from gleanery.stages.load.entries import Entries
from gleanery.stages.load.identity import Merge
from gleanery.stages.load.rows import Rows, copy_rows
from gleanery.stages.load.tasks import Loader, Publication, Related
from gleanery.store import sql
from gleanery.store.cache.cache import Damage
from gleanery.store.cache.envelope import DamagedError
from gleanery.store.cache.tiers import Address
from gleanery.store.corpus import writing_as
from gleanery.store.progress import progress_bar
from gleanery.store.session import Session

SQL = sql.Statements(__file__)
_RECORDS_A_TASK = 500


class Plan:
    """The plan of one load, kept in a scratch database so that memory does not grow with the corpus."""

    def __init__(self, session: Session, scratch: Path, merges: Iterable[Merge], entries: Entries) -> None:
        self._session = session
        self._roles = {"agency": session.sources.agency, "catalogue": session.sources.catalogue}
        self.path = scratch / "plan.db"
        sql.delete(self.path)
        self._db = sql.connect(self.path, 0)
        self._db.executescript(
            "pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -8000"
        )
        self._db.execute("attach ? as ledger", (sql.uri(session.ledger.path, read_only=True),))
        SQL.run(self._db, "schema")
        with sql.transaction(self._db):
            self._db.executemany("insert into merges values (?, ?)", (merge[:2] for merge in merges))
            self._db.executemany("insert into entries values (?, ?, ?)", entries.records())
        self.damage: Damage = []

    def close(self) -> None:
        self._db.close()

    def choose_all(self) -> None:
        SQL.run(self._db, "choose_all", self._roles)

    def choose_changed(self, seen: Mapping[str, object], also: Iterable[str]) -> None:
        SQL.run(self._db, "note_changed", {**seen, "also": sql.json_list(also)})
        SQL.run(self._db, "choose_changed", self._roles)

    def write_rows(self, target: sqlite3.Connection, loader: Loader, last_n: int) -> int:
        """Write the publications' rows, numbered from after `last_n`, and return the last number used."""
        SQL.run(self._db, "index_partners", self._roles)
        if not loader.tiers.has_archive:
            SQL.run(self._db, "defer_archived")
        SQL.run(self._db, "note_entries")
        self._last_n = last_n
        total = sql.value(self._db, "select count(*) from chosen")
        workers = self._session.workers
        run = partial(workers.map, is_small=total < workers.worth_starting)
        with progress_bar(self._session, "Loading", total) as self._bar:
            self._stash_related()
            for readings, damage in run(
                loader.read_partners, map(self._with_related, self._addresses("partners"))
            ):
                self.damage += damage
                with sql.transaction(self._db):
                    self._db.executemany("insert into readings values (?, ?, ?)", readings)
            self._copy(target, run(loader.make_rows, self._publications()))
        with writing_as(target, "load"), sql.transaction(target):
            target.executemany("insert into load_needs values (?, ?)", self._db.execute(SQL["lacking"]))
        return self._last_n

    def write_records(
        self,
        target: sqlite3.Connection,
        collections: Collections,
        corpus: sqlite3.Connection | None,
        state: Mapping[str, int],
    ) -> int:
        """Write the collection records that `corpus` lacks, or all of them, and return the last number used."""
        total = collections.choose(self._db, corpus, state)
        tasks, workers = collections.tasks(self._db, state["last_m"]), self._session.workers
        self._copy(
            target, workers.map(collections.loader.make_rows, tasks, is_small=total < workers.worth_starting)
        )
        return state["last_m"] + total

    def _copy(self, target: sqlite3.Connection, parts: Iterable[tuple[Rows | bytes, Damage]]) -> None:
        target.execute("attach ':memory:' as part")
        for rows, damage in parts:
            self.damage += damage
            if isinstance(rows, bytes):
                target.deserialize(rows, name="part")
            with writing_as(target, "load"), sql.transaction(target):
                if isinstance(rows, bytes):
                    copy_rows(target, "part")
                else:  # made in this process
                    rows.write(target)
        target.execute("detach part")

    def _stash_related(self) -> None:
        addresses = map(Address._make, self._db.execute(SQL["related"]))
        with sql.transaction(self._db):
            for address, body in self._session.cache.tiers.read(addresses):
                if isinstance(body, DamagedError):
                    self.damage.append((address, str(body)))
                else:
                    self._db.execute("insert into related values (?, ?)", (address.key, body))

    def _with_related(self, addresses: list[Address]) -> tuple[list[Address], Related]:
        related: Related = {}
        for key, named, body in self._db.execute(
            SQL["related_to"], (sql.json_list(a.key for a in addresses),)
        ):
            related.setdefault(key, {})[named] = body
        return addresses, related

    def _addresses(self, query: str, size: int = _RECORDS_A_TASK) -> Iterator[list[Address]]:
        """Yield a query's addresses, split into tasks.

        A task ends with its frame, so that the frame is unpacked once, unless many small records would make
        it huge.
        """
        part: list[Address] = []
        for address in map(Address._make, self._db.execute(SQL[query])):
            is_in_frame = bool(part) and address.pack is not None and address.frame == part[-1].frame
            if len(part) >= size * (2 if is_in_frame else 1):
                self._bar.update(len(part))
                yield part
                part = []
            part.append(address)
        if part:
            yield part

    def _publications(self) -> Iterator[tuple[int, list[Publication]]]:
        # A partner's record about doubles a publication's rows, and so a task's memory.
        size = _RECORDS_A_TASK // (2 if sql.value(self._db, SQL["has_many_partners"]) else 1)
        for leads in self._addresses("leads", size):
            yield self._task([Publication(lead.key, lead, [], []) for lead in leads])
        leaderless = self._db.execute(SQL["leaderless"])
        while canonical_ids := leaderless.fetchmany(_RECORDS_A_TASK):
            yield self._task([Publication(canonical_id, None, [], []) for (canonical_id,) in canonical_ids])

    def _task(self, publications: Sequence[Publication]) -> tuple[int, list[Publication]]:
        by_canonical_id = {publication.canonical_id: publication for publication in publications}
        for canonical_id, encoded, alias_target in self._db.execute(
            SQL["partners_of"], (sql.json_list(by_canonical_id),)
        ):
            by_canonical_id[canonical_id].partners.append((encoded, alias_target))
        for canonical_id, encoded in self._db.execute(SQL["entries_of"], (sql.json_list(by_canonical_id),)):
            by_canonical_id[canonical_id].entries.append(encoded)
        first = self._last_n + 1
        self._last_n += sum(publication.numbers for publication in publications)
        return first, list(publications)
