"""One seed's life: weeks of churn and faults, then calm, with the checks after every run."""

import os
import shutil
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from unittest.mock import patch

from stages.remote.shift import Shift
from stages.sandbox.app import Sandbox
from tests.simulation.checks import Checks, Violation, require_none, require_same_views
from tests.simulation.clock import DAY, HOUR, Clock
from tests.simulation.disk import Disk
from tests.simulation.faults import Weather
from tests.simulation.machine import CRASHED, KILLED, Machine
from tests.simulation.world import SOURCES, World
from tests.support.workspace import Workspace

DAILY = ("daily",)
_MISHAPS = {None: 78, "crash": 10, "full disk": 5, "overlapping run": 2, "kill -9": 5}
_DAYS_TO_SETTLE = 5  # a record that is listed and denied takes three
_PAST_EVERY_REFRESH = 420  # days: the longest wait before a question is asked again, and the largest skew
_SMALL = {
    "stages.remote.crossref._ROWS": 3,
    "stages.remote.openalex.api._PER_PAGE": 4,
    "stages.remote.openalex.api.OpenAlex.batch_size": 4,
    "stages.remote.client.MAX_REPLY_BYTES": 2**20,
    "stages.store.cache.frames.FRAME_RECORDS": 5,
}


@dataclass(frozen=True)
class Plan:
    seed: int
    days: int = 40  # of faults; the calm ones follow
    kills: bool = False
    sources: tuple[str, ...] = ()  # by default, the seed draws some
    only: tuple[str, ...] = ()  # faults that strike every day, in place of all the others
    threads: int = 0  # for each source; by default, the seed draws that

    def __str__(self):
        options = [f"--seed {self.seed} --life {self.days} --kills {int(self.kills)}"]
        options += [f"--source {name}" for name in self.sources] + [f"--only '{kind}'" for kind in self.only]
        return f"python -m tests.simulation {' '.join(options)}"


@dataclass
class Outcome:
    days: int = 0
    faults: Counter = field(default_factory=Counter)
    statuses: Counter = field(default_factory=Counter)
    story: list = field(default_factory=list)
    violation: Violation | None = None


def simulate(plan, folder=None):
    """With a `folder`, the workspace is left there."""
    outcome, random = Outcome(), Random(plan.seed)
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(_scratch()))
        for name, value in _SMALL.items():
            stack.enter_context(patch(name, value))
        threads = random.choice([1, 1, 1, 3])
        clock = stack.enter_context(Clock().installed())
        stack.enter_context(_threads(plan.threads or threads))
        sandbox = stack.enter_context(Sandbox())
        names = plan.sources or random.sample(list(SOURCES), random.choice([1, 1, 1, 2, 2, 3]))
        outcome.story.append(f"sources: {', '.join(names)}")
        try:
            Life(plan, World(sandbox, random, names), clock, random, folder, outcome).live()
        except Violation as violation:
            outcome.violation = violation
    return outcome


def _scratch():
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


@contextmanager
def _threads(count):
    """With one thread a source, its requests come in the same order on every replay."""
    real = Shift.side_by_side
    with patch.object(
        Shift, "side_by_side", lambda s, work, tasks, most: real(s, work, tasks, min(most, count))
    ):
        yield


class Life:
    def __init__(self, plan, world, clock, random, folder, outcome):
        self._plan, self._world, self._clock, self._random = plan, world, clock, random
        self._folder, self._outcome = folder, outcome
        self._move_into("lived")
        self._is_damaged = False

    def _move_into(self, name):
        self._workspace = Workspace(self._folder / name, self._world.sandbox)
        self._workspace.write("journals.csv", "issn,title\n")
        self._machine = Machine(self._workspace)
        self._disk = Disk(self._workspace.path, self._world.secrets)
        self._checks = Checks(self._world, self._disk, self._clock)

    def live(self):
        for day in range(self._plan.days):
            # Its own generator, so that a race on one day does not change the draws of the next.
            self._random = Random(f"{self._plan.seed} {day}")
            self._troubled_day()
        self._calm()

    def _dawn(self, days=1):
        self._clock.next_morning(days)
        self._outcome.days += 1

    def _note(self, fault):
        self._outcome.faults[fault] += 1
        self._outcome.story.append(f"day {self._outcome.days}: {fault}")

    def _troubled_day(self):
        random, world, only = self._random, self._world, self._plan.only

        def happens(chance):
            return random.random() < chance and not only

        self._dawn(random.choice([3, 10, 35]) if happens(0.08) else 1)
        if happens(0.3 if self._clock.skew else 0.04):
            self._clock.skew = (
                0 if self._clock.skew else random.choice([-40 * DAY, -3 * DAY, -HOUR, 2 * DAY, 40 * DAY])
            )
            self._note("clock jump")
        for source in world.sources.values():
            for _ in range(6 if only else random.choice([0, 0, 0, 1, 1, 2, 5])):
                source.churn(Random(random.random()))
            if happens(0.04):
                source.rescope(random)
                self._note("change of scope")
        if marc := world.sources.get("marc"):
            marc.is_cut = happens(0.1)
            if marc.is_cut:
                self._note("cut export")
        if happens(0.03) and self._disk.damage(Random(random.random())):
            self._is_damaged = True
            self._note("damaged cache file")
        self._clock.wait(600)
        weather = Weather(world, self._clock, Random(random.random()))
        weather.brew(only)
        status = self._run(DAILY, self._mishap(), weather)
        if happens(0.05):
            self._run(("archive",), self._mishap(odds=4))
        elif happens(0.03):
            self._rebuild(self._mishap(odds=4), random.random() < 0.5, is_level=status in (0, 3))

    def _mishap(self, odds=1):
        if self._plan.only:
            return next((kind for kind in self._plan.only if kind in _MISHAPS), None)
        [kind] = self._random.choices(list(_MISHAPS), [w * odds if k else w for k, w in _MISHAPS.items()])
        return "crash" if kind == "kill -9" and not self._plan.kills else kind

    def _run(self, command, mishap=None, weather=None):
        world, share = self._world, self._random.random()
        if command != ("rebuild",):  # it is held against a corpus that was loaded from the lists as they are
            world.write(self._workspace)
        before = world.holdings()
        ending = self._perform(command, mishap, share)
        self._await_quiet()
        for kind in [*(weather.clear() if weather else ()), *([mishap] if ending.struck else ())]:
            self._note(kind)
        self._outcome.statuses[ending.status] += 1
        self._outcome.story.append(f"day {self._outcome.days}: {command[0]} {ending.status}\n{ending.output}")
        allowed = {0, 3, CRASHED, KILLED}
        # A rebuild refuses to shrink the corpus, and `verify` exists to report damage.
        if (mishap == "full disk" and ending.struck) or (
            self._is_damaged and command[0] in ("rebuild", "verify")
        ):
            allowed.add(1)
        if ending.status not in allowed or "gleanery.log has the details" in ending.output:
            raise Violation("ends cleanly", f"{command[0]} ended with {ending.status}")
        require_none("ends cleanly", "the sandbox failed", world.sandbox.errors)
        after = world.holdings()
        if command == DAILY and ending.status == 0:
            self._checks.success_is_complete(before, after)
        self._checks.nothing_is_lost(after)
        self._checks.limits_are_kept()
        self._clock.wait(60)
        return ending.status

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

    def _await_quiet(self):
        """A dead run's last request may still be being answered."""
        for _ in range(200):
            if not self._world.sandbox._server.connections:
                return
            time.sleep(0.0005)

    def _views(self):
        [names] = self._disk.rows("corpus", "select name from sqlite_master where type = 'view'")
        return dict(
            zip(names, self._disk.rows("corpus", *(f"select * from {n}" for (n,) in names)), strict=True)
        )

    def _rebuild(self, mishap, from_nothing, is_level):
        """`is_level`: the corpus has loaded all that is cached, so a rebuild must equal it."""
        lived = self._views() if is_level and not self._is_damaged else None
        if from_nothing:
            shutil.rmtree(self._workspace.path / "state", ignore_errors=True)
        if self._run(("rebuild",), mishap) in (0, 3) and lived:
            require_same_views(lived, self._views())

    def _calm(self):
        self._clock.skew, self._world.credits = 0, 1000
        for source in self._world.sources.values():
            source.resume()
        if marc := self._world.sources.get("marc"):
            marc.is_cut = False
        if self._is_damaged:
            self._run(("verify", "--jobs", "1"))
            self._is_damaged = False
        self._settle(1)
        self._settle(_PAST_EVERY_REFRESH)
        self._rebuild(None, from_nothing=True, is_level=True)
        lived = self._checks
        self._move_into("untroubled")
        self._settle(1)
        lived.corpus_equals(self._disk)

    def _settle(self, after_days):
        for day in range(_DAYS_TO_SETTLE):
            self._dawn(1 if day else after_days)
            if self._run(DAILY) == 0:
                return
        raise Violation("converges", f"no status 0 in {_DAYS_TO_SETTLE} days without a fault")
