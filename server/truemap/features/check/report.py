"""Finds what is no longer true. Diagnostics and `truemap check` both come from here."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from truemap.features.check import (
    dead_references,
    note_findings,
    out_of_sync,
    rule_findings,
    stale_comments,
    stale_docs,
)
from truemap.features.check.guard_findings import Outcomes, with_guards
from truemap.features.notes import missing_notes
from truemap.features.notes.notebook import notebook_of
from truemap.workspace.files.settings import path_matcher
from truemap.workspace.history.removed_names import history_gaps
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.runner import PartialCloneError
from truemap_graph.documents.config import Ignore
from truemap_graph.documents.findings import CheckReport, Finding
from truemap_graph.documents.notes import Note

Source = Callable[[Snapshot, Collection[str] | None], Iterable[Finding]]
"""Gives the findings that concern some files, or with None, all findings. It needs no index."""

HISTORY_WARNING = (
    f"Dead references, stale docs and stale comments may be missed: {PartialCloneError()}."
)


def check(
    snapshot: Snapshot,
    paths: Collection[str] | None = None,
    *,
    base: str = "",
    errors_only: bool = False,
    skipped: Collection[str] = (),
) -> CheckReport:
    """`base` is the commit that marked comments are compared with, if not the base revision.
    Notes that it has must still be there. With paths, `skipped` notes are not judged."""
    report = check_without_guards(
        snapshot, paths, base=base, errors_only=errors_only, skipped=skipped
    )
    return guarded(snapshot, report)


def guarded(
    snapshot: Snapshot,
    report: CheckReport,
    outcomes: Outcomes | None = None,
    among: Collection[str] | None = None,
) -> CheckReport:
    """Apply guards to a report from `check_without_guards`. `with_guards` has the rules."""
    report = with_guards(snapshot, report, outcomes, among)
    kept = (each for each in report.findings if not is_ignored(snapshot, each))
    return report.model_copy(update={"findings": _in_order(kept)})


def check_without_guards(
    snapshot: Snapshot,
    paths: Collection[str] | None = None,
    *,
    base: str = "",
    errors_only: bool = False,
    skipped: Collection[str] = (),
) -> CheckReport:
    """The findings before guards are applied: a guarded note whose code changed counts as stale."""
    snapshot = snapshot.with_omitted_files()
    sources: tuple[Source, ...] = (
        partial(note_findings.findings, skipped=skipped),
        rule_findings.findings,
        partial(missing_notes.findings, base=base),
    )
    if not errors_only:
        sources += (dead_references.findings, stale_docs.findings)
        sources += (partial(stale_comments.findings, base=base),)
        sources += (partial(out_of_sync.findings, base=base),)
    found = {finding for source in sources for finding in source(snapshot, paths)}
    found = {each for each in found if each.severity == "error" or not errors_only}
    kept = (f for f in found if not is_ignored(snapshot, f))
    incomplete = any(
        _is_wanted(snapshot, code) for code in tuple(history_gaps(snapshot.files.disk))
    )
    warnings: tuple[str, ...] = ()
    if paths is None:
        warnings += (*rule_findings.blind_spots(snapshot),)
        warnings += note_findings.old_receipt_warnings(notebook_of(snapshot))
    return CheckReport(
        findings=_in_order(kept),
        notes=len(notebook_of(snapshot).ledger.notes),
        incomplete=incomplete,
        warnings=(*warnings, HISTORY_WARNING) if incomplete else warnings,
    )


def check_notes_without_guards(snapshot: Snapshot, notes: Iterable[Note]) -> CheckReport:
    """The part of `check_without_guards` that is about the code under some notes."""
    snapshot = snapshot.with_omitted_files()
    notebook = notebook_of(snapshot)
    found = {f for note in notes for f in note_findings.findings_about(snapshot, notebook, note)}
    return CheckReport(findings=_in_order(f for f in found if not is_ignored(snapshot, f)))


def exit_status(report: CheckReport, *, strict: bool) -> int:
    """0 if all is well, 1 for findings, and 2 if findings that would count may have been missed."""
    if any(finding.severity == "error" for finding in report.findings):
        return 1
    if not strict:
        return 0
    return 2 if report.incomplete else int(bool(report.findings))


def is_ignored(snapshot: Snapshot, finding: Finding) -> bool:
    return any(ignores(each, finding) for each in snapshot.config.ignore)


def _in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(
        sorted(findings, key=lambda f: (f.path, f.line, f.start, f.code, f.note, f.message))
    )


def _is_wanted(snapshot: Snapshot, code: str) -> bool:
    """Whether findings with a code are reported for any path at all."""
    everywhere = (each for each in snapshot.config.ignore if not each.paths)
    return not any(not each.codes or code in each.codes for each in everywhere)


def ignores(ignore: Ignore, finding: Finding) -> bool:
    by_code = not ignore.codes or finding.code in ignore.codes
    return by_code and (not ignore.paths or bool(path_matcher(ignore.paths)(finding.path)))
