"""A rebuild is offline, whole or not at all, and keeps what the user added."""

import sqlite3
from contextlib import closing

import psutil
import pytest

from gleanery.stages.load import stage
from gleanery.store import sql
from gleanery.workers import Workers
from tests.support.corpus import every_view
from tests.support.packs import ISSN, archive_in_small_frames, assert_search_is_in_step, succeed

NO_ARTICLES = "rule,types,title,unless,reason\nno-articles,journal-article,,,Not wanted\n"
NO_DRAFTS = "rule,types,title,unless,reason\nno-drafts,,draft,,Not finished\n"


@pytest.fixture
def journal(workspace, crossref):
    made = crossref.journal(ISSN, works=3)
    made.add(title=["Draft"])
    succeed(workspace, "daily")
    archive_in_small_frames(workspace)
    return made


def connect(workspace):
    return closing(sqlite3.connect(workspace.path / "state" / "corpus.db", isolation_level=None))


def test_worker_processes_build_what_one_process_builds(workspace, sandbox, monkeypatch):
    sandbox.invent(works=20, journals=2)
    succeed(workspace, "daily")
    archive_in_small_frames(workspace)
    sandbox.clear_logs()
    succeed(workspace, "rebuild", "--jobs", "1")
    inline, real, children = every_view(workspace), Workers.map, set()

    def never_small(self, work, tasks, **_):
        yield from real(self, work, tasks)
        children.update(each.pid for each in psutil.Process().children())

    monkeypatch.setattr(Workers, "map", never_small)
    succeed(workspace, "rebuild", "--jobs", "2")

    assert children and every_view(workspace) == inline
    assert not sandbox.crossref.log.requests() and not sandbox.openalex.log.requests()


PAUSED_WITH_WORKERS = """
import time
from gleanery.cli import main
from gleanery.workers import Workers
real = Workers.map
def pause(self, work, tasks, **_):
    for result in real(self, work, tasks):
        print("working", flush=True)
        time.sleep(60)
        yield result
Workers.map = pause
main()
"""


def test_no_worker_outlives_a_killed_rebuild(workspace, journal):
    process = workspace.spawn("rebuild", "--jobs", "2", entry=("-c", PAUSED_WITH_WORKERS))
    assert process.stdout.readline() == "working\n"
    assert psutil.Process(process.pid).children()

    process.kill()

    process.communicate(timeout=20)  # the pipes close only when every child has gone
    succeed(workspace, "rebuild")


def test_a_reader_with_a_wal_that_is_not_empty_is_not_harmed(workspace, journal):
    workspace.write("rules/exclusions.csv", NO_DRAFTS)
    count = "SELECT count(*) FROM publications"
    with connect(workspace) as reader:
        reader.executescript("CREATE TABLE notes (text); INSERT INTO notes VALUES ('in the WAL'); BEGIN")
        assert reader.execute(count).fetchall() == [(4,)]
        assert (workspace.path / "state" / "corpus.db-wal").stat().st_size

        succeed(workspace, "rebuild")

        assert reader.execute(count).fetchall() == [(4,)]
        reader.execute("COMMIT")
        assert reader.execute(count).fetchall() == [(3,)]
    assert workspace.query("SELECT * FROM notes") == [("in the WAL",)]
    assert workspace.query("PRAGMA integrity_check") == [("ok",)]
    assert workspace.query("PRAGMA journal_mode") == [("wal",)]


USERS_OWN = """
CREATE TABLE "my ""notes"" " (id INTEGER PRIMARY KEY AUTOINCREMENT, text, size AS (length(text)));
CREATE TABLE plain (text);
CREATE TABLE tags (tag TEXT PRIMARY KEY, note REFERENCES "my ""notes"" ") WITHOUT ROWID;
CREATE VIRTUAL TABLE quotes USING fts5(text);
CREATE INDEX plain_by_text ON plain (text);
CREATE VIEW titles AS SELECT title FROM publications;
CREATE TRIGGER tagged AFTER INSERT ON tags BEGIN INSERT INTO plain VALUES (new.tag); END;
INSERT INTO "my ""notes"" " (text) VALUES (x'00ff'), ('gone');
DELETE FROM "my ""notes"" " WHERE id = 2;
INSERT INTO plain (rowid, text) VALUES (7, 'seventh');
INSERT INTO tags VALUES ('fen', 1);
INSERT INTO quotes VALUES ('peat and sedge');
"""


def test_what_the_user_added_is_carried_over(workspace, journal):
    questions = (
        'SELECT * FROM "my ""notes"" "',
        "SELECT rowid, text FROM plain INDEXED BY plain_by_text",
        "SELECT * FROM tags",
        "SELECT * FROM quotes('sedge')",
        "SELECT * FROM titles ORDER BY 1",
        "SELECT * FROM sqlite_sequence",
        "SELECT type, name, sql FROM sqlite_master ORDER BY name",
    )
    with connect(workspace) as db:
        db.executescript(USERS_OWN)
    before = [workspace.query(each) for each in questions]

    succeed(workspace, "rebuild")
    succeed(workspace, "rebuild")

    assert all(before) and [workspace.query(each) for each in questions] == before
    workspace.query("INSERT INTO quotes (quotes) VALUES ('integrity-check')")


def test_changed_rules_or_code_make_the_next_load_rebuild_and_say_why(workspace, journal, monkeypatch):
    workspace.write("rules/exclusions.csv", NO_DRAFTS)
    assert "because the loading rules have changed" in succeed(workspace, "daily").stderr
    assert workspace.count("publications") == 3

    monkeypatch.setattr(stage, "VERSION", stage.VERSION + 1)
    assert "loads records differently" in succeed(workspace, "load").stderr
    assert "rebuilt" not in succeed(workspace, "load").stderr


def test_a_rebuild_that_would_lose_many_publications_stops(workspace, journal):
    before = workspace.dump()
    workspace.write("rules/exclusions.csv", NO_ARTICLES)

    for command in ("rebuild", "daily"):
        result = workspace.run(command)
        assert result.exit_code == 1 and "lose 4 of 4" in result.stderr and "no-articles" in result.stderr
        assert workspace.dump() == before

    succeed(workspace, "rebuild", "--allow-shrink")
    assert workspace.count("publications") == 0


def test_the_search_index_stays_in_step(workspace, journal, crossref):
    steps = (("daily",), ("rebuild", "daily"), ("extract", "worklist", "fetch", "load", "load", "enrich"))
    for word, commands in zip(("quagmire", "tussock", "sphagnum"), steps, strict=True):
        crossref.change(journal.dois[0], title=[word])
        for command in commands:
            succeed(workspace, command)
        assert_search_is_in_step(workspace)
        assert workspace.count("enrich_search('quagmire OR tussock OR sphagnum')") == 1
        assert workspace.count("enrich_search(?)", "1", word) == 1


@pytest.mark.parametrize(
    ("moment", "publications"),
    [
        ("gleanery.stages.load.stage:load_scope", 4),
        ("gleanery.runs.database:enrich", 4),
        ("gleanery.store.publish:copy_user_tables", 4),
        ("gleanery.runs.database:publish", 3),
    ],
)
def test_a_killed_rebuild_leaves_a_whole_corpus(workspace, journal, moment, publications):
    workspace.query("CREATE TABLE notes AS SELECT 'mine'")
    workspace.write("rules/exclusions.csv", NO_DRAFTS)

    workspace.run_killed("rebuild", after=moment)

    assert workspace.count("publications") == publications
    succeed(workspace, "verify")
    succeed(workspace, "rebuild")
    assert (workspace.count("publications"), workspace.count("notes")) == (3, 1)


@pytest.mark.parametrize("full_at", ["scratch/plan.db", "scratch/corpus.db", "state/corpus.db"])
def test_a_full_disk_leaves_the_old_corpus(workspace, journal, crossref, monkeypatch, full_at):
    before, real = workspace.dump(), sql.connect
    journal.add_works(30)
    for command in ("extract", "worklist", "fetch"):
        succeed(workspace, command)

    def connect_to_full(path, *args, **options):
        db = real(path, *args, **options)
        if path.match(full_at):
            db.execute("pragma max_page_count = 1")  # no more than it has
        return db

    with monkeypatch.context() as full:
        full.setattr(sql, "connect", connect_to_full)
        result = workspace.run("rebuild")

    assert result.exit_code == 1 and "Disk full" in result.stderr
    assert workspace.dump() == before
    succeed(workspace, "rebuild")
    assert workspace.count("publications") == 34


def test_a_damaged_corpus_is_put_aside_and_made_again(workspace, crossref):
    crossref.journal("9990-1013", works=3)
    workspace.run("daily")
    whole = workspace.dump()
    workspace.write("state/corpus.db", b"not a database" * 500)

    result = workspace.run("rebuild")

    assert "state/corpus.damaged" in result.stderr
    assert workspace.dump() == whole


def test_a_table_of_the_users_is_kept_whatever_its_name(workspace, crossref):
    crossref.journal("9990-1013", works=3)
    workspace.run("daily")
    workspace.query("create table load_notes_of_mine as select 'read' as note")

    assert workspace.run("rebuild").exit_code == 0
    assert workspace.query("select * from load_notes_of_mine") == [("read",)]


def test_a_damaged_ledger_is_made_again_without_a_request(workspace, crossref):
    crossref.journal("9990-1013", works=3)
    workspace.run("daily")
    whole = workspace.dump()
    workspace.write("state/ledger.db", b"not a database" * 500)
    crossref.log.clear()

    assert workspace.run("daily").exit_code == 0
    assert workspace.dump() == whole
    assert not crossref.log.fetched()
