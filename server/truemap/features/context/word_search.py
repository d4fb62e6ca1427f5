"""Matches the words of a search against the repository's names and vocabulary: exactly, as
prefixes, and, when nothing matches, by spelling."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, zip_longest

from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind, is_program_text
from truemap_graph.facts import Definition
from truemap_graph.refs import Ref
from truemap_graph.search.corpus import FILE_GROUPS
from truemap_graph.search.folded_names import FoldedNames, folded
from truemap_graph.search.results import Hit
from truemap_graph.search.stop_words import ENGLISH_TERMS
from truemap_graph.search.terms import BODY, NAMES
from truemap_graph.search.tokenizer import LONGEST_WORD, terms_of
from truemap_graph.store.cache.graph_index import GraphIndex
from truemap_graph.store.cache.search_index import SearchIndex

_COULD_BE_A_NAME = re.compile(r"[\w$][\w$ .:#?!-]{0,200}")
_QUALIFIER = re.compile(r"\.|::|#")
_WORD = re.compile(r"\w+")
_WORD_IN_A_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_VALUE_KINDS = ("variable", "field", "property", "constant", "variant")
_FEW_WORDS = 3
_MOST_WORDS = 8
_SHORTEST_PREFIX = 3
_MOST_COMPLETIONS = 12
_MOST_OFFERED = 5
_MOST_LISTED_NAMES = 1_000_000
"""Listing more, as the Linux kernel has, would double the time of a search."""
_LEAST_LIKENESS = 72
"""Out of 100. One wrong letter in a word of four scores 75."""


def exact_names(index: GraphIndex, text: str) -> list[Hit]:
    """The definitions that a text names, whatever its case and separators: `Allow header` names
    `AllowHeader`, and `Pool::acquire` names the method. Those in the product's code come first."""
    text = text.strip().strip("`").removesuffix("()")
    if not _COULD_BE_A_NAME.fullmatch(text):
        return []
    *qualifiers, last = _QUALIFIER.split(text)
    whole, leaves = folded(text), {folded(text), folded(last), folded(text.split()[-1])}
    names = _names(index)
    listed = sorted(chain.from_iterable(map(names.equal_to, leaves))) if names else []
    found = [
        (path, definition)
        for leaf in dict.fromkeys((*listed, *_usual_spellings(last), *_usual_spellings(text)))
        if folded(leaf) in leaves
        for path, definition in index.symbols_named(leaf)
        if folded(leaf) == whole or _is_qualified_as(path, definition, whole, bool(qualifiers))
    ]
    # The search index has no terms of one character, so nothing else would find Django's `Q`.
    if not found and len(words := text.split()) <= _FEW_WORDS:
        letters = (word for word in words if len(word) == 1 and word not in "aAI")
        found = [each for letter in letters for each in index.symbols_named(letter)]

    def order(place: tuple[str, Definition]) -> tuple[bool, ...]:
        path, definition = place
        return (
            file_kind(path) != "source" or definition.test,
            not is_program_text(path),
            definition.kind in _VALUE_KINDS and "." in definition.name,
            definition.name.rpartition(".")[2] != last,
            "." in definition.name,
            not definition.public,
        )

    hits: dict[Ref, Hit] = {}
    for path, each in sorted(found, key=order):
        if each.kind != "impl":
            ref = Ref(path, each.name)
            hits.setdefault(ref, Hit(ref, each.kind, each.line, each.end_line, 0))
    return list(hits.values())


def completions(index: GraphIndex, text: str) -> dict[str, list[str]]:
    """For the term of each word in a text, the terms of longer words that start with it.

    They come from names. Other text is looked at only for a word that occurs nowhere.
    """
    corpus, found = SearchIndex(index.connection), {}
    for word in _words(text):
        term, prefix = terms_of(word)[-1], folded(word)
        if len(prefix) < _SHORTEST_PREFIX or term in ENGLISH_TERMS:
            continue
        if names := _names(index):
            holders = names.containing(prefix)
            longer = Counter(each for name in holders for each in _completed_in(name, prefix))
        else:
            longer = corpus.terms_starting_with(NAMES, prefix)
        if not _occurs(corpus, term):
            longer.update(corpus.terms_starting_with(BODY, prefix))
        del longer[term]
        found[term] = [each for each, _ in longer.most_common(_MOST_COMPLETIONS)]
    return found


def nearest_words(snapshot: Snapshot, text: str) -> list[str]:
    """Words and names of the repository that are spelled like a text's unknown words."""
    from rapidfuzz import fuzz, process

    index = snapshot.index
    corpus, names = SearchIndex(index.connection), index.memo("leaf names", index.leaf_names)
    in_names = {word.lower() for name in names for word in _WORD_IN_A_NAME.findall(name)}
    offers: list[list[str]] = []
    for word in _words(text):
        if _occurs(corpus, term := terms_of(word)[-1]):
            continue
        # The index holds stems, so the word to offer is looked up in a file.
        stems = list(corpus.terms_starting_with(BODY, term[0]))
        near = process.extract(term, stems, scorer=fuzz.ratio, limit=3, score_cutoff=60)
        in_text = (each for stem, _, _ in near for each in _spellings(snapshot, corpus, stem))
        likeness: dict[str, tuple[float, str]] = {}
        for choice in (*filter(str.isidentifier, names), *in_names, *in_text):
            if (score := fuzz.ratio(folded(word), folded(choice))) >= _LEAST_LIKENESS:
                likeness.setdefault(folded(choice), (-score, choice))
        offers.append([choice for _, choice in sorted(likeness.values())])
    in_turn = (choice for row in zip_longest(*offers) for choice in row if choice)
    return list(dict.fromkeys(in_turn))[:_MOST_OFFERED]


def _words(text: str) -> list[str]:
    words = dict.fromkeys(_WORD.findall(text[: _MOST_WORDS * LONGEST_WORD]))
    return [word for word in words if terms_of(word)][:_MOST_WORDS]


def _names(index: GraphIndex) -> FoldedNames | None:
    return index.memo("folded names", lambda: index.folded_leaf_names(_MOST_LISTED_NAMES))


def _usual_spellings(text: str) -> tuple[str, ...]:
    """For the names that are not listed: those in large tables of constants, or in a huge tree."""
    snake, pascal = "_".join(text.split()), "".join(map(str.capitalize, text.split()))
    return text, snake.upper(), snake.lower(), pascal, pascal[:1].lower() + pascal[1:]


def _is_qualified_as(path: str, definition: Definition, wanted: str, by_path: bool) -> bool:
    """Whether a folded text is a definition's name with some of its classes before it. With
    `by_path`, its module or any one of its folders may come first, as in `httpx.get`."""
    parts = definition.name.split(".")
    if any(folded("".join(parts[start:])) == wanted for start in range(len(parts))):
        return True
    places = path.rpartition(".")[0].split("/") if by_path else []
    return any(folded(place + definition.name) == wanted for place in places)


def _completed_in(name: str, prefix: str) -> Iterator[str]:
    """The terms of the words in a name that start with a prefix. If the prefix runs on into the
    second word, the term of the whole name."""
    words = _WORD_IN_A_NAME.findall(name)
    for word in words:
        if word.casefold().startswith(prefix):
            yield from terms_of(word)[-1:]
    if words and len(prefix) > len(words[0]) and folded(name).startswith(prefix):
        yield from terms_of(name)[-1:]


def _occurs(corpus: SearchIndex, term: str) -> bool:
    return any(corpus.postings(group, BODY, term) for group in FILE_GROUPS)


def _spellings(snapshot: Snapshot, corpus: SearchIndex, term: str) -> list[str]:
    """The words that have a term as their stem, in the first file that has any."""
    for group in FILE_GROUPS:
        if ids := {each for _, files in corpus.postings(group, BODY, term) for each in files}:
            path = min(file.path for file in corpus.files(group) if file.id in ids)
            words = set(_WORD.findall(snapshot.files.text(path) or ""))
            return sorted((word for word in words if terms_of(word)[-1:] == [term]), reverse=True)
    return []
