"""A MARC collection's listing is its export."""

from stages.model.problems import Report
from stages.store.collection_settings import Marc
from stages.store.marc.intake import take_in
from stages.store.shelf import Shelf


def harvest(shelf: Shelf[Marc], service: None, report: Report, *, force: bool) -> None:
    take_in(shelf, report, force=force)
