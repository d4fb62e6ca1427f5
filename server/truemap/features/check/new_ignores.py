"""Lists the notes whose errors a change hides by adding an `[[ignore]]` to the settings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from truemap.features.check.guard_findings import Outcomes
from truemap.features.check.report import check_without_guards, guarded, ignores
from truemap.features.check.vouched_notes import vouched_note
from truemap.features.notes.notebook import notebook_of
from truemap.features.review.diffs import diffs_since_review
from truemap.features.review.vouched_diffs import diff_text, joined
from truemap.workspace.files.settings import CONFIG_PATH, parse_config
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.config import Ignore
from truemap_graph.documents.findings import Finding, severity_of
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.errors import TruemapError
from truemap_graph.reports.wording import shorten

_MOST_FINDINGS_QUOTED = 3


class IgnoreChange(NamedTuple):
    """One root's `[[ignore]]` entries at the base commit, and those that it has gained."""

    before: tuple[Ignore, ...] = ()
    added: tuple[Ignore, ...] = ()
    """Only those that can hide an error."""
    folder: str = ""
    """The path from that root to the nested one whose findings are asked about."""

    def hides(self, finding: Finding) -> bool:
        finding = finding.model_copy(update={"path": self.folder + finding.path.removeprefix("./")})
        was_hidden = any(ignores(each, finding) for each in self.before)
        return not was_hidden and any(ignores(each, finding) for each in self.added)

    def warnings(self) -> tuple[str, ...]:
        """One warning for each new entry. Even one that hides nothing now may hide a later
        error."""
        return tuple(
            f"This change adds an [[ignore]] to {CONFIG_PATH} that hides "
            f"{', '.join(each.codes) or 'all findings'} in "
            f"{shorten(', '.join(each.paths)) or 'every file'}."
            for each in self.added
        )


def ignore_change(snapshot: Snapshot, base: str) -> IgnoreChange:
    entries = snapshot.config.ignore
    serious = [e for e in entries if not e.codes or "error" in map(severity_of, e.codes)]
    if not serious:
        return IgnoreChange()
    try:
        before = parse_config(snapshot.git.file_at(base, CONFIG_PATH) or b"").ignore
    except (TruemapError, ValueError):
        # Settings that cannot be read there count as none, so that no entry goes unlisted.
        before = ()
    return IgnoreChange(before, tuple(each for each in serious if each not in before))


def silenced_notes(
    snapshot: Snapshot, base: str, changes: Sequence[IgnoreChange], outcomes: Outcomes | None
) -> Iterator[VouchedNote]:
    """`changes` are those to this root's settings, and to the settings of the root above it."""
    if not any(each.added for each in changes):
        return
    strict = replace(snapshot, fixed_config=snapshot.config.model_copy(update={"ignore": ()}))
    report = guarded(strict, check_without_guards(strict, base=base, errors_only=True), outcomes)
    hidden: dict[str, list[Finding]] = {}
    for finding in report.findings:
        if any(each.hides(finding) for each in changes):
            hidden.setdefault(finding.note, []).append(finding)
    notebook = notebook_of(snapshot)
    for note in (notebook.ledger.notes[id] for id in hidden if id in notebook.ledger.notes):
        findings = hidden[note.id]
        details = [
            f"A new [[ignore]] hides {each.code} at {each.path}:{each.line}: "
            f"{shorten(each.message, 300)}"
            for each in findings[:_MOST_FINDINGS_QUOTED]
        ]
        if more := len(findings[_MOST_FINDINGS_QUOTED:]):
            details.append(f"It hides {more} more.")
        diff = joined(map(diff_text, diffs_since_review(snapshot, note.id)))
        yield vouched_note(notebook, note, "ignore", details=details, diff=diff)
