"""A collection's bibliographic records as binary MARC or MARCXML."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from typing import BinaryIO

from gleanery.folio.source_records import instance_of, tied_to_instance
from gleanery.model import xml
from gleanery.model.errors import SettingsError
from gleanery.model.marc21 import marcxml, writing
from gleanery.model.marc21.record import MarcRecord, is_xml, parse
from gleanery.model.printable import printable
from gleanery.model.problems import Report, some_of
from gleanery.model.record import RejectedError
from gleanery.outputs.export.originals import Answers
from gleanery.outputs.export.records import Row

_BLANK_LEADER = "00000nam a2200000uu 4500"


def write(
    db: sqlite3.Connection, records: Iterable[tuple[Row, Answers]], file: BinaryIO, *, as_xml: bool
) -> Report:
    """Write each record whole, or leave it out and name it in the report."""
    if file.isatty():
        raise SettingsError("MARC is not for a terminal. Give --output a file, or redirect it.")
    report, altered = Report(), []
    file.write(writing.XML_START if as_xml else b"")
    for row, answers in records:
        try:
            record = _read(row, answers)
            file.write(_encode(row, record, instance_of(db, row.m), as_xml))
            if as_xml and record and not writing.fits_xml(record):
                altered.append(printable(row.record_id))
        except RejectedError as error:
            report.failure(f"export:{row.record_id}", printable(f"{row.record_id} was left out: {error}."))
    file.write(writing.XML_END if as_xml else b"")
    if altered:
        report.remarks.append(
            f"XML cannot hold control characters, so they became spaces in {some_of(altered, 20)}. "
            "Binary MARC keeps them."
        )
    return report


def _encode(row: Row, record: MarcRecord | None, instance: str | None, as_xml: bool) -> bytes:
    encode = writing.as_xml if as_xml else writing.as_binary
    if row.status == "present":
        if record is None:
            raise RejectedError("it is not MARC")
        return encode(_labelled(row, tied_to_instance(record, instance) if instance else record))
    with suppress(RejectedError):  # a deletion must arrive even if the last content cannot
        if record:
            return encode(_labelled(row, record))
    return encode(_labelled(row, MarcRecord(_BLANK_LEADER, [])))


def _labelled(row: Row, record: MarcRecord) -> MarcRecord:
    """Give the record its id, in 001 if it has none or else in an 035, and mark it as deleted if it is gone."""
    own = next((str(text).strip() for tag, _, text in record.fields if tag == "001"), None)
    if own is None:
        record.fields.insert(0, ("001", "", row.record_id))
    elif own != row.record_id:
        at = next((n for n, field in enumerate(record.fields) if field[0] > "035"), len(record.fields))
        record.fields.insert(at, ("035", "  ", [("a", f"(Gleanery){row.record_id}")]))
    if row.status == "gone":
        record = record._replace(leader=f"{record.leader[:5]}d{record.leader[6:]}")
    return record


def _read(row: Row, answers: Answers) -> MarcRecord | None:
    """Read an answer that is a MARC record, or the MARCXML inside an OAI-PMH record."""
    body = answers.get(row.record_id, b"")
    with suppress(RejectedError, xml.XmlError):
        if not is_xml(body) or marcxml.is_record(body):
            return parse(body)
        for element in xml.parse_mending(body)[0].iterfind("{*}record/{*}metadata/*"):
            if element.tag.startswith(f"{{{marcxml.NAMESPACE}}}"):
                return MarcRecord(*marcxml.read_fields(element))
    return None
