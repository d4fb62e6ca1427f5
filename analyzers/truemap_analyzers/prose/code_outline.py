"""Splits source text into comments, functions and types, in any language and with no parser.

`check` reads every source file and some of their earlier versions this way, which parsing would
make slow. Indentation decides what lies inside what, so code without it yields less.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from truemap_analyzers.prose.comment_lexers import lexer_for


class Block(NamedTuple):
    """A function, a type, or a variable that holds an object. Positions count characters."""

    kind: str
    """`function`, `type` or `object`."""
    scope: tuple[str, ...]
    """The names of the blocks around it, and then its own."""
    start: int
    body: int
    """Where its list of parameters or bases ends."""
    end: int
    items: tuple[tuple[int, str], ...]
    """That list, with the position of each item."""


class Outline(NamedTuple):
    code: str
    """The text with spaces in place of comments and of strings that span lines."""
    comments: list[tuple[int, int]]
    """The spans of docstrings, and of runs of comments that have their lines to themselves."""
    blocks: list[Block]

    def block_at(self, position: int) -> Block | None:
        """The innermost block around a position."""
        index = bisect_right(self.blocks, position, key=lambda block: block.start)
        around = (self.blocks[each] for each in range(index - 1, -1, -1))
        for block in around:
            if position < block.end:
                return block
            if len(block.scope) == 1:
                break
        return None


@lru_cache(maxsize=8)
def outline_of(text: str, path: str) -> Outline:
    suffix = path.rpartition(".")[2].lower()
    comments: list[tuple[int, int]] = []

    def blank(match: re.Match[str]) -> str:
        is_comment = match.lastgroup in ("comment", "docstring")
        if not is_comment and "\n" not in match[0]:
            return match[0]
        start, end = match.span()
        line_start = text.rfind("\n", max(0, start - _WIDEST_MARGIN), start) + 1
        is_alone = start - line_start < _WIDEST_MARGIN and not text[line_start:start].strip(" \tr")
        if is_comment and is_alone:
            continues = comments and comments[-1][1] + 1 == line_start and match[0][0] in "#/"
            comments.append((comments.pop()[0] if continues else line_start, end))
        elif match[0].startswith(("#", "//")) and "\n" in match[0]:
            # The run starts after code, but its other comments have their lines to themselves.
            comments.append((text.index("\n", start) + 1, end))
        return "\n".join(" " * len(line) for line in match[0].split("\n"))

    code = lexer_for(path).sub(blank, text)
    return Outline(code, comments, list(_blocks(code, suffix)))


def bracketed_items(text: str, opening: int) -> tuple[list[tuple[int, str]], int]:
    """The comma-separated items after an opening bracket, with their positions, and the position
    after the closing one. There are none if it is not closed soon."""
    items, depth, start = [], 0, opening + 1
    for token in _LIST_TOKEN.finditer(text, start, start + _LONGEST_LIST):
        mark = token[0]
        depth += (mark in "([{") - (mark in ")]}")
        if depth < 0 or (mark == "," and not depth):
            item = text[start : token.start()]
            if item.strip():
                items.append((start + len(item) - len(item.lstrip()), item.strip()))
            start = token.end()
            if depth < 0:
                return items, start
    return [], opening + 1


_WIDEST_MARGIN = 200
_LONGEST_LIST = 6000
_DEEPEST = 12
_STRING = r""""(?:\\.|[^"\\\n]){0,500}"|'(?:\\.|[^'\\\n]){0,500}'"""
_LIST_TOKEN = re.compile(rf"{_STRING}|(?<=\w)<[\w\s,.?\[\]<]{{1,200}}>|[()\[\]{{}},]")
_MODIFIERS = r"(?:[a-z]++(?:\(\w+\))? ){0,5}?"
_DECLARED = (
    rf"{_MODIFIERS}(?:(?:class|struct|interface|enum(?: class)?|trait|object|module|record"
    r"|type(?= \w+ (?:struct|= \{))|impl(?:<.*?>)?(?: [\w:<>]+ for)?) (?:[A-Z_]+ (?=[A-Z]))?"
    r"(?P<type>[A-Za-z_]\w*)"
    r"|(?:def|fn|fun(?: <.*?>)?|function\*?|func(?: \(\w* ?\*?(?P<receiver>\w+)[^()]*\))?) "
    r"(?:\w+\.)?(?P<function>\w+)"
    r"|(?:[\w.]+\.)?(?P<object>\w+)(?:: [^=\n]{1,80})?(?: :?=|:) (?:&?[\w.]+\(?)?\{[ \t]*$"
)
_BY_KEYWORD = re.compile(rf"(?m)^(?P<margin>[ \t]*+){_DECLARED})")
_BY_SHAPE = re.compile(
    rf"(?m)^(?P<margin>[ \t]*+)(?!(?:if|for|while|switch|catch|return|else|new|await|throw)\b)"
    rf"(?:{_DECLARED})|(?P<returns>(?:[\w.<>\[\]?,*&:]++ ){{0,6}}?)[*&]?(?:\w+(?:\.|::)){{0,3}}"
    r"(?P<shaped>\w++)(?: = (?:async )?(?:function ?\w*)?)?(?=(?:<[^()\n]{1,80}>)?\())"
)
_KEYWORDS_ONLY = ("py", "pyi", "rb", "go", "rs", "kt", "kts", "php")
_OPENING = re.compile(r"(?:<[^()\n]*>|\[[^()\n]*\])?(?:(?: \w+)? constructor)? ?\(")
_BODY_FOLLOWS = re.compile(r"\s*(?:\{|:|=>|throws\b|const\b|where\b)")


def _blocks(code: str, suffix: str) -> Iterator[Block]:
    around: list[Block] = []
    # Deeply nested calls have the same text scanned again and again, so that is limited.
    body, budget = 0, 20 * (len(code) + _LONGEST_LIST)
    for match in (_BY_KEYWORD if suffix in _KEYWORDS_ONLY else _BY_SHAPE).finditer(code):
        while around and around[-1].end <= match.start():
            around.pop()
        if match.start() < body or len(around) > _DEEPEST:
            continue
        group = match.lastgroup or ""
        opening = None if group == "object" else _OPENING.match(code, match.end())
        items, stop = bracketed_items(code, opening.end() - 1) if opening else ([], match.end())
        budget -= _LONGEST_LIST if opening and stop == opening.end() else stop - match.end()
        if budget < 0:
            return
        if group == "shaped" and not _BODY_FOLLOWS.match(code, stop):
            is_prototype = match["returns"] and "=" not in match[0] and code.startswith(";", stop)
            if not is_prototype or (around and around[-1].kind == "function"):
                continue
        body = stop
        closing = _line_outside(len(match["margin"])).search(code, body)
        scope = around[-1].scope if around else tuple(filter(None, [match["receiver"]]))
        kind = "function" if group == "shaped" else group
        end = closing.start() if closing else len(code)
        around.append(Block(kind, (*scope, match[group]), match.start(), body, end, tuple(items)))
        yield around[-1]


@cache
def _line_outside(margin: int) -> re.Pattern[str]:
    """Finds the line that ends a block. One that continues a statement, as after a string of
    several lines, does not."""
    return re.compile(rf"\n[ \t]{{0,{margin}}}(?!where\b|p\w+:\s)[^\s{{#)+.,;%]")
