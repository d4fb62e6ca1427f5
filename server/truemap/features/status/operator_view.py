"""Counts the scopes, roles and reviews for `status`. It includes no note's or memory's text."""

from itertools import islice

from truemap.features.notes.notebook import Notebook
from truemap.features.review.brake import BRAKE, brake_in
from truemap.features.review.ids_and_times import timestamp
from truemap.workspace.private.stores import private_store
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.memory import MemoryPatch, StepReceipt
from truemap_graph.documents.notes import Record
from truemap_graph.documents.sharing import Share
from truemap_graph.documents.status import MemoryCount, OperatorView, ReceiptLine
from truemap_graph.notes.agent_roles import roles_of
from truemap_graph.notes.scopes import POLICIES
from truemap_graph.store.private.memory_index import MemoryIndex

_RECEIPTS = 5


def operator_view(snapshot: Snapshot, notebook: Notebook) -> OperatorView:
    """Count the scopes, roles and reviews. An agent sees nothing of another role's memory."""
    role = snapshot.role
    with private_store(snapshot) as store:
        counts = [
            MemoryCount(role=of, profile=profile, state=state, count=number)
            for (of, profile, state), number in sorted(
                MemoryIndex(store).counts(timestamp()).items()
            )
            if role in ("", of)
        ]
        patches = [patch for patch in store.all(MemoryPatch) if role in ("", patch.role)]
        shares = 0 if role else store.count(Share)
        braked = brake_in(store) is not None
        if role:
            steps = store.about(StepReceipt, BRAKE)[::-1]
        else:
            steps = store.latest(StepReceipt, _RECEIPTS)
    of_notes = notebook.ledger.receipts
    reviews = filter(of_notes.__contains__, notebook.documents.summary.latest_receipts())
    receipts: list[Record] = [*steps, *(of_notes[id] for id in islice(reviews, _RECEIPTS))]
    latest = sorted(receipts, key=lambda each: each.reviewed_at, reverse=True)[:_RECEIPTS]
    return OperatorView(
        brake=braked,
        scopes=tuple(POLICIES.values()),
        roles=tuple(dict.fromkeys([*roles_of(snapshot.config), *(each.role for each in counts)])),
        memory=tuple(counts),
        pending_memory_patches=len(patches),
        pending_shares=shares,
        receipts=tuple(
            ReceiptLine(**each.model_dump(include=set(ReceiptLine.model_fields))) for each in latest
        ),
    )
