"""Finds the orphaned notes whose likely successors are in a file, where an editor shows them."""

from truemap.features.code.related_languages import same_language_suffixes
from truemap.features.notes.notebook import notebook_of
from truemap.features.review.successors import successors_of
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.advice import Successor


def successors_in(snapshot: Snapshot, path: str) -> list[Successor]:
    notebook = notebook_of(snapshot)

    def search() -> list[Successor]:
        lost = notebook.places.with_lost_anchors(same_language_suffixes(path))
        notes = notebook.notes_among(lost)
        offers = (each for note in notes for each in successors_of(snapshot, note))
        return [each for each in offers if notebook.code.ref(each.ref).path == path]

    if not notebook.files.exists(path):
        return []
    return notebook.files.memo(("successors in", path, snapshot.role), search)
