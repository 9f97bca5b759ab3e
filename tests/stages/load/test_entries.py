"""A bibliography as a source of publications."""

import errno

import pytest

from gleanery.model.titles import may_be_one_title
from gleanery.store.session import Session

ISBN, OTHER_ISBN = "9781999901073", "9781999901080"
PLACED = """
select position, p.id, title, sources, in_scope from list_entries
left join publications as p on p.id = publication_id order by position
"""


def ris(title, kind="JOUR", **tags):
    lines = {"TY": kind, "TI": title, **tags}
    return "".join(f"{tag}  - {value}\n" for tag, value in lines.items() if value) + "ER  - \n\n"


def load(workspace, *entries, status=0):
    workspace.write("library.ris", "".join(entries))
    workspace.configure(dois="library.ris")
    result = workspace.run("daily")
    assert result.exit_code == status, result.output
    return [row[1:] for row in workspace.query(PLACED)]


def assert_equals_a_rebuild(workspace):
    lived = workspace.dump()
    assert workspace.run("rebuild").exit_code == 0
    assert workspace.dump() == lived


def test_entries_are_publications_whose_ids_outlast_edits(workspace, sandbox):
    workspace.configure(**{name: {"enabled": False} for name in ("crossref", "openalex", "datacite")})
    peat, twin = ris("Peat", AU="Example, Ada", PY="1999"), ris("Editorial")
    abstracts = [ris(f"Abstracts: {topic}", DO="10.5555/supplement") for topic in ("Fens", "Bogs")]
    copies = [ris("Reed beds: a survey", DO="10.5555/reed"), ris("REED BEDS", DO="10.5555/reed", VL="7")]

    first = load(workspace, peat, twin, twin, *abstracts, *copies)

    ids = [row[0] for row in first]
    assert len(set(ids[:5])) == 5 and all(each.startswith("entry:") for each in ids[:5])
    assert ids[5:] == ["10.5555/reed"] * 2 and {row[2:] for row in first} == {("bibliography", 1)}
    assert workspace.count("identifiers", "value = '10.5555/supplement'") == 0
    assert workspace.query("select listed, held, status from coverage") == [(6, 6, "complete")]
    assert workspace.count("publications", "volume = '7'") == 1
    assert "library.ris names it, on line 1" in workspace.run("why", ids[0]).stdout
    workspace.run(
        "export", "--output", exported := workspace.path / "out.bib", "--scope", "library.ris", "peat"
    )
    assert "Example, Ada" in exported.read_text()
    assert workspace.run("verify").exit_code == 0

    workspace.write("corrections.csv", f"identifier,field,value\n{ids[0]},title,Turf\n{ids[1]},exclude,yes\n")
    rows = workspace.query("select n from load_publications where id = '10.5555/reed'")
    second = load(workspace, *copies[::-1], abstracts[0], twin, twin, peat.replace("ER", "AB  - Wet.\nER"))

    assert [row[0] for row in second] == [*ids[5:], "10.5555/supplement", None, ids[2], ids[0]]
    assert workspace.query("select title, abstract from publications where year") == [("Turf", "Wet.")]
    assert workspace.query("select n from load_publications where id = '10.5555/reed'") == rows
    assert_equals_a_rebuild(workspace)


def test_a_service_describes_the_entries_that_agree_with_it(workspace, sandbox):
    doi = sandbox.datacite.add("10.5555/levels", titles=[{"title": "Water Levels"}])
    work = sandbox.openalex.add({"title": "Fen Fever", "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/17"}})
    edition = sandbox.openlibrary.edition(ISBN, title="Peat and People")
    entries = [
        ris("Water levels. [Dutch]", DO=doi, VL="3"),
        ris("Another matter", DO=doi),
        ris("Fen fever", UR="https://pubmed.ncbi.nlm.nih.gov/17/"),
        ris("Marsh ague", UR="https://pubmed.ncbi.nlm.nih.gov/18/"),
        ris("Peat and people: a history", "BOOK", SN=ISBN),
        ris("Turf cutting", "BOOK", SN=ISBN, T2="Peat and People", SP="35", EP="54"),
        ris("A book that nobody knows", "BOOK", SN=OTHER_ISBN),
    ]

    rows = load(workspace, *entries)

    assert [row[0].partition("entry:")[0] for row in rows] == [
        doi,
        "",
        work,
        "pmid:18",
        edition,
        "",
        OTHER_ISBN,
    ]
    assert rows[0] == (doi, "Water Levels", "datacite,bibliography", 1) and all(row[3] for row in rows)
    assert workspace.query(
        "select field from field_sources where source = 'bibliography' and publication_id = ?", doi
    ) == [("volume",)]
    assert workspace.query("select container_id from publications where id = ?", rows[5][0]) == [(edition,)]
    assert "kept apart" in workspace.run("why", rows[1][0]).stdout
    assert f"as {work}" in workspace.run("why", "PMID: 17").stdout
    assert workspace.query("select value from identifiers where scheme = 'pmid' order by 1") == [
        ("17",),
        ("18",),
    ]
    assert_equals_a_rebuild(workspace)

    sandbox.clear_logs()
    unknown = ris("Mistyped", DO="10.5555/nowhere")
    assert load(workspace, *entries[1:-1], unknown, status=3)[-1][:2] == ("10.5555/nowhere", "Mistyped")
    assert "no source knows 1 of its DOIs: 10.5555/nowhere" in workspace.run("status").stdout
    assert not sandbox.openalex.log.requests(containing="pmid") and not sandbox.openlibrary.log
    assert workspace.query("select sources from publications where id = ?", doi) == [("datacite",)]
    assert_equals_a_rebuild(workspace)


@pytest.mark.parametrize("is_cached", [True, False])
def test_a_run_that_stops_at_a_pmids_record_neither_loses_it_nor_pays_twice(
    workspace, openalex, monkeypatch, is_cached
):
    def stop(session, source, records, real=Session.keep):
        real(session, source, records if is_cached else [])
        raise OSError(errno.ENOSPC, "No space left on device")

    openalex.add({"title": "Fens", "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/17"}})
    workspace.write("ids.txt", "pmid:17\n")
    workspace.configure(dois="ids.txt")
    with monkeypatch.context() as patch:
        patch.setattr(Session, "keep", stop)
        assert workspace.run("daily").exit_code == 1

    assert "daily ended complete" in workspace.run("daily").stderr
    assert len(openalex.log.requests(containing="pmid")) == (1 if is_cached else 2)


def test_a_plain_list_may_hold_pmids(workspace, crossref, openalex):
    [doi] = crossref.journal("9990-1013", works=1).dois
    openalex.change(doi, ids={"pmid": "https://pubmed.ncbi.nlm.nih.gov/17"})
    workspace.write("journals.csv", "")
    workspace.write("ids.txt", "PMID: 17\npmid:18\n")
    workspace.configure(dois="ids.txt")

    result = workspace.run("daily")

    assert result.exit_code == 3 and "pmid:18" in result.stderr
    assert [(row[1], *row[3:]) for row in workspace.query(PLACED)] == [
        (doi, "crossref,openalex", 1),
        (None,) * 3,
    ]


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("<i>Sphagnum</i> in Café Fen.", "SPHAGNUM IN CAFE FEN", True),
        ("Peat", "Peat: a history", True),
        ("Water levels in the eastern fe...", "Water levels in the eastern fens of England", True),
        ("[Water levels in the fens].", "Waterstanden in de venen", True),
        ("Tumours of the fen vole, randomised", "Tumors of the fen vole, randomized", True),
        ("Correction: Peat", "Correction: Reeds", False),
        ("[Peat]", "[Reeds]", False),
        ("Water in the fens, part 1", "Water in the fens, part 2", False),
        ("Abstract of the poster number 12", "Abstract of the poster number 13", False),
        ("Peat", "Peatland birds", False),
    ],
)
def test_titles_may_differ_as_exports_make_them_differ(one, other, agree):
    assert may_be_one_title(one, other) == may_be_one_title(other, one) == agree


@pytest.mark.parametrize(("name", "count"), [("search-export.ris", 593), ("acm-export.bib", 66)])
def test_every_entry_of_a_real_export_is_held(workspace, real, name, count):
    workspace.write(name, (real / "scholarly/lists" / name).read_bytes())
    workspace.configure(dois=name)

    assert workspace.run("load").exit_code == 0
    assert workspace.count("list_entries join publications on id = publication_id", "in_scope") == count


def test_an_entry_joins_its_edition_once_the_catalogue_mends_the_title(workspace, openlibrary, clock):
    edition = openlibrary.edition("9781999900007", title="Untitled import")
    workspace.write("reading.bib", "@book{k, title = {Peat and its people}, isbn = {9781999900007}}\n")
    workspace.run("daily")
    assert workspace.count("list_entries", "publication_id = ?", edition) == 0
    openlibrary.change(edition, title="Peat and its people")
    clock.advance(days=181)

    workspace.run("daily")

    assert workspace.query("select publication_id from list_entries") == [(edition,)]
