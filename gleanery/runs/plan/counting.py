"""Asks the sources how many works there are, and subtracts those that are cached."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import ceil
from urllib.parse import quote

from gleanery import clock
from gleanery.http.batches import chunks, share_filters
from gleanery.http.errors import RequestError, SourceStoppedError
from gleanery.model.checkpoint import joint_checkpoint
from gleanery.model.problems import Report, some_of
from gleanery.model.targets import Target
from gleanery.runs.online import Connections
from gleanery.runs.plan.estimate import Work
from gleanery.runs.plan.held import count_held
from gleanery.runs.plan.scopes import count_scope
from gleanery.sources.crossref.api import PAGE_SIZE as CROSSREF_PAGE
from gleanery.sources.openalex.api import PAGE_SIZE as OPENALEX_PAGE
from gleanery.sources.openalex.scopes import OpenAlexScopes
from gleanery.stages.extract.scopes import Scopes
from gleanery.stages.worklist.dois import lookups_of, still_to_ask
from gleanery.store.listing_state import works_checkpoints
from gleanery.store.scope import find_venues, resolve_scope
from gleanery.store.session import Session

_SAMPLED_DOIS = 200


class Counting:
    def __init__(self, session: Session, services: Connections, corpus: sqlite3.Connection) -> None:
        self._session = session
        self._services = services
        self._corpus = corpus
        self._checkpoints = works_checkpoints(session.ledger)
        self._has_crossref, self._has_openalex = (
            name in services.enabled for name in ("crossref", "openalex")
        )
        self.work = Work()

    def run(self) -> None:
        settings, scope = self._session.settings, resolve_scope(self._session)
        journals = [each for each in scope.targets if each.kind == "journal" and each.listing_ids]
        books = [each for each in scope.targets if each.kind == "book"]
        lacking = [each for each in journals if each.index_ids or not self._has_crossref]
        if self._has_crossref:
            for group in (
                *self._groups([each for each in journals if not each.index_ids]),
                *self._groups(books),
            ):
                with self._asking("Crossref", group):
                    lacking += self._at_crossref(group)
        if self._has_openalex:
            for group in self._groups(lacking, "openalex"):
                with self._asking("OpenAlex", group):
                    self._at_openalex(group)
        elif lacking:
            self.work.not_counted.append(f"{some_of(lacking)}: no enabled source has them")
        self.work.not_counted += map(str, self._session.lists.bad_rows)
        self._scopes()
        self._named_dois({doi for dois in scope.dois.values() for doi in dois})
        if settings.is_enabled("openlibrary"):
            asked = self._session.ledger.lookups("openlibrary", (n for book in books for n in book.numbers))
            self.work.isbns = sum(each.is_wanted(clock.now()) for each in asked.values())
        named = {entry.identifier for own in self._session.lists.entries.values() for entry in own}
        if others := named.difference([None], *scope.dois.values()):
            self.work.not_counted.append(f"entries known by a PMID or an ISBN: {len(others):,}")
        if untitled := [each for each in scope.targets if each.kind == "journal" and not each.listing_ids]:
            self.work.not_counted.append(f"{some_of(untitled)}: known by title alone")
        self.work.not_counted += [
            f"collection {name}: its size comes only with its records"
            for name, collection in settings.collections.items()
            if collection.enabled
        ]
        if settings.cited.fetch_top:
            self.work.not_counted.append(f"cited works: up to {settings.cited.fetch_top:,} a day")
        if settings.searches_a_day:
            self.work.not_counted.append(
                f"searches for works without an identifier: up to {settings.searches_a_day:,} works a day"
            )

    def _groups(self, targets: Sequence[Target], source: str = "crossref") -> Iterator[list[Target]]:
        if source in self._services.enabled:
            lister = self._services.crossref if source == "crossref" else self._services.openalex
            # A filter takes values of one kind: numbers, or OpenAlex's ids.
            yield from share_filters(lister, (each for each in targets if not each.index_ids))
            yield from share_filters(lister, (each for each in targets if each.index_ids))

    @contextmanager
    def _asking(self, label: str, group: Sequence[Target | str]) -> Iterator[None]:
        try:
            yield
        except (RequestError, SourceStoppedError) as error:
            self.work.not_counted.append(f"{some_of(group)} at {label}: {error}")
            self.work.has_every_count = False

    def _is_listed(self, target: Target) -> bool:
        checkpoint = joint_checkpoint(self._checkpoints, target.listing_ids)
        return checkpoint is not None and checkpoint.completeness.lacks_nothing

    def _at_crossref(self, group: list[Target]) -> list[Target]:
        """Count the group's works at Crossref, and return the journals that Crossref lacks."""
        crossref, ledger, work = self._services.crossref, self._session.ledger, self.work
        listing_ids, is_journal = _listing_ids(group), group[0].kind == "journal"
        first_year = group[0].first_year(self._session.settings.from_year)
        survey = None
        if is_journal and len(group) > 1:
            with suppress(RequestError):  # a mirror may lack this facet
                survey = crossref.survey(listing_ids, by_issn=True)
        total, years, issns = survey or crossref.survey(listing_ids, by_issn=False)
        sizes = {each: max(issns.get(listing_id, 0) for listing_id in each.listing_ids) for each in group}
        if is_journal and (unseen := [each for each in group if not sizes[each]]):
            sizes |= self._sizes(unseen, total if unseen == group else None)
        in_scope = total - sum(count for year, count in years.items() if year < first_year)
        cached, answered = count_held(ledger, self._corpus, listing_ids, first_year)
        work.in_scope += in_scope
        work.cached += min(cached, in_scope)
        work.crossref_records += max(0, in_scope - cached)
        work.crossref_in_groups += max(0, in_scope - cached)
        pages = [sizes[each] // CROSSREF_PAGE + 1 for each in group if not self._is_listed(each)]
        work.crossref_pages += sum(pages)
        work.most_crossref_pages = max([work.most_crossref_pages, *pages])
        if is_journal:
            known = find_venues(ledger, "crossref", set(listing_ids))
            work.crossref_singles += sum(
                known.keys().isdisjoint(each.listing_ids) and not self._is_listed(each) for each in group
            )
        if self._has_openalex and (unasked := max(0, in_scope - answered)):
            # Compare like with like: a filter by year leaves undated works out.
            found = expected = in_scope - (total - sum(years.values()) if first_year else 0)
            if is_journal:
                with suppress(RequestError, SourceStoppedError):  # then OpenAlex is taken to have every work
                    found = sum(
                        self._services.openalex.count_in_journals(_listing_ids(part), first_year)
                        for part in self._groups([each for each in group if sizes[each]], "openalex")
                    )
            work.openalex_dois += unasked
            work.openalex_dois_absent += round(unasked * max(0.0, 1 - found / expected)) if expected else 0
        return [each for each in group if is_journal and not sizes[each]]

    def _sizes(self, journals: list[Target], total: int | None) -> dict[Target, int]:
        """Count each journal's works at Crossref.

        Only a count of zero shows that Crossref lacks a journal, and one shared count of zero shows it for
        all of them.
        """
        crossref = self._services.crossref
        if total is None:
            total = crossref.survey(_listing_ids(journals), by_issn=False)[0]
        if not total or len(journals) == 1:
            return dict.fromkeys(journals, total)
        return {each: crossref.survey(each.listing_ids, by_issn=False)[0] for each in journals}

    def _at_openalex(self, group: list[Target]) -> None:
        openalex, work, listing_ids = self._services.openalex, self.work, _listing_ids(group)
        first_year = self._session.settings.from_year or 0
        total = openalex.count_in_journals(listing_ids)
        in_scope = openalex.count_in_journals(listing_ids, first_year) if first_year and total else total
        cached = min(in_scope, count_held(self._session.ledger, self._corpus, listing_ids, first_year)[0])
        work.in_scope += in_scope
        work.cached += cached
        work.only_at_openalex += in_scope - cached
        # Its listings hold whole records, of every year.
        if unlisted := sum(not (each.index_ids and self._is_listed(each)) for each in group):
            work.openalex_pages += max(
                unlisted, ceil(total * unlisted / len(group) / OPENALEX_PAGE + (unlisted - 1) / 2)
            )
            work.openalex_out_of_scope += total - in_scope
            work.openalex_singles += sum(not each.index_ids for each in group)

    def _scopes(self) -> None:
        openalex, work = self._services.openalex, self.work
        scopes = Scopes(self._session, self._services.deadline, OpenAlexScopes(openalex), Report())
        for scope in self._session.lists.scopes:
            name = f"scope {scope.name}"
            if not self._has_openalex:
                work.not_counted.append(f"{name}: OpenAlex is not enabled")
                continue
            with self._asking("OpenAlex", [name]):
                if listings := scopes.listings_of(scope):
                    work.scopes.append(count_scope(scope, listings, openalex))
                else:
                    work.not_counted.append(f"{name}: one of its keys has no usable identifier")
        work.not_counted += [problem.message for problem in scopes.report.problems]

    def _named_dois(self, dois: set[str]) -> None:
        work, unasked = self.work, []
        work.in_scope += len(dois)
        for doi, lookups in lookups_of(self._session, sorted(dois)):
            asked = dict(still_to_ask(lookups))
            work.crossref_records += "crossref" in asked
            work.openalex_dois += "openalex" in asked
            work.datacite_dois += "datacite" in asked
            work.cached += any(each.is_found for each in lookups.values())
            if "crossref" in asked and "datacite" not in lookups:
                unasked.append(doi)
        with self._asking("Crossref", ["your DOIs"]):
            lacking = round(len(unasked) * self._share_not_at_crossref(unasked))
            work.crossref_singles += lacking  # only a request for it alone shows that a DOI is absent
            work.datacite_dois += lacking if "datacite" in self._services.enabled else 0

    def _share_not_at_crossref(self, dois: list[str]) -> float:
        """Count an even sample of sorted DOIs at Crossref, so that each prefix has its share of the sample."""
        crossref = self._services.crossref
        sample = [doi for doi in dois[:: ceil(len(dois) / _SAMPLED_DOIS) or 1] if crossref.batch_kind(doi)]
        parts = chunks(
            sample,
            lambda doi: len(quote(f",doi:{doi}", safe="")),
            crossref.batch_size,
            crossref.batch_bytes,
            bool,
        )
        return max(0.0, 1 - sum(map(crossref.count_dois, parts)) / len(sample)) if sample else 0.0


def _listing_ids(targets: Sequence[Target]) -> list[str]:
    return [listing_id for target in targets for listing_id in target.listing_ids]
