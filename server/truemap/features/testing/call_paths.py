"""Finds the single tests from which calls may lead to some code, however far away they are.

This walk is wide, since a guard may be any test. `run_chances.py` walks a few steps for a hover,
and weighs each by whether it is likely to run.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truemap.features.code.dispatch import hierarchy_of
from truemap.features.testing.discovery import file_tests
from truemap.workspace.files.file_set import FileSet
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_graph.refs import Ref
from truemap_graph.store.cache.graph_index import GraphIndex

_MOST_VISITED = 6000
_MOST_VISITED_NEAR = 40
_MOST_TESTS = 1500
_PER_DOUBLING_OF_CALLERS = 0.25
"""A path through code that everything calls says less about what a test is for."""
_THROUGH_A_TYPE = 2.0
_THROUGH_SETUP = 2.0


class CallPath(NamedTuple):
    """The likeliest way from a test to some code."""

    cost: float
    """About 1 for each call, and more for a step that may not be taken when the test runs."""
    steps: int


class TestPaths(NamedTuple):
    by_test: dict[Ref, CallPath]
    is_complete: bool
    """False if the search stopped at its limit, so that other tests may reach the code too."""


def paths_from_tests(
    files: FileSet, index: GraphIndex, targets: Sequence[Ref], *, only_near: bool = False
) -> TestPaths:
    """Follow the graph's edges backwards from some code, cheapest path first."""
    queue = [(0.0, 0, target) for target in sorted(targets)]
    visited: set[Ref] = set()
    found: dict[Ref, CallPath] = {}
    most_visited = _MOST_VISITED_NEAR if only_near else _MOST_VISITED
    while queue and len(visited) < most_visited and len(found) < _MOST_TESTS:
        cost, steps, ref = heapq.heappop(queue)
        if ref in visited:
            continue
        visited.add(ref)
        if test := _test_around(files, index, ref):
            found.setdefault(test, CallPath(cost, steps))
            continue
        for step_cost, source in _steps_back(files, index, ref, is_target=not steps):
            if source not in visited:
                heapq.heappush(queue, (cost + step_cost, steps + 1, source))
    return TestPaths(found, is_complete=not queue)


def _is_test_code(index: GraphIndex, ref: Ref) -> bool:
    return file_kind(ref.path) == "test" or ref.path.endswith("conftest.py") or index.is_test(ref)


def _test_around(files: FileSet, index: GraphIndex, ref: Ref) -> Ref | None:
    """The test that a definition is, or is written inside."""
    if ref.is_resource or not _is_test_code(index, ref):
        return None
    file, name = file_tests(files, ref.path), ref.name
    while name and name not in file.tests:
        name = file.parent(name)
    return Ref(ref.path, name) if name else None


def _steps_back(
    files: FileSet, index: GraphIndex, ref: Ref, *, is_target: bool
) -> Iterator[tuple[float, Ref]]:
    """What may run a piece of code, each with the cost of that step."""
    is_test_code = _is_test_code(index, ref)
    callers = index.sources_into(ref) if ref.name or is_target else []
    cost = 1 + _PER_DOUBLING_OF_CALLERS * math.log2(len(callers) or 1)
    yield from ((cost, caller) for caller in callers)
    if is_test_code and not callers:
        yield from ((_THROUGH_SETUP, test) for test in _tests_set_up_by(files, index, ref))
    if owner := ref.name.rpartition(".")[0]:
        # No edge leads to an operator, or to a method that only a framework calls.
        yield _THROUGH_A_TYPE, Ref(ref.path, owner)
        yield from ((1.0, declared) for declared in hierarchy_of(index).overridden(ref))


def _tests_set_up_by(files: FileSet, index: GraphIndex, ref: Ref) -> Iterator[Ref]:
    """The tests beside test code that nothing calls, such as a fixture or a file's top level."""
    if not ref.path.endswith("conftest.py"):
        file = file_tests(files, ref.path)
        names = file.within(ref.name) or file.within(file.parent(ref.name))
        yield from (Ref(ref.path, name) for name in names)
        return
    for row in index.files(ref.path.removesuffix("conftest.py")) if ref.name else ():
        if row.file_kind == "test":
            tests = file_tests(files, row.path).tests.values()
            yield from (Ref(row.path, each.name) for each in tests if ref.name in each.signature)
