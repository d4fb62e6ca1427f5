"""Documents for `context`: the query, and the packet of code, notes and tests it returns."""

from truemap_graph.documents.freshness import State
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.owners import Owner
from truemap_graph.documents.passages import DocPassage
from truemap_graph.documents.plain import PlainDocument, PlainPart
from truemap_graph.documents.summary import Summary
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.packets.options import DEFAULT_BUDGET, Purpose


class Query(PlainDocument):
    task: str = ""
    """May be empty for a review or an overview, or with a focus."""
    budget: int = DEFAULT_BUDGET
    focus: tuple[str, ...] = ()
    """Refs to lead with, whatever the task says."""
    purpose: Purpose = "code"
    since: str = ""
    """The change counts from the merge base with this revision, or else with the default branch."""


class Excerpt(PlainPart):
    """Consecutive lines of a file."""

    line: int
    end_line: int
    text: str


class PacketDomain(PlainPart):
    ref: str
    name: str
    kind: str


class PacketFile(PlainPart):
    path: str
    domain: PacketDomain | None = None
    purpose: str = ""
    owners: tuple[Owner, ...] = ()
    why: str = ""
    """What put it here, if not the task's words."""
    excerpts: tuple[Excerpt, ...] = ()
    """Only of what lies in none of its symbols."""
    diff: str = ""


class PacketSymbol(PlainPart):
    ref: str
    path: str
    kind: str
    line: int
    end_line: int
    why: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    diff: str = ""
    read_in_full: bool = False
    """It leads the packet, and the packet shows only part of it."""


class PacketNote(PlainPart):
    id: str
    """A note's id, or for a comment or a design page, its `path:line`."""
    kind: str
    diff: str = ""
    """A few of the lines that changed since its review. The text may then be false."""
    text: str
    freshness: State
    advisory: str = ""
    """Of a fresh note: `dependency-changed` or `types-changed`."""
    refs: tuple[str, ...]
    guards: tuple[str, ...] = ()
    relation: str = ""
    warning: str = ""
    """Why it may no longer be true."""
    shortened: bool = False
    from_source: bool = False
    """It is a comment or a passage of a design page, which no one has reviewed as a note."""


class PacketEdge(PlainPart):
    source: str
    kind: str
    target: str


class PacketTest(PlainPart):
    path: str
    tests: tuple[str, ...] = ()
    """Some in it that reach the leading symbols."""
    excerpts: tuple[Excerpt, ...] = ()


class PacketPage(PlainPart):
    """A part of the documentation."""

    ref: str
    path: str
    line: int
    end_line: int
    excerpts: tuple[Excerpt, ...] = ()


class Omission(PlainPart):
    what: str
    count: int


class Packet(PlainDocument):
    """The code, notes and tests selected for one task. Each list is best first."""

    budget: int
    tokens: int
    """The estimate for `markdown`, which names the same items as the other fields."""
    purpose: Purpose = "code"
    domains: tuple[PacketDomain, ...] = ()
    files: tuple[PacketFile, ...] = ()
    symbols: tuple[PacketSymbol, ...] = ()
    edges: tuple[PacketEdge, ...] = ()
    notes: tuple[PacketNote, ...] = ()
    """Open questions are those of kind `work`."""
    memories: tuple[MemoryView, ...] = ()
    """For a reader with a role, what that role remembers of the code. They are private."""
    reviews: tuple[VouchedNote, ...] = ()
    """For a review: the notes that the change itself confirmed, revised or retired."""
    tests: tuple[PacketTest, ...] = ()
    test_commands: tuple[str, ...] = ()
    """For a POSIX shell, from the root."""
    docs: tuple[PacketPage, ...] = ()
    passages: tuple[DocPassage, ...] = ()
    """For a review: where the docs name a changed definition."""
    summaries: tuple[Summary, ...] = ()
    omitted: tuple[Omission, ...] = ()
    warnings: tuple[str, ...] = ()
    markdown: str
