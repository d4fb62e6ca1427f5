"""Stores the stamp (see `stamp_of`) of each indexed file, to find changed files quickly.

Stamps are stored in runs of many files, so that an unchanged run costs one comparison.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import NamedTuple

SCHEMA = "CREATE TABLE stamps (run INTEGER PRIMARY KEY, files TEXT)"

_FILES_PER_RUN = 256


class StampChanges(NamedTuple):
    """The differences between the files' current stamps and the stored ones."""

    doubtful: list[str]
    """The files that have to be read to tell whether they changed, new ones included."""
    added: set[str]
    removed: set[str]
    runs: dict[int, str]
    """The runs that `write_stamps` has to write. An empty one is to be deleted."""


def compare_stamps(connection: sqlite3.Connection, stamps: Mapping[str, str]) -> StampChanges:
    paths, values = list(stamps), list(stamps.values())
    spans = (slice(at, at + _FILES_PER_RUN) for at in range(0, len(paths), _FILES_PER_RUN))
    present = ("\0".join(paths[span] + values[span]) for span in spans)
    pairs = enumerate(zip_longest(_runs(connection), present, fillvalue=""))
    differing = {number: pair for number, pair in pairs if pair[0] != pair[1]}
    before = _unpacked(kept for kept, _ in differing.values())
    now = _unpacked(run for _, run in differing.values())
    doubtful = {path: None for path, stamp in now.items() if before.get(path) != stamp}
    if not all(values):
        doubtful.update((path, None) for path, stamp in stamps.items() if not stamp)
    runs = {number: run for number, (_, run) in differing.items()}
    return StampChanges(list(doubtful), now.keys() - before, before.keys() - now, runs)


def write_stamps(connection: sqlite3.Connection, changes: StampChanges) -> None:
    for number, run in changes.runs.items():
        if run:
            connection.execute("INSERT OR REPLACE INTO stamps VALUES (?, ?)", (number, run))
        else:
            connection.execute("DELETE FROM stamps WHERE run = ?", (number,))


def write_blank_stamps(connection: sqlite3.Connection, paths: Iterable[str]) -> None:
    """Record that files exist, and that each must be read to tell whether it is indexed."""
    write_stamps(connection, compare_stamps(connection, dict.fromkeys(paths, "")))


def _runs(connection: sqlite3.Connection) -> list[str]:
    return [run for (run,) in connection.execute("SELECT files FROM stamps ORDER BY run")]


def _unpacked(runs: Iterable[str]) -> dict[str, str]:
    stamps: dict[str, str] = {}
    for run in filter(None, runs):
        fields = run.split("\0")
        stamps.update(zip(fields, fields[len(fields) // 2 :], strict=False))
    return stamps
