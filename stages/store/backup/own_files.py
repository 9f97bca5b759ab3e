"""Backs up what the user wrote, with settings that point nowhere outside the backup."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from stages.store.backup.answers import ARCHIVE
from stages.store.backup.destination import Destination
from stages.store.settings import DEFAULT_LISTS, SETTINGS_FILE, list_files
from stages.store.userfiles import read_text
from stages.store.workspace import Workspace

_OPTIONAL = ("corrections.csv", ".gitignore", "manifests/workspace-id")
_TARGETS = "templates/workspace.mk"


def copy_own_files(workspace: Workspace, to: Destination) -> None:
    root, settings = workspace.root, workspace.settings
    files = {name: root / name for name in _OPTIONAL if (root / name).is_file()}
    files |= {p.relative_to(root).as_posix(): p for p in workspace.rules.rglob("[!.]*") if p.is_file()}
    changes: dict[str, object] = {} if settings.archive_dir == ARCHIVE else {"archive_dir": ARCHIVE}
    for kind in DEFAULT_LISTS:
        places = {name: _place(name) for name in list_files(root, settings, kind)}
        files |= {place: root / name for name, place in places.items()}
        if list(places) != list(places.values()):
            changes[kind] = list(places.values())
    for name, path in files.items():
        to.write(name, path.read_bytes())
    to.write("Makefile", _makefile(root / "Makefile"))
    if changes:
        to.write(SETTINGS_FILE, _with(read_text(root / SETTINGS_FILE, SETTINGS_FILE), changes).encode())
        to.report.remarks.append(f"The backup's settings point to its own copies: {', '.join(changes)}.")
    elif (root / SETTINGS_FILE).exists():
        to.write(SETTINGS_FILE, (root / SETTINGS_FILE).read_bytes())
    kept = [to.root / name for name in (SETTINGS_FILE, *_OPTIONAL, *DEFAULT_LISTS.values())]
    for path in (*kept, *(to.root / "rules").rglob("*")):
        if path.is_file() and not (root / (relative := path.relative_to(to.root))).exists():
            to.report.remarks.append(
                f"{relative} is gone from the workspace. The backup keeps and obeys its copy."
            )


def _place(name: str) -> str:
    path = Path(name)
    if not path.is_absolute() and ".." not in path.parts:
        return name
    return f"outside/{hashlib.sha256(name.encode()).hexdigest()[:8]}/{path.name}"


def _makefile(path: Path) -> bytes:
    """A checkout's Makefile works only in the checkout."""
    if path.is_file() and _TARGETS.encode() not in (own := path.read_bytes()):
        return own
    return (resources.files("stages.store") / _TARGETS).read_bytes()


def _with(text: str, changes: Mapping[str, object]) -> str:
    """TOML with new values for some top-level keys. The rest, comments included, stays as written."""
    lines, done, statement = text.split("\n"), [], ""
    while lines and (statement or not lines[0].lstrip().startswith("[")):
        statement += lines.pop(0) + "\n"
        try:
            key = next(iter(tomllib.loads(statement)), "")
        except (ValueError, RecursionError):
            continue  # the value goes on in the next line
        done.append(
            f"{key} = {json.dumps(changes[key], ensure_ascii=False)}\n" if key in changes else statement
        )
        statement = ""
    return "".join(done) + "\n".join(lines)
