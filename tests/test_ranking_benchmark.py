"""The ranking benchmark's scores, and its comparison with another installed Truemap."""

import sys
from pathlib import Path

import pytest

from truemap_graph.documents.packet import Excerpt, Packet, PacketSymbol

REF = "pool.py::acquire"


@pytest.fixture
def task(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    from benchmarks.ranking.tasks import Task

    return Task("1", "python", "shop", "shop-1.0", "acquire hangs", ["pool.py"], [REF], [])


def test_a_signature_names_a_symbol_but_does_not_quote_it(task):
    from benchmarks.ranking.scores import answer_of, judge, table

    def scores(text):
        excerpt = Excerpt(line=1, end_line=text.count("\n") + 1, text=text)
        symbol = PacketSymbol(
            ref=REF, path="pool.py", kind="function", line=1, end_line=9, excerpts=(excerpt,)
        )
        packet = Packet(budget=4000, tokens=0, purpose="code", symbols=(symbol,), markdown=text)
        return judge(task, answer_of(packet))

    named, quoted = scores("def acquire():"), scores("def acquire():\n    wait()\n    take()")
    assert (named["symbol@10"], named["quoted"], quoted["quoted"]) == (True, False, True)
    assert named["tokens"] < quoted["tokens"]
    assert table({"all": [named, quoted, quoted]}).endswith(f"| 66.7 | {quoted['tokens']} |")


def test_another_truemaps_packets_are_scored_and_kept(task, repo, tmp_path):
    from benchmarks.ranking.release import Release

    repo.write("--- pool.py\ndef acquire():\n    wait()\n    return take()\n")
    program, saved = Path(sys.executable).with_name("truemap"), tmp_path / "saved"
    answer = Release(program, saved).answer(task, repo.root)
    assert (answer.files, answer.quoted) == (["pool.py"], [REF])
    assert Release("no-such-program", saved).answer(task, repo.root) == answer
