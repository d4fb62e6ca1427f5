"""Whether a note is still true of the code. Derived, never stored."""

from typing import Literal

from truemap_graph.documents.plain import PlainDocument, PlainPart

State = Literal["fresh", "stale", "orphaned", "unreviewed", "unknown", "guarded"]
"""`guarded`: the code or a dependency changed, and the note's guards can settle that."""
Change = Literal["body", "signature", "annotations", "content"]
Surrounding = Literal[
    "decorators",
    "bases",
    "condition",
    "visibility",
    "directive",
    "alteration",
    "position",
    "variables",
]
CauseKind = Literal[
    Surrounding,
    "binding",
    "imports",
    "inherited-fields",
    "other-part",
    "body",
    "test-code",
    "types",
    "dependency",
    "override",
    "evidence",
]


class Cause(PlainPart):
    """A change outside the anchored code's own logic that bears on a note."""

    kind: CauseKind
    subject: str = ""
    """The name or the ref that changed, if any."""
    path: str
    line: int
    via: tuple[str, ...] = ()
    """The dependencies that lead from the anchor to the subject."""
    was: str = ""
    now: str = ""
    """With `was`, what a name is bound to."""

    @property
    def is_dependency(self) -> bool:
        return self.kind in ("dependency", "override", "evidence")

    @property
    def is_advice(self) -> bool:
        """Whether the note stays fresh."""
        return self.is_dependency or self.kind == "types"


class AnchorFreshness(PlainPart):
    """The verdict on one anchor."""

    ref: str
    state: State
    change: Change | None = None
    moved_to: str = ""
    reason: str = ""
    """Why the code could not be checked, or why it was not followed."""
    changed_dependencies: tuple[str, ...] = ()
    causes: tuple[Cause, ...] = ()
    """Why code whose logic is as reviewed is stale; or for fresh code, what to look at."""

    @property
    def has_advice(self) -> bool:
        return bool(self.moved_to or self.causes)

    @property
    def current_ref(self) -> str:
        return self.moved_to or self.ref


class Freshness(PlainDocument):
    """The verdict on one note: the worst of its anchors'."""

    note: str
    state: State
    receipt: str = ""
    """The standing receipt that the code comes closest to."""
    anchors: tuple[AnchorFreshness, ...] = ()
    guards: tuple[AnchorFreshness, ...] = ()
