"""Finds the ids of the notes at a place in the code, and of those whose code is gone.

It asks the index of the notes, so it reads none of them.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal
from weakref import WeakKeyDictionary

from truemap.features.code.resource_users import touches_in
from truemap.features.notes.anchored_code import AnchoredCode
from truemap.features.notes.code_uses import kind_of
from truemap.workspace.files.contents import Contents
from truemap_analyzers.fingerprints.landmarks import landmarks_in
from truemap_graph.errors import UnreadableError
from truemap_graph.ids import digest_parts
from truemap_graph.notes.lookup import Lookup, place_of
from truemap_graph.refs import Ref
from truemap_graph.store.cache.content_cache import pack, unpack

_Lost = dict[str, tuple[str, bool]]
"""By ref, the stamp that its file had, and whether the ref was gone then."""
_lost_when_saved: WeakKeyDictionary[Contents, dict[str, _Lost]] = WeakKeyDictionary()


class Places:
    def __init__(self, lookup: Lookup, code: AnchoredCode, contents: Contents) -> None:
        self._lookup = lookup
        self._code = code
        self._files = code.files
        self._contents = contents
        disk = self._files.disk
        # A commit's files have other stamps than the work tree's.
        self._lost_key = f"{digest_parts(ascii(disk.root))}:lost in {type(disk).__name__}"
        self._has_looked = False

    def written_around(
        self, topic: Literal["anchor", "guard"], path: str
    ) -> Iterator[tuple[Ref, str]]:
        """Each anchor or guard that a note spells on, above or beneath a path, with the note."""
        here = Ref(path)
        for (text,), ids in self._lookup.rows_around(topic, path):
            ref = self._code.ref(text)
            if Ref(ref.path).contains(here) or here.contains(Ref(ref.path)):
                yield from ((ref, id) for id in ids)

    def near(self, path: str) -> set[str]:
        """The notes that may be on, above or beneath a path, or guarded there."""

        def search() -> set[str]:
            written = (*self.written_around("anchor", path), *self.written_around("guard", path))
            return {*(id for _, id in written), *self._on_resources(path), *self._moved_to(path)}

        return self._files.memo(("notes near", path, self._lookup), search)

    def moved_into(self, source: bytes | None) -> Iterator[str]:
        """The notes whose code is gone from where it was, and may be in a text, or anywhere."""
        places = self._lookup.places("landmarks")
        present = None if source is None or not places else {"", *landmarks_in(source)}
        for place in places if present is None else places & present:
            for (ref, landmarks), ids in self._lookup.rows("landmarks", place).items():
                if (present is None or present.issuperset(landmarks)) and self._is_lost(ref):
                    yield from ids
        if self._has_looked:
            # The cache spares a short command reading hundreds of files.
            self._has_looked = False
            self._contents.cache.put([(self._lost_key, pack(self._lost().copy()))])

    def with_lost_anchors(self, suffixes: tuple[str, ...]) -> set[str]:
        """The notes with an anchor that is gone from a file with one of some suffixes."""
        files, lookup = self._files, self._lookup

        def lost_at(place: str) -> list[str]:
            return [
                id
                for (ref,), ids in lookup.rows("anchor", place).items()
                if self._code.ref(ref).path.lower().endswith(suffixes)
                and not self._code.ref(ref).is_folder
                and self._is_lost(ref)
                for id in ids
            ]

        # Saved files are looked at once, so that a keystroke costs only the open ones.
        saved = files.disk.memo(("lost anchors", lookup, suffixes), dict[str, list[str]])
        opened = set(map(place_of, files.overlays))
        found: set[str] = set()
        for place in lookup.places("anchor"):
            if place not in opened and place not in saved:
                saved[place] = lost_at(place)
            found.update(lost_at(place) if place in opened else saved[place])
        return found

    def _on_resources(self, path: str) -> Iterator[str]:
        """The notes on a resource that a file uses or used. Only a search of all files can say that
        of a route."""
        if not (rows := self._lookup.rows("resource")):
            return
        is_file = path in self._files.listing.stamps
        used = {each.target for each in touches_in(self._files, path)} if is_file else set()
        for (text,), ids in rows.items():
            resource = self._code.ref(text)
            if Ref(path).is_folder or resource.is_route or resource in used:
                yield from ids
        for _, ids in self._lookup.rows_around("user", path):
            yield from ids

    def _moved_to(self, path: str) -> Iterator[str]:
        if Ref(path).is_folder:
            return self.moved_into(None)
        with suppress(UnreadableError):
            return self.moved_into(self._files.content(path).source)
        return self.moved_into(b"")

    def _is_lost(self, ref: str) -> bool:
        files, path = self._files, self._code.ref(ref).path

        def look() -> bool:
            # A name in the file's facts needs no fingerprint.
            is_defined = bool(kind_of(files, self._code.ref(ref)))
            return not is_defined and self._code.look(ref, "exists").exists is False

        if path in files.overlays:
            return look()
        if not (stamp := files.listing.stamps.get(path)) or files.disk.is_sealed(path):
            return files.disk.memo(("is lost", ref), look)
        lost = self._lost()
        if lost.get(ref, ("",))[0] != stamp:
            lost[ref], self._has_looked = (stamp, look()), True
        return lost[ref][1]

    def _lost(self) -> _Lost:
        tables = _lost_when_saved.setdefault(self._contents, {})
        if self._lost_key not in tables:
            stored = self._contents.cache.get(self._lost_key)
            tables[self._lost_key] = unpack(stored) if stored else {}
        return tables[self._lost_key]
