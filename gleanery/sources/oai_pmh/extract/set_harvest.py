"""Harvests one set: chooses the list to ask for, judges whether it was whole, and moves the checkpoint."""

from collections.abc import Iterator

from msgspec.structs import replace

from gleanery import clock
from gleanery.http.errors import RequestError
from gleanery.model.checkpoint import Completeness
from gleanery.model.problems import Report, some_of
from gleanery.model.retries import RELIST_DAYS
from gleanery.sources.oai_pmh.api import BrokenPageError, Repository
from gleanery.sources.oai_pmh.extract import absence, windows
from gleanery.sources.oai_pmh.extract.chain import Chains, DatesRefusedError
from gleanery.sources.oai_pmh.extract.sets import HarvestedSet
from gleanery.sources.oai_pmh.formats import lack_of_sheet
from gleanery.sources.oai_pmh.listing import Chain, Cursor, Details, OaiCheckpoint, next_from
from gleanery.sources.oai_pmh.pages import HEADERS, RECORDS, Page
from gleanery.store.listing_state import Progress

_RELIST_DAYS_UNWATCHED = 7  # where deletions or the total cannot be relied on


class SetHarvest:
    """The harvest of one set, or of the whole repository."""

    def __init__(self, own: HarvestedSet, service: Repository, report: Report) -> None:
        self.set = own
        self.has_listed = False  # in full, in this run
        self.also_lost_by: set[str] = set()  # the other sets of the records that this run found gone
        self._collection = collection = own.collection
        self._next_sequence = collection.session.ledger.next_sequence
        self._service = service
        self._report = report
        self._progress = Progress(collection.listing, OaiCheckpoint)
        self._chains = Chains(
            own, service, report, lambda cursor: self._progress.save(cursor=cursor), self._inspect
        )

    @property
    def checkpoint(self) -> OaiCheckpoint:
        return self._progress.checkpoint

    @property
    def details(self) -> Details:
        return self.checkpoint.details

    @property
    def is_due(self) -> bool:
        details = self.details
        return bool(
            details.needs_listing or details.unconfirmed or self._collection.is_due(self.checkpoint.checked)
        )

    @property
    def _through(self) -> str:
        return self.checkpoint.through or ""

    def harvest(self, force: bool) -> None:
        """List the set in full at first and on a schedule, and otherwise list what changed."""
        self._progress.stage(checked=None, **({"cursor": None} if force else {}))
        # A run that is killed from here on leaves the set unproven.
        self._collection.listing.stage(completeness=Completeness.UNPROVEN, total=0)
        identity = self._service.identify()
        if identity.text("granularity") == "YYYY-MM-DDThh:mm:ssZ":
            self._chains.date_width = windows.SECONDS
        # A record may be deposited between the changes and the count, so a drift is looked at twice.
        for _ in range(2):
            chain = self._follow(self._choose_list(identity, force))
            if chain.cursor.since is None:
                self._conclude_full(chain)
                self._list_changes_since(identity, chain)
                return
            if not self._conclude_changes(chain):
                return
            if not (self.details.needs_listing or self._has_drifted()):
                self._progress.stage(checked=clock.now())
                return
        self._conclude_full(
            chain := self._follow(Cursor(HEADERS, None, self._next_sequence())), has_drifted=True
        )
        self._list_changes_since(identity, chain)

    def list_again(self) -> None:
        self._progress.save(is_listing=True, checked=None)
        self.harvest(force=False)

    def _list_changes_since(self, identity: Page, full: Chain) -> None:
        """List what changed after a full list that had no total, since that list may have lost its newest records."""
        if self.checkpoint.checked and self.details.unconfirmed:
            since = next_from(self._through, identity.text("granularity"))
            try:
                self._conclude_changes(self._list(Cursor(HEADERS, since, self._next_sequence())))
            except DatesRefusedError:
                self._progress.stage(cursor=None, through=full.cursor.opened, unconfirmed="")

    def _follow(self, cursor: Cursor) -> Chain:
        """Follow a list to its end, or the full list of headers if the repository refuses dates."""
        if cursor.since is None:
            self._progress.save(is_listing=True)
        try:
            return self._list(cursor)
        except DatesRefusedError:
            return self._follow(Cursor(HEADERS, None, self._next_sequence()))

    def _inspect(self, page: Page, total: int | None) -> None:
        """Note the total, and any old record that the lists so far have left out."""
        through = self.details.opened or self._through
        old = {
            each.id
            for each, _ in page.items
            if not through or each.datestamp < through[: len(each.datestamp)]
        }
        self._progress.stage(
            stated=total or self.details.stated,
            is_comparable=self.details.is_comparable and len(self._collection.listing.known(old)) == len(old),
        )

    def _has_drifted(self) -> bool:
        """Compare the repository's total with what is known, at the cost of one request."""
        before = self.details
        if before.stated is None and not before.is_counted:
            return False
        page = self._chains.first_of_all()
        self._inspect(page, page.promised)
        total = page.promised or (None if page.token else len(page.items))
        if total is None or (before.is_comparable and not self.details.is_comparable):
            return True
        return before.is_drift(total, self.set.count_known())

    def _conclude_changes(self, chain: Chain) -> bool:
        """Move the checkpoint past a list of changes if it was whole, and return whether it was."""
        if chain.is_short():
            self._progress.stage(cursor=None, gap=chain.gap)
            self._report_short(chain, "changes")
            return False
        gap = 0 if self.details.is_counted else self.details.gap
        through, unconfirmed = chain.cursor.opened, ""
        if chain.may_be_cut:
            # The list may have ended early, so `through` passes only what two lists have covered.
            through, unconfirmed = self.details.unconfirmed or self._through, through
        self._progress.stage(cursor=None, through=through, unconfirmed=unconfirmed, gap=gap)
        return True

    def _conclude_full(self, chain: Chain, *, has_drifted: bool = False) -> None:
        """Judge a full list. If it is whole, settle the records that it left out and move the checkpoint."""
        before = self.details
        self.has_listed = True
        agrees = before.agrees_with(chain)
        self._progress.stage(
            cursor=None, has_ended=True, gap=chain.gap, stated=chain.total, is_comparable=True
        )
        if chain.is_short(is_confirmed=agrees):
            self._progress.stage(is_confirmed=False, opened=chain.cursor.opened)
            self._report_short(chain, "records")
            return
        present = self.set.count_present()
        if (slipped := self._settle_unlisted(chain)) is None:
            return
        now = clock.now()
        is_confirmed = agrees and slipped <= before.slipped
        is_unexplained = is_confirmed and not chain.is_counted and self.set.count_present() == present
        has_moved = has_drifted or before.is_total_erratic or chain.gap != before.gap
        waits = chain.may_be_cut and "1000" < self._through <= chain.cursor.opened
        self._progress.stage(
            through=self._through if waits else chain.cursor.opened,
            opened="",
            unconfirmed=self._through if waits else "",
            checked=now,
            listed_in_full=now,
            is_listing=False,
            is_counted=chain.is_counted,
            is_confirmed=is_confirmed,
            is_total_erratic=is_unexplained and has_moved and chain.cursor.promised is not None,
            slipped=slipped,
            surplus=(chain.total or 0) - self.set.count_known(),
        )

    def _report_short(self, chain: Chain, things: str) -> None:
        cursor, listed = chain.cursor, len(chain.seen)
        what = f"promised {listed + chain.gap:,} {things} and listed {listed:,} that can be identified"
        if cursor.unfinished:
            what = what if chain.tally.shortfall else f"listed {listed:,} {things}"
            what += f". Its tokens die before the end of {cursor.unfinished}"
        self._fall_short(f"the repository {what}. Those listed are kept", chain.gap)

    def _choose_list(self, identity: Page, force: bool) -> Cursor:
        """Choose the interrupted list, a full list of records or of headers, or a list of changes."""
        details, days = self.details, self._collection.settings.relist_days
        if self.checkpoint.cursor:
            return self.checkpoint.cursor
        if force or not details.has_ended:
            self._require_format()
            return Cursor(RECORDS, None, self._next_sequence())
        if days is None:
            is_watched = details.is_counted and identity.text("deletedRecord") == "persistent"
            days = RELIST_DAYS if is_watched else _RELIST_DAYS_UNWATCHED
        # A checkpoint ahead of the repository's clock would hide every change until then.
        if (
            details.needs_listing
            or self._collection.is_due(self.checkpoint.listed_in_full, days)
            or not "1000" < self._through <= identity.answered
        ):
            return Cursor(HEADERS, None, self._next_sequence())
        return Cursor(RECORDS, next_from(self._through, identity.text("granularity")), self._next_sequence())

    def _require_format(self) -> None:
        if (prefix := self._collection.settings.metadata_prefix) == "oai_dc":  # every repository has it
            return
        formats = self._service.formats()
        if prefix not in formats:
            raise RequestError(
                f"the repository has no metadata_prefix {prefix!r}, only {some_of(list(formats), 20)}"
            )
        folder = self._collection.session.workspace.rules
        self._report.remarks += lack_of_sheet(folder, self._collection.name, formats[prefix])

    def _list(self, cursor: Cursor) -> Chain:
        """Follow a list, and try the other verb if a page is broken or the list is short.

        Headers get round a record that breaks its page or is left out of it; `fetch` then asks by id.
        """
        other = HEADERS if cursor.verb == RECORDS else RECORDS
        try:
            chain = self._chains.follow(cursor)
        except BrokenPageError as error:
            self._report.remarks.append(f"{self._collection.name}: {error}. Trying {other}.")
            stated = (
                self.details.stated if cursor.since is None and not self.checkpoint.listed_in_full else None
            )
            return self._chains.follow(Cursor(other, cursor.since, self._next_sequence(), promised=stated))
        if chain.gap and other == HEADERS and not chain.cursor.unfinished:
            self._progress.stage(cursor=None)
            try:
                second = self._chains.follow(Cursor(HEADERS, cursor.since, self._next_sequence()))
            except RequestError:
                return chain
            if len(second.seen) < len(chain.seen):
                return chain
            # A second list that states a smaller total, or none, does not excuse the first.
            promised = max(len(chain.seen) + chain.gap, second.cursor.promised or 0)
            return Chain(replace(second.cursor, promised=promised), second.seen)
        return chain

    def _settle_unlisted(self, chain: Chain) -> int | None:
        """Ask for each unlisted record by id. Return how many still exist, or None if any is unsettled."""
        collection, service = self._collection, self._service
        if not chain.seen and self.set.spec:
            self._progress.stage(has_ended=self.checkpoint.listed_in_full is not None)
            absence.require_set(service, self.set.spec)
        keys, unsettled = absence.unlisted(self.set, chain), []
        # FOLIO denies everything while its back end is down.
        if not chain.seen and not all(map(self.set.others_of, collection.listing.entries(keys).values())):
            self._fall_short(
                f"the repository lists nothing, while {len(keys):,} of its records are held", len(keys)
            )
            return None
        slipped = 0
        for key in keys:
            try:
                fate = absence.settle(self.set, service, self._chains, chain, key)
                if fate is absence.Fate.GONE:
                    self.also_lost_by |= self.set.others_of(collection.listing.entries([key]).get(key))
                    self._report.counts[f"gone from {collection.name}"] += collection.listing.remove([key])
                slipped += fate is absence.Fate.SLIPPED
            except RequestError:
                unsettled.append(key)
        if unsettled:
            self._fall_short(f"{some_of(unsettled)} left the list, and asking by id failed", len(unsettled))
        return None if unsettled else slipped

    def _fall_short(self, what: str, size: int) -> None:
        message = (
            f"{self.set.label}: {what}. Nothing is marked gone without proof, and the next run lists again."
        )
        self._report.shortfall(f"listing:{self.set.key}", message, size)

    def total(self) -> int:
        """Give the number of records that the set should have, or 0 if none is known to be lacking."""
        details = self.details
        cursor, total = self.checkpoint.cursor, 0
        if cursor and cursor.since is None and not details.has_ended:
            total = cursor.promised or 0
        elif details.is_listing and details.stated:
            lacking = details.stated - self.set.count_known() - min(0, details.surplus)
            total = self.set.count_present() + lacking if lacking > 0 else 0
        elif details.gap:
            total = self.set.count_present() + max(0, details.gap - details.slipped)
        return total

    def doubts(self) -> Iterator[tuple[str, str]]:
        details = self.details
        if self.checkpoint.checked and details.gap:
            yield (
                "gap",
                f"the repository counts {details.gap:,} more than it lists. Its count may be an estimate.",
            )
        elif self.checkpoint.checked and (details.needs_listing or details.unconfirmed):
            yield (
                "unconfirmed",
                "no total vouches for the repository's list. The next run lists again to confirm it.",
            )
