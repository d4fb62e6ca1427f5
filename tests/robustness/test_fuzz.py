"""Mutated samples, given to each reader. TRUEMAP_TEST_SEEDS runs more seeds, of 200 inputs each."""

import json
import os
import random
import re
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest

from fixtures import MemoryRepository
from truemap.features.code.locate import locate
from truemap.features.context.code_search import search
from truemap.workspace.files import settings
from truemap.workspace.workspace import Workspace
from truemap_analyzers.layout.codeowners import code_owners
from truemap_analyzers.parsing.source import normalise
from truemap_analyzers.registry import language_of
from truemap_graph.errors import FormatError, TruemapError, UnreadableError
from truemap_graph.notes import text_formats
from truemap_graph.notes.bundles import format_bundle, parse_bundle
from truemap_graph.refs import recorded_ref
from truemap_graph.search.task import read_task

SEEDS = int(os.environ.get("TRUEMAP_TEST_SEEDS", "1"))
GOLDEN = Path(__file__).parents[1] / "golden"
PIECES = [
    *(each.encode() for each in "\n\r\t\f\0\x1b \\/*?![]{}()<>\"'`#:.,=@^$%-é漢🛒İ\u2028\ufeff"),
    *rb'+++ """ :: ../ ** [z-a] \ud800 \u0000 nan -1 1e999 true null [] {} 1979-05-27'.split(),
    *(b"\xff", b"\r\n", b"\n<<<<<<< a\n", b"9" * 5000, b"[" * 2000, b"a" * 300, "٣".encode()),
]
CODEOWNERS = b"""# Owners
* @everyone
/shop/ @shop a@example.com # inline
docs/* @org/docs
**/[id]/a\\ b.py @web
[Section][2] @default
!*.lock
/shop/**/p?ol.[a-z]y
"""
TASK = b"""`Pool.acquire` hangs <!-- form -->
```
  File "/app/shop/pool.py", line 6, in acquire
```
See https://example.com/shop/orders.py#L3, "no free connection" and shop::limit()."""
REFS = b"shop/pool.py::Pool.acquire shop/pool.py:5:2 ./shop/ README.md#shop env:HOME place".split()
COMMANDS = (
    "explain {}",
    "context {} --focus={}",
    "check --since={}",
    "note add shop/ --kind work --text={} --topic={} --reason={} --accept",
    "note show {}",
    "memory add --role coding --text={} --topic={}",
    "memory recall {} --topic={} --role coding",
    "memory show {}",
    "share search {}",
    "share adopt {}",
    "share forget {}",
    "share import {}",
    "brake set --reason={}",
)
FOUND = ("caf\udce9",)
"""Arguments that once ended in a traceback."""


def mutants(*samples, each_seed=200):
    for seed in range(SEEDS):
        chance = random.Random(seed)
        for _ in range(each_seed):
            data = chance.choice(samples)
            for _ in range(chance.choice((1, 1, 2, 5))):
                data = _mutated(data, chance)
            yield data


def _mutated(data, chance):
    def span():
        if (tokens := list(re.finditer(rb'"[^"\n]*"|\w+', data))) and chance.random() < 0.4:
            return chance.choice(tokens).span()
        start = chance.randrange(len(data) + 1)
        return start, start + chance.choice((0, 0, 0, 1, 1, 4, 30, 30, len(data)))

    (start, end), piece = span(), chance.choice(PIECES)
    new = chance.choice((piece, piece, b'"%s"' % piece, b"", data[slice(*span())]))
    return data[:start] + new + data[end:]


def outcomes(read, inputs, refusal):
    """How many were read, and how many refused in the one way that is allowed."""
    counts = [0, 0]
    for data in inputs:
        try:
            read(data)
            counts[0] += 1
        except refusal as error:
            assert str(error), data
            assert 1 <= getattr(error, "line", 1) <= len(data.splitlines()) + 1, data
            counts[1] += 1
        except Exception as error:
            error.add_note(f"The input was {data!r}")
            raise
    return counts


@pytest.mark.parametrize(
    ("folder", "parse", "write"),
    [
        ("notes", text_formats.parse_note, text_formats.format_note),
        ("patches", text_formats.parse_patch, text_formats.format_patch),
        ("receipts", text_formats.parse_receipt, text_formats.format_toml),
    ],
)
def test_a_document_that_is_read_is_written_so_that_it_reads_the_same(folder, parse, write):
    def read(data):
        document = parse("a", text_formats.decode(data))
        with suppress(FormatError):
            assert parse("a", text_formats.decode(write(document).encode())) == document
            return
        raise AssertionError("what was written is refused")

    samples = [path.read_bytes() for path in sorted((GOLDEN / "project" / folder).iterdir())]
    assert all(outcomes(read, mutants(*samples), FormatError))


def test_settings(tmp_path):
    def read(data):
        (tmp_path / settings.CONFIG_PATH).write_bytes(data)
        settings.is_sealed("a/b.py", settings.read_sealed(tmp_path, [""]))

    (tmp_path / ".truemap").mkdir()
    sample = (GOLDEN / "project/config.toml").read_bytes()
    assert all(outcomes(read, mutants(sample), TruemapError))


def test_a_bundle_is_the_same_or_is_refused():
    sample = (GOLDEN / "sharing/bundle.json").read_bytes()

    def read(data):
        assert json.loads(format_bundle(parse_bundle(data))) == json.loads(sample)

    assert all(outcomes(read, mutants(sample), FormatError))


@pytest.mark.parametrize("place", [".github/CODEOWNERS", ".gitlab/CODEOWNERS"])
def test_an_owner_is_on_the_line_that_is_given_or_on_its_sections(place):
    def read(data):
        repository = MemoryRepository(f"--- {place}\n")
        text = repository.files[place] = data.decode(errors="replace")
        for path in ("", "shop/", "shop/pool.py", "docs/a.md", "web/[id]/a b.py"):
            for owner in code_owners(path, repository):
                lines = re.split(r"\r\n?|\n", text)[: owner.line]
                assert owner.name in lines[-1] or any(owner.name in s for s in lines if "]" in s)

    assert outcomes(read, mutants(CODEOWNERS), ())[0]


def typed(inputs):
    """As a command line gives them."""
    return (os.fsdecode(data) for data in inputs)


def test_a_ref_is_found_in_the_repository_or_refused(shop):
    workspace = Workspace(shop.write("--- README.md\n# Shop\n").root)

    def read(text):
        recorded_ref(text, workspace.snapshot().files.exists)
        ref = workspace.query(locate, text)
        assert workspace.snapshot().files.exists(ref.path)
        assert workspace.query(locate, str(ref)) == ref

    assert all(outcomes(read, typed(mutants(*REFS)), TruemapError))


def test_a_task_is_only_text(shop):
    workspace = Workspace(shop.root)

    def read(text):
        read_task(text)
        if text.strip():
            workspace.query(search, text).pack()

    assert outcomes(read, typed(mutants(TASK)), ())[0]


def test_any_argument_is_taken_or_refused(shop):
    shop.remember("Seen.")
    for command, word in product(COMMANDS, (*FOUND, *typed(mutants(*REFS, each_seed=1)))):
        run = shop.run(*(each.replace("{}", word.replace("\0", "")) for each in command.split()))
        assert run.status < 2 or run.err.startswith(("truemap", "usage")), run
    assert shop.findings() == [] and shop.json("memory", "list")["memories"]


@pytest.mark.parametrize(
    "name", sorted(p.name for p in (GOLDEN / "fingerprints").iterdir() if language_of(p.name))
)
def test_source_is_read_or_said_to_be_unreadable(name):
    language = language_of(name)

    def read(data):
        source = normalise(data)
        _Alone(name, source).resolve(name)
        anchors = language.anchors(source)
        for each in ("", *anchors.names()):
            anchors.fingerprint(each)

    sample = (GOLDEN / "fingerprints" / name).read_bytes()
    assert outcomes(read, mutants(sample, each_seed=5), (UnreadableError, RecursionError))[0]


class _Alone(MemoryRepository):
    def __init__(self, name, source):
        super().__init__(f"--- {name}\n")
        self._facts = language_of(name).analyze(source)

    def facts(self, path):
        return self._facts
