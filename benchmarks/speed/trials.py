"""The trials. Each does one run with one program, and returns its cost."""

import json
import os
import random
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from .clients import Agent, Editor
from .processes import Cost, git, run

TRUEMAP = str(Path(sys.executable).with_name("truemap"))
NEW_FUNCTION = {
    ".py": "\n\ndef {0}():\n    return 0\n",
    ".go": "\nfunc {0}() int {{ return 0 }}\n",
    ".ts": "\nexport function {0}() {{ return 0; }}\n",
    ".c": "\nint {0}(void) {{ return 0; }}\n",
}
# Truemap reads again any file that is younger than this, since its times cannot be trusted yet.
SETTLING_SECONDS = 2.1
PEER_SETTINGS = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DAEMON": "1",
    "CODEGRAPH_NO_INSTALL_REFRESH": "1",
}

_new_names = (f"Added{number}InBenchmark" for number in count())


class TruemapTrials:
    """One version of Truemap on one tree, with a cache of its own in `stores`."""

    def __init__(self, program, root, stores, task, edited):
        self.program, self.root, self.task, self.edited = program, root, task, edited
        self.cache = stores / "CACHE"
        folders = {
            f"TRUEMAP_{each}_DIR": str(stores / each) for each in ("CACHE", "DATA", "CONFIG")
        }
        # An empty value lets Python keep its bytecode, which an installed program has.
        self.env = os.environ | folders | {"PYTHONDONTWRITEBYTECODE": ""}

    def command(self, *words, folder=None, **options):
        return run([self.program, *words], folder or self.root, env=self.env, **options)

    def catch_up(self):
        return self.command("index")

    def editor(self):
        return Editor(self.program, self.root, self.env, self.edited)

    def lsp_packet(self):
        self._drop_cache()
        with self.editor() as editor:
            return self._first_packet(editor)

    def mcp_packet(self):
        self._drop_cache()
        with Agent(self.program, self.root, self.env) as agent:
            return self._first_packet(agent)

    def server_index(self):
        self._drop_cache()
        with self.editor() as editor:
            editor.wait_for_index()
            cost = Cost(editor.age(), editor.family.peak)
        return self._with_sizes(cost)

    def first_index(self):
        self._drop_cache()
        cost = self.command("index", watch_memory=True)
        return self._with_sizes(cost)

    def packet(self):
        return self.command("context", self.task)

    def search(self):
        return self.command("search", self.task)

    def explain(self):
        return self.command("explain", self.edited)

    def status(self):
        return self.command("status")

    def check(self):
        return self.command("check", statuses=(0, 1))

    def one_file(self):
        self.catch_up()
        _add_function(self.root / self.edited)
        cost = self.command("index")
        assert "; 1 file changed" in cost.output, cost.output
        return cost

    def save(self, editor):
        """In an editor that is at rest, until the index's database has the new function."""
        name = next(_new_names)
        editor.append(NEW_FUNCTION[editor.file.suffix].format(name))
        editor.wait_for_rest()
        (database,) = self.cache.glob("graphs-*/*.sqlite")
        with closing(sqlite3.connect(database)) as index:
            started = time.perf_counter()
            editor.save()
            while not index.execute("SELECT 1 FROM symbols WHERE leaf = ?", (name,)).fetchall():
                time.sleep(0.005)
            seconds = time.perf_counter() - started
        editor.wait_for_rest()
        return Cost(seconds)

    def second_worktree(self):
        second = self.root.with_name(next(_new_names))
        before = set(self.cache.glob("graphs-*/*.sqlite"))
        git(self.root, "worktree", "add", "--quiet", "--detach", second)
        cost = self.command("index", folder=second)
        for index in set(self.cache.glob("graphs-*/*.sqlite")) - before:
            index.unlink()
        git(self.root, "worktree", "remove", "--force", second)
        return cost

    def switch_back(self):
        git(self.root, "switch", "--quiet", "other")
        self.catch_up()
        git(self.root, "switch", "--quiet", "main")
        return self.command("index")

    def check_notes(self):
        """The first run writes the notes, in a format that an earlier version may not read."""
        self._write_notes(1000)
        time.sleep(SETTLING_SECONDS)
        self._drop_cache()
        cost = self.command("check", "--json")
        assert "findings" in json.loads(cost.output)
        return cost

    def _with_sizes(self, cost):
        index = sum(map(_megabytes_in, self.cache.glob("graphs-*")))
        return cost._replace(cache_megabytes=_megabytes_in(self.cache), index_megabytes=index)

    def _first_packet(self, client):
        packet = client.packet(self.task)
        assert packet["files"], packet
        return Cost(client.age(), output=packet["files"][0]["path"])

    def _write_notes(self, number):
        """On functions and methods drawn from all the source outside tests."""
        from truemap.features.review.proposals import propose_notes
        from truemap.workspace.workspace import Workspace

        if (self.root / ".truemap").exists():
            return
        os.environ.update(self.env)
        workspace = Workspace(self.root)
        index = workspace.indexed_snapshot().index
        refs = {
            f"{file.path}::{each.name}"
            for file in index.files()
            if file.file_kind == "source" and not file.problem
            for each in index.symbols(file.path)
            if each.kind in ("function", "method")
        }
        chosen = random.Random(0).sample(sorted(refs), min(number, len(refs)))
        notes = [{"kind": "invariant", "text": f"{ref} holds.", "anchors": [ref]} for ref in chosen]
        propose_notes(workspace, notes, via="cli", accept=True)
        git(self.root, "add", ".truemap")
        git(self.root, "commit", "--quiet", "--message", "Notes")

    def _drop_cache(self):
        shutil.rmtree(self.cache, ignore_errors=True)


class PeerTrials:
    """The trials for which codegraph has a command."""

    def __init__(self, program, root, task, edited):
        self.program, self.root, self.task, self.edited = program, root, task, edited

    def command(self, *words, **options):
        return run([self.program, *words], self.root, env=os.environ | PEER_SETTINGS, **options)

    def catch_up(self):
        return self.command("sync") if (self.root / ".codegraph").exists() else self.first_index()

    def first_index(self):
        shutil.rmtree(self.root / ".codegraph", ignore_errors=True)
        cost = self.command("init", ".", watch_memory=True)
        size = _megabytes_in(self.root / ".codegraph")
        return cost._replace(cache_megabytes=size, index_megabytes=size)

    def packet(self):
        return self.command("explore", self.task)

    def one_file(self):
        self.catch_up()
        _add_function(self.root / self.edited)
        return self.command("sync")


def _add_function(file):
    """It is public, so it changes what other files may import."""
    with file.open("a") as opened:
        opened.write(NEW_FUNCTION[file.suffix].format(next(_new_names)))


def _megabytes_in(folder):
    return sum(each.stat().st_size for each in folder.rglob("*") if each.is_file()) / 1e6
