"""The notes, patches and receipts at one moment. Each file is parsed when it is first asked for."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from posixpath import split
from typing import Any, NamedTuple

from truemap_graph.errors import DocumentChangedError, FormatError, UnreadableError
from truemap_graph.notes.ledger import Ledger
from truemap_graph.store.committed.layout import (
    NOTES,
    PATCHES,
    RECEIPTS,
    InvalidFile,
    id_in,
    path_of,
)
from truemap_graph.store.committed.summary import Digests, Summary

FOLDERS = (NOTES, PATCHES, RECEIPTS)

Derive = Callable[[str, Callable[[], Any]], Any]
"""Gives the plain data that is cached under a key, and computes it if there is none."""

Parsed = dict[tuple[str, str, str], Any]
"""Documents by folder, id and digest."""


def digest_of(content: bytes) -> str:
    """Git's id for a file's content, so that a commit's files can be compared unread."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class Source(NamedTuple):
    """Where the files are that a summary describes."""

    content: Callable[[str], bytes]
    """Reads a path. It may raise `UnreadableError`."""
    misplaced_notes: Callable[[], dict[str, str]]
    """By id, the note files that lie elsewhere in `.truemap/` than where notes are read."""
    derive: Derive


class Documents:
    def __init__(
        self, summary: Summary, source: Source, parsed: Parsed, invalid: Iterable[InvalidFile]
    ) -> None:
        self.summary = summary
        self.lookup = summary.lookup
        self.source = source
        self.parsed = parsed
        self.invalid = sorted(invalid)
        self.ledger_for = cache(self._ledger_for)

    @classmethod
    def empty(cls, invalid: Iterable[InvalidFile] = ()) -> "Documents":
        return cls(
            Summary.empty(),
            Source(lambda _path: b"", dict, lambda _key, compute: compute()),
            {},
            invalid,
        )

    @property
    def ledger(self) -> Ledger:
        return self.ledger_for("")

    def replaced(self, contents: Mapping[str, bytes | None]) -> "Documents":
        """The same with other content at some paths. None removes a file."""
        digests = {folder: dict(each) for folder, each in self.summary.digests.items()}
        invalid = [each for each in self.invalid if contents.get(each.path) is None]
        for path, content in contents.items():
            folder, name = split(path)
            try:
                if id := id_in(folder, name):
                    digests[folder].pop(id, None)
                    if content is not None:
                        digests[folder][id] = self._parse(folder, id, content)
            except FormatError as error:
                invalid += [] if content is None else [InvalidFile.at(path, error.line, str(error))]
        for folder in {split(path)[0] for path in contents}:
            digests[folder] = dict(sorted(digests[folder].items()))
        summary = self.summary.updated(digests, lambda *name: self._read(digests, *name))
        return Documents(summary, self.source, self.parsed, invalid)

    def without_old_versions(self) -> "Documents":
        """The same, holding no parsed document whose file has changed since."""
        digests = self.summary.digests
        items = list(self.parsed.items())
        parsed = {key: each for key, each in items if digests[key[0]].get(key[1]) == key[2]}
        return Documents(self.summary, self.source, parsed, self.invalid)

    def _ledger_for(self, role: str) -> Ledger:
        """The ledger without the notes that are for another role. People have no role."""
        if not role:
            return self.summary.ledger(lambda *name: self._read(self.summary.digests, *name))
        roles, ledger = self.summary.roles, self.ledger
        hidden = {id for id, its_role in roles.items() if its_role != role}
        pending = [(id, *self.summary.proposals[id]) for id in ledger.pending]
        hidden.update(note for _, note, its_role in pending if its_role not in ("", role))
        return ledger.without(hidden, [id for id, note, _ in pending if note in hidden])

    def _read(self, digests: Digests, folder: str, id: str) -> Any:
        key = (folder, id, digests[folder][id])
        if key not in self.parsed:
            path = path_of(folder, id)
            try:
                content = self.source.content(path)
            except UnreadableError:
                raise DocumentChangedError(path) from None
            if digest_of(content) != key[2]:
                raise DocumentChangedError(path)
            if folder == RECEIPTS:
                from truemap_graph.store.committed.receipt_cache import read_receipt

                self.parsed[key] = read_receipt(id, content, key[2], self.source.derive)
            else:
                self._parse(folder, id, content)
        return self.parsed[key]

    def _parse(self, folder: str, id: str, content: bytes) -> str:
        """Keep a file's document, and return its digest."""
        from truemap_graph.store.committed.file_formats import parse_document

        key = (folder, id, digest_of(content))
        if key not in self.parsed:
            self.parsed[key] = parse_document(folder, id, content)
        return key[2]
