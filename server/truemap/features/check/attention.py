"""Finds the notes that await attention, and gives each one word for why."""

from collections.abc import Sequence

from truemap.features.check import rule_findings
from truemap.features.check.report import is_ignored
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.findings import Finding
from truemap_graph.notes.advisories import state_to_show


def attention_by_note(snapshot: Snapshot, notebook: Notebook) -> dict[str, str]:
    """By id, the state to show for each note that is not plainly fresh."""
    of_rules = first_rule_findings(snapshot)
    states: dict[str, str] = {}
    for note in notebook.ledger.notes.values():
        verdict = notebook.verdict(note)
        of_rule = of_rules[note.id].code if note.id in of_rules else ""
        states[note.id] = state_to_show(verdict.state, verdict.anchors + verdict.guards, of_rule)
    return {id: state for id, state in states.items() if state != "fresh"}


def with_rule_findings(
    snapshot: Snapshot, notes: Sequence[NoteView], path: str | None = None
) -> tuple[NoteView, ...]:
    """The same notes, where each rule says whether it is broken. With a path, whether that file
    breaks it, which is quick enough for a hover."""
    found = first_rule_findings(snapshot, path) if any(each.rule for each in notes) else {}
    return tuple(
        each.model_copy(update={"rule_finding": found[each.id].code}) if each.id in found else each
        for each in notes
    )


def first_rule_findings(snapshot: Snapshot, path: str | None = None) -> dict[str, Finding]:
    """By the id of each rule note, the first import that breaks it, or failing that, the first file
    that keeps it from being checked. With a path, only that file counts."""

    def search() -> dict[str, Finding]:
        first: dict[str, Finding] = {}
        found = rule_findings.findings(
            snapshot.with_omitted_files(), None if path is None else [path]
        )
        for each in sorted(found, key=lambda f: (f.code != "broken-rule", f.path, f.line)):
            if not is_ignored(snapshot, each):
                first.setdefault(each.note, each)
        return first

    return notebook_of(snapshot).files.memo(("first rule findings", snapshot.role, path), search)
