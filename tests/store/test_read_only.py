"""A workspace that is read-only, on a full disk, under an old SQLite, or losing state/ in mid-run."""

import shutil
import sqlite3
import sys
from contextlib import closing

import httpx
import pytest

from gleanery.runs import daily
from gleanery.sources.registry import SOURCES
from gleanery.store.read_only import open_read_only
from gleanery.store.workspace import Workspace
from tests.support.disks import chmod, fill_the_disk, obey_permissions
from tests.support.packs import ISSN, delete_state, succeed
from tests.support.snapshot import snapshot

# One process runs them all, since starting Python costs more than any of them.
_READERS = """
import sys
from gleanery.cli import main
for command in sys.argv[3:]:
    try:
        main([*sys.argv[1:3], *command.split()])
    except SystemExit as ended:
        assert not ended.code, command
"""


@pytest.fixture
def journal(workspace, harvest):
    yield harvest(works=2)
    chmod(workspace, "u+w")


def retitle_in_the_log(workspace):
    """Leave a committed change in corpus.db-wal alone, as a killed run does."""
    corpus, log = (workspace.path / "state" / name for name in ("corpus.db", "corpus.db-wal"))
    before = corpus.read_bytes()
    with closing(sqlite3.connect(corpus, isolation_level=None)) as db:
        db.execute("update load_publications set title = 'Only in the log'")
        logged = log.read_bytes()
    corpus.write_bytes(before)
    log.write_bytes(logged)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
@pytest.mark.parametrize("has_log", [False, True])
@pytest.mark.parametrize("limit", [obey_permissions, fill_the_disk])
def test_readers_need_no_writing(workspace, journal, tmp_path, limit, has_log):
    if has_log:
        retitle_in_the_log(workspace)
    for path in workspace.path.glob("state/*-shm"):
        path.unlink()
    exported = tmp_path / "works.csv"
    commands = ["status", "search log", f"export --output {exported}", f"why {journal.dois[0]}", "news"]
    if limit is obey_permissions:
        chmod(workspace, "a-w")
        commands.append(f"report --output {tmp_path / 'report.html'}")

    process = workspace.spawn(*commands, entry=("-c", _READERS), preexec_fn=limit)
    out, errors = process.communicate()

    assert process.returncode == 0, errors
    assert journal.dois[0] in out and journal.dois[1] in exported.read_text()
    assert ("Only in the log" in out) == ("Only in the log" in exported.read_text()) == has_log
    assert all(path.stat().st_size < 32_768 for path in workspace.path.glob("state/*-shm"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_browse_follows_a_workspace_that_it_may_not_write(workspace, journal):
    chmod(workspace, "a-w")
    address = workspace.spawn("browse", "--port", 0, preexec_fn=obey_permissions).stdout.readline().split()[4]

    def count():
        query = {"sql": "select count(*) from publications", "_shape": "arrayfirst"}
        return httpx.get(f"{address}/corpus.json", params=query, trust_env=False, timeout=60).json()

    assert [count() for _ in range(4)] == [[2]] * 4
    chmod(workspace, "u+w")
    workspace.query("delete from load_publications where doi = ?", journal.dois[0])
    chmod(workspace, "a-w")
    assert count() == [1]


def test_the_cache_can_be_read_under_the_lock_without_state(workspace, journal):
    succeed(workspace, "archive")
    journal.add_works(1)
    succeed(workspace, "daily")
    held = workspace.status()["cache"]
    delete_state(workspace)
    before = snapshot(workspace.path)

    with open_read_only(Workspace(workspace.path, SOURCES)) as session:
        counts = session.ledger.rows("select count(pack), count(*) - count(pack) from answers")
        assert workspace.run("daily").exit_code == 75

    assert counts == [(held["archived_records"], held["working_records"])]
    assert snapshot(workspace.path) == before


def test_deleting_state_in_mid_run_does_not_let_a_second_run_in(workspace, sandbox, monkeypatch):
    sandbox.crossref.journal(ISSN, works=2)
    second, run_load = [], daily.run_load

    def delete_then_load(session):
        shutil.rmtree(workspace.path / "state")
        second.append(workspace.spawn("daily").wait())
        return run_load(session)

    with monkeypatch.context() as patched:
        patched.setattr(daily, "run_load", delete_then_load)
        first = workspace.run("daily")

    assert second == [75]
    assert first.exit_code == 1 and "was deleted during this run" in first.stderr
    sandbox.clear_logs()
    succeed(workspace, "daily")
    assert workspace.count("publications") == 2 and not sandbox.crossref.log.fetched()


def test_an_old_sqlite_is_named_before_anything_else(workspace, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))

    result = workspace.run("daily")

    assert result.exit_code == 1
    assert result.stderr == "Gleanery needs a Python with SQLite 3.35 or later, and this one has 3.34.1.\n"
    assert not (workspace.path / "state").exists()
