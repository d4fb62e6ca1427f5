"""During a long first index, a call waits only for the files that it concerns."""

import asyncio
import threading

import pytest

from agent import agent_in
from truemap.workspace import workers
from truemap.workspace.index import early_answers, first_index, update

ACQUIRE = "src/shop/db/pool.py::Pool.acquire"


@pytest.fixture
def first_commit(monkeypatch):
    """Indexing starts when files are asked for, and stops after one commit until this is set."""
    asked, release = threading.Event(), threading.Event()
    add, build = first_index.WantedFiles.add, first_index.FirstIndex.build
    commit = first_index.FirstIndex._commit

    def held_build(*arguments):
        asked.wait(30)
        build(*arguments)

    def held_commit(*arguments):
        commit(*arguments)
        release.wait(30)

    monkeypatch.setattr(first_index.WantedFiles, "add", lambda *each: (add(*each), asked.set()))
    monkeypatch.setattr(first_index.FirstIndex, "build", held_build)
    monkeypatch.setattr(first_index.FirstIndex, "_commit", held_commit)
    monkeypatch.setattr(first_index, "COMMIT_SECONDS", 3600)
    monkeypatch.setattr(update, "LARGE_UPDATE", 1)
    monkeypatch.setattr(workers, "_BATCH_SIZE", 1)
    monkeypatch.setattr(early_answers, "QUICK_BYTES", 0)
    monkeypatch.setattr(early_answers, "_LIKELY_FILES", 1)
    yield release
    asked.set()
    release.set()


async def test_the_likeliest_file_answers_and_the_index_goes_on(shop, first_commit):
    async with agent_in(shop) as agent:
        text, packet = await agent.call("context", task="acquire a connection from the pool")
        assert [file["path"] for file in packet["files"]] == ["src/shop/db/pool.py"]
        assert "source files, tests, docs, callers" in text
        _, found = await agent.call("explain", ref=ACQUIRE)
        assert (found["callers"], "callers" in found["warnings"][0]) == ([], True)
        _, found = await agent.call("search", text="acquire pool")
        assert ACQUIRE in [hit["ref"] for hit in found["hits"]]
        first_commit.set()
        async with asyncio.timeout(30):
            while (await agent.call("status"))[1]["state"] != "ready":
                await asyncio.sleep(0.05)
        _, found = await agent.call("explain", ref=ACQUIRE)
        assert (bool(found["callers"]), found["warnings"]) == (True, [])


async def test_what_needs_more_than_is_read_waits_for_the_whole_index(shop, first_commit):
    async with agent_in(shop) as agent:
        await agent.call("context", task="acquire a connection from the pool")
        waiting = asyncio.Event()

        async def listen(progress, total, message):
            waiting.set()

        call = agent.client.call_tool("context", {"purpose": "overview"}, progress_callback=listen)
        overview = asyncio.create_task(call)
        await asyncio.wait_for(waiting.wait(), 30)
        first_commit.set()
        assert (await overview).structured_content["warnings"] == []
