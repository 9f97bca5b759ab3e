"""A workspace as a user has it: some files, a command, and a database to query."""

import importlib
import json
import signal
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

from click.testing import CliRunner

from gleanery.sandbox.workspace import journals_text, settings_text
from gleanery.store.cache.working import WorkingTier
from tests.support import killed

REPOSITORY = Path(__file__).parents[2]
PUBLIC_TABLES = (
    "publications",
    "contributors",
    "identifiers",
    "citations",
    "coverage",
    "collection_records",
    "list_entries",
)


class Workspace:
    def __init__(self, path, sandbox):
        self.path = path
        self._sandbox = sandbox
        self._followed = None  # the journals.csv last written on the sandbox's behalf
        self._processes = []
        self.write("gleanery.toml", settings_text(sandbox.settings()))
        self.configure(http={"attempts": 3, "backoff_seconds": 0.001}, cited={"fetch_top": 0})

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if name == "journals.csv":
            self._followed = False
        return path

    def configure(self, **settings):
        """Merge settings into gleanery.toml, table by table. None removes one."""
        current = tomllib.loads((self.path / "gleanery.toml").read_text(encoding="utf-8"))
        self.write("gleanery.toml", settings_text(_merged(current, settings)))

    def journals(self, *issns):
        titles = self._sandbox.crossref.titles()
        self.write("journals.csv", journals_text({issn: titles.get(issn, "") for issn in issns}))

    def run(self, *args):
        main = importlib.import_module("gleanery.cli").main
        return CliRunner().invoke(main, self._arguments(args), catch_exceptions=False)

    def spawn(self, *args, entry=("-m", "gleanery"), **options):
        """A real process, with its output piped as text. It does not follow the `clock` fixture."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        command = [sys.executable, *entry, *self._arguments(args)]
        self._processes.append(process := subprocess.Popen(command, cwd=REPOSITORY, **options))
        return process

    def run_killed(self, *args, after, call=1):
        """Run a command in a real process, which must reach that call of `MODULE:NAME` and is killed there."""
        assert killed.exit_code(self._arguments(args), after, call) == -signal.SIGKILL

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def cached(self):
        """Each file of the cache, with the answer that it holds."""
        tier = WorkingTier(self.path / "cache" / "working")
        return {path: tier.read(path) for path in sorted(tier.folder.glob("*/*.zst"))}

    def _connected(self):
        database = (self.path / "state" / "corpus.db").as_uri()
        return closing(sqlite3.connect(f"{database}?mode=rw", uri=True))

    def query(self, sql, *params):
        with self._connected() as connection, connection:
            return connection.execute(sql, params).fetchall()

    def count(self, table, where="1", *params):
        return self.query(f"SELECT count(*) FROM {table} WHERE {where}", *params)[0][0]

    def dump(self, tables=PUBLIC_TABLES):
        """The rows of each table, in an order that does not depend on how they arrived."""
        with self._connected() as db:
            present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            tables = [table for table in tables if table in present]
            return {table: sorted(db.execute(f"SELECT * FROM {table}"), key=repr) for table in tables}

    def close(self):
        for process in self._processes:
            with process:
                process.kill()

    def _arguments(self, args):
        self.follow_sandbox()
        return ["-C", str(self.path), *map(str, args)]

    def follow_sandbox(self):
        path = self.path / "journals.csv"
        current = path.read_bytes() if path.exists() else None
        wanted = journals_text(self._sandbox.crossref.titles()).encode()
        if current == self._followed and current != wanted:
            path.write_bytes(wanted)
            self._followed = wanted


def _merged(old, new):
    return old | {
        key: _merged(old[key], value) if isinstance(value, dict) and isinstance(old.get(key), dict) else value
        for key, value in new.items()
    }
