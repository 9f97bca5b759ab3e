"""Reads answers wherever they are. Holds no connection, so it can be sent to another process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from stages.store.cache.envelope import DamagedError
from stages.store.cache.working import WorkingTier


class Address(NamedTuple):
    source: str
    key: str
    fetched: str
    pack: int | None
    frame: int | None
    line: int | None


ADDRESS = ", ".join(Address._fields)


@dataclass(frozen=True)
class Tiers:
    working: WorkingTier

    def read(self, addresses: Iterable[Address]) -> Iterator[tuple[Address, bytes | DamagedError]]:
        for address in addresses:
            try:
                answer = self.working.read(self.working.path(*address[:3]))
                if answer[:3] != address[:3]:
                    raise DamagedError("it holds another record")
            except DamagedError as error:
                yield address, error
            else:
                yield address, answer.body
