"""A repository's public documents, each kept with the receipt of the review that made it."""

from typing import Any

from truemap.features.notes.notebook import one_id
from truemap.features.review.lock import editing_notes
from truemap.features.review.step_receipts import operator_receipt
from truemap.workspace.private.stores import private_store, private_two_phase_commit
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.memory import StepReceipt
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.sharing import Publication, SharedNote, ShareReport
from truemap_graph.errors import TruemapError
from truemap_graph.notes.text_formats import validate
from truemap_graph.store.committed.layout import PUBLIC, path_of
from truemap_graph.store.private.documents import PrivateStore
from truemap_graph.store.private.two_phase_commit import CommitMarker, prepare_write

PUBLISHED_AS = "public:"
"""How the private receipt of a share names the document that it made."""


def publications_of(snapshot: Snapshot) -> list[Publication]:
    held, invalid = snapshot.project.publications()
    if invalid:
        raise TruemapError(f"{invalid[0].path}:{invalid[0].line}: {invalid[0].message}")
    return held


def list_published(snapshot: Snapshot) -> ShareReport:
    held = publications_of(snapshot)
    return ShareReport(
        published=tuple(each.note for each in held if each.is_intact()),
        warnings=tuple(f"{edited(each)}." for each in held if not each.is_intact()),
    )


def private_sources(store: PrivateStore) -> dict[str, str]:
    """The id of each public document's source. For a memory, only private receipts record it."""
    return {
        ref.removeprefix(PUBLISHED_AS): receipt.note
        for receipt in store.mentioning(StepReceipt, PUBLISHED_AS)
        for ref in receipt.evidence
        if receipt.action == "share"
    }


def edited(publication: Publication) -> str:
    return (
        f"{path_of(PUBLIC, publication.id)} is not what was reviewed; "
        "restore it, share its source again, or withdraw it"
    )


def shared_note(source: MemoryView | NoteView, id: str, **fields: Any) -> SharedNote:
    """The shared form of a note. Its anchors are reduced to the names of definitions."""
    names = (anchor.current_ref.partition("::")[2] for anchor in source.anchors)
    subjects = [*dict.fromkeys(filter(None, names))]
    return validate(SharedNote, {**fields, "id": id, "subjects": subjects})


def withdraw(workspace: Workspace, id: str, reason: str = "") -> ShareReport:
    """Leave a public document out of later bundles. Those already exported still hold it."""
    with editing_notes(workspace), private_two_phase_commit(workspace):
        held = [each.id for each in publications_of(workspace.snapshot())]
        id = one_id(id, held, "public document", "share list")
        receipt, path = (
            operator_receipt(workspace.snapshot(), id, "withdraw", reason),
            path_of(PUBLIC, id),
        )
        with private_store(workspace, write=True) as store:
            prepare_write(store, CommitMarker(workspace.root, path), id, [receipt])
        workspace.project.change(deleted=[path])
    return ShareReport(receipts=(receipt,))
