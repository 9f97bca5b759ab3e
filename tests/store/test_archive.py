"""Archiving moves answers into packs, and loses none whatever happens."""

import itertools
import json
import shutil
import subprocess

import pytest

from tests.support.needs import missing
from tests.support.packs import (
    ISSN,
    archive_in_small_frames,
    delete_state,
    disk_full_after,
    fetched,
    no_free_space,
    packs,
    stored,
    succeed,
)


@pytest.fixture
def journal(harvest):
    return harvest(works=4)


@pytest.fixture
def disk(workspace, journal, tmp_path):
    """Another disk, which holds the archive. Renaming it unplugs it."""
    (mount := tmp_path / "disk").mkdir()
    workspace.configure(archive_dir=str(mount / "archive"))
    succeed(workspace, "archive")
    return mount


def test_the_tiers_are_disjoint_and_old_packs_are_never_rewritten(workspace, journal, sandbox):
    before = stored(workspace)
    succeed(workspace, "archive")
    assert stored(workspace) == before and not workspace.cached()
    old = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in packs(workspace.path)}
    succeed(workspace, "archive")  # with nothing to move
    sandbox.clear_logs()

    [new] = journal.add_works(1)
    succeed(workspace, "daily")
    tiers, words = workspace.status()["cache"], workspace.run("status").stdout
    succeed(workspace, "archive")

    assert sandbox.crossref.log.fetched() == [new]
    assert (tiers["working_records"], tiers["archived_records"], tiers["packs"]) == (2, len(before), 1)
    assert f"2 working, {len(before)} in 1 pack" in words
    assert len(packs(workspace.path)) == 2 and len(stored(workspace)) == len(before) + 2
    assert old == {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in old}
    succeed(workspace, "verify")


def test_plain_zstd_turns_a_pack_into_json_lines(workspace, journal, crossref):
    if not shutil.which("zstd"):
        missing("zstd is not installed")
    archive_in_small_frames(workspace)

    text = subprocess.check_output(["zstd", "-dc", *packs(workspace.path)])

    records = {line["key"]: line.get("json") for line in map(json.loads, text.splitlines())}
    assert [records[doi] for doi in journal.dois] == [crossref.record(doi) for doi in journal.dois]


def test_the_index_is_made_again_from_the_packs(workspace, journal):
    archive_in_small_frames(workspace)
    [index] = workspace.path.rglob("*.index")
    before, content = workspace.dump(), index.read_bytes()
    index.unlink()
    delete_state(workspace)

    succeed(workspace, "rebuild")

    assert (workspace.dump(), index.read_bytes()) == (before, content)


def test_daily_archives_once_the_working_tier_is_old(clock, workspace, journal):
    clock.advance(days=29)
    succeed(workspace, "daily")
    assert not packs(workspace.path)

    clock.advance(days=2)
    succeed(workspace, "daily")

    assert packs(workspace.path) and not workspace.cached()


def test_daily_archives_in_the_middle_of_a_fetch(workspace, crossref, openalex):
    crossref.journal(ISSN, works=12)
    workspace.configure(archive_after_files=10)

    succeed(workspace, "daily")

    assert len(packs(workspace.path)) >= 2  # archiving at the end of the run makes one
    assert len(workspace.cached()) < 10 and workspace.count("publications") == 12
    succeed(workspace, "verify")


def test_daily_goes_on_without_the_archive_and_catches_up_later(workspace, journal, disk, sandbox):
    changed = journal.dois[0]
    away = disk.rename(disk.with_name("away"))
    workspace.configure(archive_after_files=1)
    sandbox.crossref.change(changed, title=["Revised"])  # its OpenAlex record is on the disk
    [new] = journal.add_works(1)

    result = succeed(workspace, "daily")

    assert "wait for the archive" in result.stderr and not disk.exists()
    assert workspace.count("publications") == 5 and workspace.count("publications", "doi = ?", new) == 1

    away.rename(disk)
    sandbox.clear_logs()
    succeed(workspace, "daily")

    assert workspace.query("SELECT title FROM publications WHERE doi = ?", changed) == [("Revised",)]
    assert not fetched(sandbox) and not workspace.cached()
    caught_up = workspace.dump()
    succeed(workspace, "verify")
    succeed(workspace, "rebuild")
    assert workspace.dump() == caught_up


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_without_the_archive_upkeep_stops_and_nothing_is_fetched_again(
    workspace, disk, sandbox, mount_point_stays
):
    before, away = workspace.dump(), disk.rename(disk.with_name("away"))
    if mount_point_stays:
        (disk / "archive").mkdir(parents=True)
    sandbox.clear_logs()

    results = [workspace.run(command) for command in ("archive", "rebuild", "verify")]
    assert workspace.dump() == before
    delete_state(workspace)
    results += [workspace.run("daily"), workspace.run("daily")]

    assert [(each.exit_code, "Plug in its disk" in each.stderr) for each in results] == [(1, True)] * 5
    assert not (workspace.path / "manifests" / "losses").exists()
    shutil.rmtree(disk, ignore_errors=True)
    away.rename(disk)
    succeed(workspace, "daily")
    assert workspace.dump() == before and not fetched(sandbox)


def test_a_first_pack_is_not_written_where_a_disk_should_be(workspace, journal, tmp_path):
    workspace.configure(archive_dir=str(tmp_path / "unplugged" / "archive"))

    result = workspace.run("archive")

    assert result.exit_code == 1 and "Plug in its disk" in result.stderr
    assert not (tmp_path / "unplugged").exists()


def test_other_files_in_the_archive_folder_are_left_alone(workspace, disk):
    others = [disk / "archive" / name for name in ("thesis.index", "film.partial", "dump.jsonl.zst")]
    for path in others:
        path.write_text("mine")

    succeed(workspace, "verify")

    assert [path.read_text() for path in others] == ["mine"] * 3


def test_free_space_is_checked_first(workspace, journal):
    with no_free_space():
        results = [workspace.run(command) for command in ("archive", "rebuild")]

    assert [(each.exit_code, "MB are free" in each.stderr) for each in results] == [(1, True)] * 2
    assert not packs(workspace.path) and workspace.count("publications") == 4


def assert_archiving_completes(workspace, before):
    assert all(line in stored(workspace) for line in before)
    succeed(workspace, "archive")
    succeed(workspace, "verify")
    assert stored(workspace) == before and not workspace.cached()
    assert not list((workspace.path / "cache").rglob("*.partial"))


MOMENTS = {
    "a frame made": "gleanery.store.cache.frames:make_frame",
    "the pack has its name": "gleanery.store.cache.archive:write_pack",
    "the ledger half told": "gleanery.store.cache.archive:index_records",
    "the manifest written": "gleanery.store.manifests:append",
    "a working file removed": "pathlib:Path.unlink",
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_kill_while_archiving_loses_nothing(workspace, journal, moment):
    before = stored(workspace)

    workspace.run_killed("archive", after=MOMENTS[moment])

    assert_archiving_completes(workspace, before)


def test_a_full_disk_at_any_step_loses_nothing(workspace, journal, make_workspace):
    before = stored(workspace)
    for syncs in itertools.count():
        copy = make_workspace()
        shutil.copytree(workspace.path, copy.path, dirs_exist_ok=True)
        with disk_full_after(syncs):
            result = copy.run("archive")
        if result.exit_code == 0:
            break
        assert result.exit_code == 1 and "Disk full" in result.stderr
        assert_archiving_completes(copy, before)
    assert syncs > 5


def test_the_same_answers_in_two_packs_count_once(workspace, journal):
    succeed(workspace, "archive")
    before, [pack] = workspace.dump(), packs(workspace.path)
    shutil.copy(pack, pack.with_name("2020-01-01-00001-0123abcd.jsonl.zst"))

    succeed(workspace, "verify")
    succeed(workspace, "rebuild")

    assert workspace.dump() == before
