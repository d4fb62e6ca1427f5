"""One workspace's derived graph in SQLite, and the questions that it answers."""

import sqlite3
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from truemap_graph.facts import Definition
from truemap_graph.profiles import ROUTE_EDGES
from truemap_graph.refs import Ref
from truemap_graph.search.folded_names import BETWEEN_NAMES, FoldedNames
from truemap_graph.store import database
from truemap_graph.store.cache import constant_tables, graph_stamps, search_index, shallow_files
from truemap_graph.store.cache.constant_tables import definitions_in
from truemap_graph.store.cache.content_cache import unpack

T = TypeVar("T")

UNFINISHED = "unfinished stage"
"""The key in `meta` that is set while a first index is committed only in part."""
_MEMO_SIZE = 256


class FileRow(NamedTuple):
    path: str
    hash: str
    language: str = ""
    file_kind: str = ""
    lines: int = 0
    doc: str = ""
    skipped: str = ""
    """Why its content is not in the index."""
    problem: str = ""
    """Why only part of it is."""
    interface_hash: str = ""
    masked_lines: int = 0
    """How many of its lines have a secret masked."""


class EdgeRow(NamedTuple):
    source: Ref
    kind: str
    target: Ref
    how: str
    line: int


_FILE = ", ".join(FileRow._fields)
_SYMBOL = ", ".join(f"symbols.{field}" for field in Definition._fields)
_PATH = itemgetter(0)
_INCOMPLETE = "(skipped != '' OR problem != '' OR masked_lines != 0)"
_UNLINKED = "NOT EXISTS (SELECT 1 FROM resolutions WHERE file = id)"
IS_ROUTE_EDGE = "({})".format(" OR ".join(f"kind = '{kind}'" for kind in ROUTE_EDGES))
"""With `IN`, the partial index would make SQLite build a table for each edge that is added."""
_SCHEMA = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB)",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, hash, language, file_kind,"
    " lines, doc, skipped, problem, interface_hash, masked_lines)",
    f"CREATE INDEX incomplete_files ON files (path) WHERE {_INCOMPLETE}",
    "CREATE TABLE symbols (file INTEGER, leaf TEXT, name TEXT, kind, line, end_line, name_line,"
    " name_start, name_end, signature, doc, public, test)",
    "CREATE INDEX symbols_by_file ON symbols (file, name)",
    "CREATE INDEX marked_tests ON symbols (file) WHERE test",
    "CREATE INDEX symbols_by_leaf ON symbols (leaf)",
    "CREATE TABLE edges (file INTEGER, source TEXT, kind TEXT, target_path TEXT, target_name TEXT,"
    " how, line)",
    "CREATE INDEX edges_by_file ON edges (file)",
    "CREATE INDEX edges_by_target ON edges (target_path, target_name)",
    f"CREATE INDEX route_edges ON edges (file) WHERE {IS_ROUTE_EDGE}",
    "CREATE TABLE routing (file INTEGER PRIMARY KEY, linked BLOB)",
    "CREATE TABLE method_sets (file INTEGER, type TEXT, required, name TEXT, signature,"
    " method_path, method)",
    "CREATE INDEX method_sets_by_type ON method_sets (file, type)",
    "CREATE INDEX method_sets_by_name ON method_sets (name, required)",
    "CREATE TABLE resolutions (file INTEGER PRIMARY KEY, unresolved_imports, unresolved_calls,"
    " questions BLOB)",
    "CREATE INDEX resolutions_by_misses ON resolutions (unresolved_imports, unresolved_calls)",
)
_SCHEMA_OF_OTHER_MODULES = (
    *(constant_tables.SCHEMA, graph_stamps.SCHEMA, shallow_files.SCHEMA),
    *search_index.SCHEMA,
)


class GraphIndex:
    """A connection to the index, for one thread. Answers are ordered as a rebuild's would be."""

    def __init__(self, path: Path) -> None:
        self.connection: sqlite3.Connection = database.connect(
            path, (*_SCHEMA, *_SCHEMA_OF_OTHER_MODULES)
        )
        self._memo: dict[Hashable, Any] = {}
        self._memo_generation: str | None = None
        self.resolve_edges: Callable[[GraphIndex, str], list[EdgeRow]] = lambda index, path: []
        """Gives the edges of a file that is shallow or not linked. A snapshot sets it."""

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once for each state of the index."""
        generation = self.meta("generation")
        if generation != self._memo_generation or len(self._memo) > _MEMO_SIZE:
            self._memo, self._memo_generation = {}, generation
        if key not in self._memo:
            self._memo[key] = compute()
        answer: T = self._memo[key]
        return answer

    def close(self) -> None:
        self.connection.close()

    def reading(self) -> AbstractContextManager[None]:
        """A read transaction: every query in the block sees the same state of the index."""
        return database.transaction(self.connection)

    def meta(self, key: str, default: Any = None) -> Any:
        rows = self._all("SELECT value FROM meta WHERE key = ?", key)
        return unpack(rows[0][0]) if rows else default

    @property
    def built(self) -> bool:
        """Whether a first index was completed."""
        with self.reading():
            return self.meta("generation") is not None and not self.meta(UNFINISHED)

    def has_links(self) -> bool:
        return bool(self._all("SELECT 1 FROM resolutions LIMIT 1"))

    def file(self, path: str) -> FileRow | None:
        rows = self._all(f"SELECT {_FILE} FROM files WHERE path = ?", path)
        return FileRow._make(rows[0]) if rows else None

    def files(self, folder: str = "") -> list[FileRow]:
        """The files at any depth under a folder."""
        query = f"SELECT {_FILE} FROM files WHERE path >= ? AND path < ? ORDER BY path"
        return list(map(FileRow._make, self._all(query, *_starting_with(folder))))

    def incomplete_files(self) -> list[FileRow]:
        query = f"SELECT {_FILE} FROM files WHERE {_INCOMPLETE} ORDER BY path"
        return list(map(FileRow._make, self._all(query)))

    def hashes(self) -> dict[str, str]:
        return dict(self.connection.execute("SELECT path, hash FROM files"))

    def hash(self, path: str) -> str:
        """A file's content hash, or empty if it is not in the index."""
        rows = self._all("SELECT hash FROM files WHERE path = ?", path)
        return str(rows[0][0]) if rows else ""

    def symbols(self, path: str) -> list[Definition]:
        query = f"SELECT {_SYMBOL} FROM symbols JOIN files ON id = file WHERE path = ?"
        rows = self._all(f"{query} ORDER BY symbols.rowid", path)
        return [*map(Definition._make, rows)] or [*definitions_in(self.connection, path)]

    def symbols_at(self, ref: Ref) -> list[Definition]:
        """Those of a file's `symbols` that have exactly one name."""
        query = f"SELECT {_SYMBOL} FROM files CROSS JOIN symbols ON id = file"
        rows = self._all(f"{query} WHERE path = ? AND name = ? ORDER BY symbols.rowid", *ref)
        in_table = () if rows else definitions_in(self.connection, ref.path)
        return [*map(Definition._make, rows), *(e for e in in_table if e.name == ref.name)]

    def names_within(self, ref: Ref) -> list[str]:
        """The names defined at or inside a ref to a file or a definition."""
        where, values = _within("path", "name", ref)
        query = f"SELECT DISTINCT name FROM files CROSS JOIN symbols ON id = file WHERE {where}"
        if rows := self._all(f"{query} ORDER BY name", *values):
            return [name for (name,) in rows]
        names = {each.name for each in definitions_in(self.connection, ref.path)}
        return sorted(name for name in names if not ref.name or ref.contains(Ref(ref.path, name)))

    def symbols_named(self, leaf: str) -> list[tuple[str, Definition]]:
        """The path and definition of everything whose last name is `leaf`."""
        query = f"SELECT path, {_SYMBOL} FROM symbols JOIN files ON id = file WHERE leaf = ?"
        rows = self._all(f"{query} ORDER BY path, symbols.rowid", leaf)
        found = [(row[0], Definition._make(row[1:])) for row in rows]
        return sorted(found + constant_tables.definitions_named(self.connection, leaf), key=_PATH)

    def symbols_of_tests(self) -> list[tuple[str, Definition]]:
        """The path and definition of everything in a test file or marked as a test."""
        query = f"SELECT path, {_SYMBOL} FROM files CROSS JOIN symbols ON id = file"
        rows = self._all(f"{query} WHERE file_kind = 'test' OR test ORDER BY path, symbols.rowid")
        return [(row[0], Definition._make(row[1:])) for row in rows]

    def count_using_files(self, ref: Ref) -> int:
        """How many other source files have an edge to a ref, or to something inside it."""
        where, values = _within("target_path", "target_name", ref)
        query = f"SELECT count(DISTINCT file) FROM edges JOIN files ON id = file WHERE {where}"
        query += " AND path != target_path AND file_kind = 'source'"
        return int(self._all(query, *values)[0][0])

    def is_test(self, ref: Ref) -> bool:
        """Whether the source marks a definition as a test, whatever its file is called."""
        query = "SELECT 1 FROM symbols JOIN files ON id = file WHERE path = ? AND name = ? AND test"
        return bool(self._all(query, *ref))

    def marked_tests(self, path: str) -> set[str]:
        """The names in a file of which `is_test` holds."""
        query = "SELECT name FROM symbols JOIN files ON id = file WHERE path = ? AND test"
        return {name for (name,) in self._all(query, path)}

    def definition_kinds(self) -> list[str]:
        kinds = [kind for (kind,) in self._all("SELECT DISTINCT kind FROM symbols")]
        return sorted(constant_tables.definition_kinds(self.connection).union(kinds))

    def leaf_names(self) -> list[str]:
        """The last names of all definitions but those in large tables of constants."""
        return [leaf for (leaf,) in self._all("SELECT DISTINCT leaf FROM symbols ORDER BY leaf")]

    def folded_leaf_names(self, most: int) -> FoldedNames | None:
        """The same, to be searched. None if there are more than `most` definitions."""
        if self._all("SELECT 1 FROM symbols ORDER BY leaf LIMIT 1 OFFSET ?", most):
            return None
        names = "SELECT DISTINCT leaf FROM symbols ORDER BY leaf"
        query = f"SELECT group_concat(leaf, ?) FROM ({names})"
        return FoldedNames(self._all(query, BETWEEN_NAMES)[0][0] or "")

    def edges_into(self, ref: Ref, kinds: Iterable[str] = (), limit: int = -1) -> list[EdgeRow]:
        """The edges that end at a ref or anywhere inside it. Those of shallow files are resolved
        now, unless they lie inside the ref's folder."""
        kinds = tuple(kinds)
        stored = self._edges("target_path", "target_name", ref, kinds, limit)
        return _merged(stored, self._unstored_edges_into(ref, kinds), limit)

    def sources_into(self, ref: Ref) -> list[Ref]:
        """The sources of `edges_into`, each once, by path and line."""
        where, values = _within("target_path", "target_name", ref)
        rows = self._all(
            f"SELECT path, min(line), source FROM edges JOIN files ON id = file WHERE {where}"
            " GROUP BY file, source",
            *values,
        )
        rows += ((e.source.path, e.line, e.source.name) for e in self._unstored_edges_into(ref))
        return list(dict.fromkeys(Ref(path, name) for path, _, name in sorted(rows)))

    def edges_from(self, ref: Ref, kinds: Iterable[str] = (), limit: int = -1) -> list[EdgeRow]:
        """The edges that start at a ref or anywhere inside it. A file that is shallow or not linked
        is resolved now, unless the ref is a folder."""
        kinds = tuple(kinds)
        stored = self._edges("path", "source", ref, kinds, limit)
        if ref.is_folder or (kinds and set(kinds) <= set(ROUTE_EDGES)):
            return stored
        unstored = self.unstored_edges(ref.path, kinds)
        return _merged(stored, [edge for edge in unstored if ref.contains(edge.source)], limit)

    def unstored_edges(self, path: str, kinds: Sequence[str] = ()) -> list[EdgeRow]:
        """All edges of a file that is read but not linked, and the calls and uses of a shallow
        one. Empty for any other."""
        query = f"SELECT {_UNLINKED}, id IN shallow_files FROM files WHERE path = ?"
        is_unlinked, is_shallow = (self._all(query, path) or [(False, False)])[0]
        if is_shallow:
            kinds = _deferred(kinds)
        if not (is_unlinked or (is_shallow and kinds)):
            return []
        return [edge for edge in self.resolve_edges(self, path) if not kinds or edge.kind in kinds]

    def unlinked_paths(self) -> list[str]:
        return [path for (path,) in self._all(f"SELECT path FROM files WHERE {_UNLINKED}")]

    def resources(self, kind: str) -> list[str]:
        """The refs of the resources of one kind, most touched first."""
        query = "SELECT target_path FROM edges WHERE target_path >= ? AND target_path < ?"
        order = "GROUP BY target_path ORDER BY count(*) DESC, target_path"
        return [ref for (ref,) in self._all(f"{query} {order}", *_starting_with(f"{kind}:"))]

    def questions(self) -> Iterator[tuple[int, bytes]]:
        """For the id of each resolved file, what its resolver asked of the repository."""
        return self.connection.execute("SELECT file, questions FROM resolutions")

    def path_of(self, file: int) -> str:
        return str(self._all("SELECT path FROM files WHERE id = ?", file)[0][0])

    def counts(self) -> dict[str, int]:
        queries = {
            "files": "SELECT (SELECT count(*) FROM files) - count(*) FROM files"
            f" WHERE {_INCOMPLETE} AND skipped != ''",
            "symbols": "SELECT (SELECT count(*) FROM symbols) + total(size) FROM constant_tables",
            "edges": "SELECT count(*) FROM edges",
            "unresolved_imports": "SELECT total(unresolved_imports) FROM resolutions",
            "unresolved_calls": "SELECT total(unresolved_calls) FROM resolutions",
        }
        return {name: int(self._all(query)[0][0]) for name, query in queries.items()}

    def _edges(
        self, path: str, name: str, ref: Ref, kinds: tuple[str, ...], limit: int
    ) -> list[EdgeRow]:
        where, values = _within(path, name, ref)
        if kinds:
            where += f" AND kind IN ({', '.join('?' * len(kinds))})"
        rows = self._all(
            "SELECT path, source, kind, target_path, target_name, how, line"
            f" FROM edges JOIN files ON id = file WHERE {where}"
            " ORDER BY path, line, target_path, target_name, source, kind LIMIT ?",
            *values,
            *kinds,
            limit,
        )
        return [EdgeRow(Ref(*row[:2]), row[2], Ref(*row[3:5]), *row[5:]) for row in rows]

    def _unstored_edges_into(self, ref: Ref, kinds: Sequence[str] = ()) -> list[EdgeRow]:
        if not (kinds := _deferred(kinds)) or not self._all("SELECT 1 FROM shallow_files LIMIT 1"):
            return []
        shallow = self.memo("shallow files", lambda: shallow_files.ShallowFiles(self.connection))
        return [
            edge
            for path in sorted(shallow.possible_users(ref, self.names_within))
            for edge in self.resolve_edges(self, path)
            if edge.kind in kinds and ref.contains(edge.target)
        ]

    def _all(self, query: str, *values: object) -> list[Any]:
        return self.connection.execute(query, values).fetchall()


def _deferred(kinds: Sequence[str]) -> list[str]:
    """Of some kinds of edge, or of all if none is given, those that shallow files lack."""
    return [kind for kind in shallow_files.DEFERRED_KINDS if not kinds or kind in kinds]


def _merged(stored: list[EdgeRow], unstored: list[EdgeRow], limit: int) -> list[EdgeRow]:
    """Both lists, in the order of stored edges."""
    if not unstored:
        return stored
    edges = sorted(
        stored + unstored, key=lambda e: (e.source.path, e.line, e.target, e.source, e.kind)
    )
    return edges if limit < 0 else edges[:limit]


def _within(path: str, name: str, ref: Ref) -> tuple[str, tuple[str, ...]]:
    """The condition that two columns name a ref or something inside it, and its values."""
    if ref.is_folder:
        return f"{path} >= ? AND {path} < ?", _starting_with(ref.path)
    if not ref.name:
        return f"{path} = ?", (ref.path,)
    # `/` follows `.`, so the range holds the name and its members and little else.
    where = f"{path} = ? AND {name} >= ? AND {name} < ? AND ({name} = ? OR {name} > ?)"
    return where, (ref.path, ref.name, f"{ref.name}/", ref.name, f"{ref.name}.")


def _starting_with(folder: str) -> tuple[str, str]:
    return folder, f"{folder}\U0010ffff"
