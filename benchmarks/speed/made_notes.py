"""Puts many reviewed notes on the functions of a repository, faster than `truemap note add` would.

A receipt has what a real review records, but two slow searches are left out: for overrides in
tests, and for identical copies of the code. A note is added and then confirmed, so all but the last
of its receipts are superseded.
"""

import shutil
from contextlib import closing, suppress
from functools import cache

from truemap.features.notes.anchor_records import full_record
from truemap.features.notes.anchored_code import AnchoredCode
from truemap.features.review.ids_and_times import derived_id, timestamp
from truemap.workspace.files.disk import Disk
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.listing import Listing
from truemap.workspace.workspace import Workspace
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.registry import language_of
from truemap_graph.documents.notes import Note, Patch, Receipt
from truemap_graph.errors import TruemapError
from truemap_graph.notes import review
from truemap_graph.notes.text_formats import format_note, format_receipt
from truemap_graph.store.committed.layout import NOTES, RECEIPTS, path_of

from .processes import git

RECEIPTS_PER_NOTE = 4


def functions_in(tree):
    """The refs of the functions and methods outside tests, sorted."""
    paths = (path.relative_to(tree).as_posix() for path in tree.rglob("*") if path.is_file())
    return sorted(
        {
            f"{path}::{each.name}"
            for path in paths
            if file_kind(path) == "source" and (language := language_of(path))
            for each in language.analyze((tree / path).read_bytes()).definitions
            if each.kind in ("function", "method")
        }
    )


def new_repository(tree, root):
    """Copy a folder's files into a git repository with one commit."""
    shutil.copytree(tree, root, symlinks=True, ignore=shutil.ignore_patterns(".git", ".truemap"))
    git(root, "init", "--quiet")
    git(root, "config", "user.name", "Benchmark")
    git(root, "config", "user.email", "benchmark@example.com")
    commit(root)


def commit(root):
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--message", "All")


def note_files(root, refs):
    """For each ref whose code can be watched, the texts of a note and its receipts, by path."""
    with closing(Workspace(root)) as workspace:
        code, revision = _product_code(workspace), workspace.git.revision()
        made = {}
        for ref in sorted(refs):
            id = derived_id("n", ref)
            note = Note(id=id, kind="invariant", text=f"{ref} holds.", anchors=(ref,))
            with suppress(TruemapError):
                receipts = _receipts(note, [full_record(code, ref, "code", note.kind)], revision)
                made[ref] = {path_of(RECEIPTS, e.id): format_receipt(e) for e in receipts}
                made[ref][path_of(NOTES, id)] = format_note(note)
    return made


def commit_notes(root, notes):
    for folder in (NOTES, RECEIPTS):
        (root / folder).mkdir(parents=True)
    for files in notes:
        for path, text in files.items():
            (root / path).write_text(text)
    commit(root)


def _product_code(workspace):
    """The code outside tests, with every parse and every dependency's record kept in memory."""
    contents, disk = workspace.contents, workspace.snapshot().files.disk
    for name in ("facts", "masked", "anchors", "meanings"):
        setattr(contents, name, cache(getattr(contents, name).__wrapped__))
    stamps = {path: e for path, e in disk.listing.stamps.items() if file_kind(path) != "test"}
    code = AnchoredCode(FileSet(Disk(disk.root, Listing(stamps), disk.sealed), contents, {}))
    code.dependency_record = cache(code.dependency_record)
    return code


def _receipts(note, records, revision):
    standing = []
    for number in range(RECEIPTS_PER_NOTE):
        patch_id, receipt_id = (derived_id(initial, f"{note.id} {number}") for initial in "pr")
        step = {"action": "confirm"} if number else {"action": "add", "content": note.content}
        patch = Patch(id=patch_id, note=note.id, seen=review.seen_at(records), **step)
        reviewed = review.Review(receipt_id, "Benchmark", "cli", timestamp(), revision)
        receipt = review.acceptance(Receipt, patch, note, standing, records, reviewed)
        standing = [receipt.model_copy(update={"text": note.text})]
        yield standing[0]
