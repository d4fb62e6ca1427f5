"""Interrupted commands. The trials of `faults.py` run in a process that is safe to fork."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from truemap.features.review import decisions
from truemap_graph.errors import TruemapError
from truemap_graph.store.committed import file_formats, project
from truemap_graph.store.committed.layout import JOURNAL
from truemap_graph.store.files import write_atomically

SEVERAL_WRITES = "share (accept|export|withdraw)|accept PATCHES|suggest --dismiss"
WITHOUT_PRIVILEGES = ("setpriv", "--bounding-set=-all", "--inh-caps=-all")


def test_each_command_happens_whole_or_not_at_all():
    counts = ("kill=5", "file-size=3", "read-only=3", "cut-cache=1", "cut-data=6")
    command = (sys.executable, "-m", "robustness.faults", *counts, "--each-write", SEVERAL_WRITES)
    tests = Path(__file__).parents[1]
    done = subprocess.run(
        WITHOUT_PRIVILEGES * (os.geteuid() == 0) + command,
        env={**os.environ, "PYTHONPATH": f"{tests}{os.pathsep}{tests / 'support'}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert [("refused" in line) for line in done.stdout.splitlines()] == [0, 1, 1, 0, 1, 0]
    assert "applied whole" in done.stdout.splitlines()[-1]


@pytest.fixture
def cut_short(shop, monkeypatch):
    """The path of a note whose revision was cut short just after its journal was written."""
    id = shop.note("shop/pool.py", text="First.")

    def write(path, data):
        if path.name != "journal.json":
            raise KeyboardInterrupt
        write_atomically(path, data)

    with monkeypatch.context() as patched:
        patched.setattr(project, "write_atomically", write)
        assert shop.run("note", "revise", id, "--text", "Second.", "--accept").status == 130
    return f".truemap/notes/{id}.md"


def notes(repo):
    return {each["text"]: each["freshness"] for each in repo.json("note", "list")["notes"]}


def test_a_change_that_was_cut_short_counts_and_is_finished_by_the_next(shop, cut_short):
    assert "First." in shop.read(cut_short) and notes(shop) == {"Second.": "fresh"}
    shop.note("shop/")
    assert "Second." in shop.read(cut_short) and not (shop.root / JOURNAL).exists()


def test_it_never_overwrites_an_edit_made_since(shop, cut_short):
    shop.replace(cut_short, "First.", "By hand.")
    shop.note("shop/", text="Other.")
    assert notes(shop) == {"By hand.": "unreviewed", "Other.": "fresh"}


@pytest.mark.parametrize(("old", "new"), [("{", "<"), (".truemap/receipts/", "../")])
def test_a_journal_that_is_damaged_or_leads_elsewhere_is_named_and_kept(shop, cut_short, old, new):
    shop.replace(JOURNAL, old, new)
    before = shop.files()
    assert shop.findings() == ["invalid-note"]
    assert JOURNAL in shop.run("note", "retire", "n").err and shop.files() == before


def test_a_reader_never_sees_half_of_a_change_that_overtakes_it(shop, monkeypatch):
    id, parse = shop.note("shop/pool.py", text="First."), file_formats.parse_note

    def overtaken(*arguments):
        monkeypatch.setattr(file_formats, "parse_note", parse)
        shop.json("note", "revise", id, "--text", "Second.", "--accept")
        return parse(*arguments)

    monkeypatch.setattr(file_formats, "parse_note", overtaken)
    assert notes(shop) == {"Second.": "fresh"}


def test_what_is_refused_at_its_acceptance_leaves_no_patch(shop, monkeypatch):
    def refuse(*_):
        raise TruemapError("no")

    monkeypatch.setattr(decisions, "full_records", refuse)
    run = shop.run("note", "add", "shop/", "--kind", "work", "--text", "Do.", "--accept")
    assert (run.status, shop.json("review")["patches"]) == (2, [])


def test_an_export_that_fails_leaves_no_receipt(shop):
    shop.git("init", "--quiet", "--bare", "../hub.git")
    shop.git("-C", "../hub.git", "config", "receive.maxInputSize", "1")
    for place in (["missing/bundle.json"], ["--remote", "../hub.git"]):
        assert shop.run("share", "export", "--publisher", "shop", *place).status == 2
    assert shop.json("status")["operator"]["receipts"] == []


def test_what_a_killed_writer_left_is_removed_by_the_next(shop):
    shop.write_bytes(leftover := ".truemap/notes/.0123456789ab.tmp", b"+++")
    shop.note("shop/")
    assert not (shop.root / leftover).exists()
