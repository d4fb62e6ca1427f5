"""Scores the notes' texts against a query, from the index of the notes. It reads none of them."""

from collections import Counter
from collections.abc import Set

from truemap_graph.notes.lookup import Lookup, place_of_word
from truemap_graph.search.bm25 import idf, length_norm, sublinear_weights
from truemap_graph.search.task import counted_terms, within_limit


def ranked_notes(lookup: Lookup, query: str, among: Set[str]) -> list[str]:
    """Those of some notes that have a term of a query, in the order that `score_texts` gives."""
    lengths = lookup.rows("length").items()
    average = sum(length * len(among & set(ids)) for (length,), ids in lengths) / (len(among) or 1)
    scores = Counter[str]()
    for term, weight in sublinear_weights(counted_terms(within_limit(query))).items():
        rows = lookup.rows("term", place_of_word(term))
        holders = {row: among & set(ids) for row, ids in rows.items()}
        weight *= idf(sum(map(len, holders.values())), len(among))
        for (count, length), ids in holders.items():
            scores.update(
                dict.fromkeys(ids, weight * count / (count + length_norm(length, average)))
            )
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)
