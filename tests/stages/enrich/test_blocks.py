"""Inference by blocks gives what a rebuild would, whatever changed and in whatever order."""

import os
from contextlib import closing
from random import Random

import pytest

from gleanery.stages.enrich import blocks, crowds, people_across_blocks, references, works
from gleanery.stages.enrich.stage import enrich
from gleanery.store import corpus
from gleanery.workers import Workers
from tests.simulation.resemblances import ISBN, resembling
from tests.support.corpus import assert_rebuilds_alike, column, daily, every_view

ISSN = "9990-1013"
SEEDS = range(int(os.environ.get("FUZZ_EXAMPLES", 2)))


class Life:
    """A journal whose works resemble one another, and a user who corrects them."""

    def __init__(self, workspace, sandbox, seed):
        self._workspace, self._crossref, self._random = workspace, sandbox.crossref, Random(seed)
        self._journal, self._dois, self._corrections = sandbox.crossref.journal(ISSN, works=0), [], {}
        workspace.journals(ISSN)
        for _ in range(12):
            self._add()

    def _add(self):
        kind = self._random.choice([{}, {}, {}, {"type": "book", "ISBN": [ISBN]}, {"type": "posted-content"}])
        year = {"date-parts": [[self._random.choice([2016, 2016, 2017])]]}
        self._dois.append(self._journal.add(resembling(self._random) | kind, issued=year))

    def change(self):
        random = self._random
        doi, other = random.sample(self._dois, 2)
        match random.choice(["add", "edit", "version", "correct", "correct", "take back"]):
            case "add":
                self._add()
            case "edit":
                self._crossref.change(doi, dict(random.sample(list(resembling(random).items()), 3)))
            case "version":
                self._crossref.change(doi, relation={"is-preprint-of": [{"id": other, "id-type": "doi"}]})
            case "correct":
                whom, field, value = random.choice(
                    [
                        (doi, "exclude", "yes"),
                        (doi, "title", resembling(random)["title"][0]),
                        (doi, "reference 1", random.choice([other, "none"])),
                        (doi, random.choice(["same_work", "different_work"]), other),
                        (f"{doi}#1", random.choice(["same_person", "different_person"]), f"{other}#1"),
                    ]
                )
                self._corrections[whom, field] = value
            case _ if self._corrections:
                del self._corrections[random.choice(list(self._corrections))]
        rows = "".join(f'{whom},{field},"{value}"\n' for (whom, field), value in self._corrections.items())
        self._workspace.write("corrections.csv", f"identifier,field,value\n{rows}")


def live(workspace, sandbox, clock, seed, days):
    life = Life(workspace, sandbox, seed)
    for _ in range(days):
        for _ in range(4):
            life.change()
        result = workspace.run("daily")
        assert result.exit_code in (0, 3), result.output  # a correction may name what is excluded
        clock.advance(days=1)


@pytest.mark.parametrize("seed", SEEDS)
def test_daily_runs_give_what_a_rebuild_would(workspace, sandbox, clock, seed, monkeypatch):
    if seed % 3:  # so that blocks are divided and united again as they change
        monkeypatch.setattr(crowds, "CROWD", seed % 3)
    live(workspace, sandbox, clock, seed, days=5)
    assert workspace.count("cited_works") > 1
    assert_rebuilds_alike(workspace)


def test_a_newcomer_to_a_crowded_block_meets_only_its_section(workspace, sandbox, clock, monkeypatch):
    monkeypatch.setattr(crowds, "CROWD", 3)
    journal = sandbox.crossref.journal(ISSN, works=0)
    workspace.journals(ISSN)

    def cite(*authors):
        title = "Minimum design loads for buildings and other structures"
        dois = [
            journal.add(reference=[{"key": "1", "author": author, "volume-title": title, "year": "2010"}])
            for author in authors
        ]
        clock.advance(days=1)
        daily(workspace)
        return dois

    def counts():
        return sorted(column(workspace, "SELECT cited_by FROM cited_works"))

    cite("Marsh", "Marsh", "Reed", "Sedge")
    assert counts() == [4]
    [fourth] = cite("Withy")
    assert counts() == [1, 1, 1, 2]

    read, read_references = [], references.read_references
    with monkeypatch.context() as patch:
        patch.setattr(references, "read_references", lambda *given: read.append(1) or read_references(*given))
        cite("Marsh")
    assert (counts(), len(read)) == ([1, 1, 1, 3], 2)  # the new list, and one of the two that are alike

    workspace.write("corrections.csv", f"identifier,field,value\n{fourth},reference 1,none\n")
    daily(workspace)
    assert counts() == [5]


def test_workers_give_what_one_process_would(workspace, sandbox, clock, monkeypatch):
    live(workspace, sandbox, clock, 0, days=1)
    alone = every_view(workspace)
    assert workspace.count("citations", "evidence = 'matched'")
    monkeypatch.setattr(blocks, "_PUBLICATIONS_A_TASK", 3)
    monkeypatch.setattr(blocks, "_PUBLICATIONS_A_PARTITION", 3)
    monkeypatch.setattr(blocks, "_BYTES_A_WRITE", 500)
    monkeypatch.setattr(works, "_KEYS_A_BATCH", 1)
    monkeypatch.setattr(people_across_blocks, "_PEOPLE_A_BATCH", 1)
    path = workspace.path / "state" / "corpus.db"
    with (
        closing(corpus.open_for_writing(path)) as db,
        closing(Workers(jobs=2, worth_starting=0)) as workers,
    ):
        enrich(db, workers, infers=True, force=True)
    assert every_view(workspace) == alone
