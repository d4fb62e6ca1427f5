"""Accepts and rejects pending shares, one at a time, since sharing cannot be undone."""

from collections.abc import Callable
from typing import NamedTuple

from truemap.features.memory.access import Memories, editing_memories, end_memory
from truemap.features.notes.notebook import Notebook, notebook_of, one_id
from truemap.features.review import decisions
from truemap.features.review.ids_and_times import new_id
from truemap.features.review.lock import editing_notes
from truemap.features.review.patches import comparable_patch
from truemap.features.review.proposals import patch_to_add
from truemap.features.review.reviewer import review_now
from truemap.features.review.shown_versions import ShownVersions
from truemap.features.review.step_receipts import operator_receipt
from truemap.features.sharing.publications import PUBLISHED_AS
from truemap.features.sharing.shares import can_be_taken_up, screen, shareable_source
from truemap.workspace.private.stores import private_two_phase_commit
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.memory import StepReceipt
from truemap_graph.documents.notes import Note, NoteContent
from truemap_graph.documents.sharing import Publication, Share, SharedNote, ShareReport
from truemap_graph.errors import TruemapError
from truemap_graph.notes import review
from truemap_graph.notes.memory import CITATION
from truemap_graph.store.committed.layout import NOTES, PUBLIC, RECEIPTS, path_of
from truemap_graph.store.private.two_phase_commit import CommitMarker, prepare_write


def accept_share(
    workspace: Workspace, id: str, reason: str = "", shown: ShownVersions | None = None
) -> ShareReport:
    """The share counts as accepted from the moment that its new document is written."""
    with editing_notes(workspace), private_two_phase_commit(workspace):
        with editing_memories(workspace) as memories:
            share, notebook = _pending(memories, id), notebook_of(workspace.snapshot())
            if shown:
                comparable = comparable_patch(share, share.content)
                shown.require_unchanged(notebook, comparable, comparable.action)
            reviewed = review_now(workspace.snapshot(), "cli", reason or share.reason)
            prefix = CITATION if share.source_scope == "private" else "note:"
            source, base = shareable_source(memories, notebook, prefix + share.note)
            if base != share.base:
                raise TruemapError(f"{source.id} changed since share {share.id}; propose it again")
            screen(memories, notebook, share, reviewed.reason)
            new = _new_document(workspace, notebook, share, reviewed.reason)
            receipts = [
                review.receipt_of(
                    StepReceipt,
                    share,
                    reviewed,
                    verdict="accepted",
                    note_hash=base,
                    evidence=[new.ref],
                )
            ]
            memory = None
            if share.content and share.content.kind == "work" and can_be_taken_up(source):
                again = reviewed._replace(id=new_id("r"))
                memory, taken_up = end_memory(memories.named(source.id), "take-up", again)
                receipts.append(taken_up)
            prepare_write(memories.store, new.marker, share.note, receipts, memory)
        return new.write().model_copy(update={"receipts": tuple(receipts)})


def reject_share(workspace: Workspace, id: str, reason: str = "") -> ShareReport:
    with editing_memories(workspace) as memories:
        share = _pending(memories, id)
        refusal = review.rejection(
            StepReceipt, share, review_now(workspace.snapshot(), "cli", reason)
        )
        memories.store.delete(share)
        memories.store.put(refusal, share.note)
    return ShareReport(receipts=(refusal,))


class _NewDocument(NamedTuple):
    """The document that accepting a share writes, with a receipt that names nothing private."""

    ref: str
    marker: CommitMarker
    write: Callable[[], ShareReport]


def _pending(memories: Memories, id: str) -> Share:
    pending = {share.id: share for share in memories.store.all(Share)}
    return pending[one_id(id, list(pending), "pending share", "share review")]


def _new_document(
    workspace: Workspace, notebook: Notebook, share: Share, reason: str
) -> _NewDocument:
    if share.public:
        source = share.note if share.source_scope == "project" else ""
        return _publication(workspace, share.public, source, reason)
    assert share.content
    return _note(workspace, notebook, share.content, reason)


def _publication(workspace: Workspace, note: SharedNote, source: str, reason: str) -> _NewDocument:
    receipt = operator_receipt(
        workspace.snapshot(), note.id, "share", reason, note_hash=note.full_hash()
    )
    publication = Publication(id=note.id, source=source, note=note, receipt=receipt)
    return _NewDocument(
        PUBLISHED_AS + note.id,
        CommitMarker(workspace.root, path_of(PUBLIC, note.id), receipt.id),
        lambda: ShareReport(published=(note,), warnings=workspace.project.change([publication])),
    )


def _note(
    workspace: Workspace, notebook: Notebook, content: NoteContent, reason: str
) -> _NewDocument:
    proposed = workspace.query(patch_to_add, notebook, content.model_dump(), "cli", reason)
    if isinstance(proposed, Note):
        report = ShareReport(
            notes=(notebook.view(proposed),), warnings=(f"Note {proposed.id} already says this.",)
        )
        marker = CommitMarker(workspace.root, path_of(NOTES, proposed.id), "+++")
        return _NewDocument(f"note:{proposed.id}", marker, lambda: report)
    [outcome] = workspace.query(decisions.acceptances, [proposed], "cli")

    def write() -> ShareReport:
        done = decisions.record(workspace, [outcome])
        return ShareReport(notes=done.notes, warnings=done.warnings)

    marker = CommitMarker(workspace.root, path_of(RECEIPTS, outcome.receipt.id), proposed.id)
    return _NewDocument(f"note:{proposed.note}", marker, write)
