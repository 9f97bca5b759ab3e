"""Writes one pack and its index, and makes an index again from a pack."""

import functools
import hashlib
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gleanery.model.errors import GleaneryError
from gleanery.model.facts import Facts
from gleanery.model.sources import Sources
from gleanery.store.cache import frames
from gleanery.store.cache.envelope import Answer, DamagedError, seal, unseal
from gleanery.store.cache.pack_index import Frame, Indexed, writing_index
from gleanery.store.files import replacing
from gleanery.workers import in_order

_THREADS = min(4, os.cpu_count() or 1)  # zstd lets go of the interpreter while it compresses


def write_pack(
    path: Path, answers: Iterable[tuple[Answer, Facts]], level: int | None = None, a_frame: int | None = None
) -> None:
    """Write a pack and its index. The pack takes its name only once it is durable and has been read back."""
    digests = {}
    compress = functools.partial(_compress, level)
    batches = _batches(answers, a_frame or frames.FRAME_RECORDS)
    with replacing(path) as partial, writing_index(path, level) as add_to_index:
        with partial.open("wb") as file, ThreadPoolExecutor(_THREADS) as pool:
            for frame, digest, records in in_order(pool, compress, batches, _THREADS):
                digests[file.tell()] = digest
                add_to_index(Frame(file.tell(), records))
                file.write(frame)
            file.flush()
            os.fsync(file.fileno())
        found = {
            offset: isinstance(content, bytes) and hashlib.sha256(content).digest()
            for offset, content in frames.scan_frames(partial)
        }
        if found != digests:
            raise GleaneryError(
                f"{path} did not read back as it was written. Nothing was moved; check the disk."
            )


def _batches(answers: Iterable[tuple[Answer, Facts]], most: int) -> Iterator[tuple[bytes, list[Indexed]]]:
    lines, records = bytearray(), []
    for answer, facts in answers:
        lines += seal(answer)
        records.append(Indexed(answer.source, answer.fetched, facts, answer.sequence))
        if len(lines) >= frames.FRAME_BYTES or len(records) >= most:
            yield bytes(lines), records
            lines, records = bytearray(), []
    if records:
        yield bytes(lines), records


def _compress(level: int | None, batch: tuple[bytes, list[Indexed]]) -> tuple[bytes, bytes, list[Indexed]]:
    lines, records = batch
    return frames.make_frame(lines, level), hashlib.sha256(lines).digest(), records


def index_frame(offset: int, content: bytes, sources: Sources) -> Frame:
    answers = map(unseal, frames.split_lines(content))
    return Frame(
        offset,
        [
            Indexed(a.source, a.fetched, sources.describe(a.source, a.key, a.body), a.sequence)
            for a in answers
        ],
    )


def scan_index(path: Path, sources: Sources, damaged: dict[int, str]) -> Iterator[Frame]:
    """Yield a pack's index from the pack itself, and add the frames that cannot be read to `damaged`."""
    for offset, content in frames.scan_frames(path):
        if isinstance(content, DamagedError):
            damaged[offset] = str(content)
        else:
            yield index_frame(offset, content, sources)


def remake_index(path: Path, sources: Sources) -> dict[int, str]:
    """Make a pack's index again, and return the frames that could not be read, which it leaves out."""
    damaged: dict[int, str] = {}
    with writing_index(path) as add_to_index:
        for frame in scan_index(path, sources, damaged):
            add_to_index(frame)
    return damaged
