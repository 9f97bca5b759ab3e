"""The folder that a backup goes to, and the careful ways of writing there."""

import filecmp
import os
import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from stages.model.errors import SettingsError
from stages.model.problems import Report
from stages.store import clock
from stages.store.data_folders import data_folders, is_among_data
from stages.store.files import PARTIAL, make_folder, replacing
from stages.store.workspace import Workspace

MARKER = ".gleanery-backup"
_IDENTITY = "workspace-id"  # among the manifests, so that it outlives state/ and a restore
_NOT_CONTENT = {"lost+found", ".DS_Store", MARKER + PARTIAL}


def claim(workspace: Workspace, folder: Path) -> None:
    """Refuse any folder but an empty one or this workspace's backup, and mark it."""
    if is_among_data(workspace, folder) or folder.resolve().is_relative_to(workspace.rules.resolve()):
        raise SettingsError(f"{folder} is inside the workspace's own data. Back up to another folder.")
    if any(
        own.resolve().is_relative_to(folder.resolve()) for own in (workspace.root, *data_folders(workspace))
    ):
        raise SettingsError(f"{folder} holds the workspace or its archive. Back up to another folder.")
    if os.path.lexists(folder) and not folder.is_dir():
        raise SettingsError(f"{folder} is not a folder.")
    identity, marker = workspace.manifests / _IDENTITY, folder / MARKER
    if marker.exists():
        if not identity.exists() or marker.read_bytes() != identity.read_bytes():
            raise SettingsError(f"{folder} is the backup of another workspace. Name a new or empty folder.")
        return
    if folder.exists() and any(path.name not in _NOT_CONTENT for path in folder.iterdir()):
        raise SettingsError(
            f"{folder} is not empty, and is not this workspace's backup. Name a new or empty folder."
        )
    if not identity.exists():
        with replacing(identity) as partial:
            partial.write_text(secrets.token_hex(16) + "\n")
    with replacing(marker) as partial:
        partial.write_bytes(identity.read_bytes())


def is_copied(source: Path, target: Path) -> bool:
    """Files of one size and time are not read."""
    if not target.exists() or source.stat().st_size != target.stat().st_size:
        return False
    return source.stat().st_mtime_ns == target.stat().st_mtime_ns or filecmp.cmp(
        source, target, shallow=False
    )


@dataclass
class Destination:
    root: Path
    report: Report = field(default_factory=Report)

    def copy(self, source: Path, target: Path, kind: str) -> None:
        stat = source.stat()
        with replacing(target) as partial:
            shutil.copyfile(source, partial)
            os.utime(partial, ns=(stat.st_atime_ns, stat.st_mtime_ns))
        self.report.counts[f"{kind} copied"] += 1

    def write(self, name: str, content: bytes) -> None:
        """An edit cannot be told from an accident, so what is replaced is kept."""
        target = self.root / name
        if target.exists():
            if target.read_bytes() == content:
                return
            self.copy(target, self.earlier(name), "earlier versions")
        with replacing(target) as partial:
            partial.write_bytes(content)
        self.report.counts["files of yours copied"] += 1

    def earlier(self, name: str) -> Path:
        path = self.root / "earlier" / clock.now().replace(":", "") / name
        make_folder(path.parent)
        return path

    def complain(self, name: str, message: str) -> None:
        self.report.failure(f"backup:{name}", f"{name} {message}")
