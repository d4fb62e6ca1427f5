"""Applies notes' guards to the findings that the notes would have had without any."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from truemap.features.check.note_findings import finding_on
from truemap.features.check.vouched_notes import vouched_note
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.features.review.diffs import diffs_since_review
from truemap.features.review.vouched_diffs import diff_text, joined
from truemap.features.testing import Outcome
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.findings import (
    SETTLED_BY_GUARDS,
    CheckReport,
    Finding,
    GuardOutcome,
    NoteOutcome,
    RelatedLine,
)
from truemap_graph.documents.notes import Note
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.refs import Ref
from truemap_graph.reports.findings import failure_sentence
from truemap_graph.reports.wording import shorten

Outcomes = Callable[[Ref], Outcome]
"""Gives a test's outcome, from result files or from a run."""


class _Tested(NamedTuple):
    note: Note
    outcome: NoteOutcome


def with_guards(
    snapshot: Snapshot,
    report: CheckReport,
    outcomes: Outcomes | None = None,
    among: Collection[str] | None = None,
) -> CheckReport:
    """Without `outcomes`, a change under a guarded note is `guard-pending`, as severe as it was.
    With them, the guards of all notes, or of those `among` some ids, settle it or break the note.
    """
    notebook = notebook_of(snapshot)
    pending: list[Finding] = []
    findings: list[Finding] = []
    for each in report.findings:
        (pending if _awaits_guards(notebook, each) else findings).append(each)
    if outcomes is None:
        return report.model_copy(update={"findings": (*findings, *_as_pending(pending))})
    notes = (n for n in notebook.ledger.notes.values() if among is None or n.id in among)
    tested = [_Tested(note, _outcome(notebook, note, outcomes)) for note in notes if note.guards]
    warnings, reviews = list(report.warnings), list(report.reviews)
    for note, outcome in tested:
        own = [each for each in pending if each.note == note.id]
        if outcome.outcome == "failed":
            findings.append(_broken(notebook, note, outcome))
        elif outcome.outcome == "not-run":
            findings += own
            warnings.append(_not_run(note, outcome))
        elif own:
            reviews.append(_passed(snapshot, note, outcome))
    return report.model_copy(
        update={
            "findings": tuple(findings),
            "warnings": tuple(warnings),
            "reviews": tuple(reviews),
            "guards": tuple(each.outcome for each in tested),
        }
    )


def _awaits_guards(notebook: Notebook, finding: Finding) -> bool:
    note = notebook.ledger.notes.get(finding.note) if finding.code in SETTLED_BY_GUARDS else None
    return note is not None and notebook.verdict(note).state == "guarded"


def _as_pending(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Turn findings into `guard-pending`, keeping only the most severe one of each anchor."""
    reported = set()
    for each in sorted(findings, key=lambda each: each.severity):
        if (each.note, each.ref) not in reported:
            reported.add((each.note, each.ref))
            message = f"{each.message} Its guard can settle this: `truemap verify {each.note}`"
            yield each.model_copy(update={"code": "guard-pending", "message": message})


def _outcome(notebook: Notebook, note: Note, outcomes: Outcomes) -> NoteOutcome:
    guards = [
        GuardOutcome(ref=str(ref), outcome=(found := outcomes(ref)).status, message=found.message)
        for ref in notebook.guards(note)
    ]
    worst = max((each.outcome for each in guards), key=("passed", "not-run", "failed").index)
    return NoteOutcome(id=note.id, outcome=worst, text=note.text, guards=tuple(guards))


def _broken(notebook: Notebook, note: Note, outcome: NoteOutcome) -> Finding:
    failed = [each for each in outcome.guards if each.outcome == "failed"]
    places = [(each, notebook.code.place(each.ref)) for each in failed]
    related = [RelatedLine(path=p, line=n, message=f"{e.ref} failed") for e, (p, n) in places]
    anchor = notebook.verdict(note).anchors[0]
    finding = finding_on(notebook, note, anchor, "broken-note", f"Its guard {failed[0].ref} failed")
    message = finding.message + failure_sentence(failed[0].message)
    return finding.model_copy(update={"message": message, "related": tuple(related)})


def _not_run(note: Note, outcome: NoteOutcome) -> str:
    guard = next(each for each in outcome.guards if each.outcome == "not-run")
    return f"The guard {guard.ref} of note {note.id} did not pass: {shorten(guard.message, 600)}"


def _passed(snapshot: Snapshot, note: Note, outcome: NoteOutcome) -> VouchedNote:
    diff = joined(map(diff_text, diffs_since_review(snapshot, note.id)))
    reason = passed_reason(outcome)
    return vouched_note(notebook_of(snapshot), note, "guard-passed", reason=reason, diff=diff)


def passed_reason(outcome: NoteOutcome) -> str:
    return f"A test confirmed it: {', '.join(each.ref for each in outcome.guards)} passed."
