"""Two servers, an MCP server and a loop of commands at work in one workspace.

Each does one round. With TRUEMAP_TEST_SECONDS they go on for that long.
"""

import asyncio
import json
import os
import shutil
import sys
import time
from itertools import count
from pathlib import Path

from mcp import Client, StdioServerParameters

from agent import Agent
from lsp.editor import PATIENCE_SECONDS, Editor
from lsp.strict_editor import ACQUIRE

SECONDS = float(os.environ.get("TRUEMAP_TEST_SECONDS", "0"))
POOL, TRUEMAP = "shop/pool.py", ("-P", "-m", "truemap")
FIRST_RECEIPTS = Path(__file__).parents[1] / "golden/first_receipts"
GUARDED = """
    --- shop/refunds.py
    def refund(items):
        return 0 - sum(items)
    --- test_refunds.py
    import unittest
    from shop.refunds import refund
    class Refunds(unittest.TestCase):
        def test_refund(self): self.assertLess(refund([1]), 0)
"""
CLAIMS = """
    --- {path}
    def release(stock, item):
        # This must never be called twice for one item of {name}, or the stock is corrupted.
        stock.append(item)
    def receipt(items):
        # The caller must not change the list of {name} afterwards, since it is never copied.
        return [items]
"""
COMPARED = ("files", "symbols", "edges", "revision", "notes", "pending_patches")


class Crowd:
    """Keeps what each member was told had been written."""

    def __init__(self, shop):
        self.shop = shop
        self.notes, self.patches, self.memories, self.callers = set(), set(), set(), set()
        self.suggested, self.settled, self.verified = set(), set(), set()
        self._deadline = time.monotonic() + SECONDS

    async def edit(self, editor, name):
        await editor.open(POOL)
        for text in self._rounds(name):
            await editor.replace(POOL, "Lends", "Lends ")
            assert "@shop-team" in await editor.hover(POOL, "$0acquire")
            await editor.command("propose", **self._note(text), accept=True)
            self.notes.add(text)
            await editor.request("context", task="acquire from the pool")

    async def assist(self, agent):
        for text in self._rounds("agent"):
            await agent.call("remember", text=text)
            self.memories.add(text)
            await agent.call("propose", **self._note(text), evidence=[POOL])
            self.patches.add(text)
            await agent.call("explain", ref="Pool.acquire")

    async def type(self):
        for text in self._rounds("shell"):
            code = f"from shop.pool import Pool\ndef {text}(): Pool().acquire(1)\n"
            self.shop.write_bytes(f"shop/{text}.py", code.encode())
            self.callers.add(f"shop/{text}.py::{text}")
            # This fails if anything of ours holds git's lock.
            await asyncio.to_thread(self.shop.git, "add", "shop")
            await asyncio.to_thread(self.shop.git, "commit", "--message", text)
            await self._run(f"note add {ACQUIRE} --kind invariant --text {text} --accept")
            self.notes.add(text)
            await self._run(f"memory add --role coding --text {text}")
            self.memories.add(text)
            await self._run("index --rebuild")
            await self._settle_suggestions(text)
            await self._refactor_and_verify()
            await self._run("review upgrade")

    async def _settle_suggestions(self, name):
        path = f"shop/claims_{name}.py"
        self.shop.write(CLAIMS.format(path=path, name=name))
        kept, dropped = json.loads(await self._run(f"suggest {path} --json"))["suggestions"]
        await self._run(f"suggest {path} --accept {kept['id']}")
        self.suggested.add(kept["text"])
        await self._run(f"suggest {path} --dismiss {dropped['id']}")
        self.settled |= {kept["id"], dropped["id"]}

    async def _refactor_and_verify(self):
        """As an agent's turn, between its hooks."""
        await self._run("hook", event="UserPromptSubmit")
        self.shop.replace("shop/refunds.py", "return ", "return 0 + ")
        assert "truemap verify" in await self._run("hook", event="Stop")
        verified = await self._run("verify --accept --json --", sys.executable, "-Bm", "unittest")
        [receipt] = json.loads(verified)["receipts"]
        self.verified.add(receipt["id"])

    def _note(self, text):
        return {"kind": "invariant", "text": text, "anchors": [ACQUIRE]}

    def _rounds(self, name):
        for number in count():
            yield f"{name}_{number}"
            if time.monotonic() > self._deadline:
                return

    async def _run(self, words, *more, event=""):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        process = await asyncio.create_subprocess_exec(
            sys.executable, *TRUEMAP, *words.split(), *more, cwd=self.shop.root, **pipes
        )
        sent = {"hook_event_name": event, "session_id": f"turn {len(self.verified)}"}
        out, err = await process.communicate(json.dumps(sent).encode() if event else b"")
        assert process.returncode == 0 and not (event and err), (words, out, err)
        return out.decode()


def assert_same_callers(answer, callers):
    """After a long run there are too many for an agent's answer, which then says how many."""
    shown = answer["callers"]
    assert shown == callers[: len(shown)]
    cut = f"callers has {len(shown):,} of {len(callers):,}"
    assert shown == callers or cut in answer["warnings"][-1]


def add_old_and_guarded_notes(shop):
    """Returns their texts."""
    shutil.copytree(FIRST_RECEIPTS, shop.root / ".truemap")
    shop.write(shop.read(".truemap/code.txt")).write(GUARDED).commit()
    shop.note("refund", flags=("--guard", "test_refund"))
    return {each["text"] for each in shop.json("note", "list")["notes"]}


async def test_no_error_is_shown_no_write_is_lost_and_all_agree(shop):
    earlier = add_old_and_guarded_notes(shop)
    process = StdioServerParameters(
        command=sys.executable, args=[*TRUEMAP, "mcp"], cwd=shop.root, env=dict(os.environ)
    )
    editors = await asyncio.gather(*(Editor(shop.root).start(p) for p in ("modern", "pushed")))
    try:
        async with Client(process) as client:
            crowd, agent = Crowd(shop), Agent(client)
            editing = (crowd.edit(editor, f"editor{n}") for n, editor in enumerate(editors))
            await asyncio.gather(crowd.assist(agent), crowd.type(), *editing)
            for editor in editors:
                editor.close(POOL)
            shop.replace(POOL, "[:size]", "[1:size]")
            checked = shop.json("check", status=1)
            for editor in editors:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    while await editor.request("check") != checked:
                        await asyncio.sleep(0.1)
                await editor.indexed()
            shop.json("index")
            explained = shop.json("explain", ACQUIRE)
            assert_same_callers((await agent.call("explain", ref=ACQUIRE))[1], explained["callers"])
            status = shop.json("status")
            for other in (
                (await agent.call("status"))[1],
                *[await editor.indexed() for editor in editors],
            ):
                assert {key: other[key] for key in COMPARED} == {
                    key: status[key] for key in COMPARED
                }
    finally:
        await asyncio.gather(*(editor.stop() for editor in editors))
    for editor in editors:
        assert (editor.client.messages, editor.client.log_messages) == ([], [])
    listed = shop.json("note", "list")
    assert {each["text"] for each in listed["notes"]} == crowd.notes | crowd.suggested | earlier
    assert {each.name[:10] for each in shop.root.glob(".truemap/settled/*.toml")} == crowd.settled
    receipts = shop.json("review", "log")["receipts"]
    assert {each["id"] for each in receipts if each["by_guards"]} == crowd.verified
    assert sum(bool(each["upgrades"]) for each in receipts) == 2
    assert {each["content"]["text"] for each in listed["patches"]} == crowd.patches
    assert {each["text"] for each in shop.json("memory", "list")["memories"]} == crowd.memories
    assert {each["ref"] for each in explained["callers"]} > crowd.callers
    assert status["notes"] == {"stale": len(crowd.notes), "fresh": len(crowd.suggested | earlier)}
    print({name: len(each) for name, each in vars(crowd).items() if type(each) is set})
