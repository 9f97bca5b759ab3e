"""Promise 3, in part: no answer is paid for twice."""

from tests.simulation.checks import Violation, require_none
from tests.simulation.clock import DAY

_FRESH = 20 * DAY  # sooner than any refresh comes due


class Payments:
    """Compares what a run asked for with what it added to the cache, which keeps no answer twice."""

    def __init__(self, world, clock):
        self._world, self._clock = world, clock
        self._cached_at = {}  # by (source, key, sequence): when the answer came, by the sources' clock

    def check(self, before, after, is_undisturbed):
        """`before` and `after` are the cache's answers. Only a run that met no fault must keep all that it is sent."""
        new = {(source, key) for source, key, _ in after.keys() - before.keys()}
        now = self._clock.at_source()
        if self._clock.skew:  # a wrong clock makes refreshes come due early
            self._cached_at.clear()
            return
        if is_undisturbed:
            # An answer that was lost is asked for again, and may come back as a stub that says "deleted".
            newest = {name[:2]: (name, at) for name, at in sorted(self._cached_at.items())}
            fresh = {key for key, (name, at) in newest.items() if now - at < _FRESH and name in before}
            require_none(
                "limits", "fetched again, though cached and unchanged", (self._fetched() & fresh) - new
            )
            for service in (self._world.sandbox.crossref, self._world.sandbox.openlibrary):
                made = len(service.log.requests("search"))
                if made > sum(source == service.name and key.startswith("search:") for source, key in new):
                    raise Violation("limits", f"a search at {service.name} was made again")
        self._cached_at |= dict.fromkeys(after.keys() - before.keys(), now)

    def _fetched(self):
        """The records that were sent whole in batches. A single lookup may be a check that one still exists."""
        sandbox = self._world.sandbox
        ids = {work.doi: work.id for work in sandbox.openalex.catalogue.works.values()}
        # A survivor is the answer to a question about the work that was merged into it.
        survivors = {("openalex", key) for key in sandbox.openalex.catalogue.merged.values()}
        return {
            (service.name, ids.get(key, key) if service is sandbox.openalex else key)
            for service in (sandbox.crossref, sandbox.openalex, sandbox.openlibrary, sandbox.datacite)
            for exchange in service.log
            if exchange.request.kind == "batch"
            for key in exchange.records
        } - survivors
