"""How far the listing of something with several units, such as a journal's ISSNs, can be trusted."""

from collections.abc import Mapping, Sequence

from stages.model.listing import State
from stages.store.entries import Proof


def joint_proof(proofs: Mapping[str, Proof], units: Sequence[str]) -> Proof | None:
    """The weakest of the units' proofs. None while one has never been listed."""
    own = [proofs[unit] for unit in units if unit in proofs]
    if len(own) < len(units) or not own:
        return None
    order = (State.UNPROVEN, State.SHORT, State.WHOLE)
    return min(own, key=lambda p: (order.index(p.state), not p.is_counted, p.through or "", p.empty_days))
