"""What the search index keeps of one file."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import msgpack

from truemap_graph.facts import Definition
from truemap_graph.search.tokenizer import lines_of_words, name_key, terms_of, terms_of_words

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


def file_terms(path: str, source: bytes, definitions: Sequence[Definition]) -> FileTerms:
    """All that the search index needs of a file."""
    body: list[str] = []
    passages = []
    for name, kind, line, end_line, own_lines in _passages(source, definitions):
        terms = terms_of_words(b" ".join(own_lines).split())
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
    pieces: list[str] = []
    for field, terms in fields.items():
        # Filling slices is several times faster than formatting each token.
        counts = Counter(terms)
        tokens = [field] * (3 * len(counts))
        tokens[1::3], tokens[2::3] = counts, map(_ending, counts.values())
        pieces += tokens
    return "".join(pieces), len(names)


_ending = cache(":{} ".format)


def _passages(
    source: bytes, definitions: Sequence[Definition]
) -> list[tuple[str, str, int, int, list[bytes]]]:
    """The fields of each `Passage`, with its lines in place of its text."""
    lines = lines_of_words(source)
    if not definitions:
        starts = range(0, len(lines), _LINES_PER_PASSAGE)
        runs = ((start, lines[start : start + _LINES_PER_PASSAGE]) for start in starts)
        return [("", "", start + 1, start + len(run), run) for start, run in runs]
    passages = []
    # Members follow their container, so going backwards each takes its lines before the container.
    for each in reversed(definitions):
        name, kind, line, end_line = each[:4]
        passages.append((name, kind, line, end_line, own_lines := lines[line - 1 : end_line]))
        lines[line - 1 : end_line] = [b""] * len(own_lines)
    passages.append(("", "", 1, len(lines), lines))
    return passages[::-1]
