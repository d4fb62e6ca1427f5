"""Times Truemap's commands and servers, in turn with an earlier version and with codegraph, on a
scratch copy of a tree. It prints medians."""

import argparse
import compileall
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import truemap
import truemap_analyzers
import truemap_graph

from .processes import git
from .trials import SETTLING_SECONDS, TRUEMAP, PeerTrials, TruemapTrials

WITH_NO_CACHE = {
    "lsp_packet": "First packet from the language server, from launch",
    "mcp_packet": "First packet from the MCP server, from launch",
    "server_index": "First index in the language server, from launch",
    "first_index": "First index",
}
WITH_AN_INDEX = {
    "packet": "A packet from a cold process",
    "search": "`search`",
    "explain": "`explain`, of a file",
    "status": "`status`",
    "check": "`check`, with no notes",
}
THAT_WRITE = {
    "one_file": "One file changed",
    "save": "From a save to the updated index",
    "second_worktree": "A second worktree",
    "switch_back": "A switch back to a branch",
    "check_notes": "`check` with 1,000 notes and no cache",
}
TITLES = WITH_NO_CACHE | WITH_AN_INDEX | THAT_WRITE
OURS, BASELINE, PEER = "Truemap", "Baseline", "codegraph"


def read_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("tree", type=Path, help="a repository's files, which are only read")
    add("--edit", required=True, metavar="PATH", help="the file in it to open and to edit")
    add("--task", required=True, help="what to ask a packet for")
    add("--rows", nargs="+", choices=TITLES, metavar="ROW", help=f"of: {', '.join(TITLES)}")
    add("--runs", type=int, default=5)
    add("--baseline", type=Path, metavar="PROGRAM", help="an earlier `truemap`")
    add("--peer", type=Path, metavar="PROGRAM", help="codegraph")
    add("--other", type=Path, metavar="TREE", help="another version of it, for switch_back")
    add("--larger", nargs=2, metavar=("TREE", "PATH"), help="also save a file in a larger tree")
    add("--in-place", action="store_true", help="make no copy: for a huge tree, or one with no git")
    add("--keep", type=Path, metavar="FOLDER", help="with --in-place, keep the caches there")
    options = parser.parse_args()
    if options.keep and not options.in_place:
        parser.error("--keep needs --in-place")
    impossible = set(THAT_WRITE if options.in_place else () if options.other else ["switch_back"])
    if impossible.intersection(options.rows or ()):
        parser.error("switch_back needs --other, and rows that write cannot be run --in-place")
    if options.in_place and options.peer:
        parser.error("codegraph writes in the tree, so it cannot be run --in-place")
    options.rows = [row for row in TITLES if row in (options.rows or TITLES.keys() - impossible)]
    return options


def scratch_repository(root, tree, other=None):
    root.mkdir()
    git(root, "init", "--quiet")
    (root / ".git/info/exclude").write_text(".codegraph/\n")
    for branch, files in (("other", other), ("main", tree)):
        if files:
            git(root, "switch", "--quiet", "--orphan", branch)
            left_out = shutil.ignore_patterns(".git")
            shutil.copytree(files, root, symlinks=True, ignore=left_out, dirs_exist_ok=True)
            git(root, "add", "--all")
            git(root, "commit", "--quiet", "--message", branch)
    time.sleep(SETTLING_SECONDS)
    return root


def programs_on(root, edited, scratch, options):
    versions = {BASELINE: options.baseline and options.baseline.absolute(), OURS: TRUEMAP}
    programs = {
        name: TruemapTrials(program, root, scratch / f"{name}-{root.name}", options.task, edited)
        for name, program in versions.items()
        if program
    }
    if options.peer:
        programs[PEER] = PeerTrials(options.peer.absolute(), root, options.task, edited)
    return programs


def in_turn(trials, runs):
    """Run each trial once, then all again. `trials` and the result have the same keys."""
    costs = defaultdict(list)
    for _ in range(runs):
        for key, trial in trials.items():
            costs[key].append(cost := trial())
            print(*key, f"{cost.seconds:.2f} s", file=sys.stderr, flush=True)
    return costs


def trials_of(rows, programs):
    return {
        (row, name): getattr(program, row)
        for row in rows
        for name, program in programs.items()
        if hasattr(program, row) and (row, name) != ("check_notes", BASELINE)
    }


def saves(trees, runs):
    """One version at a time, since a server sees every save in its tree. The trees take turns."""
    costs = {}
    for name in sorted(trees["save"].keys() - {PEER}):
        with ExitStack() as servers:
            trials = {}
            for row, programs in trees.items():
                programs[name].catch_up()
                editor = servers.enter_context(programs[name].editor())
                editor.wait_for_index()
                editor.family.stop_watching()
                editor.wait_for_rest()
                trials[row, name] = partial(programs[name].save, editor)
            costs |= in_turn(trials, runs)
    return costs


def medians(costs, row, measure="seconds"):
    return {
        name: statistics.median(getattr(cost, measure) for cost in runs)
        for (of_row, name), runs in costs.items()
        if of_row == row
    }


def print_cells(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_row(title, figures, unit="{:.2f} s"):
    names = (OURS, BASELINE, PEER)
    cells = [unit.format(figures[name]) if name in figures else "" for name in names]
    ratios = [f"{figures[OURS] / figures[n]:.2f}" if figures.get(n) else "" for n in names[1:]]
    print_cells(title, *cells, *ratios)


def print_ratio(title, figures, others):
    ratios = {name: figures[name] / others[name] for name in figures.keys() & others.keys()}
    cells = [f"{ratios[name]:.2f}" if name in ratios else "" for name in (OURS, BASELINE)]
    if ratios:
        print_cells(title, *cells, "", "", "")


def print_first_runs(costs, rows):
    by_command = medians(costs, "first_index")
    peers = {PEER: by_command[PEER]} if PEER in by_command else {}
    for row in rows:
        # The peer answers nothing before its first index ends.
        print_row(TITLES[row], medians(costs, row) | peers)
        if row != "first_index":
            print_ratio("Times the command's first index", medians(costs, row), by_command)
        if row.endswith("_index"):
            print_row("Its peak memory", medians(costs, row, "megabytes"), "{:,.0f} MB")
            print_row("Its index", medians(costs, row, "index_megabytes"), "{:,.0f} MB")
            print_row("Its whole cache", medians(costs, row, "cache_megabytes"), "{:,.0f} MB")


def measure(scratch, options):
    root = options.tree.resolve()
    if not options.in_place:
        root = scratch_repository(scratch / "tree", options.tree, options.other)
    programs = programs_on(root, options.edit, scratch, options)
    print_cells("", OURS, BASELINE, PEER, "Of the baseline's", f"Of {PEER}'s")
    print_cells(*["---"] * 6)
    first = [row for row in options.rows if row in WITH_NO_CACHE]
    print_first_runs(in_turn(trials_of(first, programs), options.runs), first)
    for row in options.rows[len(first) :]:
        trials = trials_of([row], programs)
        for _, name in trials:
            programs[name].catch_up()
        if row == "save":
            trees = {row: programs}
            if options.larger:
                larger = scratch_repository(scratch / "larger", options.larger[0])
                trees["larger"] = programs_on(larger, options.larger[1], scratch, options)
            costs = saves(trees, options.runs)
        else:
            costs = in_turn(trials, options.runs)
        print_row(TITLES[row], medians(costs, row))
        if larger := medians(costs, "larger"):
            print_row("The same in the larger tree", larger)
            print_ratio("Times that in the first tree", larger, medians(costs, row))
        if row in ("one_file", "save"):
            git(root, "commit", "--quiet", "--all", "--message", "Edited")


def main():
    options = read_options()
    for package in (truemap, truemap_analyzers, truemap_graph):
        compileall.compile_dir(package.__path__[0], quiet=2)
    with tempfile.TemporaryDirectory(prefix="truemap-speed-") as folder:
        measure((options.keep or Path(folder)).resolve(), options)


main()
