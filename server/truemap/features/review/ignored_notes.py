"""Warns where git ignores notes, as a rule such as `.*` does: CI would check none, and pass."""

from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.runner import GitError, paths_in
from truemap_graph.store.committed.layout import NOTES, PATCHES, RECEIPTS

_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard")


def ignored_notes(snapshot: Snapshot) -> tuple[str, ...]:
    """One warning, or none."""
    try:
        ignored = paths_in(snapshot.git.run(*_IGNORED, "--", NOTES, PATCHES, RECEIPTS))
    except GitError:
        return ()
    return tuple(
        f"Git ignores {path}, so it will not be committed. "
        "Add the lines `!/.truemap/` and `!/.truemap/**` to the end of .gitignore."
        for path in ignored
        if path.endswith((".md", ".toml"))
    )[:1]
