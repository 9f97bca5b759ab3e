"""Asks what changed in many listings at once, and finds any whose total no longer agrees."""

from collections.abc import Sequence
from dataclasses import replace

from stages.extract.walk import Listing
from stages.model.listing import Window
from stages.model.moments import add_days, day_of
from stages.store import clock


def check_for_changes(listings: Sequence[Listing], through: str) -> tuple[str, list[Listing]]:
    """Returns the day through which the listings are now proven, and those that are not."""
    today = day_of(clock.now())
    if not listings[0].lister.has_change_feed:
        return today, [listing for listing in _disagreeing(listings) if not _top_up(listing)]
    # Overlap by a day: the source indexes a change a little after it stamps it.
    # The end lies well ahead, or a clock that is behind would hide the latest changes.
    window = Window(changed=(add_days(min(through, today), -1), add_days(today, 365)))
    day, unproven = today, []
    waiting = [listings]
    while waiting:
        part = waiting.pop()
        tally = _together(part).walk(window)
        day = min(day, tally.day)
        if tally.is_whole:
            unproven += _disagreeing(part)
        elif len(part) > 1:
            waiting += _halves(part)
        else:
            unproven += part
    return day, unproven


def _top_up(listing: Listing) -> bool:
    """List again only the years that have grown. True if the total then agrees."""
    known, promised = listing.known_by_year(), listing.lister.count_by_year(listing.units)
    grown = [year for year, count in promised.items() if count > known.get(year, 0)]
    return all(listing.walk(Window(year=year)).is_whole for year in grown) and not _disagreeing([listing])


def _agrees(listing: Listing) -> bool:
    lister = listing.lister
    if lister.count(listing.units, Window()) != listing.known_count():
        return False
    # With no feed to show a new work, an old one that left would hide it in the total.
    if lister.has_change_feed:
        return True
    known = listing.known_by_year()
    return all(known.get(year, 0) == count for year, count in lister.count_by_year(listing.units).items())


def _disagreeing(listings: Sequence[Listing]) -> list[Listing]:
    together = _together(listings)
    if _agrees(together):
        return []
    if len(listings) == 1:
        return list(listings)
    return [listing for half in _halves(listings) for listing in _disagreeing(half)]


def _together(listings: Sequence[Listing]) -> Listing:
    units = tuple(unit for listing in listings for unit in listing.units)
    return replace(listings[0], units=units, is_one_thing=len(listings) == 1)


def _halves(listings: Sequence[Listing]) -> list[Sequence[Listing]]:
    return [listings[: len(listings) // 2], listings[len(listings) // 2 :]]
