"""Gives any cited work an author, a year and a title. One that is not held has them from the references to it."""

import sqlite3
from typing import Any

import msgspec

from gleanery.model.identifiers import Scheme, scheme_of
from gleanery.model.references.reference import Reference
from gleanery.outputs import unheld
from gleanery.outputs.browse import links
from gleanery.store import sql

SQL = sql.Statements(__file__)
_LISTS_SEEN = 100  # a page may describe fifty works that thousands cite


def references_to(db: sqlite3.Connection, id_: str, most: int) -> list[Reference]:
    """Return up to `most` of the references to a work that is not held."""
    if scheme_of(id_) is Scheme.DOI:
        return unheld.references_to(db, [id_], most, among=max(most, _LISTS_SEEN))[id_]
    found = db.execute(SQL["references_to_group"], (id_, most))
    return [msgspec.json.decode(text, type=Reference) for (text,) in found]


def describe(db: sqlite3.Connection, id_: str) -> dict[str, Any]:
    """Describe a publication, a group of references, or the DOI or OpenAlex id of a work that is not held."""
    has_notice = bool(sql.value(db, SQL["retractions"], id_))
    if held := sql.dicts(db, SQL["held"], (id_,)):
        url = held[0]["doi"] and links.doi(held[0]["doi"])
        if held[0]["is_retracted"] is None:
            held[0]["is_retracted"] = has_notice
        return held[0] | {"id": id_, "is_held": True, "link": links.work(id_), "url": url}
    known = {"id": id_, "is_held": False, "link": links.cited(id_), "url": links.registered(id_)}
    work = next(
        iter(sql.dicts(db, SQL["grouped"], (id_,))), dict.fromkeys(("author", "year", "title", "kind"))
    )
    if not work["title"]:
        said = unheld.commonest(references_to(db, id_, unheld.LISTS_READ))
        work |= {name: work[name] or value for name, value in said._asdict().items()}
    return work | known | {"is_retracted": has_notice}


def retractions(db: sqlite3.Connection, id_: str) -> list[dict[str, Any]]:
    """Describe the notices that retract a work."""
    return [describe(db, notice) | {"date": date} for notice, date in db.execute(SQL["retractions"], (id_,))]
