"""The report's figures, beyond those of `status`."""

import sqlite3
from collections import Counter
from typing import Any

from gleanery.model.money import CREDITS_A_DOLLAR
from gleanery.model.sources import Sources
from gleanery.outputs import unheld
from gleanery.outputs.report.heat_map import MOST_YEARS
from gleanery.store import sql
from gleanery.store.read_only import ledger_or_empty
from gleanery.store.workspace import Workspace

SQL = sql.Statements(__file__)


def _rows(db: sqlite3.Connection, query: str) -> list[sqlite3.Row]:
    db.row_factory = sqlite3.Row
    return db.execute(SQL[query]).fetchall()


def _wanted(db: sqlite3.Connection) -> list[dict[str, Any]]:
    rows = _rows(db, "wanted")
    references = unheld.references_to(db, (row["target"] for row in rows))
    return [dict(row, cited_as=unheld.fullest(references[row["target"]]).title) for row in rows]


def read_corpus(db: sqlite3.Connection, latest: int, known: Sources) -> dict[str, Any]:
    breakdown = _rows(db, "breakdown")
    years: Counter[int] = Counter()
    overlap: Counter[str] = Counter()
    for year, sources, publications, _ in breakdown:
        if year is not None and latest - MOST_YEARS <= year <= latest:
            years[year] += publications
        names = [known.label(source) for source in sorted(sources.split(","))]
        overlap[" + ".join(names) if names[1:] else f"{names[0]} only"] += publications
    return {
        "publications": overlap.total(),
        "with_abstract": sum(row["with_abstract"] for row in breakdown),
        "growth": [(year, years[year]) for year in range(min(years), max(years) + 1)] if years else [],
        "uncharted": overlap.total() - years.total(),
        "overlap": overlap.most_common(),
        "isbns": _rows(db, "isbns")[0],
        "citations": _rows(db, "citations")[0],
        "references": dict(_rows(db, "references")[0]),
        "wanted": _wanted(db),
        "retracted": _rows(db, "retracted"),
    }


def read_ledger(workspace: Workspace) -> dict[str, Any]:
    with ledger_or_empty(workspace) as db:
        spend = [(day, credits / CREDITS_A_DOLLAR) for day, credits in _rows(db, "spend")]
        return {"runs": _rows(db, "runs"), "spend": spend}
