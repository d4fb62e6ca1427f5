"""The search index in SQLite.

FTS5 serves only as a store of postings that is cheap to update. Each token carries its field and
its count, so one range scan gives all that BM25 needs of a term, and scoring stays in `search`.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from truemap_graph.profiles import DERIVED_FLOWS
from truemap_graph.refs import Ref
from truemap_graph.search.corpus import FILE_GROUPS, IndexedFile, Postings, group_of
from truemap_graph.search.terms import FileTerms, Passage, postings_of
from truemap_graph.store.cache.content_cache import unpack

if TYPE_CHECKING:
    from truemap_graph.store.cache.graph_index import EdgeRow

SCHEMA: tuple[str, ...] = (
    """CREATE TABLE search_files (
        id INTEGER PRIMARY KEY, file_group TEXT NOT NULL, path TEXT NOT NULL,
        file_kind TEXT NOT NULL, body_length INTEGER NOT NULL, names_length INTEGER NOT NULL)""",
    "CREATE INDEX search_files_by_group ON search_files (file_group)",
    "CREATE TABLE search_contents (id INTEGER PRIMARY KEY, passages BLOB NOT NULL)",
    *(
        f"""CREATE VIRTUAL TABLE search_{group} USING fts5(
            postings, content='', detail=none, columnsize=0, tokenize="ascii tokenchars ':_'")"""
        for group in FILE_GROUPS
    ),
    *(
        f"CREATE VIRTUAL TABLE search_{group}_postings USING fts5vocab(search_{group}, instance)"
        for group in FILE_GROUPS
    ),
)

_PENDING_CHARACTERS = 2_000_000
_NOT_USES = ("imports", *DERIVED_FLOWS)


class SearchIndex:
    """A `Corpus`. It reads and writes within the caller's transaction, and never commits."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        overriding: Callable[[Ref], Sequence[Ref]] = lambda method: (),
        unstored_edges: Callable[[str], Sequence["EdgeRow"]] = lambda path: (),
    ) -> None:
        self._connection = connection
        self._overriding = overriding
        self._unstored_edges = unstored_edges
        self._pending: dict[int, tuple[str, str]] = {}
        self._pending_characters = 0

    def add(self, file_id: int, path: str, file_kind: str, terms: FileTerms) -> None:
        """Index a file under an id that is not in use."""
        group = group_of(file_kind)
        self._connection.execute(
            "INSERT INTO search_files VALUES (?, ?, ?, ?, ?, ?)",
            (file_id, group, path, file_kind, terms.body_length, terms.names_length),
        )
        self._connection.execute(
            "INSERT INTO search_contents VALUES (?, ?)", (file_id, terms.packed_passages)
        )
        self._pending[file_id] = (group, terms.postings)
        self._pending_characters += len(terms.postings)
        if self._pending_characters > _PENDING_CHARACTERS:
            self.flush()

    def remove(self, file_id: int) -> None:
        """Forget a file, if it is there."""
        query = "SELECT file_group, path FROM search_files WHERE id = ?"
        if (row := self._connection.execute(query, (file_id,)).fetchone()) is None:
            return
        group, path = row
        if self._pending.pop(file_id, None) is None:
            table = f"search_{group}"
            self._connection.execute(
                f"INSERT INTO {table} ({table}, rowid, postings) VALUES ('delete', ?, ?)",
                (file_id, postings_of(path, self.passages(file_id))),
            )
        self._connection.execute("DELETE FROM search_files WHERE id = ?", (file_id,))
        self._connection.execute("DELETE FROM search_contents WHERE id = ?", (file_id,))

    def flush(self) -> None:
        """Write what `add` held back. FTS5 starts a new segment whenever ids do not ascend."""
        for file_id, (group, postings) in sorted(self._pending.items()):
            self._connection.execute(
                f"INSERT INTO search_{group} (rowid, postings) VALUES (?, ?)", (file_id, postings)
            )
        self._pending.clear()
        self._pending_characters = 0

    def files(self, group: str) -> list[IndexedFile]:
        query = (
            "SELECT id, path, file_kind, body_length, names_length FROM search_files"
            " WHERE file_group = ?"
        )
        return list(map(IndexedFile._make, self._connection.execute(query, (group,))))

    def postings(self, group: str, field: str, term: str) -> Postings:
        start = f"{field}{term}:"
        (packed,) = self._connection.execute(
            f"""SELECT group_concat('[' || substr(term, ?) || ',' || ids || ']') FROM (
                    SELECT term, json_group_array(doc) AS ids FROM search_{group}_postings
                    WHERE term >= ? AND term <= ? GROUP BY term)""",
            (len(start) + 1, start, f"{start}:"),
        ).fetchone()
        return json.loads(f"[{packed}]") if packed else []

    def terms_starting_with(self, field: str, prefix: str) -> Counter[str]:
        """The terms of a field that start with a prefix, and how many files have each."""
        start, found = field + prefix, Counter[str]()
        for group in FILE_GROUPS:
            query = f"SELECT term, count(*) FROM search_{group}_postings"
            query += " WHERE term >= ? AND term < ? GROUP BY term ORDER BY term"
            for token, files in self._connection.execute(query, (start, f"{start}\U0010ffff")):
                found[token[len(field) :].rpartition(":")[0]] += files
        return found

    def passages(self, file_id: int) -> list[Passage]:
        query = "SELECT passages FROM search_contents WHERE id = ?"
        (packed,) = self._connection.execute(query, (file_id,)).fetchone()
        return list(map(Passage._make, unpack(packed)))

    def uses(self, file_id: int, names: Iterable[str]) -> list[tuple[str, Ref]]:
        """See `Corpus.uses`. The search index and the graph give a file the same id."""
        query, names = "SELECT path FROM search_files WHERE id = ?", set(names)
        (path,) = self._connection.execute(query, (file_id,)).fetchone()
        unstored = {
            (edge.source.name, edge.target)
            for edge in self._unstored_edges(path)
            if edge.source.name in names and edge.kind not in _NOT_USES
        }
        rows = self._connection.execute(
            """SELECT DISTINCT source, target_path, target_name FROM edges
               WHERE file = ? AND kind NOT IN (SELECT value FROM json_each(?))
               AND source IN (SELECT value FROM json_each(?))""",
            (file_id, json.dumps(_NOT_USES), json.dumps(list(names))),
        )
        return sorted(unstored.union((source, Ref(*target)) for source, *target in rows))

    def implementations(self, method: Ref) -> Sequence[Ref]:
        return self._overriding(method)
