"""The passages of docs and comments that bear on some code."""

from typing import Literal

from truemap_graph.documents.plain import PlainPart


class DocPassage(PlainPart):
    """A paragraph, list item or table row that names a changed definition. It may still be true."""

    path: str
    line: int
    text: str
    """On one line, and cut to the part around the name."""
    refs: tuple[str, ...]
    """The changed or removed definitions that it names."""


class SourceNote(PlainPart):
    """What a comment, a design page or a file of instructions for coding agents says of some code.

    No one has reviewed it as a note.
    """

    kind: Literal["invariant", "safety", "decision", "architecture", "instructions"]
    text: str
    path: str
    line: int
    ref: str
    """The code that it governs."""
