"""The committed store: one text file for each document under `.truemap/`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from truemap_graph.errors import FormatError, TruemapError, UnreadableError
from truemap_graph.store.committed.layout import (
    JOURNAL,
    MAX_DOCUMENT_BYTES,
    NOTES,
    PATCHES,
    PUBLIC,
    RECEIPTS,
    SETTLED,
    SUFFIXES,
    Changes,
    InvalidFile,
    id_in,
)
from truemap_graph.store.files import LEFTOVERS, read_regular, write_atomically

if TYPE_CHECKING:
    from truemap_graph.documents.sharing import Publication
    from truemap_graph.store.committed.file_formats import Written


class ProjectStore:
    """Writes documents. `LedgerStore` extends it to read notes, patches and receipts."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def publications(self) -> tuple[list["Publication"], list[InvalidFile]]:
        from truemap_graph.documents.sharing import Publication
        from truemap_graph.notes.text_formats import decode, parse_toml

        unwritten, invalid = self._unwritten()
        try:
            names = set(self._names(PUBLIC))
        except (OSError, TruemapError) as error:
            return [], [*invalid, InvalidFile(PUBLIC, 1, getattr(error, "strerror", str(error)))]
        names.update(name for home, name in map(os.path.split, unwritten) if home == PUBLIC)
        found = []
        for name in sorted(names):
            path = f"{PUBLIC}/{name}"
            try:
                if unwritten.get(path, b"") is not None and (id := id_in(PUBLIC, name)):
                    text = decode(self._content(unwritten, path))
                    found.append(parse_toml(Publication, text, id=id))
            except (FormatError, UnreadableError) as error:
                invalid.append(InvalidFile.at(path, getattr(error, "line", 1), str(error)))
        return found, invalid

    def settled_suggestions(self) -> set[str]:
        """The ids of the suggestions that were accepted or dismissed. Only file names count."""
        unwritten, _ = self._unwritten()
        names = [name for home, name in map(os.path.split, unwritten) if home == SETTLED]
        with _reported(SETTLED, "read"):
            names += self._names(SETTLED)
        return {name.partition(".")[0] for name in names if name.endswith(SUFFIXES[SETTLED])}

    def change(
        self, written: Iterable["Written"] = (), deleted: Iterable[str] = ()
    ) -> tuple[str, ...]:
        """Atomically write documents and delete paths. The caller must be the only writer.

        If this raises, nothing has changed. A failure after the journal is written is only a
        warning.
        """
        from truemap_graph.store.committed.file_formats import format_document
        from truemap_graph.store.committed.journal import format_journal

        changes: Changes = {**dict(map(format_document, written)), **dict.fromkeys(deleted)}
        for folder in dict.fromkeys(map(os.path.dirname, changes)):
            self._prepare(folder)
        if len(changes) <= 1:
            self._apply(changes)
            return ()
        self._apply({JOURNAL: format_journal(self._root, changes)})
        try:
            self._apply({**changes, JOURNAL: None})
        except TruemapError as error:
            return (f"The change is saved, and the next one will finish cleaning up: {error}.",)
        return ()

    def tidy(self) -> None:
        """Finish a killed writer's change. Only one writer may run."""
        for folder in (".truemap", *SUFFIXES):
            with suppress(OSError, TruemapError):
                self._refuse_links(folder)
                for path in (self._root / folder).glob(LEFTOVERS):
                    path.unlink()
        unwritten, invalid = self._unwritten()
        for each in invalid:
            raise TruemapError(f"{each.path}: {each.message}")
        if os.path.lexists(self._root / JOURNAL):
            for folder in dict.fromkeys(map(os.path.dirname, unwritten)):
                self._prepare(folder)
            self._apply({**unwritten, JOURNAL: None})

    def _apply(self, changes: Changes) -> None:
        for path, data in changes.items():
            self._refuse_links(os.path.dirname(path))
            with _reported(path, "delete" if data is None else "write"):
                if data is None:
                    (self._root / path).unlink(missing_ok=True)
                else:
                    write_atomically(self._root / path, data)

    def _prepare(self, needed: str) -> None:
        for folder in dict.fromkeys((NOTES, PATCHES, RECEIPTS, needed)):
            self._refuse_links(folder)
            with _reported(folder, "write"):
                (self._root / folder).mkdir(parents=True, exist_ok=True)
                # Git takes a folder that empties for one renamed, and moves a teammate's file too.
                if not os.path.lexists(placeholder := self._root / folder / ".gitkeep"):
                    write_atomically(placeholder, b"")
        if not os.access(self._root / needed, os.W_OK):
            raise TruemapError(f"cannot write {needed}: it is read-only")

    def _refuse_links(self, folder: str) -> None:
        for each in (".truemap", folder):
            if (self._root / each).is_symlink():
                raise TruemapError(f"{each} is a symbolic link; replace it with a real folder")

    def _unwritten(self) -> tuple[Changes, list[InvalidFile]]:
        if not os.path.lexists(self._root / JOURNAL):
            return {}, []
        from truemap_graph.store.committed.journal import still_to_write

        try:
            return still_to_write(self._root), []
        except FormatError as error:
            advice = "it records an interrupted change; restore it, or delete it to give that up"
            return {}, [InvalidFile(JOURNAL, error.line, f"{error}; {advice}")]

    def _names(self, folder: str) -> list[str]:
        self._refuse_links(folder)
        with suppress(FileNotFoundError):
            return os.listdir(self._root / folder)
        return []

    def _content(self, unwritten: Changes, path: str) -> bytes:
        return unwritten.get(path) or read_regular(f"{self._root}/{path}", MAX_DOCUMENT_BYTES)


@contextmanager
def _reported(path: str, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TruemapError(f"cannot {verb} {path}: {error.strerror}") from None
