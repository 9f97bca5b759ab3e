"""One MARCXML record, with or without its namespace."""

import re

from gleanery.model import xml
from gleanery.model.marc21.binary import Field
from gleanery.model.record import RejectedError
from gleanery.model.unicode import normal

NAMESPACE = "http://www.loc.gov/MARC21/slim"

_START = re.compile(rb"(?:\xef\xbb\xbf)?(<\?xml[^>]*>)?\s*(<[^<>]*>)")
_RECORD = re.compile(rb"<(?:[^\s:>]+:)?(?:record|collection)[\s/>]")
_PREFIXES = re.compile(rb"[<\s](?!xml)([\w.-]+):[\w.-]+(?=[\s=>])")
_CONTROL = re.compile(rb"""<(?:[\w.-]+:)?controlfield\s[^<>]*?tag=["'](00[14])["'][^<>]*>([^<>&]*)</""")


def is_record(body: bytes) -> bool:
    """Say whether this XML is a record itself, and not a document with one inside."""
    return bool((start := _START.match(body)) and _RECORD.match(start[2]))


def element(body: bytes) -> xml.Element:
    """Parse one record. A record cut from a file lacks the file's prefixes, so they are declared again."""
    if not (start := _START.match(body)):
        raise RejectedError("it is not XML")
    prefixes = b"".join(b' xmlns:%b="urn:cut"' % prefix for prefix in set(_PREFIXES.findall(start[2])))
    try:
        root = xml.parse(b"%b<cut%b>%b</cut>" % (start[1] or b"", prefixes, body[start.start(2) :]))
    except xml.XmlError as error:
        raise RejectedError(str(error)) from None
    if not len(root) or root[0].tag.rpartition("}")[2] not in ("record", "collection"):
        raise RejectedError("it is not inside a record element")
    return root[0]


def read_fields(root: xml.Element) -> tuple[str, list[Field]]:
    leader = ""
    fields: list[Field] = []
    for child in next(root.iter("{*}record"), root):
        name = child.tag
        if name.endswith("datafield"):
            indicators = (child.get("ind1") or " ")[0] + (child.get("ind2") or " ")[0]
            subfields = [(each.get("code", ""), normal("NFC", each.text or "")) for each in child]
            fields.append((child.get("tag", ""), indicators, subfields))
        elif name.endswith("controlfield"):
            fields.append((child.get("tag", ""), "", normal("NFC", child.text or "")))
        elif name.endswith("leader"):
            leader = child.text or ""
    if not fields:
        raise RejectedError("it has no MARC fields")
    # Whatever reads a field goes by its tag, so the tag decides its shape, as it does in binary.
    if any((tag < "010") != isinstance(content, str) for tag, _, content in fields):
        fields = list(map(_shaped_by_tag, fields))
    return leader.ljust(24), fields


def _shaped_by_tag(field: Field) -> Field:
    tag, _, content = field
    if isinstance(content, str):
        return field if tag < "010" else (tag, "  ", [("a", content)])
    return (tag, "", " ".join(text for _, text in content)) if tag < "010" else field


def identify(body: bytes) -> tuple[bytes, str, str]:
    """Check that the record is readable, and return its leader/06, 001 and 004."""
    root = element(body)
    found = {each.get("tag"): each.text for each in root.iterchildren("{*}controlfield", reversed=True)}
    own, bib = (normal("NFC", found.get(tag) or "").strip() for tag in ("001", "004"))
    if len(root.findall("{*}leader")) > 1:
        raise RejectedError("it has two leaders, so two records have run together")
    return root.findtext("{*}leader", "")[6:7].encode(), own, bib


def salvage(body: bytes) -> tuple[str, str]:
    """Return the 001 and 004 of a corrupt record, or blanks if these bytes may be the remains of several."""
    pairs = _CONTROL.findall(body)
    found = {tag: text.decode(errors="replace").strip() for tag, text in pairs}
    if len(found) < len(pairs) or b"\0" in body or body.count(b"leader>") > 2:
        return "", ""
    return found.get(b"001", ""), found.get(b"004", "")
