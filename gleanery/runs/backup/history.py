"""Backs up the manifests. They only ever grow, so a copy is replaced only by its continuation."""

from pathlib import Path

from gleanery.model.errors import GleaneryError
from gleanery.runs.backup.destination import Destination, is_copied
from gleanery.store import checksums, manifests
from gleanery.store.entries import Checkpointed
from gleanery.store.files import write_file
from gleanery.store.repair import kept_originals
from gleanery.store.workspace import Workspace


def copy_manifests(workspace: Workspace, to: Destination) -> None:
    dated, is_whole = manifests.list_files(workspace.manifests), True
    known, copies = checksums.read(workspace.manifests), workspace.at(to.root).manifests
    # A restore forgets what changed after the backup, even a collection's first load. `export --since` has to know.
    write_file(workspace.at(to.root).restored, b"")
    # A checkpoint vouches for the listings, so it must never be in the backup without them.
    for source in sorted(dated, key=lambda path: path.parent.name == Checkpointed.folder):
        name = source.relative_to(workspace.root).as_posix()
        target = to.root / name
        if is_copied(source, target) or (source.parent.name == Checkpointed.folder and not is_whole):
            continue
        listed = source.relative_to(workspace.manifests).as_posix()
        repairs = [
            each
            for each in kept_originals(workspace, listed)
            if not (copies / "damaged" / each.name).exists()
        ]
        if damage := _damage(source, known.get(listed)):
            is_whole = False
            to.complain(name, f"was not copied. {damage}")
        elif repairs:  # a repair has rewritten the manifest since the last backup
            if target.exists():
                to.copy(target, to.earlier(name), "earlier versions")
            to.copy(source, target, "manifests")
            checksums.update(copies, {}, rewritten=listed)
            for each in repairs:
                to.copy(each, copies / "damaged" / each.name, "damaged manifests")
        elif target.exists() and not _continues(source, target) and not _damage(target):
            is_whole = False
            to.complain(
                name,
                "lacks lines that the backup's copy has, so that copy is kept. Copy it back; "
                "or, if the workspace's is right, delete the backup's and back up again.",
            )
        else:
            is_replaced = target.exists() and not _continues(source, target)
            to.copy(source, target, "manifests")
            if is_replaced:
                checksums.update(copies, {}, rewritten=listed)
    sizes = {
        each.relative_to(copies).as_posix(): each.stat().st_size for each in manifests.list_files(copies)
    }
    checksums.update(copies, sizes)
    for source in sorted(workspace.worklists.glob("*.tsv")):
        if not is_copied(source, target := to.root / source.relative_to(workspace.root)):
            to.copy(source, target, "worklists")


def _continues(source: Path, target: Path) -> bool:
    with source.open("rb") as new, target.open("rb") as old:
        # A last line that a kill cut short is dropped by the next run.
        return all(new.readline() == line for line in old if line.endswith(b"\n"))


def _damage(path: Path, checksum: checksums.Checksum | None = None) -> str | None:
    try:
        for _ in manifests.read(path, 0):
            pass
    except GleaneryError as error:
        return str(error)
    if checksum and not checksum.matches(path):
        return "It fails its checksum. `gleanery verify` repairs it."
    return None
