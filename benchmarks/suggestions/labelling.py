"""Writes the top suggestions of some clones as a sheet to label, and scores the labels.

Usage:
    python benchmarks/suggestions/labelling.py sheet CLONES OUTPUT [--limit N]
    python benchmarks/suggestions/labelling.py score LABELS

CLONES is a folder of clones. OUTPUT gets a NAME.md to read for each, and one labels.tsv to fill in.
"""

import argparse
import csv
import os
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

from truemap.features.code.locate import definitions_of
from truemap.features.suggestions import suggest
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.suggestions import DEFAULT_LIMIT
from truemap_graph.packets.quoting import fenced
from truemap_graph.refs import recorded_ref

COLUMNS = ("repository", "commit", "rank", "id", "origin", "true", "anchored", "worth", "comment")
QUESTIONS = ("true", "anchored", "worth")
BAR = 0.7
NO_SUGGESTION = "none"
"""The origin in the one row of a repository that yields nothing."""
LINES_AROUND_SOURCE = 8
MOST_CODE_LINES = 80


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    sheet = actions.add_parser("sheet")
    sheet.add_argument("clones", type=Path)
    sheet.add_argument("output", type=Path)
    sheet.add_argument("--limit", type=int, default=DEFAULT_LIMIT)
    actions.add_parser("score").add_argument("labels", type=Path)
    arguments = parser.parse_args()
    if arguments.action == "score":
        return score(arguments.labels)
    return write_sheets(arguments.clones, arguments.output, arguments.limit)


def write_sheets(clones, output, limit):
    labels = output / "labels.tsv"
    if labels.exists():
        sys.exit(f"{labels} exists, and may hold labels; name another folder")
    output.mkdir(parents=True, exist_ok=True)
    rows = [COLUMNS]
    for clone in sorted(each for each in clones.iterdir() if (each / ".git").exists()):
        with closing(Workspace(clone)) as workspace:
            rows += write_sheet(workspace, clone.name, output, limit)
    with labels.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab", lineterminator="\n").writerows(rows)
    return 0


def write_sheet(workspace, name, output, limit):
    """Returns the rows to label."""
    snapshot, commit = workspace.indexed_snapshot(), workspace.git.revision()[:10]
    start = sum(os.times()[:4])
    found = workspace.answer(lambda: suggest(snapshot, limit=limit)).suggestions
    seconds = sum(os.times()[:4]) - start
    print(f"{name} at {commit}: {len(found)} suggestions in {seconds:.1f} s of CPU")
    entries = (entry(snapshot.files, rank, each) for rank, each in enumerate(found, 1))
    (output / f"{name}.md").write_text(f"# {name} at {commit}\n{''.join(entries)}", "utf-8")
    rows = [(name, commit, n, e.id, e.origin, "", "", "", "") for n, e in enumerate(found, 1)]
    return rows or [(name, commit, 0, "", NO_SUGGESTION, "n", "n", "n", "Counts as one miss")]


def entry(files, rank, suggestion):
    path, _, line = suggestion.source.rpartition(":")
    around = (int(line) - LINES_AROUND_SOURCE, int(line) + LINES_AROUND_SOURCE)
    parts = [
        f"\n## {rank}. {suggestion.kind} {suggestion.id}\n\n{fenced(suggestion.text)}",
        f"From {suggestion.origin}, {suggestion.source}:\n\n{excerpt(files, path, *around)}",
    ]
    for anchor in suggestion.anchors:
        ref = recorded_ref(anchor, files.exists)
        spans = [(each.line, each.end_line) for each in definitions_of(files, ref)]
        if ref.is_folder:
            code = fenced("\n".join(files.children(ref.path)[:MOST_CODE_LINES]))
        else:
            code = "".join(excerpt(files, ref.path, *span) for span in spans or [(1, sys.maxsize)])
        parts.append(f"Anchor {anchor}:\n\n{code}")
    parts += (f"Possible guard: {test}\n" for test in suggestion.guards)
    return "\n".join(parts)


def excerpt(files, path, first, last):
    lines = list(enumerate((files.text(path) or "").split("\n"), 1))[max(first, 1) - 1 : last]
    shown = [f"{number:5} {line}" for number, line in lines[:MOST_CODE_LINES]]
    rest = len(lines) - len(shown)
    return fenced("\n".join([*shown, f"... and {rest} more lines"] if rest else shown))


def score(labels):
    """Returns 1 if a repository is below the bar, as one with no suggestions is."""
    with labels.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, dialect="excel-tab"))
    for number, row in enumerate(rows, 2):
        if any(row.get(question) not in ("y", "n") for question in QUESTIONS):
            sys.exit(f"{labels}:{number}: each of {', '.join(QUESTIONS)} must be y or n")
    if not rows:
        sys.exit(f"{labels} has no labels")
    shares = print_table(rows, "repository")
    print_table(rows, "origin")
    return int(min(shares) < BAR)


def print_table(rows, column):
    """Returns each group's share of suggestions that pass all three questions."""
    print(f"| {column.capitalize()} | Suggestions | True | Anchored | Worth keeping | All three |")
    print("|---|---|---|---|---|---|")
    shares = []
    for name, total in Counter(row[column] for row in rows).items():
        answers = [[row[q] == "y" for q in QUESTIONS] for row in rows if row[column] == name]
        counts = " | ".join(str(sum(each)) for each in zip(*answers, strict=True))
        good = sum(map(all, answers))
        shares.append(good / total)
        print(f"| {name} | {total} | {counts} | {good} ({good / total:.0%}) |")
    print()
    return shares


if __name__ == "__main__":
    sys.exit(main())
