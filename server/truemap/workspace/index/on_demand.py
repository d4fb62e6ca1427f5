"""Resolves a file's edges when a query asks for them and the index has none. Nothing is stored."""

from functools import lru_cache
from typing import Any

from truemap.workspace.files.contents import Contents
from truemap.workspace.files.disk import Disk
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import EdgeRow, GraphIndex

_FILES_KEPT = 1024
_MOST_UNREAD_BYTES = 6_000_000
"""How much code that a first index has not reached may be analysed for an early answer. One C file
can need thousands of others."""


class _TooEarlyError(Exception):
    """Resolving a file needs more code than the first index has read."""


def resolve_edges(disk: Disk, contents: Contents, index: GraphIndex, path: str) -> list[EdgeRow]:
    """The edges that linking in full would store for an indexed file, but for those of routes.
    Empty if they depend on much code that a first index has not read yet."""
    return index.memo(("resolver", disk), lambda: _Resolver(disk, contents, index)).edges_of(path)


class _Resolver:
    """Resolves files for one state of the index, and remembers the latest."""

    def __init__(self, disk: Disk, contents: Contents, index: GraphIndex) -> None:
        from truemap.workspace.index.tasks import IndexedHashes, Job

        self._index, self._unread_bytes = index, 0
        hashes = IndexedHashes(index, self._count_unread)
        self._job = Job(disk, contents, False, hashes, links_everything=True)
        self._scratch: dict[str, Any] = {}
        self.edges_of = lru_cache(_FILES_KEPT)(self._resolve)
        self._names_in = lru_cache(_FILES_KEPT)(lambda path: set(index.names_within(Ref(path))))

    def _resolve(self, path: str) -> list[EdgeRow]:
        from truemap.workspace.index.tasks import resolve_files

        if not (self._job.is_resolvable(path) and self._job.disk.listing.exists(path)):
            return []
        try:
            (resolved,) = resolve_files(self._job, [path], self._scratch)
        except _TooEarlyError:
            self._scratch.clear()
            return []
        return [
            EdgeRow(Ref(path, source), kind, Ref(target, name), how, line)
            for source, kind, target, name, how, line in resolved.edges
            if self._has(path, source) and self._has(target, name)
        ]

    def _count_unread(self, path: str) -> None:
        self._unread_bytes += self._job.disk.size(path)
        if self._unread_bytes > _MOST_UNREAD_BYTES and self._job.disk.listing.exists(path):
            raise _TooEarlyError

    def _has(self, path: str, name: str) -> bool:
        """A file that the first index has not reached yet is taken to have the name."""
        return not name or name in self._names_in(path) or not self._index.hash(path)
