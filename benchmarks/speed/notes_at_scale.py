"""Measures the hooks, the servers and a few commands with few notes and with many.

    python -m benchmarks.speed.notes_at_scale TREE [--keep FOLDER] [--baseline TRUEMAP]

Each number of notes has a copy of the tree, and the copies take turns. The notes are on functions
chosen at random, and one is on the function that is edited. The defaults suit Django 5.1.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
import uuid
from collections import defaultdict
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

from benchmarks.server.measure import STORES, Editor, Trial, at_rest
from mcp import Client, StdioServerParameters

from . import made_notes
from .processes import Family, git
from .trials import SETTLING_SECONDS, TRUEMAP

HOVERS_PER_RUN = 20
EDITS_PER_RUN = 3


def read_options():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tree", type=Path, help="a Python repository's files, which are only read")
    parser.add_argument("--ref", default="django/db/models/query.py::QuerySet.get", help="to edit")
    parser.add_argument("--task", default="QuerySet.bulk_create() crashes on mixed case columns")
    parser.add_argument("--notes", type=int, nargs=2, default=(50, 5000), metavar=("FEW", "MANY"))
    parser.add_argument("--runs", type=int, default=5, help="0 only makes the copies and caches")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the copies for another run")
    parser.add_argument("--baseline", metavar="TRUEMAP", help="also measure one later than 0.1.0")
    return parser.parse_args()


def make_copies(folder, options):
    """The copy with few notes has the first of the other's."""
    few, many = roots = [folder / f"{count}-notes" for count in options.notes]
    if not (folder / "made").exists():
        refs = made_notes.functions_in(options.tree)
        random.Random(0).shuffle(refs)
        refs.sort(key=lambda ref: ref != options.ref)
        made_notes.new_repository(options.tree, few)
        shutil.copytree(few, many, symlinks=True)
        # A few functions cannot be watched.
        made = made_notes.note_files(few, refs[: max(options.notes) + 50])
        notes = [made[ref] for ref in refs if ref in made]
        for root, count in zip(roots, options.notes, strict=True):
            assert len(notes) >= count, f"the tree has only {len(notes)} functions for notes"
            made_notes.commit_notes(root, notes[:count])
        (folder / "made").touch()
    for root in roots:
        git(root, "restore", ".")
    time.sleep(SETTLING_SECONDS)
    for root in roots:
        git(root, "update-index", "--refresh")
    return roots


class Side:
    """One program in one copy, and what it cost."""

    def __init__(self, program, root, stores, options):
        self.program, self.root, self.options = program, root, options
        self.env = {**os.environ, **{each: str(stores / each) for each in STORES}}
        self.costs = defaultdict(list)
        self.trial = Trial(Editor(root), options)

    @contextmanager
    def timing(self, what, clock=time.perf_counter):
        started = clock()
        yield
        self.costs[what].append(clock() - started)

    def run(self, *arguments, event=None):
        given = {"cwd": self.root, "env": self.env, "input": json.dumps(event), "text": True}
        done = subprocess.run([self.program, *arguments], capture_output=True, check=False, **given)
        assert not done.returncode, (arguments, done.stdout[-2000:], done.stderr)
        return done.stdout

    def agent_turn(self):
        """An agent is prompted, adds a statement that no cache has seen, and stops."""
        file, trial, session = self.root / self.trial.path, self.trial, uuid.uuid4()
        text = file.read_text()
        old = text[: trial.end].rsplit("\n", 3)
        edit = {"file_path": str(file), "old_string": "\n".join(old[1:])}
        tool = {"tool_name": "Edit", "tool_input": edit}

        def hook(name, **fields):
            event = {"hook_event_name": name, "cwd": str(self.root), "session_id": str(session)}
            return self.run("hook", event=event | fields)

        hook("UserPromptSubmit")
        with self.timing("The hooks before and after an edit"):
            answers = [hook("PreToolUse", **tool)]
            added = f"\n{trial.indent}step = {session.int}"
            file.write_text(text[: trial.end] + added + text[trial.end :])
            answers.append(hook("PostToolUse", **tool))
        with self.timing("The stop hook"):
            answers.append(hook("Stop"))
        file.write_text(text)
        assert all(f"{self.options.ref} holds." in each for each in answers), answers


async def hooks(sides, runs):
    for side in in_turn(sides, runs):
        side.agent_turn()


async def commands(sides, runs):
    for side in in_turn(sides, runs):
        for command, subject in (("context", side.options.task), ("explain", side.options.ref)):
            with side.timing(f"`{command}`"):
                side.run(command, subject)


async def mcp(sides, runs):
    async with AsyncExitStack() as stack:
        for side in sides:
            process = {"command": side.program, "args": ["mcp"], "cwd": side.root, "env": side.env}
            client = Client(StdioServerParameters(**process), mode="legacy")
            side.client = await stack.enter_async_context(client)
        for side in in_turn(sides, runs):
            with side.timing("MCP's `context`, warm"):
                result = await side.client.call_tool("context", {"task": side.options.task})
            assert not result.is_error, result


async def editor(sides, runs):
    for side in sides:
        client = side.trial.editor
        await client.start("pushed", command=(side.program, "lsp", "--stdio"), env=side.env)
        side.family = Family(client.process.pid)
        side.family.stop_watching()
        await client.open(side.trial.path)
    await asyncio.gather(*(at_rest(side.family) for side in sides))
    for side in in_turn(sides, runs):
        trial, hovers, edits = side.trial, [], []
        while len(hovers) < HOVERS_PER_RUN:
            seconds = await trial.hover()
            # Most names in a file are local, and an empty answer costs next to nothing.
            hovers += [seconds] if trial.shown else []
        for _ in range(EDITS_PER_RUN):
            await trial.edit()
            started = time.perf_counter()
            await trial.edit(uuid.uuid4().int)
            edits.append(time.perf_counter() - started)
        side.costs["Hover"].append(statistics.median(hovers))
        side.costs["Edit to warning"].append(statistics.median(edits))
        await at_rest(side.family, 0.5)
        with side.timing("A save, CPU time until the server rests", side.family.cpu_seconds):
            trial.editor.save(trial.path)
            await at_rest(side.family, 1.2)
    for side in sides:
        await side.trial.editor.stop()
        git(side.root, "restore", ".")


PARTS = {part.__name__: part for part in (commands, mcp, hooks, editor)}


def in_turn(sides, runs):
    """The first round only warms the caches, and `report` leaves it out."""
    return (side for _ in range(runs + 1) for side in sides)


def report(title, few, many):
    counts = [f"{count:,} notes" for count in few.options.notes]
    print(f"| {title} | {counts[0]} | {counts[1]} | Ratio |\n|---|---|---|---|")
    for what in few.costs:
        small, large = (1000 * statistics.median(side.costs[what][1:]) for side in (few, many))
        print(f"| {what} | {small:,.1f} ms | {large:,.1f} ms | {large / small:.2f} |")


def main():
    options = read_options()
    programs = {"This": TRUEMAP} | ({"Baseline": options.baseline} if options.baseline else {})
    with tempfile.TemporaryDirectory(prefix="truemap-notes-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        os.environ.update({each: str(folder / "This" / each) for each in STORES})
        roots = make_copies(folder, options)
        pairs = {
            name: [Side(program, root, folder / name, options) for root in roots]
            for name, program in programs.items()
        }
        sides = [side for pair in pairs.values() for side in pair]
        for side in sides:
            side.run("index")
            side.run("check")
        for part in options.only if options.runs else ():
            asyncio.run(PARTS[part](sides, options.runs))
        for root, count in zip(roots, options.notes, strict=True):
            notes = (each.read_text() for each in root.glob(".truemap/notes/*.md"))
            on_file = sum(f"{sides[0].trial.path}::" in text for text in notes)
            print(f"Of {count:,} notes, the edited file has {on_file}.")
    for name, pair in pairs.items() if options.runs else ():
        print()
        report(name, *pair)


if __name__ == "__main__":
    main()
