"""Queries on how types are related: their bases, their subtypes and their method sets."""

from truemap_graph.facts import MethodSetEntry
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import EdgeRow, GraphIndex

_SUBTYPING_KINDS = ("inherits", "implements")
_SUBTYPING = f"kind IN {_SUBTYPING_KINDS}"
_ENTRIES = f"{', '.join(MethodSetEntry._fields)} FROM method_sets JOIN files ON id = file"


def base_edges(index: GraphIndex, path: str) -> list[EdgeRow]:
    """The edges from a file's types to their bases, in the order that they are written."""
    if unstored := index.unstored_edges(path, _SUBTYPING_KINDS):
        return unstored
    rows = index.connection.execute(
        "SELECT source, kind, target_path, target_name, how, line FROM files CROSS JOIN edges"
        f" ON id = file WHERE path = ? AND {_SUBTYPING} ORDER BY edges.rowid",
        (path,),
    )
    return [EdgeRow(Ref(path, row[0]), row[1], Ref(*row[2:4]), *row[4:]) for row in rows]


def direct_subtypes(index: GraphIndex, type_: Ref) -> list[Ref]:
    rows = index.connection.execute(
        "SELECT DISTINCT path, source FROM edges JOIN files ON id = file WHERE target_path = ?"
        f" AND target_name = ? AND {_SUBTYPING} ORDER BY file_kind = 'test', path, source",
        type_,
    )
    return list(map(Ref._make, rows))


def method_set(index: GraphIndex, type_: Ref) -> list[MethodSetEntry]:
    query = f"SELECT {_ENTRIES} WHERE files.path = ? AND type = ? ORDER BY method_sets.rowid"
    return list(map(MethodSetEntry._make, index.connection.execute(query, type_)))


def entries_named(index: GraphIndex, name: str, required: bool) -> list[tuple[str, MethodSetEntry]]:
    """The methods of one name that interfaces require, or else that types have. Each comes with
    the path of its interface or type."""
    query = f"SELECT files.path, {_ENTRIES} WHERE name = ? AND required = ?"
    rows = index.connection.execute(f"{query} ORDER BY 1, method_sets.rowid", (name, required))
    return [(row[0], MethodSetEntry._make(row[1:])) for row in rows]
