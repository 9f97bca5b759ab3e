"""Reads a cached OAI-PMH record with the reader for its metadata's namespace."""

from collections.abc import Mapping

from stages.model import xml
from stages.model.collection_record import CollectionRecord
from stages.model.oai_pmh.formats import READERS, unreadable
from stages.model.oai_pmh.records import OAI
from stages.model.record import RejectedError
from stages.store.session import Session


def read_mapping(session: Session, name: str, settings: object) -> list[str]:
    """Records that were rejected for their format are read again once it has a reader."""
    return sorted(READERS)


def read(record_id: str, part: str, answers: Mapping[str, bytes], mapping: object) -> CollectionRecord:
    if record_id not in answers:
        raise RejectedError("only a notice of its deletion was received")
    try:
        root, repairs = xml.parse_mending(answers[record_id])
    except xml.XmlError as error:
        raise RejectedError(str(error)) from None
    if (metadata := root.find(f"{OAI}record/{OAI}metadata/*")) is None:
        raise RejectedError("it has no metadata, and is not marked as deleted")
    namespace = metadata.tag.rpartition("}")[0].removeprefix("{")
    if namespace not in READERS:
        raise RejectedError(unreadable(namespace))
    record = READERS[namespace](metadata)
    record.notes = [*record.notes, *repairs]
    if sets := [xml.text_of(spec) for spec in root.findall(f"{OAI}record/{OAI}header/{OAI}setSpec")]:
        record.other = record.other | {"sets": sets}
    return record
