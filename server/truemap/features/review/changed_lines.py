"""Quotes, in a few lines, what changed under a note that may no longer be true.

A model that reads a stale claim with only a warning tends to believe it. Shown the new code
first, it mostly does not.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from truemap.features.notes.notebook import notebook_of
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.diffs import CodeDiff
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.findings import AFTER_A_CHANGE, Finding
from truemap_graph.notes.doubt import is_in_doubt
from truemap_graph.packets.excerpts import shortened
from truemap_graph.reports.wording import count, one_line

MOST_NOTES = 10
"""How many notes of one list get their changed lines. Each may cost a search of git's history."""

_MOST_LINES = 12
_MOST_PLACES = 3
_FEWEST_REMOVED = 2


class _Line(NamedTuple):
    hunk: str
    """Where its run of changes is, as a heading."""
    text: str


def changed_lines(snapshot: Snapshot, notes: Sequence[str]) -> dict[str, str]:
    """The short diff of the first few notes, by id."""
    return {id: short_diff(_diffs(snapshot, id)) for id in notes[:MOST_NOTES]}


def with_changed_lines(snapshot: Snapshot, notes: Iterable[NoteView]) -> tuple[NoteView, ...]:
    """The same notes, where the first few that are in doubt have their `diff`."""
    notes = tuple(notes)
    diffs = changed_lines(snapshot, [each.id for each in notes if is_in_doubt(each)])
    return tuple(
        each.model_copy(update={"diff": diffs[each.id]}) if each.id in diffs else each
        for each in notes
    )


def findings_with_changed_lines(
    snapshot: Snapshot, findings: Sequence[Finding]
) -> tuple[Finding, ...]:
    """The same findings, with a `diff` for the first few anchors that changed, errors first."""
    first: dict[tuple[str, str], Finding] = {}
    for each in sorted(findings, key=lambda each: each.severity != "error"):
        if each.code in AFTER_A_CHANGE and each.note in notebook_of(snapshot).ledger.notes:
            first.setdefault((each.note, each.ref), each)
    diffs = {
        each: short_diff([diff for diff in _diffs(snapshot, each.note) if diff.anchor == each.ref])
        for each in list(first.values())[:MOST_NOTES]
    }
    return tuple(
        each.model_copy(update={"diff": diffs[each]}) if each in diffs else each
        for each in findings
    )


def short_diff(diffs: Sequence[CodeDiff]) -> str:
    """The removed and added lines under `@@` headings, with no final line feed. A line that starts
    with a backslash says what is not shown."""
    from truemap.features.review.vouched_diffs import diff_text

    diffs = sorted(diffs, key=lambda each: each.role == "dependency")
    diffs = list({text: each for each in diffs if (text := diff_text(each))}.values())
    shown = diffs[:_MOST_PLACES]
    lines = [line for each in shown for line in _shortened(each, _MOST_LINES // len(shown))]
    if more := len(diffs) - len(shown):
        lines.append(f"\\ {count(more, 'more place')} changed")
    return "\n".join(map(shortened, lines))


def _diffs(snapshot: Snapshot, note: str) -> list[CodeDiff]:
    # Most answers have no note in doubt, and need not wait for this to load.
    from truemap.features.review.diffs import diffs_since_review

    key = ("diffs since review", snapshot.role, note)
    return snapshot.files.memo(key, diffs_since_review, snapshot, note)


def _shortened(diff: CodeDiff, most: int) -> Iterator[str]:
    """Added lines get most of the room, since they are what is true now."""
    from truemap.features.review.vouched_diffs import diff_text

    if not diff.unified:
        yield diff_text(diff).rstrip("\n")
        # Without the reviewed text there is no diff, but the present code can still be shown.
        present = diff.after.rstrip("\n").split("\n") if diff.after and not diff.before else []
        yield from (f" {line}" for line in present[:most])
        if present[most:]:
            yield f"\\ {count(len(present) - most, 'more line')} left out"
        return
    lines = list(_changed(diff))
    removed, added = ([at for at, e in enumerate(lines) if e.text[0] == sign] for sign in "-+")
    kept = removed[: max(_FEWEST_REMOVED, most // 3, most - len(added))]
    kept += added[: most - len(kept)]
    hunk = ""
    for line in (lines[at] for at in sorted(kept)):
        if line.hunk != hunk:
            yield (hunk := line.hunk)
        yield line.text
    yield from (line for line in diff.unified.split("\n") if line.startswith("\\"))
    if more := len(lines) - len(kept):
        yield f"\\ {count(more, 'more changed line')} left out"


def _changed(diff: CodeDiff) -> Iterator[_Line]:
    """The lines that were removed or added, apart from blank ones."""
    hunk, number = "", 0
    # Lines that are gone, or gathered from around the file, have no line number.
    is_placed = diff.status != "removed" and diff.role != "context"
    for line in diff.unified.split("\n"):
        if line.startswith("@@"):
            hunk, number = "", max(1, int(line.split()[2].partition(",")[0]))
        elif number and line[:1] in ("-", "+") and line[1:].strip():
            hunk = hunk or one_line(f"@@ {diff.ref}{f', line {number}' * is_placed}")
            yield _Line(hunk, line)
        if number and line[:1] in (" ", "+"):
            number += 1
