"""Reports comments that no longer match their code: a documented parameter that is gone, or a
marked comment such as `INVARIANT:` whose code changed."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from truemap.features.check.base_revision import base_commit, changed_paths, former_path
from truemap.features.code.source_notes import comments_in, governed_ref
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.history.removed_names import noting_gaps, source_at
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.prose.code_words import is_code
from truemap_analyzers.prose.documented_parameters import (
    UnknownParameter,
    describes_parameters,
    unknown_parameters,
)
from truemap_analyzers.prose.marked_comments import MarkedComment, marked_comments
from truemap_analyzers.registry import language_of
from truemap_graph.documents.findings import Finding, severity_of
from truemap_graph.errors import UnreadableError
from truemap_graph.refs import Ref
from truemap_graph.store.cache.content_cache import pack, unpack


def findings(
    snapshot: Snapshot, paths: Collection[str] | None, *, base: str = ""
) -> Iterable[Finding]:
    """`base` is the commit that marked comments are compared with: by default the base revision."""
    given = None if paths is None else sorted(filter(_is_checked, paths))
    for path in _files_worth_reading(snapshot) if given is None else given:
        with suppress(UnreadableError):
            yield from _unknown_parameters(snapshot, path)
    if given is None:
        changed = changed_paths(snapshot, base, "stale-comment")
        given = sorted(
            path for path in changed if snapshot.files.exists(path) and _is_checked(path)
        )
    for path in given:
        with suppress(UnreadableError), noting_gaps(snapshot.files.disk, "stale-comment"):
            yield from _outdated_marked_comments(snapshot, path, base)


def _is_checked(path: str) -> bool:
    return is_code(path) and file_kind(path) not in ("vendored", "generated", "data")


def _files_worth_reading(snapshot: Snapshot) -> list[str]:
    """The files that may document an unknown parameter.

    For each folder, the cache keeps the stamps of the files that do not, so a later check reads
    only what has changed.
    """
    files, cache = snapshot.files, snapshot.contents.cache
    stamps = files.listing.stamps

    def is_clean(path: str) -> bool:
        try:
            return not _is_checked(path) or not any(_unknown_parameters(snapshot, path))
        except UnreadableError:
            return False

    found: list[str] = []
    entries = []
    for folder, paths in files.listing.files_by_folder().items():
        key = f"{snapshot.root!a}{folder!a}:files with true parameters"
        known = unpack(cache.get(key) or pack({}))
        clean = {
            path: stamp
            for path in paths
            if (stamp := stamps[path]) and path not in files.overlays
            if known.get(path) == stamp or is_clean(path)
        }
        found += (path for path in paths if path not in clean and _is_checked(path))
        if clean != known:
            entries.append((key, pack(clean)))
    cache.put(entries)
    return found


def _unknown_parameters(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    content = snapshot.files.content(path)
    if not describes_parameters(content.source):
        return
    key = f"{content.hash}:parameters:{path.rpartition('.')[2]}"
    rows = snapshot.contents.derived(
        key, lambda: unknown_parameters(content.source, path), keep=content.saved
    )
    for unknown in map(UnknownParameter._make, rows):
        if not _parses_as_function(snapshot.files, path, unknown.function_line):
            continue
        message = f"{unknown.function} has no parameter {unknown.name}"
        yield Finding(
            code="stale-comment",
            severity=severity_of("stale-comment"),
            path=path,
            line=unknown.line,
            start=unknown.start,
            end=unknown.start + len(unknown.name.encode()),
            message=message
            + (f"; did you mean {unknown.suggestion}?" if unknown.suggestion else ""),
            ref=unknown.name,
            suggestion=unknown.suggestion,
        )


def _parses_as_function(files: FileSet, path: str, line: int) -> bool:
    """Whether the parser agrees that a function starts on a line, and finds no error in it."""
    facts = files.facts(path)
    spans = [(each.line, each.end_line) for each in facts.definitions if each.name_line == line]
    if not spans and path.endswith((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")):
        # Much JavaScript lives in closures, whose functions are not definitions.
        return not facts.problems
    return any(
        all(not first <= each.line <= last for each in facts.problems) for first, last in spans
    )


def _outdated_marked_comments(snapshot: Snapshot, path: str, base: str) -> Iterator[Finding]:
    if not (now := comments_in(snapshot.files, path)) or not (
        commit := base_commit(snapshot, base)
    ):
        return
    old_path = (
        path
        if source_at(snapshot.git, commit, path)
        else former_path(snapshot, path, commit, "stale-comment")
    )
    before = (
        b""
        if snapshot.files.disk.is_sealed(old_path)
        else source_at(snapshot.git, commit, old_path)
    )
    then = _comments_then(before, path)
    kept = {(each.text, each.code) for each in then} & {(each.text, each.code) for each in now}
    altered = {each.text for each in then if (each.text, each.code) not in kept}
    for comment in now:
        if comment.text not in altered or (comment.text, comment.code) in kept:
            continue
        ref = governed_ref(snapshot.files, path, comment)
        if _differs(snapshot, ref, before):
            yield _outdated(path, comment, ref, commit)


def _differs(snapshot: Snapshot, ref: Ref, before: bytes) -> bool:
    """Whether code changed by more than formatting. False if it has a syntax error."""
    language, now = language_of(ref.path), snapshot.files.fingerprint(ref)
    if not language or not now or now.damaged:
        return False
    then = snapshot.contents.anchors(language, before).fingerprint(ref.name)
    return then is None or then.syntax != now.syntax


def _outdated(path: str, comment: MarkedComment, ref: Ref, commit: str) -> Finding:
    mark = comment.mark.upper()
    return Finding(
        code="stale-comment",
        severity=severity_of("stale-comment"),
        path=path,
        line=comment.line,
        start=comment.start,
        end=comment.start + len(mark) + 1,
        message=f"the code under this {mark} comment changed since {commit[:7]}, and the comment "
        "did not; check that it still holds",
        ref=str(ref),
    )


_comments_then = lru_cache(maxsize=32)(marked_comments)
