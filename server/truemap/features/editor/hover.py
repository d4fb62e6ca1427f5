"""Hover information for the name at a position. It never waits for the index."""

from typing import NamedTuple

from truemap.features.check.attention import with_rule_findings
from truemap.features.code.domains import domain_of
from truemap.features.code.locate import ref_at
from truemap.features.editor.note_files import is_document, refs_in
from truemap.features.explain.explanation import describe
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.routes.facts import Routing
from truemap_graph.documents.explanation import Explanation
from truemap_graph.profiles import ROUTE_EDGES
from truemap_graph.refs import Ref, parse_ref


class Hover(NamedTuple):
    explanation: Explanation
    summary: str
    """What its file is for, or else its domain. The language's own server shows its docstring."""
    start: int
    end: int


def hover_at(snapshot: Snapshot, path: str, line: int, column: int) -> Hover | None:
    found = (_written_ref_at if is_document(path) else ref_at)(snapshot.files, path, line, column)
    found = found or _route_at(snapshot, path, line, column)
    if found is None:
        return None
    ref, start, end = found
    if ref.is_resource:
        return Hover(describe(snapshot, ref), "", start, end)
    summary = snapshot.files.facts(ref.path).doc or domain_of(snapshot, ref.path).purpose
    known = describe(snapshot, ref)
    notes = with_rule_findings(snapshot, known.notes, ref.path)
    return Hover(known.model_copy(update={"notes": notes}), summary, start, end)


def prepare(snapshot: Snapshot, path: str) -> None:
    """Analyse a file that was just opened, ahead of the index and of the first question."""
    if snapshot.files.exists(path):
        names = [each.name for each in snapshot.files.facts(path).definitions[:1]]
        describe(snapshot, Ref(path, *names))


def _route_at(snapshot: Snapshot, path: str, line: int, column: int) -> tuple[Ref, int, int] | None:
    """The route that a path in a declaration or request names, once the index knows it."""
    stored = snapshot.files.facts(path).routing
    if not stored or snapshot.index.hash(path) != snapshot.files.hash(path):
        return None
    routing = Routing.unpacked(stored)
    places = [each.place for each in routing.endpoints] + [e.place for e in routing.requests]
    for start, end in (each[1:] for each in places if each[0] == line):
        for edge in snapshot.index.edges_from(Ref(path), ROUTE_EDGES):
            if start <= column < end and edge.line == line and edge.target.is_route:
                return edge.target, start, end
    return None


def _written_ref_at(
    files: FileSet, path: str, line: int, column: int
) -> tuple[Ref, int, int] | None:
    for each in refs_in(files, path):
        is_here = each.line == line and each.start <= column <= each.end
        if is_here and (ref := parse_ref(each.text, files.exists)):
            return ref, each.start, each.end
    return None
