"""Completions in a note's or patch's file."""

import re
from typing import NamedTuple, get_args

from truemap.features.editor.note_files import (
    LIST_ITEMS,
    LIST_START,
    document_id,
    fields_of,
    refs_in,
    words_of,
)
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.features.review.guard_advice import offered_guards
from truemap.features.testing import is_test
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.notes import Action, NoteContent, NoteKind, Patch, Watch
from truemap_graph.refs import Ref, parse_ref
from truemap_graph.reports.advice import describe_distance
from truemap_graph.reports.wording import shorten
from truemap_graph.store.committed.layout import NOTES

_MOST_OFFERED = 5


class Completion(NamedTuple):
    text: str
    kind: str
    """`field`, `value`, `folder`, `file`, `name`, `note`, or an offered `guard`."""
    detail: str = ""


def completions_at(
    snapshot: Snapshot, path: str, line: int, column: int
) -> tuple[int, list[Completion]]:
    """The byte column from which the text before a place would be replaced, and the choices."""
    notebook = notebook_of(snapshot)
    lines = fields_of(notebook.files, path).split("\n")
    if line > len(lines):
        return column, []
    here = lines[line - 1].encode()[:column].decode(errors="ignore")
    before = "\n".join([*lines[: line - 1], here])
    if before.count('"""') % 2 or before.count("'''") % 2:
        return column, []
    if listed := _OPEN_REF_LIST.search(before):
        typed = listed[2]
        choices = [] if typed is None else _refs(notebook, typed, listed[1] == "evidence")
        if typed is not None and listed[1] == "guards":
            choices = _guards(snapshot, path, choices)
    elif value := _OPEN_VALUE.fullmatch(here):
        typed, choices = value[2], [Completion(each, "value") for each in _VALUES.get(value[1], ())]
    elif re.fullmatch(r"\s*\w*", here) and before.strip() != here.strip():
        typed, choices = here.strip(), _missing_fields(path, before, lines)
    else:
        return column, []
    return column - len((typed or "").encode()), choices


_OPEN_REF_LIST = re.compile(
    rf"""{LIST_START}{LIST_ITEMS}(?:["']([^\n]*))?\Z""",
    re.MULTILINE,
)
_OPEN_VALUE = re.compile(r"""\s*(\w+)\s*=\s*["']([\w-]*)""")
_VALUES = {
    "kind": get_args(NoteKind),
    "watch": get_args(Watch),
    "action": get_args(Action),
    "rule": ("forbid", "layers"),
}


def _missing_fields(path: str, before: str, lines: list[str]) -> list[Completion]:
    # Only adopting a note gives it an origin.
    content = [name for name in NoteContent.model_fields if name != "origin"]
    if document_id(path, NOTES):
        fields = [name for name in content if name != "text"]
    else:
        table = re.findall(r"(?m)^\[(\w+)\]", before)[-1:]
        own = [name for name in Patch.model_fields if name not in ("id", "content", "seen")]
        fields = content if table == ["content"] else [] if table else own
    written = {line.partition("=")[0].strip() for line in lines if "=" in line}
    return [Completion(name, "field") for name in fields if name not in written]


def _guards(snapshot: Snapshot, path: str, refs: list[Completion]) -> list[Completion]:
    """The likeliest guards of the note in a file, and then those of some refs that may be tests."""
    files, code = snapshot.files, notebook_of(snapshot).code
    anchors = [each.text for each in refs_in(files, path, "anchors")]
    offered = offered_guards(snapshot, anchors, words_of(files, path), _MOST_OFFERED)
    found = {each.ref: Completion(each.ref, "guard", describe_distance(each)) for each in offered}
    for each in refs:
        if each.kind != "name" or is_test(files, code.ref(each.text)):
            found.setdefault(each.text, each)
    return list(found.values())


def _refs(notebook: Notebook, typed: str, cites_notes: bool) -> list[Completion]:
    files = notebook.files
    ref = parse_ref(typed, files.exists) or parse_ref(typed.removesuffix(":"), files.exists)
    if ref and not ref.is_folder:
        names: dict[str, str] = {}
        for each in files.facts(ref.path).definitions:
            if each.kind != "impl" or each.name not in names:
                names[each.name] = each.kind
        return [Completion(str(Ref(ref.path, name)), "name", kind) for name, kind in names.items()]
    folder = typed[: typed.rfind("/") + 1]
    found = [Completion(p, "folder" if p.endswith("/") else "file") for p in files.children(folder)]
    notes = notebook.ledger.notes.values() if cites_notes and not folder else ()
    return found + [Completion(f"note:{note.id}", "note", shorten(note.text, 60)) for note in notes]
