"""Is the corpus complete, and if not, what should be done?"""

from dataclasses import dataclass, field

from stages.model.problems import Kind
from stages.outputs.status import Status

STALE_HOURS = 48


@dataclass(frozen=True)
class Verdict:
    is_complete: bool
    headline: str
    steps: list[str] = field(default_factory=list)  # commands are between backticks


def judge(status: Status) -> Verdict:
    """Stricter than the exit status: an accepted shortfall is still a shortfall."""
    if not status.scopes and not status.collections:
        step = "Put your ISSNs in `journals.csv`, then run `make daily`."
        return Verdict(False, "Nothing is in scope yet", [step])
    steps = _steps(status)
    if status.incomplete:
        return Verdict(False, "The corpus is incomplete", steps or [_ACCEPTED if status.problems else _RUN])
    if not status.is_complete:
        return Verdict(False, "The corpus is not known to be complete", steps or [_RUN])
    unproven = (
        status.scopes - status.scopes_complete + sum(c["status"] != "complete" for c in status.collections)
    )
    if unproven:
        step = (
            f"Nothing proves {unproven:,} of your journals and collections complete. "
            "Check the ISSNs of any journal for which nothing is listed."
        )
        return Verdict(False, "The corpus is not known to be complete", [step])
    if (hours := status.hours_since_complete or 0) > STALE_HOURS:
        step = "Run `make daily` to catch up, and check whatever should be starting it each day."
        return Verdict(True, f"The corpus was complete {hours / 24:.0f} days ago", [step])
    return Verdict(True, "The corpus is complete")


_RUN = "Run `make daily`. It asks only for what is missing."
_ACCEPTED = "Nothing: the shortfall was accepted. Daily runs alert again if it grows."


def _steps(status: Status) -> list[str]:
    alerts = {problem["kind"] for problem in status.problems if not problem["is_acknowledged"]}
    steps = []
    if status.last_run is None:
        steps.append("No daily run is on record. Run `make daily` to check the corpus against its sources.")
    elif status.last_run["exit_status"] is None:
        steps.append("A daily run is under way, or was stopped. Wait for it, or run `make daily` to go on.")
    elif alerts:
        steps.append(_RUN)
    if Kind.FAILURE in alerts:
        steps.append("If the same failure comes back, read it below. `state/gleanery.log` has the details.")
    if Kind.SHORTFALL in alerts:
        steps.append("If a shortfall lasts for days, `gleanery accept` stops its alert until it grows.")
    return steps
