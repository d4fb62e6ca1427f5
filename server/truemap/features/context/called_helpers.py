"""Finds the small functions that a reader of some quoted code would look up next."""

from collections.abc import Callable, Mapping, Sequence

from truemap.features.code.outlines import Outline
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_graph.documents.packet import Excerpt
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import GraphIndex

_MOST_LINES = 15
_MOST_CALLERS = 4
"""A function with more callers is a general utility, which says little about one task."""


def called_helpers(
    index: GraphIndex, outline: Callable[[str], Outline], quoted: Mapping[Ref, Sequence[Excerpt]]
) -> dict[Ref, Ref]:
    """Each small function that the quoted lines call, with its caller.

    They are in the order of the callers, and then of the calls. General utilities come last, and
    only those from the caller's own file.
    """
    helpers: dict[Ref, Ref] = {}
    utilities: dict[Ref, Ref] = {}
    for caller, excerpts in quoted.items():
        for edge in sorted(index.edges_from(caller, ["calls"]), key=lambda edge: edge.line):
            target = edge.target
            if (
                any(each.line <= edge.line <= each.end_line for each in excerpts)
                and not any(each.contains(target) for each in quoted)
                and file_kind(target.path) == file_kind(caller.path)
                and _is_small_function(outline(target.path), target.name)
            ):
                if _count_callers(index, target) <= _MOST_CALLERS:
                    helpers.setdefault(target, caller)
                elif target.path == caller.path:
                    utilities.setdefault(target, caller)
    return helpers | utilities


def _count_callers(index: GraphIndex, ref: Ref) -> int:
    return sum(file_kind(each.path) == file_kind(ref.path) for each in index.sources_into(ref))


def _is_small_function(outline: Outline, name: str) -> bool:
    definitions = outline.named(name)
    lines = sum(each.end_line - each.line + 1 for each in definitions)
    is_function = all(each.kind in ("function", "method") for each in definitions)
    return is_function and 0 < lines <= _MOST_LINES
