"""What the records already held call for: their twin at the other source, a refresh, a repair."""

import sqlite3
from collections.abc import Iterator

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


def stale_at_openalex(session: Session, corpus: sqlite3.Connection) -> Iterator[Wanted]:
    """Oldest first. OpenAlex has no free feed of changes."""
    now = clock.now()
    before = add_days(now, 1 - max(1, session.settings.openalex.refresh_days))
    for (key,) in session.ledger.db.execute(SQL["stale"], (before,)):
        for journal, year in corpus.execute(SQL["kept"], (key,)).fetchall():
            standing = session.ledger.standing("openalex", key)
            if not standing.prime and standing.last_asked < before:
                yield Wanted("openalex", key, "old", journal or "", str(year or ""), standing.token)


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
    for source, key, at in session.ledger.rows("select source, key, max(at) from losses group by 1, 2"):
        standing = session.ledger.standing(source, key)
        if standing.last_asked < at:
            yield Wanted(source, key, "damaged", last_answer=standing.token)
