import gc
import itertools
import os
import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import certifi
import pytest

from gleanery.clock import now
from gleanery.sandbox.app import Sandbox
from tests.support import shortcuts
from tests.support.clock import movable_clock
from tests.support.disks import memory_disk
from tests.support.needs import missing
from tests.support.offline import loopback_guard
from tests.support.packs import ISSN, succeed
from tests.support.workspace import REPOSITORY, Workspace

pytest_plugins = ["tests.support.fast"]

loopback_guard.install()
shortcuts.compile_each_rule_once()


def pytest_configure():
    # Without bytecode, each process that a test starts would compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # A run syncs dozens of files. No test can cut the power, so none needs a real disk under it.
    if "TMPDIR" not in os.environ and (folder := memory_disk()):
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(folder))


def pytest_collection_finish():
    gc.freeze()  # what the test modules imported stays, so the collector need not search it


@pytest.fixture(scope="session", autouse=True)
def one_certificate(tmp_path_factory):
    """Every process and every `doctor` reads the trusted certificates, and no test needs the whole bundle."""
    first, end, _ = certifi.contents().partition("-----END CERTIFICATE-----")
    (path := tmp_path_factory.getbasetemp() / "trusted.pem").write_text(f"{first}{end}\n")
    with patch.dict(os.environ, SSL_CERT_FILE=str(path)):
        yield


@pytest.fixture(autouse=True)
def network_report(monkeypatch, tmp_path_factory):
    """Fails a test that reaches beyond loopback, in any process, even if the error was caught."""
    report = tmp_path_factory.getbasetemp() / "network-report"
    for name in list(os.environ):
        if name == "OPENALEX_API_KEY" or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv(loopback_guard.REPORT_VARIABLE, str(report))
    monkeypatch.setenv("PYTHONPATH", str(Path(loopback_guard.__file__).parent), prepend=os.pathsep)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "user-cache"))
    yield report
    if report.exists():
        attempts = report.read_text()
        report.unlink()
        pytest.fail(f"The test reached beyond loopback:\n{attempts}")


@pytest.fixture
def sandbox(servers_and_processes):
    with Sandbox(throttled=False) as served:
        yield served
    assert not served.errors


@pytest.fixture
def crossref(sandbox):
    return sandbox.crossref


@pytest.fixture
def openalex(sandbox):
    return sandbox.openalex


@pytest.fixture
def openlibrary(sandbox):
    return sandbox.openlibrary


@pytest.fixture
def datacite(sandbox):
    return sandbox.datacite


@pytest.fixture
def oai(sandbox):
    return sandbox.oai


@pytest.fixture
def overdrive(sandbox):
    return sandbox.overdrive


@pytest.fixture
def primo(sandbox):
    return sandbox.primo


@pytest.fixture
def folio(sandbox):
    return sandbox.folio


@pytest.fixture
def make_workspace(sandbox, tmp_path, request):
    made, numbers = [], itertools.count(1)

    def make(name=None):
        made.append(Workspace(tmp_path / (name or f"workspace-{next(numbers)}"), sandbox))
        made[-1].configure(**shortcuts.settings_for(request))
        return made[-1]

    yield make
    for workspace in made:
        workspace.close()


@pytest.fixture
def workspace(make_workspace):
    return make_workspace("workspace")


@pytest.fixture
def harvest(workspace, sandbox, tmp_path_factory):
    """Adds works to a journal, and leaves the workspace as a first `daily` does, but the services' logs empty.

    The run is made once an hour for each size and setting, and copied after that.
    """

    def harvest(works=0):
        journal = sandbox.crossref.journal(ISSN, works=works)
        settings = (workspace.path / "gleanery.toml").read_text().replace(sandbox.url, "")
        kept = tmp_path_factory.getbasetemp() / f"harvest-{len(journal.dois)}-{now()[:13]}-{hash(settings)}"
        if kept.exists():
            shutil.copytree(kept, workspace.path, dirs_exist_ok=True)
        else:
            succeed(workspace, "daily")
            shutil.copytree(
                workspace.path, kept, ignore=shutil.ignore_patterns("gleanery.toml", "journals.csv")
            )
            sandbox.clear_logs()
        workspace.follow_sandbox()
        return journal

    return harvest


@pytest.fixture
def clock():
    with movable_clock() as movable:
        yield movable


@pytest.fixture
def real():
    """The folder of recorded data, which is not part of the repository."""
    folder = REPOSITORY.parent / "shared" / "real"
    if not folder.is_dir():
        missing("no recorded data beside the repository")
    return folder
