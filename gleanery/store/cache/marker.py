"""The hidden file in an archive that says whose archive it is."""

from pathlib import Path

import msgspec

from gleanery.model.errors import NewerFormatError
from gleanery.model.jsonbytes import UNREADABLE
from gleanery.store.files import replacing, write_file

ARCHIVE_MARKER = ".gleanery-archive"
VERSION = 1


class Marker(msgspec.Struct, frozen=True):
    gleanery_archive: int = VERSION
    workspace_id: str = ""  # empty while nobody has claimed the archive
    workspace_path: str = ""  # relative to the archive; it tells a copied workspace from a moved one
    # This is false until the first pack. Such a marker may lie under a mount point, and proves no disk
    # present.
    is_used: bool = True
    foreign_packs: tuple[str, ...] = ()  # another workspace's, there before the claim


def read_marker(folder: Path) -> Marker | None:
    """Read the folder's marker, or return None if it has none. An empty or damaged marker names no owner."""
    path = folder / ARCHIVE_MARKER
    if not path.exists():
        return None
    try:
        marker = msgspec.json.decode(path.read_bytes(), type=Marker)
    except UNREADABLE:
        return Marker()
    if marker.gleanery_archive > VERSION:
        raise NewerFormatError(path, marker.gleanery_archive, VERSION)
    return marker


def write_marker(folder: Path, marker: Marker) -> None:
    """Write the marker. A new folder appears together with it, since an empty one looks like a mount point."""
    content = msgspec.json.encode(marker) + b"\n"
    if folder.exists() or folder.is_symlink():
        write_file(folder / ARCHIVE_MARKER, content, unlocked=True)
        return
    with replacing(folder, unlocked=True) as partial:
        write_file(partial / ARCHIVE_MARKER, content)
