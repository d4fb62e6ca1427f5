"""Notes, patches, receipts and diffs as terminal text."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from textwrap import indent

from truemap.cli.output import escape_for_terminal
from truemap_graph.documents.diffs import CodeDiff
from truemap_graph.documents.explanation import NoteReport, NoteView
from truemap_graph.documents.freshness import AnchorFreshness
from truemap_graph.documents.notes import NoteContent, Patch, Receipt
from truemap_graph.notes.advisories import shown_state
from truemap_graph.reports.advice import (
    anchor_advice_lines,
    describe_commit,
    describe_members,
    describe_offered_guard,
    describe_successor,
)
from truemap_graph.reports.guards import verify_command
from truemap_graph.reports.wording import (
    DONE,
    describe_cause,
    describe_change,
    describe_review,
    one_line,
    quoted,
    shorten,
)
from truemap_graph.store.committed.layout import PATCHES, path_of

_STYLED = re.compile(r"^(?:    ([-+@])|\w+ [\w-]+(?::| \()).*", re.MULTILINE)
_STYLES = {"-": 31, "+": 32, "@": 36}


def note_line(note: NoteView) -> str:
    refs = ", ".join(anchor.current_ref for anchor in note.anchors)
    heading = f"{note.id}  {shown_state(note):<10}  {note.kind:<9}  {refs}"
    return f"{heading}\n{quoted(shorten(note.text, 92))}"


def report_in_full(report: NoteReport) -> str:
    """Each note with its diffs and the patches to it, then the patches that add notes."""
    parts = []
    for note in report.notes:
        parts.append(note_in_full(note, report))
        parts += (patch_in_full(patch, note) for patch in report.patches if patch.note == note.id)
    shown = {note.id for note in report.notes}
    parts += (patch_in_full(patch) for patch in report.patches if patch.note not in shown)
    return "\n\n".join(parts)


def note_in_full(note: NoteView, report: NoteReport) -> str:
    lines = [f"{note.kind.capitalize()} {note.id} ({shown_state(note)})", quoted(note.text)]
    if note.reviewer:
        reason = f": {shorten(note.reason, 400)}" if note.reason else ""
        lines.append(f"  accepted by {shorten(note.reviewer)} on {note.reviewed_at[:10]}{reason}")
    elif note.freshness == "unreviewed":
        lines.append(f"  written or edited by hand in {note.path}")
    lines += _labels(note)
    lines += (f"  evidence: {ref}" for ref in note.evidence)
    for anchor in note.anchors:
        lines.append(anchor_lines(anchor))
        lines += _changes_at(report, note.id, anchor.ref)
    verdicts = {each.ref: each for each in note.guard_verdicts}
    for ref in note.guards:
        remarks = _remarks(verdicts[ref]) if ref in verdicts else ()
        lines.append(f"  guard: {one_line(ref)}{''.join(remarks)}")
        lines += _changes_at(report, note.id, ref)
    if note.freshness == "guarded":
        lines.append(f"  To run its guards: {verify_command([note.id])}")
    return "\n".join(lines)


def anchor_lines(anchor: AnchorFreshness) -> str:
    return f"  on {anchor.ref}{''.join(_remarks(anchor))}"


def patch_in_full(patch: Patch, note: NoteView | None = None) -> str:
    """With the note that it revises, shows what would change."""
    lines = [f"Patch {patch.id}: {patch.action} note {patch.note}"]
    if (content := patch.content) and note:
        lines += _revision_lines(note, content)
    elif content:
        lines.append(quoted(content.text or f"(no text yet in {path_of(PATCHES, patch.id)})"))
        kind = " ".join(filter(None, (content.relation, content.kind)))
        lines.append(f"  {kind} on {', '.join(content.anchors)}, watching {content.watch}")
        lines += _labels(content)
        lines += (f"  evidence: {ref}" for ref in content.evidence)
        lines += (f"  guard: {one_line(ref)}" for ref in content.guards)
    reason = f": {shorten(patch.reason, 400)}" if patch.reason else ""
    lines.append(
        f"  proposed by {shorten(patch.proposer) or 'someone'} through {patch.via}{reason}"
    )
    return "\n".join(lines)


def receipt_in_full(receipt: Receipt) -> str:
    what = DONE[receipt.action] if receipt.verdict == "accepted" else f"Refused to {receipt.action}"
    when = receipt.reviewed_at[:16].replace("T", " ")
    lines = [f"{when}  {what} note {receipt.note}  {shorten(receipt.reviewer)}  ({receipt.id})"]
    if receipt.upgrades:
        lines.append(f"  upgraded from receipt {receipt.upgrades}, with no new review")
    lines += (f"  on {record.ref}" for record in receipt.anchors)
    lines += (f"  guard: {one_line(record.ref)}" for record in receipt.guards)
    if (receipt.proposer, receipt.proposed_via) != (receipt.reviewer, receipt.via):
        proposer = shorten(receipt.proposer) or "someone"
        lines.append(f"  proposed by {proposer} through {receipt.proposed_via}")
    return "\n".join([*lines, quoted(receipt.reason)] if receipt.reason else lines)


def for_terminal(text: str) -> str:
    """Inert, and with diffs in colour where a person is reading."""
    text = escape_for_terminal(text)
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return _STYLED.sub(lambda line: f"\x1b[{_STYLES.get(line[1], 1)}m{line[0]}\x1b[0m", text)


def outcome(report: NoteReport) -> str:
    """What proposing, accepting or rejecting did, and what to do next."""
    if report.receipts:
        return "\n".join(map(describe_review, report.receipts))
    lines = [f"Proposed patch {p.id} to {p.action} note {p.note}." for p in report.patches]
    ids = " ".join(patch.id for patch in report.patches)
    return "\n".join([*lines, f"Nothing changes until: truemap review accept {ids}"] if ids else [])


def advice_on_anchors(report: NoteReport) -> Iterator[str]:
    for advice in report.anchor_advice:
        first, *alternatives = anchor_advice_lines(advice)
        yield from (first, *(f"  {line}" for line in alternatives))
        if alternatives and report.receipts:
            yield f"  To use one: truemap note revise {advice.note} with --anchor or --watch"
        elif alternatives:
            yield "  To use one, propose the note again with it, and reject this patch."


def advice_on_guards(report: NoteReport) -> Iterator[str]:
    for advice in (each for each in report.guard_advice if each.offered):
        yield "These tests may check it. Read one, and make it the guard if it does:"
        yield from (f"  {describe_offered_guard(each)}" for each in advice.offered)
        flag = one_line(f"--guard {shlex.quote(advice.offered[0].ref)}")
        if report.receipts:
            yield f"  To use the first: truemap note revise {advice.note} {flag} --accept"
        else:
            yield f"  To use the first, reject this patch and propose it again with {flag}"


def _changes_at(report: NoteReport, *note_and_anchor: str) -> Iterator[str]:
    for successor in report.successors:
        if (successor.note, successor.anchor) == note_and_anchor:
            yield one_line(f"    {describe_successor(successor)}.")
    for commit in report.stale_commits:
        if (commit.note, commit.anchor) == note_and_anchor:
            yield f"    Made stale by {describe_commit(commit)}"
    for diff in report.diffs:
        if (diff.note, diff.anchor) == note_and_anchor:
            yield from _diff_lines(diff)


def _remarks(anchor: AnchorFreshness) -> Iterator[str]:
    if anchor.state == "stale" and not anchor.causes:
        yield f"\n    {describe_change(anchor)}."
    if anchor.state == "orphaned":
        yield "\n    It is gone."
    if anchor.reason:
        yield f"\n    Not checked: {anchor.reason}."
    if anchor.moved_to:
        yield f"\n    It is now {anchor.moved_to}."
    for cause in anchor.causes:
        yield f"\n    {describe_cause(cause, anchor.ref)} ({cause.path}:{cause.line})."


def _labels(note: NoteView | NoteContent) -> list[str]:
    fields = {name: getattr(note, name) for name in ("rule", "topic", "role", "taken_by", "origin")}
    return [f"  {name.replace('_', ' ')}: {value}" for name, value in fields.items() if value]


def _diff_lines(diff: CodeDiff) -> Iterator[str]:
    if diff.role == "context":
        yield f"    Imports and surroundings of {diff.ref}:"
    elif diff.role not in ("anchor", "guard"):
        yield f"    {diff.status.capitalize()}: {diff.ref}"
    if diff.members:
        yield one_line(f"    In it, {describe_members(diff.members, 20)}.")
    if diff.problem:
        yield f"    No diff: {diff.problem}."
    if diff.unified:
        yield from (f"    {line}" for line in diff.unified.split("\n")[2:-1])
    elif diff.problem and diff.after and "::" in diff.ref:
        yield f"    It now reads:\n{quoted(diff.after.rstrip(), '    ')}"


def _revision_lines(note: NoteView, content: NoteContent) -> Iterator[str]:
    before = {**note.model_dump(), "anchors": tuple(anchor.ref for anchor in note.anchors)}
    for field, new in content.model_dump().items():
        if before[field] != new:
            yield f"  {field}:"
            for sign, value in (("-", before[field]), ("+", new)):
                text = "\n".join(value) if isinstance(value, tuple) else str(value or "")
                yield indent(text or "(none)", f"    {sign} ", lambda _: True)
