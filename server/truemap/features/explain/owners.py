"""Finds the owners of some code. The first source of ownership that names anyone wins."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.top_level import TopLevel, top_level_above
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.codeowners import code_owners, codeowners_file
from truemap_graph.documents.owners import Owner
from truemap_graph.errors import UnreadableError
from truemap_graph.refs import Ref, folders_above

if TYPE_CHECKING:
    from truemap_graph.documents.notes import Note

INFERRED = "inferred from git history"


def owners_of(snapshot: Snapshot, ref: Ref) -> list[Owner]:
    """The owners of a ref.

    A workspace that indexes in the background never waits here: see `Snapshot.authors`.
    """
    notebook = notebook_of(snapshot)
    # A name's owner may be on a class or a section around it.
    views = notebook.governing(ref) if ref.name and _noted(notebook) else ()
    inner = [view for view in views if view.kind == "owner" and view.freshness != "unreviewed"]
    nearest = [view for view in inner if view.inherited_from == inner[0].inherited_from]
    by_notes = [owner for view in nearest for owner in _named_in(notebook.note(view.id))]
    return by_notes or owners_by_path(snapshot, [ref.path])[ref.path]


def owners_by_path(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, list[Owner]]:
    """The owners of any number of files and folders. Each source is read once for all of them."""
    noted, top = _noted(notebook_of(snapshot)), _top_level_with_owners(snapshot.files)

    @cache
    def owner(name: str, source: str) -> Owner:
        return Owner(name=name, source=source, inferred=source == INFERRED)

    def listed(path: str) -> list[Owner]:
        found = code_owners(top.root_path + path, top) if top else code_owners(path, snapshot.files)
        way_up = top.way_up if top else ""
        return [owner(each.name, f"{way_up}{each.file}:{each.line}") for each in found]

    def owners(path: str) -> list[Owner]:
        places = (Ref(each) for each in (path, *folders_above(path)))
        return (
            next((list(noted[place]) for place in places if place in noted), [])
            or listed(path)
            or [owner(name, INFERRED) for name in snapshot.authors().get(path, ())]
        )

    return {path: owners(path) for path in paths}


def owner_warnings(files: FileSet) -> list[str]:
    top = _top_level_with_owners(files)
    try:
        if top:
            top.read(file := codeowners_file(top))
        elif file := codeowners_file(files):
            files.hash(file)
    except UnreadableError as error:
        return [f"{file} is not read, so its owners are missing: {error}."]
    return []


_HANDLE = re.compile(r"[\w.+-]*@\w(?:[\w./-]*\w)?")


def _top_level_with_owners(files: FileSet) -> TopLevel | None:
    """GitHub and GitLab read CODEOWNERS at git's top level, wherever Truemap's root is."""
    top = top_level_above(files)
    return top if top and codeowners_file(top) else None


def _noted(notebook: Notebook) -> dict[Ref, list[Owner]]:
    """The owners that reviewed notes name, by anchor."""

    def gather() -> dict[Ref, list[Owner]]:
        noted: dict[Ref, list[Owner]] = {}
        for note in notebook.of_kind("owner"):
            if notebook.verdict(note).state != "unreviewed":
                for anchor in notebook.anchors(note):
                    noted.setdefault(anchor, []).extend(_named_in(note))
        return noted

    return notebook.files.memo(("noted owners", notebook), gather)


def _named_in(note: "Note") -> list[Owner]:
    """A note's handles and addresses, or else its first line."""
    names = _HANDLE.findall(note.text[:2000]) or note.text.split("\n")[:1]
    return [Owner(name=name, source=f"note:{note.id}") for name in dict.fromkeys(names)]
