"""Estimates how likely each test is to run some code, by walking the graph's edges backwards.

Each step has a chance of being taken, and a path's chance is their product. The likeliest paths are
followed first, so the limits that keep a hover quick cut off only the least likely.
"""

import heapq
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from truemap.features.code.dispatch import dispatched_edges, hierarchy_of
from truemap.features.code.product_or_test import TestCode
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_graph.lazy_patterns import lazy_pattern
from truemap_graph.refs import Ref, parent_folder
from truemap_graph.store.cache.graph_index import EdgeRow

_MOST_EXPANDED = 60
_MOST_EDGES = 1500
_MOST_CALLS_READ = 8
"""Code with more callers than this is not worth reading each of them for."""
_HOPELESSLY_BEHIND = 0.5
"""The walk ends when the remaining paths have less than this share of the best test's chance."""
LEAST_CHANCE = 0.01

_CALL = 0.95
_MENTION = 0.8
_MENTION_OF_A_TYPE = 0.4
_IMPORT = 0.3
_IN_A_BRANCH = 0.6
_MAYBE_IN_A_BRANCH = 0.8
_DISPATCH = 0.9
_NOT_OVERRIDDEN = 0.5
_THROUGH_ITS_TYPE = 0.3

_BRANCH = lazy_pattern(
    r"[\s}]*(?:if|elif|elsif|else|unless|case|default|when|except|catch|rescue)\b|.*=> *\{?$"
)
_NAMESPACES = {"module", "namespace", "suite"}
_SET_UP = lazy_pattern(r"(?i)(?:async)?set_?up\w*|before\w*")


class Reach(NamedTuple):
    """A path from some code to the start of a walk, or one step of such a path."""

    source: Ref
    chance: float
    steps: int = 0
    only_uses: Ref | None = None
    """If the calls break off on the way, the type that the path goes through instead."""
    needs: Ref | None = None
    """If a call on the way is through an interface, the type that its receiver must have."""


class BackwardWalk:
    """Walks from code to its tests. One instance reads each thing once for several walks."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._index, self.test_code = snapshot.index, TestCode(snapshot)
        self._hierarchy = hierarchy_of(self._index)
        self._types = self._hierarchy.source
        self._kind_of = cache(file_kind)
        self._lines = cache(lambda path: (snapshot.files.text(path) or "").split("\n"))

    def tests_of(self, start: Ref, *, only_plain_calls: bool = False) -> list[Reach]:
        """The paths to a ref from tests and from other code in their files, likeliest first.

        A test has at most two: its best path of calls, and a likelier one through a type.
        """
        best, queue = {(start, False): Reach(start, 1.0)}, [(-1.0, start, False)]
        expanded, edges_left, floor = 0, _MOST_EDGES, 0.0
        while queue and expanded < _MOST_EXPANDED and edges_left > 0 and -queue[0][0] > floor:
            negated, ref, is_fallback = heapq.heappop(queue)
            if (path := best[ref, is_fallback]).chance > -negated:
                continue
            expanded += 1
            for step in self._steps_back(ref, ref == start, only_plain_calls):
                edges_left -= 1
                chance, only_uses = path.chance * step.chance, path.only_uses or step.only_uses
                key = (step.source, bool(only_uses))
                rivals = (best[each].chance for each in (key, (step.source, False)) if each in best)
                if chance <= max(rivals, default=LEAST_CHANCE):
                    continue
                needs = path.needs or step.needs
                best[key] = Reach(step.source, chance, path.steps + 1, only_uses, needs)
                if self.test_code.looks_like_a_test(step.source):
                    floor = max(floor, 0 if needs else chance * _HOPELESSLY_BEHIND)
                # That a file imports a name does not make all else in the file depend on it.
                elif step.source.name:
                    heapq.heappush(queue, (-chance, *key))
        found = (
            e for e in best.values() if e.source != start and self.test_code.contains(e.source)
        )
        return sorted(found, key=lambda each: -each.chance)

    def is_used(self, type_: Ref) -> bool:
        """Whether code outside a type's own members names it."""
        return any(not type_.contains(each) for each in self._index.sources_into(type_))

    def _owner_of(self, member: Ref) -> Ref | None:
        """The type of a member, which in Go may be in another file of the folder."""
        name = member.name.rpartition(".")[0]
        kinds = (
            {each.kind for each in self._types.definitions(Ref(member.path, name))} if name else ()
        )
        if not name or not _NAMESPACES.isdisjoint(kinds):
            return None
        if member.path.endswith(".go") and not kinds:
            namesakes = (
                path for path, each in self._index.symbols_named(name) if each.name == name
            )
            home = parent_folder(member.path)
            return next((Ref(e, name) for e in namesakes if parent_folder(e) == home), None)
        return Ref(member.path, name)

    def _is_overridden(self, method: Ref) -> bool:
        return any(self._kind_of(e.path) != "test" for e in self._hierarchy.overriding(method))

    def _steps_back(self, ref: Ref, is_start: bool, only_plain_calls: bool) -> Iterator[Reach]:
        """What may run a piece of code, each with the chance that it does."""

        def is_outside(source: Ref) -> bool:
            # A file of the product may hold its own tests.
            return not ref.contains(source) or (is_start and self.test_code.is_inline(source))

        if not ref.name:
            sources = filter(is_outside, self._index.sources_into(ref))
            yield from (Reach(each, _CALL if each.name else _IMPORT) for each in sources)
            return
        edges = self._index.edges_into(ref, limit=-1 if is_start else _MOST_EDGES)
        edges = [each for each in edges if is_outside(each.source)]
        share = _NOT_OVERRIDDEN if edges and self._is_overridden(ref) else 1
        yield from (Reach(source, chance * share) for source, chance in self._chances(edges))
        if not (owner := self._owner_of(ref)):
            return
        if self._kind_of(ref.path) == "test" and _SET_UP.fullmatch(_leaf(ref)):
            yield Reach(owner, _CALL)
            return
        if only_plain_calls:
            return
        dispatched = [edge for edge, _ in dispatched_edges(self._index, ref)]
        for source, chance in self._chances(dispatched):
            yield Reach(source, chance * _DISPATCH, needs=owner)
        if is_start or not (edges or dispatched):
            # No edge leads to an operator, or to a method that only a framework calls.
            if self._kind_of(ref.path) == "test":
                yield Reach(owner, _MENTION)
            else:
                yield Reach(owner, _THROUGH_ITS_TYPE, only_uses=owner)

    def _chances(self, edges: list[EdgeRow]) -> Iterator[tuple[Ref, float]]:
        """Each edge's source, and the chance that running it follows the edge."""
        in_product = {e for e in edges if e.source.name and not self.test_code.contains(e.source)}
        for edge in edges:
            chance = self._chance_by_kind(edge)
            if edge in in_product and len(in_product) > _MOST_CALLS_READ:
                chance *= _MAYBE_IN_A_BRANCH
            elif edge in in_product:
                chance *= _IN_A_BRANCH ** self._branches_around(edge)
            yield edge.source, chance

    def _chance_by_kind(self, edge: EdgeRow) -> float:
        if edge.kind in ("calls", "requests") or edge.how == "fixture":
            return _CALL
        if not edge.source.name:
            return _IMPORT
        targets = self._types.definitions(edge.target) if edge.kind == "uses" else ()
        return _MENTION_OF_A_TYPE if targets and targets[0].kind == "class" else _MENTION

    def _branches_around(self, edge: EdgeRow) -> int:
        """How many `if`s and the like lie around a call, as far as the indentation shows."""
        callers = self._types.definitions(edge.source)
        first = next((e.line for e in callers if e.line <= edge.line <= e.end_line), edge.line)
        branches, indent = 0, None
        for line in reversed(self._lines(edge.source.path)[first : edge.line]):
            own = len(line) - len(line.lstrip())
            if (
                line.strip()
                and not line.lstrip().startswith(")")
                and (indent is None or own < indent)
            ):
                branches += indent is not None and bool(_BRANCH.match(line))
                indent = own
        return branches


def _leaf(ref: Ref) -> str:
    return ref.name.rpartition(".")[2]
