"""The routes under /_sandbox/, by which another process drives the sandbox."""

from gleanery.model.errors import SettingsError
from gleanery.sandbox import specs
from gleanery.sandbox.crossref.service import Crossref
from gleanery.sandbox.service import Service
from gleanery.sandbox.wire import Reply, Request, json_reply


class Control:
    def __init__(self, services: dict[str, Service], crossref: Crossref) -> None:
        self._services = services
        self._crossref = crossref

    def respond(self, request: Request) -> Reply:
        try:
            return self._route(request)
        except (SettingsError, ValueError) as error:
            return json_reply({"error": str(error)}, 400)

    def _route(self, request: Request) -> Reply:
        match request.method, request.path:
            case "GET", "/stats":
                return json_reply({name: service.summary() for name, service in self._services.items()})
            case "POST", "/add":
                return json_reply({"dois": self.add(int(request.params.get("works", 1)))})
            case "POST", "/change":
                return json_reply({"dois": self.change(int(request.params.get("works", 1)))})
            case "POST", "/fault":
                self.inject(request.params.get("spec", ""))
            case "POST", "/heal":
                self.heal()
            case "POST", "/clear-logs":
                self.clear_logs()
            case _:
                return json_reply({"error": f"no route {request.method} {request.path}"}, 404)
        return json_reply({})

    def heal(self) -> None:
        for service in self._services.values():
            service.heal()

    def clear_logs(self) -> None:
        for service in self._services.values():
            service.log.clear()

    def inject(self, spec: str) -> None:
        specs.inject(spec, self._services)

    def add(self, works: int) -> list[str]:
        """Deposit new works, shared out among the journals, and return their DOIs."""
        if not (titles := self._crossref.titles()):
            raise ValueError("there is no journal to add works to")
        numbers = [journal.issns[0] for journal in self._crossref.journals] or list(titles)
        dois = []
        for n, number in enumerate(numbers[: max(0, works)]):
            journal = self._crossref.journal(number, title=titles.get(number), registered=False)
            dois += journal.add_works(len(range(n, works, len(numbers))))
        return dois

    def change(self, works: int) -> list[str]:
        """Deposit journal articles again, spread evenly over the catalogue, and return their DOIs."""
        valid = self._crossref.titles().keys()
        with self._crossref.lock:
            held = self._crossref.catalogue.works.values()
            dois = [work.doi for work in held if work.type == "journal-article" and valid & work.issns]
        if not 0 <= works <= len(dois):
            raise ValueError(f"there are {len(dois)} articles to change")
        chosen = [dois[n * len(dois) // works] for n in range(works)]
        for doi in chosen:
            self._crossref.change(doi)
        return chosen
