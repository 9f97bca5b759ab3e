"""The bytes of a pack: zstd frames of JSON Lines, each behind a header that `zstd -dc` skips."""

import hashlib
import io
import mmap
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import zstandard

from gleanery.model.errors import NewerFormatError
from gleanery.store.cache.envelope import DamagedError

VERSION = 1
# These limit the lines in a frame. Larger frames compress better, and make one record slower to read.
FRAME_BYTES = 8 * 2**20
FRAME_RECORDS = 4000
_MOST_FRAME_BYTES = 512 * 2**20
LEVEL = 17
# A window spans a whole frame. Records share long stretches, which repay a longer search than zstd's own.
_TUNING: dict[str, Any] = {"window_log": 23, "hash_log": 20, "min_match": 5, "target_length": 256}

# A header begins with a skippable frame's magic number and length, then our own mark.
_MARK = struct.pack("<II4s", 0x184D2A50, 32, b"GLNY")
_FIELDS = struct.Struct("<12sII16s")  # mark, version, length of the data frame, its checksum
HEADER_BYTES = _FIELDS.size + 4


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def make_frame(lines: bytes, level: int | None = None) -> bytes:
    """Compress lines into a frame, as tightly as a pack should be unless a quicker `level` is given."""
    parameters = zstandard.ZstdCompressionParameters.from_level(
        level or LEVEL, source_size=len(lines), write_checksum=True, **({} if level else _TUNING)
    )
    data = zstandard.ZstdCompressor(compression_params=parameters).compress(lines)
    fields = _FIELDS.pack(_MARK, VERSION, len(data), _checksum(data))
    return fields + struct.pack("<I", zlib.crc32(fields)) + data


def read_frame(file: BinaryIO, offset: int) -> bytes:
    """Return the content of the frame at `offset`, leaving the file at the start of the next frame."""
    return unpack_frame(_checked_data(file, offset))


def read_lines(file: BinaryIO, offset: int, count: int) -> list[bytes]:
    """Return the first `count` lines of the frame at `offset`, and unpack no more of it than that needs."""
    data = _checked_data(file, offset)
    with (
        _unpacking(data),
        io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(data), 2**17) as lines,
    ):
        return list(islice(lines, count))


def _checked_data(file: BinaryIO, offset: int) -> bytes:
    file.seek(offset)
    header = file.read(HEADER_BYTES)
    if len(header) < HEADER_BYTES:
        raise DamagedError("the pack is cut short")
    if header[-4:] != struct.pack("<I", zlib.crc32(header[:-4])):
        raise DamagedError("the frame's header fails its checksum")
    _, version, length, checksum = _FIELDS.unpack(header[:-4])
    if version > VERSION:
        raise NewerFormatError(file.name, version, VERSION)
    data = file.read(length)
    if _checksum(data) != checksum:
        raise DamagedError("the frame fails its checksum" if len(data) == length else "the pack is cut short")
    return data


def unpack_frame(data: bytes) -> bytes:
    """Decompress one zstd frame, which must state its size and keep to it."""
    with _unpacking(data):
        return zstandard.ZstdDecompressor().decompress(data, allow_extra_data=False)


@contextmanager
def _unpacking(data: bytes) -> Iterator[None]:
    try:
        if not 0 <= zstandard.frame_content_size(data) <= _MOST_FRAME_BYTES:
            raise DamagedError(
                f"the frame states no size, or one over the limit of {_MOST_FRAME_BYTES >> 20} MB"
            )
        yield
    except zstandard.ZstdError as error:
        raise DamagedError(str(error)) from None


def split_lines(content: bytes) -> list[bytes]:
    return content.split(b"\n")[:-1]


def scan_frames(path: Path) -> Iterator[tuple[int, bytes | DamagedError]]:
    """Yield every frame with its offset, without an index. After damage, go on from the next frame's mark."""
    size, offset = path.stat().st_size, 0
    with path.open("rb") as file:
        while 0 <= offset < size:
            try:
                content = read_frame(file, offset)
            except DamagedError as error:
                yield offset, error
                with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as view:
                    offset = view.find(_MARK, offset + 1)
            else:
                yield offset, content
                offset = file.tell()
