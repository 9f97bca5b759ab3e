"""SQLite connections, and the statements kept in `.sql` files beside the code that runs them."""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from gleanery.model.cjk import spaced
from gleanery.model.errors import GleaneryError, NewerFormatError
from gleanery.model.identifiers import scheme_of
from gleanery.store.sql_terms import expand

# Before binding any of these, sqlite3 searches for an adapter, at twice the cost of finding one.
sqlite3.register_adapter(type(None), dict[None, None]().get)
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(bytes, bytes)

_USUAL = "?mode=ro"
# Two ways to read a WAL database without making its -shm file, and so without locks.
_WITHOUT_LOG = "?mode=ro&immutable=1"
_WITH_LOG = "?mode=ro&vfs=unix-none"  # in exclusive locking mode, which indexes the log in memory


def uri(path: Path, *, read_only: bool = False) -> str:
    address = path.resolve().as_uri()
    return address + (_way_to_read(path, address) if read_only else "")


def _way_to_read(path: Path, address: str) -> str:
    """Choose the URI's parameters. On a read-only or full disk, SQLite cannot make the -shm file."""
    try:
        with closing(sqlite3.connect(address + _USUAL, uri=True, timeout=0)) as db:
            db.execute("pragma user_version")
    except sqlite3.DatabaseError as error:
        causes = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR_SHM", "SQLITE_FULL")
        if error.sqlite_errorname.startswith(causes) and not _size(path, "-journal"):
            return _WITH_LOG if _size(path, "-wal") else _WITHOUT_LOG
    return _USUAL


def _size(path: Path, suffix: str) -> int:
    beside = path.resolve().with_name(path.resolve().name + suffix)
    return beside.stat().st_size if beside.exists() else 0


class UnlockedConnection(sqlite3.Connection):
    """A reader that holds no lock. Closing it raises if another user wrote to the file meanwhile."""

    def watch(self, path: Path) -> None:
        self._path, self._modified = path, path.stat().st_mtime_ns

    def close(self) -> None:
        super().close()
        if self._path.stat().st_mtime_ns != self._modified:
            raise GleaneryError(f"{self._path} changed while it was being read. Run the command again.")


def attach(db: sqlite3.Connection, name: str, path: Path) -> None:
    """Attach a database for reading, even from a read-only or full disk."""
    address, mode = uri(path, read_only=True), value(db, "pragma main.locking_mode")
    if address.endswith(_WITH_LOG):
        db.execute("pragma locking_mode = exclusive")
        db.execute(f"pragma main.locking_mode = {mode}")
    db.execute(f"attach ? as {name}", (address,))


def connect(path: Path, version: int, *, read_only: bool = False) -> sqlite3.Connection:
    """Open a database, and refuse one newer than `version`. Transactions are explicit: see `transaction`."""
    if not read_only:
        return _connect(path, version, uri(path))
    try:
        return _connect(path, version, uri(path) + _USUAL)
    except sqlite3.DatabaseError:
        if (address := uri(path, read_only=True)).endswith(_USUAL):
            raise
    return _connect(path, version, address)


def _connect(path: Path, version: int, address: str) -> sqlite3.Connection:
    factory = UnlockedConnection if address.endswith((_WITH_LOG, _WITHOUT_LOG)) else sqlite3.Connection
    db = sqlite3.connect(
        address, uri=True, timeout=60, isolation_level=None, check_same_thread=False, factory=factory
    )
    if isinstance(db, UnlockedConnection):
        db.watch(path)
        db.execute("pragma locking_mode = exclusive")
    try:
        if (found := value(db, "pragma user_version")) > version:
            raise NewerFormatError(path, found, version)
    except BaseException:
        db.close()
        raise
    return _with_functions(db)


def connect_immutable(path: Path) -> sqlite3.Connection:
    """Open a database without locks, for reading tables that nothing changes."""
    return _with_functions(
        sqlite3.connect(uri(path) + _WITHOUT_LOG, uri=True, isolation_level=None, check_same_thread=False)
    )


@contextmanager
def temporary_files_in(folder: Path) -> Iterator[None]:
    """Put this process's temporary tables and sorts in a folder, unless `SQLITE_TMPDIR` names another."""
    own = "" if os.environ.get("SQLITE_TMPDIR") else str(folder.resolve()).replace("'", "''")
    with closing(sqlite3.connect(":memory:")) as db:
        with suppress(UnicodeEncodeError):  # SQL cannot name a folder whose name is not UTF-8
            db.execute(f"pragma temp_store_directory = '{own}'")
        try:
            yield
        finally:
            db.execute("pragma temp_store_directory = ''")


def in_memory() -> sqlite3.Connection:
    """Open an empty database that runs the same statements as one from `connect`."""
    return _with_functions(sqlite3.connect(":memory:", isolation_level=None))


def _with_functions(db: sqlite3.Connection) -> sqlite3.Connection:
    db.create_function("scheme_of", 1, lambda key: key and scheme_of(key), deterministic=True)
    db.create_function("spaced", 1, spaced, deterministic=True)
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    with db:
        db.execute("begin")
        yield


@contextmanager
def dropping_temporary_tables(db: sqlite3.Connection) -> Iterator[None]:
    """Drop the temporary tables that the block makes, so that it can run again on this connection."""
    query = "select name from temp.sqlite_master where type = 'table'"
    before = set(db.execute(query))
    yield
    for (name,) in set(db.execute(query)) - before:
        db.execute(f"drop table temp.{name}")


@contextmanager
def indexing_afterwards(db: sqlite3.Connection, *tables: str) -> Iterator[None]:
    """Drop the tables' indexes while the block fills them, inside a transaction.

    An index that has outgrown the cache reads and writes a page for each row, where one sort would do.
    """
    query = "select name, sql from sqlite_master where type = 'index' and tbl_name = ? and sql is not null"
    indexes = [index for table in tables for index in db.execute(query, (table,))]
    for name, _ in indexes:
        db.execute('drop index "{}"'.format(name.replace('"', '""')))
    yield
    for _, statement in indexes:
        db.execute(statement)


def fill_tightly(db: sqlite3.Connection, table: str, query: str) -> None:
    """Fill an empty table that has no indexes yet, keeping the first row of each key.

    SQLite leaves a tenth of a WITHOUT ROWID table's pages free, unless it copies a table of the same definition.
    """
    definition = value(db, "select sql from main.sqlite_master where name = ?", table)
    db.execute(definition.replace(table, "temp.loosely_filled", 1))
    db.execute(f"insert or ignore into temp.loosely_filled {query}")
    db.execute(f"insert into main.{table} select * from temp.loosely_filled")
    db.execute("drop table temp.loosely_filled")


def value(db: sqlite3.Connection, query: str, *parameters: object) -> Any:
    row = db.execute(query, parameters).fetchone()
    return row[0] if row else None


def dicts(db: sqlite3.Connection, query: str, parameters: Any = ()) -> list[dict[str, Any]]:
    """Run a query, and return its rows by column name."""
    cursor = db.execute(query, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def json_list(values: Iterable[object]) -> str:
    """Encode any number of values as one parameter, for `json_each`."""
    return msgspec.json.encode(list(values)).decode()


def read(path: Path) -> str:
    """Return the text of a `.sql` file, with its shared terms written out."""
    return expand(path.read_text(encoding="utf-8"))


@cache
def _sections(path: Path) -> dict[str, str]:
    parts = re.split(r"^-- name: (\w+)$", read(path), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@cache
def _statements(script: str) -> list[str]:
    return [each for each in re.split(r";$", script, flags=re.MULTILINE) if each.strip()]


class Statements:
    """The sections, each headed `-- name: NAME`, of the `.sql` file that has a module's name."""

    def __init__(self, module_file: str | Path) -> None:
        self._path = Path(module_file).with_suffix(".sql")

    def __getitem__(self, name: str) -> str:
        return _sections(self._path)[name]

    def __contains__(self, name: str) -> bool:
        return name in _sections(self._path)

    def run(self, db: sqlite3.Connection, name: str, parameters: Mapping[str, object] | None = None) -> None:
        """Run a section's statements. Unlike `executescript`, this takes parameters and stays in the transaction."""
        for statement in _statements(self[name]):
            db.execute(statement, parameters or {})


def delete(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
