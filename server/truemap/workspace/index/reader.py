"""Gives each thread its own connection to a workspace's index. It never builds one."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from truemap_graph.store import database
from truemap_graph.store.cache.graph_index import GraphIndex


class IndexReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()

    def connect(self) -> GraphIndex:
        """This thread's connection, opened again if the database was replaced."""
        if getattr(self._local, "identity", None) != self._identity():
            self._local.index = GraphIndex(self.path)
            self._local.identity = self._identity()
        index: GraphIndex = self._local.index
        return index

    def is_being_updated(self) -> bool:
        """Whether some thread or process holds the lock that an update takes."""
        lock = self.path.with_suffix(".lock")
        if not lock.exists() or _is_surely_free(lock):
            return False
        from filelock import FileLock, Timeout

        try:
            with FileLock(lock, timeout=0):
                return False
        except (Timeout, OSError) as error:
            return isinstance(error, Timeout)

    def discard(self) -> None:
        """Delete a damaged database, so that the next update starts a new one."""
        database.discard(self.path)
        self._local.identity = None

    def close(self) -> None:
        if index := getattr(self._local, "index", None):
            index.close()
        self._local = threading.local()

    def _identity(self) -> int:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return 0


def _is_surely_free(lock: Path) -> bool:
    """Try the system call that filelock uses on Unix, which spares most commands its import."""
    with suppress(ImportError, OSError), lock.open("rb") as file:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        return True
    return False
