"""A scope's notes with their verdicts, and which of them concern a piece of code."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from truemap.features.code.resource_users import touches_in, users_of
from truemap.workspace.files.sparse import omits_notes, omitted_notes_message
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.freshness import Freshness
from truemap_graph.errors import TruemapError, UnknownRefError
from truemap_graph.refs import Ref
from truemap_graph.store.committed.documents import Documents
from truemap_graph.store.committed.layout import NOTES, InvalidFile, path_of

if TYPE_CHECKING:
    from truemap.features.notes.anchored_code import AnchoredCode
    from truemap.features.notes.places import Places
    from truemap_graph.documents.explanation import NoteView
    from truemap_graph.documents.notes import Note, NoteKind, Receipt


def notebook_of(snapshot: Snapshot) -> "Notebook":
    """The project's notes, as the editor's buffers and the disk have them."""
    snapshot = snapshot.with_omitted_files()

    def load() -> Notebook:
        if omits_notes(snapshot.files.disk):
            # Part of the documents would give wrong verdicts.
            omitted = InvalidFile(NOTES, 1, omitted_notes_message(snapshot.git.prefix()))
            return Notebook(snapshot, Documents.empty([omitted]))
        return Notebook(snapshot, snapshot.documents)

    return snapshot.files.memo(("notebook", snapshot.role), load)


def whole_notebook(snapshot: Snapshot, among: Iterable[str] | None = None) -> "Notebook":
    """Like `notebook_of`, but fingerprints all watched code ahead, for a caller that will ask for
    every verdict, or for those `among` some ids."""
    from truemap.workspace.files.fingerprint_tasks import Part, fingerprint_ahead

    notebook = notebook_of(snapshot)
    ledger = notebook.ledger
    ids = ledger.notes if among is None else filter(ledger.notes.__contains__, among)
    receipts = (receipt for id in ids for receipt in ledger.standing(id))
    records = [record for receipt in receipts for record in (*receipt.anchors, *receipt.guards)]
    refs = {record.ref for record in records}
    refs.update(each.ref for record in records for each in record.dependencies if each.scheme)
    fragments: set[tuple[Ref, Part]] = {
        (notebook.code.ref(each.ref), "shape" if each.watch in ("shape", "name") else "field")
        for record in records
        for each in record.relied_on
        if each.watch not in ("code", "setup")
    }
    fingerprint_ahead(snapshot.files, snapshot.contents, map(notebook.code.ref, refs), fragments)
    return notebook


class Notebook:
    """The notes of one snapshot. A verdict is computed when first asked for, and then kept.

    What judging needs is slow to import, so it loads with the first note.
    """

    def __init__(self, snapshot: Snapshot, documents: Documents) -> None:
        self._snapshot = snapshot
        self.files = snapshot.files
        self.documents = documents
        self.ledger = documents.ledger_for(snapshot.role)
        self.lookup = documents.lookup
        self.invalid = documents.invalid
        self._verdicts: dict[str, Freshness] = {}
        self._anchored: dict[str, list[tuple[Note, list[Ref]]]] = {}

    @cached_property
    def code(self) -> "AnchoredCode":
        from truemap.features.notes.anchored_code import AnchoredCode

        return AnchoredCode(self.files)

    @cached_property
    def places(self) -> "Places":
        from truemap.features.notes.places import Places

        return Places(self.lookup, self.code, self._snapshot.contents)

    def note(self, id: str) -> "Note":
        """The live note that an id, `note:ID` or the start of an id names."""
        id = id.removeprefix("note:")
        if broken := next((f for f in self.invalid if f.path == path_of(NOTES, id)), None):
            raise TruemapError(f"{broken.path}:{broken.line}: {broken.message}")
        if self.ledger.state(id) == "retired":
            raise TruemapError(f"note {id} is retired")
        if id in self.ledger.notes_without_files():
            raise TruemapError(f"{path_of(NOTES, id)} is gone; restore it, or retire the note")
        return self.ledger.notes[one_id(id, list(self.ledger.notes), "note", "note list")]

    def standing(self, id: str) -> Sequence["Receipt"]:
        """A note's standing receipts. Those from an earlier release are upgraded where possible."""
        from truemap.features.notes.old_receipts import upgraded

        receipts, note = self.ledger.standing(id), self.ledger.notes.get(id)
        return [upgraded(self._snapshot, each, note) for each in receipts] if note else receipts

    def receipt(self, note: "Note") -> "Receipt | None":
        """The receipt that a note's verdict rests on."""
        id = self.verdict(note).receipt
        return next((each for each in self.standing(note.id) if each.id == id), None)

    def rests_on_old_receipt(self, note: "Note") -> bool:
        """Whether a verdict rests on an old receipt that could not be upgraded, because this clone
        lacks the code that it reviewed."""
        from truemap.features.notes.old_receipts import needs_upgrade

        receipt = self.receipt(note)
        return receipt is not None and needs_upgrade(receipt, note)

    def verdict(self, note: "Note") -> Freshness:
        if note.id not in self._verdicts:
            from truemap_graph.notes.freshness import judge

            self._verdicts[note.id] = judge(note, self.standing(note.id), self.code)
        return self._verdicts[note.id]

    def assume(self, verdicts: Mapping[str, Freshness]) -> None:
        """Take some verdicts as given. Only for a notebook that no other answer uses."""
        self._verdicts.update(verdicts)

    def anchors(self, note: "Note") -> list[Ref]:
        """Where a note's anchors are now. Only code that is gone can have moved."""
        looks = (self.code.look(ref, "exists") for ref in note.anchors)
        if note.id not in self._verdicts and all(each.exists is not False for each in looks):
            return [self.code.ref(ref) for ref in note.anchors]
        return [self.code.ref(anchor.current_ref) for anchor in self.verdict(note).anchors]

    def guards(self, note: "Note") -> list[Ref]:
        """Where a note's guards are now."""
        now_at = {each.ref: each.current_ref for each in self.verdict(note).guards}
        return [self.code.ref(now_at.get(ref, ref)) for ref in note.guards]

    def view(self, note: "Note", inherited_from: str = "") -> "NoteView":
        from truemap_graph.documents.explanation import NoteView

        verdict = self.verdict(note)
        receipt = self.ledger.receipts.get(verdict.receipt)
        return NoteView(
            **note.model_dump(exclude={"schema_version", "anchors"}),
            freshness=verdict.state,
            path=path_of(NOTES, note.id),
            anchors=verdict.anchors,
            guard_verdicts=verdict.guards,
            inherited_from=inherited_from,
            **(
                receipt.model_dump(include={"reviewer", "reviewed_at", "reason"}) if receipt else {}
            ),
        )

    def governing(self, ref: Ref) -> list["NoteView"]:
        """The notes on a ref, on what encloses it and on resources it touches, nearest first."""
        found = []
        for note, anchors in self._anchored_near(ref.path):
            around = [each for each in anchors if self._encloses(each, ref)]
            # To own a table is not to own the code that reads it.
            if not around and note.kind != "owner":
                around = [each for each in anchors if self._touches(ref, each)]
            if around:
                found.append((max(around, key=_depth), note))
        found.sort(key=lambda each: (-_depth(each[0]), each[1].kind != "invariant", each[1].id))
        return [
            self.view(note, "" if _is_same(anchor, ref) else str(anchor)) for anchor, note in found
        ]

    def within(self, ref: Ref) -> list["NoteView"]:
        """The notes on code inside a ref."""
        return [
            self.view(note)
            for note, anchors in self._anchored_near(ref.path)
            if any(self._encloses(ref, each) and not _is_same(each, ref) for each in anchors)
        ]

    def near(self, path: str) -> list["Note"]:
        """The notes that may be on, above or beneath a path, or guarded there. It judges none."""
        return self.notes_among(self.places.near(path)) if self.ledger.notes else []

    def notes_among(self, ids: Iterable[str]) -> list["Note"]:
        """Those of some notes that are live and visible, in the order of their ids."""
        return [self.ledger.notes[id] for id in sorted(set(ids)) if id in self.ledger.notes]

    def of_kind(self, kind: "NoteKind") -> list["Note"]:
        return self.notes_among(self.ids_of_kind(kind))

    def ids_of_kind(self, kind: "NoteKind") -> frozenset[str]:
        return self.lookup.ids("kind", (kind,))

    def _anchored_near(self, path: str) -> list[tuple["Note", list[Ref]]]:
        """Kept, since every hover in a file asks for it."""
        if path not in self._anchored:
            self._anchored[path] = [(note, self.anchors(note)) for note in self.near(path)]
        return self._anchored[path]

    def _touches(self, ref: Ref, resource: Ref) -> bool:
        if resource.is_route:
            return any(ref.contains(user.ref) for user in users_of(self.files, resource))
        found = touches_in(self.files, ref.path) if resource.is_resource else ()
        return any(e.target == resource and ref.contains(Ref(ref.path, e.owner)) for e in found)

    def _encloses(self, outer: Ref, inner: Ref) -> bool:
        if outer.contains(inner):
            return True
        if outer.path != inner.path or not inner.name or "#" not in str(inner):
            return False
        # A heading's name does not say which section it is in.
        spans = {each.name: each for each in self.files.facts(outer.path).definitions}
        around, inside = spans.get(outer.name), spans.get(inner.name)
        return bool(around and inside and around.line <= inside.line <= around.end_line)


def invalid_file_warnings(notebook: Notebook) -> tuple[str, ...]:
    return tuple(
        f"{each.path}:{each.line} is left out: {each.message}." for each in notebook.invalid
    )


def needs_review(note: "NoteView") -> bool:
    return note.freshness != "fresh" or any(
        each.has_advice for each in (*note.anchors, *note.guard_verdicts)
    )


def one_id(start: str, ids: Sequence[str], what: str, listing: str) -> str:
    """The one id that is `start` or begins with it."""
    matches = [start] if start in ids else [id for id in ids if start and id.startswith(start)]
    if len(matches) > 1:
        raise UnknownRefError(
            f"{start} could be {what} {' or '.join(matches[:5])}; give more of it"
        )
    if not matches:
        raise UnknownRefError(
            f"there is no {what} {start}; `truemap {listing}` shows what there is"
        )
    return matches[0]


def _is_same(anchor: Ref, ref: Ref) -> bool:
    """A route has several spellings."""
    return anchor == ref or (anchor.is_route and anchor.contains(ref))


def _depth(ref: Ref) -> int:
    return len(ref.path) + len(ref.name)
