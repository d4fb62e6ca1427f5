"""Shares a resolver's answers between files, where an answer may depend on itself."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from truemap_analyzers.language import Repository

T = TypeVar("T")


class CircularError(Exception):
    """A value depends on itself.

    It is raised through `Repository.memo`, so that nothing remembered depends on where the circle
    was entered.
    """


class CircleSafeMemo:
    """Lives for the resolution of one file."""

    def __init__(self, repository: Repository) -> None:
        self._remember = repository.memo
        self.under_way: set[Hashable] = set()

    def __call__(self, key: Hashable, compute: Callable[..., T], *arguments: Any) -> T:
        answer: T = self._remember(key, self._guarded, key, compute, arguments)
        return answer

    def _guarded(self, key: Hashable, compute: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        if key in self.under_way:
            raise CircularError
        self.under_way.add(key)
        try:
            return compute(*arguments)
        finally:
            self.under_way.remove(key)
