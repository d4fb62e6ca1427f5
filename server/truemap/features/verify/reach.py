"""Tells which guarded notes a change reaches, without the index."""

from collections.abc import Iterator, Sequence

from truemap.features.check.since import base_of
from truemap.features.notes.anchored_code import AnchoredCode
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.notes import DependencyWatch, Note
from truemap_graph.refs import Ref
from truemap_graph.store.committed.layout import NOTES, RECEIPTS, path_of

_MOST_FOLLOWED = 400

_Watched = tuple[str, DependencyWatch]


def reached_since(snapshot: Snapshot, notes: Sequence[Note], revision: str) -> list[Note]:
    """Those that were reviewed since a revision, or of which some code changed: what a review
    recorded, or what their anchors and guards call. The latter includes an anchor's callers."""
    if revision == "HEAD" and not snapshot.git.revision():
        return list(notes)
    base, _ = base_of(snapshot, revision)
    changed = set(snapshot.git.changed_since(base))
    notebook, then = notebook_of(snapshot), AnchoredCode(snapshot.at_commit(base).files)

    def differs(ref: str, watch: DependencyWatch) -> bool:
        place = notebook.code.ref(ref)
        is_touched = place.is_resource or place.path in changed
        is_touched |= place.is_folder and any(place.contains(Ref(path)) for path in changed)
        return is_touched and (
            then.dependency_hashes(ref, watch)
            != (now := notebook.code.dependency_hashes(ref, watch))
            or (watch == "code" and not now[1])
        )

    def is_reached(note: Note) -> bool:
        receipts = (path_of(RECEIPTS, each.id) for each in notebook.ledger.standing(note.id))
        if not changed.isdisjoint([path_of(NOTES, note.id), *receipts]):
            return True
        return any(differs(*each) for each in _watched(notebook, note))

    return list(filter(is_reached, notes))


def _watched(notebook: Notebook, note: Note) -> Iterator[_Watched]:
    for receipt in notebook.standing(note.id):
        for record in (*receipt.anchors, *receipt.guards):
            yield record.ref, "code"
            yield from ((each.ref, each.watch) for each in record.dependencies)
    guards = list(map(str, notebook.guards(note)))
    setup = (each for guard in guards for each in notebook.code.test_setup(guard))
    starts = (*map(str, notebook.anchors(note)), *guards, *setup)
    found: list[_Watched] = [(ref, "code") for ref in starts]
    seen = set(found)
    for ref, watch in found:
        yield ref, watch
        for use in notebook.code.uses(ref, watch) if len(found) < _MOST_FOLLOWED else ():
            if (use.ref, use.watch) not in seen:
                seen.add((use.ref, use.watch))
                found.append((use.ref, use.watch))
