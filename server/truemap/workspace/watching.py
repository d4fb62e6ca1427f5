"""Watches the disk for changes, and refreshes the workspace when they affect it."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal

from truemap.workspace import locations
from truemap.workspace.files.agent_lists import LIST_FILES, read_agent_lists
from truemap.workspace.files.listing import list_files
from truemap.workspace.files.settings import CONFIG_PATH, read_sealed
from truemap.workspace.files.withholding import agent_lists
from truemap.workspace.workspace import Workspace
from truemap_analyzers.git.runner import GitError
from truemap_graph.errors import TruemapError

# A commit changes no file, but it changes what "since the base revision" means.
_GIT_FILES = (".git", ".git/HEAD", ".git/logs/HEAD", ".git/info/exclude")
_PATHS_PER_QUESTION = 100


def watch(root: Path, report: Callable[[str], None]) -> Callable[[], None]:
    """Report each changed path from another thread, until the returned function is called."""
    from watchdog import events
    from watchdog.observers import Observer

    class Reporter(events.FileSystemEventHandler):
        def on_any_event(self, event: events.FileSystemEvent) -> None:
            for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
                report(path[len(str(root)) + 1 :].replace(os.sep, "/"))

    # Opening and closing are events too, and indexing causes a great many.
    changes: list[type[events.FileSystemEvent]] = [
        events.FileCreatedEvent,
        events.FileModifiedEvent,
        events.FileDeletedEvent,
        events.FileMovedEvent,
        events.DirCreatedEvent,
        events.DirDeletedEvent,
        events.DirMovedEvent,
        events.EventsLostEvent,
    ]
    observer = Observer(timeout=60)
    try:
        observer.schedule(Reporter(), str(root), recursive=True, event_filter=changes)
        observer.start()
    except OSError as error:
        raise TruemapError(
            f"cannot watch {root} ({error.strerror}), so changes made outside the editor are "
            "seen only when a file is saved"
        ) from None
    return observer.stop


def follow(
    workspace: Workspace, changed: Collection[str]
) -> Literal["files", "edits", "notes", ""]:
    """Refresh the workspace after some paths changed, and return what kind of thing changed.

    The empty path means that any file may have. If the result is `edits`, no other file was
    checked: see `has_missed_changes`.
    """
    if "" in changed or any(f"/{path}".endswith(f"/{CONFIG_PATH}") for path in changed):
        workspace.refresh()
        return "files"
    edited = workspace.snapshot().files.listing.stamps.keys() & changed
    # A new `.gitignore` may ignore itself, and then git does not list it.
    has_list = any(path.endswith((*LIST_FILES, ".gitignore")) for path in changed)
    if has_list or _concern_files(workspace, set(changed) - edited):
        workspace.refresh()
        return "files"
    if has_notes := any(f"{path}/".startswith(".truemap/") for path in changed):
        workspace.reload_notes()
    if edited:
        workspace.refresh_edited(edited)
        return "edits"
    return "notes" if has_notes else ""


def has_missed_changes(workspace: Workspace) -> bool:
    """Whether something changed that no watcher reported."""
    disk = workspace.snapshot().files.disk
    sealed = read_sealed(workspace.root, disk.listing.folders())
    known, now = disk.listing.stamps, list_files(workspace.root, workspace.git).stamps
    return (
        disk.sealed != sealed
        or agent_lists(disk) != read_agent_lists(disk.root, now)
        or workspace.project.has_changed()
        or known.keys() != now.keys()
        or any(stamp and stamp != now[path] for path, stamp in known.items())
    )


def have_outer_rules_changed(workspace: Workspace) -> bool:
    """Whether the seals above the root, or an agent's list of denied files, changed since the
    last listing. A watcher of the root reports neither those nor the user's own list."""
    disk = workspace.snapshot().files.disk
    outer = tuple(seals for seals in disk.sealed if seals.root_path)
    lists = read_agent_lists(disk.root, disk.listing.stamps)
    return outer != read_sealed(disk.root, ()) or lists != agent_lists(disk)


def _concern_files(workspace: Workspace, changed: Collection[str]) -> bool:
    listing, cache = workspace.snapshot().files.disk.listing, locations.cache_folder().resolve()
    if any(
        path in _GIT_FILES or listing.exists(path) or listing.exists(f"{path}/") for path in changed
    ):
        return True
    unknown = [
        path
        for path in changed
        if path.partition("/")[0] not in (".git", ".truemap")
        and not (workspace.root / path).is_relative_to(cache)
    ]
    # Builds and logs write all the time, so git is asked whether any of these belongs.
    question = ("ls-files", "--cached", "--others", "--exclude-standard", "--")
    try:
        return any(
            workspace.git.run(*question, *unknown[at : at + _PATHS_PER_QUESTION])
            for at in range(0, len(unknown), _PATHS_PER_QUESTION)
        )
    except GitError:
        return True
