"""The offline half of a run: load and enrich, from nothing where that is needed."""

import logging
from contextlib import closing

from stages.enrich.stage import enrich
from stages.load.stage import Load
from stages.model.problems import Report
from stages.store import corpus
from stages.store.publish import publish
from stages.store.session import Session

log = logging.getLogger(__name__)


def run_load(session: Session, *, force: bool = False) -> Report:
    workspace, reason = session.workspace, None
    with workspace.scratch() as scratch:
        load = Load(session, scratch)
        if corpus.is_built(workspace):
            with closing(corpus.open_for_writing(workspace.corpus)) as db:
                reason = "--force was given" if force else load.why_rebuild(db)
                if not reason:
                    return load.changes(db)
        with closing(corpus.create(scratch / "corpus.db")) as db:
            report = load.everything(db)
            if reason:  # readers never see a corpus lose its links and coverage
                enrich(db)
                report.remarks.insert(0, f"The corpus was rebuilt, because {reason}.")
        publish(scratch / "corpus.db", workspace)
        return report


def run_enrich(session: Session, *, force: bool = False) -> Report:
    corpus.open_for_reading(session.workspace).close()
    with closing(corpus.open_for_writing(session.workspace.corpus)) as db:
        return enrich(db, force=force)
