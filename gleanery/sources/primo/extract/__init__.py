"""Begins a round of a Primo harvest: lists what can be listed, and asks what is new."""

from contextlib import suppress
from itertools import filterfalse

from gleanery import clock
from gleanery.http.errors import RequestError
from gleanery.model.moments import add_days, day_of, days_between
from gleanery.model.outcomes import Absent
from gleanery.model.problems import Report, some_of
from gleanery.sources.primo import gate
from gleanery.sources.primo.answers import answers_of, first_known_id, ids_in_file
from gleanery.sources.primo.api import Primo
from gleanery.sources.primo.extract.slicing import Slicer
from gleanery.sources.primo.progress import PrimoCheckpoint, PrimoState, Round
from gleanery.sources.primo.records import ID_FILE, LONGEST_WINDOW_DAYS, window
from gleanery.store.outcomes import keep_outcomes

_REFRESH_DAYS_AFTER_DRIFT = 3  # a busy view drifts daily, and a refresh reads every record


def harvest(collection: PrimoState, service: Primo, report: Report, *, force: bool) -> None:
    with collection.listing.saving():
        _harvest(collection, service, report, force)


def _harvest(collection: PrimoState, service: Primo, report: Report, force: bool) -> None:
    checkpoint = collection.listing.checkpoint(PrimoCheckpoint)
    if checkpoint.details.gap is None and checkpoint.listed_in_full and not checkpoint.cursor:
        gap = gate.gap_of(collection, checkpoint)
        checkpoint.details.gap = min(0, gap) if checkpoint.details.is_proven else gap
        collection.listing.stage(**checkpoint.progress)
    days = collection.settings.refresh_days
    if gate.has_drifted(collection, checkpoint):
        days = min(days, _REFRESH_DAYS_AFTER_DRIFT)
    must_refresh = force or (
        not (checkpoint.cursor and checkpoint.cursor.is_refresh)
        and (bool(checkpoint.details.refusal) or collection.is_due(checkpoint.listed_in_full, days))
    )
    if must_refresh or collection.is_due(checkpoint.checked) or gate.is_short(collection, checkpoint):
        _Harvest(collection, service, report, checkpoint).run(must_refresh)
    gate.conclude(collection, report, is_last_word=False)


class _Harvest:
    def __init__(
        self, collection: PrimoState, service: Primo, report: Report, checkpoint: PrimoCheckpoint
    ) -> None:
        self._collection = collection
        self._service = service
        self._report = report
        self._checkpoint = checkpoint
        self._has_failed = False

    def run(self, must_refresh: bool) -> None:
        collection, checkpoint = self._collection, self._checkpoint
        if collection.settings.known_ids:
            collection.session.keep(collection.source, [(ID_FILE, self._service.id_file())])
        if must_refresh and (first := first_known_id(collection)):
            with suppress(RequestError):  # a refusal here stops the source; any other fault can wait
                self._service.find_one(first)
        total = self._service.count(collection.settings.query)
        fits = total < collection.settings.reach
        current = self._open_round(total, must_refresh, fits)
        is_listed_now = fits or not current.is_listed or checkpoint.details.has_listing_failed
        is_resumed = is_listed_now and self._list(current, total)
        if is_listed_now and current.is_proven:
            # A listing that was resumed says nothing of what came after it began.
            now = self._service.client.at_source(clock.now())
            current.discovered = day_of(
                now if fits else min(now, checkpoint.details.listing_began or current.began)
            )
        if is_resumed or not (is_listed_now and current.is_proven):
            self._discover(current)
        current.is_ready = True
        checkpoint.checked = None if self._has_failed else clock.now()
        collection.listing.stage(**checkpoint.progress)

    def _open_round(self, total: int, must_refresh: bool, fits: bool) -> Round:
        checkpoint, now = self._checkpoint, clock.now()
        current, sequence = checkpoint.cursor, self._collection.session.ledger.next_sequence()
        if must_refresh or fits:
            # A view that fits is read afresh, unless lookups that it called for are still under way.
            if must_refresh or not current or not current.is_refresh:
                current = Round(sequence, now, is_refresh=True)
                checkpoint.details.listing_sequence = sequence
                checkpoint.details.listing_began = self._service.client.at_source(now)
        elif not current:
            is_listed = not gate.is_short(self._collection, checkpoint)
            current = Round(sequence, now, False, is_listed, is_proven=checkpoint.details.is_proven)
        current.is_ready = False
        checkpoint.cursor, checkpoint.checked = current, None
        checkpoint.details.rows, checkpoint.details.refusal = total, None
        self._collection.listing.stage(**checkpoint.progress)
        return current

    def _list(self, current: Round, total: int) -> bool:
        """List the view, and return whether slices that an earlier run had read were left out."""
        checkpoint, is_first_try = self._checkpoint, current.is_refresh and not current.is_listed
        slicer = Slicer(self._collection, self._service, since=checkpoint.details.listing_sequence)
        sliced = slicer.list_all(total)
        self._report.counts[f"records listed in {self._collection.name}"] += len(slicer.ids)
        current.is_listed, current.is_proven = True, sliced.is_whole
        checkpoint.details.spare_rows = sliced.spare_rows
        checkpoint.details.has_listing_failed = bool(slicer.errors) or (
            not sliced.is_whole and (is_first_try or slicer.has_stumbled or self._has_moved(total))
        )
        checkpoint.details.nameless = len(set(slicer.broken))
        if sliced.is_whole and total < self._collection.settings.reach:
            checkpoint.details.rows = slicer.last_total
        self._collection.listing.stage(**checkpoint.progress)
        if total >= self._collection.settings.reach:  # too long a listing to repeat after a kill
            self._collection.listing.save()
        self._name_broken(slicer)
        if current.is_refresh and sliced.is_whole and slicer.ids:
            self._deny_those_that_left(current, min(slicer.ids))
        if slicer.errors:
            self._fail("listing", f"part of the view could not be listed ({slicer.errors[0]})")
        return slicer.has_skipped

    def _deny_those_that_left(self, current: Round, listed_id: str) -> None:
        """Mark as absent the held records that a proven listing lacks, and that the query then denies one by one.

        The query must first find `listed_id`, or an empty answer might only mean that the tenant takes no such query.
        """
        collection = self._collection
        if (supplied := ids_in_file(collection)) is None:
            return
        unlisted = set(answers_of(collection, current).waiting).difference(supplied)
        with suppress(RequestError):  # the rest are looked up by their ids alone
            if unlisted and self._service.is_in_query(listed_id):
                for key in filterfalse(self._service.is_in_query, sorted(unlisted)):
                    keep_outcomes(collection.session, collection.source, [Absent(key)])

    def _has_moved(self, total: int) -> bool:
        """Say whether the view's total may have changed while it was listed."""
        with suppress(RequestError):
            return self._service.count(self._collection.settings.query) != total
        return True

    def _discover(self, current: Round) -> None:
        last = current.discovered or self._checkpoint.through
        today = day_of(self._service.client.at_source(clock.now()))
        days = days_between(last, today) if last else None
        if last and days and days > LONGEST_WINDOW_DAYS:
            current.is_proven = False
            first = (self._checkpoint.details.undiscovered or (last,))[0]
            self._checkpoint.details.undiscovered = first, add_days(today, -LONGEST_WINDOW_DAYS)
        facet = f"facet_newrecords,include,{window(None if current.is_refresh else days)}"
        slicer = Slicer(self._collection, self._service, facet=facet)
        try:
            total = self._service.count(self._collection.settings.query, facet)
        except RequestError as error:
            self._fail("discovery", f"discovery of new records failed ({error})")
            return
        sliced = slicer.list_all(total)
        self._name_broken(slicer)
        if sliced.is_whole and not slicer.is_full_at_ceiling:
            current.discovered = today
            return
        cause = "a page at the ceiling was full" if slicer.is_full_at_ceiling else "the pages do not add up"
        self._fail(
            "discovery", f"discovery of {total:,} new records is incomplete ({(*slicer.errors, cause)[0]})"
        )

    def _name_broken(self, slicer: Slicer) -> None:
        if broken := list(dict.fromkeys(slicer.broken)):
            self._report.counts[f"without an id in {self._collection.name}"] += len(broken)
            self._report.remarks.append(f"{self._collection.name}: no usable record id in {some_of(broken)}.")

    def _fail(self, what: str, message: str) -> None:
        self._has_failed = True
        name = self._collection.name
        self._report.failure(f"{what}:{name}", f"{name}: {message}. The next run asks again.")
