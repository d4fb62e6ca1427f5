"""Reads the commits that led to `HEAD`: their authors, their messages and the files they edited."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from truemap_analyzers.git.runner import Git, GitError, PartialCloneError
from truemap_graph.errors import UnreadableError
from truemap_graph.ids import digest
from truemap_graph.store.files import read_regular

_MOST_RENAME_CANDIDATES = 400
"""Git compares each added file with each deleted one. Past this many, it finds only exact moves."""


class HistoryState(NamedTuple):
    """What decides the history that git reports. `key` changes whenever any of it does."""

    key: str
    head: str
    is_shallow: bool
    ignored: frozenset[str]
    """The commits in `.git-blame-ignore-revs`."""


class Commit(NamedTuple):
    author: str
    """`Name <address>`, before `.mailmap`."""
    time: int
    message: str
    edited: Sequence[tuple[str, int, int]]
    """Each file, with its size in bytes before and after."""
    renamed: Sequence[tuple[str, str]]
    deleted: Sequence[str]

    def touched(self) -> list[str]:
        """Every path that the commit names."""
        renamed = (path for pair in self.renamed for path in pair)
        return [*(path for path, _, _ in self.edited), *renamed, *self.deleted]


def history_state(git: Git) -> HistoryState:
    """Read the history's state. Like all here, it raises `GitError` if there is no history."""
    output = git.run("rev-parse", "HEAD", "--show-toplevel", "--git-path", "shallow")
    head, top, shallow = os.fsdecode(output).split("\n")[:3]
    texts = [b""] * 3
    for number, path in enumerate((shallow, f"{top}/.mailmap", f"{top}/.git-blame-ignore-revs")):
        with suppress(UnreadableError):
            texts[number] = read_regular(git.root / path, 10_000_000)
    ignored = frozenset(re.sub(r"#.*", "", texts[2].decode("utf-8-sig", "replace")).split())
    return HistoryState(digest(b"\0".join([output, *texts])), head, bool(texts[0]), ignored)


def recent_commits(
    git: Git, state: HistoryState, count: int, *, with_first: bool = True
) -> list[str]:
    """The ids of `HEAD` and its nearest ancestors, without merges. Newest first.

    `with_first` includes those that have no parent, except in a shallow clone, where they only
    seem to add every file.
    """
    parents = 0 if with_first and not state.is_shallow else 1
    limits = (f"--max-count={count}", "--no-merges", f"--min-parents={parents}")
    return git.run("rev-list", *limits, state.head, "--").decode().split()


def read_commits(git: Git, ids: Sequence[str], *, has_files: bool = True) -> dict[str, Commit]:
    """Without `has_files`, as in a blobless clone, sizes are 0 and only exact renames are seen."""
    if not ids:
        return {}
    output = _changes(git, ids, has_files)
    return dict(_parse(output, _blob_sizes(git, output) if has_files else {}))


def under_present_names(commits: Mapping[str, Commit]) -> Iterator[tuple[str, Commit]]:
    """Commits that come newest first, with each edited file named as it is after all of them."""
    present: dict[str, str] = {}
    for id, commit in commits.items():
        edited = [(present.get(path, path), before, after) for path, before, after in commit.edited]
        yield id, commit._replace(edited=edited)
        present.update({old: present.get(new, new) for old, new in commit.renamed})


def _changes(git: Git, ids: Sequence[str], has_files: bool) -> bytes:
    """Git's raw diffs. Where a clone has lost a file, only the commits that need it go without."""
    options = ("--stdin", "--always", "--root", "-r", "-z", "--relative", "--raw", "--no-abbrev")
    header = ("--encoding=UTF-8", "--format=%H %at %an <%ae>%n%B")
    renames = ("-M" if has_files else "-M100%", f"-l{_MOST_RENAME_CANDIDATES}")
    asked = "".join(f"{each}\n" for each in ids).encode()
    try:
        return git.run("diff-tree", *options, *header, *renames, stdin=asked)
    except GitError as error:
        if not has_files or isinstance(error, PartialCloneError):
            raise
    if len(ids) == 1:
        return _changes(git, ids, has_files=False)
    half = len(ids) // 2
    return _changes(git, ids[:half], has_files) + _changes(git, ids[half:], has_files)


def _blob_sizes(git: Git, raw_diff: bytes) -> dict[str, int]:
    """The size of each version of a file in a diff. It is far quicker than counting lines."""
    pairs = re.findall(rb"\0\n?:(\d+) (\d+) (\w+) (\w+) ", raw_diff)
    sides = (side for each in pairs for side in (each[::2], each[1::2]))
    asked = b"".join({blob + b"\n" for mode, blob in sides if mode.startswith(b"100")})
    rows = git.run("cat-file", "--batch-check", "--buffer", stdin=asked).decode().splitlines()
    present = [row.split() for row in rows if not row.endswith("missing")]
    if len(present) < len(rows) and git.is_partial():
        raise PartialCloneError
    return {blob: int(size) for blob, _, size in present}


def _parse(output: bytes, sizes: Mapping[str, int]) -> Iterator[tuple[str, Commit]]:
    fields = iter(output.decode(errors="replace").split("\0")[:-1])
    edited: list[tuple[str, int, int]] = []
    renamed: list[tuple[str, str]] = []
    deleted: list[str] = []
    for field in fields:
        line = field.lstrip("\n")
        if not line.startswith(":"):
            header, _, message = line.partition("\n")
            id, time, author = header.split(" ", 2)
            edited, renamed, deleted = [], [], []
            yield id, Commit(author, int(time or 0), message, edited, renamed, deleted)
            continue
        _, _, before, after, status = line.split()
        path = next(fields)
        if status.startswith("R"):
            renamed.append((path, path := next(fields)))
        if status == "D":
            deleted.append(path)
        elif status != "R100":
            edited.append((path, sizes.get(before, 0), sizes.get(after, 0)))
