"""How far a Primo harvest has come. The open round is its checkpoint's cursor."""

from msgspec import Struct

from gleanery.model.checkpoint import Checkpoint
from gleanery.sources.primo.settings import Primo
from gleanery.store.collection_state import CollectionState

PrimoState = CollectionState[Primo]


class Round(Struct, omit_defaults=True):
    """Work that is not published yet. Its answers are those that the cache has had since `sequence`."""

    sequence: int
    began: str
    is_refresh: bool  # replaces every record; any other round only adds some
    is_listed: bool = False
    is_proven: bool = False
    is_ready: bool = False  # only lookups by id are left
    discovered: str | None = None


class Details(Struct, omit_defaults=True):
    listing_sequence: int | None = None  # at which the last listing began
    listing_began: str | None = None  # the time of that, by Primo's clock
    has_listing_failed: bool = False  # in a way that may pass, so the next harvest goes on with it
    rows: int | None = None  # in the view
    spare_rows: int = 0  # those known to repeat a record
    is_proven: bool = False
    gap: int | None = None  # the view's records less those held, when the last refresh was published
    nameless: int = 0  # rows of the last listing that have no id
    undiscovered: tuple[str, str] | None = None  # the days whose new records Primo no longer tells
    refusal: str | None = None  # why the last refresh was thrown out


# `checked` is when extract last ran without a fault, `listed_in_full` when the last published refresh began,
# and `through` the day up to which new records are published.
PrimoCheckpoint = Checkpoint[Round, Details]
