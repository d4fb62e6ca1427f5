"""Finds the notes that rely on some code: those whose receipts list it as a dependency.

A helper may have thousands, so these functions give ids, and read no note. They go by the receipts
as stored, since upgrading an old one may read a whole commit.
"""

from collections.abc import Callable

from truemap.features.code.locate import definitions_of
from truemap.features.notes.notebook import Notebook
from truemap_graph.notes.lookup import Reliance
from truemap_graph.refs import Ref, folders_above


def notes_relying_on(notebook: Notebook, ref: Ref) -> list[str]:
    """The notes on other code that depend on a ref, direct users first."""

    def is_affected(dependency: Reliance) -> bool:
        place = notebook.code.ref(dependency.ref)
        if dependency.watch == "absent":
            return False
        if ref.contains(place) or (dependency.watch == "code" and place.contains(ref)):
            return True
        # A field is set in methods that do not have its name.
        fragment = notebook.files.fragment(place, "field") if dependency.watch == "field" else None
        return any(
            each.line <= first <= each.end_line
            for first, _ in (fragment.lines if fragment else ())
            for each in definitions
        )

    definitions = definitions_of(notebook.files, ref)
    anchors = notebook.places.written_around("anchor", ref.path)
    here = {id for anchor, id in anchors if ref.contains(anchor) or anchor.contains(ref)}
    return [id for id in _with_dependency(notebook, ref.path, is_affected) if id not in here]


def notes_affected_by(notebook: Notebook, path: str) -> list[str]:
    """The notes with a dependency in a file that is no longer as it was reviewed."""

    def search() -> list[str]:
        return _with_dependency(
            notebook, path, lambda each: notebook.code.has_changed(each.ref, each.record())
        )

    return notebook.files.memo(("notes affected by", path, notebook), search)


def _with_dependency(notebook: Notebook, path: str, fits: Callable[[Reliance], bool]) -> list[str]:
    starts = (path,) if Ref(path).is_folder else (f"{path}::", f"{path}#")
    holders = {path, *folders_above(path)}
    direct: set[str] = set()
    found: set[str] = set()
    for row, ids in notebook.lookup.rows_around("dependency", path):
        each = Reliance._make(row)
        if (each.ref.startswith(starts) or each.ref in holders) and fits(each):
            found.update(ids)
            direct.update(() if each.is_indirect else ids)
    invariants = notebook.ids_of_kind("invariant")
    visible = filter(notebook.ledger.notes.__contains__, found)
    return sorted(visible, key=lambda id: (id not in direct, id not in invariants, id))
