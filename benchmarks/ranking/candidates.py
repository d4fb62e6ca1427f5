"""The candidates that ranking weighs for a task, with their signals, as arrays to fit on."""

from typing import NamedTuple

import numpy as np

from truemap.features.code.ranking import corpus_of
from truemap_analyzers.layout.file_kinds import holds_tests
from truemap_graph.search.candidates import score_candidates
from truemap_graph.search.evidence import POOLED_PASSAGES, top_keys
from truemap_graph.search.task import read_task
from truemap_graph.search.weights import WEIGHTS

from .regression import Choices

_PLACES_PER_FILE = POOLED_PASSAGES + 1
"""The first has no signals, and stands for the rest of the file."""


class Candidates(NamedTuple):
    names: list[str | None]
    """Paths or refs. A name that is defined twice comes twice, and None is an empty place."""
    signals: dict[str, np.ndarray]


def candidates_of(workspace, task):
    """By sort. The shipped weights choose them, since later signals build on earlier ones."""
    snapshot = workspace.indexed_snapshot()
    corpus, history = corpus_of(snapshot.index), snapshot.history()
    found = score_candidates(corpus, history, read_task(task.query), {}, holds_tests, WEIGHTS)
    files, tests = list(found.files.log_odds), list(found.tests.log_odds)
    by_file = {path: [(path, None)] for path in files}
    for spot in top_keys(found.symbols.log_odds, len(found.passages)):
        by_file[spot[0]].append(spot)
    empty = [None] * _PLACES_PER_FILE
    spots = [spot for each in by_file.values() for spot in (each + empty)[:_PLACES_PER_FILE]]
    names = {spot: passage.name for spot, passage in found.passages.items()}
    refs = [spot and f"{spot[0]}::{names.get(spot, '')}" for spot in spots]
    return {
        "files": Candidates(files, _columns(found.files.signals, files)),
        "symbols": Candidates(refs, _columns(found.symbols.signals, spots)),
        "tests": Candidates(tests, _columns(found.tests.signals, tests)),
    }


def choices_of(cases, sort, signals):
    """Each case is a task and its candidates. Symbols are grouped by file as well as by task."""
    shape = len(cases), max(len(each[sort].names) for _, each in cases)
    values = np.zeros((*shape, len(signals)), "f4")
    padding, right = np.full(shape, -1e4, "f4"), np.zeros(shape, "f4")
    for at, (task, by_sort) in enumerate(cases):
        names, columns = by_sort[sort]
        padding[at, [place for place, name in enumerate(names) if name]] = 0
        for column, signal in enumerate(signals):
            values[at, : len(names), column] = columns.get(signal, 0)
        for name in set(getattr(task, sort)).intersection(names):
            right[at, names.index(name)] = 1
    right /= np.maximum(right.sum(axis=1, keepdims=True), 1)
    if sort == "symbols":
        shape = len(cases), shape[1] // _PLACES_PER_FILE, _PLACES_PER_FILE
    return Choices(
        values.reshape(*shape, len(signals)), padding.reshape(shape), right.reshape(shape)
    )


def _columns(signals, keys):
    return {
        signal: np.array([values.get(key, 0) for key in keys], "f4")
        for signal, values in signals.items()
    }
