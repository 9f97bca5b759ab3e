"""A damaged MARC record is restored from the export, in the run that found the damage."""

from stages.model.problems import Report
from stages.store.collection_settings import Marc
from stages.store.marc.intake import take_in
from stages.store.marc.reading import last_reading, losses
from stages.store.shelf import Shelf


def conclude(shelf: Shelf[Marc], report: Report) -> None:
    if (last := last_reading(shelf)) and last.losses != losses(shelf):
        take_in(shelf, report)
