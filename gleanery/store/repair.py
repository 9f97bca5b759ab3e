"""Rewrites damaged manifests. The ledger gives back the lines that it had indexed; the rest is asked for again."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from gleanery import clock
from gleanery.model.moments import day_of
from gleanery.model.money import CREDITS_A_DOLLAR
from gleanery.store import checksums, manifests, sql
from gleanery.store.entries import Acknowledged, Checkpointed, Entry, Listed, Loaded, Spent
from gleanery.store.files import replacing, write_file
from gleanery.store.ledger import VERSION, Ledger
from gleanery.store.spend import SpendLedger
from gleanery.store.workspace import Workspace

SQL = sql.Statements(__file__)
_SECTIONS = {"isbn-misses": "misses", "isbns": "aliases"}  # folders that share another's table


def find_damage(workspace: Workspace, ledger: Ledger, *, thoroughly: bool = False) -> int:
    """Note the manifests that are gone, cut or altered, and return how many manifests there should be.

    Only the size is looked at of a file that the ledger has indexed, unless this is done `thoroughly`.
    """
    known, indexed = checksums.read(workspace.manifests), ledger.indexed_sizes()
    for name in sorted(names := known.keys() | indexed.keys()):
        path, checksum = workspace.manifests / name, known.get(name, checksums.Checksum())
        is_new = indexed.get(name, 0) < checksum.size
        if not path.exists():
            ledger.note_damage(name, "the file is missing", is_lost=is_new)
        elif path.stat().st_size < max(checksum.size, indexed.get(name, 0)):
            ledger.note_damage(name, "the file is cut short", is_lost=is_new)
        elif (thoroughly or is_new) and not checksum.matches(path):
            ledger.note_damage(name, "the file fails its checksum", is_lost=is_new)
        if thoroughly and path.exists():
            unreadable: list[int] = []
            for _ in manifests.read(path, 0, unreadable):
                pass
            ledger.note_unreadable(name, unreadable, indexed.get(name, 0))
    return len(names)


def repair_manifests(workspace: Workspace, ledger: Ledger, without: str = "") -> list[str]:
    """Repair the manifests that the ledger has noted as damaged, and return a sentence on each."""
    said = []
    # Checkpoints come first, since a loss anywhere in the listings is recorded there.
    for name, why, is_lost in ledger.rows(
        "select * from damaged_manifests where name not glob ? order by name not glob 'watermarks/*', name desc",
        f"{without}/*",
    ):
        path = workspace.manifests / name
        kept = workspace.manifests / "damaged" / f"{name.replace('/', '-')}.{clock.now().replace(':', '')}"
        existed = path.exists()
        with replacing(kept) as partial:
            partial.touch()  # even an empty file tells a backup that the manifest was rewritten
            if existed:
                shutil.copyfile(path, partial)
        # The doubt is durable before the damage that shows its cause is gone.
        doubts = list(_doubts(workspace, ledger, path)) if is_lost else []
        if is_lost and path.parent.name == Loaded.folder:
            write_file(workspace.restored, b"")
        ledger.record(each for each in doubts if each.folder != path.parent.name)
        own = [each for each in doubts if each.folder == path.parent.name]
        _rewrite(workspace, ledger, name, is_lost=is_lost)
        ledger.record(own)
        checksums.update(workspace.manifests, ledger.indexed_sizes(), rewritten=name)
        with ledger.writing() as db:
            db.execute("delete from damaged_manifests where name = ?", (name,))
        said.append(
            f"manifests/{name}: {why}. "
            + ("What it said is asked for again" if is_lost else "It has been restored from the ledger")
            + (f"; the damaged file is kept in manifests/{kept.parent.name}/" if existed else "")
        )
    return said


def kept_originals(workspace: Workspace, name: str) -> list[Path]:
    """List the files in which repairs have kept a manifest as they found it."""
    return sorted((workspace.manifests / "damaged").glob(f"{name.replace('/', '-')}.*Z"))


def _rewrite(workspace: Workspace, ledger: Ledger, name: str, *, is_lost: bool) -> None:
    """Keep the lines that can be read, and add those that make the folder agree with the ledger again."""
    path, checksum = workspace.manifests / name, checksums.read(workspace.manifests).get(name)
    unreadable: list[int] = []
    with replacing(path) as partial:
        with partial.open("wb") as file:
            file.write(header := manifests.header())
            if path.exists():
                for entries, _ in manifests.read(path, 0, unreadable):
                    file.write(manifests.encode(entries))
            # Any line may be the altered one, so none is believed while the ledger knows better.
            is_whole = checksum and path.exists() and path.stat().st_size >= checksum.size and not unreadable
            if is_whole and not is_lost:
                file.truncate(len(header))
        with partial.open("ab") as file:
            file.writelines(_lacking_lines(workspace, ledger, path, partial))
    with ledger.writing() as db:
        db.execute("insert or replace into manifests values (?, ?)", (name, path.stat().st_size))


def _lacking_lines(workspace: Workspace, ledger: Ledger, path: Path, stand_in: Path) -> Iterator[bytes]:
    folder = path.parent.name
    parameters = {"folder": folder, "day": day_of(path.name)}
    with workspace.scratch() as scratch:
        with closing(Ledger(workspace, scratch / "readable.db")) as readable, readable.writing():
            for each in sorted(
                {path, *manifests.files_in(path.parent)},
                key=lambda each: manifests.place(f"{folder}/{each.name}"),
            ):
                for entries, end in manifests.read(stand_in if each == path else each, 0, []):
                    readable.index(f"{folder}/{each.name}", entries, end)
        with closing(sql.connect(ledger.path, VERSION, read_only=True)) as db:
            sql.attach(db, "readable", scratch / "readable.db")
            for query in SQL[_SECTIONS.get(folder, folder)].split(";\n"):
                yield from (f"{line}\n".encode() for (line,) in db.execute(query, parameters))


def _doubts(workspace: Workspace, ledger: Ledger, path: Path) -> Iterator[Entry]:
    """Withdraw whatever a lost line may have vouched for or overruled. Other losses cost only a question."""
    folder, now = path.parent.name, clock.now()
    if folder in (Listed.folder, Checkpointed.folder):
        for listing_id, definition, changes in ledger.rows(SQL["withdrawn_checkpoints"]):
            yield Checkpointed(listing_id, msgspec.json.decode(changes), now, definition)
    elif folder == Acknowledged.folder:
        for (key,) in ledger.rows(
            "select key from acknowledged where size and date(at) <= ?", day_of(path.name)
        ):
            yield Acknowledged(key, 0, now)
    elif folder == Spent.folder:
        # Money that the user allowed may be gone already. The free allowance is the source's to count.
        budget = round(
            (getattr(workspace.settings.service(workspace.sources.index), "daily_budget_usd", None) or 0)
            * CREDITS_A_DOLLAR
        )
        day = day_of(path.name)  # even a past or future day, which may come again once a clock is set right
        if (left := budget - SpendLedger(ledger, "openalex").on(day)) > 0:
            yield Spent("openalex", left, f"{day}T00:00:00.000Z")
