"""Every version opens the workspaces of earlier ones.

`scripts/make_format_fixture.py` and `tests/support/whole_fixture.py` make them.
"""

import json
import shutil
import tarfile
import tomllib
from pathlib import Path

import pytest

from gleanery.sources.registry import SERVICES
from tests.support.packs import delete_state, succeed
from tests.support.whole_fixture import at_one_address, secrets, stock

FIXTURES = Path(__file__).parents[1] / "fixtures"
OPEN = "publication_id = ? AND url LIKE '%creativecommons.org%'"


def assert_rows(workspace, expected, inferred=("person_id", "work_id", "cited_by")):
    """Compare the columns of that time, since later ones may be added freely. The changelog has each exception."""
    for table, then in expected.items():
        rows = [dict(zip(then["columns"], row, strict=True)) for row in then["rows"]]
        for row in rows:
            if (
                table == "coverage" and row["absent"]
            ):  # an ISBN or DOI that no source knows was called complete
                row["status"] = "incomplete"
            if table == "publications" and workspace.count("licences", OPEN, row["id"]):
                row["is_open_access"] = 1
        columns = [column for column in then["columns"] if column not in inferred]
        now = workspace.query(f"SELECT {', '.join(f'[{column}]' for column in columns)} FROM {table}")
        assert sorted(now, key=repr) == sorted((tuple(map(row.get, columns)) for row in rows), key=repr), (
            table
        )


@pytest.mark.parametrize("keeps_state", [True, False])
@pytest.mark.parametrize("name", ["formats-1.tar.gz", "formats-2.tar.gz"])
def test_an_earlier_workspace_is_rebuilt_and_verified(workspace, sandbox, name, keeps_state):
    with tarfile.open(FIXTURES / name) as archive:
        archive.extractall(workspace.path, filter="data")
    # A source added since has yet to be asked, so that what was absent would rightly be missing.
    later = SERVICES.keys() - tomllib.loads((workspace.path / "gleanery.toml").read_text()).keys()
    workspace.configure(**sandbox.settings(), enrich={"infer": False})
    workspace.configure(**{source: {"enabled": False} for source in later})
    expected = json.loads((workspace.path / "expected.json").read_text())
    if not keeps_state:
        delete_state(workspace)
        del expected["my_notes"]

    succeed(workspace, "rebuild")
    succeed(workspace, "verify")

    tiers = workspace.status()["cache"]
    assert tiers["working_records"] and tiers["archived_records"] and expected["publications"]["rows"]
    assert_rows(workspace, expected, inferred=())


@pytest.mark.parametrize("copy", ["workspace", "backup"])
def test_a_released_workspace_or_backup_goes_on_without_fetching_again(
    workspace, sandbox, clock, tmp_path, copy
):
    with tarfile.open(FIXTURES / "whole-0.1.0.tar.xz") as archive:
        archive.extractall(made := tmp_path / "made", filter="data")
    shutil.copytree(made / copy, workspace.path, dirs_exist_ok=True)
    workspace.write(".env", secrets(sandbox))
    later = SERVICES.keys() - tomllib.loads((workspace.path / "gleanery.toml").read_text()).keys()
    workspace.configure(**{source: {"enabled": False} for source in later})
    if copy == "backup":  # that release left out the sheets and the MARC export
        shutil.copy(made / "workspace" / "bibs.xml", workspace.path)
        shutil.copytree(made / "workspace" / "mapping", workspace.path / "mapping")
    expected = json.loads((made / "expected.json").read_text())
    for row in expected["folio_records"]["rows"]:
        row[-1] = row[-1].replace('"source":"MARC"', '"source":"FOLIO"')

    with at_one_address(sandbox):
        stock(sandbox, clock)
        # A small Primo view has no list of changes, so it is paged whenever it is due.
        for days, paged in ((0, set()), (1, {"primo"})):
            clock.advance(days=days, hours=1)
            succeed(workspace, "daily")  # the shortfall stays accepted
            assert_rows(workspace, expected)
            assert {name for name, service in sandbox.services.items() if service.log.fetched()} == paged

    assert sandbox.oai.log and sandbox.crossref.log
    succeed(workspace, "verify")


@pytest.fixture
def released(workspace, sandbox, tmp_path):
    """Unpack the released workspace, and give the rows that it had."""
    with tarfile.open(FIXTURES / "whole-0.1.0.tar.xz") as archive:
        archive.extractall(made := tmp_path / "made", filter="data")
    shutil.copytree(made / "workspace", workspace.path, dirs_exist_ok=True)
    workspace.write(".env", secrets(sandbox))
    expected = json.loads((made / "expected.json").read_text())
    del expected["folio_records"]
    return expected


def stored_files(workspace):
    patterns = ("cache/archive/*.zst", "cache/archive/*.index", "cache/working/*/*", "manifests/*/*.jsonl")
    return {path: path.read_bytes() for pattern in patterns for path in workspace.path.glob(pattern)}


@pytest.mark.parametrize(
    ("target", "call"),
    [
        ("gleanery.store.remaking:copy_runs", 1),
        ("gleanery.store.ledger:Ledger.index", 5),
        ("gleanery.store.cache.archive:Archive.index_pack", 1),
    ],
)
def test_a_kill_in_mid_migration_loses_and_rewrites_nothing(workspace, released, target, call):
    files, before = stored_files(workspace), workspace.status()

    workspace.run_killed("load", after=target, call=call)

    succeed(workspace, "rebuild")

    assert_rows(workspace, released)
    assert files.items() <= stored_files(workspace).items()
    after = workspace.status()
    assert before["last_run"] and (after["last_run"], after["cache"]) == (before["last_run"], before["cache"])


def test_status_and_why_leave_a_version_1_ledger_as_it_is(workspace, released, tmp_path):
    ledger = (workspace.path / "state" / "ledger.db").read_bytes()
    doi = released["publications"]["rows"][0][released["publications"]["columns"].index("id")]

    assert workspace.status()["cache"]["archived_records"]
    assert "Fetched" in workspace.run("why", doi).stdout

    assert (workspace.path / "state" / "ledger.db").read_bytes() == ledger
    succeed(workspace, "backup", str(tmp_path / "backup"))


@pytest.mark.parametrize("command", [["search", "the"], ["export", "--output", "out.csv"]])
def test_a_command_that_reads_a_released_corpus_renews_it_first(workspace, released, sandbox, command):
    succeed(workspace, *command)

    assert_rows(workspace, released)
    assert not any(service.log for service in sandbox.services.values())


def test_a_released_backup_is_continued_after_the_migration(workspace, released, tmp_path):
    backup = tmp_path / "made" / "backup"
    manifests = {path: path.read_bytes() for path in backup.glob("manifests/*/*.jsonl")}
    succeed(workspace, "rebuild")
    succeed(workspace, "archive")

    succeed(workspace, "backup", str(backup))

    assert all(path.read_bytes() == content for path, content in manifests.items())
    assert len(list(backup.glob("manifests/*/*.jsonl"))) > len(manifests) > 0
