"""Truemap's own requests and commands, folders, and what the protocol demands."""

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp.editor import PATIENCE_SECONDS
from lsp.strict_editor import ACQUIRE, POOL
from repositories import ScratchRepository

pytestmark = pytest.mark.asyncio(loop_scope="session")

PATH = "shop/pool.py"


async def test_requests_carry_the_documents_of_the_command_line(
    editor, shop, server_environment, monkeypatch
):
    # A diff names a revision only where the reviewed code was not in the cache, so both get one.
    monkeypatch.setenv("TRUEMAP_CACHE_DIR", server_environment["TRUEMAP_CACHE_DIR"])
    editor.configure(diagnostics="openFiles")
    id = shop.note(ACQUIRE)
    shop.commit()
    shop.replace(PATH, "return taken", "return None")
    patch = shop.json("note", "revise", id, "--text", "Other.")["patches"][0]["id"]
    shop.run("index")
    await editor.begin()
    await editor.indexed()
    packet = await editor.request("context", task="acquire", budget=900, purpose="test")
    assert packet == shop.json("context", "acquire", "--budget", "900", "--for", "test")
    overview = await editor.request("context", purpose="overview", focus=["shop/"])
    assert overview == shop.json("context", "--for", "overview", "--focus", "shop/")
    assert overview["markdown"].startswith("# Overview of `shop/`")
    assert await editor.indexed() == shop.json("status")
    assert await editor.request("check") == shop.json("check", status=1)
    assert await editor.request("review", notes=[id]) == shop.json("note", "show", id)
    # The command line's queue has further keys, for memories and shares.
    shown = await editor.request("review", patches=[patch])
    assert shown["patches"] and shown.items() <= shop.json("review", "show", patch).items()
    queue = await editor.request("review")
    assert queue.items() <= shop.json("review").items()
    [diff] = queue["diffs"]
    assert diff["after"] == diff["before"].replace("return taken", "return None") != diff["before"]
    assert await editor.request("review", diffs=False) == {**queue, "diffs": []}


async def test_a_command_takes_a_notes_text_and_the_status_follows(editor, shop):
    editor.configure(diagnostics="openFiles")
    editor.expects(PATH, "stale-note")

    def has(**fields):
        wanted = {"root": str(shop.root), **fields}.items()
        return lambda: editor.statuses and wanted <= editor.statuses[-1].items()

    await editor.begin(PATH)
    await editor.until(has(state="ready", notes={}))
    place = {"uri": editor.uri(PATH), "position": {"line": editor.position(PATH, "taken").line}}
    [patch] = (await editor.command("propose", **place, kind="invariant", text="Once."))["patches"]
    await editor.until(has(pending_patches=1))
    [note] = (await editor.command("accept", patches=[patch["id"]], reason="Read."))["notes"]
    assert (note["text"], note["anchors"][0]["ref"], note["reason"]) == ("Once.", ACQUIRE, "Read.")
    await editor.until(has(pending_patches=0, notes={"fresh": 1}))
    await editor.replace(PATH, "return taken", "return None")
    await editor.until(has(notes={"stale": 1}))
    assert editor.client.messages == editor.client.shown_documents == []


async def test_the_first_index_reports_progress(editor, shop):
    reports = editor.client.progress_reports
    before = set(reports)
    await editor.begin()
    ready = (str(shop.root), "ready")
    await editor.until(lambda: ready in [(s["root"], s["state"]) for s in editor.statuses])
    kinds = [[step.kind for step in reports[token]] for token in reports.keys() - before]
    assert kinds
    assert all((each[0], each[-1]) == ("begin", "end") for each in kinds)


@pytest.mark.parametrize(
    ("method", "params", "code", "words"),
    [
        ("truemap/context", {"task": 7}, -32602, "`task`"),
        ("truemap/context", {"for": "test"}, -32602, "`for` is not a known field"),
        ("truemap/context", ["task"], -32602, "must be an object"),
        ("truemap/context", {"task": " "}, -32803, "the task is empty"),
        ("truemap/context", {"purpose": "review", "since": "a..b"}, -32803, "--since"),
        ("truemap/context", {"focus": ["shop/pol.py"]}, -32803, "nearest: shop/pool.py"),
        ("truemap/status", {"uri": "untitled:1"}, -32803, "in no folder of this workspace"),
        ("truemap/nothing", {}, -32601, "truemap/nothing"),
        ("textDocument/hover", {"position": "here"}, -32602, "textDocument/hover"),
        ("workspace/executeCommand", {"command": "truemap.accept"}, -32602, "`patches` is missing"),
        ("workspace/executeCommand", {"command": "other"}, -32602, "no command other"),
    ],
)
async def test_a_bad_request_gets_an_error(editor, shop, method, params, code, words):
    await editor.begin()
    if method.startswith("truemap/") and isinstance(params, dict):
        params = {"uri": shop.root.as_uri(), **params}
    answer = editor.client.protocol._request_futures["raw"] = asyncio.Future()
    editor.client.protocol._send_data(
        {"jsonrpc": "2.0", "id": "raw", "method": method, "params": params}
    )
    with pytest.raises(JsonRpcException, match=words) as refusal:
        await answer
    assert refusal.value.code == code


async def test_a_request_can_be_cancelled(editor, shop):
    await editor.begin()
    params = {"uri": shop.root.as_uri(), "task": "pool"}
    answer = editor.client.protocol.send_request("truemap/context", params, msg_id="slow")
    editor.client.cancel_request(types.CancelParams("slow"))
    with pytest.raises(JsonRpcException) as refusal:
        await asyncio.wrap_future(answer)
    assert refusal.value.code == -32800


async def test_folders_come_and_go_and_each_answers_for_itself(editor, shop):
    other = ScratchRepository(shop.root.parent / "b é#%[1]").write(POOL)
    other.replace(".github/CODEOWNERS", "shop-team", "others")
    link = shop.root.parent / "link é#%[1]"
    link.symlink_to(other.root)
    path = str(link / PATH)
    await editor.begin(PATH, path)
    assert await editor.hover(path, "acq$0uire") is None
    editor.change_folders(added=[link])
    assert "@others" in await editor.hover(path, "acq$0uire")
    assert "@shop-team" in await editor.hover(PATH, "acq$0uire")
    await editor.act(path, "acquire", "Propose graph patch: add an invariant")
    assert editor.last_shown().startswith(f"{link}/.truemap/patches/")
    editor.change_folders(removed=[link])
    assert await editor.hover(path, "acq$0uire") is None


@pytest.mark.parametrize("profile", ["visual-studio-code"])
async def test_the_clients_watcher_is_used_where_there_is_one(editor, shop):
    await editor.begin()
    files = (await editor.indexed())["files"]
    methods = [each.method for params in editor.registered for each in params.registrations]
    assert "workspace/didChangeWatchedFiles" in methods
    shop.write_bytes("shop/new.py", b"def new(): ...\n")
    event = types.FileEvent(editor.uri("shop/new.py"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert (await editor.indexed())["files"] == files + 1


@pytest.mark.parametrize("profile", ["visual-studio-code"])
async def test_a_save_brings_in_what_no_watcher_reported(editor, shop):
    await editor.begin(PATH)
    files = (await editor.indexed())["files"]
    shop.write_bytes("shop/unreported.py", b"def new(): ...\n")
    editor.save(PATH)
    async with asyncio.timeout(PATIENCE_SECONDS):
        while (await editor.request("status"))["files"] == files:
            await asyncio.sleep(0.1)
    assert (await editor.request("status"))["files"] == files + 1


async def test_broken_settings_are_told_once_and_recovered_from(editor, shop):
    shop.write_bytes(".truemap/config.toml", b"sealed = [")
    await editor.begin(PATH)
    assert await editor.hover(PATH, "acq$0uire") is None
    assert (await editor.request("status"))["state"] == "invalid"
    assert len(editor.client.messages) == 1
    await editor.tells(".truemap/config.toml:1")
    shop.write_bytes(".truemap/config.toml", b"sealed = []")
    await editor.indexed()
    assert await editor.hover(PATH, "acq$0uire")


async def test_a_sealed_buffer_is_never_read(editor, shop):
    shop.write_bytes(".truemap/config.toml", b'sealed = ["pool.py"]')
    await editor.begin(PATH)
    assert await editor.hover(PATH, "acq$0uire") is None
    assert "self.free" not in str(
        await editor.request("context", task="acquire free", focus=[PATH])
    )
