"""The report of `check` as Markdown, for a job summary or a comment on a pull request.

Every text that comes from the repository is in a code span or a fence. Escaping would not do:
GitHub finds links, mentions, issue numbers and emoji in plain text after it has parsed it.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from truemap.cli.output import escape_for_terminal
from truemap.features.explain import FollowUp, OwnerToAsk
from truemap_graph.documents.findings import CheckReport, Finding, NoteOutcome
from truemap_graph.documents.passages import DocPassage
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.reports.findings import summary_line
from truemap_graph.reports.markdown import code_span, fenced
from truemap_graph.reports.reviews import first_lines, short_reason, short_text, what_happened
from truemap_graph.reports.wording import count, shorten

MOST_BYTES = 60_000
"""GitHub takes 65,536 characters in a comment, and 1 MiB in a step's summary."""

_BYTES_FOR_HEADINGS = 2_000
_MOST_DIFF_LINES = 60
_MOST_FAILURE_LINES = 15
_MOST_PLACES = 3
_BROKEN = ("broken-note", "broken-rule")


class _Entry(NamedTuple):
    text: str
    quotation: str = ""
    """A fenced diff or test output that follows the text, if there is room."""


class _Section(NamedTuple):
    title: str
    entries: Sequence[_Entry]
    most: int = 25
    """How many entries are listed even if more would fit."""
    intro: str = ""
    unlisted: int = 0
    """How many more there are than `entries`."""


def as_markdown(report: CheckReport, follow_up: FollowUp) -> str:
    sections = [each for each in _sections(report, follow_up) if each.entries]
    shown, unquoted = _fit(sections)
    blocks = ["## Truemap\n", f"{summary_line(report, 'Run `truemap review`.')}\n"]
    for section, entries in zip(sections, shown, strict=True):
        blocks += (f"### {section.title}\n", section.intro, "".join(entries))
        if left_out := len(section.entries) - len(entries) + section.unlisted:
            blocks.append(f"Left out: {left_out:,} more.\n")
    if unquoted:
        blocks.append(
            f"Left out for size: {count(unquoted, 'diff or failure', 'diffs or failures')}.\n"
        )
    if unquoted or any(len(a) < len(b.entries) for a, b in zip(shown, sections, strict=True)):
        blocks.append("Run the same command with `--json` for every finding and review.\n")
    return "\n".join(filter(None, blocks))


def _sections(report: CheckReport, follow_up: FollowUp) -> Iterator[_Section]:
    """The sections of the report, in order. A new one needs only a line here."""
    errors = [each for each in report.findings if each.severity == "error"]
    advice = [each for each in report.findings if each.severity != "error"]
    yield _Section("Broken", [_finding(each) for each in errors if each.code in _BROKEN])
    yield _Section("Stale", [_finding(each) for each in errors if each.code not in _BROKEN])
    yield _Section(
        "Confirmed here",
        list(map(_review, report.reviews)),
        most=len(report.reviews),
        intro="These fail nothing. Check that each note is true of the change below it.\n",
    )
    yield _Section("Guards run", list(_guards(report.guards)))
    yield _Section("Advice", list(map(_finding, advice)), most=10)
    yield _Section(
        "Docs that name the changed code",
        list(map(_passage, report.passages)),
        intro="These are not findings. Check that each is still true.\n",
        unlisted=report.more_passages,
    )
    yield _Section("Owners to ask", list(map(_owner, follow_up.owners)), most=10)
    yield _Section("Tests to run", list(_tests(report, follow_up)), most=12)
    warnings = dict.fromkeys((*report.warnings, *follow_up.warnings))
    yield _Section("Warnings", [_Entry(f"- {_span(each)}\n") for each in warnings], most=10)


def _fit(sections: Sequence[_Section]) -> tuple[list[list[str]], int]:
    """The entries of each section that fit, and how many of them lost their quotation.

    Sections take turns, so that a long one does not crowd out the others. Quotations come last.
    """
    room = MOST_BYTES - _BYTES_FOR_HEADINGS

    def take(text: str) -> str:
        nonlocal room
        text = escape_for_terminal(text)
        if (size := len(text.encode(errors="backslashreplace"))) > room:
            return ""
        room -= size
        return text

    taken: list[list[_Entry]] = [[] for _ in sections]
    for turn in zip_longest(*(each.entries[: each.most] for each in sections)):
        for entries, entry in zip(taken, turn, strict=True):
            if entry and (text := take(entry.text)):
                entries.append(entry._replace(text=text))
    shown = [[each.text + take(each.quotation) for each in entries] for entries in taken]
    pairs = (pair for each in zip(taken, shown, strict=True) for pair in zip(*each, strict=True))
    return shown, sum(bool(entry.quotation) and text == entry.text for entry, text in pairs)


def _finding(finding: Finding) -> _Entry:
    place = _span(f"{finding.path}:{finding.line}")
    note = f" (note {_span(finding.note)})" if finding.note else ""
    return _Entry(f"- **{finding.code}** at {place}{note}: {_span(finding.message, 800)}\n")


def _review(review: VouchedNote) -> _Entry:
    place, done = _span(f"{review.path}:{review.line}"), what_happened(review, code_span)
    lines = [
        f"- **{review.kind.capitalize()}** at {place} (note {_span(review.note)}), {done}: "
        f"{code_span(short_text(review))}"
    ]
    if review.reason:
        lines.append(f"  - Reason: {code_span(short_reason(review))}")
    elif review.reviewer:
        lines.append("  - No reason was given.")
    lines += (f"  - {_span(each)}" for each in review.details)
    diff = _quotation(first_lines(review.diff, _MOST_DIFF_LINES), "diff") if review.diff else ""
    return _Entry("".join(f"{line}\n" for line in lines), diff)


def _guards(notes: Sequence[NoteOutcome]) -> Iterator[_Entry]:
    """Those that did not pass come first."""
    guards = [(note, guard) for note in notes for guard in note.guards]
    guards.sort(key=lambda each: ("failed", "not-run", "passed").index(each[1].outcome))
    for note, guard in guards:
        outcome = guard.outcome.replace("-", " ").capitalize()
        line = f"- **{outcome}**: {_span(guard.ref)}, for {_span(note.text, 100)}\n"
        output = first_lines(guard.message, _MOST_FAILURE_LINES)
        yield _Entry(
            line, _quotation(output, "text") if output and guard.outcome == "failed" else ""
        )


def _passage(passage: DocPassage) -> _Entry:
    place = _span(f"{passage.path}:{passage.line}")
    names = _some(ref.rpartition("::")[2] for ref in passage.refs)
    return _Entry(f"- {place}, on {names}: {_span(passage.text)}\n")


def _owner(owner: OwnerToAsk) -> _Entry:
    guess = " (inferred from git history)" * owner.inferred
    return _Entry(f"- {_span(owner.name, 100)}{guess}: {_some(owner.places)}\n")


def _tests(report: CheckReport, follow_up: FollowUp) -> Iterator[_Entry]:
    unrun = [each.id for each in report.guards if each.outcome == "not-run"]
    pending = [each.note for each in report.findings if each.code == "guard-pending"]
    if notes := list(dict.fromkeys([*pending, *unrun])):
        command = "truemap verify" + "".join(f" {id}" for id in notes if len(notes) <= 10)
        yield _Entry(f"- The guards of {count(len(notes), 'note')}: {code_span(command)}\n")
    if commands := "\n".join(follow_up.impact.test_commands):
        yield _Entry("- The nearest tests that the change reaches:\n" + _quotation(commands, "sh"))
    for test in follow_up.impact.tests:
        names = f": {_some(test.tests)}" if test.tests else ""
        yield _Entry(f"- {_span(test.path)}{names}\n")


def _some(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - _MOST_PLACES:,} more" if len(names) > _MOST_PLACES else ""
    return ", ".join(map(_span, names[:_MOST_PLACES])) + more


def _span(text: str, width: int = 500) -> str:
    return code_span(shorten(text, width))


def _quotation(text: str, language: str) -> str:
    """A fence inside the list item above it."""
    lines = fenced(text, language).removesuffix("\n").split("\n")
    return "\n" + "".join(f"  {line}\n" for line in lines) + "\n"
