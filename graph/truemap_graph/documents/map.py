"""Documents for `map`: a repository's folders, files and dependencies, ready to draw."""

from pydantic import Field

from truemap_graph.documents.base import Document, Part
from truemap_graph.documents.freshness import State
from truemap_graph.documents.owners import Owner


class MapPart(Part):
    """A domain, whose path ends with `/` or is empty, or a file."""

    path: str
    parent: str | None
    """The part that holds it. A plain folder that holds one folder and no more is passed over."""
    name: str
    kind: str
    """A domain's kind or a file's role."""
    purpose: str = ""
    files: int = 1
    lines: int = 0
    owners: tuple[Owner, ...] = ()
    definitions: dict[str, int] = Field(default_factory=dict)
    """The line of each public top-level name in a source file."""
    product: bool = True
    """False for tests, examples, what only supports them, and a folder with no other code."""


class MapSymbol(Part):
    """A definition in product code, be it a method or private."""

    path: str
    name: str
    kind: str
    line: int
    users: tuple[tuple[str, str, int], ...] = ()
    """A file of product code, the symbol in it that refers to this one or else an empty string,
    and the line of its first reference."""
    test_users: tuple[tuple[str, int], ...] = ()
    """A file whose tests or examples refer to this symbol, and the first line that does."""


class MapNote(Part):
    id: str
    kind: str
    text: str
    freshness: State
    advisory: str = ""
    """Of a fresh note: `dependency-changed` or `types-changed`."""
    path: str
    reviewer: str = ""
    anchors: dict[str, str]
    """The path of each ref that it is tied to."""
    guards: tuple[str, ...] = ()
    problems: tuple[tuple[str, str], ...] = ()
    """The ref of an anchor or guard, and a sentence on what changed there."""


class RepositoryMap(Document):
    name: str
    revision: str = ""
    parts: tuple[MapPart, ...]
    """In the order of their paths, so the outermost is first."""
    links: tuple[tuple[str, str, int], ...] = ()
    """A file, a file or domain that it refers to, and the number of those references."""
    product_links: tuple[tuple[str, str, int], ...] = ()
    """The same, counting only the references from product code to product code."""
    symbols: tuple[MapSymbol, ...] = ()
    notes: tuple[MapNote, ...] = ()
    warnings: tuple[str, ...] = ()
