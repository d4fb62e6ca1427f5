"""Follows calls through interfaces and base classes, in the index.

The index stores a call's edge to the method that the code names. The functions here add the steps
from that method to its implementations, when they are asked.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from posixpath import basename, splitext

from truemap.features.code.hierarchy import Hierarchy
from truemap_analyzers.registry import language_of
from truemap_graph.facts import Definition, MethodSetEntry
from truemap_graph.refs import Ref, parent_folder
from truemap_graph.store.cache import type_queries
from truemap_graph.store.cache.graph_index import EdgeRow, GraphIndex

_C_FAMILY = ("c", "cpp", "cuda")
_C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".ino")
_MOST_FILES = 200


def hierarchy_of(index: GraphIndex) -> Hierarchy:
    """What overrides what, by the index. For a step forwards from a call, ask it `overriding`."""
    return index.memo("hierarchy", lambda: Hierarchy(_IndexedTypes(index)))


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
        each.target.name.rpartition(".")[2] == name and each.target.path.endswith(_C_SOURCES)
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
    return [each for each in members if "." in each.name or each.path.endswith(_C_SOURCES)]


class _IndexedTypes:
    """The `TypeSource` that reads the index. It reads each thing once."""

    def __init__(self, index: GraphIndex) -> None:
        self._index = index
        self._definitions_in = cache(self._read_definitions)
        self._bases_in = cache(self._read_bases)
        self._named = cache(index.symbols_named)
        self._subtypes = cache(lambda type_: type_queries.direct_subtypes(index, type_))
        self._method_set = cache(lambda type_: type_queries.method_set(index, type_))
        self._entries_named = cache(lambda *key: type_queries.entries_named(index, *key))
        self._other_parts = cache(self._find_other_parts)

    def definitions(self, ref: Ref) -> Sequence[Definition]:
        return self._definitions_in(ref.path).get(ref.name, ())

    def bases(self, type_: Ref) -> Sequence[tuple[Ref, int]]:
        return self._bases_in(type_.path).get(type_.name, ())

    def subtypes(self, type_: Ref) -> Sequence[Ref]:
        return self._subtypes(type_)

    def other_parts(self, ref: Ref) -> Sequence[Ref]:
        return self._other_parts(ref)

    def members_named(self, name: str) -> Sequence[Ref]:
        return [Ref(path, each.name) for path, each in self._named(name) if "." in each.name]

    def method_set(self, type_: Ref) -> Sequence[MethodSetEntry]:
        return self._method_set(type_)

    def entries_named(self, name: str, required: bool) -> Sequence[tuple[str, MethodSetEntry]]:
        return self._entries_named(name, required)

    def _read_definitions(self, path: str) -> dict[str, list[Definition]]:
        by_name: dict[str, list[Definition]] = {}
        for each in self._index.symbols(path):
            by_name.setdefault(each.name, []).append(each)
        return by_name

    def _read_bases(self, path: str) -> dict[str, list[tuple[Ref, int]]]:
        by_type: dict[str, list[tuple[Ref, int]]] = {}
        for edge in type_queries.base_edges(self._index, path):
            by_type.setdefault(edge.source.name, []).append((edge.target, edge.line))
        return by_type

    def _find_other_parts(self, ref: Ref) -> list[Ref]:
        language = language_of(ref.path)
        if language is None or language.name not in (*_C_FAMILY, "csharp", "ruby"):
            return []
        namesakes = [
            (path, each)
            for path, each in self._named(ref.name.rpartition(".")[2])
            if path != ref.path and (other := language_of(path))
            if other.name in (_C_FAMILY if language.name in _C_FAMILY else (language.name,))
        ]
        parts = (Ref(p, each.name) for p, each in namesakes if self._is_part(ref, p, each))
        return list(dict.fromkeys(parts))

    def _is_part(self, ref: Ref, path: str, other: Definition) -> bool:
        if path.endswith(".cs"):
            is_near = parent_folder(path) == parent_folder(ref.path)
            return other.name == ref.name and "partial" in other.signature.split() and is_near
        if path.endswith(".rb"):
            return other.name == ref.name and other.kind == "class"
        # A body may spell out the namespace that its header opens: `void ui::Button::draw()`.
        shorter, longer = sorted((ref.name, other.name), key=len)
        if other.kind != "method" or "." not in shorter or not f".{longer}".endswith(f".{shorter}"):
            return False
        has_class = [
            bool(self.definitions(Ref(each.path, each.name.rpartition(".")[0])))
            for each in (ref, Ref(path, other.name))
        ]
        if has_class[0] == has_class[1]:
            return False
        header, body = (ref.path, path) if has_class[0] else (path, ref.path)
        included = {edge.target.path for edge in self._index.edges_from(Ref(body), ["imports"])}
        return header in included or splitext(basename(header))[0] == splitext(basename(body))[0]
