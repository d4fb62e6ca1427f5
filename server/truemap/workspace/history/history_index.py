"""Keeps the index of commit messages that ranking reads.

The index covers `HEAD`'s latest commits, and nothing else. Whenever `HEAD` moves it is made again
from the `CommitCache`, so git reads only new commits, and none outlives a rebase or a reset.
"""

import threading
from typing import NamedTuple

from truemap.workspace.files.disk import Disk
from truemap.workspace.files.withholding import hiding_rules
from truemap.workspace.history.commit_cache import CommitCache
from truemap.workspace.index.cache_purge import are_rules_outdated
from truemap_analyzers.git import log
from truemap_analyzers.git.runner import GitError, PartialCloneError
from truemap_graph.ids import digest
from truemap_graph.search.history import NO_HISTORY, History, PastCommit, index_commits
from truemap_graph.store.cache.content_cache import pack, unpack

MOST_COMMITS = 5000
SHORT_HISTORY = 100
"""So few commits are read about as quickly as a packet is made, so a server does not put it off."""


class _Version(NamedTuple):
    """What an index was made from."""

    git_state: str = ""
    hiding_rules: str = ""
    head: str = ""


class HistoryIndex:
    """Safe to share between threads. Without git or commits, it gives `NO_HISTORY`."""

    def __init__(self, commits: CommitCache, *, in_background: bool) -> None:
        self._git = commits.git
        self._commits = commits
        self._key = f"index:{self._git.root!a}"
        self._in_background = in_background
        self._latest = _Version(), NO_HISTORY
        self._starting = threading.Lock()
        self._updater: threading.Thread | None = None

    def read(self, disk: Disk) -> History:
        """The history of `HEAD`. A server that would have to wait gets that of an ancestor if it
        is at hand, and otherwise none."""
        return self._read(disk, wait=not self._in_background)

    def update(self, disk: Disk) -> None:
        """Bring the index up to date, and wait for that."""
        self._read(disk, wait=True)

    def prepare(self, disk: Disk) -> None:
        """In a server, start on the index before any packet needs it."""
        if self._in_background and not self._updater:
            self._start_update(disk)

    def _start_update(self, disk: Disk) -> None:
        with self._starting:
            if not (self._updater and self._updater.is_alive()):
                self._updater = threading.Thread(
                    target=self.update, args=(disk,), name="history", daemon=True
                )
                self._updater.start()

    def _read(self, disk: Disk, wait: bool) -> History:
        try:
            state = self._commits.state(disk, anew=True)
            wanted = _Version(state.key, digest(ascii(hiding_rules(disk)).encode()), state.head)
            if self._latest[0] != wanted:
                self._latest = self._stored() or self._latest
            version, history = self._latest
            if version == wanted:
                return history
            if wait or len(self._ids(state, SHORT_HISTORY + 1)) <= SHORT_HISTORY:
                return self._build(disk, state, wanted)
        except GitError:
            return NO_HISTORY
        self._start_update(disk)
        is_usable = version.hiding_rules == wanted.hiding_rules
        is_ancestor = is_usable and self._git.merge_base(version.head) == version.head
        return history if is_ancestor else NO_HISTORY

    def _ids(self, state: log.HistoryState, count: int) -> list[str]:
        """A first commit only says which files there were, and can be slow to read."""
        return log.recent_commits(self._git, state, count, with_first=False)

    def _build(self, disk: Disk, state: log.HistoryState, version: _Version) -> History:
        try:
            commits = self._commits.read(disk, self._ids(state, MOST_COMMITS)).by_id
        except PartialCloneError:
            commits = {}  # A treeless clone cannot tell which files a commit touched.
        history = index_commits(
            PastCommit(id, commit.message, [path for path, _, _ in commit.edited])
            for id, commit in log.under_present_names(commits)
            if id not in state.ignored
        )
        self._latest = version, history
        # Another process may have sealed a file meanwhile, and purged the cache of it.
        if not are_rules_outdated(disk):
            self._commits.store.put([(self._key, pack((version, history)))])
        return history

    def _stored(self) -> tuple[_Version, History] | None:
        if (packed := self._commits.store.get(self._key)) is None:
            return None
        version, history = unpack(packed)
        return _Version._make(version), History._make(history)
