"""Makes and merges the entries of a report's `reviews`."""

from collections.abc import Iterable

from truemap.features.notes.notebook import Notebook
from truemap_graph.documents.notes import Note
from truemap_graph.documents.vouched import VouchedAction, VouchedNote
from truemap_graph.notes.freshness import judge
from truemap_graph.store.committed.layout import NOTES, path_of


def vouched_note(
    notebook: Notebook, note: Note, action: VouchedAction, **fields: object
) -> VouchedNote:
    """An entry that points at a note's code, or at its own file if the code is in no one file."""
    anchors = judge(note, notebook.standing(note.id), notebook.code).anchors
    changed_first = sorted(anchors, key=lambda each: each.state == "fresh")
    places = (notebook.code.place(each.current_ref) for each in changed_first)
    in_files = ((p, n) for p, n in places if notebook.files.exists(p) and not p.endswith("/"))
    path, line = next(in_files, (path_of(NOTES, note.id), 1))
    about = {"note": note.id, "kind": note.kind, "text": note.text, "path": path, "line": line}
    return VouchedNote.model_validate({**about, "action": action, **fields})


def one_for_each_note(entries: Iterable[VouchedNote]) -> tuple[VouchedNote, ...]:
    """In file order. A note's first entry takes in what its later ones say."""
    merged: dict[str, VouchedNote] = {}
    for entry in entries:
        if (first := merged.setdefault(entry.note, entry)) is not entry:
            again = [f"Its code changed again. {entry.reason}"] * (entry.action == "guard-passed")
            details = (*first.details, *again, *entry.details)
            diff = first.diff if entry.diff in first.diff else first.diff + entry.diff
            merged[entry.note] = first.model_copy(update={"details": details, "diff": diff})
    return tuple(sorted(merged.values(), key=lambda each: (each.path, each.line, each.note)))
