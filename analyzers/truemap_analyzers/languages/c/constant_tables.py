"""Analyses a C header that is only a table of constants, such as a chip's registers, quickly.

A regular expression reads the plain `#define NAME value` lines, and the grammar gets what is left.
The facts are exactly those that the grammar would give for the whole file, so verdicts and edges do
not depend on which way a file was read.
"""

import re
from operator import attrgetter

from truemap_analyzers.languages.c.lexing import TOKEN
from truemap_analyzers.languages.c.rules import C_GRAMMAR, C, CRules
from truemap_analyzers.queried.definitions import doc_paragraph
from truemap_analyzers.queried.interface import ANY_NUMBER, Symbol
from truemap_graph.facts import Definition, FileFacts

_FEWEST_CONSTANTS = 20
_RULES = CRules(C_GRAMMAR)
_CONSTANT = re.compile(
    rb"^#define[ \t]+(?P<name>[A-Za-z_]\w{0,200}+)[ \t]++[-\w(~][-\w \t()|&~<>+*,.]{0,500}+"
    rb"(?:/\*(?>(?:[^*\n\\]|\*(?!/))*)\*/[ \t]*|//[^\n\\]*+)?\n",
    re.MULTILINE,
)
_PIECE = re.compile(_CONSTANT.pattern + b"|" + TOKEN.pattern, re.MULTILINE)
_NEVER_COMPILED = re.compile(rb"#\s*if\w*\s*0\b")
_MACRO_FIELDS = Symbol("", "", "", "macro", (), (), (), 0, ANY_NUMBER, "", (), ())[3:]


def analyze(source: bytes) -> FileFacts:
    """The facts of any C file."""
    is_likely = source.count(b"#define") >= _FEWEST_CONSTANTS + 10 * source.count(b";\n")
    if not (is_likely and (table := _read_table(source))):
        return C.analyze(source)
    constants, rest = table
    facts = C.analyze(rest)
    if facts.problems:
        return C.analyze(source)
    symbols = facts.interface["symbols"]
    if not symbols.keys().isdisjoint(map(attrgetter("name"), constants)):
        return C.analyze(source)
    symbols.update({each.name: ((each.name, each.name, *_MACRO_FIELDS),) for each in constants})
    definitions = sorted((*facts.definitions, *constants), key=attrgetter("line"))
    return facts._replace(definitions=tuple(definitions))


def _read_table(source: bytes) -> tuple[list[Definition], bytes] | None:
    """The plain constants, and the source with empty lines in their place. None if the file holds
    any code but preprocessor lines."""
    if _NEVER_COMPILED.search(source):
        return None
    constants: list[Definition] = []
    rest: list[bytes] = []
    comments: list[tuple[int, int]] = []
    line, copied, is_first = 1, 0, True
    for piece in _PIECE.finditer(source):
        if piece.lastgroup == "comment":
            comments.append(piece.span())
            continue
        # The first constant stays, since the file's own doc comment ends there.
        if piece["name"] and not is_first:
            rest += (source[copied : piece.start()], b"\n")
            line += rest[-2].count(b"\n")
            doc = doc_paragraph(_RULES, _directly_above(source, piece.start(), comments))
            constants.append(_definition(piece, line, doc))
            line, copied = line + 1, piece.end()
        elif piece["name"]:
            is_first = False
        elif piece.lastgroup != "directive":
            return None
        comments = []
    return constants, b"".join((*rest, source[copied:]))


def _definition(constant: re.Match[bytes], line: int, doc: str) -> Definition:
    start, end = (offset - constant.start() for offset in constant.span("name"))
    name = constant["name"].decode()
    return Definition(name, "macro", line, line, line, start, end, f"#define {name}", doc)


def _directly_above(source: bytes, start: int, comments: list[tuple[int, int]]) -> list[bytes]:
    """Of the comments before an offset, its doc comment: one `/* */`, or a run of `//` lines."""
    found: list[bytes] = []
    for first, end in reversed(comments):
        is_block = source.startswith(b"/*", first)
        follows_text = source[source.rfind(b"\n", 0, first) + 1 : first].strip()
        if follows_text or source.count(b"\n", end, start) > 1 or (found and is_block):
            break
        found.append(source[first:end])
        if is_block:
            break
        start = first
    return found[::-1]
