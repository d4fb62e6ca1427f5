"""Plants marked text in private memory and sealed files, and looks for it after random operations.

`TRUEMAP_TEST_SEEDS=50` tries more seeds.
"""

import json
import logging
import os
import subprocess
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from random import Random
from typing import get_args

import pytest
from mcp import MCPError

from agent import agent_in
from ollama_stand_in import OllamaStandIn
from repositories import ScratchRepository, write_user_settings
from truemap_graph.documents.memory_view import MemoryKind
from truemap_graph.store.cache.vectors.qdrant_server import ServerQdrant

# Stemming and splitting leave these whole, so they are found in a search index too.
MARKS = {"coding": "zqxcodq", "review": "zqxrevq", "sealed": "zqxsealq"}
ROLES = ("coding", "review")
POOL = "src/shop/db/pool.py"
CODE = ("Pool.acquire", "Pool.release", "src/shop/orders.py", "src/shop/")
SEALED = {
    ".env": "POOL_PASSWORD=zqxsealq\n",
    "src/shop/vault.py": '''"""Connections of zqxsealq."""
import os
from shop.db.pool import Pool

def zqxsealq_connection(address):
    """:param zqxsealq: a connection."""
    # INVARIANT: the pool of zqxsealq is closed.
    return Pool().acquire(os.environ["ZQXSEALQ"])
''',
    "docs/architecture.md": "# Pool zqxsealq\n\n`Pool.acquire` lends a connection to zqxsealq.\n",
    "billing/package.json": '{"name": "zqxsealq", "description": "A pool of zqxsealq."}\n',
    "billing/CODEOWNERS": "* @zqxsealq\n",
}
TASKS = ("a connection leaks from the pool", "vault.py .env password", "billing architecture")
FILES = """
--- billing/index.js
export const pay = () => process.env.POOL_PASSWORD;
--- src/shop/login.py
from shop import vault
from shop.vault import *
"""


class Vectors:
    """In place of a shared Qdrant server. It keeps all that it was ever sent."""

    def __init__(self):
        self.sent, self.held = [], {}

    def upsert(self, points):
        self.sent += [payload for payload, _ in points]
        self.held |= {payload.id: payload for payload, _ in points}

    def delete(self, ids):
        self.held = {id: each for id, each in self.held.items() if id not in ids}

    def reset(self, dimensions):
        self.held = {}

    def ids(self):
        return set(self.held)

    def nearest(self, vector, limit, among=None):
        return [(p, 0.5) for id, p in self.held.items() if among is None or id in among][:limit]

    def close(self):
        pass


class Trial:
    """What is printed for someone may hold only the marks that are theirs to read."""

    def __init__(self, shop, agents, random):
        self.shop, self.agents, self.random = shop, agents, random
        self.choose = random.choice
        self.memories, self.seen, self.done = {}, set(), set()

    def read(self, text, *allowed):
        marks = marks_in(text)
        self.seen |= marks
        for owner in marks - set(allowed):
            at = text.lower().index(MARKS[owner])
            pytest.fail(f"{owner} text leaked: {text[max(0, at - 300) : at + 100]!r}")

    def run(self, *words, reader=(), json_too=True):
        """The document, or None if the command was refused."""
        run = self.shop.run(*words, *["--json"] * json_too)
        self.read(run.out + run.err, *reader)
        if run.status != 2:
            self.done.update({words[0], " ".join(words[:2])})
        return json.loads(run.out) if json_too and run.status != 2 else None

    def look(self, *words, reader=()):
        self.run(*words, reader=reader, json_too=self.choose((True, False)))

    async def call(self, role, tool, **arguments):
        result = await self.agents[role].client.call_tool(tool, arguments)
        self.read(result.model_dump_json(), role)
        return result.structured_content

    def secret(self, role):
        return f"The pool leaks connection {self.random.randrange(3)} to {MARKS[role]}."

    def ref(self):
        """Code, a sealed file, or any role's memory."""
        return self.choose((*CODE, self.choose(list(SEALED)), f"memory:{self.memory()}"))

    def memory(self):
        return self.choose(list(self.memories) or ["m"])

    def keep(self, role, report):
        self.memories |= {each["id"]: role for each in (report or {}).get("memories", ())}

    def add(self, role, kind=""):
        kind = kind or self.choose(get_args(MemoryKind))
        fields = ("--kind", kind, "--text", self.secret(role), "--reason", self.secret(role))
        more = ("--topic", MARKS[role], "--role", role, "--accept")
        self.keep(role, self.run("memory", "add", CODE[0], *fields, *more, reader=[role]))

    async def remember(self, role):
        fields = {"text": self.secret(role), "reason": self.secret(role), "topic": MARKS[role]}
        fields |= {"kind": self.choose(get_args(MemoryKind)), "anchors": [self.choose(CODE)]}
        evidence = self.choose(([], [self.ref()]))
        self.keep(role, await self.call(role, "remember", evidence=evidence, **fields))

    def step(self, role):
        step = self.choose(("promote", "confirm", "drop", "retire", "decline", "erase", "revise"))
        flags = ["--text", self.secret(role)] * (step == "revise")
        flags += ["--reason", self.secret(role)] * (step != "erase")
        self.run("memory", step, self.memory(), "--role", role, *flags, reader=[role])

    def review(self, role):
        for patch in self.run("memory", "review", "--role", role, reader=[role])["patches"]:
            verdict = self.choose(("accept", "accept", "reject"))
            self.run("memory", verdict, patch["id"], "--role", role, reader=[role])

    def share(self, role, id="", to=""):
        """The operator lets a memory leave only in other words."""
        id, to = id or self.memory(), to or self.choose(("project", "public"))
        words = ("--text", f"Release connection {self.random.random()}.", "--topic", "pooling")
        report = self.run("share", "propose", id, "--to", to, *words) or {"shares": ()}
        for share in report["shares"]:
            self.run("share", "accept", share["id"])

    def hesitate(self, role):
        """A share in a memory's own words stays pending, or is rejected."""
        asked = self.choose((("share", "propose", "--to", "public"), ("memory", "take-up")))
        for share in (self.run(*asked, self.memory(), reader=ROLES) or {"shares": ()})["shares"]:
            if self.choose((True, False)):
                self.run("share", "reject", share["id"], reader=ROLES)

    def export(self, role):
        self.run("share", "export", "../bundle.json")
        self.run("share", "export", "--remote", "hub", "--scope", "project")
        self.run("share", "export", "--remote", "hub")
        self.run("share", "import", "--remote", "hub")
        self.look("share", self.choose(("search", "list", "ledger", "discover")))

    def edit(self, role):
        path, line = self.choose((POOL, *SEALED)), f"\n# {self.random.random()}\n"
        if path == POOL:
            self.shop.replace(POOL, "(timeout", "(timeout + 1")
        elif (self.shop.root / path).exists() and self.choose((True, False)):
            (self.shop.root / path).unlink()
        else:
            self.shop.write_bytes(path, (SEALED[path] + line).encode())
        if self.choose((True, False)):
            self.shop.commit()

    def note(self, role):
        fields = ("--kind", "invariant", "--text", "It holds.", "--evidence", self.ref())
        self.run("note", "add", self.ref(), *fields, "--accept")
        for note in self.run("note", "list")["notes"][:2]:
            self.look("note", "show", note["id"])

    def operate(self, role):
        task, ref = self.choose(TASKS), self.ref()
        for words in (
            ("status",),
            ("check", "--since", "main"),
            ("explain", ref),
            ("search", task),
            ("context", task, "--for", self.choose(("code", "review", "test"))),
            ("hook", "before", self.choose((POOL, *SEALED))),
        ):
            self.look(*words)
        # The one queue is the operator's, and holds every role's memories that await review.
        self.look("review", reader=ROLES)

    def publish(self, role):
        self.run("embed")
        self.run("map", "--output", "../map.html")
        self.run("map", "--format", "mermaid", "--depth", "4")

    def inspect(self, role):
        listing = self.choose((("list", "--all"), ("export",), ("recall", TASKS[0])))
        for words in (listing, ("show", self.memory())):
            self.look("memory", *words, "--role", role, reader=[role])
        self.look("prompt", "--role", role, "--task", self.choose(TASKS), reader=[role])

    async def work(self, role):
        task, ref = self.choose(TASKS), self.ref()
        await self.call(role, "recall", task=self.choose((task, "")))
        await self.call(role, "context", task=task, focus=self.choose(([], [ref])))
        await self.call(role, "explain", ref=ref)
        await self.call(role, "search", text=task)
        await self.call(role, self.choose(("status", "check")))
        note = {"kind": "decision", "text": "It lends.", "anchors": [CODE[0]]}
        await self.call(role, "propose", evidence=[ref], **note)
        with suppress(MCPError):
            prompt = await self.agents[role].client.get_prompt("prompt", {"task": task})
            self.read(prompt.model_dump_json(), role)

    async def operations(self, rounds):
        every = [self.add, self.remember, self.step, self.step, self.review, self.share, self.edit]
        every += [self.hesitate, self.export, self.note, self.operate, self.publish, self.edit]
        every += [self.inspect, self.work]
        for operation in self.random.sample(every * rounds, len(every) * rounds):
            if waiting := operation(self.choose(ROLES)):
                await waiting
            self.read(files_in(self.shop.root.parent, self.shop.root))


def marks_in(text):
    lower = text.lower()
    return {owner for owner, mark in MARKS.items() if mark in lower}


def files_in(folder, repository=None):
    """The text of every file but a repository's sealed ones."""
    sealed = {repository / path for path in SEALED} if repository else ()
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path not in sealed)
    # Qdrant's files end in many megabytes of zeros.
    held = (bytes(path) + b"\n" + path.read_bytes().rstrip(b"\0") for path in files)
    return b"\n".join(held).decode("latin-1")


@pytest.fixture
def ollama():
    server = OllamaStandIn()
    yield server
    server.stop()


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRUEMAP_TEST_SEEDS", 2))))
async def test_marked_text_stays_where_it_was_put(shop, ollama, monkeypatch, caplog, seed):
    caplog.set_level(logging.DEBUG)
    shared, hub = Vectors(), ScratchRepository(shop.root.with_name("hub.git"))
    monkeypatch.setattr(ServerQdrant, "connect", lambda *_: shared)
    hub.git("init", "--quiet", "--bare")
    write_user_settings(
        f'[vectors]\nembedder = "ollama"\nollama_url = "{ollama.url}"\n'
        f'qdrant_url = "{ollama.url}"\n[remotes.hub]\nurl = "{hub.root}"\ntrusted = true\n'
    )
    config = f'publisher = "shop"\nsealed = {json.dumps(list(SEALED)[1:])}\n'
    for path, text in {**SEALED, ".truemap/config.toml": config}.items():
        shop.write_bytes(path, text.encode())
    shop.write(FILES).commit()
    shop.git("switch", "--quiet", "--create", "work")

    async with AsyncExitStack() as stack:
        agents = {role: await stack.enter_async_context(agent_in(shop, role)) for role in ROLES}
        trial = Trial(shop, agents, Random(seed))
        for role, scope in zip(ROLES, ("public", "project"), strict=True):
            trial.add(role, "lesson")
            trial.share(role, [*trial.memories][-1], scope)
            trial.inspect(role)
        trial.publish(role)
        await trial.operations(rounds=2)

    data, cache = (os.environ[f"TRUEMAP_{name}_DIR"] for name in ("DATA", "CACHE"))
    command = ["git", "cat-file", "--batch", "--batch-all-objects"]
    pushed = subprocess.run(command, cwd=hub.root, capture_output=True).stdout.decode("latin-1")
    vector_folders = list(Path(data).glob("**/vectors"))
    for text in (pushed, caplog.text, files_in(cache), *map(files_in, vector_folders)):
        trial.read(text)
    trial.read(str(shared.sent))
    assert {each.type for each in shared.sent}.isdisjoint({"memory"})

    # The marks were there to be found, and the places that were searched were in use.
    assert trial.seen == marks_in(str(ollama.texts)) == set(ROLES)
    assert marks_in(files_in(data)) <= set(ROLES)
    assert trial.done >= {"share accept", "share export", "share import", "map", "embed", "prompt"}
    assert "Release connection" in pushed
    assert shared.sent
    assert vector_folders
