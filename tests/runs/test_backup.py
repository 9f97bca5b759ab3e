"""A backup stands alone, and never gets worse."""

import shutil
import sys
import tarfile

import pytest

from gleanery.sandbox.wire import Reply
from tests.store.test_stored_formats import FIXTURES
from tests.support.corpus import daily
from tests.support.disks import chmod, fill_the_disk, obey_permissions
from tests.support.folio_delivery import held, migrate, push
from tests.support.primo import View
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


def test_only_changes_are_copied_and_archived_files_leave(workspace, dest, harvest):
    harvest()
    workspace.query("CREATE TABLE mine AS SELECT 7 AS n")
    back_up(workspace, dest)
    assert "nothing to do" in back_up(workspace, dest)
    workspace.run("archive")
    workspace.query("UPDATE mine SET n = 8")

    assert "1 packs copied" in back_up(workspace, dest)

    assert not list(dest.glob("cache/working/*/*"))
    assert snapshot(dest)[dest / "state/corpus.db"] == [[(8,)]]
    assert "nothing to do" in back_up(workspace, dest)


def test_a_killed_backup_can_be_restored(workspace, make_workspace, dest, harvest):
    harvest()
    back_up(workspace, dest)
    workspace.run("archive")

    workspace.run_killed("backup", dest, after="shutil:copyfile")

    restored = restore(make_workspace, dest)
    assert restored.run("rebuild").exit_code == 0
    assert restored.dump() == workspace.dump()
    back_up(workspace, dest)


@pytest.mark.parametrize("pattern", ["cache/archive/*.zst", "manifests/listings/*"])
def test_a_truncated_file_never_replaces_a_good_copy(workspace, dest, harvest, pattern):
    harvest()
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


def holds(folder, secret):
    return [path for path in folder.rglob("*") if path.is_file() and secret in path.read_bytes()]


def test_a_killed_first_backup_is_refused_and_a_killed_later_one_says_so(workspace, dest, harvest):
    harvest()
    workspace.run_killed("backup", dest, after="shutil:copyfile")

    for command in ("rebuild", "status", "daily"):
        result = workspace.run("-C", dest, command)
        assert (result.exit_code, "never finished" in result.stderr) == (1, True)

    back_up(workspace, dest)
    assert not list(dest.rglob("*.partial"))
    assert "never finished" not in workspace.run("-C", dest, "rebuild").stderr
    workspace.run("archive")
    workspace.run_killed("backup", dest, after="shutil:copyfile")
    assert "never finished" in workspace.run("-C", dest, "rebuild").stderr


@pytest.mark.parametrize("is_outside", [False, True])
def test_a_restored_catalogue_pushes_the_same_records(workspace, make_workspace, folio, tmp_path, is_outside):
    migrate(workspace, folio)
    (away := tmp_path / "away").mkdir()
    if is_outside:
        sheets, bibs = (shutil.move(workspace.path / name, away) for name in ("mapping/cat", "bibs.xml"))
        (away / "ref").mkdir()
        named = {"mapping": sheets, "files": bibs, "reference_data": "../away/ref"}
        workspace.configure(collections={"cat": named})
        daily(workspace)
    assert workspace.run("export", "--format", "folio", "--output", "out").exit_code == 0
    back_up(workspace, tmp_path / "backup")
    shutil.rmtree(away)

    restored = restore(make_workspace, tmp_path / "backup")
    restored.write(".env", folio.env("cat"))
    daily(restored)
    push(restored, "--apply")

    assert held(folio) == [3, 3, 3]
    assert restored.run("export", "--format", "folio", "--output", "out").exit_code == 0
    for path in workspace.path.glob("out/*"):
        assert (restored.path / "out" / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("change", "is_kept"),
    [
        ("DELETE FROM notes", True),
        ("DELETE FROM notes WHERE rowid = 1", True),
        ("UPDATE notes SET note = 'PEAT'", True),
        ("INSERT INTO notes VALUES ('fen')", False),
    ],
)
def test_rows_that_were_lost_or_changed_are_kept(workspace, dest, harvest, change, is_kept):
    harvest()
    workspace.query("CREATE TABLE notes (note TEXT COLLATE NOCASE)")
    workspace.query("INSERT INTO notes VALUES ('peat'), ('peat')")
    back_up(workspace, dest)
    workspace.query(change)

    back_up(workspace, dest)

    kept = [snapshot(dest)[path] for path in dest.glob("earlier/*/tables.db")]
    assert kept == [[[("peat",), ("peat",)]]] * is_kept


def test_a_removed_file_is_kept_but_not_obeyed(workspace, dest, clock):
    names = ("corrections.csv", "rules/exclusions.csv", "mapping/cat/items.csv", "reading.bib")
    for version in ("first", "second"):
        paths = [workspace.write(name, version) for name in names]
        back_up(workspace, dest)
    for path in paths:
        path.unlink()

    back_up(workspace, dest)

    for name in names:
        assert not (dest / name).exists()
        assert {path.read_text() for path in dest.glob(f"earlier/*/{name}")} == {"first", "second"}


def test_an_unplugged_disk_is_refused(workspace, tmp_path):
    disk = tmp_path / "disk"
    assert "unplugged" in back_up(workspace, disk / "gleanery", status=2)
    assert not disk.exists()
    disk.mkdir()
    back_up(workspace, disk / "gleanery")
    shutil.rmtree(disk / "gleanery")
    shutil.rmtree(workspace.path / "state")

    assert "--afresh" in back_up(workspace, disk / "gleanery", status=2)

    assert not list(disk.iterdir())
    assert workspace.run("backup", "--afresh", disk / "gleanery").exit_code == 0


def test_no_secret_leaves_and_those_that_left_earlier_are_removed(workspace, dest, primo):
    View(workspace, primo).configure(known_ids=f"{primo.url}/ids.txt?signature=hush")
    mail = "mailto://localhost?from=me@example.org"
    workspace.configure(notify={"urls": [mail, "gotify://localhost/hush", "json://localhost?token=hush"]})
    text = (workspace.path / "gleanery.toml").read_text() + "# mine\n# urls = ['slack://hush/a/b']\n"
    workspace.write("gleanery.toml", text)
    workspace.write("Makefile", "export OPENALEX_API_KEY = hush\n")
    back_up(workspace, dest)
    (dest / "earlier/then").mkdir(parents=True)
    for folder in (dest, dest / "earlier/then"):
        (folder / "gleanery.toml").write_text(text)

    said = back_up(workspace, dest)

    assert not holds(dest, b"hush")
    assert "GLEANERY_NOTIFY" in said
    assert "GLEANERY_ART_KNOWN_IDS" in said
    assert all(part in (dest / "gleanery.toml").read_text() for part in (mail, "# mine"))


def test_a_signed_id_file_is_read_again_once_its_url_is_in_env(workspace, make_workspace, primo, tmp_path):
    url = f"{primo.url}/ids.txt?signature=hush"
    view = View(workspace, primo)
    primo.reply_with(Reply(200, "\n".join(primo.invent(3)).encode()), when="ids.txt", times=None)
    view.configure(known_ids=url)
    view.daily()
    assert holds(workspace.path, b"hush") == [workspace.path / "gleanery.toml"]
    back_up(workspace, tmp_path / "backup")
    restored = restore(make_workspace, tmp_path / "backup")
    keys = restored.write(".env", (workspace.path / ".env").read_text())

    assert "GLEANERY_ART_KNOWN_IDS" in restored.run("extract", "--force").stderr

    keys.write_text(f"{keys.read_text()}GLEANERY_ART_KNOWN_IDS={url}\n")
    daily(restored)
    assert restored.dump()["collection_records"] == workspace.dump()["collection_records"]
    assert holds(restored.path, b"hush") == [keys]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
@pytest.mark.parametrize(
    ("limit", "lacks"),
    [
        (fill_the_disk, []),
        (obey_permissions, []),
        (obey_permissions, ["state/ledger.db", "manifests/workspace-id"]),
    ],
)
def test_a_full_or_read_only_workspace_is_backed_up(workspace, make_workspace, dest, harvest, limit, lacks):
    harvest()
    workspace.run("archive")
    workspace.query("CREATE TABLE mine AS SELECT 7 AS n")
    expected = workspace.dump()
    for name in lacks:
        (workspace.path / name).unlink()
    chmod(workspace, "a-w" if limit is obey_permissions else "u+w")

    process = workspace.spawn("backup", dest, preexec_fn=limit)
    said = process.communicate()[1]

    chmod(workspace, "u+w")
    assert process.returncode == 0, said
    restored = restore(make_workspace, dest)
    assert restored.run("rebuild").exit_code == 0
    assert (restored.dump(), restored.query("SELECT n FROM mine")) == (expected, [(7,)])
    back_up(workspace, dest)


def test_a_released_backup_takes_the_next_one(workspace, make_workspace, tmp_path):
    with tarfile.open(FIXTURES / "whole-0.1.0.tar.xz") as archive:
        archive.extractall(made := tmp_path / "made", filter="data")
    shutil.copytree(made / "workspace", workspace.path, dirs_exist_ok=True)

    back_up(workspace, made / "backup")

    restored = restore(make_workspace, made / "backup")
    assert [each.run("rebuild").exit_code for each in (workspace, restored)] == [0, 0]
    assert restored.dump() == workspace.dump()
    assert restored.count("folio_records") == workspace.count("folio_records") > 0


def test_a_backup_that_left_out_the_sheets_delivers_nothing(workspace, make_workspace, folio, dest):
    migrate(workspace, folio)
    back_up(workspace, dest)
    restored = restore(make_workspace, dest)
    restored.write(".env", folio.env("cat"))
    shutil.rmtree(restored.path / "mapping")
    (restored.path / ".gleanery-backup-version").unlink()

    assert "mapping/cat" in push(restored, "--apply", status=2)

    assert held(folio) == [0, 0, 0]
    (dest / ".gleanery-backup-version").write_text("3\n")
    assert "Upgrade" in back_up(workspace, dest, status=1)
