"""Upgrades receipts of format version 1 in memory, by reading the reviewed code from git."""

from collections.abc import Iterator
from contextlib import suppress
from posixpath import basename, splitext
from typing import TypeVar

from truemap.features.notes.anchor_records import full_record, with_evidence
from truemap.features.notes.anchored_code import AnchoredCode
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.history.commits import CommitDisk
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.fingerprints.landmarks import checksums_in, landmarks_of
from truemap_analyzers.git.runner import Git, GitError, paths_in
from truemap_analyzers.registry import language_of
from truemap_graph.documents.notes import AnchorRecord, Claim, Record
from truemap_graph.errors import TruemapError
from truemap_graph.ids import digest, digest_parts
from truemap_graph.notes.freshness import unchanged
from truemap_graph.store.committed.layout import RECEIPTS

R = TypeVar("R", bound=Record)


def upgraded(snapshot: Snapshot, receipt: R, claim: Claim) -> R:
    """The receipt as a review of the same code would write it today.

    It stays as it is, at version 1, if it gains nothing or this clone lacks that code. The present
    code is never a stand-in: what has changed since the review would pass for reviewed.
    """
    if not needs_upgrade(receipt, claim):
        return receipt
    return snapshot.files.disk.memo(
        ("upgraded", snapshot.commit, receipt.id, receipt.note_hash),
        lambda: _from_history(snapshot, receipt, claim),
    )


def needs_upgrade(receipt: Record, claim: Claim) -> bool:
    """Whether a receipt has format version 1, and version 2 would watch more for its note."""
    if receipt.schema_version > 1 or receipt.note_hash != claim.content_hash():
        return False
    cites_code = any(not ref.startswith(("note:", "memory:")) for ref in receipt.evidence)
    return (cites_code and bool(receipt.anchors)) or any(map(_is_on_code, receipt.anchors))


def _is_on_code(record: AnchorRecord) -> bool:
    language = language_of(record.ref.partition("::")[0])
    is_code = record.ref.endswith("/") or bool(language and language.meaning_rules)
    return is_code and record.watch != "exists"


def _from_history(snapshot: Snapshot, receipt: R, claim: Claim) -> R:
    with suppress(GitError):
        for commit in _likely_commits(snapshot, receipt):
            if commit and (records := _cached_records(snapshot, commit, receipt, claim)):
                return receipt.model_copy(update={"schema_version": 2, "anchors": records})
    return receipt


def _likely_commits(snapshot: Snapshot, receipt: Record) -> Iterator[str]:
    """The commits that may have the reviewed code, likeliest first: the one that added the receipt
    (which holds after a squash or rebase too), the one checked out at the review, and the next one
    that touches the code."""
    adding = _adding_commits(snapshot).get(receipt.id, "")
    yield adding
    yield receipt.revision
    if adding and snapshot.commit != adding:
        paths = [each.ref.partition("::")[0] for each in receipt.anchors if _is_on_code(each)]
        later = ("--reverse", "--topo-order", f"{adding}..{snapshot.git.revision()}")
        yield from snapshot.git.run("rev-list", *later, "--", *paths).decode().split()[:1]


def _cached_records(
    snapshot: Snapshot, commit: str, receipt: Record, claim: Claim
) -> tuple[AnchorRecord, ...]:
    def compute() -> list[dict[str, object]]:
        records = _records_at(_files_at(snapshot, commit), receipt, claim)
        return [each.model_dump(mode="json", exclude_defaults=True) for each in records]

    # The cache is shared between clones, and a verdict must not depend on what it holds.
    if not snapshot.files.disk.memo(("has commit", commit), lambda: snapshot.git.commit(commit)):
        return ()
    sealed = ascii(snapshot.files.disk.sealed)
    about = digest_parts(commit, ascii(snapshot.root), sealed, digest(receipt.pack()))
    stored = snapshot.contents.derived(f"{about}:upgraded receipt", compute)
    return tuple(map(AnchorRecord.model_validate, stored))


def _files_at(snapshot: Snapshot, commit: str) -> FileSet:
    """The files at a commit. Only the latest result is cached, since each holds a whole listing."""
    present = snapshot.files.disk
    last = present.memo("files at a reviewed commit", dict[str, FileSet])
    if (files := last.get(commit)) is None:
        disk = CommitDisk(Git(snapshot.root), commit, present)
        files = snapshot.files.variant(disk, {})
        last.clear()
        last[commit] = files
    return files


def _records_at(files: FileSet, receipt: Record, claim: Claim) -> list[AnchorRecord]:
    """New anchor records from the files of a past commit. Empty unless every anchor there matches
    the receipt."""
    code, records = AnchoredCode(files), []
    for old in receipt.anchors:
        if not _is_on_code(old):
            records.append(_with_checksum_landmarks(code, old))
            continue
        then = code.look(old.ref, old.watch).comparable_to(old)
        if then is None or not unchanged(old, then):
            return []
        try:
            new = full_record(code, old.ref, old.watch, claim.kind)
        except GitError:
            raise
        except TruemapError:
            return []
        # A dependency that changed between the review and the commit stays as it was reviewed.
        differing = {each.ref: each for each in old.relied_on if code.has_changed(each.ref, each)}
        dependencies = {each.ref: each for each in new.dependencies} | differing
        fields = {
            "dependencies": tuple(dependencies.values()),
            "landmarks": new.landmarks if old.landmarks else (),
        }
        records.append(new.model_copy(update=fields))
    return [with_evidence(code, records[0], claim), *records[1:]]


def _with_checksum_landmarks(code: AnchoredCode, old: AnchorRecord) -> AnchorRecord:
    """Version 1 kept plain words of the text as landmarks, and a word may be a secret."""
    if not old.landmarks or code.ref(old.ref).is_folder or checksums_in(old.landmarks):
        return old
    then = code.look(old.ref, "code").comparable_to(old)
    is_as_reviewed = then is not None and then.nameless == old.nameless
    from_words = landmarks_of([], " ".join(old.landmarks).encode())
    landmarks = then.landmarks if then and is_as_reviewed else from_words
    return old.model_copy(update={"landmarks": landmarks})


def _adding_commits(snapshot: Snapshot) -> dict[str, str]:
    """By a receipt's id, the first commit that has it."""
    git = snapshot.git

    def read() -> dict[str, str]:
        if not (head := git.revision()):
            return {}
        if git.is_shallow():
            return _read_adding_commits(git, head, is_shallow=True)
        key = f"{digest_parts(head, ascii(snapshot.root))}:receipts added"
        return dict(snapshot.contents.derived(key, lambda: _read_adding_commits(git, head)))

    return snapshot.files.disk.memo(("receipts added", snapshot.commit), read)


def _read_adding_commits(git: Git, head: str, *, is_shallow: bool = False) -> dict[str, str]:
    options = ("-z", "--format=%x01%H %P", "--name-only", "--diff-filter=A", "--no-renames")
    commits, commit = {}, ""
    for entry in paths_in(git.run("log", *options, "--root", head, "--", RECEIPTS)):
        if entry.startswith("\1"):
            commit, _, parents = entry[1:].partition(" ")
            # The oldest commit of a shallow clone seems to add every file that it has.
            if is_shallow and not parents and b"\nparent " in _header(git, commit):
                commit = ""
        else:
            commits[splitext(basename(entry.strip()))[0]] = commit
    return commits


def _header(git: Git, commit: str) -> bytes:
    return git.run("cat-file", "commit", commit).partition(b"\n\n")[0]
