"""The books that the library lacks, by title and author."""

import re

import pytest

from gleanery.model.references.citation import BOOK, citation
from gleanery.model.references.holdings import evidence_of_holding, read_holding
from gleanery.sandbox import isbn
from gleanery.stages.enrich import crowds
from tests.support.collections import collect, daily
from tests.support.corpus import assert_rebuilds_alike
from tests.support.workspace import REPOSITORY

QUERIES = (REPOSITORY / "gleanery/outputs/reference/queries.sql").read_text()
LACKS = re.search(r"name: books_the_library_lacks\n(.*?);", QUERIES, re.DOTALL)[1]
DRAINING, EELS, HELD = "The Draining of the Fens", "Eels and Eel Catchers", "A Book of the Fens"


def cite(journal, *books):
    journal.add(reference=[{"key": t, "author": a, "year": "1968", "volume-title": t} for a, t in books])


def test_the_answer_follows_the_library_and_the_citations(workspace, oai, crossref, clock):
    def lacking():
        clock.advance(days=1)
        daily(workspace)
        return [(title, cited_by) for _, title, _, _, cited_by in workspace.query(LACKS)]

    journal = crossref.journal("9990-1013")
    cite(journal, ("Sedge", DRAINING))
    workspace.write("books.txt", crossref.book(isbn.invented(1), editors=()).isbn)
    oai.add(title=DRAINING, creator="Other, Ann", type="Text")
    oai.add(
        title="Eels and eel catchers : a history / by J. Rush", creator="Rush, J., 1901-1980", type="Text"
    )
    collect(workspace, oai, "library")
    assert lacking() == [(DRAINING, 1), (HELD, 0)]

    cite(journal, ("Sedge", DRAINING), ("Rush", EELS))
    assert lacking() == [(DRAINING, 2), (HELD, 0)]

    bought = oai.add(title=DRAINING.lower(), creator="Sedge, H. C. (Hana Clare)", type="Book")
    oai.add(title=HELD, creator="Jun Sample", type="Book")
    assert lacking() == []

    oai.delete(bought)
    assert lacking() == [(DRAINING, 2)]
    assert_rebuilds_alike(workspace)

    workspace.configure(enrich={"infer": False})
    assert lacking() == [(HELD, 0)]


def test_a_book_that_leaves_a_divided_block_is_no_longer_linked(workspace, oai, crossref, monkeypatch):
    monkeypatch.setattr(crowds, "CROWD", 1)
    journal = crossref.journal("9990-1013", works=0)
    cite(journal, ("Marsh", EELS), ("Rush", EELS))
    doi = journal.add(reference=[{"key": "1", "author": "Sedge", "year": "1968", "volume-title": EELS}])
    oai.add(title=EELS, creator="Sedge, H. C.", type="Book")
    collect(workspace, oai, "library")
    workspace.journals("9990-1013")
    daily(workspace)
    assert workspace.count("collection_works") == 1

    workspace.write("corrections.csv", f"identifier,field,value\n{doi},reference 1,none\n")
    for stage in ("load", "enrich"):  # a harvest would load the record again
        assert workspace.run(stage).exit_code == 0
    assert workspace.count("collection_works") == 0


@pytest.mark.parametrize(
    ("title", "person", "type_", "is_held"),
    [
        ("Poems [electronic resource].", "Reed, Edward, 1850-1920.", None, True),
        ("Poems", "Edward Reed", "eBook", True),
        ("Poems", "Sedge, Edward", "Book", False),
        ("Poems", "Reed, Edward", "Book review", False),
        ("Poems: volume 2", "Reed, Edward", "Book", False),
    ],
)
def test_a_record_is_a_book_by_its_title_and_family_name(title, person, type_, is_held):
    book = citation("Reed, Edward", "Reed, Edward", "Poems", 1890, BOOK)
    record = read_holding(title, [person], 1975, type_)

    assert bool(record and evidence_of_holding(record, book)) is is_held
