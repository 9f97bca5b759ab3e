"""The working tier: one zstd file for each answer."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import zstandard

from gleanery.store import version1
from gleanery.store.cache.envelope import Answer, DamagedError, seal, unseal
from gleanery.store.cache.frames import unpack_frame
from gleanery.store.files import PARTIAL, make_folder, write_all


@dataclass(frozen=True)
class WorkingTier:
    folder: Path

    def path(self, source: str, key: str, sequence: int) -> Path:
        # The name is a hash, because a DOI can be long, differ only in punctuation, and hold any character.
        name = hashlib.sha256(f"{source}\n{key}".encode()).hexdigest()[:32]
        time = version1.time_of(sequence)
        return self.folder / name[:2] / f"{name}-{re.sub('[^0-9]', '', time) if time else sequence}.zst"

    def write(self, answers: Iterable[Answer]) -> None:
        compress = zstandard.ZstdCompressor(write_checksum=True).compress
        write_all((self.path(*answer[:3]), compress(seal(answer))) for answer in answers)

    def read(self, path: Path) -> Answer:
        try:
            return unseal(unpack_frame(path.read_bytes()))
        except FileNotFoundError:
            raise DamagedError("the file is missing") from None

    def files(self) -> Iterator[Path]:
        """Yield the files from their folders' listings, without looking at any."""
        return self.folder.glob("??/[!.]*.zst")

    def count(self) -> int:
        return sum(1 for _ in self.files())

    def walk(self) -> Iterator[Path]:
        """Yield every working file, and delete partial ones.

        Only recovery and audits do this: the daily run finds files by their key.
        """
        for folder in sorted(self.folder.glob("??")):
            for leftover in folder.glob(f"*{PARTIAL}"):
                leftover.unlink()
            yield from sorted(folder.glob("[!.]*.zst"))

    def set_aside(self, path: Path) -> None:
        """Keep a damaged file for a person to look at, out of the cache's way."""
        if path.exists():
            make_folder(self.folder.parent / "damaged")
            path.replace(self.folder.parent / "damaged" / path.name)
