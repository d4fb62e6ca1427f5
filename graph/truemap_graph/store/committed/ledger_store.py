"""Loads the documents in `.truemap/` without reading every file.

Their summary is cached, with each file's stamp. Loading compares the stamps, and reads only the
files that are new or may have changed. Without the cache it reads them all, to the same result.
"""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path
from posixpath import split
from typing import NamedTuple, Protocol

from msgpack import packb, unpackb

from truemap_graph.errors import DocumentChangedError, FormatError, TruemapError, UnreadableError
from truemap_graph.ids import digest
from truemap_graph.store.committed.documents import FOLDERS, Derive, Documents, Source, digest_of
from truemap_graph.store.committed.layout import (
    MAX_DOCUMENT_BYTES,
    NOTES,
    PATCHES,
    RECEIPTS,
    SUFFIXES,
    Changes,
    InvalidFile,
    id_in,
    path_of,
)
from truemap_graph.store.committed.project import ProjectStore
from truemap_graph.store.committed.summary import Summary
from truemap_graph.store.files import read_regular, stamp_of, stamps_in

Stamps = Mapping[str, Mapping[str, str]]
"""By folder and then by name, each file's stamp. With an empty one, it must be read to be known."""

_MOST_READINGS = 3
_FILES_PER_STEP = 2000
"""The summary is cached after each step, so that a hook which is cut short loses little work."""


class Cache(Protocol):
    """Where the summary is kept. It may lose any entry, but returns none damaged."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, entries: Sequence[tuple[str, bytes]]) -> None: ...


class _Known(NamedTuple):
    """What is cached: a summary, and the stamps of the files that it was made from."""

    stamps: Stamps
    summary: Summary
    receipts_folder: str = ""
    """That folder's own stamp, if `stamps` has one for each of its files."""


class LedgerStore(ProjectStore):
    """A `ProjectStore` that also reads notes, patches and receipts. Threads may share it."""

    def __init__(self, root: Path, cache: Cache, derive: Derive, *, quick: bool = False) -> None:
        """Receipts are added and deleted, but never edited. So until `forget`, a `quick` store
        skips them while their folder is unchanged. It still notices an edit to one that it reads.
        """
        super().__init__(root)
        self._quick = quick
        self._cache = cache
        self._derive = derive
        self._key = f"{digest(os.fsencode(root))}:summary"
        self._known: _Known | None = None
        self._lock = threading.RLock()
        self._saved: Documents | None = None
        self._stamps: Stamps = {}
        self._folders_when_read: list[str] = []
        self._overlaid: tuple[object, Documents] | None = None

    def load(self, overlays: Mapping[str, bytes]) -> Documents:
        """The documents, from an editor's buffer where there is one.

        A later call sees any file that was added, replaced or deleted. It sees one that was edited
        in place after `forget`, so that a keystroke need not look at every file.
        """
        with self._lock:
            saved = self._load_saved()
            buffers = {path: data for path, data in overlays.items() if self._is_listed(path)}
            if not buffers:
                return saved
            if not self._overlaid or self._overlaid[0] != (saved, buffers):
                self._overlaid = ((saved, buffers), saved.replaced(buffers))
            return self._overlaid[1]

    def forget(self) -> None:
        """Make the next `load` look at every file's stamp."""
        self._folders_when_read, self._quick = [], False

    def has_changed(self) -> bool:
        """Whether a file is no longer as the last `load` saw it."""
        known, now = self._stamps, self._list({}, [], {})
        return any(
            known[folder].get(name) != "" or name not in now[folder]
            for folder in known
            for name in _doubtful(known[folder], now[folder])
        )

    def at_commit(
        self, blobs: Mapping[str, str], read_blobs: Callable[[Sequence[str]], Iterable[bytes]]
    ) -> Documents:
        """The documents of a commit, given the id of each blob in its `.truemap/` by path. Only the
        blobs that differ from the saved files are read."""
        saved = self.load({})
        known = {
            f"{folder}/{id}{SUFFIXES[folder]}": blob
            for folder, digests in saved.summary.digests.items()
            for id, blob in digests.items()
        }
        others = [path for path, blob in blobs.items() if known.get(path) != blob]
        differing = [path for path in others if split(path)[0] in FOLDERS]
        contents: dict[str, bytes | None] = dict.fromkeys(known.keys() - blobs.keys())
        contents.update(zip(differing, read_blobs([blobs[p] for p in differing]), strict=True))
        misplaced = {Path(p).stem: p for p in others if p.endswith(".md") and split(p)[0] != NOTES}
        source = saved.source._replace(misplaced_notes=lambda: misplaced)
        return Documents(saved.summary, source, saved.parsed, ()).replaced(contents)

    def tidy(self) -> None:
        """Also finish the reviews whose patch is still there, as after a merge."""
        super().tidy()
        self.forget()
        for patch, note in self.load({}).ledger.unfinished:
            self.change([note] if note else [])
            self.change(deleted=[path_of(PATCHES, patch.id)])

    def _apply(self, changes: Changes) -> None:
        try:
            super()._apply(changes)
        finally:
            self.forget()

    def _is_listed(self, path: str) -> bool:
        folder, name = split(path)
        return name in self._stamps.get(folder, ())

    def _load_saved(self) -> Documents:
        folders = [self._stamp_of(folder) for folder in (".truemap", *FOLDERS)]
        if self._saved and all(folders) and folders == self._folders_when_read:
            return self._saved
        self._folders_when_read = folders
        try:
            for _ in range(_MOST_READINGS - 1):
                before = self._last_journal()
                with suppress(DocumentChangedError):
                    documents = self._read_saved()
                    # Otherwise another process changed several files, and this may be half of it.
                    if self._last_journal() == before:
                        return documents
            return self._read_saved()
        except BaseException:
            self.forget()
            raise

    def _read_saved(self) -> Documents:
        unwritten, invalid = self._unwritten()
        folder = "" if unwritten else self._stamp_of(RECEIPTS)
        listed = {}
        if self._quick and folder:
            self._known = self._known or self._from_cache(self._key)
            if self._known and self._known.receipts_folder == folder:
                listed[RECEIPTS] = self._known.stamps[RECEIPTS]
        stamps = self._list(unwritten, invalid, listed)
        self._known = self._known or self._nearest_in_cache(stamps)
        known, summary, _ = self._known
        content = partial(self._content, unwritten)
        source = Source(content, cache(partial(self._misplaced_notes, stamps)), self._derive)
        changed = self._changed_files(stamps, known, summary, content, invalid)
        documents = Documents(summary, source, self._saved.parsed if self._saved else {}, invalid)
        paths = list(changed)
        for end in range(_FILES_PER_STEP, len(paths), _FILES_PER_STEP):
            step = {path: changed.pop(path) for path in paths[end - _FILES_PER_STEP : end]}
            documents = documents.replaced(step | dict.fromkeys(changed))
            self._remember(documents, stamps, "", unread=changed)
            documents.parsed.clear()
        if changed:
            documents = documents.replaced(changed).without_old_versions()
        is_settled = all(stamps[RECEIPTS].values()) and not documents.invalid
        self._remember(documents, stamps, folder if is_settled else "")
        self._saved, self._stamps = documents, stamps
        return documents

    def _changed_files(
        self,
        stamps: Stamps,
        known: Stamps,
        summary: Summary,
        content: Callable[[str], bytes],
        invalid: list[InvalidFile],
    ) -> dict[str, bytes | None]:
        """The content of each file that may differ from a summary, or None where there is none."""
        changed = {}
        # Receipts come first, so that a note is indexed once, with those of its own that stand.
        for folder in (RECEIPTS, PATCHES, NOTES):
            for name in _doubtful(known.get(folder, {}), stamps[folder]):
                path, now = f"{folder}/{name}", None
                try:
                    if name in stamps[folder] and id_in(folder, name):
                        now = content(path)
                except (FormatError, UnreadableError) as error:
                    # Another process may have just reviewed the patch.
                    if os.path.lexists(self._root / path):
                        invalid.append(InvalidFile.at(path, 1, str(error)))
                was = summary.digests[folder].get(name.removesuffix(SUFFIXES[folder]))
                # A note or patch that was only just written may well be written again.
                is_in_flux = folder != RECEIPTS and stamps[folder].get(name) == ""
                if is_in_flux or was != (None if now is None else digest_of(now)):
                    changed[path] = now
        return changed

    def _list(self, unwritten: Changes, invalid: list[InvalidFile], listed: Stamps) -> Stamps:
        """The files' stamps, as if an unfinished journal had been applied. A folder that is
        `listed` already is not looked at."""
        stamps: dict[str, dict[str, str]] = {folder: {} for folder in FOLDERS}
        for folder in filterfalse(listed.__contains__, FOLDERS):
            try:
                self._refuse_links(folder)
                with suppress(FileNotFoundError):
                    stamps[folder] = stamps_in(self._root / folder)
            except (OSError, TruemapError) as error:
                invalid.append(InvalidFile(folder, 1, getattr(error, "strerror", str(error))))
                continue
            for path, content in unwritten.items():
                if split(path)[0] == folder:
                    stamps[folder][split(path)[1]] = ""
                    if content is None:
                        del stamps[folder][split(path)[1]]
        return {**stamps, **listed}

    def _stamp_of(self, folder: str) -> str:
        try:
            return stamp_of(os.lstat(self._root / folder))
        except OSError:
            return "absent"

    def _last_journal(self) -> int:
        """When a journal was last created or deleted."""
        with suppress(OSError):
            return os.lstat(self._root / ".truemap").st_mtime_ns
        return 0

    def _misplaced_notes(self, stamps: Stamps) -> dict[str, str]:
        from truemap_graph.store.committed.file_formats import parse_document

        top = self._root / ".truemap"
        if top.is_symlink():
            return {}
        # Listing the large folders again would be slow, and what is unusual in them is known.
        others = [
            self._root / folder / name
            for folder in FOLDERS
            for name in stamps[folder]
            if not name.endswith(SUFFIXES[folder])
        ]
        with suppress(OSError):
            others += (each for each in top.iterdir() if f".truemap/{each.name}" not in FOLDERS)
        folders = (each for each in others if not each.is_symlink())
        inside = [
            Path(home, n) for each in folders for home, _, names in os.walk(each) for n in names
        ]
        found = {}
        for file in (each for each in (*others, *inside) if each.name.endswith(".md")):
            with suppress(FormatError, UnreadableError):
                parse_document(NOTES, file.stem, (read_regular(file, MAX_DOCUMENT_BYTES)))
                path = file.relative_to(self._root).as_posix()
                found[file.stem] = os.fsencode(path).decode(errors="replace")
        return found

    def _nearest_in_cache(self, stamps: Stamps) -> _Known:
        """This root's summary, or else that of another checkout of the same notes."""
        known = self._from_cache(self._key) if stamps[NOTES] or stamps[RECEIPTS] else None
        if not known and (other_key := self._cache.get(_shared_key(stamps))):
            known = self._from_cache(other_key.decode())
        return known or _Known({}, Summary.empty())

    def _from_cache(self, key: str) -> _Known | None:
        if not (packed := self._cache.get(key)):
            return None
        stamps, fields, folder = unpackb(packed, use_list=False)
        return _Known(stamps, Summary.from_plain(fields), folder)

    def _remember(
        self, documents: Documents, stamps: Stamps, folder_stamp: str, unread: Iterable[str] = ()
    ) -> None:
        """Files that are invalid or still `unread` get no stamp, and so are read the next time."""
        now = _Known(stamps, documents.summary, folder_stamp)
        if self._known == now and not unread and not documents.invalid:
            return
        known = {folder: dict(each) for folder, each in stamps.items()}
        for folder, name in map(split, (*unread, *(each.path for each in documents.invalid))):
            known.get(folder, {}).pop(name, None)
        for names in known.values():
            for name in list(filterfalse(str.isascii, names)):
                del names[name]
        before, self._known = self._known, now._replace(stamps=known)
        if self._known != before and (known[NOTES] or known[RECEIPTS]):
            packed = packb((known, documents.summary.plain(), folder_stamp))
            self._cache.put([(self._key, packed), (_shared_key(stamps), self._key.encode())])


def _doubtful(known: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """The names of the files that were added or deleted, or may have changed."""
    if known == now and all(now.values()):
        return []
    changed = [name for name, stamp in now.items() if not stamp or stamp != known.get(name)]
    return [*changed, *(known.keys() - now.keys())]


def _shared_key(stamps: Stamps) -> str:
    """Checkouts of one project mostly agree on their first note, and ids are random."""
    first = min((name for name in stamps[NOTES] if name[0] != "."), default="")
    return f"{digest(os.fsencode(first))}:latest summary"
