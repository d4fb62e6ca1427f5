"""Verdicts and reviews, with no disk."""

import pytest

from truemap_graph.documents.notes import AnchorRecord, DependencyRecord, Note, Patch
from truemap_graph.errors import TruemapError
from truemap_graph.fingerprint import Fingerprint
from truemap_graph.notes import review
from truemap_graph.notes.freshness import judge
from truemap_graph.notes.ledger import Ledger
from truemap_graph.notes.present_code import CodeAtRef

SEEN = Fingerprint("python/1", "text", "syntax", "signature", "bare", "nameless", ("a", "b", "c"))
BODY = SEEN._replace(text="t2", syntax="s2", unannotated="u2", nameless="n2")
NOTE = Note(id="n1", kind="invariant", anchors=("a.py::f",), text="Holds.")


class Code:
    def __init__(self, **by_name):
        self.prints = {f"a.py::{name}": found for name, found in by_name.items()}

    def look(self, ref, watch):
        return CodeAtRef(ref in self.prints, self.prints.get(ref))

    def find(self, record):
        return [ref for ref, found in self.prints.items() if found.nameless == record.nameless]

    def has_changed(self, ref, record):
        return ref not in self.prints or self.prints[ref].syntax != record.syntax

    def meaning(self, ref):
        return None

    def name_role(self, ref):
        return ""

    def place(self, ref, watch="code"):
        return "a.py", 1


def record(fingerprint=SEEN, watch="code", **more):
    hashes = {name: value for name, value in fingerprint._asdict().items() if name != "damaged"}
    return AnchorRecord(**{"ref": "a.py::f", "watch": watch, **hashes, **more})


def reviewed(id, ledger, action="confirm", seen=None, now=None, note=NOTE):
    seen = seen or record()
    content = note.content if action in ("add", "revise") else None
    patch = Patch(
        id=f"p{id}", action=action, note=note.id, content=content, seen=review.seen_at([seen])
    )
    return review.accept(patch, ledger, [now or seen], review.Review(id, "A", "cli", "noon"))[0]


def verdict(code, seen=None, note=NOTE):
    return judge(note, [reviewed("r1", Ledger.of([], [], []), "add", seen)], code)


@pytest.mark.parametrize(
    ("now", "watch", "state", "change"),
    [
        (SEEN, "code", "fresh", None),
        (SEEN._replace(text="reformatted"), "code", "fresh", None),
        (BODY, "code", "stale", "body"),
        (BODY, "signature", "fresh", None),
        (BODY, "exists", "fresh", None),
        (BODY._replace(signature="g2"), "signature", "stale", "signature"),
        (BODY._replace(signature="g2", unannotated="bare"), "code", "stale", "annotations"),
        (BODY._replace(damaged=True), "code", "unknown", None),
        (SEEN._replace(text="t2", damaged=True), "code", "unknown", None),
        (SEEN._replace(scheme="python/9", syntax="other"), "code", "fresh", None),
        (SEEN._replace(scheme="python/9", text="t2"), "code", "unknown", None),
    ],
)
def test_verdicts(now, watch, state, change):
    found = verdict(Code(f=now), record(watch=watch))
    assert (found.state, found.anchors[0].change) == (state, change)


def test_a_note_needs_a_receipt_for_its_present_content():
    assert judge(NOTE, [], Code(f=SEEN)).state == "unreviewed"
    for edit in ({"text": "Other."}, {"anchors": ("a.py::g",)}, {"watch": "exists"}):
        edited = NOTE.model_copy(update=edit)
        assert verdict(Code(f=SEEN, g=BODY), note=edited).state == "unreviewed"


def test_a_missing_anchor_is_followed_only_when_there_is_no_doubt():
    moved = verdict(Code(g=SEEN))
    assert (moved.state, moved.anchors[0].moved_to) == ("fresh", "a.py::g")
    assert verdict(Code(g=SEEN, h=SEEN)).state == "orphaned"
    assert verdict(Code(g=BODY)).state == "orphaned"
    assert verdict(Code(g=SEEN), record(landmarks=())).state == "orphaned"


def test_only_recorded_dependencies_are_compared():
    helper = DependencyRecord(ref="a.py::g", scheme="python/1", text="text", syntax="syntax")
    seen = record(dependencies=(helper,))
    assert verdict(Code(f=SEEN, g=SEEN, h=BODY), seen).anchors[0].changed_dependencies == ()
    changed = verdict(Code(f=SEEN, g=BODY), seen)
    assert (changed.state, changed.anchors[0].changed_dependencies) == ("fresh", ("a.py::g",))


def test_a_superseded_receipt_no_longer_counts():
    first = reviewed("r9", Ledger.of([], [], []), "add")
    second = reviewed("r1", Ledger.of([NOTE], [], [first]), seen=record(BODY))
    standing = Ledger.of([NOTE], [], [first, second]).standing("n1")
    assert standing == [second]
    assert judge(NOTE, standing, Code(f=SEEN)).state == "stale"


def test_concurrent_receipts_both_stand_and_retiring_wins():
    first = reviewed("r1", Ledger.of([], [], []), "add")
    base = Ledger.of([NOTE], [], [first])
    ours, theirs = reviewed("r2", base, seen=record(BODY)), reviewed("r3", base)
    merged = Ledger.of([NOTE], [], [first, ours, theirs])
    assert [judge(NOTE, merged.standing("n1"), Code(f=f)).state for f in (SEEN, BODY)] == [
        "fresh",
        "fresh",
    ]
    assert Ledger.of([NOTE], [], [first, ours, reviewed("r4", base, "retire")]).notes == {}


def test_accepting_refuses_code_that_changed_since_the_proposal():
    with pytest.raises(TruemapError, match="changed since patch"):
        reviewed("r1", Ledger.of([], [], []), "add", now=record(BODY))


def test_only_the_profiles_transitions_are_allowed():
    with pytest.raises(TruemapError, match="does not exist"):
        reviewed("r1", Ledger.of([], [], []), "confirm")
    with pytest.raises(TruemapError, match="exists already"):
        reviewed("r1", Ledger.of([NOTE], [], []), "add")


def test_a_review_cut_short_after_its_receipt_counts_as_whole():
    patch = Patch(id="pr1", action="add", note="n1", content=NOTE.content)
    ledger = Ledger.of([], [patch], [reviewed("r1", Ledger.of([], [], []), "add")])
    assert (ledger.notes, ledger.pending) == ({"n1": NOTE}, {})
