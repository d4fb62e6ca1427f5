"""Assembles a role's prompt for a task under one budget. It writes nothing but the cache."""

from collections import Counter
from collections.abc import Iterator, Sequence

from truemap.features.agents.modeling import modeling_query, suggestions_section
from truemap.features.context.packets import gather_material
from truemap.features.memory.access import memories_of
from truemap.features.memory.recall import SMALLEST_BUDGET as SMALLEST_RECALL
from truemap.features.memory.recall import recall_memories
from truemap.features.notes.notebook import whole_notebook
from truemap.features.review.brake import refuse_if_braked
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_analyzers.registry import missing_parser
from truemap_graph.documents.launch import DEFAULT_BUDGET, Launch
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.documents.packet import Query
from truemap_graph.errors import TruemapError
from truemap_graph.notes.agent_roles import role_named
from truemap_graph.packets import launch_text
from truemap_graph.packets.cut import SMALLEST_BUDGET as SMALLEST_PACKET
from truemap_graph.packets.cut import cut
from truemap_graph.packets.material import Material
from truemap_graph.packets.tokens import estimate_tokens
from truemap_graph.reports.wording import count

_HEADINGS = estimate_tokens(launch_text.MEMORY_HEADING + launch_text.packet_text(""))
_SMALLEST_ROOM = SMALLEST_PACKET + SMALLEST_RECALL + _HEADINGS
_MEMORY_SHARE = 0.25
"""Memory's share of the tokens for memory and the packet. The packet gets the rest."""
_SUGGESTIONS_SHARE = 0.35
"""The most that suggestions take of what memory leaves, in a modeling prompt."""
_FILES_AT_HAND = 5


def assemble_prompt(workspace: Workspace, task: str, budget: int = DEFAULT_BUDGET) -> Launch:
    """For the workspace's role. The instruction and the task are never cut to fit."""
    if not workspace.role:
        raise TruemapError("a prompt is for a role; name one with --role")
    if not (task := task.replace("\r\n", "\n").strip()):
        raise TruemapError("the task is empty; describe it in a few words")
    snapshot = workspace.snapshot()
    role = role_named(snapshot.config, snapshot.role)
    instruction = launch_text.instruction_text(snapshot.role, role, _identity(snapshot))
    contract = launch_text.contract_text(role)
    if not (obstacle := _index_obstacle(workspace)):
        snapshot = workspace.indexed_snapshot()
    notebook = whole_notebook(snapshot)
    states = Counter[str](sorted(notebook.verdict(n).state for n in notebook.ledger.notes.values()))
    warnings = [f"There is no usable index: {obstacle}."] if obstacle else []
    if not obstacle and (gaps := list(_gaps(snapshot, states.total()))):
        warnings.append(
            f"The index knows little here: {'; '.join(gaps)}. What is not shown may still exist."
        )
    if doubtful := states.total() - states["fresh"]:
        warnings.append(
            f"{count(doubtful, 'note is', 'notes are')} stale or unchecked, and marked where "
            "quoted. Trust the code over such a note."
        )
    context = launch_text.situation_text(task, states, warnings)
    room = budget - estimate_tokens(instruction + context + contract)
    if room < _SMALLEST_ROOM:
        least = budget - room + _SMALLEST_ROOM
        raise TruemapError(f"this role and task do not fit {budget} tokens; give at least {least}")
    if obstacle:
        by_hand = launch_text.REPOSITORY_HEADING + launch_text.BY_HAND
        memory, of_memory = _memory(snapshot, task, room - estimate_tokens(by_hand) - _HEADINGS)
        context, warnings = context + memory + by_hand, [*warnings, *of_memory]
    else:
        query = Query(task=task, budget=room, purpose=role.purpose)
        if is_modeling := snapshot.role == "modeling":
            query = modeling_query(snapshot, query)
        with gather_material(snapshot, query) as material:
            near = [file.path for file in material.files[:_FILES_AT_HAND]]
            share = max(SMALLEST_RECALL, int(room * _MEMORY_SHARE))
            memory, of_memory = _memory(snapshot, task, share, near)
            room -= estimate_tokens(memory)
            share = min(int(room * _SUGGESTIONS_SHARE), room - _SMALLEST_ROOM)
            starts = suggestions_section(snapshot, query, material, share) if is_modeling else ""
            packet, of_packet = _packet(query, material, room - estimate_tokens(starts))
        context += memory + starts + packet
        warnings = [*warnings, *of_memory, *of_packet]
    return Launch(
        role=workspace.role,
        task=task,
        revision=workspace.git.revision(),
        budget=budget,
        tokens=estimate_tokens(instruction + context + contract),
        tools=launch_text.TOOLS,
        warnings=tuple(warnings),
        instruction=instruction,
        context=context,
        contract=contract,
    )


def _identity(snapshot: Snapshot) -> list[MemoryView]:
    with memories_of(snapshot) as memories:
        refuse_if_braked(memories.store)
        held = map(memories.get, memories.index.living(snapshot.role, "identity"))
        return [memories.view(memory) for memory in held if memory]


def _index_obstacle(workspace: Workspace) -> str:
    """Updates the index, and says why there is none to use, if so."""

    def look() -> str:
        snapshot = workspace.indexed_snapshot()
        if snapshot.index_state == "building":
            return "the first one is under way"
        return "" if snapshot.index.counts()["files"] else "no file here can be read"

    try:
        return workspace.answer(look)
    except TruemapError as error:
        return str(error)


def _gaps(snapshot: Snapshot, notes: int) -> Iterator[str]:
    counts = snapshot.index.counts()
    unparsed = sum(bool(missing_parser(path)) for path in snapshot.files.listing.stamps)
    if not notes:
        yield "it has no notes"
    if not counts["edges"]:
        yield "it has no imports or calls"
    elif counts["unresolved_imports"] * 4 > counts["edges"]:
        yield f"{count(counts['unresolved_imports'], 'import')} could not be resolved"
    if unparsed * 4 > counts["files"]:
        yield f"there is no parser for {count(unparsed, 'file')}"


def _memory(
    snapshot: Snapshot, task: str, budget: int, near: Sequence[str] = ()
) -> tuple[str, list[str]]:
    found = recall_memories(snapshot, task, budget, near=near, without=("instruction",))
    doubts = [
        f"Memory {each.id} is {each.freshness}."
        for each in found.memories
        if each.freshness not in ("fresh", "unreviewed")
    ]
    text = launch_text.MEMORY_HEADING + found.markdown if found.memories or found.omitted else ""
    return text, [*found.warnings, *doubts]


def _packet(query: Query, material: Material, room: int) -> tuple[str, Sequence[str]]:
    """Cut a packet that fits in `room` with its code fence.

    The fence must be longer than any run of backticks in the packet, so its cost is known only
    afterwards.
    """
    budget = room - estimate_tokens(launch_text.packet_text(""))
    while budget >= SMALLEST_PACKET:
        packet = cut(query.model_copy(update={"budget": budget}), material)
        text = launch_text.packet_text(packet.markdown)
        if estimate_tokens(text) <= room:
            return text, packet.warnings
        budget = packet.tokens - (estimate_tokens(text) - room)
    return launch_text.REPOSITORY_HEADING + launch_text.BY_HAND, ["No packet fits the budget."]
