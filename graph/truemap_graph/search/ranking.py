"""Ranks the files, definitions, tests and docs that a task concerns."""

from collections.abc import Callable, Mapping
from itertools import islice

from truemap_graph.refs import Ref
from truemap_graph.search.bm25 import Bm25Scorer, sublinear_weights
from truemap_graph.search.candidates import score_candidates
from truemap_graph.search.corpus import Corpus
from truemap_graph.search.evidence import top_keys, top_probabilities
from truemap_graph.search.history import History
from truemap_graph.search.hits import best_hits, matching_files, passage_hits
from truemap_graph.search.results import Hit, RankedFile, Ranking
from truemap_graph.search.task import MOST_CHARACTERS, Task, read_task
from truemap_graph.search.weights import Weights

_FILES, _SYMBOLS, _TESTS, _PAGES = 20, 60, 20, 5
_PAGE_TERMS = 20
_CUT = f"Only the first and last {MOST_CHARACTERS // 2:,} characters of the task were read."


def rank_task(
    corpus: Corpus,
    history: History,
    text: str,
    boosts: Mapping[str, float],
    is_runnable: Callable[[str], bool],
    is_current: Callable[[str], bool],
    weights: Weights,
) -> Ranking:
    """Rank the files, definitions, tests and docs for a task's text.

    `is_runnable` tells a file of tests from its support code, and `is_current` a manual from
    release notes, which mention everything.
    """
    task = read_task(text)
    found = score_candidates(corpus, history, task, boosts, is_runnable, weights)
    files = top_probabilities(found.files.log_odds, _FILES)
    symbols: dict[Ref, Hit] = {}
    listed = {
        key: odds
        for key, odds in found.symbols.log_odds.items()
        if key[0] in files and found.passages[key].name
    }
    for key, share in top_probabilities(listed, _SYMBOLS).items():
        each = found.passages[key]
        ref = Ref(key[0], each.name)
        symbols.setdefault(ref, Hit(ref, each.kind, each.line, each.end_line, share))
    return Ranking(
        tuple(map(RankedFile._make, files.items())),
        tuple(symbols.values()),
        tuple(map(RankedFile._make, top_probabilities(found.tests.log_odds, _TESTS).items())),
        _pages(Bm25Scorer(corpus, "docs"), task, is_current),
        (_CUT,) if len(text) > MOST_CHARACTERS else (),
        found.precedents,
    )


def _pages(docs: Bm25Scorer, task: Task, is_current: Callable[[str], bool]) -> tuple[Hit, ...]:
    terms = sublinear_weights(dict(list((task.prose or task.code).items())[:_PAGE_TERMS]))
    terms.update({term: 3 + terms.get(term, 0) for term in task.title})
    scores = matching_files(docs, terms)
    pages = islice(filter(is_current, top_keys(scores, len(scores))), _PAGES)
    hits = best_hits(passage_hits(docs, pages, terms))
    best = {hit.ref.path: hit for hit in reversed(hits)}
    products = {path: hit.score * scores[path] for path, hit in best.items()}
    total = sum(products[path] for path in sorted(products))
    return tuple(best_hits(hit._replace(score=products[p] / total) for p, hit in best.items()))
