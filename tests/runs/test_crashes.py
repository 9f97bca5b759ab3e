"""Kills and full disks lose nothing that had arrived."""

import errno
import itertools
import json
import os
import resource

import pytest

from gleanery.store import sql

MOMENTS = {
    "extract: a page in the manifest, not yet indexed": ("gleanery.store.manifests:append", 1),
    "worklist: one list of four written": ("gleanery.store.worklists:write", 1),
    "fetch: a batch half cached": ("gleanery.store.cache.working:seal", 15),
    "load: in mid-transaction": ("gleanery.stages.load.stage:load_scope", 1),
    "enrich: in mid-transaction": ("gleanery.store.corpus:set_state", 2),
}


@pytest.fixture
def faultless(sandbox, make_workspace):
    """The corpus of a run with no fault."""
    sandbox.invent(works=10, journals=2)
    other = make_workspace()
    assert other.run("daily").exit_code == 0
    return other.dump()


def assert_a_rerun_completes(workspace, sandbox, faultless):
    had = {answer.body for answer in workspace.cached().values()}
    sandbox.clear_logs()

    result = workspace.run("daily")

    assert result.exit_code == 0, result.stderr
    assert workspace.dump() == faultless
    for service in (sandbox.crossref, sandbox.openalex):
        sent = [service.record(doi) for doi in service.log.fetched()]
        assert not [record for record in map(json.loads, had) if record in sent]
    assert not list(workspace.path.rglob("*.partial"))


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_kill_in_any_stage_costs_nothing(workspace, sandbox, faultless, moment):
    target, call = MOMENTS[moment]

    workspace.run_killed("daily", after=target, call=call)

    assert not workspace.status()["is_complete"]
    assert_a_rerun_completes(workspace, sandbox, faultless)


def assert_says_disk_full(status, stderr):
    assert status == 1
    assert stderr.splitlines()[-1].startswith("Disk full")
    assert "Traceback" not in stderr


def test_a_disk_that_fills_while_fetching(workspace, sandbox, faultless, monkeypatch):
    real, calls = os.fsync, itertools.count()

    def fsync(descriptor):
        if sandbox.crossref.log.requests("batch") and next(calls) > 12:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(descriptor)

    sandbox.clear_logs()
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        result = workspace.run("daily")

    assert_says_disk_full(result.exit_code, result.stderr)
    assert_a_rerun_completes(workspace, sandbox, faultless)


def test_a_disk_that_fills_in_mid_transaction_leaves_the_corpus_as_it_was(workspace, crossref, monkeypatch):
    journal = crossref.journal("9990-1013", works=2)
    assert workspace.run("daily").exit_code == 0
    before, real = workspace.dump(), sql.connect
    journal.add_works(40)

    def connect(path, *args, **options):
        db = real(path, *args, **options)
        if path.name == "corpus.db":
            db.execute("pragma max_page_count = 1")  # no more than it has
        return db

    with monkeypatch.context() as full:
        full.setattr(sql, "connect", connect)
        result = workspace.run("daily")

    assert_says_disk_full(result.exit_code, result.stderr)
    assert workspace.dump() == before
    assert workspace.run("daily").exit_code == 0
    assert workspace.count("publications") == 42


@pytest.mark.parametrize("most_bytes", [8_000, 200_000])
def test_a_limit_on_file_size_is_reported_as_a_full_disk(workspace, sandbox, faultless, most_bytes):
    limit = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, ({most_bytes},) * 2)"

    process = workspace.spawn("daily", entry=("-Bc", f"{limit}; from gleanery.cli import main; main()"))

    assert_says_disk_full(process.wait(), process.stderr.read())
    assert_a_rerun_completes(workspace, sandbox, faultless)
