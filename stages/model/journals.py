"""From rows of the user's lists to journals, each with all its ISSNs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from stages.model.groups import Groups
from stages.model.identifiers import NO_ISSN, scheme_of
from stages.model.scope import JournalRow


@dataclass(frozen=True)
class Venue:
    """A source's own record of a journal."""

    key: str
    title: str | None
    issns: tuple[str, ...]


@dataclass(frozen=True)
class Journal:
    key: str  # the first ISSN that the user listed for it
    title: str | None
    issns: tuple[str, ...]

    @property
    def units(self) -> tuple[str, ...]:
        return self.issns

    def __str__(self) -> str:
        return f"{self.title} ({self.key})" if self.title else self.key

    def is_named(self, name: str) -> bool:
        plain = name.replace("-", "").casefold()
        return any(
            plain == (own or "").replace("-", "").casefold() for own in (*self.issns, self.key, self.title)
        )


def issn_pairs(identifiers: Iterable[str]) -> Iterable[tuple[str, str]]:
    issns = sorted(each for each in identifiers if scheme_of(each) == "issn" and each != NO_ISSN)
    return combinations(issns[:8], 2)


def group_journals(
    rows: Sequence[JournalRow], venues: Mapping[str, Venue], pairs: Iterable[tuple[str, str]]
) -> list[Journal]:
    """Rows are one journal when they, or a venue record, share an ISSN.

    `pairs` are ISSNs that some work carries together. One careless deposit can
    state anything, so a pair only joins listed rows, and never two that each have a venue record.
    """
    groups = Groups()
    for row in rows:
        groups.join(
            *row.issns, *(other for issn in row.issns if issn in venues for other in venues[issn].issns)
        )
    for pair in pairs:
        if all(issn in groups for issn in pair) and not all(issn in venues for issn in pair):
            groups.join(*pair)
    members = groups.members()
    named: dict[str, list[JournalRow]] = {}
    for row in rows:
        if row.issns:
            named.setdefault(groups.root(row.issns[0]), []).append(row)
    journals = []
    for root, own in named.items():
        issns = tuple(sorted(members[root]))
        titles = [row.title for row in own] + [venues[issn].title for issn in issns if issn in venues]
        journals.append(Journal(own[0].issns[0], next(filter(None, titles), None), issns))
    return journals
