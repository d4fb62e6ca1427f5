"""What was derived from a file's content, as MessagePack, keyed by the content's hash.

All workspaces of one user share it. Whatever goes wrong with it is a miss, never an error.
"""

import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import repeat
from pathlib import Path
from typing import Any

import msgpack

from truemap_graph.facts import Definition, FileFacts, Flow, Problem, as_references
from truemap_graph.store import database

_SCHEMA = ("CREATE TABLE entries (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB)",)
_COMPRESSED = b"\xc1"
"""Starts a compressed value. MessagePack never uses this byte as a type."""


def pack(value: Any) -> bytes:
    packed: bytes = msgpack.packb(value)
    return packed


def compress(packed: bytes, shortest: int = 0) -> bytes:
    """A packed value in about a quarter of the bytes, if it has at least `shortest` of them."""
    return packed if len(packed) < shortest else _COMPRESSED + zlib.compress(packed, level=1)


def decompress(packed: bytes) -> bytes:
    """Undo `compress`. Any other packed value is returned as it is."""
    return zlib.decompress(packed[1:]) if packed.startswith(_COMPRESSED) else packed


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(decompress(packed), use_list=False, strict_map_key=False)


def unpack_facts(packed: bytes) -> FileFacts:
    doc, definitions, references, problems, interface, flows, routing, generated = unpack(packed)
    return FileFacts(
        doc,
        tuple(map(tuple.__new__, repeat(Definition), definitions)),
        as_references(references),
        tuple(map(Problem._make, problems)),
        interface,
        tuple(map(Flow._make, flows)),
        routing,
        generated,
    )


class ContentCache:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._local = threading.local()

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Another process opens a connection of its own. The file is made here, and only once."""
        with self._forgiving():
            self._connection()
        return ContentCache, (self._path,)

    def get(self, key: str) -> bytes | None:
        with self._forgiving():
            query = "SELECT checksum, value FROM entries WHERE key = ?"
            for checksum, value in self._connection().execute(query, (key,)).fetchall():
                if isinstance(value, bytes) and zlib.crc32(value) == checksum:
                    return value
        return None

    def put(self, entries: Sequence[tuple[str, bytes]]) -> None:
        if not entries:
            return
        rows = [(key, zlib.crc32(value), value) for key, value in entries]
        with self._forgiving(), database.transaction(self._connection(), "IMMEDIATE"):
            self._connection().executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def claim(self, key: str) -> bool:
        """True for the first of all processes to ask for a key, and if the cache cannot tell."""
        with self._forgiving():
            query = "INSERT OR IGNORE INTO entries VALUES (?, 0, x'')"
            with database.transaction(self._connection(), "IMMEDIATE"):
                return self._connection().execute(query, (key,)).rowcount == 1
        return True

    def drop_oldest(self, size: int) -> None:
        """Evict the oldest entries: at least `size` bytes, and a quarter of all, as it is slow."""
        with self._forgiving():
            connection = self._connection()
            size = max(size, database.size(self._path) // 4)
            running = "SELECT rowid AS id, sum(length(value)) OVER (ORDER BY rowid) - length(value)"
            older = f"SELECT id FROM ({running} AS before FROM entries) WHERE before < ?"
            connection.execute(f"DELETE FROM entries WHERE rowid IN ({older})", (size,))
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def erase(self, is_chosen: Callable[[str, bytes], bool] | None = None) -> None:
        """Delete some entries or all, and leave none of their bytes in the file or its log.
        Unlike the other methods it raises `sqlite3.Error`, since the bytes may be secret."""
        try:
            connection = self._connection()
            if is_chosen:
                rows = connection.execute("SELECT key, checksum, value FROM entries")
                keys = [(k,) for k, crc, v in rows if zlib.crc32(v) != crc or is_chosen(k, v)]
                if not keys:
                    return
                connection.executemany("DELETE FROM entries WHERE key = ?", keys)
            else:
                connection.execute("DELETE FROM entries")
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("another process is reading the cache")
        except sqlite3.Error as error:
            if not database.is_damage(error):
                raise
            self.close()
            database.discard(self._path)

    def close(self) -> None:
        """Close this thread's connection. The next use opens another."""
        if connection := getattr(self._local, "connection", None):
            connection.close()
        self._local.connection = None

    def _connection(self) -> sqlite3.Connection:
        if getattr(self._local, "connection", None) is None:
            self._local.connection = database.connect(self._path, _SCHEMA)
            # Each entry has a checksum, so a power cut can only cause misses.
            self._local.connection.execute("PRAGMA synchronous = OFF")
        connection: sqlite3.Connection = self._local.connection
        return connection

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._local.connection = None
            if isinstance(error, sqlite3.Error) and database.is_damage(error):
                with suppress(OSError):
                    database.discard(self._path)
