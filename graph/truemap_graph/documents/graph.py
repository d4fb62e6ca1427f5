"""The derived graph as documents."""

from typing import Literal, Self

from pydantic import Field, model_validator

from truemap_graph.documents.base import Document
from truemap_graph.documents.freshness import State
from truemap_graph.documents.notes import NoteContent
from truemap_graph.documents.summary import Summary
from truemap_graph.profiles import ARCHITECTURE, EDGE_KINDS


class Domain(Document):
    """A part of the repository that owns its children."""

    type: Literal["domain"] = "domain"
    id: str
    ref: str
    name: str
    kind: str
    source: str
    """The manifest that declares it, or `folder`."""
    parent: str = ""
    """The id of the domain that owns it. Only the root has none."""


class Node(Document):
    """A file, a named thing in one, or a resource."""

    type: Literal["node"] = "node"
    id: str
    ref: str
    kind: str
    domain: str = Field(min_length=1)
    source_hash: str = Field(min_length=1)
    line: int = 1
    end_line: int = 1


class Edge(Document):
    """A relation between two nodes or domains, by id."""

    type: Literal["edge"] = "edge"
    source: str
    kind: str
    target: str
    how: str = Field(min_length=1)
    """How it is known."""
    line: int = 1
    """Where the source's file makes the reference."""


class GraphNote(Document, NoteContent):
    """A project note in an export. Its `anchors` say where the code is now."""

    type: Literal["note"] = "note"
    id: str
    freshness: State
    advisory: str = ""
    """Of a fresh note: `dependency-changed` or `types-changed`."""
    nodes: tuple[str, ...] = ()
    """The ids of the nodes and domains that it is on. An anchor that is gone has none."""


class Snapshot(Document):
    """The graph, or a part of it, at one moment. Every id in it names something in it."""

    profile: str = ARCHITECTURE.name
    revision: str = ""
    dirty: tuple[str, ...] = ()
    domains: tuple[Domain, ...] = ()
    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    notes: tuple[GraphNote, ...] = ()
    summaries: tuple[Summary, ...] = ()
    warnings: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _nothing_dangles(self) -> Self:
        domains = {domain.id for domain in self.domains}
        known = domains | {node.id for node in self.nodes}
        for domain in self.domains:
            if domain.parent and domain.parent not in domains:
                raise ValueError(f"domain {domain.ref} has no owning domain")
        for node in self.nodes:
            if node.domain not in domains:
                raise ValueError(f"node {node.ref} has no owning domain")
        for edge in self.edges:
            if edge.kind not in EDGE_KINDS:
                raise ValueError(f"no profile has edges of kind {edge.kind}")
            if edge.source not in known or edge.target not in known:
                raise ValueError(f"edge {edge.source} -> {edge.target} names a missing node")
        for note in self.notes:
            if not known.issuperset(note.nodes):
                raise ValueError(f"note {note.id} names a missing node")
        for summary in self.summaries:
            if summary.node not in known:
                raise ValueError(f"the summary of {summary.ref} names a missing node")
        return self
