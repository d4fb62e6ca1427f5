"""Finds the notes whose file was deleted or misplaced, though no review retired them."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from truemap.features.notes.notebook import notebook_of
from truemap.workspace.files.sparse import omits_notes
from truemap.workspace.history.commits import documents_at
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.removals import read_blobs
from truemap_analyzers.git.runner import Git, GitError, PartialCloneError, paths_in
from truemap_graph.documents.findings import Finding, severity_of
from truemap_graph.documents.notes import Receipt
from truemap_graph.errors import FormatError
from truemap_graph.notes.ledger import Ledger
from truemap_graph.notes.text_formats import decode, parse_receipt
from truemap_graph.store.committed.layout import NOTES, RECEIPTS, path_of


class MissingNote(NamedTuple):
    id: str
    anchors: tuple[str, ...]
    """As last reviewed."""
    found_at: str = ""
    """Where its file now lies unread, if it was moved within `.truemap/`."""

    @property
    def problem(self) -> str:
        on = f" on {', '.join(self.anchors[:3])}" if self.anchors else ""
        if self.found_at:
            return f"The note{on} is in {self.found_at}, where it is not read; move it to {NOTES}/"
        return (
            f"The file of the note{on} is gone, and no review retired it; "
            f"restore it, or run `truemap note retire {self.id} --accept`"
        )


def findings(
    snapshot: Snapshot, paths: Collection[str] | None, *, base: str = ""
) -> Iterator[Finding]:
    """A finding concerns the note's file and the files that its anchors name."""
    code = notebook_of(snapshot).code
    for note in missing_notes(snapshot, base):
        path = note.found_at or path_of(NOTES, note.id)
        concerned = (path, *(code.ref(anchor).path for anchor in note.anchors))
        if paths is None or any(each in paths for each in concerned):
            yield Finding(
                code="missing-note",
                severity=severity_of("missing-note"),
                path=path,
                line=1,
                message=note.problem,
                note=note.id,
                note_path=path,
                ref=next(iter(note.anchors), ""),
            )


def missing_notes(snapshot: Snapshot, base: str = "") -> list[MissingNote]:
    """The notes that have receipts but no file. If the receipts were deleted too, the note is found
    by comparing with `HEAD` or with the commit `base`."""
    if omits_notes(snapshot.files.disk):
        return []
    notebook, git, memo = notebook_of(snapshot), snapshot.git, snapshot.files.disk.memo
    ledger, unreadable = notebook.ledger, [f"{each.path}/" for each in notebook.invalid]

    def is_missing(id: str) -> bool:
        path = path_of(NOTES, id)
        if id in ledger.written or ledger.has_retirement(id):
            return False
        # A note that is narrowed to another role is not in the ledger.
        is_hidden = snapshot.role and os.path.lexists(snapshot.root / path)
        return not is_hidden and not f"{path}/".startswith(tuple(unreadable))

    anchors = {
        id: _anchors(ledger, id)
        for id in filter(is_missing, ledger.notes_without_files())
        if not memo(("pruned", id), partial(_was_pruned, git, ledger, id))
    }
    for commit in filter(None, dict.fromkeys((memo("head", git.revision), base))):
        try:
            anchors = _lost_since(snapshot, commit, is_missing) | anchors
        except GitError as error:
            if isinstance(error, PartialCloneError) and commit == base:
                raise
    misplaced = notebook.documents.source.misplaced_notes()
    return [
        MissingNote(id, anchors.get(id, ()), misplaced.get(id, ""))
        for id in sorted({*anchors, *filter(is_missing, misplaced)})
    ]


def missing_note_meant(snapshot: Snapshot, text: str) -> str:
    """The id of the missing note that an id or its start names, or empty."""
    start, ledger = text.removeprefix("note:"), notebook_of(snapshot).ledger
    if (
        not re.fullmatch(r"[a-z0-9_-]+", start)
        or snapshot.files.exists(text)
        or snapshot.files.exists(f"{text}/")
    ):
        return ""
    ids = [each.id for each in missing_notes(snapshot) if each.id.startswith(start)]
    if start in ids:
        return start
    if any(id.startswith(start) for id in ledger.written) or ledger.has_retirement(start):
        return ""
    if len(ids) == 1:
        return ids[0]
    # `check --since` may have found it in any commit.
    is_gone = not os.path.lexists(snapshot.root / path_of(NOTES, start))
    return start if is_gone and _deleting_commit(snapshot.git, start) else ""


def _lost_since(
    snapshot: Snapshot, commit: str, is_missing: Callable[[str], bool]
) -> dict[str, tuple[str, ...]]:
    """The anchors of the missing notes that were live and reviewed at a commit."""
    git, memo = snapshot.git, snapshot.files.disk.memo
    listing = ("ls-tree", "-z", "--name-only", commit, "--", f"{NOTES}/")

    def committed() -> set[str]:
        names = (name.rpartition("/")[2] for name in paths_in(git.run(*listing)))
        return {name.removesuffix(".md") for name in names if name.endswith(".md")}

    unread = memo(("note files", commit), committed).difference(
        notebook_of(snapshot).ledger.written
    )
    if not (lost := list(filter(is_missing, unread))):
        return {}
    store = snapshot.project
    then = memo(("ledger", commit), lambda: documents_at(git, commit, store).ledger)
    retirements = memo(("retired since", commit), lambda: retirements_since(git, commit))
    retired = {each.note for each in retirements}
    return {
        id: _anchors(then, id)
        for id in lost
        if id in then.notes and then.standing(id) and id not in retired
    }


def _anchors(ledger: Ledger, id: str) -> tuple[str, ...]:
    return tuple(record.ref for record in ledger.standing(id)[0].anchors)


def _was_pruned(git: Git, ledger: Ledger, id: str) -> bool:
    """Whether a note was pruned with all its receipts, while another branch reviewed it again."""
    commit = _deleting_commit(git, id)
    if not commit or git.file_at(git.revision(), path_of(NOTES, id)) is not None:
        return False
    receipts = [path_of(RECEIPTS, receipt.id) for receipt in ledger.standing(id)]
    with suppress(GitError):
        return not git.run("ls-tree", commit, "--", *receipts)
    return False


def _deleting_commit(git: Git, id: str) -> str:
    with suppress(GitError):
        options = ("-1", "--format=%H", "--no-renames", "--diff-filter=D")
        return git.run("log", *options, git.revision(), "--", path_of(NOTES, id)).decode().strip()
    return ""


def retirements_since(git: Git, commit: str) -> list[Receipt]:
    """The receipts by which later commits retired notes, though pruning may have deleted them."""
    options = ("--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=A")
    added = git.run(
        "log", *options, "--full-history", f"{commit}..{git.revision()}", "--", RECEIPTS
    )
    blobs = [line.split()[3].decode() for line in added.split(b"\n") if line.startswith(b":")]
    retired = []
    for source in read_blobs(git, blobs):
        with suppress(FormatError):
            receipt = parse_receipt("r", decode(source))
            if (receipt.action, receipt.verdict) == ("retire", "accepted"):
                retired.append(receipt)
    return retired
