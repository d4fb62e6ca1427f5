"""What a role of agent remembers, the proposals to change that, and the receipts of each step."""

from typing import Literal, Self

from pydantic import model_validator

from truemap_graph.documents.base import Document
from truemap_graph.documents.memory_view import MemoryKind, MemoryView, Urgency
from truemap_graph.documents.notes import Claim, Id, Proposal, Record

MemoryAction = Literal["add", "revise", "confirm", "promote", "drop", "retire", "decline"]


class MemoryContent(Claim):
    """What a memory says. Its kind decides its profile."""

    kind: MemoryKind
    urgency: Urgency | None = None

    @model_validator(mode="after")
    def _fields_suit_the_kind(self) -> Self:
        if not self.text:
            raise ValueError("the memory has no text")
        if not self.role:
            raise ValueError("a memory belongs to a role; name one with --role")
        if (self.kind == "concern") != bool(self.urgency):
            raise ValueError("a concern needs `urgency`; other kinds must not have it")
        return self

    def _particulars(self) -> tuple[str, ...]:
        return (self.urgency or "",)


class Memory(Document, MemoryContent):
    """A private node that belongs to one role."""

    id: Id
    state: str
    created_at: str
    expires_at: str = ""

    @property
    def content(self) -> MemoryContent:
        return MemoryContent(**self.model_dump(include=set(MemoryContent.model_fields)))


class MemoryPatch(Proposal):
    """A proposal about one memory, whose id is in `note`."""

    action: MemoryAction
    role: str
    content: MemoryContent | None = None


class StepReceipt(Record):
    """The record of one step in memory, in sharing or of the brake."""

    verdict: Literal["accepted", "rejected", "recorded"]
    """A step that needs no review is `recorded`."""


class MemoryReport(Document):
    """The memories, pending patches and receipts that an operation listed or made."""

    memories: tuple[MemoryView, ...] = ()
    patches: tuple[MemoryPatch, ...] = ()
    receipts: tuple[StepReceipt, ...] = ()
    warnings: tuple[str, ...] = ()


class MemoryExport(Document):
    """Everything that is stored of some memories, as it is stored."""

    memories: tuple[Memory, ...] = ()
    patches: tuple[MemoryPatch, ...] = ()
    receipts: tuple[StepReceipt, ...] = ()


class Recall(Document):
    """The memories of one role that bear on a task, best first, within a budget."""

    role: str
    budget: int
    tokens: int
    memories: tuple[MemoryView, ...] = ()
    omitted: int = 0
    """How many more matched."""
    warnings: tuple[str, ...] = ()
    markdown: str
