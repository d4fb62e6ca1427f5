"""What to tell an agent before an edit (invariants) and after it (findings). Needs no index."""

import re
from collections.abc import Container, Iterator, Sequence, Set

from truemap.features.check import note_findings
from truemap.features.check.report import check, guarded
from truemap.features.code.locate import ref_around
from truemap.features.code.resource_users import touches_in
from truemap.features.code.route_handlers import route_files
from truemap.features.code.source_notes import comments_on, instruction_notes
from truemap.features.hooks.told_findings import ToldFindings
from truemap.features.notes.function_edits import is_on_other_functions
from truemap.features.notes.guarded_notes import notes_guarded_by, notes_tested_through
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.features.notes.relying_notes import notes_affected_by, notes_relying_on
from truemap.features.review.changed_lines import findings_with_changed_lines, with_changed_lines
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.agents import EditAdvice
from truemap_graph.documents.findings import CheckReport, Finding
from truemap_graph.documents.notes import Note
from truemap_graph.refs import Ref
from truemap_graph.store.committed.layout import NOTES, path_of

_MOST_RELYING = 50


def before_edit(
    snapshot: Snapshot, path: str, passages: Sequence[str] = (), session: str = ""
) -> EditAdvice:
    """The invariants on the passages of a file that are about to be replaced, or on all of it."""
    files = snapshot.files
    notebook = notebook_of(snapshot)
    refs = _touched(files, path, passages)
    if refs is None:
        views = notebook.governing(Ref(path)) + notebook.within(Ref(path))
    else:
        views = [view for ref in refs for view in notebook.governing(ref)]
    comments = (
        comment
        for ref in refs or [Ref(path)]
        for comment in comments_on(files, ref)
        if refs is None or ref.name or comment.ref == str(ref)
    )
    told = ToldFindings(snapshot, session)
    if session and not told.has_looked_at(path):
        for place, findings in _findings_by_place(snapshot, path).items():
            if not told.has_looked_at(place):
                told.replace(place, findings)
        told.keep_shape(path)
    edited = [Ref(path)] if refs is None else [ref for ref in refs if ref.name]
    given = {view.id for view in views}
    relying = dict.fromkeys(id for ref in edited for id in notes_relying_on(notebook, ref))
    wanted = notebook.ids_of_kind("invariant") - given
    invariants = [id for id in relying if id in wanted]
    listed = (notebook.ledger.notes[id] for id in invariants[:_MOST_RELYING])
    guard_of = {n.id: n for ref in refs or [Ref(path)] for n in _guarded_by(notebook, ref, refs)}
    return EditAdvice(
        guard_of=with_changed_lines(
            snapshot, map(notebook.view, list(guard_of.values())[:_MOST_RELYING])
        ),
        relied_on_by=with_changed_lines(snapshot, map(notebook.view, listed)),
        left_out=len(invariants[_MOST_RELYING:]),
        notes=with_changed_lines(
            snapshot, {view.id: view for view in views if view.kind == "invariant"}.values()
        ),
        source_notes=tuple({comment.line: comment for comment in comments}.values()),
    )


def after_edit(snapshot: Snapshot, path: str, session: str = "") -> EditAdvice:
    """The findings that fail `check` because of a file, and those of notes that rely on it.

    Each is reported once per agent session.
    """
    told = ToldFindings(snapshot, session)
    edited = told.edited_functions(path)
    by_place = _findings_by_place(snapshot, path, edited, told.notes_at(path) if edited else set())
    new = [each for place, findings in by_place.items() for each in told.replace(place, findings)]
    told.keep_shape(path)
    affected = notes_affected_by(notebook_of(snapshot), path, edited) if new else []
    return EditAdvice(
        findings=findings_with_changed_lines(snapshot, new),
        to_verify=tuple(_to_verify(snapshot, path, told, new)),
        left_out=len(affected[_MOST_RELYING:]),
    )


def team_instructions(snapshot: Snapshot, path: str, among: Container[str]) -> EditAdvice:
    """The instructions for a file that some files hold, as far as they may be shown."""
    return EditAdvice(source_notes=tuple(instruction_notes(snapshot.files, path, among)))


def _guarded_by(notebook: Notebook, ref: Ref, placed: Sequence[Ref] | None) -> list[Note]:
    """An edit between a file's definitions, as to an import, is not taken for one to its tests."""
    notes = notes_guarded_by(notebook, ref)
    if ref.name or placed is None:
        return notes
    return [note for note in notes if str(ref) in note.guards]


def _to_verify(
    snapshot: Snapshot, path: str, told: ToldFindings, new: Sequence[Finding]
) -> list[str]:
    """The notes that now await their guards, and those whose guards call what was edited."""
    notebook = notebook_of(snapshot)
    ids = [each.note for each in new if each.code == "guard-pending"]
    for note in notes_tested_through(notebook, path)[:_MOST_RELYING]:
        if told.claim(path, note.id) and notebook.verdict(note).state in ("fresh", "guarded"):
            ids.append(note.id)
    return list(dict.fromkeys(ids))


def _touched(files: FileSet, path: str, passages: Sequence[str]) -> list[Ref] | None:
    """The innermost definitions that hold the passages. None if one of them cannot be placed."""
    text = files.unmasked.text(path) or ""
    spans = [list(_spans(text, passage)) for passage in passages]
    if not spans or not all(spans):
        return None
    lines = sorted({line for found in spans for span in found for line in span})
    return list(dict.fromkeys(ref_around(files, path, line) for line in lines))


def _spans(text: str, passage: str) -> Iterator[range]:
    passage = passage.replace("\r\n", "\n").strip()
    line, counted = 1, 0
    for match in re.finditer(re.escape(passage), text) if passage else ():
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        yield range(line, line + passage.count("\n") + 1)


def _findings_by_place(
    snapshot: Snapshot,
    path: str,
    edited: Sequence[Ref] | None = None,
    in_doubt: Set[str] = frozenset(),
) -> dict[str, list[Finding]]:
    """The errors on a file, and on each noted folder or resource that its content is part of.

    They are kept apart because a session should hear of a folder once, not for each of its files.
    If only some functions were `edited`, notes on the others are skipped, unless they are
    `in_doubt` or rely on what changed.
    """
    notebook = notebook_of(snapshot)
    by_place: dict[str, list[Finding]] = {path: []}
    affected = notes_affected_by(notebook, path, edited)
    apart = {
        n.id for n in notebook.near(path) if edited and is_on_other_functions(notebook, n, edited)
    }
    skipped = apart.difference(affected, in_doubt)
    for finding in check(snapshot, {path}, errors_only=True, skipped=skipped).findings:
        if not notebook.code.ref(finding.ref).is_resource:
            by_place[path].append(finding)
    # These findings lie outside the file, so `check` gives them only for their notes' files.
    note_files = set()
    for note in notebook.near(path):
        for anchor in map(notebook.code.ref, note.anchors):
            if _depends_on_file(notebook, note, anchor, path):
                by_place.setdefault(anchor.path, [])
                note_files.add(path_of(NOTES, note.id))
    for finding in check(snapshot, note_files, errors_only=True).findings if note_files else ():
        findings = by_place.get(notebook.code.ref(finding.ref).path)
        if findings is not None and finding not in by_place[path]:
            findings.append(finding)
    ids = dict.fromkeys((*affected[:_MOST_RELYING], *sorted(in_doubt)))
    relying = [notebook.ledger.notes[id] for id in ids if id in notebook.ledger.notes]
    elsewhere = (*_of_relying_notes(snapshot, relying), *_of_guarded_notes(snapshot, path))
    told = {(each.code, each.note, each.ref) for each in by_place[path]}
    for finding in guarded(snapshot, CheckReport(findings=elsewhere)).findings if elsewhere else ():
        if (finding.code, finding.note, finding.ref) not in told:
            by_place[path].append(finding)
    return by_place


def _of_relying_notes(snapshot: Snapshot, notes: Sequence[Note]) -> Iterator[Finding]:
    notebook = notebook_of(snapshot)
    for note in notes:
        anchors = notebook.verdict(note).anchors
        affected = {anchor.ref for anchor in anchors if anchor.causes}
        for finding in note_findings.findings_about(snapshot, notebook, note):
            if finding.code in ("dependency-changed", "stale-note") and finding.ref in affected:
                yield finding


def _of_guarded_notes(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    """The errors on guards that the file holds or held, or whose set-up or helpers it does."""
    notebook = notebook_of(snapshot)
    for note in notes_guarded_by(notebook, Ref(path))[:_MOST_RELYING]:
        for finding in note_findings.findings_about(snapshot, notebook, note):
            if finding.severity == "error" and finding.ref in note.guards:
                yield finding


def _depends_on_file(notebook: Notebook, note: Note, anchor: Ref, path: str) -> bool:
    """Whether an anchor is a folder that holds the file, a resource that it uses, or was in it.

    The last case applies only once the file is deleted.
    """
    if anchor.is_folder:
        return anchor.contains(Ref(path))
    if not anchor.is_resource:
        return anchor.path == path and not notebook.files.exists(path)
    records = (
        record for receipt in notebook.ledger.standing(note.id) for record in receipt.anchors
    )
    users = (user for record in records if record.ref == str(anchor) for user in record.members)
    used_at_review = any(notebook.code.ref(user.ref).path == path for user in users)
    if anchor.is_route:
        return used_at_review or path in route_files(notebook.files)
    return used_at_review or any(each.target == anchor for each in touches_in(notebook.files, path))
