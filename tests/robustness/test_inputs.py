"""Repositories as people have them give the same answers as a clean one, through every face."""

import os
import shutil
from urllib.parse import quote

import pytest
from lsprotocol import types

from agent import agent_in
from lsp.editor import Editor
from lsp.strict_editor import ACQUIRE

POOL, ORDERS = "shop/pool.py", "shop/orders.py"
ODD = "a b/é漢 [id] 100%25 #1 c:"
NOTE = "Lends no more than it has."
SETTINGS = '# Café\n[domains."shop/"]\nname = "Lending"\n'


def save_all(shop, save):
    for path in shop.files():
        if ".git" not in path.parts and path.stat().st_size:
            path.write_bytes(save(path.read_text("utf-8")).encode())


def with_crlf_and_a_bom(shop):
    save_all(shop, lambda text: "\ufeff" + text.replace("\n", "\r\n"))


def with_cr(shop):
    save_all(shop, lambda text: text.replace("\n", "\r"))


def with_ragged_ends(shop):
    save_all(shop, lambda text: text.replace("\n", " \t\n")[:-1])


def with_form_feeds(shop):
    for path in (POOL, ORDERS):
        shop.replace(path, "\n\n\n", "\n\f\n\n")


def with_stray_bytes(shop):
    for path in (POOL, ".github/CODEOWNERS"):
        shop.write_bytes(path, shop.read(path).encode() + b"# caf\xe9\n")


def with_hard_neighbours(shop):
    shop.write_bytes("shop/wide.py", shop.read(POOL).encode("utf-16"))
    shop.write_bytes("shop/half.py", b"from shop.pool import Pool\n<<<<<<< ours\ndef f(:\n")
    shop.write_bytes("shop/deep.ts", b"[" * 10_000 + b"]" * 10_000)
    shop.write_bytes("shop/app.min.js", b"function a(b){return b.acquire(1)};" * 300)
    with open(shop.root / "shop/generated.py", "wb") as file:
        file.truncate(50_000_000)
    (shop.root / "shop/loop").symlink_to(".")
    (shop.root / "shop/out.py").symlink_to("../../outside.py")
    os.mkfifo(shop.root / "shop/pipe.py")


def at_an_odd_path(shop):
    (shop.root.parent / ODD).parent.mkdir()
    shop.root = shop.root.rename(shop.root.parent / ODD)


def through_a_link(shop):
    (link := shop.root.with_name("link")).symlink_to(shop.root)
    shop.root = link


def without_git(shop):
    shutil.rmtree(shop.root / ".git")


def before_the_first_commit(shop):
    without_git(shop)
    shop.git("init", "--quiet")


def as_a_shallow_clone(shop):
    shop.commit(), shop.commit()
    shop.git("clone", "--quiet", "--depth=1", shop.root.as_uri(), "../clone")
    shop.root = shop.root.with_name("clone")


def as_a_worktree_inside(shop):
    shop.commit()
    shop.git("worktree", "add", "--quiet", "inner")
    shop.replace(POOL, "acquire", "take")
    shop.root /= "inner"


def with_a_submodule(shop):
    shop.commit()
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", str(shop.root), "part")


def as_a_submodule(shop):
    with_a_submodule(shop)
    shop.replace(POOL, "acquire", "take")
    shop.root /= "part"


SHAPES = [
    (with_crlf_and_a_bom, at_an_odd_path, through_a_link),
    (with_cr, without_git),
    (with_ragged_ends, before_the_first_commit),
    (with_a_submodule, with_hard_neighbours, with_stray_bytes),
    (as_a_shallow_clone, as_a_worktree_inside),
    (with_form_feeds, as_a_submodule),
]


def gist(explained):
    return (
        [(each["text"], each["freshness"]) for each in explained["notes"]],
        [each["name"] for each in explained["owners"]],
        [each["ref"] for each in explained["callers"]],
        explained["domain"],
    )


async def go_round(shop, editor):
    """Explain, hover, edit and check."""
    callers = [f"{ORDERS}::place", "tests/test_pool.py::test_acquire"]
    expected = ([(NOTE, "fresh")], ["@shop-team"], callers, "Lending")
    assert gist(shop.json("explain", "Pool.acquire")) == expected
    assert NOTE in shop.run("context", "acquire from the pool").out
    editor.buffers[POOL] = (shop.root / POOL).read_bytes().decode(errors="replace")
    await editor.open(POOL)
    await editor.open(ORDERS)
    hover = await editor.hover(ORDERS, "$0acquire")
    assert NOTE in hover and "@shop-team" in hover
    await editor.replace(POOL, "[:size]", "[1:size]")
    [warning] = editor.diagnostics()[POOL]
    assert editor.underlined(POOL, warning.range).endswith("\n    ^^^^^^^")
    async with agent_in(shop) as agent:
        assert gist((await agent.call("explain", ref=ACQUIRE))[1]) == expected
        editor.save(POOL)
        [finding] = (await agent.call("check"))[1]["findings"]
    assert (finding["code"], finding["line"], warning.code) == ("stale-note", 5, "stale-note")
    assert shop.json("check", status=1)["findings"] == [finding]


@pytest.fixture
def noted(shop):
    shop.write_bytes(".truemap/config.toml", SETTINGS.encode())
    shop.note(ACQUIRE, text=NOTE)
    return shop


@pytest.mark.asyncio(loop_scope="session")
@pytest.mark.parametrize("shapes", SHAPES, ids=lambda shapes: shapes[0].__name__)
async def test_every_face_answers_as_in_a_clean_repository(noted, editors, shapes):
    for shape in shapes:
        shape(noted)
    async with (await editors("modern")).on(noted.root) as editor:
        editor.expects(POOL, "stale-note")
        editor.expects(".truemap/notes/ID.md", "stale-note")
        await editor.begin()
        await go_round(noted, editor)


async def test_with_dubious_ownership_it_says_so_and_memory_stays_whole(noted, monkeypatch):
    noted.remember("Before.")
    with monkeypatch.context() as patched:
        patched.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        editor = await Editor(noted.root).start()
        try:
            await go_round(noted, editor)
            assert "dubious ownership" in (await editor.request("status"))["warnings"][0]
        finally:
            await editor.stop()
        assert "dubious ownership" in noted.run("check", "--since", "HEAD").err
        noted.remember("During.")
    assert len(noted.json("memory", "list")["memories"]) == 2


@pytest.mark.asyncio(loop_scope="session")
async def test_an_odd_path_is_addressable_however_its_uri_is_spelled(repo, editor, monkeypatch):
    path = f"{ODD}/vendor/a.py"
    repo.write(f"--- {path}\ndef lend(): return 1\n").note(f"{path}::lend", text=NOTE)
    # Unlike Python, some editors leave brackets and colons, and write escapes in lower case.
    spelled = quote(path, safe="/[]:").replace("%C3%A9", "%c3%a9")
    monkeypatch.setattr(editor, "uri", lambda _: f"{repo.root.as_uri()}/{spelled}")
    editor.expects(path, "stale-note")
    editor.expects(".truemap/notes/ID.md", "stale-note")
    await editor.begin(path)
    assert NOTE in await editor.hover(path, "$0lend")
    await editor.replace(path, "1", "2")
    assert [each.code for each in editor.diagnostics()[path]] == ["stale-note"]
    on_a_drive = types.TextDocumentIdentifier("file:///c%3A/a.py")
    params = types.HoverParams(on_a_drive, types.Position(0, 0))
    assert await editor.client.text_document_hover_async(params) is None
    assert NOTE in repo.run("hook", "before", path).out
    assert repo.json("search", "lend", "--kind", "function")["hits"][0]["ref"] == f"{path}::lend"
    async with agent_in(repo) as agent:
        assert NOTE in (await agent.call("context", task="lend", focus=[f"{path}:1"]))[0]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("pattern", ["config.toml", "notes/*.md", "receipts/*.toml"])
def test_our_own_files_in_another_encoding_are_named_and_kept(noted, pattern, encoding):
    [path] = noted.root.glob(f".truemap/{pattern}")
    path.write_bytes(data := (path.read_text("utf-8") + "# café\n").encode(encoding))
    run = noted.run("check")
    [line] = [line for line in (run.out + run.err).splitlines() if "UTF-8" in line]
    assert run.status and f"{path.name}:" in line and path.read_bytes() == data


def test_codeowners_that_cannot_be_read_are_not_passed_over_in_silence(shop):
    shop.write_bytes(".github/CODEOWNERS", shop.read(".github/CODEOWNERS").encode("utf-16"))
    explained = shop.write("--- CODEOWNERS\n* @old-team\n").json("explain", ACQUIRE)
    assert "@old-team" not in [each["name"] for each in explained["owners"]]
    assert "CODEOWNERS" in explained["warnings"][0] and "UTF-8" in explained["warnings"][0]


def test_an_edit_that_keeps_size_and_time_is_seen(noted):
    assert noted.json("explain", "limit")["callers"]
    before = (noted.root / POOL).stat()
    noted.replace(POOL, "def limit", "def bound")
    os.utime(noted.root / POOL, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [noted.run("explain", name).status for name in ("limit", "bound")] == [2, 0]
