"""Chooses which of the gathered material goes into a packet, and at what length."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from truemap_graph.documents.packet import (
    Omission,
    Packet,
    PacketDomain,
    PacketEdge,
    PacketFile,
    PacketNote,
    PacketPage,
    PacketSymbol,
    PacketTest,
    Query,
)
from truemap_graph.documents.passages import DocPassage
from truemap_graph.documents.summary import Summary
from truemap_graph.errors import TruemapError
from truemap_graph.packets import text
from truemap_graph.packets.candidates import Candidates, Commands
from truemap_graph.packets.fitting import fit
from truemap_graph.packets.material import Material, ReviewedNote
from truemap_graph.packets.tokens import estimate_tokens

SMALLEST_BUDGET = 200

T = TypeVar("T")

_SORTS: dict[type, str] = {
    str: "warnings",
    ReviewedNote: "reviews",
    PacketNote: "notes",
    PacketFile: "files",
    PacketSymbol: "symbols",
    PacketEdge: "edges",
    PacketTest: "tests",
    DocPassage: "passages",
    PacketPage: "docs",
    Summary: "summaries",
}


def check_budget(budget: int) -> None:
    if budget < SMALLEST_BUDGET:
        raise TruemapError(f"no packet fits in {budget} tokens; give at least {SMALLEST_BUDGET}")


def cut(query: Query, material: Material) -> Packet:
    """The packet for a query. Its Markdown is never over the budget."""
    check_budget(query.budget)
    candidates = Candidates(query, material)
    everything = Counter(material.unlisted) + _tally(_candidate_items(material))
    longest_ending = text.omitted_text(_omissions(everything))
    room = query.budget - estimate_tokens(longest_ending)
    if whole := candidates.focus_that_fits(room):
        candidates = Candidates(query, material, whole)
    pieces = fit(candidates.in_order(), room)
    omitted = _omissions(everything - _tally(piece.item for piece in pieces))
    markdown = "".join(piece.text for piece in pieces) + text.omitted_text(omitted)

    def chosen(sort: type[T]) -> tuple[T, ...]:
        return tuple(piece.item for piece in pieces if isinstance(piece.item, sort))

    files, notes, reviewed = chosen(PacketFile), chosen(PacketNote), chosen(ReviewedNote)
    paths, firsts = {file.path for file in files}, dict[PacketDomain | None, str]()
    for file in material.files:
        firsts.setdefault(file.domain, file.path)
    ranks = {symbol.ref: rank for rank, symbol in enumerate(material.symbols)}
    doubts = (
        f"Note {n.id} is {'in doubt' if n.advisory else n.freshness}: {n.warning}."
        for n in notes
        if n.warning
    )
    cautions = (f"Note {n.id}: {n.warning}." for _, n in reviewed if n)
    return Packet(
        budget=query.budget,
        tokens=estimate_tokens(markdown),
        purpose=query.purpose,
        domains=tuple(domain for domain, file in firsts.items() if domain and file in paths),
        files=files,
        symbols=tuple(sorted(chosen(PacketSymbol), key=lambda symbol: ranks[symbol.ref])),
        edges=chosen(PacketEdge),
        notes=(*(each.note for each in reviewed if each.note), *notes),
        reviews=tuple(each.review for each in reviewed),
        tests=chosen(PacketTest),
        test_commands=tuple(line for each in chosen(Commands) for line in each.lines),
        docs=chosen(PacketPage),
        passages=chosen(DocPassage),
        summaries=chosen(Summary),
        omitted=omitted,
        warnings=(*chosen(str), *cautions, *doubts),
        markdown=markdown,
    )


def _candidate_items(material: Material) -> Iterator[object]:
    yield from (*material.warnings, *material.reviewed)
    yield from (*material.notes, *material.nearby_notes, *material.instructions)
    yield from (*material.files, *material.symbols, *material.edges, *material.tests)
    yield from (*material.passages, *material.docs, *material.summaries)


def _tally(items: Iterable[object]) -> Counter[str]:
    return Counter(_SORTS[type(item)] for item in items if type(item) in _SORTS)


def _omissions(counts: Counter[str]) -> tuple[Omission, ...]:
    order = dict.fromkeys([*_SORTS.values(), *counts])
    return tuple(Omission(what=what, count=counts[what]) for what in order if counts[what])
