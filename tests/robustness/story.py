"""A working day as a list of commands, with the files before each and what a user then sees.

Every command runs in a fork of this process, which itself never opens a database.
"""

import io
import json
import os
import pickle
import re
import shutil
import sqlite3
import sys
import tempfile
import time
import traceback
from difflib import unified_diff
from functools import cache, partial
from itertools import islice
from pathlib import Path
from pprint import pformat
from typing import NamedTuple

from repositories import ScratchRepository
from snapshots import snapshot
from truemap.features.context import context
from truemap.features.memory.keeping import export_memories
from truemap.features.memory.recall import recall_memories
from truemap.features.review.lists import list_notes, review_log, review_queue
from truemap.features.sharing.foreign import search_foreign
from truemap.features.sharing.publications import list_published
from truemap.features.sharing.shares import pending_shares
from truemap.workspace import workers
from truemap.workspace.index import first_index, update
from truemap.workspace.private.stores import private_store
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.memory import MemoryReport, StepReceipt
from truemap_graph.documents.packet import Query

PROJECT = """
    --- README.md
    Call `Pool.acquire`.
    --- pool.py
    class Pool:
        def acquire(self, size):
            return self.free[:size]
    --- orders.py
    from pool import Pool
    def place(): return Pool().acquire(1)
    --- web/cart.js
    export const total = (items) => items.length
"""
STOCK = """
    --- stock.py
    def refund(items):
        return 0 - sum(items)
    def release(stock, item):
        # This must never be called twice for one item, or the stock is corrupted.
        stock.append(item)
    def receipt(items):
        # The caller must not change the list afterwards, since it is never copied.
        return {"items": items}
    def reserve(stock):
        # This must never run on an empty stock, or an order is lost.
        return stock.pop()
    --- test_stock.py
    import unittest
    from stock import refund
    class Stock(unittest.TestCase):
        def test_refund(self): self.assertEqual(refund([1]), -1)
    --- api.py
    from flask import Flask
    from stock import reserve
    app = Flask(__name__)
    @app.post("/orders")
    def order(): return reserve([1])
    --- de.po
    msgid "Stock"
"""
FIRST_RECEIPTS = Path(__file__).parents[1] / "golden/first_receipts"
STEPS = (
    "index",
    "memory add Pool.acquire --role coding --kind lesson --text Lends.",
    "memory accept q",
    "share propose m --to public --topic pools",
    "share accept s",
    "share export ../bundle.json --publisher shop",
    "share import ../bundle.json",
    "share propose m --to project",
    "share accept s",
    "edit, index",
    "check",
    "note confirm n",
    "review accept p",
    "note revise n --text Borrows.",
    "review accept p",
    "note add web/ --kind decision --text Small.",
    "review reject p",
    "memory erase m",
    "memory add --role coding --text Seen.",
    "note add place --kind invariant --text Once.",
    "review accept p",
    "note add pool.py --kind invariant --text Whole. --accept",
    "edit, explain Pool.acquire",
    "note confirm pool.py",
    "review accept PATCHES",
    "edit, note confirm pool.py --accept",
    "note retire pool.py orders.py::place",
    "review reject PATCHES",
    "review prune",
    "share withdraw d",
    "memory erase --all",
    "memory add --role coding --kind concern --text Slow. --accept",
    "memory take-up m",
    "share accept s",
    "edit, in workers, index",
    "add stock, note add refund --kind invariant --text Negative. --guard test_refund --accept",
    "note add refund --kind decision --text Summed. --guard test_refund --accept",
    "refactor, verify --accept -- PYTHON -B -m unittest",
    "suggest --accept 3dabe5d547",
    "suggest --dismiss 67cac5ea48 --dismiss fd2064e315",
    "add old notes, commit, review upgrade",
    "edit, UserPromptSubmit, hook",
    "break receipt, PostToolUse, hook",
    "Stop, hook",
    "commit, context pool",
    "lose the index, in stages, index",
    "edit, lose the index, in stages, in workers, context pool",
)
"""Before each command come what the user does first, and how the command runs.

An id is given by its first letter, since ids are random. PATCHES stands for all that wait.
"""
HOOK_EVENTS = ("UserPromptSubmit", "PostToolUse", "Stop")
VIEWS = {
    "notes": lambda workspace: workspace.query(list_notes).model_copy(update={"patches": ()}),
    "patches": lambda workspace: workspace.query(review_queue),
    "receipts": lambda workspace: workspace.query(review_log),
    "published": lambda workspace: workspace.query(list_published),
    "memory": lambda workspace: workspace.query(export_memories),
    "recalled": lambda workspace: workspace.query(recall_memories, "Lends"),
    "shares": lambda workspace: workspace.query(pending_shares),
    "foreign": lambda workspace: workspace.query(search_foreign),
    "steps": lambda workspace: _private_receipts(workspace),
}
_ARBITRARY = re.compile(r"\b[a-z][2-9b-df-hj-np-tv-xz]{9}\b|\d{4}-[\d-]+T[\d:]+Z|\b[\da-f]{20,}\b")
_WRITES = ("os.rename", "os.remove", "os.mkdir", "os.utime", "fcntl.flock", "subprocess.Popen")


def is_lasting(point, command):
    """Whether a write takes effect at a point. The cache counts for commands that are there to
    write it."""
    counts = "/cache/" not in point or re.search(r"(index|hook|context \w+)$", command)
    return point.startswith(("os.rename", "os.remove", "COMMIT")) and bool(counts)


def difference(expected, seen):
    """The start of a diff between two views."""
    lines = unified_diff(*(pformat(each).splitlines() for each in (expected, seen)), lineterm="")
    return "\n".join(islice(lines, 40))


class Step(NamedTuple):
    number: int
    command: str
    run: object
    points: list
    """What the command did to the disk."""
    seconds: float
    before: dict
    after: dict


class Child:
    """A function, run in a process group of its own."""

    def __init__(self, function):
        self._results, write = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.setpgid(0, 0)
                try:
                    result = function()
                except BaseException:
                    result = AssertionError(traceback.format_exc())
                with open(write, "wb") as pipe:
                    pickle.dump(result, pipe)
            finally:
                os._exit(0)
        os.close(write)

    def result(self):
        """None if it was killed first."""
        with open(self._results, "rb") as pipe:
            data = pipe.read()
        os.waitpid(self.pid, 0)
        try:
            result = pickle.loads(data)
        except (EOFError, pickle.UnpicklingError):
            return None
        if isinstance(result, AssertionError):
            raise result
        return result


class Story:
    def __init__(self, folder, copies):
        self.folder, self._copies = folder, copies
        for name in ("cache", "data", "config"):
            os.environ[f"TRUEMAP_{name.upper()}_DIR"] = str(folder / name)
        os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
        self.repo = ScratchRepository(folder / "repo")
        self.repo.git("init", "--quiet", "--template=")
        self.repo.git("config", "user.name", "Test Reviewer")
        self.repo.git("config", "user.email", "reviewer@example.com")
        self.repo.write(PROJECT).commit()
        self.repo.git("gc", "--quiet")
        self.steps = []
        seen = None
        for number, command in enumerate(STEPS):
            *first, _ = command.split(", ")
            is_prepared = [self._prepare(each, number) for each in first]
            shutil.copytree(folder, copies / str(number))
            if seen is None or any(is_prepared):
                seen = self.view()
                self.restore(number)
            started, points = time.monotonic(), []
            run, points = Child(lambda c=command, p=points: (self._run(c, p.append), p)).result()
            assert run.status in (0, 1), run
            seconds, before, seen = time.monotonic() - started, seen, self.view()
            self.steps.append(Step(number, command, run, points, seconds, before, seen))
        self._lose_the_index()
        assert self.view() == seen, "the day's last view differs from a rebuild's"

    def _prepare(self, action, number):
        """Do what the user does before a command. False if the action is no such thing."""
        repo = self.repo
        match action:
            case "edit":
                repo.replace("pool.py", "]", f" + {number}]")
            case "add stock":
                repo.write(STOCK)
            case "refactor":
                repo.replace("stock.py", "0 - sum", "-sum")
            case "break receipt":
                repo.replace("stock.py", "items}", "list(items)}")
            case "add old notes":
                repo.write((FIRST_RECEIPTS / "code.txt").read_text("utf-8"))
                for name in ("notes", "receipts"):
                    target = repo.root / ".truemap" / name
                    shutil.copytree(FIRST_RECEIPTS / name, target, dirs_exist_ok=True)
            case "commit":
                repo.commit("Lend from the pool")
            case "lose the index":
                self._lose_the_index()
            case _:
                return False
        return True

    def _lose_the_index(self):
        """Empty the cache, but for the reviewed text, which cannot be rebuilt."""
        for path in (self.folder / "cache").iterdir():
            if not path.name.startswith("reviewed"):
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def restore(self, number):
        # The folder `.git` stays the same one, or Truemap would take the checkout for a copy.
        git, aside = self.repo.root / ".git", self.folder.with_name("git aside")
        git.rename(aside)
        shutil.rmtree(self.folder)
        for entry in aside.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        self.repo.root.mkdir(parents=True)
        aside.rename(git)
        shutil.copytree(self._copies / str(number), self.folder, dirs_exist_ok=True)

    def start(self, command, at_each_point=None, first=lambda: None):
        return Child(lambda: (first(), self._run(command, at_each_point))[1])

    def _run(self, command, at_each_point):
        """`at_each_point` is called before each write, lock or SQL statement."""
        *manner, words = command.split(", ")
        if "in workers" in manner:
            workers.POOL_THRESHOLD = 1
        if "in stages" in manner:
            # This also commits after every file.
            update.LARGE_UPDATE, first_index.COMMIT_SECONDS, first_index._SHARE_AT_RISK = 1, 0, 0
        for name in set(HOOK_EVENTS).intersection(manner):
            event = {"hook_event_name": name, "session_id": "day", "cwd": str(self.repo.root)}
            event |= {"tool_name": "Write", "tool_input": {"file_path": "stock.py"}}
            sys.stdin = io.TextIOWrapper(io.BytesIO(json.dumps(event).encode()))
        if "PATCHES" in words:
            ids = [patch.id for patch in Workspace(self.repo.root).query(review_queue).patches]
            words = words.replace("PATCHES", " ".join(ids))
        if at_each_point:
            _watch(at_each_point)
        run = self.repo.run(*(sys.executable if w == "PYTHON" else w for w in words.split()))
        return run._replace(out=_ARBITRARY.sub("ID", run.out))

    def view(self):
        return Child(self._view).result()

    def _view(self):
        bundle, workspace = self.folder / "bundle.json", Workspace(self.repo.root, role="coding")
        # Nothing changes meanwhile, so git need not be asked the same thing twice.
        workspace.git.run = cache(workspace.git.run)
        seen = {name: _plain(view(workspace).model_dump()) for name, view in VIEWS.items()}
        seen["bundle"] = bundle.exists() and _plain(json.loads(bundle.read_bytes()))
        seen["settled"] = sorted(workspace.project.settled_suggestions())
        packet = workspace.answer(
            lambda: workspace.query(context, Query(task="lend from the pool"))
        )
        seen["ranked"] = [each.ref for each in packet.symbols]
        seen["graph"] = workspace.answer(lambda: snapshot(workspace)).model_dump(exclude={"notes"})
        return seen


def _private_receipts(workspace):
    with private_store(workspace) as store:
        return MemoryReport(receipts=store.all(StepReceipt))


def _plain(value):
    """Without random ids, times, and the order that they give."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return sorted(map(_plain, value), key=repr)
    return _ARBITRARY.sub("ID", value) if isinstance(value, str) else value


def _watch(at_each_point):
    def audit(event, arguments):
        # `write_atomically` always tries to remove a file that is no longer there.
        if event == "os.remove" and not os.path.lexists(arguments[0]):
            return
        if event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            at_each_point(f"{event} {arguments[0]}")

    def trace(database, statement):
        if statement.startswith(("BEGIN", "COMMIT", "INSERT", "UPDATE", "DELETE", "CREATE")):
            at_each_point(f"{statement} {database}")

    def connect(*arguments, plain=sqlite3.connect, **options):
        connection = plain(*arguments, **options)
        connection.set_trace_callback(partial(trace, arguments[0]))
        return connection

    sys.addaudithook(audit)
    sqlite3.connect = connect
