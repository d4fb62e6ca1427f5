"""Keeps the cache under its size limit, by dropping what was used longest ago."""

import os
import time
from contextlib import suppress
from pathlib import Path

from truemap.workspace import locations
from truemap_graph.errors import TruemapError
from truemap_graph.store import database
from truemap_graph.store.cache.content_cache import ContentCache

LIMIT_VARIABLE = "TRUEMAP_CACHE_MB"
_DEFAULT_MEGABYTES = 4000
_ABANDONED_SECONDS = 7 * 24 * 3600


def cache_limit() -> int:
    """The cache's size limit, in bytes."""
    megabytes = os.environ.get(LIMIT_VARIABLE) or str(_DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise TruemapError(f"{LIMIT_VARIABLE} must be a whole number of megabytes")
    return int(megabytes) * 1_000_000


def evict(limit: int, index_path: Path, contents: ContentCache) -> None:
    """Evict the least recently used data. Indexes in use, vectors and reviewed code are kept."""
    folder, in_use = locations.cache_folder(), (index_path, locations.content_cache_path())
    patterns = ("graphs-*/*.sqlite", "graphs-*/*.partial", "content-*.sqlite", "history-*.sqlite")
    databases = [path for pattern in patterns for path in folder.glob(pattern)]
    excess = sum(map(database.size, databases)) - limit
    for path in sorted(databases, key=database.last_used):
        if excess > 0 and path not in in_use and not _is_open(path):
            excess -= database.size(path)
            with suppress(OSError):
                database.discard(path)
    if excess > 0:
        contents.drop_oldest(excess)


def _is_open(path: Path) -> bool:
    """Whether a database seems to be in use, judged by its write-ahead log.

    SQLite removes the log with the last connection, unless that process was killed.
    """
    is_recent = time.time() - database.last_used(path) < _ABANDONED_SECONDS
    return is_recent and os.path.exists(f"{path}-wal")
