"""Records the work tree as an agent found it, so that the stop hook knows what the agent changed.

This runs at every prompt, so it reads no file's content.
"""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from truemap.workspace.workspace import Workspace
from truemap_graph.ids import digest_parts
from truemap_graph.store.cache.content_cache import pack, unpack


class Baseline(NamedTuple):
    commit: str
    """`HEAD`, or empty before the first commit."""
    uncommitted: dict[bytes, tuple[int, int]]
    """By path, the modification time and size of each file that differs from that commit."""
    known: tuple[str, ...] | None = None
    """What `known_keys` gave. None if nothing was uncommitted."""
    taken_at: int = 0
    """In seconds since the epoch."""
    is_working: bool = False
    """Whether the agent has been prompted since it last stopped."""

    def changed_paths(self, workspace: Workspace) -> list[str]:
        """The files that are not as they were, whether or not they have been committed since."""
        now = _stamps(workspace, self.commit)
        paths = sorted({*now, *self.uncommitted})
        return [os.fsdecode(path) for path in paths if now.get(path) != self.uncommitted.get(path)]


def take_baseline(workspace: Workspace) -> Baseline:
    """The present state, without its findings."""
    commit = workspace.git.revision()
    return Baseline(commit, _stamps(workspace, commit), taken_at=int(time.time()))


def load_baseline(workspace: Workspace, session: str) -> Baseline | None:
    stored = workspace.contents.cache.get(session_key(workspace, session, "baseline"))
    return Baseline(*unpack(stored)) if stored else None


def save_baseline(workspace: Workspace, session: str, baseline: Baseline) -> None:
    workspace.contents.cache.put([(session_key(workspace, session, "baseline"), pack(baseline))])


def session_key(workspace: Workspace, session: str, subject: str) -> str:
    """The cache's key for something that the stop hook keeps about one conversation."""
    return f"{digest_parts(ascii((workspace.root, workspace.role, session, subject)))}:stop"


def _stamps(workspace: Workspace, commit: str) -> dict[bytes, tuple[int, int]]:
    stamps = {}
    for path in workspace.git.changed_since(commit):
        stamps[os.fsencode(path)] = (0, 0)
        with suppress(OSError):
            status = os.lstat(workspace.root / path)
            stamps[os.fsencode(path)] = (status.st_mtime_ns, status.st_size)
    return stamps
