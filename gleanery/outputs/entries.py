"""A publication or a collection's record, in the one form that search and every export read."""

import re

import msgspec

from gleanery.model.headings import read_heading
from gleanery.outputs.selection import Records, Selection
from gleanery.store import sql

SQL = sql.Statements(__file__)
# BibTeX ignores case in keys, and pandoc ends one at punctuation that no letter or digit follows.
_NOT_FOR_KEYS = re.compile(r"[^a-z0-9./-]|[./-](?![a-z0-9])")
_ONE_PAGE = re.compile(r"(.{1,20}?) ?[-‐–—]+ ?\1")


class Person(msgspec.Struct, gc=False):
    role: str
    family: str
    given: str | None = None
    suffix: str | None = None
    is_organisation: bool = False
    orcid: str | None = None

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.family, self.given, self.suffix)))


class Entry(msgspec.Struct, kw_only=True):
    id: str
    key: str
    doi: str | None = None
    type: str | None = None
    title: str | None = None
    contributors: list[Person] = []
    year: int | None = None
    date: str | None = None
    container_title: str | None = None
    series: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    article_number: str | None = None
    publisher: str | None = None
    publisher_place: str | None = None
    edition: str | None = None
    language: str | None = None
    issn: list[str] = []
    isbn: list[str] = []
    url: str | None = None
    is_retracted: bool = False
    is_open_access: bool | None = None
    open_access_url: str | None = None
    cited_by: int | None = None
    in_scope: bool = False
    work_id: str | None = None
    collection: str | None = None
    abstract: str | None = None

    def people(self, role: str) -> list[Person]:
        return [person for person in self.contributors if person.role == role]

    def names(self, role: str) -> str | None:
        return "; ".join(map(str, self.people(role))) or None


def citation_key(identifier: str) -> str:
    """Return the identifier with `_` and two hex digits for each unsafe byte, so that no two keys collide."""
    return _NOT_FOR_KEYS.sub(lambda found: "_" + found[0].encode().hex("_"), identifier)


def read_entry(selection: Selection, number: int) -> Entry:
    db = selection.db
    if isinstance(selection, Records):
        [row] = sql.dicts(db, SQL["record"], (number,))
        other = msgspec.json.decode(row.pop("other") or "{}")
        people = [
            person
            for role, column in (("author", "creators"), ("contributor", "contributors"))
            for name in msgspec.json.decode(row.pop(column) or "[]")
            for person in _as_catalogued(role, name, other)
        ]
        key, numbers = f"{row['collection']}/{row['id']}", "record_numbers"
    else:
        [row] = sql.dicts(db, SQL["publication"], (number,))
        people = [
            Person(role, family, given, suffix, bool(is_organisation), orcid)
            for role, family, given, suffix, is_organisation, orcid in db.execute(
                SQL["people"], {"n": number}
            )
        ]
        key, numbers = row["id"].lower(), "numbers"
        if one := _ONE_PAGE.fullmatch(row["pages"] or ""):
            row["pages"] = one[1]
    for flag in ("is_retracted", "is_open_access", "in_scope"):
        if row.get(flag) is not None:
            row[flag] = bool(row[flag])
    for scheme, value in db.execute(SQL[numbers], (number,)):
        if scheme != "doi":
            row.setdefault(scheme, []).append(value)
    return Entry(key=citation_key(key), contributors=people, **row)


def _as_catalogued(role: str, heading: str, other: dict[str, list[str]]) -> list[Person]:
    """Return the person once for each role that the record states, or else in `role`."""
    name, roles = read_heading(heading, other)
    return [Person(each, *name) for each in roles or (role,)]
