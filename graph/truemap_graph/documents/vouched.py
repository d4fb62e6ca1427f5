"""The notes that a change itself vouched for."""

from typing import Literal

from truemap_graph.documents.plain import PlainPart

VouchedAction = Literal["confirm", "revise", "retire", "guard-passed", "ignore"]
"""`ignore`: the change adds an `[[ignore]]` that hides an error on the note."""


class VouchedNote(PlainPart):
    """A note that a change reviewed, or whose changed code only a guard passed."""

    note: str
    action: VouchedAction
    kind: str = "note"
    text: str
    reason: str = ""
    reviewer: str = ""
    """With `reason`, that of the change's last review of the note."""
    by_guards: bool = False
    """Whether a test confirmed it, in a run that `reviewer` started."""
    details: tuple[str, ...] = ()
    """Sentences on what else a reader should know, such as a lost guard or an earlier review."""
    diff: str = ""
    """What was vouched for, as unified diffs of bounded size. Remarks start with a backslash."""
    path: str
    line: int = 1
