import csv
import io
import itertools
import json
from contextlib import closing

import pytest

from gleanery.folio.delivery.postgres.shelving import shelf_key
from tests.support.folio_database import SCHEMA, TENANT, Tenant, make_template
from tests.support.folio_delivery import add_titles, migrate
from tests.support.marc import bib, bibs, catalogue, recorded
from tests.support.postgres import PASSWORD, running_postgres

LC = "95467209-6d7b-468b-94df-0f5d7ad2747d"
DEWEY = "03dd64d0-5626-4ecd-8ece-4531e0069f35"
SUDOC = "fc388041-6cd0-4806-8a74-ebe3b9ab4c6e"
WRITE = "gleanery.folio.delivery.postgres.database:Database.write"

_numbers = itertools.count()


@pytest.fixture(scope="session")
def server(servers_and_processes):
    with running_postgres() as url:
        make_template(url)
        yield url


@pytest.fixture
def tenant(server, workspace):
    with closing(Tenant(server, f"folio_{next(_numbers)}")) as made:
        workspace.write(".env", f"GLEANERY_CAT_POSTGRES={made.url}\n")
        yield made


def sheet(workspace, name, header, *rows):
    csv.writer(text := io.StringIO()).writerows([header.split(","), *rows])
    workspace.write(f"mapping/cat/{name}.csv", text.getvalue())


def look_ups(workspace, **names):
    for name, values in names.items():
        sheet(workspace, f"{name.replace('_', '-')}-map", "legacy,folio", *values.items())


def locations(workspace, *names):
    header = "name,code,library,campus,institution,service_point"
    sheet(
        workspace, "locations", header, *([name, name, "Library", "Campus", "Fen", "Desk"] for name in names)
    )


def library(workspace, data=None, *, status="IN"):
    """Two bibs, the first with two items."""
    subject = ("650", {"a": "Fens"})
    catalogue(workspace, data or bib("b1", "One", subject) + bib("b2"), tenant=TENANT, items="items.csv")
    workspace.write(
        "items.csv",
        "bib_id,barcode,call_number,call_number_scheme,volume,location,item_type,status\n"
        f"b1,X1,QA76.73 .P98 2019,LC,v.2,MAIN,BOOK,{status}\nb1,X2,,,,MAIN,BOOK,IN\n",
    )
    locations(workspace, "Main", "Annex")
    look_ups(
        workspace,
        location={"MAIN": "Main"},
        material_type={"BOOK": "book"},
        loan_type={"BOOK": "Can circulate"},
        status={"IN": "Available", "GONE": "Missing"},
    )
    read(workspace)


def read(workspace):
    result = workspace.run("extract")
    assert result.exit_code == 0, result.stderr


def push(workspace, *options, status=0):
    result = workspace.run("folio", "push", "--jobs", 1, "--postgres", "--apply", *options)
    assert result.exit_code == status, result.stderr
    return result.stderr


def killed_push(workspace, target, call):
    arguments = ("folio", "push", "--jobs", 1, "--postgres", "--apply", "--drop-indexes")
    workspace.run_killed(*arguments, after=target, call=call)


def undelivered(workspace):
    lines = (workspace.path / "state" / "undelivered-cat.jsonl").read_text().splitlines()
    return {row["legacy_id"]: row["reason"] for row in map(json.loads, lines)}


def test_the_recorded_catalogue_arrives_whole(real, workspace, tenant):
    items = workspace.write("items.tsv", recorded(real, "uva-items.tsv"))
    rows = list(csv.DictReader(items.read_text().splitlines(), delimiter="\t"))
    places = {f"{row['library']}/{row['home_location']}" for row in rows}
    catalogue(workspace, recorded(real, "uva.marc8.mrc"), tenant=TENANT, items="items.tsv")
    locations(workspace, *places)
    look_ups(
        workspace,
        location={place: place for place in places},
        material_type={row["item_type"]: "book" for row in rows},
        loan_type={row["item_type"]: "Can circulate" for row in rows},
        status={row["current_location"]: "Unavailable" for row in rows if row["current_location"]},
        call_number_type={row["call_number_scheme"]: "Other scheme" for row in rows}
        | {"LC": "Library of Congress classification"},
    )
    read(workspace)
    indexes = tenant.indexes()

    push(workspace, "--drop-indexes")

    assert tenant.counts() == [2000, 2170, 2903]
    assert set(tenant.records("item", "barcode")) == {row["barcode"] for row in rows}
    complete = (
        "select count(*) from item where effectivelocationid is not null and jsonb ? 'effectiveShelvingOrder'"
    )
    assert tenant.column(complete) == [2903]
    assert tenant.indexes() == indexes


def test_three_bad_records_in_a_thousand_are_named_and_the_rest_load(workspace, tenant):
    catalogue(workspace, bibs(*(f"r{number}" for number in range(1000))), tenant=TENANT)
    read(workspace)
    for hrid in ("R0", "r500", "ŕ999"):
        tenant.execute(
            "insert into instance values (gen_random_uuid(), jsonb_build_object('hrid', %s::text))", hrid
        )

    said = push(workspace, status=3)

    assert len(tenant.column("select id from instance where jsonb ? 'title'")) == 997
    assert set(undelivered(workspace)) == {"r0", "r500", "r999"}
    assert said.count('violates unique constraint "instance_hrid_idx_unique"') == 3


def test_what_the_api_would_compute_is_there(workspace, tenant):
    library(workspace)
    tenant.execute("select setval('hrid_items_seq', 41)")
    tenant.execute("""update hrid_settings set jsonb = jsonb_set(jsonb, '{holdings,prefix}', '"fen"')""")

    push(workspace)

    main = tenant.records("location", "name")["Main"]
    items, instance = tenant.records("item", "barcode"), tenant.records("instance")["b1"]
    assert {item["hrid"] for item in items.values()} == {"it00000000042", "it00000000043"}
    assert tenant.column("select nextval('hrid_items_seq')") == [44]
    assert tenant.records("holdings_record")["fen00000000001"]["effectiveLocationId"] == main["id"]
    assert items["X2"]["effectiveLocationId"] == main["id"]
    assert items["X2"]["effectiveCallNumberComponents"] == {"callNumber": "QA76.73 .P98 2019", "typeId": LC}
    assert items["X1"]["effectiveShelvingOrder"] == "QA 276.73 P98 42019 V 12"
    assert items["X1"]["status"]["date"] == items["X1"]["metadata"]["createdDate"]
    assert instance["statusUpdatedDate"] == instance["metadata"]["createdDate"]
    assert main["metadata"]["createdDate"].endswith("Z")
    assert tenant.column("select source_id::text from instance_subject_source") == [
        instance["subjects"][0]["sourceId"]
    ]
    assert tenant.column("select type_id::text from instance_subject_type") == [
        instance["subjects"][0]["typeId"]
    ]


def test_a_second_push_writes_only_what_changed(workspace, tenant):
    library(workspace)
    push(workspace)
    first, before = tenant.everything(), tenant.records("item", "barcode")
    assert "Dropped" not in push(workspace, "--drop-indexes")
    assert tenant.everything() == first

    title = 'A \\ "quoted" title\'); drop table item; -- 100%'
    library(workspace, bib("b1", title) + bib("b2"), status="GONE")
    push(workspace)

    instances, items = tenant.records("instance"), tenant.records("item", "barcode")
    assert (instances["b1"]["title"], instances["b1"]["_version"], instances["b2"]["_version"]) == (
        title,
        2,
        1,
    )
    assert tenant.column("select type_id from instance_subject_type") == []
    assert instances["b1"]["statusUpdatedDate"] == instances["b1"]["metadata"]["createdDate"]
    assert items["X2"] == before["X2"]
    new, old = items["X1"], before["X1"]
    assert (new["hrid"], new["order"]) == (old["hrid"], old["order"])
    assert new["metadata"]["createdDate"] == old["metadata"]["createdDate"]
    assert new["status"]["date"] == new["metadata"]["updatedDate"] > old["status"]["date"]


def test_items_follow_their_holdings_and_are_not_then_taken_for_edited(workspace, tenant):
    library(workspace)
    push(workspace)
    before = tenant.records("item", "barcode")

    look_ups(workspace, location={"MAIN": "Annex"})
    push(workspace)

    annex = tenant.records("location", "name")["Annex"]["id"]
    assert tenant.column("select effectivelocationid::text from item") == [annex, annex]
    assert tenant.records("item", "barcode")["X1"]["status"] == before["X1"]["status"]
    library(workspace, status="GONE")
    push(workspace)
    assert tenant.records("item", "barcode")["X1"]["status"]["name"] == "Missing"


def test_an_edit_in_folio_is_kept_unless_told_otherwise(workspace, tenant):
    library(workspace)
    push(workspace)
    tenant.edit("instance", "b1", title="Corrected")
    library(workspace, bibs("b1", "b2"))

    push(workspace, status=3)
    assert "edited in FOLIO" in undelivered(workspace)["b1"]
    assert tenant.records("instance")["b1"]["title"] == "Corrected"

    push(workspace, "--overwrite")
    assert tenant.records("instance")["b1"]["title"] == "Title of b1"


def test_a_preview_changes_nothing(workspace, tenant):
    library(workspace)
    before = tenant.everything(), tenant.indexes()

    result = workspace.run("folio", "push", "--postgres", "--drop-indexes")

    assert result.exit_code == 0
    assert "instances: 2 to create" in result.stderr
    assert (tenant.everything(), tenant.indexes()) == before
    assert tenant.column("select is_called from hrid_items_seq") == [False]


def test_mapping_uses_the_tenants_own_reference_data(workspace, tenant):
    library(workspace)
    tenant.execute("update material_type set id = gen_random_uuid()")

    assert workspace.run("folio", "pull", "--postgres").exit_code == 0
    push(workspace)

    book = tenant.records("material_type", "name")["book"]["id"]
    assert tenant.column("select materialtypeid::text from item") == [book, book]


def test_indexes_come_back_after_kill_9_even_in_another_workspace(workspace, make_workspace, tenant):
    library(workspace)
    indexes = tenant.indexes()

    killed_push(workspace, WRITE, 2)

    dropped = indexes - tenant.indexes()
    assert any("USING gin" in index for index in dropped)
    assert not any("UNIQUE" in index or "(holdingsrecordid)" in index for index in dropped)
    library(other := make_workspace())
    assert other.run("folio", "push", "--postgres", tenant.url).exit_code == 0
    assert tenant.indexes() == indexes
    push(workspace)
    assert tenant.counts() == [2, 1, 2]
    assert set(tenant.records("holdings_record")) == {"ho00000000001"}


def test_restoring_that_fails_half_way_is_finished_later(workspace, tenant):
    library(workspace)
    indexes = tenant.indexes()
    killed_push(workspace, WRITE, 1)
    tenant.execute("alter function f_unaccent rename to mislaid")

    assert "f_unaccent" in push(workspace, status=3)
    assert any("holdings_record_callnumber_idx" in index for index in tenant.indexes())
    tenant.execute("alter function mislaid rename to f_unaccent")
    push(workspace)

    assert tenant.indexes() == indexes


def test_a_push_through_the_api_restores_them_too_or_says_that_it_cannot(workspace, tenant, folio):
    library(workspace)
    indexes = tenant.indexes()
    killed_push(workspace, WRITE, 1)

    workspace.configure(collections={"cat": {"folio_url": folio.url}})
    workspace.write(".env", login := folio.env("cat"))
    for _ in range(2):
        result = workspace.run("folio", "push")
        assert (result.exit_code, "may lack its search indexes" in result.stderr) == (3, True)
    workspace.write(".env", f"{login}GLEANERY_CAT_POSTGRES={tenant.url}\n")
    result = workspace.run("folio", "push")
    assert (result.exit_code, "Restored" in result.stderr) == (0, True)
    assert tenant.indexes() == indexes


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (
            "alter table item disable trigger keys, enable replica trigger version",
            "triggers are disabled (item.keys, item.version)",
        ),
        ("drop table instance_subject_type", '"instance_subject_type" does not exist'),
    ],
)
def test_a_fault_of_the_database_stops_the_push_and_blames_no_record(workspace, tenant, fault, reason):
    library(workspace)
    tenant.execute(fault)
    indexes = tenant.indexes()

    assert reason in push(workspace, "--drop-indexes", status=3)
    assert (tenant.counts(), undelivered(workspace), tenant.indexes()) == ([0, 0, 0], {}, indexes)


def test_a_lost_connection_is_no_success_and_the_next_push_finishes(workspace, tenant):
    library(workspace)
    indexes = tenant.indexes()
    tenant.execute(
        "create function cut() returns trigger language plpgsql as "
        "$$ begin perform pg_terminate_backend(pg_backend_pid()); return new; end $$;"
        "create trigger cut before insert on item for each row execute function cut()"
    )

    assert "still dropped" in push(workspace, "--drop-indexes", status=3)
    tenant.execute("drop trigger cut on item")
    push(workspace)

    assert (tenant.counts(), tenant.indexes()) == ([2, 1, 2], indexes)


def test_the_connection_string_is_never_shown_or_stored(workspace, tenant):
    library(workspace)
    strings = {
        tenant.url: 0,
        tenant.url.replace(PASSWORD, f"{PASSWORD}-wrong"): 3,
        tenant.url.replace(PASSWORD, f"{PASSWORD}%zz"): 2,
        f"host=127.0.0.1 port={PASSWORD}": 3,
    }

    said = [push(workspace, f"--postgres={string}", status=status) for string, status in strings.items()]

    assert "authentication failed" in said[1]
    files = [path for path in workspace.path.rglob("*") if path.is_file() and path.name != ".env"]
    assert PASSWORD not in "".join(said)
    assert [path for path in files if PASSWORD.encode() in path.read_bytes()] == []


def test_bad_usage_is_explained(workspace, tenant):
    library(workspace)
    assert "needs --postgres" in workspace.run("folio", "push", "--drop-indexes").stderr
    assert "name goes before --postgres" in push(workspace, "--postgres", "cat", status=2)
    tenant.execute(f"alter schema {SCHEMA} rename to other")
    assert f"no schema {SCHEMA}" in push(workspace, status=2)
    workspace.write(".env", "")
    assert "GLEANERY_CAT_POSTGRES is not set" in push(workspace, status=2)


@pytest.mark.parametrize(
    ("scheme", "shelf"),
    [
        (LC, "Q9 .A1|QA9 .B45|QA9 .B5 v.2|QA9 .B5 v.10|QA9.5 1920 .A1|QA9.5 .A1|QA76 .A1"),
        (DEWEY, "005.1 K74|20 A1|100 B45|100 B5 v.9|100 B5 v.10|100.12|100.2"),
        (SUDOC, "A 1.2:F 15/990|A 1.2:F 15/2|A 1.2:F 15/10|A 1.10:B 2|A 13.2:A 1|AE 1.2"),
    ],
)
def test_call_numbers_sort_as_they_are_shelved(scheme, shelf):
    keys = [shelf_key(scheme, number) for number in shelf.split("|")]
    assert keys == sorted(set(keys))


def test_other_call_numbers_sort_as_written():
    assert [shelf_key(scheme, "Box 7") for scheme in (None, DEWEY)] == ["Box 7", "Box 7"]


def test_a_tenant_before_ramsons_is_loaded_but_one_without_a_required_table_is_not(workspace, tenant):
    library(workspace)
    tenant.execute("drop table instance_subject_source, instance_subject_type")
    tenant.execute("drop table subject_source, subject_type, instance_date_type cascade")
    for trigger in tenant.column("select tgname from pg_trigger where pg_get_triggerdef(oid) ~ 'subjects'"):
        tenant.execute(f"drop trigger {trigger} on instance")

    assert workspace.run("folio", "push", "--postgres", "--apply").exit_code == 0
    assert tenant.records("instance")["b1"]["subjects"] == [{"value": "Fens"}]

    tenant.execute("drop table loan_type cascade")
    assert "loan_type does not exist" in push(workspace, status=3)


def test_titles_and_bound_withs_go_into_their_own_tables(workspace, folio, tenant):
    migrate(workspace, folio, 2, barcodes={1: "X0"})
    workspace.configure(collections={"cat": {"tenant": TENANT}})
    workspace.write(".env", f"GLEANERY_CAT_POSTGRES={tenant.url}\n")
    add_titles(workspace, "Fen notes")

    result = workspace.run("folio", "push", "--postgres", "--apply")

    assert result.exit_code == 0, result.stderr
    tables = ("item", "bound_with_part", "preceding_succeeding_title")
    assert [len(tenant.records(table, "id")) for table in tables] == [1, 2, 2]


def test_a_prune_removes_what_a_killed_push_created(workspace, tenant):
    library(workspace)
    killed_push(workspace, WRITE, 1)
    assert tenant.counts() == [2, 0, 0]
    library(workspace, bib("b1", "One"))

    result = workspace.run("folio", "prune", "--postgres", "--apply", "--allow-shrink")

    assert result.exit_code == 0, result.stderr
    assert tenant.records("instance").keys() == {"b1"}

    tenant.execute(
        f"create schema {TENANT}_mod_circulation_storage "
        "create table loan (jsonb jsonb) create table request (jsonb jsonb)"
    )
    look_ups(workspace, status={"IN": "Checked out"})
    push(workspace)
    loan = {"itemId": tenant.records("item", "barcode")["X1"]["id"], "status": {"name": "Open"}}
    tenant.execute(f"insert into {TENANT}_mod_circulation_storage.loan values (%s)", json.dumps(loan))
    workspace.write("items.csv", "bib_id,barcode,location,item_type\nb1,X3,MAIN,BOOK\n")
    read(workspace)
    assert workspace.run("folio", "prune", "--postgres", "--apply", "--allow-shrink").exit_code == 3
    assert tenant.records("item", "barcode").keys() == {"X1"}
