"""BM25 scoring, over the files of a search index or over texts in memory."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from truemap_graph.search.corpus import Corpus, Postings
from truemap_graph.search.task import counted_terms, within_limit
from truemap_graph.search.terms import BODY, NAMES, Passage
from truemap_graph.search.tokenizer import term_text

SATURATION = 1.2
LENGTH_DISCOUNT = 0.75

Query = Mapping[str, float]
"""Terms with their weights."""


def score_texts(query: str, texts: Sequence[str]) -> list[float]:
    """The BM25 score of each of a few texts, such as notes. One that matches nothing gets 0."""
    in_terms = [term_text(text) for text in texts]
    document_frequency = Counter(term for text in in_terms for term in set(text.split()))
    terms = sublinear_weights(counted_terms(within_limit(query)))
    weights = {
        term: weight * idf(document_frequency[term], len(texts)) for term, weight in terms.items()
    }
    return text_scores(in_terms, weights)


def text_scores(texts: Sequence[str], query: Query) -> list[float]:
    """BM25 scores for tokenised texts. The query's weights must already include IDF."""
    lengths = [text.count(" ") for text in texts]
    average = sum(lengths) / (len(lengths) or 1)
    scores = []
    for text, length in zip(texts, lengths, strict=True):
        norm = length_norm(length, average)
        counts = Counter(filter(query.__contains__, text.split()))
        scores.append(sum(query[term] * count / (count + norm) for term, count in counts.items()))
    return scores


class Bm25Scorer:
    """Scores the files of some `FILE_GROUPS` with BM25.

    It caches postings, so it must not outlive a change to the corpus.
    """

    def __init__(self, corpus: Corpus, *names: str) -> None:
        self.corpus = corpus
        self.files = {file.path: file for name in names for file in corpus.files(name)}
        self._names = names
        self._paths = {file.id: path for path, file in self.files.items()}
        self._postings: dict[tuple[str, str], Postings] = {}
        self._frequencies: dict[tuple[str, str], int] = {}
        self._left_out: set[int] = set()

    def leave_out(self, paths: Iterable[str]) -> None:
        """Exclude files from the scores and the statistics. Call it before anything is scored."""
        self._left_out.update(self.files.pop(path).id for path in paths)

    def scores(
        self,
        field: str,
        query: Query,
        saturation: float = SATURATION,
        discount: float = LENGTH_DISCOUNT,
    ) -> dict[str, float]:
        """Each matching file's BM25 score in one field.

        The query's weights must already include IDF: see `weigh`. `saturation` and `discount` are
        BM25's k1 and b. Paths are not normalised by length.
        """
        files, discount = self.files.values(), discount if field in (BODY, NAMES) else 0
        lengths = [file.names_length if field == NAMES else file.length for file in files]
        base, slope = 1 - discount, discount * len(lengths) / (sum(lengths) or 1)
        norms = {f.id: saturation * (base + slope * n) for f, n in zip(files, lengths, strict=True)}
        sums = dict.fromkeys(norms, 0.0)
        for term, weight in query.items():
            for count, ids in self._postings_of(field, term):
                most = weight * count
                for each in ids:
                    sums[each] += most / (count + norms[each])
        return {self._paths[each]: score for each, score in sums.items() if score}

    def weigh(self, query: Query, field: str = BODY) -> dict[str, float]:
        """Multiply each weight of a query by its term's IDF."""
        return {term: weight * self.idf(term, field) for term, weight in query.items()}

    def idf(self, term: str, field: str = BODY) -> float:
        return idf(self.document_frequency(term, field), len(self.files))

    def document_frequency(self, term: str, field: str = BODY) -> int:
        """How many files have a term."""
        if (field, term) not in self._frequencies:
            self._frequencies[field, term] = sum(
                len(ids) for _, ids in self._postings_of(field, term)
            )
        return self._frequencies[field, term]

    def counts(self, term: str) -> dict[str, int]:
        """How often each file has a term."""
        return {self._paths[each]: n for n, ids in self._postings_of(BODY, term) for each in ids}

    def passages(self, path: str) -> list[Passage]:
        return self.corpus.passages(self.files[path].id)

    def _postings_of(self, field: str, term: str) -> Postings:
        if (field, term) not in self._postings:
            found = [e for name in self._names for e in self.corpus.postings(name, field, term)]
            if self._left_out:
                found = [(count, [*set(ids) - self._left_out]) for count, ids in found]
            self._postings[field, term] = found
        return self._postings[field, term]


def idf(document_frequency: int, total: int) -> float:
    """The inverse document frequency."""
    return math.log(1 + (total - document_frequency + 0.5) / (document_frequency + 0.5))


def sublinear_weights(counts: Mapping[str, int]) -> dict[str, float]:
    """Turn term counts into query weights with sublinear scaling: 1 + log(count)."""
    return {term: 1 + math.log(count) for term, count in counts.items()}


def length_norm(
    length: float, average: float, saturation: float = SATURATION, discount: float = LENGTH_DISCOUNT
) -> float:
    """BM25's length normalisation: the count at which a term earns half of its weight."""
    return saturation * (1 - discount + discount * length / (average or 1))
