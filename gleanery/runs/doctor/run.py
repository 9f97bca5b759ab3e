"""Chooses the checks and runs them. It holds the lock, because it records what it spends."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from msgspec import structs

from gleanery.folio import checks as folio
from gleanery.http.checks import Check, Checkup
from gleanery.http.deadline import Deadline
from gleanery.http.exchanges import Exchange
from gleanery.inputs.settings import DEFAULT_LISTS, SETTINGS_FILE, Settings, read_settings
from gleanery.model.errors import BusyError, SettingsError
from gleanery.model.printable import printable
from gleanery.runs.doctor.examination import Examination
from gleanery.runs.doctor.findings import Finding, Result
from gleanery.runs.doctor.machine import MACHINE, check_machine
from gleanery.runs.doctor.redaction import Redactor
from gleanery.runs.doctor.saving import check_target, save
from gleanery.sources.registry import COLLECTION_KINDS, SERVICES
from gleanery.store.collection_state import collection_states
from gleanery.store.session import Session, open_session
from gleanery.store.spend import SpendLedger
from gleanery.store.workspace import Workspace

SECONDS = 50.0  # for all sources, which are asked at once
_ATTEMPTS = 2
_LONGEST_DETAIL = 400
_FOLIO = "folio"
# Asking beside a run would exceed the sources' rates, and what it spent could not be recorded.
_BUSY = Finding(
    MACHINE,
    "sources",
    Result.UNTESTED,
    "another Gleanery run is using this workspace",
    "`gleanery status` shows how far that run is. Run `gleanery doctor` again when it has ended.",
)


@dataclass(frozen=True)
class Diagnosis:
    checks: list[Finding]
    credits_spent: int
    is_busy: bool  # another run had the workspace, so no source was checked

    @property
    def has_faults(self) -> bool:
        return any(each.is_fault for each in self.checks)

    @property
    def passed(self) -> bool:
        return not self.has_faults and not self.is_busy


class _InAHurry(Workspace):
    """The workspace, with settings under which a client soon gives up."""

    @cached_property
    def settings(self) -> Settings:
        own = read_settings(self.root, self.sources)
        http = structs.replace(own.http, attempts=min(own.http.attempts, _ATTEMPTS))
        return structs.replace(own, http=http, max_hours=SECONDS / 3600)


def diagnose(workspace: Workspace, wanted: Sequence[str], target: Path | None) -> Diagnosis:
    deadline = Deadline(SECONDS / 3600)
    workspace, names = _InAHurry(workspace.root, workspace.sources), {name.lower() for name in wanted}
    if unknown := sorted(names - (known := _names(workspace.settings))):
        raise SettingsError(
            f"--source {unknown[0]}: no such source is enabled here. There are {', '.join(sorted(known))}."
        )
    if target:
        check_target(workspace, target)
    findings, credits, is_busy = check_machine(workspace), 0, False
    exchanges: dict[str, list[Exchange]] = {}
    if not any((workspace.root / name).exists() for name in (SETTINGS_FILE, *DEFAULT_LISTS.values())):
        advice = "`gleanery init` makes one, and `-C DIR` names one."
        findings.append(Finding(MACHINE, "sources", Result.UNTESTED, "this folder is no workspace", advice))
    elif names != {MACHINE}:
        with ExitStack() as stack:
            try:
                session = stack.enter_context(open_session(workspace))
            except BusyError:
                is_busy = True
                findings.append(_BUSY)
            except (OSError, sqlite3.Error) as error:
                findings.append(
                    Finding(MACHINE, "workspace", Result.FAILED, f"it cannot be opened ({error})")
                )
            else:
                stack.callback(deadline.cancel)
                spend = SpendLedger(session.ledger, session.sources.index)
                before = spend.today()
                for each in [Examination(name, make, deadline) for name, make in _chosen(session, names)]:
                    findings += each.findings()
                    exchanges[each.source] = list(each.checkup.exchanges)
                credits = max(0, spend.today() - before)
    redact = Redactor(
        workspace.root,
        workspace.settings.email,
        (e for own in exchanges.values() for e in own),
        [getattr(own, "base_url", "") for own in workspace.settings.collections.values()],
    )
    findings = [replace(each, detail=printable(redact(each.detail))[:_LONGEST_DETAIL]) for each in findings]
    if target:
        save(target, findings, exchanges, redact)
    return Diagnosis(findings, credits, is_busy)


def _names(settings: Settings) -> set[str]:
    names = {MACHINE, *filter(settings.is_enabled, SERVICES)}
    for name, own in settings.collections.items():
        if own.enabled:
            names |= {name.lower(), own.kind, *([_FOLIO] if getattr(own, "folio_url", None) else [])}
    return names


def _chosen(session: Session, names: set[str]) -> Iterator[tuple[str, Callable[[Checkup], Sequence[Check]]]]:
    """Yield the name and the checks of each source that is enabled and wanted."""

    def is_wanted(*own: str) -> bool:
        return not names or not names.isdisjoint(map(str.lower, own))

    for name, service in SERVICES.items():
        if session.settings.is_enabled(name) and is_wanted(name):
            yield name, partial(service.online().checks, session)
    for collection in collection_states(session):
        kind = collection.settings.kind
        if is_wanted(collection.name, kind):
            yield collection.source, partial(COLLECTION_KINDS[kind].online().checks, collection)
        if getattr(collection.settings, "folio_url", None) and is_wanted(collection.name, _FOLIO):
            yield f"{_FOLIO}:{collection.name}", partial(folio.checks, collection)
