"""The services of one run. Stages share them, so a source that was stopped stays stopped."""

import threading
from typing import Any

from stages.model.registry import SERVICES, source_module
from stages.remote.batches import Finder
from stages.remote.shift import Shift
from stages.store.session import Session
from stages.store.shelf import Shelf


class Services:
    """Each is what `connect` gives in the source's module here."""

    def __init__(self, session: Session) -> None:
        self.shift = Shift(session.settings.max_hours)
        self.enabled: dict[str, Finder] = {
            name: source_module("remote", name).connect(session, self.shift)
            for name in SERVICES
            if session.settings.is_enabled(name)
        }
        self._collections: dict[str, Any] = {}
        self._lock = threading.Lock()

    def of_collection(self, shelf: Shelf[Any]) -> Any:
        """A `Finder` with a `close`, or None for a collection of local files."""
        with self._lock:
            if shelf.source not in self._collections and (remote := source_module("remote", shelf.source)):
                self._collections[shelf.source] = remote.connect(shelf, self.shift.branch())
            return self._collections.get(shelf.source)

    def close(self) -> None:
        for service in self._collections.values():
            service.close()
        for finder in self.enabled.values():
            finder.client.close()
