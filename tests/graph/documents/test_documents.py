import importlib
import pkgutil
import tomllib

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from truemap_graph import documents
from truemap_graph.documents.base import Document
from truemap_graph.documents.freshness import AnchorFreshness, Freshness
from truemap_graph.documents.graph import Domain, Edge, Node, Snapshot
from truemap_graph.documents.notes import AnchorRecord, Note, NoteContent, Patch, Receipt
from truemap_graph.documents.packet import Excerpt, Packet, PacketSymbol, Query
from truemap_graph.documents.plain import PlainDocument
from truemap_graph.documents.status import FileIssue, Status
from truemap_graph.documents.summary import Summary
from truemap_graph.notes.text_formats import (
    format_note,
    format_patch,
    format_toml,
    parse_note,
    parse_patch,
    parse_receipt,
)

DOMAIN = Domain(id="d", ref="./", name="root", kind="folder", source="folder")
NODE = Node(id="a", ref="a.py", kind="file", domain="d", source_hash="h")
EDGE = Edge(source="a", kind="imports", target="a", how="import")
SUMMARY = Summary(node="a", ref="a.py", source_hash="h", public_names=("f",))
NOTE = Note(id="n1", kind="invariant", anchors=("a.py::f",), text="Never 空.")
RECEIPT = Receipt(
    id="r1",
    note="n1",
    patch="p1",
    action="add",
    verdict="accepted",
    reviewer="A",
    via="cli",
    reviewed_at="2026-01-01T00:00:00Z",
    anchors=(AnchorRecord(ref="a.py::f", watch="code", scheme="python/1", syntax="s"),),
)
SYMBOL = PacketSymbol(
    ref="a.py::f",
    path="a.py",
    kind="function",
    line=1,
    end_line=2,
    excerpts=(Excerpt(line=1, end_line=1, text="def f():"),),
)
SAMPLES = [
    Query(task="Fix 空", budget=500, focus=("a.py",), purpose="review"),
    Packet(budget=500, tokens=3, symbols=(SYMBOL,), summaries=(SUMMARY,), markdown="# Context\n"),
    DOMAIN,
    NODE,
    EDGE,
    SUMMARY,
    NOTE,
    RECEIPT,
    Snapshot(domains=(DOMAIN,), nodes=(NODE,), edges=(EDGE,), summaries=(SUMMARY,)),
    Patch(id="p1", action="add", note="n1", content=NOTE.content, seen={"a.py::f": "s-t"}),
    Freshness(note="n1", state="stale", anchors=(AnchorFreshness(ref="a.py", state="stale"),)),
    Status(state="ready", root="/r", skipped=(FileIssue(path="a", reason="sealed"),)),
]


@pytest.mark.parametrize("document", SAMPLES, ids=lambda each: type(each).__name__)
def test_a_document_survives_messagepack(document):
    assert type(document).unpack(document.pack()) == document
    assert msgpack.unpackb(document.pack())["schema_version"] == 1


def test_every_document_refuses_a_later_version():
    for module in pkgutil.iter_modules(documents.__path__):
        importlib.import_module(f"{documents.__name__}.{module.name}")
    for model in (*Document.__subclasses__(), *PlainDocument.__subclasses__()):
        with pytest.raises(ValidationError, match="schema_version"):
            model.unpack(msgpack.packb({"schema_version": 2}))


def test_defaults_are_not_written():
    assert set(msgpack.unpackb(NOTE.pack())) == {"schema_version", "id", "kind", "anchors", "text"}


@pytest.mark.parametrize(
    ("parts", "complaint"),
    [
        ({"domains": ()}, "no owning domain"),
        ({"edges": (EDGE.model_copy(update={"target": "gone"}),)}, "missing node"),
        ({"edges": (EDGE.model_copy(update={"kind": "likes"}),)}, "no profile"),
        ({"summaries": (SUMMARY.model_copy(update={"node": "gone"}),)}, "missing node"),
        ({"nodes": ({**NODE.model_dump(), "source_hash": ""},)}, "source_hash"),
    ],
)
def test_a_snapshot_refuses_loose_ends(parts, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Snapshot(**{"domains": (DOMAIN,), "nodes": (NODE,), **parts})


AWKWARD = st.lists(
    st.sampled_from(
        [
            "+++",
            '"""',
            "'''",
            "\ntext = '''\n",
            "\\",
            "\n",
            "\r\n",
            " ",
            "\t",
            "\x1b",
            "\f",
            "\u2028",
            "é",
            "#",
        ]
    )
    | st.text(max_size=3),
    max_size=12,
).map("".join)


@given(AWKWARD)
def test_any_text_survives_the_committed_formats(text):
    content = NoteContent(kind="decision", anchors=("a b#c.py::f",), text=f"{text}.{text}")
    note = Note(id="n1", **content.model_dump())
    patch = Patch(id="p1", action="add", note="n1", content=content, reason=text, via="lsp")
    receipt = Receipt(**{**RECEIPT.model_dump(), "reason": text})
    assert parse_note("n1", format_note(note)) == note
    for changes in ({}, {"via": "mcp"}, {"action": "revise", "base": "0", "seen": {"a.py": "1-2"}}):
        other = patch.model_copy(update=changes)
        assert parse_patch("p1", format_patch(other)) == other
    assert tomllib.loads(format_patch(patch))
    assert parse_receipt("r1", format_toml(receipt)) == receipt
