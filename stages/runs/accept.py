"""`gleanery accept`."""

import re

from stages.model.problems import Kind, Problem
from stages.model.selection import Selection
from stages.store import alerts
from stages.store.scope import resolve_scope
from stages.store.session import open_session
from stages.store.shelf import shelves
from stages.store.workspace import Workspace


def accept_shortfalls(workspace: Workspace, selection: Selection) -> list[Problem]:
    """Work that was never done, as in an outage, has no size and cannot be accepted."""
    with open_session(workspace) as session:
        names = {shelf.name for shelf in shelves(session, selection)}
        if selection.journals:
            names |= {journal.key for journal in resolve_scope(session).selected(selection)}
        known = alerts.acknowledged(session.ledger)
        shortfalls = [
            problem
            for problem in alerts.last_problems(session.ledger.rows(alerts.LAST_PROBLEMS))
            if problem.kind is Kind.SHORTFALL
            and alerts.is_alert(problem, known)
            and (not selection.is_narrowed or not names.isdisjoint(re.split("[:/]", problem.key)[1:]))
        ]
        alerts.accept(session.ledger, shortfalls)
        return shortfalls
