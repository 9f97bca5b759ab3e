"""Puts a Primo round through its gate, once its ids have been looked up."""

from stages.model.problems import Report
from stages.store.primo import gate
from stages.store.primo.progress import PrimoShelf


def conclude(shelf: PrimoShelf, report: Report) -> None:
    gate.conclude(shelf, report, is_last_word=True)
