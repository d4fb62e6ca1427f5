"""Says which notes must be marked as possibly false wherever an agent reads them."""

from typing import TYPE_CHECKING

from truemap_graph.notes.advisories import shown_state

if TYPE_CHECKING:
    from truemap_graph.documents.explanation import NoteView


def is_in_doubt(note: "NoteView") -> bool:
    """Whether a note's code, or what that relies on, changed since its review."""
    return shown_state(note) in ("stale", "orphaned", "guarded", "dependency-changed")
