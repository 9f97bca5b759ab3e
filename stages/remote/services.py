"""The services of one run. Stages share them, so a source that was stopped stays stopped."""

from functools import cached_property

from stages.remote.batches import Finder
from stages.remote.crossref import Crossref
from stages.remote.openalex import OpenAlex
from stages.remote.openlibrary import OpenLibrary
from stages.remote.shift import Shift
from stages.store.session import Session
from stages.store.settings import read_secret
from stages.store.spend import SpendLedger


class Services:
    def __init__(self, session: Session) -> None:
        settings = session.settings
        self._settings = settings
        self.shift = Shift(settings.max_hours)
        self.crossref = Crossref(settings, self.shift)
        key = read_secret(session.workspace.root, "OPENALEX_API_KEY")
        self.openalex = OpenAlex(settings, self.shift, key, SpendLedger(session.ledger, "openalex"))
        self._all: dict[str, Finder] = {
            "crossref": self.crossref,
            "openalex": self.openalex,
            "openlibrary": OpenLibrary(settings, self.shift),
        }

    @cached_property
    def enabled(self) -> dict[str, Finder]:
        return {name: finder for name, finder in self._all.items() if self._settings.is_enabled(name)}

    @property
    def listers(self) -> dict[str, Crossref | OpenAlex]:
        both: dict[str, Crossref | OpenAlex] = {"crossref": self.crossref, "openalex": self.openalex}
        return {name: service for name, service in both.items() if name in self.enabled}

    def close(self) -> None:
        for finder in self._all.values():
            finder.client.close()
