"""SQLite connections, and the statements kept in `.sql` files beside the code that runs them."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from stages.model.errors import NewerFormatError

# Before binding any of these, sqlite3 searches for an adapter, at twice the cost of finding one.
sqlite3.register_adapter(type(None), dict[None, None]().get)
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(bytes, bytes)


def uri(path: Path, *, read_only: bool = False) -> str:
    return path.resolve().as_uri() + ("?mode=ro" if read_only else "")


def connect(path: Path, version: int, *, read_only: bool = False) -> sqlite3.Connection:
    """Transactions are explicit: see `transaction`."""
    db = sqlite3.connect(
        uri(path, read_only=read_only), uri=True, timeout=60, isolation_level=None, check_same_thread=False
    )
    try:
        if (found := value(db, "pragma user_version")) > version:
            raise NewerFormatError(path, found, version)
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    with db:
        db.execute("begin")
        yield


def value(db: sqlite3.Connection, query: str, *parameters: object) -> Any:
    row = db.execute(query, parameters).fetchone()
    return row[0] if row else None


def json_list(values: Iterable[object]) -> str:
    """Any number of values as one parameter, for `json_each`."""
    return msgspec.json.encode(list(values)).decode()


@cache
def _sections(path: Path) -> dict[str, str]:
    parts = re.split(r"^-- name: (\w+)$", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


class Statements:
    """The sections, each headed `-- name: NAME`, of the `.sql` file that has a module's name."""

    def __init__(self, module_file: str | Path) -> None:
        self._path = Path(module_file).with_suffix(".sql")

    def __getitem__(self, name: str) -> str:
        return _sections(self._path)[name]

    def __contains__(self, name: str) -> bool:
        return name in _sections(self._path)

    def run(self, db: sqlite3.Connection, name: str, parameters: Mapping[str, object] | None = None) -> None:
        """Unlike `executescript`, this takes parameters and stays inside the open transaction."""
        for statement in re.split(r";$", self[name], flags=re.MULTILINE):
            db.execute(statement, parameters or {})


def delete(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
