"""Which problems deserve status 3: those that are new, and those that nobody has accepted."""

from collections.abc import Iterable, Mapping, Sequence

from stages.model.problems import Kind, Problem
from stages.store import clock
from stages.store.entries import Acknowledged
from stages.store.ledger import Ledger
from stages.store.sql import json_list


def is_alert(problem: Problem, acknowledged: Mapping[str, int]) -> bool:
    return problem.kind is Kind.FAILURE or acknowledged.get(problem.key, 0) < max(1, problem.size)


def acknowledged(ledger: Ledger) -> dict[str, int]:
    return dict(ledger.rows("select key, size from acknowledged where size"))


def remember(ledger: Ledger, problems: Mapping[str, Sequence[Problem]], *, is_all: bool) -> None:
    """Keep each stage's problems for `status`, once they have been shown.

    `is_all` says that these stages ran in full, so that any other problem of theirs is over.
    """
    known = acknowledged(ledger)
    sizes: dict[str, int] = {}
    with ledger.writing() as db:
        for stage, own in problems.items():
            if is_all:
                # A stage that failed may not have looked, so what was acknowledged stays so.
                kept = known if any(each.kind is Kind.FAILURE for each in own) else {}
                over = db.execute(
                    "delete from problems where stage = ? and key not in (select value from json_each(?))"
                    " returning key",
                    (stage, json_list(kept)),
                )
                sizes |= {key: 0 for (key,) in over}
            db.executemany(
                "insert or replace into problems values (?, ?, ?, ?, ?)",
                ((stage, each.key, each.kind, each.message, each.size) for each in own),
            )
    for problem in (each for own in problems.values() for each in own if each.kind is not Kind.FAILURE):
        # An accepted shortfall that shrinks is accepted at the smaller size only.
        sizes[problem.key] = (
            1 if problem.kind is Kind.NOTICE else min(problem.size, known.get(problem.key, 0))
        )
    if not is_all:
        sizes = {key: size for key, size in sizes.items() if size > known.get(key, 0)}
    _record(ledger, ((key, size) for key, size in sizes.items() if size != known.get(key, 0)))


def accept(ledger: Ledger, problems: Iterable[Problem]) -> None:
    _record(ledger, ((problem.key, problem.size) for problem in problems))


def last_problems(rows: Iterable[tuple[str, str, str, int]]) -> list[Problem]:
    return [Problem(Kind(kind), key, message, size) for kind, key, message, size in dict.fromkeys(rows)]


LAST_PROBLEMS = "select kind, key, message, size from problems order by rowid"


def _record(ledger: Ledger, sizes: Iterable[tuple[str, int]]) -> None:
    ledger.record(Acknowledged(key, size, clock.now()) for key, size in sizes)
