"""Remembers what the user's lists asked for, so that a list which vanishes or changes is noticed."""

import hashlib
import sqlite3
from collections.abc import Mapping, Set
from contextlib import suppress

from gleanery import clock
from gleanery.inputs.lists.scopes import scope_files
from gleanery.inputs.settings import DEFAULT_LISTS, SETTINGS_FILE, list_files
from gleanery.model.problems import Report, some_of
from gleanery.store import sql
from gleanery.store.entries import Requested
from gleanery.store.listing_state import ListingState, stored_field
from gleanery.store.scope import resolve_scope
from gleanery.store.session import Session
from gleanery.store.workspace import Workspace

SQL = sql.Statements(__file__)
DROPPED = "dropped"  # begins the key of the shortfall
_LISTS = "lists"  # the listing id under which the digest of the user's lists is noted


def lists_digest(workspace: Workspace) -> str:
    """Digest everything that says what is to be collected."""
    settings = workspace.settings
    parts: list[object] = [
        settings.from_year,
        [settings.is_enabled(source) for source in workspace.sources.services],
    ]
    parts += [
        (name, own.kind, own.enabled, [getattr(own, field) for field in own.identity])
        for name, own in settings.collections.items()
    ]
    parts += settings.scopes.items()
    files = [(kind, name) for kind in DEFAULT_LISTS for name in list_files(workspace.root, settings, kind)]
    files += [
        (key, name) for key, own in settings.scopes.items() for name in scope_files(workspace.root, own)
    ]
    for kind, name in files:
        with suppress(OSError), (workspace.root / name).open("rb") as file:  # a run says what is wrong
            parts.append((kind, name, hashlib.file_digest(file, "sha256").hexdigest()))
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def have_lists_changed(workspace: Workspace, ledger: sqlite3.Connection) -> bool:
    return stored_field(ledger, _LISTS, "digest", str) != lists_digest(workspace)


def note_lists(session: Session, digest: str) -> None:
    """Record the digest that the lists had when a daily run began."""
    ListingState(session.ledger, "", [_LISTS]).set_note("digest", digest)


def review_scope(session: Session, corpus: sqlite3.Connection) -> Report:
    """Record what is asked for and held, forget small removals, and report the large ones.

    Only what yielded something is recorded, so that removing mistyped lines is never a loss.
    """
    report, ledger, now = Report(), session.ledger, clock.now()
    lists, before = _lists(session), _recorded(session)
    for name, dropped in _dropped(session, lists).items():
        if _is_large(len(dropped), len(before[name]), has_vanished=not lists.get(name)):
            report.shortfall(
                f"{DROPPED}:{name}",
                f"{name} no longer names {len(dropped):,} of the {len(before[name]):,} that were collected "
                f"for it ({some_of(sorted(dropped))}), so they are not kept current. Nothing fetched is deleted. "
                "Put them back; or, if you meant it, run `gleanery accept`.",
                len(dropped),
            )
        else:
            ledger.record(Requested(name, key, False, now) for key in sorted(dropped))
    for name, keys in lists.items():
        new = sql.json_list(keys - before.get(name, set()))
        ledger.record(Requested(name, key, True, now) for (key,) in corpus.execute(SQL["held"], (new,)))
        moved = (before.get(name, set()) - keys) & set().union(*lists.values()) if name in before else ()
        ledger.record(Requested(name, key, False, now) for key in sorted(moved))
    return report


def was_anything_requested(session: Session) -> bool:
    return bool(session.ledger.value("select 1 from requested limit 1"))


def forget_dropped(session: Session, name: str) -> None:
    """Agree that a list no longer asks for what it has lost."""
    dropped = _dropped(session, _lists(session)).get(name, ())
    session.ledger.record(Requested(name, key, False, clock.now()) for key in sorted(dropped))


def _is_large(dropped: int, before: int, *, has_vanished: bool) -> bool:
    return (
        has_vanished or (dropped >= 3 and 2 * dropped >= before) or (dropped >= 10 and 10 * dropped > before)
    )


def _lists(session: Session) -> dict[str, set[str]]:
    """Return the keys that each file asks for: those of `coverage.scope`, the DOIs, and the other entries'."""
    lists: dict[str, set[str]] = {SETTINGS_FILE: set(session.settings.collections)}
    for target in resolve_scope(session).targets:
        lists.setdefault(target.file, set()).add(target.key)
    for name, dois in session.lists.dois.items():
        lists.setdefault(name, set()).update(dois)
        for entry in session.lists.entries[name]:
            lists[name].update(filter(None, [entry.identifier or entry.id]))
    return lists


def _recorded(session: Session) -> dict[str, set[str]]:
    recorded: dict[str, set[str]] = {}
    for name, key in session.ledger.rows("select list, key from requested where is_requested"):
        recorded.setdefault(name, set()).add(key)
    return recorded


def _dropped(session: Session, lists: Mapping[str, Set[str]]) -> dict[str, set[str]]:
    """Return what each list has lost. A journal under another of its ISSNs, or in another list, is not lost."""
    asked = set(resolve_scope(session).by_name).union(*lists.values())
    return {name: keys - asked for name, keys in _recorded(session).items() if keys - asked}
