"""Dated, append-only files of JSON Lines: with the cache, the truth from which all else is derived."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, takewhile
from pathlib import Path
from typing import get_args

import msgspec

from gleanery.model.errors import GleaneryError, NewerFormatError
from gleanery.model.jsonbytes import UNREADABLE
from gleanery.model.moments import day_of
from gleanery.store import version1
from gleanery.store.entries import AnyEntry, Entry
from gleanery.store.files import write_file

VERSION = 2
# A day, for people, and the sequence number of the first line. Version 1 has only the day.
_NAME = re.compile(r"(.+)/(\d{4}-\d\d-\d\d)(?:\.(\d{1,18}))?\.jsonl")
_FOLDERS = sorted({kind.folder for kind in get_args(AnyEntry)})
_LINES_AT_ONCE = 20_000
_DECODER = msgspec.json.Decoder(AnyEntry)
_LINE_DECODER = msgspec.json.Decoder(version1.Line)
_ENCODER = msgspec.json.Encoder()


class _Header(msgspec.Struct):
    gleanery_manifest: int


def list_files(root: Path) -> list[Path]:
    """List the manifests in the order of writing, within each folder."""
    return [root / name for name in list_names(root)]


def list_names(root: Path) -> list[str]:
    """List the same manifests by their names within `root`."""
    return [name for folder in _FOLDERS for name in _names_in(root / folder)]


def files_in(folder: Path) -> list[Path]:
    return [folder.parent / name for name in _names_in(folder)]


def _names_in(folder: Path) -> list[str]:
    names = (f"{folder.name}/{path.name}" for path in folder.glob("*.jsonl"))
    return sorted(filter(is_name, names), key=place)


def _name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def is_name(name: str) -> bool:
    found = _NAME.fullmatch(name)
    return bool(found and found[1] in _FOLDERS)


def first_sequence(name: str) -> int:
    found = _NAME.fullmatch(name)
    return int(found[3] or 0) if found else 0


def place(name: str) -> tuple[int, str]:
    """Give the key that sorts a folder's manifests in the order of writing."""
    return first_sequence(name), name


def name_for(folder: str, day: str, sequence: int, last: str) -> str:
    """Name the file for a new line: the folder's `last` file if that is this day's, or else a new one."""
    if first_sequence(last) and last.startswith(f"{folder}/{day}."):
        return last
    return f"{folder}/{day}.{max(sequence, first_sequence(last) + 1)}.jsonl"


def header() -> bytes:
    return _ENCODER.encode_lines([_Header(VERSION)])


def encode(entries: Sequence[Entry]) -> bytes:
    return _ENCODER.encode_lines(entries)


def append(path: Path, entries: Sequence[Entry]) -> int:
    """Append entries durably, and return the file's new size."""
    if not path.exists():
        write_file(path, header())
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(encode(entries))
            file.flush()
            os.fsync(file.fileno())
            return file.tell()
    except BaseException:
        os.truncate(path, size)
        raise


def read(path: Path, offset: int, unreadable: list[int] | None = None) -> Iterator[tuple[list[Entry], int]]:
    """Give the entries from `offset` on, in parts, each with the offset at which it ends.

    A damaged line raises an error, unless there is a list of `unreadable` lines to take its offset.
    """

    def damaged(at: int, cause: object) -> None:
        if unreadable is None:
            raise GleaneryError(
                f"{path}, line {line_at(path, at)}: this manifest is damaged ({cause}). "
                "`gleanery verify` repairs it."
            ) from None
        unreadable.append(at)

    with path.open("rb") as file:
        first, version = file.readline(), VERSION if first_sequence(_name(path)) else 1
        try:
            if (version := msgspec.json.decode(first, type=_Header).gleanery_manifest) > VERSION:
                raise NewerFormatError(path, version, VERSION)
        except UNREADABLE as error:
            damaged(0, error)
        offset = file.seek(max(offset, len(first)))
        yield [], offset
        while lines := list(islice(file, _LINES_AT_ONCE)):
            entries: list[Entry] = []
            for line in lines:
                if not line.endswith(b"\n") and b"\0" not in line:
                    break  # a kill in mid-write: nothing ever relied on this line
                try:
                    entries += _upgraded(line, path) if version == 1 else [_DECODER.decode(line)]
                except (*UNREADABLE, TypeError, ValueError) as error:
                    damaged(offset, error)
                offset += len(line)
            yield entries, offset


def _upgraded(line: bytes, path: Path) -> list[Entry]:
    lines = version1.upgrade_line(_LINE_DECODER.decode(line), day_of(path.name))
    # A decoder is made once, where `convert` would inspect every kind of entry for each line.
    return [_DECODER.decode(_ENCODER.encode(each)) for each in lines]


def line_at(path: Path, offset: int) -> int:
    with path.open("rb") as file:
        return sum(1 for _ in takewhile(lambda end: end <= offset, accumulate(map(len, file)))) + 1
