"""The claims that a repository already makes, offered as notes."""

from typing import Literal

from truemap_graph.documents.advice import AlarmRate
from truemap_graph.documents.base import Document, Part
from truemap_graph.documents.notes import Id, NoteKind

DEFAULT_LIMIT = 20

Origin = Literal["comment", "docs", "test", "imports"]


class Suggestion(Part):
    """A note that is ready to accept. No one has reviewed it."""

    id: str
    """It stays the same when the words move or are wrapped differently."""
    words: str
    """What the id is a hash of: the sentence that makes the claim, without case or punctuation."""
    text: str
    kind: NoteKind
    anchors: tuple[str, ...]
    rule: Literal["forbid"] | None = None
    origin: Origin
    source: str
    """`PATH:LINE` of the words. For a rule, that of an import in the allowed direction."""
    guards: tuple[str, ...] = ()
    """Tests that may check it. Accepting adds one unasked only if the suggestion came from it."""
    stakes: tuple[str, ...] = ()
    """What raised its rank, a phrase for each."""
    alarm_rates: tuple[AlarmRate, ...] = ()
    """One for each anchor with enough history. A rule has none: only an import can fail it."""

    @property
    def own_guards(self) -> tuple[str, ...]:
        """The test that it came from, if any."""
        return self.guards[: self.origin == "test"]

    @property
    def possible_guards(self) -> tuple[str, ...]:
        return self.guards[len(self.own_guards) :]


class SuggestionReport(Document):
    """Suggestions, those with most at stake first."""

    suggestions: tuple[Suggestion, ...] = ()
    has_more: bool = False
    """Whether the limit left some out."""
    warnings: tuple[str, ...] = ()


class SettledSuggestion(Document):
    """Keeps a suggestion that was accepted or dismissed from coming back.

    It does not say who decided, and its file is named after the decision, so two branches that
    settle one suggestion always merge.
    """

    id: Id
    decision: Literal["accepted", "dismissed"]
    words: str
    """The suggestion's `words`, for someone who reads this in a diff."""
