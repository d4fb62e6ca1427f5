"""Finds the notes that someone means by an id, the start of one, or the code that they are on."""

import re

from truemap.features.code.locate import locate
from truemap.features.notes.notebook import Notebook
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.notes import Note
from truemap_graph.errors import TruemapError
from truemap_graph.refs import parse_ref
from truemap_graph.reports.wording import shorten
from truemap_graph.store.committed.layout import NOTES, path_of

_MADE_ID = re.compile(r"n[^\W_aeiouy]{9}")
_MOST_NAMED = 5
_LISTING = "`truemap note list` shows what there is"


def is_id(notebook: Notebook, text: str) -> bool:
    """Whether typed text is a note's id and not a ref. A whole id wins over a path, and a path wins
    over the start of an id."""
    is_broken = any(each.path == path_of(NOTES, text) for each in notebook.invalid)
    if text.startswith("note:") or text in notebook.ledger.written or is_broken:
        return True
    is_start = any(id.startswith(text) for id in notebook.ledger.notes)
    is_path = bool(text.strip() and parse_ref(text, notebook.files.exists))
    return bool(is_start or not text.strip() or _MADE_ID.fullmatch(text)) and not is_path


def notes_meant(snapshot: Snapshot, notebook: Notebook, text: str) -> list[Note]:
    """The note with an id, or all those on a ref and inside it."""
    if is_id(notebook, text):
        return [notebook.note(text)]
    on, inside = _at(snapshot, notebook, text)
    return on + inside


def note_meant(snapshot: Snapshot, notebook: Notebook, text: str) -> Note:
    """The note with an id, the only one on a ref, or failing any, the only one inside it."""
    if is_id(notebook, text):
        return notebook.note(text)
    on, inside = _at(snapshot, notebook, text)
    if len(notes := on or inside) > 1:
        some = ", ".join(f'{note.id} ("{shorten(note.text, 30)}")' for note in notes[:_MOST_NAMED])
        more = ", and more" * (len(notes) > _MOST_NAMED)
        raise TruemapError(f"{text} has {len(notes):,} notes; name any by id: {some}{more}")
    return notes[0]


def _at(snapshot: Snapshot, notebook: Notebook, text: str) -> tuple[list[Note], list[Note]]:
    """The notes on a ref, and the notes inside it. The ref may be an anchor's old or new place."""
    try:
        ref = locate(snapshot.with_omitted_files(), text)
    except TruemapError as error:
        ref = notebook.code.ref(text)
        problem = f"there is no note {text} ({_LISTING}), and {error}"
    else:
        problem = f"there is no note on or in {ref}; {_LISTING}"
    within = {view.id for view in notebook.within(ref)}
    on, inside = [], []
    for note in notebook.near(ref.path):
        anchors = [*notebook.anchors(note), *map(notebook.code.ref, note.anchors)]
        if ref in anchors:
            on.append(note)
        elif note.id in within or any(map(ref.contains, anchors)):
            inside.append(note)
    if not on and not inside:
        raise TruemapError(problem)
    return on, inside
