"""A write-ahead journal that makes a change to several files atomic.

The change takes effect when the journal file appears. The files are written afterwards, and then
the journal is deleted. While a journal exists, readers apply it over the files, and the next writer
finishes it.
"""

from pathlib import Path

from pydantic import Field

from truemap_graph.documents.base import Document, Part
from truemap_graph.errors import FormatError, UnreadableError
from truemap_graph.ids import digest
from truemap_graph.notes.text_formats import parse_json
from truemap_graph.store.committed.layout import JOURNAL, Changes
from truemap_graph.store.files import read_regular

_MOST_BYTES = 100_000_000


def format_journal(root: Path, changes: Changes) -> bytes:
    entries = (
        _Entry(path=path, before=_state(root / path), text=None if data is None else data.decode())
        for path, data in changes.items()
    )
    data = _Journal(entries=tuple(entries)).model_dump_json(indent=2).encode()
    if len(data) > _MOST_BYTES:
        raise FormatError(f"the change is larger than {_MOST_BYTES // 1_000_000} MB; split it")
    return data


def still_to_write(root: Path) -> Changes:
    """The writes that an unfinished journal still owes.

    A file that was edited since is left out.
    """
    if (root / ".truemap").is_symlink():
        return {}
    try:
        journal = parse_json(_Journal, read_regular(root / JOURNAL, _MOST_BYTES))
    except UnreadableError as error:
        # Looking again could find the journal of another writer, who has only just begun.
        if isinstance(error.__context__, FileNotFoundError | NotADirectoryError):
            return {}
        raise FormatError(str(error)) from None
    return {
        entry.path: None if entry.text is None else entry.text.encode()
        for entry in journal.entries
        if _state(root / entry.path) == entry.before
    }


class _Entry(Part):
    path: str = Field(
        pattern=r"^\.truemap/(notes/[a-z0-9_-]+\.md|(patches|receipts|public)/[a-z0-9_-]+\.toml"
        r"|settled/[a-z0-9_-]+\.[a-z]+\.toml)$"
    )
    before: str
    text: str | None


class _Journal(Document):
    entries: tuple[_Entry, ...]


def _state(file: Path) -> str:
    """Empty where nothing can be read."""
    try:
        return "" if file.parent.is_symlink() else digest(read_regular(file, _MOST_BYTES))
    except UnreadableError:
        return ""
