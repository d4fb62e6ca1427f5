"""Brings a workspace's index up to date: finds the changed files, and has them written.

An update is one transaction, but for a large first index, which is built in stages.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from truemap.workspace.files.disk import Disk
from truemap.workspace.files.listing import Listing, printable
from truemap.workspace.files.withholding import hiding_rules, why_withheld
from truemap.workspace.future import Future
from truemap.workspace.index import cache_purge
from truemap.workspace.index.progress import Progress, Update
from truemap.workspace.index.seeds import LARGE_UPDATE, start_from_nearest
from truemap.workspace.index.stages import WantedFiles
from truemap_analyzers.git.runner import Git, GitError
from truemap_analyzers.layout.file_kinds import is_program_text
from truemap_graph.store.cache.graph_index import UNFINISHED, GraphIndex
from truemap_graph.store.cache.graph_stamps import (
    StampChanges,
    compare_stamps,
    write_blank_stamps,
    write_stamps,
)
from truemap_graph.store.files import make_private_folder

if TYPE_CHECKING:
    from truemap.workspace.index.changes import ReadTask
    from truemap.workspace.snapshot import Snapshot

_LOCK_PATIENCE_SECONDS = 0.15
_FEW_EDITS = 20


def update(
    present: Callable[[], "Snapshot"],
    refresh: Callable[[], Disk],
    wait: bool,
    rebuild: bool,
    progress: Progress | None,
) -> Update | None:
    """Update the index. `refresh` lists the files again.

    Returns None if another update is running and `wait` is false.
    """
    if cache_purge.are_rules_outdated(present().files.disk):
        refresh()
    if not rebuild and _is_current(present()):
        os.utime(present().index_reader.path)
        return Update()
    result, needs_purge = _update(present, refresh, wait, rebuild, progress)
    if needs_purge:
        cache_purge.purge(refresh())
        result, _ = _update(present, refresh, wait, rebuild, progress)
    return result


def _is_current(snapshot: "Snapshot") -> bool:
    """Whether an update would write nothing. Most commands find that, and then take no lock."""
    disk = snapshot.files.disk
    if not snapshot.index_reader.path.exists() or not all(disk.listing.stamps.values()):
        return False
    index = snapshot.index_reader.connect()
    with index.reading():
        return (
            index.built
            and index.meta("hiding") == hiding_rules(disk)
            and index.meta("revision") == _revision(snapshot.git, disk.listing)
            and not compare_stamps(index.connection, disk.listing.stamps).runs
        )


def _revision(git: Git, listing: Listing) -> str:
    return "" if listing.git_problem else git.revision()


def _update(
    present: Callable[[], "Snapshot"],
    refresh: Callable[[], Disk],
    wait: bool,
    rebuild: bool,
    progress: Progress | None,
) -> tuple[Update | None, bool]:
    """Do the update, and also return whether the cache may hold text of a hidden file."""
    from truemap.workspace.index.eviction import cache_limit, evict
    from truemap.workspace.workers import Workers
    from truemap_analyzers.parsing.trial_parse import expect_trials
    from truemap_graph.store.cache.graph_writer import writing

    reader = present().index_reader
    report, limit = progress or (lambda stage, done, total: None), cache_limit()
    with _exclusive(reader.path, wait, report) as (held, waited):
        if not held:
            return None, False
        # What another process wrote meanwhile may be newer than the listing at hand.
        disk = refresh() if waited else present().files.disk
        git, contents = present().git, present().contents
        index, hashed = reader.connect(), {}
        found = differences(disk, index, doubt_all=rebuild)
        revision = _revision(git, disk.listing)
        dirty = _dirty_files(git, disk.listing, revision, index, found)
        if len(found.doubtful) < LARGE_UPDATE and any(map(is_program_text, found.doubtful)):
            expect_trials()
        is_large, is_resumed = len(found.doubtful) >= LARGE_UPDATE, bool(index.meta(UNFINISHED))
        if is_large and not rebuild and not is_resumed:
            hashed = start_from_nearest(reader.path, index, disk, found.doubtful)
            found = differences(disk, index)
        with writing(index) as writer, closing(Workers()) as workers:
            if rebuild:
                for path in index.hashes():
                    writer.remove_file(path)
                found = found._replace(added=set(found.doubtful), removed=set())
            tasks = _left_to_read(index, found, hashed)
            workers.start_for(tasks)
            # Only a command that finds a change waits for the analyzers to load.
            from truemap.workspace.index.changes import ChangeWriter
            from truemap.workspace.index.first_index import FirstIndex
            from truemap.workspace.index.tasks import Job

            is_moved_to_hiding = not hashed and _is_moved_to_hiding(disk, index, found)
            changes = ChangeWriter(Job(disk, contents, rebuild), index, found, writer, workers)
            changes.needs_purge = is_moved_to_hiding
            is_first, wanted = not index.built, WantedFiles(reader.path)
            if is_resumed or (is_large and is_first):
                changes.unlinked.update(index.unlinked_paths())
                writer.set_meta("hiding", hiding_rules(disk))
                write_blank_stamps(index.connection, disk.listing.stamps)
                FirstIndex(changes, wanted, report).build(tasks)
                found = compare_stamps(index.connection, disk.listing.stamps)
            else:
                changes.apply(tasks, report)
            write_stamps(index.connection, found)
            if is_first:
                wanted.clear()
            result = changes.result
            state = {"hiding": hiding_rules(disk), "revision": revision, "dirty": dirty()}
            is_new = result.changed or hashed or is_resumed
            if is_new or any(index.meta(key) != value for key, value in state.items()):
                for key, value in state.items():
                    writer.set_meta(key, value)
                writer.start_generation()
        # If a purge replaced the index meanwhile, this update wrote by the rules before it.
        was_purged = reader.connect() is not index
        os.utime(reader.path)
        if result.changed or hashed:
            evict(limit, reader.path, contents.cache)
        return result, changes.needs_purge or was_purged


def differences(disk: Disk, index: GraphIndex, *, doubt_all: bool = False) -> StampChanges:
    """The files that may have changed since the index was written, judged by their stamps."""
    found = compare_stamps(index.connection, disk.listing.stamps)
    if doubt_all or index.meta("hiding") != hiding_rules(disk):
        return found._replace(doubtful=list(disk.listing.stamps))
    return found


def _left_to_read(
    index: GraphIndex, found: StampChanges, hashed: dict[str, str]
) -> list["ReadTask"]:
    """Each possibly changed file with its indexed hash, except those already found unchanged."""
    known = index.hashes().get if hashed else index.hash
    tasks = [(path, "" if path in found.added else known(path) or "") for path in found.doubtful]
    return [(path, content) for path, content in tasks if content != hashed.get(path)]


def _is_moved_to_hiding(disk: Disk, index: GraphIndex, found: StampChanges) -> bool:
    """Whether an indexed file may have been renamed to a sealed or withheld path.

    A sealed file is never read, so the only clues are its name and that git does not track it.
    """
    gone = {PurePosixPath(p).name for p in found.removed if (f := index.file(p)) and not f.skipped}
    hidden = (path for path in found.added if gone and why_withheld(disk, path))
    return any(PurePosixPath(p).name in gone or p in disk.listing.untracked for p in hidden)


def _dirty_files(
    git: Git, listing: Listing, revision: str, index: GraphIndex, found: StampChanges
) -> Callable[[], tuple[str, ...]]:
    """Start finding the files that differ from a revision. After edits, only those are checked."""
    before: tuple[str, ...] = index.meta("dirty", ())
    is_as_before = index.meta("revision") == revision and not (found.added or found.removed)
    if is_as_before and not found.doubtful:
        return lambda: before
    among = found.doubtful if is_as_before and len(found.doubtful) <= _FEW_EDITS else []

    def ask() -> tuple[str, ...]:
        paths = set(before).difference(among) if among else set()
        try:
            paths.update(git.tracked_changed_since(revision, *among))
            # What the listing has as untracked may have been committed since.
            paths.update(listing.untracked and git.untracked(*among))
        except GitError:
            return ()
        return tuple(sorted(printable(path) for path in paths if not path.startswith(".truemap/")))

    return Future(ask)


@contextmanager
def _exclusive(index_path: Path, wait: bool, report: Progress) -> Iterator[tuple[bool, bool]]:
    """Take the update lock. Yields whether it was obtained, and whether that meant waiting."""
    from filelock import FileLock, Timeout

    make_private_folder(index_path.parent)
    lock, waited = FileLock(index_path.with_suffix(".lock")), False
    while not lock.is_locked:
        try:
            # `is_being_updated` takes the lock for an instant, which must not count as an update.
            lock.acquire(timeout=_LOCK_PATIENCE_SECONDS, poll_interval=0.02)
        except Timeout:
            if not wait:
                break
            waited = True
            report("Waiting for another process to index", 0, 1)
    try:
        yield lock.is_locked, waited
    finally:
        lock.release()
