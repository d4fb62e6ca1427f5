"""The stages of a large first index, and requests to read some files ahead of the others."""

import os
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

from truemap_graph.store.cache.graph_index import UNFINISHED, GraphIndex
from truemap_graph.store.files import make_private_folder


class Stage(IntEnum):
    SOURCE = 1
    TESTS_AND_DOCS = 2
    """Also examples, and generated and vendored code: whatever an edge may end in."""
    EDGES = 3
    REST = 4
    DONE = 5


_CONTENTS = {
    Stage.SOURCE: "source files",
    Stage.TESTS_AND_DOCS: "tests, docs",
    Stage.EDGES: "callers",
    Stage.REST: "routes and data files",
}


def stage_reached(index: GraphIndex) -> Stage:
    """The first stage that is not done."""
    with index.reading():
        return Stage.DONE if index.built else Stage(index.meta(UNFINISHED, Stage.SOURCE))


def what_is_missing(stage: Stage) -> str:
    missing = ", ".join(contents for each, contents in _CONTENTS.items() if each >= stage)
    return f"The first index is not finished, so {missing} may be missing."


class WantedFiles:
    """The files that someone is waiting for, listed in a file beside the index.

    The process that indexes need not be the one that waits: an editor's server may be indexing
    while an agent's is asked for a packet.
    """

    def __init__(self, index_path: Path) -> None:
        self._path = index_path.with_suffix(".wanted")
        self._bytes_taken = 0

    def add(self, paths: Iterable[str]) -> None:
        make_private_folder(self._path.parent)
        with self._path.open("ab", buffering=0) as file:
            file.write(b"".join(os.fsencode(path) + b"\0" for path in paths))

    def take(self) -> set[str]:
        """The paths that were added since the last call."""
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(self._bytes_taken)
            *paths, partial = file.read().split(b"\0")
            self._bytes_taken = file.tell() - len(partial)
            return set(map(os.fsdecode, paths))
        return set()

    def clear(self) -> None:
        with suppress(OSError):
            self._path.unlink()
