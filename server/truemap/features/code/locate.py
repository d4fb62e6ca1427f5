"""Resolves what a user typed, or a position in a file, to a ref."""

import os
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from truemap.features.code.qualified_names import parts_of_name, refs_named
from truemap.features.code.resource_users import touches_in, users_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.sparse import with_omitted_files
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.parsing.source import NOT_PARSED
from truemap_graph import route_names
from truemap_graph.errors import TruemapError, UnknownRefError, UnreadableError
from truemap_graph.facts import Definition, definition_at
from truemap_graph.lazy_patterns import lazy_pattern
from truemap_graph.refs import RESOURCES, Ref, parse_ref

_WITH_LINE = lazy_pattern(r"(.+?):(\d{1,9})(?::\d+)?", re.DOTALL)
_FILE_AND_NAME = lazy_pattern(r"[^:#]*\.[a-z]\w{0,7}(?:::|#)")
_GO_NAME = lazy_pattern(r"[\w./-]+/[\w-]+\.(?:\(\*?\w+\)\.)?[A-Z][\w.]*")
_SUGGESTIONS = 4


def locate(snapshot: Snapshot, text: str) -> Ref:
    """Resolve a text to a folder, file, name or resource. The error suggests near matches."""
    if not text.strip():
        raise TruemapError("the ref is empty; name a file, a folder or `file::name`")
    if text.encode(errors="replace").decode() != text:
        raise TruemapError("the ref is not UTF-8")
    if text.startswith(route_names.PREFIX) and not parse_ref(text, snapshot.files.exists):
        return _route(snapshot, text)
    for spelling in _spellings(snapshot, text):
        if ref := parse_ref(spelling, snapshot.files.exists):
            return _existing(snapshot.files, ref)
        match = _WITH_LINE.fullmatch(spelling)
        if match and (ref := parse_ref(match[1], snapshot.files.exists)) and not ref.is_folder:
            return _at_line(snapshot.files, ref.path, int(match[2]))
    if text.partition(":")[0] in RESOURCES and ":" in text and "::" not in text:
        return _resource(snapshot, text)
    if "/" in text or _FILE_AND_NAME.match(text):
        # Go's full names have slashes too: `example.com/shop/cart.Total`.
        is_go_name = _GO_NAME.fullmatch(text) and snapshot.files.named("go.mod")
        if is_go_name and len(found := refs_named(snapshot, text)) == 1:
            return _existing(snapshot.files, found[0])
        raise _no_such_path(snapshot, text)
    return _by_name(snapshot, text)


def ref_at(files: FileSet, path: str, line: int, column: int) -> tuple[Ref, int, int] | None:
    """What the name at a place defines or refers to, and the name's first and last byte column."""
    facts = files.facts(path)
    for each in facts.definitions:
        if each.name_line == line and each.name_start <= column <= each.name_end:
            return Ref(path, each.name), each.name_start, each.name_end
    for _, target, flow in touches_in(files, path):
        if flow.line == line and flow.start <= column < flow.end and flow.how != "sql":
            return target, flow.start, flow.end
    here = [r for r in facts.references if r.line == line and r.start <= column <= r.end]
    links = files.resolve(path, here).links if here else ()
    link = max(links, key=lambda each: (each.reference.start, bool(each.name)), default=None)
    return (Ref(link.path, link.name), link.reference.start, link.reference.end) if link else None


def ref_around(files: FileSet, path: str, line: int) -> Ref:
    """The innermost definition that spans a line, or else the file."""
    definition = definition_at(files.facts(path), line)
    return Ref(path, definition.name if definition else "")


def definitions_of(files: FileSet, ref: Ref) -> list[Definition]:
    if not ref.name:
        return []
    return [each for each in files.facts(ref.path).definitions if each.name == ref.name]


def _spellings(snapshot: Snapshot, text: str) -> list[str]:
    """The refs to try for a text: relative to the root, then to the current folder."""
    text = text.replace(os.sep, "/")
    if os.path.isabs(text):
        text = os.path.join(os.path.realpath(os.path.dirname(text)), os.path.basename(text))
        try:
            return [Path(os.path.relpath(text, snapshot.root)).as_posix()]
        except ValueError:
            # On Windows, no relative path leads to another drive.
            raise TruemapError(f"{text} is outside the repository at {snapshot.root}") from None
    here = snapshot.start.relative_to(snapshot.root).as_posix()
    return [text, posixpath.normpath(f"{here}/{text}")]


def _existing(files: FileSet, ref: Ref) -> Ref:
    if not ref.name or definitions_of(files, ref):
        return ref
    with suppress(UnreadableError):
        # A note may be put on a name in a withheld file, but none of its names is suggested.
        if (anchors := files.unmasked.anchors(ref.path)) and ref.name in anchors.names():
            return ref
    try:
        files.content(ref.path)
        anchors = files.anchors(ref.path)
    except UnreadableError as error:
        raise TruemapError(f"cannot look for {ref.name}: {ref.path} is not read: {error}") from None
    if anchors is None:
        raise UnknownRefError(
            f"Truemap finds no definitions in {ref.path}; name the whole file instead"
        )
    if (dotted := ".".join(parts_of_name(ref.name))) in anchors.names():
        return Ref(ref.path, dotted)
    nearest = (Ref(ref.path, name) for name in _nearest(ref.name, anchors.names()))
    broken = f", which has {NOT_PARSED}" if anchors.damaged else ""
    raise _missing(f"there is no {ref.name} in {ref.path}{broken}", nearest)


def _resource(snapshot: Snapshot, text: str) -> Ref:
    kind, _, name = text.partition(":")
    if kind == "file" and name and (tracked := parse_ref(name, snapshot.files.exists)):
        return _existing(snapshot.files, tracked)
    for spelling in (text, text.lower()) if kind in ("table", "schema") else (text,):
        if name and users_of(snapshot.files.unmasked, Ref(spelling)):
            return Ref(spelling)
    known = snapshot.index.resources(kind)
    nearest = _nearest(name, [each.partition(":")[2] for each in known]) if name else []
    problem = f"no code is known to use {text}" if name else f"{text} lacks a name"
    raise _missing(problem, map(Ref, [f"{kind}:{each}" for each in nearest] or known))


def _route(snapshot: Snapshot, text: str) -> Ref:
    from truemap.features.code.route_handlers import all_routes, routes_meant_by

    meant = routes_meant_by(snapshot.files, text)
    if len(meant) == 1:
        return meant[0]
    if meant:
        raise _ambiguous(text, meant)
    known = list(dict.fromkeys(each.ref.path for each in all_routes(snapshot.files)))
    raise _missing(f"no code is known to handle {text}", map(Ref, _nearest(text, known) or known))


def _at_line(files: FileSet, path: str, line: int) -> Ref:
    text = files.text(path)
    count = text.rstrip("\n").count("\n") + 1 if text is not None else line
    if not 1 <= line <= count:
        raise UnknownRefError(f"{path} has no line {line}; it ends at line {count}")
    return ref_around(files, path, line)


def _by_name(snapshot: Snapshot, text: str) -> Ref:
    index, leaf = snapshot.index, parts_of_name(text)[-1]
    matches = refs_named(snapshot, text)
    if len(matches) == 1:
        return _existing(snapshot.files, matches[0])
    if matches:
        raise _ambiguous(text, matches)
    if (
        snapshot.files.named(text)
        or _WITH_LINE.fullmatch(text)
        or os.path.lexists(snapshot.root / text)
    ):
        raise _no_such_path(snapshot, text)
    if blocks := [Ref(p, e.name) for p, e in index.symbols_named(text) if e.kind == "impl"]:
        raise _missing(f"{text} has `impl` blocks here, but is defined elsewhere", blocks)
    similar = [
        Ref(path, each.name)
        for name in _nearest(leaf, index.leaf_names())
        for path, each in index.symbols_named(name)
    ]
    by_name = {ref.name: ref for ref in reversed(similar)}
    nearest = [by_name[name] for name in _nearest(text, by_name)]
    files = map(Ref, _nearest(text, snapshot.files.children(""), cutoff=80))
    resources = [Ref(f"{kind}:{text}") for kind in RESOURCES]
    touched = [each for each in resources if index.edges_into(each, limit=1)]
    raise _missing(f"nothing is called {text}", [*touched, *files, *nearest])


def _no_such_path(snapshot: Snapshot, text: str) -> TruemapError:
    path, *name = re.split(r"::|#|:(?=\d+$)", text.removeprefix("./"), maxsplit=1)
    spelling = _spellings(snapshot, path)[-1]
    if spelling.startswith("../"):
        return TruemapError(f"{path} is outside the repository at {snapshot.root}")
    if os.path.lexists(snapshot.root / spelling):
        return TruemapError(f"{path} is not part of the map: it is ignored, empty or behind a link")
    if any(map(with_omitted_files(snapshot.files).exists, (spelling, f"{spelling}/"))):
        return TruemapError(f"{path} is outside this sparse checkout")
    namesakes = _nearest(path, snapshot.files.named(posixpath.basename(path)), cutoff=0)
    nearest = [Ref(each) for each in (*namesakes, *_nearest(path, snapshot.files.listing.paths()))]
    holding = [Ref(each.path, name[0]) for each in nearest if name]
    found = [each for each in holding if definitions_of(snapshot.files, each)]
    return _missing(f"there is no {path}", found or nearest)


def _nearest(text: str, choices: Iterable[str], cutoff: int = 55) -> list[str]:
    from rapidfuzz import fuzz, process

    def score(wanted: str, choice: str, **_: object) -> float:
        return max(fuzz.ratio(wanted, choice), fuzz.ratio(wanted, choice.rpartition(".")[2]) - 1)

    found = process.extract(
        text[:300],
        sorted(filter(None, choices)),
        scorer=score,
        processor=str.lower,
        limit=_SUGGESTIONS,
        score_cutoff=cutoff,
    )
    return [choice for choice, _, _ in found]


def _ambiguous(text: str, matches: list[Ref]) -> TruemapError:
    some = ", ".join(map(str, matches[:_SUGGESTIONS]))
    more = f" and {len(matches) - _SUGGESTIONS} more" if len(matches) > _SUGGESTIONS else ""
    return UnknownRefError(f"{text} is ambiguous; name one of {some}{more}")


def _missing(problem: str, nearest: Iterable[Ref]) -> TruemapError:
    refs = list(dict.fromkeys(map(str, nearest)))[:_SUGGESTIONS]
    advice = f"nearest: {', '.join(refs)}" if refs else "try `truemap search`"
    return UnknownRefError(f"{problem}; {advice}")
