"""What `check` and an editor's diagnostics report."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from truemap_graph.documents.base import Document, Part
from truemap_graph.documents.passages import DocPassage
from truemap_graph.documents.vouched import VouchedNote

Code = Literal[
    "stale-note",
    "orphaned-note",
    "unreviewed-note",
    "unverifiable-note",
    "invalid-note",
    "broken-rule",
    "moved-anchor",
    "dependency-changed",
    "stale-comment",
    "dead-reference",
    "missing-note",
    "unverifiable-rule",
    "types-changed",
    "broken-note",
    "guard-pending",
    "out-of-sync",
    "stale-doc",
]
Severity = Literal["error", "warning"]
TestOutcome = Literal["passed", "failed", "not-run"]

MEANINGS: dict[Code, str] = {
    "stale-note": "The code under a note changed since it was reviewed.",
    "orphaned-note": "The code under a note is gone.",
    "unreviewed-note": "A note was written or edited by hand.",
    "unverifiable-note": "The code under a note cannot be read or parsed.",
    "invalid-note": "A file in .truemap/ is not the document that it should be.",
    "broken-rule": "An import breaks a rule note.",
    "moved-anchor": "The code under a note was renamed or moved.",
    "dependency-changed": "Something that the code under a note relies on has changed.",
    "stale-comment": "A comment no longer matches its code.",
    "dead-reference": "A page names a path, link or symbol that does not exist.",
    "missing-note": "A note's file was deleted or moved, and no review retired the note.",
    "unverifiable-rule": "A file that cannot be read or parsed may hide an import from a rule.",
    "types-changed": "Only the type annotations under a note changed, and nothing reads them.",
    "broken-note": "A test that guards a note failed.",
    "guard-pending": "The code under a note changed, and the note's guards have not been run.",
    "out-of-sync": 'One side of a "keep in sync" comment changed, and the other did not.',
    "stale-doc": "Documentation gives a value, keyword or command that the code has dropped.",
}

HOW_TO_FIX: dict[Code, str] = {
    "invalid-note": "Correct the line that the message names, or restore the file from git.",
    "unverifiable-note": "Make the code readable, as the message says, or retire the note.",
    "broken-note": "Fix the code. If the note no longer holds, revise or retire it.",
    "guard-pending": "Run `truemap verify --accept`, or pass `--test-results` to `truemap check`.",
    "broken-rule": "Remove the import. If the rule no longer holds, revise or retire its note.",
    "unverifiable-rule": "Correct the file that the message names. To exempt it instead, list "
    "its path under `[[ignore]]` in .truemap/config.toml.",
    "stale-comment": "Update or remove the comment.",
    "out-of-sync": "Change the other side too. If it needs no change, ignore this finding.",
    "stale-doc": "Correct the documentation, or undo the change to the code.",
    "dead-reference": "Correct or remove the reference.",
}
"""A code that is missing here is fixed by reviewing its note."""

ADVISORY: frozenset[Code] = frozenset(
    {
        "moved-anchor",
        "dependency-changed",
        "types-changed",
        "stale-comment",
        "dead-reference",
        "out-of-sync",
        "stale-doc",
    }
)

SETTLED_BY_GUARDS: frozenset[Code] = frozenset(
    {"stale-note", "dependency-changed", "types-changed"}
)
"""Under a guarded note these become `guard-pending`, and keep their severity."""

AFTER_A_CHANGE: frozenset[Code] = frozenset(
    {"stale-note", "orphaned-note", "guard-pending", "dependency-changed"}
)
"""These say that code changed under a note, which may therefore be false."""

ON_IMPORTS: frozenset[Code] = frozenset({"broken-rule", "unverifiable-rule"})
"""These name a rule note, but are fixed by changing the code, and not by a review."""

ON_PROSE: tuple[Code, ...] = ("dead-reference", "stale-comment", "stale-doc", "out-of-sync")
"""These are about docs and comments. Where roots nest, only the outermost reports them."""

HAS_QUICK_FIX: tuple[Code, ...] = ("dead-reference", "stale-comment", "stale-doc")
"""For these, an editor offers to replace the finding's range with its `suggestion`."""


class RelatedLine(Part):
    """Another place that a finding points at, such as the import that changed."""

    path: str
    line: int
    message: str


class Finding(Part):
    """One thing that is no longer true. Errors fail `check`; warnings fail it with `--strict`."""

    code: Code
    severity: Severity
    path: str
    line: int
    start: int = 0
    end: int = 0
    """With `start`, UTF-8 byte columns in the line. Both are 0 for the whole line."""
    diff: SkipJsonSchema[str] = Field(default="", exclude=True)
    """A few of the lines that changed since the note's review. Only the first ten have it, and only
    as text: it depends on the history and cache at hand, while JSON is the same in each clone."""
    message: str
    note: str = ""
    note_path: str = ""
    ref: str = ""
    """The anchor or name concerned."""
    suggestion: str = ""
    """What `ref` should now be, where that is known. For an orphan it is only the likeliest."""
    related: tuple[RelatedLine, ...] = ()


class GuardOutcome(Part):
    ref: str
    outcome: TestOutcome
    message: str = ""
    """The failure, or why the test counts as not run."""


class NoteOutcome(Part):
    """The outcome of one note's guards. The note passed only if they all did."""

    id: str
    outcome: TestOutcome
    text: str
    guards: tuple[GuardOutcome, ...]


class CheckReport(Document):
    findings: tuple[Finding, ...] = ()
    notes: int = 0
    """How many notes were checked."""
    older: int = 0
    """How many findings `--since` left out."""
    incomplete: bool = False
    """Whether advisory findings may be missing, because a partial clone lacks some history."""
    reviews: tuple[VouchedNote, ...] = ()
    """What a person should read, though it fails nothing."""
    passages: tuple[DocPassage, ...] = ()
    """From `check --since`: where the docs name a changed definition. These are not findings."""
    more_passages: int = 0
    """How many more were found than are listed."""
    guards: tuple[NoteOutcome, ...] = ()
    """What the test results say of each guarded note, if any were given."""
    warnings: tuple[str, ...] = ()


def severity_of(code: Code) -> Severity:
    return "warning" if code in ADVISORY else "error"
