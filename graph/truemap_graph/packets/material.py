"""The candidates for a packet, before they are cut to the budget. Each list is best first."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from truemap_graph.documents.packet import (
    Excerpt,
    PacketEdge,
    PacketFile,
    PacketNote,
    PacketPage,
    PacketSymbol,
    PacketTest,
)
from truemap_graph.documents.passages import DocPassage
from truemap_graph.documents.summary import Summary
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.packets.excerpts import Quotable


class ReviewedNote(NamedTuple):
    """A note that the change under review has itself reviewed."""

    review: VouchedNote
    note: PacketNote | None
    """None once it is retired."""


class Material(NamedTuple):
    """The candidates for a packet. Items have no excerpts yet, and diffs are not shortened."""

    files: Sequence[PacketFile] = ()
    symbols: Sequence[PacketSymbol] = ()
    """Each lies in one of `files`."""
    notes: Sequence[PacketNote] = ()
    """Those that govern the leading items or match the task."""
    nearby_notes: Sequence[PacketNote] = ()
    instructions: Sequence[PacketNote] = ()
    """From the team's files of instructions for coding agents, narrowest first."""
    reviewed: Sequence[ReviewedNote] = ()
    """These are in neither `notes` nor `nearby_notes`."""
    edges: Sequence[PacketEdge] = ()
    tests: Sequence[PacketTest] = ()
    commands: Mapping[int, Sequence[str]] = MappingProxyType({})
    """For each number N, the commands that run the first N tests."""
    docs: Sequence[PacketPage] = ()
    passages: Sequence[DocPassage] = ()
    summaries: Sequence[Summary] = ()
    quotables: Mapping[str, Quotable] = MappingProxyType({})
    """By the ref of a symbol or page, or the path of a test or of a file with no symbols."""
    in_focus: Mapping[str, Sequence[Excerpt]] = MappingProxyType({})
    """By the ref of each symbol in focus, all of its lines."""
    chances: Mapping[str, float] = MappingProxyType({})
    """By the ref of a file, symbol, page or summary, how likely it is to be wanted, from 0 to 1.
    What has no entry is wanted for certain, such as the focus or a change under review."""
    helpers: Sequence[str] = ()
    """The refs of the small symbols that the leading ones call. They are quoted whole."""
    warnings: Sequence[str] = ()
    unlisted: Mapping[str, int] = MappingProxyType({})
    """For each sort of item, how many more exist that are not candidates."""
