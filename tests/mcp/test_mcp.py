"""`truemap mcp`, driven by the SDK's client."""

import asyncio
import json
import os
import subprocess
import sys
import threading

import pytest
from mcp import Client, MCPError, StdioServerParameters

from agent import Agent, agent_in
from truemap.mcp import tools
from truemap.mcp.bounds import MOST_CHARACTERS
from truemap.workspace.workers import Workers
from truemap_graph.packets import launch_text

POOL = "src/shop/db/pool.py"
ACQUIRE = f"{POOL}::Pool.acquire"
NOTE = {"kind": "invariant", "text": "Lends ten at most.", "anchors": ["Pool.acquire"]}
AGENT = {"name": "impatient", "version": "1"}
EVIDENCE = ["README.md#limits"]


def server_process(repository, *flags):
    words = ["-P", "-m", "truemap", "mcp", *flags]
    return StdioServerParameters(
        command=sys.executable, args=words, cwd=repository.root / "src", env=dict(os.environ)
    )


async def test_the_real_process_serves_the_role_that_it_was_launched_with(shop):
    shop.note(ACQUIRE, text="For reviewers.", flags=("--role", "review"))
    shop.note(ACQUIRE, text="For coders.", flags=("--role", "coding"))
    process = server_process(shop, "--role", "review", "--text-only")
    async with Client(process, mode="legacy") as client:
        listed = (await client.list_tools()).tools
        text, document = await Agent(client).call("context", task="acquire a connection")
    assert "For reviewers." in text
    assert "For coders." not in text
    assert document is None
    assert not any(tool.output_schema for tool in listed)
    sent = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in listed]
    assert len(json.dumps(sent)) < 6000
    assert (sent[0]["name"], sent[0]["_meta"]) == ("context", {"anthropic/alwaysLoad": True})
    writing = {tool.name for tool in listed if not tool.annotations.read_only_hint}
    assert writing == {"propose", "remember"}
    reading = {tool.name for tool in listed} - writing
    assert reading == {"context", "explain", "search", "check", "status", "recall"}


def test_an_agent_that_stops_waiting_for_discovery_may_use_the_older_handshake(shop):
    envelope = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    older = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": AGENT}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-m", "truemap", "mcp"], cwd=shop.root, **pipes
    ) as server:

        def ask(*requests):
            for method, params in requests:
                message = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
                print(json.dumps(message), file=server.stdin, flush=True)
            answers = [json.loads(server.stdout.readline()) for _ in requests]
            return {each["id"]: each["result"] for each in answers}

        answers = ask(("server/discover", {"_meta": envelope}), ("initialize", older))
        assert "2026-07-28" in answers["server/discover"]["supportedVersions"]
        assert answers["initialize"]["protocolVersion"] == "2025-11-25"
        assert ask(("tools/list", {}))["tools/list"]["tools"]
    assert server.returncode == 0


def test_a_server_with_no_role_is_not_the_operator(shop, monkeypatch):
    sessions = []
    monkeypatch.setattr("truemap.mcp.server.serve", lambda session, **_: sessions.append(session))
    assert shop.run("mcp") == (0, "", "")
    assert [session.role for session in sessions] == ["coding"]
    assert shop.run("mcp", "--role", "").status == 2


async def test_queries_return_the_documents_of_the_command_line_and_write_nothing(shop):
    shop.note(ACQUIRE, text="Lends \x1b[31mten\nat most.")
    shop.commit()
    async with agent_in(shop) as agent:
        text, packet = await agent.call("context", task="acquire", budget=900, purpose="test")
        assert packet == shop.json("context", "acquire", "--budget", "900", "--for", "test")
        assert text == packet["markdown"]
        text, found = await agent.call("explain", ref="Pool.acquire", limit=None)
        assert found == shop.json("explain", ACQUIRE)
        assert "    | Lends \\x1b[31mten\n    | at most." in text
        assert "src/shop/orders.py::place" in text
        text, found = await agent.call("search", text="connection", limit=2)
        assert found == shop.json("search", "connection", "--limit", "2")
        assert text.endswith("raise `limit` to see them.")
        text, found = await agent.call("status")
        assert found == shop.json("status")
        assert "Notes: 1 fresh; 0 patches pending." in text
        assert (await agent.call("check"))[1] == shop.json("check")
    assert shop.git("status", "--porcelain", "--ignored") == ""


async def test_an_agent_proposes_and_only_a_person_makes_a_note_fresh(shop):
    async with agent_in(shop) as agent:
        text, report = await agent.call("propose", **NOTE, evidence=EVIDENCE)
        [patch] = report["patches"]
        assert patch["id"] in text
        assert (patch["via"], patch["content"]["evidence"]) == ("mcp", EVIDENCE)
        assert patch["proposer"].startswith("coding agent of Test Reviewer")
        assert (await agent.call("propose", **NOTE, evidence=EVIDENCE))[1] == report
        assert shop.json("note", "list")["notes"] == []
        [receipt] = shop.json("review", "accept", patch["id"])["receipts"]
        assert (receipt["proposed_via"], receipt["via"]) == ("mcp", "cli")
        shop.commit()

        shop.replace(POOL, ">= LIMIT", "> LIMIT")
        text, _ = await agent.call("check", since="HEAD")
        assert "stale-note" in text
        assert "call `propose`" in text
        confirm = {"action": "confirm", "note": patch["note"], "reason": "Still ten."}
        _, report = await agent.call("propose", **confirm, evidence=["test_place"])
        [patch] = report["patches"]
        assert patch["action"] == "confirm"
        assert patch["reason"] == "Still ten.\nEvidence: tests/test_orders.py::test_place"
        assert shop.findings() == ["stale-note"]
        shop.json("review", "accept", patch["id"])
        assert (await agent.call("check"))[1]["findings"] == []


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("check", {}), ("explain", {"ref": "m.py::a"}), ("context", {"task": "function a in m.py"})],
)
async def test_an_agent_confirms_only_the_code_that_was_reported_to_it(repo, tool, arguments):
    repo.write("--- m.py\ndef a(x):\n    return x + 1\n").commit()
    confirm = {"action": "confirm", "reason": "Read.", "evidence": ["m.py"]}
    confirm["note"] = repo.note("m.py::a")
    async with agent_in(repo) as agent:
        await agent.call(tool, **arguments)
        repo.replace("m.py", "+ 1", "+ 2")
        # The note was fresh when it was reported, so this edit is taken for the agent's own.
        await agent.call("propose", **confirm)
        await agent.call(tool, **arguments)
        repo.replace("m.py", "+ 2", "+ 3")
        assert "| +    return x + 3" in await agent.refusal("propose", **confirm)
        [patch] = repo.json("review")["patches"]
        assert repo.run("review", "accept", patch["id"]).status == 2
        await agent.call("propose", **confirm)
    repo.json("review", "accept", patch["id"])


async def test_an_unknown_tool_or_prompt_is_a_protocol_error(shop):
    async with agent_in(shop) as agent:
        with pytest.raises(MCPError, match="call one of context, explain") as tool:
            await agent.client.call_tool("accept", {})
        with pytest.raises(MCPError, match="there is no prompt accept") as prompt:
            await agent.client.get_prompt("accept", {})
    assert tool.value.code == prompt.value.code == -32602


async def test_errors_say_what_to_do_next_and_write_nothing(shop):
    cited = {"evidence": EVIDENCE}
    retire = {"action": "retire", "note": "nope", **cited}
    cases = [
        ("context", {}, "describe it in a few words"),
        ("context", {"task": "pool", "budget": 5}, "give at least"),
        ("context", {"task": "pool", "budget": 10**6}, "`budget` should be less than"),
        ("explain", {}, "`ref` is missing; correct that and call again (it takes ref, to, limit)"),
        ("explain", {"ref": "../outside.py"}, "outside the repository"),
        ("check", {"since": "--all"}, "`since` takes one revision"),
        ("propose", NOTE, "`evidence` is missing"),
        ("propose", {**NOTE, "evidence": []}, "`evidence`"),
        ("propose", {**NOTE, "evidence": ["docs/none.md"]}, "evidence docs/none.md: there is no"),
        ("propose", {**NOTE, **cited, "accept": True}, "`accept` is not a known field"),
        ("propose", {"text": "True.", **cited}, "also give `kind`, `anchors`"),
        ("propose", retire, "and a `reason`"),
        ("propose", {**retire, "reason": "Gone."}, "the `search` tool with kind `note`"),
        ("propose", {**retire, "reason": "Gone.", "text": "New."}, "leave `text` out"),
        ("remember", {"text": "Mine.", "role": "review"}, "`role` is not a known field"),
        ("recall", {"role": "review"}, "`role` is not a known field"),
    ]
    async with agent_in(shop) as agent:
        for tool, arguments, expected in cases:
            assert expected in await agent.refusal(tool, **arguments)
    assert shop.git("status", "--porcelain") == ""


async def test_a_ref_that_is_not_quite_right_is_answered_with_the_next_step(shop):
    cases = [
        ("explain", {"ref": "Pool.aquire"}, f"nearest: {ACQUIRE}"),
        ("explain", {"ref": "db/pool.py::Pool.acquire"}, f"nearest: {ACQUIRE}"),
        ("explain", {"ref": f"{POOL}:9999"}, "it ends at line"),
        ("explain", {"ref": "note:nope"}, "the `search` tool with kind `note`"),
        ("explain", {"ref": "zzzzqqqq"}, "try the `search` tool"),
        ("context", {"focus": [f"{POOL}::acquir"]}, f"nearest: {ACQUIRE}"),
        ("search", {"text": "pool", "paths": ["shop/db/pool.py"]}, f"nearest: {POOL}"),
    ]
    async with agent_in(shop) as agent:
        for tool, arguments, expected in cases:
            text, document = await agent.call(tool, **arguments)
            assert expected in text
            assert document["warnings"] == [text]
        assert "nearest" in await agent.refusal("remember", text="Slow.", anchors=["Pool.aquire"])


async def test_status_explains_a_broken_configuration_and_a_fault_ends_no_session(
    shop, monkeypatch
):
    monkeypatch.setattr(tools, "search", lambda *_, **__: 1 / 0)
    async with agent_in(shop) as agent:
        assert "go on without this call" in await agent.refusal("search", text="pool")
        shop.write_bytes(".truemap/config.toml", b"sealed = ")
        assert "config.toml" in await agent.refusal("context", task="pool")
        assert "Tell the user: fix .truemap/config.toml" in (await agent.call("status"))[0]


async def test_results_are_bounded_and_say_what_they_left_out(shop):
    callers = "".join(f"def caller_{n}():\n    connect({n})\n" for n in range(600))
    shop.write_bytes("src/shop/many.py", f"from shop.db.pool import connect\n{callers}".encode())
    shop.note(f"{POOL}::connect", text="A very long line of text.\n" * 3000)
    async with agent_in(shop) as agent:
        text, found = await agent.call("explain", ref="connect")
    assert len(text) <= MOST_CHARACTERS
    assert "more lines" in text.splitlines()[-1]
    assert len(json.dumps(found)) <= MOST_CHARACTERS
    assert f"callers has {len(found['callers'])} of 601" in found["warnings"][-1]
    assert "notes.text is shortened" in found["warnings"][-1]


@pytest.fixture
def held_index(monkeypatch):
    """Indexing stops after its first file until this is set."""
    release, run = threading.Event(), Workers.run

    def held(*arguments):
        for result in run(*arguments):
            yield result
            release.wait(30)

    monkeypatch.setattr(Workers, "run", held)
    yield release
    release.set()


async def test_a_first_call_reports_progress_while_other_tools_answer(shop, held_index):
    told = asyncio.Queue()

    async def listen(progress, total, message):
        await told.put(message)

    async with agent_in(shop) as agent:
        assert (await agent.call("status"))[1]["state"] == "missing"
        first = asyncio.create_task(
            agent.client.call_tool("search", {"text": "acquire"}, progress_callback=listen)
        )
        assert await asyncio.wait_for(told.get(), 30) == "Reading: 1 of 8"
        assert (await agent.call("status"))[1]["state"] == "indexing"
        assert (await agent.call("check"))[1]["findings"] == []
        held_index.set()
        assert (await first).structured_content["hits"][0]["ref"] == ACQUIRE


async def test_a_long_first_index_ends_the_call_and_goes_on(shop, held_index):
    async with agent_in(shop, patience=0) as agent:
        for _ in range(2):
            text, packet = await agent.call("context", task="acquire")
            assert "Reading: 1 of 8" in text
            assert "make this call again" in text
            assert (packet["warnings"], packet["files"]) == ([text], [])
        held_index.set()
        async with asyncio.timeout(30):
            while (await agent.call("status"))[1]["state"] != "ready":
                await asyncio.sleep(0.05)


async def test_memory_is_private_to_the_role_and_goes_stale(shop):
    async with agent_in(shop) as coder, agent_in(shop, "review") as reviewer:
        await coder.call("remember", text="The timeout is in zorks.", anchors=["Pool.acquire"])
        text, report = await coder.call("remember", text="Always count zorks.", kind="lesson")
        assert "until a person accepts it" in text
        text, found = await coder.call("recall", task="zorks")
        assert found == shop.json("memory", "recall", "zorks", "--role", "coding")
        assert "unreviewed" in text
        assert "Always count" not in text
        shop.json("memory", "accept", report["patches"][0]["id"])
        shop.replace(POOL, ">= LIMIT", "> LIMIT")
        _, found = await coder.call("recall", task="zorks")
        assert sorted(each["freshness"] for each in found["memories"]) == ["fresh", "stale"]
        for tool, arguments in (("recall", {}), ("search", {"text": "timeout"}), ("status", {})):
            assert "zorks" not in str(await reviewer.call(tool, **arguments))
        cited = [f"memory:{found['memories'][0]['id']}"]
        assert "no memory" in await reviewer.refusal("remember", text="Seen.", evidence=cited)


async def test_the_prompt_is_that_of_the_command_line_for_the_servers_role(shop):
    expected = shop.run("prompt", "--role", "modeling", "--task", "acquire", "--budget", "2000").out
    async with agent_in(shop, "modeling") as agent:
        [listed] = (await agent.client.list_prompts()).prompts
        taken = [(each.name, each.required, bool(each.description)) for each in listed.arguments]
        assert taken == [("task", True, True), ("budget", False, True)]
        got = await agent.client.get_prompt(listed.name, {"task": "acquire", "budget": "2000"})
        assert [message.content.text for message in got.messages] == [expected]
        assert await agent.client.get_prompt(listed.name, {"task": "acquire", "budget": ""})
        with pytest.raises(MCPError, match="`role` is not a known field"):
            await agent.client.get_prompt(listed.name, {"task": "acquire", "role": "coding"})
    assert set(launch_text.TOOLS) == set(tools.TOOLS)


async def test_the_brake_refuses_writes_and_reading_goes_on(shop):
    async with agent_in(shop) as agent:
        await agent.call("remember", text="Pools are slow.")
        shop.json("brake", "set", "--reason", "Audit")
        assert "brake is set (Audit)" in await agent.refusal("remember", text="More.")
        assert "brake is set" in await agent.refusal("propose", **NOTE, evidence=EVIDENCE)
        with pytest.raises(MCPError, match="brake is set"):
            await agent.client.get_prompt("prompt", {"task": "acquire"})
        assert "The brake is set" in (await agent.call("status"))[0]
        assert "Pools are slow." in (await agent.call("recall"))[0]
        assert shop.git("status", "--porcelain") == ""
        shop.json("brake", "lift")
        assert (await agent.call("propose", **NOTE, evidence=EVIDENCE))[1]["patches"]


async def test_a_call_path_and_an_overview(shop):
    async with agent_in(shop) as agent:
        text, path = await agent.call("explain", ref="place", to=ACQUIRE)
        assert path["path"][-1]["ref"] == ACQUIRE
        assert ", calls\n" in text
        text, path = await agent.call("explain", ref="place", to="Pool.aquire")
        assert (path["path"], ACQUIRE in text) == ([], True)
        text, _ = await agent.call("context", purpose="overview")
        assert text.startswith("# Overview")
