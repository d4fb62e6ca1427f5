"""Accepts and rejects pending patches. This is the only way that a note changes."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from truemap.features.notes.anchor_records import anchor_hashes, full_records
from truemap.features.notes.guard_records import guard_records
from truemap.features.notes.notebook import Notebook, notebook_of, one_id
from truemap.features.review.exact_refs import with_exact_refs
from truemap.features.review.ignored_notes import ignored_notes
from truemap.features.review.lock import editing_notes
from truemap.features.review.proposed_code import hashes_seen
from truemap.features.review.reviewed_code import keep_reviewed
from truemap.features.review.reviewer import review_now, signature
from truemap.features.review.shown_versions import ShownVersions
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.notes import (
    AGENT_FACES,
    AnchorRecord,
    Face,
    Note,
    NoteContent,
    Patch,
    Receipt,
)
from truemap_graph.errors import TruemapError
from truemap_graph.fingerprint import TEXT_SCHEME
from truemap_graph.notes import review
from truemap_graph.store.committed.layout import NOTES, PATCHES, path_of

if TYPE_CHECKING:
    from truemap_graph.documents.suggestions import SettledSuggestion


class Outcome(NamedTuple):
    """A review that is still to be written."""

    patch: Patch
    receipt: Receipt
    note: Note | None = None


def accept_patches(
    workspace: Workspace,
    ids: Sequence[str],
    *,
    via: Face,
    reason: str = "",
    shown: ShownVersions | None = None,
) -> NoteReport:
    """Accept patches, all or none. Refuses one that differs from what was `shown` of it.

    A patch whose code changed after it was proposed is refused too, unless that change was shown.
    """
    with editing_notes(workspace):
        notebook = notebook_of(workspace.snapshot())
        patches = pending_patches(notebook, ids)
        if shown:
            for patch in patches:
                shown.require_unchanged(notebook, patch, patch.action)
            patches = [_renewed(notebook, e) if e.id in shown.code else e for e in patches]
        return record(workspace, workspace.query(acceptances, patches, via, reason))


def reject_patches(
    workspace: Workspace, ids: Sequence[str], *, via: Face, reason: str = ""
) -> NoteReport:
    """Reject patches, all or none."""
    with editing_notes(workspace):
        outcomes = [
            Outcome(
                patch,
                review.rejection(Receipt, patch, review_now(workspace.snapshot(), via, reason)),
            )
            for patch in pending_patches(_saved_notebook(workspace.snapshot()), ids)
        ]
        return record(workspace, outcomes)


def acceptances(
    snapshot: Snapshot, patches: Sequence[Patch], via: Face, reason: str = ""
) -> list[Outcome]:
    """What accepting some patches would write. Raises if one must be refused. The patches need not
    have been written to disk."""
    if via in AGENT_FACES:
        raise TruemapError("only a person accepts a patch")
    first: dict[str, str] = {}
    for patch in patches:
        if (rival := first.setdefault(patch.note, patch.id)) != patch.id:
            raise TruemapError(f"{rival} and {patch.id} both change note {patch.note}; accept one")
    shown, saved = notebook_of(snapshot), _saved_notebook(snapshot)
    outcomes = [_acceptance(snapshot, shown, saved, each, via, reason) for each in patches]
    keep_reviewed(
        snapshot.saved().with_omitted_files(),
        [r for each in outcomes for r in (*each.receipt.anchors, *each.receipt.guards)],
    )
    return outcomes


def record(
    workspace: Workspace, outcomes: Sequence[Outcome], settled: Sequence["SettledSuggestion"] = ()
) -> NoteReport:
    """Write some reviews and the suggestions that they settle, all or none, inside
    `editing_notes`."""
    if not outcomes:
        return NoteReport(warnings=workspace.project.change(settled))
    patches, receipts, notes = zip(*outcomes, strict=True)
    paths = [path_of(PATCHES, patch.id) for patch in patches]
    warnings = workspace.project.change(
        [*receipts, *filter(None, notes), *settled],
        [path for path in paths if os.path.lexists(workspace.root / path)],
    )
    workspace.reload_notes()
    snapshot = workspace.snapshot()
    notebook = notebook_of(snapshot)
    live = (notebook.ledger.notes.get(r.note) for r in receipts if r.verdict == "accepted")
    return NoteReport(
        notes=tuple(notebook.view(note) for note in live if note),
        patches=patches,
        receipts=receipts,
        warnings=(*warnings, *signature(snapshot)[1], *ignored_notes(snapshot)),
    )


def pending_patches(notebook: Notebook, ids: Sequence[str]) -> list[Patch]:
    """The pending patches that some ids, or the starts of ids, name."""
    ledger, found = notebook.ledger, {}
    for id in ids:
        if broken := next((f for f in notebook.invalid if f.path == path_of(PATCHES, id)), None):
            raise TruemapError(f"{broken.path}:{broken.line}: {broken.message}")
        if done := next((r for r in ledger.receipts.values() if r.patch == id), None):
            raise TruemapError(f"patch {id} was already {done.verdict} by {done.reviewer}")
        patch = ledger.pending[one_id(id, list(ledger.pending), "pending patch", "review")]
        found[patch.id] = patch
    return list(found.values())


def _renewed(notebook: Notebook, patch: Patch) -> Patch:
    """A patch as if it had been proposed for the code as it is now."""
    note = notebook.ledger.notes.get(patch.note)
    if patch.action == "retire" or not (watched := patch.content or note):
        return patch
    # An anchor that someone typed into a draft was not seen, and may not be spelled exactly yet.
    known = {
        field: tuple(ref for ref in getattr(watched, field) if ref in patch.seen)
        for field in ("anchors", "guards")
    }
    seen = hashes_seen(notebook, note, watched.model_copy(update=known))
    return patch.model_copy(update={"seen": seen})


def _saved_notebook(snapshot: Snapshot) -> Notebook:
    return notebook_of(snapshot.saved())


def _acceptance(
    snapshot: Snapshot, shown: Notebook, saved: Notebook, patch: Patch, via: Face, reason: str
) -> Outcome:
    note_path = path_of(NOTES, patch.note)
    if broken := next((each for each in saved.invalid if each.path == note_path), None):
        raise TruemapError(f"{note_path}:{broken.line}: {broken.message}; fix that file first")
    if shown.ledger.written.get(patch.note) != saved.ledger.written.get(patch.note):
        raise _unsaved(note_path)
    records, guards = [], []
    if patch.action != "retire":
        content = review.proposed_content(patch, saved.ledger)
        exact = with_exact_refs(snapshot, shown, content)
        if patch.content:
            content, patch = exact, patch.model_copy(update={"content": exact})
        _require_saved(shown, saved, content)
        records = full_records(saved.files, content)
        guards = guard_records(saved.files, content.guards)
        _require_dependencies_saved(shown, patch, [*records, *guards])
        patch = patch.model_copy(update={"seen": _seen_in_present_schemes(saved, patch)})
    reviewed = review_now(snapshot, via, reason)
    return Outcome(patch, *review.accept(patch, saved.ledger, records, reviewed, guards))


def _seen_in_present_schemes(notebook: Notebook, patch: Patch) -> dict[str, str]:
    """A patch from an earlier release has `/1` hashes. Each that still holds becomes today's."""
    seen = dict(patch.seen)
    for ref, hashes in patch.seen.items():
        present_code = notebook.code.look(ref, "code")
        if (now := present_code.fingerprint) and not hashes.startswith(now.syntax):
            syntax, signature, context = review.split_seen(hashes)
            schemes = (f"{now.scheme.partition('/')[0]}/1", TEXT_SCHEME)
            for first in (each for scheme in schemes for each in present_code.earlier(scheme)):
                syntax = now.syntax if syntax == first.syntax else syntax
                signature = now.signature if signature == first.signature else signature
            seen[ref] = review.seen_hashes(syntax, signature, context)
    return seen


def _require_saved(shown: Notebook, saved: Notebook, content: NoteContent) -> None:
    """A receipt vouches for what is on disk, so that must be what the reviewer is looking at."""
    for record in anchor_hashes(shown.files, content):
        on_disk = saved.code.look(record.ref, record.watch)
        syntax = on_disk.fingerprint.syntax if on_disk.fingerprint else ""
        differs = (syntax, saved.code.context(record.ref)) != (record.syntax, record.context)
        if not on_disk.exists or (record.watch != "exists" and differs):
            raise _unsaved(shown.code.ref(record.ref).path)


def _require_dependencies_saved(
    shown: Notebook, patch: Patch, records: Sequence[AnchorRecord]
) -> None:
    """Refuse if a dependency that the proposer saw (`patch.seen`) has unsaved changes."""
    for record in records:
        for dependency in (each for each in record.dependencies if each.ref in patch.seen):
            _, syntax, context = shown.code.dependency_hashes(dependency.ref, dependency.watch)
            if syntax != dependency.syntax or dependency.context not in ("", context):
                raise _unsaved(shown.code.ref(dependency.ref).path)


def _unsaved(path: str) -> TruemapError:
    return TruemapError(f"{path} has unsaved changes; save it, or reload it if it changed on disk")
