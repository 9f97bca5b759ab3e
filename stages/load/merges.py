"""Which identifiers name one publication, on the sources' own word."""

from typing import NamedTuple

from stages.model.groups import Groups
from stages.model.identifiers import scheme_of
from stages.model.sources import SOURCES
from stages.store.ledger import Ledger


class Merge(NamedTuple):
    subject: str
    home: str
    evidence: str


def find_merges(ledger: Ledger) -> set[Merge]:
    """Every identifier whose records belong to a publication with another id."""
    groups = Groups()
    evidence: dict[str, str] = {}
    retired = set()
    aliases = ledger.rows("select source, key, prime from live_aliases order by source, key")
    for source, key, prime in aliases:
        old, new = _subject(ledger, source, key), _subject(ledger, source, prime)
        words = f"{SOURCES[source].label} files {key} under {prime}"
        # Only its registry can retire a DOI. Otherwise two DOIs stay two publications of one work.
        joined = (key, new) if old != key and old != new and scheme_of(new) == "doi" else (key, old, new)
        groups.join(*joined)
        retired.add(key)
        for each in joined:
            evidence.setdefault(each, words)
    merges = set()
    for members in groups.members().values():
        living_dois = {key for key in members if scheme_of(key) == "doi" and key not in retired}
        home = min(members, key=lambda key: (key not in living_dois, key in retired, key))
        merges |= {
            Merge(key, home, evidence[key]) for key in members if key != home and key not in living_dois
        }
    return merges


def _subject(ledger: Ledger, source: str, key: str) -> str:
    return (
        ledger.value("select subject from answers where key = ? and source = ? and is_current", key, source)
        or key
    )
