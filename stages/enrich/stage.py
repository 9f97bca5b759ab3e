"""The enrich stage. Each step is a `.sql` file with the sections `all`, `changed` and perhaps `finish`."""

import sqlite3
from pathlib import Path

from stages.model.problems import Report
from stages.store import corpus, sql

_STEPS = [sql.Statements(Path(__file__).with_name(name)) for name in ("links", "coverage")]


def enrich(db: sqlite3.Connection, *, force: bool = False) -> Report:
    loaded, done = corpus.state(db, "load"), corpus.state(db, "enrich")
    if force or done.get("run") != loaded["run"]:
        parameters = {"enriched": 0 if force else done.get("last_n", 0)}
        with corpus.writing_as(db, "enrich"), sql.transaction(db):
            for step in _STEPS:
                step.run(db, "changed" if done and not force else "all", parameters)
                if "finish" in step:
                    step.run(db, "finish", parameters)
            corpus.set_state(db, "enrich", run=loaded["run"], last_n=loaded["last_n"])
    report = Report()
    totals = db.execute(
        "select total(listed), total(held), total(excluded), total(absent), total(missing) from enrich_coverage"
    )
    report.counts.update(
        dict(
            zip(("listed", "held", "excluded", "absent", "missing"), map(int, totals.fetchone()), strict=True)
        )
    )
    return report
