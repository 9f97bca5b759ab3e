"""The size of a pack with its index, against a tar.gz of the same recorded answers."""

import io
import tarfile
from pathlib import Path

from benchmarks import corpora
from benchmarks.measure import gleanery, show
from gleanery.sources.registry import SOURCES
from gleanery.store.session import open_session
from gleanery.store.workspace import Workspace

SETS = (
    ("crossref", "crossref-works"),
    ("openalex", "openalex-works"),
    ("crossref", "../labelled/references/acm-works"),
    ("crossref", "../labelled/references/economics-works"),
)


def run(scratch: Path) -> None:
    if not corpora.has_recorded_data():
        return
    for source, name in SETS:
        works, label = corpora.recorded(name), Path(name).name
        plain = _tar_gz_bytes(works)
        for when, pack in WAYS.items():
            corpora.make_workspace(root := scratch / f"{label}-{pack.__name__}")
            pack(root, source, name)
            packed = sum(path.stat().st_size for path in (root / "cache" / "archive").iterdir())
            show(f"tar.gz against {label}, {when}", plain / packed, at_least=1.4)


def _archive(root: Path, source: str, name: str) -> None:
    with open_session(Workspace(root, SOURCES)) as session:
        session.cache.put(source, (("", work) for work in corpora.recorded(name)))
        session.archiver.archive()


def _import(root: Path, _source: str, name: str) -> None:
    gleanery(root, "import", "--all", corpora.RECORDED / f"{name}.jsonl.zst", ok=(0, 3))


WAYS = {"by `daily` or `archive`": _archive, "by `import`": _import}


def _tar_gz_bytes(works: list[bytes]) -> int:
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as tar:
        for number, work in enumerate(works):
            member = tarfile.TarInfo(f"{number}.json")
            member.size = len(work)
            tar.addfile(member, io.BytesIO(work))
    return file.tell()
