"""Chooses the mask, such as `WITHHELD`, that replaces each secret in a file.

Every line keeps its number, and every word that follows a mask keeps its column. The mask is made
of letters and underscores, which are valid wherever a value can stand.
"""

import re
from collections.abc import Iterable, Iterator
from posixpath import splitext

from truemap_analyzers.layout.file_kinds import is_program_text
from truemap_analyzers.registry import script_language
from truemap_analyzers.secrets.assignments import Syntax, assigned_secrets
from truemap_analyzers.secrets.shapes import Span, shaped_secrets
from truemap_analyzers.secrets.yaml_blocks import kubernetes_secrets

MASK = b"WITHHELD_BY_TRUEMAP"

_SHORT_MASK = b"WITHHELD"
_SUFFIXES: dict[Syntax, str] = {
    "code": ".json .jsonc .json5 .toml .tf .hcl .nomad .gradle .nix .proto .css .scss .mod .sum",
    "shell": ".sh .bash .zsh .fish .ksh .bat .cmd .mk .dockerfile",
    "prose": ".md .mdx .markdown .rst .txt .adoc .html .htm .po .log .patch .diff .sql",
}
_SYNTAX = {suffix: syntax for syntax, listed in _SUFFIXES.items() for suffix in listed.split()}
_TEXT_OF_LINE = re.compile(rb"\S(?:.*\S)?")
_NO_WORD_FOLLOWS = re.compile(rb"[^\w\n]{0,20}(?:\n|\Z)")
_ONLY_AN_ADDRESS_FOLLOWS = re.compile(rb"""[^\s"'`,]{0,200}+[^\w\n]{0,20}(?:\n|\Z)""")
_SAME_WIDTH = {1: "_", 2: "·", 3: "•", 4: "🔒"}
"""For each length in UTF-8, a character that is as long in UTF-16 as any other of that length."""


def find_masks(path: str, source: bytes) -> list[tuple[int, int, bytes]]:
    """The start and end of each secret piece of a line, in order, with what stands in for it."""
    if path.lower().endswith(".ipynb"):
        from truemap_analyzers.secrets.notebooks import notebook_secrets

        return [(*span, _mask_for(source, *span)) for span in _merged(notebook_secrets(source))]
    found = (
        *shaped_secrets(source),
        *assigned_secrets(source, _syntax_of(path, source)),
        *(() if is_program_text(path) else kubernetes_secrets(source)),
    )
    return [(*span, _mask_for(source, *span)) for span in _by_line(source, _merged(found))]


def mask_free_text(text: str) -> str:
    """Mask the secrets in text that is no file, such as a commit message or a program's output."""
    data = text.encode(errors="replace")
    # It may quote code or settings, which spell a secret differently.
    for name in ("quoted.py", "quoted.env"):
        for start, end, mask in reversed(find_masks(name, data)):
            data = data[:start] + mask + data[end:]
    return data.decode(errors="replace")


def _syntax_of(path: str, source: bytes) -> Syntax:
    name = path.rpartition("/")[2].lower()
    if syntax := _SYNTAX.get(splitext(name)[1]):
        return syntax
    if is_program_text(name) or script_language(source) or re.match(rb"#!.*perl", source[:100]):
        return "code"
    is_script = source.startswith(b"#!") or name.startswith(("dockerfile", "containerfile"))
    return "shell" if is_script else "settings"


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _by_line(source: bytes, spans: Iterable[Span]) -> Iterator[Span]:
    """Indentation stays, and so does a backslash that continues a string on the next line."""
    for start, end in spans:
        for text in _TEXT_OF_LINE.finditer(source, start, end):
            is_continued = text.end() < end and text[0].endswith(b"\\")
            if text.end() - is_continued > text.start():
                yield text.start(), text.end() - is_continued


def _mask_for(source: bytes, start: int, end: int) -> bytes:
    if _NO_WORD_FOLLOWS.match(source, end):
        return MASK
    characters = source[start:end].decode(errors="surrogateescape")
    widths = [len(each.encode(errors="surrogateescape")) for each in characters]
    room = widths.count(1)
    if room < len(_SHORT_MASK) and _ONLY_AN_ADDRESS_FOLLOWS.match(source, end):
        return _SHORT_MASK
    name = next((each for each in (MASK, _SHORT_MASK) if len(each) <= room), b"X" * room)
    wide = "".join(_SAME_WIDTH[width] for width in widths if width > 1)
    return name.ljust(room, b"_") + wide.encode()
