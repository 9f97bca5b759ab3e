import json
import shutil

from gleanery.sources.registry import SOURCES
from gleanery.store.session import locked
from gleanery.store.workspace import Workspace
from tests.support.collections import collect, daily
from tests.support.primo import View

ISSN = "9990-1013"


def news(workspace, *options):
    result = workspace.run("news", "--json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def add(crossref, name, **fields):
    return crossref.add({"DOI": f"10.5555/{name}", "ISSN": [ISSN], "title": [name], **fields})


def test_news_is_what_changed_and_stays_so_after_a_rebuild(workspace, crossref, openalex, clock):
    crossref.journal(ISSN)
    retitled, redeposited, retracted, noticed, amended = (add(crossref, name) for name in "abcde")
    crossref.journal(ISSN, works=1)
    [refreshed] = openalex.dois()
    citing = add(
        crossref, "citing", reference=[{"key": "1", "DOI": noticed}, {"key": "2", "DOI": "10.5555/far"}]
    )
    workspace.configure(openalex={"refresh_days": 1})
    daily(workspace)
    clock.advance(days=1)
    crossref.change(retitled)
    crossref.change(redeposited, abstract="Now with an abstract.")
    crossref.retract(retracted)
    openalex.change(refreshed, title="Another title")
    for number, (kind, doi) in enumerate(
        [("withdrawal", noticed), ("erratum", amended), ("removal", "10.5555/far")]
    ):
        add(crossref, f"notice{number}", **{"update-to": [{"type": kind, "DOI": doi}]})
    daily(workspace)

    with locked(Workspace(workspace.path, SOURCES)):
        found = news(workspace)

    assert [each["id"] for each in found["new"]] == [f"10.5555/notice{n}" for n in range(3)]
    assert {each["id"]: each["fields"] + each["notices"] for each in found["corrected"]} == {
        retitled: ["title"],
        amended: ["10.5555/notice1"],
    }
    assert {each["id"]: [by["id"] for by in each["cited_by"]] for each in found["retracted"]} == {
        retracted: [],
        noticed: [citing],
        "10.5555/far": [citing],
    }
    assert f"cited by {citing}" in workspace.run("news").stdout
    assert workspace.run("archive").exit_code == 0
    shutil.rmtree(workspace.path / "state")
    assert workspace.run("rebuild").exit_code == 0
    assert news(workspace) | {"since": found["since"]} == found

    clock.advance(days=1)
    crossref.retract(noticed, "10.5555/notice0")
    crossref.change(retracted, abstract="Still retracted.")
    daily(workspace)
    assert news(workspace)["counts"] == {"new": 0, "corrected": 0, "retracted": 0}
    assert news(workspace, "--since", found["since"][:10])["counts"] == found["counts"]


def test_a_first_harvest_gives_counts_and_a_capped_list(workspace, crossref):
    assert "Nothing has been fetched" in workspace.run("news").stdout
    crossref.journal(ISSN, works=25)
    daily(workspace)

    said = workspace.run("news").stdout

    assert "25 new" in said and said.count("10.5555/") == 20 and "and 5 more" in said
    assert workspace.run("news", "--since", "Tuesday").exit_code == 2


def test_collections_tell_new_and_gone_records_from_changed_ones(workspace, oai, overdrive, clock):
    changed, deleted = oai.fill(2)
    title, weeded = overdrive.stock(2)
    collect(workspace, oai)
    workspace.configure(collections={"lib": overdrive.settings()})
    workspace.write(".env", overdrive.env("lib"))
    daily(workspace)
    clock.advance(days=8)
    oai.change(changed, title="Revised")
    oai.delete(deleted)
    for _ in range(3):
        oai.add()
    overdrive.change(title, holds=4)
    overdrive.weed(weeded)
    daily(workspace)

    found = news(workspace, "--limit", "2")["collections"]
    counts = {name: (own["new"], own["edited"], own["gone"]) for name, own in found.items()}
    assert counts == {"repo": (3, 1, 1), "lib": (0, 1, 1)}
    records = found["repo"]["records"]
    assert len(records["new"]) == 2 and records["gone"][0]["id"] == deleted and records["gone"][0]["title"]
    [edited] = records["edited"]
    assert (edited["id"], edited["title"]) == (changed, "Revised")
    assert (edited["changes"][0]["field"], edited["changes"][0]["now"]) == ("title", "Revised")
    said = workspace.run("news", "--limit", "2").stdout
    assert "repo: 3 new, 1 edited, 1 gone" in said and "and 1 more" in said and " to 4)" in said


def test_a_record_whose_published_version_was_lost_spoils_no_news(workspace, primo, clock):
    view, [key] = View(workspace, primo), primo.invent(1)
    view.daily()
    clock.advance(days=1)
    primo.change(key, "Revised")
    view.daily()
    cached = workspace.cached()
    max(cached, key=lambda path: cached[path].sequence).unlink()
    for command in ("verify", "worklist", "fetch"):
        workspace.run(command)

    assert news(workspace, "--since", clock.now().date())["collections"] == {}
