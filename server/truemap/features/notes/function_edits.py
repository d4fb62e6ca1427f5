"""Tells whether an edit stayed inside function bodies, and which notes it then leaves alone.

Such an edit seldom bears on the notes of the file's other functions. Whoever skips those notes must
be followed by a check that does not: that of a pause in typing, or the stop hook.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from truemap.features.notes.code_uses import CALLABLE_KINDS, kind_of
from truemap.features.notes.notebook import Notebook
from truemap.workspace.files.file_set import FileSet
from truemap_graph.documents.notes import Note
from truemap_graph.errors import UnreadableError
from truemap_graph.ids import digest
from truemap_graph.refs import Ref
from truemap_graph.store.cache.content_cache import pack


class FileShape(NamedTuple):
    """Hashes of a file's parts, with which to compare a later version."""

    frame: str = ""
    """Of its interface and of all lines outside function bodies. Empty if it does not parse."""
    bodies: Mapping[str, str] = {}
    """By the function's name."""

    @classmethod
    def of(cls, files: FileSet, path: str) -> "FileShape":
        return files.memo(("file shape", path), cls._read, files, path)

    @classmethod
    def _read(cls, files: FileSet, path: str) -> "FileShape":
        try:
            lines = files.unmasked.content(path).source.split(b"\n")
        except UnreadableError:
            return cls()
        if (facts := files.facts(path)).problems:
            return cls()
        bodies: dict[str, list[bytes]] = {}
        inside: set[int] = set()
        for each in facts.definitions:
            if each.kind in CALLABLE_KINDS:
                bodies.setdefault(each.name, []).extend(lines[each.name_line : each.end_line])
                inside.update(range(each.name_line, each.end_line))
        outside = [line for number, line in enumerate(lines) if number not in inside]
        hashes = {name: digest(pack(body)) for name, body in bodies.items()}
        return cls(digest(pack((outside, facts.interface))), hashes)

    def edited_since(self, earlier: "FileShape", path: str) -> list[Ref] | None:
        """The functions whose bodies differ. None if anything else does."""
        if not self.frame or self.frame != earlier.frame:
            return None
        return [
            Ref(path, name)
            for name, body in self.bodies.items()
            if body != earlier.bodies.get(name)
        ]


def overlaps(ref: Ref, others: Sequence[Ref]) -> bool:
    """Whether a ref is, holds or lies in one of some others."""
    return any(ref.contains(each) or each.contains(ref) for each in others)


def is_on_other_functions(notebook: Notebook, note: Note, edited: Sequence[Ref]) -> bool:
    """Whether a note has no guards, and is only on functions apart from the edited ones."""
    return not note.guards and all(
        not overlaps(ref, edited) and kind_of(notebook.files, ref) in CALLABLE_KINDS
        for ref in map(notebook.code.ref, note.anchors)
    )
