"""Every source whose answers the cache holds."""

from stages.model import jsonbytes
from stages.model.crossref import CROSSREF
from stages.model.facts import Source
from stages.model.openalex import OPENALEX
from stages.model.openlibrary import OPENLIBRARY

SOURCES: dict[str, Source] = {"crossref": CROSSREF, "openalex": OPENALEX, "openlibrary": OPENLIBRARY}


def same_but_for_volatile(source: Source, old: bytes, new: bytes) -> bool:
    if old == new or not source.volatile:
        return old == new
    records = (jsonbytes.decode(body, dict) for body in (old, new))
    first, second = ({k: v for k, v in record.items() if k not in source.volatile} for record in records)
    return first == second
