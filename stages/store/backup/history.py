"""Backs up the manifests. They only ever grow, so a copy is replaced only by its continuation."""

from pathlib import Path

from stages.model.errors import GleaneryError
from stages.store import manifests
from stages.store.backup.destination import Destination, is_copied
from stages.store.entries import Proof
from stages.store.workspace import Workspace


def copy_manifests(workspace: Workspace, to: Destination) -> None:
    dated, is_whole = manifests.list_files(workspace.manifests), True
    # A watermark vouches for the listings, so it must never be in the backup without them.
    for source in sorted(dated, key=lambda path: path.parent.name == Proof.folder):
        name = source.relative_to(workspace.root).as_posix()
        target = to.root / name
        if is_copied(source, target) or (source.parent.name == Proof.folder and not is_whole):
            continue
        if damage := _damage(source):
            is_whole = False
            to.complain(name, f"was not copied. {damage}")
        elif target.exists() and not _continues(source, target) and not _damage(target):
            is_whole = False
            to.complain(
                name,
                "lacks lines that the backup's copy has, so that copy is kept. Copy it back; "
                "or, if the workspace's is right, delete the backup's and back up again.",
            )
        else:
            to.copy(source, target, "manifests")
    for source in sorted(workspace.worklists.glob("*.tsv")):
        if not is_copied(source, target := to.root / source.relative_to(workspace.root)):
            to.copy(source, target, "worklists")


def _continues(source: Path, target: Path) -> bool:
    with source.open("rb") as new, target.open("rb") as old:
        return all(new.read(len(block)) == block for block in iter(lambda: old.read(2**20), b""))


def _damage(path: Path) -> str | None:
    try:
        for _ in manifests.read(path, 0):
            pass
    except GleaneryError as error:
        return str(error)
    return None
