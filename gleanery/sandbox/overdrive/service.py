"""OverDrive as a test drives it: what the library owns, and how that changes."""

import itertools
from typing import Any

from gleanery.sandbox import clock
from gleanery.sandbox.documents import Document
from gleanery.sandbox.overdrive.api import OverDriveApi
from gleanery.sandbox.overdrive.titles import CONSORTIUM, Title


class OverDrive(OverDriveApi):
    def __init__(self, throttled: bool) -> None:
        super().__init__(throttled)
        self._numbers = itertools.count(1)

    def settings(self) -> Document:
        """Return the `[collections.NAME]` table of this library."""
        return {
            "kind": "overdrive",
            "base_url": self.url,
            "token_url": f"{self.url}/token",
            "library_id": self.library_id,
            **self.rate_setting(),
        }

    def env(self, name: str) -> str:
        """Return the lines of `.env` for a collection of that name."""
        return f"GLEANERY_{name.upper()}_KEY={self.key}\nGLEANERY_{name.upper()}_SECRET={self.secret}\n"

    def stock(self, count: int, account: int = CONSORTIUM, at: int | None = None) -> list[Title]:
        """Add titles that the feed does not mention, at the end of the list or at the position `at`."""
        new = [Title(next(self._numbers), {account: 2}) for _ in range(count)]
        with self.lock:
            if account not in (CONSORTIUM, *self.members):
                self.members.append(account)
            titles = list(self.titles.values())
            place = len(titles) if at is None else at
            self.titles = {title.id: title for title in (*titles[:place], *new, *titles[place:])}
        return new

    def change(self, title: Title, **fields: Any) -> None:
        """Set fields of the title, and put it in the update feed."""
        with self.lock:
            vars(title).update(fields, updated=clock.timestamp())

    def weed(self, title: Title) -> None:
        self.change(title, copies=dict.fromkeys(title.copies, 0))

    def remove(self, *titles: Title) -> None:
        """Remove titles from the list without mentioning them in the feed."""
        with self.lock:
            for title in titles:
                del self.titles[title.id]

    def rotate_collection_tokens(self) -> None:
        self._rotations += 1

    def revoke_access_tokens(self) -> None:
        self._expiries.clear()
