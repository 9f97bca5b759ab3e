"""One seed's life: weeks of churn and faults, then calm, with the checks after every run."""

import os
import tempfile
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from unittest.mock import patch

from gleanery.sandbox.app import Sandbox
from tests.simulation.accidents import Accidents
from tests.simulation.checks import Violation
from tests.simulation.clock import DAY, HOUR, Clock
from tests.simulation.faults import Weather
from tests.simulation.features import features_in
from tests.simulation.home import DAILY, VERIFY, Home
from tests.simulation.libraries import Collection
from tests.simulation.migration import Migration
from tests.simulation.shortcuts import shipped_files_read_once
from tests.simulation.world import SOURCES, World
from tests.support.follower import Follower

MIGRATION = "folio"  # in place of sources: a life of pushes and prunes
_MISHAPS = {None: 78, "crash": 10, "full disk": 5, "overlapping run": 2, "kill -9": 5}
_EXTRAS = {"scopes": 0.25, "readings": 0.15}  # each with the share of seeds that have it
_DAYS_TO_SETTLE = 5  # a record that is listed and denied takes three
_PAST_EVERY_REFRESH = 370  # days: the longest wait before a question is asked again
_SMALL = {
    "gleanery.sources.crossref.api.PAGE_SIZE": 3,
    "gleanery.sources.openalex.api.PAGE_SIZE": 4,
    "gleanery.sources.openalex.api.OpenAlex.batch_size": 4,
    "gleanery.sources.openalex.api._MOST_PAGED": 8,
    "gleanery.stages.extract.years._PAGE": 4,
    "gleanery.stages.extract.years._MOST_AT_ONCE": 8,
    "gleanery.http.client.MAX_REPLY_BYTES": 2**20,
    "gleanery.store.cache.frames.FRAME_RECORDS": 5,
    # Other processes would escape the simulated clock and the machine's faults.
    "gleanery.workers.Workers.map": lambda _, work, tasks, **__: map(work, tasks),
}


@dataclass(frozen=True)
class Plan:
    seed: int
    days: int = 40  # of faults; the calm ones follow
    kills: bool = False
    sources: tuple[str, ...] = ()  # by default, the seed draws some
    only: tuple[str, ...] = ()  # faults that strike every day, in place of all the others
    threads: int = 0  # for each source; by default, the seed draws that
    accidents: bool = True  # whether anything befalls the user's lists, packs and manifests

    def __str__(self):
        options = [f"--seed {self.seed} --life {self.days} --kills {int(self.kills)}"]
        options += [f"--source {name}" for name in self.sources] + [f"--only '{kind}'" for kind in self.only]
        return f"python -m tests.simulation {' '.join(options)}"


@dataclass
class Outcome:
    days: int = 0
    faults: Counter = field(default_factory=Counter)
    statuses: Counter = field(default_factory=Counter)
    verdicts: Counter = field(default_factory=Counter)
    reached: Counter = field(default_factory=Counter)  # the features that the life put to work
    story: list = field(default_factory=list)
    violation: Violation | None = None

    def note(self, fault):
        self.faults[fault] += 1
        self.story.append(f"day {self.days}: {fault}")


def simulate(plan, folder=None):
    """With a `folder`, the workspace is left there."""
    outcome, random = Outcome(), Random(plan.seed)
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(_scratch()))
        for name, value in _SMALL.items():
            stack.enter_context(patch(name, value))
        stack.enter_context(shipped_files_read_once())
        threads = random.choice([1, 1, 1, 3])
        clock = stack.enter_context(Clock().installed())
        stack.enter_context(_threads(plan.threads or threads))
        sandbox = stack.enter_context(Sandbox())
        names = plan.sources or _draw_sources(plan.seed, random)
        outcome.story.append(f"sources: {', '.join(names)}")
        try:
            if MIGRATION in names:
                Migration(plan, sandbox, folder, outcome).live()
            else:
                Life(plan, World(sandbox, random, names), clock, folder, outcome).live()
        except Violation as violation:
            outcome.violation = violation
    return outcome


def _draw_sources(seed, random):
    """The extras go with any sources, and are drawn apart so that a seed keeps the rest of its world."""
    names = random.sample(
        [name for name in SOURCES if name not in _EXTRAS], random.choice([1, 1, 1, 2, 2, 3])
    )
    return names + [name for name, chance in _EXTRAS.items() if Random(f"{seed} {name}").random() < chance]


def _scratch():
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


@contextmanager
def _threads(count):
    """With one thread a source, its requests come in the same order on every replay."""
    with patch("gleanery.http.threads._MOST_THREADS", count):
        yield


class Life:
    def __init__(self, plan, world, clock, folder, outcome):
        self._plan, self._world, self._clock, self._folder, self._outcome = (
            plan,
            world,
            clock,
            folder,
            outcome,
        )
        home = Home(folder / "lived", world, clock, outcome)
        self._accidents = Accidents(home, world, clock, outcome, plan.only)
        names = [each.collection for each in world.sources.values() if isinstance(each, Collection)]
        self._followers = list(map(Follower, names))

    @property
    def _home(self):
        return self._accidents.home

    def live(self):
        for day in range(self._plan.days):
            # Its own generators, so that a race on one day does not change the draws of the next.
            self._troubled_day(Random(f"{self._plan.seed} {day}"), Random(f"{self._plan.seed} {day} at home"))
            self._home.follow(self._followers)
        self._calm()
        self._outcome.reached += features_in(self._home.disk)
        self._home.follow(self._followers, compare=True)

    def _dawn(self, days=1):
        self._clock.next_morning(days)
        self._outcome.days += 1

    def _troubled_day(self, random, at_home):
        world, only = self._world, self._plan.only

        def happens(chance):
            return random.random() < chance and not only

        self._dawn(random.choice([3, 10, 35]) if happens(0.08) else 1)
        if happens(0.3 if self._clock.skew else 0.04):
            self._clock.skew = (
                0
                if self._clock.skew
                else random.choice([-40 * DAY, -3 * DAY, -HOUR, 2 * DAY, 40 * DAY, 730 * DAY])
            )
            self._outcome.note("clock jump")
        for source in world.sources.values():
            for _ in range(6 if only else random.choice([0, 0, 0, 1, 1, 2, 5])):
                source.churn(Random(random.random()))
            if happens(0.12 if source.is_in_settings else 0.04):
                source.rescope(random)
                self._outcome.note("change of scope")
        if marc := world.sources.get("marc"):
            marc.is_cut = happens(0.1)
            if marc.is_cut:
                self._outcome.note("cut export")
        if happens(0.03) and self._home.disk.damage(Random(random.random())):
            self._home.is_damaged = True
            self._outcome.note("damaged cache file")
        if self._plan.accidents:
            self._accidents.before_daily(at_home)
            in_bulk = Random(f"{self._plan.seed} {self._outcome.days} in bulk")
            chance = 0.3 if self._outcome.days == 1 else 0.05
            self._accidents.import_dump(in_bulk, self._mishap(in_bulk, odds=2), chance)
        world.notifies_always = at_home.random() < 0.2
        self._clock.wait(600)
        home = self._home
        weather = Weather(
            world, self._clock, Random(random.random()), home.is_complete or self._outcome.days == 1
        )
        weather.brew(only)
        status = home.run(DAILY, self._mishap(random), random.random(), weather)
        if happens(0.05):
            home.run(("archive",), self._mishap(random, odds=4), random.random())
        elif happens(0.03):
            mishap, from_nothing = self._mishap(random, odds=4), random.random() < 0.5
            home.rebuild(from_nothing, status in (0, 3), mishap, random.random())
        if self._plan.accidents:
            self._accidents.after_daily(status, at_home, self._mishap(at_home, odds=2))

    def _mishap(self, random, odds=1):
        if self._plan.only:
            return next((kind for kind in self._plan.only if kind in _MISHAPS), None)
        [kind] = random.choices(list(_MISHAPS), [w * odds if k else w for k, w in _MISHAPS.items()])
        return "crash" if kind == "kill -9" and not self._plan.kills else kind

    def _calm(self):
        world, lived = self._world, self._home
        self._clock.skew, world.credits, world.notifies_always = 0, 1000, True
        for source in world.sources.values():
            source.resume()
        if marc := world.sources.get("marc"):
            marc.is_cut = False
        if lived.is_damaged:
            lived.run(VERIFY)
            lived.is_damaged = False
        world.lists.put_back()
        world.lists.mend()
        self._settle(lived, 1, is_accepting=True)
        lived.ask(all_voices=True)
        self._settle(lived, _PAST_EVERY_REFRESH)
        lived.rebuild(from_nothing=True, is_level=True)
        untroubled = Home(self._folder / "untroubled", world, self._clock, self._outcome)
        self._settle(untroubled, 1)
        lived.checks.corpus_equals(untroubled.disk)

    def _settle(self, home, after_days, is_accepting=False):
        """`is_accepting`: mending may have shortened a list by much, which the user confirms on the first day."""
        for day in range(_DAYS_TO_SETTLE):
            self._dawn(1 if day else after_days)
            status = home.run(DAILY)
            if home.is_complete:
                return
            if status == 3 and is_accepting and not day:
                home.run(("accept",))
        raise Violation("converges", f"{home.verdict.summary!r} after {_DAYS_TO_SETTLE} days without a fault")
