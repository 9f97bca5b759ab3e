"""Harvests an OAI-PMH repository: whole at first and on a schedule, and otherwise what changed."""

from typing import Any

from msgspec.structs import replace

from stages.extract.oai_pmh import absence
from stages.extract.oai_pmh.chain import Chains, DatesRefusedError
from stages.model.oai_pmh.formats import READERS, unreadable
from stages.model.oai_pmh.listing import Cursor, Progress, Tally, next_from
from stages.model.oai_pmh.pages import HEADERS, RECORDS
from stages.model.problems import Report, some_of
from stages.model.retries import RELIST_DAYS
from stages.remote.errors import RequestError
from stages.remote.oai_pmh import BrokenPageError, Repository
from stages.store import clock
from stages.store.collection_settings import OaiPmh
from stages.store.shelf import Shelf

_RELIST_DAYS_WITHOUT_DELETIONS = 7


def harvest(shelf: Shelf[OaiPmh], service: Repository, report: Report, *, force: bool) -> None:
    run = _Harvest(shelf, service, report)
    try:
        if force or shelf.is_due(run.progress.harvested):
            run.harvest(force)
    finally:
        run.take_census()


class _Harvest:
    def __init__(self, shelf: Shelf[OaiPmh], service: Repository, report: Report) -> None:
        self._shelf = shelf
        self._service = service
        self._report = report
        self._chains = Chains(shelf, service, report, lambda cursor: self._save(cursor=cursor))
        self.progress = shelf.bookmark("progress", Progress) or Progress()

    def _save(self, **changes: Any) -> None:
        if (progress := replace(self.progress, **changes)) != self.progress:
            self.progress = progress
            self._shelf.set_bookmark("progress", progress)

    def harvest(self, force: bool) -> None:
        self._save(harvested=None, **({"cursor": None} if force else {}))
        self._shelf.take_census("incomplete")  # what a kill leaves behind
        cursor = self._plan(force)
        try:
            tally = self._list(cursor)
        except DatesRefusedError:
            tally = self._list(Cursor(HEADERS, None, clock.now()))
        is_full = tally.cursor.since is None
        self._save(
            cursor=None, has_ended=True, gap=tally.gap if is_full or tally.is_short else self.progress.gap
        )
        if tally.is_short:
            self._fall_short(
                f"the repository promised {len(tally.seen) + tally.gap:,} {'records' if is_full else 'changes'} "
                f"and listed {len(tally.seen):,} that can be identified. Those are kept",
                tally.gap,
            )
        elif not is_full:
            gap = 0 if self.progress.is_counted else self.progress.gap
            self._save(watermark=tally.cursor.opened, harvested=clock.now(), gap=gap)
        elif self._reap(tally):
            now = clock.now()
            self._save(
                watermark=tally.cursor.opened,
                harvested=now,
                relisted=now,
                is_counted=tally.is_counted,
                strays=absence.count_strays(self._shelf, self._chains),
            )

    def _plan(self, force: bool) -> Cursor:
        identity, progress, days = self._service.identify(), self.progress, self._shelf.settings.relist_days
        if progress.cursor:
            return progress.cursor
        if force or not progress.has_ended:
            self._require_format()
            return Cursor(RECORDS, None, clock.now())
        if days is None:
            days = (
                RELIST_DAYS
                if identity.text("deletedRecord") == "persistent"
                else _RELIST_DAYS_WITHOUT_DELETIONS
            )
        # A watermark ahead of the repository's clock would hide every change until then.
        if (
            self._shelf.is_due(progress.relisted, days)
            or not "1000" < progress.watermark <= identity.answered
        ):
            return Cursor(HEADERS, None, clock.now())
        return Cursor(RECORDS, next_from(progress.watermark, identity.text("granularity")), clock.now())

    def _require_format(self) -> None:
        if (prefix := self._shelf.settings.metadata_prefix) == "oai_dc":  # every repository has it
            return
        formats = self._service.formats()
        if prefix not in formats:
            raise RequestError(
                f"the repository has no metadata_prefix {prefix!r}, only {some_of(list(formats), 20)}"
            )
        if formats[prefix] not in READERS:
            raise RequestError(unreadable(formats[prefix]))

    def _list(self, cursor: Cursor) -> Tally:
        """Headers get round a record that breaks its page or is left out of it; `fetch` then asks by id."""
        other = HEADERS if cursor.verb == RECORDS else RECORDS
        try:
            tally = self._chains.follow(cursor)
        except BrokenPageError as error:
            self._report.remarks.append(f"{self._shelf.name}: {error}. Trying {other}.")
            return self._chains.follow(Cursor(other, cursor.since, clock.now()))
        if tally.gap and other == HEADERS:
            self._save(cursor=None)
            try:
                second = self._chains.follow(Cursor(HEADERS, cursor.since, clock.now()))
            except RequestError:
                return tally
            if len(second.seen) < len(tally.seen):
                return tally
            # A second list that states a smaller total, or none, does not excuse the first.
            promised = max(len(tally.seen) + tally.gap, second.cursor.promised or 0)
            return Tally(replace(second.cursor, promised=promised), second.seen)
        return tally

    def _reap(self, tally: Tally) -> bool:
        """False if some record's absence could not be settled."""
        shelf, service = self._shelf, self._service
        if not tally.seen and shelf.settings.set:
            self._save(has_ended=self.progress.relisted is not None)
            absence.require_set(service, shelf.settings.set)
        keys, unsettled = absence.unlisted(shelf, self._chains, tally), []
        if keys and not tally.seen:  # FOLIO denies everything while its back end is down
            self._fall_short(
                f"the repository lists nothing, while {len(keys):,} of its records are held", len(keys)
            )
            return False
        for key in keys:
            try:
                if absence.has_gone(shelf, service, self._chains, tally, key):
                    self._report.counts[f"gone from {shelf.name}"] += shelf.mark_gone([key])
            except RequestError:
                unsettled.append(key)
        if unsettled:
            self._fall_short(f"{some_of(unsettled)} left the list, and asking by id failed", len(unsettled))
        return not unsettled

    def _fall_short(self, what: str, size: int) -> None:
        name = self._shelf.name
        message = f"{name}: {what}. Nothing is marked gone without proof, and the next run lists again."
        self._report.shortfall(f"listing:{name}", message, size)

    def take_census(self) -> None:
        shelf, progress = self._shelf, self.progress
        for repair, count in self._service.repairs.items():
            self._report.counts[f"replies of {shelf.name} repaired ({repair})"] = count
        cursor, total = progress.cursor, None
        if cursor and cursor.since is None and not progress.has_ended:
            total = cursor.promised
        elif progress.gap:
            total = shelf.count_present() + progress.gap
        proven = "complete" if progress.is_counted and not progress.strays else "unprovable"
        shelf.take_census(proven if progress.harvested else "incomplete", total)
        if progress.strays:
            self._report.notice(
                f"strays:{shelf.name}:{shelf.settings.set or ''}",
                f"{shelf.name}: {progress.strays:,} of its records came from an earlier `set` or `base_url`. "
                "They stay as last seen and are not kept current, so coverage says unprovable. "
                "To leave them behind, give the collection a new name.",
            )
        if progress.harvested and total:
            self._report.notice(
                f"estimate:{shelf.name}",
                f"{shelf.name}: the repository counts {total:,} records and lists {total - progress.gap:,}. "
                "Its count may be an estimate, so coverage says unprovable.",
            )
