"""The result types of ranking and search."""

from collections.abc import Mapping
from typing import NamedTuple

from truemap_graph.refs import Ref


class RankedFile(NamedTuple):
    path: str
    score: float


class Hit(NamedTuple):
    """A definition, a section, or with no name in its ref, some lines of a file."""

    ref: Ref
    kind: str
    line: int
    end_line: int
    score: float


class Ranking(NamedTuple):
    """Each list is best first. Its scores are positive and add up to at most 1."""

    files: tuple[RankedFile, ...] = ()
    """Where the change is likely to be made: neither tests nor docs."""
    symbols: tuple[Hit, ...] = ()
    """Definitions in those files, each ref once."""
    tests: tuple[RankedFile, ...] = ()
    docs: tuple[Hit, ...] = ()
    """The best part of each matching page."""
    warnings: tuple[str, ...] = ()
    precedents: Mapping[str, str] = {}
    """The leading files that history moved up, each with its commit that is most like the task."""
