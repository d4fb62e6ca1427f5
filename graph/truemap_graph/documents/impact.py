"""What a change to some code reaches."""

from truemap_graph.documents.plain import PlainDocument, PlainPart


class Dependent(PlainPart):
    ref: str
    path: str
    line: int
    """The line of the reference, in the dependent's file."""
    kind: str
    through: str
    """The ref that it depends on directly. For a call through an interface, the declared method."""
    distance: int


class ReachingTest(PlainPart):
    """A test file that reaches some code."""

    path: str
    tests: tuple[str, ...] = ()
    """The names in it that do."""
    distance: int = 1
    """How many edges lie between."""
    inline: bool = False
    """Whether the tests are inside a file of the product, as is usual in Rust."""
    fallback: str = ""
    """If no calls lead from these tests to the code, the ref of the type that they use instead."""


class Impact(PlainDocument):
    """Follows known edges only, so dynamic calls may reach more. Lists are nearest first."""

    base: str = ""
    """For a diff, the commit compared with."""
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    dependents: tuple[Dependent, ...] = ()
    tests: tuple[ReachingTest, ...] = ()
    test_commands: tuple[str, ...] = ()
    """What runs the nearest of the tests."""
    warnings: tuple[str, ...] = ()
