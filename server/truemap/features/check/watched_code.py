"""Describes what a note with a finding watches, so that two revisions can be compared.

A note that is stale, unreviewed or unreadable stays so whatever happens to its code. Its finding
alone therefore cannot tell `check --since` whether a change touched that code.
"""

from collections.abc import Hashable, Iterator
from posixpath import basename, splitext

from truemap.features.check.rule_findings import is_enforced
from truemap.features.notes.notebook import Notebook
from truemap_graph.documents.findings import ON_IMPORTS, Finding
from truemap_graph.documents.freshness import AnchorFreshness
from truemap_graph.documents.notes import Note, Watch
from truemap_graph.notes.dependencies import dependencies_now
from truemap_graph.store.committed.layout import NOTES, path_of


def watched_state(notebook: Notebook, finding: Finding) -> Hashable:
    """Equal at two revisions if nothing that the finding is about differs between them."""
    if finding.code == "invalid-note":
        refs = _reviewed(notebook, _note_id(finding))
        return tuple(_state(notebook, ref, "code") for ref, _ in refs)
    if finding.code in ON_IMPORTS or not (note := notebook.ledger.notes.get(finding.note)):
        return ""
    if finding.code == "unreviewed-note":
        return note.content_hash(), note.anchors, _written_and_reviewed(notebook, note)
    anchor = next((each for each in _watched(notebook, note) if each.ref == finding.ref), None)
    if finding.code == "orphaned-note":
        # Its suggestion is a guess, which may change while the note stays as it was.
        return ""
    if anchor is None or finding.code == "moved-anchor":
        return finding.suggestion
    if finding.code == "dependency-changed":
        states = dependency_states(notebook, finding)
        return tuple((ref, states.get(ref)) for ref in anchor.changed_dependencies)
    bindings = frozenset((each.subject, each.now) for each in anchor.causes if each.subject)
    essential = dependency_states(notebook, finding, only_essential=True)
    own = _state(notebook, anchor.current_ref, "code" if anchor.ref in note.guards else note.watch)
    return own, bindings, tuple(essential.items())


def dependency_states(
    notebook: Notebook, finding: Finding, *, only_essential: bool = False
) -> dict[str, Hashable]:
    """The state of each dependency that the reviews of a finding's note recorded."""
    note, code = notebook.ledger.notes.get(finding.note), notebook.code
    now_at = {e.ref: e.current_ref for e in _watched(notebook, note)} if note else {}
    return {
        each.record.ref: each.changed and code.dependency_hashes(each.now_at, each.record.watch)
        for receipt in notebook.standing(finding.note)
        for record in (*receipt.anchors, *receipt.guards)
        if record.ref == finding.ref or finding.code == "unreviewed-note"
        for each in dependencies_now(record, code, now_at.get(record.ref, record.ref))
        if each.record.essential or (not only_essential and each.record.watch != "name")
    }


def unreadable_files(notebook: Notebook, finding: Finding) -> Iterator[str]:
    """The watched files that give no fingerprint, so that only git can say whether they changed."""
    refs = [ref for ref, _ in _reviewed(notebook, _note_id(finding))]
    if finding.code == "unreviewed-note":
        refs += notebook.ledger.notes[finding.note].anchors
    elif finding.code != "invalid-note":
        refs = [finding.ref] * (finding.code == "unverifiable-note")
    for ref in refs:
        present_code = notebook.code.look(ref, "code")
        if present_code.exists is not False and not present_code.fingerprint:
            yield notebook.code.ref(ref).path


def _watched(notebook: Notebook, note: Note) -> tuple[AnchorFreshness, ...]:
    return (*notebook.verdict(note).anchors, *notebook.verdict(note).guards)


def _written_and_reviewed(notebook: Notebook, note: Note) -> Hashable:
    """An edit by hand may have changed the anchors, or what is watched, so both versions count."""
    watched = [*((ref, note.watch) for ref in note.anchors), *_reviewed(notebook, note.id)]
    # Any edit may breach a rule that is not being enforced.
    is_blind = bool(note.rule) and not is_enforced(notebook, note)
    return frozenset(_state(notebook, ref, "code" if is_blind else watch) for ref, watch in watched)


def _reviewed(notebook: Notebook, note: str) -> list[tuple[str, Watch]]:
    receipts = notebook.ledger.standing(note)
    return [(record.ref, record.watch) for receipt in receipts for record in receipt.anchors]


def _note_id(finding: Finding) -> str:
    """An invalid note is known only by the name of its file."""
    id = splitext(basename(finding.path))[0]
    return finding.note or (id if path_of(NOTES, id) == finding.path else "")


def _state(notebook: Notebook, ref: str, watch: Watch) -> Hashable:
    present = notebook.code.look(ref, watch)
    found = present.fingerprint
    if not found or watch == "exists":
        return ref, present.exists
    if found.damaged:
        return ref, found.text
    if watch == "signature":
        return ref, found.signature
    return ref, notebook.code.logic(ref) or found.syntax, notebook.code.context(ref)
