"""Finds comments such as "keep in sync with limits.ts", and what they name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from truemap_analyzers.prose.comment_layout import (
    documented_lines,
    governed_lines,
    separate,
    spelling,
)

HINT = r"in sync|synced|synchroni[sz]ed|sync with|(if|when) .*(chang|updat|modif|edit|add).* this"
"""An extended regular expression that some line of each such comment matches, in any case."""

_MUST = r"\b(?:must|should|needs? to|ha(?:s|ve) to|to|please)\b[_*]*"
_THIS = (
    r"(?:(?:this|these|those|it|them|both|the (?:following|list|values?|order))\b[^.;:]{0,60}? )?"
)
_IN_SYNC = r"(?:in[- ]sync|synced|synchroni[sz]ed)"
_REQUEST = re.compile(
    rf"(?i)\bkeep {_THIS}{_IN_SYNC}(?: (?:with|to)\b|:)"
    rf"|\bkept {_IN_SYNC} with\b"
    rf"|{_MUST} (?:always )?(?:be|stay|remain) {_IN_SYNC} with\b"
    r"|\b(?:if|when(?:ever)?) (?:you )?(?:chang|updat|modif|edit)\w+ (?:this|these)\b[^.]{0,60}?"
    r"\b(?:update|change)\b"
)
_MAY_REQUEST = re.compile(
    r"sync(?:ed|hroni[sz]ed)?(?:\W+(?:with|to)\b|:)"
    r"|(?:chang|updat|modif|edit)\w+\W+(?:this|these)\b"
)
"""Part of every request, even across lines of a comment. It spares most files the lexer."""
_NO_REQUEST = re.compile(r"(?i)(?:\bnot|n't|\bnever|\bno longer|\bautomatically)(?: be)? $")
"""As in "is not kept in sync with" and "does not need to stay in sync with"."""
_END_OF_REQUEST = re.compile(
    r"[.!;](?: |$)| (?:—|--|-) | (?:because|since|so|otherwise|which|but|or else|unless|see)\b"
)
_PATH = re.compile(r"(?<![\w/:.-])(?:[\w.@$\[\]-]*/)*(?:[\w@$-][\w.-]*\.\w{1,10}|[A-Z]\w+file)\b")
_WORD = re.compile(r"(`?)([A-Za-z_$][\w$]*(?:(?:\.|::|#)[A-Za-z_$][\w$]*)*)(\(|`)?")
_LOOKS_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|^[A-Z]{3,}$|\w(?:\.|::|#)\w")
_OPENS_A_FILE = re.compile(
    r"(?:import|from|package|use|using|require\w*|include|namespace)\b|#(?! \[| define)|[\"'<]"
)
_ABOUT_THE_FILE = re.compile(r"(?i)\b(?:this|the) (?:file|module|script)\b(?![.-]\w)")
_THREADS = re.compile(r"(?i)\b(concurren\w+|threads?|goroutines?|locks?|mutex|races?|atomic\w*)\b")
_HTML_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_MARKUP = (".md", ".markdown", ".html", ".xml")


class SyncComment(NamedTuple):
    text: str
    """The whole comment, on one line."""
    line: int
    """Where it asks for the two to be kept in sync."""
    paths: tuple[str, ...]
    """What it then names that may be a file."""
    names: tuple[str, ...]
    """What it names that looks like code, with dots between its parts."""
    words: tuple[str, ...]
    """Its other words there, of which one may be a definition in a named file."""
    code_line: int
    code_end_line: int
    """With `code_line`, the code under it. Both are 0 if it is about its whole file."""
    code: str
    """The tokens of that code, less what a formatter may change."""


def sync_comments(text: str, path: str) -> tuple[SyncComment, ...]:
    if not _MAY_REQUEST.search(text.lower()) or not re.search(f"(?i){HINT}", text):
        return ()
    lines = text.split("\n")
    code, prose = code_and_comments(text, path)
    found = []
    for first, last in _paragraphs(prose, code):
        rows = [prose[number][0] for number in range(first, last + 1)]
        said = " ".join(rows)
        if not (request := _REQUEST.search(said)) or _is_about_threads(request[0], said):
            continue
        if _NO_REQUEST.search(said[max(request.start() - 40, 0) : request.start()]):
            continue
        named = _END_OF_REQUEST.split(said[request.end() :], 1)[0]
        line = first + sum(len(" ".join(rows[:n])) < request.start() for n in range(1, len(rows)))
        # In "keep in sync with the file a.py", "the file" is the other side.
        about_itself = said[: request.end()] + said[request.end() + len(named) :]
        start, end = _subject(lines, code, first, last, prose[first][1], about_itself)
        tokens = spelling(code[start - 1 : end] if end else code)
        about = (start, end, tokens)
        found.append(SyncComment(" ".join(said.split()), line + 1, *_named(named), *about))
    return tuple(each for each in found if each.paths or each.names or each.words)


def code_and_comments(text: str, path: str) -> tuple[list[list[str]], dict[int, tuple[str, bool]]]:
    """As `separate`, and for markup too."""
    if not path.lower().endswith(_MARKUP):
        return separate(text, path)
    prose = {}
    for match in _HTML_COMMENT.finditer(text):
        for number, row in enumerate(match[1].split("\n"), text.count("\n", 0, match.start())):
            prose[number] = (row.strip(), False)
    bare = _HTML_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text)
    return [re.findall(r"\w+|\S", row) for row in bare.split("\n")], prose


def _is_about_threads(request: str, said: str) -> bool:
    """The words "synchronized with" are also said of code that has to take a lock."""
    return "synchroni" in request.lower() and bool(_THREADS.search(said))


def _paragraphs(
    prose: dict[int, tuple[str, bool]], code: list[list[str]]
) -> Iterator[tuple[int, int]]:
    def goes_on(number: int) -> bool:
        is_prose = number in prose and number + 1 in prose
        return is_prose and bool(prose[number][0] and prose[number + 1][0] and not code[number + 1])

    for first in (number for number in prose if prose[number][0] and not goes_on(number - 1)):
        last = first
        while goes_on(last):
            last += 1
        yield first, last


def _subject(
    lines: list[str], code: list[list[str]], first: int, last: int, in_docstring: bool, said: str
) -> tuple[int, int]:
    """The first and last line of the code that a comment is about, or zeros for its whole file."""
    is_header = not any(code[: first + 1])
    below = next((row for row in range(last + 1, len(code)) if code[row]), None)
    if in_docstring and not is_header:
        start, end = documented_lines(lines, code, first)
        return start + 1, end + 1
    if below is not None and is_header:
        is_apart = not all(line.strip() for line in lines[last:below])
        if in_docstring or is_apart or _OPENS_A_FILE.match(" ".join(code[below])):
            return 0, 0
    if _ABOUT_THE_FILE.search(said) or (below is None and not code[first]):
        return 0, 0
    start, end = governed_lines(lines, code, first, whole_paragraph=True)
    return start + 1, end + 1


def _named(phrase: str) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    phrase = re.sub(r"\w+://\S+", "", phrase[:400])
    paths = tuple(_PATH.findall(phrase))
    names: list[str] = []
    words: list[str] = []
    without_folders = _PATH.sub(lambda path: " " if "/" in path[0] else path[0], phrase)
    for tick, word, after in _WORD.findall(without_folders):
        is_code = tick or after == "(" or _LOOKS_LIKE_CODE.search(word)
        (names if is_code else words).append(re.sub("::|#", ".", word))
    return paths, tuple(names), tuple(words)
