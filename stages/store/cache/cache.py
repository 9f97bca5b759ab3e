"""Puts answers into the cache, and keeps its index true."""

import threading
from collections.abc import Iterable
from itertools import islice

from stages.model.facts import Facts
from stages.model.jsonbytes import UNREADABLE
from stages.model.moments import moment, seconds_of
from stages.model.sources import SOURCES, same_but_for_volatile
from stages.store import clock
from stages.store.cache import index
from stages.store.cache.envelope import Answer, DamagedError
from stages.store.cache.tiers import ADDRESS, Address, Tiers
from stages.store.cache.working import WorkingTier
from stages.store.entries import Checked, Lost
from stages.store.files import replacing
from stages.store.ledger import Ledger
from stages.store.workspace import Workspace


class Cache:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace = workspace
        self._ledger = ledger
        self._lock = threading.Lock()
        self._is_sound = True
        self.tiers = Tiers(WorkingTier(workspace.cache / "working"))
        self.damage: list[str] = []  # found since the workspace was opened, for the run's report

    def put(self, source: str, answers: Iterable[tuple[str, bytes]]) -> int:
        """Keep each (key asked for, body) that says something new. Returns how many did."""
        with self._lock:
            self.mark_unindexed()
            was_sound, self._is_sound = self._is_sound, False
            fresh, confirmed = [], []
            described = [(SOURCES[source].describe(asked, body), body) for asked, body in answers]
            for facts, body in {facts.key: (facts, body) for facts, body in described}.values():
                if fetched := self._moment_if_new(source, facts, body):
                    fresh.append((Answer(source, facts.key, fetched, body), facts))
                else:
                    confirmed.append(Checked(source, facts.key, clock.now()))
            self.tiers.working.write(answer for answer, _ in fresh)
            with self._ledger.writing() as db:
                for answer, facts in fresh:
                    index.add(db, Address(*answer[:3], None, None, None), facts)
            self._is_sound = was_sound
            self._ledger.record(confirmed)
            return len(fresh)

    def _moment_if_new(self, source: str, facts: Facts, body: bytes) -> str | None:
        now = clock.now()
        versions = self._ledger.rows(
            f"select is_current, stamp, {ADDRESS} from answers where key = ? and source = ? order by fetched",
            facts.key,
            source,
        )
        if not versions:
            return now
        current = next(version for version in versions if version[0])
        rivals = [current] if facts.stamp >= current[1] else [current, versions[-1]]
        for address, old in self.tiers.read({Address(*rival[2:]) for rival in rivals}):
            if isinstance(old, DamagedError):
                self.lose([(address, str(old))])
            elif same_but_for_volatile(SOURCES[source], old, body):
                return None
        # Later than every other version, even if the clock has been set back.
        return max(now, moment(seconds_of(versions[-1][4]) + 0.0015))

    def lose(self, damaged: Iterable[tuple[Address, str]]) -> None:
        """Stop counting on damaged answers, and have them fetched again."""
        for address, reason in damaged:
            self._ledger.record([Lost(*address[:3], clock.now())])
            with self._ledger.writing() as db:
                index.remove(db, address)
            path = self.tiers.working.path(*address[:3])
            self.tiers.working.set_aside(path)
            self.damage.append(f"{path.relative_to(self._workspace.root)} ({address.key}): {reason}")

    def mark_unindexed(self) -> None:
        if not self._workspace.unindexed_marker.exists():
            with replacing(self._workspace.unindexed_marker) as partial:
                partial.touch()

    def recover(self) -> None:
        """Index the files that a killed run wrote and did not get to record."""
        working = self.tiers.working
        indexed = self._ledger.rows("select source, key, fetched from answers where pack is null")
        known = {working.path(*row) for row in indexed}
        unknown = (path for path in working.walk() if path not in known)
        while part := list(islice(unknown, 2000)):
            with self._ledger.writing() as db:
                for path in part:
                    try:
                        answer = working.read(path)
                        facts = SOURCES[answer.source].describe(answer.key, answer.body)
                    except (DamagedError, *UNREADABLE) as error:
                        working.set_aside(path)
                        self.damage.append(f"{path.relative_to(self._workspace.root)}: {error}")
                    else:
                        index.add(db, Address(*answer[:3], None, None, None), facts)

    def close(self) -> None:
        with self._lock:
            if self._is_sound:
                self._workspace.unindexed_marker.unlink(missing_ok=True)
