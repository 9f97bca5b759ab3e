"""The worklist stage."""

from collections.abc import Iterable, Iterator
from itertools import chain

from stages.model.problems import Report
from stages.model.selection import Selection
from stages.store import worklists
from stages.store.corpus import corpus_or_empty
from stages.store.scope import resolve_scope
from stages.store.session import Session
from stages.store.worklists import Wanted
from stages.worklist import held
from stages.worklist.listed import ListedWorks


def write_worklists(session: Session, selection: Selection) -> Report:
    journals = resolve_scope(session).selected(selection)
    keys = {journal.key for journal in journals}
    listed = ListedWorks(session, selection, journals)
    report = Report()
    with corpus_or_empty(session.workspace) as corpus:
        questions: dict[str, Iterable[Wanted]] = {
            "journals": chain.from_iterable(map(listed.missing, journals)),
            "repairs": held.lost(session),
            "parity": chain(
                chain.from_iterable(map(listed.missing_at_openalex, journals)),
                (line for line in held.missing_across_sources(session, corpus) if not listed.covers(line)),
                held.moved_at_openalex(session, corpus),
            ),
            "refresh": held.stale_at_openalex(session, corpus),
        }
        for name, lines in questions.items():
            chosen = (
                line
                for line in lines
                if session.settings.is_enabled(line.source)
                and selection.takes_line(keys, line.source, line.journal, line.year)
            )
            count = worklists.write(session.workspace.worklists, name, _failed_last(session, chosen))
            report.counts[f"in {name}.tsv"] = count
    return report


def _failed_last(session: Session, lines: Iterable[Wanted]) -> Iterator[Wanted]:
    """A few records that always fail look like an outage, which must not stop the rest."""
    failed, last = set(session.ledger.rows("select source, key from failures")), []
    for line in lines:
        if line[:2] in failed:
            last.append(line)
        else:
            yield line
    yield from last
