"""The committed store: one text file for each document under `.truemap/`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from truemap_graph.documents.notes import Note, Patch, Receipt
from truemap_graph.errors import TruemapError, UnreadableError
from truemap_graph.notes.text_formats import (
    FormatError,
    decode,
    format_note,
    format_patch,
    format_receipt,
    format_toml,
    parse_note,
    parse_patch,
    parse_receipt,
    parse_toml,
)
from truemap_graph.store.committed.journal import JOURNAL, Changes, format_journal, still_to_write
from truemap_graph.store.files import LEFTOVERS, read_regular, write_atomically

if TYPE_CHECKING:
    from truemap_graph.documents.sharing import Publication
    from truemap_graph.documents.suggestions import SettledSuggestion

    Written = Note | Patch | Receipt | Publication | SettledSuggestion

MAX_DOCUMENT_BYTES = 2_000_000

NOTES, PATCHES, RECEIPTS = ".truemap/notes", ".truemap/patches", ".truemap/receipts"
PUBLIC, SETTLED = ".truemap/public", ".truemap/settled"
SUFFIXES = {NOTES: ".md", PATCHES: ".toml", RECEIPTS: ".toml", PUBLIC: ".toml", SETTLED: ".toml"}


class InvalidFile(NamedTuple):
    """A file in `.truemap/` that cannot be parsed. It is reported and never changed."""

    path: str
    line: int
    message: str

    @classmethod
    def at(cls, path: str, line: int, message: str) -> "InvalidFile":
        """For a path that may not be UTF-8."""
        return cls(os.fsencode(path).decode(errors="replace"), line, message)


def path_of(folder: str, id: str) -> str:
    return f"{folder}/{id}{SUFFIXES[folder]}"


def id_in(folder: str, name: str) -> str:
    """The id of the document in a file with some name. Empty if that is not a document's name."""
    id, suffix = os.path.splitext(name)
    if suffix.lower() != SUFFIXES[folder] or id.startswith("."):
        return ""
    if suffix != SUFFIXES[folder]:
        raise FormatError(f"the file's name must end in {SUFFIXES[folder]}")
    return id


def parse_document(folder: str, id: str, content: bytes) -> Note | Patch | Receipt:
    parse = parse_note if folder == NOTES else parse_patch if folder == PATCHES else parse_receipt
    return parse(id, decode(content))


class ProjectStore:
    """Writes documents. `LedgerStore` extends it to read notes, patches and receipts."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def publications(self) -> tuple[list["Publication"], list[InvalidFile]]:
        from truemap_graph.documents.sharing import Publication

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
        changes: Changes = {**dict(map(_formatted, written)), **dict.fromkeys(deleted)}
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


def _formatted(document: "Written") -> tuple[str, bytes]:
    name = document.id
    if isinstance(document, Note):
        folder, text = NOTES, format_note(document)
    elif isinstance(document, Patch):
        folder, text = PATCHES, format_patch(document)
    elif isinstance(document, Receipt):
        folder, text = RECEIPTS, format_receipt(document)
    else:
        from truemap_graph.documents.suggestions import SettledSuggestion

        folder, text = PUBLIC, format_toml(document)
        if isinstance(document, SettledSuggestion):
            folder, name = SETTLED, f"{document.id}.{document.decision}"
    path, data = path_of(folder, name), text.encode()
    if len(data) > MAX_DOCUMENT_BYTES:
        raise TruemapError(
            f"{path} would be larger than {MAX_DOCUMENT_BYTES // 1_000_000} MB, and could not be "
            "read again; tie the note to less code"
        )
    return path, data


@contextmanager
def _reported(path: str, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TruemapError(f"cannot {verb} {path}: {error.strerror}") from None
