"""How much each signal counts, in log-odds. `python -m benchmarks.ranking.fit` finds these."""

from collections.abc import Mapping
from typing import NamedTuple


class Weights(NamedTuple):
    files: Mapping[str, float]
    symbols: Mapping[str, float]
    tests: Mapping[str, float]
    history: Mapping[str, float]
    """More signals of files. They are fitted last, so the others do not rely on them."""


WEIGHTS = Weights(
    files={
        "title": 1.8,
        "path": 1.1,
        "file name": 1.1,
        "named file": 1.1,
        "named in title": 0.8,
        "phrases": 2.3,
        "test's name": 1.0,
        "logic": 1.8,
        "used by leaders": 1.6,
        "neighbours": 1.0,
        "definitions": 0.8,
    },
    symbols={
        "text": 2.8,
        "label": 1.1,
        "identifiers": 1.3,
        "distinct": 2.0,
        "value": -2.0,
        "branches": 1.1,
        "commentary": -1.2,
        "examples": -2.3,
        "qualified name": 1.7,
        "line": 1.7,
        "frame": 1.4,
        "quote": 1.4,
        "used by leaders": 1.5,
    },
    tests={
        "text": 3.7,
        "defined names": 1.6,
        "path": 1.8,
        "file name": 1.2,
        "other folder": -1.1,
        "named file": 3.0,
        "same path": 1.4,
        "same name": 1.1,
        "names leaders": 1.0,
        "runs": 1.5,
        "size": 2.4,
    },
    history={"commit messages": 1.5},
)
