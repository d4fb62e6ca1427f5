"""Finds the refs in a note's or patch's file and their targets, even while it is half typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from truemap.features.editor.locations import Place, place_of
from truemap.features.notes.notebook import Notebook
from truemap.workspace.files.file_set import FileSet
from truemap_graph.documents.notes import Note, Patch
from truemap_graph.errors import FormatError, UnreadableError
from truemap_graph.notes.text_formats import (
    PATCH_TEXT_OPENING,
    parse_note,
    parse_patch,
    split_patch_text,
)
from truemap_graph.refs import parent_folder
from truemap_graph.store.committed.layout import MAX_DOCUMENT_BYTES, NOTES, PATCHES, path_of
from truemap_graph.store.files import read_regular


class WrittenRef(NamedTuple):
    text: str
    line: int
    start: int
    end: int


def is_document(path: str) -> bool:
    return path.startswith(".truemap/")


def document_id(path: str, folder: str) -> str:
    """The id of the note or patch in a file of `folder`, and otherwise empty."""
    return Path(path).stem if parent_folder(path) == f"{folder}/" else ""


def parsed_document(path: str, text: str) -> Note | Patch | None:
    """The note or patch that a buffer holds. None for any other file, and for a half-typed one."""
    with suppress(FormatError):
        if id := document_id(path, NOTES):
            return parse_note(id, _plain(text.encode(errors="replace")))
        if id := document_id(path, PATCHES):
            return parse_patch(id, _plain(text.encode(errors="replace")))
    return None


def text_of(files: FileSet, path: str) -> str:
    """The text of any file, a note's too, with plain line ends. Empty if it cannot be read."""
    if not is_document(path):
        return files.text(path) or ""
    data = files.overlays.get(path)
    return saved_text(files.disk.root, path) if data is None else _plain(data)


def saved_text(root: Path, path: str) -> str:
    try:
        return _plain(read_regular(root / path, MAX_DOCUMENT_BYTES))
    except UnreadableError:
        return ""


def refs_in(files: FileSet, path: str, field: str = "") -> Iterator[WrittenRef]:
    """The anchors, evidence and guards of a note or patch, even one that is half typed; or those
    of one such `field`."""
    text = fields_of(files, path)
    for listed in _REF_LIST.finditer(text):
        for quoted in _STRING.finditer(text, *listed.span(2)) if field in ("", listed[1]) else ():
            before = text[: quoted.start() + 1]
            start, ref = len(before.rpartition("\n")[2].encode()), quoted[0][1:-1]
            yield WrittenRef(ref, before.count("\n") + 1, start, start + len(ref.encode()))


def links_in(notebook: Notebook, path: str) -> Iterator[tuple[WrittenRef, Place]]:
    """Each ref of a note or patch that leads somewhere, and where. Moved code is followed."""
    note = notebook.ledger.notes.get(document_id(path, NOTES))
    watched = (*notebook.verdict(note).anchors, *notebook.verdict(note).guards) if note else ()
    moved = {each.ref: each.current_ref for each in watched}
    for each in refs_in(notebook.files, path):
        cited = each.text.removeprefix("note:")
        if cited != each.text and cited in notebook.ledger.notes:
            yield each, Place(path_of(NOTES, cited))
        elif place := place_of(notebook.files, notebook.code.ref(moved.get(each.text, each.text))):
            yield each, place


def line_to_write_on(root: Path, path: str) -> int:
    """Where the note's text starts in a patch's file."""
    before, found, _ = saved_text(root, path).partition(PATCH_TEXT_OPENING)
    return before.count("\n") + 3 if found else 1


_QUOTED = r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_STRING = re.compile(_QUOTED)
LIST_ITEMS = rf"(?>(?:{_QUOTED}|[\s,])*)"
LIST_START = r"^[ \t]*(anchors|evidence|guards)[ \t]*=[ \t]*\["
_REF_LIST = re.compile(rf"{LIST_START}({LIST_ITEMS})", re.MULTILINE)


def _plain(data: bytes) -> str:
    return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", errors="replace"))


def fields_of(files: FileSet, path: str) -> str:
    """The part of a file that is TOML, without the note's text."""
    if document_id(path, NOTES):
        text = text_of(files, path)
        fences = [fence.start() for fence in re.finditer(r"(?m)^\+\+\+", text)]
        return text[: fences[1] - 1] if fences[1:] else text
    return split_patch_text(text_of(files, path))[0] if document_id(path, PATCHES) else ""


def words_of(files: FileSet, path: str) -> str:
    """The rest of the file: the note's text, with what marks its start and end."""
    text = text_of(files, path)
    if document_id(path, NOTES):
        return text.removeprefix(fields_of(files, path))
    return text.partition(PATCH_TEXT_OPENING)[2]
