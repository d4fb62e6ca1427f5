"""Keeps what is read of each commit in the cache, so that git is asked about it once.

A commit never changes, so an entry serves every branch, worktree and clone that has the commit.
"""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from truemap.workspace.files.disk import Disk
from truemap.workspace.files.withholding import hiding_rules, why_withheld
from truemap.workspace.index.cache_purge import are_rules_outdated
from truemap_analyzers.git import log
from truemap_analyzers.git.runner import Git, PartialCloneError
from truemap_graph.ids import digest
from truemap_graph.search.tokenizer import terms_of
from truemap_graph.store.cache.content_cache import ContentCache, pack, unpack

_BATCH = 1000
_SEARCHED_FOR_SECRETS = 10_000
_LONGEST_MESSAGE = 1000
_TRAILER_OR_ADDRESS = re.compile(r"(?im)^[\w-]+-by:.*$|https?://\S+")


class Commits(NamedTuple):
    by_id: dict[str, log.Commit]
    """In the order asked for. A message is reduced to its search terms, with spaces between."""
    is_approximate: bool
    """True in a blobless clone, which knows no sizes, nor a file both renamed and edited."""


class CommitCache:
    """Safe to share between threads. Those that want the same commits read them once."""

    def __init__(self, git: Git, store: ContentCache) -> None:
        self.git = git
        self.store = store
        self._reading = threading.Lock()

    def state(self, disk: Disk, *, anew: bool = False) -> log.HistoryState:
        """The history's state, as last read since the files were listed. Raises `GitError`."""
        latest = disk.memo("history state", list[log.HistoryState])
        if anew or not latest:
            latest[:] = [log.history_state(self.git)]
        return latest[0]

    def read(self, disk: Disk, ids: Sequence[str]) -> Commits:
        """Raises `GitError`. Secrets are masked, and a commit that touched a sealed or withheld
        file has no message, which might describe that file."""
        try:
            return Commits(dict(self._read(disk, ids, has_files=True)), is_approximate=False)
        except PartialCloneError:
            return Commits(dict(self._read(disk, ids, has_files=False)), is_approximate=True)

    def _read(
        self, disk: Disk, ids: Sequence[str], has_files: bool
    ) -> Iterator[tuple[str, log.Commit]]:
        # Paths count from the root, which may lie below git's top level.
        basis = (self.git.prefix(), hiding_rules(disk), has_files)
        scope, is_hidden = digest(ascii(basis).encode()), cache(partial(why_withheld, disk))
        for start in range(0, len(ids), _BATCH):
            keys = {id: f"{id}:commit:{scope}" for id in ids[start : start + _BATCH]}
            with self._reading:
                packed = {id: entry for id, key in keys.items() if (entry := self.store.get(key))}
                unread = [id for id in keys if id not in packed]
                for id, commit in log.read_commits(self.git, unread, has_files=has_files).items():
                    packed[id] = pack(_reduced(commit, is_hidden))
                # Another process may have sealed a file meanwhile, and purged the cache of it.
                if unread and not are_rules_outdated(disk):
                    self.store.put([(keys[id], packed[id]) for id in unread])
            yield from ((id, log.Commit._make(unpack(packed[id]))) for id in keys)


def _reduced(commit: log.Commit, is_hidden: Callable[[str], object]) -> log.Commit:
    from truemap_analyzers.secrets.masking import mask_free_text

    if any(map(is_hidden, commit.touched())):
        return commit._replace(message="")
    masked = mask_free_text(commit.message[:_SEARCHED_FOR_SECRETS])
    terms = terms_of(_TRAILER_OR_ADDRESS.sub(" ", masked)[:_LONGEST_MESSAGE])
    return commit._replace(message=" ".join(sorted(set(terms))))
