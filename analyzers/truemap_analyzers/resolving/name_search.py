"""Looks for names in many files at once, such as all the headers that a C file includes.

Asking each file for each name would cost names times files, in time and in recorded questions. Here
each file and each name is asked about once.
"""

from collections.abc import Iterable
from typing import Any

from truemap_analyzers.language import Repository, parts_of


class NameSearch:
    """A growing set of files, and the names in one table of their interfaces.

    The index records a file as searched when it is added. So a search serves one resolved file, or
    is filled inside `Repository.memo`.
    """

    def __init__(self, repository: Repository, part: str) -> None:
        self._repository, self._part = repository, part
        self._interfaces: dict[str, Any] = {}
        # This grows with every search, but each reads from it only the files that it added.
        self._holders = repository.memo(("holders", part), _Holders)

    def add(self, paths: Iterable[str]) -> None:
        for path in set(paths).difference(self._interfaces):
            self.skim(path)

    def skim(self, path: str) -> Any:
        """Add a file, and return what `Repository.skim` does."""
        if path not in self._interfaces:
            interface = self._interfaces[path] = self._repository.skim(path)
            if path not in self._holders.paths:
                self._holders.add(path, parts_of(interface).get(self._part, ()))
        return self._interfaces[path]

    def find(self, name: str) -> dict[str, Any]:
        """The name's item in each added file that has one, by path, in no particular order."""
        self._repository.seek(self._part, name)
        return {
            path: self._interfaces[path][self._part][name]
            for path in self._holders.of(name)
            if path in self._interfaces
        }

    def find_in(self, path: str, name: str) -> Any:
        """The name's item in one file, or None."""
        self._repository.seek(self._part, name)
        table = parts_of(self.skim(path)).get(self._part)
        return table.get(name) if table else None


class _Holders:
    """An inverted index from names to the files that have them. Threads may share it."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        # Most names have one file, and a list for each would double the memory.
        self._first: dict[str, str] = {}
        self._others: dict[str, list[str]] = {}

    def add(self, path: str, names: Iterable[str]) -> None:
        for name in names:
            if self._first.setdefault(name, path) != path:
                self._others.setdefault(name, []).append(path)
        self.paths.add(path)

    def of(self, name: str) -> tuple[str, ...]:
        first = self._first.get(name)
        return () if first is None else (first, *self._others.get(name, ()))
