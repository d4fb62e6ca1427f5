"""The review queue: notes, memories and shares that await a person's decision."""

from typing import Literal

from truemap_graph.documents.base import Part
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.memory import MemoryPatch, StepReceipt
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.sharing import Share, SharedNote

ItemKind = Literal["patch", "note", "memory", "share"]


class QuotedCode(Part):
    """The code at an anchor as it is now, with secrets masked."""

    ref: str
    line: int = 1
    text: str = ""
    omitted_lines: int = 0
    """How many more lines follow the text."""
    problem: str = ""
    """Why there is no text."""


class QueueItem(Part):
    """One decision to make."""

    kind: ItemKind
    """A `patch` to a note, a `note` that is not plainly fresh, a `memory` patch or a `share`."""
    id: str
    token: str = ""
    """Give it to `--shown`, and the decision is refused if the item or its code has changed."""
    code: tuple[QuotedCode, ...] = ()
    """The anchors that the decision would vouch for, unless `diffs` has them."""


class ReviewReport(NoteReport):
    """What awaits review, or what a review decided. It has every field of a `NoteReport`."""

    queue: tuple[QueueItem, ...] = ()
    """Notes and their patches, then memories, then shares, each by file and line."""
    memories: tuple[MemoryView, ...] = ()
    memory_patches: tuple[MemoryPatch, ...] = ()
    shares: tuple[Share, ...] = ()
    published: tuple[SharedNote, ...] = ()
    """The public documents that accepted shares wrote."""
    private_receipts: tuple[StepReceipt, ...] = ()
    """The receipts for memories and shares, which stay out of the repository."""
