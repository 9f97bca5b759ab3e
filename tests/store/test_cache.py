"""The cache and the manifests: verbatim, repairable, and never misread."""

import json
import sqlite3
from contextlib import closing

import pytest
import zstandard
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gleanery.store.cache.envelope import Answer, seal, unseal

ISSN = "9990-1013"
OBJECTS = st.dictionaries(st.text(), st.text() | st.floats()).map(json.dumps)


@pytest.fixture
def harvested(workspace, harvest):
    harvest(works=3)
    return workspace


def file_of(workspace, doi):
    return next(path for path, answer in workspace.cached().items() if answer[:2] == ("crossref", doi))


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.binary() | (st.text() | OBJECTS).map(str.encode))
@example(b"")
@example(b'{"a":"\\udc9f"}')
@example(b'{"a":1},"text":{"b":2}')
@example(b'{"a":"\xff"}')
@example(b'{"a":' * 3000 + b"1" + b"}" * 3000)
def test_the_envelope_gives_back_any_bytes_from_one_line(body):
    answer = Answer("crossref", "10.5555/x", 1, "2024-01-01T00:00:00.000Z", body)

    assert unseal(seal(answer)) == answer
    assert seal(answer).count(b"\n") == 1


def test_the_cache_holds_the_bytes_that_were_sent(workspace, crossref):
    crossref.journal(ISSN, works=1)
    sent = (
        b'{ "DOI" : "10.5555/Fen.A7",\n "ISSN":["9990-1013"], "type":"journal-article", "score":1.50e0,'
        b'"title":["Fen &amp; \\u0046ield \\/ \xc3\xa9 \\udc9f"] }'
    )
    crossref.add(sent)

    workspace.run("daily")

    assert workspace.cached()[file_of(workspace, "10.5555/fen.a7")].body == sent


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_damaged_file_is_named_offline_and_fetched_again_online(harvested, sandbox, crossref, share):
    whole, doi = harvested.dump(), crossref.dois()[0]
    path = file_of(harvested, doi)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    sandbox.clear_logs()

    result = harvested.run("load", "--force")

    assert result.exit_code == 3
    assert path.name in result.stderr
    assert harvested.count("publications", "doi != ?", doi) == 2
    assert not crossref.log
    assert harvested.run("daily").exit_code == 0
    assert crossref.log.fetched() == [doi]
    assert harvested.dump() == whole


@pytest.mark.parametrize("lost", ["corpus.db*", "*"])
def test_damage_met_by_a_daily_run_is_repaired_in_that_run(harvested, sandbox, crossref, lost):
    whole, doi = harvested.dump(), crossref.dois()[0]
    file_of(harvested, doi).write_bytes(b"")
    for path in (harvested.path / "state").glob(lost):
        path.unlink()
    sandbox.clear_logs()

    assert harvested.run("daily").exit_code == 0

    assert crossref.log.fetched() == [doi]
    assert harvested.dump() == whole


def test_a_torn_last_line_of_a_manifest_is_dropped(harvested, crossref):
    for path in (harvested.path / "manifests").glob("*/*.jsonl"):
        path.write_bytes(path.read_bytes() + b'{"is":"lis')
    crossref.journals[0].add_works(2)

    assert harvested.run("daily").exit_code == 0

    assert harvested.count("publications") == 5
    for path in (harvested.path / "manifests").glob("*/*.jsonl"):
        assert all(map(json.loads, path.read_bytes().splitlines()))


def test_a_damaged_line_of_a_manifest_is_named(harvested):
    harvested.write("manifests/misses/2020-01-01.jsonl", '{"gleanery_manifest":1}\nnonsense\n')

    result = harvested.run("daily")

    assert result.exit_code == 0
    assert "2020-01-01.jsonl: line 2" in result.stderr


@pytest.mark.parametrize("what", ["manifest", "worklist", "record", "ledger.db", "corpus.db"])
def test_a_newer_format_is_refused_and_left_alone(harvested, crossref, what):
    command = ("load", "--force")
    if what == "manifest":
        path = harvested.write("manifests/misses/2020-01-01.jsonl", '{"gleanery_manifest":99}\n')
    elif what == "worklist":
        path = harvested.write("manifests/worklists/journals.tsv", "# gleanery worklist, format 99\n")
        command = ("fetch",)
    elif what == "record":
        path = file_of(harvested, crossref.dois()[0])
        path.write_bytes(zstandard.compress(b'{"v":99}\n'))
    else:
        with closing(sqlite3.connect(path := harvested.path / "state" / what)) as db:
            db.execute("pragma user_version = 99")
    before = path.read_bytes()

    result = harvested.run(*command)

    assert result.exit_code == 1
    assert "format version 99" in result.stderr
    assert path.read_bytes() == before
