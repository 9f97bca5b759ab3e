"""The work of a load, in independent pieces that any process can do.

A publication's records lie in different places in the cache. So that every place is read once and in
order, the partners (all but Crossref's own record) are read first and put by; each publication is
then made when its leading record comes past.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from stages.load.merge import merge
from stages.load.readers import READERS
from stages.load.rows import Rows
from stages.load.rules import SOURCES, Rules
from stages.model.record import Record, RejectedError
from stages.store.cache.envelope import DamagedError
from stages.store.cache.tiers import Address, Tiers

Damage = list[tuple[Address, str]]


class Reading(msgspec.Struct, array_like=True, gc=False):
    source: str
    key: str
    record: Record | None
    rejection: str = ""


class Publication(NamedTuple):
    home: str
    lead: Address | None
    partners: list[tuple[bytes, bool]]  # encoded readings, best first, and whether a merge retired each


_decode_reading = msgspec.msgpack.Decoder(Reading).decode


@dataclass(frozen=True)
class Loader:
    tiers: Tiers
    rules: Rules

    def _read(self, addresses: Sequence[Address], damage: Damage) -> dict[Address, Reading]:
        readings = {}
        for address, body in self.tiers.read(addresses):
            if isinstance(body, DamagedError):
                damage.append((address, str(body)))
                continue
            try:
                readings[address] = Reading(address.source, address.key, READERS[address.source](body))
            except RejectedError as error:
                readings[address] = Reading(address.source, address.key, None, str(error))
        return readings

    def read_partners(self, addresses: Sequence[Address]) -> tuple[list[tuple[str, str, bytes]], Damage]:
        damage: Damage = []
        readings = self._read(addresses, damage).values()
        return [(each.source, each.key, msgspec.msgpack.encode(each)) for each in readings], damage

    def make_rows(self, task: tuple[int, Sequence[Publication]]) -> tuple[bytes, Damage]:
        first, publications = task
        damage: Damage = []
        leads = self._read([each.lead for each in publications if each.lead], damage)
        rows = Rows()
        for n, (home, lead, partners) in enumerate(publications, first):
            readings = [(leads[lead], False)] if lead in leads else []
            readings += [(_decode_reading(encoded), is_retired) for encoded, is_retired in partners]
            self._add(rows, n, home, readings)
        return rows.pack(), damage

    def _add(self, rows: Rows, n: int, home: str, readings: list[tuple[Reading, bool]]) -> None:
        parts = []
        living = {each.source for each, is_retired in readings if each.record and not is_retired}
        for reading, is_retired in readings:
            if reading.record is None:
                rows.set_aside(home, reading.source, reading.key, "rejected", None, reading.rejection)
            elif is_retired and reading.source in living:
                rows.set_aside(home, reading.source, reading.key, "merged", None, f"merged into {home}")
            else:
                parts.append(reading.record)
        if not parts:
            return
        parts.sort(key=lambda part: SOURCES.index(part.source))
        record, borrowed = merge(parts, self.rules)
        if exclusion := self.rules.exclusion(record):
            for part in parts:
                rows.set_aside(home, part.source, part.key, "excluded", *exclusion)
        else:
            rows.add(n, home, record, borrowed, parts)
