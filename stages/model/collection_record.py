"""A record of a library collection, in the form that every kind shares."""

from msgspec import Struct


class CollectionRecord(Struct, gc=False, kw_only=True):
    title: str | None = None
    type: str | None = None
    year: int | None = None
    publisher: str | None = None
    description: str | None = None
    url: str | None = None  # its landing page
    rights_uri: str | None = None
    copies_owned: int | None = None
    copies_available: int | None = None
    holds: int | None = None
    availability: str | None = None
    # The rest are lists, and are stored as JSON arrays.
    creators: list[str] = []
    contributors: list[str] = []
    dates: list[str] = []
    subjects: list[str] = []
    languages: list[str] = []
    identifiers: list[str] = []  # as the source gives them
    rights: list[str] = []
    links: list[str] = []
    thumbnails: list[str] = []
    other: dict[str, list[str]] = {}  # fields that have no column, by name
    notes: list[str] = []  # what was wrong with the record, and what was done about it
    dois: list[str] = []  # canonical, and the record's own: these link it to publications
    isbns: list[str] = []
