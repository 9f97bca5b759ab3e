"""Invented titles, and the three ways in which OverDrive shows one."""

import hashlib
import uuid
from dataclasses import dataclass, field

from gleanery.sandbox import isbn
from gleanery.sandbox.documents import Document, amended

CONSORTIUM = -1


@dataclass
class Title:
    number: int
    copies: dict[int, int]  # by account
    shared: set[int] = field(default_factory=set)  # accounts that lend theirs to all
    holds: int = 0
    updated: str = "2020-01-01T00:00:00Z"
    is_listed: bool = True
    listing: Document = field(default_factory=dict)  # fields to replace; None leaves one out
    metadata: Document = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.id = str(uuid.UUID(bytes=hashlib.sha256(b"%d" % self.number).digest()[:16]))
        self.isbn = isbn.complete(f"97819{self.number:07}")

    def accounts_for(self, account: int) -> list[int]:
        return [each for each in self.copies if each in (CONSORTIUM, account) or each in self.shared]

    def as_product(self, account: int, collection: str) -> Document:
        page = {"href": f"https://library.example.org/media/{self.number}", "type": "text/html"}
        own = {"id": self.id.upper(), "dateAdded": "2020-01-01T00:00:00Z", "contentDetails": [page]}
        return amended(self._common(account, collection) | own, self.listing)

    def as_metadata(self, account: int, collection: str) -> Document:
        own = {
            "creators": [{"role": "Author", "name": f"Ada Writer {self.number % 97}"}],
            "publisher": "Fen Press",
            "publishDate": f"{1990 + self.number % 35}-03-01T00:00:00Z",
            "languages": [{"code": "en", "name": "English"}],
            "subjects": [{"value": "Nonfiction"}],
            "fullDescription": f"<p>All about <b>number {self.number}</b>.</p>",
            "formats": [{"name": "OverDrive Read", "identifiers": [{"type": "ISBN", "value": self.isbn}]}],
        }
        return amended(self._common(account, collection) | own, self.metadata)

    def as_availability(self, account: int, collection: str) -> Document:
        accounts = [
            {
                "id": each,
                "copiesOwned": self.copies[each],
                "copiesAvailable": 0 if self.holds else self.copies[each],
            }
            | ({} if each == CONSORTIUM else {"shared": each in self.shared})
            for each in self.accounts_for(account)
        ]
        return {
            "reserveId": self.id,
            "accounts": accounts,
            "availabilityType": "Normal",
            **{name: sum(each[name] for each in accounts) for name in ("copiesOwned", "copiesAvailable")},
            "numberOfHolds": self.holds,
            "links": {"self": {"href": f"{collection}/products/{self.id}/availability"}},
        }

    def _common(self, account: int, collection: str) -> Document:
        return {
            "id": self.id,
            "title": f"Title {self.number}",
            "mediaType": "eBook",
            "isOwnedByCollections": any(self.copies[each] for each in self.accounts_for(account)),
            "links": {"self": {"href": f"{collection}/products/{self.id}"}},
        }
