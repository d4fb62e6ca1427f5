"""Matches a task's adjacent word pairs, and the text that it quotes, against the code."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from truemap_graph.search.bm25 import Query
from truemap_graph.search.evidence import PassageKey, relative_to_best
from truemap_graph.search.task import Task

_NEAR = 3
_QUOTE_LENGTH = 5
_Placed = tuple[int, str]
"""A term after its position in a text."""


class Phrases(NamedTuple):
    files: dict[str, float]
    quotes: dict[PassageKey, float]


def find_phrases(task: Task, query: Query, texts: Mapping[PassageKey, str]) -> Phrases:
    """Score phrase matches. The more texts have a phrase, the less it counts."""
    of_task, words = list(enumerate(task.sequence)), set(task.sequence)
    wanted = Counter(
        _ordered(*pair)
        for pair in _near_pairs(of_task)
        if pair[0] != pair[1] and pair[0] in query and pair[1] in query
    )
    either_way = {*wanted, *((second, first) for first, second in wanted)}
    quotable = set(_runs(of_task))
    holders, quoted = defaultdict(list), defaultdict(list)
    for key, text in texts.items():
        terms = [(at, term) for at, term in enumerate(text.split()) if term in words]
        pairs = {_ordered(*pair) for pair in either_way.intersection(_near_pairs(terms))}
        for pair in pairs:
            holders[pair].append(key[0])
        for run in quotable.intersection(_runs(terms)) if pairs else ():
            quoted[run].append(key)

    files: dict[str, float] = defaultdict(float)
    quotes: dict[PassageKey, float] = defaultdict(float)
    file_count = len({path for path, _ in texts})
    for pair, paths in sorted(holders.items()):
        weight = 1 + math.log(wanted[pair])
        counts = Counter(paths)
        for path, count in counts.items():
            files[path] += weight * math.log((file_count + 1) / len(counts)) * count / (count + 1)
    for _, keys in sorted(quoted.items()):
        for key in keys:
            quotes[key] += 1 / len(keys)
    return Phrases(relative_to_best(files, 2), {key: n / (n + 4) for key, n in quotes.items()})


def _near_pairs(terms: Sequence[_Placed]) -> list[tuple[str, str]]:
    return [
        (first, second)
        for gap in range(1, _NEAR + 1)
        for (start, first), (end, second) in zip(terms, terms[gap:], strict=False)
        if end - start <= _NEAR
    ]


def _runs(terms: Sequence[_Placed]) -> list[tuple[str, ...]]:
    ends = zip(terms, terms[_QUOTE_LENGTH - 1 :], strict=False)
    return [
        tuple(term for _, term in terms[at : at + _QUOTE_LENGTH])
        for at, ((start, _), (end, _)) in enumerate(ends)
        if end - start < _QUOTE_LENGTH
    ]


def _ordered(first: str, second: str) -> tuple[str, str]:
    return (first, second) if first < second else (second, first)
