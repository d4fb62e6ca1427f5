"""Cuts the overview of a repository or folder to a budget."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from truemap_graph.documents.packet import (
    Omission,
    Packet,
    PacketDomain,
    PacketEdge,
    PacketFile,
    PacketNote,
    PacketSymbol,
    Query,
)
from truemap_graph.packets import text
from truemap_graph.packets.candidates import brief_note
from truemap_graph.packets.fitting import Piece, fit
from truemap_graph.packets.quoting import code_span, fenced, inline
from truemap_graph.packets.tokens import estimate_tokens
from truemap_graph.reports.wording import count, shorten

T = TypeVar("T")

_SECTIONS = {
    "warnings": "Warnings",
    "domains": "Main domains",
    "entry points": "Entry points",
    "routes": "Routes",
    "definitions": "Most used definitions",
    "examples": "Most used by tests and examples",
    "test commands": "How to test it",
    "notes": "Notes",
}
_SENTENCE_END = re.compile(r"(?<=[\w)\]`]{2})\. (?=[A-Z])")
_ROUTES_IN_BRIEF, _MOST_ROUTES_OF_A_FILE = 3, 12
_MOST_ROUTE_FILES = 12


class MainDomain(NamedTuple):
    domain: PacketDomain
    holders: int
    """How many of the other main domains hold it."""
    purpose: str
    names: Sequence[str]
    """Its most used definitions, shown where it states no purpose."""
    lines: int
    dependencies: Sequence[str]
    """The refs of other domains, most used first."""
    is_only_own_files: bool = False


class UsedDefinition(NamedTuple):
    symbol: PacketSymbol
    users: int
    """How many other files use it."""
    doc: str


class Overview(NamedTuple):
    """All that an overview could say. Each list is weightiest first."""

    name: str
    about: Sequence[tuple[str, str]]
    """Its purpose in the repository's own words, as labels and texts."""
    size: str
    pages: Sequence[str] = ()
    """The docs that a newcomer should read first."""
    users: Sequence[str] = ()
    """For a folder, the refs of the code outside that uses it."""
    domains: Sequence[MainDomain] = ()
    entry_points: Sequence[PacketFile] = ()
    routes: Sequence[Sequence[PacketEdge]] = ()
    """From handlers to their routes, grouped by the handlers' file."""
    most_used: Sequence[UsedDefinition] = ()
    most_tested: Sequence[UsedDefinition] = ()
    test_commands: Sequence[str] = ()
    notes: Sequence[PacketNote] = ()
    warnings: Sequence[str] = ()
    unlisted: Sequence[tuple[str, int]] = ()
    """For a section, how many more items exist than are given here."""


def cut_overview(query: Query, overview: Overview) -> Packet:
    """The packet's Markdown is never over the budget."""
    offers = list(_offers(overview))
    everything = Counter(dict(overview.unlisted)) + _tally(offers)
    everything["routes"] = sum(map(len, overview.routes))
    room = query.budget - estimate_tokens(text.omitted_text(_omissions(everything)))
    pieces = fit(offers, room)
    omitted = _omissions(everything - _tally(pieces))
    markdown = "".join(piece.text for piece in pieces) + text.omitted_text(omitted)

    def chosen(section: str, sort: type[T]) -> tuple[T, ...]:
        items = (each for piece in pieces for each in _items(piece) if _section(piece) == section)
        return tuple(each for each in items if isinstance(each, sort))

    domains = chosen("domains", MainDomain)
    used = (*chosen("definitions", UsedDefinition), *chosen("examples", UsedDefinition))
    dependencies = (
        PacketEdge(source=each.domain.ref, kind="depends", target=target)
        for each in domains
        for target in each.dependencies
    )
    return Packet(
        budget=query.budget,
        tokens=estimate_tokens(markdown),
        purpose="overview",
        domains=tuple(each.domain for each in domains),
        files=chosen("entry points", PacketFile),
        symbols=tuple(each.symbol for each in used),
        edges=(*dependencies, *chosen("routes", PacketEdge)),
        notes=chosen("notes", PacketNote),
        test_commands=chosen("test commands", str),
        omitted=omitted,
        warnings=chosen("warnings", str),
        markdown=markdown,
    )


def _offers(overview: Overview) -> Iterator[Piece]:
    """A little of every section comes first, then more of each, and longer forms last."""
    yield Piece((0,), "# Overview\n")
    yield Piece((0,), f"# Overview of {code_span(overview.name)}\n")
    yield from (
        _under("warnings", rank, f"- Warning: {inline(each)}\n", [each])
        for rank, each in enumerate(overview.warnings)
    )
    yield from _about(overview.about[:1], 160)
    for most in (1, 3, 6, 12):
        yield from _sections(overview, most, is_brief=True)
        if most == 1:
            yield Piece((0, 1), f"{inline(overview.size)}\n")
        if most == 3:
            yield from _about(overview.about, 400)
            yield Piece((0, 2), _listed("Used by", overview.users, "\n"))
            yield Piece((0, 3), _listed("Read", overview.pages, "\n"))
    for most in (3, 6, 12, 100):
        yield from _sections(overview, most, is_brief=False)


def _about(about: Sequence[tuple[str, str]], width: int) -> Iterator[Piece]:
    for rank, (label, said) in enumerate(about):
        yield Piece((0, 0, rank), inline(f"{label}: {shorten(said, width)}") + "\n")


def _listed(label: str, names: Sequence[str], ending: str = "") -> str:
    return f"{label} {', '.join(map(code_span, names))}.{ending}" if names else ""


def _first_sentence(prose: str, width: int) -> str:
    sentence = shorten(_SENTENCE_END.split(prose, maxsplit=1)[0].rstrip(".:"), width)
    return inline(sentence if sentence.endswith(("!", "?", "…")) else f"{sentence}.")


def _sections(overview: Overview, most: int, *, is_brief: bool) -> Iterator[Piece]:
    """The first few items of each section. Domains matter most, so they get twice as many."""
    in_tree_order = sorted(each.domain.ref.removeprefix("./") for each in overview.domains)
    weightier: tuple[Piece, ...] = ()
    for domain in overview.domains[: 2 * most]:
        place = in_tree_order.index(domain.domain.ref.removeprefix("./"))
        piece = _domain(domain, place, is_brief=is_brief)
        # A short line must not slip in where a weightier domain's did not fit.
        piece = piece._replace(needs=weightier or piece.needs)
        weightier = (piece,)
        yield piece
    if commands := overview.test_commands[:most]:
        yield _under("test commands", 0, fenced("\n".join(commands), "sh"), commands)
    for rank, file in enumerate(overview.entry_points[:most]):
        yield _under(
            "entry points", rank, f"- {code_span(file.path)}: {inline(file.why)}\n", [file]
        )
    for rank, routes in enumerate(overview.routes[: min(most, _MOST_ROUTE_FILES)]):
        shown = routes[: _ROUTES_IN_BRIEF if is_brief else _MOST_ROUTES_OF_A_FILE]
        names = ", ".join(code_span(each.target.removeprefix("route:")) for each in shown)
        more = f" and {len(routes) - len(shown)} more" if len(shown) < len(routes) else ""
        path = code_span(routes[0].source.partition("::")[0])
        yield _under("routes", rank, f"- {path}: {names}{more}\n", shown)
    for section, used in (("definitions", overview.most_used), ("examples", overview.most_tested)):
        for rank, each in enumerate(used[:most]):
            doc = f": {_first_sentence(each.doc, 100)}" if each.doc and not is_brief else ""
            line = f"- {code_span(each.symbol.ref)} ({count(each.users, 'file')}){doc}\n"
            yield _under(section, rank, line, [each])
    for rank, note in enumerate(overview.notes[:most]):
        note = brief_note(note)
        yield _under("notes", rank, text.note_text(note), [note])


def _domain(main: MainDomain, place: int, *, is_brief: bool) -> Piece:
    main = main._replace(dependencies=main.dependencies[: 2 if is_brief else 4])
    size = count(main.lines, "line") + " in its own files" * main.is_only_own_files
    purpose = main.purpose and _first_sentence(main.purpose, 70 if is_brief else 140)
    facts = filter(
        None, (purpose or _listed("Has", main.names), _listed("Uses", main.dependencies))
    )
    line = f"{'  ' * main.holders}- {code_span(main.domain.ref)} ({size}) {' '.join(facts)}"
    return _under("domains", place, f"{line.rstrip()}\n", [main])


def _under(section: str, rank: int, lines: str, items: Sequence[object]) -> Piece:
    heading = Piece((1 + list(_SECTIONS).index(section),), f"\n## {_SECTIONS[section]}\n")
    return Piece((*heading.place, rank), lines, list(items), (heading,))


def _section(piece: Piece) -> str:
    return ["", *_SECTIONS][piece.place[0]]


def _items(piece: Piece) -> list[object]:
    return piece.item if isinstance(piece.item, list) else []


def _tally(pieces: Sequence[Piece]) -> Counter[str]:
    tally = Counter[str]()
    for piece in {each.place: each for each in pieces}.values():
        section = _section(piece)
        tally["definitions" if section == "examples" else section] += len(_items(piece))
    return tally


def _omissions(counts: Counter[str]) -> tuple[Omission, ...]:
    return tuple(Omission(what=what, count=counts[what]) for what in _SECTIONS if counts[what])
