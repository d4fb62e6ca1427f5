"""Walks a person through the review queue, one key for each decision."""

from collections.abc import Iterator
from typing import Any

import click

from truemap.cli.note_text import for_terminal, outcome, report_in_full
from truemap.cli.output import Reply, inert
from truemap.features.note_lists import needs_review, review_queue, show_notes, show_patches
from truemap.features.proposals import propose_changes
from truemap.features.reviews import accept, reject
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteReport, NoteView
from truemap_graph.documents.notes import Action
from truemap_graph.errors import TruemapError
from truemap_graph.wording import count

# No key means one thing for a patch and another for a note, so a habit cannot retire a note.
_PATCH_KEYS = {"a": "accept", "r": "reject"}
_NOTE_KEYS = {"c": "confirm", "e": "edit text", "m": "move anchor", "x": "retire"}
_OTHER_KEYS = {"w": "say why", "s": "skip", "q": "quit"}


def walk(workspace: Workspace) -> Reply:
    queue = review_queue(workspace)
    if not queue.patches and not queue.notes:
        return Reply(None, "Nothing awaits review.", warnings=queue.warnings)
    passed: set[str] = set()
    decided = 0
    try:
        while waiting := [id for id in _waiting(workspace) if id not in passed]:
            click.echo(f"\n[{len(passed) + 1}/{len(passed) + len(waiting)}]")
            decided += _review(workspace, waiting[0])
            passed.add(waiting[0])
    except (EOFError, click.Abort):
        click.echo()
    left = len(list(_waiting(workspace)))
    return Reply(None, f"\n{count(decided, 'decision')}, {left} left.", warnings=queue.warnings)


def _waiting(workspace: Workspace) -> Iterator[str]:
    """Patches come first, since accepting one may settle its note."""
    queue = review_queue(workspace)
    patched = {patch.note for patch in queue.patches}
    yield from (patch.id for patch in queue.patches)
    yield from (f"note:{n.id}" for n in queue.notes if needs_review(n) and n.id not in patched)


def _review(workspace: Workspace, id: str) -> bool:
    """Whether a decision was made. Raises `EOFError` to quit."""
    shown, reason = _item(workspace, id), ""
    print(for_terminal(report_in_full(shown)))
    while (choice := _choose(shown)) != "skip":
        try:
            if choice == "say why":
                reason = input("Reason for the receipt: ")
                continue
            changes = _ask_for_changes(choice, shown.notes[0]) if not shown.patches else {}
            # A receipt vouches for the code on disk, which may have changed during the reading.
            workspace.refresh()
            if (now := _item(workspace, id)) != shown:
                shown = now
                print(for_terminal(f"\nThis changed while you read it.\n{report_in_full(shown)}"))
                continue
            done = _decide(workspace, choice, id, reason, changes)
            print(inert("\n".join([outcome(done), *done.warnings])))
            return True
        except (TruemapError, click.ClickException) as error:
            print(inert(f"Not done: {error}"))
    return False


def _item(workspace: Workspace, id: str) -> NoteReport:
    if not id.startswith("note:"):
        return show_patches(workspace, [id])
    return show_notes(workspace, [id]).model_copy(update={"patches": ()})


def _choose(shown: NoteReport) -> str:
    keys = {**(_PATCH_KEYS if shown.patches else _NOTE_KEYS), **_OTHER_KEYS}
    if not shown.patches and shown.notes[0].freshness == "orphaned":
        del keys["c"], keys["e"]
    menu = "  ".join(f"{click.style(key, bold=True)} {label}" for key, label in keys.items())
    click.echo(f"\n{menu} > ", nl=False)
    # A terminal that has gone away gives an empty key for ever.
    while (key := click.getchar() or "q") not in keys:
        pass
    click.echo(keys[key], nl=key != "q")
    if key == "q":
        raise EOFError
    return keys[key]


def _ask_for_changes(choice: str, note: NoteView) -> dict[str, Any]:
    if choice == "edit text":
        text = click.edit(f"{note.text}\n", extension=".md", require_save=False)
        if (text or "").strip() == note.text:
            raise TruemapError("the text is unchanged")
        return {"text": text}
    if choice == "move anchor":
        refs = [anchor.current_ref for anchor in note.anchors]
        typed = [input(inert(f"In place of {ref} (Enter keeps it): ")).strip() for ref in refs]
        if not any(typed):
            raise TruemapError("the anchors are unchanged")
        return {"anchors": [new or old for new, old in zip(typed, refs, strict=True)]}
    return {}


def _decide(
    workspace: Workspace, choice: str, id: str, reason: str, changes: dict[str, Any]
) -> NoteReport:
    if choice in _PATCH_KEYS.values():
        return (accept if choice == "accept" else reject)(workspace, [id], via="cli", reason=reason)
    action: Action = "revise" if changes else "retire" if choice == "retire" else "confirm"
    return propose_changes(
        workspace, action, [id], via="cli", reason=reason, changes=changes, accept=True
    )
