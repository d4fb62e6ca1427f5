"""Tells the repository's own product code from tests, examples, generated and vendored code."""

import re

from truemap.features.code.domains import domain_of
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.domains import INHERITED_KINDS
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.layout.foreign_code import FOREIGN_KINDS, says_it_is_generated
from truemap_analyzers.prose.code_words import is_code
from truemap_graph.refs import parent_folder

_USES_TEST_FRAMEWORK = {
    "go": re.compile(r'\n(?:import |\t)"testing"'),
    # Tests beside product code are indented, in a module of their own.
    "rs": re.compile(r"\A(?![\s\S]*\npub )[\s\S]*\n#\[(?:\w+::)?test\b"),
}
"""By suffix, what shows that a file with an ordinary name holds only tests or their helpers."""


def is_own_code(snapshot: Snapshot, path: str) -> bool:
    """False too for a file that is sealed or withheld."""

    def look() -> bool:
        if not is_code(path) or file_kind(path) != "source":
            return False
        if domain_of(snapshot, parent_folder(path)).kind in INHERITED_KINDS:
            return False
        text = snapshot.files.text(path)
        if text is None or says_it_is_generated(text):
            return False
        for_tests = _USES_TEST_FRAMEWORK.get(path.rpartition(".")[2])
        return not (for_tests and for_tests.search(text))

    return snapshot.files.memo(("own code", path), look)


def is_foreign(snapshot: Snapshot, path: str) -> bool:
    """Whether a file of any kind is generated or vendored."""
    kinds = {file_kind(path), domain_of(snapshot, parent_folder(path)).kind}
    return not kinds.isdisjoint(FOREIGN_KINDS)
