"""A damaged manifest is named, and is restored from the ledger or asked for again."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from gleanery import clock
from gleanery.model.moments import add_days
from gleanery.sources.registry import SOURCES
from gleanery.store import entries
from gleanery.store.session import open_session
from gleanery.store.workspace import Workspace
from tests.support.collections import collect
from tests.support.marc import bibs, catalogue
from tests.support.packs import delete_state, fetched, succeed


def zero(path, start):
    data = bytearray(path.read_bytes())
    data[start : start + 50 or None] = bytes(50)
    path.write_bytes(data)


HARMS = {
    "zeroed": lambda path: zero(path, 60),
    "zeroed header": lambda path: zero(path, 0),
    "zeroed end": lambda path: zero(path, -50),
    "cut": lambda path: path.write_bytes(b"".join(path.read_bytes().splitlines(True)[:-1])),
    "deleted": Path.unlink,
    "still JSON": lambda path: path.write_bytes(re.sub(rb'"at":"2', b'"at":"1', path.read_bytes(), count=1)),
}


@pytest.fixture
def listing(workspace, harvest):
    harvest(works=3)
    return next(workspace.path.glob("manifests/listings/*"))


@pytest.mark.parametrize("harm", HARMS)
def test_verify_names_a_damaged_listing_and_restores_it(workspace, listing, harm):
    lines = set(listing.read_bytes().splitlines())
    HARMS[harm](listing)
    damaged = listing.read_bytes() if listing.exists() else b""

    result = workspace.run("verify")

    assert result.exit_code == 3 and f"listings/{listing.name}" in result.stderr
    assert set(listing.read_bytes().splitlines()) == lines
    assert [path.read_bytes() for path in workspace.path.glob("manifests/damaged/*")] == [damaged]
    delete_state(workspace)
    succeed(workspace, "verify")


@pytest.mark.parametrize(
    ("folder", "harm"),
    [("listings", "zeroed"), ("listings", "cut"), ("listings", "still JSON"), ("watermarks", "zeroed end")],
)
def test_without_the_ledger_nothing_is_complete_until_listed_again(workspace, sandbox, listing, folder, harm):
    before = workspace.dump()
    HARMS[harm](damaged := max((listing.parents[1] / folder).iterdir()))
    delete_state(workspace)
    sandbox.clear_logs()

    result = workspace.run("rebuild")

    assert result.exit_code == 3 and f"{folder}/{damaged.name}" in result.stderr
    assert workspace.count("coverage", "status = 'complete'") == 0
    assert "listed in full" in succeed(workspace, "daily").stderr
    assert workspace.dump() == before and not fetched(sandbox)


def test_a_backup_refuses_an_altered_manifest_and_takes_the_repaired_one(workspace, listing, tmp_path):
    succeed(workspace, "backup", backup := tmp_path / "backup")
    copy = backup / listing.relative_to(workspace.path)
    good = copy.read_bytes()
    HARMS["still JSON"](listing)
    assert "fails its checksum" in workspace.run("backup", backup).stderr and copy.read_bytes() == good
    delete_state(workspace)
    workspace.run("daily")

    succeed(workspace, "backup", backup)

    assert copy.read_bytes() == listing.read_bytes()
    assert [path.read_bytes() for path in backup.glob("earlier/*/manifests/listings/*")] == [good]
    succeed(workspace, "-C", backup, "verify")


def test_a_collection_is_listed_again(workspace, oai):
    collect(workspace, oai)
    oai.fill(4)
    catalogue(workspace, bibs("b1", "b2"))
    succeed(workspace, "daily")
    before = workspace.dump()
    HARMS["zeroed"](next(workspace.path.glob("manifests/listings/*")))
    delete_state(workspace)

    result = succeed(workspace, "daily")

    assert "Damaged: manifests/listings/" in result.stderr and workspace.dump() == before


def sample(kind, now):
    values = {
        "at": now,
        "changes": {"details": {"a": [1]}},
        "listing_ids": ["a", "b"],
        "digests": {"a": "1f", "b": ""},
        "key": f"10.5555/{kind.__name__}",
    }
    if "isbn" in kind.folder:
        values["key"] = "9780306406157"
    by_type = {int: 7, bool: True, int | None: None, str | None: None}
    required = [field for field in msgspec.structs.fields(kind) if field.required]
    return kind(**{f.name: values.get(f.name, by_type.get(f.type, f.name)) for f in required})


def tables(root):
    with closing(sqlite3.connect(root / "state" / "ledger.db")) as db:
        db.row_factory = sqlite3.Row
        names = {row[0] for row in db.execute("select name from sqlite_master where type = 'table'")}
        return {
            name: sorted(repr({**row, "seq": 0}) for row in db.execute(f"select * from {name}"))
            for name in names - {"identity", "days", "manifests", "sqlite_sequence", "packs"}
        }


def test_every_kind_of_line_is_restored_from_the_ledger(workspace):
    with open_session(own := Workspace(workspace.path, SOURCES)) as session:
        session.cache.archive.claim(is_writing=True)
        session.ledger.record(sample(kind, clock.now()) for kind in get_args(entries.AnyEntry))
    delete_state(workspace)
    with open_session(own):
        before = tables(workspace.path)
    for path in (paths := list(workspace.path.glob("manifests/*/*.jsonl"))):
        path.unlink()

    with open_session(own) as session:
        assert len(session.cache.damage) == len(paths)

    delete_state(workspace)
    with open_session(own) as session:
        assert not session.cache.damage and tables(workspace.path) == before


@pytest.mark.parametrize("days_later", [0, 2, -2])
def test_a_lost_line_neither_frees_the_budget_nor_revives_an_acceptance(workspace, monkeypatch, days_later):
    workspace.configure(openalex={"daily_budget_usd": 2})
    with open_session(own := Workspace(workspace.path, SOURCES)) as session:
        now = clock.now()
        session.ledger.record([entries.Spent("openalex", 15_000, now)])
        session.ledger.record(entries.Acknowledged("short", size, now) for size in (5, 0))
    for path in workspace.path.glob("manifests/*/*.jsonl"):
        HARMS["cut"](path)
    delete_state(workspace)
    monkeypatch.setattr(clock, "now", lambda: add_days(now, days_later) + now[10:])

    with open_session(own) as session:
        assert session.ledger.rows("select day, credits from spend") == [(now[:10], 20_000)]
        assert session.ledger.value("select size from acknowledged") == 0
