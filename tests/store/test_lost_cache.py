"""What goes missing from the cache is noticed by the next daily run, and fetched again."""

import errno
import shutil

import pytest

from tests.support.collections import collect
from tests.support.marc import bibs, catalogue
from tests.support.packs import ISSN, archive_in_small_frames, delete_state, fetched, packs, stored, succeed

HARMS = {
    "pack deleted": lambda cache: packs(cache)[0].unlink(),
    "pack cut short": lambda cache: packs(cache)[0].write_bytes(packs(cache)[0].read_bytes()[:-20]),
    "archive deleted": lambda cache: shutil.rmtree(cache / "archive"),
    "working files deleted": lambda cache: shutil.rmtree(cache / "working"),
    "cache deleted": shutil.rmtree,
}


@pytest.mark.parametrize(
    ("harm", "keeps_state"),
    [*((harm, True) for harm in HARMS), ("pack cut short", False), ("cache deleted", False)],
)
def test_the_next_run_fetches_what_was_lost(workspace, crossref, oai, harm, keeps_state):
    journal = crossref.journal(ISSN, works=2)
    collect(workspace, oai)
    oai.fill(2)
    catalogue(workspace, bibs("b1", "b2"))
    succeed(workspace, "daily")
    archive_in_small_frames(workspace)
    journal.add_works(1)
    succeed(workspace, "daily")
    before = workspace.dump()
    HARMS[harm](workspace.path / "cache")
    if not keeps_state:
        delete_state(workspace)

    result = succeed(workspace, "daily", "--quiet")

    assert "Stored files were lost or damaged" in result.stderr
    assert workspace.dump() == before
    assert "amaged" not in succeed(workspace, "daily").stderr
    if harm != "pack cut short":
        counted = workspace.status()["cache"]
        assert counted["working_records"] + counted["archived_records"] == len(stored(workspace))
    succeed(workspace, "rebuild")
    assert workspace.dump() == before


def test_a_fault_while_a_deleted_archive_is_made_again_leaves_nothing_like_a_mount_point(
    workspace, crossref, monkeypatch
):
    def refuse(path):
        if path.name.startswith(".gleanery-archive"):
            raise OSError(errno.ENOSPC, "No space left on device")

    crossref.journal(ISSN, works=1)
    succeed(workspace, "daily")
    succeed(workspace, "archive")
    shutil.rmtree(workspace.path / "cache")
    with monkeypatch.context() as patch:
        patch.setattr("gleanery.store.files.sync", refuse)
        workspace.run("load")

    assert "daily ended complete" in succeed(workspace, "daily").stderr


def test_a_pack_that_comes_back_is_not_fetched_again(workspace, sandbox):
    sandbox.crossref.journal(ISSN, works=2)
    succeed(workspace, "daily")
    succeed(workspace, "archive")
    [pack] = packs(workspace.path)
    away = pack.rename(workspace.path / "away")
    workspace.run("verify")
    away.rename(pack)
    sandbox.clear_logs()

    succeed(workspace, "daily")

    assert not fetched(sandbox) and workspace.count("publications") == 2


def test_a_lost_author_who_was_merged_twice_is_found_again(workspace, openlibrary):
    first, second, third = (openlibrary.author(f"{name} Example") for name in ("A.", "Ad.", "Ada"))
    openlibrary.edition("9781999901073", work=openlibrary.work("Fens", [first]), title="Fens")
    openlibrary.merge(first, second)
    workspace.write("books.txt", "9781999901073\n")
    succeed(workspace, "daily")
    openlibrary.merge(second, third)
    shutil.rmtree(workspace.path / "cache")

    succeed(workspace, "daily")

    assert workspace.query("select names from publications") == [("Example, Ada",)]


def test_a_lost_cache_is_fetched_again_after_the_lists_were_emptied(workspace, crossref):
    crossref.journal(ISSN, works=1)
    succeed(workspace, "daily")
    workspace.journals()
    workspace.run("daily")
    succeed(workspace, "accept")
    shutil.rmtree(workspace.path / "cache")
    workspace.run("verify")

    succeed(workspace, "daily")

    assert workspace.cached()
