"""A few simulated lives keep the promise, and the simulation notices when a safeguard is taken away."""

import time
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from gleanery import clock
from gleanery.model.checkpoint import Completeness
from gleanery.model.listing import Walk
from gleanery.model.verdict import Verdict
from gleanery.stages.extract import walk
from gleanery.stages.extract.years import ByYear
from gleanery.stages.worklist import searches
from gleanery.store.cache.cache import Cache
from gleanery.store.cache.working import WorkingTier
from tests.simulation.clock import DAY
from tests.simulation.driver import Plan, simulate

pytestmark = pytest.mark.usefixtures("servers_and_processes")

QUICK_SET = [
    Plan(1, days=5, kills=True, sources=("crossref", "oai", "marc")),
    Plan(2, days=4, kills=True, sources=("openalex", "openlibrary", "datacite", "bibliography")),
    Plan(3, days=5, kills=True, sources=("primo", "overdrive")),
    Plan(4, days=2, sources=("scopes", "readings"), only=("short listing", "import")),
]


def assert_kept(plan):
    outcome = simulate(plan)
    assert not outcome.violation, "\n".join([*outcome.story, str(outcome.violation), f"Replay: {plan}"])
    return outcome


def caught(*faults, source="crossref", days=12):
    """The first violation. One thread keeps the order of writes; further seeds allow for a fault that misses."""
    plans = (Plan(seed, days=days, sources=(source,), only=faults, threads=1) for seed in range(2, 22))
    return str(next(filter(None, (simulate(plan).violation for plan in plans)), None))


@pytest.mark.parametrize("plan", QUICK_SET, ids=lambda plan: "-".join(plan.sources))
def test_the_promise_holds_under_faults(plan):
    assert assert_kept(plan).faults


def test_a_request_repeated_with_a_new_token_keeps_to_the_rate():
    assert assert_kept(Plan(1, days=4, sources=("overdrive",), only=("expired token",))).faults


def test_a_clock_that_is_behind_hides_no_change(workspace, crossref, monkeypatch):
    [doi] = crossref.journal("9990-1013", works=1).dois
    workspace.run("daily")
    crossref.change(doi, title=["Revised"])
    monkeypatch.setattr(clock, "time", SimpleNamespace(time=lambda: time.time() - 3 * DAY))

    assert workspace.run("daily").exit_code == 0
    assert workspace.query("select title from publications") == [("Revised",)]


def test_counting_rows_instead_of_distinct_ids_is_caught(monkeypatch):
    class Rows(set):
        count = 0

        def update(self, keys):
            self.count += len(keys)
            super().update(keys)

        def __len__(self):
            return self.count

    monkeypatch.setattr(walk, "Walk", lambda: Walk(keys=Rows()))

    assert caught("repeated page").startswith(("complete: status 0 without", "kept: marked delisted"))


def test_moving_the_watermark_past_an_unproven_window_is_caught(monkeypatch):
    def trusting(listing, window, *more, real=walk.Listing.walk):
        tally = real(listing, window, *more)
        if window.changed:
            tally.totals = [len(tally.keys)]
        return tally

    monkeypatch.setattr(walk.Listing, "walk", trusting)

    assert caught("short listing").startswith("complete: status 0 without these changes")


def test_calling_a_scope_complete_without_listing_it_is_caught(monkeypatch):
    def trusting(listing, real=ByYear.conclude):
        real(listing)
        listing.listing.state.save(completeness=Completeness.WHOLE, gaps=[])

    monkeypatch.setattr(ByYear, "conclude", trusting)
    monkeypatch.setattr(ByYear, "due", lambda *_, **__: [])
    monkeypatch.setattr(ByYear, "turns", lambda _: [])

    assert "without these of scopes" in caught("short listing", source="scopes", days=1)


def test_writing_the_bookmark_before_the_data_is_caught(monkeypatch):
    put, write, postponed = Cache.put, WorkingTier.write, []

    def index_first(cache, source, answers):
        new = put(cache, source, answers)
        while postponed:
            postponed.pop()()
        return new

    monkeypatch.setattr(
        WorkingTier, "write", lambda tier, new: postponed.append(partial(write, tier, [*new]))
    )
    monkeypatch.setattr(Cache, "put", index_first)

    assert caught("crash").startswith("kept: booked as cached, and not on disk")


def test_calling_an_accepted_shortfall_complete_is_caught(monkeypatch):
    def lenient(verdict, real=Verdict.judgement.fget):
        return real(replace(verdict, accepted=()))

    monkeypatch.setattr(Verdict, "judgement", property(lenient))

    violation = caught("unknown DOI", "accept", source="datacite", days=1)

    assert violation.startswith("complete: called complete without these entries")


def test_paying_twice_for_a_record_is_caught(monkeypatch):
    monkeypatch.setattr("gleanery.sources.openalex.worklist.add_days", lambda *_: "9999")
    monkeypatch.setattr("gleanery.sources.openalex.worklist.has_waited", lambda *_: True)

    assert caught("no fault", source="openlibrary", days=2).startswith("limits: fetched again")


def test_paying_twice_for_a_search_is_caught(monkeypatch):
    def forgetful(session, corpus, real=searches.searches):
        for line in real(session, corpus):
            yield line._replace(last_answer=session.ledger.lookup(line.source, line.key).token)

    monkeypatch.setattr(searches, "_answers", lambda *_: [])
    monkeypatch.setattr("gleanery.stages.worklist.stage.searches", forgetful)

    assert caught("no fault", source="readings", days=2) == "limits: a search at crossref was made again"


def test_a_verdict_that_is_never_complete_is_caught(monkeypatch):
    monkeypatch.setattr("gleanery.outputs.verdict.have_lists_changed", lambda *_: True)

    assert caught(source="marc", days=0).startswith("converges: 'not proven")


def test_a_report_with_a_verdict_of_its_own_is_caught(monkeypatch):
    monkeypatch.setattr("gleanery.outputs.report.headline", lambda _: "The corpus is incomplete")

    assert caught(source="marc", days=0).startswith("one verdict: the report says")


def test_a_clock_that_was_ahead_leaves_no_overdrive_watermark_in_the_future():
    assert simulate(Plan(75, 5, accidents=False)).violation is None


def test_a_migration_under_faults_ends_as_one_fresh_push():
    assert assert_kept(Plan(1, days=2, kills=True, sources=("folio",))).faults
