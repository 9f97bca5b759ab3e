"""Handing a collection on: its own columns, its originals, MARC, and what changed."""

import base64
import csv
import io
import json
import shutil
import signal
from random import Random
from unittest.mock import patch

import httpx
import lxml.html
import pyarrow.parquet
import pymarc

from tests.support.collections import collect, daily
from tests.support.follower import Follower
from tests.support.marc import as_xml, bib, bibs, catalogue

RIGHTS = "http://rightsstatements.org/vocab/InC/1.0/"


def export(workspace, *options, name="cat", status=0):
    result = workspace.run("export", "--collection", name, "--output", "-", *options)
    assert result.exit_code == status, result.stderr
    return result


def lines(workspace, *options, name="cat", format_="jsonl"):
    data = export(workspace, "--format", format_, *options, name=name).stdout_bytes
    return {each["record_id"]: each for each in map(json.loads, data.splitlines())}


def statuses(workspace, since):
    return {key: each["status"] for key, each in lines(workspace, "--since", since.isoformat()).items()}


def name_of(workspace):
    return workspace.query("select name from load_collections")[0][0]


def test_the_tables_have_every_column_of_the_view_and_the_originals_are_verbatim(workspace, oai):
    collect(workspace, oai)
    key = oai.add(["maps"], rights=RIGHTS, subject=["Peat; bogs", "Fens"], identifier="shelf 7")
    daily(workspace)
    name = name_of(workspace)
    view = {
        column for (column,) in workspace.query("select name from pragma_table_info('collection_records')")
    }

    [row] = csv.DictReader(io.StringIO(export(workspace, "--format", "csv", name=name).stdout))
    line = lines(workspace, name=name)[key]
    data = export(workspace, "--format", "parquet", name=name).stdout_bytes
    [typed] = pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist()

    assert json.loads(row["subjects"]) == line["subjects"] == typed["subjects"] == ["Peat; bogs", "Fens"]
    assert json.loads(row["sets"]) == line["sets"] == typed["sets"] == ["maps"]
    assert line["identifiers"] == [{"scheme": "source", "value": "shelf 7"}]
    for each in (row, line, typed):
        assert view | {"id", "key", "abstract"} <= set(each)
        assert (each["rights_uri"], each["status"]) == (RIGHTS, "present")
    assert oai.items[key].record(20) in lines(workspace, name=name, format_="originals")[key]["original"]
    assert "not MARC" in export(workspace, "--format", "marc", name=name, status=2).stderr
    assert "cannot say" in export(workspace, "--format", "ris", "--since", "2020-01-01", status=2).stderr
    assert (
        "no other filter"
        in export(workspace, "--format", "csv", "--since", "2020-01-01", "x", status=2).stderr
    )


def test_marc_is_written_whole_or_named_and_a_failed_export_keeps_the_old_file(workspace, clock):
    marc8 = bib("b2", "Caf~e").replace(b"~", b"\xe2").replace(b"m a22", b"m  22")
    workspace.write("long.xml", as_xml(bib("b3", "LONG")).replace(b"LONG", b"x" * 10_000))
    workspace.write("bell.mrc", bib("b5", "Peat~bog").replace(b"~", b"\x07"))
    catalogue(workspace, bib("b1") + marc8, files=["bibs.mrc", "long.xml", "bell.mrc"])
    daily(workspace)

    binary = export(workspace, "--format", "marc", status=3)
    assert "b3 was left out: its field 245 has 10,005 bytes" in binary.stderr
    assert sorted(each.title for each in pymarc.MARCReader(binary.stdout_bytes)) == [
        "Café",
        "Peat\abog",
        "Title of b1",
    ]
    arguments = ("export", "--collection", "cat", "--format", "marc", "--output", "out.xml")
    written = workspace.run(*arguments)
    assert written.exit_code == 0 and "became spaces in b5." in written.stderr
    titles = [each.title for each in pymarc.parse_xml_to_array(str(workspace.path / "out.xml"), strict=True)]
    assert len(titles) == 4 and "Peat bog" in titles
    server = workspace.spawn("browse", "--port", 0)
    with httpx.Client(base_url=server.stdout.readline().split()[4], trust_env=False, timeout=60) as web:
        warning = web.get("/download?collection=cat&format=marc")
        assert warning.status_code == 409 and "b3 was left out" in warning.text
        [others] = lxml.html.fromstring(warning.text).xpath("//main//a/@href")
        assert web.get(others).content == binary.stdout_bytes
        assert (
            web.get("/download?collection=cat&format=marcxml").content
            == (workspace.path / "out.xml").read_bytes()
        )
    server.send_signal(signal.SIGINT)
    server.communicate(timeout=30)
    originals = lines(workspace, format_="originals")
    assert originals["b1"]["original"].encode() == bib("b1")
    assert base64.b64decode(originals["b2"]["original"]) == marc8

    clock.advance(days=1)
    since = clock.now().date().isoformat()
    workspace.write("bibs.mrc", bibs("b1", "b4"))
    daily(workspace)
    delta = export(workspace, "--format", "marc", "--since", since)
    assert [(each["001"].data, each.leader[5]) for each in pymarc.MARCReader(delta.stdout_bytes)] == [
        ("b2", "d"),
        ("b4", "n"),
    ]
    assert "1 added, 1 gone" in delta.stderr

    before = (workspace.path / "out.xml").read_bytes()
    shutil.rmtree(workspace.path / "cache" / "working")
    assert "cannot be read" in workspace.run(*arguments).stderr
    assert (workspace.path / "out.xml").read_bytes() == before


def test_a_rebuild_reports_nothing_and_a_restore_everything(make_workspace, workspace, clock):
    catalogue(workspace, bibs("b1", "b2"))
    daily(workspace)
    restored = make_workspace("restored")
    shutil.rmtree(restored.path)
    assert workspace.run("backup", restored.path).exit_code == 0
    clock.advance(days=1)
    since = clock.now()

    [manifest] = (workspace.path / "manifests" / "changes").iterdir()
    manifest.unlink()
    workspace.run("verify")
    shutil.rmtree(workspace.path / "state")
    workspace.run("rebuild")
    restored.run("rebuild")

    assert statuses(workspace, since) == {}
    assert statuses(restored, since) == {"b1": "present", "b2": "present"}
    clock.advance(days=1)
    assert statuses(restored, later := clock.now()) == {}
    clock.advance(days=-3)
    assert len(statuses(restored, later)) == 2


def test_a_restore_from_before_the_first_load_gives_everything_too(make_workspace, workspace, clock):
    catalogue(workspace, bibs("b1"))
    restored = make_workspace("restored")
    shutil.rmtree(restored.path)
    assert workspace.run("backup", restored.path).exit_code == 0
    since = clock.now().isoformat()
    clock.advance(days=1)
    daily(restored)

    assert "Drop from your copy" in export(restored, "--format", "jsonl", "--since", since).stderr


def test_a_change_is_not_hidden_by_a_late_load_a_slow_clock_or_a_kill(workspace, clock):
    catalogue(workspace, bibs("b1", "b2"))
    daily(workspace)
    workspace.write("bibs.mrc", bib("b1", "Mended") + bib("b2"))
    workspace.run("extract")
    clock.advance(hours=5)
    assert statuses(workspace, since := clock.now()) == {}
    clock.advance(hours=-2)
    workspace.run("load")
    workspace.run("load")
    assert statuses(workspace, since) == {"b1": "present"}
    clock.advance(hours=3)
    assert statuses(workspace, since) == {"b1": "present"}
    workspace.run("load")

    clock.advance(hours=1)
    workspace.write("bibs.mrc", bib("b1", "Mended") + bib("b2", "For a day"))
    workspace.run("extract")
    with patch("gleanery.runs.database.note_changes", side_effect=[None, SystemExit(9)]):
        assert workspace.run("load").exit_code == 9
    assert statuses(workspace, since := clock.now()) == {"b2": "present"}
    workspace.write("bibs.mrc", bib("b1", "Mended") + bib("b2"))
    daily(workspace)
    assert lines(workspace, "--since", since.isoformat())["b2"]["title"] == "Title of b2"


def test_a_copy_that_follows_the_changes_for_100_days_equals_a_full_export(workspace, oai, clock):
    random, follower, given = Random(16), Follower("repo"), []
    collect(workspace, oai)
    keys = oai.fill(20)
    daily(workspace)
    follower.follow(workspace)
    for day in range(100):
        clock.advance(days=1)
        key, event = random.choice(keys), random.randrange(4)
        if event == 0:
            keys.append(oai.add())
        elif event == 1:
            oai.delete(key)
        else:  # this also brings a deleted record back
            oai.change(key, title=f"Day {day}", coverage="Fens", subject="Peat")
        if day % 20 == 5:
            element = "coverage" if day % 40 == 5 else "title"
            workspace.write("rules/oai-pmh-repo.csv", f"target,fields\nsubject,{element}\n")
        if day % 30 == 7:
            shutil.rmtree(workspace.path / "state")
        if day % 17 == 3:
            oai.html_body(when="ListRecords", times=1)
        slow = 50 * (day % 13 == 4)
        clock.advance(hours=-slow)
        if slow or day % 30 == 7 or day % 3 == 0:
            workspace.run("extract" if day % 9 == 3 and day % 30 != 7 else "daily")
        clock.advance(hours=slow)
        if day % 2 or slow:
            given.append(len(follower.follow(workspace)))
        if day % 10 == 9:
            assert follower.differences(workspace) == [], day

    assert {json.dumps(each["subjects"]) for each in follower.copy.values()} >= {'["Fens"]'}
    assert sorted(given)[len(given) // 2] <= 3
