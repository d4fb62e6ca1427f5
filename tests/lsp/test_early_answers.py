"""While another process builds a long first index, requests are answered from its stages."""

import asyncio

import pytest
from filelock import FileLock

from truemap.workspace.index import update
from truemap.workspace.index.early_answers import QUICK_BYTES
from truemap.workspace.index.stages import WantedFiles
from truemap.workspace.workspace import Workspace

pytestmark = pytest.mark.asyncio(loop_scope="session")

POOL = "shop/pool.py"


async def test_requests_do_not_wait_for_the_edges(editor, shop, server_environment, monkeypatch):
    def stop_at_linking(step, done, total):
        if step == "Linking":
            raise InterruptedError

    monkeypatch.setenv("TRUEMAP_CACHE_DIR", server_environment["TRUEMAP_CACHE_DIR"])
    monkeypatch.setattr(update, "LARGE_UPDATE", 1)
    shop.write_bytes("large.c", b"\n" * QUICK_BYTES)
    shop.write_bytes("shop/cart.py", b"from shop.pool import Pool\n")
    workspace = Workspace(shop.root)
    with pytest.raises(InterruptedError):
        workspace.update_index(progress=stop_at_linking)
    with FileLock(workspace.index_reader.path.with_suffix(".lock")):
        await editor.begin()
        await editor.open(POOL)
        await editor.hover(POOL, "acquire")
        assert POOL in WantedFiles(workspace.index_reader.path).take()
        packet = await editor.request("context", task="acquire a connection")
        assert packet["files"][0]["path"] == POOL
        assert packet["warnings"] == [
            "The first index is not finished, so callers, routes and data files may be missing."
        ]
        assert (await editor.request("search", text="acquire"))["hits"][0]["path"] == POOL
        found = await editor.request("explain", ref="shop/cart.py")
        assert found["imports"]
        overview = asyncio.ensure_future(editor.request("context", purpose="overview"))
    assert "first index" not in (await overview)["markdown"]
