"""Records that something names and no listing covers: listed identifiers, and cited works."""

import sqlite3
from collections.abc import Iterator
from itertools import islice

from gleanery import clock
from gleanery.model.identifiers import Scheme, scheme_of
from gleanery.model.list_entries import ListEntry
from gleanery.stages.worklist.dois import lookups_of, still_to_ask
from gleanery.store.entries import Aliased
from gleanery.store.lookup_state import LookupState
from gleanery.store.scope import Scope
from gleanery.store.session import Session
from gleanery.store.worklists import Wanted

_CITED_SHOWN = 10_000  # beyond `fetch_top`; the table `missing_cited` ranks them all
_HOLDER = (
    "select min(key) from tags cross join answers using (seq) where tag = ? and source = ? and is_current"
)


def listed_dois(session: Session, scope: Scope) -> Iterator[Wanted]:
    for name, dois in scope.dois.items():
        for doi, lookups in lookups_of(session, dois):
            for source, lookup in still_to_ask(lookups):
                yield Wanted(source, doi, "in your list", name, "", lookup.token)


def unknown_dois(session: Session, scope: Scope) -> Iterator[Wanted]:
    """Yield the listed DOIs that every source has denied."""
    for name, dois in scope.dois.items():
        for doi, lookups in lookups_of(session, dois):
            if _is_denied(lookups):
                yield Wanted("", doi, "no source knows it", name)


def listed_numbers(session: Session) -> Iterator[Wanted]:
    """Yield the PMIDs and ISBNs of the entries that have no DOI, unless a cached record bears them."""
    now = clock.now()
    for name, key, _, lookups in _numbers(session):
        for source, lookup in lookups.items():
            if not lookup.is_wanted(now):
                continue
            if not (holder := session.ledger.value(_HOLDER, key, source)):
                yield Wanted(source, key, "in your list", name, "", lookup.token)
            elif scheme_of(key) is Scheme.PMID:  # load knows a PMID's work only by this alias
                session.ledger.record([Aliased(source, key, holder, now)])


def unknown_numbers(session: Session) -> Iterator[Wanted]:
    """Yield the PMIDs and ISBNs that every source has denied, and that no title makes up for."""
    for name, key, entry, lookups in _numbers(session):
        if not entry.id and _is_denied(lookups):
            yield Wanted("", key, "no source knows it", name)


def _numbers(session: Session) -> Iterator[tuple[str, str, ListEntry, dict[str, LookupState]]]:
    for name, entries in session.lists.entries.items():
        for key, entry in {entry.identifier: entry for entry in entries}.items():
            if key and scheme_of(key) is not Scheme.DOI:
                sources = filter(session.settings.is_enabled, session.sources.finding(key))
                yield name, key, entry, {source: session.ledger.lookup(source, key) for source in sources}


def _is_denied(lookups: dict[str, LookupState]) -> bool:
    return bool(lookups) and all(each.misses and not each.is_found for each in lookups.values())


def most_cited(session: Session, corpus: sqlite3.Connection) -> Iterator[Wanted]:
    return islice(_cited(session, corpus), session.settings.cited.fetch_top + _CITED_SHOWN)


def _cited(session: Session, corpus: sqlite3.Connection) -> Iterator[Wanted]:
    """Yield the works that are cited and not held, the most cited first.

    Each source is asked in turn, until one has the work.
    """
    rows = corpus.execute("select target, votes from enrich_wanted order by votes desc, target")
    while votes := dict(rows.fetchmany(1000)):
        known = dict(lookups_of(session, [target for target in votes if scheme_of(target) is Scheme.DOI]))
        at_index = session.ledger.lookups(session.sources.index, votes.keys() - known.keys())
        for target, count in votes.items():
            lookups = known[target] if target in known else {session.sources.index: at_index[target]}
            # A work that is cached was excluded by a rule, or is not loaded yet.
            if not any(lookup.is_found for lookup in lookups.values()):
                for source, lookup in still_to_ask(lookups)[:1]:
                    yield Wanted(source, target, f"cited by {count}", "", "", lookup.token)
