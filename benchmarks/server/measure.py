"""Drives the real server on a scratch copy of a Python repository, and prints what it costs.

    python -m benchmarks.server.measure CLONE [--show]

Latencies are round trips from a client in another process. The defaults suit Django 5.1.
"""

import argparse
import asyncio
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tree_sitter_python
from lsprotocol import types
from tree_sitter import Language, Parser, Query, QueryCursor

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from benchmarks.speed.processes import Family

from lsp.editor import COMMAND, Editor, position_in
from truemap.workspace.workspace import Workspace
from truemap_analyzers.registry import language_of

FLOOR_QUERY = """
    [(function_definition name: (_) @name) (class_definition name: (_) @name)]
    (call function: (_) @call)
    [(import_statement) (import_from_statement)] @import
"""
TASK = """\
QuerySet.bulk_create() crashes on mixed case columns in unique_fields/update_fields.

When a model has fields with a db_column that differs from the field's name, calling
bulk_create(objs, update_conflicts=True, update_fields=["sector_id"], unique_fields=["item_id"])
generates SQL that names the fields where it should name the columns:

    INSERT INTO "inventory" ("ItemID", "SectorID") VALUES (1, 2)
    ON CONFLICT("item_id") DO UPDATE SET "sector_id" = EXCLUDED."sector_id"

Traceback (most recent call last):
  File "django/db/models/query.py", line 835, in bulk_create
    returned_columns = self._batched_insert(
  File "django/db/models/sql/compiler.py", line 1836, in execute_sql
    cursor.execute(sql, params)
django.db.utils.ProgrammingError: column "item_id" does not exist

The ON CONFLICT and DO UPDATE SET clauses should use db_column, as the INSERT does. It happens on
PostgreSQL and SQLite, and I expect on MySQL too, where the suffix is built in the same way.
"""
STORES = ("TRUEMAP_CACHE_DIR", "TRUEMAP_DATA_DIR", "TRUEMAP_CONFIG_DIR")
INVARIANT = "Runs at most one query, and raises unless exactly one row matches."


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--ref", default="django/db/models/query.py::QuerySet.get", help="to edit")
    parser.add_argument("--task", type=Path, help="a file with an issue's text")
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--edits", type=int, default=10_000)
    parser.add_argument("--idle", type=float, default=30, help="seconds")
    parser.add_argument(
        "--baseline", metavar="TRUEMAP", help="measure only edit to warning, beside this program"
    )
    parser.add_argument("--show", action="store_true", help="print the hover, warning and packet")
    return parser.parse_args()


def floor_seconds(root):
    """Read, parse and query every Python file once, on one thread."""
    language = Language(tree_sitter_python.language())
    parser, query = Parser(language), Query(language, FLOOR_QUERY)
    listed = subprocess.check_output(
        ["git", "ls-files", "-coz", "--exclude-standard", "*.py"], cwd=root
    )
    started = time.perf_counter()
    for path in filter(None, os.fsdecode(listed).split("\0")):
        QueryCursor(query).captures(parser.parse((root / path).read_bytes()).root_node)
    return time.perf_counter() - started


async def at_rest(family, quiet_seconds=2):
    before = -1
    while family.cpu_seconds() - before > 0.02:
        before = family.cpu_seconds()
        await asyncio.sleep(quiet_seconds)


async def timed(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


def row(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def latency(what, seconds):
    ordered = sorted(seconds)
    p50, p95 = (1000 * ordered[int(share * len(ordered))] for share in (0.5, 0.95))
    row(what, f"p50 {p50:.1f} ms, p95 {p95:.1f} ms ({len(ordered)} samples)")
    return p95


class Trial:
    def __init__(self, editor, arguments):
        self.editor, self.arguments = editor, arguments
        self.path, _, name = arguments.ref.partition("::")
        text = editor.text(self.path)
        facts = language_of(self.path).analyze(text.encode())
        self.target = next(each for each in facts.definitions if each.name == name)
        self.lines = text.count("\n")
        self.places = [(each.name_line, each.name_start) for each in facts.definitions]
        self.places += [(each.line, each.start) for each in facts.references]
        self.random = random.Random(0)
        # A statement added at the end of the function, with the indentation of its first one.
        rows = text.split("\n")
        body = "\n".join(rows[self.target.name_line - 1 : self.target.end_line])
        self.indent = re.search(r":\n+([ \t]+)", body)[1]
        self.end = len("\n".join(rows[: self.target.end_line]))
        self.typed = ""

    async def hover(self, place=None):
        """On a definition or a use, chosen at random."""
        line, column = place or self.random.choice(self.places)
        row = self.editor.text(self.path).split("\n")[line - 1].encode()[:column].decode()
        character = position_in(row, len(row), self.editor.encoding).character
        params = types.HoverParams(
            self.editor.document(self.path), types.Position(line - 1, character)
        )
        started = time.perf_counter()
        self.shown = await self.editor.client.text_document_hover_async(params)
        return time.perf_counter() - started

    def type(self, number=None):
        """Each number makes a text that the server has never seen. None undoes."""
        new = "" if number is None else f"\n{self.indent}step = {number}"
        self.editor.splice(self.path, self.end, self.end + len(self.typed), new)
        self.typed = new

    async def edit(self, number=None):
        self.type(number)
        await self.editor.checked(self.path)
        assert bool(self.warnings()) == (number is not None)

    async def save(self, index, number):
        """Add a public function, which changes what other files may import, and save."""
        end = len(self.editor.text(self.path))
        self.editor.splice(self.path, end, end, f"\n\ndef added_{number}():\n    return 0\n")
        await self.editor.checked(self.path)
        started = time.perf_counter()
        self.editor.save(self.path)
        while not index.symbols_named(f"added_{number}"):
            await asyncio.sleep(0.005)
        return time.perf_counter() - started

    def warnings(self):
        found = self.editor.diagnostics().get(self.path, ())
        return [each.message for each in found if each.code == "stale-note"]


async def first_index(trial, family, started, floor):
    editor, hovers = trial.editor, []
    await editor.open(trial.path)
    await trial.hover()
    row("From launch to the first hover", f"{time.perf_counter() - started:.1f} s")
    while not any(each["state"] == "ready" for each in editor.statuses):
        hovers.append(await trial.hover())
        await asyncio.sleep(0.1)
    seconds, status = time.perf_counter() - started, editor.statuses[-1]
    row("Indexed", f"{status['files']:,} files, {status['symbols']:,} symbols")
    row("First index, from launch", f"{seconds:.1f} s, {seconds / floor:.1f} times the floor")
    row("Its CPU time, all processes", f"{family.cpu_seconds():.1f} s")
    await at_rest(family)
    family.stop_watching()
    row("Peak memory until at rest, all processes (summed RSS)", f"{family.peak:.0f} MB")
    if hovers:
        latency("Hover while indexing", hovers)


async def measure(root, arguments):
    print("| Measure | Result |\n|---|---|")
    floor = floor_seconds(root)
    row("Floor: parse plus one query, one thread", f"{floor:.1f} s")
    editor = Editor(root)
    trial, samples = Trial(editor, arguments), range(arguments.samples)
    started = time.perf_counter()
    # This client is pushed its diagnostics, so the server's own delay is counted.
    await editor.start("pushed")
    row("From launch to the answer to `initialize`", f"{time.perf_counter() - started:.1f} s")
    family = Family(editor.process.pid)
    await first_index(trial, family, started, floor)

    note = {"kind": "invariant", "text": INVARIANT, "anchors": [arguments.ref]}
    await editor.command("propose", **note, accept=True)
    await at_rest(family)
    latency("Hover", [await trial.hover() for _ in samples])
    await trial.hover((trial.target.name_line, trial.target.name_start))
    shown = {"Hover": trial.shown.contents.value}

    waits = []
    for number in samples:
        waits.append(await timed(trial.edit(number)))
        shown["Warning"] = trial.warnings()[0]
        await trial.edit()
    latency(f"Edit to warning, in {trial.lines:,} lines", waits)

    await at_rest(family)
    task = arguments.task.read_text() if arguments.task else TASK
    shown["Packet"] = (await editor.request("context", task=task))["markdown"]
    packets = [await timed(editor.request("context", task=task)) for _ in samples[:20]]
    latency(f"Warm packet, for {len(task.split())} words", packets)

    saves, index = [], Workspace(root).index_reader.connect()
    for number in samples[:5]:
        await at_rest(family)
        saves.append(await trial.save(index, number))
    row(
        "From a save to the updated index",
        f"median {statistics.median(saves):.2f} s of {len(saves)}",
    )

    await at_rest(family)
    before = family.cpu_seconds()
    await asyncio.sleep(arguments.idle)
    row(f"CPU time in {arguments.idle:g} idle seconds", f"{family.cpu_seconds() - before:.2f} s")

    sizes = [family.megabytes()]
    for number in range(1, arguments.edits + 1):
        await trial.edit(len(samples) + number)
        if number % max(arguments.edits // 4, 1) == 0:
            sizes.append(family.megabytes())
    row(f"Memory over {arguments.edits:,} edits", " to ".join(f"{s:.0f}" for s in sizes) + " MB")

    await editor.stop()
    assert not editor.client.log_messages, editor.client.log_messages
    for title, text in shown.items() if arguments.show else ():
        print(f"\n===== {title} =====\n{text}")


async def compare_edits(root, arguments):
    """Both servers run at once and take each edit in turn, so that they meet the same load."""
    commands = {"this": COMMAND, "baseline": (arguments.baseline, "lsp", "--stdio")}
    trials, families = {}, {}
    for name, command in commands.items():
        editor = Editor(shutil.copytree(root, root.with_name(name), True))
        trials[name] = Trial(editor, arguments)
        stores = {each: f"{os.environ[each]}-{name}" for each in STORES}
        await editor.start("pushed", command=command, env=stores)
        await editor.open(trials[name].path)
        while not any(each["state"] == "ready" for each in editor.statuses):
            await asyncio.sleep(0.1)
        note = {"kind": "invariant", "text": INVARIANT, "anchors": [arguments.ref]}
        await editor.command("propose", **note, accept=True)
        families[name] = Family(editor.process.pid)
        families[name].stop_watching()
        await at_rest(families[name])
    waits, cpu = {name: [] for name in trials}, {name: [] for name in trials}
    for number in range(arguments.samples):
        for name, trial in trials.items():
            before = families[name].cpu_seconds()
            waits[name].append(await timed(trial.edit(number)))
            cpu[name].append(families[name].cpu_seconds() - before)
            await trial.edit()
    print("| Measure | Result |\n|---|---|")
    for what, seconds in (("Edit to warning", waits), ("Its CPU time", cpu)):
        this, baseline = (latency(f"{what}, {name}", each) for name, each in seconds.items())
        row(f"{what}, ratio at p95", f"{this / baseline:.2f}")
    for trial in trials.values():
        await trial.editor.stop()


def main():
    arguments = read_arguments()
    with tempfile.TemporaryDirectory(prefix="truemap-server-") as folder:
        scratch = Path(folder)
        os.environ.update({each: str(scratch / each) for each in STORES})
        root = shutil.copytree(arguments.clone, scratch / arguments.clone.resolve().name, True)
        # Otherwise git takes every copied file for changed, and reads them all at each diff.
        subprocess.run(["git", "update-index", "-q", "--refresh"], cwd=root, check=False)
        asyncio.run((compare_edits if arguments.baseline else measure)(root, arguments))


if __name__ == "__main__":
    main()
