"""The last word of a daily run: is everything that the sources list accounted for?"""

from contextlib import closing

from stages.model.problems import Report
from stages.model.targets import scope_name
from stages.outputs.terminal import printable
from stages.store import sql
from stages.store.corpus import open_for_reading
from stages.store.workspace import Workspace

SQL = sql.Statements(__file__)


def judge_coverage(workspace: Workspace) -> Report:
    report = Report()
    with closing(open_for_reading(workspace)) as db:
        for scope, title, missing in db.execute(SQL["short_scopes"]):
            report.shortfall(
                f"coverage:{scope}",
                f"{scope_name(scope, title)}: {missing:,} of its works {'is' if missing == 1 else 'are'} missing. "
                "If that lasts, `gleanery accept` stops this alert.",
                missing,
            )
        for name, held, listed, missing in db.execute(SQL["short_collections"]).fetchall():
            named = "; ".join(f"{key} ({why})" for key, why in db.execute(SQL["lacking_records"], (name,)))
            examples = f" Among those it lacks: {printable(named)}." if named else ""
            report.shortfall(
                f"coverage:{name}",
                f"{name}: {held:,} of its {listed:,} records are held.{examples} "
                "If that lasts, `gleanery accept` stops this alert.",
                missing,
            )
    return report
