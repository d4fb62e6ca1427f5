"""Code actions for a line of code, or for a note's or patch's file."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from truemap.features.code.locate import ref_around
from truemap.features.code.source_notes import comment_at
from truemap.features.editor.locations import place_of
from truemap.features.editor.note_files import document_id
from truemap.features.editor.orphans import successors_in
from truemap.features.notes.guarded_notes import notes_guarded_by
from truemap.features.notes.notebook import Notebook, needs_review, notebook_of
from truemap.features.review.shown_versions import version_of
from truemap.features.review.successors import successors_of
from truemap.features.suggestions.listing import candidates_at
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.advice import Successor
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.notes import Patch
from truemap_graph.notes.advisories import shown_state
from truemap_graph.refs import Ref
from truemap_graph.reports.guards import (
    can_run_guards,
    current_guards,
    has_lost_only_guards,
    lost_guards,
)
from truemap_graph.reports.wording import shorten
from truemap_graph.store.committed.layout import NOTES, PATCHES

_PROPOSE = "Propose graph patch:"
_ON_SUGGESTIONS = {"accept": "Accept", "edit": "Edit", "dismiss": "Dismiss"}


class CodeAction(NamedTuple):
    title: str
    operation: Literal[
        "propose", "accept", "reject", "showChanges", "showContext", "settleSuggestion", "runGuards"
    ]
    arguments: dict[str, Any]
    is_fix: bool = False
    """Whether it deals with something that awaits attention."""

    def as_dialogue(self) -> "CodeAction":
        """The action for an editor that asks questions, where revising or retiring a note is
        finished at once and leaves no patch."""
        if self.arguments.get("action") not in ("revise", "retire"):
            return self
        words = self.title.removeprefix(f"{_PROPOSE} ")
        return self._replace(title=words[0].upper() + words[1:])


def code_actions_at(snapshot: Snapshot, path: str, line: int) -> list[CodeAction]:
    """The code actions for a line, with quick fixes first."""
    notebook = notebook_of(snapshot)
    if patch := notebook.ledger.pending.get(document_id(path, PATCHES)):
        found = [*_for_patch(notebook, patch)]
        if (note := notebook.ledger.notes.get(patch.note)) and _has_changes(notebook.view(note)):
            found.append(_show_changes(notebook.view(note)))
    elif note := notebook.ledger.notes.get(document_id(path, NOTES)):
        found = [_tie(notebook, each) for each in successors_of(snapshot, note)[:1]]
        found += _for_note(notebook, notebook.view(note))
    elif notebook.files.exists(path):
        found = [*_for_code(snapshot, notebook, path, line)]
    else:
        found = []
    # A note with several anchors may be reached through more than one.
    distinct = {(action.title, repr(action.arguments)): action for action in found}
    return sorted(distinct.values(), key=lambda action: not action.is_fix)


def _for_code(snapshot: Snapshot, notebook: Notebook, path: str, line: int) -> Iterator[CodeAction]:
    ref = ref_around(notebook.files, path, line)
    name = ref.name or path
    offers = successors_in(snapshot, path)
    here = [each for each in offers if notebook.code.ref(each.ref).contains(ref)]
    yield from (_tie(notebook, each) for each in here)
    for each in here:
        yield from _for_note(notebook, notebook.view(notebook.note(each.note)))
    for note in notebook.governing(ref):
        if needs_review(note) or not note.inherited_from:
            yield from _for_note(notebook, note)
    for note in notebook.within(Ref(path)):
        if all(each.note != note.id for each in offers):
            yield from _for_orphan(notebook, note, ref)
    for guarded in map(notebook.view, notes_guarded_by(notebook, ref)):
        if any(each.state != "fresh" or each.moved_to for each in guarded.guard_verdicts):
            yield from _for_note(notebook, guarded)
    yield from _for_missing(notebook, path)
    for patch in notebook.ledger.pending.values():
        anchors = patch.content.anchors if patch.content and patch.action == "add" else ()
        if str(ref) in anchors:
            yield from _for_patch(notebook, patch)
    if comment_at(notebook.files, path, line):
        yield CodeAction(
            f"{_PROPOSE} turn this comment into a note", "propose", {"comment_line": line}
        )
    for claim in candidates_at(snapshot, path, line):
        for action, verb in _ON_SUGGESTIONS.items():
            choice = {"suggestion": claim.id, "action": action, "comment_line": line}
            title = f"{verb} suggestion: {_named(claim.kind, claim.text)}"
            yield CodeAction(title, "settleSuggestion", choice)
    for kind, noun in (("invariant", "an invariant"), ("summary", "a summary")):
        fields = {"anchors": [str(ref)], "kind": kind}
        yield CodeAction(f"{_PROPOSE} add {noun} to {name}", "propose", fields)
    yield CodeAction(f"Context packet for this: {name}", "showContext", {"focus": [str(ref)]})


def _for_note(notebook: Notebook, note: NoteView) -> Iterator[CodeAction]:
    name, is_due = _named(note.kind, note.text), needs_review(note)
    for patch in notebook.ledger.pending.values():
        if patch.note == note.id:
            yield from _for_patch(notebook, patch)
    if _has_changes(note):
        yield _show_changes(note)
    yield from _for_guards(note)
    actions = {"orphaned": ["retire"], "unknown": ["retire"]}.get(
        note.freshness, ["confirm", "revise", "retire"] if is_due else ["revise", "retire"]
    )
    if "confirm" in actions:
        title = f"Still true: {name}"
        if shown_state(note) == "moved":
            moved = ", ".join(each.moved_to for each in note.anchors if each.moved_to)
            title = f"Move {name} to {moved}" if moved else f"Follow the moved guard of {name}"
        shown = str(version_of(notebook, notebook.ledger.notes[note.id]))
        fields = {"action": "confirm", "notes": [note.id], "accept": True, "shown": shown}
        yield CodeAction(title, "propose", fields, is_fix=True)
    for action in actions:
        fields = {"action": action, "notes": [note.id]}
        is_fix = is_due and note.freshness != "unknown" and not has_lost_only_guards(note)
        yield CodeAction(f"{_PROPOSE} {action} {name}", "propose", fields, is_fix)


def _for_guards(note: NoteView) -> Iterator[CodeAction]:
    name, is_lost = _named(note.kind, note.text), has_lost_only_guards(note)
    revise = {"action": "revise", "notes": [note.id]}
    if can_run_guards(note):
        is_pending = note.freshness == "guarded"
        yield CodeAction(f"Run guards of {name}", "runGuards", {"notes": [note.id]}, is_pending)
    if is_lost or (note.kind == "invariant" and note.freshness not in ("orphaned", "unknown")):
        title = f"{_PROPOSE} choose a guard for {name}"
        yield CodeAction(title, "propose", {**revise, "choose_guard": True}, is_lost)
    if is_lost:
        kept = [ref for ref in current_guards(note) if ref not in lost_guards(note)]
        title = f"{_PROPOSE} drop the lost guard of {name}"
        yield CodeAction(title, "propose", {**revise, "guards": kept}, is_fix=True)


def _tie(notebook: Notebook, successor: Successor) -> CodeAction:
    note, place = notebook.note(successor.note), notebook.code.ref(successor.ref)
    title = f"{_PROPOSE} tie {_named(note.kind, note.text)} to {place.name or place}"
    fields = {"action": "revise", "notes": [note.id], "anchors": list(successor.anchors)}
    return CodeAction(title, "propose", fields, is_fix=True)


def _for_orphan(notebook: Notebook, note: NoteView, here: Ref) -> Iterator[CodeAction]:
    """A note whose code has no successor is dealt with at the class or file that held the code."""
    lost = (notebook.code.ref(each.ref) for each in note.anchors if each.state == "orphaned")
    if any(place_of(notebook.files, gone) == place_of(notebook.files, here) for gone in lost):
        yield from _for_note(notebook, note)


def _for_missing(notebook: Notebook, path: str) -> Iterator[CodeAction]:
    for id in notebook.ledger.notes_without_files():
        anchors = notebook.ledger.standing(id)[0].anchors
        is_broken = any(document_id(each.path, NOTES) == id for each in notebook.invalid)
        if not is_broken and any(notebook.code.ref(each.ref).path == path for each in anchors):
            title = f"{_PROPOSE} retire note {id}, whose file is gone"
            yield CodeAction(title, "propose", {"action": "retire", "notes": [id]}, is_fix=True)


def _for_patch(notebook: Notebook, patch: Patch) -> Iterator[CodeAction]:
    about = patch.content or notebook.ledger.notes.get(patch.note)
    what = f"{patch.action} {_named(about.kind, about.text) if about else patch.note}"
    fields = {"patches": [patch.id], "shown": str(version_of(notebook, patch))}
    yield CodeAction(f"Accept patch: {what}", "accept", fields, is_fix=True)
    yield CodeAction(f"Reject patch: {what}", "reject", {"patches": [patch.id]}, is_fix=True)


def _has_changes(note: NoteView) -> bool:
    watched = (*note.anchors, *note.guard_verdicts)
    return any(each.state in ("stale", "orphaned") or each.causes for each in watched)


def _show_changes(note: NoteView) -> CodeAction:
    title = f"Show what changed since the review of {_named(note.kind, note.text)}"
    return CodeAction(title, "showChanges", {"notes": [note.id]}, is_fix=True)


def _named(kind: str, text: str) -> str:
    return f'{kind} "{shorten(text, 40)}"' if text else f"{kind} with no text yet"
