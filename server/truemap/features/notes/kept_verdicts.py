"""Keeps every note's verdict from one save to the next, for an editor's counts and closed files."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from truemap.features.notes.notebook import Notebook, whole_notebook
from truemap.features.notes.reached_notes import MOST_CHANGED_FILES, reached_notes, texts_at
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.runner import GitError
from truemap_graph.documents.freshness import Freshness
from truemap_graph.errors import UnreadableError


class Checkpoint(NamedTuple):
    """The files as they were when something was worked out from them."""

    stamps: Mapping[str, str]
    overlays: Mapping[str, bytes]
    conditions: tuple[object, ...]
    """The commit, the settings and the seals."""
    texts: Mapping[str, bytes] | None
    """By path, the files that differ from the commit. None if that is not known."""


def changes_since(
    earlier: Checkpoint | None, snapshot: Snapshot
) -> tuple[dict[str, bytes] | None, Checkpoint]:
    """What each file that may have changed held before, and a new checkpoint. The first is None if
    anything may have changed."""
    files, git = snapshot.files, snapshot.git
    stamps, head = files.listing.stamps, files.disk.memo("head", git.revision)
    now = Checkpoint(stamps, files.overlays, (head, snapshot.config, files.disk.sealed), None)
    with suppress(GitError):
        if earlier and earlier.texts is not None and earlier.conditions == now.conditions:
            paths = {path for path, _ in earlier.stamps.items() ^ stamps.items()}
            paths.update(path for path, stamp in stamps.items() if not stamp)
            paths.update(path for path, _ in earlier.overlays.items() ^ files.overlays.items())
            paths &= stamps.keys() | earlier.stamps.keys()
            if len(paths | earlier.texts.keys()) <= MOST_CHANGED_FILES:
                known = {path: earlier.texts[path] for path in paths & earlier.texts.keys()}
                before = known | texts_at(snapshot, head, paths - known.keys())
                return before, now._replace(texts={**earlier.texts, **_texts(files, paths)})
        if head:
            changed = {*git.changed_since(head), *files.overlays}
            paths = {path for path in changed if not path.startswith(".truemap/")}
            if len(paths) <= MOST_CHANGED_FILES:
                return None, now._replace(texts=_texts(files, paths))
    return None, now


class KeptVerdicts:
    """Threads may share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._checkpoint: Checkpoint | None = None
        self._versions: Mapping[str, str] = {}
        self._verdicts: dict[str, Freshness] = {}

    def notebook(self, snapshot: Snapshot) -> Notebook:
        """Like `whole_notebook`, but it judges only what was reached since the last call."""
        with self._lock:
            changes, checkpoint = changes_since(self._checkpoint, snapshot)
            in_doubt = {id for id, each in self._verdicts.items() if _is_in_doubt(each)}
            reached = None if changes is None else reached_notes(snapshot, changes, in_doubt)
            notebook = whole_notebook(snapshot, reached)
            versions = notebook.documents.summary.versions
            verdicts = {
                id: self._verdicts[id]
                if reached is not None
                and id not in reached
                and versions[id] == self._versions.get(id)
                else notebook.verdict(notebook.ledger.notes[id])
                for id in notebook.ledger.notes
            }
            self._checkpoint, self._versions, self._verdicts = checkpoint, versions, verdicts
            own = Notebook(snapshot.with_omitted_files(), notebook.documents)
            own.assume(verdicts)
            return own


def _is_in_doubt(verdict: Freshness) -> bool:
    return verdict.state != "fresh" or any(e.causes for e in (*verdict.anchors, *verdict.guards))


def _texts(files: FileSet, paths: set[str]) -> dict[str, bytes]:
    texts = dict.fromkeys(paths, b"")
    for path in paths:
        with suppress(UnreadableError):
            texts[path] = files.unmasked.content(path).source
    return texts
