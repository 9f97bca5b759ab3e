"""Web of Science's plain text, for the bibliometric programs that read it."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from gleanery.model.languages import language_name
from gleanery.model.record import BOOK_TYPES, PART_TYPES
from gleanery.outputs.export.details import KEYWORDS, Contributor, FullEntry
from gleanery.outputs.export.kinds import kind_of, month_of, one_line, page_range
from gleanery.outputs.export.wos_names import ANONYMOUS, address, full_name, short_name
from gleanery.outputs.export.wos_references import Cited, CitedReferences, as_cited
from gleanery.outputs.selection import Publications

LISTS = ("contributors", "identifiers", "funders", *KEYWORDS)
# Programs tell the format by these words.
_HEADER = "FN Clarivate Analytics Web of Science\nVR 1.0\n"
_GENRES = {
    "review": "Review",
    "book-review": "Book Review",
    "letter": "Letter",
    "editorial": "Editorial Material",
    "correction": "Correction",
}


def text(entries: Iterable[tuple[int, FullEntry]], selection: Publications) -> Iterator[str]:
    yield _HEADER
    with closing(sqlite3.connect("")) as scratch:  # a temporary file
        references = CitedReferences(selection, scratch)
        for number, entry in entries:
            fields = _fields(entry, as_cited(selection.db, number), references.of(number))
            yield "".join(_field(tag, value) for tag, value in fields.items()) + "ER\n\n"
    yield "EF\n"


def _field(tag: str, value: object) -> str:
    if value is None or value == "":
        return ""
    values = value if isinstance(value, list) else [value]
    lines = [line for each in values if (line := one_line(str(each)).strip())]
    return f"{tag} " + "\n   ".join(lines) + "\n" if lines else ""


def _joined(values: Iterable[str | None]) -> str:
    return "; ".join(dict.fromkeys(value.replace(";", ",") for value in values if value))


def _fields(entry: FullEntry, own: Cited, references: list[str]) -> dict[str, object]:
    is_book = entry.type in BOOK_TYPES
    editors = [person for person in entry.contributors if person.role == "editor"]
    authors = [person for person in entry.contributors if person.role == "author"] or (
        editors if is_book else []
    )
    first_address = next(filter(None, map(address, authors[0].affiliations)), None) if authors else None
    cited_by = max(entry.cited_by_world or 0, entry.cited_by or 0)
    is_conference = entry.type in ("proceedings-article", "proceedings")
    return {
        "PT": "C" if is_conference else "B" if is_book or entry.type in PART_TYPES else "J",
        "AU": [*map(short_name, authors)] or ANONYMOUS,
        "AF": [*map(full_name, authors)] or ANONYMOUS,
        "BE": [*map(full_name, editors)],
        "TI": entry.title,
        "FT": entry.original_title,
        "SO": (entry.journal or entry.container_title or (is_book and entry.title) or "").upper(),
        "SE": entry.series,
        "LA": language_name(entry.language),
        "DT": _document_type(entry),
        "DE": _joined(entry.subjects),
        "ID": _joined(topic.name for topic in entry.topics),
        "AB": entry.abstract,
        "C1": _addresses(authors),
        "RP": first_address and f"{short_name(authors[0])} (corresponding author), {first_address}",
        "OI": _joined(f"{full_name(person)}/{person.orcid}" for person in authors if person.orcid),
        "FU": _joined(
            f.name + (f" [{', '.join(f.awards)}]" if f.awards else "") for f in entry.funders if f.name
        ),
        "CR": references,
        "NR": len(references),
        "TC": cited_by,
        "Z9": cited_by,
        "PU": entry.publisher,
        "PI": entry.publisher_place,
        **dict(zip(("SN", "EI"), entry.issn, strict=False)),
        "BN": _joined(entry.isbn),
        "J9": own.source,
        "JI": own.source,
        "PD": month_of(entry).upper(),
        "PY": own.year,
        "VL": own.volume,
        "IS": entry.issue,
        "BP": own.page,
        "EP": page_range(entry.pages)[1],
        "AR": entry.article_number,
        "DI": entry.doi,
        "WC": _joined(topic.subfield for topic in entry.topics),
        "SC": _joined(topic.field for topic in entry.topics),
        "UT": f"GLEANERY:{entry.key}",
        "PM": next((each.value for each in entry.identifiers if each.scheme == "pmid"), None),
    }


def _document_type(entry: FullEntry) -> str:
    name = kind_of(entry).wos
    name = _GENRES.get(entry.genre or "", name) if name == "Article" else name
    return name + ("; Retracted Publication" if entry.is_retracted else "")


def _addresses(authors: Sequence[Contributor]) -> list[str]:
    people: dict[str, list[str]] = {}
    for person in authors:
        for place in dict.fromkeys(filter(None, map(address, person.affiliations))):
            people.setdefault(place, []).append(full_name(person))
    return [f"[{'; '.join(names)}] {place}" for place, names in people.items()]
