"""A listing either adds up to the source's own total, or the run says that it does not."""

import pytest

FEN = "9990-1013"


@pytest.fixture
def fen(crossref, monkeypatch):
    """Five pages."""
    monkeypatch.setattr("gleanery.sources.crossref.api.PAGE_SIZE", 5)
    return crossref.journal(FEN, title="Fen Studies", works=23, years=(2018, 2024), undated=2)


def held(workspace):
    return {doi for (doi,) in workspace.query("select doi from publications")}


def watermark(workspace):
    return workspace.query("select listed_through from scopes")[0][0]


def assert_heals(workspace, sandbox, make_workspace):
    sandbox.heal()
    result, untroubled = workspace.run("daily"), make_workspace()
    assert result.exit_code == 0, result.stderr
    assert untroubled.run("daily").exit_code == 0
    assert workspace.dump() == untroubled.dump()


def test_a_listing_cut_short_is_not_called_complete(workspace, crossref):
    crossref.journal(FEN, works=2500, openalex=False).end_listings_after(2000)
    workspace.configure(openalex={"enabled": False})

    result = workspace.run("daily")

    assert result.exit_code == 3
    assert f"({FEN}): Crossref promised 2,500 works and listed 2,000" in result.stderr
    assert workspace.count("publications") == 2000
    assert workspace.query("select sum(listed), sum(held), sum(missing) from coverage") == [(2500, 2000, 500)]
    assert workspace.count("coverage", "listed != held + excluded + absent + missing") == 0
    assert workspace.count("coverage", "(missing > 0) != (status = 'incomplete')") == 0


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda fen: fen.cut_queries_after(10), id="each query cut"),
        pytest.param(lambda fen: fen.repeat_page(), id="repeated page"),
        pytest.param(lambda fen: fen.kill_cursor(skip=1), id="dead cursor"),
    ],
)
def test_a_fault_that_asking_again_gets_round_loses_nothing(workspace, fen, fault, sandbox, make_workspace):
    fault(fen)

    assert workspace.run("daily").exit_code == 0
    assert held(workspace) == set(fen.dois)
    assert_heals(workspace, sandbox, make_workspace)


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda fen: fen.end_listings_after(12), id="cut short"),
        pytest.param(lambda fen: fen.end_listings_after(0), id="nothing listed"),
        pytest.param(lambda fen: fen.wrong_total(+3), id="total too high"),
        pytest.param(lambda fen: fen.wrong_total(-3), id="total too low"),
        pytest.param(lambda fen: fen.wrong_total(-23), id="total of zero"),
        pytest.param(lambda fen: fen.kill_cursor(times=None), id="cursors always die"),
    ],
)
def test_a_lasting_fault_is_reported_and_heals(workspace, fen, fault, sandbox, make_workspace):
    fault(fen)

    result = workspace.run("daily")

    assert result.exit_code == 3
    assert f"Fen Studies ({FEN})" in result.stderr
    assert watermark(workspace) is None
    assert workspace.count("coverage", "status = 'incomplete'") > 0
    assert len(sandbox.crossref.log) < 200
    assert_heals(workspace, sandbox, make_workspace)


def test_undated_works_past_the_cut_are_not_lost_between_years(workspace, crossref, fen):
    undated = [fen.add(issued={"date-parts": [[None]]}, **{"published-online": None}) for _ in range(2)]
    fen.cut_queries_after(10)

    assert workspace.run("daily").exit_code == 0
    assert held(workspace) == set(fen.dois) > set(undated)
    assert workspace.query("select listed, held from coverage where year is null") == [(4, 4)]


def test_a_cursor_that_never_changes_is_not_the_end(workspace, crossref, fen):
    crossref.old_cursors = True

    assert workspace.run("daily").exit_code == 0
    assert held(workspace) == set(fen.dois)
    assert len({request.text for request in crossref.log.requests("listing")}) == 2


def test_a_page_skipped_by_retrying_an_old_cursor_is_found(workspace, crossref, fen):
    crossref.old_cursors = True
    crossref.cut_body(kind="listing", skip=2)

    assert workspace.run("daily").exit_code == 0
    assert held(workspace) == set(fen.dois)


@pytest.mark.parametrize(("added", "removed"), [(2, None), (0, -1), (1, 0)])
def test_works_may_come_and_go_between_pages(
    workspace, crossref, fen, added, removed, sandbox, make_workspace
):
    def change(_):
        if removed is not None:
            crossref.remove(fen.dois[removed])
        fen.add_works(added)

    crossref.before(change, kind="listing", skip=2)

    assert workspace.run("daily").exit_code == 0
    assert held(workspace) == set(fen.dois)
    assert_heals(workspace, sandbox, make_workspace)


def test_an_interrupted_first_listing_goes_on_where_it_stopped(workspace, crossref, fen):
    crossref.outage(kind="listing", skip=3)
    assert workspace.run("daily").exit_code == 3
    assert watermark(workspace) is None
    crossref.heal()
    crossref.log.clear()

    assert workspace.run("daily").exit_code == 0
    assert held(workspace) == set(fen.dois)
    assert len(crossref.log.requests("listing")) == 2


def test_a_work_changed_while_a_listing_was_interrupted_is_not_left_stale(workspace, crossref, fen, clock):
    crossref.outage(kind="listing", skip=3)
    workspace.run("daily")
    crossref.heal()
    clock.advance(days=5)
    crossref.change(doi := fen.dois[0], title=["Revised"])

    assert workspace.run("daily").exit_code == 0
    assert workspace.query("select title from publications where doi = ?", doi) == [("Revised",)]


def test_a_work_that_left_overnight_stands_in_for_none_in_a_resumed_listing(workspace, crossref, fen, clock):
    crossref.outage(kind="listing", skip=3)
    workspace.run("daily")
    crossref.heal()
    clock.advance(days=1)
    crossref.alias(*sorted(held(workspace))[:2])
    fen.add_works(1)
    fen.end_listings_after(22)

    assert workspace.run("daily").exit_code == 3


def test_a_cut_change_window_does_not_move_the_watermark(
    workspace, crossref, fen, clock, sandbox, make_workspace
):
    workspace.run("daily")
    proven = watermark(workspace)
    clock.advance(days=3)
    for doi in fen.dois[:4]:
        crossref.change(doi)
    clock.advance(days=3)
    fen.cut_queries_after(0)

    assert workspace.run("daily").exit_code == 3
    assert watermark(workspace) == proven
    clock.advance(days=3)
    assert_heals(workspace, sandbox, make_workspace)
    assert watermark(workspace) == clock.now().date().isoformat()


def test_changes_that_no_listing_will_show_are_not_called_complete(workspace, crossref, fen, clock):
    workspace.run("daily")
    clock.advance(days=3)
    crossref.change(fen.dois[-1])
    fen.end_listings_after(22)

    assert workspace.run("daily").exit_code == 3
    assert workspace.count("coverage", "status = 'incomplete'") > 0
