"""A large first index is committed in stages, and goes on from where it was interrupted."""

from dataclasses import replace

import pytest

from snapshots import snapshot
from truemap.workspace import workers
from truemap.workspace.index import first_index, on_demand, update
from truemap.workspace.index.stages import Stage, WantedFiles, stage_reached
from truemap.workspace.workspace import Workspace
from truemap_graph.refs import Ref
from truemap_graph.search import rough_ranking

PROJECT = """
--- app/api.py
from flask import Flask
from app.stock import reserve
app = Flask(__name__)
@app.post("/orders")
def order():
    return reserve()
--- app/prices.py
from app.rates import rate
def price():
    return rate()
--- app/stock.py
def reserve():
    return 1
--- docs/stock.md
# Stock
--- locale/de.po
msgid "Stock"
--- tests/test_stock.py
from app.stock import reserve
def test_reserve():
    assert reserve()
"""


class StoppedError(Exception):
    pass


@pytest.fixture
def project(repo, monkeypatch):
    monkeypatch.setattr(update, "LARGE_UPDATE", 1)
    repo.write(PROJECT).commit()
    return repo


def interrupt(repo, step, done):
    def progress(*report):
        if report[:2] == (step, done):
            raise StoppedError

    workspace = Workspace(repo.root)
    with pytest.raises(StoppedError):
        workspace.update_index(progress=progress)
    return workspace.index_reader.connect()


def assert_equals_a_rebuild(repo):
    kept = snapshot(Workspace(repo.root))
    Workspace(repo.root).update_index(rebuild=True)
    assert kept == snapshot(Workspace(repo.root))
    return kept


@pytest.mark.parametrize(
    ("step", "stage", "folders", "has_edges"),
    [
        (("Reading", 2), Stage.SOURCE, set(), False),
        (("Reading", 4), Stage.TESTS_AND_DOCS, {"app"}, False),
        (("Linking", 2), Stage.EDGES, {"app", "docs", "tests"}, False),
        (("Reading data", 1), Stage.REST, {"app", "docs", "tests"}, True),
    ],
)
def test_each_stage_is_kept_and_not_done_again(project, step, stage, folders, has_edges):
    index = interrupt(project, *step)
    kept = index.hashes()
    assert stage_reached(index) == stage
    assert {path.partition("/")[0] for path in kept} == folders
    assert bool(index.counts()["edges"]) == has_edges
    assert project.json("status")["next"] == "truemap index"
    rest = Workspace(project.root).update_index()
    assert (rest.changed, rest.resolved == 0) == (6 - len(kept), has_edges)
    assert project.json("status")["state"] == "ready"
    assert "handles" in {edge.kind for edge in assert_equals_a_rebuild(project).edges}


@pytest.mark.parametrize("step", [("Reading", 2), ("Linking", 2), ("Reading data", 1)])
def test_files_may_change_between_interruptions(project, monkeypatch, step):
    monkeypatch.setattr(first_index, "COMMIT_SECONDS", 0)
    monkeypatch.setattr(first_index, "_SHARE_AT_RISK", 0)
    interrupt(project, *step)
    project.replace("app/stock.py", "reserve", "hold")
    project.write("--- app/rates.py\ndef rate():\n    return 2\n")
    (project.root / "docs/stock.md").unlink()
    interrupt(project, "Reading", 4)
    calls = [e for e in assert_equals_a_rebuild(project).edges if e.kind == "calls"]
    assert len(calls) == 1


def test_a_command_finishes_the_index_before_it_answers(project):
    interrupt(project, "Reading", 4)
    found = project.json("explain", "app/stock.py::reserve")
    assert (len(found["callers"]), found["warnings"]) == (2, [])


def test_a_file_that_is_sealed_meanwhile_leaves_the_index(project):
    interrupt(project, "Linking", 1)
    project.write('--- .truemap/config.toml\nsealed = ["app/stock.py"]\n')
    assert not Workspace(project.root).indexed_snapshot().index.symbols("app/stock.py")


def test_wanted_files_are_read_and_committed_first(project):
    WantedFiles(Workspace(project.root).index_reader.path).add(["tests/test_stock.py", "gone.py"])
    assert list(interrupt(project, "Reading", 2).hashes()) == ["tests/test_stock.py"]


def test_a_file_that_is_wanted_later_overtakes_the_others(project, monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_SIZE", 1)
    monkeypatch.setattr(first_index, "_FILES_BETWEEN_LOOKS", 1)
    workspace, seen = Workspace(project.root), []

    def progress(step, done, total):
        if (step, done) == ("Reading", 1):
            WantedFiles(workspace.index_reader.path).add(["tests/test_stock.py"])
        seen.append(set(Workspace(project.root).index_reader.connect().hashes()))

    workspace.update_index(progress=progress)
    assert next(filter(None, seen)) == {"app/api.py", "app/prices.py", "tests/test_stock.py"}


@pytest.mark.parametrize(("most_bytes", "targets"), [(1000, ["app/stock.py::reserve"]), (5, [])])
def test_an_early_answer_analyses_only_so_much_unread_code(
    project, monkeypatch, most_bytes, targets
):
    monkeypatch.setattr(on_demand, "_MOST_UNREAD_BYTES", most_bytes)
    WantedFiles(Workspace(project.root).index_reader.path).add(["tests/test_stock.py"])
    interrupt(project, "Reading", 2)
    early = replace(Workspace(project.root).snapshot(), may_read_index=True)
    calls = early.index.edges_from(Ref("tests/test_stock.py"), ["calls"])
    assert [str(edge.target) for edge in calls] == targets


def test_in_a_huge_tree_the_guess_reads_only_the_most_promising_files(monkeypatch):
    monkeypatch.setattr(rough_ranking, "_FILES_READ", 3)
    paths, read = ["a/b/other.c", "a/b/killer.c", "a/b/c/named.c", "top.c"], []
    task = "The killer is slow in c/named.c"
    rough_ranking.likely_files(task, paths, lambda path: read.append(path) or b"", 2)
    assert read == ["a/b/c/named.c", "a/b/killer.c", "top.c"]
