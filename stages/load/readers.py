"""Each source's reader, given a record and the other records that it names."""

from collections.abc import Callable, Mapping

from stages.load import crossref, openalex, openlibrary
from stages.model.record import Record

READERS: dict[str, Callable[[bytes, Mapping[str, bytes]], Record]] = {
    "crossref": lambda body, _: crossref.read(body),
    "openalex": lambda body, _: openalex.read(body),
    "openlibrary": openlibrary.read,
}
