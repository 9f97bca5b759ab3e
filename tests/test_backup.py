"""A backup stands alone, and never gets worse."""

import shutil

import pytest

from tests.support.corpus import daily
from tests.support.snapshot import snapshot

ISSN = "9990-1013"


@pytest.fixture
def dest(workspace, crossref, tmp_path):
    crossref.journal(ISSN, works=3)
    return tmp_path / "backup"


def back_up(workspace, dest, status=0):
    result = workspace.run("backup", "--", dest)
    assert result.exit_code == status, result.output
    return result.stderr


def restore(make_workspace, dest):
    restored = make_workspace()
    shutil.copytree(dest, restored.path, dirs_exist_ok=True)
    return restored


def test_a_restored_backup_stands_alone_and_fetches_nothing(
    workspace, make_workspace, dest, sandbox, tmp_path
):
    (outside := tmp_path / "more.csv").write_text(f"issn\n{ISSN}\n")
    workspace.configure(archive_dir=str(tmp_path / "disk"), journals=[str(outside)])
    workspace.write(".env", "OPENALEX_API_KEY=hush-hush\n")
    workspace.write("corrections.csv", f"identifier,field,value\n{sandbox.crossref.dois()[0]},volume,77\n")
    daily(workspace)
    workspace.run("archive")
    workspace.query("CREATE TABLE mine AS SELECT 7 AS n")
    expected = workspace.dump()

    assert ".env" in back_up(workspace, dest)

    assert not any(b"hush-hush" in path.read_bytes() for path in dest.rglob("*") if path.is_file())
    shutil.rmtree(tmp_path / "disk")
    outside.unlink()
    restored = restore(make_workspace, dest)
    for service in (sandbox.crossref, sandbox.openalex):
        service.fail(status=500, times=None, kind="batch")
        service.fail(status=500, times=None, kind="single")
    daily(restored)
    assert restored.dump() == expected
    assert restored.query("SELECT n FROM mine") == [(7,)]
    assert not restored.cached()


def test_only_changes_are_copied_and_archived_files_leave(workspace, dest):
    daily(workspace)
    workspace.query("CREATE TABLE mine AS SELECT 7 AS n")
    back_up(workspace, dest)
    assert "nothing to do" in back_up(workspace, dest)
    workspace.run("archive")
    workspace.query("UPDATE mine SET n = 8")

    assert "1 packs copied" in back_up(workspace, dest)

    assert not list(dest.glob("cache/working/*/*"))
    assert snapshot(dest)[dest / "state/corpus.db"] == [[(8,)]]
    assert "nothing to do" in back_up(workspace, dest)


def test_a_killed_backup_can_be_restored(workspace, make_workspace, dest):
    daily(workspace)
    back_up(workspace, dest)
    workspace.run("archive")

    killer = ("-m", "tests.support.killed", "shutil:copyfile", "1")
    assert workspace.spawn("backup", dest, entry=killer).wait() == -9

    restored = restore(make_workspace, dest)
    assert restored.run("rebuild").exit_code == 0
    assert restored.dump() == workspace.dump()
    back_up(workspace, dest)


@pytest.mark.parametrize("pattern", ["cache/archive/*.zst", "manifests/listings/*"])
def test_a_truncated_file_never_replaces_a_good_copy(workspace, dest, pattern):
    daily(workspace)
    workspace.run("archive")
    back_up(workspace, dest)
    good = (path := next(workspace.path.glob(pattern))).read_bytes()
    path.write_bytes(good[:-30])

    assert path.name in back_up(workspace, dest, status=3)
    assert next(dest.glob(pattern)).read_bytes() == good


def test_only_an_empty_folder_or_its_own_backup_is_written_to(workspace, make_workspace, dest, tmp_path):
    back_up(make_workspace(), dest)
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "draft.txt").write_text("mine")
    before = snapshot(dest), snapshot(tmp_path / "papers")

    for folder in (dest, tmp_path / "papers", tmp_path / "papers/draft.txt", workspace.path, "cache/copy"):
        back_up(workspace, folder, status=2)

    assert (snapshot(dest), snapshot(tmp_path / "papers")) == before


def test_a_backup_that_was_tried_out_takes_the_next_one(workspace, dest, crossref, clock):
    daily(workspace)
    workspace.query("CREATE TABLE mine AS SELECT 7 AS n")
    back_up(workspace, dest)
    assert workspace.run("-C", dest, "rebuild").exit_code == 0
    crossref.journal("9990-2028", works=1)
    clock.advance(days=1)
    daily(workspace)
    workspace.run("archive")

    back_up(workspace, dest)

    assert "4 publications loaded" in workspace.run("-C", dest, "load").stderr
    assert [(7,)] in snapshot(dest)[dest / "state/corpus.db"]
