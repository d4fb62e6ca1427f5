"""Ranking signals for a file, from the commits that edited it."""

import math
from collections import defaultdict
from collections.abc import Iterable

from truemap_graph.search.bm25 import idf, length_norm
from truemap_graph.search.evidence import Signals, relative_to_best
from truemap_graph.search.history import History
from truemap_graph.search.task import Task

# A busy file's messages have nearly every word, so what counts is their share that has it.
_SATURATION = 4
_LENGTH_DISCOUNT = 0.9
# A title is worded as a commit's subject is, and the rest of a task is not.
_PROSE_WEIGHT = 0.15
_CODE_WEIGHT = 0.045


class MatchingCommits:
    """The past commits whose messages share terms with a task."""

    def __init__(self, history: History, task: Task) -> None:
        weights = dict.fromkeys(task.title, 1 + _PROSE_WEIGHT)
        for counts, factor in ((task.prose, _PROSE_WEIGHT), (task.code, _CODE_WEIGHT)):
            for term, count in counts.items():
                weights[term] = weights.get(term, 0) + factor * (1 + math.log(count) / 2)
        self._history = history
        self._weights: dict[str, float] = {}
        self._terms: dict[int, list[str]] = defaultdict(list)
        for term, weight in weights.items():
            commits = history.with_term(term)
            self._weights[term] = weight * idf(len(commits), len(history.ids))
            for commit in commits:
                self._terms[commit].append(term)

    def signals(self, paths: Iterable[str]) -> Signals[str]:
        return {"commit messages": relative_to_best(self._message_scores(paths))}

    def most_similar(self, path: str) -> str:
        """The id of the file's commit that matches best, the newest of equals. Empty if none do."""
        scores = {
            commit: sum(map(self._weights.__getitem__, self._terms[commit]))
            for commit in self._history.of_file(path)
            if commit in self._terms
        }
        return self._history.ids[max(scores, key=scores.__getitem__)] if scores else ""

    def _message_scores(self, paths: Iterable[str]) -> dict[str, float]:
        """BM25 over each file's messages. A commit counts for less the more files it edited."""
        counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        lengths: dict[str, float] = defaultdict(float)
        for path in paths:
            for commit in self._history.of_file(path):
                share = self._history.sizes[commit] ** -0.5
                lengths[path] += share * self._history.lengths[commit]
                for term in self._terms.get(commit, ()):
                    counts[path][term] += share
        average = sum(lengths.values()) / (len(lengths) or 1)
        scores = {}
        for path, by_term in counts.items():
            norm = length_norm(lengths[path], average, _SATURATION, _LENGTH_DISCOUNT)
            scores[path] = sum(self._weights[term] * n / (n + norm) for term, n in by_term.items())
        return scores
