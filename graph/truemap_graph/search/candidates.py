"""Scores the candidate files, definitions and tests for a task, cheapest signals first.

The inverted index narrows the search to about thirty files. Their definitions are then read and
scored, and the best ones raise the score of the code that they use. Past commits come last.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from truemap_graph.search import edge_votes
from truemap_graph.search.bm25 import Bm25Scorer
from truemap_graph.search.bundles import behind_originals
from truemap_graph.search.corpus import Corpus
from truemap_graph.search.evidence import (
    Evidence,
    PassageKey,
    Signals,
    best_by_file,
    evidence_for,
    pooled_by_file,
    relative_to_best,
    top_keys,
    top_probabilities,
    weighted_sums,
)
from truemap_graph.search.file_signals import (
    branch_densities,
    cython_outputs,
    module_parts,
    names_in_title,
    same_folder_scores,
    same_subject_scores,
    unmentioned_folder_scores,
    weighted_terms,
    word_signals,
)
from truemap_graph.search.headers import with_counterpart
from truemap_graph.search.history import History
from truemap_graph.search.history_signals import MatchingCommits
from truemap_graph.search.locations import locate, location_signals, named_files
from truemap_graph.search.passage_signals import (
    distinctive_term_scores,
    passage_signals,
    passages_of,
)
from truemap_graph.search.phrases import find_phrases
from truemap_graph.search.task import Task
from truemap_graph.search.terms import BODY, PATH, Passage
from truemap_graph.search.tokenizer import terms_of
from truemap_graph.search.weights import Weights

FILE_TRUST = 0.7
"""How much of a file's score is added to the score of each definition in it."""

_LOG_ODDS_PER_BOOST = 1.5
_UNREAD = {"title": 2.5, "text": 1.4, "defined names": 0.8, "path": 1.6, "size": 2}
"""The weights for the first pass over files, before their definitions are read."""
_TESTS_AS_CLUES = {"title": 2.5, "size": 2}
"""The weights that pick the likeliest tests, whose names then raise source files."""
_USUAL_TERMS = 60
_EXPLAINED_FILES = 3


class ScoredCandidates(NamedTuple):
    files: Evidence[str]
    symbols: Evidence[PassageKey]
    tests: Evidence[str]
    passages: dict[PassageKey, Passage]
    precedents: dict[str, str]
    """The leading files that history moved up, each with its commit that is most like the task."""


def score_candidates(
    corpus: Corpus,
    history: History,
    task: Task,
    boosts: Mapping[str, float],
    is_runnable: Callable[[str], bool],
    weights: Weights,
) -> ScoredCandidates:
    """Compute every signal and score. The result is deterministic, to the last digit."""
    source, test_scorer = Bm25Scorer(corpus, "source"), Bm25Scorer(corpus, "test")
    source.leave_out(cython_outputs(source.files))
    of_files, of_symbols, of_tests = (
        {**each, "boost": _LOG_ODDS_PER_BOOST}
        for each in (weights.files, weights.symbols, weights.tests)
    )

    test_terms = weighted_terms(test_scorer, task)
    tests = word_signals(test_scorer, test_terms)
    tests["named file"] = named_files(locate(task.places, test_scorer.files))
    tests["boost"] = {path: n for path, n in boosts.items() if path in test_scorer.files}
    likely_tests = top_probabilities(weighted_sums(tests, of_tests | _TESTS_AS_CLUES), 5)

    terms, located = weighted_terms(source, task), locate(task.places, source.files)
    files = word_signals(source, terms)
    files["named file"] = named_files(located)
    files["boost"] = {path: n for path, n in boosts.items() if path in source.files}
    shortlist = top_keys(weighted_sums(files, of_files | _UNREAD), 60)
    files["file name"] = names_in_title(source, terms.title, shortlist)
    alike = same_subject_scores(likely_tests, shortlist)
    files["test's name"] = relative_to_best({path: n**0.5 for path, n in alike.items()}, 0.2)
    pool = top_keys(weighted_sums(files, of_files | _UNREAD), 30)

    passages = passages_of(source, pool)
    symbols, matches = passage_signals(task, terms.whole, passages)
    symbols |= location_signals(source, task, located, passages)
    best = top_keys(weighted_sums(symbols, of_symbols), 200)
    symbols["distinct"] = distinctive_term_scores(terms.whole, matches, best[:20])
    phrases, symbols["quote"] = find_phrases(task, terms.whole, {s: passages[s].text for s in best})
    # In a long task, some phrase always matches.
    brevity = _USUAL_TERMS / (_USUAL_TERMS + len(task.sequence))
    files["logic"] = branch_densities(source, pool)
    files["phrases"] = {path: n * brevity for path, n in phrases.items()}
    files["named in title"] = best_by_file(symbols.get("named in title", {}))
    file_evidence, symbol_evidence = _combine_files_and_symbols(
        pool, files, of_files, symbols, of_symbols
    )

    voters = edge_votes.voters(top_probabilities(symbol_evidence.log_odds, 15), passages)
    used = edge_votes.along_edges(source, voters, passages)
    symbols["used by leaders"] = edge_votes.for_definitions(used, passages)
    files["used by leaders"] = edge_votes.for_files(used)
    files["neighbours"] = same_folder_scores(top_probabilities(file_evidence.log_odds, len(pool)))
    commits = MatchingCommits(history, task)
    files |= commits.signals(pool)
    file_evidence, symbol_evidence = _combine_files_and_symbols(
        pool, files, {**of_files, **weights.history}, symbols, of_symbols
    )
    wanted = {path for path, boost in boosts.items() if boost > 1}
    file_evidence, symbol_evidence = behind_originals(
        file_evidence, symbol_evidence, passages, wanted
    )
    raised = _moved_up(file_evidence.log_odds, weighted_sums(files, weights.history))
    precedents = {path: id for path in raised if (id := commits.most_similar(path))}
    file_evidence = Evidence(with_counterpart(file_evidence.log_odds), file_evidence.signals)

    leading = top_probabilities(file_evidence.log_odds, 5)
    names = {
        passages[s].name: n
        for s, n in reversed(top_probabilities(symbol_evidence.log_odds, 10).items())
    }
    tests |= _signals_from_leaders(test_scorer, leading, names)
    test_pool = top_keys(weighted_sums(tests, of_tests), 40)
    tests["file name"] = names_in_title(test_scorer, test_terms.title, test_pool)
    tests["other folder"] = unmentioned_folder_scores(test_scorer, test_terms.whole, test_pool)
    tests["runs"] = {path: float(is_runnable(path)) for path in test_pool}
    test_evidence = evidence_for(test_pool, tests, of_tests)
    return ScoredCandidates(file_evidence, symbol_evidence, test_evidence, passages, precedents)


def _moved_up(log_odds: Mapping[str, float], gains: Mapping[str, float]) -> list[str]:
    """The leading files that would be placed lower if no file had its gain."""
    before = top_keys({path: n - gains.get(path, 0) for path, n in log_odds.items()}, len(log_odds))
    leading = enumerate(top_keys(log_odds, _EXPLAINED_FILES))
    return [path for place, path in leading if place < before.index(path)]


def _combine_files_and_symbols(
    pool: Sequence[str],
    files: Signals[str],
    of_files: Mapping[str, float],
    symbols: Signals[PassageKey],
    of_symbols: Mapping[str, float],
) -> tuple[Evidence[str], Evidence[PassageKey]]:
    """Raise each file's score by its best passages, and each passage's by its file."""
    odds = weighted_sums(symbols, of_symbols)
    pooled = pooled_by_file(odds)
    by_file = evidence_for(pool, {**files, "definitions": pooled}, of_files)
    lifts = {path: FILE_TRUST * (n - pooled.get(path, 0)) for path, n in by_file.log_odds.items()}
    return by_file, Evidence({key: n + lifts[key[0]] for key, n in odds.items()}, symbols)


def _signals_from_leaders(
    test_scorer: Bm25Scorer, files: Mapping[str, float], symbols: Mapping[str, float]
) -> Signals[str]:
    """Signals for test files: how well their paths and words match the top files and symbols."""
    in_paths, names = defaultdict[str, float](float), defaultdict[str, float](float)
    for path, chance in files.items():
        for term in dict.fromkeys(terms_of(" ".join(module_parts(path)))):
            in_paths[term] += chance
    for name, chance in symbols.items():
        for part in name.split("."):
            for term in terms_of(part)[-1:]:
                names[term] += chance
    same_path = relative_to_best(test_scorer.scores(PATH, test_scorer.weigh(in_paths, PATH)), 0.5)
    return {
        "same path": same_path,
        "same name": same_subject_scores(files, same_path),
        "names leaders": relative_to_best(test_scorer.scores(BODY, test_scorer.weigh(names)), 0.2),
    }
