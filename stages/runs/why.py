"""Hands `why` the readers, which an output may not import."""

from stages.model.registry import SERVICES, source_module
from stages.outputs.why import story
from stages.store.workspace import Workspace


def explain(workspace: Workspace, typed: str, source: str | None) -> str:
    return story.explain(
        workspace, typed, {name: source_module("load", name).read for name in SERVICES}, source
    )
