"""Compares a server's first packet, from an empty cache, with that of the finished index:
`python -m benchmarks.ranking.first_packets TASKS FOLDER`."""

import argparse
import os
import threading
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from truemap.features.context import context, subject_of_packet
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.packet import Query
from truemap_graph.errors import TruemapError

from .tasks import read_tasks, with_workspaces


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("tasks", type=Path, help="one JSON task a line")
    add("folder", type=Path, help="holds each task's tree, which is only read")
    add("--project", help="take only the tasks of this one")
    add("--every", type=int, default=1, metavar="N", help="take every Nth task")
    options = parser.parse_args()
    tasks = [task for task in read_tasks(options.tasks) if options.project in (None, task.project)]
    rows = []
    for task, workspace in with_workspaces(tasks[:: options.every], options.folder):
        query = Query(task=task.query)
        first, finished = first_packet(workspace.root, query), workspace.query(context, query)
        early, late = ([file.path for file in each.files[:1]] for each in (first, finished))
        is_early = any("first index" in warning for warning in first.warnings)
        rows.append((is_early, early == late, early == task.files, late == task.files))
    labels = ("Answered early", "Same first file", "file@1, first packet", "file@1, finished index")
    print(f"Tasks: {len(rows)}")
    for label, column in zip(labels, zip(*rows, strict=True), strict=True):
        print(f"{label}: {100 * sum(column) / len(column):.1f}%")


def first_packet(root, query):
    """What the MCP server would answer. The rest of that index is not built."""
    is_answered = threading.Event()

    def stop_once_answered(stage, done, total):
        if is_answered.is_set():
            raise TruemapError("no longer needed")

    with TemporaryDirectory() as cache, patch.dict(os.environ, TRUEMAP_CACHE_DIR=cache):
        workspace = Workspace(root, progress=stop_once_answered)
        packet = workspace.query_early(subject_of_packet(query), partial(context, query=query))
        is_answered.set()
        for thread in threading.enumerate():
            if thread.name == "first index":
                thread.join()
        return packet


if __name__ == "__main__":
    main()
