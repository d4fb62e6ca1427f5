"""Finds the code and tests that depend on a change, by following the graph's edges."""

from collections.abc import Sequence

from truemap.features.code.changes import Change, changed_files_of, changes_of
from truemap.features.code.dispatch import edges_reaching, hierarchy_of, is_too_large
from truemap.features.code.missing_callers import missing_callers_warnings
from truemap.features.code.product_or_test import TestCode
from truemap.features.code.reaching_tests import reaching_tests
from truemap.features.code.test_commands import commands_for, package_commands
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind, holds_tests
from truemap_graph.documents.impact import Dependent, Impact, ReachingTest
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import count, shorten
from truemap_graph.store.cache.graph_index import GraphIndex

FARTHEST = 6
MOST_DEPENDENTS = 1000

_TESTS_TO_RUN = 10
_MOST_SEARCHED = 5
"""For this many changed definitions, the likeliest tests are searched for one by one."""


def impact_of_diff(snapshot: Snapshot, since: str = "") -> Impact:
    """What the changes since a revision reach; by default, since the base revision."""
    changed_files = changed_files_of(snapshot, since)
    index_warnings = snapshot.index_warnings()
    changes = changes_of(snapshot, changed_files)
    impact = impact_of_changes(snapshot, changes)
    edited = [each.ref for each in changes if each.state != "removed" and each.size]
    warnings = (*index_warnings, *impact.warnings, *missing_callers_warnings(snapshot, edited))
    return impact.model_copy(update={"base": changed_files.base, "warnings": warnings})


def impact_of_changes(
    snapshot: Snapshot, changes: Sequence[Change], farthest: int = FARTHEST
) -> Impact:
    present = [change for change in changes if change.state != "removed"]
    gone = [change.ref for change in changes if change.state == "removed"]
    removed = [str(r) for r in gone if not any(o != r and o.contains(r) for o in gone)]
    impact = impact_of(snapshot, [each.ref for each in present if each.size], farthest)
    names = shorten(", ".join(removed))
    blind = f"Uses of removed code are not indexed, so search for what still uses {names}."
    return impact.model_copy(
        update={
            "changed": tuple(str(each.ref) for each in present),
            "removed": tuple(removed),
            "warnings": (*impact.warnings, *([blind] if removed else [])),
        }
    )


def impact_of(snapshot: Snapshot, refs: Sequence[Ref], farthest: int = FARTHEST) -> Impact:
    """What would be reached if all of some refs changed."""
    index, test_code = snapshot.index, TestCode(snapshot)
    with index.reading():
        dependents, in_tests, unexplored = _walk(index, test_code, refs, farthest)
        dependents = _with_overrides(index, test_code, refs, dependents)
        own = [*filter(test_code.contains, refs), *_tests_within(index, refs)]
        tests = _by_file(test_code, [*((ref, 0) for ref in own), *in_tests])
        # These are found farther away, and also for a method that no edge leads to.
        searched = refs if farthest == FARTHEST or not in_tests else ()
        named = [ref for ref in searched if ref.name and not test_code.contains(ref)]
        likely = [e for ref in named[:_MOST_SEARCHED] for e in reaching_tests(snapshot, ref)]
        for each in likely:
            tests.setdefault(each.path, each)
    nearest = sorted(
        tests.values(),
        key=lambda test: (bool(test.fallback), test.distance, -len(test.tests), test.path),
    )
    first = [*(each for each in nearest if not each.distance), *likely]
    to_run = [*dict.fromkeys(each.path for each in (*first, *nearest))][:_TESTS_TO_RUN]
    sources = (ref.path for ref in refs if file_kind(ref.path) == "source")
    commands = [
        *commands_for(snapshot.files, to_run, {each.path: each.tests for each in nearest}),
        *package_commands(snapshot.files, sources, to_run),
    ]
    stopped = f"Stopped after {count(len(dependents), 'dependent')}; more code may be affected."
    warnings = [stopped] if unexplored and farthest == FARTHEST else []
    warnings += (
        f"Calls that reach {ref} through an interface are left out; ask about a part of it."
        for ref in refs
        if is_too_large(index, ref)
    )
    return Impact(
        changed=tuple(map(str, refs)),
        dependents=tuple(dependents),
        tests=tuple(nearest),
        test_commands=tuple(commands),
        warnings=tuple(warnings),
    )


def _walk(
    index: GraphIndex, test_code: TestCode, refs: Sequence[Ref], farthest: int
) -> tuple[list[Dependent], list[tuple[Ref, int]], bool]:
    """Follow edges backwards from refs.

    Returns dependents, tests with their distances, and whether a limit ended the walk.
    """
    dependents: list[Dependent] = []
    tests: list[tuple[Ref, int]] = []
    wholes = tuple(ref.path for ref in refs if not ref.name)
    folders = tuple(path for path in wholes if Ref(path).is_folder)
    seen, step = set(refs), list(refs)
    for distance in range(1, farthest + 1):
        following = []
        for target in step:
            if len(dependents) >= MOST_DEPENDENTS:
                return dependents, tests, True
            for edge in edges_reaching(index, target):
                source = edge.source
                inside = source.path in wholes or source.path.startswith(folders)
                if source in seen:
                    continue
                if (inside or target.contains(source)) and not test_code.is_inline(source):
                    continue
                seen.add(source)
                if test_code.contains(source):
                    tests.append((source, distance))
                    # Only the tests that call an inline helper can be run.
                    following += [source] if test_code.is_inline(source) else []
                    continue
                dependents.append(
                    Dependent(
                        ref=str(source),
                        path=source.path,
                        line=edge.line,
                        kind=edge.kind,
                        through=str(edge.target),
                        distance=distance,
                    )
                )
                # That a file imports a name does not make all else in the file depend on it.
                if source.name:
                    following.append(source)
        step = following
    return dependents, tests, bool(step)


def _with_overrides(
    index: GraphIndex, test_code: TestCode, refs: Sequence[Ref], dependents: list[Dependent]
) -> list[Dependent]:
    """Add the methods that override a changed one, since they may have to change with it."""
    hierarchy = hierarchy_of(index)
    listed = {*(each.ref for each in dependents), *map(str, refs)}
    overriding = {method: ref for ref in refs for method in hierarchy.overriding(ref)}
    added = [
        Dependent(
            ref=str(method),
            path=method.path,
            line=definition.name_line,
            kind="overrides",
            through=str(declared),
            distance=1,
        )
        for method, declared in overriding.items()
        if str(method) not in listed and not test_code.contains(method)
        for definition in hierarchy.source.definitions(method)[:1]
    ]
    return sorted(dependents + added, key=lambda each: each.distance)


def _tests_within(index: GraphIndex, refs: Sequence[Ref]) -> list[Ref]:
    rows = (row for ref in refs if ref.is_folder for row in index.files(ref.path))
    return [Ref(row.path) for row in rows if holds_tests(row.path)]


def _by_file(test_code: TestCode, found: Sequence[tuple[Ref, int]]) -> dict[str, ReachingTest]:
    by_path: dict[str, tuple[int, list[str]]] = {}
    for ref, distance in found:
        is_helper = test_code.is_surely_a_helper(ref)
        if not is_helper or not distance or holds_tests(ref.path):
            by_path.setdefault(ref.path, (distance, []))[1].append("" if is_helper else ref.name)
    return {
        path: ReachingTest(
            path=path,
            tests=tuple(filter(None, names)),
            distance=distance,
            inline=not holds_tests(path),
        )
        for path, (distance, names) in by_path.items()
    }
