"""Gives `Hierarchy` the types, bases and members that the index has."""

from collections.abc import Sequence
from functools import cache
from posixpath import basename, splitext

from truemap_analyzers.registry import language_of
from truemap_graph.facts import Definition, MethodSetEntry
from truemap_graph.refs import Ref, parent_folder
from truemap_graph.store.cache import type_queries
from truemap_graph.store.cache.graph_index import GraphIndex

_C_FAMILY = ("c", "cpp", "cuda")


class IndexedTypes:
    """The `TypeSource` that reads the index. It reads each thing once."""

    def __init__(self, index: GraphIndex) -> None:
        self._index = index
        self._definitions = cache(index.symbols_at)
        self._bases_in = cache(self._read_bases)
        self._named = cache(index.symbols_named)
        self._subtypes = cache(lambda type_: type_queries.direct_subtypes(index, type_))
        self._method_set = cache(lambda type_: type_queries.method_set(index, type_))
        self._entries_named = cache(lambda *key: type_queries.entries_named(index, *key))
        self._other_parts = cache(self._find_other_parts)

    def definitions(self, ref: Ref) -> Sequence[Definition]:
        return self._definitions(ref)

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
