"""Keeps one root's listing, index, diagnostics and status in step with the disk and the editor."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from truemap.features.editor import prepare
from truemap.features.status import status
from truemap.lsp.diagnostics import Diagnostics
from truemap.lsp.jobs import Job
from truemap.lsp.progress import ProgressBar
from truemap.lsp.root import Buffer, Lane, Root
from truemap.lsp.settings import Settings
from truemap.workspace import watching
from truemap.workspace.index.early_answers import (
    POLL_SECONDS,
    Subject,
    are_read,
    ask_for_files,
    ask_for_open_file,
)
from truemap_graph.documents.status import Status
from truemap_graph.errors import TruemapError, UnknownRefError

T = TypeVar("T")

_FILES_WORTH_PROGRESS = 50
_SECONDS_FOR_AN_UPDATE = 1


class Synchronizer:
    def __init__(self, root: Root, settings: Callable[[], Settings]) -> None:
        self.root = root
        self._client = client = root.client
        self.listing = Job(client, self._follow_disk, 0.05)
        self._audit = Job(client, self._look_for_missed_changes, 1)
        self.index = Job(client, self._update_index, 0)
        self._status = Job(client, self._announce_status, 0.2, root.seconds_since_typing)
        self.diagnostics = Diagnostics(root, settings, self._status.postpone, self.index)
        self._changed: set[str] = set()
        self._announced: Status | None = None
        self._stop_watching: Callable[[], None] | None = None
        self._is_watching = False
        self._is_stopped = False
        self.files_changed([""])

    def files_changed(self, paths: Iterable[str]) -> None:
        """Follow changes on disk. The empty path stands for any file."""
        self._changed.update(paths)
        self.listing.trigger()

    def opened(self, buffer: Buffer) -> None:
        workspace = self.root.workspace
        self.diagnostics.opened(buffer)
        if not workspace.has_listed(buffer.path):
            self.files_changed([buffer.path])
        for feature in (ask_for_open_file, prepare):
            self._client.spawn(
                self.root.answer("cursor", partial(workspace.query, feature, buffer.path))
            )

    async def answer(self, question: Callable[[], T], lane: Lane = "errands") -> T:
        """Run a feature once every change reported so far has been taken in."""
        await self.listing.caught_up()
        return await self.root.answer(lane, question)

    async def indexed(self) -> None:
        """Wait for the first index, but only a moment for a later update."""
        is_built = await self.answer(lambda: self.root.workspace.index_reader.connect().built)
        if not is_built:
            # Another process may have purged the index, with no change to this root's files.
            self.index.trigger()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_AN_UPDATE if is_built else None):
                await self.index.caught_up()

    async def answer_early(self, subject: Subject | None, question: Callable[[], T]) -> T:
        """Run a feature that needs the index. During a long first index, wait only until the
        files that it concerns are read."""
        workspace, whole = self.root.workspace, asyncio.ensure_future(self.indexed())
        try:
            paths = await self.answer(lambda: workspace.query(ask_for_files, subject), "early")
            # An unknown ref may name something that is not read yet.
            with suppress(UnknownRefError):
                while paths is not None and not whole.done():
                    if await self.answer(lambda: workspace.query(are_read, paths), "early"):
                        return await self.answer(question)
                    await asyncio.wait([whole], timeout=POLL_SECONDS)
            await whole
        finally:
            whole.cancel()
        return await self.answer(question)

    async def watch(self) -> None:
        """Watch the disk, for an editor that does not. A second call does nothing."""
        if self._is_watching:
            return
        self._is_watching = True
        loop = asyncio.get_running_loop()

        def report(path: str) -> None:
            loop.call_soon_threadsafe(self.files_changed, [path])

        self._stop_watching = await asyncio.to_thread(watching.watch, self.root.path, report)
        if self._is_stopped:
            self._stop_watching()
        # Something may have changed before the watch began.
        self.files_changed([""])

    def stop(self) -> None:
        self._is_stopped = True
        for job in (self.listing, self._audit, self.index, self._status):
            job.stop()
        self.diagnostics.stop()
        if self._stop_watching:
            self._stop_watching()

    async def _follow_disk(self) -> None:
        changed, self._changed = self._changed, set()
        workspace = self.root.workspace
        try:
            found = await self.root.answer("listing", lambda: watching.follow(workspace, changed))
        except TruemapError as error:
            self._client.warn_once(str(error))
            self._status.trigger()
            return
        if found == "edits":
            self._audit.postpone()
        if found in ("files", "edits"):
            self.index.trigger()
        if found:
            self.diagnostics.recheck_all()
            self._client.refresh_lenses()
        # After a save, the update sends the status when it ends, and would be slowed by it now.
        if found in ("files", "notes"):
            self._status.trigger()

    async def _look_for_missed_changes(self) -> None:
        """Rescan shortly after a save, since file watchers lose events and some never start."""
        workspace = self.root.workspace
        try:
            missed = await self.root.answer(
                "survey", lambda: watching.has_missed_changes(workspace)
            )
        except TruemapError:
            missed = True
        if missed:
            self.files_changed([""])

    async def _update_index(self) -> None:
        loop, bar = asyncio.get_running_loop(), ProgressBar(self._client)
        last_report = 0.0

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal last_report
            if self._is_stopped:
                raise _StoppedError
            if (
                is_first or total >= _FILES_WORTH_PROGRESS
            ) and time.monotonic() > last_report + 0.2:
                if not last_report:
                    loop.call_soon_threadsafe(self._status.trigger)
                last_report = time.monotonic()
                loop.call_soon_threadsafe(bar.report, stage, done, total)

        workspace = self.root.workspace
        is_first = not await self.root.answer(
            "index", lambda: workspace.index_reader.connect().built
        )
        try:
            with suppress(_StoppedError):
                await self.root.answer("index", lambda: workspace.update_index(progress=progress))
        finally:
            bar.end()
            self._status.trigger()

    async def _announce_status(self) -> None:
        if self._client.follows_status:
            verdicts = self.diagnostics.findings.verdicts
            now = await self.root.answer("status", lambda: status(self.root.workspace, verdicts))
            if now != self._announced and not self._is_stopped:
                self._announced = now
                self._client.notify("truemap/statusChanged", now.model_dump(mode="json"))


class _StoppedError(Exception):
    pass
