"""One repository's mutable state. It takes in edits, updates the index and gives snapshots."""

import os
import sqlite3
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from truemap.workspace import locations
from truemap.workspace.files.contents import Contents
from truemap.workspace.files.disk import Disk
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.listing import after_edits, find_root, list_files
from truemap.workspace.files.settings import read_sealed
from truemap.workspace.files.sparse import require_settings
from truemap.workspace.history.authorship import Authorship
from truemap.workspace.history.commit_cache import CommitCache
from truemap.workspace.history.history_index import HistoryIndex
from truemap.workspace.index import cache_purge
from truemap.workspace.index import update as indexing
from truemap.workspace.index.progress import Progress, Update
from truemap.workspace.index.reader import IndexReader
from truemap.workspace.remembering_git import RememberingGit
from truemap.workspace.snapshot import IndexNeededError, Snapshot
from truemap_analyzers.git.runner import Git
from truemap_graph.errors import DocumentChangedError, TruemapError, UnknownRefError
from truemap_graph.store import database
from truemap_graph.store.cache.content_cache import ContentCache

if TYPE_CHECKING:
    from truemap.workspace.index.early_answers import Subject
    from truemap_graph.store.committed.ledger_store import LedgerStore

T = TypeVar("T")
P = ParamSpec("P")


class Workspace:
    """A repository, safe to share between threads. Opening one reads and writes nothing."""

    def __init__(
        self,
        folder: Path,
        *,
        progress: Progress | None = None,
        indexes_in_background: bool = False,
        reads_history_in_background: bool = False,
        role: str = "",
        is_root: bool = False,
        is_for_hook: bool = False,
    ) -> None:
        """With `indexes_in_background` the face calls `update_index`, and no query waits for it.
        Otherwise `query` does, when it must. With that or `reads_history_in_background`, no ranking
        waits for commits to be indexed. With a `role`, the reader is an agent of that role, and
        sees no note that is narrowed to another. With `is_root`, no root is looked for above the
        folder. With `is_for_hook`, notes load from a quick `LedgerStore`."""
        if not os.path.isdir(folder):
            raise TruemapError(f"{folder} is not a folder")
        self.start = folder.resolve()
        self.root = self.start if is_root else find_root(self.start)
        self.role = role
        self.git = Git(self.root)
        self.index_reader = IndexReader(locations.index_path(self.root))
        self.contents = Contents(ContentCache(locations.content_cache_path()))
        self._commits = CommitCache(self.git, ContentCache(locations.history_cache_path()))
        self.authorship = Authorship(self._commits)
        self.history_index = HistoryIndex(
            self._commits, in_background=indexes_in_background or reads_history_in_background
        )
        self._progress = progress
        self._indexes_in_background = indexes_in_background
        self._is_for_hook = is_for_hook
        self._index_current = False
        self._building: threading.Thread | None = None
        self._lock = threading.RLock()
        self._overlays: dict[str, bytes] = {}
        self._disk: Disk | None = None
        self._files: FileSet | None = None

    def snapshot(self) -> Snapshot:
        """The present view. Take it once, so that an answer comes from one moment."""
        with self._lock:
            if self._files is None:
                self._files = FileSet(self._disk or self.refresh(), self.contents, self._overlays)
            return Snapshot(
                root=self.root,
                start=self.start,
                role=self.role,
                files=self._files,
                git=self.git,
                contents=self.contents,
                work_tree_store=lambda: self.project,
                index_reader=self.index_reader,
                authorship=self.authorship,
                history_index=self.history_index,
                may_read_index=self._indexes_in_background or self._index_current,
                waits_for_history=not self._indexes_in_background,
            )

    def query(
        self, feature: Callable[Concatenate[Snapshot, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a feature that only reads. The index is updated first if the feature turns out to
        need it, so that a command which names a file and a line never waits for indexing."""
        with suppress(IndexNeededError):
            return feature(self.snapshot(), *args, **kwargs)
        return feature(self.indexed_snapshot(), *args, **kwargs)

    def query_early(self, subject: "Subject | None", feature: Callable[[Snapshot], T]) -> T:
        """The same for a server that indexes when it is asked. A long first index goes on in a
        thread, and the feature runs once the files that it concerns are read."""
        from truemap.workspace.index.early_answers import POLL_SECONDS, are_read, ask_for_files

        snapshot = self.snapshot()
        with suppress(IndexNeededError):
            return feature(snapshot)
        if not self.index_reader.connect().built:
            building = self._first_index_thread()
            paths = ask_for_files(snapshot, subject)
            while building.is_alive() and (paths is None or not are_read(snapshot, paths)):
                if self._progress:
                    self._progress("", 0, 1)  # Only the building thread knows the stage.
                building.join(POLL_SECONDS)
            if building.is_alive():
                # An unknown ref may name something that is not read yet.
                with suppress(UnknownRefError):
                    return feature(replace(snapshot, may_read_index=True, waits_for_history=False))
        return feature(self.indexed_snapshot())

    def indexed_snapshot(self) -> Snapshot:
        """The present view, with the index brought up to date. If another process is doing that,
        this waits only where there is no earlier index to answer from."""
        if not self.snapshot().may_read_index:
            self.update_index(wait=not self.index_reader.connect().built)
        return replace(self.snapshot(), may_read_index=True)

    def prefetch_git(self, *, with_changes: bool = True) -> None:
        """Start git on the files and what changed, for a short run that writes none of them."""
        if self._disk is None:
            self.remember_git().prefetch(with_changes=with_changes)

    def remember_git(self) -> RememberingGit:
        """Ask git each common question once, until the files are listed a second time."""
        if not isinstance(self.git, RememberingGit):
            self.git = RememberingGit(self.root)
        return self.git

    def refresh(self) -> Disk:
        """List the files again, after any may have changed on disk."""
        if self._disk and isinstance(self.git, RememberingGit):
            self.git = Git(self.root)
        while True:
            before = self._disk
            listing = list_files(self.root, self.git)
            disk = Disk(self.root, listing, read_sealed(self.root, listing.folders()))
            require_settings(disk)
            # What is not yet written may be of a file that is now hidden, and must go as well.
            self.contents.flush()
            cache_purge.purge_if_stricter(disk)
            with self._lock:
                # Otherwise another thread took in changes meanwhile, which this may undo.
                if self._disk is before:
                    self.reload_notes()
                    return self._adopt(disk)

    def forget_listing(self) -> None:
        """Make the next snapshot list the files again."""
        with self._lock:
            self._disk, self._index_current = None, False
            self.reload_notes()

    def refresh_edited(self, paths: Collection[str]) -> None:
        """The same after edits to listed files alone, without walking the whole repository."""
        with self._lock:
            disk = self.snapshot().files.disk
            if listing := after_edits(disk.listing, self.root, paths):
                self._adopt(Disk(self.root, listing, disk.sealed))
                return
        self.refresh()

    def has_listed(self, path: str) -> bool:
        """False for a file that the last listing lacks. It starts no listing."""
        return self._disk is None or self._disk.listing.exists(path)

    def reload_notes(self) -> None:
        """Start a new view without listing the files again: after a note or patch changed."""
        with self._lock:
            self._files = None
            # The store is slow to import, so it is not made for this.
            if "project" in vars(self):
                self.project.forget()

    def set_overlay(self, path: str, text: str | None) -> None:
        """Let an editor's buffer stand in for a file, or with None, stop."""
        with self._lock:
            self._overlays = {each: data for each, data in self._overlays.items() if each != path}
            if text is not None:
                self._overlays[path] = text.encode(errors="replace")
            elif path.startswith(".truemap/"):
                self.reload_notes()
            self._files = None

    @cached_property
    def project(self) -> "LedgerStore":
        from truemap_graph.store.committed.ledger_store import LedgerStore

        cache, derive = self.contents.cache, self.contents.derived
        return LedgerStore(self.root, cache, derive, quick=self._is_for_hook)

    def update_index(
        self,
        *,
        wait: bool = True,
        rebuild: bool = False,
        progress: Progress | None = None,
    ) -> Update | None:
        """Bring the index up to the last `refresh`. None if it is busy and `wait` is false."""
        indexed = self.snapshot().files.disk

        def refresh() -> Disk:
            nonlocal indexed
            indexed = self.refresh()
            return indexed

        update = indexing.update(self.snapshot, refresh, wait, rebuild, progress or self._progress)
        with self._lock:
            # Another thread may have taken in changes during the update.
            self._index_current = self._disk is indexed
        if self._indexes_in_background:
            self.snapshot().authors()
        if update:
            self.history_index.prepare(indexed)
        return update

    def answer(self, question: Callable[[], T]) -> T:
        """Run a feature.

        If the index turns out to be damaged, delete it and run the feature again. It also runs
        again if a note changed on disk before the snapshot had read it.
        """
        try:
            try:
                return question()
            except DocumentChangedError:
                self.reload_notes()
                return question()
            except sqlite3.Error as error:
                if not database.is_damage(error):
                    raise
                self.index_reader.discard()
                self._index_current = False
                return question()
        except (sqlite3.OperationalError, OSError) as error:
            folder = locations.cache_folder()
            if isinstance(error, OSError) and not str(error.filename).startswith(str(folder)):
                raise
            raise TruemapError(
                f"cannot use the cache in {folder} ({getattr(error, 'strerror', error)}); "
                "make room there or set TRUEMAP_CACHE_DIR"
            ) from None
        finally:
            self.contents.flush()

    def close(self) -> None:
        """Close this thread's databases, so that they leave no log behind."""
        self.index_reader.close()
        self.contents.cache.close()
        self._commits.store.close()

    def _first_index_thread(self) -> threading.Thread:
        def build() -> None:
            # The next query meets the same error, and can report it.
            with suppress(TruemapError, sqlite3.Error, OSError):
                self.update_index()

        with self._lock:
            if not (self._building and self._building.is_alive()):
                self._building = threading.Thread(target=build, name="first index", daemon=True)
                self._building.start()
            return self._building

    def _adopt(self, disk: Disk) -> Disk:
        with self._lock:
            if self._disk and self._disk.sealed == disk.sealed:
                disk.hashes.update(self._disk.hashes)
            self._disk, self._files, self._index_current = disk, None, False
        return disk
