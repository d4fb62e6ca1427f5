"""Opens SQLite databases, which several processes use at once."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

from truemap_graph.store.files import make_private_folder

_BUSY_SECONDS = 60
_ROOMY_KILOBYTES = 12_000
_MOST_KILOBYTES = 100_000
_LOG_BYTES_KEPT = 64_000_000
_ROWS_PER_INSERT = 8


def connect(path: Path, schema: Sequence[str], *, private: bool = False) -> sqlite3.Connection:
    """Open a database, creating it with `schema` if it is new. Transactions are explicit.

    Each is its owner's alone. A private one also survives a power cut and overwrites what it
    deletes. It has no write-ahead log, where deleted text would linger.
    """
    if not path.exists():
        _create(path, schema, private)
    connection = sqlite3.connect(
        f"{path.as_uri()}?mode=rw", uri=True, timeout=_BUSY_SECONDS, isolation_level=None
    )
    connection.execute(f"PRAGMA synchronous = {'EXTRA' if private else 'NORMAL'}")
    # A server keeps the write-ahead log open, and it would stay as long as the largest update.
    connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES_KEPT}")
    if private:
        connection.execute("PRAGMA secure_delete = ON")
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection, mode: str = "DEFERRED") -> Iterator[None]:
    """An atomic transaction with one consistent view. A nested one joins the outer one."""
    if connection.in_transaction:
        yield
        return
    connection.execute(f"BEGIN {mode}")
    with connection:
        yield


def insert_rows(
    connection: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]
) -> None:
    """Several rows to a statement take a quarter less time than one."""
    if not rows:
        return
    one, rest = f"({', '.join('?' * len(rows[0]))})", len(rows) % _ROWS_PER_INSERT
    starts = range(rest, len(rows), _ROWS_PER_INSERT)
    connection.executemany(f"INSERT INTO {table} VALUES {one}", rows[:rest])
    connection.executemany(
        f"INSERT INTO {table} VALUES {', '.join([one] * _ROWS_PER_INSERT)}",
        [[*chain.from_iterable(rows[at : at + _ROWS_PER_INSERT])] for at in starts],
    )


@contextmanager
def larger_page_cache(connection: sqlite3.Connection) -> Iterator[None]:
    """Enlarge SQLite's page cache in a block, so that a long write does not spill pages often."""
    (usual,) = connection.execute("PRAGMA cache_size").fetchone()
    connection.execute(f"PRAGMA cache_size = -{_ROOMY_KILOBYTES}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA cache_size = {usual}")


def grow_page_cache(connection: sqlite3.Connection) -> None:
    """Inside `larger_page_cache`, let the cache hold a tenth of a large database, up to a limit."""
    query = "SELECT page_count * page_size / 10240 FROM pragma_page_count, pragma_page_size"
    (kilobytes,) = connection.execute(query).fetchone()
    if kilobytes > _ROOMY_KILOBYTES:
        connection.execute(f"PRAGMA cache_size = -{min(kilobytes, _MOST_KILOBYTES)}")


def is_damage(error: sqlite3.Error) -> bool:
    """Whether an error means that the file is no longer the database that was written."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "no such table" in str(error)


def discard(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def copy(connection: sqlite3.Connection, path: Path) -> None:
    """Write a database's present state to a new file, which appears whole or not at all."""
    partial = path.with_suffix(".partial")
    try:
        with closing(sqlite3.connect(partial)) as target:
            target.execute("PRAGMA journal_mode = OFF")
            connection.backup(target)
        partial.replace(path)
    finally:
        discard(partial)


def size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def last_used(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _create(path: Path, schema: Sequence[str], private: bool) -> None:
    """Build the database aside, so that no process ever opens one that lacks its tables."""
    from filelock import FileLock

    make_private_folder(path.parent)
    with FileLock(path.parent / "create.lock"):
        if path.exists():
            return
        new = path.with_suffix(".new")
        discard(path)
        discard(new)
        new.touch(mode=0o600)
        connection = sqlite3.connect(new, isolation_level=None)
        try:
            if not private:
                # Most of a cache is long values, and each page of one is a system call.
                connection.execute("PRAGMA page_size = 16384")
            with transaction(connection):
                for statement in schema:
                    connection.execute(statement)
            if not private:
                connection.execute("PRAGMA journal_mode = WAL")
        finally:
            connection.close()
        new.replace(path)
