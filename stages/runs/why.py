"""Hands `why` the readers, which an output may not import."""

from stages.load.readers import READERS
from stages.outputs.why import story
from stages.store.workspace import Workspace


def explain(workspace: Workspace, typed: str, source: str | None) -> str:
    return story.explain(workspace, typed, READERS, source)
