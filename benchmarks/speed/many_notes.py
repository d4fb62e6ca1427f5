"""Measures `check` with many notes, beside another Truemap program.

    python -m benchmarks.speed.many_notes TREE --baseline TRUEMAP

Each program accepts the same invariants in a copy of its own, and they take turns to check them.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from .made_notes import functions_in
from .processes import git, run
from .trials import SETTLING_SECONDS, TRUEMAP

PROPOSALS_PER_IMPORT = 20


def read_options():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tree", type=Path, help="a repository's files, which are only read")
    parser.add_argument("--baseline", required=True, metavar="TRUEMAP")
    parser.add_argument("--notes", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3)
    return parser.parse_args()


class NotedCopy:
    def __init__(self, program, folder, tree):
        self.program, self.folder, self.root = program, folder, folder / "tree"
        shutil.copytree(tree, self.root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        git(self.root, "init", "--quiet")
        git(self.root, "config", "user.name", "Benchmark")
        git(self.root, "config", "user.email", "benchmark@example.com")
        self.commit()

    def commit(self):
        git(self.root, "add", "--all")
        git(self.root, "commit", "--quiet", "--message", "All")

    def run(self, *arguments):
        """The command's JSON, and the CPU seconds that it and its workers took."""
        for each in ("CACHE", "DATA", "CONFIG"):
            os.environ[f"TRUEMAP_{each}_DIR"] = str(self.folder / each)
        before = sum(os.times()[2:4])
        output = run([self.program, *arguments, "--json"], self.root).output
        return json.loads(output), sum(os.times()[2:4]) - before

    def accept_notes(self, refs):
        """Gives the CPU seconds of the review."""
        notes = [{"kind": "invariant", "text": f"{ref} holds.", "anchors": [ref]} for ref in refs]
        file, patches = self.folder / "proposals.json", []
        for start in range(0, len(notes), PROPOSALS_PER_IMPORT):
            file.write_text(json.dumps({"proposals": notes[start : start + PROPOSALS_PER_IMPORT]}))
            patches += (each["id"] for each in self.run("note", "import", file)[0]["patches"])
        _, seconds = self.run("review", "accept", *patches)
        self.commit()
        return seconds

    def receipt_kilobytes(self):
        return [file.stat().st_size / 1000 for file in self.root.glob(".truemap/receipts/*.toml")]


def main():
    options = read_options()
    refs = random.Random(0).sample(functions_in(options.tree), options.notes)
    rows = defaultdict(lambda: ([], []))
    with tempfile.TemporaryDirectory(prefix="truemap-notes-") as folder:
        programs = enumerate((options.baseline, TRUEMAP))
        copies = [NotedCopy(each, Path(folder, str(n)), options.tree) for n, each in programs]
        for side, copy in enumerate(copies):
            rows["Accepting all the notes, CPU seconds"][side].append(copy.accept_notes(refs))
            rows["The median receipt, kB"][side].extend(copy.receipt_kilobytes())
            rows["The largest receipt, kB"][side].append(max(copy.receipt_kilobytes()))
        time.sleep(SETTLING_SECONDS)
        for _ in range(options.runs):
            for side, copy in enumerate(copies):
                shutil.rmtree(copy.folder / "CACHE")
                for cache in ("cold", "warm"):
                    rows[f"`check`, {cache} cache, CPU seconds"][side].append(copy.run("check")[1])
    print(f"| {options.notes} notes | Baseline | This | Ratio |\n|---|---|---|---|")
    for title, sides in rows.items():
        baseline, this = map(statistics.median, sides)
        print(f"| {title} | {baseline:.2f} | {this:.2f} | {this / baseline:.1f} |")


if __name__ == "__main__":
    main()
