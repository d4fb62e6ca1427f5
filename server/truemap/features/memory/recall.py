"""Ranks one role's memories for a task, and fits the best into a budget."""

from collections.abc import Collection, Iterator, Sequence

from truemap.features.memory.access import Memories, memories_of
from truemap.features.memory.vectors import similar_memories
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.memory import Memory, Recall
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.errors import TruemapError
from truemap_graph.notes.memory import is_alive
from truemap_graph.packets.fitting import Piece, fit
from truemap_graph.packets.quoting import code_span, fenced, inline
from truemap_graph.packets.tokens import estimate_tokens
from truemap_graph.reports.wording import POSSIBLY_FALSE, describe_trust, shorten
from truemap_graph.search.bm25 import idf, sublinear_weights, text_scores
from truemap_graph.search.task import counted_terms, within_limit
from truemap_graph.search.tokenizer import term_text
from truemap_graph.store.private.memory_index import URGENT, on_file, searchable

RECALL_BUDGET = 1000
SMALLEST_BUDGET = 100

_CANDIDATES = 200
_MOST_TERMS = 60
_BRIEF = 240
_MARKED = 0.5
"""The bonus for a memory that is urgent or anchored in a `near` file. Words score at most 1."""
_UNREVIEWED = 0.8


def recall_memories(
    snapshot: Snapshot,
    task: str,
    budget: int = RECALL_BUDGET,
    *,
    topic: str = "",
    near: Sequence[str] = (),
    without: Collection[str] = (),
) -> Recall:
    """Rank a role's memories for a task, or with no task, take the newest.

    `near` are the files being worked on, and `without` are kinds of memory to leave out.
    """
    if not snapshot.role:
        raise TruemapError("memory belongs to a role; name one with --role")
    if budget < SMALLEST_BUDGET:
        raise TruemapError(f"no memory fits in {budget} tokens; give at least {SMALLEST_BUDGET}")
    with memories_of(snapshot) as memories:
        task = within_limit(task).strip()
        similar, warnings = similar_memories(memories, task) if task else ({}, [])
        ranked, beyond = _ranked(memories, task, topic, near, similar)
        ranked = [memory for memory in ranked if memory.kind not in without]
        room = budget - estimate_tokens(_ending(len(ranked) + beyond))
        # No more can fit than this, and judging one means parsing its code.
        views = memories.views_with_diffs(ranked[: room // 15])
    pieces = fit(memory_pieces(views), room)
    shown = tuple(piece.item for piece in pieces if isinstance(piece.item, MemoryView))
    omitted = len(ranked) + beyond - len(shown)
    markdown = "".join(piece.text for piece in pieces) + _ending(omitted)
    markdown = markdown or "Nothing that is remembered matches.\n"
    return Recall(
        role=snapshot.role,
        budget=budget,
        tokens=estimate_tokens(markdown),
        memories=shown,
        omitted=omitted,
        warnings=tuple(warnings),
        markdown=markdown,
    )


def _ranked(
    memories: Memories, task: str, topic: str, near: Sequence[str], similar: dict[str, float]
) -> tuple[list[Memory], int]:
    """The leading matches, and how many more there are."""
    index, role = memories.index, memories.snapshot.role
    size, terms = index.size(role), sublinear_weights(counted_terms(task))
    held = {term: n for term in terms if (n := index.frequency(role, term))}
    rarest = sorted(held, key=held.__getitem__)[:_MOST_TERMS]
    weights = {term: terms[term] * idf(held[term], size) for term in rarest}
    marked = index.candidates(role, topic, dict.fromkeys([URGENT, *map(on_file, near)], 1))
    matching = index.candidates(role, topic, weights) if task else index.newest(role, topic, size)
    ids = dict.fromkeys([*matching[:_CANDIDATES], *marked[:_CANDIDATES], *similar])
    found = [m for m in map(memories.get, ids) if m and is_alive(m) and topic in ("", m.topic)]
    by_words = text_scores([term_text(searchable(memory)) for memory in found], weights)
    best, is_marked = max(by_words, default=0) or 1, set(marked)
    scores = {
        memory.id: (words / best + _MARKED * (memory.id in is_marked) + similar.get(memory.id, 0))
        * (_UNREVIEWED if memory.kind in ("observation", "hunch", "question") else 1)
        for memory, words in zip(found, by_words, strict=True)
    }
    beyond = len({*matching, *marked} - ids.keys() - memories.due)
    return sorted(found, key=lambda memory: -scores[memory.id]), beyond


def memory_pieces(views: Sequence[MemoryView]) -> Iterator[Piece]:
    """The pieces to fit into the budget: each memory in brief first, and then each in full."""
    brief = [(rank, view, shorten(view.text, _BRIEF)) for rank, view in enumerate(views)]
    for rank, view, text in (*brief, *((rank, view, view.text) for rank, view, _ in brief)):
        refs = ", ".join(code_span(anchor.current_ref) for anchor in view.anchors)
        label = f"{view.kind.capitalize()} {view.id} ({inline(describe_trust(view))})"
        heading = f"{label} on {refs}:\n" if refs else f"{label}:\n"
        if view.diff:
            heading += f"{fenced(view.diff, 'diff')}{POSSIBLY_FALSE}:\n"
        yield Piece((rank,), heading + fenced(text), view.model_copy(update={"text": text}))


def _ending(omitted: int) -> str:
    return f"Left out: {omitted:,} more that match.\n" if omitted else ""
