"""Finds the file and line of notes, domains and refs, for navigation in an editor."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from truemap.features.check.attention import with_rule_findings
from truemap.features.code.domains import domain_of
from truemap.features.code.locate import definitions_of
from truemap.features.editor.orphans import successors_in
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.notes import Note
from truemap_graph.notes.advisories import shown_state
from truemap_graph.refs import Ref, parse_ref
from truemap_graph.reports.wording import count, shorten
from truemap_graph.store.committed.layout import NOTES, path_of

_MOST_LANDMARKS = 100
_NOUNS = {
    "summary": ("summary", "summaries"),
    "evidence": ("piece of evidence", "pieces of evidence"),
}
_FRONT_PAGES = ("readme", "__init__.", "index.", "mod.rs", "lib.rs", "doc.go")
_PATH_AND_LINE = re.compile(r"(.+):([1-9]\d{0,8})")


class Place(NamedTuple):
    """A line of a file, or with UTF-8 byte columns, a part of it."""

    path: str
    line: int = 1
    start: int = 0
    end: int = 0


class WorkspaceSymbol(NamedTuple):
    """A note or a domain in the editor's list of workspace symbols."""

    name: str
    is_note: bool
    context: str
    path: str


def place_of(files: FileSet, ref: Ref) -> Place | None:
    """Where a definition's name is or, if it is gone, its container's. None if there is no file."""
    if ref.is_folder or not files.exists(ref.path):
        return None
    while ref.name:
        for each in definitions_of(files, ref):
            return Place(ref.path, each.name_line, each.name_start, each.name_end)
        ref = Ref(ref.path, ref.name.rpartition(".")[0])
    return Place(ref.path)


def place_named(notebook: Notebook, name: str) -> Place | None:
    """Where a link to a ref, to `path:line` or to `note:ID` leads. None if that is in no file."""
    files = notebook.files
    if name.startswith("note:") and (id := name.removeprefix("note:")) in notebook.ledger.written:
        return Place(path_of(NOTES, id))
    if ref := parse_ref(name, files.exists):
        return Place(_front_page(files, ref.path)) if ref.is_folder else place_of(files, ref)
    found = _PATH_AND_LINE.fullmatch(name)
    return Place(found[1], int(found[2])) if found and files.exists(found[1]) else None


def notes_by_place(snapshot: Snapshot, path: str) -> dict[Place, Sequence[NoteView]]:
    """The notes on a file and on the names in it. An orphan is at its likely successor."""
    notebook, offers = notebook_of(snapshot), successors_in(snapshot, path)
    offered = {(each.note, each.anchor): notebook.code.ref(each.ref) for each in offers}
    found: dict[Place, list[NoteView]] = defaultdict(list)
    for note in dict.fromkeys([*notebook.near(path), *(notebook.note(e.note) for e in offers)]):
        refs = (offered.get((note.id, str(ref)), ref) for ref in notebook.anchors(note))
        here = (ref for ref in refs if ref.path == path)
        for place in filter(None, {place_of(notebook.files, ref) for ref in here}):
            found[place].append(notebook.view(note))
    return {place: with_rule_findings(snapshot, found[place], path) for place in sorted(found)}


def count_notes(notes: Sequence[NoteView]) -> str:
    """Count notes by kind and state, as in "2 invariants, 1 stale"."""
    kinds = sorted(Counter(note.kind for note in notes).items())
    states = sorted(Counter(map(shown_state, notes)).items())
    parts = [count(number, *_NOUNS.get(kind, (kind,))) for kind, number in kinds]
    return ", ".join(parts + [f"{number} {state}" for state, number in states if state != "fresh"])


def workspace_symbols(snapshot: Snapshot, query: str) -> list[WorkspaceSymbol]:
    """The notes, then the domains, that hold every word of a query."""
    notebook, words = notebook_of(snapshot), query.lower().split()
    notes = (
        _note_symbol(notebook, note)
        for note in notebook.ledger.notes.values()
        if note_matches(notebook, note, words)
    )
    domains = _domains(snapshot, words)
    return [*islice(notes, _MOST_LANDMARKS), *islice(domains, _MOST_LANDMARKS)]


def note_matches(notebook: Notebook, note: Note, words: Sequence[str]) -> bool:
    """Whether each lower-case word is in a note's kind, text, id, or anchors as written or now."""
    anchors = " ".join([*note.anchors, *map(str, notebook.anchors(note))])
    searched = f"{note.kind}: {note.text} {note.id} {anchors}".lower()
    return all(word in searched for word in words)


def _note_symbol(notebook: Notebook, note: Note) -> WorkspaceSymbol:
    # Editors filter the symbols again by name, so the anchors must be in the name.
    anchors = notebook.anchors(note)
    names = ", ".join(each.name or str(each) for each in anchors)
    name = f"{names} · {note.kind}: {shorten(note.text, 100)}"
    return WorkspaceSymbol(name, True, ", ".join(map(str, anchors)), path_of(NOTES, note.id))


def _domains(snapshot: Snapshot, words: list[str]) -> Iterator[WorkspaceSymbol]:
    folders = (path for path in snapshot.files.listing.paths() if path.endswith("/"))
    for folder in sorted(folders, key=lambda path: (path.count("/"), path)):
        if all(word in folder.lower() for word in words):
            domain = domain_of(snapshot, folder)
            yield WorkspaceSymbol(
                folder, False, f"{domain.kind} {domain.name}", _front_page(snapshot.files, folder)
            )


def _front_page(files: FileSet, folder: str) -> str:
    """The file to open for a folder, since an editor cannot jump to a folder."""

    def rank(path: str) -> tuple[bool, bool]:
        return path.endswith("/"), not path[len(folder) :].lower().startswith(_FRONT_PAGES)

    best = min(files.children(folder), key=rank)
    return _front_page(files, best) if best.endswith("/") else best
