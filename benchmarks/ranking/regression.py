"""Fits weights so that the right candidates get most of each task's probability."""

from typing import NamedTuple

import numpy as np

from truemap_graph.search.evidence import SHARPNESS

_PENALTY = 0.5
_LONGEST_STEP = 1.5
_SYMBOL_IMPORTANCE = 0.5


class Choices(NamedTuple):
    """Groups, padded to one number of candidates. A group is a task, or one file of a task."""

    values: np.ndarray
    """By group, candidate and signal."""
    padding: np.ndarray
    """By group and candidate: 0, or so low that the place is never chosen."""
    right: np.ndarray
    """By group and candidate: its share of the task's answer."""

    @property
    def weight_count(self):
        return self.values.shape[-1]

    def log_odds(self, weights):
        return self.values @ weights + self.padding

    def slopes(self, weights, importance):
        """The gradient and the curvature of the loss."""
        return _slopes(self.values, softmax(self.log_odds(weights))[0], self.right, importance)


class NestedChoices(NamedTuple):
    """Files, each of which takes in the pooled odds of its passages.

    The weights are those of the files, that of the pool, and those of the passages.
    """

    files: Choices
    passages: Choices

    @property
    def weight_count(self):
        return self.files.weight_count + 1 + self.passages.weight_count

    def log_odds(self, weights):
        """Those of the files, of their passages, and of each file's passages together."""
        at = self.files.weight_count
        of_passages = self.passages.log_odds(weights[at + 1 :])
        pooled = softmax(SHARPNESS * of_passages)[1] / SHARPNESS
        return self.files.log_odds(weights[:at]) + weights[at] * pooled, of_passages, pooled

    def slopes(self, weights, importance):
        """The loss is in choosing the file, and then in choosing within the right file."""
        at, (values, _, right) = self.files.weight_count, self.passages
        of_files, of_passages, pooled = self.log_odds(weights)
        means = (softmax(SHARPNESS * of_passages)[0][..., None, :] @ values)[..., 0, :]
        effects = np.dstack([self.files.values, pooled, weights[at] * means])
        gradient, curvature = _slopes(effects, softmax(of_files)[0], self.files.right, importance)
        known = np.nonzero(right.any(axis=2))
        within = softmax(of_passages[known])[0]
        inner = _slopes(values[known], within, right[known], importance[known[0]])
        gradient[at + 1 :] += _SYMBOL_IMPORTANCE * inner[0]
        curvature[at + 1 :, at + 1 :] += _SYMBOL_IMPORTANCE * inner[1]
        return gradient, curvature


def fit(choices, importance, start=None):
    """Softmax regression with a ridge penalty, by the Gauss-Newton method."""
    weights = np.full(choices.weight_count, 0.5, "f4") if start is None else start.copy()
    for _ in range(30):
        gradient, curvature = choices.slopes(weights, importance)
        step = np.linalg.solve(
            curvature + _PENALTY * np.eye(len(weights)), gradient + _PENALTY * weights
        )
        weights -= step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < 0.02:
            break
    return weights


def softmax(log_odds):
    """The chances along the last axis, and the logarithm of the odds' sum."""
    highest = log_odds.max(axis=-1, keepdims=True)
    odds = np.exp(log_odds - highest)
    total = odds.sum(axis=-1, keepdims=True)
    return odds / total, (highest + np.log(total))[..., 0]


def _slopes(values, chances, right, importance):
    answered = right.sum(axis=1, keepdims=True) * importance[:, None]
    centred = (values - chances[:, None] @ values).reshape(-1, values.shape[2])
    gradient = -(right * importance[:, None]).ravel() @ centred
    return gradient, (centred * (chances * answered).reshape(-1, 1)).T @ centred
