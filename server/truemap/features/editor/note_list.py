"""Lists notes by file, each with its state and the line to open."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from truemap.features.check.attention import attention_by_note, first_rule_findings
from truemap.features.editor.locations import Place, note_matches, place_of
from truemap.features.notes.notebook import invalid_file_warnings, notebook_of, whole_notebook
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.findings import ON_IMPORTS
from truemap_graph.documents.navigation import ListedNote, NoteList
from truemap_graph.documents.notes import Note
from truemap_graph.refs import Ref
from truemap_graph.store.committed.layout import NOTES, path_of


def notes_by_file(
    snapshot: Snapshot, query: str = "", states: Collection[str] = (), ids: Collection[str] = ()
) -> NoteList:
    """The notes that have every word of a query, or have it as their state. `states` and `ids`
    narrow the list further, if given."""
    notebook = whole_notebook(snapshot)
    attention = attention_by_note(snapshot, notebook)
    listed: list[ListedNote] = []
    for note in notebook.ledger.notes.values():
        state = attention.get(note.id, "fresh")
        words = [word for word in query.lower().split() if word != state]
        is_wanted = (not states or state in states) and (not ids or note.id in ids)
        if is_wanted and note_matches(notebook, note, words):
            listed += _in_each_file(snapshot, note, state)
    return NoteList(
        notes=tuple(sorted(listed, key=lambda each: (each.group, each.line, each.text))),
        warnings=invalid_file_warnings(notebook),
    )


def _in_each_file(snapshot: Snapshot, note: Note, state: str) -> Iterator[ListedNote]:
    notebook, note_path = notebook_of(snapshot), path_of(NOTES, note.id)
    groups: dict[str, list[Ref]] = defaultdict(list)
    for anchor in notebook.anchors(note):
        groups[str(Ref(anchor.path))].append(anchor)
    if note.rule:
        # A rule is about its parts together, and may have dozens.
        groups = {next(iter(groups)): notebook.anchors(note)}
    for group, anchors in groups.items():
        place = place_of(notebook.files, anchors[0]) or Place(note_path)
        if state in ON_IMPORTS:
            finding = first_rule_findings(snapshot)[note.id]
            place = Place(finding.path, finding.line)
        yield ListedNote(
            id=note.id,
            kind=note.kind,
            text=note.text,
            state=state,
            group=group,
            refs=tuple(map(str, anchors)),
            path=place.path,
            line=place.line,
            note_path=note_path,
        )
