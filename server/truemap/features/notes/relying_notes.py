"""Finds the notes that rely on some code: those whose receipts list it as a dependency.

A helper may have thousands, so these functions give ids, and read no note. They go by the receipts
as stored, since upgrading an old one may read a whole commit.
"""

from collections.abc import Callable, Sequence

from truemap.features.code.locate import definitions_of
from truemap.features.notes.function_edits import overlaps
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
        if dependency.watch != "field":
            return False
        # A field is set in methods that do not have its name.
        fragment = files.memo(("fragment of a field", place), files.fragment, place, "field")
        return any(
            each.line <= first <= each.end_line
            for first, _ in (fragment.lines if fragment else ())
            for each in definitions
        )

    files = notebook.files
    definitions = definitions_of(files, ref)
    anchors = notebook.places.written_around("anchor", ref.path)
    here = {id for anchor, id in anchors if overlaps(anchor, [ref])}
    return [id for id in _with_dependency(notebook, ref.path, is_affected) if id not in here]


def notes_affected_by(
    notebook: Notebook, path: str, edited: Sequence[Ref] | None = None
) -> list[str]:
    """The notes with a dependency in a file that is no longer as it was reviewed. Given the
    `edited` functions, dependencies on the code of the others do not count."""

    def has_changed(each: Reliance) -> bool:
        is_apart = edited is not None and not overlaps(notebook.code.ref(each.ref), edited)
        if is_apart and each.watch == "code":
            return False
        return notebook.code.has_changed(each.ref, each.record())

    key = ("notes affected by", path, notebook, None if edited is None else tuple(edited))
    return notebook.files.memo(key, _with_dependency, notebook, path, has_changed)


def _with_dependency(notebook: Notebook, path: str, fits: Callable[[Reliance], bool]) -> list[str]:
    def in_path() -> list[tuple[Reliance, Sequence[str]]]:
        starts = (path,) if Ref(path).is_folder else (f"{path}::", f"{path}#")
        holders = {path, *folders_above(path)}
        rows = notebook.lookup.rows_around("dependency", path)
        every = ((Reliance._make(row), ids) for row, ids in rows)
        return [(e, ids) for e, ids in every if e.ref.startswith(starts) or e.ref in holders]

    direct: set[str] = set()
    found: set[str] = set()
    for each, ids in notebook.files.memo(("dependencies in", path, notebook.lookup), in_path):
        if fits(each):
            found.update(ids)
            direct.update(() if each.is_indirect else ids)
    invariants = notebook.ids_of_kind("invariant")
    visible = filter(notebook.ledger.notes.__contains__, found)
    return sorted(visible, key=lambda id: (id not in direct, id not in invariants, id))
