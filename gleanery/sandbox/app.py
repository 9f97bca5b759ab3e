"""The sandbox: every stand-in service on one loopback port."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from gleanery.model.errors import SettingsError
from gleanery.sandbox import recorded
from gleanery.sandbox.control import Control
from gleanery.sandbox.crossref.journal import Journal
from gleanery.sandbox.crossref.service import Crossref
from gleanery.sandbox.datacite import DataCite
from gleanery.sandbox.documents import Document
from gleanery.sandbox.folio.service import Folio
from gleanery.sandbox.invented.discipline import discipline
from gleanery.sandbox.literature import Lists, Literature
from gleanery.sandbox.oai_pmh.library import stock
from gleanery.sandbox.oai_pmh.service import OaiPmh
from gleanery.sandbox.openalex.service import OpenAlex
from gleanery.sandbox.openlibrary.service import OpenLibrary
from gleanery.sandbox.overdrive.service import OverDrive
from gleanery.sandbox.primo import Primo
from gleanery.sandbox.server import HOST, Server
from gleanery.sandbox.service import Service
from gleanery.sandbox.throttle import UNTHROTTLED_RATE
from gleanery.sandbox.wire import Reply, Request, html_reply

S = TypeVar("S", bound=Service)
_OF_PUBLICATIONS = ("crossref", "datacite", "openalex", "openlibrary")


class Sandbox:
    """Serves from the moment it is made until it is closed."""

    def __init__(self, port: int = 0, throttled: bool = True) -> None:
        try:
            self._server = Server(port, self._respond)
        except OSError as error:
            raise SettingsError(f"Cannot listen on port {port}: {error.strerror}. Try --port 0.") from error
        self.url = f"http://{HOST}:{self._server.server_address[1]}"
        self.errors = self._server.errors  # raised while answering, by a hook or by the sandbox itself
        self.services: dict[str, Service] = {}
        self.openalex = self._mount(OpenAlex(throttled))
        self.crossref = self._mount(Crossref(throttled, mirror=self.openalex))
        self.openlibrary = self._mount(OpenLibrary(throttled))
        self.datacite = self._mount(DataCite(throttled))
        self.oai = self._mount(OaiPmh(throttled))
        self.overdrive = self._mount(OverDrive(throttled))
        self.primo = self._mount(Primo(throttled))
        self.folio = self._mount(Folio(throttled))
        self.control = Control(self.services, self.crossref)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.heal()
        self._server.stop()

    def heal(self) -> None:
        self.control.heal()

    def clear_logs(self) -> None:
        self.control.clear_logs()

    def invent(self, works: int, journals: int, seed: int = 0) -> list[Journal]:
        return [self.crossref.found(venue, plans) for venue, plans in discipline(works, journals, seed)]

    def invent_literature(self) -> Lists:
        """Invent books, preprints and cited works, to go with the journals already here."""
        return Literature(self.crossref, self.openalex, self.openlibrary).invent(self.crossref.journals)

    def invent_library(self, lists: Lists) -> Document:
        """Stock the OAI-PMH repository, and give the settings that harvest it."""
        stock(self.oai, self.crossref, lists.isbns)
        table = {"kind": "oai-pmh", "base_url": self.oai.url, "requests_per_second": UNTHROTTLED_RATE}
        return {"collections": {"library": table}}

    def load_records(self, folder: Path, legacy: bool = False) -> None:
        takers: dict[str, Callable[[bytes], object]] = {
            "crossref-works": self.crossref.add,
            "crossref-journals": self.crossref.add_journal,
            "openalex-works": self.openalex.add,
            "openalex-sources": self.openalex.add_source,
            **{f"openlibrary-{kind}": self.openlibrary.add for kind in ("editions", "works", "authors")},
        }
        recorded.load(folder, takers | {"crossref-works-legacy": self.crossref.add} if legacy else takers)

    def settings(self) -> Document:
        """Return workspace settings that send every source's requests here."""
        sources: Document = {name: {"base_url": self.services[name].url} for name in _OF_PUBLICATIONS}
        for name in sources.keys() - {"crossref"}:  # whose headers give its rate
            sources[name] |= self.services[name].rate_setting()
        return {"email": "sandbox@example.org", **sources}

    def _mount(self, service: S) -> S:
        service.url = f"{self.url}/{service.name}"
        self.services[service.name] = service
        return service

    def _respond(self, request: Request) -> Reply:
        prefix = request.target.partition("?")[0].lstrip("/").partition("/")[0]
        request = replace(request, target=request.target.removeprefix(f"/{prefix}"))
        if prefix == "_sandbox":
            return self.control.respond(request)
        if prefix in self.services:
            return self.services[prefix].respond(request)
        return html_reply(501, "The sandbox has no such service")  # not 404, which could pass for absence
