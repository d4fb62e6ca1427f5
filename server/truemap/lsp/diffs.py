"""Gives notes, patches and their diffs to the editor, and records which versions it got."""

from collections.abc import Callable, Iterator

import tomli_w

from truemap.features.notes import notebook_of
from truemap.features.review import ids_in, show_outdated, with_proposal_diffs, with_successor_diffs
from truemap.lsp.pages import show_page
from truemap.lsp.root import Root
from truemap.lsp.synchronizer import Synchronizer
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.navigation import ShownReport
from truemap_graph.notes.advisories import shown_state
from truemap_graph.notes.review import OutdatedReviewError
from truemap_graph.reports.advice import describe_commit, describe_members
from truemap_graph.reports.guards import named_guards, verify_command
from truemap_graph.reports.markdown import code_span, fenced, inline
from truemap_graph.store.committed.layout import PATCHES, path_of


async def build_shown_report(
    synchronizer: Synchronizer, build: Callable[[], NoteReport], *, with_diffs: bool = True
) -> NoteReport:
    """Build a report, and record the versions shown so that a later review can be checked."""
    root = synchronizer.root

    def build_and_record() -> NoteReport:
        # Taken first: if a file changes meanwhile, a review is then refused rather than allowed.
        notebook = root.workspace.query(notebook_of)
        report = build()
        if with_diffs:
            report = root.workspace.query(with_successor_diffs, report)
            report = root.workspace.query(with_proposal_diffs, report)
        record = root.shown.add_diffs if with_diffs else root.shown.add_listed
        record(notebook, ids_in(report))
        return report

    return await synchronizer.answer(build_and_record)


async def show_again(synchronizer: Synchronizer, refusal: OutdatedReviewError) -> None:
    """Show the present state of a note or patch whose review was refused."""
    report = await build_shown_report(
        synchronizer, lambda: synchronizer.root.workspace.query(show_outdated, refusal)
    )
    await show_report(synchronizer.root, report, as_page=refusal.is_reworded)


async def show_report(root: Root, report: NoteReport, *, as_page: bool = False) -> None:
    """Show a report's diffs in the editor's own diff view if it has one, or else as a page."""
    client = root.client
    if client.shows_diffs and not as_page and any(each.unified for each in report.diffs):
        document = with_tokens(root, report).model_dump(mode="json")
        client.notify("truemap/showDiffs", {**document, "uri": root.uri("")})
    elif ids_in(report):
        await show_page(client, "What changed", "changes.md", page_of(report))


def with_tokens(root: Root, report: NoteReport) -> ShownReport:
    """Add the tokens with which a client can tell a later server what its diffs show."""
    return ShownReport(**dict(report), shown=root.shown.tokens_of(ids_in(report)))


def page_of(report: NoteReport) -> str:
    return "\n\n".join(block.rstrip("\n") for block in _blocks(report)) + "\n"


def _blocks(report: NoteReport) -> Iterator[str]:
    for note in report.notes:
        yield f"# {note.kind.capitalize()} ({shown_state(note)}), {code_span(note.path)}"
        yield fenced(note.text)
        if note.reviewer:
            reason = f": {note.reason}" if note.reason else "."
            yield inline(f"Accepted by {note.reviewer} on {note.reviewed_at[:10]}{reason}")
        if note.guards:
            named = ", ".join(code_span(ref) + remark for ref, remark in named_guards(note))
            yield f"Guarded by {named}. To run: {code_span(verify_command([note.id]))}"
        for successor in (each for each in report.successors if each.note == note.id):
            gone, likely = code_span(successor.anchor), code_span(successor.ref)
            yield f"{gone} is gone. Its likely successor is {likely}."
        for commit in (each for each in report.stale_commits if each.note == note.id):
            yield inline(f"Made stale by {describe_commit(commit)}")
        yield from _diff_blocks(report, note.id)
    for patch in report.patches:
        yield f"# Patch to {patch.action} a note, {code_span(path_of(PATCHES, patch.id))}"
        if patch.content:
            fields = patch.content.model_dump(exclude={"text"}, exclude_defaults=True, mode="json")
            yield fenced(tomli_w.dumps(fields).rstrip(), "toml")
            yield fenced(patch.content.text)
        if patch.reason:
            yield inline(f"Reason: {patch.reason}")
        if all(note.id != patch.note for note in report.notes):
            yield from _diff_blocks(report, patch.note)


def _diff_blocks(report: NoteReport, note_id: str) -> Iterator[str]:
    for diff in (each for each in report.diffs if each.note == note_id):
        is_successor = any(each.ref == diff.ref for each in report.successors)
        heading = "Likely successor" if is_successor else diff.status.capitalize()
        yield f"## {heading}: {code_span(diff.ref)}"
        if diff.reviewed_ref != diff.ref:
            yield f"Compared with {code_span(diff.reviewed_ref)}."
        if diff.after:
            yield f"Now at {code_span(f'{diff.path}:{diff.line}')}"
        if diff.members:
            yield inline(f"In it, {describe_members(diff.members, 20)}.")
        if diff.problem:
            yield inline(f"No diff: {diff.problem}.")
        if diff.unified:
            yield fenced(diff.unified.removesuffix("\n"), "diff")
