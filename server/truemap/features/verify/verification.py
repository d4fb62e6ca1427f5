"""`verify`: runs some notes' guards, and may record that they confirmed a change."""

from collections.abc import Callable, Sequence

from truemap.features.check.guard_findings import passed_reason
from truemap.features.check.report import check_notes_without_guards, guarded
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.features.notes.selection import is_id, notes_meant
from truemap.features.review import decisions
from truemap.features.review.changed_lines import findings_with_changed_lines
from truemap.features.review.lock import editing_notes
from truemap.features.review.proposals import patch_to_change
from truemap.features.review.shown_versions import Version, version_of
from truemap.features.testing import Progress, plan_tests, run_tests
from truemap.features.verify.reach import reached_since
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.findings import NoteOutcome
from truemap_graph.documents.notes import Face, Note, Receipt
from truemap_graph.documents.verification import VerifyReport
from truemap_graph.errors import TruemapError


def verify(
    workspace: Workspace,
    names: Sequence[str],
    *,
    since: str | None,
    command: Sequence[str],
    accept: bool,
    time_limit: float,
    via: Face,
    on_progress: Callable[[Progress], None],
) -> VerifyReport:
    """Run the guards of the notes that some ids or refs name, or else of all notes. With `since`,
    only of those that a change since that revision reaches."""
    notes = workspace.query(_chosen, names, since)
    snapshot = workspace.snapshot().saved()
    notebook = notebook_of(snapshot)
    # All that is said of the code is settled before a test can change it.
    versions = {note.id: version_of(notebook, note) for note in notes}
    before = check_notes_without_guards(snapshot, notes)
    plan = plan_tests(snapshot, (ref for note in notes for ref in notebook.guards(note)), command)
    run = run_tests(snapshot, plan, on_progress, time_limit)
    report = guarded(snapshot, before, run.outcome, among=versions)
    passed = [each for each in report.guards if each.outcome == "passed"]
    settled = [each for each in passed if any(review.note == each.id for review in report.reviews)]
    warnings, findings = report.warnings, report.findings
    receipts: tuple[Receipt, ...] = ()
    if run.timed_out:
        warnings += (f"The time limit of {time_limit:g} s was reached; raise it with --timeout.",)
    if run.changed:
        warnings += (f"{run.changed} changed during the run, so nothing counts as confirmed.",)
        unsettled = guarded(snapshot, before).findings
        findings += tuple(e for e in unsettled if any(each.id == e.note for each in settled))
    elif accept and settled:
        receipts, more = _confirm(workspace, settled, versions, via)
        warnings += more
    return VerifyReport(
        notes=report.guards,
        findings=findings_with_changed_lines(snapshot, list(dict.fromkeys(findings))),
        pending=tuple(e.id for e in settled if all(each.note != e.id for each in receipts)),
        receipts=receipts,
        incomplete=run.timed_out or bool(run.changed),
        warnings=warnings,
    )


def verify_status(report: VerifyReport) -> int:
    """0 if all is well, 1 for a broken or stale note, and 2 if the run proves nothing."""
    if any(finding.severity == "error" for finding in report.findings):
        return 1
    outcomes = {guard.outcome for note in report.notes for guard in note.guards}
    return 2 if report.incomplete or outcomes == {"not-run"} else 0


def _chosen(snapshot: Snapshot, names: Sequence[str], since: str | None) -> list[Note]:
    snapshot = snapshot.saved()
    notebook = notebook_of(snapshot)
    for path, line, message in notebook.invalid if not names else ():
        raise TruemapError(f"{path}:{line}: {message}; fix that file, or name the notes to verify")
    notes = [] if names else [note for note in notebook.ledger.notes.values() if note.guards]
    for name in names:
        meant = _named(snapshot, notebook, name)
        if not any(note.guards for note in meant):
            raise TruemapError(
                f"{name} has no guard; add one with `truemap note revise NOTE --guard TEST`"
            )
        notes += (note for note in meant if note.guards and note not in notes)
    return notes if since is None else reached_since(snapshot, notes, since)


def _named(snapshot: Snapshot, notebook: Notebook, name: str) -> list[Note]:
    """A test's ref names the notes that it guards."""
    by_test = [note for note in notebook.ledger.notes.values() if name in note.guards]
    return (
        by_test if by_test and not is_id(notebook, name) else notes_meant(snapshot, notebook, name)
    )


def _confirm(
    workspace: Workspace, passed: Sequence[NoteOutcome], versions: dict[str, Version], via: Face
) -> tuple[tuple[Receipt, ...], tuple[str, ...]]:
    """The receipts written, and warnings."""
    workspace.refresh()
    with editing_notes(workspace):
        notebook, outcomes, warnings = notebook_of(workspace.snapshot()), [], []
        for each in passed:
            note = notebook.ledger.notes.get(each.id)
            if note is None or version_of(notebook, note) != versions[each.id]:
                warnings.append(f"Note {each.id} or its code changed during the run.")
                continue
            reason = passed_reason(each)
            patch = workspace.query(patch_to_change, notebook, "confirm", note, {}, via, reason)
            [outcome] = workspace.query(decisions.acceptances, [patch], via, reason)
            receipt = outcome.receipt.model_copy(update={"by_guards": True})
            outcomes.append(outcome._replace(receipt=receipt))
        done = decisions.record(workspace, outcomes)
    return done.receipts, (*warnings, *done.warnings)
