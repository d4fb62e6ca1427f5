"""Turns verdicts on notes into findings."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from posixpath import basename, dirname

from truemap.features.code.locate import definitions_of
from truemap.features.code.named_code import Mentions, members_in
from truemap.features.code.resource_users import user_fingerprints, users_of
from truemap.features.notes.notebook import Notebook, notebook_of, whole_notebook
from truemap.features.review.changed_members import changed_members
from truemap.features.review.reviewed_code import ReviewedCode
from truemap.features.review.successors import successors_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.findings import Code, Finding, RelatedLine, severity_of
from truemap_graph.documents.freshness import AnchorFreshness, Cause
from truemap_graph.documents.notes import Note
from truemap_graph.refs import Ref
from truemap_graph.reports.advice import describe_members, describe_successor
from truemap_graph.reports.wording import count, describe_cause, describe_change, shorten
from truemap_graph.store.committed.layout import NOTES, path_of

_MOST_RELATED_LINES = 10


def findings(
    snapshot: Snapshot, paths: Collection[str] | None, skipped: Collection[str] = ()
) -> Iterator[Finding]:
    """A finding concerns its own file, its note's file, and the file that its anchor names. With
    paths, the notes whose ids are `skipped` are not judged."""
    if paths is None:
        yield from findings_in(snapshot, whole_notebook(snapshot), None)
        return
    notebook = notebook_of(snapshot)
    for finding in findings_in(snapshot, notebook, _near(notebook, paths).difference(skipped)):
        anchored = notebook.code.ref(finding.ref).path if finding.note else finding.path
        if any(path in paths for path in (finding.path, finding.note_path, anchored)):
            yield finding


def findings_in(
    snapshot: Snapshot, notebook: Notebook, among: Iterable[str] | None
) -> Iterator[Finding]:
    """The findings on all notes or those `among` some ids, and on the files that are invalid."""
    for path, line, message in notebook.invalid:
        yield Finding(code="invalid-note", severity="error", path=path, line=line, message=message)
    for note in notebook.ledger.notes.values() if among is None else notebook.notes_among(among):
        yield from findings_about(snapshot, notebook, note)


def _near(notebook: Notebook, paths: Collection[str]) -> set[str]:
    files = (path for path in paths if dirname(path) == NOTES and path.endswith(".md"))
    ids = {basename(path).removesuffix(".md") for path in files}
    code = (path for path in paths if notebook.files.exists(path))
    return ids.union(*map(notebook.places.near, code))


def findings_about(snapshot: Snapshot, notebook: Notebook, note: Note) -> Iterator[Finding]:
    verdict = notebook.verdict(note)
    for anchor in verdict.anchors:
        for code, problem, causes in anchor_problems(snapshot, notebook, note, anchor):
            suggestion = anchor.moved_to
            for each in successors_of(snapshot, note) if code == "orphaned-note" else ():
                if each.anchor == anchor.ref:
                    suggestion, problem = each.ref, f"{problem}. {describe_successor(each)}"
            finding = finding_on(notebook, note, anchor, code, problem, causes)
            yield finding.model_copy(update={"suggestion": suggestion})
            if code == "unreviewed-note":
                return
    for guard in verdict.guards:
        for code, problem, causes in guard_problems(guard):
            yield finding_on(notebook, note, guard, code, problem, causes)


def anchor_problems(
    snapshot: Snapshot, notebook: Notebook, note: Note, anchor: AnchorFreshness
) -> Iterator[tuple[Code, str, Sequence[Cause]]]:
    """What is wrong at one anchor: a finding's code, a sentence with no full stop, and causes."""
    for code, problem, causes in _problems(anchor):
        place = notebook.code.ref(anchor.current_ref)
        if code == "stale-note" and place.is_folder:
            problem += _changed_files(snapshot, notebook, note, anchor)
        elif code == "stale-note" and not causes and not place.is_resource:
            problem += _changed_members(snapshot, notebook, note, anchor)
        yield code, problem, causes


def guard_problems(guard: AnchorFreshness) -> Iterator[tuple[Code, str, Sequence[Cause]]]:
    """The same as `anchor_problems`, for a guard."""
    for code, problem, causes in _problems(guard):
        preface = "" if code == "moved-anchor" else "A guard needs review. "
        yield code, preface + problem, causes


def finding_on(
    notebook: Notebook,
    note: Note,
    anchor: AnchorFreshness,
    code: Code,
    problem: str,
    causes: Sequence[Cause] = (),
) -> Finding:
    """A finding about a note. It points at an anchor or guard, or at the note's file if that code
    is gone or unreviewed."""
    place, span = notebook.code.ref(anchor.current_ref), None
    if anchor.state not in ("orphaned", "unreviewed"):
        is_resource = place.is_resource
        span = (
            _changed_use(notebook, note, place)
            if is_resource
            else _name_span(notebook.files, place)
        )
    path, line, start, end = span or (path_of(NOTES, note.id), 1, 0, 0)
    return Finding(
        code=code,
        severity=severity_of(code),
        path=path,
        line=line,
        start=start,
        end=end,
        message=f'{problem}. {note.kind.capitalize()}: "{shorten(note.text)}"',
        note=note.id,
        note_path=path_of(NOTES, note.id),
        ref=anchor.ref,
        suggestion=anchor.moved_to,
        related=tuple(
            RelatedLine(path=e.path, line=e.line, message=describe_cause(e, anchor.ref))
            for e in causes[:_MOST_RELATED_LINES]
            if notebook.files.exists(e.path) and not e.path.endswith("/")
        ),
    )


def old_receipt_warnings(notebook: Notebook) -> tuple[str, ...]:
    notes = notebook.notes_among(notebook.lookup.ids("old receipt", ()))
    # The meaning of a whole file or folder is all in its own text.
    on_definitions = (each for each in notes if each.evidence or "::" in "".join(each.anchors))
    if not (ids := [note.id for note in on_definitions if notebook.rests_on_old_receipt(note)]):
        return ()
    listed = ", ".join(sorted(ids)[:3]) + ", …" * (len(ids) > 3)
    return (
        f"Imports, surroundings and indirect dependencies are not watched for "
        f"{count(len(ids), 'note')} ({listed}): an earlier release wrote the receipt, and no "
        "commit here has the code that was reviewed. In a full clone that has it committed, run "
        "`truemap review upgrade` and commit .truemap/, or confirm each note.",
    )


def _problems(anchor: AnchorFreshness) -> Iterator[tuple[Code, str, Sequence[Cause]]]:
    if anchor.state == "stale":
        where = _where(anchor.causes) if anchor.causes else ""
        yield "stale-note", f"{describe_change(anchor)} since the review{where}", anchor.causes
    elif anchor.state == "orphaned":
        yield "orphaned-note", "; ".join(filter(None, (f"{anchor.ref} is gone", anchor.reason))), ()
    elif anchor.state == "unreviewed":
        yield "unreviewed-note", "This note was written or edited by hand, and awaits review", ()
    elif anchor.state == "unknown":
        yield "unverifiable-note", f"{anchor.ref} cannot be checked, because {anchor.reason}", ()
    if anchor.moved_to:
        yield "moved-anchor", f"{anchor.ref} is now {anchor.moved_to}", ()
    types = [each for each in anchor.causes if each.kind == "types"]
    dependencies = [each for each in anchor.causes if each.is_dependency]
    advice: dict[Code, list[Cause]] = {"types-changed": types, "dependency-changed": dependencies}
    for code, causes in advice.items():
        if causes:
            where = _where(causes) if causes[0].subject else ""
            yield code, f"{describe_cause(causes[0], anchor.ref)} since the review{where}", causes


def _where(causes: Sequence[Cause]) -> str:
    """The line of the first cause, and what the others are."""
    others = [each.subject or f"the {each.kind}" for each in causes[1:]]
    more = f" and {len(others) - 2} more" if len(others) > 2 else ""
    also = f"; so did {', '.join(others[:2])}{more}" if others else ""
    return f" ({causes[0].path}:{causes[0].line}){also}"


def _changed_files(
    snapshot: Snapshot, notebook: Notebook, note: Note, folder: AnchorFreshness
) -> str:
    """The end of a sentence that names the files which made a folder stale."""
    receipt = notebook.receipt(note)
    assert receipt is not None
    record = receipt.anchors[note.anchors.index(folder.ref)]
    files = ReviewedCode(snapshot, receipt).changed_files(record)
    mentions = Mentions(note.text)
    files.sort(key=lambda phrase: mentions.rank(Ref(phrase.partition(" ")[0])) is None)
    more = f", and {len(files) - 3} more" if len(files) > 3 else ""
    return f": {', '.join(files[:3])}{more}" if files else ""


def _changed_members(
    snapshot: Snapshot, notebook: Notebook, note: Note, anchor: AnchorFreshness
) -> str:
    """The end of a sentence that names the changed members of a class, file or section."""
    files, place = notebook.files, notebook.code.ref(anchor.current_ref)
    if not members_in(files, place) or not (receipt := notebook.receipt(note)):
        return ""
    record = receipt.anchors[note.anchors.index(anchor.ref)]
    key = ("reviewed text", record.text, record.ref)
    before = files.disk.memo(key, lambda: ReviewedCode(snapshot, receipt).text(record, "code"))
    if before is None:
        return ""
    members = changed_members(files, place, before.text, note.watch, note.text).members
    return f" ({describe_members(members, 3)})" if members else ""


def _changed_use(notebook: Notebook, note: Note, resource: Ref) -> tuple[str, int, int, int] | None:
    """Where new or changed code touches a resource. None if a user of it was only removed."""
    receipt = notebook.receipt(note)
    seen = [each for record in (receipt.anchors if receipt else ()) for each in record.members]
    refs, hashes = {each.ref for each in seen}, {each.syntax for each in seen}
    now = user_fingerprints(notebook.files, resource)
    users = users_of(notebook.files.unmasked, resource)
    unseen = [u for u in users if now[u.ref].syntax not in hashes]
    for user in sorted(unseen, key=lambda each: str(each.ref) in refs):
        flow = user.touches[0].flow
        return user.ref.path, flow.line, flow.start, flow.end
    return None


def _name_span(files: FileSet, ref: Ref) -> tuple[str, int, int, int]:
    for each in definitions_of(files.unmasked, ref):
        return ref.path, each.name_line, each.name_start, each.name_end
    return ref.path or "./", 1, 0, 0
