"""A workspace as some commit has it, read from git without checking anything out."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from io import BufferedIOBase, BytesIO
from typing import TYPE_CHECKING, NamedTuple

from truemap.workspace.files.disk import Disk
from truemap.workspace.files.listing import Listing, printable
from truemap.workspace.files.settings import SEALED
from truemap.workspace.files.withholding import inherit_agent_lists
from truemap_analyzers.git.removals import read_blobs
from truemap_analyzers.git.runner import Git, PartialCloneError, paths_in
from truemap_analyzers.parsing.source import MAX_FILE_BYTES, normalise
from truemap_graph.errors import UnreadableError
from truemap_graph.store.files import SYMLINK

if TYPE_CHECKING:
    from truemap_graph.store.committed.documents import Documents
    from truemap_graph.store.committed.ledger_store import LedgerStore

_LINK_MODE = "120000"
_MOST_ARGUMENTS = 200
_FEW_FILES = 4


class Blob(NamedTuple):
    mode: str
    id: str
    size: int
    """0 if a partial clone cannot tell."""


def blobs_at(git: Git, commit: str, within: str = "") -> dict[str, Blob]:
    """A commit's files under the root, or under one path. Those in `.truemap/` may be left out.
    Raises `GitError`."""
    command, paths = ("ls-tree", "-r", "-z"), [within or "."]
    if not within and (git.root / ".truemap").is_dir():
        # Git opens each blob for its size, and receipts can outnumber the files of code.
        top = paths_in(git.run("ls-tree", "-z", "--name-only", commit))
        others = [name for name in top if name != ".truemap"]
        paths = others if 0 < len(others) <= _MOST_ARGUMENTS else paths
    try:
        listed = git.run(*command, "--long", commit, "--", *paths)
    except PartialCloneError:
        # Where a blob is missing, older versions of git fail and newer ones give `BAD` as its size.
        listed = git.run(*command, commit, "--", *paths)
    blobs = {}
    for entry in paths_in(listed):
        about, _, path = entry.partition("\t")
        mode, kind, id, size = f"{about} unknown".split()[:4]
        if kind == "blob" and printable(path) == path:
            blobs[path] = Blob(mode, id, int(size) if size.isdigit() else 0)
    return blobs


def documents_at(git: Git, commit: str, work_tree: "LedgerStore") -> "Documents":
    """The notes, patches and receipts of a commit."""
    # Asking for sizes, as `blobs_at` does, would make git open every blob.
    entries = paths_in(git.run("ls-tree", "-r", "-z", commit, "--", ".truemap"))
    split = (entry.partition("\t") for entry in entries)
    blobs = {path: about.rpartition(" ")[2] for about, _, path in split if " blob " in about}
    return work_tree.at_commit(blobs, partial(read_blobs, git))


class CommitDisk(Disk):
    """A `Disk` that reads a commit. What is sealed now is sealed in the past too."""

    def __init__(self, git: Git, commit: str, present: Disk, within: str = "") -> None:
        blobs = blobs_at(git, commit, within)
        self._blobs: Mapping[str, Blob] = {
            path: blobs[path] for path in sorted(blobs) if "/.truemap/" not in f"/{path}"
        }
        listing = Listing({path: blob.id for path, blob in self._blobs.items()})
        super().__init__(present.root, listing, present.sealed)
        inherit_agent_lists(self, present)
        self._git = git
        self._commit = commit
        self._present = present
        self._read: dict[str, bytes] = {}

    def open_bytes(self, path: str) -> BufferedIOBase:
        if self._is_as_now(path):
            return self._present.open_bytes(path)
        return BytesIO(self._bytes(path))

    def is_read_from_git(self, path: str) -> bool:
        return not self._is_as_now(path) or self._present.is_read_from_git(path)

    def containing(
        self, words: tuple[str, ...], suffixes: tuple[str, ...], any_case: bool = False
    ) -> Sequence[str]:
        """One git process reads the files that differ from the work tree's, not one for each."""
        paths = (path for path in self._suffixed(suffixes) if path not in self._read)
        unread = [p for p in paths if not self._is_as_now(p) and self._is_plain_text(p)]
        sources = read_blobs(self._git, [self._blobs[path].id for path in unread]) if unread else ()
        self._read.update((p, source) for p, source in zip(unread, sources, strict=True) if source)
        return super().containing(words, suffixes, any_case)

    def _is_plain_text(self, path: str) -> bool:
        blob = self._blobs[path]
        return blob.mode != _LINK_MODE and blob.size <= MAX_FILE_BYTES and not self.is_sealed(path)

    def _source(self, path: str) -> bytes:
        if path not in self._blobs:
            raise UnreadableError("not a file of this repository")
        if self._is_as_now(path):
            return self._present._source(path)
        if self._blobs[path].size > MAX_FILE_BYTES:
            raise UnreadableError(f"larger than {MAX_FILE_BYTES // 1_000_000} MB")
        if path not in self._read:
            self._read[path] = self._bytes(path)
        return normalise(self._read[path])

    def _stamp(self, path: str) -> str:
        return self.listing.stamps.get(path, "")

    def _bytes(self, path: str) -> bytes:
        if self.is_sealed(path):
            raise UnreadableError(SEALED)
        if self._blobs[path].mode == _LINK_MODE:
            raise UnreadableError(SYMLINK)
        # A `GitError` is passed on. It says nothing of the file, so no verdict may rest on it.
        return self._git.run("cat-file", "blob", self._blobs[path].id)

    def _is_as_now(self, path: str) -> bool:
        """Whether the work tree has the commit's content, which then needs no git process."""
        many = len(self._blobs) > _FEW_FILES
        return many and path in self._present.listing.stamps and path not in self._changed

    @cached_property
    def _changed(self) -> frozenset[str]:
        return frozenset(self._git.changed_since(self._commit))


class GitAtCommit(Git):
    """Answers as if the commit were checked out, on the default branch, and nothing edited."""

    def __init__(self, git: Git, commit: str) -> None:
        super().__init__(git.root)
        self._commit = commit

    def revision(self) -> str:
        return self._commit

    def base_revision(self) -> str:
        return self._commit

    def merge_base(self, revision: str) -> str:
        return self._answer("merge-base", "--end-of-options", self._commit, revision)

    def diff_with(self, commit: str, *options: str) -> bytes:
        return self.run("diff", *options, commit, self._commit, "--")

    def untracked(self, *among: str) -> list[str]:
        return []
