"""Changes a workspace's graph."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from truemap_graph.facts import MethodSetEntry
from truemap_graph.search.terms import FileTerms
from truemap_graph.store import database
from truemap_graph.store.cache import constant_tables
from truemap_graph.store.cache.content_cache import pack, unpack
from truemap_graph.store.cache.graph_index import IS_ROUTE_EDGE, EdgeRow, FileRow, GraphIndex
from truemap_graph.store.cache.search_index import SearchIndex

_LINKING_TABLES = ("method_sets", "resolutions", "shallow_files")
_MOST_NAMES = 400_000
"""How many names of definitions are kept in memory for checking edges, at about 100 bytes each."""


class ResolvedFile(NamedTuple):
    path: str
    edges: Sequence[tuple[str, str, str, str, str, int]]
    """Source name, kind, target path, target name, how it is known, and line."""
    unresolved_imports: int
    unresolved_calls: int
    questions: bytes
    method_sets: Sequence[MethodSetEntry] = ()
    routing: Any = None
    """Its HTTP routes and requests, from which the route edges of all files are derived."""
    is_shallow: bool = False
    """Whether its calls and uses are left out of `edges`, to be resolved on demand."""


@contextmanager
def writing(index: GraphIndex) -> Iterator["GraphWriter"]:
    """Open the write transaction of an update.

    Readers see the old graph until the block ends, and an interrupted block changes nothing,
    unless it calls `commit`.
    """
    with (
        database.larger_page_cache(index.connection),
        database.transaction(index.connection, "IMMEDIATE"),
    ):
        writer = GraphWriter(index)
        yield writer
        writer.search.flush()


class GraphWriter:
    def __init__(self, index: GraphIndex) -> None:
        self._connection = index.connection
        self.search = SearchIndex(index.connection)
        self._names: dict[str, set[str]] = {}
        self._names_held = 0
        self.are_routes_outdated = False
        """Whether `set_route_edges` must be called before the update ends."""

    def set_meta(self, key: str, value: Any) -> None:
        self._connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, pack(value)))

    def start_generation(self) -> None:
        """Tell readers that what they remember of the index is outdated."""
        self.set_meta("generation", os.urandom(6).hex())

    def commit(self) -> None:
        """Keep what is written so far, show it to readers, and go on in a new transaction."""
        self.search.flush()
        self.start_generation()
        self._connection.execute("COMMIT")
        self._connection.execute("BEGIN IMMEDIATE")
        database.grow_page_cache(self._connection)

    def remove_file(self, path: str) -> None:
        """Remove a file, if it is there."""
        if not (file := self._id(path)):
            return
        self._names.pop(path, None)
        self._set_routing(file, None)
        self.are_routes_outdated |= bool(
            self._connection.execute(
                f"SELECT 1 FROM edges WHERE file = ? AND {IS_ROUTE_EDGE}", (file,)
            ).fetchone()
        )
        for table in ("symbols", "constant_tables", "edges", *_LINKING_TABLES):
            self._connection.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        self.search.remove(file)
        self._connection.execute("DELETE FROM files WHERE id = ?", (file,))

    def add_file(
        self,
        row: FileRow,
        definitions: Sequence[tuple[Any, ...]],
        terms: FileTerms | None,
    ) -> None:
        """`definitions` has the fields of each `Definition`."""
        if not row.hash:
            raise ValueError(f"{row.path} has no source hash")
        self._names.pop(row.path, None)
        insert = f"INSERT INTO files VALUES (NULL{', ?' * len(row)})"
        file = self._connection.execute(insert, row).lastrowid or 0
        if constant_tables.is_constant_table(row.file_kind, definitions):
            constant_tables.add(self._connection, file, definitions)
        else:
            database.insert_rows(
                self._connection,
                "symbols",
                [(file, each[0].rpartition(".")[2], *each) for each in definitions],
            )
        if terms is not None:
            self.search.add(file, row.path, row.file_kind, terms)

    def unlink(self, path: str) -> None:
        """Drop a file's edges, but for those of routes, until `set_edges` gives it new ones."""
        file, execute = self._id(path), self._connection.execute
        execute(f"DELETE FROM edges WHERE file = ? AND NOT {IS_ROUTE_EDGE}", (file,))
        for table in _LINKING_TABLES:
            execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def set_edges(self, resolved: ResolvedFile) -> None:
        """Link a file that has no edges, after all files that they may end in are added. One that
        names a missing definition is refused."""
        file, names_in = self._id(resolved.path), self._names_in
        own = names_in(resolved.path) if resolved.edges else ()
        self._set_routing(file, resolved.routing)
        database.insert_rows(
            self._connection,
            "edges",
            [
                (file, source, kind, path, name, how, line)
                for source, kind, path, name, how, line in resolved.edges
                if (not source or source in own) and (not name or name in names_in(path))
            ],
        )
        database.insert_rows(
            self._connection,
            "method_sets",
            [(file, *each) for each in resolved.method_sets],
        )
        self._connection.execute(
            "INSERT INTO resolutions VALUES (?, ?, ?, ?)",
            (file, resolved.unresolved_imports, resolved.unresolved_calls, resolved.questions),
        )
        if resolved.is_shallow:
            self._connection.execute("INSERT INTO shallow_files VALUES (?)", (file,))

    def routing(self) -> dict[str, Any]:
        """The `routing` of each file that has any."""
        rows = self._connection.execute("SELECT path, linked FROM routing JOIN files ON id = file")
        return {path: unpack(linked) for path, linked in rows}

    def set_route_edges(self, edges: Iterable[EdgeRow]) -> None:
        """Replace the route edges of all files. One that names a missing definition is refused."""
        file_id, names_in = cache(self._id), self._names_in
        self.are_routes_outdated = False
        self._connection.execute(f"DELETE FROM edges WHERE {IS_ROUTE_EDGE}")
        database.insert_rows(
            self._connection,
            "edges",
            [
                (file_id(source.path), source.name, kind, *target, how, line)
                for source, kind, target, how, line in edges
                if all(not end.name or end.name in names_in(end.path) for end in (source, target))
            ],
        )

    def _set_routing(self, file: int, routing: Any) -> None:
        packed, execute = pack(routing) if routing else None, self._connection.execute
        (stored,) = execute("SELECT max(linked) FROM routing WHERE file = ?", (file,)).fetchone()
        if packed != stored:
            self.are_routes_outdated = True
            execute("DELETE FROM routing WHERE file = ?", (file,))
            if packed:
                execute("INSERT INTO routing VALUES (?, ?)", (file, packed))

    def _names_in(self, path: str) -> set[str]:
        if (names := self._names.get(path)) is None:
            if self._names_held > _MOST_NAMES:
                self._names, self._names_held = {}, 0
            query = "SELECT name FROM symbols JOIN files ON id = file WHERE path = ?"
            names = {name for (name,) in self._connection.execute(query, (path,))} or {
                each.name for each in constant_tables.definitions_in(self._connection, path)
            }
            self._names[path] = names
            self._names_held += len(names)
        return names

    def _id(self, path: str) -> int:
        """Zero for a file that is not in the index."""
        row = self._connection.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
        return int(row[0]) if row else 0
