"""Proposes to share a memory or a note. The proposal holds the exact text to be shared."""

from collections.abc import Mapping
from typing import Any, get_args

from truemap.features.memory.access import Memories, editing_memories
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.features.review.ids_and_times import new_id
from truemap.features.review.patches import new_proposal
from truemap.features.sharing.publications import (
    private_sources,
    publications_of,
    shared_note,
)
from truemap.features.sharing.screening import find_private_detail
from truemap.workspace.private.stores import private_store
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.notes import NoteContent
from truemap_graph.documents.sharing import Publication, Share, SharedKind, SharedScope, ShareReport
from truemap_graph.errors import TruemapError
from truemap_graph.notes.advisories import state_without_guards
from truemap_graph.notes.scopes import POLICIES
from truemap_graph.notes.text_formats import validate
from truemap_graph.profiles import ARCHITECTURE

Source = MemoryView | NoteView

_NOTE_KINDS = {"concern": "work", "action": "work", "evidence": "evidence"}


def propose_share(
    workspace: Workspace,
    id: str,
    to: SharedScope,
    changes: Mapping[str, Any],
    *,
    reason: str = "",
    take_up: bool = False,
) -> ShareReport:
    """Store a pending share privately. `changes` are the fields that differ from its source.

    Sharing a concern or an action as a `work` note ends the memory, which is called taking it up.
    With `take_up`, the source must be one of those two kinds.
    """
    with editing_memories(workspace) as memories:
        notebook = notebook_of(workspace.snapshot())
        source, base = shareable_source(memories, notebook, id)
        scope = "private" if isinstance(source, MemoryView) else "project"
        if to not in POLICIES[scope].shares_to:
            raise TruemapError(f"{source.id} is in the {to} scope already")
        if take_up and not can_be_taken_up(source):
            raise TruemapError(f"only a concern or an action is taken up; {source.id} is neither")
        if to == "public" and _fields(source)["kind"] not in get_args(SharedKind):
            raise TruemapError(
                f"a {source.kind} note means nothing without its paths, and paths are never shared"
            )
        fields = _fields(source) | {k: v for k, v in changes.items() if v is not None}
        proposal: dict[str, Any] = {
            "note": source.id,
            "base": base,
            "source_scope": scope,
            "to": to,
            "reason": reason,
        }
        if to == "project":
            proposal["content"] = _project_note(memories, source, fields)
        else:
            earlier = _publication_of(memories, source.id)
            document = shared_note(source, earlier.id if earlier else new_id("d"), **fields)
            same = earlier and earlier.note.content_hash() == document.content_hash()
            if earlier and same and earlier.is_intact():
                return ShareReport(warnings=(f"Document {earlier.id} already says this.",))
            version = earlier.note.version + 1 if earlier else 1
            proposal["public"] = document.model_copy(update={"version": version})
        share = new_proposal(Share, workspace.snapshot(), "cli", **proposal)
        screen(memories, notebook, share, share.reason)
        # The latest proposal stands, so that two can never both become the same version.
        for rival in memories.store.about(Share, source.id):
            if rival.to == to:
                memories.store.delete(rival)
        memories.store.put(share, source.id)
        return ShareReport(shares=(share,))


def pending_shares(snapshot: Snapshot) -> ShareReport:
    with private_store(snapshot) as store:
        return ShareReport(shares=tuple(store.all(Share)))


def shareable_source(memories: Memories, notebook: Notebook, id: str) -> tuple[Source, str]:
    """The memory or note with an id, and its hash. Refuses one that may not be shared."""
    source: Source
    if not id.startswith("m") or any(each.startswith(id) for each in notebook.ledger.written):
        note = notebook.note(id)
        source, base, noun = notebook.view(note), note.content_hash(), "note"
    else:
        memory = memories.named(id)
        source, base, noun = memories.view(memory), memory.content_hash(), "memory"
        if source.freshness is None:
            raise TruemapError(f"memory {source.id} is {source.state}")
    state = state_without_guards(source) if isinstance(source, NoteView) else source.freshness
    if state != "fresh":
        step = "promote" if isinstance(source, MemoryView) and not source.reviewed else "confirm"
        raise TruemapError(
            f"{noun} {source.id} is {state}, and only what is fresh is shared; "
            f"if it is true, `truemap {noun} {step} {source.id} --accept` first"
        )
    return source, base


def can_be_taken_up(source: Source) -> bool:
    return isinstance(source, MemoryView) and source.profile == "agency"


def screen(memories: Memories, notebook: Notebook, share: Share, reason: str) -> None:
    """Refuse a share whose text would leak a private id or a local path."""
    leaving = share.content or share.public
    assert leaving
    note_ids = notebook.ledger.written if share.public else ()
    parts = {"text": leaving.text, "topic": leaving.topic, "reason": reason}
    for name, text in parts.items():
        if found := find_private_detail(memories.snapshot, memories.store, text, note_ids):
            raise TruemapError(f"the {name} holds {found}; give a --{name} without it")


def _fields(source: Source) -> dict[str, Any]:
    """What a share copies from its source: never evidence or guards, nor a memory's role."""
    if isinstance(source, NoteView):
        return source.model_dump(include={"kind", "text", "topic", "role"})
    kind = _NOTE_KINDS.get(source.kind, "invariant" if source.anchors else "decision")
    return {"kind": kind, "text": source.text, "topic": source.topic}


def _project_note(memories: Memories, source: Source, fields: dict[str, Any]) -> NoteContent:
    """The project note for a share. With no anchors it is about the root, and never goes stale."""
    anchors = [anchor.current_ref for anchor in source.anchors]
    watch = memories.named(source.id).watch
    if not anchors or ARCHITECTURE.note_kinds.get(fields["kind"]) == "exists":
        watch = "exists"
    content = validate(NoteContent, {**fields, "anchors": anchors or ["./"], "watch": watch})
    if not content.text:
        raise TruemapError("the note has no text")
    return content


def _publication_of(memories: Memories, source: str) -> Publication | None:
    sources, held = private_sources(memories.store), publications_of(memories.snapshot)
    return next((each for each in held if source in (each.source, sources.get(each.id))), None)
