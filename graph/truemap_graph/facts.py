"""What an analyzer extracts from one file: definitions, references, flows and problems.

These are plain frozen data, since the index holds a great deal. Facts depend on a file's content
and language only, never on its path, so that branches and worktrees share them. Lines count from 1.
Columns count UTF-8 bytes from 0, in the source with its BOM removed and its line ends normalised.
"""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple

THIS_FILE = "\1"
"""Stands for the source file's own path in the name of a `Flow`."""
PACKAGE_IMPORT = "package-import"
"""The `how` of an import that links to every file of a package. Rules and verdicts look at those
files, but the graph has one edge, to their folder: a file is used only through its names."""
SUBTEST = "subtest"
"""The kind of a Go subtest. A ref can name one, but its code counts as its test function's."""
NESTED_FUNCTION = "nested function"
"""The kind of a Python function that is registered inside another, as `@app.get("/")` does."""
CONSTRUCTORS = ("__init__", "__new__", "constructor", "initialize", "__construct")
"""What a constructor is called, in the languages where it does not have its type's name."""
C_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".ino")
"""The suffixes of the C and C++ files that are not headers."""
MINIFIED = "minified, so only its words are indexed"
"""Why the index has no definitions or edges of a large script."""
SETTINGS_FIELD = "settings"
"""The `how` of a flow from a field of a settings class, which reads a variable of its name."""


class Definition(NamedTuple):
    """A named thing in a file. Several may share a name, and the name then means all of them."""

    name: str
    """Qualified within the file: `Pool.acquire`, a heading's slug, `db.port`."""
    kind: str
    """`class`, `function`, `method`, `constant`, `variable`, `type`, `heading`, `key` and so on."""
    line: int
    """The first line, decorators and attributes included."""
    end_line: int
    name_line: int
    name_start: int
    name_end: int
    signature: str = ""
    """One line to show in place of the definition."""
    doc: str = ""
    """The first paragraph of its docstring or doc comment, on one line."""
    public: bool = True
    test: bool = False
    """Whether the source alone marks this as a test, whatever the file is called."""


class Reference(NamedTuple):
    """A use of a name that a resolver may be able to tie to a definition."""

    kind: str
    """The edge that it would make: `imports`, `calls`, `inherits`, `implements`, `uses`..."""
    owner: str
    """The name of the definition that holds it, or empty at the top of the file."""
    line: int
    start: int
    end: int
    """With `line` and `start`, the span that a reader would point at: `c` in `a.b.c()`."""
    target: Any
    """What the language's own resolver needs. Strings, numbers, tuples and dicts only."""


class Flow(NamedTuple):
    """A place where code uses an outside resource: an environment variable, a file or a table."""

    edge: str
    """`reads`, `writes`, `persists`, `renders` or `launches`."""
    kind: str
    name: str
    how: str
    line: int
    start: int = 0
    end: int = 0


class Problem(NamedTuple):
    """A place that the grammar could not parse."""

    line: int
    message: str


class FileFacts(NamedTuple):
    """The result of analysing one file, which may be broken."""

    doc: str = ""
    """The first paragraph of the file's own documentation, on one line."""
    definitions: tuple[Definition, ...] = ()
    """In order of their first line, so a container comes before its members."""
    references: tuple[Reference, ...] = ()
    problems: tuple[Problem, ...] = ()
    interface: Any = None
    """All that resolving another file may know of this one. It holds no positions and nothing of
    function bodies, so that most edits resolve no other file again. Strings, numbers, tuples and
    dicts with string keys only; lists come back from the cache as tuples."""
    flows: tuple[Flow, ...] = ()
    routing: Any = None
    """The HTTP routes that it declares or requests, as the analyzers' `Routing`, or None."""
    generated: bool = False
    """Whether it has a code generator's header."""


class Link(NamedTuple):
    """A reference that a resolver tied to something in the repository."""

    reference: Reference
    path: str
    name: str
    """A definition's name, or empty for the file itself."""
    how: str
    """How it is known: `scope`, `import`, `self`, `declared-type`..."""


class Resolution(NamedTuple):
    """One file's resolved and unresolved references. Those to outside code are left out."""

    links: tuple[Link, ...] = ()
    unresolved: tuple[Reference, ...] = ()
    """References that may be to the repository's own code, but that nothing settles."""


class MethodSetEntry(NamedTuple):
    """A method that a type has or an interface requires, in a language where a type satisfies an
    interface without naming it."""

    type: str
    required: bool
    """Whether the type is an interface."""
    name: str
    signature: str
    """Spelled so that methods with the same parameter and result types have the same text."""
    method_path: str = ""
    method: str = ""
    """With `method_path`, its definition. Empty if that is outside the repository."""


def as_references(fields: Iterable[tuple[Any, ...]]) -> tuple[Reference, ...]:
    """Build references from plain tuples.

    What `Reference._make` does, without a Python call for each.
    """
    return tuple(map(tuple.__new__, repeat(Reference), fields))


def as_links(fields: Iterable[tuple[Any, ...]]) -> tuple[Link, ...]:
    return tuple(map(tuple.__new__, repeat(Link), fields))


def definition_at(facts: FileFacts, line: int) -> Definition | None:
    """The innermost definition that spans a line. Receipts hold hashes of what this finds."""
    spanning = [
        each
        for each in facts.definitions
        if each.line <= line <= each.end_line and each.kind not in (SUBTEST, NESTED_FUNCTION)
    ]
    return min(spanning, key=lambda each: each.end_line - each.line, default=None)
