"""The workspace's files, read with none of the product's code, and damaged on purpose."""

import json
import os
import shutil
import sqlite3
from contextlib import contextmanager
from pathlib import Path

import zstandard


class Disk:
    def __init__(self, root, secrets):
        self._root = root
        self._secrets = [secret.encode() for secret in secrets]
        self._read = {}  # path: its size and time, and the answers in it
        self._connections = None
        self.leaks = []
        self.spoiled = set()  # answers in files that the simulation damaged
        self.vanished = set()  # of those, the ones that went with a whole pack or the whole cache

    def scan(self):
        """Every readable answer, as {(source, key, sequence): a hash of it}. Notes any secret on the way."""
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
                    answers[answer["source"], answer["key"], answer["sequence"]] = hash(line)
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

    def lose_pack(self, random):
        """Deletes one pack, with or without its index. False if there is none."""
        if not (packs := sorted(self._root.glob("cache/archive/*.jsonl.zst"))):
            return False
        pack = random.choice(packs)
        self._write_off(pack)
        pack.unlink()
        if random.random() < 0.5:
            pack.with_name(pack.name.replace(".jsonl.zst", ".index")).unlink(missing_ok=True)
        return True

    def lose_cache(self):
        if not self.scan():
            return False
        self._write_off(self._root / "cache")
        shutil.rmtree(self._root / "cache")
        return True

    def _write_off(self, lost):
        self.scan()
        for path, (_, answers) in self._read.items():
            if Path(path).is_relative_to(lost):
                self.spoiled.update(answers)
                self.vanished.update(answers)

    def damage_manifest(self, random):
        """Zeroes up to 50 bytes of one manifest, short of its last line's end. Returns its name, if there is one."""
        if not (folders := sorted({path.parent for path in self._root.glob("manifests/*/*.jsonl")})):
            return None
        path = random.choice(sorted(random.choice(folders).glob("*.jsonl")))
        content = bytearray(path.read_bytes())
        last = content.rindex(b"\n")
        start = random.randrange(last)
        end = min(start + 50, last)
        content[start:end] = bytes(end - start)
        path.write_bytes(content)
        return path.relative_to(self._root)

    def lose_state(self):
        shutil.rmtree(self._root / "state", ignore_errors=True)

    @contextmanager
    def reading(self):
        """The block's queries share connections, since each parses the schema. Nothing may write meanwhile."""
        if self._connections is not None:
            yield
            return
        self._connections = {}
        try:
            yield
        finally:
            for db in self._connections.values():
                db.close()
            self._connections = None

    def rows(self, database, *queries):
        """Read-only, so that recovering from a crash is left to the product. None before there is a schema."""
        path = self._root / "state" / f"{database}.db"
        if not path.exists():
            return None
        with self.reading():
            if path not in self._connections:
                self._connections[path] = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
            db = self._connections[path]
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
