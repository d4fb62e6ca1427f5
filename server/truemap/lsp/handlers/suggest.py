"""`truemap/suggest`, and the command that accepts, edits or dismisses a suggestion."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from truemap.features import suggestions
from truemap.lsp.handlers.propose import change_notes, open_drafts
from truemap.lsp.params import SuggestionArgument, SuggestParams, read_params
from truemap.lsp.questions import ask_text
from truemap.lsp.session import Session
from truemap.lsp.synchronizer import Synchronizer
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.suggestions import Suggestion, SuggestionReport
from truemap_graph.errors import TruemapError


async def suggest(session: Session, given: Any) -> SuggestionReport:
    params = read_params(SuggestParams, given)
    synchronizer, _ = session.find(params.uri)
    workspace = synchronizer.root.workspace
    await synchronizer.indexed()
    return await synchronizer.answer(
        lambda: workspace.query(suggestions.suggest, params.ref, params.limit), "suggestions"
    )


async def settle_suggestion(session: Session, argument: SuggestionArgument) -> NoteReport:
    synchronizer, path = session.find(argument.uri)
    workspace, id = synchronizer.root.workspace, argument.suggestion

    def find() -> Sequence[Suggestion]:
        if argument.comment_line:
            return workspace.query(suggestions.find_in_comment, id, path, argument.comment_line)
        return workspace.query(suggestions.find_suggestions, [id], argument.ref)

    def settle() -> NoteReport:
        if argument.action == "dismiss":
            suggestions.dismiss_suggestions(workspace, find())
            return NoteReport()
        return suggestions.accept_suggestions(
            workspace, find(), via="lsp", as_patch=argument.action == "edit"
        )

    if not argument.comment_line:
        await synchronizer.indexed()
    if argument.action == "edit" and argument.interactive and session.client.asks_questions:
        [suggestion] = await synchronizer.answer(find)
        return await _edit_and_accept(synchronizer, argument, suggestion)
    report = await change_notes(synchronizer, argument, settle)
    if argument.interactive and argument.action == "edit":
        await open_drafts(synchronizer.root, report)
    return report


async def _edit_and_accept(
    synchronizer: Synchronizer, argument: SuggestionArgument, suggestion: Suggestion
) -> NoteReport:
    """A refusal brings the box back with what was typed."""
    root, title = synchronizer.root, f"New note: {suggestion.kind}"
    text, prompt = suggestion.text, f"It will be tied to {', '.join(suggestion.anchors)}."
    while typed := await ask_text(root.client, title, prompt, text):
        work = partial(
            suggestions.accept_suggestions, root.workspace, [suggestion], via="lsp", text=typed
        )
        try:
            return await change_notes(synchronizer, argument, work)
        except TruemapError as refusal:
            text, prompt = typed, f"Not saved: {refusal}."
    return NoteReport()
