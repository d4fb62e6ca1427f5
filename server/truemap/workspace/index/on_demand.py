"""Resolves a file's edges when a query asks for them and the index has none. Nothing is stored."""

from functools import lru_cache
from typing import Any

from truemap.workspace.files.contents import Contents
from truemap.workspace.files.disk import Disk
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import EdgeRow, GraphIndex

_FILES_KEPT = 1024


def resolve_edges(disk: Disk, contents: Contents, index: GraphIndex, path: str) -> list[EdgeRow]:
    """The edges that linking in full would store for an indexed file, but for those of routes."""
    return index.memo(("resolver", disk), lambda: _Resolver(disk, contents, index)).edges_of(path)


class _Resolver:
    """Resolves files for one state of the index, and remembers the latest."""

    def __init__(self, disk: Disk, contents: Contents, index: GraphIndex) -> None:
        from truemap.workspace.index.tasks import IndexedHashes, Job

        self._index = index
        self._job = Job(disk, contents, False, IndexedHashes(index), links_everything=True)
        self._scratch: dict[str, Any] = {}
        self.edges_of = lru_cache(_FILES_KEPT)(self._resolve)
        self._names_in = lru_cache(_FILES_KEPT)(lambda path: set(index.names_within(Ref(path))))

    def _resolve(self, path: str) -> list[EdgeRow]:
        from truemap.workspace.index.tasks import resolve_files

        if not (self._job.is_resolvable(path) and self._job.disk.listing.exists(path)):
            return []
        (resolved,) = resolve_files(self._job, [path], self._scratch)
        return [
            EdgeRow(Ref(path, source), kind, Ref(target, name), how, line)
            for source, kind, target, name, how, line in resolved.edges
            if self._has(path, source) and self._has(target, name)
        ]

    def _has(self, path: str, name: str) -> bool:
        """A file that the first index has not reached yet is taken to have the name."""
        return not name or name in self._names_in(path) or not self._index.hash(path)
