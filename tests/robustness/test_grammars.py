"""A grammar that crashes or hangs costs one file. Both texts really do that to their grammars."""

import os
from contextlib import closing
from functools import partial

import pytest

from lsp.strict_editor import ACQUIRE
from robustness import unguarded
from truemap.workspace import workers
from truemap.workspace.files import fingerprint_tasks
from truemap.workspace.index import changes
from truemap_analyzers.parsing import syntax, trial_parse
from truemap_graph.errors import UnreadableError

CRASH = b"x = <<" + b"A" * 1019 + b"\ntext\n"
HANG = b"class A {\n  val x = 1\n  @Te"
RUBY, KOTLIN = "tree_sitter_ruby:language", "tree_sitter_kotlin:language"


@pytest.mark.parametrize("pool_threshold", [1, 200], ids=["in workers", "in this process"])
def test_a_crash_costs_one_file(shop, monkeypatch, pool_threshold):
    shop.write("--- job.rb\ndef work = 1\n").note("job.rb::work")
    shop.write_bytes("job.rb", b"def work = 1\n" + CRASH)
    monkeypatch.setattr(workers, "POOL_THRESHOLD", pool_threshold)
    monkeypatch.setattr(unguarded.rules, "_without_huge_heredocs", bytes)
    monkeypatch.setattr(changes, "extract_files", partial(unguarded.run, changes.extract_files))
    monkeypatch.setattr(fingerprint_tasks, "fingerprint_files", unguarded.fingerprint)
    assert shop.json("index")["problems"] == [{"path": "job.rb", "reason": "it crashed the parser"}]
    assert shop.json("explain", ACQUIRE)["callers"]
    assert shop.findings() == ["unverifiable-note"]


def test_so_does_a_fault_in_an_analyzer(shop, monkeypatch):
    monkeypatch.setattr(unguarded.rules, "_without_huge_heredocs", lambda source: source[99])
    [problem] = shop.write("--- job.rb\ndef work = 1\n").json("index")["problems"]
    assert problem == {"path": "job.rb", "reason": "a fault in Truemap's analyzer (IndexError)"}


def test_a_hang_is_ended(monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(UnreadableError, match="took more than"):
        patched.setattr(syntax, "MAX_PARSE_SECONDS", 0.2)
        syntax.parse(KOTLIN, HANG)
    assert not syntax.parse(KOTLIN, b"class A\n").has_error


def test_a_hang_ends_a_worker_and_the_next_one_outlives_it(monkeypatch):
    monkeypatch.setattr(workers, "POOL_THRESHOLD", 1)
    monkeypatch.setattr(workers, "BATCH_SECONDS", 0.5)
    with closing(workers.Workers()) as pool:
        found = list(pool.run(unguarded.parse_each, repr, KOTLIN, [HANG]))
    assert found == ["took more than 0.2 s to parse"]


def test_a_trial_process_that_was_ended_while_idle_blames_no_file():
    syntax.parse(RUBY, b"before = 1\n")
    idle = trial_parse._idle[os.getpid()]
    assert idle
    for process in idle:
        process.kill()
        process.wait()
    assert not syntax.parse(RUBY, b"after = 1\n").has_error
