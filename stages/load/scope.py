"""Copies the user's scope, and how far each part of it is proven, into the corpus."""

import sqlite3
from collections.abc import Iterable
from typing import Any

import msgspec

from stages.model.listing import State, gaps_in_scope
from stages.store.proofs import joint_proof
from stages.store.scope import resolve_scope
from stages.store.session import Session

Row = tuple[Any, ...]


def replace_rows(db: sqlite3.Connection, table: str, rows: Iterable[Row], key_columns: str) -> set[Row]:
    """Make a table hold these rows, writing only the difference, which is returned."""
    old, new = set(db.execute(f"select * from {table}")), set(rows)
    width = key_columns.count(",") + 1
    db.executemany(
        f"delete from {table} where ({key_columns}) = ({','.join('?' * width)})",
        (row[:width] for row in old - new),
    )
    if added := list(new - old):
        db.executemany(f"insert into {table} values ({','.join('?' * len(added[0]))})", added)
    return old ^ new


def load_scope(db: sqlite3.Connection, session: Session) -> bool:
    """True if what is in scope has changed."""
    scope, proofs = resolve_scope(session), session.ledger.proofs()
    scopes, watermarks, units = [], [], []
    for journal in scope.journals:
        proof = joint_proof(proofs, journal.units)
        gaps = gaps_in_scope(proof.gaps, scope.from_year) if proof else {}
        state = State.UNPROVEN if proof is None else "empty" if proof.empty_days else proof.state
        scopes.append(
            (journal.key, journal.title, str(state), msgspec.json.encode(list(gaps.items())).decode())
        )
        watermarks.append((journal.key, proof and proof.through))
        units += [(unit, journal.key, scope.from_year or 0) for unit in journal.units]
    replace_rows(db, "load_watermarks", watermarks, "scope")
    stale = {row[0] for row in replace_rows(db, "load_scopes", scopes, "scope")}
    moved = {row[1] for row in replace_rows(db, "load_units", units, "unit, scope")}
    db.executemany("insert or ignore into load_stale_scopes values (?)", ((key,) for key in stale | moved))
    return bool(moved)
