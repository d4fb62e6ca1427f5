"""Tells tests and their helpers from the product, by the index."""

from functools import cache

from truemap.features.code.cargo_targets import is_rust_test
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind, holds_tests
from truemap_graph.refs import Ref


class TestCode:
    """One instance looks each file up once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._files = snapshot.files
        self._holds_tests, self._kind_of = cache(holds_tests), cache(file_kind)
        self._marked = cache(snapshot.index.marked_tests)

    def contains(self, ref: Ref) -> bool:
        """Whether a ref is in a file that a test runner runs, or is marked as a test."""
        return self._holds_tests(ref.path) or ref.name in self._marked(ref.path)

    def is_inline(self, ref: Ref) -> bool:
        """Whether a ref is a test or a test's helper inside a file of the product."""
        return self._kind_of(ref.path) != "test" and ref.name in self._marked(ref.path)

    def is_surely_a_helper(self, ref: Ref) -> bool:
        """Only Rust makes this certain, since each of its tests has an attribute."""
        return ref.path.endswith(".rs") and not is_rust_test(self._files, ref)

    def looks_like_a_test(self, ref: Ref) -> bool:
        """As against a helper, which other test code may call."""
        if not self.contains(ref) or self.is_surely_a_helper(ref):
            return False
        is_named_so = ref.name.rpartition(".")[2].startswith("test")
        return is_named_so or ref.path.endswith(".rs") or ref.name in self._marked(ref.path)
