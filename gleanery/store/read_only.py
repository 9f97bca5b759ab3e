"""A workspace opened under its lock without writing in it, so that a full or read-only disk can be backed up."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from gleanery.model.errors import GleaneryError, is_corrupt
from gleanery.store import manifests, sql
from gleanery.store.cache.cache import Cache
from gleanery.store.cache.strays import index_strays_in_place
from gleanery.store.entries import Checked
from gleanery.store.ledger import SQL, VERSION, Ledger
from gleanery.store.lock import locked
from gleanery.store.remaking import copy_runs
from gleanery.store.session import Session
from gleanery.store.workspace import Workspace
from gleanery.workers import Workers


@contextmanager
def open_read_only(workspace: Workspace, scratch: Path | None = None) -> Iterator[Session]:
    """Give a session for reading the ledger and the cache. Nothing may be recorded through it.

    A ledger that is missing, or behind the cache, is made up in a temporary folder inside `scratch`.
    """
    with locked(workspace, read_only=True), ExitStack() as stack:
        if stored := _stored_ledger(workspace):
            stack.callback(stored.close)
        if stored and not workspace.unindexed_marker.exists():
            ledger, cache = stored, Cache(workspace, stored)
        else:
            ledger, cache = stack.enter_context(_made_up(workspace, stored, scratch))
        yield Session(workspace, ledger, cache, stack.enter_context(closing(Workers())))


@contextmanager
def ledger_or_empty(workspace: Workspace) -> Iterator[sqlite3.Connection]:
    """Open the ledger for reading, without the lock. Before the first run it answers as an empty ledger.

    Until a run has replaced a ledger of an earlier version, a temporary ledger stands in for it.
    """
    if (version := ledger_version(workspace)) == VERSION:
        with closing(sql.connect(workspace.ledger, VERSION, read_only=True)) as db:
            yield db
    elif version:
        with _made_up(workspace, None, None) as (ledger, _):
            yield ledger.db
    else:
        with closing(sql.in_memory()) as db:
            SQL.run(db, "schema")
            SQL.run(db, "additions")
            yield db


def ledger_version(workspace: Workspace) -> int:
    """Return the stored ledger's version, or 0 if there is no ledger yet."""
    if not workspace.ledger.exists():
        return 0
    with closing(sql.connect(workspace.ledger, VERSION, read_only=True)) as db:
        return int(sql.value(db, "pragma user_version"))


@contextmanager
def _made_up(
    workspace: Workspace, stored: Ledger | None, scratch: Path | None
) -> Iterator[tuple[Ledger, Cache]]:
    """Make a temporary ledger that is up to date, from the `stored` ledger if there is one."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        path = Path(folder) / "ledger.db"
        if stored:
            with closing(sqlite3.connect(path)) as copy:
                stored.db.backup(copy)
        with closing(Ledger(workspace, path)) as ledger:
            ledger.db.execute("pragma synchronous = off")
            if not stored:
                copy_runs(workspace.ledger, ledger)
            ledger.catch_up(without=Checked.folder)  # those lines are about answers, which are indexed next
            cache = Cache(workspace, ledger)
            cache.archive.index_in_place()
            index_strays_in_place(ledger, cache.tiers)
            ledger.catch_up()
            yield ledger, cache


def _stored_ledger(workspace: Workspace) -> Ledger | None:
    if not workspace.ledger.exists():
        return None
    try:
        ledger = Ledger(workspace, read_only=True)
    except sqlite3.DatabaseError as error:
        if not is_corrupt(error):
            raise
        return None
    if ledger.is_of_this_version():
        return ledger
    ledger.close()
    return None


def open_ledger(workspace: Workspace) -> AbstractContextManager[sqlite3.Connection]:
    """Open the ledger for reading, and refuse to take a workspace that has lost it for an empty one."""
    if not ledger_version(workspace) and (
        manifests.list_files(workspace.manifests) or any(workspace.cache.glob("*/*"))
    ):
        raise GleaneryError(
            f"{workspace.state} has no index of the cache. `gleanery load` makes it, offline."
        )
    return ledger_or_empty(workspace)
