"""When each collection record last changed in the corpus.

The corpus is a pure function and has no past, so after each load the manifests are given a digest of every
record that differs from its last digest. A rebuild that gives the same records therefore notes nothing.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from gleanery import clock
from gleanery.store import corpus, sql
from gleanery.store.entries import Loaded
from gleanery.store.files import replacing
from gleanery.store.ledger import Ledger
from gleanery.store.workspace import Workspace

SQL = sql.Statements(__file__)
_RECORDS_A_LINE = 2000


def note_changes(workspace: Workspace, ledger: Ledger, db: sqlite3.Connection) -> None:
    """Note the records that the last load changed in the corpus, which `db` has open for writing.

    This follows the load's commit, so that a change is never dated before an export that could not see it.
    """
    now, exported = clock.now(), _read(workspace.last_export) or ""
    progress = {"noted_m": corpus.state(db, "load")["last_m"], "noted_scope": _scope(db)}
    if not progress.items() <= corpus.state(db, "load").items():
        for listing_id, rows in groupby(unnoted(db, ledger.db), lambda row: row[0]):
            while digests := {row[1]: row[2] for row in islice(rows, _RECORDS_A_LINE)}:
                ledger.record([Loaded(listing_id, digests, now, exported)])
                if exported > now:  # the manifests have that time now, and it may be the wrong one
                    workspace.last_export.unlink(missing_ok=True)
        with sql.transaction(db):
            corpus.set_state(db, "load", **progress)
    dated, latest = _believable_loads(ledger.db, now)
    last = ledger.value("select max(sequence) from loads")
    if now >= max(latest, exported):
        if last and (not dated or dated[-1][0] != last):  # a right clock dates what a wrong clock left open
            ledger.record([Loaded("", {}, now, exported)])
        if _read(workspace.restored) == "":
            _write(workspace.restored, now)


def note_export(workspace: Workspace) -> None:
    """Keep the time of the latest export, which shows up a clock that is set back before the next load."""
    with suppress(OSError):  # a workspace that cannot be written can still be exported
        _write(workspace.last_export, max(clock.now(), _read(workspace.last_export) or ""))


def unnoted(db: sqlite3.Connection, ledger: sqlite3.Connection) -> Iterator[tuple[str, str, str]]:
    """Yield the listing id, record id and digest of each record that differs from the ledger's last digest."""
    state = corpus.state(db, "load")
    after = state.get("noted_m", 0) if state.get("noted_scope") == _scope(db) else 0
    rows = db.execute(SQL["digests"], (after,))
    if not sql.value(ledger, "select 1 from record_changes limit 1"):  # so there is nothing to compare
        yield from (row[:3] for row in rows if row[3] in ("present", "gone"))
        return
    while some := rows.fetchmany(_RECORDS_A_LINE):
        yield from ledger.execute(SQL["differing"], (sql.json_list(some),)).fetchall()
    # Only a rebuild drops a record's row.
    last: tuple[Any, ...] = ("", "")
    while not after and (some := ledger.execute(SQL["present"], (*last, _RECORDS_A_LINE)).fetchall()):
        yield from db.execute(SQL["dropped"], (sql.json_list(some),)).fetchall()
        last = some[-1]


def first_load_since(ledger: sqlite3.Connection, since: str) -> int:
    """Return the sequence number from which changes may be as late as `since`.

    A load that a wrong clock dated counts as made at the next believable time, or now if none has followed.
    """
    # If `since` is in the future, it may be today's clock that is wrong, so no time is too late to believe.
    now = clock.now() if since <= clock.now() else "9999"
    earlier = [sequence for sequence, at in _believable_loads(ledger, now)[0] if at < since]
    return earlier[-1] + 1 if earlier else 0


def was_restored_since(workspace: Workspace, since: str) -> bool:
    """Say whether changes may have been forgotten since then, by a restore or with a lost manifest.

    If `since` is in the future, a clock that is behind may have dated the restore too.
    """
    at = _read(workspace.restored)
    return at is not None and (not at or at >= since or since > clock.now())


def _believable_loads(ledger: sqlite3.Connection, now: str) -> tuple[list[tuple[int, str]], str]:
    """List the loads dated neither in the future nor before an earlier load or export, and the latest time."""
    believable, latest = [], ""
    for sequence, at, exported in ledger.execute("select sequence, at, exported from loads order by 1"):
        if max(latest, exported) <= at <= now:
            believable.append((sequence, at))
        latest = max([latest, *(each for each in (at, exported) if each <= now)])
    return believable, latest


def _scope(db: sqlite3.Connection) -> str:
    return sql.json_list(db.execute("select listing_id from load_collections where not in_scope order by 1"))


def _read(path: Path) -> str | None:
    try:
        return path.read_text(errors="replace").strip()
    except FileNotFoundError:
        return None


def _write(path: Path, at: str) -> None:
    with replacing(path, unlocked=True) as partial:
        partial.write_text(at + "\n")
