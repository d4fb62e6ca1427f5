"""Who owns some code."""

from truemap_graph.documents.plain import PlainPart


class Owner(PlainPart):
    name: str
    source: str
    """`note:ID`, the CODEOWNERS file and line, or `inferred from git history`."""
    inferred: bool = False
