"""Finds working files that the index does not know, which a killed run wrote or did not get to delete."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from gleanery.model.jsonbytes import UNREADABLE
from gleanery.store.cache import index
from gleanery.store.cache.envelope import Answer, DamagedError
from gleanery.store.cache.tiers import FIND_ADDRESS, Address, Tiers
from gleanery.store.files import make_folder
from gleanery.store.ledger import Ledger
from gleanery.store.workspace import Workspace

_FILES_A_TRANSACTION = 2000


def index_strays(workspace: Workspace, ledger: Ledger, tiers: Tiers) -> list[str]:
    """Index the stray working files, and return what is wrong with each that could not be read."""
    working, has_archive, damage = tiers.working, tiers.has_archive, []
    strays = _unknown(ledger, tiers, working.walk())
    while part := list(islice(strays, _FILES_A_TRANSACTION)):
        with ledger.writing() as db:
            doubled = {}
            for path in part:
                try:
                    answer = _index_file(db, tiers, path)
                except (DamagedError, *UNREADABLE) as error:
                    working.set_aside(path)
                    damage.append(f"{workspace.name_of(path)}: {error}")
                    continue
                if (address := Address(*db.execute(FIND_ADDRESS, answer[:3]).fetchone())).pack is not None:
                    doubled[address] = path
                elif path != (proper := working.path(*answer[:3])):
                    make_folder(proper.parent)
                    path.replace(proper)
            if has_archive:
                _keep_one_copy(db, tiers, doubled)
    with ledger.writing() as db:
        index.cancel_losses(db)
    return damage


def index_strays_in_place(ledger: Ledger, tiers: Tiers) -> None:
    """Index the stray working files, and change none. Damage is left for a run that may write."""
    strays = _unknown(ledger, tiers, tiers.working.files())
    with ledger.writing() as db:
        for path in strays:
            with suppress(DamagedError, *UNREADABLE):
                _index_file(db, tiers, path)


def _unknown(ledger: Ledger, tiers: Tiers, paths: Iterable[Path]) -> Iterator[Path]:
    indexed = ledger.rows("select source, key, sequence from answers where pack is null")
    known = {tiers.working.path(*row).name for row in indexed}
    return (path for path in paths if path.name not in known)


def _index_file(db: sqlite3.Connection, tiers: Tiers, path: Path) -> Answer:
    answer = tiers.working.read(path)
    facts = tiers.sources.describe(answer.source, answer.key, answer.body)
    index.add(db, Address(*answer[:3]), answer.fetched, facts)
    return answer


def _keep_one_copy(db: sqlite3.Connection, tiers: Tiers, doubled: dict[Address, Path]) -> None:
    for address, body in tiers.read(sorted(doubled, key=lambda each: each[3:])):
        if isinstance(body, bytes):
            doubled[address].unlink()
        else:  # the working copy is the good one
            index.unpack(db, address)
