"""Finds the shortest known way from some code to other code, through interfaces and routes."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from truemap.features.code.dispatch import hierarchy_of, may_dispatch
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_graph.documents.explanation import PathStep, StepKind
from truemap_graph.facts import CONSTRUCTORS, Definition
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import EdgeRow, GraphIndex

MOST_VISITED = 20_000

_CALLS = ("calls", "requests", "launches")
_TYPES = ("class", "struct", "interface", "trait", "enum", "type", "impl", "module", "namespace")


class Hop(NamedTuple):
    source: Ref
    kind: StepKind
    target: Ref
    line: int
    """In the source's file. 0 where the source has no line for it, as for a dispatch."""


Way = tuple[Hop, ...]


class Search(NamedTuple):
    path: tuple[PathStep, ...]
    """Empty if none is known."""
    reached: list[Ref]
    """What the start leads to, nearest first."""
    dead_ends: list[Ref]
    """Those of them that call nothing known."""
    is_complete: bool


def shortest_path(index: GraphIndex, start: Ref, goal: Ref) -> Search:
    """Dijkstra's search. A path of calls beats any that rests on a mere mention of a name, as when
    a function is passed as a callback, since that code may never run."""
    graph, tie_breaker = _CallGraph(index, start, goal), count()
    queue: list[tuple[int, int, int, Ref, Way]] = [(0, 0, next(tie_breaker), start, ())]
    reached: dict[Ref, None] = {}
    dead_ends: list[Ref] = []
    while queue and len(reached) < MOST_VISITED:
        mentions, length, _, ref, way = heapq.heappop(queue)
        if ref in reached:
            continue
        if ref == goal or (way and goal.contains(ref)):
            return Search(graph.steps(way, ref), list(reached), dead_ends, is_complete=True)
        reached[ref] = None
        onward = list(graph.ways_from(ref))
        if all(hops[-1].kind == "uses" for hops in onward):
            dead_ends.append(ref)
        for hops in onward:
            if (target := hops[-1].target) not in reached:
                cost = (
                    mentions + sum(hop.kind == "uses" for hop in hops),
                    length + sum(hop.kind != "contains" for hop in hops),
                )
                heapq.heappush(queue, (*cost, next(tie_breaker), target, way + hops))
    return Search((), list(reached), dead_ends, is_complete=not queue)


class _CallGraph:
    def __init__(self, index: GraphIndex, start: Ref, goal: Ref) -> None:
        self._index, self._start, self._goal = index, start, goal
        self._hierarchy = hierarchy_of(index)
        self._with_tests = is_test_code(index, start) or is_test_code(index, goal)

    def ways_from(self, ref: Ref) -> Iterator[Way]:
        """Each way to the next code that may run. A way through an interface has two hops."""
        if ref.is_route:
            handling = self._index.edges_into(ref, ["handles"])
            handling = handling or self._index.edges_into(ref, ["declares"])
            yield from ((Hop(ref, "handled-by", edge.source, 0),) for edge in handling)
            return
        if ref == self._start:
            if ref.contains(self._goal):
                yield (Hop(ref, "contains", self._goal, 0),)
            overriding = filter(self._is_relevant, self._hierarchy.overriding(ref))
            yield from ((Hop(ref, "dispatches", each, 0),) for each in overriding)
        edges = self._index.edges_from(ref)
        routes = {(e.source, e.line): e.target for e in edges if e.target.is_route}
        for edge in edges:
            if edge.source == ref:
                yield from self._ways_along(edge, routes.get((edge.source, edge.line)))
            elif self._runs_with(ref, edge.source):
                inward = Hop(ref, "contains", edge.source, 0)
                route = routes.get((edge.source, edge.line))
                yield from ((inward, *hops) for hops in self._ways_along(edge, route))

    def steps(self, way: Way, end: Ref) -> tuple[PathStep, ...]:
        if end != self._goal:
            way += (Hop(end, "inside", self._goal, 0),)
        steps = [self._step(hop.source, hop.kind, hop.line) for hop in way]
        return (*steps, self._step(self._goal, "", 0))

    def _step(self, ref: Ref, kind: StepKind, line: int) -> PathStep:
        definition = self._definition(ref)
        line = line or (definition.name_line if definition else 1)
        return PathStep(
            ref=str(ref), path="" if ref.is_resource else ref.path, line=line, kind=kind
        )

    def _ways_along(self, edge: EdgeRow, route: Ref | None) -> Iterator[Way]:
        """`route` is the one that the edge's line requests or handles, if any."""
        source, target, line = edge.source, edge.target, edge.line
        is_goal = self._goal.contains(target)
        if edge.kind == "requests" and route:
            request = Hop(source, "requests", route, line)
            if not target.is_route:
                yield request, Hop(route, "handled-by", target, 0)
            elif is_goal:
                yield (request,)
        elif edge.kind in _CALLS and (is_goal or not target.is_resource):
            yield from self._with_implementations(Hop(source, "calls", target, line), edge)
        elif is_goal or (edge.kind == "uses" and self._may_hold_calls(target)):
            yield from self._with_implementations(Hop(source, "uses", target, line), edge)

    def _with_implementations(self, hop: Hop, edge: EdgeRow) -> Iterator[Way]:
        yield (hop,)
        for each in self._hierarchy.overriding(edge.target) if edge.target.name else ():
            if self._is_relevant(each) and may_dispatch(self._hierarchy, edge, each):
                yield hop, Hop(edge.target, "dispatches", each, 0)

    def _is_relevant(self, implementation: Ref) -> bool:
        """A path between two parts of the product does not lead through a test's mock."""
        return self._with_tests or not is_test_code(self._index, implementation)

    def _may_hold_calls(self, ref: Ref) -> bool:
        """Naming a type, as in an annotation, runs nothing. A function or value may be called."""
        definition = self._definition(ref)
        return definition is not None and definition.kind not in _TYPES

    def _runs_with(self, outer: Ref, inner: Ref) -> bool:
        """Whether reaching some code may run a definition inside it: a closure or a constructor.
        A path may start anywhere inside its start."""
        if outer == self._start:
            return True
        if not (definition := self._definition(outer)):
            return False
        if definition.kind not in _TYPES:
            return definition.kind in ("function", "method")
        member = inner.name.removeprefix(f"{outer.name}.")
        return member in (*CONSTRUCTORS, "__post_init__", outer.name.rpartition(".")[2])

    def _definition(self, ref: Ref) -> Definition | None:
        """For overloads, the last, which has the body."""
        definitions = self._hierarchy.source.definitions(ref) if ref.name else ()
        return next((each for each in reversed(definitions) if each.kind != "impl"), None)


def is_test_code(index: GraphIndex, ref: Ref) -> bool:
    return file_kind(ref.path) == "test" or index.is_test(ref)
