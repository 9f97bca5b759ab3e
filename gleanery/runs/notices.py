"""Tells people how a daily run went. Nothing here can change how it ends."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import click

from gleanery import clock
from gleanery.http import notifier
from gleanery.inputs.secrets import read_secret
from gleanery.inputs.settings import SETTINGS_FILE, Notify
from gleanery.inputs.tomlfile import TomlFile
from gleanery.inputs.userfiles import read_text
from gleanery.model.errors import BusyError, GleaneryError, is_disk_full
from gleanery.model.moments import seconds_of
from gleanery.model.printable import printable
from gleanery.model.verdict import Verdict
from gleanery.outputs import status, status_text
from gleanery.runs.daily import daily
from gleanery.runs.log_file import logging_to
from gleanery.runs.offline import READERS
from gleanery.runs.run import Run, perform
from gleanery.store import sql
from gleanery.store.read_only import open_ledger
from gleanery.store.workspace import Workspace
from gleanery.workers import Workers

_SHOWN = 10
_BUSY_HOURS = 24
_WORTH_WORKERS = 500_000  # records. Under cron, a minute more matters less than the memory that workers take.
# Chat services make mentions, markup and links of these, each with its own way of escaping or none.
_INERT = str.maketrans({"@": "＠", "<": "‹", ">": "›"})

log = logging.getLogger(__name__)


def daily_with_notices(workspace: Workspace, *, quiet: bool) -> int:
    runs: list[Run] = []

    def work(run: Run) -> None:
        runs.append(run)
        for line in _tell(workspace, "start", "started", lambda: _counts(workspace)):
            log.info("%s", line)
        daily(run)

    try:
        ending = perform(workspace, "daily", work, Workers(worth_starting=_WORTH_WORKERS), quiet=quiet)
    except Exception as error:
        if cause := _cause(workspace, error):
            _log(workspace, _tell(workspace, "failure", "failed", lambda: [cause]))
        raise
    event = "incomplete" if ending else "complete"
    verdict = runs[0].verdict
    headline = f"{verdict.judgement}{', accepted' if verdict.is_accepted else ''}"
    _log(workspace, _tell(workspace, event, headline, lambda: _outcome(workspace, verdict)))
    return ending


def _cause(workspace: Workspace, error: Exception) -> str | None:
    if isinstance(error, BusyError):
        with suppress(GleaneryError, sqlite3.Error), open_ledger(workspace) as db:
            began = sql.value(
                db, "select iif(ended is null, started, null) from runs order by id desc limit 1"
            )
            if began and (hours := (seconds_of(clock.now()) - seconds_of(began)) / 3600) > _BUSY_HOURS:
                return f"{error} That run began {hours:,.0f} hours ago, and may be stuck."
        return None
    if is_disk_full(error):
        return "Disk full. Free some space and run the command again."
    if isinstance(error, GleaneryError | OSError | sqlite3.Error):
        return str(error)
    return f"Stopped by {type(error).__name__}; state/gleanery.log has the details."


def _counts(workspace: Workspace) -> list[str]:
    return status_text.counts(status.read_status(workspace))


def _outcome(workspace: Workspace, verdict: Verdict) -> Iterator[str]:
    # Imported late, since most runs notify nobody.
    from gleanery.outputs.news import text
    from gleanery.outputs.news.gather import read_news

    yield f"Verdict: {verdict.summary}"
    problems = verdict.alerts or verdict.accepted or verdict.doubts
    yield from (problem.message for problem in problems[:_SHOWN])
    if len(problems) > _SHOWN:
        yield f"And {len(problems) - _SHOWN:,} more: see `gleanery status`."
    try:
        yield from (*_counts(workspace), "")
        yield from text.describe(read_news(workspace, READERS, None, _SHOWN, with_stopped_runs=True))
    except (GleaneryError, OSError, sqlite3.Error) as error:
        yield f"The news could not be read: {error}"


def _settings(workspace: Workspace) -> Notify:
    """Read the notification settings even if the rest of gleanery.toml is wrong: that failure must be sent too."""
    with suppress(GleaneryError):
        return workspace.settings.notify
    with suppress(GleaneryError):
        file = TomlFile(SETTINGS_FILE, read_text(workspace.root / SETTINGS_FILE, SETTINGS_FILE))
        return file.convert(file.values.get("notify", {}), Notify)
    return Notify()


def _tell(workspace: Workspace, event: str, headline: str, lines: Callable[[], Iterable[str]]) -> list[str]:
    """Send the event's notifications, and return lines for the log."""
    shown = ""
    try:
        own = _settings(workspace)
        if event not in own.on:
            return []
        secret = notifier.split_urls(read_secret(workspace.root, "GLEANERY_NOTIFY") or "")
        urls = [notifier.addressed(url, own.to) for url in dict.fromkeys([*own.urls, *secret])]
        if not urls and not own.to:
            return []
        body = list(map(_inert, lines()))
        if shown := notifier.recipients(urls):
            body += ["", f"Recipients: {shown}"]
        title = _inert(f"Gleanery {workspace.root.resolve().name}: daily run {headline}")
        troubles = notifier.send(urls, headline, title, "\n".join(body), own.timeout_seconds) if urls else []
        if own.to and not shown:
            troubles.append("`notify.to` needs a mailto:// URL, in `notify.urls` or GLEANERY_NOTIFY")
    except Exception as error:
        troubles = [str(error) if isinstance(error, GleaneryError) else type(error).__name__]
    said = [f"The {event} notification was not sent: {trouble.rstrip('.')}." for trouble in troubles]
    for line in said:
        with suppress(OSError):  # cron's own log may be on the disk that is full
            click.echo(line, err=True)
    return said or [f"Sent the {event} notification" + (f" to {shown}" if shown else "")]


def _inert(line: str) -> str:
    return printable(line).translate(_INERT).replace("](", "] (")


def _log(workspace: Workspace, lines: list[str]) -> None:
    if lines:
        with suppress(OSError), logging_to(workspace):
            for line in lines:
                log.info("%s", line)
