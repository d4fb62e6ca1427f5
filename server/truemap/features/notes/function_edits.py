"""Tells whether an edit stayed inside function bodies, and which notes it then leaves alone.

Such an edit seldom bears on the notes of the file's other functions. Whoever skips them all must be
followed by a check that asks `is_untouched`: that of a pause in typing, or the stop hook.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from truemap.features.notes.anchored_code import AnchoredCode
from truemap.features.notes.code_uses import CALLABLE_KINDS, kind_of
from truemap.features.notes.notebook import Notebook
from truemap.workspace.files.file_set import FileSet
from truemap_graph.documents.notes import AnchorRecord, Note
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import FileFacts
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
            return cls.of_source(files.unmasked.content(path).source, files.facts(path))
        except UnreadableError:
            return cls()

    @classmethod
    def of_source(cls, source: bytes, facts: FileFacts) -> "FileShape":
        if facts.problems:
            return cls()
        lines = source.split(b"\n")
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


def is_untouched(notebook: Notebook, note: Note, edited: Sequence[Ref]) -> bool:
    """Whether edits to some functions can bear on a note only through its dependencies, as if they
    were in another file. A `global` statement, for one, changes another function's context."""

    def is_as_reviewed(anchor: str, record: AnchorRecord) -> bool:
        now = notebook.code.look(anchor, "code").fingerprint
        is_same_text = now is not None and now.text == record.text
        return is_same_text and record.context == notebook.code.context(anchor)

    return is_on_other_functions(notebook, note, edited) and all(
        all(map(is_as_reviewed, note.anchors, receipt.anchors))
        for receipt in notebook.ledger.standing(note.id)
    )


def may_have_moved_to(
    notebook: Notebook, note: str, edited: Sequence[Ref], earlier: AnchoredCode
) -> bool:
    """Whether one of some functions, before its edit, was equal to a dependency of a note."""
    receipts = notebook.ledger.standing(note)
    records = (record for each in receipts for record in (*each.anchors, *each.guards))
    return any(
        not earlier.has_changed(str(ref), each)
        for record in records
        for each in record.dependencies
        if each.watch == "code"
        for ref in edited
    )
