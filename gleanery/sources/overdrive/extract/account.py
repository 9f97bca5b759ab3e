"""One account's harvest: a full walk when that is due, and otherwise the feed."""

from msgspec import Struct
from msgspec.structs import replace

from gleanery import clock
from gleanery.http.batches import look_up
from gleanery.http.errors import RequestError
from gleanery.model.checkpoint import Checkpoint, Completeness
from gleanery.model.outcomes import Absent, Failed, Found
from gleanery.model.problems import Report, some_of
from gleanery.sources.overdrive.api import OverDriveApi
from gleanery.sources.overdrive.copies import read_availability
from gleanery.sources.overdrive.extract.feed import read_feed
from gleanery.sources.overdrive.extract.ingestion import Ingestion
from gleanery.sources.overdrive.keys import AVAILABILITY, Key
from gleanery.sources.overdrive.settings import OverDrive
from gleanery.sources.overdrive.walk import Cursor, End, reap
from gleanery.store.collection_state import CollectionState
from gleanery.store.listing_state import Progress
from gleanery.store.outcomes import keep_outcomes


class Details(Struct, frozen=True, omit_defaults=True):
    # While no walk completes, the start of the first that tried: later ones hydrate nothing twice.
    trying: str | None = None
    trying_sequence: int = 0
    walk_sequence: int = 0  # at which the last complete walk began
    distinct: int = 0  # ids that the cursor's walk has seen
    broken: tuple[str, ...] = ()
    is_behind: bool = False
    is_recount: bool = False  # the walk under way was called for by the total, and hydrates only what is new
    surplus: int = 0  # what the list's total should be, less the titles ever listed
    unlisted: int = 0  # titles that the last walk's total counted, and its pages lacked
    is_estimate: bool = False  # two walks in a row lacked that many
    is_empty: bool = False  # the last walk listed nothing, while titles are held


# `through` is the start of the last complete run, and `listed_in_full` the start of the last complete walk.
OverDriveCheckpoint = Checkpoint[Cursor, Details]


class Account:
    def __init__(
        self, collection: CollectionState[OverDrive], service: OverDriveApi, report: Report, force: bool
    ) -> None:
        self._collection = collection
        self._service = service
        self._report = report
        self._force = force
        self._progress = Progress(collection.listing, OverDriveCheckpoint)
        checkpoint = self._checkpoint
        self._is_walk_due = (
            force
            or bool(checkpoint.details.trying)
            or collection.is_due(checkpoint.listed_in_full, collection.settings.walk_days)
        )
        self.is_due = (
            force
            or bool(checkpoint.details.trying)
            or checkpoint.details.is_behind
            or collection.is_due(checkpoint.through)
        )
        self._unconfirmed: list[Failed] = []
        self._opening = Cursor("")  # says when the walk began, which may be in an earlier run

    @property
    def _checkpoint(self) -> OverDriveCheckpoint:
        return self._progress.checkpoint

    def harvest(self) -> None:
        with self._collection.listing.saving():
            self._harvest_if_due()

    def _harvest_if_due(self) -> None:
        if self.is_due:
            try:
                self._harvest()
            except RequestError as error:
                self._fail("request", f"OverDrive did not answer ({error})")
        if not self._checkpoint.details.trying:  # a walk that is not whole has saved its own completeness
            self._save_completeness()

    def _harvest(self) -> None:
        if self._is_walk_due or not self._checkpoint.through:
            # A walk that an earlier run began knows nothing of what was added since.
            was_begun = bool(self._checkpoint.cursor)
            self._walk()
            if not was_begun or self._checkpoint.details.trying:
                return
        if not (since := self._checkpoint.through):
            return
        started = clock.now()
        self._progress.stage(is_behind=True)
        if not self._follow_feed(since):
            return
        total = self._service.count(self._collection.part)
        drift = total - self._collection.listing.count_known() - self._checkpoint.details.surplus
        self._progress.stage(through=self._service.client.at_source(started), is_behind=bool(drift))
        if drift:
            self._collection.listing.save_completeness(
                Completeness.UNPROVEN, self._collection.listing.count_present() + drift if drift > 0 else 0
            )
            self._progress.save(
                trying=self._checkpoint.listed_in_full,
                trying_sequence=self._checkpoint.details.walk_sequence,
                is_recount=True,
            )
            self._walk()
        elif self._checkpoint.details.unlisted and not self._checkpoint.details.is_estimate:
            self._progress.stage(unlisted=0)  # the unlisted titles were removed during the walk

    def _save_completeness(self) -> None:
        collection, checkpoint = self._collection, self._checkpoint
        if checkpoint.details.is_behind or not checkpoint.listed_in_full:
            collection.listing.save_completeness(Completeness.UNPROVEN)
        elif checkpoint.details.unlisted or checkpoint.details.is_empty:
            held = collection.listing.count_present()
            cause = f"counts {checkpoint.details.unlisted:,} more titles than it lists"
            if checkpoint.details.is_empty:
                cause = f"lists nothing, while {held:,} of its titles are held"
            self._report.doubt(f"gap:{collection.name}", f"{collection.name}: OverDrive {cause}.")
            collection.listing.save_completeness(Completeness.COUNTED, held + checkpoint.details.unlisted)
        else:
            collection.listing.save_completeness(Completeness.WHOLE)

    def _follow_feed(self, since: str) -> bool:
        ingestion = Ingestion(self._collection, self._report)
        try:
            total = read_feed(self._service, self._collection.part, since, ingestion)
        except RequestError as error:
            self._fail("feed", f"the update feed broke off ({error})")
            return False
        if len(ingestion.seen) < total:
            self._fall_short("feed", "changed titles", total, ingestion)
        return len(ingestion.seen) >= total

    def _walk(self) -> None:
        collection, ingestion, has_changes = self._collection, Ingestion(self._collection, self._report), True
        end = None if self._force else self._resume(ingestion)
        if end is None or not end.is_whole(len(ingestion.seen)):
            # Titles that an earlier attempt hydrated are not hydrated again, unless the feed names them.
            tried = None if self._force else self._checkpoint.details.trying
            has_changes = not tried or self._follow_feed(self._checkpoint.through or tried)
            ingestion, started = Ingestion(collection, self._report), clock.now()
            if not self._checkpoint.details.trying:
                collection.listing.save_completeness(Completeness.UNPROVEN)
            sequence = self._checkpoint.details.trying_sequence if tried else ingestion.began
            self._progress.save(trying=tried or started, trying_sequence=sequence, cursor=None)
            end = self._page_from(Cursor(started, ingestion.began), ingestion, is_resumable=has_changes)
        self._conclude(end, ingestion, has_changes)

    def _resume(self, ingestion: Ingestion) -> End | None:
        if not (cursor := self._checkpoint.cursor):
            return None
        ingestion.recall(cursor.sequence)
        ingestion.broken.update(self._checkpoint.details.broken)
        if len(ingestion.seen) < self._checkpoint.details.distinct:  # some of its ids were lost
            return None
        return self._page_from(cursor, ingestion, is_resumable=True)

    def _page_from(self, cursor: Cursor, ingestion: Ingestion, *, is_resumable: bool) -> End:
        while True:
            listing = self._service.page(self._collection.part, cursor.offset)
            if cursor.phase == "opening":  # the reply has told OverDrive's time, from which the feed is asked
                cursor = replace(cursor, started=self._service.client.at_source(cursor.started))
                self._progress.stage(
                    trying=min(self._checkpoint.details.trying or cursor.started, cursor.started)
                )
            self._opening = cursor
            ingestion.keep(listing.products, self._checkpoint.details.trying_sequence)
            if isinstance(step := cursor.after(listing.page), End):
                return step
            cursor = step
            self._collection.listing.save_completeness(Completeness.UNPROVEN, cursor.total)
            if is_resumable:
                self._progress.save(
                    cursor=cursor, distinct=len(ingestion.seen), broken=tuple(sorted(ingestion.broken)[:20])
                )

    def _conclude(self, end: End, ingestion: Ingestion, has_changes: bool) -> None:
        collection, listed = self._collection, len(ingestion.seen)
        if not end.is_whole(listed) or ingestion.broken:
            self._progress.save(cursor=None)
            weeded = listed - len(collection.listing.present(ingestion.seen))
            collection.listing.save_completeness(Completeness.UNPROVEN, end.total - weeded)
            if end.fault:
                self._fail("walk", f"{end.fault}, after {listed:,} of {end.total:,} titles")
            else:
                self._fall_short("walk", "titles", end.total, ingestion)
            return
        gone = reap(end, collection.listing.present(), ingestion.seen, self._without_copies)
        self._report.counts[f"reaped in {collection.name}"] += collection.listing.remove(gone)
        if self._unconfirmed:
            titles = some_of([Key.parse(each.key).title for each in self._unconfirmed])
            reason = self._unconfirmed[0].reason
            self._fail("reap", f"OverDrive no longer lists {titles}, and did not confirm it ({reason})")
        if self._unconfirmed or not has_changes:
            collection.listing.save_completeness(Completeness.UNPROVEN)
            self._progress.save(cursor=None)
            return
        before, started = self._checkpoint, self._opening.started
        is_recount = before.details.is_recount and not self._force
        unlisted = (
            max(0, min(end.total, self._service.count(collection.part)) - listed) if listed < end.total else 0
        )
        is_estimate = bool(unlisted) and unlisted == before.details.unlisted
        self._progress.save(
            through=started,
            listed_in_full=before.listed_in_full if is_recount else started,
            cursor=None,
            details=Details(
                walk_sequence=before.details.walk_sequence if is_recount else self._opening.sequence,
                surplus=listed + unlisted * is_estimate - collection.listing.count_known(),
                unlisted=unlisted,
                is_estimate=is_estimate,
                is_empty=not listed and bool(collection.listing.count_present()),
            ),
        )

    def _without_copies(self, titles: list[str]) -> list[str]:
        collection, size, gone = self._collection, self._service.batch_size, []
        keys = [str(Key(title, AVAILABILITY, collection.part)) for title in titles]
        for at in range(0, len(keys), size):
            for outcomes in look_up(self._service, keys[at : at + size]):
                keep_outcomes(collection.session, collection.source, outcomes)
                for outcome in outcomes:
                    match outcome:
                        case Absent(key):
                            gone.append(key)
                        case Found(key, body) if availability := read_availability(body):
                            gone += [key] if availability.has_none_for(collection.part) else []
                        case Found(key):
                            self._unconfirmed.append(Failed(key, "its availability cannot be read"))
                        case Failed():
                            self._unconfirmed.append(outcome)
        if kept := len(keys) - len(gone) - len(self._unconfirmed):
            self._report.remarks.append(
                f"{collection.name}: {kept:,} no longer listed still have copies, and stay."
            )
        return [Key.parse(key).title for key in gone]

    def _fail(self, what: str, cause: str) -> None:
        name = self._collection.name
        self._report.failure(
            f"harvest:{name}:{what}", f"{name}: {cause}. What did arrive is kept; the next run asks again."
        )

    def _fall_short(self, what: str, things: str, total: int, ingestion: Ingestion) -> None:
        name, listed, broken = self._collection.name, len(ingestion.seen), sorted(ingestion.broken)
        without_id = f" {len(broken):,} more had no usable id: {some_of(broken)}." if broken else ""
        self._report.shortfall(
            f"harvest:{name}:{what}:short",
            f"{name}: OverDrive promised {total:,} {things} and listed {listed:,}.{without_id} "
            "What did arrive is kept; the next run asks again.",
            max(total - listed, len(broken)),
        )
