"""Proposes changes to notes. A proposal is a pending patch, and changes nothing else."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from truemap.features.code.source_notes import comment_at
from truemap.features.notes.missing_notes import missing_note_meant
from truemap.features.notes.notebook import Notebook, needs_review, notebook_of
from truemap.features.notes.selection import is_id, note_meant, notes_meant
from truemap.features.review import decisions
from truemap.features.review.brake import refuse_agent_if_braked
from truemap.features.review.exact_refs import with_exact_refs
from truemap.features.review.ids_and_times import new_id
from truemap.features.review.lock import editing_notes
from truemap.features.review.patches import new_proposal
from truemap.features.review.proposed_code import hashes_seen, keep_proposed_code
from truemap.features.review.shown_versions import ShownVersions
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.notes import Action, Face, Note, NoteContent, Patch
from truemap_graph.errors import TruemapError
from truemap_graph.notes import review
from truemap_graph.notes.lookup import place_of
from truemap_graph.notes.text_formats import validate
from truemap_graph.profiles import ARCHITECTURE

if TYPE_CHECKING:
    from truemap_graph.documents.suggestions import SettledSuggestion


def propose_notes(
    workspace: Workspace,
    notes: Sequence[Mapping[str, Any]],
    *,
    via: Face,
    reason: str = "",
    accept: bool = False,
    settled: Sequence["SettledSuggestion"] = (),
) -> NoteReport:
    """Propose new notes, all or none. Each is given as the fields of a `NoteContent`.

    Only an editor may leave the text out, to be written in the patch's file. With `accept`, the
    proposer is the reviewer too, and no patch is left pending whatever happens. `settled` records
    the suggestions that the notes come from, and is written in the same change.
    """
    refuse_agent_if_braked(workspace.snapshot(), via)
    with editing_notes(workspace):
        notebook = notebook_of(workspace.snapshot())
        outcomes = [
            workspace.query(patch_to_add, notebook, fields, via, reason) for fields in notes
        ]
        return write_proposals(workspace, notebook, outcomes, via if accept else None, settled)


def propose_comment(
    workspace: Workspace, path: str, line: int, *, via: Face, accept: bool = False
) -> NoteReport:
    """Propose the `INVARIANT:` or `SAFETY:` comment on a line as a note on the code under it."""
    comment = comment_at(workspace.snapshot().files, path, line)
    if comment is None:
        raise TruemapError(f"{path}:{line} has no INVARIANT: or SAFETY: comment")
    fields = {"kind": "invariant", "text": comment.text, "anchors": [comment.ref]}
    reason = f"From a comment in {path}."
    return propose_notes(workspace, [fields], via=via, reason=reason, accept=accept)


def propose_changes(
    workspace: Workspace,
    action: Action,
    notes: Sequence[str],
    *,
    via: Face,
    reason: str = "",
    changes: Mapping[str, Any] | None = None,
    accept: bool = False,
    shown: ShownVersions | None = None,
) -> NoteReport:
    """Propose to revise, confirm or retire notes, all or none. `changes` are a revision's fields.

    Each is named by its id or by a ref. Confirming a note whose code has moved revises its anchors.
    A note that differs from what was `shown` of it is refused.
    """
    refuse_agent_if_braked(workspace.snapshot(), via)
    with editing_notes(workspace):
        notebook = notebook_of(workspace.snapshot())
        retired = notes if action == "retire" else ()
        missing = {name: workspace.query(missing_note_meant, name) for name in retired}
        patches = [
            _patch(workspace.snapshot(), notebook, action, None, None, via, reason, missing_id=id)
            for id in filter(None, missing.values())
        ]
        present = [name for name in notes if not missing.get(name)]
        for note in workspace.query(_subjects, notebook, action, present):
            if shown:
                shown.require_unchanged(notebook, note, action)
            patches.append(
                workspace.query(patch_to_change, notebook, action, note, changes or {}, via, reason)
            )
        if not patches:
            return NoteReport(warnings=("Every note there is fresh, so none was confirmed.",))
        return write_proposals(workspace, notebook, patches, via if accept else None)


def patch_to_add(
    snapshot: Snapshot, notebook: Notebook, fields: Mapping[str, Any], via: Face, reason: str
) -> Patch | Note:
    """The patch that adds a note. If a fresh note already says this, that note instead."""
    watch = ARCHITECTURE.note_kinds.get(str(fields.get("kind")), "code")
    content = _content(snapshot, notebook, {"watch": watch, **without_nulls(fields)}, via)
    first = content.anchors[0]
    alike = notebook.lookup.rows("anchor", place_of(first)).get((first,), ())
    notes = notebook.notes_among(alike)
    duplicate = next((n for n in notes if n.text == content.text and n.content == content), None)
    if duplicate is None:
        return _patch(snapshot, notebook, "add", None, content, via, reason)
    if notebook.verdict(duplicate).state == "fresh":
        return duplicate
    return _patch(snapshot, notebook, "confirm", duplicate, None, via, reason)


def patch_to_change(
    snapshot: Snapshot,
    notebook: Notebook,
    action: Action,
    note: Note,
    changes: Mapping[str, Any],
    via: Face,
    reason: str,
) -> Patch:
    """The patch that revises, confirms or retires a note."""
    content = None
    if action != "retire":
        content = _revised(snapshot, notebook, note, without_nulls(changes), via)
    if action == "confirm" and content == note.content:
        content = None
    return _patch(snapshot, notebook, "revise" if content else action, note, content, via, reason)


def write_proposals(
    workspace: Workspace,
    notebook: Notebook,
    outcomes: Sequence[Patch | Note],
    accepted_via: Face | None = None,
    settled: Sequence["SettledSuggestion"] = (),
) -> NoteReport:
    """Write the patches among some outcomes, or else their acceptances: all or none."""
    distinct: dict[str, Patch] = {}
    for patch in (each for each in outcomes if isinstance(each, Patch)):
        patch = review.reuse_pending(patch, distinct.values())
        distinct[patch.id] = patch
    patches = tuple(distinct.values())
    existing = [notebook.view(each) for each in outcomes if isinstance(each, Note)]
    if accepted_via:
        done = decisions.record(
            workspace, workspace.query(decisions.acceptances, patches, accepted_via), settled
        )
    else:
        workspace.query(keep_proposed_code, patches)
        done = NoteReport(patches=patches, warnings=workspace.project.change([*patches, *settled]))
    warnings = (*(f"Note {each.id} already says this." for each in existing), *done.warnings)
    return done.model_copy(update={"notes": (*existing, *done.notes), "warnings": warnings})


def without_nulls(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _subjects(
    snapshot: Snapshot, notebook: Notebook, action: Action, names: Sequence[str]
) -> list[Note]:
    """The notes that an action applies to. To confirm, a ref stands for every note there that
    awaits review. To revise or retire, it must name a single note."""
    notes = []
    for name in names:
        if action == "confirm" and not is_id(notebook, name):
            there = notes_meant(snapshot, notebook, name)
            notes += [note for note in there if needs_review(notebook.view(note))]
        else:
            notes.append(note_meant(snapshot, notebook, name))
    return list(dict.fromkeys(notes))


def _revised(
    snapshot: Snapshot, notebook: Notebook, note: Note, changes: dict[str, Any], via: Face
) -> NoteContent:
    anchors = notebook.verdict(note).anchors
    lost = [each.ref for each in anchors if each.state == "orphaned"]
    if lost and "anchors" not in changes:
        raise TruemapError(
            f"{lost[0]} is gone; tie the note to other code with "
            f"`truemap note revise {note.id} --anchor REF`, or retire it"
        )
    lost = [each.ref for each in notebook.verdict(note).guards if each.state == "orphaned"]
    if lost and "guards" not in changes:
        raise TruemapError(
            f"the guard {lost[0]} is gone; name another with "
            f"`truemap note revise {note.id} --guard TEST`, or none with `--guard ''`"
        )
    fields = {**note.content.model_dump(), "anchors": [each.current_ref for each in anchors]}
    fields["guards"] = list(map(str, notebook.guards(note)))
    return _content(snapshot, notebook, {**fields, **changes}, via)


def _content(
    snapshot: Snapshot, notebook: Notebook, fields: dict[str, Any], via: Face
) -> NoteContent:
    content = validate(NoteContent, fields)
    if not content.text and via != "lsp":
        raise TruemapError("the note has no text")
    return with_exact_refs(snapshot, notebook, content)


def _patch(
    snapshot: Snapshot,
    notebook: Notebook,
    action: Action,
    note: Note | None,
    content: NoteContent | None,
    via: Face,
    reason: str,
    missing_id: str = "",
) -> Patch:
    watched = None if action == "retire" else content or note
    return new_proposal(
        Patch,
        snapshot,
        via,
        notebook.ledger.pending.values(),
        action=action,
        note=note.id if note else missing_id or new_id("n"),
        base=note.content_hash() if note else "",
        reason=reason,
        content=content,
        seen=hashes_seen(notebook, note, watched) if watched else {},
    )
