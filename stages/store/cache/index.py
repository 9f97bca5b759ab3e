"""The rows that the ledger keeps for the cache."""

import sqlite3

from stages.model.facts import Facts
from stages.store.cache.tiers import Address


def add(db: sqlite3.Connection, address: Address, facts: Facts) -> None:
    source, key, fetched, *place = address
    latest = db.execute(
        "select stamp, fetched, seq from answers where key = ? and source = ? and is_current", (key, source)
    ).fetchone()
    # The source's own stamp, then the time of fetching, says which version is current.
    is_current = latest is None or (facts.stamp, fetched) > latest[:2]
    added = db.execute(
        "insert into answers (source, key, fetched, stamp, entity, subject, mark, title, is_current,"
        " pack, frame, line) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict do nothing",
        (
            source,
            key,
            fetched,
            facts.stamp,
            facts.entity,
            facts.subject,
            facts.mark,
            facts.title,
            is_current,
            *place,
        ),
    )
    if not added.rowcount:
        return
    if latest and is_current:
        db.execute("update answers set is_current = 0 where seq = ?", latest[2:])
    if facts.tags:
        db.executemany(
            "insert or ignore into tags values (?, ?)", ((tag, added.lastrowid) for tag in facts.tags)
        )


def remove(db: sqlite3.Connection, address: Address) -> None:
    """The next best version becomes current, under a new `seq` so that load takes it up."""
    source, key, fetched = address[:3]
    gone = db.execute(
        "delete from answers where key = ? and source = ? and fetched = ? returning seq",
        (key, source, fetched),
    ).fetchall()
    db.executemany("delete from tags where seq = ?", gone)
    db.execute("update listed set is_open = 1 where key = ?", (key,))
    best = db.execute(
        "select seq, is_current from answers where key = ? and source = ? order by stamp desc, fetched desc",
        (key, source),
    ).fetchone()
    if best and not best[1]:
        [(seq,)] = db.execute("update sqlite_sequence set seq = seq + 1 where name = 'answers' returning seq")
        db.execute("update answers set is_current = 1, seq = ? where seq = ?", (seq, best[0]))
        db.execute("update tags set seq = ? where seq = ?", (seq, best[0]))
