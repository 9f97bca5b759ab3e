"""Bulk files fill the cache with what is in scope, and a file that is not whole never passes for whole."""

import errno
import gzip
import io
import json
import os
import sqlite3
import tarfile
from contextlib import closing

import pytest
import zstandard

from gleanery.bulk import ingestion, inputs, layouts
from gleanery.store.streams import BrokenError, tar_members

ISSN, OTHER, ISBN = "9990-1013", "9990-2028", "9781999901073"


def work(number, issn=ISSN, year=2020, indexed="2024-01-01T00:00:00Z", **more):
    dated = {"issued": {"date-parts": [[year]]}, "indexed": {"date-time": indexed}}
    named = {"DOI": f"10.5555/{number}", "title": [f"Work {number}"]}
    return named | {"type": "journal-article", "ISSN": [issn]} | dated | more


WORKS = [work(1), work(2, OTHER), work(3)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def tar(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def ledger(workspace, query):
    with closing(sqlite3.connect(workspace.path / "state" / "ledger.db")) as db:
        return db.execute(query).fetchall()


def held(workspace):
    return sorted(key.removeprefix("10.5555/") for (key,) in ledger(workspace, "select key from answers"))


@pytest.fixture(autouse=True)
def one_journal(workspace):
    workspace.journals(ISSN)


SINGLES = {f"{n}.json": json.dumps({"message": w}, indent=1).encode() for n, w in enumerate(WORKS)}
ITEMS = json.dumps({"items": WORKS}, indent=1).encode()
FORMATS = {
    "lines": lines(WORKS),
    "gzip": gzip.compress(lines(WORKS)),
    "zstd frames": zstandard.compress(lines(WORKS[:1])) + zstandard.compress(lines(WORKS[1:])),
    "items": gzip.compress(ITEMS),
    "tar.gz of envelopes": gzip.compress(tar(SINGLES)),
    "tar of gzip": tar({"0.jsonl.gz": gzip.compress(lines(WORKS)), "README": b"Hello"}),
}


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_told_by_content_and_read_once(workspace, kind):
    dump = workspace.write("dump", FORMATS[kind])

    assert workspace.run("import", dump).exit_code == 0
    assert held(workspace) == ["1", "3"]
    assert "1 files imported before" in workspace.run("import", dump).stderr


def test_many_files_make_one_pack_with_each_version_once(workspace, monkeypatch):
    monkeypatch.setattr(inputs, "GROUP_FILES", 1)
    newer = work(1, indexed="2025-01-01T00:00:00Z", title=["Revised"])
    for name, record in enumerate([work(1), work(1), newer, work(1), work(3)]):
        workspace.write(f"dump/{name}.json", json.dumps(record))

    assert workspace.run("import", workspace.path / "dump", "--jobs", 1).exit_code == 0
    assert held(workspace) == ["1", "1", "3"]
    assert ledger(workspace, "select count(*) from packs") == [(1,)]
    assert str(workspace.path) not in next(workspace.path.glob("manifests/imports/*")).read_text()


def test_scope_decides_and_a_wider_one_rescans(workspace):
    workspace.write("books.txt", ISBN)
    workspace.write("dois.txt", "10.5555/listed")
    workspace.configure(from_year=2000, books=["books.txt"], dois=["dois.txt"])
    others = [work("old", year=1990), work("undated", year=None), work("listed", OTHER, 1950)]
    dump = workspace.write("dump", lines([*WORKS, *others, work("book", OTHER, 1950, ISBN=[ISBN])]))

    workspace.run("import", dump)
    assert held(workspace) == ["1", "3", "book", "listed", "undated"]
    workspace.journals(ISSN, OTHER)
    workspace.run("import", dump)
    assert held(workspace) == ["1", "2", "3", "book", "listed", "undated"]
    workspace.run("import", dump, "--all")
    assert "old" in held(workspace)


def test_a_snapshot_is_held_against_its_manifest(workspace):
    def part(entity, key, **fields):
        record = {"id": f"https://openalex.org/{key}"} | fields
        workspace.write(f"oa/{entity}/updated_date=2026-01-01/{key}.gz", gzip.compress(lines([record])))

    part("sources", "S1", issn=[ISSN])
    part("works", "W1", primary_location={"source": {"issn": [ISSN]}})
    part("works", "W2", primary_location=None)
    part("authors", "A1")
    workspace.write("oa/works/deleted_ids.csv.gz", gzip.compress(b"work_id,deleted_date\nW9,2026-01-01\n"))
    url = "s3://openalex/data/jsonl/works/updated_date=2026-01-01"
    files = [{"url": f"{url}/{key}.gz", "meta": {"content_length": 999}} for key in ("W2", "W3")]
    workspace.write("oa/works/manifest.json", json.dumps({"files": files}))

    result = workspace.run("import", workspace.path / "oa")

    assert (result.exit_code, held(workspace)) == (3, ["S1", "W1"])
    for said in ("W3.gz, which is missing", "W2.gz with 999 bytes", "deleted_ids.csv.gz", "A1.gz"):
        assert said in result.stderr


def test_what_an_edition_names_is_found_in_any_order(workspace):
    def row(kind, key, **fields):
        record = {"key": key, "type": {"key": f"/type/{kind}"}, "revision": 1} | fields
        return f"/type/{kind}\t{key}\t1\t2020-01-01\t{json.dumps(record)}\n"

    workspace.write("books.txt", ISBN)
    workspace.configure(books=["books.txt"])
    rows = [
        row("author", "/authors/OL1A", name="Ada Example"),
        row("author", "/authors/OL9A", name="Nobody"),
        row("work", "/works/OL2W", title="Fens", authors=[{"author": {"key": "/authors/OL1A"}}]),
        row("redirect", "/works/OL3W", location="/works/OL2W"),
        row("redirect", "/works/OL1W", location="/works/OL3W"),
        row("edition", "/books/OL1M", title="Fens", isbn_13=[ISBN], works=[{"key": "/works/OL1W"}]),
        row("edition", "/books/OL9M", title="Other"),
    ]

    assert workspace.run("import", workspace.write("ol.txt", "".join(rows))).exit_code == 0
    assert held(workspace) == ["OL1A", "OL1M", "OL2W"]
    workspace.run("load")
    assert workspace.query("select family from contributors") == [("Example",)]


@pytest.mark.parametrize(
    "content",
    [
        lines(WORKS)[:-20],
        FORMATS["gzip"][:-4],
        FORMATS["zstd frames"][:-4],
        ITEMS[:-40],
        tar(SINGLES)[:1024],
        tar({"0.jsonl": lines(WORKS)})[:900],
    ],
    ids=["line", "gzip", "zstd", "items", "between members", "in a member"],
)
def test_a_cut_dump_keeps_what_was_whole_and_is_never_done(workspace, content):
    dump = workspace.write("part-7", content)

    for _ in range(2):
        result = workspace.run("import", dump)
        assert result.exit_code == 3
        assert "part-7: it is cut short" in result.stderr
    assert "1" in held(workspace)


def test_a_tar_cut_at_any_point_is_noticed():
    whole = tar({"a" * 120: b"{}", "b": b"{}"})
    for size in range(0, 8 * 512, 32):
        with pytest.raises(BrokenError):
            list(tar_members(io.BytesIO(whole[:size])))


def test_nothing_is_kept_of_a_file_that_fails_its_checksum(workspace):
    flipped = gzip.compress(lines(WORKS), compresslevel=0).replace(b"Work 1", b"Work 9")

    result = workspace.run("import", workspace.write("dump", flipped))

    assert (result.exit_code, held(workspace)) == (3, [])


def test_bad_and_overlong_lines_are_named(workspace, monkeypatch):
    monkeypatch.setattr(layouts, "MOST_RECORD_BYTES", 2**20)
    content = lines(WORKS[:1]) + b"{oops\n" + lines(WORKS[1:]) + b"x" * 2**21

    result = workspace.run("import", workspace.write("dump", content))

    assert (result.exit_code, held(workspace)) == (3, ["1", "3"])
    assert "line 2 is not a JSON object" in result.stderr
    assert "line 5 is over the limit of 1 MB" in result.stderr


@pytest.mark.parametrize("after", ["gleanery.store.cache.archive:write_pack", "gleanery.bulk.stage:scan"])
def test_a_killed_import_resumes(workspace, after):
    dump = workspace.write("dump", lines(WORKS))
    workspace.run_killed("import", dump, after=after)

    assert workspace.run("import", dump).exit_code == 0
    assert held(workspace) == ["1", "3"]
    assert not list(workspace.path.glob("cache/archive/.importing"))


def test_a_full_disk_costs_only_the_pack_in_hand(workspace, monkeypatch):
    dump, real_fsync = workspace.write("dump", lines(WORKS)), os.fsync

    def fsync(descriptor):
        if list(workspace.path.glob("cache/archive/*-00002-*")):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real_fsync(descriptor)

    with monkeypatch.context() as full:
        full.setattr(ingestion, "PACK_RECORDS", 1)
        full.setattr(os, "fsync", fsync)
        assert "Disk full" in workspace.run("import", dump).stderr

    assert "1 records imported, 1 already held" in workspace.run("import", dump).stderr


def test_an_unplugged_archive_stops_it(workspace):
    dump = workspace.write("dump", lines(WORKS))
    workspace.configure(archive_dir="disk")
    workspace.run("import", dump)
    (workspace.path / "disk").rename(workspace.path / "away")

    assert workspace.run("import", dump, "--all").exit_code == 1
    assert not (workspace.path / "disk").exists()


def test_daily_fetches_only_the_difference_and_an_old_dump_undoes_nothing(workspace, crossref):
    dois = crossref.journal(ISSN, works=6).dois
    old = lines(crossref.record(doi) for doi in dois[:5])
    crossref.change(dois[0], title=["Revised"])
    workspace.run("import", workspace.write("dump", old))

    assert workspace.run("daily").exit_code == 0
    fetched = {a.key for a in workspace.cached().values() if a.source == "crossref" and a.key in dois}
    assert fetched == {dois[0], dois[5]}

    assert "records imported" not in workspace.run("import", workspace.write("again", old)).stderr
    workspace.run("load")
    assert workspace.count("publications", "title = 'Revised'") == 1


@pytest.mark.parametrize("given", ["dump", "dump.tar"])
def test_a_gap_in_crossrefs_numbered_files_is_named(workspace, given):
    files = {f"dump/{n}.jsonl.gz": gzip.compress(lines([work(n)])) for n in (0, 2, 6)}
    for name, content in (files | {"dump.tar": tar(files)}).items():
        workspace.write(name, content)

    result = workspace.run("import", workspace.path / given)

    assert result.exit_code == 3 and "lack 1, 3 to 5" in result.stderr
    assert held(workspace) == ["0", "2", "6"]


def test_an_imported_work_is_not_fetched_again_for_its_pmid(workspace, openalex):
    key = openalex.add({"title": "Fens", "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/17"}})
    workspace.run("import", "--all", workspace.write("dump.jsonl", lines([openalex.record(key)])))
    workspace.journals()
    workspace.write("ids.txt", "pmid:17\n")
    workspace.configure(dois="ids.txt")

    assert "daily ended complete" in workspace.run("daily").stderr
    assert workspace.query("select id from publications where in_scope") == [(key,)]
    assert not openalex.log.requests(containing="pmid")
