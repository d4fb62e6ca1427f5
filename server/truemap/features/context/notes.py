"""Finds the notes that belong in a packet, and the code that they lead to."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from truemap.features.code.resource_users import users_of
from truemap.features.code.source_notes import instruction_notes, source_notes
from truemap.features.notes.notebook import Notebook
from truemap.features.notes.text_search import ranked_notes
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.packet import PacketNote
from truemap_graph.documents.passages import SourceNote
from truemap_graph.documents.summary import Summary
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.notes.advisories import advisory_of, state_without_guards
from truemap_graph.packets.instructions import is_narrow
from truemap_graph.packets.material import ReviewedNote
from truemap_graph.refs import Ref
from truemap_graph.reports.guards import current_guards
from truemap_graph.reports.reviews import what_happened
from truemap_graph.reports.wording import describe_cause, describe_change
from truemap_graph.search.task import counted_terms, within_limit

if TYPE_CHECKING:
    from truemap_graph.documents.explanation import NoteView
    from truemap_graph.documents.notes import Note

_MOST_MATCHES = 3
_MOST_FOLLOWED = 6
_USERS_FOLLOWED = 3
_OVERLAP = 0.4
_BINDING = ("invariant", "rule", "decision")


def matching_notes(notebook: Notebook, task: str) -> list["Note"]:
    """The notes that contain most of the task's first line, or are mostly contained in it."""
    ids = set(notebook.ledger.notes) - notebook.ids_of_kind("owner")
    if not ids or not task.strip():
        return []
    task = within_limit(task).strip()
    title, whole = set(counted_terms(task.partition("\n")[0])), set(counted_terms(task))

    def matches(note: "Note") -> bool:
        terms = set(counted_terms(note.text))
        in_title = len(terms & title) >= max(_OVERLAP * len(title), min(2, len(title)), 1)
        return in_title or len(terms & whole) >= max(1.5 * _OVERLAP * len(terms), 3)

    best = (notebook.ledger.notes[id] for id in ranked_notes(notebook.lookup, task, ids)[:10])
    return list(filter(matches, best))[:_MOST_MATCHES]


def followed_refs(
    notebook: Notebook, matching: Sequence["Note"], leading: Iterable[Ref]
) -> list[tuple[Ref, "Note"]]:
    """The refs that accepted notes add to a packet.

    They are the anchors of the notes that match the task, and the other anchors of link and concept
    notes on the top-ranked items.
    """
    notes = notebook.ledger.notes
    ties = [
        notes[view.id]
        for ref in (
            leading if notebook.ids_of_kind("link") or notebook.ids_of_kind("concept") else ()
        )
        for view in notebook.governing(ref)
        if view.kind in ("link", "concept") and not view.inherited_from.endswith("/")
    ]
    found: dict[Ref, Note] = {}
    for note in (*ties, *matching):
        verdict = notebook.verdict(note)
        for anchor, ref in zip(verdict.anchors, notebook.anchors(note), strict=True):
            if verdict.state != "unreviewed" and anchor.state != "orphaned":
                for each in code_at(notebook.files, ref, _USERS_FOLLOWED):
                    found.setdefault(each, note)
    return list(found.items())[:_MOST_FOLLOWED]


def code_at(files: FileSet, ref: Ref, most: int) -> list[Ref]:
    """What a packet shows for a ref. For a resource, that is the code that touches it."""
    if files.exists(ref.path):
        return [ref]
    return [user.ref for user in users_of(files, ref)[:most]] if ref.is_resource else []


def notes_around(
    notebook: Notebook,
    named: Sequence["Note"],
    leading: Sequence[Ref],
    changed_paths: Iterable[str],
) -> tuple[list[PacketNote], list[PacketNote]]:
    """The notes that govern the leading items or were named, and then the others near them."""
    if not notebook.ledger.notes:
        return [], []
    first = notebook.governing(leading[0]) if leading else []
    governing = [*first, *map(notebook.view, named)]
    governing += (view for ref in leading[1:] for view in notebook.governing(ref))
    governing += (view for ref in leading if ref.name for view in notebook.within(ref))
    work = [notebook.view(note) for note in notebook.of_kind("work")]
    paths = {*changed_paths, *(ref.path for ref in leading)}
    governing += (
        view for view in work if any(notebook.code.ref(a.ref).path in paths for a in view.anchors)
    )
    nearby = [view for ref in leading if not ref.name for view in notebook.within(ref)]
    # Owners are shown beside their files.
    listed = {view.id: view for view in governing if view.kind != "owner" or _doubt(view)}
    others = {view.id: view for view in nearby if view.kind != "owner" and view.id not in listed}
    return list(_best_first(listed.values())), list(_best_first(others.values()))


def reviewed_notes(notebook: Notebook, reviews: Iterable[VouchedNote]) -> Iterator[ReviewedNote]:
    """The notes that the change under review has itself reviewed. Only its author may stand behind
    them so far, so each has a warning."""
    for review in sorted(reviews, key=lambda each: each.kind not in _BINDING):
        note = None
        if live := notebook.ledger.notes.get(review.note):
            [note] = _best_first([notebook.view(live)])
            caution = f"{what_happened(review)} in this change, so check it against the diff"
            warning = "; ".join(filter(None, (caution, note.warning)))
            note = note.model_copy(update={"warning": warning})
        yield ReviewedNote(review, note)


def without_reviewed(summary: Summary, reviews: Iterable[VouchedNote]) -> Summary:
    """A summary that does not state as fact what the change under review has just vouched for."""
    texts = {each.text for each in reviews}
    invariants = tuple(each for each in summary.invariants if each not in texts)
    written = "" if summary.written in texts else summary.written
    return summary.model_copy(update={"invariants": invariants, "written": written})


def source_notes_around(snapshot: Snapshot, leading: Sequence[Ref]) -> list[PacketNote]:
    """What marked comments and design pages say of the leading symbols."""
    return _unreviewed(each for ref in leading for each in source_notes(snapshot, ref))


def instructions_around(files: FileSet, paths: Iterable[str]) -> list[PacketNote]:
    """The instructions for agents on the leading files. Those for the whole repository are last."""
    notes = _unreviewed(each for path in paths for each in instruction_notes(files, path))
    return sorted(notes, key=lambda note: not is_narrow(note))


def _unreviewed(notes: Iterable[SourceNote]) -> list[PacketNote]:
    found: dict[str, PacketNote] = {}
    for note in notes:
        id = f"{note.path}:{note.line}"
        said = PacketNote(
            id=id,
            kind=note.kind,
            text=note.text,
            freshness="unreviewed",
            refs=(note.ref,),
            from_source=True,
        )
        found.setdefault(id, said)
    return list(found.values())


def _best_first(views: Iterable["NoteView"]) -> Iterator[PacketNote]:
    for view in sorted(views, key=lambda each: each.kind not in _BINDING and not _doubt(each)):
        yield PacketNote(
            id=view.id,
            kind=view.kind,
            text=view.text,
            freshness=view.freshness,
            advisory=advisory_of(view.anchors, view.freshness),
            guards=tuple(current_guards(view)),
            refs=tuple(anchor.current_ref for anchor in view.anchors),
            relation=view.relation or {"forbid": "may not import"}.get(view.rule or "", ""),
            warning=_doubt(view),
        )


def _doubt(note: "NoteView") -> str:
    if advisory_of(note.anchors, state_without_guards(note)):
        advised = next(each for each in note.anchors if each.causes)
        said = describe_cause(advised.causes[0], advised.ref)
        return f"{re.sub('^(The|Only) ', lambda start: start[0].lower(), said)} since its review"
    if note.freshness in ("fresh", "unreviewed"):
        return "" if note.freshness == "fresh" else "no one has accepted this text"
    watched = (*note.anchors, *note.guard_verdicts)
    state = state_without_guards(note)
    anchor = next((each for each in watched if each.state == state), note.anchors[0])
    if state == "stale":
        return f"{describe_change(anchor).replace('The ', 'the ', 1)} since its review"
    if note.freshness == "orphaned":
        return f"{anchor.ref} is gone"
    return f"it cannot be checked: {anchor.reason}"
