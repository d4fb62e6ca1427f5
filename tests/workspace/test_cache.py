"""What one checkout's cache saves another, and how large it may grow."""

import gc
import os
import shutil
from pathlib import Path

import pytest

from repositories import ScratchRepository
from snapshots import snapshot
from truemap.workspace.index import eviction, seeds
from truemap.workspace.index import update as indexing
from truemap.workspace.workspace import Workspace

POOL = "src/shop/db/pool.py"


@pytest.fixture(autouse=True)
def every_update_is_large(monkeypatch):
    for module in (indexing, seeds):
        monkeypatch.setattr(module, "LARGE_UPDATE", 1)


def update(repo):
    return Workspace(repo.root).update_index()


def assert_equals_a_rebuild(repo):
    kept = snapshot(Workspace(repo.root))
    repo.json("index", "--rebuild")
    assert kept == snapshot(Workspace(repo.root))


def cache(pattern):
    gc.collect()
    return sorted(Path(os.environ["TRUEMAP_CACHE_DIR"]).glob(pattern))


def test_a_second_worktree_starts_from_the_first(shop, tmp_path):
    update(shop)
    shop.git("worktree", "add", "--quiet", str(tmp_path / "second"))
    second = ScratchRepository(tmp_path / "second")
    second.replace(POOL, "def acquire", "def take")
    assert update(second).changed == 1
    assert_equals_a_rebuild(second)
    assert update(shop).changed == 0


def test_a_switch_back_to_a_branch_reads_nothing_again(shop):
    update(shop)
    shop.git("switch", "--quiet", "--create", "other")
    shop.replace(POOL, "def acquire", "def take")
    shop.commit()
    assert update(shop).changed == 1
    for branch in ("main", "other"):
        shop.git("switch", "--quiet", branch)
        assert update(shop) == (0, 0)
        assert shop.json("status")["revision"] == shop.git("rev-parse", "HEAD")
    assert_equals_a_rebuild(shop)


def test_only_the_latest_copies_are_kept(shop):
    for number in range(6):
        shop.write_bytes("counter.py", b"n = %d\n" % number)
        update(shop)
    assert len(cache("graphs-*/*-*.sqlite")) == 3


def test_a_cache_copied_elsewhere_is_reused(shop, tmp_path, monkeypatch):
    update(shop)
    gc.collect()
    shutil.copytree(os.environ["TRUEMAP_CACHE_DIR"], tmp_path / "restored")
    monkeypatch.setenv("TRUEMAP_CACHE_DIR", str(tmp_path / "restored"))
    moved = ScratchRepository(shutil.copytree(shop.root, tmp_path / "elsewhere"))
    assert update(moved) == (0, 0)
    assert_equals_a_rebuild(moved)


def test_a_checkout_that_seals_more_borrows_nothing(shop, tmp_path):
    update(shop)
    other = ScratchRepository(shutil.copytree(shop.root, tmp_path / "other"))
    other.write_bytes(".truemap/config.toml", b'sealed = ["pool.py"]')
    assert update(other).changed > 1
    assert b"LIMIT" not in Workspace(other.root).index_reader.path.read_bytes()


def test_a_damaged_neighbour_is_passed_over(shop, tmp_path):
    files = update(shop).changed
    cache("graphs-*/*.sqlite")[0].write_bytes(b"junk" * 2000)
    assert update(ScratchRepository(shutil.copytree(shop.root, tmp_path / "b"))).changed == files


def test_past_the_limit_what_was_used_longest_ago_goes(tmp_path, monkeypatch):
    repos = [ScratchRepository(tmp_path / name).write(f"--- {name}.py\nx = 1") for name in "abc"]
    for age, repo in enumerate(repos[:2]):
        update(repo)
        gc.collect()
        os.utime(Workspace(repo.root).index_reader.path, (age, age))
    update(repos[2])
    room = sum(path.stat().st_size for path in cache("**/*.sqlite")) - 1
    monkeypatch.setattr(eviction, "cache_limit", lambda: room)
    monkeypatch.setattr(indexing, "LARGE_UPDATE", 200)
    repos[2].write_bytes("c.py", b"x = 2")
    update(repos[2])
    assert [Workspace(repo.root).index_reader.path.exists() for repo in repos] == [
        False,
        True,
        True,
    ]


def test_with_no_room_at_all_the_answers_stay_right(shop, monkeypatch):
    monkeypatch.setenv("TRUEMAP_CACHE_MB", "0")
    update(shop)
    assert b"LIMIT" not in cache("content-*.sqlite")[0].read_bytes()
    shop.replace(POOL, "def acquire", "def take")
    assert_equals_a_rebuild(shop)
    monkeypatch.setenv("TRUEMAP_CACHE_MB", "1 GB")
    assert "TRUEMAP_CACHE_MB must be" in shop.run("index").err


def test_a_new_name_resolves_only_the_files_that_asked_for_it(shop):
    update(shop)
    shop.write_bytes(POOL, shop.read(POOL).encode() + b"\n\ndef unused(): pass\n")
    assert update(shop) == (1, 1)
    shop.write_bytes("src/shop/early.py", b"from shop.db import pool\npool.drain()\n")
    update(shop)
    shop.write_bytes(POOL, shop.read(POOL).encode() + b"\n\ndef drain(): pass\n")
    assert update(shop) == (1, 2)
    assert_equals_a_rebuild(shop)


@pytest.mark.parametrize(
    ("files", "edited", "unused", "wanted"),
    [
        (
            """
            --- go.mod
            module shop
            --- db/pool.go
            package db
            type Pool struct{}
            --- db/open.go
            package db
            func Open() Pool { return Pool{} }
            --- early.go
            package shop
            import "shop/db"
            func early() { db.Open().Drain() }
            """,
            "db/pool.go",
            "func Unused() {}",
            "func (p Pool) Drain() {}",
        ),
        (
            """
            --- db/pool.ts
            export function open() {}
            --- db/index.ts
            export * from "./pool";
            --- early.ts
            import { drain, open } from "./db";
            open(); drain();
            """,
            "db/pool.ts",
            "export function unused() {}",
            "export function drain() {}",
        ),
        (
            """
            --- lib.rs
            mod early;
            pub struct Pool;
            --- early.rs
            fn run(pool: crate::Pool) { pool.drain(); }
            """,
            "lib.rs",
            "impl Pool { fn unused(&self) {} }",
            "impl Pool { pub fn drain(&self) {} }",
        ),
    ],
    ids=["Go", "TypeScript", "Rust"],
)
def test_a_new_export_leaves_other_importers_alone(repo, files, edited, unused, wanted):
    repo.write(files)
    update(repo)
    repo.write_bytes(edited, f"{repo.read(edited)}\n{unused}\n".encode())
    assert update(repo) == (1, 1)
    before = Workspace(repo.root).indexed_snapshot().index.counts()["unresolved_calls"]
    repo.write_bytes(edited, f"{repo.read(edited)}\n{wanted}\n".encode())
    update(repo)
    assert (before, Workspace(repo.root).indexed_snapshot().index.counts()["unresolved_calls"]) == (
        1,
        0,
    )
    assert_equals_a_rebuild(repo)
