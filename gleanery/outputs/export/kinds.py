"""What the bibliographic formats have in common."""

import re
from typing import NamedTuple

from gleanery.outputs.export.details import FullEntry


class Kind(NamedTuple):
    csl: str
    bibtex: str
    ris: str
    wos: str


_KINDS = {
    Kind("article-journal", "article", "JOUR", "Article"): ("journal-article", "article"),
    Kind("book", "book", "BOOK", "Book"): ("book", "monograph", "reference-book", "book-set", "ebook"),
    Kind("book", "book", "EDBOOK", "Book"): ("edited-book",),
    Kind("book", "proceedings", "CONF", "Proceedings"): ("proceedings",),
    Kind("chapter", "incollection", "CHAP", "Book Chapter"): (
        "book-chapter",
        "book-section",
        "book-part",
        "book-track",
    ),
    Kind("entry", "incollection", "ENCYC", "Book Chapter"): ("reference-entry",),
    Kind("paper-conference", "inproceedings", "CPAPER", "Proceedings Paper"): ("proceedings-article",),
    Kind("thesis", "phdthesis", "THES", "Dissertation"): ("dissertation", "thesis"),
    Kind("report", "techreport", "RPRT", "Report"): ("report", "report-component"),
    Kind("article", "misc", "UNPB", "Preprint"): ("posted-content", "preprint"),
    Kind("dataset", "misc", "DATA", "Data Set"): ("dataset", "database"),
    Kind("standard", "misc", "STAND", "Standard"): ("standard",),
    Kind("review", "misc", "GEN", "Peer Review"): ("peer-review",),
    # Works of the type `other`, by their `resource_type`.
    Kind("software", "software", "COMP", "Software"): ("software", "computational-notebook", "workflow"),
    Kind("graphic", "misc", "FIGURE", "Other"): ("image",),
    Kind("motion_picture", "misc", "VIDEO", "Other"): ("audiovisual",),
    Kind("song", "misc", "SOUND", "Other"): ("sound",),
}
_OF_TYPE = {name: kind for kind, names in _KINDS.items() for name in names}
_OTHER = Kind("document", "misc", "GEN", "Other")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PAGE_RANGE = re.compile(r"(\w+) ?[-–]+ ?(\w+)")
_BREAKS = re.compile(" *[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+ *")


def kind_of(entry: FullEntry) -> Kind:
    return _OF_TYPE.get((entry.type or "").lower()) or _OF_TYPE.get(entry.resource_type or "", _OTHER)


def month_of(entry: FullEntry) -> str:
    return _MONTHS[int(month) - 1] if (month := (entry.date or "")[5:7]) else ""


def one_line(text: str) -> str:
    return text if text.isprintable() else _BREAKS.sub(" ", text)


def page_range(pages: str | None) -> tuple[str | None, str | None]:
    found = _PAGE_RANGE.fullmatch(pages) if pages else None
    return (found[1], found[2]) if found else (pages, None)
