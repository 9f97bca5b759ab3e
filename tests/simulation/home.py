"""One workspace, with the checks that follow every command run in it."""

import time
from contextlib import contextmanager
from random import Random

from tests.simulation.checks import Checks, Violation, require_none, require_same_views
from tests.simulation.disk import Disk
from tests.simulation.machine import CRASHED, KILLED, Machine
from tests.simulation.payments import Payments
from tests.simulation.truth import Truth
from tests.simulation.voices import hear_status, require_agreement
from tests.support.workspace import Workspace

DAILY, REBUILD, VERIFY = ("daily",), ("rebuild",), ("verify",)
_ALL_VOICES = 0.04  # the share of hearings that take in the report, which costs as much as a run


class Home:
    def __init__(self, path, world, clock, outcome):
        self.path, self._world, self._clock, self._outcome = path, world, clock, outcome
        self._workspace = Workspace(path, world.sandbox)
        self._workspace.write("journals.csv", "issn,title\n")
        self._machine, self._sampler = Machine(self._workspace), Random(path.name)
        self.disk = Disk(path, world.secrets)
        self.checks = Checks(world, self.disk, clock)
        self._payments = Payments(world, clock)
        self.truth = Truth(world, self.disk, clock)
        self.is_damaged = False
        self.verdict = None  # that of the last daily run, if it ended

    @property
    def is_complete(self):
        return bool(self.verdict) and self.verdict.word == "complete"

    def run(self, command, mishap=None, share=0.0, weather=None):
        """Run a command and check what it left. `share` says how far through it the mishap strikes."""
        world, outcome = self._world, self._outcome
        if command != REBUILD:  # it is held against a corpus that was loaded from the lists as they are
            world.write(self._workspace)
        before = world.holdings()
        with until_quiet(world.sandbox):
            ending = self._perform(command, mishap, share)
        faults = [*(weather.clear() if weather else ()), *([mishap] if ending.struck else ())]
        for kind in faults:
            outcome.note(kind)
        outcome.statuses[ending.status] += 1
        outcome.story.append(f"day {outcome.days}: {command[0]} {ending.status}\n{ending.output}")
        allowed = {0, 3, CRASHED, KILLED}
        # A rebuild refuses to shrink the corpus.
        if (mishap == "full disk" and ending.struck) or (self.is_damaged and command == REBUILD):
            allowed.add(1)
        if command[0] == "import" and "Nothing is in scope" in ending.output:  # no list has an identifier
            allowed.add(2)
        if ending.status not in allowed or "gleanery.log has the details" in ending.output:
            raise Violation("ends cleanly", f"{command[0]} ended with {ending.status}")
        require_none("ends cleanly", "the sandbox failed", world.sandbox.errors)
        after = world.holdings()
        cached = self.checks.cached
        with self.disk.reading():
            if command == DAILY and ending.status in (0, 3):
                self._judge_daily(ending, before, after)
            else:
                if command == DAILY:
                    self.verdict = None
                    self.truth.after_stopped_daily(before, after)
                self._note_acceptance(command, ending)
                self.truth.hold_to(self._hear())
            self.checks.nothing_is_lost(after)
        self._payments.check(cached, self.checks.cached, not faults and not self.is_damaged)
        new = self.checks.cached.keys() - cached.keys()
        outcome.reached["searches for works"] += sum(key.startswith("search:") for _, key, _ in new)
        outcome.reached["records imported"] += len(new) * (command[0] == "import")
        self.checks.limits_are_kept()
        self._clock.wait(60)
        return ending.status

    def ask(self, all_voices=False):
        """Ask for the verdict between two runs, with the lists as they now stand."""
        self._world.write(self._workspace)
        self.truth.hold_to(self._hear(all_voices))

    def follow(self, followers, compare=False):
        """Bring the downstream copies up to date, and `compare` each with a full export."""
        for each in followers if self.disk.rows("corpus") is not None else ():
            if each.follow(self._workspace) is not None and compare:
                require_none("a copy can follow", "it differs", each.differences(self._workspace))

    def rebuild(self, from_nothing, is_level, mishap=None, share=0.0):
        """`is_level`: the corpus has loaded all that is cached, so a rebuild must equal it."""
        lived = self._views() if is_level and not self.is_damaged else None
        if from_nothing:
            self.disk.lose_state()
        if self.run(REBUILD, mishap, share) in (0, 3) and lived:
            require_same_views(lived, self._views())

    def _judge_daily(self, ending, before, after):
        self.verdict = self._hear()
        self._outcome.verdicts[self.verdict.heading] += 1
        require_agreement(self.verdict, ending, self._world.notifies_always)
        self.truth.after_daily(self.verdict, ending.status, before, after)

    def _note_acceptance(self, command, ending):
        if command == ("accept",):
            self.truth.accept(ending.output)
            self._world.lists.accept()

    def _hear(self, all_voices=False):
        is_full = (self._sampler.random() < _ALL_VOICES or all_voices) and self.disk.rows(
            "corpus"
        ) is not None
        return hear_status(self._workspace, self.path.parent if is_full else None)

    def _perform(self, command, mishap, share):
        machine = self._machine
        if mishap == "overlapping run":
            ending, rivals = machine.overlap(command, share)
            self._outcome.statuses.update(rival.status for rival in rivals)
            require_none(
                "ends cleanly", "a second run was let in", [each for each in rivals if each.status != 75]
            )
            return ending
        if mishap:
            return {"crash": machine.crash, "full disk": machine.fill_disk, "kill -9": machine.kill}[mishap](
                command, share
            )
        return machine.run(command)

    def _views(self):
        [names] = self.disk.rows("corpus", "select name from sqlite_master where type = 'view'")
        return dict(
            zip(names, self.disk.rows("corpus", *(f"select * from {n}" for (n,) in names)), strict=True)
        )


@contextmanager
def until_quiet(sandbox):
    """Wait afterwards for the block's own connections: a dead run's last request may still be being answered."""
    connections = sandbox._server.connections
    earlier = connections.copy()
    yield
    for _ in range(200):
        if connections.copy() <= earlier:
            return
        time.sleep(0.0005)
