"""Finds the files that repeat several others, as an amalgamated header or a built bundle does.

Such a file matches every task at least as well as the source that it was made from, which is where
the change belongs.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from truemap_graph.search.evidence import Evidence, PassageKey, top_keys
from truemap_graph.search.terms import Passage

_LARGEST_FILES_TRIED = 6
_LEAST_SHARE = 0.6
"""A bundle repeats at least this much of the text of an original's definitions."""
_MOST_GROWTH = 1.4
"""A build may change the length of a definition by this factor, as by removing its types."""
_SHORTEST_ORIGINAL = 200
_LOG_ODDS_BEHIND = 1


class Bundle(NamedTuple):
    originals: list[str]
    copied_names: set[str]
    """Without their classes or namespaces."""


def behind_originals(
    files: Evidence[str],
    symbols: Evidence[PassageKey],
    passages: Mapping[PassageKey, Passage],
    wanted: Collection[str],
) -> tuple[Evidence[str], Evidence[PassageKey]]:
    """Put each bundle behind the best of its originals, and drop the definitions that it repeats.

    It stays in the list, as it may have to be built again. One that is `wanted` keeps its place.
    """
    of_files, of_symbols = dict(files.log_odds), symbols.log_odds
    for path, bundle in _find_bundles(passages).items():
        if path not in wanted:
            ceiling = max(files.log_odds[each] for each in bundle.originals) - _LOG_ODDS_BEHIND
            fall = max(0, of_files[path] - ceiling)
            of_files[path] -= fall
            of_symbols = {
                key: odds - fall * (key[0] == path)
                for key, odds in of_symbols.items()
                if key[0] != path or _bare_name(passages[key]) not in bundle.copied_names
            }
    return Evidence(of_files, files.signals), Evidence(of_symbols, symbols.signals)


def _find_bundles(passages: Mapping[PassageKey, Passage]) -> dict[str, Bundle]:
    """The files that repeat two or more of the others, each in a different part of itself.

    A definition is repeated if it has the same name and about the same length. So a header that
    only declares other files' functions is no bundle, and neither is another version of one file.
    """
    lengths: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for (path, _), passage in passages.items():
        if passage.name:
            lengths[path][_bare_name(passage)] += len(passage.text)
    sizes = {path: sum(by_name.values()) for path, by_name in lengths.items()}
    largest_first, bundles = top_keys(sizes, len(sizes)), dict[str, Bundle]()
    for at, path in enumerate(largest_first[:_LARGEST_FILES_TRIED]):
        own, bundle, parts = lengths[path], Bundle([], set()), 0
        for other in largest_first[at + 1 :]:
            theirs, least = lengths[other], _LEAST_SHARE * sizes[other]
            alike = {name for name in own.keys() & theirs if _is_alike(own[name], theirs[name])}
            if sizes[other] >= _SHORTEST_ORIGINAL and sum(map(theirs.__getitem__, alike)) >= least:
                parts += sum(map(theirs.__getitem__, alike - bundle.copied_names)) >= least
                bundle.originals.append(other)
                bundle.copied_names.update(theirs)
        if parts > 1:
            bundles[path] = bundle
    return bundles


def _bare_name(passage: Passage) -> str:
    return passage.name.rpartition(".")[2]


def _is_alike(length: int, other: int) -> bool:
    return length <= _MOST_GROWTH * other and other <= _MOST_GROWTH * length
