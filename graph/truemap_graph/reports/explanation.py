"""An explanation, and the impact of a diff, as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from truemap_graph.documents.explanation import (
    Explanation,
    FlowEdge,
    Neighbour,
    NoteView,
    PastChange,
)
from truemap_graph.documents.impact import Dependent, Impact, ReachingTest
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.passages import SourceNote
from truemap_graph.documents.summary import Summary
from truemap_graph.notes.advisories import shown_state
from truemap_graph.notes.doubt import is_in_doubt
from truemap_graph.reports.guards import describe_guards, verify_command
from truemap_graph.reports.instructions import opening_of
from truemap_graph.reports.wording import POSSIBLY_FALSE, count, describe_trust, one_line, quoted

_NEIGHBOURS = {
    "requires": "Requires",
    "required_by": "Required by",
    "overrides": "Overrides or implements",
    "overridden_by": "Overridden or implemented by",
    "callers": "Called by",
    "callees": "Calls",
    "users": "Used by",
    "exporters": "Re-exported by",
    "bases": "Extends",
    "subtypes": "Extended by",
    "imports": "Imports",
    "importers": "Imported by",
}
_FLOWS = {
    "reads": ("Reads", "Read by"),
    "writes": ("Writes", "Written by"),
    "persists": ("Persists to", "Persisted to by"),
    "renders": ("Renders", "Rendered by"),
    "launches": ("Launches", "Launched by"),
    "handles": ("Handles", "Handled by"),
    "declares": ("Declares", "Declared by"),
    "requests": ("Requests", "Requested by"),
}


class Listing(NamedTuple):
    """How much of each list to show, and how the reader gets the rest."""

    shown: int
    advice: str

    def section(
        self, title: str, items: Sequence[str], shown: int = 0, left_out: int = 0
    ) -> Iterator[str]:
        """`left_out` counts the items that were dropped before they got here."""
        shown, total = shown or self.shown, len(items) + left_out
        if items:
            yield f"\n{title} ({total:,})"
            yield from (f"  {item}" for item in items[:shown])
        if total > shown:
            yield f"  and {total - shown:,} more ({self.advice})"


def explanation_text(found: Explanation, listing: Listing) -> str:
    return "\n".join(_lines(found, listing))


def other_warnings(found: Explanation) -> tuple[str, ...]:
    """The warnings that `explanation_text` does not show beside the impact."""
    shown = found.impact.warnings if found.impact else ()
    return tuple(each for each in found.warnings if each not in shown)


def impact_text(impact: Impact, listing: Listing) -> str:
    return "\n".join(_diff_lines(impact, listing))


def _lines(found: Explanation, listing: Listing) -> Iterator[str]:
    lines = (
        f", lines {found.line}-{found.end_line}" if found.path and found.kind != "domain" else ""
    )
    yield one_line(f"{found.ref} ({found.kind}{lines})")
    if found.purpose:
        yield quoted(found.purpose)
    yield one_line(f"Domain: {found.domain} ({found.domain_kind}, {found.domain_ref})")
    if found.owners:
        by_source = groupby(found.owners, lambda owner: owner.source)
        groups = (f"{', '.join(o.name for o in named)} ({source})" for source, named in by_source)
        yield one_line(f"Owners: {', '.join(groups)}")
    if found.summary and found.summary.ref == found.ref:
        yield from _summary(found.summary)
    yield from listing.section("Notes", [_note(note) for note in found.notes], len(found.notes))
    yield from listing.section("Notes within", [_note(note) for note in found.notes_within])
    yield from listing.section("Relied on by", [_note(note) for note in found.relied_on_by])
    if farther_notes := found.relied_on_by_count - len(found.relied_on_by):
        yield f"  and {count(farther_notes, 'note')} beyond those"
    yield from listing.section("Guard of", [_note(note) for note in found.guard_of])
    notes = (*found.notes, *found.notes_within, *found.relied_on_by, *found.guard_of)
    if guarded := [note.id for note in notes if note.guards][: listing.shown]:
        yield f"\nTo run the guards after an edit\n  {verify_command(guarded)}"
    memories, more = list(map(_memory, found.memories)), found.left_out.get("memories", 0)
    yield from listing.section("Your memories, private to your role", memories, len(memories))
    if more:
        yield f"  and {more:,} more (`recall` finds them)"
    said = [_source_note(note) for note in found.source_notes if note.kind != "instructions"]
    yield from listing.section("From the source, not reviewed", said)
    rules = [_instructions(note) for note in found.source_notes if note.kind == "instructions"]
    yield from listing.section("Instructions for agents, not reviewed", rules)
    for field, title in _NEIGHBOURS.items():
        if field != "imports" or found.kind in ("file", "domain"):
            show = _caller if field in ("callers", "users") else attrgetter("ref")
            items = [one_line(show(each)) for each in getattr(found, field)]
            yield from listing.section(title, items, left_out=found.left_out.get(field, 0))
    yield from _flows(found.flows, listing)
    yield from listing.section("Tests", _tests(found.tests))
    yield from listing.section(
        "Latest changes", [_past_change(e, found.ref) for e in found.history]
    )
    partners = (f"{e.path} ({e.commits} of {e.out_of} commits)" for e in found.changes_with)
    yield from listing.section("Usually changes with", list(map(one_line, partners)))
    if found.impact and (found.impact.dependents or found.impact.tests or found.impact.warnings):
        yield f"\nImpact: {_reach(found.impact)}"
        yield from (f"  {one_line(each)}" for each in found.impact.warnings)
        farther = [_dependent(each) for each in found.impact.dependents if each.distance > 1]
        yield from listing.section("Indirect dependents", farther, listing.shown // 2)
        yield from _commands(found.impact)


def _caller(caller: Neighbour) -> str:
    via = f", via {caller.via.rpartition('::')[2]}" if caller.via else ""
    lines = f"lines {', '.join(map(str, caller.lines))}" if caller.lines else f"line {caller.line}"
    return f"{caller.ref} ({lines}{via})"


def _past_change(change: PastChange, ref: str) -> str:
    then = f", as {change.ref}" if change.ref != ref else ""
    about = one_line(f"{change.commit[:12]} {change.date}, {change.author}{then}")
    return about + quoted(one_line(change.subject), " ")


def _flows(flows: Sequence[FlowEdge], listing: Listing) -> Iterator[str]:
    """What a node touches, most often first, and what touches it."""
    stated = [each for each in flows if each.how.startswith("note:")]
    for kind, (active, passive) in _FLOWS.items():
        edges = [each for each in flows if each.kind == kind and each not in stated]
        targets = Counter(each.target for each in edges if not each.incoming)
        yield from listing.section(active, [one_line(each) for each, _ in targets.most_common()])
        sources = (f"{each.source} (line {each.line})" for each in edges if each.incoming)
        yield from listing.section(passive, list(dict.fromkeys(map(one_line, sources))))
    links = (
        f"{e.source} {e.kind} {e.target} ({e.how}, {e.advisory or e.freshness})" for e in stated
    )
    yield from listing.section("Links", list(map(one_line, links)))


def _summary(summary: Summary) -> Iterator[str]:
    state = (summary.freshness == "fresh" and summary.advisory) or summary.freshness
    yield f"Summary: {state}, confidence {summary.confidence:g}, for {summary.omits}"
    if summary.public_names:
        yield one_line(f"Public names: {', '.join(summary.public_names)}")


def _diff_lines(impact: Impact, listing: Listing) -> Iterator[str]:
    if not impact.changed and not impact.removed:
        yield f"Nothing has changed since {impact.base[:12]}."
        return
    yield f"Since {impact.base[:12]}: {_reach(impact)}"
    yield from listing.section("Changed", [one_line(ref) for ref in impact.changed])
    yield from listing.section("Removed", [one_line(ref) for ref in impact.removed])
    yield from listing.section("Dependents", [_dependent(each) for each in impact.dependents])
    yield from listing.section("Tests", _tests(impact.tests))
    yield from _commands(impact)


def _reach(impact: Impact) -> str:
    files = count(len({each.path for each in impact.dependents}), "file")
    dependents = f"{count(len(impact.dependents), 'dependent')} in {files}"
    return f"found {dependents}, and {count(len(impact.tests), 'test file')}"


def _dependent(each: Dependent) -> str:
    return one_line(f"{each.ref} {each.kind} {each.through.rpartition('::')[2]}")


def _commands(impact: Impact) -> Iterator[str]:
    if impact.test_commands:
        yield "\nTo run the nearest tests"
        yield from (f"  {command}" for command in impact.test_commands)


def _note(note: NoteView) -> str:
    place = note.inherited_from or ", ".join(anchor.current_ref for anchor in note.anchors)
    heading = f"{note.kind} {note.id} ({shown_state(note)}), on {place}"
    guards = f"\n    {one_line(describe_guards(note))}" if note.guards else ""
    if note.diff:
        heading += f"\n    Changed since its review:\n{quoted(note.diff, '    ')}"
    if is_in_doubt(note):
        heading += f"\n    {POSSIBLY_FALSE}:"
    return f"{heading}\n{quoted(note.text, '    ')}{guards}"


def _memory(memory: MemoryView) -> str:
    place = ", ".join(anchor.current_ref for anchor in memory.anchors)
    heading = one_line(f"{memory.kind} {memory.id} ({describe_trust(memory)}), on {place}")
    if memory.diff:
        heading += f"\n{quoted(memory.diff, '    ')}\n    {POSSIBLY_FALSE}:"
    return f"{heading}\n{quoted(memory.text, '    ')}"


def _source_note(note: SourceNote) -> str:
    place = one_line(f"{note.kind}, {note.path}:{note.line}, on {note.ref}")
    return f"{place}\n{quoted(note.text, '    ')}"


def _instructions(note: SourceNote) -> str:
    """Those for the whole repository come with every explanation, so less of them is shown."""
    opening = opening_of(note.text, 200 if note.ref == "./" else 600)
    return f"{one_line(f'{note.path}:{note.line}, on {note.ref}')}\n{quoted(opening, '    ')}"


def _tests(tests: Sequence[ReachingTest]) -> list[str]:
    return [one_line(line) for test in tests for line in _test_lines(test)]


def _test_lines(test: ReachingTest) -> list[str]:
    remark = " (indirectly)" if test.distance > 1 else ""
    if test.fallback:
        remark = f" (no known call: it only uses {test.fallback.rpartition('::')[2]})"
    if test.inline and test.tests:
        return [f"{test.path}::{name}{remark}" for name in test.tests]
    names = f": {test.tests[0]}" if len(test.tests) == 1 else f": {count(len(test.tests), 'place')}"
    return [f"{test.path}{names if test.tests else ''}{remark}"]
