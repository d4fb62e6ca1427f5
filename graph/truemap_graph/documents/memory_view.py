"""A memory as its readers see it."""

from typing import Literal

from truemap_graph.documents.freshness import AnchorFreshness, State
from truemap_graph.documents.plain import PlainPart

MemoryKind = Literal[
    "observation", "hunch", "question", "lesson", "instruction", "concern", "action", "evidence"
]


Urgency = Literal["low", "normal", "high"]


class MemoryView(PlainPart):
    """A memory with its verdict."""

    id: str
    role: str
    profile: str
    kind: MemoryKind
    state: str
    diff: str = ""
    """Where an agent is given a stale memory, a few of the lines that changed under it."""
    text: str
    reviewed: bool
    freshness: State | None
    """`unreviewed` for an unreviewed memory, unless its code gives a worse verdict. None once it is
    dropped, retired or expired."""
    anchors: tuple[AnchorFreshness, ...] = ()
    evidence: tuple[str, ...] = ()
    topic: str = ""
    urgency: Urgency | None = None
    created_at: str
    expires_at: str = ""
