"""Writes down how lookups ended: data first, checkpoint second."""

from collections import Counter
from collections.abc import Sequence
from typing import assert_never

from gleanery import clock
from gleanery.model.identifiers import Scheme, scheme_of
from gleanery.model.outcomes import Absent, Failed, Found, Outcome
from gleanery.store.entries import Aliased, Entry, IsbnAliased, IsbnMissed, Missed
from gleanery.store.session import Session


def keep_outcomes(session: Session, source: str, outcomes: Sequence[Outcome]) -> Counter[str]:
    records, failures = [], {}
    entries: list[Entry] = []
    for outcome in outcomes:
        match outcome:
            case Found(key, body, alias_target):
                records.append((alias_target or key, body))
                if alias_target:
                    entries.append(
                        (IsbnAliased if scheme_of(key) is Scheme.ISBN else Aliased)(
                            source, key, alias_target, clock.now()
                        )
                    )
            case Absent(key):
                entries.append(
                    (IsbnMissed if scheme_of(key) is Scheme.ISBN else Missed)(source, key, clock.now())
                )
            case Failed(key, reason):
                failures[key] = reason
            case _:
                assert_never(outcome)
    new = session.keep(source, records) if records else 0
    session.ledger.record(sorted(entries, key=lambda entry: entry.folder))
    session.ledger.note_failures(source, (outcome.key for outcome in outcomes), failures)
    absent = len(outcomes) - len(records) - len(failures)
    return Counter(fetched=new, unchanged=len(records) - new, absent=absent, failed=len(failures))
