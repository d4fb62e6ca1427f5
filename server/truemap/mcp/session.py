"""Runs features off the event loop, and tells a waiting agent how far indexing has come."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from truemap.features.review import ShownVersions
from truemap.workspace.files.listing import find_root, refusal_to_open
from truemap.workspace.watched_workspace import WatchedWorkspace
from truemap.workspace.workspace import Workspace
from truemap_graph.errors import TruemapError

T = TypeVar("T")
Report = Callable[[float, None, str], Awaitable[None]]
"""Told a number that only grows, no total, and a message."""

PATIENCE_SECONDS = 45.0
"""Several agents give up on a tool after a minute, whatever progress it reports."""

_REPORT_SECONDS = 0.25


class StillIndexingError(TruemapError):
    """A call waited as long as it may for the index, which is still being built."""


class Session:
    """One agent's view of a repository. Its role is fixed for its life."""

    def __init__(self, folder: Path, role: str, patience: float = PATIENCE_SECONDS) -> None:
        self.role = role
        self.shown = ShownVersions()
        self._folder = folder
        self._patience = patience
        self._steps = 0
        self._stage = ""
        self._call = threading.local()
        self._opening = threading.Lock()
        self._watched: WatchedWorkspace | None = None

    async def answer(self, question: Callable[[Workspace], T], report: Report) -> T:
        """Answer from the files as they are now. Indexing outlives a call that is given up."""
        result: Future[T] = Future()
        indexing = threading.Event()
        # A daemon, so that the server ends with its agent even in the middle of indexing.
        threading.Thread(target=self._run, args=(question, result, indexing), daemon=True).start()
        finished, deadline = asyncio.wrap_future(result), time.monotonic() + self._patience
        finished.add_done_callback(asyncio.Future.exception)
        reported = 0
        while not (await asyncio.wait([finished], timeout=_REPORT_SECONDS))[0]:
            if not indexing.is_set() or not (stage := self._stage):
                continue
            if self._steps > reported:
                await report(reported := self._steps, None, stage)
            if time.monotonic() > deadline:
                raise StillIndexingError(
                    f"the index is still being built ({stage}), and that goes on; "
                    "read files directly for now, and make this call again in a minute"
                )
        return finished.result()

    def watched(self) -> WatchedWorkspace:
        """The one workspace. Another is opened only if the root moves, as `git init` can do."""
        root = find_root(self._folder.resolve())
        if refusal := refusal_to_open(root):
            raise TruemapError(refusal)
        with self._opening:
            if not self._watched or self._watched.workspace.root != root or not root.is_dir():
                self.close()
                workspace = Workspace(
                    self._folder,
                    progress=self._progress,
                    reads_history_in_background=True,
                    role=self.role,
                )
                self._watched = WatchedWorkspace(workspace)
            return self._watched

    def close(self) -> None:
        if self._watched:
            self._watched.close()
        self._watched = None

    def _run(
        self, question: Callable[[Workspace], T], result: Future[T], indexing: threading.Event
    ) -> None:
        self._call.indexing = indexing
        try:
            watched = self.watched()
            workspace = watched.workspace
            workspace.answer(watched.catch_up)
            result.set_result(workspace.answer(lambda: question(workspace)))
        except Exception as error:
            result.set_exception(error)

    def _progress(self, stage: str, done: int, total: int) -> None:
        """Runs in the thread that is indexing, and in that of each call that waits for it."""
        if indexing := getattr(self._call, "indexing", None):
            indexing.set()
        self._steps += 1
        if done:
            self._stage = f"{stage}: {done:,} of {total:,}" if done < total else ""
        elif stage and not self._stage:
            # A call that waits for another is told of that one's progress.
            self._stage = stage
