"""Works out from notes, patches and receipts which receipts stand and which notes are live."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from truemap_graph.documents.notes import Note, Patch, Receipt

T = TypeVar("T")


class Decision(NamedTuple):
    """The part of a receipt that settles which receipts stand."""

    note: str
    patch: str
    action: str
    verdict: str
    supersedes: tuple[str, ...]
    upgrades: str
    reviewed_at: str
    """Only for listing the latest reviews."""

    @classmethod
    def of(cls, receipt: "Receipt") -> "Decision":
        return cls._make(getattr(receipt, field) for field in cls._fields)


class Reviews(NamedTuple):
    """What the receipts say of each note, in ids alone. It depends only on which receipts exist,
    never on their times, so it is the same however branches were merged."""

    history: Mapping[str, Sequence[str]]
    """By note, all its receipts."""
    standing: Mapping[str, Sequence[str]]
    """By note, the acceptances that nothing supersedes, sorted."""
    ended: Mapping[str, str]
    """The notes that a standing receipt has `retired`, and those that were `rejected` outright."""


def reviews_of(decisions: Mapping[str, Decision]) -> Reviews:
    """`decisions` are by the receipt's id."""
    rejected = {each.patch for each in decisions.values() if each.verdict == "rejected"}
    history: dict[str, list[str]] = defaultdict(list)
    for id, decision in decisions.items():
        history[decision.note].append(id)
    standing = {note: _standing(ids, decisions, rejected) for note, ids in history.items()}
    ended = {}
    for note, ids in history.items():
        if any(decisions[id].action == "retire" for id in standing[note]):
            ended[note] = "retired"
        elif not standing[note] and any(
            (decisions[id].action, decisions[id].verdict) == ("add", "rejected") for id in ids
        ):
            ended[note] = "rejected"
    return Reviews(dict(history), standing, ended)


class LazyMapping(Mapping[str, T]):
    """A mapping whose keys are known, and whose values are read only when they are asked for."""

    def __init__(self, keys: Collection[str], read: Callable[[str], T]) -> None:
        self._keys = keys
        self._read = read

    def __getitem__(self, key: str) -> T:
        if key not in self._keys:
            raise KeyError(key)
        return self._read(key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class Ledger:
    """The notes, patches and receipts of one scope, by id. It looks at a document only when that
    one is asked for, so the mappings may be lazy."""

    def __init__(
        self,
        notes: Mapping[str, "Note"],
        patches: Mapping[str, "Patch"],
        receipts: Mapping[str, "Receipt"],
        reviews: Reviews,
        reviewed_patches: Collection[str],
    ) -> None:
        """`reviewed_patches` are those of `patches` that have a receipt already."""
        self.receipts = receipts
        self._reviews = reviews
        finished: dict[str, Note] = {}
        self.unfinished: list[tuple[Patch, Note | None]] = []
        """Patches whose review was interrupted after its receipt was written, each with the note
        still to write. They count as applied, so that no one sees half a review."""
        for patch in map(patches.__getitem__, reviewed_patches):
            note = self._finished(patch, finished.get(patch.note) or notes.get(patch.note))
            self.unfinished.append((patch, note))
            if note:
                finished[note.id] = note
        self.written: Mapping[str, Note] = LazyMapping(
            dict.fromkeys([*notes, *finished]), lambda id: finished.get(id) or notes[id]
        )
        """Every note, retired and rejected ones too."""
        self.notes = _without(self.written, reviews.ended)
        self.pending = _without(patches, reviewed_patches)

    @classmethod
    def of(
        cls, notes: Iterable["Note"], patches: Iterable["Patch"], receipts: Iterable["Receipt"]
    ) -> "Ledger":
        """The ledger of documents that have all been read."""
        by_id, proposals = {each.id: each for each in receipts}, {each.id: each for each in patches}
        reviews = reviews_of({id: Decision.of(each) for id, each in by_id.items()})
        decided = {(each.patch, each.note) for each in by_id.values()}
        reviewed = [id for id, patch in proposals.items() if (id, patch.note) in decided]
        return cls({each.id: each for each in notes}, proposals, by_id, reviews, reviewed)

    def without(self, notes: Collection[str], patches: Collection[str]) -> "Ledger":
        """The same without some notes and their receipts, and without some patches."""
        history, standing, ended = self._reviews
        receipts = {id for note in notes for id in history.get(note, ())}
        return Ledger(
            _without(self.written, notes),
            _without(self.pending, patches),
            _without(self.receipts, receipts),
            Reviews(_without(history, notes), _without(standing, notes), _without(ended, notes)),
            (),
        )

    def state(self, note: str) -> str:
        """`absent`, `live` or `retired`. Retiring and rejecting beat a concurrent acceptance."""
        if note not in self.written:
            return "absent"
        return "retired" if note in self._reviews.ended else "live"

    def has_retirement(self, note: str) -> bool:
        """Whether a standing receipt retires a note, whose file may have been pruned."""
        return self._reviews.ended.get(note) == "retired"

    def notes_without_files(self) -> list[str]:
        """The notes that receipts accept and none retires, but whose file was not read."""
        standing = self._reviews.standing
        absent = sorted(set(standing).difference(self.written))
        return [id for id in absent if standing[id] and not self.has_retirement(id)]

    def standing(self, note: str) -> Sequence["Receipt"]:
        """The acceptances of a note that nothing supersedes, by id."""
        return [self.receipts[id] for id in self._reviews.standing.get(note, ())]

    def history(self, note: str) -> Sequence["Receipt"]:
        return [self.receipts[id] for id in self._reviews.history.get(note, ())]

    def _finished(self, patch: "Patch", current: "Note | None") -> "Note | None":
        from truemap_graph.documents.notes import Note

        if patch.content is None:
            return None
        untouched = (current.content_hash() if current else "") == patch.base
        accepted = any(
            receipt.patch == patch.id and receipt.note_hash == patch.content.content_hash()
            for receipt in self.standing(patch.note)
        )
        return Note(id=patch.note, **patch.content.model_dump()) if untouched and accepted else None


def _without(mapping: Mapping[str, T], keys: Collection[str]) -> Mapping[str, T]:
    if not keys:
        return mapping
    kept = dict.fromkeys(mapping)
    for key in keys:
        kept.pop(key, None)
    return LazyMapping(kept, mapping.__getitem__)


def _standing(
    history: Sequence[str], decisions: Mapping[str, Decision], rejected_patches: set[str]
) -> list[str]:
    valid = {
        id: each
        for id in history
        if (each := decisions[id]).verdict == "accepted" and each.patch not in rejected_patches
    }
    # An upgrade only repeats a review, so it yields to a later review on another branch.
    reviewed_again = _superseded_by([e for e in valid.values() if not e.upgrades], decisions)
    valid = {id: each for id, each in valid.items() if each.upgrades not in reviewed_again}
    upgraded = _superseded_by([each for each in valid.values() if each.upgrades], decisions)
    return sorted(valid.keys() - reviewed_again - upgraded)


def _superseded_by(some: Sequence[Decision], decisions: Mapping[str, Decision]) -> set[str]:
    superseded: set[str] = set()
    # An acceptance that a rejection voided still passes on what its successors supersede.
    pending = [id for each in some for id in each.supersedes]
    while pending:
        id = pending.pop()
        if id not in superseded and id in decisions:
            pending.extend(decisions[id].supersedes)
        superseded.add(id)
    return superseded
