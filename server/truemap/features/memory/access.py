"""The only access to memories. A workspace with a role sees only that role's memories."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TypeVar

from truemap.features.notes.anchored_code import AnchoredCode
from truemap.features.notes.notebook import one_id
from truemap.features.notes.old_receipts import upgraded
from truemap.features.review.changed_lines import MOST_NOTES, short_diff
from truemap.features.review.diffs import diffs_since_proposal
from truemap.features.review.ids_and_times import new_id, timestamp
from truemap.features.review.step_receipts import placeholder_proposal
from truemap.workspace.private.stores import private_store
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.memory import Memory, MemoryPatch, StepReceipt
from truemap_graph.documents.memory_view import MemoryView
from truemap_graph.notes.freshness import judge
from truemap_graph.notes.memory import CITATION, is_alive, profile_of
from truemap_graph.notes.review import Review, next_state, receipt_of
from truemap_graph.store.private.documents import PrivateStore
from truemap_graph.store.private.memory_index import MemoryIndex

Owned = TypeVar("Owned", Memory, MemoryPatch)


@contextmanager
def memories_of(snapshot: Snapshot) -> Iterator["Memories"]:
    """Open a read-only transaction. Memories past their expiry are shown as expired."""
    with private_store(snapshot) as store:
        yield Memories(snapshot, store)


@contextmanager
def editing_memories(workspace: Workspace) -> Iterator["Memories"]:
    """Open a write transaction, after recording which memories have expired."""
    with private_store(workspace, write=True) as store:
        memories = Memories(workspace.snapshot(), store)
        for id in memories.due:
            if memory := store.get(Memory, id):
                review = Review(new_id("r"), "", "file", timestamp())
                memories.write(*end_memory(memory, "expire", review))
        yield memories


class Memories:
    def __init__(self, snapshot: Snapshot, store: PrivateStore) -> None:
        self.snapshot = snapshot
        self.store = store
        self.index = MemoryIndex(store)

    @cached_property
    def due(self) -> frozenset[str]:
        return frozenset(self.index.due(timestamp()))

    def get(self, id: str) -> Memory | None:
        memory = self.store.get(Memory, id)
        return self._as_now(memory) if memory and self._is_ours(memory) else None

    def named(self, id: str) -> Memory:
        """The memory that an id, `memory:ID` or the start of an id names."""
        return self._as_now(self._one(Memory, id.removeprefix(CITATION), "memory", "memory list"))

    def pending(self, id: str) -> MemoryPatch:
        return self._one(MemoryPatch, id, "pending patch", "memory review")

    def all(self) -> list[Memory]:
        return [self._as_now(each) for each in self.store.all(Memory) if self._is_ours(each)]

    def patches(self) -> list[MemoryPatch]:
        return [each for each in self.store.all(MemoryPatch) if self._is_ours(each)]

    def standing(self, id: str) -> list[StepReceipt]:
        """A memory's last receipt that took effect. This store is never merged, so it stands."""
        history = self.store.about(StepReceipt, id)
        return [each for each in history if each.verdict != "rejected" and each.action != "share"][
            -1:
        ]

    def view(self, memory: Memory) -> MemoryView:
        standing = [upgraded(self.snapshot, each, memory) for each in self.standing(memory.id)]
        verdict = judge(memory, standing, AnchoredCode(self.snapshot.files))
        profile = profile_of(memory.kind)
        reviewed = "add" not in profile.unreviewed
        freshness = "unreviewed" if verdict.state == "fresh" and not reviewed else verdict.state
        return MemoryView(
            **memory.model_dump(exclude={"schema_version", "anchors", "watch"}),
            profile=profile.name,
            reviewed=reviewed,
            freshness=freshness if is_alive(memory) else None,
            anchors=verdict.anchors,
        )

    def views_with_diffs(self, memories: Sequence[Memory]) -> list[MemoryView]:
        """Views for an agent to read, where the first few stale ones have their `diff`."""
        views = list(map(self.view, memories))
        stale = [at for at, view in enumerate(views) if view.freshness == "stale"]
        for at in stale[:MOST_NOTES]:
            changed = {each.ref for each in views[at].anchors if each.state == "stale"}
            records = (each for step in self.standing(views[at].id) for each in step.anchors)
            seen = [each for each in records if each.ref in changed]
            diff = short_diff(diffs_since_proposal(self.snapshot, memories[at], seen))
            views[at] = views[at].model_copy(update={"diff": diff})
        return views

    def write(self, memory: Memory, receipt: StepReceipt) -> None:
        self.store.put(memory, memory.id)
        self.store.put(receipt, memory.id)
        self.index.add(memory)

    def write_patch(self, patch: MemoryPatch) -> None:
        self.store.put(patch, patch.note)
        self.index.add_patch(patch)

    def delete_patch(self, patch: MemoryPatch) -> None:
        self.store.delete(patch)
        self.index.remove(patch.id)

    def _one(self, model: type[Owned], start: str, what: str, listing: str) -> Owned:
        ours = {each.id: each for each in self.store.starting(model, start) if self._is_ours(each)}
        return ours[one_id(start, list(ours), what, listing)]

    def _is_ours(self, document: Memory | MemoryPatch) -> bool:
        return self.snapshot.role in ("", document.role)

    def _as_now(self, memory: Memory) -> Memory:
        return memory.model_copy(update={"state": "expired"}) if memory.id in self.due else memory


def end_memory(memory: Memory, action: str, review: Review) -> tuple[Memory, StepReceipt]:
    """A memory after a step that needs no patch: expiring, or being turned into a work note."""
    step = placeholder_proposal(memory.id, action, review.via)
    state = next_state(step, profile_of(memory.kind), memory.state, memory)
    verdict = "accepted" if review.reviewer else "recorded"
    receipt = receipt_of(StepReceipt, step, review, verdict=verdict)
    return memory.model_copy(update={"state": state}), receipt
