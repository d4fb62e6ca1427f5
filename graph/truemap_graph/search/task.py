"""Parses a task into its title, prose and code, and the names and paths that it mentions."""

import re
from collections import Counter
from typing import NamedTuple

from truemap_graph.lazy_patterns import lazy_pattern
from truemap_graph.search.stop_words import STOP_TERMS
from truemap_graph.search.tokenizer import terms_of

MOST_CHARACTERS = 20_000
"""A longer task is read from its two ends, where the title and the error usually are."""

_LONGEST_LINE = 2_000
_LONGEST_TITLE = 300
_MOST_TERMS = 160
_MOST_NAMES = 100

_HIDDEN = lazy_pattern(r"<!--[^<]*?-->")
_ADDRESS = lazy_pattern(r"https?://\S+")
_FENCE = lazy_pattern(r"\s*(```|~~~)[^`]*$")
_FORM_LINE = lazy_pattern(
    r"\s*(#{1,6} [\w ,/?'()-]{0,50}|\*\*[\w ,/?'()-]{0,50}:?\*\*:?"
    r"|[-*]? ?[\w .-]{1,30}(: |==| ) *(v?\d+\.\d[\w.+-]*|None))\s*$"
)
_CODE_LINE = lazy_pattern(
    r"\s+\S|>>>|\$ |In \[|(from \S+ )?import |[\w.]+ = |.*[{};]\s*$|.*\):\s*$"
)
_WORD = lazy_pattern(r"\w+")
_NAME = lazy_pattern(r"(?<![\w/\\])[^\W\d]\w*(?:(?:\.|::|#|->)[^\W\d]\w*)*")
_NAME_SEPARATOR = lazy_pattern(r"\.|::|#|->")
_PATH = lazy_pattern(
    r"(?<![\w./\\-])([\w./\\-]+\.[A-Za-z]{1,5})(?![\w/\\])"
    r"(?:(?:\"?, line |:|#L|\()(\d{1,6}))?(?:[,:]? in (?:\w+\.)*(\w+))?"
)


class Place(NamedTuple):
    """Something that looks like a file, as in a stack frame or a link. It may not exist."""

    parts: tuple[str, ...]
    line: int
    function: str


class Task(NamedTuple):
    """A parsed task. Its terms keep their order, so that floating-point sums are reproducible."""

    title: dict[str, int]
    prose: dict[str, int]
    code: dict[str, int]
    sequence: list[str]
    """Every term in order, stop words included, for matching phrases."""
    compounds: list[str]
    """The terms that adjacent words of the title would make if they were written as one."""
    joined: set[str]
    """The terms of whole identifiers whose parts are terms as well."""
    title_words: list[str]
    """In lower case. A stop word must be written as code, as in `where()`."""
    prose_names: list[str]
    """The identifiers of title and prose, in lower case. A plain word must be written as code."""
    chains: list[tuple[str, ...]]
    """Qualified names in lower case, such as `("db", "pool", "acquire")`."""
    places: list[Place]


def read_task(text: str) -> Task:
    """Parse a task. Any text is valid: there is no query syntax."""
    text = _HIDDEN.sub(" ", within_limit(text)).strip()
    title, prose, code = _sections(_ADDRESS.sub(" ", text))
    whole = f"{title}\n{prose}\n{code}"
    chains = (tuple(_NAME_SEPARATOR.split(name.lower())) for name in _NAME.findall(whole))
    words = _WORD.findall(title.lower())
    names = _names(f"{title}\n{prose}")
    parted = map(terms_of, set(_WORD.findall(whole)))
    return Task(
        title=counted_terms(title),
        prose=counted_terms(prose),
        code=counted_terms(code),
        sequence=terms_of(whole),
        compounds=terms_of(" ".join(map(str.__add__, words, words[1:]))),
        joined={terms[-1] for terms in parted if len(terms) > 1},
        title_words=[
            word for word in words if word in names or not STOP_TERMS.issuperset(terms_of(word))
        ],
        prose_names=names,
        chains=list(dict.fromkeys(chain for chain in chains if len(chain) > 1)),
        places=[
            Place(tuple(re.split(r"[/\\]+", path)), int(line or 0), function)
            for path, line, function in _PATH.findall(text)
        ],
    )


def within_limit(text: str) -> str:
    half = MOST_CHARACTERS // 2
    return text if len(text) <= MOST_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def counted_terms(text: str, stop_terms: frozenset[str] = STOP_TERMS) -> dict[str, int]:
    """The most frequent terms of a text. Stop words count only if there is nothing else."""
    terms = terms_of(text)
    telling = [term for term in terms if term not in stop_terms]
    return dict(Counter(telling or terms).most_common(_MOST_TERMS))


def _sections(text: str) -> tuple[str, str, str]:
    first, *lines = text.splitlines() or [""]
    prose, code = [first[_LONGEST_TITLE:]], list[str]()
    fenced = bool(_FENCE.match(first))
    for whole_line in lines:
        line = whole_line[:_LONGEST_LINE]
        if _FENCE.match(line):
            fenced = not fenced
        elif fenced or not _FORM_LINE.match(line):
            (code if fenced or _CODE_LINE.match(line) else prose).append(whole_line)
    return first[:_LONGEST_TITLE], "\n".join(prose), "\n".join(code)


def _names(text: str) -> list[str]:
    names: list[str] = []
    for match in _NAME.finditer(text):
        name = match[0]
        before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
        parts = _NAME_SEPARATOR.split(name)
        marked = before in ("`", "@", ".") or after in ("`", "(") or len(parts) > 1 or "_" in name
        capitalised = (
            name[0].isupper() and text[max(match.start() - 2, 0) : match.start()][:1].isalnum()
        )
        if marked or capitalised or name[1:] != name[1:].lower():
            names += [part.lower() for part in parts if len(part) > 1]
    return list(dict.fromkeys(names))[:_MOST_NAMES]
