"""The file beside a pack that says what each of its frames holds. It can be made again from the pack."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import zstandard

from gleanery.model.errors import NewerFormatError
from gleanery.model.facts import Facts
from gleanery.model.jsonbytes import UNREADABLE
from gleanery.store import version1
from gleanery.store.cache.envelope import DamagedError
from gleanery.store.cache.frames import LEVEL
from gleanery.store.files import replacing
from gleanery.store.streams import BrokenError, unpack

VERSION = 2
PACK_SUFFIX = ".jsonl.zst"
# The limit is a ratio, since a sound index grows with its pack. A small index may exceed the ratio.
_MOST_RATIO = 1000
_ALWAYS_ALLOWED_BYTES = 64 * 2**20


class Indexed(msgspec.Struct, array_like=True, gc=False):
    source: str
    fetched: str
    facts: Facts
    sequence: int = 0

    def __post_init__(self) -> None:
        self.sequence = self.sequence or version1.sequence_of(self.fetched)


class Frame(msgspec.Struct, gc=False):
    offset: int
    records: list[Indexed]


class _Header(msgspec.Struct):
    gleanery_index: int


def index_path(pack: Path) -> Path:
    return pack.with_name(pack.name.removesuffix(PACK_SUFFIX) + ".index")


@contextmanager
def writing_index(pack: Path, level: int | None = None) -> Iterator[Callable[[Frame], object]]:
    # The level's own tables would take 40 MB.
    parameters = zstandard.ZstdCompressionParameters.from_level(
        level or LEVEL, window_log=20, chain_log=20, hash_log=18, write_checksum=True
    )
    compressor = zstandard.ZstdCompressor(compression_params=parameters)
    with replacing(index_path(pack)) as partial, zstandard.open(partial, "wb", cctx=compressor) as file:
        file.write(msgspec.json.encode(_Header(VERSION)) + b"\n")
        yield lambda frame: file.write(msgspec.json.encode(frame) + b"\n")


def read_index(pack: Path) -> Iterator[Frame]:
    """Read the frames in a pack's index.

    A missing or damaged file raises an error before any frame is given.
    """
    path = index_path(pack)
    try:
        data = path.read_bytes()
        most = max(_ALWAYS_ALLOWED_BYTES, _MOST_RATIO * len(data))
        if len(content := unpack(data, most)) > most:
            raise DamagedError(f"its index unpacks to over the limit of {most >> 20} MB")
        lines = io.BytesIO(content)
        version = msgspec.json.decode(lines.readline(), type=_Header).gleanery_index
    except (FileNotFoundError, BrokenError, *UNREADABLE) as error:
        raise DamagedError(f"its index cannot be read ({error})") from None
    if version > VERSION:
        raise NewerFormatError(path, version, VERSION)
    return map(_frame, lines)


def _frame(line: bytes) -> Frame:
    try:
        return msgspec.json.decode(line, type=Frame)
    except UNREADABLE as error:
        raise DamagedError(f"its index cannot be read ({error})") from None
