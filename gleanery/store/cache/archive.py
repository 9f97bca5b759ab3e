"""The archive tier: immutable packs, and the ledger's knowledge of them."""

import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from gleanery import clock
from gleanery.model.facts import Facts
from gleanery.store.cache import index
from gleanery.store.cache.envelope import Answer, DamagedError
from gleanery.store.cache.frames import read_frame
from gleanery.store.cache.ownership import PACK_STEM, claim_archive, packs_in
from gleanery.store.cache.pack_index import PACK_SUFFIX, Frame, index_path, read_index
from gleanery.store.cache.packing import remake_index, scan_index, write_pack
from gleanery.store.cache.tiers import Address, Tiers, UnreachableError
from gleanery.store.cache.working import WorkingTier
from gleanery.store.entries import Packed, Retired
from gleanery.store.files import PARTIAL
from gleanery.store.ledger import Ledger
from gleanery.store.workspace import Workspace

PACK_RECORDS = 100_000


def open_tiers(workspace: Workspace, db: sqlite3.Connection) -> Tiers:
    """Open both tiers from a connection to the ledger. A reader needs no lock for this."""
    working = WorkingTier(workspace.cache.resolve() / "working")
    return Tiers(
        working,
        workspace.archive.resolve(),
        dict(db.execute("select id, name from packs")),
        workspace.sources,
    )


class Archive:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._ledger = ledger
        self._workspace = workspace
        self.tiers = open_tiers(workspace, ledger.db)

    def claim(self, *, is_writing: bool = False) -> None:
        claim_archive(self._workspace, self.named(), is_writing=is_writing)

    def named(self) -> set[str]:
        """Name the packs that this workspace is known to have written."""
        return {name for (name,) in self._ledger.rows("select name from packed union select name from packs")}

    def add_pack(
        self, answers: Iterable[tuple[Answer, Facts]], level: int | None = None, a_frame: int | None = None
    ) -> None:
        """Write answers into a new pack, and index it.

        Answers that the index has in the working tier are from then on read from the pack.
        """
        self.tiers.require_archive()
        waiting = iter(answers)
        if (first := next(waiting, None)) is None:
            return
        if not self.tiers.archive.parent.is_dir():  # making it would fill the disk under the mount point
            raise UnreachableError(
                f"{self.tiers.archive.parent} is not there. Plug in its disk, make it, or correct archive_dir."
            )
        self.claim(is_writing=True)
        name = f"{clock.now()[:10]}-{len(self.tiers.packs) + 1:05}-{secrets.token_hex(4)}{PACK_SUFFIX}"
        write_pack(self.tiers.archive / name, chain([first], waiting), level, a_frame)
        self.index_pack(name, read_index(self.tiers.archive / name))
        self._note(name)

    def index_pack(self, name: str, frames: Iterable[Frame], *, is_whole: bool = True) -> None:
        """Add a pack's frames to the index.

        A pack that may not be whole is given the size -1, so that the next daily run reads it.
        """
        retired = self.retired_frames(name)
        with self._ledger.writing() as db:
            size = self.size_of(name) if is_whole else -1
            pack = db.execute("insert into packs (name, bytes) values (?, ?)", (name, size)).lastrowid or 0
            for frame in frames:
                if frame.offset not in retired:
                    index_records(db, pack, frame)
        self.tiers = replace(self.tiers, packs={**self.tiers.packs, pack: name})

    def size_of(self, name: str) -> int:
        path = self.tiers.archive / name
        return path.stat().st_size if path.exists() else 0

    def _note(self, name: str) -> None:
        # The pack is recorded so that a new ledger can tell an unplugged archive from an empty one.
        if not self._ledger.value("select 1 from packed where name = ?", name):
            self._ledger.record([Packed(name, clock.now())])

    def retired_frames(self, name: str) -> set[int]:
        return {
            frame
            for (frame,) in self._ledger.rows("select frame from retired where pack = ? and is_retired", name)
        }

    def recover(self) -> list[str]:
        """Index the packs that the ledger does not know, and return the damage found."""
        folder = self.tiers.archive
        known = set(self.tiers.packs.values())
        expected, present = self.named() - known, packs_in(folder)
        if expected and not self.tiers.holds_any(present):
            raise self.tiers.unreachable()  # going on would fetch again all that it holds
        for leftover in folder.glob(f"{PACK_STEM}.*{PARTIAL}"):
            leftover.unlink()
        for orphan in set(folder.glob(f"{PACK_STEM}.index")) - {
            index_path(folder / name) for name in known | expected
        }:
            if not orphan.with_suffix(PACK_SUFFIX).exists():
                orphan.unlink()
        damage = []
        for name in sorted((present | expected) - known):
            frames: Iterable[Frame] = ()
            if name in present:
                damage += self.mend_index(name)
                frames = read_index(folder / name)
            elif 0 not in self.retired_frames(name):
                self._ledger.record([Retired(name, 0, True, clock.now())])
                damage.append(f"{name}: the pack is missing")
            self.index_pack(name, frames, is_whole=name not in present or self._ends_well(name))
        for name in self.tiers.packs.values():
            self._note(name)
        return damage

    def index_in_place(self) -> None:
        """Index the packs that the ledger lacks, and change no file. Damage is left for `recover`."""
        for name in sorted(self.named() - set(self.tiers.packs.values())):
            path = self.tiers.archive / name
            try:
                frames = read_index(path)
            except DamagedError:
                frames = scan_index(path, self.tiers.sources, {}) if path.exists() else iter(())
            self.index_pack(name, frames)

    def _ends_well(self, name: str) -> bool:
        """Say whether the last frame in a pack's index can be read. It cannot if the pack was cut short."""
        path = self.tiers.archive / name
        try:
            with path.open("rb") as file:
                read_frame(file, max((frame.offset for frame in read_index(path)), default=0))
        except DamagedError:
            return False
        return True

    def mend_index(self, name: str) -> list[str]:
        """Make a pack's index again if it cannot be read, and return the damage found in the pack."""
        try:
            for _ in read_index(self.tiers.archive / name):
                pass
        except DamagedError:
            retired = self.retired_frames(name)
            damaged = {
                at: why
                for at, why in remake_index(self.tiers.archive / name, self.tiers.sources).items()
                if at not in retired
            }
            self._ledger.record(Retired(name, at, True, clock.now()) for at in damaged)
            return [f"{name}, frame at byte {at}: {why}" for at, why in damaged.items()]
        return []


def index_records(db: sqlite3.Connection, pack: int, frame: Frame) -> None:
    if not index.add_if_all_new(db, pack, frame):
        for line, record in enumerate(frame.records):
            address = Address(record.source, record.facts.key, record.sequence, pack, frame.offset, line)
            index.add(db, address, record.fetched, record.facts)
