"""The folders that only Gleanery writes in."""

from pathlib import Path

from stages.store.workspace import Workspace


def data_folders(workspace: Workspace) -> list[Path]:
    return [
        each.resolve() for each in (workspace.cache, workspace.archive, workspace.manifests, workspace.state)
    ]


def is_among_data(workspace: Workspace, path: Path) -> bool:
    return any(map(path.resolve().is_relative_to, data_folders(workspace)))
