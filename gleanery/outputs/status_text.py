"""The status in words."""

from collections.abc import Iterator

from gleanery.model.problems import Kind
from gleanery.outputs.status import Status

_PROBLEMS_SHOWN = 25


def _in_scope_beside_held(status: Status) -> str:
    """Say why `coverage`, which counts entries of listings, differs from the number of publications in scope."""
    twice = status.coverage["held"] - (status.in_scope - status.unlisted)
    parts = [f"+ {status.unlisted:,} that bear a listed number and are in no listing"] * bool(status.unlisted)
    if twice > 0:
        parts.append(f"- {twice:,} listed more than once")
    elif twice < 0:
        parts.append(f"+ {-twice:,} known only from a source other than the one that lists them")
    return " ".join([f"{status.in_scope:,} = {status.coverage['held']:,} held", *parts]) if parts else ""


def _duration(hours: float) -> str:
    if hours < 1:
        return f"{max(1, round(hours * 60))} min"
    return f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.0f} days"


def _line(label: str, text: str) -> str:
    return f"{label + ':':<16}{text}"


def _named(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _held(status: Status) -> Iterator[str]:
    yield _line("Held", f"{status.publications:,} publications, {status.in_scope:,} in scope")
    unlisted = f", {status.scopes_unlisted:,} not listed to the end" if status.scopes_unlisted else ""
    yield _line(
        "Complete", f"{status.scopes_complete:,} of {status.scopes:,} journals, books and lists{unlisted}"
    )
    yield _line("Coverage", _named(status.coverage))


def _collections(status: Status) -> Iterator[str]:
    for collection in status.collections:
        yield _line("Collection", "{name}: {held:,} of {listed:,} records, {status}".format(**collection))


def _waiting(status: Status) -> Iterator[str]:
    if status.waiting:
        left = "" if status.hours_left is None else f"; about {_duration(status.hours_left)} of fetching left"
        yield _line("To fetch", _named({f"from {source}": n for source, n in status.waiting.items()}) + left)


def _spent(status: Status) -> str:
    return _line("Spent", f"${status.spent_today_usd:.4f} today, ${status.spent_usd:.4f} in all")


def counts(status: Status) -> list[str]:
    """Return the few lines that a notification repeats."""
    return [*_held(status), *_collections(status), *_waiting(status), _spent(status)]


def describe(status: Status) -> Iterator[str]:
    if not status.has_corpus:
        yield (
            "There is no corpus here yet, or only an earlier version's. "
            "`gleanery daily` collects one; `gleanery rebuild` makes it from a cache."
        )
    yield _line("Verdict", status.summary)
    if run := status.last_run:
        ending = (
            "still running, or was stopped" if run["ended"] is None else f"exit status {run['exit_status']}"
        )
        yield _line("Last daily run", f"{run['started'][:16].replace('T', ' ')} UTC, {ending}")
    else:
        yield _line("Last daily run", "none yet")
    age = status.hours_since_complete
    yield _line("Last complete", "never" if age is None else f"{_duration(age)} ago")
    yield from _held(status)
    if explanation := _in_scope_beside_held(status):
        yield _line("In scope", explanation)
    for scope in status.named_scopes:
        yield _line("Scope", "{name}: {held:,} of {listed:,} works, {status}".format(**scope))
    yield from _collections(status)
    if fetched := sum(status.fetched.values()):
        tiers = "{working_records:,} working, {archived_records:,} in {packs:,} packs".format(**status.cache)
        yield _line("Cache", f"{tiers} ({status.cache['archive_bytes'] / 1e6:,.1f} MB)")
        yield _line("Yield", f"{fetched:,} fetched records make {status.publications:,} publications")
        yield _line("Fetched", _named({fate: count for fate, count in status.fetched.items() if count}))
    if status.set_aside:
        yield _line("Set aside", _named(status.set_aside))
    if status.record_notes:
        yield _line("Notes", f"{status.record_notes:,}, in the table record_notes")
    yield from _waiting(status)
    if status.acquired or status.cited_backlog:
        yield _line(
            "Beyond scope",
            f"{status.acquired:,} acquired; {status.cited_backlog:,} more are cited twice or more",
        )
    if status.searches:
        yield _line("Searches", f"{status.searches:,} made for works without an identifier")
    if status.settled_misses:
        yield _line(
            "Not found",
            f"{status.settled_misses:,} identifiers at one source or another; asked for again later",
        )
    for failing in status.failing:
        yield _line("Failing", "{count:,} at {source}, such as {example}: {reason}".format(**failing))
    yield _spent(status)
    for problem in sorted(status.problems, key=lambda each: each["is_acknowledged"])[:_PROBLEMS_SHOWN]:
        known = "reported" if problem["kind"] is Kind.NOTICE else "accepted"
        doubt = "Not proven: " if problem["kind"] is Kind.DOUBT else ""
        yield f"- {doubt}{problem['message']}" + (f" ({known})" if problem["is_acknowledged"] else "")
    if len(status.problems) > _PROBLEMS_SHOWN:
        yield f"And {len(status.problems) - _PROBLEMS_SHOWN:,} more, which `gleanery status --json` lists."
