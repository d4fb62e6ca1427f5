"""Speeds up a large update by starting from a copy of the most similar cached index.

That may be another worktree's, one built in CI at another path, or the copy that was saved before a
switch of branches. The update then goes on as from any earlier state.
"""

import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from truemap.workspace.files.disk import Disk
from truemap.workspace.files.withholding import hiding_rules
from truemap_graph.store import database
from truemap_graph.store.cache.graph_index import GraphIndex

LARGE_UPDATE = 200
_CANDIDATES = 16
_COPIES_KEPT = 3


def start_from_nearest(
    index_path: Path, index: GraphIndex, disk: Disk, doubtful: Sequence[str]
) -> dict[str, str]:
    """Replace the index with a cached one that matches the files much better, if there is one.

    Returns the files' hashes, if it had to compute them.
    """
    own, others = index.hashes(), dict(_similar_indexes(index_path, disk))
    if not own and not others:
        return {}
    from truemap.workspace.index.tasks import hash_in_index

    present = {path: own.get(path, "") for path in disk.listing.stamps}
    present.update((path, hash_in_index(disk, path)) for path in doubtful)

    def distance(hashes: Mapping[str, str]) -> int:
        return len({path for path, _ in hashes.items() ^ present.items()})

    if distance(own) < LARGE_UPDATE:
        return present
    nearest = min(others, key=lambda path: distance(others[path]), default=None)
    if own and own not in others.values():
        _set_aside(index_path, index)
    if nearest and 2 * distance(others[nearest]) < distance(own):
        # A copy that fails changes nothing, and damage in one is found like any other.
        with suppress(sqlite3.Error, OSError), closing(GraphIndex(nearest)) as source:
            if source.built:
                source.connection.backup(index.connection)
                os.utime(nearest)
    _drop_old_copies(index_path)
    return present


def _similar_indexes(index_path: Path, disk: Disk) -> Iterator[tuple[Path, dict[str, str]]]:
    """The other indexes that have most of these paths, each with its hashes."""
    paths = disk.listing.stamps.keys()
    for path in _latest_first(index_path.parent, "*.sqlite")[:_CANDIDATES]:
        if path == index_path:
            continue
        with suppress(sqlite3.Error, OSError), closing(GraphIndex(path)) as other:
            is_usable = other.built and other.meta("hiding") == hiding_rules(disk)
            hashes = other.hashes() if is_usable else {}
            if 2 * len(hashes.keys() & paths) > max(len(paths), len(hashes)):
                yield path, hashes


def _set_aside(index_path: Path, index: GraphIndex) -> None:
    copy = index_path.with_name(f"{index_path.stem}-{index.meta('generation')}.sqlite")
    with suppress(sqlite3.Error, OSError):
        database.copy(index.connection, copy)


def _drop_old_copies(index_path: Path) -> None:
    for old in _latest_first(index_path.parent, f"{index_path.stem}-*.sqlite")[_COPIES_KEPT:]:
        with suppress(OSError):
            database.discard(old)


def _latest_first(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern), key=database.last_used, reverse=True)
