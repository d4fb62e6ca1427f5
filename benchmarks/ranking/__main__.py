"""Scores packets beside plain BM25: `python -m benchmarks.ranking TASKS FOLDER`."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from truemap.features.context import context
from truemap_graph.documents.packet import Query
from truemap_graph.search import weights

from .baseline import plain_bm25
from .release import Release
from .scores import answer_of, judge, table
from .tasks import read_tasks, with_workspaces


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ranking", description=__doc__)
    add = parser.add_argument
    add("tasks", type=Path, help="one JSON task a line")
    add("folder", type=Path, help="holds each task's tree, which is only read")
    add("--every", type=int, default=1, metavar="N", help="take every Nth task")
    add("--by", choices=("language", "project"), help="add a row for each")
    add("--held-out", type=Path, metavar="FILE", help="rank by the weights that `fit` wrote there")
    add("--beside", metavar="PROGRAM", help="also score another `truemap`, on whole issues")
    add("--saved", type=Path, metavar="FOLDER", help="keep that one's packets there for later runs")
    options = parser.parse_args()
    release = Release(options.beside, options.saved) if options.beside else None
    rows = defaultdict(list)
    tasks = read_tasks(options.tasks)[:: options.every]
    held_out = json.loads(options.held_out.read_bytes()) if options.held_out else {}
    for whole, workspace in with_workspaces(tasks, options.folder):
        if held_out:
            weights.WEIGHTS = weights.Weights(**held_out[whole.project])
        for length, task in (("whole issue", whole), ("first line", whole.first_line())):
            packet = workspace.query(context, Query(task=task.query, budget=4000))
            answers = {"BM25": plain_bm25(workspace, task), "Truemap": answer_of(packet)}
            if release and length == "whole issue":
                answers["other Truemap"] = release.answer(task, workspace.root)
            for method, answer in answers.items():
                for group in ["", *([getattr(task, options.by)] if options.by else [])]:
                    rows[length, group, method].append(judge(task, answer))
    print(table({", ".join(filter(None, key)): rows[key] for key in sorted(rows)}))


if __name__ == "__main__":
    main()
