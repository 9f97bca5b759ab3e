"""`gleanery accept`."""

from stages.model.problems import Kind, Problem
from stages.model.selection import Selection
from stages.store import alerts
from stages.store.scope import resolve_scope
from stages.store.session import open_session
from stages.store.workspace import Workspace


def accept_shortfalls(workspace: Workspace, journals: tuple[str, ...]) -> list[Problem]:
    """Work that was never done, as in an outage, has no size and cannot be accepted."""
    with open_session(workspace) as session:
        keys = {journal.key for journal in resolve_scope(session).selected(Selection(journals=journals))}
        known = alerts.acknowledged(session.ledger)
        shortfalls = [
            problem
            for problem in alerts.last_problems(session.ledger.rows(alerts.LAST_PROBLEMS))
            if problem.kind is Kind.SHORTFALL
            and alerts.is_alert(problem, known)
            and (not journals or problem.key.partition(":")[2] in keys)
        ]
        alerts.accept(session.ledger, shortfalls)
        return shortfalls
