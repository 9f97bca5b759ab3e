"""What 10,000 OverDrive titles cost in requests, and 1,000 walks through churn."""

from pathlib import Path

from benchmarks.measure import gleanery, show
from stages.sandbox.app import Sandbox
from stages.sandbox.workspace import settings_text
from tests.support.churn import backwards, forwards, simulate

TITLES = 10_000


def run(scratch: Path) -> None:
    for walk, confirming in ((backwards, True), (forwards, False)):
        for what, count in simulate(walk, 1000, confirming=confirming).items():
            show(f"1,000 walks {walk.__name__}: {what}", count)
    with Sandbox(throttled=False) as sandbox:
        overdrive = sandbox.overdrive
        titles = overdrive.stock(TITLES)
        table = overdrive.settings() | {"every_days": 0}
        (scratch / "gleanery.toml").write_text(
            settings_text(sandbox.settings() | {"collections": {"b": table}})
        )
        (scratch / ".env").write_text(overdrive.env("b"))
        cost = gleanery(scratch, "daily")
        hydrating = len(overdrive.log.requests("batch")) + len(overdrive.log.requests("single"))
        show("titles whose metadata was sent", len(set(overdrive.log.fetched())), at_least=TITLES)
        show("requests to hydrate them", hydrating, at_most=650)
        show("requests in all", len(overdrive.log))
        show("first run", cost.seconds, "s")
        show("its memory", cost.megabytes, "MB")
        overdrive.log.clear()
        for title in titles[::100]:
            overdrive.change(title, holds=1)
        gleanery(scratch, "daily")
        show("requests in all after 100 titles changed", len(overdrive.log))
