"""The files that point a workspace at a sandbox."""

import csv
import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gleanery.model.errors import SettingsError
from gleanery.sandbox.documents import Document
from gleanery.sandbox.literature import Lists

# Digests of what was written. A file that someone has edited since is theirs.
_RECEIPT = ".sandbox-files"


def settings_text(settings: Document, table: str = "") -> str:
    """Write the settings as TOML, whose plain values look the same as JSON's."""
    tables = {key: value for key, value in settings.items() if isinstance(value, dict)}
    text = "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in settings.items()
        if key not in tables and value is not None
    )
    for key, value in tables.items():
        text += f"\n[{table}{key}]\n{settings_text(value, f'{table}{key}.')}"
    return text


def journals_text(titles: dict[str, str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("issn", "title"), *titles.items()])
    return text.getvalue()


def bibtex_text(titles: dict[str, str]) -> str:
    return "\n".join(
        f"@misc{{reading{n},\n  title = {{{title}}},\n  doi = {{{doi}}}\n}}\n"
        for n, (doi, title) in enumerate(titles.items(), 1)
    )


def write(folder: Path, settings: Document, titles: dict[str, str], lists: Lists | None = None) -> None:
    files = {
        folder / "gleanery.toml": settings_text(settings).encode(),
        folder / "journals.csv": journals_text(titles).encode(errors="replace"),
    }
    books, readings = folder / "books.txt", folder / "reading.bib"
    if lists:
        files[books] = "".join(f"{number}\n" for number in lists.isbns).encode()
        files[readings] = bibtex_text(lists.readings).encode()
    receipt = folder / _RECEIPT
    with _writing_in(folder):
        ours = receipt.read_text().split() if receipt.exists() else []
        for path in files:
            if path.exists() and _digest(path.read_bytes()) not in ours:
                raise SettingsError(
                    f"{path} is not as the sandbox wrote it, so nothing was changed. Name another folder."
                )
        for path in {books, readings} - files.keys():  # an earlier sandbox's lists name nothing in this one
            if path.exists() and _digest(path.read_bytes()) in ours:
                path.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            path.write_bytes(content)
        receipt.write_text("".join(f"{_digest(content)}\n" for content in files.values()))


def add(folder: Path, files: dict[str, str], secrets: str) -> None:
    """Write the files that the folder lacks, and the lines that its `.env` lacks. These are the user's to edit."""
    env = folder / ".env"
    with _writing_in(folder):
        for name, text in files.items():
            if not (path := folder / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
        if not env.exists():
            env.touch(0o600)
        held = env.read_bytes()
        if lacking := [line for line in secrets.encode().splitlines(True) if line.split(b"=")[0] not in held]:
            with env.open("ab") as file:
                file.writelines([b"\n" if held[-1:] not in b"\n" else b"", *lacking])


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SettingsError(f"Cannot write a workspace in {folder}: {error.strerror}.") from error


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
