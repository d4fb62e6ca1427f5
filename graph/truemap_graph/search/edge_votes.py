"""Spreads relevance along call and use edges, from the best matches to the code they use."""

from collections import defaultdict
from collections.abc import Mapping

from truemap_graph.refs import Ref
from truemap_graph.search.bm25 import Bm25Scorer
from truemap_graph.search.evidence import PassageKey
from truemap_graph.search.terms import Passage

Votes = dict[tuple[Ref, Ref], float]
"""From one definition to another."""


def voters(
    shares: Mapping[PassageKey, float], passages: Mapping[PassageKey, Passage]
) -> dict[Ref, float]:
    weights: dict[Ref, float] = defaultdict(float)
    for key, share in shares.items():
        weights[Ref(key[0], passages[key].name)] += share
    return weights


def along_edges(
    scorer: Bm25Scorer, weights: Mapping[Ref, float], passages: Mapping[PassageKey, Passage]
) -> Votes:
    """Split each definition's weight among what it calls, uses or extends. The implementations of
    a method share as much again as it gets, unless none can be among the `passages`."""
    targets = defaultdict(list)
    for path in dict.fromkeys(ref.path for ref in weights if ref.path in scorer.files):
        names = (ref.name for ref in weights if ref.path == path)
        for name, target in scorer.corpus.uses(scorer.files[path].id, names):
            targets[Ref(path, name)].append(target)
    votes = _shared(weights, targets)
    namesakes = defaultdict(set)
    for (path, _), passage in passages.items():
        namesakes[passage.name.rpartition(".")[2]].add((path, passage.name))
    for (voter, target), vote in list(votes.items()):
        if namesakes[target.name.rpartition(".")[2]] <= {target}:
            continue
        ranked = [
            each for each in scorer.corpus.implementations(target) if each.path in scorer.files
        ]
        for each in ranked:
            votes.setdefault((voter, each), vote / len(ranked))
    return votes


def for_definitions(
    votes: Votes, passages: Mapping[PassageKey, Passage]
) -> dict[PassageKey, float]:
    """Sum the votes for each passage, without a definition's votes for itself."""
    totals: dict[Ref, float] = defaultdict(float)
    for (voter, target), vote in votes.items():
        if voter != target:
            totals[target] += vote
    return {
        key: total**0.5
        for key, passage in passages.items()
        if (total := totals.get(Ref(key[0], passage.name)))
    }


def for_files(votes: Votes) -> dict[str, float]:
    """Sum the votes for each file, without those from the same file."""
    totals: dict[str, float] = defaultdict(float)
    for (voter, target), vote in votes.items():
        if voter.path != target.path:
            totals[target.path] += vote
    return {path: total**0.5 for path, total in totals.items()}


def _shared(weights: Mapping[Ref, float], targets: Mapping[Ref, list[Ref]]) -> Votes:
    return {
        (voter, target): weights[voter] / len(used) ** 0.5
        for voter, used in targets.items()
        for target in used
    }
