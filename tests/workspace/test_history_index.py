"""Two files are alike, and the names favour the apples. Only history speaks for the pears."""

import shutil
import threading

import pytest

from repositories import ScratchRepository
from truemap.features.code.ranking import rank
from truemap.workspace import locations
from truemap.workspace.history import commit_cache, history_index
from truemap.workspace.workspace import Workspace
from truemap_analyzers.git import log
from truemap_graph.search.history import NO_HISTORY

APPLES, PEARS = "apples/stock.py", "pears/stock.py"
TASK = "The shelf wobbles"


@pytest.fixture
def shop(repo):
    for path in (APPLES, PEARS):
        repo.write_bytes(path, b"def restock(shelf):\n    return shelf.fill()\n")
    repo.commit("Start")
    return repo


@pytest.fixture
def asked(monkeypatch):
    """The commits that git is asked to read."""
    read, asked = log.read_commits, []
    monkeypatch.setattr(
        log, "read_commits", lambda git, ids, **how: asked.extend(ids) or read(git, ids, **how)
    )
    return asked


def edit(repo, message, *paths):
    for path in paths or [PEARS]:
        repo.write_bytes(path, repo.read(path).encode() + b"\n")
    return repo.commit(message)


def leader(workspace):
    return workspace.query(rank, TASK).files[0].path


def history(repo):
    return Workspace(repo.root).indexed_snapshot().history()


def cached_bytes():
    return b"".join(each.read_bytes() for each in locations.cache_folder().glob("history-*"))


def wait_for_history():
    for thread in threading.enumerate():
        if thread.name == "history":
            thread.join()


def test_a_similar_commit_moves_a_file_up_and_the_packet_says_so(shop):
    assert leader(Workspace(shop.root)) == APPLES
    commit = edit(shop, "Stop the wobbling")
    edit(shop, "Tidy", APPLES, PEARS)
    files = shop.json("context", TASK)["files"]
    why = f"edited by a similar commit, {commit[:10]}"
    assert [(each["path"], each["why"]) for each in files] == [(PEARS, why), (APPLES, "")]


def test_a_renamed_file_keeps_its_history(shop):
    edit(shop, "Stop the wobbling")
    shop.git("mv", "pears", "quinces")
    edit(shop, "Rename", "quinces/stock.py")
    assert leader(Workspace(shop.root)) == "quinces/stock.py"


def test_only_ancestors_of_head_count(shop):
    workspace = Workspace(shop.root)
    shop.git("switch", "--quiet", "--create", "topic")
    edit(shop, "Stop the wobbling")
    assert leader(workspace) == PEARS
    shop.git("switch", "--quiet", "--detach", "HEAD~")
    assert leader(workspace) == leader(Workspace(shop.root)) == APPLES
    shop.git("switch", "--quiet", "topic")
    assert leader(workspace) == PEARS
    shop.git("commit", "--quiet", "--amend", "--message", "Tidy")
    assert leader(workspace) == APPLES


def test_sweeping_and_ignored_commits_do_not_count(shop):
    commit = edit(shop, "Reformat the wobbling")
    shop.write_bytes(".git-blame-ignore-revs", commit.encode())
    for number in range(30):
        shop.write_bytes(f"docs/{number}.md", b"Text\n")
    edit(shop, "Wobble everywhere")
    assert history(shop).ids == []


def test_a_commit_is_read_once_for_all_clones(shop, asked, tmp_path):
    assert (shop.run("index").status, asked) == (0, [])
    first = edit(shop, "Stop the wobbling")
    assert (shop.run("index").status, asked) == (0, [first])
    second = edit(shop, "Tidy")
    shop.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    assert leader(Workspace(shop.root)) == leader(Workspace(tmp_path / "clone")) == PEARS
    assert asked == [first, second]


def test_an_interrupted_update_goes_on_where_it_stopped(shop, asked, monkeypatch):
    older, newer = edit(shop, "Stop the wobbling"), edit(shop, "Tidy")
    read = log.read_commits

    def interrupted(git, ids, **how):
        if older in ids:
            raise KeyboardInterrupt
        return read(git, ids, **how)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(commit_cache, "_BATCH", 1)
        patch.setattr(log, "read_commits", interrupted)
        history(shop)
    assert (leader(Workspace(shop.root)), asked) == (PEARS, [newer, older])


def test_a_damaged_cache_is_made_again(shop):
    edit(shop, "Stop the wobbling")
    shop.run("index")
    for path in locations.cache_folder().glob("history-*"):
        path.unlink()
    locations.history_cache_path().write_bytes(b"junk" * 2000)
    assert leader(Workspace(shop.root)) == PEARS


def test_the_cache_limit_covers_history(shop, monkeypatch):
    old = locations.cache_folder() / "history-older.sqlite"
    old.parent.mkdir(parents=True, exist_ok=True)
    old.write_bytes(bytes(2_000_000))
    monkeypatch.setenv("TRUEMAP_CACHE_MB", "1")
    assert shop.run("index").status == 0
    assert not old.exists()


def test_secrets_in_messages_are_not_stored(shop):
    edit(shop, 'Stop the wobbling\n\npassword = "zebra7quokka9xylophone"')
    assert leader(Workspace(shop.root)) == PEARS
    assert b"wobbl" in cached_bytes()
    assert b"quokka" not in cached_bytes()


def test_sealing_a_file_erases_the_messages_of_its_commits(shop):
    shop.write_bytes("plans.md", b"Plans\n")
    edit(shop, "Stop the wobbling")
    shop.run("index")
    assert b"wobbl" in cached_bytes()
    shop.write_bytes(".truemap/config.toml", b'sealed = ["plans.md"]\n')
    assert leader(Workspace(shop.root)) == APPLES
    assert b"wobbl" not in cached_bytes()


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--depth=1", APPLES),
        ("--depth=2", APPLES),
        ("--depth=3", PEARS),
        ("--filter=blob:none", PEARS),
        ("--filter=tree:0", APPLES),
    ],
)
def test_a_shallow_or_partial_clone_uses_what_it_has(shop, tmp_path, option, expected):
    edit(shop, "Stop the wobbling")
    edit(shop, "Tidy", APPLES, PEARS)
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "--quiet", option, shop.root.as_uri(), str(tmp_path / "clone"))
    clone = ScratchRepository(tmp_path / "clone")
    objects = clone.git("count-objects", "-v")
    assert leader(Workspace(clone.root)) == expected
    assert clone.git("count-objects", "-v") == objects


def test_without_commits_or_git_there_is_no_history(shop, tmp_path):
    edit(shop, "Stop the wobbling")
    plain = ScratchRepository(tmp_path / "plain")
    shutil.copytree(shop.root / "pears", plain.root / "pears")
    shop.git("checkout", "--quiet", "--orphan", "unborn")
    assert history(shop) == history(plain) == NO_HISTORY


def test_a_server_does_not_wait_for_a_long_history(shop, monkeypatch):
    edit(shop, "Stop the wobbling")
    read, allowed = log.read_commits, threading.Event()

    def slow(git, ids, **how):
        assert allowed.wait(30)
        return read(git, ids, **how)

    monkeypatch.setattr(history_index, "SHORT_HISTORY", 0)
    monkeypatch.setattr(log, "read_commits", slow)
    workspace = Workspace(shop.root, reads_history_in_background=True)

    def before_and_after_the_update():
        allowed.clear()
        before = leader(workspace)
        allowed.set()
        wait_for_history()
        return before, leader(workspace)

    assert before_and_after_the_update() == (APPLES, PEARS)
    edit(shop, "Tidy", APPLES, PEARS)
    assert before_and_after_the_update() == (PEARS, PEARS)
    shop.git("reset", "--quiet", "--hard", "HEAD~2")
    edit(shop, "Tidy again", APPLES, PEARS)
    assert before_and_after_the_update() == (APPLES, APPLES)
