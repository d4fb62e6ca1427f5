"""Lists the pieces that a packet could hold, in the order in which they get room."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from truemap_graph.documents.packet import (
    PacketEdge,
    PacketNote,
    PacketSymbol,
    Query,
)
from truemap_graph.packets import instructions, text
from truemap_graph.packets.allowance import Allowance
from truemap_graph.packets.fitting import Piece, fit
from truemap_graph.packets.material import Material, ReviewedNote
from truemap_graph.packets.options import DEFAULT_BUDGET
from truemap_graph.packets.quoting import fenced, inline
from truemap_graph.reports.reviews import first_lines
from truemap_graph.reports.wording import shorten

_SHORT, _MEDIUM, _LONG, _WHOLE = 8, 24, 64, 400
"""The lengths of excerpts, in lines."""
_SIGNATURE = 1
_LONGER = (_MEDIUM, _LONG, 96, 128, 192, 256, _WHOLE, 600, 900)
_BRIEF_NOTE = 300
_LEADING_SYMBOLS = 2
_TITLES = {"code": "Context", "review": "Context for review", "test": "Context for tests"}
_REVIEWED = "Reviewed in this change"
_PASSAGES = "Docs that name the changed code"
_INSTRUCTIONS = "Instructions for agents, not reviewed"
_SECTIONS = (
    "Warnings",
    _REVIEWED,
    "Notes",
    "Open questions",
    _INSTRUCTIONS,
    "Code",
    "Edges",
    "Tests",
    _PASSAGES,
    "Docs",
    "Nearby",
)


class Commands(NamedTuple):
    lines: Sequence[str]


class Candidates:
    """Lists the pieces that a packet could hold, in priority order.

    Names come first, then notes, then longer and longer excerpts of code. No item is offered more
    room than its `Allowance`.
    """

    def __init__(self, query: Query, material: Material, whole: Sequence[int] = ()) -> None:
        """`whole` has the ranks of the symbols to quote whole, in place of any excerpt."""
        self._query = query
        self._whole = whole
        self._material = material
        best = material.symbols[0].ref if material.symbols else ""
        self._allowance = Allowance(material.chances, query.budget, best)
        self._sections = list(_SECTIONS)
        if query.purpose == "test":
            self._sections.insert(1, self._sections.pop(self._sections.index("Tests")))
        self._file_ranks = {file.path: rank for rank, file in enumerate(material.files)}
        self._symbol_ranks = {each.ref: rank for rank, each in enumerate(material.symbols)}
        self._in_focus = [
            self._symbol_ranks[r] for r in material.in_focus if r in self._symbol_ranks
        ]
        self._firsts = self._first_symbols()[:5]
        self._notes = [*material.notes, *material.nearby_notes]
        # The same form of an item is needed by many offers.
        self._file_piece, self._symbol_piece = cache(self._render_file), cache(self._render_symbol)

    def focus_that_fits(self, room: int) -> list[int]:
        """The ranks of the symbols in focus that can be quoted whole, after the essentials."""
        essentials, fitting = list(self._essentials()), list[int]()
        for rank in self._in_focus:
            offers = list(map(self._whole_symbol, [*fitting, rank]))
            if not self._is_inside(rank, fitting):
                fitted = fit([*essentials, *offers], room)
                fitting += [rank] * (offers[-1] in fitted)
        return fitting

    def in_order(self) -> Iterator[Piece]:
        material, testing = self._material, self._query.purpose == "test"
        files = self._worth_naming([each.path for each in material.files], always=5)
        symbols = self._worth_naming([each.ref for each in material.symbols], always=10)
        docs = self._worth_naming([each.ref for each in material.docs])
        summaries = self._worth_naming([each.ref for each in material.summaries])
        edges = [rank for rank, edge in enumerate(material.edges) if self._is_worth_showing(edge)]
        tests, reviewed, passages = (
            range(len(each)) for each in (material.tests, material.reviewed, material.passages)
        )
        notes, nearby = range(len(material.notes)), range(len(material.notes), len(self._notes))
        rules, budget = material.instructions, self._query.budget
        rule_lines = instructions.leading_lines(rules, budget)
        firsts = self._firsts
        runners_up = sorted({*symbols[1:3], *firsts[:3]} - {0})
        others = [rank for rank in sorted({*symbols, *firsts}) if rank and rank not in runners_up]
        helpers = [self._symbol_ranks[ref] for ref in material.helpers]
        title = f"# {_TITLES[self._query.purpose]}"

        yield Piece((0,), f"{title}\n")
        if self._whole:
            yield from self._essentials()
        yield from self._tests(tests[:1] if testing else ())
        yield from _each(self._file, files[:1])
        yield from _each(self._symbol, symbols[:1])
        yield from _each(self._warning, range(len(material.warnings)))
        yield from _each(self._reviewed, reviewed[:10])
        yield from _each(self._note, notes[:3])
        yield from self._tests(tests[: 3 if testing else 1])
        yield from _each(self._symbol, runners_up)
        yield from _each(self._file, files[1:3])
        yield from _each(self._note, notes[3:6])
        yield from _each(self._symbol, symbols[:1], _SHORT)
        yield from _each(self._symbol, [r for r in firsts[3:] if r] + symbols[3:10])
        yield from _each(self._file, files[3:5])
        yield from self._tests(tests[:5], start=3 if testing else 1)
        yield from _each(self._test, tests[:1] if testing else (), _MEDIUM)
        yield from _each(self._file, files[:3], _SHORT)
        yield from _each(self._symbol, runners_up, _SHORT)
        yield from _each(self._reviewed, reviewed[10:])
        yield from _each(self._reviewed, reviewed[:5], _MEDIUM)
        yield from _each(self._note, notes[6:])
        yield from _each(self._symbol, symbols[:1], _MEDIUM)
        yield from map(self._instruction, rule_lines)
        yield from _each(self._passage, passages[:5])
        yield from _each(self._file, files[3:5], _SHORT)
        yield from _each(self._symbol, [rank for rank in firsts[3:] if rank > 2], _SHORT)
        yield from _each(self._note, notes, True)
        yield from _each(self._test, tests[1:3] if testing else (), _MEDIUM)
        if task := shorten(self._query.task.strip().partition("\n")[0], 100):
            yield Piece((0,), f"{title}: {inline(task)}\n")
        yield from _each(self._edge, edges[:5])
        yield from _each(self._page, docs[:2])
        yield from _each(self._symbol, symbols[1:3], _MEDIUM)
        yield from _each(self._symbol, symbols[:1], _LONG)
        yield from _each(self._symbol, helpers, _MEDIUM)
        yield from _each(self._symbol, others[:7], _SHORT)
        yield from map(self._instruction, instructions.excerpts(rules, budget))
        yield from _each(self._reviewed, reviewed[5:], _MEDIUM)
        yield from _each(self._reviewed, reviewed, _LONG)
        yield from _each(self._note, nearby[:5])
        yield from _each(self._summary, summaries[:3])
        yield from _each(self._file, files[:3], _MEDIUM)
        yield from _each(self._symbol, symbols[3:5], _MEDIUM)
        yield from _each(self._symbol, symbols[1:2], _LONG)
        yield from _each(self._file, files[5:])
        yield from _each(self._symbol, symbols[10:])
        yield from _each(self._passage, passages[5:])
        yield from self._tests(tests, start=5)
        yield from _each(self._note, nearby[5:])
        yield from _each(self._edge, edges[5:])
        yield from _each(self._summary, summaries[3:])
        yield from _each(self._page, docs[2:])
        yield from _each(self._symbol, others[7:], _SHORT)
        if budget > DEFAULT_BUDGET:
            yield from _each(self._note, nearby, True)
            yield from _each(self._page, docs[:2], _MEDIUM)
            yield from _each(self._test, tests[:3], _LONG if testing else _MEDIUM)
        for lines in _LONGER:
            yield from _each(self._symbol, symbols, lines)
            yield from _each(self._file, files, min(lines, _LONG))
        # These get only what the code leaves over.
        yield from map(self._instruction, map(instructions.as_line, rules[len(rule_lines) :]))
        yield from map(self._instruction, filter(instructions.is_narrow, rules))

    def _essentials(self) -> Iterator[Piece]:
        """What even a whole definition may not crowd out."""
        yield Piece((0,), f"# {_TITLES[self._query.purpose]}\n")
        yield from _each(self._symbol, self._in_focus)
        yield from _each(self._warning, range(len(self._material.warnings)))
        yield from _each(self._note, range(len(self._material.notes))[:3])

    def _is_inside(self, rank: int, others: Iterable[int]) -> bool:
        """Whether the whole text of one of some other symbols holds a symbol."""
        symbols, symbol = self._material.symbols, self._material.symbols[rank]
        return any(
            each.line <= symbol.line and symbol.end_line <= each.end_line
            for other in others
            if other != rank and symbols[other].path == symbol.path
            for each in self._material.in_focus[symbols[other].ref]
        )

    def _first_symbols(self) -> list[int]:
        """The rank of each file's best symbol, in the order of the files."""
        ranks = {each.path: rank for rank, each in reversed([*enumerate(self._material.symbols)])}
        return [ranks[file.path] for file in self._material.files if file.path in ranks]

    def _worth_naming(self, refs: Sequence[str], always: int = 0) -> list[int]:
        """The ranks of the first `always` items, and of the later ones that earn a line."""
        earned = map(self._allowance.is_worth_naming, refs)
        return [rank for rank, is_earned in enumerate(earned) if rank < always or is_earned]

    def _is_worth_showing(self, edge: PacketEdge) -> bool:
        """Whether an edge leads to likely code, or from it to a resource or to quoted code."""
        source, target, allowance = edge.source, edge.target, self._allowance
        if target in self._symbol_ranks and allowance.is_likely(target):
            return True
        # A helper's own line names its caller.
        is_shown = allowance.lines(target) and target not in self._material.helpers
        return source in self._symbol_ranks and allowance.is_likely(source) and bool(is_shown)

    def _warning(self, rank: int) -> Piece:
        warning = self._material.warnings[rank]
        return self._under("Warnings", (0, rank), f"- Warning: {inline(warning)}\n", warning)

    def _note(self, rank: int, whole: bool = False) -> Piece:
        note = self._notes[rank] if whole else brief_note(self._notes[rank])
        section = "Open questions" if note.kind == "work" else "Notes"
        section = "Warnings" if note.warning else section
        return self._under(section, (1, rank), text.note_text(note), note)

    def _instruction(self, note: PacketNote) -> Piece:
        rank = [each.id for each in self._material.instructions].index(note.id)
        return self._under(_INSTRUCTIONS, (rank,), instructions.instruction_text(note), note)

    def _reviewed(self, rank: int, lines: int = 0) -> Piece:
        """Without `lines` of its diff, a review is also cut to its first sentences."""
        review, note = self._material.reviewed[rank]
        fields: dict[str, Any] = {"diff": first_lines(review.diff, lines) if lines else ""}
        if not lines and review.diff:
            fields.update(text=shorten(review.text, _BRIEF_NOTE), details=review.details[:2])
        item = ReviewedNote(review.model_copy(update=fields), note and brief_note(note))
        return self._under(_REVIEWED, (rank,), text.reviewed_text(item), item)

    def _file(self, rank: int, lines: int = 0) -> Piece:
        path = self._material.files[rank].path
        lines = min(lines, self._allowance.lines(path))
        return self._file_piece(rank, lines)._replace(detail=lines)

    def _render_file(self, rank: int, lines: int) -> Piece:
        file = self._material.files[rank]
        if not (lines and self._allowance.is_likely(file.path)):
            file = file.model_copy(update={"purpose": ""})
        file = file.model_copy(update=self._quotation(file.path, file.diff, lines))
        is_first = all(each.domain != file.domain for each in self._material.files[:rank])
        return self._under("Code", (rank,), text.file_text(file, with_domain=is_first), file)

    def _symbol(self, rank: int, lines: int = 0) -> Piece:
        """A symbol with up to some lines. A leading file's best one has at least its signature."""
        ref = self._material.symbols[rank].ref
        allowed = _MEDIUM if ref in self._material.helpers else self._allowance.lines(ref)
        least = _SIGNATURE if rank in self._firsts else 0
        lines = min(lines, max(allowed, least))
        return self._symbol_piece(rank, lines)._replace(detail=lines)

    def _render_symbol(self, rank: int, lines: int) -> Piece:
        symbol = self._material.symbols[rank]
        if self._is_inside(rank, self._whole) and not symbol.diff:
            return self._listed_symbol(rank, symbol)
        if rank in self._whole:
            return self._whole_symbol(rank)
        # No one reads a large class through, and a list of its members runs on for pages.
        is_vast = symbol.kind == "class" and symbol.end_line - symbol.line > _WHOLE
        is_vast = is_vast and not symbol.why
        quotation = self._quotation(
            symbol.ref, symbol.diff, min(lines, _SHORT) if is_vast else lines
        )
        is_leading = rank < _LEADING_SYMBOLS and not is_vast
        is_leading = is_leading and self._allowance.is_likely(symbol.ref)
        whole = self._quotation(symbol.ref, symbol.diff, 10**9) if is_leading else None
        symbol = symbol.model_copy(
            update={**quotation, "read_in_full": whole not in (None, quotation)}
        )
        return self._listed_symbol(rank, symbol)

    def _whole_symbol(self, rank: int) -> Piece:
        symbol = self._material.symbols[rank]
        excerpts = tuple(self._material.in_focus[symbol.ref])
        return self._listed_symbol(rank, symbol.model_copy(update={"excerpts": excerpts}))

    def _listed_symbol(self, rank: int, symbol: PacketSymbol) -> Piece:
        file = self._file(self._file_ranks[symbol.path])
        return Piece((*file.place, rank), text.symbol_text(symbol), symbol, (file,))

    def _edge(self, rank: int) -> Piece:
        """The piece for an edge. An end that the packet lists under a unique name needs no path."""
        edge = self._material.edges[rank]
        ends = [ref for ref in (edge.source, edge.target) if ref in self._symbol_ranks]
        names = {ref: ref.rpartition("::")[2] for ref in self._symbol_ranks}
        holders = Counter(names.values())
        short = {ref: names[ref] for ref in ends if holders[names[ref]] == 1}
        piece = self._under("Edges", (rank,), text.edge_text(edge, short), edge)
        listed = (self._symbol(self._symbol_ranks[ref]) for ref in ends)
        return piece._replace(needs=(*piece.needs, *listed))

    def _tests(self, ranks: Sequence[int], start: int = 0) -> Iterator[Piece]:
        """Tests from `start` on, then the command that runs all of `ranks`."""
        named = tuple(_each(self._test, ranks))
        yield from named[start:]
        if commands := self._material.commands.get(len(ranks)):
            script = fenced("\n".join(commands), "sh")
            piece = self._under("Tests", (1,), script, Commands(commands))
            yield piece._replace(needs=named)

    def _test(self, rank: int, lines: int = 0) -> Piece:
        test = self._material.tests[rank]
        test = test.model_copy(update={"excerpts": self._excerpts(test.path, lines)})
        return self._under("Tests", (0, rank), text.tested_text(test), test)

    def _page(self, rank: int, lines: int = 0) -> Piece:
        page = self._material.docs[rank]
        page = page.model_copy(update={"excerpts": self._excerpts(page.ref, lines)})
        return self._under("Docs", (rank,), text.page_text(page), page)

    def _passage(self, rank: int) -> Piece:
        passage = self._material.passages[rank]
        return self._under(_PASSAGES, (rank,), text.passage_text(passage), passage)

    def _summary(self, rank: int) -> Piece:
        summary = self._material.summaries[rank]
        return self._under("Nearby", (rank,), text.summary_text(summary), summary)

    def _quotation(self, ref: str, diff: str, lines: int) -> dict[str, Any]:
        if not diff:
            return {"excerpts": self._excerpts(ref, lines)}
        all_lines = diff.split("\n")
        ending = ["⋮"] if 0 < 2 * lines < len(all_lines) else []
        return {"diff": "\n".join(all_lines[: 2 * lines] + ending)}

    def _excerpts(self, ref: str, lines: int) -> tuple[object, ...]:
        quotable = self._material.quotables.get(ref)
        if not quotable:
            return ()
        return quotable.signature() if lines == _SIGNATURE else quotable.excerpts(lines)

    def _under(self, section: str, place: tuple[int, ...], lines: str, item: object) -> Piece:
        heading = Piece((1 + self._sections.index(section),), f"\n## {section}\n")
        return Piece((*heading.place, *place), lines, item, (heading,))


def brief_note(note: PacketNote) -> PacketNote:
    if len(note.text) <= _BRIEF_NOTE:
        return note
    return note.model_copy(update={"text": shorten(note.text, _BRIEF_NOTE), "shortened": True})


def _each(make: Callable[..., Piece], ranks: Iterable[int], *form: object) -> Iterator[Piece]:
    return (make(rank, *form) for rank in ranks)
