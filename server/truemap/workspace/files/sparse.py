"""Reads from git the files that a sparse checkout omits, so that verdicts do not depend on it."""

import os
import posixpath
import re
from contextlib import suppress
from functools import cached_property, lru_cache
from io import BufferedIOBase, BytesIO
from typing import NamedTuple

from truemap.workspace.files.disk import Disk
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.listing import Listing, printable
from truemap.workspace.files.settings import CONFIG_PATH, SEALED
from truemap_analyzers.git.runner import Git, GitError, paths_in
from truemap_analyzers.parsing.source import MAX_FILE_BYTES, normalise
from truemap_graph.errors import TruemapError, UnreadableError
from truemap_graph.store.files import SYMLINK

_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"
_BATCH_BYTES = 8_000_000
_STORED_FILE = re.compile(r"((?:.+/)?)\.truemap/(?!public/).+\.(?:md|toml)")


class IndexEntry(NamedTuple):
    mode: str
    blob: str


class NotFetchedError(UnreadableError):
    """A file's content is in neither the work tree nor this clone."""


def with_omitted_files(files: FileSet) -> FileSet:
    """The files that a full checkout would have. Verdicts use them, and the index does not."""
    disk = files.disk
    if not omitted_files(disk):
        return files
    whole = disk.memo("with omitted files", lambda: FullCheckoutDisk(disk, omitted_files(disk)))
    return files.memo("with omitted files", lambda: files.variant(whole, files.overlays))


def omitted_files(disk: Disk) -> dict[str, IndexEntry]:
    """The tracked files that git keeps off the disk, as opposed to those that were deleted."""

    def ask() -> dict[str, IndexEntry]:
        unseen = disk.listing.left_out if disk.listing.is_sparse else ()
        if not (absent := {path for path in unseen if not os.path.lexists(f"{disk.root}/{path}")}):
            return {}
        entries = paths_in(Git(disk.root).run("ls-files", "-z", "-t", "--stage"))
        found = {}
        for about, _, path in (each.partition("\t") for each in entries if each[0] == "S"):
            if path in absent and printable(path) == path:
                found[path] = IndexEntry(*about.split()[1:3])
        return found

    return disk.memo("omitted files", ask)


def files_not_fetched(files: FileSet) -> list[str]:
    """The omitted files that something has tried to read, and that this partial clone lacks."""
    disk = with_omitted_files(files).disk
    return sorted(disk.not_fetched) if isinstance(disk, FullCheckoutDisk) else []


def roots_with_omitted_notes(disk: Disk) -> list[str]:
    """The folders whose `.truemap/` is not checked out in full. The root itself is empty."""

    if isinstance(disk, FullCheckoutDisk):
        # It fills in omitted code, but not omitted notes.
        disk = disk.present

    def find() -> list[re.Match[str]]:
        return list(filter(None, map(_STORED_FILE.fullmatch, omitted_files(disk))))

    # A server does not list the files again when only `.truemap/` changes.
    omitted = disk.memo("omitted documents", find)
    return sorted({path[1] for path in omitted if not os.path.lexists(disk.root / path[0])})


def omits_notes(disk: Disk) -> bool:
    return "" in roots_with_omitted_notes(disk)


def require_settings(disk: Disk) -> None:
    """Refuse to go on without omitted settings that may seal a file on the disk."""
    git = Git(disk.root)
    folders = list(filter(disk.listing.exists, _folders_without_settings(disk)))
    if not disk.listing.git_problem and not os.path.lexists(disk.root / ".git"):
        above = ["../" * depth for depth in range(1, git.prefix().count("/") + 1)]
        absent = [each + CONFIG_PATH for each in above]
        absent = [path for path in absent if not os.path.lexists(disk.root / path)]
        entries = paths_in(git.run("ls-files", "-z", "-t", "--", *absent)) if absent else []
        folders += (each[2:].removesuffix(CONFIG_PATH) for each in entries if each[0] == "S")
    for folder in folders:
        from_top = posixpath.normpath(git.prefix() + folder)
        raise TruemapError(omitted_notes_message("" if from_top == "." else f"{from_top}/"))


def omitted_notes_message(prefix: str) -> str:
    """`prefix` is the root's path from git's top level."""
    return (
        f"this sparse checkout omits files of {prefix}.truemap/; "
        f"run `git sparse-checkout add {prefix}.truemap` at the top of the repository"
    )


class FullCheckoutDisk(Disk):
    """The files on the disk, and those that a sparse checkout omits as git's index has them."""

    def __init__(self, present: Disk, omitted: dict[str, IndexEntry]) -> None:
        code = {p: entry for p, entry in omitted.items() if "/.truemap/" not in f"/{p}"}
        self._omitted = {p: entry for p, entry in code.items() if entry.mode != _SUBMODULE_MODE}
        stamps = present.listing.stamps | {p: entry.blob for p, entry in self._omitted.items()}
        submodules = dict.fromkeys(code.keys() - self._omitted.keys(), "a submodule")
        listing = Listing(dict(sorted(stamps.items())), present.listing.refused | submodules)
        listing.untracked = present.listing.untracked
        super().__init__(present.root, listing, present.sealed)
        self.present = present
        self.hashes = dict(present.hashes)
        self.not_fetched: set[str] = set()
        """The files that were asked for, and whose content this partial clone lacks."""
        self._unknown_seals = tuple(_folders_without_settings(present))
        self._git = Git(present.root)
        self._batch = lru_cache(maxsize=4)(self._read_batch)

    def open_bytes(self, path: str) -> BufferedIOBase:
        return BytesIO(self._bytes(path)) if path in self._omitted else super().open_bytes(path)

    def is_read_from_git(self, path: str) -> bool:
        return path in self._omitted

    def _source(self, path: str) -> bytes:
        if path not in self._omitted:
            return super()._source(path)
        if self._sizes.get(self._omitted[path].blob, 0) > MAX_FILE_BYTES:
            raise UnreadableError(f"larger than {MAX_FILE_BYTES // 1_000_000} MB")
        return normalise(self._bytes(path))

    def _stamp(self, path: str) -> str:
        return self._omitted[path].blob if path in self._omitted else super()._stamp(path)

    def _bytes(self, path: str) -> bytes:
        mode, blob = self._omitted[path]
        if self.is_sealed(path):
            raise UnreadableError(SEALED)
        if path.startswith(self._unknown_seals):
            raise NotFetchedError("outside the sparse checkout, with settings that may seal it")
        if mode == _LINK_MODE:
            raise UnreadableError(SYMLINK)
        with suppress(GitError):
            if blob in self._sizes:
                return self._batch(self._batches[blob])[blob]
        self.not_fetched.add(path)
        raise NotFetchedError("outside the sparse checkout, and not fetched")

    @cached_property
    def _sizes(self) -> dict[str, int]:
        """The sizes of the blobs that this clone has.

        Asking for a missing one would fail the call.
        """
        with suppress(GitError):
            objects = self._git.run("rev-list", "--objects", "--missing=print", "-1", "HEAD", "--")
            missing = {line[1:].decode() for line in objects.split(b"\n") if line[:1] == b"?"}
            blobs = dict.fromkeys(e.blob for e in self._omitted.values() if e.blob not in missing)
            answers = self._git.run("cat-file", "--batch-check", stdin=_lines(*blobs)).decode()
            rows = map(str.split, answers.splitlines())
            return {row[0]: int(row[-1]) for row in rows if row[-1].isdigit()}
        return {}

    @cached_property
    def _batches(self) -> dict[str, int]:
        """Group the omitted files into batches to read.

        Neighbouring files are read together, since a process for each would take minutes.
        """
        batches, total = {}, 0
        for number, (blob, size) in enumerate(self._sizes.items(), 1):
            is_large = size > MAX_FILE_BYTES
            total += 0 if is_large else size
            batches[blob] = -number if is_large else total // _BATCH_BYTES
        return batches

    def _read_batch(self, number: int) -> dict[str, bytes]:
        blobs = [blob for blob, batch in self._batches.items() if batch == number]
        output = BytesIO(self._git.run("cat-file", "--batch", stdin=_lines(*blobs)))
        contents = {}
        for blob in blobs:
            output.readline()
            contents[blob] = output.read(self._sizes[blob])
            output.readline()
        return contents


def _folders_without_settings(disk: Disk) -> list[str]:
    alike = (path for path in disk.listing.left_out if path.endswith(CONFIG_PATH))
    settings = [path for path in alike if f"/{path}".endswith(f"/{CONFIG_PATH}")]
    absent = (path for path in settings if not os.path.lexists(disk.root / path))
    return [path.removesuffix(CONFIG_PATH) for path in absent if path in omitted_files(disk)]


def _lines(*blobs: str) -> bytes:
    return "".join(f"{blob}\n" for blob in blobs).encode()
