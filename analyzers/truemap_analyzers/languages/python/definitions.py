"""Extracts a definition's position, signature and docstring."""

import re

from tree_sitter import Node

from truemap_analyzers.parsing.source import as_text
from truemap_analyzers.parsing.syntax import last_line
from truemap_graph.facts import Definition

_MAX_SIGNATURE = 240
_MAX_DOC = 600
_PADDED = {
    each: each.strip(", ") for each in ("( ", "[ ", "{ ", ", )", ", ]", ", }", " )", " ]", " }")
}
_PADDING = re.compile(r" (?:[)\]}]|(?<=[(\[{] ))")
_OPENINGS = (b'"', b"'", b"#", b"r", b"R", b"u", b"U")
_BLANK_LINE = re.compile(rb"\n[ \t]*\n")
_TITLE = re.compile(rb"(?:[=~-]{3,}\n)?(.+)\n[ \t]*[=~-]{3,}")
_STRING_AHEAD = re.compile(rb"""[\s;]*[rRuU]?["']""")
_STRING_OR_COMMENT = re.compile(rb"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|#[^\n]*|\\\n""")


def describe(
    name: str, kind: str, whole: Node, name_node: Node, header: bytes, doc: str
) -> Definition:
    row, column = name_node.start_point
    end = column + name_node.end_byte - name_node.start_byte
    first = whole.start_point.row + 1
    return Definition(name, kind, first, last_line(whole), row + 1, column, end, _line(header), doc)


def docstring(source: bytes, body: Node | None) -> str:
    """The first paragraph of the string that opens a block or a module."""
    if body is None or (body.type == "block" and not source.startswith(_OPENINGS, body.start_byte)):
        return ""
    first = body.named_child(0) if body.named_child_count else None
    while first and first.type == "comment":
        first = first.next_named_sibling
    return _paragraph(source, first)


def string_after(source: bytes, statement: Node) -> str:
    """The first paragraph of the string that follows an assignment."""
    if not _STRING_AHEAD.match(source, statement.end_byte):
        return ""
    return _paragraph(source, statement.next_named_sibling)


def _paragraph(source: bytes, statement: Node | None) -> str:
    """The first paragraph of a statement that is only a string."""
    if not statement or statement.type != "expression_statement" or statement.child_count != 1:
        return ""
    string = statement.children[0]
    if string.type not in ("string", "concatenated_string"):
        return ""
    text = b""
    for part in [string] if string.type == "string" else string.named_children:
        if part.type == "string":
            opening, *_, closing = part.children
            if source[opening.start_byte : opening.end_byte].strip(b"rRuU\"'"):
                return ""
            text += source[opening.end_byte : closing.start_byte]
    first, *others = _BLANK_LINE.split(text.replace(b"\\\n", b"").strip(), maxsplit=2)
    if title := _TITLE.fullmatch(first):
        is_prose = others and not others[0].lstrip().startswith((b":", b".."))
        first = others[0] if is_prose else title[1]
    return _shorten(" ".join(as_text(first).split()), _MAX_DOC)


def _line(header: bytes) -> str:
    if b"\n" not in header and b"#" not in header:
        return _shorten(as_text(header).rstrip(": \t"), _MAX_SIGNATURE)
    code = header[: _MAX_SIGNATURE * 8]
    if b"#" in code or b"\\\n" in code:
        code = b"".join(filter(None, _STRING_OR_COMMENT.split(code)))
    line = " ".join(as_text(code).split())
    for padded, bracket in _PADDED.items() if _PADDING.search(line) else ():
        line = line.replace(padded, bracket)
    return _shorten(line.rstrip(": "), _MAX_SIGNATURE)


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
