"""Keeps a C or C++ source file and its header together in a ranking.

A header has few of a task's words, and a long source file outweighs it, yet a change to one often
needs the other.
"""

from collections.abc import Mapping
from posixpath import basename, commonprefix, splitext

from truemap_graph.search.evidence import top_keys

_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_LOG_ODDS_BEHIND = 2


def with_counterpart(log_odds: Mapping[str, float]) -> dict[str, float]:
    """Raise the first file's header, or its source, to a little behind it."""
    raised = dict(log_odds)
    for leader in top_keys(log_odds, 1):
        stem, suffix = splitext(basename(leader))
        others = _HEADERS if suffix in _SOURCES else _SOURCES if suffix in _HEADERS else ()
        names = {stem + each for each in others}
        alike = {p: len(commonprefix([p, leader])) for p in log_odds if basename(p) in names}
        for path in top_keys(alike, 1):
            raised[path] = max(log_odds[path], log_odds[leader] - _LOG_ODDS_BEHIND)
    return raised
