"""Decides how much room an item earns from its chance of being wanted.

The budget is a ceiling, not a target: a packet stops when nothing else has earned its tokens.
`python -m benchmarks.ranking` measures what a change to these numbers saves and loses.
"""

import sys
from collections.abc import Mapping

from truemap_graph.packets.options import DEFAULT_BUDGET

_FEWEST_LINES = 6
_LINES_IF_CERTAIN = 120
_WORTH_QUOTING = 0.018
_WORTH_NAMING = 0.05
_LIKELY = 0.15
_LEAST_FOR_THE_BEST = 0.25


class Allowance:
    """What each item earns, by its ref or path. An item with no chance is wanted for certain."""

    def __init__(self, chances: Mapping[str, float], budget: int, best: str = "") -> None:
        """A budget above the default lowers every bar. One below it only cuts the packet short.

        `best` is the first symbol. It is read first, so it is likely even if all chances are low.
        """
        if best in chances:
            chances = {**chances, best: max(chances[best], _LEAST_FOR_THE_BEST)}
        generosity = max(1, budget / DEFAULT_BUDGET) ** 2
        self._weights = {ref: chance * generosity for ref, chance in chances.items()}

    def lines(self, ref: str) -> int:
        """The most lines to quote."""
        if ref not in self._weights:
            return sys.maxsize
        if self._weights[ref] < _WORTH_QUOTING:
            return 0
        return max(_FEWEST_LINES, round(self._weights[ref] * _LINES_IF_CERTAIN))

    def is_worth_naming(self, ref: str) -> bool:
        """Whether it earns a line, although it is not among the first few of its sort."""
        return self._weights.get(ref, 1) >= _WORTH_NAMING

    def is_likely(self, ref: str) -> bool:
        """Whether what surrounds it is wanted too: its purpose, callers and helpers."""
        return self._weights.get(ref, 1) >= _LIKELY
