"""What the records already held call for: their twin at the other source, a refresh, a repair."""

import sqlite3
from collections.abc import Iterator
from itertools import chain

from stages.model.collections import is_collection
from stages.model.identifiers import scheme_of
from stages.model.moments import add_days
from stages.store import clock, sql
from stages.store.session import Session
from stages.store.worklists import Wanted

SQL = sql.Statements(__file__)


def missing_across_sources(session: Session, corpus: sqlite3.Connection) -> Iterator[Wanted]:
    now = clock.now()
    for doi, has_crossref, journal, year in corpus.execute(SQL["one_sided"]):
        source, reason = (
            ("openalex", "only at Crossref") if has_crossref else ("crossref", "not from Crossref")
        )
        standing = session.ledger.standing(source, doi)
        if standing.is_wanted(now):
            yield Wanted(source, doi, reason, journal or "", str(year or ""), standing.token)


def stale(session: Session, corpus: sqlite3.Connection) -> Iterator[Wanted]:
    """Oldest first, the records that no free feed of changes covers."""
    ledger = session.ledger
    before = add_days(clock.now(), 1 - max(1, session.settings.openalex.refresh_days))
    unlisted = (("crossref", doi) for (doi,) in corpus.execute(SQL["unlisted"]))
    for source, key in chain(ledger.db.execute(SQL["stale"], (before,)), unlisted):
        standing = ledger.standing(source, key)
        if standing.is_cached and not standing.prime and standing.last_asked < before:
            for journal, year in corpus.execute(SQL["kept"], (key,)).fetchall():
                yield Wanted(source, key, "old", journal or "", str(year or ""), standing.token)


def moved_at_openalex(session: Session, corpus: sqlite3.Connection) -> Iterator[Wanted]:
    """A merged work may simply answer 404. Its DOI then leads to the survivor."""
    for key, doi, denied in session.ledger.rows(SQL["denied"]):
        standing = session.ledger.standing("openalex", doi)
        if standing.last_asked < denied:
            for journal, year in corpus.execute(SQL["kept"], (key,)).fetchall():
                yield Wanted(
                    "openalex", doi, f"{key} is gone", journal or "", str(year or ""), standing.token
                )


def lost(session: Session) -> Iterator[Wanted]:
    for source, key, at in session.ledger.rows(
        "select source, key, max(at) from losses where was_current group by 1, 2"
    ):
        standing = session.ledger.standing(source, key)
        # Records of journals, and searches, are extract's to ask for again.
        is_work = scheme_of(key) in ("doi", "openalex", "openlibrary") and key[0] != "S"
        if standing.last_asked < at and (is_work or is_collection(source)):
            yield Wanted(source, key, "damaged", last_answer=standing.token)
