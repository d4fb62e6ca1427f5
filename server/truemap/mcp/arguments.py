"""What each tool takes. A model reads the fields' docstrings, so they are short."""

from typing import Literal

from pydantic import ConfigDict, Field

from truemap.features.context import DEFAULT_LIMIT
from truemap.features.memory import RECALL_BUDGET
from truemap_graph.documents.base import Part
from truemap_graph.documents.memory_view import MemoryKind, Urgency
from truemap_graph.documents.notes import Action, NoteKind, Watch
from truemap_graph.packets.options import DEFAULT_BUDGET, Purpose

LARGEST_BUDGET = 16_000
"""Agents refuse or cut a tool's result that is much longer."""


class Arguments(Part):
    model_config = ConfigDict(use_attribute_docstrings=True)


class ContextArguments(Arguments):
    task: str = ""
    """In plain words, with any names or errors."""
    budget: int = Field(default=DEFAULT_BUDGET, le=LARGEST_BUDGET)
    """In tokens."""
    focus: tuple[str, ...] = ()
    """Refs to lead with."""
    purpose: Purpose = "code"
    """`review` starts from the diff. `test` leads with tests. `overview` needs no task."""
    since: str = ""
    """The diff's base revision."""


class ExplainArguments(Arguments):
    ref: str
    """`dir/`, `a.py`, `a.py::Pool.get`, `a.py:42`, `a.md#title`, `note:ID` or a name."""
    to: str = ""
    """A ref. Gives the call path to it."""
    limit: int = Field(default=10, ge=1, le=200)


class SearchArguments(Arguments):
    text: str
    """Words or names, not a pattern."""
    paths: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    """Such as `note`, `test`, `docs`, `class`."""
    limit: int = Field(default=DEFAULT_LIMIT, ge=1, le=50)


class CheckArguments(Arguments):
    since: str = ""
    """Only what changed since this revision, such as `HEAD`."""


class ProposeArguments(Arguments):
    action: Action = "add"
    """`confirm` says that a stale note still holds."""
    note: str = ""
    """Its id."""
    evidence: tuple[str, ...] = Field(min_length=1)
    """Refs that bear it out."""
    reason: str = ""
    kind: NoteKind | None = None
    """`work` is an open task or question."""
    text: str | None = None
    """What the code does not say."""
    anchors: tuple[str, ...] | None = None
    """Narrow refs of its code."""
    guards: tuple[str, ...] | None = None
    """Tests that fail if it is false."""
    watch: Watch | None = None
    """What makes it stale."""
    rule: Literal["forbid", "layers"] | None = None
    """The first anchor imports none of the others, or none imports an earlier one."""
    relation: str | None = None
    """A link's edge."""
    topic: str | None = None


class RememberArguments(Arguments):
    text: str
    """One fact that stands alone."""
    kind: MemoryKind = "observation"
    """An observation, hunch or question is kept at once. The others await review."""
    anchors: tuple[str, ...] = ()
    """Refs of its code. `context` and `explain` then show it."""
    evidence: tuple[str, ...] = ()
    """Refs or `memory:ID`."""
    topic: str = ""
    urgency: Urgency | None = None
    """For a concern."""
    reason: str = ""


class RecallArguments(Arguments):
    task: str = ""
    budget: int = Field(default=RECALL_BUDGET, le=LARGEST_BUDGET)
    """In tokens."""
    topic: str = ""
