"""Where a harvest stands, and the decisions that follow from it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct

# `completeListSize` may be an estimate. Up to this share short, a list is unprovable; beyond it, incomplete.
_ESTIMATE = 0.001


class Cursor(Struct, frozen=True, omit_defaults=True):
    """A place in one chain of pages."""

    verb: str
    since: str | None  # None: the whole collection
    began: str  # by our clock; it names the chain
    token: str = ""
    opened: str = ""  # the first page's `responseDate`
    promised: int | None = None
    pages: int = 0
    nameless: int = 0


class Progress(Struct, frozen=True, omit_defaults=True):
    watermark: str = ""  # by the repository's clock
    harvested: str | None = None  # None while the last harvest is incomplete
    relisted: str | None = None
    has_ended: bool = False  # whether any list was followed to its end, so that most records are held
    is_counted: bool = True  # whether the last full listing added up to a stated total
    strays: int = 0  # held from another set or repository, as of the last full listing
    gap: int = 0
    cursor: Cursor | None = None


class Mark(NamedTuple):
    """What is noted of each listed record. The manifests thus say what a chain had seen when it was stopped."""

    stamp: str
    chain: str
    repository: str
    set: str

    def __str__(self) -> str:
        return "|".join(self)

    @classmethod
    def read(cls, text: str) -> "Mark":
        return cls(*text.split("|", 3))


class Tally(NamedTuple):
    """What a chain that reached its end returned."""

    cursor: Cursor
    seen: set[str]

    @property
    def gap(self) -> int:
        return max((self.cursor.promised or 0) - len(self.seen), self.cursor.nameless)

    @property
    def is_short(self) -> bool:
        return bool(self.cursor.nameless) or self.gap > _ESTIMATE * len(self.seen)

    @property
    def is_counted(self) -> bool:
        return not self.gap and (self.cursor.promised is not None or self.cursor.pages == 1)


def next_from(watermark: str, granularity: str) -> str:
    """One unit earlier. Every repository takes days; seconds only if it says so."""
    moment = datetime.fromisoformat(watermark)
    if granularity == "YYYY-MM-DDThh:mm:ssZ":
        return f"{moment - timedelta(seconds=1):%Y-%m-%dT%H:%M:%SZ}"
    return f"{moment - timedelta(days=1):%Y-%m-%d}"
