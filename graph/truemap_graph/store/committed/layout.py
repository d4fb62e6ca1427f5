"""Where each document lies in `.truemap/`."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from truemap_graph.errors import FormatError

MAX_DOCUMENT_BYTES = 2_000_000

NOTES, PATCHES, RECEIPTS = ".truemap/notes", ".truemap/patches", ".truemap/receipts"
PUBLIC, SETTLED = ".truemap/public", ".truemap/settled"
SUFFIXES = {NOTES: ".md", PATCHES: ".toml", RECEIPTS: ".toml", PUBLIC: ".toml", SETTLED: ".toml"}
JOURNAL = ".truemap/journal.json"

Changes = Mapping[str, bytes | None]
"""By path, in the order of writing, the new content. None deletes the file."""


class InvalidFile(NamedTuple):
    """A file in `.truemap/` that cannot be parsed. It is reported and never changed."""

    path: str
    line: int
    message: str

    @classmethod
    def at(cls, path: str, line: int, message: str) -> "InvalidFile":
        """For a path that may not be UTF-8."""
        return cls(os.fsencode(path).decode(errors="replace"), line, message)


def path_of(folder: str, id: str) -> str:
    return f"{folder}/{id}{SUFFIXES[folder]}"


def id_in(folder: str, name: str) -> str:
    """The id of the document in a file with some name. Empty if that is not a document's name."""
    id, suffix = os.path.splitext(name)
    if suffix.lower() != SUFFIXES[folder] or id.startswith("."):
        return ""
    if suffix != SUFFIXES[folder]:
        raise FormatError(f"the file's name must end in {SUFFIXES[folder]}")
    return id
