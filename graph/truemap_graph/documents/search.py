"""Documents for `search`: the hits and their excerpts."""

from truemap_graph.documents.packet import Excerpt
from truemap_graph.documents.plain import PlainDocument, PlainPart


class SearchHit(PlainPart):
    ref: str
    kind: str
    """A definition's kind, or `note`."""
    path: str
    line: int
    end_line: int
    diff: str = ""
    """For a note that may be false, a few of the lines that changed since its review."""
    excerpts: tuple[Excerpt, ...] = ()
    about: str = ""
    """For a note, its freshness, kind and anchors."""


class SearchResults(PlainDocument):
    hits: tuple[SearchHit, ...] = ()
    """Best first."""
    more: bool = False
    """Whether the limit left some out."""
    nearest: tuple[str, ...] = ()
    """If nothing matches, words and names of the repository that are spelled like the text's."""
    warnings: tuple[str, ...] = ()
