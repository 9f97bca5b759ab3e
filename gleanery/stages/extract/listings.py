"""Brings each listing up to date by the cheapest way that still proves it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from gleanery import clock
from gleanery.http.batches import share_filters, split_to_fit
from gleanery.http.deadline import Deadline
from gleanery.http.errors import RequestError, SourceStoppedError
from gleanery.http.threads import run_in_threads
from gleanery.model.checkpoint import Completeness, joint_checkpoint
from gleanery.model.moments import day_of, has_waited
from gleanery.model.problems import Report
from gleanery.model.retries import RELIST_DAYS, RELIST_DAYS_WITHOUT_FEED
from gleanery.model.targets import Target
from gleanery.stages.extract.changes import check_for_changes, check_still_empty
from gleanery.stages.extract.full import FullListing
from gleanery.stages.extract.walk import Lister, Listing, TooLongError
from gleanery.stages.extract.years import ByYear
from gleanery.store.listing_state import ListingState, works_checkpoints
from gleanery.store.progress import progress_bar
from gleanery.store.session import Session


class _Check(NamedTuple):
    """What targets must have in common to share their requests."""

    through: str
    is_empty: bool = False
    has_years: bool = False


class Listings:
    """One source's listings during one run. No target is tried twice."""

    def __init__(
        self, session: Session, deadline: Deadline, source: str, lister: Lister, report: Report
    ) -> None:
        self._session = session
        self._deadline = deadline
        self._source = source
        self._lister = lister
        self._report = report
        self._tried: set[str] = set()
        self._only_counted: set[Target] = set()  # long journals whose turn to be relisted has not come
        self.errors: dict[Target, str] = {}

    def update(self, targets: Sequence[Target], has_time: Callable[[], bool], *, force: bool) -> list[Target]:
        """Check or list each target, and return the targets that there was no time to begin."""
        self._checkpoints = works_checkpoints(self._session.ledger)
        # What failed last time goes last and alone, so that it cannot hold up the rest.
        self._failed = self._session.ledger.failed_keys(self._failures)
        self._is_forced = force
        in_full, to_check = self._sort_out(
            [
                part
                for part in split_to_fit(self._lister, targets)
                if not self._tried.issuperset(part.listing_ids)
            ]
        )
        run_in_threads(
            self._deadline,
            lambda group: in_full.extend(self._check(*group)),
            self._groups(to_check),
            self._lister.client.threads,
        )
        self._checkpoints = works_checkpoints(self._session.ledger)
        in_full.sort(key=lambda target: target.key in self._failed)
        left: list[Target] = []

        def list_if_time(target: Target) -> None:
            if has_time():
                self._list_in_full(target)
                bar.update()
            else:
                left.append(target)

        with progress_bar(
            self._session, f"Listing at {self._lister.client.label}", len(in_full), "lists"
        ) as bar:
            run_in_threads(self._deadline, list_if_time, in_full, self._lister.client.threads)
        return left

    def _sort_out(self, targets: Sequence[Target]) -> tuple[list[Target], list[tuple[_Check, Target]]]:
        """Return the targets to list in full, and the targets to check, each with its kind of check."""
        relist_days = RELIST_DAYS if self._lister.has_change_feed else RELIST_DAYS_WITHOUT_FEED
        in_full, to_check, proven = [], [], []
        for target in targets:
            checkpoint = joint_checkpoint(self._checkpoints, target.listing_ids)
            if self._is_forced or not (
                checkpoint
                and checkpoint.completeness.lacks_nothing
                and checkpoint.through
                and checkpoint.listed_in_full
            ):
                in_full.append(target)
            elif checkpoint.empty_days:
                # Many books are in the catalogue alone and lack nothing, so once a day is enough for books.
                if target.kind == "journal" or checkpoint.through != day_of(clock.now()):
                    to_check.append((_Check("", is_empty=True), target))
            elif has_waited(
                1 if checkpoint.details.is_unconfirmed else relist_days,
                checkpoint.listed_in_full,
                clock.now(),
            ):
                in_full.append(target)
            else:
                proven.append((checkpoint, target))
        proven.sort(key=lambda pair: pair[0].listed_in_full or "")
        verdicts = self._lister.worth_relisting([checkpoint.total for checkpoint, _ in proven])
        for (checkpoint, target), relists in zip(proven, verdicts, strict=True):
            if relists:
                in_full.append(target)
            elif checkpoint.details.is_by_year:
                self._only_counted.add(target)
                in_full.append(target)
            else:
                to_check.append(
                    (_Check(checkpoint.through or "", has_years=checkpoint.details.has_years), target)
                )
        return in_full, to_check

    @property
    def _failures(self) -> str:
        return f"{self._source} listing"

    def _listing(self, target: Target) -> Listing:
        checkpoint = joint_checkpoint(self._checkpoints, target.listing_ids)
        with_records = self._is_forced or not (
            checkpoint and checkpoint.through and not checkpoint.empty_days
        )
        return Listing(
            self._session, self._source, self._lister, target.listing_ids, with_records=with_records
        )

    def _groups(self, to_check: list[tuple[_Check, Target]]) -> Iterator[tuple[_Check, list[Target]]]:
        alike: dict[_Check, list[Target]] = {}
        # In a steady order, so that a group has the same members from day to day.
        for check, target in sorted(to_check, key=lambda pair: (pair[0], pair[1].listing_ids)):
            if target.key not in self._failed:
                alike.setdefault(check, []).append(target)
        for check, targets in alike.items():
            yield from ((check, group) for group in share_filters(self._lister, targets))
        yield from ((check, [target]) for check, target in to_check if target.key in self._failed)

    @contextmanager
    def _trying(self, targets: Sequence[Target]) -> Iterator[None]:
        keys, reasons = [target.key for target in targets], {}
        self._tried.update(listing_id for target in targets for listing_id in target.listing_ids)
        try:
            yield
        except SourceStoppedError as error:
            self.errors.update(dict.fromkeys(targets, str(error)))
            return
        except RequestError as error:
            self.errors.update(dict.fromkeys(targets, str(error)))
            reasons = dict.fromkeys(keys, str(error))
        self._session.ledger.note_failures(self._failures, keys, reasons)

    def _check(self, check: _Check, targets: list[Target]) -> list[Target]:
        """Check the targets together for changes, and return the targets that must be listed afresh."""
        afresh = []
        with self._trying(targets):
            listings = [self._listing(target) for target in targets]
            day, unproven = (
                check_still_empty(listings)
                if check.is_empty
                else check_for_changes(listings, check.through, has_years=check.has_years)
            )
            doubted = {listing_id for listing in unproven for listing_id in listing.listing_ids}
            self._save_check(
                targets, doubted, day, is_counted=not (self._lister.has_change_feed or check.is_empty)
            )
            afresh = [target for target in targets if not doubted.isdisjoint(target.listing_ids)]
            self._tried -= doubted
            self._report.counts["journals or books checked for changes"] += len(targets)
        return afresh

    def _save_check(
        self, targets: Sequence[Target], doubted: set[str], day: str, *, is_counted: bool
    ) -> None:
        """Withdraw the doubted listings, and move the others on to `day` with one line for them all."""
        ledger, now = self._session.ledger, clock.now()
        ListingState(ledger, self._source, sorted(doubted)).save(
            completeness=Completeness.UNPROVEN, checked=now
        )
        completeness = Completeness.COUNTED if is_counted else Completeness.WHOLE
        proven = {
            each: self._checkpoints[each]
            for target in targets
            for each in target.listing_ids
            if each not in doubted
        }
        if any((each.through, each.completeness) != (day, completeness) for each in proven.values()):
            ListingState(ledger, self._source, list(proven)).save_as_group(
                completeness=completeness, through=day, checked=now
            )

    def _list_in_full(self, target: Target) -> None:
        with self._trying([target]):
            listing = self._listing(target)
            if target in self._only_counted:
                _list_by_year(listing, in_full=False)
                self._report.counts["journals or books checked for changes"] += 1
                return
            try:
                FullListing(listing, joint_checkpoint(self._checkpoints, target.listing_ids)).run()
            except TooLongError:
                _list_by_year(listing, in_full=True)
            self._report.counts["journals or books listed in full"] += 1


def _list_by_year(listing: Listing, *, in_full: bool) -> None:
    for listing_id in listing.listing_ids:
        ByYear(replace(listing, listing_ids=(listing_id,)), first_year=0).list_journal(in_full=in_full)
