"""Markdown headings as definitions and anchors."""

from textwrap import dedent

import pytest

from truemap_analyzers.fingerprints.landmarks import has_landmarks
from truemap_analyzers.registry import language_of
from truemap_graph.errors import UnreadableError

MARKDOWN = language_of("a.md")
PAGE = dedent("""\
    ---
    # not: a heading
    ---
    <p align="center">Logo</p>

    [![CI](ci.svg)](ci) | [Docs](docs)

    # 🚀 The `Pool` & *you*

    Holds open
    [connections][db].

    ## Use

    ```sh
    # not a heading
    ```

    ### Deeper

    > # Quoted

    Last words.

    Use
    ---

    [db]: db.md
    """)


def fingerprint(text, name="a"):
    return MARKDOWN.anchors(text.encode()).fingerprint(name)


def test_sections():
    facts = MARKDOWN.analyze(PAGE.encode())
    lines = PAGE.encode().split(b"\n")
    found = [
        (d.name, lines[d.name_line - 1][d.name_start : d.name_end].decode(), lines[d.end_line - 1])
        for d in facts.definitions
    ]
    assert found == [
        ("-the-pool--you", "🚀 The `Pool` & *you*", b"[db]: db.md"),
        ("use", "Use", b"Last words."),
        ("deeper", "Deeper", b"Last words."),
        ("quoted", "Quoted", b"> # Quoted"),
        ("use-1", "Use", b"[db]: db.md"),
    ]
    assert facts.doc == facts.definitions[0].doc == "Holds open connections."
    assert facts.definitions[0].signature == "🚀 The Pool & you"
    assert facts.definitions[1].doc == ""


@pytest.mark.parametrize(
    ("page", "doc"),
    [
        ("# Installing\nRun it.", "Run it."),
        ("# Pool\n## Installing\nRun it.\n## Notes\nMind it.", ""),
        ("# Pool\n### The pool that all the developers trust\nIt lends.", "It lends."),
        ("# Pool\n## Questions?\nAsk us.\n## What is Pool?\nIt lends.", "It lends."),
        (
            "# Pool\n## Features\n- ⚡ **Fast**.\n  - Very.\n- Safe\n## How to use it\nClick.",
            "Features: Fast; Safe.",
        ),
    ],
)
def test_a_page_is_described_by_its_introduction_and_not_by_its_instructions(page, doc):
    assert MARKDOWN.analyze(page.encode()).doc == doc


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("one two\nthree", "one\ntwo   three"),
        ("日本\n語", "日本語"),
        ("- a\n- b", "* a\n\n+ b"),
        ("1. a\n1. b", "1) a\n2) b"),
        ("*a* __b__ c\\_d", "_a_ **b** c_d"),
        ("|a|b|\n|-|-|\n|c|d|", "| a   | b |\n| --- | - |\n| c   | d |"),
        ("a b", "<!-- x -->\n\na <!-- y --> b"),
        ("```py\nx\n```", "~~~~ py\nx\n~~~~"),
        ("B\n---", "## B ##"),
    ],
)
@pytest.mark.parametrize("name", ["a", ""])
def test_not_a_change(before, after, name):
    assert fingerprint(f"# A\n\n{before}", name).syntax == fingerprint(f"# A\n{after}", name).syntax


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("must", "must not"),
        ("a b", "ab"),
        ("a", "~~a~~"),
        ("[a](x)", "[a](y)"),
        ("![a](x)", "![b](x)"),
        ("`a b`", "`a  b`"),
        ("`<!-- a -->`", "`<!-- b -->`"),
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```"),
        ("- a\n- b", "- a\n  - b"),
        ("|a b|c|\n|-|-|", "|a|b c|\n|-|-|"),
        ("<img src=a>", "<img src=b>"),
        ("## B\nx", "## B\ny"),
        ("[a]\n# Other\n[a]: x", "[a]\n# Other\n[a]: y"),
    ],
)
def test_a_change(before, after):
    old, new = fingerprint(f"# A\n\n{before}"), fingerprint(f"# A\n\n{after}")
    assert old.syntax != new.syntax
    assert old.text != new.text
    assert old.signature == new.signature


def test_a_renamed_section_keeps_its_nameless_hash():
    old, new = fingerprint("# A\nalpha beta gamma"), fingerprint("### B\nalpha beta gamma", "b")
    assert old.syntax != new.syntax
    assert old.nameless == new.nameless
    assert len(old.landmarks) == 3 and has_landmarks(b"alpha beta gamma", old.landmarks)


def test_front_matter_belongs_to_the_file():
    assert fingerprint("---\na: 1\n---\n", "").syntax != fingerprint("---\na: 2\n---\n", "").syntax


def test_damage():
    conflict = "<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> other\n"
    anchors = MARKDOWN.anchors(f"# A\nfine\n# B\n{conflict}".encode())
    assert anchors.damaged
    assert [anchors.fingerprint(name).damaged for name in "ab"] == [False, True]
    assert not MARKDOWN.anchors(f"```\n{conflict}# A\n```".encode()).damaged
    assert MARKDOWN.anchors(b"```\nhalf typed\n# A\n").damaged
    with pytest.raises(UnreadableError, match="nested too deeply"):
        MARKDOWN.analyze(b">" * 10_000 + b" a")


def test_stray_bytes_are_hashed_but_never_shown():
    assert MARKDOWN.analyze(b"# caf\xe9\n").definitions[0].signature == "caf?"
    old, new = (MARKDOWN.anchors(text).fingerprint("") for text in (b"caf\xe9", b"caf\xe8"))
    assert old.syntax != new.syntax


def test_golden_fingerprint():
    """Receipts hold these. If one changes, the scheme needs a new version."""
    assert fingerprint(PAGE, "")[:3] == (
        "markdown/1",
        "73139cf19da81af17329",
        "49e2de4489c2b3fa1ef1",
    )
