"""What a source has been paid today, across runs and crashes."""

import sys
from dataclasses import dataclass
from typing import Protocol

from gleanery import clock
from gleanery.model.moments import day_of
from gleanery.store.entries import Spent
from gleanery.store.ledger import Ledger


class Spend(Protocol):
    def today(self) -> int: ...

    def add(self, credits: int, at: str | None = None) -> str: ...


class NoSpending:
    """Stands in for the ledger while another run has it: every budget looks spent, so only free requests go."""

    def today(self) -> int:
        return sys.maxsize

    def add(self, credits: int, at: str | None = None) -> str:
        return at or clock.now()


@dataclass(frozen=True)
class SpendLedger:
    ledger: Ledger
    source: str

    def today(self) -> int:
        return self.on(day_of(clock.now()))

    def on(self, day: str) -> int:
        query = "select credits from spend where source = ? and day = ?"
        return self.ledger.value(query, self.source, day) or 0

    def add(self, credits: int, at: str | None = None) -> str:
        """Book credits, and return the time booked, so that a correction can go to the same day."""
        at = at or clock.now()
        self.ledger.record([Spent(self.source, credits, at)])
        return at
