"""Fits the weights of the ranking: `python -m benchmarks.ranking.fit TASKS FOLDER...`.

Every score that it prints is cross-validated: a project is ranked by weights fitted without it.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from truemap_graph.search.candidates import FILE_TRUST
from truemap_graph.search.weights import WEIGHTS

from .candidates import candidates_of, choices_of
from .regression import NestedChoices, fit
from .scores import Answer, judge, table
from .tasks import read_tasks, with_workspaces

_POOL = "definitions"


class Fit(NamedTuple):
    overall: dict[str, dict[str, float]]
    """The weights from all tasks, by sort."""
    folds: dict[str, dict[str, dict[str, float]]]
    """Those without each project."""
    verdicts: list[dict[str, bool]]
    """On each task, by the weights without its project."""


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ranking.fit", description=__doc__)
    add = parser.add_argument
    add("sets", type=Path, nargs="+", metavar="TASKS FOLDER", help="tasks, and their trees")
    add("--held-out", type=Path, metavar="FILE", help="write the weights without each project")
    add("--signals", action="store_true", help="score again after adding each signal")
    options = parser.parse_args()
    if len(options.sets) % 2:
        parser.error("give a folder of trees after each file of tasks")
    cases = [
        (task, candidates_of(workspace, task))
        for tasks, folder in zip(options.sets[::2], options.sets[1::2], strict=True)
        for task, workspace in with_workspaces(read_tasks(tasks), folder)
    ]
    report(cases, options.held_out, options.signals)


def report(cases, held_out_path, by_signal):
    files = [signal for signal in WEIGHTS.files if signal != _POOL]
    symbols, tests = list(WEIGHTS.symbols), list(WEIGHTS.tests)
    history = list(WEIGHTS.history)
    code, suite = fit_code(cases, files, symbols, history), fit_tests(cases, tests)
    print(json.dumps(code.overall | suite.overall, indent=4))
    if held_out_path:
        held_out = {key: code.folds[key] | suite.folds[key] for key in code.folds}
        held_out_path.write_text(json.dumps(held_out), encoding="utf-8")
    fits = {"code": code, "code without history": fit_code(cases, files, symbols), "tests": suite}
    if by_signal:
        fits |= {
            f"history's {each[-1]}": fit_code(cases, files, symbols, each)
            for each in _starts(history)
        }
        fits |= {f"symbols' {each[-1]}": fit_code(cases, [], each) for each in _starts(symbols)}
        fits |= {f"files' {each[-1]}": fit_code(cases, each, symbols) for each in _starts(files)}
        fits |= {f"tests' {each[-1]}": fit_tests(cases, each) for each in _starts(tests)}
    rows = {}
    for label, each in fits.items():
        rows |= _by_set(cases, label, each.verdicts)
    print(table(dict(sorted(rows.items(), key=lambda row: row[0].partition(",")[0]))))


def fit_code(cases, files, symbols, history=()):
    """The weights of files and of symbols are fitted together, since each lifts the other. Those of
    history are then fitted to what they leave unexplained."""
    choices = NestedChoices(
        choices_of(cases, "files", files), choices_of(cases, "symbols", symbols)
    )
    overall, folds = _cross_validate(cases, choices)
    past = choices_of(cases, "files", history)

    def with_history(weights, project=None):
        """The weights by name, and the log-odds that they give."""
        of_files, of_passages, pooled = choices.log_odds(weights)
        rest = past._replace(padding=of_files)
        added = fit(rest, _importance(cases, project)) if history else np.zeros(0, "f4")
        at = len(files) + 1
        named = {
            "files": _named([*files, _POOL], weights[:at]),
            "symbols": _named(symbols, weights[at:]),
            "history": _named(history, added),
        }
        return named, (rest.log_odds(added), of_passages, pooled)

    by_project, odds = {}, {}
    for project, weights in folds.items():
        by_project[project], odds[project] = with_history(weights, project)
    verdicts = []
    for at, (task, by_sort) in enumerate(cases):
        of_files, of_passages, pooled = (each[at] for each in odds[task.project])
        of_symbols = of_passages + FILE_TRUST * (of_files - pooled)[:, None]
        refs = _in_order(by_sort["symbols"].names, of_symbols.ravel())
        paths = _in_order(by_sort["files"].names, of_files)
        verdicts.append(judge(task, Answer(paths, [r for r in refs if not r.endswith("::")])))
    return Fit(with_history(overall)[0], by_project, verdicts)


def fit_tests(cases, signals):
    choices = choices_of(cases, "tests", signals)
    overall, folds = _cross_validate(cases, choices)
    verdicts = [
        judge(task, Answer(tests=_in_order(by_sort["tests"].names, values @ folds[task.project])))
        for (task, by_sort), values in zip(cases, choices.values, strict=True)
    ]
    by_project = {key: {"tests": _named(signals, each)} for key, each in folds.items()}
    return Fit({"tests": _named(signals, overall)}, by_project, verdicts)


def _cross_validate(cases, choices):
    overall = fit(choices, _importance(cases))
    projects = sorted({task.project for task, _ in cases})
    return overall, {each: fit(choices, _importance(cases, each), overall) for each in projects}


def _importance(cases, held_out=None):
    """Tasks count for less in a project that has many, and for nothing in the one held out."""
    sizes = Counter(task.project for task, _ in cases)
    importance = np.array([sizes[task.project] ** -0.3 for task, _ in cases], "f4")
    is_used = np.array([task.project != held_out for task, _ in cases])
    return importance / importance.mean() * is_used


def _in_order(names, log_odds):
    order = np.argsort(-log_odds[: len(names)], kind="stable")
    return list(dict.fromkeys(names[at] for at in order if names[at]))


def _named(signals, weights):
    return {name: round(float(n), 2) for name, n in zip(signals, weights, strict=True)}


def _starts(signals):
    return [signals[:count] for count in range(1, len(signals) + 1)]


def _by_set(cases, label, verdicts):
    rows = defaultdict(list)
    for (task, by_sort), verdict in zip(cases, verdicts, strict=True):
        group = "Python" if task.language == "python" else "others"
        rows[f"{group}, {label}"].append(verdict)
        if any(by_sort["files"].signals[each].any() for each in WEIGHTS.history):
            rows[f"{group} that have history, {label}"].append(verdict)
    return rows


if __name__ == "__main__":
    main()
