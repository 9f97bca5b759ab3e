"""The workspace's files, read with none of the product's code, and damaged on purpose."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import zstandard


class Disk:
    def __init__(self, root, secrets):
        self._root = root
        self._secrets = [secret.encode() for secret in secrets]
        self._read = {}  # path: its size and time, and the answers in it
        self.leaks = []
        self.spoiled = set()  # answers in files that the simulation damaged

    def scan(self):
        """Every readable answer, as {(source, key, fetched): a hash of it}. Notes any secret on the way."""
        earlier, self._read = self._read, {}
        for entry in _files(self._root):
            stamp = entry.stat().st_size, entry.stat().st_mtime_ns
            known = earlier.get(entry.path)
            self._read[entry.path] = known if known and known[0] == stamp else (stamp, self._open(entry))
        return {name: digest for _, answers in self._read.values() for name, digest in answers.items()}

    def _open(self, entry):
        content, answers = Path(entry.path).read_bytes(), {}
        if entry.name.endswith(".zst") and "/cache/" in entry.path and "/damaged/" not in entry.path:
            try:
                content = zstandard.ZstdDecompressor().stream_reader(content, read_across_frames=True).read()
                for line in content.splitlines():
                    answer = json.loads(line)
                    answers[answer["source"], answer["key"], answer["fetched"]] = hash(line)
            except (zstandard.ZstdError, ValueError):
                pass  # whatever it held now counts as lost
        if entry.name != ".env" and any(secret in content for secret in self._secrets):
            self.leaks.append(entry.path)
        return answers

    def damage(self, random):
        """Flips a byte of one cache file, cuts it short or deletes it. False if there is none."""
        files = sorted((sorted(answers), path) for path, (_, answers) in self._read.items() if answers)
        if not files:
            return False
        answers, path = random.choice(files)
        self.spoiled.update(answers)
        content, how = bytearray(Path(path).read_bytes()), random.choice(["flip", "cut", "delete"])
        content[len(content) // 2] ^= 0xFF
        if how == "delete":
            Path(path).unlink()
        else:
            Path(path).write_bytes(content if how == "flip" else content[: len(content) // 2])
        return True

    def rows(self, database, *queries):
        """Read-only, so that recovering from a crash is left to the product. None before there is a schema."""
        path = self._root / "state" / f"{database}.db"
        if not path.exists():
            return None
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            try:
                if not db.execute("pragma user_version").fetchone()[0]:
                    return None
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname == "SQLITE_READONLY_ROLLBACK":  # killed while being created
                    return None
                raise
            return [db.execute(query).fetchall() for query in queries]


def _files(folder):
    for entry in os.scandir(folder):
        if entry.is_dir():
            yield from _files(entry.path)
        else:
            yield entry
