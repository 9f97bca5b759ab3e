"""A first harvest of 100,000 works from an unthrottled sandbox, and a quiet day after it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.measure import gleanery, sandbox, show

WORKS = 100_000


def run(scratch: Path) -> None:
    with sandbox(scratch, "--works", WORKS, "--journals", 100, "--credits", 10_000, "--journals-only"):
        first = gleanery(scratch, "daily")
        quiet = gleanery(scratch, "daily")
    with closing(sqlite3.connect(scratch / "state" / "corpus.db")) as db:
        [(accounted,)] = db.execute("select sum(held + excluded) from coverage")
    show("works held or excluded", accounted, at_least=WORKS)
    show("first harvest", first.seconds, "s")
    show("first harvest, peak memory", first.megabytes, "MB", at_most=300)
    show("quiet day", quiet.seconds, "s")
    show("quiet day, as a share of the first harvest", 100 * quiet.seconds / first.seconds, "%", at_most=5)
