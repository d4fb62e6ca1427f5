"""What a server keeps and the stop hook finds is what checking everything gives."""

import pytest

from truemap.features.check.report import check
from truemap.features.check.survey import Survey
from truemap.features.editor import LiveFindings
from truemap.features.notes.kept_verdicts import KeptVerdicts
from truemap.features.notes.reached_notes import reached_notes
from truemap.workspace.workspace import Workspace
from truemap_graph.notes import freshness
from truemap_graph.store import files

PROJECT = """
--- pytest.ini
--- README.md
Call `spare_part()` first. `POOL_SIZE` defaults to 10. See [the guide](guide.md#setting-up).
--- guide.md
# Setting up
--- compat.py
from json import loads
--- base.py
POOL_SIZE = 10


class Base:
    size = 1


def spare_part():
    return 0
--- pool.py
from base import Base
from compat import loads


class Pool(Base):
    name = "pool"


def read(text):
    return loads(text)
--- old.py
def weigh(parcel, scales):
    return scales.tare + parcel.gross_weight * scales.factor
--- new.py
--- apart.py
def apart():
    return 1
--- conftest.py
--- test_pool.py
from pool import read


def test_read():
    assert read("1") == 1
"""
WEIGH = "def weigh(parcel, scales):\n    return scales.tare + parcel.gross_weight * scales.factor\n"
FIXTURE = "import pytest\n\n\n@pytest.fixture(autouse=True)\ndef quiet():\n    return 0\n"
STEPS = [
    ("compat.py", "json", "yaml", "stale-note"),
    ("compat.py", "yaml", "json", ""),
    ("base.py", "size = 1\n", "size = 2\n", "stale-note"),
    ("base.py", "size = 2\n", "size = 1\n", ""),
    ("base.py", "= 10", "= 20", "stale-doc"),
    ("base.py", "= 20", "= 10", ""),
    ("base.py", "spare_part", "other_part", "dead-reference"),
    ("base.py", "other_part", "spare_part", ""),
    ("guide.md", "Setting up", "Starting", "dead-reference"),
    ("guide.md", "Starting", "Setting up", ""),
    ("conftest.py", "", FIXTURE, "stale-note"),
    ("conftest.py", FIXTURE, "", ""),
    ("old.py", WEIGH, "", "orphaned-note"),
    ("new.py", "", WEIGH, "moved-anchor"),
    ("new.py", "gross_weight", "net", "orphaned-note"),
]


@pytest.fixture
def project(repo):
    repo.write(PROJECT)
    repo.commit()
    for ref in ("pool.py::Pool", "old.py::weigh", "apart.py::apart"):
        repo.note(ref, text=f"{ref} holds.")
    repo.note("pool.py::read", text="Reads.")
    repo.note("pool.py::read", text="Tested.", flags=("--guard", "test_pool.py::test_read"))
    repo.commit()
    return repo


def replace(project, path, old, new):
    file = project.root / path
    file.write_text(file.read_text().replace(old, new, 1))


def test_a_survey_equals_a_whole_check_and_spares_other_notes(project, monkeypatch):
    monkeypatch.setattr(files, "_TRUSTED_AGE_NS", 0)
    workspace, survey, judged = Workspace(project.root), Survey(KeptVerdicts()), []
    survey.findings(workspace.snapshot())
    judge = freshness.judge
    monkeypatch.setattr(freshness, "judge", lambda *a: judged.append(a[0].text) or judge(*a))
    for path, old, new, code in STEPS:
        replace(project, path, old, new)
        workspace.refresh_edited([path])
        judged.clear()
        found = survey.findings(workspace.snapshot())
        assert "apart.py::apart holds." not in judged or path == "compat.py"
        assert found == check(Workspace(project.root).snapshot()).findings
        assert code in {each.code for each in found} if code else not found


BODIES = """
--- limits.py
LIMIT = 3


def reset():
    pass


def limit():
    return LIMIT


def apart():
    return 1
--- scales.py
def weigh(parcel):
    gross = parcel.gross_weight
    return gross - parcel.tare
--- post.py
from scales import weigh


def price(parcel):
    return weigh(parcel) * 2
--- namesake.py
def weigh(words):
    return len(words)


def rank(words):
    return weigh(words)
--- pair.js
function first() {
  return 1;
} function second(a = 1) {
  return a;
}
"""
REFS = (
    *("limits.py::LIMIT", "limits.py::limit", "limits.py::apart"),
    *("post.py::price", "namesake.py::rank", "pair.js::second"),
)


@pytest.mark.parametrize(
    ("path", "old", "new", "in_danger"),
    [
        ("limits.py", "pass", "global LIMIT; LIMIT = 0", {"limits.py::LIMIT", "limits.py::limit"}),
        ("weights.py", "total -", "total +", {"post.py::price"}),
        ("pair.js", "a = 1", "a = 2", {"pair.js::second"}),
    ],
)
def test_an_edit_inside_a_function_reaches_the_notes_in_danger_and_spares_the_rest(
    repo, path, old, new, in_danger
):
    repo.write(BODIES).commit()
    refs = {repo.note(ref, text=ref): ref for ref in REFS}
    # The dependency moves, and its local is renamed, with no new review.
    repo.write_bytes("weights.py", repo.read("scales.py").replace("gross ", "total ").encode())
    repo.replace("post.py", "scales", "weights")
    (repo.root / "scales.py").unlink()
    assert repo.findings() == []

    before = repo.read(path).encode()
    repo.replace(path, old, new)
    snapshot = Workspace(repo.root).snapshot()
    assert {refs[each.note] for each in check(snapshot).findings} == in_danger
    assert {refs[id] for id in reached_notes(snapshot, {path: before})} == in_danger


@pytest.mark.parametrize("step", [each for each in STEPS if each[3] == "stale-note"])
def test_the_stop_hook_finds_a_note_that_is_reached_from_afar(project, step):
    replace(project, *step[:3])
    expected = {each.note for each in check(Workspace(project.root).snapshot()).findings}
    told = project.json("hook", "stop")
    assert {*(each["note"] for each in told["findings"]), *told["to_verify"]} == expected


def test_a_keystroke_judges_the_notes_on_its_function_and_a_pause_the_others(repo, monkeypatch):
    text = "def a():\n    return 1\ndef b():\n    return a()\ndef c():\n    return 3\n"
    repo.write(f"--- a.py\n{text}")
    for name in "abc":
        repo.note(f"a.py::{name}", text=name)
    workspace, live, judged, judge = Workspace(repo.root), LiveFindings(), [], freshness.judge
    monkeypatch.setattr(freshness, "judge", lambda *a: judged.append(a[0].text) or judge(*a))

    def typed(text, is_keystroke=True):
        judged.clear()
        workspace.set_overlay("a.py", text)
        marks = live.marks(workspace.snapshot(), ["a.py"], ["a.py"], is_keystroke=is_keystroke)
        return [each.finding.code for each in marks.get("a.py", ())], "".join(sorted(judged))

    assert typed(text) == ([], "abc")
    both = ["stale-note", "dependency-changed"]
    assert typed(text.replace("1", "2")) == (["stale-note"], "a")
    assert typed(text.replace("1", "2"), is_keystroke=False) == (both, "abc")
    assert typed(text.replace("1", "22")) == (both, "a")
    assert typed(text) == (["dependency-changed"], "a")
    assert typed(text, is_keystroke=False) == ([], "abc")
    assert typed(f"import os\n{text}") == ([], "abc")
