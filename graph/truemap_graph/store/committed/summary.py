"""A summary of the notes, patches and receipts, with which few of them need to be read.

It is a function of the documents alone. So any summary can be brought up to date by comparing
digests, whichever commit or checkout it was made for.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from msgpack import packb, unpackb

from truemap_graph.ids import digest_parts
from truemap_graph.notes.ledger import Decision, LazyMapping, Ledger, Reviews, reviews_of
from truemap_graph.notes.lookup import Lookup, entries_of
from truemap_graph.store.committed.layout import NOTES, PATCHES, RECEIPTS

if TYPE_CHECKING:
    from truemap_graph.documents.notes import Note, Patch

Digests = Mapping[str, Mapping[str, str]]
"""By folder and then by id, the digest of each document's file."""

Reader = Callable[[str, str], Any]
"""Gives the `Note`, `Patch` or `Receipt` with a folder and an id."""


class Summary(NamedTuple):
    digests: Digests
    reviews: Reviews
    proposals: Mapping[str, tuple[str, str]]
    """By patch, its note, and the role of the note if the patch adds it."""
    reviewed_patches: tuple[str, ...]
    roles: Mapping[str, str]
    """By note, live or not, the role that it is narrowed to, if any."""
    versions: Mapping[str, str]
    """By live note, a hash of it and of its standing receipts."""
    lookup: Lookup
    by_time: bytes
    """What `latest_receipts` gives, packed."""
    decisions: bytes
    """Each receipt's `Decision`. Only an update needs them, so they stay packed."""

    @classmethod
    def empty(cls) -> "Summary":
        digests: Digests = {NOTES: {}, PATCHES: {}, RECEIPTS: {}}
        packed = (packb([]), packb({}))
        return cls(digests, Reviews({}, {}, {}), {}, (), {}, {}, Lookup({}), *packed)

    @classmethod
    def from_plain(cls, fields: tuple[Any, ...]) -> "Summary":
        plain = dict(zip(cls._fields, fields, strict=True))
        plain.update(reviews=Reviews._make(plain["reviews"]), lookup=Lookup(plain["lookup"]))
        return cls(**plain)

    def plain(self) -> tuple[Any, ...]:
        """The fields as data that MessagePack can hold."""
        return tuple(each.packed if isinstance(each, Lookup) else each for each in self)

    def latest_receipts(self) -> list[str]:
        """Newest first. An upgrade repeats a review, so it is left out if that review is there."""
        ids: list[str] = unpackb(self.by_time)
        return ids

    def ledger(self, read: Reader) -> Ledger:
        def lazily(folder: str) -> LazyMapping[Any]:
            return LazyMapping(self.digests[folder], lambda id: read(folder, id))

        documents = (lazily(NOTES), lazily(PATCHES), lazily(RECEIPTS))
        return Ledger(*documents, self.reviews, self.reviewed_patches)

    def updated(self, digests: Digests, read: Reader) -> "Summary":
        """The summary of other documents. It reads those that are new or changed, and the notes and
        standing receipts that they bear on."""
        if digests == self.digests:
            return self
        summary = self._replace(digests=digests)
        if any(digests[folder] != self.digests[folder] for folder in (PATCHES, RECEIPTS)):
            summary = summary._with_reviews(self.digests, read)
        ledger = summary.ledger(read)
        return summary._with_roles(self, ledger)._with_lookup(ledger)

    def _with_roles(self, before: "Summary", ledger: Ledger) -> "Summary":
        now, then = self.digests[NOTES], before.digests[NOTES]
        patched = {each.proposals[id][0] for each in (self, before) for id in each.reviewed_patches}
        roles = {
            id: before.roles.get(id, "")
            if now.get(id) == then.get(id) and id not in patched
            else ledger.written[id].role
            for id in ledger.written
        }
        return self._replace(roles={id: role for id, role in roles.items() if role})

    def _with_reviews(self, before: Digests, read: Reader) -> "Summary":
        def carried_over(folder: str, known: Mapping[str, Any], new: Any) -> dict[str, Any]:
            return {
                id: known[id] if before[folder].get(id) == digest else new(read(folder, id))
                for id, digest in self.digests[folder].items()
            }

        decisions = carried_over(RECEIPTS, unpackb(self.decisions, use_list=False), Decision.of)
        proposals = carried_over(PATCHES, self.proposals, _proposal)
        reviews, by_time = self.reviews, self.by_time
        if before[RECEIPTS] != self.digests[RECEIPTS]:
            made = {id: Decision._make(each) for id, each in decisions.items()}
            firsts = (id for id, each in made.items() if each.upgrades not in made)
            reviews = reviews_of(made)
            by_time = packb(sorted(firsts, key=lambda id: made[id].reviewed_at, reverse=True))
        reviewed = tuple(
            patch
            for patch, (note, _) in proposals.items()
            for id in reviews.history.get(note, ())
            if Decision._make(decisions[id]).patch == patch
        )
        return self._replace(
            reviews=reviews,
            proposals=proposals,
            reviewed_patches=tuple(dict.fromkeys(reviewed)),
            by_time=by_time,
            decisions=packb(decisions),
        )

    def _with_lookup(self, ledger: Ledger) -> "Summary":
        notes, receipts = self.digests[NOTES], self.digests[RECEIPTS]
        finished = {note.id: _hash_of(note) for _, note in ledger.unfinished if note}
        versions = {
            id: digest_parts(
                finished.get(id) or notes[id],
                *(receipts[each] for each in self.reviews.standing.get(id, ())),
            )
            for id in ledger.notes
        }
        if versions == self.versions:
            return self
        removed = {id for id, version in self.versions.items() if versions.get(id) != version}
        new = (id for id, version in versions.items() if self.versions.get(id) != version)
        added = {id: entries_of(ledger.notes[id], ledger.standing(id)) for id in new}
        return self._replace(versions=versions, lookup=self.lookup.updated(removed, added))


def _proposal(patch: "Patch") -> tuple[str, str]:
    return patch.note, patch.content.role if patch.content and patch.action == "add" else ""


def _hash_of(note: "Note") -> str:
    return digest_parts(note.content_hash(), *note.anchors)
