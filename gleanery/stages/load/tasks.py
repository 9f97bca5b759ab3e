"""The work of a load, in independent pieces that any process can do.

A publication's records lie in different places in the cache. So that every place is read once and in order,
the partners (all but the agency's own record) are read first and stashed; each publication is then made when
its leading record comes past.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from gleanery.inputs.corrections import Correction
from gleanery.model.record import ReadPublication, Record, RejectedError, Relation
from gleanery.model.sources import BIBLIOGRAPHY
from gleanery.stages.load.corrections import ORIGIN, apply_corrections
from gleanery.stages.load.entries import divide
from gleanery.stages.load.merge import merge
from gleanery.stages.load.rows import Rows
from gleanery.stages.load.rules import Rules
from gleanery.store.cache.cache import Damage
from gleanery.store.cache.envelope import DamagedError
from gleanery.store.cache.tiers import Address, Tiers

Related = dict[str, dict[str, bytes]]  # for a record's key, the records that it names


class Reading(msgspec.Struct, array_like=True, gc=False):
    source: str
    key: str
    record: Record | None
    rejection: str = ""


class Publication(NamedTuple):
    canonical_id: str
    lead: Address | None
    partners: list[tuple[bytes, str | None]]  # encoded readings, best first, each with the id that retired it
    entries: list[bytes]  # the encoded entries of the user's lists that claim to be it, best first

    @property
    def numbers(self) -> int:
        """How many publication numbers to reserve: each entry may prove to be another publication."""
        return 1 + len(self.entries)


_BY_CORRECTION = ("correction", "corrections.csv excludes it")
_decode_reading = msgspec.msgpack.Decoder(Reading).decode


@dataclass(frozen=True)
class Loader:
    tiers: Tiers
    readers: Mapping[str, ReadPublication]
    rules: Rules
    corrections: Mapping[str, Sequence[Correction]]

    def _read(self, addresses: Sequence[Address], related: Related, damage: Damage) -> dict[Address, Reading]:
        readings = {}
        for address, body in self.tiers.read(addresses):
            if isinstance(body, DamagedError):
                damage.append((address, str(body)))
                continue
            try:
                readings[address] = Reading(
                    address.source,
                    address.key,
                    self.readers[address.source](body, related.get(address.key, {})),
                )
            except RejectedError as error:
                readings[address] = Reading(address.source, address.key, None, str(error))
        return readings

    def read_partners(
        self, task: tuple[Sequence[Address], Related]
    ) -> tuple[list[tuple[str, str, bytes]], Damage]:
        damage: Damage = []
        readings = self._read(*task, damage).values()
        return [(each.source, each.key, msgspec.msgpack.encode(each)) for each in readings], damage

    def make_rows(self, task: tuple[int, Sequence[Publication]]) -> tuple[Rows, Damage]:
        n, publications = task
        damage: Damage = []
        leads = self._read([each.lead for each in publications if each.lead], {}, damage)
        rows = Rows()
        for publication in publications:
            canonical_id, lead, partners, entries = publication
            readings: list[tuple[Reading, str | None]] = [(leads[lead], None)] if lead in leads else []
            readings += [(_decode_reading(encoded), alias_target) for encoded, alias_target in partners]
            parts = self._parts(rows, canonical_id, readings)
            joined, apart = divide(canonical_id, entries, parts) if entries else ([], {})
            for k, (own_id, own) in enumerate([(canonical_id, parts + joined), *apart.items()]):
                if own:
                    self._add(rows, n + k, own_id, own)
            n += publication.numbers
        return rows, damage

    def _parts(
        self, rows: Rows, canonical_id: str, readings: list[tuple[Reading, str | None]]
    ) -> list[Record]:
        """Return the records that describe a publication, and set the other readings aside."""
        parts = []
        living = {each.source for each, alias_target in readings if each.record and not alias_target}
        for reading, alias_target in readings:
            if reading.record is None:
                rows.set_aside(canonical_id, reading.source, reading.key, "rejected", None, reading.rejection)
            elif alias_target and reading.source in living:
                rows.set_aside(
                    canonical_id, reading.source, reading.key, "merged", None, f"merged into {canonical_id}"
                )
            else:
                # With its own DOI it stays a publication, in the same work as its alias target.
                if alias_target:
                    reading.record.relations += (Relation("is-same-as", alias_target),)
                parts.append(reading.record)
        return parts

    def _add(self, rows: Rows, n: int, canonical_id: str, parts: list[Record]) -> None:
        parts.sort(key=lambda part: self.rules.sources.index(part.source))
        record, borrowed = merge(parts, self.rules)
        entry_ids = [part.key for part in parts if part.source == BIBLIOGRAPHY]
        is_excluded = None
        if corrections := [c for key in {canonical_id, *entry_ids} for c in self.corrections.get(key, ())]:
            record, borrowed, is_excluded = apply_corrections(record, borrowed, corrections)
        if is_excluded is None and entry_ids:  # no rule excludes what the user has named by its title
            is_excluded = False
        exclusion = self.rules.exclusion(record) if is_excluded is None else is_excluded and _BY_CORRECTION
        if exclusion:
            for part in parts:
                rows.set_aside(canonical_id, part.source, part.key, "excluded", *exclusion)
        else:
            genre_rule = None
            if borrowed.get("genre") != ORIGIN:
                borrowed.pop("genre", None)
                record.genre, genre_rule = self.rules.genre(record)
            rows.add(n, canonical_id, record, borrowed, parts, genre_rule)
