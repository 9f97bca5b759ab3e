"""Turns counts of works into requests, hours, dollars and bytes."""

from dataclasses import dataclass, field
from math import ceil, inf

from gleanery.model.money import CREDITS_A_DOLLAR
from gleanery.sources.crossref.api import Crossref
from gleanery.sources.openalex.api import OpenAlex
from gleanery.sources.openlibrary.api import MOST_ISBNS, OpenLibrary

CROSSREF_GROUP = 750  # whole records in a request, since a group seldom fills its page
REPLY_SECONDS = 0.8
LOAD_SECONDS = 0.0005  # a record, for all the offline stages, on one slow core
# Bytes a record, measured on recorded works. A work from OpenAlex alone takes both database figures.
CROSSREF_BYTES = {"archive": 810, "database": 5800, "ledger": 510}
OPENALEX_BYTES = {"archive": 2300, "database": 5000, "ledger": 350}


@dataclass(frozen=True)
class ScopeWork:
    """What is left to list of one `[scopes.NAME]` table."""

    name: str
    works: int
    cached: int
    pages: int
    counts: int  # requests that every run repeats before it lists anything
    price: int  # credits for each page or count
    needs_consent: bool


@dataclass
class Work:
    """What is left to do."""

    in_scope: int = 0
    cached: int = 0
    crossref_records: int = 0
    crossref_in_groups: int = 0  # those of the records that are listed, and so come a page at a time
    crossref_pages: int = 0
    most_crossref_pages: int = 0  # of one listing, which come one after another
    crossref_singles: int = 0
    openalex_dois: int = 0  # DOIs to ask OpenAlex about
    openalex_dois_absent: int = 0
    only_at_openalex: int = 0
    openalex_out_of_scope: int = 0
    openalex_pages: int = 0
    openalex_singles: int = 0
    datacite_dois: int = 0
    isbns: int = 0
    scopes: list[ScopeWork] = field(default_factory=list)
    has_every_count: bool = True
    not_counted: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Limits:
    rates: dict[str, float]  # requests a second, at the sources that are enabled
    max_hours: float
    credits_a_day: int
    credits_today: int


@dataclass(frozen=True)
class ScopePlan:
    name: str
    works: int
    usd: float
    days: int | None  # of a whole allowance; None if a day's does not pay for the counts and one page
    needs_consent: bool


@dataclass(frozen=True)
class Plan:
    works_in_scope: int
    works_cached: int
    works: int
    requests: dict[str, int]
    hours: float
    daily_runs: int
    usd: float
    gigabytes: dict[str, float]
    scopes: list[ScopePlan]
    has_every_count: bool  # false if a source failed to give one
    not_counted: list[str]
    assumptions: list[str]
    spent_usd: float  # on the counts


def _plan_scope(scope: ScopeWork, limits: Limits) -> ScopePlan:
    pages_a_day = limits.credits_a_day // scope.price - scope.counts
    days = ceil(scope.pages / pages_a_day) if pages_a_day > 0 else None if scope.pages else 0
    credits = (scope.pages + scope.counts * (days or 0)) * scope.price
    return ScopePlan(scope.name, scope.works, credits / CREDITS_A_DOLLAR, days, scope.needs_consent)


def _at_openalex(work: Work, limits: Limits) -> tuple[int, int, int]:
    """Estimate the requests, credits and daily runs needed at OpenAlex.

    Once a day's budget is spent, DOIs are asked for singly, which is free.
    """
    a_run = max(1, int(limits.max_hours * 3600 * limits.rates.get("openalex", 0)))
    plans = [(each, _plan_scope(each, limits).days) for each in work.scopes if not each.needs_consent]
    # A scope is counted again on each day of its listing.
    paid = [(each.pages + each.counts * days, each.price) for each, days in plans if days]
    pages, unasked, singles = (
        work.openalex_pages + sum(count * price for count, price in paid),  # in credits
        work.openalex_dois,
        work.openalex_singles + work.openalex_dois_absent,
    )
    requests, credits, runs = -sum(count * (price - 1) for count, price in paid), 0, 0
    budget = limits.credits_today
    while unasked or singles or (pages and limits.credits_a_day):
        listed = min(pages, budget, a_run)
        batches = min(ceil(unasked / OpenAlex.batch_size), min(budget, a_run) - listed)
        pages, unasked = pages - listed, max(0, unasked - batches * OpenAlex.batch_size)
        alone = min(unasked, a_run - listed - batches)
        other = min(singles, a_run - listed - batches - alone)
        unasked, singles = unasked - alone, singles - other
        requests, credits = requests + listed + batches + alone + other, credits + listed + batches
        runs, budget = runs + 1, limits.credits_a_day
    return requests, credits, runs


def estimate(work: Work, limits: Limits, spent_credits: int) -> Plan:
    rates = limits.rates
    # A work that only OpenAlex lists is asked for at Crossref too: in a batch, and then alone.
    doubted = work.only_at_openalex if "crossref lists" in rates else 0
    scopes = [each for each in work.scopes if not each.needs_consent]
    in_scopes = sum(each.works - each.cached for each in scopes)
    from_crossref = work.crossref_records + (in_scopes if "crossref lists" in rates else 0)
    at_openalex, credits, openalex_runs = _at_openalex(work, limits)
    looked_up = from_crossref - work.crossref_in_groups + doubted
    asked = {
        "crossref lists": work.crossref_pages
        + ceil(work.crossref_in_groups / CROSSREF_GROUP)
        + ceil(looked_up / Crossref.batch_size),
        "crossref singles": work.crossref_singles + doubted,
        "openalex": at_openalex,
        "datacite": work.datacite_dois,
        # Editions, then their works, then their authors.
        "openlibrary": ceil(work.isbns / MOST_ISBNS) + 2 * ceil(work.isbns / OpenLibrary.batch_size),
    }
    requests = dict.fromkeys(("crossref", "openalex", "datacite", "openlibrary"), 0)
    seconds = dict.fromkeys(requests, 0.0)
    for pool, rate in rates.items():
        requests[pool.split()[0]] += asked[pool]
        seconds[pool.split()[0]] += asked[pool] / rate
    seconds["crossref"] += seconds.pop("datacite")  # DataCite is asked once Crossref has answered
    # The other sources wait while Crossref lists, and then all are asked side by side.
    listing = work.crossref_pages / rates.get("crossref lists", inf)
    venues = work.crossref_singles / rates.get("crossref singles", inf)
    seconds["crossref"] -= listing + venues
    online = venues + max(listing, work.most_crossref_pages * REPLY_SECONDS) + max(seconds.values())
    alone = work.only_at_openalex + work.openalex_out_of_scope
    from_openalex = work.openalex_dois - work.openalex_dois_absent + alone + in_scopes
    size = {
        place: from_crossref * CROSSREF_BYTES[place] + from_openalex * OPENALEX_BYTES[place]
        for place in CROSSREF_BYTES
    }
    size["database"] += alone * CROSSREF_BYTES["database"]
    hours = (online + (from_crossref + from_openalex) * LOAD_SECONDS) / 3600
    in_scope = work.in_scope + sum(each.works for each in scopes)
    cached = work.cached + sum(each.cached for each in scopes)
    return Plan(
        in_scope,
        cached,
        in_scope - cached,
        requests,
        hours,
        max(ceil(online / 3600 / limits.max_hours), openalex_runs),
        credits / CREDITS_A_DOLLAR,
        {place: own / 1e9 for place, own in size.items()},
        [_plan_scope(each, limits) for each in work.scopes],
        work.has_every_count,
        work.not_counted,
        _assumptions(limits),
        spent_credits / CREDITS_A_DOLLAR,
    )


def _assumptions(limits: Limits) -> list[str]:
    def sizes(own: dict[str, int]) -> str:
        return ", ".join(f"{size:,} in the {place}" for place, size in own.items())

    return [
        f"Requests a second: {', '.join(f'{pool} {rate:.3g}' for pool, rate in limits.rates.items())}.",
        f"Each reply takes {REPLY_SECONDS:g} s and none fails. Loading takes {LOAD_SECONDS * 1000:g} ms a record.",
        f"A run has {limits.max_hours:g} hours, and OpenAlex ${limits.credits_a_day / CREDITS_A_DOLLAR:g} a day; "
        "past that, its records come one at a time, free.",
        f"Bytes for a Crossref work: {sizes(CROSSREF_BYTES)}.",
        f"Bytes more for an OpenAlex work: {sizes(OPENALEX_BYTES)}.",
        "No listed DOI is in a listed journal. A sample shows how many Crossref lacks; DataCite is asked for those.",
        "Every work of a scope is at Crossref, and is in no other scope or list.",
        "Until journals have been looked up, each row of a list is one journal, with all its ISSNs.",
    ]
