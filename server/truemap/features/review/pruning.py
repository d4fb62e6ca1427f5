"""Deletes the notes and receipts that no verdict depends on. Git's history keeps them."""

from contextlib import suppress

from truemap.features.notes.missing_notes import missing_notes
from truemap.features.review.lock import editing_notes
from truemap.workspace.workspace import Workspace
from truemap_analyzers.git.runner import Git, GitError, PartialCloneError, paths_in
from truemap_graph.documents.explanation import PruneReport
from truemap_graph.errors import TruemapError
from truemap_graph.notes.ledger import Ledger
from truemap_graph.notes.review import prunable
from truemap_graph.reports.wording import count
from truemap_graph.store.committed.layout import NOTES, PATCHES, RECEIPTS, path_of


def prune(workspace: Workspace) -> PruneReport:
    if not workspace.git.is_on_default_branch():
        raise TruemapError(
            "two branches that both prune can conflict; prune on the default branch, "
            "or on a new branch from it (`git config init.defaultBranch NAME` names it where "
            "there is no main or master)"
        )
    with editing_notes(workspace):
        documents = workspace.project.load({})
        ledger = documents.ledger
        # A file that cannot be read may be the very one that needs a receipt.
        for path, line, message in documents.invalid:
            raise TruemapError(f"{path}:{line}: {message}; fix that file before pruning")
        spared = _notes_changed_elsewhere(ledger, _changed_on_open_branches(workspace.git))
        # Its receipts are what shows that a note is missing.
        missing = {note.id for note in missing_notes(workspace.snapshot())}
        notes, receipts = prunable(ledger, spared | missing)
        files = [(id, path_of(NOTES, id)) for id in notes]
        files += [(ledger.receipts[id].note, path_of(RECEIPTS, id)) for id in receipts]
        kept = _kept_until_committed(workspace.git, files)
        notes = [id for id in notes if path_of(NOTES, id) not in kept]
        receipts = [id for id in receipts if path_of(RECEIPTS, id) not in kept]
        paths = [path_of(NOTES, id) for id in notes] + [path_of(RECEIPTS, id) for id in receipts]
        warnings = workspace.project.change(deleted=paths)
    warning = (
        f"Left the files of {count(len(spared), 'note')} that unmerged branches change "
        f"({', '.join(sorted(spared))}); merge or delete those branches, then prune again."
    )
    warnings += (warning,) if spared else ()
    if kept:
        left = count(len(kept), "file")
        warnings += (f"Left {left} that no commit holds; commit .truemap/, then prune again.",)
    return PruneReport(notes=tuple(notes), receipts=tuple(receipts), warnings=warnings)


def _kept_until_committed(git: Git, files: list[tuple[str, str]]) -> set[str]:
    """The files that pruning must keep, because git could not restore them. `files` are (note,
    path) pairs in the order of deletion. Once one is kept, so are the later ones of the same note,
    which may retire or reject it."""
    committed: set[str] = set()
    with suppress(GitError):
        listed = git.run("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", NOTES, RECEIPTS)
        committed = set(paths_in(listed)).difference(git.tracked_changed_since("HEAD"))
    held, kept = set(), set()
    for note, path in files:
        if note in held or path not in committed:
            held.add(note)
            kept.add(path)
    return kept


def _notes_changed_elsewhere(ledger: Ledger, changed: set[str]) -> set[str]:
    """The retired or rejected notes that an unmerged branch also changes. Their receipts must stay,
    so that the retirement or rejection still wins after the merge."""
    return {
        receipt.note
        for receipt in ledger.receipts.values()
        if (receipt.verdict == "rejected" and path_of(PATCHES, receipt.patch) in changed)
        or (ledger.state(receipt.note) != "live" and path_of(NOTES, receipt.note) in changed)
    }


def _changed_on_open_branches(git: Git) -> set[str]:
    options = ("-z", "--format=", "--name-only", "--relative", "--no-renames")
    unmerged = ("--branches", "--remotes", "--not", "HEAD")
    try:
        return set(paths_in(git.run("log", *options, *unmerged, "--", NOTES, PATCHES)))
    except PartialCloneError:
        raise
    except GitError:
        return set()
