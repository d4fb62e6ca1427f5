"""One workspace folder of the editor: its open buffers, their URIs and its worker threads."""

import asyncio
import gc
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pygls.uris import from_fs_path

from truemap.features.editor import is_document, parsed_document, saved_text, text_of
from truemap.features.review import ShownVersions
from truemap.lsp.client import Client
from truemap.lsp.positions import Mapper
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.listing import refusal_to_open
from truemap.workspace.workspace import Workspace
from truemap_graph.errors import TruemapError

T = TypeVar("T")

Lane = Literal[
    "cursor", "typing", "errands", "survey", "status", "listing", "index", "early", "suggestions"
]
"""A queue of work with its own thread, so that a hover never waits for a check or a packet."""


@dataclass
class Buffer:
    uri: str
    path: str
    version: int
    mapper: Mapper
    is_modified: bool = False
    """Whether it was edited since it was last opened or saved."""
    was_edited: bool = False


class Root:
    def __init__(self, client: Client, folder: Path) -> None:
        """`folder` is as the editor spells it, which may be through a symbolic link."""
        self.client = client
        self.workspace = Workspace(folder, indexes_in_background=True)
        self.path = self.workspace.root
        if refusal := refusal_to_open(self.path):
            raise TruemapError(refusal)
        self.buffers: dict[str, Buffer] = {}
        self.shown = ShownVersions()
        spellings = (each for each in (folder, *folder.parents) if each.resolve() == self.path)
        self._spelling = next(spellings, self.path)
        self._lanes: dict[Lane, ThreadPoolExecutor] = {}
        self._typing_checks = 0
        self._last_typing_check = 0.0

    async def answer(self, lane: Lane, question: Callable[[], T]) -> T:
        """Run a feature off the event loop. If this is cancelled before its turn, it never runs."""
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, lane)
        loop = asyncio.get_running_loop()
        with self._checking_an_edit() if lane == "typing" else nullcontext():
            return await loop.run_in_executor(self._lanes[lane], self.workspace.answer, question)

    @contextmanager
    def _checking_an_edit(self) -> Iterator[None]:
        """The garbage collector waits until the warning is sent: a pass takes up to 80 ms."""
        self._typing_checks += 1
        gc.disable()
        try:
            yield
        finally:
            self._typing_checks -= 1
            self._last_typing_check = time.monotonic()
            asyncio.get_running_loop().call_later(0.02, gc.enable)

    def seconds_since_typing(self) -> float:
        """Since the last edit's check ended. Threads share one interpreter, so work that starts
        during that check would double the wait for its warning."""
        return 0 if self._typing_checks else time.monotonic() - self._last_typing_check

    def keep(self, buffer: Buffer) -> None:
        self.buffers[buffer.path] = buffer
        # A review rewrites a note's file, and some editors are slow to load it again.
        follows_disk = is_document(buffer.path) and (
            not buffer.is_modified or buffer.mapper.text == saved_text(self.path, buffer.path)
        )
        self.workspace.set_overlay(buffer.path, None if follows_disk else buffer.mapper.text)
        # Whoever opens, edits or saves a note or patch has read it. But an edit that leaves the
        # buffer equal to its file may be a reload in a hidden tab.
        is_reload = follows_disk and buffer.is_modified
        if not is_reload and (subject := parsed_document(buffer.path, buffer.mapper.text)):
            self.shown.add_wording(subject)

    def drop(self, buffer: Buffer) -> None:
        if self.buffers.get(buffer.path) is buffer:
            del self.buffers[buffer.path]
            self.workspace.set_overlay(buffer.path, None)

    def uri(self, path: str) -> str:
        if buffer := self.buffers.get(path):
            return buffer.uri
        return from_fs_path(os.fspath(self._spelling / path)) or ""

    def mapper(self, files: FileSet, path: str) -> Mapper:
        """A position mapper for a file's text as `files` has it."""

        def build() -> Mapper:
            overlay = files.overlays.get(path)
            text = text_of(files.unmasked, path) if overlay is None else overlay.decode()
            return Mapper(text, self.client.encoding)

        return files.memo(("mapper", path), build)
