"""`gleanery folio pull`: the tenant's reference data, into the cache."""

from typing import Any

import msgspec

from stages.model.folio_delivery import UnreachableError
from stages.model.problems import Report
from stages.outputs.terminal import printable
from stages.runs.folio.choice import shelf_of
from stages.runs.folio.routes import Destination, Route
from stages.runs.run import Run
from stages.store.folio.reference import ENDPOINTS, reference_key
from stages.store.shelf import Shelf

_PULLED_FROM = "reference data"


def pull(run: Run, name: str | None, route: Route) -> None:
    shelf, report = shelf_of(run.session, name), Report()
    try:
        with route(shelf) as destination:
            run.stage("reference data", lambda: pull_from(shelf, destination))
    except UnreachableError as error:
        report.failure(
            f"folio:{shelf.name}:pull", f"{shelf.name}: nothing was pulled: {printable(str(error))}."
        )
    run.note(f"pull {shelf.name}", report)


def needs_pull(shelf: Shelf[Any], destination: Destination) -> bool:
    """FOLIO takes most wrong type ids without a word, so only this tenant's own will do."""
    return shelf.bookmark(_PULLED_FROM, list[str]) != [destination.address, shelf.settings.tenant]


def pull_from(shelf: Shelf[Any], destination: Destination) -> Report:
    """Nothing is kept unless every table came, so that the mapping never mixes two tenants' ids."""
    tables = {endpoint: destination.target.reference(endpoint) for endpoint in ENDPOINTS}
    answers = [
        (reference_key(endpoint), msgspec.json.encode({ENDPOINTS[endpoint]: rows, "totalRecords": len(rows)}))
        for endpoint, rows in tables.items()
    ]
    report = Report()
    report.counts["records"] = sum(map(len, tables.values()))
    report.counts["tables changed"] = shelf.session.keep(shelf.source, answers)
    if needs_pull(shelf, destination):
        shelf.set_bookmark(_PULLED_FROM, [destination.address, shelf.settings.tenant])
    return report
