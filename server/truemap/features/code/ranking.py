"""Finds the code, tests and docs that some words are about."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from types import MappingProxyType

from truemap.features.code.dispatch import hierarchy_of
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import holds_tests
from truemap_analyzers.prose.page_kinds import is_current_doc
from truemap_graph.search import weights
from truemap_graph.search.bm25 import score_texts
from truemap_graph.search.corpus import FILE_GROUPS
from truemap_graph.search.history import NO_HISTORY
from truemap_graph.search.hits import search
from truemap_graph.search.ranking import rank_task
from truemap_graph.search.results import Hit, RankedFile, Ranking
from truemap_graph.search.task import counted_terms, within_limit
from truemap_graph.search.terms import BODY, PATH
from truemap_graph.search.tokenizer import terms_of
from truemap_graph.store.cache.graph_index import GraphIndex
from truemap_graph.store.cache.search_index import SearchIndex

__all__ = ["Hit", "RankedFile", "Ranking", "any_word_matches", "rank", "score_texts", "search_hits"]


def rank(
    snapshot: Snapshot,
    task: str,
    boosts: Mapping[str, float] = MappingProxyType({}),
    *,
    with_history: bool = True,
) -> Ranking:
    """What a task concerns. `boosts` raises files by path, even those that match no word.

    A boost of 1 settles a close call, and one of 10 puts the file ahead of nearly any other.
    """
    index = snapshot.index
    history = snapshot.history() if with_history else NO_HISTORY
    with index.reading():
        return rank_task(
            corpus_of(index), history, task, boosts, holds_tests, is_current_doc, weights.WEIGHTS
        )


def corpus_of(index: GraphIndex) -> SearchIndex:
    """What ranking reads, with the implementations to which a vote for a method is passed on."""
    return SearchIndex(index.connection, hierarchy_of(index).overriding, index.unstored_edges)


def paths_with_word(snapshot: Snapshot, word: str) -> list[str]:
    """The source files, and then the test files, that may hold an identifier."""
    corpus, terms = SearchIndex(snapshot.index.connection), terms_of(word)[-1:]
    paths: list[str] = []
    for group in ("source", "test"):
        postings = (each for term in terms for each in corpus.postings(group, BODY, term))
        holders = {file for _, files in postings for file in files}
        files = snapshot.index.memo(("files", group), partial(corpus.files, group))
        paths += sorted(each.path for each in files if each.id in holders or not terms)
    return paths


def any_word_matches(snapshot: Snapshot, task: str) -> bool:
    """Whether any file has a word of a task, in its text or its path."""
    corpus, terms = SearchIndex(snapshot.index.connection), counted_terms(within_limit(task))
    places = [(group, field) for group in FILE_GROUPS for field in (BODY, PATH)]
    return any(corpus.postings(*place, term) for term in terms for place in places)


def search_hits(
    snapshot: Snapshot,
    text: str,
    *,
    completions: Mapping[str, Sequence[str]] = MappingProxyType({}),
    paths: Collection[str] = (),
    kinds: Collection[str] = (),
    limit: int = 20,
) -> list[Hit]:
    """The passages that match a text, best first.

    `completions` has the longer terms that also match each of the text's, with less weight.
    `paths` keeps those in some files or folders. `kinds` keeps those in some kinds of file
    (`source`, `test`, `docs`...) and of definition (`class`, `function`...).
    """
    places = [path.removeprefix("./").strip("/") for path in paths]
    prefixes = tuple("" if place in ("", ".") else f"{place}/" for place in places) or ("",)
    index = snapshot.index
    with index.reading():
        corpus = SearchIndex(index.connection)
        return search(
            corpus, text, completions, lambda path: f"{path}/".startswith(prefixes), kinds, limit
        )
