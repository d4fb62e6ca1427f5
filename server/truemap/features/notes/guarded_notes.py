"""Finds the notes that some test code guards, and those whose guards call code that changed."""

from collections.abc import Iterator, Sequence

from truemap.features.notes.function_edits import overlaps
from truemap.features.notes.notebook import Notebook
from truemap_graph.documents.notes import Note
from truemap_graph.notes.lookup import Reliance
from truemap_graph.refs import Ref


def notes_guarded_by(notebook: Notebook, ref: Ref) -> list[Note]:
    """The notes whose guard is, holds or lies in some code, or runs it as set-up or a helper."""
    guards = notebook.places.written_around("guard", ref.path)
    found = {id for guard, id in guards if overlaps(guard, [ref])}
    for each, ids in _used_by_guards(notebook, ref.path):
        if each.essential and overlaps(notebook.code.ref(each.ref), [ref]):
            found.update(ids)
    return [note for note in notebook.notes_among(found) if note.guards]


def notes_tested_through(notebook: Notebook, path: str) -> list[Note]:
    """The notes whose guards call product code in a file, where that changed since the review.
    Such code may be a caller of the note's own, which nothing but the guard watches."""
    found: set[str] = set()
    for each, ids in _used_by_guards(notebook, path):
        is_product_code = not each.essential and each.watch != "name"
        if is_product_code and notebook.code.has_changed(each.ref, each.record()):
            found.update(ids)
    return [note for note in notebook.notes_among(found) if note.guards]


def _used_by_guards(notebook: Notebook, path: str) -> Iterator[tuple[Reliance, Sequence[str]]]:
    for row, ids in notebook.lookup.rows_around("guard uses", path):
        if (each := Reliance._make(row)).ref.startswith(path):
            yield each, ids
