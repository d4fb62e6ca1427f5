"""Caches the main authors of a workspace's paths, and reads them in the background."""

import threading
from collections.abc import Mapping, Sequence

from truemap.workspace.files.disk import Disk
from truemap.workspace.history.commit_cache import CommitCache
from truemap_analyzers.git import authors, log
from truemap_analyzers.git.runner import GitError
from truemap_graph.store.cache.content_cache import pack, unpack

Authors = Mapping[str, Sequence[str]]
"""By file and folder, best first."""


class Authorship:
    """The main authors of each path, safe to share between threads. Empty without git history."""

    def __init__(self, commits: CommitCache) -> None:
        self._git = commits.git
        self._commits = commits
        self._cache = commits.store
        self._reading = threading.Lock()
        self._reader: threading.Thread | None = None
        self._disk: Disk | None = None
        self._key = ""
        self.known: Authors | None = None
        """The last answer, if there has been one."""

    def read(self, disk: Disk) -> Authors:
        """Return the authors, waiting if need be. They are checked against git once per listing."""
        with self._reading:
            if self.known is None or disk is not self._disk:
                try:
                    state = self._commits.state(disk)
                    if self.known is None or state.key != self._key:
                        self.known, self._key = self._authors(state, disk)
                except GitError:
                    self.known, self._key = {}, ""
                self._disk = disk
            return self.known

    def start_reading(self, disk: Disk) -> None:
        """Return at once, and bring `known` up to date in the background."""
        if disk is not self._disk and not (self._reader and self._reader.is_alive()):
            reader = threading.Thread(target=self.read, args=(disk,), name="authors", daemon=True)
            reader.start()
            self._reader = reader

    def _authors(self, state: log.HistoryState, disk: Disk) -> tuple[Authors, str]:
        """The authors and their cache key. An approximate result has no key."""
        # Paths are relative to the root, so an entry serves that root alone.
        key = f"{state.key}:authors:{self._git.root!a}"
        if (packed := self._cache.get(key)) is None:
            ids = log.recent_commits(self._git, state, authors.MOST_COMMITS)
            commits, is_approximate = self._commits.read(disk, ids)
            names = authors.author_names(self._git, sorted({c.author for c in commits.values()}))
            by_path = authors.main_authors(commits, names, state.ignored)
            if is_approximate:
                return by_path, ""
            self._cache.put([(key, packed := pack(by_path))])
        return unpack(packed), state.key
