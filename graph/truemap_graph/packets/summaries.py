"""Derives the summary of a file or domain from facts and notes, with no model."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from truemap_graph.documents.freshness import State
from truemap_graph.documents.summary import Summary
from truemap_graph.ids import node_id
from truemap_graph.notes.advisories import advisory_of
from truemap_graph.profiles import ARCHITECTURE
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import shorten

if TYPE_CHECKING:
    from truemap_graph.documents.explanation import NoteView

CONFIDENT = 0.5

_LISTED = 8
_FEW_CHILDREN = 12
_UNSTATED_CONFIDENCE = 0.8


class Contents(NamedTuple):
    """What the graph knows of a file or folder. Counts say how much each entry is used."""

    path: str
    source_hash: str
    purpose: str = ""
    children: int = 0
    omits: str = ""
    understood: float = 1
    """The share of its files that were read and parsed whole."""
    public_names: Sequence[str] = ()
    inputs: Mapping[str, int] = Counter()
    outputs: Mapping[str, int] = Counter()
    tests: Mapping[str, int] = Counter()
    blast_radius: int = 0


def summarize(contents: Contents, notes: Sequence["NoteView"]) -> Summary:
    """Summarise a file or folder. `notes` are those on or in it; only accepted ones count."""
    ref = str(Ref(contents.path))
    fresh = [note for note in notes if note.freshness == "fresh"]
    on_it = [note for note in fresh if any(a.current_ref == ref for a in note.anchors)]
    invariants = [n.text for n in (*on_it, *fresh) if n.kind in ("invariant", "rule") and n.text]
    written = max((n for n in on_it if n.kind == "summary"), key=_confidence, default=None)
    described = max(bool(contents.purpose), _confidence(written) if written else 0)
    # A purpose is enough to stand in, and so are names, if a few can speak for the whole.
    is_sprawling = Ref(contents.path).is_folder and contents.children > _FEW_CHILDREN
    said = (0.15 if is_sprawling else 0.3) * bool(contents.public_names) + 0.3 * described
    vouched = 0.05 * bool(contents.tests) + 0.1 * bool(invariants)
    return Summary(
        node=node_id(ARCHITECTURE.name, contents.path),
        ref=ref,
        source_hash=contents.source_hash,
        purpose=shorten(contents.purpose, 300),
        written=written.text if written else "",
        invariants=tuple(dict.fromkeys(invariants))[:_LISTED],
        inputs=_most_used(contents.inputs),
        outputs=_most_used(contents.outputs),
        public_names=tuple(dict.fromkeys(contents.public_names))[:_LISTED],
        children=contents.children,
        tests=_most_used(contents.tests),
        blast_radius=contents.blast_radius,
        confidence=round((0.25 + said + vouched) * (0.4 + 0.6 * contents.understood), 2),
        freshness=_worst(note.freshness for note in notes),
        advisory=min(
            filter(None, (advisory_of(note.anchors, note.freshness) for note in notes)), default=""
        ),
        omits=contents.omits,
    )


def can_stand_in(summary: Summary) -> bool:
    return summary.freshness == "fresh" and not summary.advisory and summary.confidence >= CONFIDENT


def _confidence(note: "NoteView") -> float:
    return _UNSTATED_CONFIDENCE if note.confidence is None else note.confidence


def _worst(states: Iterable[State]) -> State:
    present = set(states)
    if present & {"stale", "orphaned", "guarded"}:
        return "stale"
    return "unknown" if "unknown" in present else "fresh"


def _most_used(counts: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(sorted(counts, key=lambda each: (-counts[each], each))[:_LISTED])
