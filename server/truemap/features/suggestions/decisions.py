"""Accepts and dismisses suggestions. Either way, the suggestion does not come back."""

from collections.abc import Sequence
from typing import Literal

from truemap.features.review.lock import editing_notes
from truemap.features.review.proposals import propose_notes
from truemap.features.suggestions.listing import candidates_at, is_sound, open_candidates
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.notes import Face
from truemap_graph.documents.suggestions import SettledSuggestion, Suggestion
from truemap_graph.errors import TruemapError


def find_suggestions(snapshot: Snapshot, ids: Sequence[str], ref: str = "") -> list[Suggestion]:
    """The open suggestions that have some ids, as `suggest` lists them for the same ref."""
    snapshot = snapshot.saved()
    found = {each.id: each for each in open_candidates(snapshot, ref) if each.id in ids}
    for id in ids:
        if id not in found or not is_sound(snapshot, found[id]):
            raise _not_open(snapshot, id)
    return [found[id].as_suggestion() for id in dict.fromkeys(ids)]


def find_in_comment(snapshot: Snapshot, id: str, path: str, line: int) -> list[Suggestion]:
    """The same for a suggestion that was offered on the comment at a line."""
    if found := [e.as_suggestion() for e in candidates_at(snapshot, path, line) if e.id == id]:
        return found
    raise _not_open(snapshot, id)


def accept_suggestions(
    workspace: Workspace,
    suggestions: Sequence[Suggestion],
    *,
    via: Face,
    text: str | None = None,
    guards: Sequence[str] = (),
    as_patch: bool = False,
) -> NoteReport:
    """Add a note for each, all or none. `as_patch` only proposes them, to be edited first."""
    notes = [
        {
            "kind": each.kind,
            "text": each.text if text is None else text,
            "anchors": each.anchors,
            "rule": each.rule,
            "guards": (*each.own_guards, *guards),
        }
        for each in suggestions
    ]
    reason = f"Suggested by {', '.join(dict.fromkeys(map(_source, suggestions)))}."
    settled = _settled(suggestions, "accepted")
    return propose_notes(
        workspace, notes, via=via, reason=reason, accept=not as_patch, settled=settled
    )


def dismiss_suggestions(workspace: Workspace, suggestions: Sequence[Suggestion]) -> None:
    """Dismiss all or none."""
    with editing_notes(workspace):
        workspace.project.change(_settled(suggestions, "dismissed"))


def _settled(
    suggestions: Sequence[Suggestion], decision: Literal["accepted", "dismissed"]
) -> list[SettledSuggestion]:
    return [SettledSuggestion(id=e.id, decision=decision, words=e.words) for e in suggestions]


def _source(suggestion: Suggestion) -> str:
    return "the imports" if suggestion.rule else suggestion.source.rpartition(":")[0]


def _not_open(snapshot: Snapshot, id: str) -> TruemapError:
    if id in snapshot.project.settled_suggestions():
        return TruemapError(f"suggestion {id} was accepted or dismissed already")
    return TruemapError(f"there is no suggestion {id}; run `truemap suggest` for the present ones")
