"""Answers a query with a packet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from truemap.features.context.gathering import gather
from truemap.features.context.selection import select
from truemap.features.memory.anchored import memories_on, unreadable_warning
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.packet import Packet, PacketNote, Query
from truemap_graph.errors import TruemapError
from truemap_graph.packets.cut import SMALLEST_BUDGET, check_budget, cut
from truemap_graph.packets.fitting import fit
from truemap_graph.packets.material import Material
from truemap_graph.packets.tokens import estimate_tokens
from truemap_graph.refs import Ref

_MEMORY_HEADING = "\n## Your memories of this code, private to your role\n"
_MEMORY_SHARE = 0.25
"""The most of a budget that memories take."""
_FILES_WITH_MEMORIES = 5


def context(snapshot: Snapshot, query: Query) -> Packet:
    """Build the packet for a query. The same query on the same files gives the same packet."""
    if query.purpose == "overview":
        return _overview(snapshot, query)
    with gather_material(snapshot, query) as material:
        return _cut_with_memories(snapshot, query, material)


@contextmanager
def gather_material(snapshot: Snapshot, query: Query) -> Iterator[Material]:
    """Gather the candidates for a packet, from one state of the index."""
    check_budget(query.budget)
    if not (query.task.strip() or query.focus or query.purpose == "review"):
        raise TruemapError(
            "the task is empty; describe it in a few words, focus on a ref, or ask for an overview"
        )
    index = snapshot.index
    with index.reading():
        yield _with_changed_lines(snapshot, gather(snapshot, query, select(snapshot, query)))


def _overview(snapshot: Snapshot, query: Query) -> Packet:
    # Other packets need nothing from the map, so they do not wait for it to load.
    from truemap.features.context.overview import gather_overview
    from truemap_graph.packets.overview import cut_overview

    check_budget(query.budget)
    with snapshot.index.reading():
        overview = gather_overview(snapshot, query)
    notes = _with_changed_lines(snapshot, Material(notes=overview.notes)).notes
    return cut_overview(query, overview._replace(notes=notes))


def _with_changed_lines(snapshot: Snapshot, material: Material) -> Material:
    """A note that may be false then goes into a packet with what changed, or not at all."""
    notes = (*material.notes, *material.nearby_notes)
    doubted = [n.id for n in notes if n.warning and n.freshness not in ("unreviewed", "unknown")]
    if not doubted:
        return material
    from truemap.features.review.changed_lines import changed_lines

    diffs = changed_lines(snapshot, doubted)

    def with_diffs(notes: Sequence[PacketNote]) -> list[PacketNote]:
        return [n.model_copy(update={"diff": diffs[n.id]}) if n.id in diffs else n for n in notes]

    return material._replace(
        notes=with_diffs(material.notes), nearby_notes=with_diffs(material.nearby_notes)
    )


def _cut_with_memories(snapshot: Snapshot, query: Query, material: Material) -> Packet:
    """The packet, ending with what the reader's role remembers of the leading code."""
    refs = [Ref(each.path, each.ref.partition("::")[2]) for each in material.symbols[:3]]
    refs += (Ref(each.path) for each in material.files[:_FILES_WITH_MEMORIES])
    try:
        views, more = memories_on(snapshot, refs)
    except TruemapError as error:
        warnings = [*material.warnings, unreadable_warning(error)]
        return cut(query, material._replace(warnings=warnings))
    if not views:
        return cut(query, material)
    from truemap.features.memory.recall import memory_pieces

    room = min(int(query.budget * _MEMORY_SHARE), query.budget - SMALLEST_BUDGET)
    pieces = fit(memory_pieces(views), room - estimate_tokens(_MEMORY_HEADING))
    section = _MEMORY_HEADING + "".join(piece.text for piece in pieces) if pieces else ""
    unlisted = {**material.unlisted, "memories": len(views) + more - len(pieces)}
    rest = query.model_copy(update={"budget": query.budget - estimate_tokens(section)})
    packet = cut(rest, material._replace(unlisted=unlisted))
    fields = {
        "budget": query.budget,
        "tokens": estimate_tokens(packet.markdown + section),
        "markdown": packet.markdown + section,
        "memories": tuple(each.item for each in pieces if isinstance(each.item, MemoryView)),
    }
    return packet.model_copy(update=fields)
