"""Counts a scope as a run would, and works out which of its pages are still to be listed."""

from gleanery.model.scope import ScopeRow
from gleanery.runs.plan.estimate import ScopeWork
from gleanery.sources.openalex.api import PAGE_SIZE, OpenAlex
from gleanery.stages.extract.years import ByYear

_COUNTS_A_RUN = 2  # for each listing: its years, and its total


def count_scope(scope: ScopeRow, listings: list[ByYear], openalex: OpenAlex) -> ScopeWork:
    works = cached = pages = 0
    for listing in listings:
        size = listing.count()
        works += size
        cached += min(size, listing.listing.state.count_answered(scope.first_year, also_at="crossref")[0])
        years = listing.due(force=False)
        sizes = [size] if listing.is_cheaper_at_once(years) else [listing.promised[year] for year in years]
        pages += sum(each // PAGE_SIZE + 1 for each in sizes)
    price = openalex.budget.price(openalex.kind_of(listings[0].listing.listing_ids))
    return ScopeWork(
        scope.name, works, cached, pages, _COUNTS_A_RUN * len(listings), price, works > scope.max_works
    )
