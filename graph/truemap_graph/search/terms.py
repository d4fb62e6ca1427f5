"""What the search index keeps of one file."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgpack

from truemap_graph.facts import Definition
from truemap_graph.search.tokenizer import name_key, terms_of

BODY = "b"
"""The field of every term in the file."""
NAMES = "n"
"""The field of the terms in the names that the file defines."""
DEFINES = "d"
"""The field of those names, whole."""
PATH = "p"
"""The field of the terms in its path."""

_LINES_PER_PASSAGE = 40


class Passage(NamedTuple):
    """A definition's own text, without its members'.

    The rest of the file, or a run of lines in a file that defines nothing, has an empty name.
    """

    name: str
    kind: str
    line: int
    end_line: int
    text: str
    """Its terms in order, each followed by a space."""


class FileTerms(NamedTuple):
    """A file's terms, with the passages still packed, as only the leading files need them."""

    postings: str
    body_length: int
    names_length: int
    packed_passages: bytes


def file_terms(path: str, text: str, definitions: Sequence[Definition]) -> FileTerms:
    """All that the search index needs of a file."""
    body: list[str] = []
    passages = []
    for name, kind, line, end_line, own_text in _passages(text, definitions):
        terms = terms_of(own_text)
        body += terms
        terms.append("")
        passages.append((name, kind, line, end_line, " ".join(terms)))
    postings, names_length = _postings(path, body, _defined(definitions))
    return FileTerms(postings, len(body), names_length, msgpack.packb(passages))


def postings_of(path: str, passages: Sequence[Passage]) -> str:
    """The postings that `file_terms` gave with these passages."""
    body = "".join(each.text for each in passages).split()
    return _postings(path, body, _defined(passages))[0]


def _defined(named: Sequence[Definition] | Sequence[Passage]) -> list[str]:
    """A Rust `impl` block has the name of its type, but does not define it."""
    return [each.name for each in named if each.kind != "impl"]


def _postings(path: str, body: list[str], defined: list[str]) -> tuple[str, int]:
    """One token for each distinct term of a field: the field's letter, the term, a colon and its
    count. Also the number of terms in the names."""
    own_names = [each.rpartition(".")[2] for each in defined]
    names = terms_of(" ".join(own_names))
    keys = filter(None, map(name_key, own_names))
    fields = {BODY: body, NAMES: names, DEFINES: keys, PATH: terms_of(path)}
    tokens = [
        f"{field}{term}:{count}"
        for field, terms in fields.items()
        for term, count in Counter(terms).items()
    ]
    return " ".join(tokens), len(names)


def _passages(text: str, definitions: Sequence[Definition]) -> list[tuple[str, str, int, int, str]]:
    """The fields of each `Passage`, with its text still as it is written."""
    lines = text.removesuffix("\n").split("\n")
    if not definitions:
        starts = range(0, len(lines), _LINES_PER_PASSAGE)
        runs = ((start, lines[start : start + _LINES_PER_PASSAGE]) for start in starts)
        return [("", "", start + 1, start + len(run), " ".join(run)) for start, run in runs]
    passages = []
    # Members follow their container, so going backwards each takes its lines before the container.
    for name, kind, line, end_line, *_ in reversed(definitions):
        own_lines = lines[line - 1 : end_line]
        passages.append((name, kind, line, end_line, " ".join(own_lines)))
        lines[line - 1 : end_line] = [""] * len(own_lines)
    passages.append(("", "", 1, len(lines), " ".join(lines)))
    return passages[::-1]
