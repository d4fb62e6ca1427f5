"""Exports one scope's documents as a bundle, to a destination that its policy allows."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

from truemap.features.memory.access import memories_of
from truemap.features.notes.notebook import notebook_of
from truemap.features.review.ids_and_times import timestamp
from truemap.features.review.step_receipts import operator_receipt
from truemap.features.sharing.publications import (
    edited,
    private_sources,
    publications_of,
    shared_note,
)
from truemap.features.sharing.screening import find_private_detail
from truemap.workspace.files.listing import printable
from truemap.workspace.files.output_files import require_replaceable
from truemap.workspace.private.remotes import Remote, connected
from truemap.workspace.private.stores import private_store, private_two_phase_commit
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.user_settings import user_settings_path
from truemap.workspace.workspace import Workspace
from truemap_analyzers.git.runner import GitError
from truemap_graph.documents.memory import StepReceipt
from truemap_graph.documents.sharing import Bundle, SharedKind, SharedNote, ShareReport
from truemap_graph.errors import FormatError, TruemapError
from truemap_graph.notes.advisories import state_without_guards
from truemap_graph.notes.bundles import branch_of, format_bundle, make_bundle, parse_bundle
from truemap_graph.notes.scopes import POLICIES
from truemap_graph.store.files import NOT_A_FILE, write_atomically
from truemap_graph.store.private.two_phase_commit import CommitMarker, prepare_write


def export_bundle(
    workspace: Workspace,
    scope: str,
    destination: Path | Remote,
    *,
    publisher: str = "",
    topics: Collection[str] = (),
) -> ShareReport:
    _require_allowed(scope, destination)
    if not (publisher := publisher or workspace.snapshot().config.publisher):
        raise TruemapError(
            "a bundle names its publisher; give --publisher NAME, "
            "or set `publisher` in .truemap/config.toml"
        )
    found = list((_public if scope == "public" else _project)(workspace.snapshot(), topics))
    documents = [each for each in found if isinstance(each, SharedNote)]
    warnings = [each for each in found if isinstance(each, str)]
    bundle = make_bundle(publisher, scope, topics, documents, timestamp())
    place = _place(bundle, destination)
    receipt = operator_receipt(
        workspace.snapshot(), publisher, "export", place, note_hash=bundle.checksum
    )
    if isinstance(destination, Path):
        _save(workspace, bundle, destination, receipt)
    elif not _push(workspace, bundle, destination, receipt):
        warnings.append("The remote had these already.")
    return ShareReport(
        published=bundle.documents, destination=place, receipts=(receipt,), warnings=tuple(warnings)
    )


def _require_allowed(scope: str, destination: Path | Remote) -> None:
    way = "file"
    if isinstance(destination, Remote):
        way = "trusted remote" if destination.trusted else "remote"
    if not POLICIES[scope].exports_to:
        raise TruemapError(
            f"{scope} documents cannot be exported; `truemap share propose` writes new ones"
        )
    if way not in POLICIES[scope].exports_to:
        raise TruemapError(
            f"{scope} documents go only to a trusted remote; "
            f"give it `url` and `trusted = true` under [remotes.NAME] in {user_settings_path()}"
        )


def _public(snapshot: Snapshot, topics: Collection[str]) -> Iterator[SharedNote | str]:
    """The public documents to export, and warnings."""
    notebook = notebook_of(snapshot)
    with memories_of(snapshot) as memories:
        sources = private_sources(memories.store)
        for each in publications_of(snapshot):
            if not each.is_intact():
                raise TruemapError(edited(each))
            if topics and each.note.topic not in topics:
                continue
            yield each.note
            source, state = each.source, "retired" if each.source else "fresh"
            if note := notebook.ledger.notes.get(source):
                state = state_without_guards(notebook.view(note))
            elif memory := memories.get(sources.get(each.id, "")):
                source, state = memory.id, memories.view(memory).freshness or memory.state
            if state != "fresh":
                yield f"Document {each.id} was made from {source}, which is now {state}."


def _project(snapshot: Snapshot, topics: Collection[str]) -> Iterator[SharedNote | str]:
    """The project's fresh notes that make sense without their paths, and warnings."""
    notebook = notebook_of(snapshot)
    yield from (f"{each.path} is left out: {each.message}." for each in notebook.invalid)
    with private_store(snapshot) as store:
        for note in notebook.ledger.notes.values():
            if note.kind not in get_args(SharedKind) or (topics and note.topic not in topics):
                continue
            view = notebook.view(note)
            if (state := state_without_guards(view)) != "fresh":
                yield f"Note {note.id} is left out: it is {state}."
            elif found := find_private_detail(snapshot, store, f"{note.text} {note.topic}"):
                yield f"Note {note.id} is left out: it holds {found}."
            else:
                fields = note.model_dump(include={"kind", "text", "topic", "role"})
                yield shared_note(view, note.id, **fields)


def _place(bundle: Bundle, destination: Path | Remote) -> str:
    if isinstance(destination, Remote):
        return f"{destination.label}, branch {branch_of(bundle)}"
    return printable(str(destination))


def _save(workspace: Workspace, bundle: Bundle, path: Path, receipt: StepReceipt) -> None:
    def is_own(content: bytes) -> bool:
        try:
            earlier = parse_bundle(content)
        except FormatError:
            return False
        with private_store(workspace) as store:
            exported_here = store.about(StepReceipt, _exports_of(earlier))
        return earlier.publisher == bundle.publisher or bool(exported_here)

    require_replaceable(path, f"a bundle of {bundle.publisher}", is_own)
    if os.path.exists(path) and not os.path.isfile(path):
        raise TruemapError(f"cannot write {path} ({NOT_A_FILE})")
    with private_two_phase_commit(workspace):
        with private_store(workspace, write=True) as store:
            marker = CommitMarker(path.parent, path.name, bundle.checksum)
            prepare_write(store, marker, _exports_of(bundle), [receipt])
        try:
            write_atomically(path, format_bundle(bundle))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise TruemapError(f"cannot write {path} ({cause})") from None


def _push(workspace: Workspace, bundle: Bundle, remote: Remote, receipt: StepReceipt) -> bool:
    """Push a bundle, never rewriting history. False if the branch already has these documents.

    The receipt is written first, since no later command could tell whether an interrupted push
    arrived.
    """
    branch = branch_of(bundle)
    with connected(remote) as connection:
        is_new = True
        # A good bundle replaces a damaged one.
        with suppress(FormatError):
            if connection.fetch(branch):
                held = parse_bundle(connection.read(branch))
                is_new = (held.documents, held.topics) != (bundle.documents, bundle.topics)
        with private_store(workspace, write=True) as store:
            store.put(receipt, _exports_of(bundle))
        try:
            if is_new:
                connection.push(branch, format_bundle(bundle), bundle.publisher)
        except GitError:
            with private_store(workspace, write=True) as store:
                store.delete(receipt)
            raise
    return is_new


def _exports_of(bundle: Bundle) -> str:
    return f"exports of {bundle.publisher}"
