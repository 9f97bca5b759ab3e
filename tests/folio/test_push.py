"""Delivery through FOLIO's API, against the sandbox."""

import csv
import io
import shutil
from contextlib import closing
from importlib.resources import files

import pytest
import zstandard

from gleanery.folio.reference import OPTIONAL
from gleanery.folio.sheets import SHIPPED
from gleanery.sandbox.app import Sandbox
from gleanery.sandbox.wire import Reply
from tests.support.folio_delivery import (
    LOCATIONS,
    held,
    migrate,
    push,
    renumber_book,
    undelivered,
    uuid,
    write_catalogue,
    written,
)


def revise(workspace, folio, count=3, **exceptions):
    write_catalogue(workspace, count, **exceptions)
    workspace.run("daily")
    folio.log.clear()


def title(folio, legacy_id):
    return folio.records("instances")[uuid(legacy_id)]["title"]


def test_a_push_previews_until_applied_and_then_sends_only_what_changed(workspace, folio):
    migrate(workspace, folio)

    assert "instances: 3 to create" in push(workspace)
    assert not folio.log.requests("batch") + folio.log.requests("single")
    assert not (workspace.path / "manifests" / "receipts").exists()

    book = renumber_book(folio)  # since the preview's pull
    push(workspace, "--apply")
    assert held(folio) == [3, 3, 3]
    assert {item["materialTypeId"] for item in folio.records("items").values()} == {book}
    hrid = folio.records("holdings")[uuid("b1/STACKS", "holdings")]["hrid"]
    log = (workspace.path / "state" / "gleanery.log").read_text()
    assert all(f"{step} took" in log for step in ("load", "reference data", "instances", "holdings", "items"))

    shutil.rmtree(workspace.path / "state")
    revise(workspace, folio, titles={1: "Revised"})
    push(workspace, "--apply")
    assert written(folio) == [uuid("b1")] and title(folio, "b1") == "Revised"
    assert not folio.log.requests("single")

    workspace.write("mapping/cat/locations.csv", f"{LOCATIONS}Annex,ANNEX,Main,City,College,Desk\n")
    workspace.write("mapping/cat/location-map.csv", "legacy,folio\nSTACKS,Annex\n")
    assert "holdings: 3 updated" in push(workspace, "--apply")  # with no rebuild in between
    moved = folio.records("holdings")[uuid("b1/STACKS", "holdings")]
    assert (moved["hrid"], moved["_version"]) == (hrid, 2)
    assert folio.records("locations")[moved["permanentLocationId"]]["name"] == "Annex"
    files = [path for path in workspace.path.rglob("*") if path.is_file() and path.name != ".env"]
    assert not [path for path in files if folio.password.encode() in path.read_bytes()]


def test_with_3_bad_records_in_a_batch_of_1000_997_load_and_3_are_named(workspace, folio):
    migrate(workspace, folio, 1000, with_items=False)
    bad = {"b7", "b500", "b999"}
    folio.objection = lambda kind, record: "Not on a Tuesday" if record.get("hrid") in bad else None

    said = push(workspace, "--apply", status=3)

    assert held(folio) == [997, 0, 0]
    assert folio.log.requests("batch")[0].body.count(b'"hrid"') == 1000
    assert len(folio.log.requests("batch")) <= 61
    assert undelivered(workspace).keys() == bad
    log = (workspace.path / "state" / "gleanery.log").read_text()
    for name in bad:
        line = f"instances {name} ({uuid(name)}), refused: HTTP 422: Not on a Tuesday"
        assert line in said and line in log


def test_children_of_a_refused_record_are_named_and_not_sent(workspace, folio):
    migrate(workspace, folio)
    folio.objection = lambda kind, record: "No" if record["id"] == uuid("b1") else None

    push(workspace, "--apply", status=3)

    causes = {name: row["cause"] for name, row in undelivered(workspace).items()}
    assert causes == {"b1": "refused", "b1/STACKS": "dependent", "X1": "dependent"}
    assert len(folio.log.requests("batch", "item-storage")) == 1
    folio.objection = lambda kind, record: None
    push(workspace, "--apply")
    assert held(folio) == [3, 3, 3] and not undelivered(workspace)


def test_what_needs_a_refused_location_is_not_sent(workspace, folio):
    migrate(workspace, folio)
    folio.objection = lambda kind, record: "No" if kind == "locations" else None

    assert "it needs locations STACKS" in push(workspace, "--apply", status=3)
    assert held(folio) == [3, 0, 0] and len(folio.log.requests("batch")) == 1


def test_rejected_records_and_repeated_ids_are_named_on_every_push(workspace, folio):
    migrate(workspace, folio, barcodes={1: "x0"}, places={2: "NOWHERE"})

    for _ in range(2):
        push(workspace, "--apply", status=3)
        named = undelivered(workspace)
        assert named["x0"]["cause"] == "duplicate" and "NOWHERE" in named["b2"]["reason"]
    assert held(folio) == [3, 2, 1]


def test_an_item_without_a_bib_makes_push_and_export_incomplete(workspace, folio):
    migrate(workspace, folio, with_items=False)
    workspace.write("items.csv", "bib_id,barcode\nnobody,X9\n")
    workspace.configure(collections={"cat": {"items": ["items.csv"]}})
    workspace.run("daily")

    assert "items.csv, byte 15" in push(workspace, "--apply", status=3)
    assert held(folio) == [3, 0, 0]
    assert workspace.run("export", "--format", "folio", "--output", "out").exit_code == 3


def test_a_local_reference_record_follows_its_sheet_until_staff_edit_it(workspace, folio):
    migrate(workspace, folio, 1)
    push(workspace, "--apply")
    [id_] = folio.records("locations")
    folio.records("locations")[id_]["description"] = "Theirs"

    for name, status in (("Shelves", 0), ("Racks", 3)):
        workspace.write("mapping/cat/locations.csv", f"{LOCATIONS}{name},STACKS,Main,City,College,Desk\n")
        workspace.write("mapping/cat/location-map.csv", f"legacy,folio\nSTACKS,{name}\n")
        push(workspace, "--apply", status=status)
        location = folio.records("locations")[id_]
        assert (location["name"], location["description"]) == ("Shelves", "Theirs")
        location["isActive"] = False


def test_what_staff_did_in_folio_is_kept_unless_told_otherwise(workspace, folio):
    migrate(workspace, folio, 4, with_items=False)
    push(workspace, "--apply")
    folio.edit("instances", uuid("b0"), title="Theirs")
    folio.edit("instances", uuid("b1"), title="Theirs")
    folio.edit("instances", uuid("b2"))  # as a trigger does: a new version, and the same content
    folio.delete("instances", uuid("b3"))
    revise(workspace, folio, 4, titles={0: "Ours", 2: "Ours"}, with_items=False)

    push(workspace, "--apply", status=3)

    assert [title(folio, f"b{n}") for n in range(3)] == ["Theirs", "Theirs", "Ours"]
    assert undelivered(workspace).keys() == {"b0", "b3"}
    push(workspace, "--apply", "--overwrite")
    assert [title(folio, f"b{n}") for n in range(4)] == ["Ours", "Title 1", "Ours", "Title 3"]


def test_a_record_that_is_there_without_a_receipt_is_kept(workspace, make_workspace, folio):
    migrate(other := make_workspace(), folio, titles={0: "Theirs"})
    push(other, "--apply")
    migrate(workspace, folio)

    assert "no receipt" in push(workspace, "--apply", status=3)
    assert title(folio, "b0") == "Theirs" and undelivered(workspace).keys() == {"b0"}


def test_receipts_of_one_folio_do_not_count_for_another(workspace, folio):
    migrate(workspace, folio)
    push(workspace, "--apply")
    with closing(Sandbox(throttled=False)) as second:
        book = renumber_book(second.folio)
        workspace.configure(collections={"cat": second.folio.settings()})

        push(workspace, "--apply")

        assert [item["materialTypeId"] for item in second.folio.records("items").values()] == [book] * 3


def test_a_kill_between_the_commit_and_the_receipt_does_not_look_like_an_edit(workspace, folio):
    migrate(workspace, folio)
    workspace.run_killed("folio", "push", "--apply", after="gleanery.folio.api:FolioApi.write")
    assert held(folio) == [3, 0, 0]
    revise(workspace, folio, titles={0: "Revised"})

    assert "instances: 2 unchanged, 1 updated" in push(workspace, "--apply")
    assert title(folio, "b0") == "Revised" and held(folio) == [3, 3, 3]


@pytest.mark.parametrize("gateway", [True, False])
def test_a_batch_that_commits_and_then_times_out_is_not_sent_again(workspace, folio, gateway):
    migrate(workspace, folio)
    folio.commit_then_time_out(gateway, times=None)

    assert "items: 3 created" in push(workspace, "--apply")
    assert held(folio) == [3, 3, 3] and len(folio.log.requests("batch")) == 3


def test_passing_faults_small_limits_and_expired_logins_lose_nothing(workspace, folio):
    migrate(workspace, folio, 5)
    folio.largest_batch = 2
    folio.fail(504, kind="batch")
    folio.fail(500, kind="batch")
    folio.html_body(kind="batch")
    folio.before(lambda _: folio.expire_tokens(), kind="batch", when="item-storage")

    push(workspace, "--apply")

    assert held(folio) == [5, 5, 5] and folio.log.statuses()[401] == 1


def test_the_login_is_renewed_before_it_expires(workspace, folio, clock):
    migrate(workspace, folio)
    folio.before(lambda _: clock.advance(seconds=500), kind="batch", times=None)

    push(workspace, "--apply")

    assert len(folio.log.requests(containing="login")) > 1 and not folio.log.statuses()[401]


def test_an_outage_stops_the_push_and_blames_no_record(workspace, folio):
    migrate(workspace, folio)
    folio.outage(kind="batch", when="holdings-storage")

    assert "the push stopped" in push(workspace, "--apply", status=3)
    assert not undelivered(workspace)
    folio.heal()
    push(workspace, "--apply")
    assert held(folio) == [3, 3, 3]


def test_a_wrong_password_is_tried_once(workspace, folio):
    migrate(workspace, folio)
    folio.password = "changed"

    assert "user name and password" in push(workspace, status=2)
    assert len(folio.log) == 1


def test_reference_data_is_paged_past_its_estimated_total_and_then_used_offline(workspace, folio):
    ids = sorted(uuid(f"place {n}") for n in range(1001))
    folio.records("locations").update({id_: {"id": id_, "name": id_, "code": id_} for id_ in ids})
    migrate(workspace, folio, places={0: "LAST"})
    workspace.write("mapping/cat/location-map.csv", f"legacy,folio\nLAST,{ids[-1]}\n")

    assert workspace.run("folio", "pull").exit_code == 0
    folio.outage()
    workspace.run("rebuild")

    assert workspace.count("folio_records", "json_extract(body, '$.permanentLocationId') = ?", ids[-1]) == 1


def test_reference_data_over_the_limit_is_refused_and_none_of_it_kept(workspace, folio, monkeypatch):
    workspace.configure(collections={"cat": {"kind": "marc", "files": ["bibs.xml"], **folio.settings()}})
    workspace.write(".env", folio.env("cat"))
    monkeypatch.setattr("gleanery.folio.api.MOST_LISTED", 100)

    result = workspace.run("folio", "pull")

    assert result.exit_code == 3 and "/contributor-types is over the limit of 100 records" in result.stderr
    assert not workspace.cached()


def test_a_real_catalogue_arrives_whole(workspace, folio, real):
    for name in ("uva.marc8.mrc", "uva-items.tsv"):
        with zstandard.open(real / "marc" / f"{name}.zst") as file:
            workspace.write(name, file.read())
    folio.load_reference(real / "folio" / "reference-data")
    table = {"kind": "marc", "files": ["uva.marc8.mrc"], "items": ["uva-items.tsv"], **folio.settings()}
    workspace.configure(collections={"cat": table})
    workspace.write(".env", folio.env("cat"))
    items = list(csv.DictReader(io.StringIO((workspace.path / "uva-items.tsv").read_text()), delimiter="\t"))
    places = sorted({f"{item['library']}/{item['home_location']}" for item in items})
    rows = "".join(f"{place},{place},{place.partition('/')[0]},Grounds,UVA,Desk\n" for place in places)
    workspace.write("mapping/cat/locations.csv", LOCATIONS + rows)
    workspace.write("mapping/cat/location-map.csv", "legacy,folio\n" + "".join(f"{p},{p}\n" for p in places))
    for sheet, column, meaning in (
        ("material-type", "item_type", "book"),
        ("loan-type", "item_type", "Can circulate"),
        ("status", "current_location", "Available"),
        ("call-number-type", "call_number_scheme", "Other scheme"),
    ):
        values = {item[column] for item in items} - {""}
        workspace.write(
            f"mapping/cat/{sheet}-map.csv", "legacy,folio\n" + "".join(f"{v},{meaning}\n" for v in values)
        )
    workspace.run("daily")

    push(workspace, "--apply")

    assert held(folio) == [2000, 2170, 2903]
    assert len(folio.log.requests("batch")) == 2 + 3 + 3


def sources(folio):
    return {record["source"] for record in folio.records("instances").values()}


def test_instances_get_the_source_marc_only_from_a_sheet_that_chose_it(workspace, folio):
    def draft(comment):
        shipped = (SHIPPED / "instances.csv").read_text(encoding="utf-8").splitlines()
        rows = [f",,,,source,,MARC,,{comment}" if row.startswith(",,,,source,") else row for row in shipped]
        workspace.write("mapping/cat/instances.csv", "\n".join(rows))
        return rows.index(f",,,,source,,MARC,,{comment}") + 1

    migrate(workspace, folio, 1)
    push(workspace, "--apply")
    assert sources(folio) == {"FOLIO"}
    [holdings] = folio.records("holdings").values()
    assert folio.records("holdings-sources")[holdings["sourceId"]]["name"] == "FOLIO"

    draft("")
    push(workspace, "--apply")
    assert sources(folio) == {"MARC"}

    line = draft("Write FOLIO if no MARC will be loaded into source record storage")
    said = push(workspace, "--apply")
    assert f"instances.csv, line {line}: the drafted source MARC is sent as FOLIO" in said
    assert sources(folio) == {"FOLIO"}


def deny(folio, *tables, body=b"No suitable module found for path"):
    for table in tables:
        folio.reply_with(Reply(404, body), when=f"/{table}?", times=None)


def test_a_tenant_before_ramsons_is_sent_nothing_that_it_lacks(workspace, folio):
    migrate(workspace, folio, 1)
    workspace.write(
        "bibs.xml",
        '<record xmlns="http://www.loc.gov/MARC21/slim"><leader>00000nam a2200000 a 4500</leader>'
        '<controlfield tag="001">b0</controlfield><controlfield tag="008">990101s1999</controlfield>'
        '<datafield tag="245" ind1="0" ind2="0"><subfield code="a">Fens</subfield></datafield>'
        '<datafield tag="650" ind1=" " ind2="0"><subfield code="a">Peat</subfield></datafield></record>',
    )
    shipped = (files("gleanery.folio") / "shipped/instances.csv").read_text()
    for flag in ("deleted", "discoverySuppress"):
        shipped = shipped.replace(f",{flag},,false", f",{flag},,true")
    workspace.write("mapping/cat/instances.csv", shipped)
    workspace.run("daily")
    deny(folio, *OPTIONAL)

    assert "has no subject-types" in push(workspace, "--apply")
    [old] = folio.records("instances").values()
    assert (old["subjects"], old["discoverySuppress"]) == ([{"value": "Peat"}], True)
    assert not old.get("dates") and not old.get("deleted")
    mapped = workspace.query("select body from folio_records")
    shutil.rmtree(workspace.path / "state")
    workspace.run("rebuild")
    assert workspace.query("select body from folio_records") == mapped

    folio.heal()  # the tenant is upgraded
    push(workspace, "--apply")
    [new] = folio.records("instances").values()
    assert (new["dates"]["date1"], set(new["subjects"][0])) == ("1999", {"value", "sourceId", "typeId"})


@pytest.mark.parametrize("fault", ["required", "web server", "lost route"])
def test_any_other_404_stops_a_push(workspace, folio, fault):
    migrate(workspace, folio, 1)
    if fault == "required":
        deny(folio, "loan-types")
    elif fault == "web server":
        folio.fail(404, when="/subject-types?")
    else:
        folio.before(lambda *_: deny(folio, "subject-types", "instance-types"), when="/subject-sources?")

    assert "404" in push(workspace, "--apply", status=3)
    assert held(folio) == [0, 0, 0]


def test_a_login_after_a_401_carries_no_cookie(workspace, folio, monkeypatch):
    # Over HTTPS, a cookie jar returns FOLIO's Secure cookies.
    monkeypatch.setattr("http.cookiejar.DefaultCookiePolicy.return_ok_secure", lambda *_: True)
    migrate(workspace, folio, 1)
    folio.before(lambda *_: folio.expire_tokens(), kind="batch")

    push(workspace, "--apply")

    assert [login.headers.get("cookie") for login in folio.log.requests(containing="/authn/")] == [None, None]
    assert held(folio) == [1, 1, 1]


def test_a_push_is_refused_when_the_sheets_of_earlier_pushes_are_missing(workspace, folio):
    migrate(workspace, folio, 1)
    push(workspace, "--apply")
    shutil.rmtree(workspace.path / "mapping")
    folio.log.clear()

    assert "mapping/cat is missing" in push(workspace, "--apply", status=2)
    assert not folio.log.requests("batch")
