"""Remembers what the edit hook has seen in an agent's session, so that it says each thing once."""

from collections.abc import Sequence
from typing import Any

from truemap.features.notes.function_edits import FileShape
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.findings import Finding
from truemap_graph.ids import digest_parts
from truemap_graph.refs import Ref
from truemap_graph.store.cache.content_cache import pack, unpack


class ToldFindings:
    """A place is a file, a folder or a resource. Without a session, nothing is remembered."""

    def __init__(self, snapshot: Snapshot, session: str) -> None:
        self._snapshot, self._session = snapshot, session
        self._cache = snapshot.contents.cache

    def has_looked_at(self, place: str) -> bool:
        return self._get("told", place) is not None

    def notes_at(self, place: str) -> set[str]:
        """The ids of the notes that had findings at the last look."""
        return {note for _, note, _, _ in self._get("told", place) or ()}

    def replace(self, place: str, findings: Sequence[Finding]) -> list[Finding]:
        """Remember a place's findings, and return those that it lacked at the last look."""
        known = self._get("told", place) or ()
        self._put("told", place, list(map(_identity, findings)))
        return [each for each in findings if _identity(each) not in known]

    def claim(self, path: str, note: str) -> bool:
        """Whether a note is mentioned for the first time for a file."""
        return not self._session or self._cache.claim(self._key(f"told {note}", path))

    def keep_shape(self, path: str) -> None:
        self._put("shape", path, FileShape.of(self._snapshot.files, path))

    def edited_functions(self, path: str) -> list[Ref] | None:
        """The functions that changed since `keep_shape`. None if that is not all, or none did."""
        earlier = FileShape(*self._get("shape", path) or ())
        return FileShape.of(self._snapshot.files, path).edited_since(earlier, path) or None

    def _get(self, what: str, place: str) -> Any:
        stored = self._cache.get(self._key(what, place)) if self._session else None
        return unpack(stored) if stored else None

    def _put(self, what: str, place: str, value: object) -> None:
        if self._session:
            self._cache.put([(self._key(what, place), pack(value))])

    def _key(self, what: str, place: str) -> str:
        return f"{digest_parts(ascii(self._session), ascii(self._snapshot.root / place))}:{what}"


def _identity(finding: Finding) -> tuple[str, ...]:
    """A key that identifies a finding. It leaves out the line, which any edit above it changes."""
    return finding.code, finding.note, finding.ref, finding.path
