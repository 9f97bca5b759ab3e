"""How far a listing has come and how far it is proven, whatever its scope."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

C = TypeVar("C")
D = TypeVar("D", bound=Struct)

# The fields that hold for one definition of the listing, such as one set of one repository.
PROGRESS = ("through", "listed_in_full", "checked", "cursor", "details")


class Completeness(StrEnum):
    UNPROVEN = "unproven"
    SHORT = "short"  # by a known number of records
    COUNTED = "counted"  # nothing is known to be missing, but a gain could hide a loss
    WHOLE = "whole"

    @property
    def lacks_nothing(self) -> bool:
        return self in (Completeness.COUNTED, Completeness.WHOLE)


class Checkpoint(Struct, Generic[C, D], kw_only=True):
    """The state of one listing. Each source chooses the types of its cursor and its details."""

    completeness: Completeness = Completeness.UNPROVEN
    total: int = 0  # the records that the source promises; a collection may leave out what it has all of
    gaps: tuple[tuple[int | None, int], ...] = ()  # records promised and not listed, by year
    empty_days: int = 0  # on how many days running the source had nothing at all
    through: str | None = None  # every change before this day or time is listed
    listed_in_full: str | None = None  # when the last full listing was made
    checked: str | None = None  # when the source was last asked to the end
    cursor: C | None = None  # where interrupted work goes on
    details: D  # what only this source needs, with a default for every field

    @property
    def progress(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PROGRESS}

    def changed(self, **changes: Any) -> Self:
        """Return a copy with new values for some of the checkpoint's fields or of its details."""
        own = {name: changes.pop(name) for name in self.__struct_fields__ if name in changes}
        return replace(self, **{"details": replace(self.details, **changes), **own})


class NoDetails(Struct):
    """Stands for the details of any source, where only the common fields are read."""


class WorksDetails(Struct, omit_defaults=True):
    """What a listing of works keeps beside the common fields."""

    off_by: int = 0  # between the total and the distinct ids, where that is no known shortfall
    has_years: bool = False  # the source's counts by year can be compared with the ledger's
    is_unconfirmed: bool = False  # the source changed during the listing, so a second one is due
    is_by_year: bool = False  # the journal is too long to page through, so each year has a checkpoint


WorksCheckpoint = Checkpoint[str, WorksDetails]


class Status(StrEnum):
    """How a listing stands, as `scopes.listing` shows it."""

    WHOLE = "whole"
    COUNTED = "counted"
    PAUSED = "paused"
    SHORT = "short"
    UNPROVEN = "unproven"
    EMPTY = "empty"

    @property
    def coverage(self) -> str:
        """Give the coverage of a year of this listing in which no record is missing."""
        if self is Status.UNPROVEN:
            return "incomplete"
        return "unprovable" if self in (Status.COUNTED, Status.PAUSED) else "complete"


def status_of(checkpoint: Checkpoint[Any, Any] | None, *, is_enabled: bool) -> Status:
    """Derive a listing's status. A source that is not enabled keeps nothing current."""
    if checkpoint is None:
        return Status.UNPROVEN
    if checkpoint.empty_days:
        return Status.EMPTY
    if checkpoint.completeness.lacks_nothing and not is_enabled:
        return Status.PAUSED
    return Status(checkpoint.completeness.value)


def joint_checkpoint(
    checkpoints: Mapping[str, WorksCheckpoint], listing_ids: Sequence[str]
) -> WorksCheckpoint | None:
    """Give the weakest checkpoint of several listings, such as a journal's ISSNs, or None if any has none."""
    own = [checkpoints[listing_id] for listing_id in listing_ids if listing_id in checkpoints]
    if len(own) < len(listing_ids) or not own:
        return None
    weakest = min(own, key=_strength)
    # Listings that were made together have equal checkpoints. Those made apart each have gaps of their own.
    short = {(each.checked, each.total, each.gaps) for each in own if each.gaps}
    if len(short) < 2:
        return weakest
    gaps = sum((Counter(dict(own_gaps)) for _, _, own_gaps in sorted(short, key=str)), Counter[int | None]())
    return replace(weakest, total=sum(total for _, total, _ in short), gaps=tuple(gaps.items()))


def _strength(checkpoint: WorksCheckpoint) -> tuple[bool, bool, bool, bool, str]:
    completeness = checkpoint.completeness
    return (
        completeness is not Completeness.UNPROVEN,
        completeness.lacks_nothing,
        bool(checkpoint.empty_days),  # a journal is empty only if all its listings are
        completeness is Completeness.WHOLE,
        checkpoint.through or "",
    )
