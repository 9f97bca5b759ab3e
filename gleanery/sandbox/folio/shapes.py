"""What FOLIO's storage knows of its three kinds of record, and of its reference data."""

from dataclasses import dataclass

from gleanery.sandbox.documents import Document


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Shape:
    table: str
    base: str
    listing: str
    key: str
    hrid_prefix: str
    required: tuple[str, ...]
    unique: tuple[str, ...]
    foreign: dict[str, str]  # property -> the kind or endpoint that it points into
    properties: frozenset[str]
    defaults: Document


READ_ONLY = _words(
    """metadata instanceFormats sourceRecordFormat holdingsRecords2 holdingsRecord2 effectiveShelvingOrder
    effectiveCallNumberComponents effectiveLocationId materialType permanentLocation temporaryLocation"""
)
_COMMON = (
    "id _version hrid discoverySuppress administrativeNotes notes electronicAccess statisticalCodeIds tags"
)
_LOCATIONS = {"permanentLocationId": "locations", "temporaryLocationId": "locations"}

SHAPES = {
    "instances": Shape(
        "instance",
        "/instance-storage",
        "instances",
        "instances",
        "in",
        ("source", "title", "instanceTypeId"),
        ("hrid", "matchKey"),
        {"instanceTypeId": "instance-types", "modeOfIssuanceId": "modes-of-issuance"},
        _words(
            f"""{_COMMON} matchKey sourceUri source title indexTitle alternativeTitles editions series identifiers
            contributors subjects classifications publication publicationFrequency publicationRange dates
            instanceTypeId instanceFormatIds physicalDescriptions languages modeOfIssuanceId catalogedDate
            previouslyHeld staffSuppress deleted statusId statusUpdatedDate natureOfContentTermIds"""
        ),
        {"previouslyHeld": False, "discoverySuppress": False, "deleted": False, "notes": [], "series": []},
    ),
    "holdings": Shape(
        "holdings_record",
        "/holdings-storage",
        "holdings",
        "holdingsRecords",
        "ho",
        ("instanceId", "permanentLocationId", "sourceId"),
        ("hrid",),
        {
            "instanceId": "instances",
            "sourceId": "holdings-sources",
            "holdingsTypeId": "holdings-types",
            "callNumberTypeId": "call-number-types",
            "illPolicyId": "ill-policies",
            **_LOCATIONS,
        },
        _words(
            f"""{_COMMON} sourceId holdingsTypeId formerIds instanceId permanentLocationId temporaryLocationId
            additionalCallNumbers callNumberTypeId callNumberPrefix callNumber callNumberSuffix shelvingTitle
            acquisitionFormat acquisitionMethod receiptStatus illPolicyId retentionPolicy digitizationPolicy
            holdingsStatements holdingsStatementsForIndexes holdingsStatementsForSupplements copyNumber
            numberOfItems receivingHistory"""
        ),
        {"formerIds": [], "notes": [], "holdingsStatements": []},
    ),
    "items": Shape(
        "item",
        "/item-storage",
        "items",
        "items",
        "it",
        ("holdingsRecordId", "materialTypeId", "permanentLoanTypeId", "status"),
        ("hrid", "barcode"),
        {
            "holdingsRecordId": "holdings",
            "materialTypeId": "material-types",
            "permanentLoanTypeId": "loan-types",
            "temporaryLoanTypeId": "loan-types",
            "itemLevelCallNumberTypeId": "call-number-types",
            **_LOCATIONS,
        },
        _words(
            f"""{_COMMON} holdingsRecordId order formerIds displaySummary accessionNumber barcode
            additionalCallNumbers itemLevelCallNumber itemLevelCallNumberPrefix itemLevelCallNumberSuffix
            itemLevelCallNumberTypeId volume enumeration chronology yearCaption itemIdentifier copyNumber
            numberOfPieces descriptionOfPieces numberOfMissingPieces missingPieces missingPiecesDate
            itemDamagedStatusId itemDamagedStatusDate circulationNotes status materialTypeId permanentLoanTypeId
            temporaryLoanTypeId permanentLocationId temporaryLocationId inTransitDestinationServicePointId
            purchaseOrderLineIdentifier lastCheckIn"""
        ),
        {"formerIds": [], "notes": [], "circulationNotes": []},
    ),
}


@dataclass(frozen=True)
class Link:
    """A kind of record that joins others. It has no batch route and no `_version`."""

    path: str
    key: str
    foreign: dict[str, str]
    others: frozenset[str] = frozenset()


LINKS = {
    "preceding-succeeding-titles": Link(
        "/preceding-succeeding-titles",
        "precedingSucceedingTitles",
        {"precedingInstanceId": "instances", "succeedingInstanceId": "instances"},
        _words("title hrid identifiers"),
    ),
    "bound-with-parts": Link(
        "/inventory-storage/bound-with-parts",
        "boundWithParts",
        {"itemId": "items", "holdingsRecordId": "holdings"},
    ),
    "instance-relationships": Link(
        "/instance-storage/instance-relationships",
        "instanceRelationships",
        {"superInstanceId": "instances", "subInstanceId": "instances"},
        _words("instanceRelationshipTypeId"),
    ),
}
# Circulation keeps these apart from inventory, so no foreign key protects an item that they name.
CIRCULATION = {"/loan-storage/loans": "loans", "/request-storage/requests": "requests"}
PATHS = {kind: f"{shape.base}/{shape.listing}" for kind, shape in SHAPES.items()} | {
    kind: link.path for kind, link in LINKS.items()
}

ITEM_STATUSES = frozenset(
    {
        *("Aged to lost", "Available", "Awaiting pickup", "Awaiting delivery", "Checked out"),
        *("Declared lost", "In process", "In process (non-requestable)", "In transit", "Intellectual item"),
        *("Long missing", "Lost and paid", "Missing", "On order", "Paged", "Restricted", "Order closed"),
        *("Claimed returned", "Unavailable", "Unknown", "Withdrawn"),
    }
)

_REGULAR = _words(
    """alternative-title-types call-number-types classification-types contributor-name-types contributor-types
    electronic-access-relationships holdings-note-types holdings-types identifier-types ill-policies
    instance-date-types instance-formats instance-note-types instance-relationship-types instance-statuses
    instance-types item-note-types locations nature-of-content-terms statistical-code-types statistical-codes
    subject-sources subject-types"""
)
REFERENCE_KEYS = {name: name[0] + name.title().replace("-", "")[1:] for name in sorted(_REGULAR)} | {
    "holdings-sources": "holdingsRecordsSources",
    "item-damaged-statuses": "itemDamageStatuses",
    "loan-types": "loantypes",
    "location-units/campuses": "loccamps",
    "location-units/institutions": "locinsts",
    "location-units/libraries": "loclibs",
    "material-types": "mtypes",
    "modes-of-issuance": "issuanceModes",
    "service-points": "servicepoints",
}
REFERENCE_PARENTS = {
    "location-units/campuses": {"institutionId": "location-units/institutions"},
    "location-units/libraries": {"campusId": "location-units/campuses"},
    "locations": {
        "institutionId": "location-units/institutions",
        "campusId": "location-units/campuses",
        "libraryId": "location-units/libraries",
    },
    "statistical-codes": {"statisticalCodeTypeId": "statistical-code-types"},
}
