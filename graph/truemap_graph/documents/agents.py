"""Documents for `setup`, `completion` and `hook`: set-up files and advice on an edit."""

from typing import Literal

from truemap_graph.documents.base import Document, Part
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.findings import Finding
from truemap_graph.documents.passages import SourceNote


class EditAdvice(Document):
    """What an agent should know of an edit, or of all its edits when it is about to stop."""

    notes: tuple[NoteView, ...] = ()
    """Before the edit, the invariants on its code."""
    relied_on_by: tuple[NoteView, ...] = ()
    """Before the edit, the invariants on other code that relies on it."""
    guard_of: tuple[NoteView, ...] = ()
    """Before the edit, the notes that its code guards, as a test or as its set-up or helper."""
    source_notes: tuple[SourceNote, ...] = ()
    """Before the edit, the marked comments on its code, and instructions that the agent lacks."""
    findings: tuple[Finding, ...] = ()
    """After the edit, what is no longer true."""
    to_verify: tuple[str, ...] = ()
    """After the edit, the ids of the notes whose guards should be run."""
    test_commands: tuple[str, ...] = ()
    """At a stop, what runs the tests nearest to the change."""
    left_out: int = 0
    """How many more notes rely on the code. They were not looked at."""


class SetupFile(Part):
    path: str
    agents: tuple[str, ...]
    content: str
    """What Truemap needs in the file, which may hold more."""
    state: Literal["missing", "present", "written", "removed"]
    """`missing` also stands for a part that needs repair."""


class AgentSetup(Document):
    """The files that connect coding agents to Truemap."""

    files: tuple[SetupFile, ...] = ()
    steps: tuple[str, ...] = ()
    """What is left for the user to do."""
    warnings: tuple[str, ...] = ()


class CompletionScript(Document):
    """A script that completes Truemap's commands in a shell."""

    shell: str
    script: str
