"""One account's harvest: a full walk when that is due, and otherwise the feed."""

from msgspec import Struct
from msgspec.structs import replace

from stages.extract.overdrive.feed import read_feed
from stages.extract.overdrive.intake import Intake
from stages.model.outcomes import Absent, Failed, Found
from stages.model.overdrive.copies import read_availability
from stages.model.overdrive.keys import AVAILABILITY, Key
from stages.model.overdrive.walk import Cursor, End, reap
from stages.model.problems import Report, some_of
from stages.remote.batches import look_up
from stages.remote.errors import RequestError
from stages.remote.overdrive.api import OverDriveApi
from stages.store import clock
from stages.store.collection_settings import OverDrive
from stages.store.outcomes import keep_outcomes
from stages.store.shelf import Shelf


class Progress(Struct, frozen=True, omit_defaults=True):
    since: str | None = None  # the start of the last complete run
    walked: str | None = None  # the start of the last complete walk
    # While no walk completes, the start of the first that tried: later ones hydrate nothing twice.
    trying: str | None = None
    cursor: Cursor | None = None
    distinct: int = 0  # ids that the cursor's walk has seen
    broken: tuple[str, ...] = ()
    is_behind: bool = False


class Account:
    def __init__(self, shelf: Shelf[OverDrive], service: OverDriveApi, report: Report, force: bool) -> None:
        self._shelf = shelf
        self._service = service
        self._report = report
        self._force = force
        self._progress = progress = shelf.bookmark("progress", Progress) or Progress()
        self._is_walk_due = (
            force or bool(progress.trying) or shelf.is_due(progress.walked, shelf.settings.walk_days)
        )
        self.is_due = force or bool(progress.trying) or progress.is_behind or shelf.is_due(progress.since)
        self._unconfirmed: list[Failed] = []
        self._started = ""  # of the walk, which an earlier run may have begun

    def harvest(self) -> None:
        if not self.is_due:
            return
        try:
            needs_feed = True
            if self._is_walk_due or not self._progress.since:
                # A walk that an earlier run began knows nothing of what was added since.
                was_begun = bool(self._progress.cursor)
                self._walk()
                needs_feed = was_begun and not self._progress.trying
            if needs_feed and self._progress.since:
                started = clock.now()
                self._save(is_behind=True)
                if self._follow_feed(self._progress.since):
                    self._save(since=self._service.client.at_source(started), is_behind=False)
        except RequestError as error:
            self._fail("request", f"OverDrive did not answer ({error})")

    def _save(self, **changes: object) -> None:
        self._progress = replace(self._progress, **changes)
        self._shelf.set_bookmark("progress", self._progress)

    def _follow_feed(self, since: str) -> bool:
        intake = Intake(self._shelf, self._report)
        try:
            total = read_feed(self._service, self._shelf.part, since, intake)
        except RequestError as error:
            self._fail("feed", f"the update feed broke off ({error})")
            return False
        if len(intake.seen) < total:
            self._fall_short("feed", "changed titles", total, intake)
        return len(intake.seen) >= total

    def _walk(self) -> None:
        shelf, intake, has_changes = self._shelf, Intake(self._shelf, self._report), True
        end = None if self._force else self._resume(intake)
        if end is None or not end.is_whole(len(intake.seen)):
            # Titles that an earlier attempt hydrated are not hydrated again, unless the feed names them.
            tried = None if self._force else self._progress.trying
            has_changes = not tried or self._follow_feed(self._progress.since or tried)
            intake, started = Intake(shelf, self._report), clock.now()
            self._save(trying=tried or started, cursor=None)
            end = self._page_from(Cursor(started), intake, is_resumable=has_changes)
        self._conclude(end, intake, has_changes)

    def _resume(self, intake: Intake) -> End | None:
        if not (cursor := self._progress.cursor):
            return None
        intake.recall(cursor.started)
        intake.broken.update(self._progress.broken)
        if len(intake.seen) < self._progress.distinct:  # some of its ids were lost
            return None
        return self._page_from(cursor, intake, is_resumable=True)

    def _page_from(self, cursor: Cursor, intake: Intake, *, is_resumable: bool) -> End:
        self._started = cursor.started
        while True:
            listing = self._service.page(self._shelf.part, cursor.offset)
            intake.keep(listing.products, self._progress.trying or cursor.started)
            if isinstance(step := cursor.after(listing.page), End):
                return step
            cursor = step
            self._shelf.take_census("incomplete", cursor.total)
            if is_resumable:
                self._save(cursor=cursor, distinct=len(intake.seen), broken=tuple(sorted(intake.broken)[:20]))

    def _conclude(self, end: End, intake: Intake, has_changes: bool) -> None:
        shelf, listed = self._shelf, len(intake.seen)
        if not end.is_whole(listed) or intake.broken:
            self._save(cursor=None)
            weeded = listed - len(shelf.present(intake.seen))
            shelf.take_census("incomplete", end.total - weeded)
            if end.fault:
                self._fail("walk", f"{end.fault}, after {listed:,} of {end.total:,} titles")
            else:
                self._fall_short("walk", "titles", end.total, intake)
            return
        gone = reap(end, shelf.present(), intake.seen, self._without_copies)
        self._report.counts[f"reaped in {shelf.name}"] += shelf.mark_gone(gone)
        shelf.take_census("complete")
        if self._unconfirmed:
            titles = some_of([Key.parse(each.key).title for each in self._unconfirmed])
            reason = self._unconfirmed[0].reason
            self._fail("reap", f"OverDrive no longer lists {titles}, and did not confirm it ({reason})")
        if self._unconfirmed or not has_changes:
            self._save(cursor=None)
        else:
            started = self._service.client.at_source(self._started)
            self._progress = Progress(since=started, walked=started)
            self._save()

    def _without_copies(self, titles: list[str]) -> list[str]:
        shelf, size, gone = self._shelf, self._service.batch_size, []
        keys = [str(Key(title, AVAILABILITY, shelf.part)) for title in titles]
        for at in range(0, len(keys), size):
            for outcomes in look_up(self._service, keys[at : at + size]):
                keep_outcomes(shelf.session, shelf.source, outcomes)
                for outcome in outcomes:
                    match outcome:
                        case Absent(key):
                            gone.append(key)
                        case Found(key, body) if availability := read_availability(body):
                            gone += [key] if availability.has_none_for(shelf.part) else []
                        case Found(key):
                            self._unconfirmed.append(Failed(key, "its availability cannot be read"))
                        case Failed():
                            self._unconfirmed.append(outcome)
        if kept := len(keys) - len(gone) - len(self._unconfirmed):
            self._report.remarks.append(
                f"{shelf.name}: {kept:,} no longer listed still have copies, and stay."
            )
        return [Key.parse(key).title for key in gone]

    def _fail(self, what: str, cause: str) -> None:
        name = self._shelf.name
        self._report.failure(
            f"harvest:{name}:{what}", f"{name}: {cause}. What did arrive is kept; the next run asks again."
        )

    def _fall_short(self, what: str, things: str, total: int, intake: Intake) -> None:
        name, listed, broken = self._shelf.name, len(intake.seen), sorted(intake.broken)
        without_id = f" {len(broken):,} more had no usable id: {some_of(broken)}." if broken else ""
        self._report.shortfall(
            f"harvest:{name}:{what}:short",
            f"{name}: OverDrive promised {total:,} {things} and listed {listed:,}.{without_id} "
            "What did arrive is kept; the next run asks again.",
            max(total - listed, len(broken)),
        )
