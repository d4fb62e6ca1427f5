"""Finds the reader's own memories of some code, for its packets and explanations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from truemap.features.notes.notebook import notebook_of
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.errors import TruemapError
from truemap_graph.refs import Ref, folders_above

if TYPE_CHECKING:
    from truemap_graph.documents.explanation import Explanation

_MOST_MEMORIES = 10


def memories_on(snapshot: Snapshot, refs: Sequence[Ref]) -> tuple[list[MemoryView], int]:
    """The memories anchored at, in or around some refs, and how many more there are.

    Those of the first ref lead, the newest first. A reader with no role is not an agent, and its
    output may be shared, so it gets none.
    """
    if not snapshot.role:
        return [], 0
    from truemap.features.memory.access import memories_of
    from truemap_graph.notes.memory import is_alive

    code = notebook_of(snapshot).code
    with memories_of(snapshot) as memories:
        found = {
            memory.id: memory
            for ref in refs
            for id in memories.index.anchored(snapshot.role, ref.path, folders_above(ref.path))
            if (memory := memories.get(id)) and is_alive(memory)
            if any(e.contains(ref) or ref.contains(e) for e in map(code.ref, memory.anchors))
        }
        views = memories.views_with_diffs(list(found.values())[:_MOST_MEMORIES])
    return views, len(found) - len(views)


def with_memories(snapshot: Snapshot, found: "Explanation") -> "Explanation":
    """An explanation with the reader's memories of its code."""
    try:
        views, more = memories_on(snapshot, [notebook_of(snapshot).code.ref(found.ref)])
    except TruemapError as error:
        return found.model_copy(update={"warnings": (*found.warnings, unreadable_warning(error))})
    left_out = found.left_out | ({"memories": more} if more else {})
    return found.model_copy(update={"memories": tuple(views), "left_out": left_out})


def unreadable_warning(error: TruemapError) -> str:
    return f"Your memories are left out: {error}."
