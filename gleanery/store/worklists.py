"""Worklists on disk: tab-separated text that `worklist` writes and `fetch` reads."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from gleanery.model.errors import GleaneryError, NewerFormatError
from gleanery.model.record_groups import RecordGroup
from gleanery.store.files import replacing

VERSION = 2
_TITLE = "# gleanery worklist, format "
# The reasons of the lines for records that a search found.
FOUND_CITED, FOUND_ENTRY = "cited, and found by a search", "in your list, and found by a search"


class Wanted(NamedTuple):
    source: str
    key: str
    reason: str
    journal: str = ""
    year: str = ""
    last_answer: str = ""  # the ledger's token at the time: if it has moved on, the line is done
    group: str = ""  # a `RecordGroup` to page through, in place of looking the record up


_HEADER = f"{_TITLE}{VERSION}\n" + "\t".join(Wanted._fields) + "\n"


def write(folder: Path, name: str, lines: Iterable[Wanted]) -> int:
    """Replace a worklist, and return its length. One that stays empty, as most do, is left alone."""
    path, rest, count = folder / f"{name}.tsv", iter(lines), 0
    first = list(islice(rest, 1))
    if not first and _is_empty(path):
        return 0
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        file.write(_HEADER)
        writer = csv.writer(file, "excel-tab", lineterminator="\n")
        for line in chain(first, rest):
            writer.writerow(line)
            count += 1
    return count


def _is_empty(path: Path) -> bool:
    return path.is_file() and path.stat().st_size == len(_HEADER) and path.read_bytes() == _HEADER.encode()


def read(folder: Path, name: str) -> Iterator[Wanted]:
    path = folder / f"{name}.tsv"
    if not path.exists():
        return
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, "excel-tab")
        try:
            version = int(next(rows)[0].removeprefix(_TITLE))
            if version > VERSION:
                raise NewerFormatError(path, version, VERSION)
            next(rows)
            group = ""
            for line in (Wanted(*row) for row in rows if row):
                if line.group and line.group != group:
                    RecordGroup.parse(group := line.group)
                yield line
        except (ValueError, TypeError, IndexError, StopIteration, csv.Error):
            raise GleaneryError(
                f"{path}, line {rows.line_num}: this is not a worklist line. `gleanery worklist` writes it again."
            ) from None
