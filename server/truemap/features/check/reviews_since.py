"""Lists the notes that a change reviewed, so that its own reviewer sees what was vouched for.

The notes and receipts of the base commit are compared with the present ones. So the list is the
same after a squash or a rebase, needs no cache, and covers receipts that were edited or deleted.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename

from truemap.features.check.vouched_notes import vouched_note
from truemap.features.notes.missing_notes import retirements_since
from truemap.features.notes.notebook import notebook_of
from truemap.features.review.vouched_diffs import code_changes, joined, note_change
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.runner import GitError, paths_in
from truemap_graph.documents.notes import AnchorRecord, Note, Receipt
from truemap_graph.documents.vouched import VouchedAction, VouchedNote
from truemap_graph.notes.freshness import BEST_TO_WORST, judge
from truemap_graph.notes.review import supersession_depths
from truemap_graph.reports.wording import DONE, count, shorten
from truemap_graph.store.committed.layout import NOTES, RECEIPTS, path_of

_MOST_LISTED = 5
_WATCHES = ("exists", "signature", "code")
_FIELDS_DESCRIBED_SEPARATELY = {"id", "schema_version", "text", "anchors", "guards", "watch"}


def reviews_since(snapshot: Snapshot, base: str) -> tuple[list[VouchedNote], tuple[str, ...]]:
    """One entry for each note that was confirmed, revised or retired since a commit, and a warning
    if git cannot tell. A note that was only added is not among them."""
    try:
        if not any(path.startswith(".truemap/") for path in snapshot.git.changed_since(base)):
            return [], ()
        return list(_Change(snapshot, base).reviews()), ()
    except GitError as error:
        return [], (f"The notes that this change reviewed cannot be listed: {error}.",)


class _Change:
    """The notes and receipts at a base commit, and now."""

    def __init__(self, snapshot: Snapshot, base: str) -> None:
        self._snapshot, self._past = snapshot, snapshot.at_commit(base)
        self._now, self._then = notebook_of(snapshot), notebook_of(self._past)
        self._depths = supersession_depths(self._now.ledger)

    def reviews(self) -> Iterator[VouchedNote]:
        now, then = self._now.ledger, self._then.ledger
        unreadable = {each.path for each in self._now.invalid}
        for id in sorted({*then.notes, *now.written}):
            old, new = then.notes.get(id), now.notes.get(id)
            is_same = old == new and now.standing(id) == then.standing(id)
            # A note that is now narrowed to another role is not in the ledger.
            is_hidden = id not in now.written and self._is_for_another_role(id)
            if is_same or is_hidden or path_of(NOTES, id) in unreadable:
                continue
            if entry := self._entry(id, old, new):
                yield entry

    def _is_for_another_role(self, id: str) -> bool:
        return bool(self._snapshot.role) and (self._snapshot.root / path_of(NOTES, id)).exists()

    def _entry(self, id: str, old: Note | None, new: Note | None) -> VouchedNote | None:
        added = self._added_receipts(id, is_new_here=old is None)
        reviews = [each for each in added if not each.upgrades]
        if old is None:
            return self._of_added_note(id, reviews)
        earlier = self._last_before(old, added)
        if new is None:
            return self._retirement(old, earlier, reviews)
        details = []
        if not reviews:
            # `check` fails on a note that no receipt accepts.
            if self._now.verdict(new).state == "unreviewed":
                return None
            details = list(self._without_review(old, new, added))
            if not details:
                return None
        return self._acceptance(old, new, earlier, reviews, details)

    def _of_added_note(self, id: str, reviews: list[Receipt]) -> VouchedNote | None:
        """The entry for a note that is new since the base, if it was reviewed again after being
        added."""
        if not (again := [each for each in reviews if each.action != "add"]):
            return None
        note = self._now.ledger.written[id]
        others = [each for each in self._accepted(id) if each not in again and each.anchors]
        earlier = others[-1] if others else None
        if id not in self._now.ledger.notes:
            was_already_retired = self._then.ledger.state(id) == "retired"
            return None if was_already_retired else self._retirement(note, earlier, again)
        details = ["The note was added in this change."] * (len(again) < len(reviews))
        return self._acceptance(note, note, earlier, again, details)

    def _acceptance(
        self,
        old: Note,
        new: Note,
        earlier: Receipt | None,
        reviews: list[Receipt],
        details: list[str],
    ) -> VouchedNote:
        standing = [each for each in reviews if each in self._now.ledger.standing(new.id)]
        later = standing[-1] if standing else self._now.receipt(new)
        is_revised = old != new or any(each.action == "revise" for each in reviews)
        details = [*details, *_revisions(old, new), *self._changed_guards(earlier, later)]
        if earlier is None:
            details.append("No earlier review of it is on record.")
        diffs = [*self._code_changes(old, earlier, later), note_change(old, new)]
        if not any(diffs) and not details:
            details.append("The code under it is as the last review saw it.")
        action: VouchedAction = "revise" if is_revised else "confirm"
        return self._listed(new, action, reviews, details, diffs)

    def _retirement(
        self, note: Note, earlier: Receipt | None, reviews: list[Receipt]
    ) -> VouchedNote:
        if not any(each.action == "retire" for each in reviews):
            history = self._now.ledger.history(note.id)
            rejections = [e for e in history if e.verdict == "rejected" and e.action == "add"]
            pruned = [each for each in self._pruned_retirements if each.note == note.id]
            reviews = [*reviews, *(rejections or pruned)] if rejections or pruned else []
        details = [] if reviews else ["Its file was deleted or moved, and no review retired it."]
        details += (
            f"Note {each.id} was added in its place, on {_listing(each.anchors)}: "
            f'"{shorten(each.text)}"'
            for each in self._replacements(note)[:_MOST_LISTED]
        )
        diffs = self._code_changes(note, earlier, None)
        return self._listed(note, "retire", reviews, details, diffs)

    def _listed(
        self,
        note: Note,
        action: VouchedAction,
        reviews: list[Receipt],
        details: list[str],
        diffs: list[str],
    ) -> VouchedNote:
        if (old := self._then.ledger.notes.get(note.id)) and any(diffs):
            state = self._then.verdict(old).state
            if state in ("stale", "orphaned", "guarded"):
                details.append("Some of its code had changed before this change, with no review.")
        details += map(_describe_earlier, reviews[:-1][-_MOST_LISTED:])
        if unlisted := len(reviews[:-1][:-_MOST_LISTED]):
            details.append(f"This change has {count(unlisted, 'more review')} of it.")
        last = reviews[-1].model_dump(include={"reviewer", "reason"}) if reviews else {}
        by_guards = action == "confirm" and bool(reviews) and reviews[-1].by_guards
        fields = {**last, "by_guards": by_guards, "details": details, "diff": joined(diffs)}
        return vouched_note(self._now, note, action, **fields)

    def _code_changes(
        self, note: Note, earlier: Receipt | None, later: Receipt | None
    ) -> list[str]:
        if earlier is None:
            return []
        try:
            return list(code_changes(self._snapshot, self._past, note, earlier, later))
        except GitError as error:
            return [f"\\ The code is not shown: {error}\n"]

    def _accepted(self, id: str) -> list[Receipt]:
        """A note's acceptances, each after those that it supersedes."""
        accepted = (each for each in self._now.ledger.history(id) if each.verdict == "accepted")
        return sorted(accepted, key=lambda each: (self._depths[each.id], each.reviewed_at, each.id))

    def _added_receipts(self, id: str, *, is_new_here: bool) -> list[Receipt]:
        added = [each for each in self._accepted(id) if each.id not in self._then.ledger.receipts]
        if is_new_here and any(each.action != "add" for each in added):
            # A nested root that was moved brings its old receipts along.
            return [each for each in added if f"{each.id}.toml" not in self._base_receipt_names]
        return added

    def _last_before(self, note: Note, added: Sequence[Receipt]) -> Receipt | None:
        """The review to compare with: the one that the base's verdict rested on.

        If the base branch reviewed the note meanwhile, and that was merged in, the change's own
        review did not see that code. It is then compared with the review that it superseded.
        """
        standing = self._then.standing(note.id)
        last = self._then.receipt(note) or next(iter(standing), None)
        if last and last.id in (each.id for each in self._now.ledger.standing(note.id)):
            receipts = self._then.ledger.receipts
            superseded = (receipts[id] for e in added for id in e.supersedes if id in receipts)
            return next(superseded, last)
        return last

    def _without_review(self, old: Note, new: Note, upgrades: Sequence[Receipt]) -> Iterator[str]:
        """Sentences on changes to a note or its receipts that no review accounts for."""
        now, then = self._now.ledger, self._then.ledger
        for each in now.standing(new.id):
            if each.id in then.receipts and each != then.receipts[each.id]:
                yield f"{path_of(RECEIPTS, each.id)} was edited by hand."
            elif each.id in then.receipts and each not in then.standing(new.id):
                yield f"The old receipt {each.id} counts again: a later one is deleted or void."
            elif each in upgrades and not self._is_only_an_upgrade(new, each):
                yield f"Receipt {each.id} claims to be an upgrade, but vouches for other code."
        if old != new:
            yield "The note was edited by hand."

    def _is_only_an_upgrade(self, note: Note, upgrade: Receipt) -> bool:
        standing = self._then.standing(note.id)
        old = next((each for each in standing if each.id == upgrade.upgrades), None)
        # The base branch may have superseded the old receipt meanwhile.
        old = old or self._then.ledger.receipts.get(upgrade.upgrades)
        if old is None or old.note_hash != upgrade.note_hash:
            return False
        before, after = (judge(note, [each], self._now.code).state for each in (old, upgrade))
        # Only a newer format may rightly forgive more, such as a renamed local variable.
        is_more_lenient = BEST_TO_WORST.index(after) < BEST_TO_WORST.index(before)
        if is_more_lenient and old.schema_version == upgrade.schema_version:
            return False
        records, new_records = ((*each.anchors, *each.guards) for each in (old, upgrade))
        return len(records) == len(new_records) and all(map(_is_same_code, records, new_records))

    def _changed_guards(self, earlier: Receipt | None, later: Receipt | None) -> Iterator[str]:
        kept = {each.ref for each in later.guards} if later else set()
        old = self._then.ledger.notes.get(earlier.note) if earlier else None
        for guard in judge(old, [earlier], self._now.code).guards if old and earlier else ():
            if guard.ref in kept and guard.state != "fresh":
                yield f"Its guard {guard.ref} was edited, or test code that it runs."

    def _replacements(self, note: Note) -> list[Note]:
        """The new notes that say the same as a retired one, or are on the same code."""
        places = [self._now.code.ref(each) for each in note.anchors]

        def is_alike(other: Note) -> bool:
            refs = map(self._now.code.ref, other.anchors)
            is_near = any(a.contains(b) or b.contains(a) for a in refs for b in places)
            return other.text == note.text or (is_near and other.kind == note.kind)

        written = self._then.ledger.written
        return [e for e in self._now.ledger.notes.values() if e.id not in written and is_alike(e)]

    @cached_property
    def _pruned_retirements(self) -> list[Receipt]:
        return retirements_since(self._snapshot.git, self._past.commit)

    @cached_property
    def _base_receipt_names(self) -> set[str]:
        options = ("-r", "-z", "--name-only", "--full-tree")
        paths = paths_in(self._snapshot.git.run("ls-tree", *options, self._past.commit))
        return {basename(path) for path in paths if f"{RECEIPTS}/" in path}


def _revisions(old: Note, new: Note) -> Iterator[str]:
    """What a revision changed, starting with what weakens the check."""
    for what in ("guard", "anchor"):
        before, after = (getattr(each, f"{what}s") for each in (old, new))
        if removed := [ref for ref in before if ref not in after]:
            yield f"It lost the {what}{'s' * (len(removed) > 1)} {_listing(removed)}."
        if added := [ref for ref in after if ref not in before]:
            yield f"It gained the {what}{'s' * (len(added) > 1)} {_listing(added)}."
    if old.watch != new.watch:
        amount = "less" if _WATCHES.index(new.watch) < _WATCHES.index(old.watch) else "more"
        yield f"It watches {amount}: {new.watch} instead of {old.watch}."
    if old.text != new.text:
        yield f'It used to say: "{shorten(old.text, 400)}"'
    fields = (each for each in Note.model_fields if each not in _FIELDS_DESCRIBED_SEPARATELY)
    if others := [each for each in fields if getattr(old, each) != getattr(new, each)]:
        yield f"Its {', '.join(others)} changed."


def _is_same_code(old: AnchorRecord, new: AnchorRecord) -> bool:
    """Whether an upgraded record has the old one's hashes. Those of two schemes cannot be compared,
    and a formatter may have changed the text between a review and its commit."""
    if (old.ref, old.watch) != (new.ref, new.watch):
        return False
    if old.scheme != new.scheme:
        return old.text == new.text
    fields = ("signature",) if old.watch == "signature" else ("syntax", "logic")
    hashes = ((getattr(old, each), getattr(new, each)) for each in (*fields, "context"))
    return old.watch == "exists" or all(before in ("", after) for before, after in hashes)


def _describe_earlier(review: Receipt) -> str:
    reason = f': "{shorten(review.reason)}"' if review.reason else ", with no reason given."
    done = DONE[review.action].lower()
    return f"Earlier in this change, {shorten(review.reviewer, 100)} {done} it{reason}"


def _listing(refs: Sequence[str]) -> str:
    more = f" and {len(refs) - _MOST_LISTED} more" if len(refs) > _MOST_LISTED else ""
    return ", ".join(shorten(each, 200) for each in refs[:_MOST_LISTED]) + more
