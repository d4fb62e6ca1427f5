"""Spares the check of a keystroke the notes on other functions of its file.

An edit inside one function seldom bears on them. The check that follows when typing pauses judges
them all, so what is missed here is only late.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from truemap.features.notes.code_uses import CALLABLE_KINDS, kind_of
from truemap.features.notes.notebook import notebook_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.freshness import Freshness
from truemap_graph.notes.dependencies import leaf
from truemap_graph.notes.lookup import Reliance, words_in
from truemap_graph.refs import Ref


class Checked(NamedTuple):
    """A snapshot in which a buffer was checked, and the verdicts that gave no finding."""

    files: FileSet
    versions: Mapping[str, str]
    plain: Mapping[str, Freshness]

    @classmethod
    def of(cls, snapshot: Snapshot, path: str) -> "Checked":
        notebook = notebook_of(snapshot)
        verdicts = (notebook.verdict(note) for note in notebook.near(path) if not note.guards)
        plain = {
            each.note: each
            for each in verdicts
            if each.state == "fresh" and not any(e.causes or e.moved_to for e in each.anchors)
        }
        return cls(snapshot.files, notebook.documents.summary.versions, plain)


def sparing_other_notes(snapshot: Snapshot, path: str, last: Checked | None) -> Snapshot:
    """A snapshot of its own that keeps the verdicts on other functions, or else the same one."""
    files, notebook = snapshot.files, notebook_of(snapshot)
    if not last or not last.plain or last.versions is not notebook.documents.summary.versions:
        return snapshot
    edited = {each for each, _ in files.overlays.items() ^ last.files.overlays.items()}
    is_only_change = edited == {path} and last.files.disk is files.disk
    if not is_only_change or not (function := _edited_function(last.files, files, path)):
        return snapshot
    then, now = (set(each.overlays.get(path, b"").splitlines()) for each in (last.files, files))
    typed = words_in(line.decode(errors="replace") for line in then ^ now)
    relying: set[str] = set()
    for row, ids in notebook.lookup.rows_around("dependency", path):
        each = Reliance._make(row)
        is_around = each.watch == "code" and notebook.code.ref(each.ref).contains(function)
        if is_around or (each.watch == "field" and leaf(each.ref) in typed):
            relying.update(ids)

    def is_elsewhere(ref: Ref) -> bool:
        is_apart = not ref.contains(function) and not function.contains(ref)
        return is_apart and kind_of(files, ref) in CALLABLE_KINDS

    kept = {
        id: verdict
        for id, verdict in last.plain.items()
        if id not in relying
        and all(is_elsewhere(notebook.code.ref(e.ref)) for e in verdict.anchors)
    }
    own = replace(snapshot, files=files.variant(files.disk, files.overlays))
    notebook_of(own).assume(kept)
    return own


def _edited_function(before: FileSet, after: FileSet, path: str) -> Ref | None:
    """The function whose body holds every change to a file, if other code knows it as before."""
    then, now = before.facts(path), after.facts(path)
    if then.problems or now.problems or then.interface != now.interface:
        return None
    old, new = (each.overlays.get(path, b"").splitlines() for each in (before, after))
    same_above = sum(takewhile(bool, map(eq, old, new)))
    same_below = sum(takewhile(bool, map(eq, old[same_above:][::-1], new[same_above:][::-1])))
    around = [
        {
            each.name
            for each in facts.definitions
            if each.kind in CALLABLE_KINDS
            and each.name_line <= same_above <= each.end_line
            and len(lines) - same_below <= each.end_line
        }
        for facts, lines in ((then, old), (now, new))
    ]
    names = around[0] & around[1]
    return Ref(path, min(names, key=len)) if names else None
