"""Finds the notes that a change to some files can reach, so that the others need not be judged.

A change reaches the notes on a file and those that depend on it. If it alters what other files may
know of that file, it also reaches the notes whose code uses one of the altered names. An edit
inside functions spares the notes that it cannot affect. This only narrows what the stop hook and an
editor's counts look at: `truemap check` judges every note.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from typing import Any

from truemap.features.notes.anchored_code import AnchoredCode
from truemap.features.notes.function_edits import FileShape, is_untouched, may_have_moved_to
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.workspace.files.contents import content_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.removals import read_blobs
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.manifests import is_manifest
from truemap_analyzers.registry import language_of
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import FileFacts
from truemap_graph.notes.lookup import Reliance, module_name, place_of_word, words_in
from truemap_graph.refs import Ref

MOST_CHANGED_FILES = 300
"""With more, it is no slower to judge every note."""

_RESOLVERS_SETTINGS = re.compile(r"(^|/)\.[^/]*$|\.(jsonc?|[cm]?[jt]s)$|\.truemap/")


def texts_at(snapshot: Snapshot, commit: str, paths: Collection[str]) -> dict[str, bytes]:
    """By path, what a commit has. Empty if it lacks the file, or the file is sealed."""
    readable = [p for p in paths if "\n" not in p and not snapshot.files.disk.is_sealed(p)]
    blobs = read_blobs(snapshot.git, [f"{commit}:./{path}" for path in readable])
    return dict.fromkeys(paths, b"") | dict(zip(readable, blobs, strict=True))


def reached_notes(
    snapshot: Snapshot, earlier: Mapping[str, bytes], in_doubt: Set[str] = frozenset()
) -> set[str] | None:
    """`earlier` has what each changed file held before. None if any note may be reached.

    A dependency that is as it was reviewed reaches only the notes that were `in_doubt` before.
    """
    notebook, files = notebook_of(snapshot), snapshot.files
    earlier_code = AnchoredCode(files.variant(files.disk, {**files.overlays, **earlier}))
    found = set(notebook.lookup.ids("old receipt", ()))
    for path, before in earlier.items():
        if is_setting(path):
            return None
        try:
            then = _facts_of(snapshot, path, before)
            if (by_name := _by_name(snapshot, notebook, path, before, then)) is None:
                return None
        except UnreadableError:
            return None
        found.update(_by_place(notebook, path, before))
        near, named = notebook.places.near(path), set(by_name)
        found.update(in_doubt & (near | named))
        if then and (near or named) and (edited := _edited_functions(files, path, before, then)):
            notes = notebook.notes_among(near)
            near = {note.id for note in notes if not is_untouched(notebook, note, edited)}
            named = {id for id in named if may_have_moved_to(notebook, id, edited, earlier_code)}
        found.update(near, named)
        for topic in ("dependency", "guard uses"):
            for row, ids in notebook.lookup.rows_around(topic, path):
                each = Reliance._make(row)
                has_changed = notebook.code.has_changed(each.ref, each.record())
                found.update(ids if has_changed else in_doubt & set(ids))
    return found


def is_setting(path: str) -> bool:
    """Whether a file may decide how others are listed, read or resolved."""
    is_read = file_kind(path) == "config" and _RESOLVERS_SETTINGS.search(path)
    return is_manifest(path) or bool(is_read)


def _by_place(notebook: Notebook, path: str, before: bytes) -> Iterator[str]:
    lookup, kind = notebook.lookup, file_kind(path)
    rows = [*lookup.rows_around("user", path)]
    if kind == "test":
        # Fixtures and set-up methods apply to tests that never name them.
        rows += lookup.rows_around("guard", "")
    if kind == "schema":
        rows += lookup.rows("resource").items()
    yield from (id for _, ids in rows for id in ids)
    yield from notebook.places.moved_into(before)


def _edited_functions(
    files: FileSet, path: str, before: bytes, then: FileFacts
) -> list[Ref] | None:
    return FileShape.of(files, path).edited_since(FileShape.of_source(before, then), path)


def _facts_of(snapshot: Snapshot, path: str, source: bytes) -> FileFacts | None:
    """None for a file that is in no language."""
    if not (language := language_of(path, source) or snapshot.files.language(path)):
        return None
    content = snapshot.files.masked(path, content_of(source, saved=False))
    return snapshot.contents.facts(language, content)


def _by_name(
    snapshot: Snapshot, notebook: Notebook, path: str, before: bytes, then: FileFacts | None
) -> list[str] | None:
    files, lookup = snapshot.files, notebook.lookup
    if then is None:
        return []
    after = files.unmasked.content(path).source if files.exists(path) else b""
    now = files.facts(path)
    names = _edited_definitions(then, before, now, after)
    rows: list[Sequence[str]] = []
    if not (before and after):
        names |= words_in([module_name(path)])
    if then.interface != now.interface:
        old, new = (set(_entries(each.interface)) for each in (then, now))
        # Nothing was imported through a new file, so its imports do not count.
        names |= words_in(word for entry in (old ^ new or new) if before for word in entry)
        rows += lookup.rows("resource").values()
        replaced = {each[:-1] for each in old - new} & {each[:-1] for each in new - old}
        defined = words_in(each.name for each in then.definitions)
        # A swapped import may be passed on, and receipts lack the names that dependencies use.
        if any(defined.isdisjoint(words_in(keys[-1:])) for keys in replaced):
            return None
    rows += (lookup.rows("name", place_of_word(name)).get((), ()) for name in names)
    return [id for ids in rows for id in ids]


def _edited_definitions(then: FileFacts, before: bytes, now: FileFacts, after: bytes) -> set[str]:
    """A dependency may have moved here since its review, so its name is what finds the note."""

    def texts(facts: FileFacts, source: bytes) -> set[tuple[Any, ...]]:
        lines = source.split(b"\n")
        return {(each.name, *lines[each.line - 1 : each.end_line]) for each in facts.definitions}

    edited = {name for name, *_ in texts(then, before) ^ texts(now, after)}
    holders = {name.rpartition(".")[0] for name in edited} if before and after else set()
    return words_in(name.rpartition(".")[2] for name in edited - holders)


def _entries(data: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Each value in an interface, after the keys that lead to it."""
    if isinstance(data, dict):
        for key, each in data.items():
            yield (*keys, key, "")
            yield from _entries(each, (*keys, key))
    elif isinstance(data, tuple):
        for each in data:
            yield from _entries(each, keys)
    else:
        yield (*keys, str(data))
