"""An inverted index of past commits: the terms of their messages, and the files they edited."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from struct import pack, unpack
from typing import NamedTuple

_SWEEPING = 30
"""The message of a commit that edits more files than this says little about any one of them."""
_SHORT_ID = 10


class PastCommit(NamedTuple):
    id: str
    terms: str
    """Those of its message, each once, with spaces between."""
    paths: Sequence[str]
    """As the files are named now."""


class History(NamedTuple):
    """Commits are numbered from the newest. It is plain data, and quick to unpack."""

    ids: Sequence[str] = ()
    """By commit, abbreviated."""
    lengths: Sequence[int] = ()
    """By commit: how many terms its message has."""
    sizes: Sequence[int] = ()
    """By commit: how many files it edited."""
    by_term: Mapping[str, bytes] = {}
    by_path: Mapping[str, bytes] = {}

    def with_term(self, term: str) -> Sequence[int]:
        return _numbers(self.by_term.get(term, b""))

    def of_file(self, path: str) -> Sequence[int]:
        return _numbers(self.by_path.get(path, b""))


NO_HISTORY = History()


def index_commits(commits: Iterable[PastCommit]) -> History:
    """Index at most 65,536 commits, which come newest first."""
    from truemap_graph.search.stop_words import STOP_TERMS

    ids, lengths, sizes = list[str](), list[int](), list[int]()
    by_term, by_path = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    telling = (each for each in commits if each.terms and 0 < len(each.paths) <= _SWEEPING)
    for number, commit in enumerate(telling):
        terms = [term for term in commit.terms.split() if term not in STOP_TERMS]
        ids.append(commit.id[:_SHORT_ID])
        lengths.append(len(terms))
        sizes.append(len(commit.paths))
        for term in terms:
            by_term[term].append(number)
        for path in dict.fromkeys(commit.paths):
            by_path[path].append(number)
    return History(
        ids,
        lengths,
        sizes,
        {term: _packed(numbers) for term, numbers in by_term.items()},
        {path: _packed(numbers) for path, numbers in by_path.items()},
    )


def _packed(numbers: Sequence[int]) -> bytes:
    return pack(f"<{len(numbers)}H", *numbers)


def _numbers(packed: bytes) -> Sequence[int]:
    return unpack(f"<{len(packed) // 2}H", packed)
