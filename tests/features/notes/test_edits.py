"""What an edit does to a note: to what its code means, and to what it relies on."""

import json
import shutil
from pathlib import Path

import pytest

from edits import after, apply_edit, before, cases_in
from truemap.features.notes.dependency_records import DEPTH, MOST_INDIRECT
from truemap.features.notes.reached_notes import reached_notes
from truemap.workspace.workspace import Workspace

CASES = [
    case for path in sorted(Path(__file__).parent.glob("edits*.txt")) for case in cases_in(path)
]
SWAPPED_IMPORT = """
    --- a.py
    from «secrets¦random» import choice

    def token():
        return choice("abc")
"""


def noted(repo, fixture, ref, *flags):
    id = repo.write(before(fixture)).note(ref, flags=flags)
    repo.commit()
    apply_edit(repo, fixture)
    return id


def contents(repo):
    files = (each for each in repo.root.rglob("*") if each.is_file() and ".git" not in each.parts)
    return {each.relative_to(repo.root).as_posix(): each.read_bytes() for each in files}


@pytest.mark.parametrize(
    ("ref", "code", "words", "fixture"), CASES, ids=[f"{c[0]}: {c[2][:50]}" for c in CASES]
)
def test_an_edit_gives_its_finding_and_a_diff(repo, ref, code, words, fixture):
    assert before(fixture) != after(fixture)
    id = repo.write(before(fixture)).note(ref)
    assert repo.findings() == []
    earlier = contents(repo)
    apply_edit(repo, fixture)
    findings = json.loads(repo.run("check", "--json").out)["findings"]
    assert [each["code"] for each in findings] == ([] if code == "nothing" else [code])
    if findings:
        assert words in findings[0]["message"]
        changed = {
            path: earlier.get(path, b"") for path, _ in earlier.items() ^ contents(repo).items()
        }
        reached = reached_notes(Workspace(repo.root).snapshot(), changed)
        assert reached is None or id in reached
    if code not in ("nothing", "moved-anchor"):
        assert any(diff["unified"] for diff in repo.json("note", "show", id)["diffs"])


def test_the_finding_points_at_the_changed_line_too(repo):
    noted(repo, SWAPPED_IMPORT, "a.py::token")
    [finding] = repo.json("check", status=1)["findings"]
    assert (finding["line"], [each["line"] for each in finding["related"]]) == (3, [1])
    [result] = json.loads(repo.run("check", "--format", "sarif").out)["runs"][0]["results"]
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 1


def test_a_changed_import_is_shown_from_history_without_the_cache(repo, monkeypatch, tmp_path):
    id = noted(repo, SWAPPED_IMPORT, "a.py::token")
    repo.commit()
    monkeypatch.setenv("TRUEMAP_CACHE_DIR", str(tmp_path / "empty"))
    [diff] = repo.json("note", "show", id)["diffs"]
    assert "-from secrets import choice\n+from random import choice" in diff["unified"]


def test_confirming_moves_the_baseline(repo):
    id = noted(repo, SWAPPED_IMPORT, "a.py::token")
    repo.json("note", "confirm", id, "--accept")
    assert repo.findings() == []
    repo.write(before(SWAPPED_IMPORT))
    assert repo.findings() == ["stale-note"]


def test_a_patch_is_refused_once_an_import_is_swapped(repo):
    repo.write(before(SWAPPED_IMPORT))
    fields = ("--kind", "invariant", "--text", "Safe.")
    [patch] = repo.json("note", "add", "a.py::token", *fields)["patches"]
    apply_edit(repo, SWAPPED_IMPORT)
    assert "changed since patch" in repo.run("review", "accept", patch["id"]).err


def test_since_sees_an_import_swapped_under_a_note_that_was_stale(repo):
    repo.write(before(SWAPPED_IMPORT)).note("a.py::token")
    repo.replace("a.py", "abc", "abcd")
    repo.commit()
    assert repo.findings("--since", "HEAD") == []
    repo.replace("a.py", "secrets", "random")
    assert repo.findings("--since", "HEAD") == ["stale-note"]


def test_code_that_moves_to_where_a_name_means_something_else_is_stale(repo):
    code = "def token():\n    return ''.join(choice(alphabet) for _ in range(length))\n"
    repo.write(f"--- a.py\nfrom secrets import choice\n{code}").note("a.py::token")
    repo.write(f"--- a.py\n--- b.py\nfrom random import choice\n{code}")
    assert repo.findings() == ["moved-anchor", "stale-note"]


@pytest.mark.parametrize(
    ("code", "findings"),
    [
        ("def f(a: «int¦str»): return a", ["stale-note"]),
        ("from «decimal¦money» import Decimal\ndef f(a: Decimal): return a", ["stale-note"]),
        ("from «secrets¦random» import choice\ndef f(a): return choice(a)", []),
    ],
)
def test_watching_the_signature(repo, code, findings):
    noted(repo, f"--- a.py\n{code}\n", "a.py::f", "--watch", "signature")
    assert repo.findings() == findings


@pytest.mark.parametrize("watch", ["code", "exists"])
def test_evidence_is_a_dependency(repo, watch):
    fixture = "--- a.py\ndef f(): return 1\n--- why.md\n# Limits\nAt most «one¦two».\n"
    id = noted(repo, fixture, "a.py::f", "--evidence", "why.md#limits", "--watch", watch)
    assert "cites why.md#limits" in repo.run("check").out
    assert "+At most two." in repo.run("note", "show", id).out


def test_dependencies_end_at_the_stated_depth(repo):
    chain = "".join(f"def f{n}(): return f{n + 1}() + {n}00\n" for n in range(DEPTH + 2))
    repo.write(f"--- a.py\n{chain}").note("a.py::f0")
    repo.replace("a.py", f"{DEPTH + 1}00", "0")
    assert repo.findings() == []
    repo.replace("a.py", f"{DEPTH}00", "0")
    assert repo.findings() == ["dependency-changed"]


def test_a_receipt_has_the_words_first_and_a_bounded_line_for_each_thing(repo):
    helpers = [f"h{number}" for number in range(MOST_INDIRECT + 20)]
    code = "".join(f"def {each}(): return 1\n" for each in helpers)
    repo.write(f"--- a.py\n{code}def g(): return {'() + '.join(helpers)}()\ndef f(): return g()\n")
    repo.note("a.py::f", text="It is\nconstant.", flags=("--reason", "Read it."))
    [receipt] = (repo.root / ".truemap/receipts").glob("*.toml")
    lines = receipt.read_text().splitlines()
    assert lines[:2] == ['text = "It is constant."', 'reason = "Read it."']
    assert sum("{ ref = " in line for line in lines) == 2 + MOST_INDIRECT


def test_no_value_in_an_import_enters_a_receipt(repo):
    fixture = '--- a.js\nimport x from "https://me:«hunter2¦x»@example.com/x";\nconst f = x;\n'
    noted(repo, fixture, "a.js::f")
    [receipt] = (repo.root / ".truemap/receipts").glob("*.toml")
    assert "hunter2" not in receipt.read_text()
    assert repo.findings() == ["stale-note"]


def test_verdicts_need_no_cache_and_no_git(repo, monkeypatch, tmp_path):
    noted(repo, SWAPPED_IMPORT, "a.py::token")
    shutil.rmtree(repo.root / ".git")
    monkeypatch.setenv("TRUEMAP_CACHE_DIR", str(tmp_path / "empty"))
    assert repo.findings() == ["stale-note"]
