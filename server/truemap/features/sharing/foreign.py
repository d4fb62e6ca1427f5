"""Imports other repositories' bundles, searches them, and proposes to adopt their notes."""

from collections.abc import Iterator, Sequence

from truemap.features.notes.notebook import notebook_of, one_id
from truemap.features.review.proposals import propose_changes, propose_notes
from truemap.workspace.private.remotes import Remote, connected
from truemap.workspace.private.stores import foreign_store
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.notes import Note
from truemap_graph.documents.sharing import Bundle, ForeignNote, ForeignView, ShareReport
from truemap_graph.errors import FormatError, TruemapError
from truemap_graph.notes.bundles import BRANCHES, branch_of, parse_bundle
from truemap_graph.search.bm25 import score_texts
from truemap_graph.store.private.documents import PrivateStore


def import_remote(workspace: Workspace, remote: Remote, publisher: str = "") -> ShareReport:
    """Import every bundle on a remote, or one publisher's: all or none."""
    bundles = []
    with connected(remote) as connection:
        for branch in connection.fetch(f"{BRANCHES}*"):
            if publisher in ("", branch.rpartition("/")[2]):
                try:
                    bundles.append(bundle := parse_bundle(connection.read(branch)))
                    if branch != branch_of(bundle):
                        raise FormatError(f"it belongs on {branch_of(bundle)}")
                except FormatError as error:
                    raise TruemapError(f"{branch} on {remote.label} is refused: {error}") from None
    if not bundles:
        raise TruemapError(f"{remote.label} has no bundle{f' of {publisher}' * bool(publisher)}")
    return import_bundles(workspace, bundles, remote.label)


def import_bundles(workspace: Workspace, bundles: Sequence[Bundle], place: str) -> ShareReport:
    """Import bundles. Each replaces its publisher's earlier documents of that scope and topics."""
    adopted, imported = _adopted(workspace.snapshot()), []
    warnings: list[str] = []
    with foreign_store(workspace, write=True) as store:
        for bundle in bundles:
            warnings += _clear_for(store, bundle, place, adopted)
            for note in bundle.documents:
                document = ForeignNote(
                    id=f"{bundle.publisher}/{note.id}",
                    imported_from=place,
                    note=note,
                    **bundle.model_dump(include={"publisher", "scope", "exported_at"}),
                )
                store.put(document, bundle.publisher)
                imported.append(_view(document, adopted))
    warnings += (
        f"{each.id} has changed since note {each.adopted_as} adopted it. "
        f"To review the new text: truemap share adopt {each.id}"
        for each in imported
        if each.state == "updated"
    )
    return ShareReport(foreign=tuple(imported), warnings=tuple(warnings))


def search_foreign(snapshot: Snapshot, text: str = "", limit: int = 20) -> ShareReport:
    """Search the imported documents, best first. With no text, list them by id."""
    with foreign_store(snapshot) as store:
        found = sorted(store.all(ForeignNote), key=lambda each: each.id)
    if text.strip():
        texts = [
            " ".join((each.publisher, each.note.topic, *each.note.subjects, each.note.text))
            for each in found
        ]
        scored = sorted(zip(score_texts(text, texts), found, strict=True), key=lambda s: -s[0])
        found = [document for score, document in scored if score > 0]
    adopted, more = _adopted(snapshot), len(found) - limit
    return ShareReport(
        foreign=tuple(_view(each, adopted) for each in found[:limit]),
        warnings=(f"Left out {more:,} more; raise --limit.",) if more > 0 else (),
    )


def propose_adoption(
    workspace: Workspace, id: str, anchors: Sequence[str], reason: str = "", *, accept: bool = False
) -> NoteReport:
    """Propose an imported document as a note here, or revise the note that already adopted it."""
    with foreign_store(workspace) as store:
        held = {each.id: each for each in store.starting(ForeignNote, id)}
        # A publisher knows its own document by the id alone.
        namesakes = [] if held else [f.id for f in store.all(ForeignNote) if f.note.id == id]
    if namesakes:
        raise TruemapError(f"name {id} with its publisher: {' or '.join(namesakes)}")
    document = held[one_id(id, list(held), "foreign document", "share search")]
    fields = document.note.model_dump(include={"kind", "text", "topic", "role"})
    fields |= {"origin": document.origin, "anchors": anchors or None}
    if note := _adopted(workspace.snapshot()).get(document.id):
        if note.origin == document.origin and not anchors:
            return NoteReport(warnings=(f"Note {note.id} has adopted this version already.",))
        return propose_changes(
            workspace, "revise", [note.id], via="cli", reason=reason, changes=fields, accept=accept
        )
    if not anchors:
        subjects = ", ".join(document.note.subjects)
        about = f"; there it was about {subjects}" if subjects else ""
        raise TruemapError(f"name the code here that {document.id} is about{about}")
    return propose_notes(workspace, [fields], via="cli", reason=reason, accept=accept)


def forget_publisher(workspace: Workspace, publisher: str) -> ShareReport:
    """Delete what was imported from a publisher. Notes that adopted any of it stay."""
    adopted = _adopted(workspace.snapshot())
    with foreign_store(workspace, write=True) as store:
        if not (held := store.about(ForeignNote, publisher)):
            raise TruemapError(f"nothing from {publisher} is here; see `truemap share search`")
        store.delete_about(publisher)
    return ShareReport(foreign=tuple(_view(each, adopted) for each in held))


def _clear_for(
    store: PrivateStore, bundle: Bundle, place: str, adopted: dict[str, Note]
) -> Iterator[str]:
    """Delete what a bundle replaces, and yield warnings. Refuses a bundle older than the last."""
    coming, places = {note.id: note for note in bundle.documents}, set()
    for held in store.about(ForeignNote, bundle.publisher):
        new = coming.get(held.note.id)
        spoken_for = not bundle.topics or held.note.topic in bundle.topics
        if not new and not (held.scope == bundle.scope and spoken_for):
            continue
        if bundle.exported_at < held.exported_at or (new and new.version < held.note.version):
            raise TruemapError(
                f"the bundle of {bundle.publisher} is refused: it is older than the one imported; "
                f"to go back, first run `truemap share forget {bundle.publisher}`"
            )
        store.delete(held)
        places.add(held.imported_from)
        if not new and held.id in adopted:
            yield f"{held.id} was withdrawn; note {adopted[held.id].id} adopted it, and stays."
    for other in sorted(places - {place}):
        yield f"This replaces what {bundle.publisher} sent through {other}."


def _adopted(snapshot: Snapshot) -> dict[str, Note]:
    notes = notebook_of(snapshot).ledger.notes.values()
    return {note.origin.partition("@")[0]: note for note in notes if note.origin}


def _view(document: ForeignNote, adopted: dict[str, Note]) -> ForeignView:
    note = adopted.get(document.id)
    return ForeignView(
        **document.model_dump(include={"id", "publisher", "imported_from"}),
        **document.note.model_dump(include={"kind", "text", "topic", "subjects", "version"}),
        state="foreign" if not note else "adopted" if note.origin == document.origin else "updated",
        adopted_as=note.id if note else "",
    )
