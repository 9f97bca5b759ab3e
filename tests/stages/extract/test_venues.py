"""Journals known by title alone, and journals that Crossref lacks."""

import pytest

from tests.support.corpus import assert_rebuilds_alike, column, daily

ISSN = "9990-2028"


def searches(openalex):
    return len(openalex.log.requests(containing="search"))


def list_titles(workspace, *titles):
    workspace.write("journals.csv", "issn,title\n" + "".join(f",{title}\n" for title in titles))


def test_only_one_exact_match_is_accepted_and_no_search_is_repeated(workspace, crossref, openalex, clock):
    dois = crossref.journal(ISSN, title="Fen Studies", works=2).dois
    for title in ("Mire Notes", "Mire Notes", "Bog Letters Quarterly"):
        openalex.journal(title=title, works=1)
    list_titles(workspace, "FEN studies", "Mire Notes", "Bog Letters")

    result = workspace.run("daily")

    assert result.exit_code == 3
    assert "2 journals of this name" in result.output and "no journal of this name" in result.output
    assert column(workspace, "SELECT id FROM publications") == sorted(dois)
    assert_rebuilds_alike(workspace)
    clock.advance(days=400)
    daily(workspace, 3)
    assert searches(openalex) == 3


@pytest.mark.parametrize("limit", [{"max_searches": 2}, {"daily_budget_usd": 0.002}])
def test_a_kill_does_not_let_searches_pass_a_limit(workspace, openalex, limit):
    list_titles(workspace, "Fen", "Mire", "Bog", "Carr")
    workspace.configure(openalex=limit)
    gate = openalex.hold(when="search", skip=1)
    process = workspace.spawn("daily")
    gate.wait()
    process.kill()
    process.wait()
    gate.release()

    assert workspace.run("daily").exit_code == 3

    assert searches(openalex) == 2


@pytest.mark.parametrize(("issns", "works"), [((ISSN,), 205), ((), 4)])
def test_a_journal_that_crossref_lacks_comes_from_openalex(workspace, openalex, clock, issns, works):
    journal = openalex.journal(*issns, title="Mire Notes", works=works, without_doi=works - 2)
    workspace.write("journals.csv", f"issn,title\n{''.join(issns)},Mire Notes\n")

    daily(workspace)

    assert workspace.count("publications", "in_scope") == works
    assert workspace.count("publications", "doi IS NOT NULL") == 2
    journal.add_works(1, 1, (2024, 2024))
    clock.advance(days=1)
    daily(workspace)
    assert workspace.query("SELECT sum(listed), sum(held) FROM coverage") == [(works + 1, works + 1)]
    assert_rebuilds_alike(workspace)


def test_a_lists_rankings_are_facts_about_the_journal(workspace, crossref):
    crossref.journal(ISSN, works=1)
    workspace.write("journals.csv", "Title;Issn;SJR Best Quartile\nFen Studies;99902028;Q1\n")

    daily(workspace)

    assert workspace.query("SELECT * FROM journal_facts") == [(ISSN, "journals.csv", "quartile", "Q1")]


@pytest.fixture
def marsh_notes(workspace, openalex):
    journal = openalex.journal(ISSN, title="Marsh Notes", works=4, without_doi=4, years=(2024, 2024))
    workspace.journals(ISSN)
    daily(workspace)
    openalex.log.clear()
    return journal


def statuses(workspace):
    return {status for (status,) in workspace.query("SELECT status FROM coverage")}


def test_a_new_work_at_openalex_is_not_hidden_by_one_of_its_year_that_left(workspace, openalex, marsh_notes):
    openalex.remove(marsh_notes.ids[0])
    [new] = marsh_notes.add_works(1, without_doi=1, years=(2024, 2024))

    daily(workspace)

    assert workspace.count("publications", "id = ?", new) == 1
    assert statuses(workspace) == {"complete"}
    [relisting] = openalex.log.requests(containing="primary_location")
    assert "select=id" in relisting.text


def test_a_journal_that_the_budget_lets_us_only_count_is_unprovable(workspace, openalex, marsh_notes, clock):
    workspace.configure(openalex={"daily_budget_usd": 0.0003})
    clock.advance(days=1)
    daily(workspace)
    assert statuses(workspace) == {"unprovable"}
    assert_rebuilds_alike(workspace)

    workspace.configure(openalex={"daily_budget_usd": 0.01})
    daily(workspace)
    assert statuses(workspace) == {"complete"}


def test_without_a_key_a_journal_too_long_to_page_is_kept_by_year_and_cut_by_date(
    workspace, openalex, clock, monkeypatch
):
    monkeypatch.setattr("gleanery.sources.openalex.api.PAGE_SIZE", 2)
    monkeypatch.setattr("gleanery.sources.openalex.api._MOST_PAGED", 4)
    journal = openalex.journal(ISSN, works=10, without_doi=10, years=(2023, 2024))
    openalex.change(journal.ids[0], publication_year=None, publication_date=None)
    workspace.journals(ISSN)
    daily(workspace)
    assert (workspace.count("publications"), statuses(workspace)) == (10, {"complete"})

    openalex.remove(journal.ids[-1])
    journal.add_works(1, without_doi=1, years=(2024, 2024))
    daily(workspace)
    assert (workspace.count("publications"), statuses(workspace)) == (11, {"complete"})

    # Too little to relist it, but enough for the one year that has changed.
    workspace.configure(openalex={"daily_budget_usd": 0.0007})
    monkeypatch.setattr("gleanery.sources.openalex.api._SHARE_FOR_RELISTING", 8)
    journal.add_works(1, without_doi=1, years=(2020, 2020))
    clock.advance(days=1)
    openalex.log.clear()
    daily(workspace)
    assert (workspace.count("publications"), statuses(workspace)) == (12, {"unprovable"})
    assert len(openalex.log.requests(containing="primary_location")) == 3


def test_a_full_page_is_followed_though_the_total_says_that_it_is_the_last(workspace, openalex, monkeypatch):
    monkeypatch.setattr("gleanery.sources.openalex.api.PAGE_SIZE", 2)
    openalex.journal(ISSN, works=5, without_doi=5)
    openalex.wrong_total(-1, when="primary_location")
    workspace.journals(ISSN)

    workspace.run("daily")

    assert workspace.count("publications") == 5


def test_a_year_that_was_resumed_overnight_delists_nothing(workspace, openalex, clock, monkeypatch):
    monkeypatch.setattr("gleanery.sources.openalex.api.PAGE_SIZE", 2)
    monkeypatch.setattr("gleanery.sources.openalex.api._MOST_PAGED", 6)
    journal = openalex.journal(ISSN, works=5, without_doi=5, years=(2023, 2023))
    for day, work in enumerate(journal.ids, 1):
        openalex.change(work, publication_date=f"2023-01-0{day}")
    journal.add_works(3, without_doi=3, years=(2024, 2024))
    workspace.journals(ISSN)
    daily(workspace)
    clock.advance(days=1)
    openalex.outage(when="publication_year:2023", skip=1)
    workspace.run("extract", "--force")
    openalex.heal()

    openalex.remove(journal.ids[0])  # the third work moves up to the page that was read yesterday
    clock.advance(days=1)
    daily(workspace)

    assert journal.ids[2] in {key for (key,) in workspace.query("select key from load_listed")}


def test_a_journal_that_openalex_holds_as_two_is_listed_from_both(workspace, openalex):
    halves = [openalex.journal(issn, works=2, without_doi=2) for issn in (ISSN, "9990-3032")]
    workspace.write("journals.csv", f"issn,eissn\n{ISSN},9990-3032\n")

    daily(workspace)

    assert {key for (key,) in workspace.query("SELECT id FROM publications")} == {
        *halves[0].ids,
        *halves[1].ids,
    }
    assert workspace.query("SELECT DISTINCT scope, status FROM coverage") == [(ISSN, "complete")]


def test_an_openalex_listing_that_was_resumed_overnight_is_unprovable_until_read_again(
    workspace, openalex, clock
):
    openalex.journal(ISSN, works=101, without_doi=101)
    workspace.journals(ISSN)
    openalex.outage(when="primary_location", skip=1)
    assert workspace.run("daily").exit_code == 3
    openalex.heal()
    clock.advance(days=1)

    daily(workspace)
    assert statuses(workspace) == {"unprovable"}
    daily(workspace)
    assert statuses(workspace) == {"complete"}
