"""Every source whose answers the cache holds."""

from functools import cache

from stages.model import jsonbytes
from stages.model.collections import is_collection, kind_module
from stages.model.crossref import CROSSREF
from stages.model.facts import Facts, Source
from stages.model.openalex import OPENALEX
from stages.model.openlibrary import OPENLIBRARY

SOURCES: dict[str, Source] = {"crossref": CROSSREF, "openalex": OPENALEX, "openlibrary": OPENLIBRARY}


@cache
def find_source(name: str) -> Source:
    source: Source = kind_module("model", name).SOURCE if is_collection(name) else SOURCES[name]
    return source


def describe(source: str, asked: str, body: bytes) -> Facts:
    return find_source(source).describe(asked, body)


def same_but_for_volatile(name: str, old: bytes, new: bytes) -> bool:
    source = find_source(name)
    if old != new and source.essence:
        return source.essence(old) == source.essence(new)
    if old == new or not source.volatile:
        return old == new
    records = (jsonbytes.decode(body, dict) for body in (old, new))
    first, second = ({k: v for k, v in record.items() if k not in source.volatile} for record in records)
    return first == second
