"""Each source's reader."""

from collections.abc import Callable

from stages.load import crossref, openalex
from stages.model.record import Record

READERS: dict[str, Callable[[bytes], Record]] = {"crossref": crossref.read, "openalex": openalex.read}
