"""Finds the marked comments, design pages and agents' instructions about some code.

None of them is reviewed.
"""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from posixpath import normpath
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.instructions import distinct, instructions_for
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.prose.code_words import is_code
from truemap_analyzers.prose.marked_comments import MarkedComment, marked_comments
from truemap_analyzers.prose.page_kinds import design_pages, is_withdrawn
from truemap_graph.documents.passages import SourceNote
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import definition_at
from truemap_graph.refs import Ref, folders_above, parent_folder, parse_ref
from truemap_graph.reports.instructions import opening_of

if TYPE_CHECKING:
    from truemap_analyzers.prose.mentions import Mention, Page


def source_notes(snapshot: Snapshot, ref: Ref) -> list[SourceNote]:
    """Comments on or in the code, then passages that name it, then the invariants and decisions
    that pages state of the file and folders around it."""
    notes = [*comments_on(snapshot.files, ref), *_passages(snapshot, ref)]
    return list({(note.path, note.line): note for note in notes}.values())


def instruction_notes(
    files: FileSet, path: str, among: Container[str] | None = None
) -> list[SourceNote]:
    """The instructions for coding agents that apply to a file or folder, narrowest first.

    `among` limits them to those in some files.
    """
    found = files.memo(("instructions", path), instructions_for, files.disk.root, path, files.text)
    return [
        SourceNote(
            kind="instructions",
            text=opening_of(each.text, _LONGEST_INSTRUCTIONS),
            path=each.path,
            line=each.line,
            ref=str(Ref(path if each.narrowed_by else each.folder)),
        )
        for each in distinct(each for each in found if among is None or each.path in among)
    ]


def comments_on(files: FileSet, ref: Ref) -> Iterator[SourceNote]:
    for comment in () if ref.is_folder else comments_in(files, ref.path):
        governed = governed_ref(files, ref.path, comment)
        spans = (each for each in files.facts(ref.path).definitions if each.name == ref.name)
        if ref.contains(governed) or any(
            comment.code_line <= each.line <= comment.code_end_line for each in spans
        ):
            yield _comment_note(files, ref.path, comment)


def comment_at(files: FileSet, path: str, line: int) -> SourceNote | None:
    """The `INVARIANT:` or `SAFETY:` comment that has text on a line."""
    found = (each for each in comments_in(files, path) if each.line <= line <= each.end_line)
    return next((_comment_note(files, path, each) for each in found), None)


def comments_in(files: FileSet, path: str) -> tuple[MarkedComment, ...]:
    try:
        return _marked_comments(files.content(path).source, path) if is_code(path) else ()
    except UnreadableError:
        return ()


def governed_ref(files: FileSet, path: str, comment: MarkedComment) -> Ref:
    """The innermost definition that holds a comment's code, or else the file."""
    is_on_module = comment.in_docstring and comment.code_line == 1 and comment.line == 1
    definition = None if is_on_module else definition_at(files.facts(path), comment.code_line)
    return Ref(path, definition.name if definition else "")


def names_definition(snapshot: Snapshot, parts: list[str], ref: Ref) -> bool:
    """Whether a symbol, as a page writes it, names this definition and no other."""
    from truemap.workspace.files.vocabulary import files_declaring

    own = ref.name.split(".")
    if parts[-len(own) :] != own:
        return False
    modules = parts[: -len(own)]
    places = re.split(r"[/.]", ref.path.replace("-", "_"))
    if modules:
        return all(module in places or module == "crate" for module in modules)
    others = files_declaring(own[0], snapshot.files, snapshot.contents)
    return all(path == ref.path or file_kind(path) != "source" for path in others) or (
        len(own) > 1 and ref.path not in others and len(others) == 1
    )


class _Naming(NamedTuple):
    """A passage, filed under a path or under the last word of a symbol that it names."""

    kind: str
    page: str
    line: int
    text: str
    target: Ref | None
    parts: list[str]


_LONGEST_TEXT = 600
_LONGEST_INSTRUCTIONS = 2000
_RULE = re.compile(r"(?i)\b(invariant|must|never)\b")
_marked_comments = lru_cache(maxsize=32)(marked_comments)


def _comment_note(files: FileSet, path: str, comment: MarkedComment) -> SourceNote:
    return SourceNote(
        kind="safety" if comment.mark == "safety" else "invariant",
        text=comment.text,
        path=path,
        line=comment.line,
        ref=str(governed_ref(files, path, comment)),
    )


def _passages(snapshot: Snapshot, ref: Ref) -> Iterator[SourceNote]:
    namings = _namings(snapshot)
    for each in namings.get(ref.name.rpartition(".")[2], ()):
        if each.parts and names_definition(snapshot, each.parts, ref):
            yield _passage_note(each, ref)
    for path in (ref.path, *folders_above(ref.path)):
        for each in namings.get(f"/{path}", ()):
            if each.target and each.target.contains(ref) and each.page != ref.path:
                binds = each.kind == "decision" or _RULE.search(each.text)
                if each.target == ref or binds:
                    yield _passage_note(each, each.target)


def _passage_note(naming: _Naming, ref: Ref) -> SourceNote:
    text = naming.text
    return SourceNote(
        kind="decision" if naming.kind == "decision" else "architecture",
        text=text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…",
        path=naming.page,
        line=naming.line,
        ref=str(ref),
    )


def _namings(snapshot: Snapshot) -> dict[str, list[_Naming]]:
    def gather() -> dict[str, list[_Naming]]:
        from truemap.workspace.files.pages import page_at
        from truemap_analyzers.prose.mentions import symbol_parts

        namings: dict[str, list[_Naming]] = {}
        for path, kind in pages.items():
            if kind == "decision" and is_withdrawn(snapshot.files.text(path) or ""):
                continue
            page = page_at(path, snapshot.files, snapshot.contents)
            for mention in page.mentions:
                target = _target(snapshot.files, path, mention)
                is_symbol = mention.kind in ("code", "role") and not target
                parts = symbol_parts(mention.text) if is_symbol else []
                for line, text in _about(page, mention) if target or parts else ():
                    key = f"/{target.path}" if target else parts[-1]
                    naming = _Naming(kind, path, line, text, target, parts)
                    namings.setdefault(key, []).append(naming)
        return namings

    pages = snapshot.files.disk.memo(
        "design pages", lambda: design_pages(snapshot.files.listing.stamps, snapshot.files)
    )
    if not pages:
        return {}
    is_edited = any(path in pages for path in snapshot.files.overlays)
    return (snapshot.files if is_edited else snapshot.files.disk).memo("namings", gather)


def _target(files: FileSet, page: str, mention: "Mention") -> Ref | None:
    text = mention.text
    if mention.kind == "link":
        base = "" if text.startswith("/") else parent_folder(page)
        text = (
            normpath(base + unquote(text.partition("#")[0]).lstrip("/")) if text[0] != "#" else ""
        )
    elif "/" not in text and "." not in text:
        return None
    elif len(named := files.named(text)) == 1:
        text = named[0]
    found = parse_ref(text, files.exists)
    return found if found and found.path else None


def _about(page: "Page", mention: "Mention") -> Iterator[tuple[int, str]]:
    """The passage that holds a mention. A heading gives its first passage and its rules."""
    passage = page.passages[mention.passage]
    if not passage.level:
        if passage.text and not re.match(r"\[[^\]]+\]: ", passage.text):
            yield passage.line, passage.text
        return
    for offset, below in enumerate(page.passages[mention.passage + 1 :]):
        if below.level:
            break
        if below.text and (offset == 0 or _RULE.search(below.text)):
            yield below.line, below.text
