"""Spares a short run the wait for git: it asks each common question once, and can ask ahead."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from truemap.workspace.future import Future
from truemap_analyzers.git.runner import Git

T = TypeVar("T")


class RememberingGit(Git):
    """Its answers serve one listing only."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._git = Git(root)
        self._answers: dict[tuple[object, ...], Future[Any]] = {}

    def prefetch(self, *, with_changes: bool) -> None:
        """Start on the files, and `with_changes` on those that differ from the default branch."""
        self._ask(self._git.tagged_files)
        self._ask(self._git.untracked)
        if with_changes:
            self._ask(self._git.revision)
            base = self._ask(self._git.base_revision)
            Future(lambda: self.tracked_changed_since(base()))

    def tagged_files(self) -> list[str]:
        return self._ask(self._git.tagged_files)()

    def untracked(self, *among: str) -> list[str]:
        return self._ask(self._git.untracked, *among)()

    def revision(self) -> str:
        return self._ask(self._git.revision)()

    def base_revision(self) -> str:
        return self._ask(self._git.base_revision)()

    def changed_since(self, commit: str) -> list[str]:
        self._ask(self._git.untracked)
        return super().changed_since(commit)

    def tracked_changed_since(self, commit: str, *among: str) -> list[str]:
        return self._ask(self._git.tracked_changed_since, commit, *among)()

    def _ask(self, question: Callable[..., T], *arguments: str) -> Future[T]:
        if (key := (question, *arguments)) not in self._answers:
            self._answers[key] = Future(question, *arguments)
        return self._answers[key]
