"""The commands that propose, accept and reject patches."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from truemap.features.code import ref_around
from truemap.features.editor import line_to_write_on
from truemap.features.notes import needs_review, notebook_of
from truemap.features.review import (
    accept_patches,
    guard_choices,
    propose_changes,
    propose_comment,
    propose_notes,
    reject_patches,
    with_anchor_advice,
    with_guard_advice,
)
from truemap.lsp.diffs import show_again
from truemap.lsp.params import AcceptArgument, Argument, DecisionArgument, ProposalArgument
from truemap.lsp.root import Root
from truemap.lsp.session import Session
from truemap.lsp.synchronizer import Synchronizer
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.notes import NoteContent
from truemap_graph.errors import TruemapError
from truemap_graph.notes.review import OutdatedReviewError
from truemap_graph.reports.advice import anchor_advice_lines
from truemap_graph.reports.wording import describe_review
from truemap_graph.store.committed.layout import PATCHES, path_of


async def propose(session: Session, argument: ProposalArgument) -> NoteReport:
    if (argument.action == "add") == bool(argument.notes):
        raise JsonRpcInvalidParams("`notes` belongs with every action but add")
    synchronizer, path = session.find(argument.uri)
    root = synchronizer.root
    if argument.choose_guard:
        guards = await _chosen_guards(synchronizer, path, argument)
        if guards is None and argument.action != "add":
            return NoteReport()
        argument = argument.model_copy(update={"guards": guards})
    report = await change_notes(synchronizer, argument, partial(_proposal, root, path, argument))
    told = len(report.warnings)
    if argument.guards or (argument.text and not argument.choose_guard):
        report = await synchronizer.answer(partial(root.workspace.query, with_guard_advice, report))
    for message in _guard_messages(report, told) if argument.interactive else ():
        session.client.tell(message)
    if argument.action == "add" or argument.anchors or argument.watch:
        report = await synchronizer.answer(
            partial(root.workspace.query, with_anchor_advice, report)
        )
    for advice in report.anchor_advice if argument.interactive else ():
        session.client.tell(" ".join(anchor_advice_lines(advice)))
    if argument.interactive and not argument.accept:
        await open_drafts(root, report)
    return report


async def accept(session: Session, argument: AcceptArgument) -> NoteReport:
    synchronizer, _ = session.find(argument.uri)
    workspace, shown = (
        synchronizer.root.workspace,
        synchronizer.root.shown.with_tokens(argument.shown),
    )
    work = partial(
        accept_patches,
        workspace,
        argument.patches,
        via="lsp",
        reason=argument.reason,
        shown=shown,
    )
    try:
        return await change_notes(synchronizer, argument, work)
    except OutdatedReviewError as refusal:
        # The change has just been shown, so there is no need to propose the patch again.
        problem = str(refusal).rpartition("; ")[0]
        refusal.args = (f"{problem}; read it as it is now, and accept again if it holds",)
        raise


async def reject(session: Session, argument: DecisionArgument) -> NoteReport:
    synchronizer, _ = session.find(argument.uri)
    workspace = synchronizer.root.workspace
    work = partial(reject_patches, workspace, argument.patches, via="lsp", reason=argument.reason)
    return await change_notes(synchronizer, argument, work)


async def open_drafts(root: Root, report: NoteReport) -> None:
    for patch in report.patches:
        draft = path_of(PATCHES, patch.id)
        line = line_to_write_on(root.path, draft)
        await root.client.show_document(root.uri(draft), "The proposed patch", line)


async def _chosen_guards(
    synchronizer: Synchronizer, path: str, argument: ProposalArgument
) -> tuple[str, ...] | None:
    """The guards that the note has, with the one that the user picks. None if none is picked."""
    root = synchronizer.root
    if len(argument.notes) > 1 or argument.action not in ("add", "revise"):
        raise JsonRpcInvalidParams("`choose_guard` belongs with adding or revising one note")
    await synchronizer.indexed()
    kept, offered = await synchronizer.answer(
        lambda: root.workspace.query(
            guard_choices, "".join(argument.notes), proposed_fields(root, path, argument)
        )
    )
    if not offered:
        if argument.action == "revise":
            raise TruemapError("no other test seems to check this note; name one under `guards`")
        return argument.guards
    question = "Which test would fail if the note were false? It becomes the note's guard."
    chosen = await root.client.choose(question, [each.ref for each in offered])
    return (*kept, chosen) if chosen else argument.guards


def _guard_messages(report: NoteReport, warnings_told: int) -> Iterator[str]:
    yield from report.warnings[warnings_told:]
    for advice in (each for each in report.guard_advice if each.offered):
        yield f"Tests that may guard it: {', '.join(each.ref for each in advice.offered)}."


def proposed_fields(root: Root, path: str, argument: ProposalArgument) -> dict[str, Any]:
    """The note's fields that an argument gives, with its position turned into an anchor."""
    fields = argument.model_dump(include=set(NoteContent.model_fields), exclude_none=True)
    if argument.position:
        files = root.workspace.snapshot().files
        fields["anchors"] = [str(ref_around(files, path, argument.position.line + 1))]
    return fields


def _proposal(root: Root, path: str, argument: ProposalArgument) -> NoteReport:
    workspace, fields = root.workspace, proposed_fields(root, path, argument)
    reason, accept = argument.reason, argument.accept
    if argument.comment_line:
        return propose_comment(workspace, path, argument.comment_line, via="lsp", accept=accept)
    if argument.action == "add":
        return propose_notes(workspace, [fields], via="lsp", reason=reason, accept=accept)
    action, notes, shown = argument.action, argument.notes, root.shown.with_tokens(argument.shown)
    if argument.interactive and accept and action == "confirm" and _are_fresh(root, notes):
        # The second click of a double click.
        return NoteReport()
    return propose_changes(
        workspace,
        action,
        notes,
        via="lsp",
        reason=reason,
        changes=fields,
        accept=accept,
        shown=shown,
    )


def _are_fresh(root: Root, ids: Sequence[str]) -> bool:
    notebook = root.workspace.query(notebook_of)
    notes = map(notebook.ledger.notes.get, ids)
    return all(note and not needs_review(notebook.view(note)) for note in notes)


async def change_notes(
    synchronizer: Synchronizer, argument: Argument, work: Callable[[], NoteReport]
) -> NoteReport:
    """Do some work that writes to `.truemap/`, and tell the editor how it went."""
    try:
        report = await synchronizer.answer(work)
    except OutdatedReviewError as refusal:
        await show_again(synchronizer, refusal)
        raise
    finally:
        synchronizer.files_changed([""])
    for receipt in report.receipts:
        synchronizer.root.shown.forget(receipt.patch)
        if receipt.verdict == "accepted":
            synchronizer.root.shown.forget(receipt.note)
    if argument.interactive:
        for message in (*map(describe_review, report.receipts), *report.warnings):
            synchronizer.root.client.tell(message)
    return report
