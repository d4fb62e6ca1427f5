"""Reads a workspace's saved files. It refuses sealed files and symbolic links."""

import hashlib
import os
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from typing import TypeVar, cast

from truemap.workspace.files.contents import Content, content_of
from truemap.workspace.files.listing import Listing
from truemap.workspace.files.settings import SEALED, Seals, is_sealed
from truemap_analyzers.parsing.source import MAX_FILE_BYTES, normalise
from truemap_graph.errors import UnreadableError
from truemap_graph.store.files import open_regular, read_regular, stamp_of

T = TypeVar("T")

_SEARCHED_BYTES_KEPT = 48_000_000


class Disk:
    def __init__(self, root: Path, listing: Listing, sealed: tuple[Seals, ...]) -> None:
        self.root = root
        self.listing = listing
        self.sealed = sealed
        self.hashes: dict[str, tuple[str, str]] = {}
        """The stamp and content hash of each file read so far."""
        self._recent = lru_cache(maxsize=8)(self._content)
        self._searches: dict[tuple[tuple[str, ...], tuple[str, ...], bool], list[str]] = {}
        self._searched: dict[str, bytes] = {}
        self._searched_bytes = 0
        self._memo: dict[Hashable, object] = {}

    def __reduce__(self) -> tuple[type, tuple[Path, Listing, tuple[Seals, ...]]]:
        """Pickle only the listing for a worker, since other threads go on using this object."""
        return Disk, (self.root, Listing(self.listing.stamps), self.sealed)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once until the files are listed again. Edits to buffers do not count."""
        if key not in self._memo:
            self._memo[key] = compute()
        return cast(T, self._memo[key])

    def is_sealed(self, path: str) -> bool:
        return is_sealed(path, self.sealed)

    def read(self, path: str) -> Content:
        stamp = self._stamp(path)
        content = self._recent(path, stamp) if stamp else self._content(path, stamp)
        self.hashes[path] = (stamp, content.hash)
        return content

    def hash(self, path: str) -> str:
        stamp, known = self.hashes.get(path, ("", ""))
        return known if stamp and stamp == self._stamp(path) else self.read(path).hash

    def size(self, path: str) -> int:
        """A file's length in bytes, or zero if it is gone."""
        try:
            return os.lstat(f"{self.root}/{path}").st_size
        except (OSError, ValueError):
            return 0

    def hash_of_bytes(self, path: str) -> str:
        """Hash a file that is not text.

        Empty for a sealed file or a link, whose content is not read.
        """
        try:
            with self.open_bytes(path) as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except (UnreadableError, OSError):
            return ""

    def open_bytes(self, path: str) -> BufferedIOBase:
        """A file's exact bytes, for hashing only. Raises `UnreadableError` or `OSError`."""
        if self.is_sealed(path):
            raise UnreadableError(SEALED)
        return open_regular(self.root / path)

    def is_read_from_git(self, path: str) -> bool:
        """Whether a file's bytes are as git stores them, and not as it checks them out."""
        return False

    def containing(
        self, words: tuple[str, ...], suffixes: tuple[str, ...], any_case: bool = False
    ) -> Sequence[str]:
        """The files that hold every one of some words, among those with one of some suffixes."""
        if (search := (words, suffixes, any_case)) not in self._searches:
            wanted = [word.encode().lower() if any_case else word.encode() for word in words]
            paths = self.listing.memo(("suffixed", suffixes), lambda: self._suffixed(suffixes))
            self._searches[search] = [path for path in paths if self._holds(path, wanted, any_case)]
        return self._searches[search]

    def _suffixed(self, suffixes: tuple[str, ...]) -> list[str]:
        return [path for path in self.listing.stamps if path.lower().endswith(suffixes)]

    def _holds(self, path: str, words: list[bytes], any_case: bool) -> bool:
        if (source := self._searched.get(path)) is None:
            try:
                source = self._source(path)
            except UnreadableError:
                return False
            # A second search is seldom the last, as when a folder of anchored code is renamed.
            if self._searches and self._searched_bytes < _SEARCHED_BYTES_KEPT:
                self._searched[path] = source
                self._searched_bytes += len(source)
        source = source.lower() if any_case else source
        return all(word in source for word in words)

    def _content(self, path: str, _stamp: str) -> Content:
        return content_of(self._source(path))

    def _source(self, path: str) -> bytes:
        if path not in self.listing.stamps:
            raise UnreadableError("not a file of this repository")
        if self.is_sealed(path):
            raise UnreadableError(SEALED)
        return normalise(read_regular(f"{self.root}/{path}", MAX_FILE_BYTES))

    def _stamp(self, path: str) -> str:
        try:
            return stamp_of(os.lstat(f"{self.root}/{path}"))
        except (OSError, ValueError):
            return ""
