"""Documents for `explain` and `note`: notes, neighbours, call paths and history."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from truemap_graph.documents.advice import AnchorAdvice, GuardAdvice, StaleCommit, Successor
from truemap_graph.documents.base import Document, Part
from truemap_graph.documents.diffs import CodeDiff
from truemap_graph.documents.freshness import AnchorFreshness, State
from truemap_graph.documents.impact import Impact, ReachingTest
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.notes import NoteKind, Patch, Receipt, Watch
from truemap_graph.documents.owners import Owner
from truemap_graph.documents.passages import SourceNote
from truemap_graph.documents.summary import Summary


class NoteView(Part):
    """A note with its verdict and the review that it rests on."""

    id: str
    kind: NoteKind
    diff: str = ""
    """From `explain` and `hook`, a few of the lines that changed since its review, if it is among
    the first ten of its list that may be false."""
    text: str
    freshness: State
    path: str
    watch: Watch
    anchors: tuple[AnchorFreshness, ...]
    evidence: tuple[str, ...] = ()
    rule: str | None = None
    rule_finding: SkipJsonSchema[str] = Field(default="", exclude=True)
    """`broken-rule` or `unverifiable-rule`, if the imports that were read gave that finding."""
    relation: str = ""
    confidence: float | None = None
    topic: str = ""
    role: str = ""
    taken_by: str = ""
    origin: str = ""
    guards: tuple[str, ...] = ()
    guard_verdicts: tuple[AnchorFreshness, ...] = ()
    """Whether each guard is as it was reviewed."""
    inherited_from: str = ""
    """The enclosing class, file or folder that the note is on, if not on the node itself."""
    reviewer: str = ""
    reviewed_at: str = ""
    reason: str = ""


class Neighbour(Part):
    """The other end of an edge."""

    ref: str
    path: str
    line: int
    """The line of the reference, in the file that makes it. For an override, or an interface that
    is satisfied without being named, the line of the neighbour's definition."""
    how: str
    via: str = ""
    """For a call that may be dispatched here, the declared method that it names."""
    lines: tuple[int, ...] = ()
    """The line of each call, if there are several. Only a function's first 50 callers have it."""


class FlowEdge(Part):
    """A dataflow edge that a parser found or a `link` note states."""

    source: str
    kind: str
    target: str
    how: str
    """`library`, `convention`, `declaration`, `sql`, or `note:ID`."""
    path: str
    line: int = 1
    """With `path`, where it is written."""
    incoming: bool = False
    """Whether it starts outside the node that is explained."""
    freshness: State = "fresh"
    advisory: str = ""
    """Of a fresh note: `dependency-changed` or `types-changed`."""


StepKind = Literal[
    "calls", "uses", "dispatches", "requests", "handled-by", "contains", "inside", ""
]
EndKind = Literal["unresolved-call", "no-known-call", "no-known-caller"]


class PathStep(Part):
    """One node on a path, read like a frame of a stack trace."""

    ref: str
    path: str
    """Empty for a route or another resource."""
    line: int
    """Where it calls, uses or requests the next step. Otherwise, where it is defined."""
    kind: StepKind
    """How it leads to the next step. Empty for the last. `uses` only names it, as with a callback.
    `dispatches` leads from a declared method to one that may run in its place."""


class PathEnd(Part):
    """A place where the known edges end, when there is no path."""

    ref: str
    path: str
    line: int
    kind: EndKind
    """The start reaches the first two kinds. Code with `no-known-caller` leads to the goal."""
    may_call: str = ""
    """For an unresolved call, the code of that name, which leads to the goal."""


class CallPath(Document):
    """The shortest known path from some code to other code."""

    ref: str
    to: str
    path: tuple[PathStep, ...] = ()
    """With both ends. Empty if none is known, though dynamic calls may still make one."""
    ends: tuple[PathEnd, ...] = ()
    """Without a path, some of the places where the known edges end."""
    reached: int = 0
    """Without a path, how many definitions the start is known to reach."""
    has_reverse_path: bool = False
    """Without a path, whether one leads the other way."""
    warnings: tuple[str, ...] = ()


class PastChange(Part):
    """A commit that changed some code, and not only its formatting, comments or place."""

    commit: str
    date: str
    author: str
    subject: str
    ref: str
    """Where the code was after that commit."""


class Partner(Part):
    """A file that was changed in `commits` `out_of` the latest that changed some code."""

    path: str
    commits: int
    out_of: int


class Explanation(Document):
    ref: str
    id: str
    kind: str
    path: str
    line: int = 1
    end_line: int = 1
    source_hash: str
    domain: str
    domain_ref: str
    domain_kind: str
    purpose: str = ""
    summary: Summary | None = None
    """Of the domain or file, or of the file that holds the name."""
    owners: tuple[Owner, ...] = ()
    notes: tuple[NoteView, ...] = ()
    """Those that govern it, nearest first."""
    notes_within: tuple[NoteView, ...] = ()
    relied_on_by: tuple[NoteView, ...] = ()
    """The notes on other code that watch this as a dependency, direct users first. At most 50."""
    relied_on_by_count: int = 0
    """How many such notes there are in all."""
    guard_of: tuple[NoteView, ...] = ()
    """For a test, its set-up or its helper, the notes that it guards. At most 50."""
    source_notes: tuple[SourceNote, ...] = ()
    memories: tuple[MemoryView, ...] = ()
    """For a reader with a role, what that role remembers of it. They are private. At most 10."""
    callers: tuple[Neighbour, ...] = ()
    callees: tuple[Neighbour, ...] = ()
    users: tuple[Neighbour, ...] = ()
    """Code that names it without calling it."""
    exporters: tuple[Neighbour, ...] = ()
    """Files that offer it again as their own."""
    bases: tuple[Neighbour, ...] = ()
    subtypes: tuple[Neighbour, ...] = ()
    overrides: tuple[Neighbour, ...] = ()
    """The methods of bases, interfaces, traits and protocols that it overrides or implements."""
    overridden_by: tuple[Neighbour, ...] = ()
    """The methods that a call to it may run instead."""
    imports: tuple[Neighbour, ...] = ()
    importers: tuple[Neighbour, ...] = ()
    requires: tuple[Neighbour, ...] = ()
    """The domains that its manifests declare as dependencies."""
    required_by: tuple[Neighbour, ...] = ()
    left_out: dict[str, int] = Field(default_factory=dict)
    """By the key of each list of neighbours that a limit cut short, how many it lacks."""
    flows: tuple[FlowEdge, ...] = ()
    impact: Impact | None = None
    tests: tuple[ReachingTest, ...] = ()
    history: tuple[PastChange, ...] = ()
    """For a file or definition, the latest commits that changed it, newest first."""
    changes_with: tuple[Partner, ...] = ()
    warnings: tuple[str, ...] = ()


class NoteReport(Document):
    """The notes, pending patches and receipts that an operation listed or made."""

    notes: tuple[NoteView, ...] = ()
    patches: tuple[Patch, ...] = ()
    receipts: tuple[Receipt, ...] = ()
    diffs: tuple[CodeDiff, ...] = ()
    """How the code under the notes changed since their reviews, where notes are shown in full."""
    successors: tuple[Successor, ...] = ()
    """Beside `diffs`, the likely successors of the code that orphaned notes lost."""
    stale_commits: tuple[StaleCommit, ...] = ()
    """Beside `diffs`, the latest commits that made notes stale, newest first."""
    anchor_advice: tuple[AnchorAdvice, ...] = ()
    """For a proposal that sets anchors, how often they would have alarmed in recent history."""
    guard_advice: tuple[GuardAdvice, ...] = ()
    """For a proposal, the tests that could guard its note, or the guards that seem not to."""
    missing: tuple[str, ...] = ()
    """In a listing, the ids of notes whose file is gone though no review retired them."""
    warnings: tuple[str, ...] = ()


class PruneReport(Document):
    """The ids of what `review prune` deleted."""

    notes: tuple[str, ...] = ()
    receipts: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
