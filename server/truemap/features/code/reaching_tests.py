"""Chooses the test files that most likely run a piece of code.

A file's score adds up evidence, as log-odds that it runs the code. The weights were tuned on the
coverage of real projects: see benchmarks/reach/.
"""

import math
import re
from posixpath import basename

from truemap.features.code.run_chances import LEAST_CHANCE, BackwardWalk, Reach
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.languages.go.standard_interfaces import STANDARD_INTERFACES
from truemap_analyzers.layout.file_kinds import holds_tests
from truemap_graph.documents.impact import ReachingTest
from truemap_graph.refs import Ref
from truemap_graph.search.tokenizer import terms_of

_PRIOR = -1.4
_PER_CHANCE = 3.3
_PER_LOG_OF_TESTS = 0.15
_DIRECT = 1.1
_FALLBACK = -0.8
_NAMED_AFTER_IT = 1.0
_ANOTHER_IS_NAMED_AFTER_IT = -0.5
_LIKELY = 1.3
"""Nearly four to one. Below this, a file is listed only if it is the best."""

_MADE_UNSEEN = 0.5
"""The chance that a test has a type which no code names, as when a framework makes it."""
_MOST_RECEIVER_TYPES = 2
_MOST_SEARCHED_FILES = 40
_TEST_AFFIX = re.compile(r"^[Tt]ests?_?|[_.]?(?:[Tt]ests?|[Ss]pec)$")
_EMPTY_WORDS = {"test", "get", "set", "is", "to", "from"}
_CALLED_BY_GO_LIBRARIES = {name for methods in STANDARD_INTERFACES.values() for name in methods}
_REPR = re.compile(r"repr(?:__)?\(|!r}")


def reaching_tests(snapshot: Snapshot, ref: Ref) -> list[ReachingTest]:
    """The test files that likely run a ref, best first. If none is likely, the best one.

    Where no calls lead to a member, tests that use its type stand in, and are marked `fallback`.
    """
    return snapshot.index.memo(("reaching tests", ref), lambda: _choose(snapshot, ref))


def _choose(snapshot: Snapshot, ref: Ref) -> list[ReachingTest]:
    walk = BackwardWalk(snapshot)
    by_file: dict[str, list[Reach]] = {}
    for reach in _with_receivers(walk, walk.tests_of(ref)):
        by_file.setdefault(reach.source.path, []).append(reach)
    by_name = _name_scores(ref, list(by_file))
    scores = {path: _score(reaches) + by_name[path] for path, reaches in by_file.items()}
    ranked = sorted(scores, key=lambda path: (-scores[path], path))
    found: list[ReachingTest] = []
    for place, path in enumerate(ranked):
        if scores[path] < _LIKELY and (found or place >= _MOST_SEARCHED_FILES):
            break
        test = _described(walk, path, by_file[path])
        if test.inline and not test.tests:
            continue
        if not test.fallback or (not found and _may_be_called_unseen(snapshot, ref, test)):
            found.append(test)
    return found


def _with_receivers(walk: BackwardWalk, reaches: list[Reach]) -> list[Reach]:
    """A call through an interface runs an implementation only in tests that make its type."""
    needed = [*dict.fromkeys(each.needs for each in reaches if each.needs)][:_MOST_RECEIVER_TYPES]
    chances_of_making = {
        type_: {e.source.path: e.chance for e in walk.tests_of(type_, only_plain_calls=True)[::-1]}
        for type_ in needed
        if walk.is_used(type_)
    }

    def adjusted(reach: Reach) -> Reach:
        if reach.needs is None:
            return reach
        by_file = chances_of_making.get(reach.needs)
        share = _MADE_UNSEEN if by_file is None else by_file.get(reach.source.path, 0)
        return reach._replace(chance=reach.chance * share)

    possible = (each for each in map(adjusted, reaches) if each.chance >= LEAST_CHANCE)
    return sorted(possible, key=lambda each: -each.chance)


def _score(reaches: list[Reach]) -> float:
    best = reaches[0]
    return (
        _PRIOR
        + _PER_CHANCE * best.chance
        + _PER_LOG_OF_TESTS * math.log1p(sum(each.chance for each in reaches))
        + _DIRECT * (best.steps == 1 and best.chance > 0.5 and not best.needs)
        + _FALLBACK * bool(best.only_uses)
    )


def _name_scores(ref: Ref, paths: list[str]) -> dict[str, float]:
    """A test file may be named after a function, its type or its file. The narrowest counts most:
    `test_redirects.py` comes before `test_client.py` for `Client.follow_redirect`."""
    owner, _, leaf = ref.name.rpartition(".")
    type_name, file_name = _squeezed(owner.partition(".")[0]), _squeezed(_stem(ref.path))
    own_words = _words(leaf) - _words(owner) - _words(_stem(ref.path))

    def narrowness(path: str) -> int:
        subject = _TEST_AFFIX.sub("", _stem(path))
        if own_words & _words(subject):
            return 3
        if type_name and _squeezed(subject) == type_name:
            return 2
        return int(_squeezed(subject) == file_name or bool(_words(subject) & _words(owner)))

    ranks = {path: narrowness(path) for path in paths}
    narrowest = max(ranks.values(), default=0)
    others = _ANOTHER_IS_NAMED_AFTER_IT if narrowest > 1 else 0
    return {path: _NAMED_AFTER_IT if 0 < ranks[path] == narrowest else others for path in paths}


def _described(walk: BackwardWalk, path: str, reaches: list[Reach]) -> ReachingTest:
    """Calls, however unlikely, say more of single tests than the use of a type does."""
    reaches = [each for each in reaches if not each.only_uses] or reaches
    is_inline = not holds_tests(path)
    sources = [each.source for each in reaches if each.source.name]
    named = list(filter(walk.test_code.looks_like_a_test, sources)) or (
        [] if is_inline else sources
    )
    return ReachingTest(
        path=path,
        tests=tuple(each.name for each in named),
        distance=reaches[0].steps,
        inline=is_inline,
        fallback=str(reaches[0].only_uses or ""),
    )


def _may_be_called_unseen(snapshot: Snapshot, ref: Ref, test: ReachingTest) -> bool:
    """Whether the tests of a type may run a member, though no edge says so.

    Nearly all of Go's calls have edges, but for those from libraries.
    `__repr__` runs only on request.
    """
    owner, _, leaf = ref.name.rpartition(".")
    if ref.path.endswith(".go") and owner and leaf not in _CALLED_BY_GO_LIBRARIES:
        return f".{leaf}(" in (snapshot.files.text(test.path) or "")
    return leaf != "__repr__" or bool(_REPR.search(snapshot.files.text(test.path) or ""))


def _stem(path: str) -> str:
    return basename(path).rpartition(".")[0]


def _words(name: str) -> set[str]:
    return set(terms_of(name.replace("_", " "))) - _EMPTY_WORDS


def _squeezed(name: str) -> str:
    """The same for `QueryParam` and `query_params`."""
    return re.sub(r"[\W_]", "", name.lower()).rstrip("s")
