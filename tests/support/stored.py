"""Looks for a text in all that the program stored, even where a session compressed it."""
import contextlib
import gzip
import sqlite3


def contents_of(path):
    raw = path.read_bytes()
    yield raw
    if raw.startswith(b"SQLite format 3"):
        with contextlib.closing(sqlite3.connect(path)) as db:
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'chunks'").fetchone():
                yield b"".join(gzip.decompress(d) for (d,) in db.execute("SELECT data FROM chunks"))


def files_with(folder, text):
    return [
        path
        for path in folder.rglob("*")
        if path.is_file() and any(text.encode() in content for content in contents_of(path))
    ]
