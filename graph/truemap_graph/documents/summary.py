"""What stands for a domain or a file in a packet or an export."""

from dataclasses import field

from truemap_graph.documents.freshness import State
from truemap_graph.documents.plain import PlainDocument


class Summary(PlainDocument):
    """A short description of a domain or file, shown in place of its contents."""

    node: str
    ref: str
    source_hash: str = field(metadata={"min_length": 1})
    purpose: str = ""
    """From its docstring, manifest or README."""
    written: str = ""
    """The text of an accepted, fresh `summary` note on it."""
    invariants: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    """What it imports and reads, most used first."""
    outputs: tuple[str, ...] = ()
    """What it writes, and the code that uses it."""
    public_names: tuple[str, ...] = ()
    children: int = 0
    tests: tuple[str, ...] = ()
    blast_radius: int = 0
    """How many files outside it depend on it directly."""
    confidence: float = field(default=0, metadata={"ge": 0, "le": 1})
    freshness: State = "fresh"
    advisory: str = ""
    """The advisory of a fresh note on it or in it: `dependency-changed` or `types-changed`."""
    omits: str = ""
