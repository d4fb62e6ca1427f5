"""Awkward code, owners, notes, refs and tasks get the same right answer from every face."""

import pytest
from pygls.exceptions import JsonRpcException

from agent import agent_in
from lsp.strict_editor import ACQUIRE

pytestmark = pytest.mark.asyncio(loop_scope="session")

POOL = "shop/pool.py"
AWKWARD = """
    --- .github/CODEOWNERS
    * @all # anyone
    docs/* @writers
    /web/[id]/ @routes
    /py/src/my\\ pkg/ @spaces
    /parts/
    --- docs/deep/a.py
    def deep(): pass
    --- py/pyproject.toml
    [project]
    name = "lib"
    --- py/src/lib/__init__.py
    from lib.core import fetch as fetch
    --- py/src/lib/core.py
    import sys
    if sys.platform == "win32":
        def fetch(): return 1
    else:
        def fetch(): return 2
    class Cache:
        def get(self): return 3
    --- py/src/my pkg/twin.py
    def fetch(): return 4
    --- py/build/run.py
    from lib import fetch
    def run(x): return fetch(), x.get()
    --- parts/.gitignore
    made.py
    --- parts/made.py
    from lib import fetch
    def made(): return fetch()
    --- parts/kept.py
    def kept(): pass
    --- web/base.json
    {"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["./*"]}}}
    --- web/tsconfig.json
    {"extends": "./base.json"}
    --- web/[id]/index.ts
    export { show } from "./page"
    --- web/[id]/page.ts
    export function show() { return 1 }
    --- web/app.ts
    import { show } from "@/[id]"
    export function main() { return show() }
    --- go.work
    use ./one
    use ./two
    --- one/go.mod
    module example.com/one
    --- one/one.go
    package one
    func Lend() int { return 1 }
    --- two/go.mod
    module example.com/two
    require example.com/one v0.0.0
    --- two/two.go
    package two
    import "example.com/one"
    func Borrow() int { return one.Lend() }
    --- Cargo.toml
    [workspace]
    members = ["low", "high"]
    --- low/Cargo.toml
    [package]
    name = "low"
    --- low/src/lib.rs
    pub fn give() -> u8 { 1 }
    --- high/Cargo.toml
    [package]
    name = "high"
    [dependencies]
    low = { path = "../low" }
    --- high/src/lib.rs
    pub fn take() -> u8 { low::give() }
    """
FETCH = "py/src/lib/core.py::fetch"
OWNERS_AND_CALLERS = {
    FETCH: (["@all"], ["py/build/run.py::run"]),
    "py/src/lib/core.py::Cache.get": (["@all"], []),
    "py/src/my pkg/twin.py::fetch": (["@spaces"], []),
    "web/[id]/page.ts::show": (["@routes"], ["web/app.ts::main"]),
    "one/one.go::Lend": (["@all"], ["two/two.go::Borrow"]),
    "low/src/lib.rs::give": (["@all"], ["high/src/lib.rs::take"]),
    "docs/deep/a.py::deep": (["@all"], []),
    "parts/kept.py::kept": ([], []),
}
TRACEBACK = "Traceback:\n" + '  File "/srv/shop/pool.py", line 6, in acquire\n' * 200


async def findings_of_each(repo, editor):
    """The code, path and line of each finding, on which the three faces must agree."""
    found = repo.json("check", status=1)["findings"]
    await editor.request("index")
    assert (await editor.request("check"))["findings"] == found
    async with agent_in(repo) as agent:
        assert (await agent.call("check"))[1]["findings"] == found
    return [(each["code"], each["path"], each["line"]) for each in found]


async def test_layouts_namesakes_and_codeowners(repo, editor):
    repo.write(AWKWARD).note(FETCH, text="Never fails.")
    await editor.begin()
    async with agent_in(repo) as agent:
        for ref, expected in OWNERS_AND_CALLERS.items():
            for found in (repo.json("explain", ref), (await agent.call("explain", ref=ref))[1]):
                owners, callers = found["owners"], found["callers"]
                assert ([o["name"] for o in owners], [c["ref"] for c in callers]) == expected, ref
    for path, place, shown in (
        ("py/build/run.py", "$0fetch()", "Never fails."),
        ("web/app.ts", "$0show()", "@routes"),
        ("two/two.go", "$0Lend()", "`example.com/one`"),
        ("high/src/lib.rs", "$0give()", "`low`"),
    ):
        await editor.open(path)
        assert shown in await editor.hover(path, place)
    assert await editor.hover("py/build/run.py", "x.g$0et") is None
    for path in ("py/src/lib/core.py", ".truemap/notes/ID.md"):
        editor.expects(path, "stale-note")
    repo.replace("py/src/lib/core.py", "return 2", "return 5")
    assert await findings_of_each(repo, editor) == [("stale-note", "py/src/lib/core.py", 3)]


async def test_conflict_markers_cost_only_the_code_between_them(shop, editor):
    shop.note(ACQUIRE, text="Never twice.")
    shop.replace(
        POOL, "    return 10\n", "<<<<<<< a\n    return 1\n=======\n    return 2\n>>>>>>> b\n"
    )
    await editor.begin(POOL)
    assert "(fresh): Never twice." in await editor.hover(POOL, "def $0acquire")
    assert shop.findings() == [] and editor.diagnostics() == {}
    async with agent_in(shop) as agent:
        explained = (await agent.call("explain", ref=ACQUIRE))[1]
    assert explained["callers"] and "not understood" in explained["warnings"][0]


async def test_notes_that_were_broken_by_hand_are_named_with_their_line(shop, editor):
    sound = '+++\nschema_version = 1\nkind = "work"\nanchors = ["./"]\n+++\nDo.\n'
    slips = {"a": ('"work"', "work", 3), "b": ("Do.", "<<<<<<< a", 6), "c": ("= 1", "= 2", 2)}
    for name, (old, new, _) in slips.items():
        shop.write_bytes(path := f".truemap/notes/{name}.md", sound.replace(old, new).encode())
        editor.expects(path, "invalid-note")
    await editor.begin()
    expected = [("invalid-note", f".truemap/notes/{n}.md", slip[2]) for n, slip in slips.items()]
    assert await findings_of_each(shop, editor) == expected


async def test_what_is_skipped_is_said_and_what_is_outside_is_never_read(shop, editor):
    (shop.root.parent / "secret.py").write_text("def hidden(): return 'marker'\n")
    (shop.root / "out.py").symlink_to("../secret.py")
    shop.write_bytes("wide.py", "a = 1".encode("utf-16"))
    shop.write_bytes("big.py", b"#" * 2_100_000)
    await editor.begin()
    skipped = shop.json("index")["skipped"]
    assert [each["path"] for each in skipped] == ["big.py", "out.py", "wide.py"]
    assert (await editor.indexed())["skipped"] == skipped
    async with agent_in(shop) as agent:
        assert (await agent.call("status"))[1]["skipped"] == skipped
        assert "marker" not in (await agent.call("context", task="hidden", focus=["out.py"]))[0]
        assert "outside" in await agent.refusal("context", focus=["../secret.py"])
    assert "outside" in shop.run("context", "--focus", "../secret.py").err
    with pytest.raises(JsonRpcException, match="outside"):
        await editor.request("context", focus=["../secret.py"])


async def test_a_task_is_only_text_and_a_note_cannot_act(shop, editor):
    shop.note(ACQUIRE, text="Never \x1b[2J twice.")
    await editor.begin()
    async with agent_in(shop) as agent:
        for task in ('"acquire* NEAR(pool', "连接池 acquire", TRACEBACK):
            packets = (
                shop.json("context", task),
                await editor.request("context", task=task),
                (await agent.call("context", task=task))[1],
            )
            for packet in packets:
                assert packet["files"][0]["path"] == POOL
                assert "twice." in packet["markdown"] and "\x1b" not in packet["markdown"]
        assert "Never \\x1b[2J twice." in (await agent.call("explain", ref=ACQUIRE))[0]
        assert "a few words" in await agent.refusal("context", task=" ")
    assert "a few words" in shop.run("context", " ").err
    with pytest.raises(JsonRpcException, match="a few words"):
        await editor.request("context", task=" ")
