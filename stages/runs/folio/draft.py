"""Drafts one collection's sheets."""

from stages.load.folio.draft import draft
from stages.runs.folio.choice import shelf_of
from stages.runs.run import Run


def draft_sheets(run: Run, name: str | None) -> None:
    shelf = shelf_of(run.session, name)
    run.stage("draft", lambda: draft(run.session, shelf.name, shelf.settings))
