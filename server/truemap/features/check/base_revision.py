"""The commit that comments are compared with, and what has changed since.

`code` is that of the finding which may be missed if a partial clone lacks the history.
"""

from itertools import chain

from truemap.workspace.history.removed_names import noting_gaps
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.removals import uncommitted_renames


def base_commit(snapshot: Snapshot, base: str) -> str:
    """That of a revision, or by default the base revision. Empty if there is none."""
    git = snapshot.git
    return snapshot.files.disk.memo(
        ("base", base), lambda: (git.commit(base) or "") if base else git.base_revision()
    )


def changed_paths(snapshot: Snapshot, base: str, code: str) -> set[str]:
    """Unsaved edits count too."""
    disk, commit = snapshot.files.disk, base_commit(snapshot, base)
    with noting_gaps(disk, code):
        if commit:
            saved = disk.memo(("changed since", commit), lambda: snapshot.git.changed_since(commit))
            edited = filter(snapshot.files.is_edited, snapshot.files.overlays)
            return snapshot.files.memo(("changed", commit), set, chain(saved, edited))
    return set()


def former_path(snapshot: Snapshot, path: str, commit: str, code: str) -> str:
    def origins() -> dict[str, str]:
        with noting_gaps(snapshot.files.disk, code):
            return {new: old for old, new in uncommitted_renames(snapshot.git, commit).items()}
        return {}

    return snapshot.files.disk.memo(("origins", commit), origins).get(path, path)
