"""Finds recorded code again after it was moved or renamed.

A record's landmarks narrow the search to a few candidates, and only those are fingerprinted.
"""

from collections.abc import Iterable, Iterator

from truemap.features.code.folder_fingerprints import folders_holding
from truemap.features.code.related_languages import same_language_suffixes
from truemap.features.notes.file_outline import outline_of
from truemap.workspace.files.file_set import FileSet
from truemap_analyzers.fingerprints.landmarks import checksums_in, has_landmarks, word_checksums
from truemap_graph.documents.notes import AnchorRecord
from truemap_graph.errors import UnreadableError
from truemap_graph.notes.present_code import Code
from truemap_graph.refs import Ref, recorded_ref


def equal_code(code: Code, files: FileSet, record: AnchorRecord) -> Iterator[Ref]:
    """All code that equals a record's, but for its name. `code` reads the same `files`."""
    for candidate in _candidates(files, recorded_ref(record.ref, files.exists), record.landmarks):
        if not record.scheme:
            # A folder that need only exist has no hashes, and is known by its files' names.
            yield candidate
            continue
        found = code.look(str(candidate), "code").comparable_to(record)
        same_rules = found and (found.scheme == record.scheme or found.text == record.text)
        if not found or not same_rules or found.damaged:
            continue
        # Only `logic` is the same for a function that calls itself by its new name.
        may_be_alike = found.nameless != record.nameless and _may_share_logic(
            code, files, candidate, record
        )
        logic = code.logic(str(candidate)) if may_be_alike else None
        if found.nameless == record.nameless or (logic and logic.hash == record.logic):
            yield candidate


def _may_share_logic(code: Code, files: FileSet, candidate: Ref, record: AnchorRecord) -> bool:
    """A cheap test before computing `logic`, which parses a whole file again. If the recorded
    code still exists, a candidate with a different number of calls is ruled out."""
    original = code.look(record.ref, "code").fingerprint if candidate.name else None
    if original is None or original.nameless != record.nameless:
        return True
    recorded = recorded_ref(record.ref, files.exists)
    return _count_calls(files, candidate) == _count_calls(files, recorded)


def _count_calls(files: FileSet, ref: Ref) -> int:
    references = outline_of(files, ref.path).references_in(ref.name)
    return sum(each.kind == "calls" for each in references)


def _candidates(files: FileSet, lost: Ref, landmarks: tuple[str, ...]) -> Iterator[Ref]:
    if lost.is_folder:
        yield from map(Ref, folders_holding(files, landmarks))
        return
    for path in _files_holding(files, landmarks, same_language_suffixes(lost.path)):
        if lost.name:
            yield from _names_holding(files, path, landmarks)
        else:
            yield Ref(path)


def _files_holding(
    files: FileSet, landmarks: tuple[str, ...], suffixes: tuple[str, ...]
) -> list[str]:
    if not (wanted := checksums_in(landmarks)):
        return files.containing(landmarks, suffixes)

    def read(paths: Iterable[str]) -> dict[str, str]:
        same_language = (path for path in paths if path.lower().endswith(suffixes))
        return {path: word_checksums(_source(files, path)) for path in same_language}

    # Saved files are read once, so that a keystroke costs only the open ones.
    key = ("word checksums", suffixes)
    saved = files.disk.memo(key, dict[str, str])

    def present() -> dict[str, str]:
        saved.update(read(files.listing.stamps.keys() - saved.keys() - files.overlays.keys()))
        return saved | read(files.overlays)

    candidates = files.memo(key, present)
    for checksum in wanted:
        candidates = {path: held for path, held in candidates.items() if checksum in held}
    return sorted(candidates)


def _source(files: FileSet, path: str) -> bytes:
    try:
        return files.content(path).source
    except UnreadableError:
        return b""


def _names_holding(files: FileSet, path: str, landmarks: tuple[str, ...]) -> Iterator[Ref]:
    try:
        anchors = files.anchors(path)
    except UnreadableError:
        return
    lines = _source(files, path).split(b"\n")
    for name in anchors.names() if anchors else ():
        spans = anchors.lines(name) if anchors else ()
        text = b"\n".join(line for first, last in spans for line in lines[first - 1 : last])
        if name and has_landmarks(text, landmarks):
            yield Ref(path, name)
