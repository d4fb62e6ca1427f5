"""Stores the definitions of a large table of constants as one compressed value, not a row for each.

A third of the Linux kernel's definitions are in a few hundred such headers. A name is found in them
through the search index, which lists the files that define it.
"""

import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from truemap_graph.facts import Definition
from truemap_graph.search.corpus import FILE_GROUPS
from truemap_graph.search.terms import DEFINES
from truemap_graph.search.tokenizer import name_key
from truemap_graph.store.cache.content_cache import compress, pack, unpack
from truemap_graph.store.cache.search_index import SearchIndex

SCHEMA = "CREATE TABLE constant_tables (file INTEGER PRIMARY KEY, size, kinds, definitions BLOB)"

_FEWEST_DEFINITIONS = 1000
_KIND, _IS_TEST = map(Definition._fields.index, ("kind", "test"))


def is_constant_table(file_kind: str, definitions: Sequence[tuple[Any, ...]]) -> bool:
    """Whether a file has very many definitions, nearly all of them constants. `definitions` has
    the fields of each `Definition`."""
    if len(definitions) < _FEWEST_DEFINITIONS or file_kind == "test":
        return False
    constants = sum(each[_KIND] in ("macro", "constant") for each in definitions)
    return constants >= 0.9 * len(definitions) and all(
        name_key(each[0]) and each[_KIND] != "impl" and not each[_IS_TEST] for each in definitions
    )


def add(connection: sqlite3.Connection, file: int, definitions: Sequence[tuple[Any, ...]]) -> None:
    kinds = pack(sorted({each[_KIND] for each in definitions}))
    row = (file, len(definitions), kinds, compress(pack(definitions)))
    connection.execute("INSERT INTO constant_tables VALUES (?, ?, ?, ?)", row)


def definitions_in(connection: sqlite3.Connection, path: str) -> Sequence[Definition]:
    """Empty for a file that is not stored as a table."""
    query = "SELECT definitions FROM files CROSS JOIN constant_tables ON id = file WHERE path = ?"
    row = connection.execute(query, (path,)).fetchone()
    return _unpacked(row[0]) if row else ()


def definitions_named(connection: sqlite3.Connection, leaf: str) -> list[tuple[str, Definition]]:
    """The path and definition of everything in a table whose last name is `leaf`."""
    if not (name_key(leaf) and connection.execute("SELECT 1 FROM constant_tables").fetchone()):
        return []
    search = SearchIndex(connection)
    query = "SELECT path, definitions FROM constant_tables JOIN files ON id = file WHERE file = ?"
    return [
        (path, each)
        for group in FILE_GROUPS
        for _, files in search.postings(group, DEFINES, name_key(leaf))
        for file in files
        for path, packed in connection.execute(query, (file,))
        for each in _unpacked(packed)
        if each.name.endswith(leaf) and each.name.rpartition(".")[2] == leaf
    ]


def definition_kinds(connection: sqlite3.Connection) -> set[str]:
    rows = connection.execute("SELECT DISTINCT kinds FROM constant_tables")
    return {kind for (packed,) in rows for kind in unpack(packed)}


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> tuple[Definition, ...]:
    return tuple(map(Definition._make, unpack(packed)))
