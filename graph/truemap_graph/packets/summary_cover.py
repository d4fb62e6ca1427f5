"""Covers the relevant files that a packet does not quote with folder and file summaries."""

from collections.abc import Callable, Collection, Iterator, Mapping

from truemap_graph.documents.summary import Summary
from truemap_graph.packets.summaries import can_stand_in
from truemap_graph.refs import folders_above


def cover_with_summaries(
    relevance: Mapping[str, float],
    opened: Collection[str],
    summary_of: Callable[[str], Summary],
) -> Iterator[Summary | str]:
    """Yield summaries that cover the relevant paths outside `opened`, most relevant first.

    `opened` are the files that the packet already shows. A subtree with none of them gets one
    summary, of the deepest folder or file that holds all its relevant paths. If that summary fails
    `can_stand_in`, its children are tried. If a file's summary fails, its path is yielded, and the
    packet must show the file itself.
    """
    open_paths = {"", *opened, *(folder for path in opened for folder in folders_above(path))}

    def visit(path: str, beneath: list[str]) -> Iterator[Summary | str]:
        groups: dict[str, list[str]] = {}
        for each in beneath:
            if each != path:
                end = each.find("/", len(path)) + 1
                groups.setdefault(each[:end] if end else each, []).append(each)
        if path not in open_paths and len(groups) != 1:
            if can_stand_in(summary := summary_of(path)):
                yield summary
                return
            if not groups:
                yield path
        for child in sorted(groups, key=lambda c: (-sum(map(relevance.__getitem__, groups[c])), c)):
            yield from visit(child, groups[child])

    return visit("", sorted(path for path in relevance if path not in open_paths))
