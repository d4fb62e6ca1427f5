"""Agent memory: private to a role, and judged and reviewed as notes are."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.memory.anchored import with_memories
    from truemap.features.memory.keeping import (
        erase_memories,
        export_memories,
        list_memories,
        show_memories,
    )
    from truemap.features.memory.other_checkouts import attach_memory, attach_offers
    from truemap.features.memory.recall import RECALL_BUDGET, recall_memories
    from truemap.features.memory.steps import change_memories, remember, review_memories
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "RECALL_BUDGET",
    "attach_memory",
    "attach_offers",
    "change_memories",
    "erase_memories",
    "export_memories",
    "list_memories",
    "recall_memories",
    "remember",
    "review_memories",
    "show_memories",
    "with_memories",
]
