"""A small world: a few sources, and the files with which a user follows them."""

from contextlib import ExitStack

from stages.sandbox import primo
from stages.sandbox.workspace import settings_text
from tests.simulation import libraries, publishers

SOURCES = {
    "crossref": publishers.Crossref,
    "openalex": publishers.OpenAlex,
    "openlibrary": publishers.OpenLibrary,
    "datacite": publishers.DataCite,
    "oai": libraries.OaiPmh,
    "primo": libraries.Primo,
    "overdrive": libraries.OverDrive,
    "marc": libraries.Marc,
}
MOST_SEARCHES = 1


class World:
    def __init__(self, sandbox, random, names):
        self.sandbox = sandbox
        self.sources = {name: SOURCES[name](sandbox, random) for name in names}
        self.credits = random.choice([2, 12, 1000])  # the user's budget for a day
        self.attempts = random.randint(2, 3)
        self.archive_after_files = random.choice([15, 100_000])
        self.secrets = (publishers.OPENALEX_KEY, primo.KEY, sandbox.overdrive.secret, "sandbox-access-")

    def services(self):
        """Those that a run will ask. Publications are looked for at both Crossref and OpenAlex."""
        asked = [source.service for source in self.sources.values() if source.service]
        if any(not source.collection for source in self.sources.values()):
            asked += [self.sandbox.crossref, self.sandbox.openalex]
        return list(dict.fromkeys(asked))

    def holdings(self):
        with ExitStack() as stack:
            for service in self.services():
                stack.enter_context(service.lock)
            return {name: source.holds() for name, source in self.sources.items()}

    def write(self, workspace):
        settings = self.sandbox.settings() | {
            "http": {"attempts": self.attempts},
            "archive_after_files": self.archive_after_files,
            "collections": {},
        }
        settings["openalex"] |= {"daily_budget_usd": self.credits / 10_000, "max_searches": MOST_SEARCHES}
        files = {".env": f"OPENALEX_API_KEY={publishers.OPENALEX_KEY}\n".encode()}
        for source in self.sources.values():
            own = source.settings()
            settings["collections"] |= own.pop("collections", {})
            settings |= own
            for name, content in source.files().items():
                start = files.get(name, b"issn,title\n" if name == "journals.csv" else b"")
                files[name] = start + (content if isinstance(content, bytes) else content.encode())
        for name, content in (files | {"gleanery.toml": settings_text(settings).encode()}).items():
            path = workspace.path / name
            if not path.exists() or path.read_bytes() != content:
                workspace.write(name, content)
