"""Finds the shallow files that may call or use something.

A shallow file is generated or vendored, and imports none of the repository's own code. The index
has its definitions, words, imports, base types, routes and dataflow, but not its calls and uses.
Those are resolved when a query asks, so the files to resolve must be few, and none may be missed.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from truemap_graph.facts import C_SOURCES, MINIFIED
from truemap_graph.refs import Ref, parent_folder
from truemap_graph.search.corpus import FILE_GROUPS
from truemap_graph.search.terms import BODY
from truemap_graph.search.tokenizer import terms_of
from truemap_graph.store.cache.search_index import SearchIndex

SCHEMA = "CREATE TABLE shallow_files (file INTEGER PRIMARY KEY)"
DEFERRED_KINDS = ("calls", "uses")
"""The kinds of edge that are not stored for a shallow file."""

_CALLED_UNNAMED = re.compile(r"__\w+|constructor|initialize|invoke|default|operator\W.*|this\b.*")
"""Members that code calls without writing their names."""
_MOST_NAMES = 2000


class ShallowFiles:
    """Answers for one state of the index."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        query = "SELECT id, path FROM shallow_files CROSS JOIN files ON id = file"
        self._paths_by_id: dict[int, str] = dict(connection.execute(query))
        self.paths = frozenset(self._paths_by_id.values())
        self._mentioning: Callable[[str], set[str]] = cache(self._find_mentions)

    def possible_users(self, ref: Ref, names_within: Callable[[Ref], list[str]]) -> set[str]:
        """The shallow files that may have an edge to a ref or into it. For a folder, only those
        outside it."""
        if not self.paths or ref.is_resource:
            return set()
        if ref.is_folder:
            inside = {path for path in self.paths if path.startswith(ref.path)}
            return (self._importing(inside) | self._near_linked_code) - inside
        able = self._able_to_reach(ref.path)
        names = names_within(ref) if able else []
        if len(names) > _MOST_NAMES:
            return able
        users = {path for name in names for path in self._mentioning(name.rpartition(".")[2])}
        if any(_may_be_used_unnamed(ref.path, name) for name in names):
            users |= self._importing([ref.path])
        return users & able

    def _able_to_reach(self, path: str) -> set[str]:
        if path in self.paths:
            # Only in Go does a file always import what it reaches.
            is_go = path.endswith(".go")
            return self._importing([path]) | self._near_linked_code if is_go else set(self.paths)
        if not path.endswith(C_SOURCES):
            return self._near_linked_code
        # A function's body is reached through the header that declares it.
        query = "SELECT target_path FROM files CROSS JOIN edges ON id = file WHERE path = ?"
        headers = self._connection.execute(f"{query} AND kind = 'imports'", (path,))
        return self._importing(header for (header,) in headers) | self._near_linked_code

    def _find_mentions(self, word: str) -> set[str]:
        """All files, if the word is too short or too odd to be a search term."""
        if not (terms := terms_of(word)):
            return set(self.paths)
        search = SearchIndex(self._connection)
        postings = (each for g in FILE_GROUPS for each in search.postings(g, BODY, terms[-1]))
        ids = {file for _, files in postings for file in files}
        return {self._paths_by_id[file] for file in ids & self._paths_by_id.keys()}

    def _importing(self, paths: Iterable[str]) -> set[str]:
        """The shallow files in the folders of some files, and in those that import them, however
        indirectly."""
        importers, files_in = self._import_graph
        reached = list(dict.fromkeys(map(parent_folder, paths)))
        seen = set(reached)
        for folder in reached:
            reached += (new := importers.get(folder, set()) - seen)
            seen |= new
        return {path for folder in reached for path in files_in.get(folder, ())}

    @cached_property
    def _near_linked_code(self) -> set[str]:
        """The shallow files that can reach code that is not shallow, as through a generated file
        that does import the repository's own code."""
        rows = self._connection.execute(
            "SELECT path FROM files WHERE id NOT IN shallow_files AND problem != ? AND language IN"
            " (SELECT language FROM shallow_files CROSS JOIN files ON id = file)",
            (MINIFIED,),
        )
        return self._importing(path for (path,) in rows)

    @cached_property
    def _import_graph(self) -> tuple[dict[str, set[str]], dict[str, list[str]]]:
        """By folder: the folders that import from it, and its own shallow files. The imports are
        those of shallow files, and of the other files that they import."""
        importers: dict[str, set[str]] = {}
        files_in: dict[str, list[str]] = {}
        query = (
            "SELECT DISTINCT path, target_path FROM files CROSS JOIN edges ON id = file"
            " WHERE path IN (SELECT value FROM json_each(?)) AND kind IN ('imports', 'exports')"
        )
        imports = self._connection.execute(query, (json.dumps([*self.paths]),)).fetchall()
        others = {target for _, target in imports} - self.paths
        imports += self._connection.execute(query, (json.dumps([*others]),))
        for path, target in imports:
            folder = target if Ref(target).is_folder else parent_folder(target)
            importers.setdefault(folder, set()).add(parent_folder(path))
        for path in self.paths:
            files_in.setdefault(parent_folder(path), []).append(path)
        return importers, files_in


def _may_be_used_unnamed(path: str, name: str) -> bool:
    """Whether a file can use a definition without its name: one that a module passes on under
    another name or as its default, a constructor, or an operator."""
    owner, _, leaf = name.rpartition(".")
    if not owner:
        return not path.endswith((".go", ".h", *C_SOURCES))
    return bool(_CALLED_UNNAMED.fullmatch(leaf)) or leaf == owner.rpartition(".")[2]
