"""The exit status, `status`, the report and the notification all give one verdict."""

import shutil

import pytest
from lxml import html

from tests.support.listeners import Webhook, listening

FEN, BOG, NOWHERE = "9990-1013", "9990-103X", "9990-2028"
MANY = ("9990-1013", "9990-2028", "9990-3032", "9990-4047", "9990-5051", "9990-6066")


@pytest.fixture
def daily(workspace):
    """Runs `daily`, checks that the four voices agree, and gives the exit status and the verdict."""
    with listening(Webhook) as hook:
        workspace.configure(notify={"urls": [f"json://{hook.address}"], "on": ["complete", "incomplete"]})

        def run():
            result = workspace.run("daily")
            summary = said(workspace)
            run.stderr = result.stderr
            assert result.stderr.splitlines()[-1] == f"daily ended {summary}."
            told = hook.received.pop()
            assert told["message"].startswith(f"Verdict: {summary}")
            assert f"daily run {summary.partition(':')[0]}" in told["title"]
            assert (told["type"] == "warning") == (result.exit_code == 3)
            assert (told["type"] == "success") == (summary == "complete")
            return result.exit_code, summary

        yield run


def said(workspace):
    status = workspace.status()
    assert status["is_complete"] == (status["summary"] == "complete")
    assert f"Verdict:        {status['summary']}\n" in workspace.run("status").stdout
    workspace.run("report")
    page = html.fromstring((workspace.path / "report.html").read_bytes())
    assert page.findall(".//h1")[0].text_content().endswith(f"The corpus is {status['summary']}")
    return status["summary"]


def test_listed_dois_that_no_source_knows_are_a_named_shortfall_until_accepted(workspace, crossref, daily):
    known = crossref.journal(FEN, works=1).dois
    unknown = [f"10.5555/none.{n}" for n in range(7)]
    workspace.journals()
    workspace.write("reading.bib", "\n".join(known + unknown))

    assert [daily(), daily()] == [(3, "incomplete: 7 missing")] * 2
    assert "10.5555/none.0" in daily.stderr
    named = (workspace.path / "manifests/worklists/dois-unknown.tsv").read_text()
    assert all(doi in named for doi in unknown) and known[0] not in named
    assert workspace.query("select status from coverage") == [("incomplete",)]

    workspace.run("accept")
    assert daily() == (0, "incomplete: 7 missing, accepted")
    workspace.write("reading.bib", "\n".join([*known, *unknown, "10.5555/none.more"]))
    assert daily() == (3, "incomplete: 8 missing")
    workspace.write("reading.bib", known[0])
    assert daily() == (0, "complete")


def test_accepting_one_unknown_doi_does_not_accept_another_in_its_place(workspace):
    workspace.write("reading.bib", "10.5555/none.1")
    workspace.run("daily")
    workspace.run("accept")
    accepted = workspace.run("daily")
    workspace.write("reading.bib", "10.5555/none.2")

    assert (accepted.exit_code, workspace.run("daily").exit_code) == (0, 3)
    assert "Not proven" not in accepted.stderr


def test_an_acceptance_ends_with_its_shortfall_even_if_state_was_deleted(workspace, crossref):
    crossref.journal(FEN, works=1)
    workspace.journals(FEN, NOWHERE)
    workspace.run("daily")
    workspace.run("accept")
    shutil.rmtree(workspace.path / "state")
    workspace.journals(FEN)
    assert workspace.run("daily").exit_code == 0
    workspace.journals(FEN, NOWHERE)

    assert workspace.run("daily").exit_code == 3


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("journals.csv", "9990-1014"),
        ("journals.csv", NOWHERE),
        ("books.txt", "9781999901074"),
        ("books.txt", "9781999901073"),
        ("reading.bib", "@book{a, year={1999}}"),
        ("corrections.csv", "identifier,field,value\n10.5555/none,title,Peat"),
    ],
)
def test_a_line_that_yields_nothing_alerts_until_it_is_accepted_or_mended(
    workspace, crossref, daily, name, line
):
    crossref.journal(FEN, works=2)
    workspace.journals(FEN)
    before = f"issn\n{FEN}\n" if name == "journals.csv" else ""
    workspace.write(name, f"{before}{line}\n")

    assert [daily()[0], daily()[0]] == [3, 3]
    workspace.run("accept")
    status, summary = daily()
    assert status == 0 and summary.startswith("incomplete") and summary.endswith("accepted")

    workspace.write(name, before)
    assert daily() == (0, "complete")


def test_a_list_that_changed_since_the_last_run_is_not_proven(workspace, crossref, daily):
    crossref.journal(FEN, works=2)
    crossref.journal(BOG, works=2)
    workspace.journals(FEN)
    daily()

    workspace.journals(FEN, BOG)

    assert said(workspace) == "not proven: the lists have changed since the last daily run"
    workspace.run("rebuild")
    assert "the lists have changed" in said(workspace)
    assert daily() == (0, "complete")


def test_a_list_is_missed_even_if_its_works_were_only_listed(workspace, crossref, daily):
    crossref.journal(MANY[0], works=1)
    workspace.journals(MANY[0])
    for kind in ("batch", "single"):
        crossref.fail(500, kind=kind, when="10.5555", times=None)
    assert daily()[0] == 3

    workspace.journals()

    assert daily()[0] == 3
    assert "journals.csv no longer names 1 of the 1" in daily.stderr


@pytest.mark.parametrize("left", [None, 0, 2])
def test_a_scope_that_vanishes_or_shrinks_by_much_waits_for_accept(workspace, crossref, daily, left):
    for issn in MANY:
        crossref.journal(issn, works=1)
    workspace.write("reading.bib", crossref.dois()[0])
    workspace.journals(*MANY)
    daily()

    workspace.journals(*MANY[: left or 0])
    if left is None:
        (workspace.path / "journals.csv").rename(workspace.path / "old.csv")
    assert daily()[0] == 3
    shutil.rmtree(workspace.path / "state")
    assert daily()[0] == 3
    assert f"journals.csv no longer names {6 - (left or 0)} of the 6" in daily.stderr

    workspace.run("accept")
    assert said(workspace) == "complete"
    assert daily() == (0, "complete")
    assert workspace.count("publications") == 6


def test_a_vanished_list_is_mended_by_its_return_or_by_a_new_name(workspace, crossref, daily):
    workspace.journals()
    workspace.write("reading.bib", "\n".join(crossref.journal(FEN, works=3).dois))
    daily()

    (workspace.path / "reading.bib").rename(workspace.path / "mine.bib")
    assert daily()[0] == 3
    workspace.configure(dois="mine.bib")
    assert daily() == (0, "complete")


def test_removing_one_journal_of_several_needs_no_accept(workspace, crossref, daily):
    for issn in MANY[:3]:
        crossref.journal(issn, works=1)
    daily()
    workspace.journals(*MANY[:2])
    assert daily() == (0, "complete")


def test_a_disabled_source_is_not_proven_since_its_last_day(workspace, crossref, daily, clock):
    crossref.journal(FEN, works=2)
    daily()
    [(day,)] = workspace.query("select listed_through from scopes")
    workspace.configure(crossref={"enabled": False})
    clock.advance(days=100)

    status, summary = daily()

    assert status == 0 and summary.startswith("not proven") and day in summary
    assert workspace.query("select distinct status from coverage") == [("unprovable",)]
    workspace.configure(crossref={"enabled": True})
    assert daily() == (0, "complete")


def test_an_accepted_shortfall_is_counted_once_and_never_called_complete(workspace, crossref, daily):
    crossref.journal(FEN, works=8).end_listings_after(3)
    assert daily() == (3, "incomplete: 5 missing")

    workspace.run("accept")

    assert said(workspace) == "incomplete: 5 missing, accepted"
    assert daily() == (0, "incomplete: 5 missing, accepted")
    assert "Last complete:  never" in workspace.run("status").stdout


def test_a_second_sources_copy_that_fails_is_no_shortfall(workspace, crossref, openalex, daily):
    workspace.write("reading.bib", crossref.journal(FEN, works=2).dois[0])
    for kind in ("batch", "single"):
        openalex.fail(500, kind=kind, times=None)

    assert daily() == (0, "complete")
    assert workspace.status()["failing"]


def test_the_counts_of_status_add_up(workspace, crossref):
    journal = crossref.journal(FEN, works=4)
    journal.add(type="journal-issue")
    workspace.write("reading.bib", journal.dois[0])
    workspace.run("daily")

    status, text = workspace.status(), workspace.run("status").stdout

    assert "4 = 5 held - 1 listed more than once" in text
    assert sum(status["fetched"].values()) == status["cache"]["working_records"]
    assert status["fetched"]["in publications"] == 8
    assert status["fetched"]["about journals, authors and the like"] == 1


def test_a_cited_work_that_a_rule_excludes_is_missing_by_no_definition(workspace, crossref):
    journal = crossref.journal(FEN, works=1)
    cover = journal.add(type="journal-issue")
    for _ in range(2):
        journal.add(reference=[{"key": "a", "DOI": cover}, {"key": "b", "DOI": "10.5555/wanted"}])
    workspace.run("daily")
    workspace.run("report")

    assert workspace.query("select target from missing_cited") == [("10.5555/wanted",)]
    assert workspace.status()["cited_backlog"] == 1
    assert cover not in (workspace.path / "report.html").read_text()


def test_a_vanished_list_of_books_is_missed_even_if_the_cache_is_empty(workspace, crossref, daily):
    book = crossref.book("9781999901073", chapters=1)
    workspace.journals()
    (workspace.path / "journals.csv").unlink()
    workspace.write("reading.bib", f"@book{{a, title={{{book.title}}}, isbn={{{book.isbn}}}}}")
    assert daily() == (0, "complete")

    (workspace.path / "reading.bib").unlink()
    for folder in ("cache", "state"):
        shutil.rmtree(workspace.path / folder)

    assert daily()[0] == 3
    assert "reading.bib no longer names 1 of the 1" in daily.stderr
