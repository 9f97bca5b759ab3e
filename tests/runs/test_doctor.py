"""`gleanery doctor` passes on the sandbox, and names each assumption that a fault there breaks."""

import json
import sqlite3
from base64 import b64encode
from collections import namedtuple
from urllib.parse import quote

import pytest

from gleanery.runs.doctor import machine
from gleanery.sandbox import primo as sandbox_primo
from gleanery.sandbox.wire import Reply, json_reply
from gleanery.sources.registry import SOURCES
from gleanery.store.lock import locked
from gleanery.store.workspace import Workspace

KEY = "open/alex+key=0123"
PASSWORD = 'fen "&" <mire>'


@pytest.fixture
def everything(workspace, sandbox):
    """A workspace with every kind of source."""
    sandbox.crossref.journal("9990-1013", works=12, years=(2019, 2021))
    sandbox.datacite.add("10.14454/3w3z-sa82")
    fox = sandbox.openlibrary.work("Fantastic Mr Fox", [sandbox.openlibrary.author("Roald Dahl")])
    sandbox.openlibrary.edition("9780140328721", work=fox)
    sandbox.oai.fill(5)
    sandbox.oai.page_size = 3
    sandbox.primo.invent(120)
    sandbox.overdrive.stock(30)
    sandbox.folio.password = PASSWORD
    collections = {
        "papers": {"kind": "oai-pmh", "base_url": sandbox.oai.url, "requests_per_second": 1e5},
        "view": sandbox.primo.settings(max_offset=59, page_size=40),
        "ebooks": sandbox.overdrive.settings() | {"page_size": 20},
        "catalogue": {"kind": "marc", "files": "bibs.mrc", **sandbox.folio.settings()},
    }
    workspace.configure(collections=collections)
    workspace.write("bibs.mrc", b"00024")
    keys = f"OPENALEX_API_KEY={KEY}\nGLEANERY_VIEW_KEY={sandbox_primo.KEY}\n"
    workspace.write(".env", keys + sandbox.overdrive.env("ebooks") + sandbox.folio.env("catalogue")).chmod(
        0o600
    )
    return workspace


def doctor(workspace, *args):
    result = workspace.run("doctor", "--json", *args)
    found = json.loads(result.stdout)
    assert result.exit_code == (0 if found["passed"] else 3)
    return found


def having(found, *results):
    return {each["check"]: each for each in found["checks"] if each["result"] in results}


def test_it_passes_on_the_sandbox_and_stores_only_what_it_spent(everything, sandbox):
    found = doctor(everything)

    assert [each for each in found["checks"] if each["result"] != "ok"] == []
    assert len({each["source"] for each in found["checks"]}) == 10
    assert 0 < found["credits_spent"] == sandbox.openalex.budget.spent <= 10
    assert not everything.cached() and not (everything.path / "state" / "corpus.db").exists()
    assert {path.parent.name for path in (everything.path / "manifests").glob("*/*")} == {"spend"}
    writes = [each.request.path for each in sandbox.folio.log if each.request.method != "GET"]
    assert writes == ["/authn/login-with-expiry"]
    assert everything.run("doctor", "-q", "--source", "marc").output == ""


def test_during_another_run_it_checks_the_machine_and_asks_no_source(workspace, sandbox):
    with locked(Workspace(workspace.path, SOURCES)):
        result, as_json = workspace.run("doctor"), workspace.run("doctor", "--json")

    assert result.exit_code == as_json.exit_code == 75 and not json.loads(as_json.stdout)["passed"]
    assert "ok " in result.stdout and "untested  sources: another Gleanery run" in result.stdout
    assert not sandbox.crossref.log


def setting(name, value):
    return lambda service: setattr(service, name, value)


def always(status, **match):
    return lambda service: service.fail(status, times=None, **match)


def answering(document, **match):
    return lambda service: service.reply_with(json_reply(document), times=None, **match)


NO_WORKS = {"status": "ok", "message": {"total-results": 0}}
FAULTS = {
    "crossref": [
        (always(403), {"connection"}),
        (lambda s: s.set_header("x-api-pool", "public-array"), {"rate pool"}),
        (lambda s: s.set_header("x-rate-limit-limit"), {"rate pool"}),
        (lambda s: s.fail(429), {"rate"}),
        (answering(NO_WORKS, kind="search"), {"search"}),
        (answering({"status": "ok", "message": {"total-results": 12}}, when="facet"), {"counts by year"}),
        (lambda s: s.kill_cursor(), {"second page"}),
        (lambda s: s.repeat_page(), {"second page", "total"}),
        (lambda s: s.cut_queries_after(9), {"total"}),
        (lambda s: s.wrong_total(2), {"total"}),
        (answering(NO_WORKS, when="from-index-date"), {"date filters"}),
        (
            answering(NO_WORKS, when=lambda r: "cursor" in r.params and "select" not in r.params),
            {"whole records"},
        ),
        (lambda s: s.limit_urls(2048), {"long filter", "batch"}),
        (answering(NO_WORKS, when="9989-"), {"long filter"}),
        (lambda s: s.deny(*s.dois()), {"batch", "single record"}),
        (always(404, when="absent", kind="single"), {"absence"}),
    ],
    "openalex": [
        (always(401), {"connection"}),
        (always(404, when="rate-limit"), {"key"}),
        (lambda s: s.set_header("x-ratelimit-credits-used", "5", kind="listing"), {"prices"}),
        (lambda s: s.set_header("x-ratelimit-credits-used", "1", kind="single"), {"single record"}),
        (answering({"group_by": []}, kind="count"), {"counts by year"}),
        (lambda s: s.kill_cursor(), {"second page"}),
        (lambda s: s.repeat_page(), {"second page", "total"}),
        (lambda s: s.cut_queries_after(9), {"total"}),
        (lambda s: s.wrong_total(1, when="publication_year:null"), {"date filters"}),
        (lambda s: s.limit_urls(1024), {"long filter", "batch"}),
        (lambda s: s.deny(*s.dois()), {"batch", "single record"}),
    ],
    "datacite": [
        (always(404), {"connection"}),
        (answering({"data": {}}, when="3w3z"), {"single record"}),
    ],
    "openlibrary": [
        (answering({"numFound": 0, "docs": []}, kind="search"), {"search"}),
        (always(404), {"connection"}),
        (lambda s: s.html_body(when="/isbn/", times=None), {"single record"}),
        (lambda s: s.empty_batch(), {"ISBN batch"}),
        (always(404, when="get_many"), {"key batch"}),
    ],
    "oai": [
        (lambda s: s.html_body(times=None), {"connection"}),
        (answering({}, when="ListMetadataFormats"), {"format"}),
        (lambda s: s.error("badArgument", when="ListRecords"), {"first page"}),
        (lambda s: s.deny("oai:sandbox:1"), {"single record"}),
        (lambda s: s.error("badArgument", when="from="), {"date filter"}),
        (lambda s: s.error("badArgument", when="until="), {"date window"}),
        (lambda s: s.kill_cursor(times=None), {"second page"}),
        (lambda s: s.wrong_total(1), {"total"}),
    ],
    "primo": [
        (always(403), {"connection"}),
        (setting("ignores_offset", True), {"second page", "ceiling"}),
        (answering({"info": {"total": 0}, "docs": []}, kind="single"), {"id query"}),
        (setting("joins_ids", False), {"id batch"}),
        (setting("most_clauses", 10), {"id batch"}),
        (setting("max_offset", 50), {"ceiling"}),
        (always(400, when="newrecords"), {"new records"}),
        (setting("slicing", "ignored"), {"title slices"}),
        (setting("max_limit", 30), {"page size"}),
    ],
    "overdrive": [
        (setting("secret", "another"), {"login"}),
        (always(400, when="offset=20"), {"second page"}),
        (setting("overstated_by", 2), {"total"}),
        (setting("most_metadata", 25), {"metadata batch"}),
        (setting("most_availability", 10), {"availability batch"}),
        (always(404, kind="single"), {"single record"}),
        (always(400, when="lastUpdateTime"), {"update feed"}),
    ],
    "folio": [
        (setting("password", "another"), {"login"}),
        (setting("lacks", {"items"}), {"permissions"}),
        (setting("undeletable", {"bound-with-parts"}), {"pruning"}),
        (lambda s: s.limit_urls(2048), {"lookups"}),
        (always(403, when="/locations"), {"reference data"}),
    ],
}


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_is_named(everything, sandbox, name):
    service = sandbox.services[name]
    for fault, broken in FAULTS[name]:
        before = dict(vars(service))
        fault(service)

        found = doctor(everything, "--source", name.replace("oai", "papers"))

        faults = having(found, "differs", "failed")
        assert faults.keys() == broken, faults
        assert all(each["advice"] or "Check" in each["detail"] for each in faults.values())
        service.heal()
        vars(service).clear()
        vars(service).update(before)


def test_folio_permissions_are_read_from_either_route_or_left_untested(everything, folio):
    folio.users_module, folio.lacks = "users-keycloak", {"holdings"}
    found = having(doctor(everything, "--source", "folio"), "differs")
    assert found["permissions"]["detail"] == "the user lacks inventory-storage.holdings.batch.post"

    folio.users_module = "unknown"
    assert having(doctor(everything, "--source", "folio"), "untested").keys() == {"permissions", "pruning"}


def test_without_a_key_or_a_list_it_finds_its_own_sample(workspace, crossref):
    crossref.journal("9990-1013", works=12)
    workspace.write("journals.csv", "issn\n")

    found = doctor(workspace, "--source", "crossref", "--source", "OpenAlex")

    assert found["passed"] and having(found, "untested").keys() == {"key"}


def test_a_scope_that_the_service_refuses_or_does_not_know_is_named(everything):
    scopes = {
        "ours": {"prefix": ["10.5555"]},
        "odd": {"filter": "colour:red"},
        "nobody": {"topic": ["T99999"]},
    }
    everything.configure(scopes=scopes)

    found = doctor(everything, "--source", "openalex")

    assert "12 works" in having(found, "ok")["scope ours"]["detail"]
    assert having(found, "differs").keys() == {"scope odd", "scope nobody"}
    assert "gleanery.toml, line" in having(found, "differs")["scope nobody"]["detail"]


def test_it_keeps_to_the_budget(everything, openalex):
    everything.configure(openalex={"daily_budget_usd": 0.0003})

    first, second = (doctor(everything, "--source", "openalex") for _ in range(2))

    assert (first["credits_spent"], second["credits_spent"], openalex.budget.spent) == (3, 0, 3)
    assert first["passed"] and "budget is spent" in having(first, "untested")["second page"]["detail"]


def test_a_silent_service_holds_up_neither_the_command_nor_the_others(everything, sandbox, monkeypatch):
    monkeypatch.setattr("gleanery.runs.doctor.run.SECONDS", 2.0)
    sandbox.crossref.hold()
    sandbox.openlibrary.outage()

    found = doctor(everything, "--source", "crossref", "--source", "openlibrary", "--source", "datacite")

    results = {each["source"]: each["result"] for each in found["checks"] if each["check"] == "connection"}
    assert results == {"crossref": "failed", "datacite": "ok", "openlibrary": "failed"}
    assert "batch" in having(found, "untested")


def test_the_saved_exchange_holds_no_secret_even_where_a_reply_repeats_one(everything, sandbox, tmp_path):
    def echo(service):
        def hook(request):
            sent = f"{request.target} {dict(request.headers)} {PASSWORD} {KEY}"
            body = f"{sent} {quote(sent)} {json.dumps(sent)} {sent.replace('&', '&amp;')} marker"
            service.reply_with(Reply(400, body.encode(), headers={"X-Echo": quote(sent)}))

        return hook

    for name, skip in {"crossref": 2, "openalex": 3, "primo": 2, "overdrive": 3, "folio": 2}.items():
        sandbox.services[name].before(echo(sandbox.services[name]), skip=skip)

    result = everything.run("doctor", "--save", tmp_path / "doctor.json")

    saved = (tmp_path / "doctor.json").read_text()
    exchanges = json.loads(saved)["exchanges"]
    assert len(exchanges) == sum(len(service.log) for service in sandbox.services.values())
    assert sum("marker" in each["body"] for each in exchanges) == 5
    login = b64encode(f"{sandbox.overdrive.key}:{sandbox.overdrive.secret}".encode()).decode()
    cookie = sandbox.folio.log[-1].request.headers["cookie"].partition("=")[2]
    secrets = [
        "key=0123",
        "key%3D0123",
        "mire>",
        "mire%3E",
        "sandbox@",
        "sandbox%40",
        "diku_admin",
        "555-0100",
    ]
    secrets += [sandbox_primo.KEY, "sandbox-client", "sandbox-access", "v1Collection", login, cookie]
    assert [secret for secret in secrets if secret in saved + result.output] == []


def test_save_replaces_only_its_own_file(everything, sandbox):
    for name in (
        "gleanery.toml",
        "bibs.mrc",
        "journals.csv",
        "state/doctor.json",
        "notes.txt",
        "no/such.json",
    ):
        everything.write("notes.txt", "mine")
        result = everything.run("doctor", "--save", everything.path / name)
        assert result.exit_code == 2 and "--save" in result.stderr
    assert (everything.path / "notes.txt").read_text() == "mine" and not sandbox.crossref.log
    for _ in range(2):
        assert doctor(everything, "--source", "machine", "--save", everything.path / "doctor.json")["passed"]
    assert "There are catalogue, crossref" in everything.run("doctor", "--source", "crosref").stderr


def test_faults_of_the_machine_and_the_files_are_named(everything, monkeypatch):
    class WithoutFts(sqlite3.Connection):
        def execute(self, statement, *args):
            return super().execute(statement.replace("fts5", "absent"), *args)

    (everything.path / "bibs.mrc").unlink()
    everything.write(".env", "OPENALEX_API_KEY=“key”\n")
    found = doctor(everything, "--source", "marc", "--source", "view")
    assert having(found, "differs").keys() == {"keys", "files", "settings"}
    assert "GLEANERY_VIEW_KEY is not set" in having(found, "differs")["settings"]["detail"]

    monkeypatch.setenv("SSL_CERT_FILE", str(everything.path / "absent.pem"))
    monkeypatch.setattr(machine.shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(10**6))
    monkeypatch.setattr(machine.sqlite3, "connect", WithoutFts)
    found = doctor(everything, "--source", "machine")
    assert having(found, "differs").keys() == {"SQLite", "disk", "keys", "certificates"}
