"""Reads an OverDrive title from its entry in the list, its metadata and its availability."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from gleanery.model import jsonbytes
from gleanery.model.collection_record import CollectionRecord
from gleanery.model.dates import unpadded_date, year_of
from gleanery.model.facts import distinct, objects, text_or_none
from gleanery.model.headings import LISTS_OF_ROLES, roles_in
from gleanery.model.identifiers import parse_doi, parse_isbn
from gleanery.model.record import RejectedError
from gleanery.model.text import clean, with_subtitle
from gleanery.sources.overdrive.copies import read_availability
from gleanery.sources.overdrive.keys import AVAILABILITY, LISTING, METADATA, Key
from gleanery.sources.overdrive.settings import OverDrive
from gleanery.store.session import Session

Fields = Mapping[str, Any]

_PLACEHOLDER_COVER = "00000000-0000-0000-0000"
_OTHER = ("series", "readingOrder", "edition", "imprint", "crossRefId", "dateAdded")
_LARGEST_COUNT = 2**63 - 1  # that SQLite holds


def read_mapping(session: Session, name: str, settings: OverDrive | None) -> None:
    """Return no mapping, since OverDrive's fields mean the same at every library."""


def read(record_id: str, part: str, answers: Mapping[str, bytes], mapping: None) -> CollectionRecord:
    def answer(facet: str, of: str = part) -> bytes | None:
        return answers.get(str(Key(record_id, facet, of)))

    metadata = _fields(answer(METADATA) or answer(METADATA, ""))
    fields = {**_fields(answer(LISTING)), **metadata}
    record = _describe(fields)
    if not record.title:
        raise RejectedError("it has no title")
    if not metadata:
        record.notes.append("no metadata is held, so it is described from the list")
    _count_copies(record, answer(AVAILABILITY), part)
    return record


def _fields(body: bytes | None) -> Fields:
    with suppress(*jsonbytes.UNREADABLE):
        return {name: value for name, value in jsonbytes.decode(body or b"{}", dict).items() if value}
    return {}


def _describe(fields: Fields) -> CollectionRecord:
    creators, contributors = _people(fields)
    identifiers = _identifiers(fields)
    pages = _addresses(objects(fields.get("contentDetails")))
    published = _text(fields, "publishDate")
    other = {name: distinct([_text(fields, name)]) for name in _OTHER}
    other |= {"formats": _values(fields, "formats", "name"), "awards": _values(fields, "awards", "value")}
    authors = {_text(each, "name") for each in objects(fields.get("creators")) if _is_author(each)}
    for role, key in LISTS_OF_ROLES.items():
        named = (
            each for each in objects(fields.get("creators")) if role in roles_in(_text(each, "role") or "")
        )
        other[key] = [name for name in distinct(_text(each, "name") for each in named) if name not in authors]
    return CollectionRecord(
        title=with_subtitle(_text(fields, "title"), _text(fields, "subtitle")),
        type=_text(fields, "mediaType"),
        year=year_of(unpadded_date(published or "")) or _year_at_end(_text(fields, "publishDateText")),
        dates=distinct([published[:10] if published else _text(fields, "publishDateText")]),
        publisher=_text(fields, "publisher"),
        description=_text(fields, "fullDescription") or _text(fields, "shortDescription"),
        url=next(iter(pages), None),
        links=pages,
        creators=creators,
        contributors=contributors,
        subjects=_values(fields, "subjects", "value"),
        languages=_values(fields, "languages", "code"),
        rights=["Public domain"] if fields.get("isPublicDomain") is True else [],
        thumbnails=_covers(fields.get("images")),
        identifiers=distinct(f"{kind}:{value}" for kind, value in identifiers),
        isbns=distinct(parse_isbn(value) for kind, value in identifiers if kind == "ISBN"),
        dois=distinct(parse_doi(value) for kind, value in identifiers if kind == "DOI"),
        other={name: values for name, values in other.items() if values},
    )


def _count_copies(record: CollectionRecord, body: bytes | None, part: str) -> None:
    availability = read_availability(body) if body else None
    counts = (*availability.copies(part), availability.number_of_holds) if availability else ()
    if availability and all(abs(count or 0) <= _LARGEST_COUNT for count in counts):
        record.copies_owned, record.copies_available = availability.copies(part)
        record.holds, record.availability = availability.number_of_holds, availability.kind
    else:
        record.notes.append("its availability cannot be read" if body else "no availability is held")


def _is_author(person: Fields) -> bool:
    return (_text(person, "role") or "").lower() == "author"


def _people(fields: Fields) -> tuple[list[str], list[str]]:
    """Return the authors and the other contributors.

    A title without authors is credited to whoever it names.
    """
    people = objects(fields.get("creators")) or objects(fields.get("primaryCreator"))
    authors = [person for person in people if _is_author(person)] or people
    return (
        distinct(_text(person, "name") for person in authors),
        distinct(_text(person, "name") for person in people if person not in authors),
    )


def _identifiers(fields: Fields) -> list[tuple[str, str]]:
    entries = [entry for each in objects(fields.get("formats")) for entry in objects(each.get("identifiers"))]
    entries += objects(fields.get("otherFormatIdentifiers"))
    return [
        (kind, value) for each in entries if (kind := _text(each, "type")) and (value := _text(each, "value"))
    ]


def _covers(images: object) -> list[str]:
    sizes = objects(list(images.values())) if isinstance(images, dict) else []
    return [
        url.replace("{", "%7B").replace("}", "%7D")
        for url in _addresses(sizes)
        if _PLACEHOLDER_COVER not in url
    ]


def _addresses(links: Iterable[Fields]) -> list[str]:
    urls = distinct(text_or_none(link.get("href")) for link in links)
    return [url for url in urls if url.startswith(("https://", "http://"))]


def _year_at_end(date: str | None) -> int | None:
    return year_of(unpadded_date((date or "").rpartition("/")[2]))


def _text(fields: Fields, name: str) -> str | None:
    value = fields.get(name)
    return clean(str(value)) if type(value) in (str, int) else None


def _values(fields: Fields, name: str, inner: str) -> list[str]:
    return distinct(_text(each, inner) for each in objects(fields.get(name)))
