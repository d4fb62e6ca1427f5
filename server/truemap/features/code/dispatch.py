"""Follows calls through interfaces and base classes, in the index.

The index stores a call's edge to the method that the code names. The functions here add the steps
from that method to its implementations, when they are asked.
"""

from collections.abc import Iterator

from truemap.features.code.hierarchy import Hierarchy
from truemap.features.code.indexed_types import IndexedTypes
from truemap_graph.facts import C_SOURCES
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import EdgeRow, GraphIndex

_MOST_FILES = 200


def hierarchy_of(index: GraphIndex) -> Hierarchy:
    """What overrides what, by the index. For a step forwards from a call, ask it `overriding`."""
    return index.memo("hierarchy", lambda: Hierarchy(IndexedTypes(index)))


def edges_reaching(index: GraphIndex, ref: Ref) -> list[EdgeRow]:
    """The edges into a ref, and then the calls that may be dispatched to it."""
    return [*index.edges_into(ref), *(edge for edge, _ in dispatched_edges(index, ref))]


def dispatched_edges(index: GraphIndex, ref: Ref) -> Iterator[tuple[EdgeRow, Ref]]:
    """The calls and uses of other methods that may run a method at or inside a ref.

    Each edge ends at the declared method, and comes with the implementation that it may run.
    """
    hierarchy = hierarchy_of(index)
    for method in _members_within(index, ref):
        for declared in hierarchy.overridden(method):
            edges = () if ref.contains(declared) else index.edges_into(declared, ("calls", "uses"))
            if declared in hierarchy.prototypes(method):
                yield from ((e, method) for e in edges if not _reaches_a_body(index, e))
            else:
                yield from ((e, method) for e in edges if may_dispatch(hierarchy, e, method))


def may_dispatch(hierarchy: Hierarchy, call: EdgeRow, implementation: Ref) -> bool:
    """Whether a call to a declared method may run one of the methods that override it.

    It cannot if it is a subtype's call to `super`, or a call on its own object by a subtype that
    the implementation's type has nothing to do with.
    """
    name = call.target.name.rpartition(".")[2]
    if call.how == "declared-type" or call.source.path.endswith((".go", ".rs")):
        return True
    declarer, caller = map(hierarchy.declaring_type, (call.target, call.source))
    if caller == declarer or declarer not in hierarchy.lineage(caller):
        return True
    if hierarchy.source.definitions(Ref(caller.path, f"{caller.name}.{name}")):
        return False
    types = hierarchy.mixing_types(hierarchy.declaring_type(implementation))
    return any(caller in hierarchy.lineage(each) for each in types)


def is_too_large(index: GraphIndex, ref: Ref) -> bool:
    """Whether a folder has too many files to look for the calls that are dispatched into it."""
    return len(_paths_within(index, ref)) > _MOST_FILES


def _reaches_a_body(index: GraphIndex, call: EdgeRow) -> bool:
    """Whether a call to a prototype also links to a body, which is then the one that it runs."""
    name = call.target.name.rpartition(".")[2]
    return any(
        each.target.name.rpartition(".")[2] == name and each.target.path.endswith(C_SOURCES)
        for each in index.edges_from(call.source, ["calls"])
        if each.line == call.line and each.target != call.target
    )


def _paths_within(index: GraphIndex, ref: Ref) -> list[str]:
    """The files that a ref is or holds. None for the whole repository, which nothing calls into."""
    if not ref.is_folder or not ref.path:
        return [ref.path] if ref.path else []
    return index.memo(("paths within", ref), lambda: [row.path for row in index.files(ref.path)])


def _members_within(index: GraphIndex, ref: Ref) -> list[Ref]:
    paths = [] if is_too_large(index, ref) else _paths_within(index, ref)
    members = (
        Ref(path, name) for path in paths for name in index.names_within(Ref(path, ref.name))
    )
    return [each for each in members if "." in each.name or each.path.endswith(C_SOURCES)]
