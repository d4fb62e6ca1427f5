"""The state to show for a note. Only one that `check` has nothing to say about is `fresh`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truemap_graph.documents.explanation import NoteView
    from truemap_graph.documents.freshness import AnchorFreshness, State
    from truemap_graph.documents.status import Status


def advisory_of(anchors: Iterable["AnchorFreshness"], state: "State") -> str:
    """The code of the finding that puts a fresh note in doubt, or else an empty string."""
    anchors = list(anchors)
    if state != "fresh":
        return ""
    if any(each.changed_dependencies for each in anchors):
        return "dependency-changed"
    return "types-changed" if any(each.causes for each in anchors) else ""


def shown_state(note: "NoteView") -> str:
    return state_to_show(note.freshness, (*note.anchors, *note.guard_verdicts), note.rule_finding)


def state_to_show(state: "State", watched: Sequence["AnchorFreshness"], rule_finding: str) -> str:
    """A note's freshness. In place of `fresh`, the code of a finding on its rule, its advisory, or
    `moved`, in that order."""
    if state != "fresh":
        return state
    moved = "moved" if any(each.moved_to for each in watched) else ""
    return rule_finding or advisory_of(watched, state) or moved or state


def state_without_guards(note: "NoteView") -> "State":
    """What a `guarded` note would be if it had no guard. Any other state is given as it is."""
    if note.freshness != "guarded":
        return note.freshness
    return "stale" if any(each.state == "stale" for each in note.anchors) else "fresh"


def shown_counts(status: "Status") -> Counter[str]:
    """How many notes are plainly fresh, and how many await attention for each reason."""
    fresh = sum(status.notes.values()) - sum(status.attention.values())
    return +Counter({"fresh": fresh, **status.attention})
