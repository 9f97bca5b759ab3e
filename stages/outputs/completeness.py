"""The last word of a daily run: is everything that the sources list accounted for?"""

from contextlib import closing

from stages.model.problems import Report
from stages.model.targets import scope_name
from stages.store.corpus import open_for_reading
from stages.store.workspace import Workspace


def judge_coverage(workspace: Workspace) -> Report:
    report = Report()
    with closing(open_for_reading(workspace)) as db:
        for scope, title, missing in db.execute(
            "select scope, title, sum(missing) from coverage where status = 'incomplete' and missing group by scope"
        ):
            report.shortfall(
                f"coverage:{scope}",
                f"{scope_name(scope, title)}: {missing:,} of its works {'is' if missing == 1 else 'are'} missing. "
                "If that lasts, `gleanery accept` stops this alert.",
                missing,
            )
    return report
