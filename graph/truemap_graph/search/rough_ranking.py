"""Guesses which files a task concerns from their raw bytes, before any of them is indexed.

It is BM25 on counts of substrings. It only has to put the right files among the first hundred.
"""

import math
import string
from collections.abc import Callable, Iterable
from heapq import nlargest

from truemap_graph.search.bm25 import idf, length_norm
from truemap_graph.search.evidence import top_keys
from truemap_graph.search.task import read_task

_MOST_TERMS = 24
_SHORTEST_TERM = 3
_BYTES_READ = 300_000
_FILES_READ = 10_000
"""Of more files, those are read that have a word in their path, and then those nearest the root."""
_TITLE_WEIGHT = 3
_PATH_WEIGHT = 0.6
_SIZE_WEIGHT = 0.15
_LOWER_CASE = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())


def likely_files(
    text: str, paths: Iterable[str], read: Callable[[str], bytes], count: int
) -> list[str]:
    """The files that the text names, and then those with most of its words."""
    task = read_task(text)
    terms = [term for term in {**task.title, **task.prose} if len(term) >= _SHORTEST_TERM]
    terms = terms[:_MOST_TERMS]
    # The stem of `query` is `queri`, and that of `get_user` is `getus`.
    needles = [term.removesuffix("i").encode() for term in terms]
    named = tuple("/".join(("", *place.parts[-2:])) for place in task.places)

    def promise(path: str) -> tuple[bool, int, int]:
        name = path.lower().encode(errors="replace")
        return f"/{path}".endswith(named), sum(map(name.__contains__, needles)), -path.count("/")

    sizes, counts = {}, {}
    for path in nlargest(_FILES_READ, paths, key=promise):
        source = read(path)[:_BYTES_READ].translate(_LOWER_CASE, b"_")
        sizes[path], counts[path] = len(source), [source.count(each) for each in needles]
    average = sum(sizes.values()) / (len(sizes) or 1)
    weights = [
        idf(sum(bool(each[at]) for each in counts.values()), len(counts))
        * (_TITLE_WEIGHT if term in task.title else 1)
        for at, term in enumerate(terms)
    ]
    scores = {}
    for path, found in counts.items():
        norm, name = length_norm(sizes[path], average, 4), path.lower().encode(errors="replace")
        scores[path] = sum(
            weight * (n / (n + norm) + _PATH_WEIGHT * (needle in name))
            for weight, n, needle in zip(weights, found, needles, strict=True)
        )
    best = max(scores.values(), default=0) or 1
    return top_keys(
        {
            path: score / best + _SIZE_WEIGHT * math.log1p(sizes[path]) + f"/{path}".endswith(named)
            for path, score in scores.items()
        },
        count,
    )
