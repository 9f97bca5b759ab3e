"""Moves the working tier into packs."""

import logging
from collections.abc import Iterator, Sequence

from gleanery import clock
from gleanery.garbage import release_freed_memory
from gleanery.inputs.settings import Settings
from gleanery.model.errors import GleaneryError, is_disk_full
from gleanery.model.facts import Facts
from gleanery.model.moments import has_waited
from gleanery.store.cache import frames
from gleanery.store.cache.cache import Cache, Damage
from gleanery.store.cache.envelope import Answer, DamagedError
from gleanery.store.cache.tiers import Address
from gleanery.store.files import require_space
from gleanery.store.ledger import Ledger

_FILES_A_PACK = 25_000  # their keys and their index are in memory at once

log = logging.getLogger(__name__)


class Archiver:
    def __init__(self, settings: Settings, ledger: Ledger, cache: Cache) -> None:
        self._settings = settings
        self._ledger = ledger
        self._cache = cache
        self._next_look = 0  # in new answers: counting the working tier after every batch would be slow
        self.obstacle: str | None = None  # why archiving was due and could not be done

    def archive(self) -> int:
        """Move the working tier into packs, and return how many answers were moved."""
        cache, moved = self._cache, 0
        cache.tiers.require_archive()
        with cache.changing():
            # Neighbours by key are alike, which is what makes a frame compress well.
            while part := self._ledger.rows(
                "select source, key, sequence, fetched from answers indexed by answers_working where pack is null"
                " order by source, key, sequence limit ?",
                _FILES_A_PACK,
            ):
                working = cache.tiers.working
                sample = [working.path(*row[:3]) for row in part[:: len(part) // 200 + 1]]
                size = sum(path.stat().st_size for path in sample if path.exists()) * len(part) // len(sample)
                require_space(cache.tiers.archive, size, "a new pack")
                if len(part) >= frames.FRAME_RECORDS:
                    release_freed_memory()  # compressing takes 130 MB
                damaged: Damage = []
                cache.archive.add_pack(self._read(part, damaged))
                cache.lose(damaged)
                for row in part:
                    working.path(*row[:3]).unlink(missing_ok=True)
                moved += len(part) - len(damaged)
        return moved

    def _read(
        self, part: Sequence[tuple[str, str, int, str]], damaged: Damage
    ) -> Iterator[tuple[Answer, Facts]]:
        bodies = self._cache.tiers.read(Address(*row[:3]) for row in part)
        for row, (address, body) in zip(part, bodies, strict=True):
            if isinstance(body, DamagedError):
                damaged.append((address, str(body)))
            else:
                yield (
                    Answer(*row, body),
                    self._cache.tiers.sources.describe(address.source, address.key, body),
                )

    def after_adding(self, answers: int) -> None:
        """Count new answers, and archive if there are too many working files.

        This runs in the middle of a fetch too, so that a first harvest cannot run out of inodes.
        """
        self._next_look -= answers
        if self._next_look <= 0:
            most = self._settings.archive_after_files
            room = most - self._ledger.value("select count(*) from answers where pack is null")
            self._next_look = room if room > 0 else most // 10
            if room <= 0:
                self._archive_if_possible()

    def when_due(self) -> int:
        [(count, _, oldest)] = self._ledger.rows(
            "select count(*), min(sequence), fetched from answers where pack is null"
        )
        is_old = oldest and has_waited(self._settings.archive_after_days, oldest, clock.now())
        is_many = count >= self._settings.archive_after_files
        return self._archive_if_possible() if is_old or is_many else 0

    def _archive_if_possible(self) -> int:
        """Archive, or note why not.

        The records are safe where they are, so a missing or full disk stops nothing.
        """
        try:
            moved = self.archive()
        except (GleaneryError, OSError) as error:
            self.obstacle = "its disk is full" if is_disk_full(error) else str(error)
            log.warning("Not archived: %s", self.obstacle)
            return 0
        self.obstacle = None
        log.info("archived %d records", moved)
        return moved
