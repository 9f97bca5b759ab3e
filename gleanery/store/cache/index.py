"""The rows that the ledger keeps for the cache."""

import sqlite3

from gleanery.model.facts import Facts
from gleanery.store import sql, timeline
from gleanery.store.cache.pack_index import Frame
from gleanery.store.cache.tiers import Address

_INSERT = """
insert into answers (
    source, key, sequence, answered, pack, frame, line,
    fetched, modified, entity, subject, version_token, title, is_current
) values (?1, ?2, ?3, ?3, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""
_ANY_HELD = "select 1 from json_each(?) as asked cross join answers on answers.key = asked.value limit 1"


def add(db: sqlite3.Connection, address: Address, fetched: str, facts: Facts) -> None:
    """Index an answer. If it is already indexed in the working tier, move it to its place in a pack."""
    versions = db.execute(
        "select modified, sequence, seq, pack from answers where key = ? and source = ?",
        (address.key, address.source),
    ).fetchall()
    for _, sequence, seq, pack in versions:
        if sequence == address.sequence:
            if pack is None and address.pack is not None:
                db.execute(
                    "update answers set pack = ?, frame = ?, line = ? where seq = ?", (*address[3:], seq)
                )
                _count(db, address.pack, 1)
            return
    # The source's modified time, then the sequence number, says which version is current.
    current = max(versions, default=None)
    is_current = current is None or (facts.modified, address.sequence) > current[:2]
    described = (fetched, facts.modified, facts.entity, facts.subject, facts.version_token, facts.title)
    seq = db.execute(_INSERT, (*address, *described, is_current)).lastrowid
    _count(db, address.pack, 1)
    timeline.note(db, [(address.sequence, fetched)])
    if current and is_current:
        db.execute("update answers set is_current = 0 where seq = ?", (current[2],))
    if facts.tags:
        db.executemany("insert or ignore into tags values (?, ?)", ((tag, seq) for tag in facts.tags))


def add_if_all_new(db: sqlite3.Connection, pack: int, frame: Frame) -> bool:
    """Index a frame that holds only first versions, and say whether it was such a frame.

    That needs two statements, where `add` runs three for each record.
    """
    keys = {record.facts.key for record in frame.records}
    if len(keys) < len(frame.records) or sql.value(db, _ANY_HELD, sql.json_list(keys)):
        return False
    db.executemany(
        _INSERT,
        [
            (
                r.source,
                f.key,
                r.sequence,
                pack,
                frame.offset,
                line,
                r.fetched,
                f.modified,
                str(f.entity),
                f.subject,
                f.version_token,
                f.title,
                1,
            )
            for line, r in enumerate(frame.records)
            for f in (r.facts,)
        ],
    )
    db.executemany(
        "insert or ignore into tags select ?, seq from answers where key = ?",
        [(tag, record.facts.key) for record in frame.records for tag in record.facts.tags],
    )
    _count(db, pack, len(keys))
    timeline.note(db, ((record.sequence, record.fetched) for record in frame.records))
    return True


def remove(db: sqlite3.Connection, address: Address) -> None:
    """Remove an answer from the index.

    The next best version becomes current, under a new `seq` so that load sees it.
    """
    source, key, sequence = address[:3]
    for seq, subject, pack in db.execute(
        "delete from answers where key = ? and source = ? and sequence = ? returning seq, subject, pack",
        (key, source, sequence),
    ).fetchall():
        db.execute("delete from tags where seq = ?", (seq,))
        db.execute("update listed set is_open = 1 where key in (?, ?)", (key, subject))
        _count(db, pack, -1)
    best = db.execute(
        "select seq, is_current from answers where key = ? and source = ? order by modified desc, sequence desc",
        (key, source),
    ).fetchone()
    if best and not best[1]:
        [(seq,)] = db.execute("update sqlite_sequence set seq = seq + 1 where name = 'answers' returning seq")
        db.execute("update answers set is_current = 1, seq = ? where seq = ?", (seq, best[0]))
        db.execute("update tags set seq = ? where seq = ?", (seq, best[0]))


def unpack(db: sqlite3.Connection, address: Address) -> None:
    """Read this answer from the working tier again."""
    db.execute(
        "update answers set pack = null, frame = null, line = null where source = ? and key = ? and sequence = ?",
        address[:3],
    )
    _count(db, address.pack, -1)


def cancel_losses(db: sqlite3.Connection) -> None:
    """Cancel the losses of answers that are held again, as after a restore, so that none is fetched twice."""
    db.execute(
        "delete from losses where exists (select 1 from answers as a"
        " where (a.key, a.source, a.sequence) = (losses.key, losses.source, losses.answer))"
    )


def _count(db: sqlite3.Connection, pack: int | None, records: int) -> None:
    if pack is not None:
        db.execute("update packs set records = records + ? where id = ?", (records, pack))
