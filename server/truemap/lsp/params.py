"""The params of Truemap's own requests, and the one argument of each command."""

from typing import Any, Literal, TypeVar

from pydantic import Field
from pygls.exceptions import JsonRpcInvalidParams

from truemap.features.context import DEFAULT_LIMIT as DEFAULT_HITS
from truemap_graph.documents.base import Part
from truemap_graph.documents.notes import Action, NoteKind, Watch
from truemap_graph.documents.status import IndexRequest
from truemap_graph.documents.suggestions import DEFAULT_LIMIT
from truemap_graph.errors import FormatError
from truemap_graph.notes.text_formats import validate
from truemap_graph.packets.options import Purpose


class Params(Part):
    uri: str | None = None
    """Any file or folder of the repository meant. Needed only where several are open."""


class IndexParams(Params, IndexRequest):
    pass


class Position(Part):
    """As in LSP."""

    line: int = Field(ge=0)
    character: int = Field(default=0, ge=0)


class Argument(Params):
    interactive: bool = False
    """Whether the server opens drafts and shows outcomes and refusals, as for a code action."""


class ContextParams(Argument):
    task: str = ""
    budget: int | None = None
    focus: tuple[str, ...] = ()
    position: Position | None = None
    """In the file `uri`. The definition around it joins the focus."""
    purpose: Purpose = "code"
    since: str = ""
    """The revision that the change starts from, if not the default branch."""


class ReviewParams(Params):
    notes: tuple[str, ...] = ()
    patches: tuple[str, ...] = ()
    diffs: bool = True
    shown: dict[str, str] | None = None
    """The `shown` of earlier reports whose diffs are still open, for a server that has started
    since. If it is given, even empty, the answer has a `shown` too."""


class NoteListParams(Params):
    query: str = ""
    """Words that each must be in a note's kind, text, id or anchors, or be its state."""
    states: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class NotesArgument(Argument):
    notes: tuple[str, ...] = Field(min_length=1)


class DecisionArgument(Argument):
    patches: tuple[str, ...] = Field(min_length=1)
    reason: str = ""


class ReviewArgument(Argument):
    shown: str = ""
    """Set by code actions: a token for the note and code that the action was offered for."""


class AcceptArgument(DecisionArgument, ReviewArgument):
    pass


class ProposalArgument(ReviewArgument):
    action: Action = "add"
    notes: tuple[str, ...] = ()
    position: Position | None = None
    """In the file `uri`. The definition around it is the anchor."""
    comment_line: int | None = None
    """From 1, in the file `uri`. The marked comment there gives the kind, text and anchor."""
    reason: str = ""
    accept: bool = False
    kind: NoteKind | None = None
    anchors: tuple[str, ...] | None = None
    text: str | None = None
    watch: Watch | None = None
    evidence: tuple[str, ...] | None = None
    guards: tuple[str, ...] | None = None
    choose_guard: bool = False
    """Whether the server first asks the user which of the likeliest tests guards the note."""
    rule: str | None = None
    relation: str | None = None
    confidence: float | None = None


class ExplainParams(Params):
    ref: str
    to: str = ""
    """Another ref. The answer is then the path of calls to it."""
    limit: int | None = None
    """The most neighbours of each kind, such as callers. By default, all."""


class SearchParams(Params):
    text: str
    paths: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    limit: int = DEFAULT_HITS


class SuggestParams(Params):
    ref: str = ""
    limit: int = DEFAULT_LIMIT


class SuggestionArgument(Argument):
    suggestion: str
    """Its id."""
    action: Literal["accept", "edit", "dismiss"]
    """`edit` proposes it as a patch."""
    ref: str = ""
    """The ref that it was listed for."""
    comment_line: int | None = None
    """From 1, in the file `uri`: where a code action offered it."""


P = TypeVar("P", bound=Params)


def read_params(model: type[P], given: Any) -> P:
    if not isinstance(given, dict) and given not in (None, []):
        raise JsonRpcInvalidParams("the params must be an object")
    try:
        return validate(model, given or {})
    except FormatError as error:
        raise JsonRpcInvalidParams(str(error)) from None
