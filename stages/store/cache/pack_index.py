"""The file beside a pack that says what each of its frames holds. It can be made again from the pack."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import zstandard

from stages.model.errors import NewerFormatError
from stages.model.facts import Facts
from stages.model.jsonbytes import UNREADABLE
from stages.store.cache.envelope import DamagedError
from stages.store.files import replacing

VERSION = 1
PACK_SUFFIX = ".jsonl.zst"


class Indexed(msgspec.Struct, array_like=True, gc=False):
    source: str
    fetched: str
    facts: Facts


class Frame(msgspec.Struct, gc=False):
    offset: int
    records: list[Indexed]


class _Header(msgspec.Struct):
    gleanery_index: int


def index_path(pack: Path) -> Path:
    return pack.with_name(pack.name.removesuffix(PACK_SUFFIX) + ".index")


@contextmanager
def writing_index(pack: Path, level: int | None = None) -> Iterator[Callable[[Frame], object]]:
    compressor = zstandard.ZstdCompressor(level or 12, write_checksum=True)
    with replacing(index_path(pack)) as partial, zstandard.open(partial, "wb", cctx=compressor) as file:
        file.write(msgspec.json.encode(_Header(VERSION)) + b"\n")
        yield lambda frame: file.write(msgspec.json.encode(frame) + b"\n")


def read_index(pack: Path) -> Iterator[Frame]:
    """Raises before it gives anything, if the file is missing or damaged."""
    path = index_path(pack)
    reader = zstandard.ZstdDecompressor().decompressobj()
    try:
        header, *lines = reader.decompress(path.read_bytes()).split(b"\n")
        version = msgspec.json.decode(header, type=_Header).gleanery_index
    except (FileNotFoundError, zstandard.ZstdError, *UNREADABLE) as error:
        raise DamagedError(f"its index cannot be read ({error})") from None
    if not reader.eof or reader.unused_data:
        raise DamagedError("its index does not end where it should")
    if version > VERSION:
        raise NewerFormatError(path, version, VERSION)
    return (msgspec.json.decode(line, type=Frame) for line in lines[:-1])
