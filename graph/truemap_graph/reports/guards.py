"""What every face says of a note's guards."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truemap_graph.documents.explanation import NoteView

_MOST_NAMED = 3


def verify_command(notes: Iterable[str]) -> str:
    """The one command that runs the guards of some notes, given their ids."""
    return " ".join(["truemap verify", *dict.fromkeys(notes)])


def current_guards(note: "NoteView") -> list[str]:
    """The refs of a note's guards. One that moved is given where it is now."""
    now_at = {each.ref: each.current_ref for each in note.guard_verdicts}
    return [now_at.get(ref, ref) for ref in note.guards]


def lost_guards(note: "NoteView") -> list[str]:
    return [each.ref for each in note.guard_verdicts if each.state == "orphaned"]


def can_run_guards(note: "NoteView") -> bool:
    """Whether a note was reviewed with a guard that still exists."""
    return note.freshness != "unreviewed" and len(note.guards) > len(lost_guards(note))


def has_lost_only_guards(note: "NoteView") -> bool:
    """Whether a note is orphaned though its code is there. It then needs another guard."""
    return bool(lost_guards(note)) and all(each.state != "orphaned" for each in note.anchors)


def named_guards(note: "NoteView") -> list[tuple[str, str]]:
    """The first few guards, each with a remark such as " (gone)" if it needs a look."""
    remarks = {"stale": " (changed)", "orphaned": " (gone)", "unknown": " (not checked)"}
    states = {each.current_ref: remarks.get(each.state, "") for each in note.guard_verdicts}
    named = [(ref, states.get(ref, "")) for ref in current_guards(note)[:_MOST_NAMED]]
    if more := len(note.guards[_MOST_NAMED:]):
        named[-1] = (named[-1][0], f"{named[-1][1]} and {more} more")
    return named


def describe_guards(note: "NoteView") -> str:
    """Such as "guarded by tests/test_pool.py::test_lends". Empty for a note that has no guard."""
    named = ", ".join(ref + remark for ref, remark in named_guards(note))
    return f"guarded by {named}" if named else ""
