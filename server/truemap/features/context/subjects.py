"""Says which packets and searches a server can answer before its first index is finished."""

from collections.abc import Sequence

from truemap.workspace.index.early_answers import Subject
from truemap_graph.documents.packet import Query


def subject_of_packet(query: Query) -> Subject | None:
    """Packets for a review, for tests and for an overview are made of edges and tests."""
    return Subject(query.task, query.focus) if query.purpose == "code" else None


def subject_of_search(text: str, paths: Sequence[str], kinds: Sequence[str]) -> Subject | None:
    """A filter may leave none of the files that are read first."""
    return None if paths or kinds else Subject(text)
