"""Records that something names and no listing covers: listed DOIs, editions, and cited works."""

import sqlite3
from collections.abc import Iterator
from itertools import chain, islice

from stages.model.identifiers import scheme_of
from stages.store import clock, sql
from stages.store.scope import Scope
from stages.store.session import Session
from stages.store.worklists import Wanted

SQL = sql.Statements(__file__)
_DOI_SOURCES = ("crossref", "openalex")
_CITED_SHOWN = 10_000  # beyond `fetch_top`; the table `missing_cited` ranks them all


def listed_dois(session: Session, scope: Scope) -> Iterator[Wanted]:
    now = clock.now()
    for name, dois in scope.dois.items():
        for source in _DOI_SOURCES:
            for doi, standing in session.ledger.standings(source, dois).items():
                if standing.is_wanted(now):
                    yield Wanted(source, doi, "in your list", name, "", standing.token)


def missing_editions(session: Session, corpus: sqlite3.Connection, scope: Scope) -> Iterator[Wanted]:
    """Open Library's edition of each book, and then the work and the authors that it names."""
    ledger, now = session.ledger, clock.now()
    listed = (
        (isbn, "in your list", target.key, None)
        for target in scope.targets
        if target.kind == "book"
        for isbn in target.numbers
    )
    seen = set()
    for key, reason, own_scope, year in chain(
        listed, corpus.execute(SQL["editions"]), corpus.execute(SQL["needs"])
    ):
        if key not in seen and not scope.has_dropped(own_scope or "", str(year or "")):
            seen.add(key)
            standing = ledger.standing("openlibrary", key)
            if standing.is_wanted(now) and not (
                scheme_of(key) == "isbn" and ledger.value(SQL["has_edition"], key)
            ):
                yield Wanted("openlibrary", key, reason, own_scope or "", str(year or ""), standing.token)


def most_cited(session: Session, corpus: sqlite3.Connection) -> Iterator[Wanted]:
    lines = (
        line for target, votes in corpus.execute(SQL["cited"]) if (line := _cited(session, target, votes))
    )
    return islice(lines, session.settings.cited.fetch_top + _CITED_SHOWN)


def _cited(session: Session, target: str, votes: int) -> Wanted | None:
    """Each source in turn: a DOI of another agency may still be in OpenAlex."""
    now = clock.now()
    sources = _DOI_SOURCES if scheme_of(target) == "doi" else ("openalex",)
    standings = {s: session.ledger.standing(s, target) for s in sources if session.settings.is_enabled(s)}
    if any(standing.is_cached or standing.prime for standing in standings.values()):
        return None  # excluded by a rule, or not loaded yet
    for source, standing in standings.items():
        if standing.is_wanted(now):
            return Wanted(source, target, f"cited by {votes}", "", "", standing.token)
    return None
