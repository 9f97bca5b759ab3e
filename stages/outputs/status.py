"""`gleanery status`: what is held, missing, failing and spent. It takes no lock and writes nothing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from stages.model.moments import day_of, seconds_of
from stages.model.money import CREDITS_A_DOLLAR
from stages.model.problems import Kind
from stages.store import alerts, clock, ledger, sql
from stages.store.corpus import corpus_or_empty, is_current
from stages.store.workspace import Workspace

SQL = sql.Statements(__file__)
_PROBLEMS_SHOWN = 25


@dataclass
class Status:
    is_complete: bool = False
    has_corpus: bool = False
    last_run: dict[str, Any] | None = None
    last_complete_run: str | None = None
    hours_since_complete: float | None = None
    publications: int = 0
    in_scope: int = 0
    scopes: int = 0
    scopes_complete: int = 0
    scopes_unlisted: int = 0
    coverage: dict[str, int] = field(default_factory=dict)
    incomplete: list[dict[str, Any]] = field(default_factory=list)
    collections: list[dict[str, Any]] = field(default_factory=list)
    set_aside: dict[str, int] = field(default_factory=dict)
    record_notes: int = 0
    cache: dict[str, int] = field(default_factory=dict)
    waiting: dict[str, int] = field(default_factory=dict)
    hours_left: float | None = None
    failing: list[dict[str, Any]] = field(default_factory=list)
    settled_misses: int = 0
    acquired: int = 0
    cited_backlog: int = 0
    spent_today_usd: float = 0.0
    spent_usd: float = 0.0
    problems: list[dict[str, Any]] = field(default_factory=list)


def _dicts(db: sqlite3.Connection, query: str) -> list[dict[str, Any]]:
    rows = db.execute(SQL[query])
    return [dict(zip((column[0] for column in rows.description), row, strict=True)) for row in rows]


def read_status(workspace: Workspace) -> Status:
    status = Status(has_corpus=is_current(workspace))
    with corpus_or_empty(workspace) as db:
        db.execute("begin")
        vars(status).update(_dicts(db, "corpus")[0])
        status.coverage = _dicts(db, "coverage")[0]
        status.collections = _dicts(db, "collections")
        status.incomplete = _dicts(db, "incomplete")
        status.set_aside = dict(db.execute(SQL["set_aside"]))
    if workspace.ledger.exists():
        with closing(sql.connect(workspace.ledger, ledger.VERSION, read_only=True)) as db:
            if sql.value(db, "pragma user_version"):
                _read_ledger(db, status)
    return status


def _read_ledger(db: sqlite3.Connection, status: Status) -> None:
    now = clock.now()
    status.last_run = next(iter(_dicts(db, "last_run")), None)
    status.last_complete_run = sql.value(db, SQL["last_complete_run"])
    if status.last_complete_run:
        status.hours_since_complete = round(
            (seconds_of(now) - seconds_of(status.last_complete_run)) / 3600, 2
        )
    progress = db.execute("select source, waiting, per_second from progress where waiting").fetchall()
    status.waiting = {source: waiting for source, waiting, _ in progress}
    # The sources are fetched side by side, so the slowest decides.
    status.hours_left = max(
        (round(waiting / rate / 3600, 3) for _, waiting, rate in progress if rate), default=None
    )
    status.cache = _dicts(db, "cache")[0]
    status.failing = _dicts(db, "failing")
    status.settled_misses = sql.value(db, SQL["misses"])
    spent = db.execute(
        "select total(credits * (day = ?)), total(credits) from spend", (day_of(now),)
    ).fetchone()
    status.spent_today_usd, status.spent_usd = (credits / CREDITS_A_DOLLAR for credits in spent)
    known = dict(db.execute("select key, size from acknowledged"))
    status.problems = [
        {"kind": each.kind, "message": each.message, "is_acknowledged": not alerts.is_alert(each, known)}
        for each in alerts.last_problems(db.execute(alerts.LAST_PROBLEMS))
    ]
    has_ended_well = status.last_run is not None and status.last_run["exit_status"] == 0
    status.is_complete = has_ended_well and all(problem["is_acknowledged"] for problem in status.problems)


def _duration(hours: float) -> str:
    if hours < 1:
        return f"{max(1, round(hours * 60))} min"
    return f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.0f} days"


def describe(status: Status) -> Iterator[str]:
    def line(label: str, text: str) -> str:
        return f"{label + ':':<16}{text}"

    def counts(named: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in named.items())

    if not status.has_corpus:
        yield "There is no corpus here yet. `gleanery daily` collects one; `gleanery rebuild` makes it from a cache."
    if run := status.last_run:
        ending = {0: "complete", 3: "incomplete", None: "still running, or was stopped"}[run["exit_status"]]
        if run["exit_status"] == 0 and status.scopes_complete < status.scopes:
            ending = "no new alert, but not all is proven"
        yield line("Last daily run", f"{run['started'][:16].replace('T', ' ')} UTC, {ending}")
    else:
        yield line("Last daily run", "none yet")
    age = status.hours_since_complete
    yield line("Last complete", "never" if age is None else f"{_duration(age)} ago")
    yield line("Held", f"{status.publications:,} publications, {status.in_scope:,} in scope")
    unlisted = f", {status.scopes_unlisted:,} not listed to the end" if status.scopes_unlisted else ""
    yield line(
        "Complete", f"{status.scopes_complete:,} of {status.scopes:,} journals, books and lists{unlisted}"
    )
    yield line("Coverage", counts(status.coverage))
    for collection in status.collections:
        yield line("Collection", "{name}: {held:,} of {listed:,} records, {status}".format(**collection))
    if status.cache:
        tiers = "{working_records:,} working, {archived_records:,} in {packs:,} packs".format(**status.cache)
        fetched = status.cache["working_records"] + status.cache["archived_records"]
        yield line("Cache", f"{tiers} ({status.cache['archive_bytes'] / 1e6:,.1f} MB)")
        yield line("Yield", f"{fetched:,} fetched records make {status.publications:,} publications")
    if status.set_aside:
        yield line("Set aside", counts(status.set_aside))
    if status.record_notes:
        yield line("Notes", f"{status.record_notes:,}, in the table record_notes")
    if status.waiting:
        left = "" if status.hours_left is None else f"; about {_duration(status.hours_left)} of fetching left"
        yield line("To fetch", counts({f"from {source}": n for source, n in status.waiting.items()}) + left)
    if status.acquired or status.cited_backlog:
        yield line(
            "Beyond scope",
            f"{status.acquired:,} acquired; {status.cited_backlog:,} more are cited twice or more",
        )
    if status.settled_misses:
        yield line(
            "Not found",
            f"{status.settled_misses:,} identifiers at one source or another; asked for again later",
        )
    for failing in status.failing:
        yield line("Failing", "{count:,} at {source}, such as {example}: {reason}".format(**failing))
    yield line("Spent", f"${status.spent_today_usd:.4f} today, ${status.spent_usd:.4f} in all")
    for problem in sorted(status.problems, key=lambda each: each["is_acknowledged"])[:_PROBLEMS_SHOWN]:
        known = "reported" if problem["kind"] is Kind.NOTICE else "accepted"
        yield f"- {problem['message']}" + (f" ({known})" if problem["is_acknowledged"] else "")
    if len(status.problems) > _PROBLEMS_SHOWN:
        yield f"And {len(status.problems) - _PROBLEMS_SHOWN:,} more, which `gleanery status --json` lists."
