"""The services of one run. Stages share them, so a source that was stopped stays stopped."""

import threading
from functools import cached_property
from typing import Any

from stages.model.collections import kind_module
from stages.remote.batches import Finder
from stages.remote.crossref import Crossref
from stages.remote.openalex import OpenAlex
from stages.remote.openlibrary import OpenLibrary
from stages.remote.shift import Shift
from stages.store.session import Session
from stages.store.settings import read_secret
from stages.store.shelf import Shelf
from stages.store.spend import SpendLedger


class Services:
    def __init__(self, session: Session) -> None:
        settings = session.settings
        self._settings = settings
        self._collections: dict[str, Any] = {}
        self._lock = threading.Lock()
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

    def of_collection(self, shelf: Shelf[Any]) -> Any:
        """What `connect` in `stages.remote.KIND` gives: a `Finder` with a `close`. None for local files."""
        with self._lock:
            if shelf.source not in self._collections and (remote := kind_module("remote", shelf.source)):
                self._collections[shelf.source] = remote.connect(shelf, self.shift.branch())
            return self._collections.get(shelf.source)

    def close(self) -> None:
        for service in self._collections.values():
            service.close()
        for finder in self._all.values():
            finder.client.close()
