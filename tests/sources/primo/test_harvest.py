import shutil
from datetime import timedelta

import pytest
import zstandard

from gleanery.sandbox.primo import KEY
from gleanery.sandbox.wire import Reply, json_reply
from tests.support.primo import View


@pytest.fixture
def view(workspace, primo, clock):
    return View(workspace, primo)


@pytest.fixture
def known(view, primo):
    """The ids of a published view that can be neither paged nor sliced."""
    primo.slicing = "refused"
    view.know(ids := primo.invent(40))
    view.daily()
    return ids


def test_a_view_that_fits_is_paged_proven_and_kept_current(view, primo, clock):
    ids = [*primo.invent(24), primo.add("Twice", rows=2)]
    view.daily()
    assert (view.coverage(), view.offsets()) == ((25, 25, "complete"), [0, 10, 19])
    view.daily()
    assert not primo.log

    clock.advance(days=1)
    primo.remove(ids[:1])
    primo.change(ids[1], "Revised")
    assert f"candidates for removal: {ids[0]}" in view.daily()
    assert list(view.titles("gone")) == ids[:1]
    assert view.titles()[ids[1]] == "Revised"
    assert len(view.workspace.cached()) == 26  # a new relevance score is no new version


def test_a_record_that_leaves_the_query_is_gone_unless_its_id_is_supplied(view, primo, clock):
    left, supplied, *_ = primo.invent(4)
    view.know([supplied])
    view.daily()
    primo.move_out(left)
    primo.move_out(supplied)

    for primo.joins_ids, gone in ((False, []), (True, [left])):
        clock.advance(days=1)
        view.daily()
        assert list(view.titles("gone")) == gone


def test_a_repeated_page_is_not_called_complete(view, primo):
    primo.invent(20)
    primo.ignores_offset = True
    assert "of 20 records" in view.daily(3)
    assert view.coverage()[2] == "unprovable"


def test_a_row_that_an_unsteady_order_skips_is_found_in_another_order(view, primo):
    primo.invent(20)
    primo.loses_a_tie = True
    view.daily()
    assert view.coverage() == (20, 20, "complete")


def test_a_large_view_is_sliced_until_it_adds_up(view, primo):
    for title in ["The", "Éclair", "[Untitled]", *(f"The {word}{n}" for word in "ab" for n in range(16))]:
        primo.add(title)
    view.daily()
    assert view.coverage() == (35, 35, "complete")
    assert 403 not in primo.log.statuses()


@pytest.mark.parametrize("slicing", ["empty", "ignored", "refused"])
def test_a_view_out_of_reach_says_how_many_of_how_many_until_ids_are_supplied(view, primo, slicing):
    ids, primo.slicing = primo.invent(40), slicing
    said = view.daily(3)
    assert said.count("art holds 29 of 40 records: ") == 1
    assert "known_ids" in said
    assert view.coverage() == (29, 40, "unprovable")

    view.know(["# ids", "", *ids, ids[0]])
    assert "holds 40 of 40" in view.daily()
    assert view.coverage() == (40, 40, "unprovable")


def test_discovered_ids_carry_forward_and_survive_a_rebuild(view, primo, clock, known):
    clock.advance(days=1)
    new = primo.add("New")
    view.daily()
    assert new in view.titles()
    assert not primo.log.requests(containing="rid,")

    before = view.workspace.dump()
    shutil.rmtree(view.workspace.path / "state")
    assert view.workspace.run("rebuild").exit_code == 0
    assert view.workspace.dump() == before
    view.daily()
    assert not primo.log

    clock.advance(days=59)
    primo.remove([new])
    view.daily()
    assert list(view.titles("gone")) == [new]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(403),
        Reply(500),
        json_reply({"info": {"total": 0}}),
        json_reply({"info": {"total": 1}, "docs": [{"pnx": {"control": {"recordid": ["other"]}}}]}),
    ],
)
def test_one_failed_lookup_holds_back_the_whole_refresh_which_then_resumes(view, primo, clock, known, reply):
    before = view.titles()
    clock.advance(days=60)
    primo.change(known[0], "Revised")
    primo.remove([known[1]])
    primo.reply_with(reply, when=known[-1], times=None)
    assert f"not published, because there is no answer yet for {known[-1]}" in view.daily(3)
    assert len(primo.log.requests("single", known[-1])) == (1 if reply.status == 403 else 3)
    shutil.rmtree(view.workspace.path / "state")
    view.workspace.run("rebuild")
    assert view.titles() == before

    primo.heal()
    view.daily()
    assert [each.params["q"] for each in primo.log.requests(containing="rid,")] == [f"rid,exact,{known[-1]}"]
    assert (view.titles()[known[0]], list(view.titles("gone"))) == ("Revised", [known[1]])


@pytest.mark.parametrize(("removed", "status", "gone"), [(20, 0, 20), (21, 3, 0)])
def test_under_half_retrieved_is_refused_whatever_is_new(view, primo, clock, known, removed, status, gone):
    clock.advance(days=60)
    primo.remove(known[:removed])
    primo.invent(12, days_ago=1)
    assert ("only 19 of 40" in view.daily(status)) == bool(status)
    assert len(view.titles("gone")) == gone
    assert len(view.titles()) == (40 if status else 32)


def test_a_refused_probe_stops_at_once(view, primo):
    view.know(ids := primo.invent(40))
    primo.fail(403, times=None)
    assert "allowlist" in view.daily(3)
    assert [each.params["q"] for each in primo.log.requests()] == [f"rid,exact,{ids[0]}"]


def test_three_refusals_in_a_row_stop_the_refresh(view, primo, clock, known):
    clock.advance(days=60)
    primo.fail(403, when="rid,", skip=1, times=None)
    assert "refused 3 requests in a row" in view.daily(3)
    assert primo.log.statuses()[403] == 3


def test_the_quotas_reserve_is_left_and_no_slice_is_read_twice(view, primo):
    primo.invent(60)
    primo.remaining = 10_000 + 45
    assert "quota_reserve" in view.daily(3)
    assert (primo.remaining, view.titles()) == (10_000, {})
    first = {each.text for each in primo.log.requests("listing")}

    primo.remaining = 50_000
    view.daily()
    assert view.coverage() == (60, 60, "complete")
    assert first
    assert first.isdisjoint(each.text for each in primo.log.requests("listing"))


@pytest.mark.parametrize(("joins", "clauses", "most"), [(True, 30, 8), (True, 8, 14), (False, 30, 33)])
def test_ids_share_requests_only_as_far_as_the_tenant_allows(view, primo, joins, clauses, most):
    primo.slicing, primo.joins_ids, primo.most_clauses = "refused", joins, clauses
    view.know(primo.invent(60))
    view.daily()
    assert len(view.titles()) == 60
    assert len(primo.log.requests(containing="rid,")) <= most


def test_a_full_page_at_the_ceiling_leaves_discovery_incomplete(view, primo, clock, known):
    clock.advance(days=1)
    primo.invent(29, days_ago=0)
    assert "a page at the ceiling was full" in view.daily(3)
    assert view.offsets("newrecords") == [0, 10, 19]


@pytest.mark.parametrize("days", [90, 91])
def test_a_gap_of_over_ninety_days_is_named_and_a_failed_discovery_does_not_hide_it(
    view, primo, clock, known, days
):
    start = clock.now().date()
    clock.advance(days=50)
    primo.fail(500, when="newrecords", times=None)
    assert "discovery of new records failed" in view.daily(3)
    primo.heal()
    clock.advance(days=days - 50)
    for _ in range(2):
        assert (f"from {start} to {start + timedelta(1)}" in view.daily()) == (days > 90)


@pytest.mark.parametrize("removed", [1, 3])
def test_a_total_that_moves_ends_the_proof_and_brings_a_refresh_within_days(view, primo, clock, removed):
    ids = primo.invent(40)
    view.daily()
    primo.remove(ids[:removed])
    clock.advance(days=1)
    view.daily()
    assert view.coverage()[2] == "unprovable"

    clock.advance(days=2)
    view.daily()
    assert (list(view.titles("gone")), view.coverage()[2]) == (ids[:removed], "complete")

    primo.add("New")
    for _ in range(2):
        clock.advance(days=3)
        view.daily()
        assert len(primo.log) < 5 and view.coverage()[2] == "complete"


def test_a_listing_that_changes_disturbed_is_finished_by_the_next_harvest(view, primo, clock):
    ids = [primo.add(f"{letter}{n}", days_ago=365) for letter in "ab" for n in range(16)]
    primo.before(lambda _: primo.add("a new one"), when="begins_with,a")
    primo.before(lambda _: primo.remove(ids[:1]), when="begins_with,c")
    view.daily()
    assert view.coverage() == (32, 32, "unprovable")

    clock.advance(days=1)
    view.daily()
    assert view.coverage() == (32, 32, "complete")
    assert not view.offsets("begins_with,b")


def test_a_view_with_no_records_is_a_shortfall(view):
    for _ in range(2):
        assert "Check vid, scope and query" in view.daily(3)


def test_an_id_file_is_read_by_url_without_the_key(view, primo):
    ids, primo.slicing = primo.invent(40), "refused"
    primo.reply_with(Reply(200, "\n".join(ids).encode()), when="ids.txt")
    view.configure(known_ids=f"{primo.url}/ids.txt")
    view.daily()
    [request] = primo.log.requests("other")
    assert KEY not in repr(request)
    assert len(view.titles()) == 40


def test_a_bad_line_in_the_id_file_is_named(view):
    view.know(["alma1", "['alma2']"])
    assert "ids.txt, line 2" in view.daily(3)


def test_a_ceiling_lower_than_configured_names_the_setting(view, primo):
    primo.invent(25)
    primo.max_offset = 9
    assert "lower `max_offset`" in view.daily(3)
    assert view.coverage() == (10, 25, "unprovable")


def test_requests_go_through_the_proxy(view, primo, sandbox):
    view.configure(proxy=sandbox.url)
    # The sandbox is no proxy: it answers 501 to a request that is addressed as to one.
    assert "HTTP 501" in view.daily(3)
    assert not primo.log


def test_a_workers_exception_fails_the_run_and_publishes_nothing(view, primo, monkeypatch):
    primo.slicing = "refused"
    view.know(primo.invent(40))
    monkeypatch.setattr("gleanery.sources.primo.api.Primo.find_many", lambda *_: 1 / 0)
    assert "not published" in view.daily(3)
    assert not view.titles()


def test_the_key_is_written_nowhere_even_when_echoed(view, primo):
    primo.add("Echo", description=[f"https://example.org/?apikey={KEY}"])
    primo.fail(500)
    assert KEY not in view.daily()
    files = [path for path in view.workspace.path.rglob("*") if path.is_file() and path.name != ".env"]
    contents = [*(path.read_bytes() for path in files), *(a.body for a in view.workspace.cached().values())]
    assert not any(KEY.encode() in content for content in contents)


def test_a_record_without_an_id_is_counted_and_named(view, primo):
    primo.invent(2)
    primo.add_raw(b'{"pnx": {"display": {}}}')
    assert "no usable record id in row 3" in view.daily(3)
    assert view.coverage() == (2, 3, "unprovable")


def test_any_answer_resets_the_count_of_refusals(view, primo):
    primo.slicing, primo.joins_ids = "refused", False
    view.know(ids := primo.invent(39))
    for number in (32, 33, 35, 36):
        primo.fail(403, when=ids[number])
    assert "It has 35 of 39 records" in view.daily(3)


def test_a_damaged_record_that_has_since_left_primo_is_gone_not_missing(view, primo, known, clock):
    primo.remove(known[:1])
    for path in (view.workspace.path / "cache" / "working").rglob("*.zst"):
        if f'"key":"{known[0]}"'.encode() in zstandard.decompress(path.read_bytes()):
            path.write_bytes(b"damaged")
    assert view.workspace.run("verify").exit_code == 3
    clock.advance(days=1)

    view.daily()

    assert list(view.titles("gone")) == known[:1]


def test_a_round_left_open_under_a_clock_that_was_ahead_hides_no_new_record(view, primo, known, clock):
    clock.advance(days=3)
    primo.fail(429, retry_after=86400, when="newrecords")
    view.daily(3)
    clock.advance(days=-2)
    new = primo.add("New")

    view.daily()

    assert new in view.titles()


def test_records_of_a_pack_that_was_lost_with_the_ledger_are_fetched_again(view, primo, known):
    assert view.workspace.run("archive").exit_code == 0
    for path in (view.workspace.path / "cache" / "archive").glob("2*"):
        path.unlink()
    shutil.rmtree(view.workspace.path / "state")

    view.workspace.run("daily")

    assert set(view.titles()) == set(known)


def test_a_forced_refresh_and_one_that_collapses_say_what_happened(view, primo):
    ids = primo.invent(9)
    view.daily()
    forced = view.workspace.run("extract", "--force")
    assert "9 records listed in art" in forced.stdout + forced.stderr
    primo.remove(ids[2:])
    primo.joins_ids = False  # so that no search within the query settles them first
    assert "7 ids of art left for fetch" in view.workspace.run("extract", "--force").stderr
    assert "still holds 9 records, while Primo now lists 2." in view.daily(3)
