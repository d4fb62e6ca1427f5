"""Extracts the signature, doc comment, visibility and test status of each declaration."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from truemap_analyzers.parsing.definition_text import first_paragraph, signature_line
from truemap_analyzers.parsing.source import as_text
from truemap_analyzers.parsing.syntax import last_line
from truemap_analyzers.queried.declarations import Declared
from truemap_analyzers.queried.parsed import Parsed
from truemap_analyzers.queried.rules import LanguageRules
from truemap_analyzers.queried.terms import FUNCTION_KINDS, TYPE_KINDS
from truemap_graph.facts import Definition

_LONGEST_VALUE = 40
_ANNOTATIONS = re.compile(
    rb"(?:(?:@(?!interface\b)[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))?"
    rb"|#?\[(?:[^\[\]]|\[[^\[\]]*\])*\]|//.*\n)\s*)*"
)
_TAGS = re.compile(rb"^[ \t/*]*[@\\](?!link|code)[a-z].*", re.MULTILINE | re.DOTALL)
_BRIEF = re.compile(rb"[@\\](?:brief|file)\b ?")
_INLINE_TAG = re.compile(r"\{@\w+\s+#?([^{}]*)\}")
_LICENCE = re.compile(r"(?i)copyright|licen[cs]e|\(c\)")


def describe(rules: LanguageRules, parsed: Parsed, declared: Declared) -> Definition:
    named, kind = declared.captures["name"], declared.kind
    before = header(parsed, declared)
    if kind in ("field", "variable") and rules.constant.search(before):
        kind = "constant"
    test = kind in ("test", "suite")
    if kind in ("function", "method"):
        around = as_text(_heading(parsed, declared.container)) if declared.container else ""
        test = rules.is_test(declared.step, before, around)
    row, column = named.start_point
    return Definition(
        declared.name,
        kind,
        declared.nodes[0].start_point.row + 1,
        last_line(declared.nodes[-1]),
        row + 1,
        column,
        named.end_point.column if named.end_point.row == row else column + 1,
        signature_line(_heading(parsed, declared)),
        doc_paragraph(rules, comments_above(rules, parsed, declared)),
        _is_public(rules, declared, before),
        test,
    )


def header(parsed: Parsed, declared: Declared) -> str:
    """The text before a definition's name: its annotations, modifiers and type."""
    start, end = declared.nodes[0].start_byte, declared.captures["name"].start_byte
    return as_text(parsed.source[start : min(end, start + 2000)])


def file_doc(rules: LanguageRules, parsed: Parsed, declared: Sequence[Declared]) -> str:
    """The opening comment unless it is a licence, or else the doc of the file's first type."""
    first = next((each for each in declared if each.kind != "macro"), None)
    blocks: list[list[Node]] = []
    for node in parsed.root.children[:60]:
        if _is_comment(rules, parsed, node):
            if not blocks or blocks[-1][-1].end_point.row < node.start_point.row - 1:
                blocks.append([])
            blocks[-1].append(node)
        elif not node.type.endswith(("comment", "_tag")):
            break
    for block in blocks:
        texts = [parsed.source[each.start_byte : each.end_byte] for each in block]
        leads = first and first.nodes[0].start_point.row == block[-1].end_point.row + 1
        if not leads and not _LICENCE.search(as_text(b"".join(texts))):
            return doc_paragraph(rules, texts)
    main = next((each for each in declared if each.kind in TYPE_KINDS - {"module"}), None)
    if main and (main is first or main.container):
        return doc_paragraph(rules, comments_above(rules, parsed, main))
    return ""


def comments_above(rules: LanguageRules, parsed: Parsed, declared: Declared) -> list[bytes]:
    """Found by position, since grammars hang a comment on whatever node is near."""
    source, found = parsed.source, list[bytes]()
    start = declared.nodes[0].start_byte
    while True:
        end = start
        while end and source[end - 1] in b" \t\n":
            end -= 1
        node = parsed.root.descendant_for_byte_range(end - 1, end) if end else None
        if node is None or not _is_comment(rules, parsed, node):
            break
        text = source[node.start_byte : node.end_byte]
        is_block = text.startswith(b"/*")
        trails = source[source.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte].strip()
        if trails or source.count(b"\n", end, start) > 1 or (found and is_block):
            break
        found.append(text)
        if is_block:
            break
        start = node.start_byte
    return found[::-1]


def _is_comment(rules: LanguageRules, parsed: Parsed, node: Node) -> bool:
    return (
        node.type.endswith("comment")
        and parsed.source[node.start_byte] in b"/#"
        and not rules.directive.match(parsed.text(node))
    )


def doc_paragraph(rules: LanguageRules, comments: Sequence[bytes]) -> str:
    """The first paragraph of a doc comment, on one line and without its tags."""
    if not comments:
        return ""
    text = _TAGS.sub(b"", _BRIEF.sub(b"", b"\n".join(rules.doc(comments))))
    return _INLINE_TAG.sub(r"\1", first_paragraph([text]))


def _heading(parsed: Parsed, declared: Declared) -> bytes:
    """A definition up to its body, without annotations."""
    source, named = parsed.source, declared.captures["name"]
    start, end = declared.nodes[0].start_byte, declared.nodes[-1].end_byte
    if annotations := _ANNOTATIONS.match(source, start, named.start_byte):
        start = annotations.end()
    body = declared.captures.get("body")
    if body and (declared.kind in FUNCTION_KINDS or end - body.start_byte > _LONGEST_VALUE):
        end = body.start_byte
    elif members := declared.captures.get("members"):
        end = members.start_byte
    if "line" in declared.captures:
        last = declared.captures.get("parameters", named).end_byte
        line_end = source.find(b"\n", last, end)
        end = end if line_end < 0 else line_end
    return source[start : min(end, start + 2400)].rstrip(b" \t\n\\{")


def _is_public(rules: LanguageRules, declared: Declared, before: str) -> bool:
    container = declared.container
    if "private" in declared.captures or rules.hidden.search(before):
        return False
    if declared.section == "private" and not declared.static:
        return rules.dynamic and declared.kind != "method"
    if rules.exported is None or rules.exported.search(before):
        return True
    return container is not None and (container.kind == "interface" or not before.strip())
