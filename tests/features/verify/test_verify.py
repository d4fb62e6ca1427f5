"""`truemap verify`, with the real unittest. tests/real_runners covers the other runners."""

import json
import sys

import pytest

RUNNER = ("--", sys.executable, "-m", "unittest")
PROJECT = """
    --- shop.py
    def total(items, discount):
        return max(0, sum(items) - discount)

    def checkout(items):
        return total(items, 5)

    def label(name):
        return name.strip()
    --- test_shop.py
    import unittest

    from shop import checkout, label

    class ShopTest(unittest.TestCase):
        def test_never_negative(self):
            self.assertEqual(checkout([1]), 0)

        def test_label(self):
            self.assertEqual(label(" a "), "a")
"""


@pytest.fixture
def notes(repo):
    repo.write(PROJECT)
    guard = ("--guard", "test_shop.py::ShopTest::test_never_negative")
    total = repo.note("shop.py::total", text="A total is never negative.", flags=guard)
    label = repo.note("shop.py::label", flags=("--guard", "ShopTest.test_label"))
    repo.commit()
    return total, label


def verify(repo, *words, runner=RUNNER):
    run = repo.run("verify", "--json", *words, *runner)
    report = json.loads(run.out)
    return run.status, {each["id"]: each["outcome"] for each in report["notes"]}, report


def test_a_refactoring_is_settled_for_one_run_or_with_accept_for_good(repo, notes):
    repo.replace("shop.py", "sum(items) - discount", "-discount + sum(items)")
    assert verify(repo)[:2] == (0, dict.fromkeys(notes, "passed"))
    assert repo.findings() == ["guard-pending"]
    [receipt] = verify(repo, "--accept")[2]["receipts"]
    assert (receipt["note"], receipt["by_guards"]) == (notes[0], True)
    assert "A test confirmed it" in receipt["reason"]
    assert repo.findings() == []


def test_a_break_fails_with_the_command_the_words_and_the_failure(repo, notes):
    repo.replace("shop.py", "max(0, ", "(")
    run = repo.run("verify", notes[0], "--accept", *RUNNER)
    assert run.status == 1 and run.err.startswith("$ ") and "test_label" not in run.err
    assert all(each in run.out for each in ("broken-note", "never negative"))
    assert run.out.count("-4 != 0") == 1
    assert repo.findings() == ["guard-pending"]


def test_since_runs_the_guards_that_a_change_to_a_caller_reaches(repo, notes):
    assert verify(repo, "--since", "HEAD")[:2] == (0, {})
    repo.replace("shop.py", "total(items, 5)", "total(items, 5) - 1")
    assert repo.findings() == []
    assert verify(repo, "--since", "HEAD")[:2] == (1, {notes[0]: "failed"})


def test_a_run_of_no_test_is_no_pass(repo, notes):
    nothing = ("--", sys.executable, "-c", "pass")
    assert verify(repo, runner=nothing)[:2] == (2, dict.fromkeys(notes, "not-run"))
    repo.replace("shop.py", "max(0, ", "(")
    status, _, report = verify(repo, "--accept", runner=nothing)
    assert (status, report["findings"][0]["code"], report["receipts"]) == (1, "stale-note", [])
    said = repo.run("verify", *nothing).out.partition("stale-note")[2]
    assert 0 < said.find("+    return (sum(items)") < said.find("never negative")


def test_nothing_is_confirmed_if_the_code_changes_during_the_run(repo, notes):
    edit = 'open("shop.py", "a").write("total = min")\n        self.assertEqual(label'
    repo.replace("test_shop.py", "self.assertEqual(label", edit)
    repo.json("note", "confirm", notes[1], "--accept")
    repo.replace("shop.py", "sum(items) - discount", "-discount + sum(items)")
    status, _, report = verify(repo, "--accept")
    assert (status, report["receipts"], report["incomplete"]) == (1, [], True)


def test_a_changed_guard_confirms_nothing(repo, notes):
    repo.replace("shop.py", "max(0, ", "(")
    repo.replace("test_shop.py", "checkout([1]), 0", "checkout([1]), -4")
    status, outcomes, report = verify(repo, notes[0], "--accept")
    assert (status, outcomes, report["receipts"]) == (1, {notes[0]: "passed"}, [])


def test_the_tests_do_not_get_the_variables_of_truemaps_workers(repo, notes, monkeypatch):
    """Under `PYTHONSAFEPATH`, unittest would not find the project's modules."""
    monkeypatch.setattr("truemap.workspace.workers.POOL_THRESHOLD", 1)
    repo.json("index", "--rebuild")
    assert verify(repo)[:2] == (0, dict.fromkeys(notes, "passed"))


def test_a_note_without_a_guard_is_refused(repo, notes):
    run = repo.run("verify", repo.note("shop.py::checkout"))
    assert run.status == 2 and "has no guard" in run.err


def test_a_temporary_folder_that_cannot_be_written_is_a_refusal(repo, notes, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(repo.root / "missing"))
    run = repo.run("verify")
    assert run.status == 2 and run.err.startswith("truemap: cannot prepare the run of the tests")
