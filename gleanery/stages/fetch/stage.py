"""The fetch stage: the sources side by side, each through its lines of the worklists."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from gleanery.http.batches import Finder
from gleanery.http.services import Services
from gleanery.http.threads import run_in_threads
from gleanery.model.errors import SettingsError
from gleanery.model.problems import Report, some_of
from gleanery.model.searches import is_search
from gleanery.model.selection import OPTIONAL_WORKLISTS, WORKLISTS, Selection
from gleanery.stages.fetch.acquire import acquire
from gleanery.stages.fetch.drain import Drain
from gleanery.store import worklists
from gleanery.store.collection_state import CollectionState, collection_states
from gleanery.store.progress import progress_bar
from gleanery.store.scope import resolve_scope
from gleanery.store.session import Session
from gleanery.store.worklists import Wanted

_FIRST = [name for name in WORKLISTS if name not in OPTIONAL_WORKLISTS]


def _was_asked_for(worklist: str, line: Wanted) -> bool:
    if worklist == "books":
        return bool(line.journal) and not line.reason.startswith("edition of")
    return worklist != "parity"


# This hook runs after each pass over the worklists, and sets `report.has_changed` if it gives load something
# to do.
Conclude = Callable[[CollectionState[Any], Report], None]


class Fetch:
    """The fetch stage of one run. It can run again after each load, to follow what that load found."""

    def __init__(
        self, session: Session, services: Services, conclude: Conclude, selection: Selection
    ) -> None:
        self._session = session
        self._deadline = services.deadline
        self._conclude = conclude
        self._selection = selection
        self._collections = collection_states(session, selection)
        finders: dict[str, Finder | None] = {
            source: finder for source, finder in services.enabled.items() if selection.takes_source(source)
        }
        for collection in self._collections:
            with suppress(SettingsError):  # a missing key, which extract reports and `run` counts
                finders[collection.source] = services.of_collection(collection)
        self._drains = [Drain(session, source, finder) for source, finder in finders.items() if finder]
        self._sources = {drain.source for drain in self._drains}
        self._cited: set[str] = set()
        self.may_have_found = False  # by a search in the last pass, whose results the next worklist judges
        self._left: dict[str, int] = {}  # lines that were not reached, by source
        self._sources_in: dict[str, set[str]] = {}  # the sources that have lines, by worklist
        self._journals: set[str] = set()
        if selection.journals:
            self._journals = {journal.key for journal in resolve_scope(session).selected(selection)}

    @property
    def answers(self) -> int:
        return sum(drain.counts.total() - drain.counts["failed"] for drain in self._drains)

    def run(self) -> Report:
        report, answers = Report(), self.answers
        before = {drain.source: drain.counts.copy() for drain in self._drains}
        self._sources_in = {name: {line.source for line in self._read(name)} for name in WORKLISTS}
        self._cited = acquire(self._session, lambda name: self._selected(name, self._sources))
        run_in_threads(self._deadline, self._drain, self._drains, len(self._drains))
        self.may_have_found = self.answers > answers and any(map(is_search, self._cited))
        for drain in self._drains:
            self._report_unfinished(drain, report)
        for collection in self._collections:
            if collection.source not in self._sources and next(
                self._lines(collection.source, ["collections"]), None
            ):
                report.failure(
                    f"fetch:{collection.name}:key",
                    f"{collection.name}: nothing can be fetched without its key.",
                )
            self._conclude(collection, report)
        for drain in self._drains:
            label, new = drain.finder.client.label, drain.counts - before[drain.source]
            report.counts.update({f"{what} at {label}": count for what, count in new.items()})
        return report

    def _read(self, name: str) -> Iterator[Wanted]:
        if self._selection.takes_worklist(name):
            yield from worklists.read(self._session.workspace.worklists, name)

    def _selected(self, name: str, sources: set[str]) -> Iterator[Wanted]:
        selection = self._selection
        for line in self._read(name) if sources & self._sources_in[name] else ():
            if line.source in sources and selection.takes_line(
                self._journals, line.source, line.journal, line.year
            ):
                yield line

    def _lines(self, source: str, names: list[str]) -> Iterator[Wanted]:
        for name in names:
            yield from (
                line for line in self._selected(name, {source}) if name != "cited" or line.key in self._cited
            )

    def _drain(self, drain: Drain) -> None:
        left = self._work_through(drain, _FIRST)
        unanswered = dict(drain.unanswered)
        if not left:
            self._work_through(drain, [name for name in WORKLISTS if name in OPTIONAL_WORKLISTS])
            drain.unanswered = unanswered  # a failed optional line leaves nothing in scope missing
        self._left[drain.source] = left
        self._note_progress(drain, left + len(unanswered))

    def _report_unfinished(self, drain: Drain, report: Report) -> None:
        """Report a source that stopped, and the records that the user asked for and it did not give."""
        client = drain.finder.client
        label = client.label
        if left := self._left.get(drain.source):
            report.failure(
                f"fetch:{drain.source}:stopped",
                f"{label}: {left:,} records wait for the next run, because {client.health.stopped}. "
                "What did arrive is kept.",
            )
        if keys := sorted(self._asked_for(drain)):
            report.shortfall(
                f"fetch:{drain.source}",
                f"{label} did not give {some_of(keys)} ({drain.unanswered[keys[0]]}). The next run asks again.",
                len(keys),
            )

    def _asked_for(self, drain: Drain) -> set[str]:
        """Return the unanswered keys, less those that would only be a second source's copy."""
        ledger, keys = self._session.ledger, set()
        for name in _FIRST if drain.unanswered else ():
            for line in self._lines(drain.source, [name]):
                others = self._session.sources.doi_services if name == "dois" else ()
                if (
                    line.key in drain.unanswered
                    and _was_asked_for(name, line)
                    and not any(ledger.lookup(other, line.key).is_cached for other in others)
                ):
                    keys.add(line.key)
        return keys

    def _work_through(self, drain: Drain, names: list[str]) -> int:
        """Fetch a source's lines of these worklists, and return how many were not reached."""
        left = sum(1 for _ in self._lines(drain.source, names))
        if not left:
            return 0
        lock, noted = threading.Lock(), 0.0

        def done(count: int) -> None:
            nonlocal left, noted
            with lock:
                left -= count
                bar.update(count)
                if time.monotonic() > noted + 1:
                    noted = time.monotonic()
                    self._note_progress(drain, left)

        with progress_bar(self._session, f"Fetching from {drain.finder.client.label}", left) as bar:
            drain.run(lambda: self._lines(drain.source, names), done, force=self._selection.force)
        return left

    def _note_progress(self, drain: Drain, waiting: int) -> None:
        with self._session.ledger.writing() as db:
            db.execute(
                "insert into progress values (?1, ?2, ?3)"
                " on conflict do update set waiting = ?2, per_second = coalesce(?3, per_second)",
                (drain.source, waiting, drain.per_second),
            )
