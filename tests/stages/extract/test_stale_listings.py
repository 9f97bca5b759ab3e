"""A listing that has gone wrong without a trace in the feed of changes is found within days."""

from itertools import combinations

import pytest

from gleanery.sandbox import issn
from gleanery.sandbox.invented.as_crossref import date_field
from gleanery.sources.crossref import api as crossref_api
from gleanery.sources.crossref.api import Crossref
from gleanery.sources.openalex.api import OpenAlex
from gleanery.stages.extract.changes import side_on
from tests.support.corpus import assert_rebuilds_alike, column

FEN, MIRE = "9990-1013", "9990-2028"
LONG_AGO = dict.fromkeys(("created", "deposited", "indexed"), date_field("2020-01-01T00:00:00Z"))


def issns(count):
    return [issn.complete(f"9992{number:03}") for number in range(count)]


def held(workspace):
    return set(column(workspace, "select id from publications"))


def run_after(workspace, clock, days, command="daily"):
    clock.advance(days=days)
    return workspace.run(command)


def pages(crossref):
    """Requests for a whole listing."""
    return [each for each in crossref.log.requests("listing") if "index-date" not in each.text]


@pytest.mark.parametrize("first_day", [739_000, 739_003, 740_111])
def test_any_two_listings_of_a_group_are_counted_apart_within_a_week(first_day):
    size = Crossref.targets_a_check
    turns = (size - 1).bit_length()
    weeks = {
        tuple(side_on(day, place, turns) for day in range(first_day, first_day + 7)) for place in range(size)
    }

    assert len(weeks) == size


def test_two_losses_and_two_gains_do_not_cancel_for_a_month():
    for group in combinations(range(8), 4):
        sums = (
            sum(error * side_on(day, place, 3) for place, error in zip(group, (1, -1, -1, 1), strict=True))
            for day in range(739_000, 739_030)
        )
        assert any(sums)


def test_a_loss_in_one_journal_does_not_hide_a_gain_in_another(workspace, crossref, clock):
    fen, _ = (crossref.journal(each, works=2, years=(2020, 2020)) for each in (FEN, MIRE))
    workspace.run("daily")
    crossref.remove(fen.dois[0])
    gained = crossref.journal(MIRE, works=1, years=(2020, 2020)).dois[-1]

    assert run_after(workspace, clock, 1).exit_code == 0

    assert gained in held(workspace)
    assert workspace.query("select sum(listed) from coverage group by scope order by scope") == [(1,), (3,)]


def test_a_loss_in_one_book_does_not_hide_a_gain_in_another(workspace, crossref, clock):
    isbns = ["9780000000002", "9780000000019"]
    for isbn in isbns:
        for part in "ab":
            crossref.add({"DOI": f"10.5555/{isbn}{part}", "ISBN": [isbn], "title": [part], **LONG_AGO})
    workspace.write("books.txt", "\n".join(isbns))
    workspace.run("daily")
    crossref.remove(f"10.5555/{isbns[0]}a")
    gained = crossref.add({"DOI": "10.5555/late", "ISBN": isbns[1:], "title": ["Late"], **LONG_AGO})

    run_after(workspace, clock, 1)

    assert gained in held(workspace)


def test_a_loss_in_one_year_does_not_hide_a_gain_in_another(workspace, crossref, clock):
    fen = crossref.journal(FEN, works=2, years=(2020, 2020))
    workspace.run("daily")
    crossref.remove(fen.dois[0])
    gained = crossref.journal(FEN, works=1, years=(2001, 2001)).dois[-1]

    assert run_after(workspace, clock, 7).exit_code == 0

    assert gained in held(workspace)


def test_a_work_printed_after_its_year_of_issue_is_no_reason_to_list_again(workspace, crossref, clock):
    dates = {"issued": {"date-parts": [[2019]]}, "published-print": {"date-parts": [[2021]]}}
    crossref.journal(FEN, works=1).add(dates)
    workspace.run("daily")
    assert_rebuilds_alike(workspace)
    crossref.log.clear()

    run_after(workspace, clock, 7, "extract")

    assert crossref.log.requests(containing="facet") and not pages(crossref)


def test_counts_by_year_that_never_agree_cost_one_listing(workspace, crossref, clock):
    doi = crossref.journal(FEN, works=2).dois[0]
    crossref.catalogue.works[doi].published = "1950-01-01"
    workspace.run("extract")
    crossref.log.clear()

    assert [run_after(workspace, clock, 7, "extract").exit_code for _ in range(3)] == [0, 0, 0]

    assert len(pages(crossref)) == 1


def test_a_quiet_day_costs_under_a_tenth_of_a_request_a_journal(workspace, crossref, clock):
    for each in issns(40):
        crossref.journal(each, works=1, openalex=False)
    workspace.run("extract")
    crossref.log.clear()

    run_after(workspace, clock, 1, "extract")

    assert len(crossref.log) == 3


def test_a_listing_during_which_works_came_is_confirmed_once(workspace, crossref, clock, monkeypatch):
    monkeypatch.setattr(crossref_api, "PAGE_SIZE", 2)
    fen = crossref.journal(FEN, works=2, years=(2020, 2020))
    fen.add_works(1)
    workspace.run("extract")
    # What the ledger lacks if that listing skipped a work, and counted one that had left.
    crossref.remove(fen.dois[0])
    skipped = crossref.journal(FEN, works=1, years=(2020, 2020)).dois[-1]
    clock.advance(days=1)
    fen.add_works(1)

    workspace.run("daily")

    assert skipped in held(workspace)
    crossref.log.clear()
    run_after(workspace, clock, 1, "extract")
    assert not pages(crossref)


def test_empty_journals_are_asked_for_on_every_run_in_shared_requests(workspace, crossref, openalex, clock):
    listed = issns(20)
    workspace.journals(*listed)
    workspace.run("extract")
    crossref.log.clear()
    openalex.log.clear()

    run_after(workspace, clock, 1, "extract")
    assert (len(crossref.log.requests("count")), len(crossref.log), len(openalex.log)) == (1, 4, 1)

    dois = crossref.journal(listed[-1], MIRE, works=1).dois
    dois.append(crossref.journal(MIRE).add(ISSN=[MIRE]))
    ids = openalex.journal(listed[-2], works=2, without_doi=2).ids
    workspace.run("daily")
    assert held(workspace) == {*dois, *ids}


@pytest.mark.parametrize("is_known", [False, True])
def test_a_journal_that_openalex_gains_comes_on_the_next_run(workspace, openalex, is_known):
    workspace.journals(FEN)
    if is_known:
        openalex.journal(FEN)
    workspace.run("daily")
    ids = openalex.journal(FEN, works=2, without_doi=2).ids

    assert workspace.run("daily").exit_code == 0

    assert held(workspace) == set(ids)
    assert column(workspace, "select distinct status from coverage") == ["complete"]


def test_a_book_that_crossref_gains_comes_on_the_next_day(workspace, crossref, clock):
    workspace.write("books.txt", "9780000000002\n")
    workspace.run("daily")
    book = crossref.book("9780000000002")

    run_after(workspace, clock, 1)

    assert book.doi in held(workspace)


def test_works_outside_the_core_of_openalex_are_listed_and_counted(workspace, openalex, clock):
    journal = openalex.journal(FEN, works=10, without_doi=10)
    for work in journal.ids[:7]:
        openalex.change(work, is_xpac=True)
    workspace.journals(FEN)

    workspace.run("plan")
    assert workspace.run("daily").exit_code == 0
    workspace.configure(openalex={"daily_budget_usd": 0.0003})
    assert run_after(workspace, clock, 1).exit_code == 0

    assert workspace.query("select sum(listed), sum(held) from coverage") == [(10, 10)]
    assert all("corpus=all" in each.text for each in openalex.log.requests(containing="/works?"))


@pytest.fixture
def only_counting(monkeypatch):
    """No credit is spare for reading a journal's ids again."""
    monkeypatch.setattr(OpenAlex, "worth_relisting", lambda _, sizes: [False] * len(sizes))


@pytest.mark.parametrize("first", [2, 101])
def test_no_filter_passes_the_limit_on_a_day_of_counting(workspace, openalex, clock, only_counting, first):
    listed = issns(101)
    for each in listed:
        openalex.journal(each, works=1, without_doi=1, years=(2020, 2020))
    # One journal is held as `first` sources, and the other as the rest.
    rows = [" ".join(row) for row in (listed[:first], listed[first:]) if row]
    workspace.write("journals.csv", "issn\n" + "\n".join(rows))
    assert workspace.run("extract").exit_code == 0
    openalex.log.clear()

    assert run_after(workspace, clock, 1, "extract").exit_code == 0

    counts = openalex.log.requests("count")
    assert len(counts) == 2
    assert sum(each.text.count("|") + 1 for each in counts) == 101


def test_counted_journals_at_openalex_do_not_hide_each_other(workspace, openalex, clock, only_counting):
    fen, mire = (openalex.journal(each, works=2, without_doi=2, years=(2020, 2020)) for each in (FEN, MIRE))
    workspace.journals(FEN, MIRE)
    workspace.run("daily")
    openalex.remove(fen.ids[0])
    [gained] = mire.add_works(1, 1, (2020, 2020))

    assert run_after(workspace, clock, 1).exit_code == 0

    assert gained in held(workspace)


def test_a_journal_with_more_numbers_than_a_filter_holds_is_listed_in_parts(workspace, crossref, clock):
    numbers = issns(300)
    fen = crossref.journal(*numbers)
    dois = {fen.add(ISSN=[numbers[-1]]), fen.add(ISSN=numbers[-2:])}
    workspace.journals(numbers[0])

    assert workspace.run("plan").exit_code == 0
    assert [run_after(workspace, clock, 1).exit_code for _ in range(2)] == [0, 0]

    assert held(workspace) == dois
    assert column(workspace, "select distinct status from coverage") == ["complete"]


def test_an_alias_of_a_doi_that_crossref_denies_is_absent_not_a_failure(workspace, crossref):
    fen = crossref.journal(FEN, works=2)
    workspace.run("daily")
    crossref.alias(fen.dois[0], "10.5555/nowhere")

    assert [workspace.run("daily").exit_code for _ in range(2)] == [0, 0]
