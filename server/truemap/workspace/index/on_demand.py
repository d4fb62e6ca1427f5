"""Resolves a file's edges when a query asks for them and the index has none. Nothing is stored."""

from functools import partial
from typing import Any

from truemap.workspace.files.contents import Contents
from truemap.workspace.files.disk import Disk
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import EdgeRow, GraphIndex


def resolve_edges(disk: Disk, contents: Contents, index: GraphIndex, path: str) -> list[EdgeRow]:
    """The edges that linking would store for an indexed file, but for those of routes."""
    return index.memo(("edges", disk, path), partial(_resolve, disk, contents, index, path))


def _resolve(disk: Disk, contents: Contents, index: GraphIndex, path: str) -> list[EdgeRow]:
    from truemap.workspace.index.tasks import IndexedHashes, Job, resolve_files

    if not (Job.is_resolvable(path) and disk.listing.exists(path)):
        return []
    job = Job(disk, contents, rebuild=False, hashes=IndexedHashes(index))
    scratch = index.memo(("resolver", disk), dict[str, Any])
    (resolved,) = resolve_files(job, [path], scratch)
    edges = [
        EdgeRow(Ref(path, source), kind, Ref(target, name), how, line)
        for source, kind, target, name, how, line in resolved.edges
    ]
    # A file that the first index has not reached yet is taken to have the name.
    paths = {path, *(edge.target.path for edge in edges if edge.target.name)}
    names = {each: {"", *index.names_within(Ref(each))} for each in paths if index.hash(each)}
    return [
        edge
        for edge in edges
        if all(end.name in names.get(end.path, [end.name]) for end in (edge.source, edge.target))
    ]
