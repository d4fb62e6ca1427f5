"""Spares the check of a keystroke the notes on other functions of its file.

The check that follows when typing pauses judges them all, so what is missed here, such as an
advisory on a caller, is only late.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from truemap.features.notes.function_edits import FileShape, is_on_other_functions, overlaps
from truemap.features.notes.notebook import notebook_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.freshness import Freshness
from truemap_graph.notes.lookup import Reliance


class Checked(NamedTuple):
    """A snapshot in which a buffer was checked, and the verdicts that were fresh."""

    files: FileSet
    versions: Mapping[str, str]
    fresh: Mapping[str, Freshness]

    @classmethod
    def of(cls, snapshot: Snapshot, path: str) -> "Checked":
        notebook = notebook_of(snapshot)
        fresh = {
            each.note: each
            for each in map(notebook.verdict, notebook.near(path))
            if each.state == "fresh" and not any(e.moved_to for e in each.anchors)
        }
        return cls(snapshot.files, notebook.documents.summary.versions, fresh)


def sparing_other_notes(snapshot: Snapshot, path: str, last: Checked | None) -> Snapshot:
    """A snapshot of its own that keeps the verdicts on other functions, or else the same one."""
    files, notebook = snapshot.files, notebook_of(snapshot)
    if not last or not last.fresh or last.versions is not notebook.documents.summary.versions:
        return snapshot
    buffers = {each for each, _ in files.overlays.items() ^ last.files.overlays.items()}
    if buffers != {path} or last.files.disk is not files.disk:
        return snapshot
    edited = FileShape.of(files, path).edited_since(FileShape.of(last.files, path), path)
    if edited is None:
        return snapshot
    relying: set[str] = set()
    for row, ids in notebook.lookup.rows_around("dependency", path):
        each = Reliance._make(row)
        if each.essential and overlaps(notebook.code.ref(each.ref), edited):
            relying.update(ids)
    kept = {
        id: verdict
        for id, verdict in last.fresh.items()
        if id not in relying and is_on_other_functions(notebook, notebook.ledger.notes[id], edited)
    }
    own = replace(snapshot, files=files.variant(files.disk, files.overlays))
    notebook_of(own).assume(kept)
    return own
