"""What a workspace holds, for showing that a command changed none of it."""

import sqlite3
from contextlib import closing


def snapshot(root):
    found = {}
    for path in root.rglob("*"):
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as db:
                tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
                found[path] = [db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables]
        elif path.is_file() and not path.name.endswith(("-wal", "-shm", "lock")):
            found[path] = path.read_bytes()
    return found
