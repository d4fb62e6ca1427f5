"""Tracks which files each resolved file depends on, for incremental updates.

A "question" is one call that a resolver makes on the `Repository`, such as whether a path exists. A
file is resolved again when the answer to one of its questions changes. Questions are stored as
32-bit hashes, and a collision only causes needless work.

A resolver that looks for many names in many files asks one question for each name and one for each
file. An edit to a name there concerns the files that asked both, which is written as a "pair": two
hashes in one integer.
"""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeVar
from zlib import crc32

from truemap_analyzers.language import OUTLINE, parts_of
from truemap_analyzers.routes.constants import FactsRepository
from truemap_graph.facts import FileFacts
from truemap_graph.refs import parent_folder

T = TypeVar("T")

_PAIR = 1 << 32
_SCANNED_PER_BISECTION = 16
"""About how many stored questions can be read in the time of one binary search."""
_DEFINED = "names"
"""The part that is asked about whether a file has a definition."""


def text_of(path: str) -> int:
    return _question("text", path)


def about_edit(path: str, before: Any, after: Any, names: Iterable[str]) -> Iterator[int]:
    """The questions, and the pairs of them, whose answers an edit changed.

    `names` were added to or removed from the file.
    """
    yield _question("interface", path)
    yield from (_about_entries(path, _DEFINED, name)[1] for name in names)
    old, new = parts_of(before), parts_of(after)
    skimmed = _question("skim", path)
    for part in _differing(old, new):
        changed = _differing(parts_of(old.get(part)), parts_of(new.get(part)))
        for name in (None, *changed):
            yield _about_entries(path, part, name)[1]
            yield _about_entries(parent_folder(path), part, name)[1]
        yield from (skimmed * _PAIR + _about_sought(part, name) for name in changed)
        if part == OUTLINE:
            yield skimmed


def about_any_edit(path: str) -> list[int]:
    """Every question about a file's interface, for when its last one is no longer known."""
    return [
        _question("interface", path),
        _question("skim", path),
        _about_all_entries(path),
        _about_all_entries(parent_folder(path)),
    ]


def about_presence_of(path: str) -> list[int]:
    """Every question whose answer changes when a path appears or disappears."""
    folder = parent_folder(path)
    return [
        _question("exists", path),
        _question("children", folder),
        _question("named", path[len(folder) :]),
        text_of(path),
        *about_any_edit(path),
    ]


def files_that_asked(changed: set[int], asked: Iterable[tuple[T, bytes]]) -> Iterator[T]:
    """The files that asked one of the changed questions, or both halves of a changed pair."""
    singles = {each for each in changed if each < _PAIR}
    names_by_file: dict[int, set[int]] = {}
    for pair in changed - singles:
        names_by_file.setdefault(pair // _PAIR, set()).add(pair % _PAIR)
    wanted = singles.union(names_by_file)
    for file, packed in asked:
        questions = memoryview(packed).cast("I")
        for each in _common(questions, wanted):
            if each in singles or _common(questions, names_by_file[each]):
                yield file
                break


class _Answer:
    """A memoised result, with the questions and answers that it depends on."""

    __slots__ = ("questions", "recalled", "value")
    value: Any

    def __init__(self) -> None:
        self.questions: list[int] = []
        self.recalled: list[_Answer] = []


class RecordingRepository:
    """A `Repository` that remembers the questions, those behind a memoised answer included."""

    def __init__(self, repository: FactsRepository) -> None:
        self._repository = repository
        self._memo: dict[Hashable, _Answer] = {}
        self._entries: dict[tuple[str, str, str | None], tuple[Any, tuple[int, int]]] = {}
        self._open = _Answer()

    @property
    def remembered(self) -> int:
        return len(self._memo) + len(self._entries)

    def take_questions(self) -> bytes:
        """All that was asked since the last call."""
        asked: set[int] = set()
        seen: set[_Answer] = set()
        level, self._open = {self._open}, _Answer()
        while level:
            seen |= level
            asked.update(*map(attrgetter("questions"), level))
            level = set().union(*map(attrgetter("recalled"), level)) - seen
        return array("I", sorted(asked)).tobytes()

    def depend_on(self, path: str, name: str) -> None:
        """Note that an answer holds only while a file or folder has a name, as it is now."""
        self._open.questions += _about_entries(path, _DEFINED, name)

    def exists(self, path: str) -> bool:
        self._open.questions.append(_question("exists", path))
        return self._repository.exists(path)

    def children(self, folder: str) -> Sequence[str]:
        self._open.questions.append(_question("children", folder))
        return self._repository.children(folder)

    def named(self, basename: str) -> Sequence[str]:
        self._open.questions.append(_question("named", basename))
        return self._repository.named(basename)

    def text(self, path: str) -> str | None:
        self._open.questions.append(text_of(path))
        return self._repository.text(path)

    def facts(self, path: str) -> FileFacts:
        self._open.questions.append(text_of(path))
        return self._repository.facts(path)

    def report_unreadable(self, path: str, reason: str) -> None:
        """Do nothing: the index lists a broken file when it analyses that file."""

    def interface(self, path: str) -> Any:
        self._open.questions.append(_question("interface", path))
        return self._repository.interface(path)

    def skim(self, path: str) -> Any:
        self._open.questions.append(_question("skim", path))
        return self._repository.skim(path)

    def seek(self, part: str, name: str) -> None:
        self._open.questions.append(_about_sought(part, name))

    def entry(self, path: str, part: str, name: str | None = None) -> Any:
        if (known := self._entries.get((path, part, name))) is None:
            value = self._repository.entry(path, part, name)
            known = self._entries[path, part, name] = value, _about_entries(path, part, name)
        self._open.questions += known[1]
        return known[0]

    def entries(
        self, folder: str, suffix: str, part: str, name: str | None = None
    ) -> Mapping[str, Any]:
        self._open.questions += _about_entries(folder, part, name)
        return self._repository.entries(folder, suffix, part, name)

    def memo(self, key: Hashable, compute: Callable[..., T], *arguments: Any) -> T:
        outer = self._open
        if (answer := self._memo.get(key)) is not None:
            outer.recalled.append(answer)
        else:
            answer = self._open = _Answer()
            # What it asked counts even if it raises.
            outer.recalled.append(answer)
            try:
                answer.value = compute(*arguments)
            finally:
                self._open = outer
            self._memo[key] = answer
        value: T = answer.value
        return value


def _common(in_order: Sequence[int], wanted: set[int]) -> Collection[int]:
    size = len(in_order)
    if len(wanted) * _SCANNED_PER_BISECTION > size:
        return wanted.intersection(in_order)
    return [
        each
        for each in wanted
        if (at := bisect_left(in_order, each)) < size and in_order[at] == each
    ]


def _differing(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    return [key for key in old.keys() | new.keys() if old.get(key) != new.get(key)]


def _about_entries(place: str, part: str, name: str | None) -> tuple[int, int]:
    """The question about all entries of a file or folder, and that about one of them."""
    every = _about_all_entries(place)
    return every, crc32(f"::{part}::{name}".encode("utf-8", "replace"), every)


def _about_sought(part: str, name: str) -> int:
    return _question("seek", f"{part}::{name}")


@lru_cache(maxsize=4096)
def _about_all_entries(place: str) -> int:
    return _question("entries", place)


def _question(kind: str, subject: str) -> int:
    return crc32(f"{kind}:{subject}".encode("utf-8", "replace"))
