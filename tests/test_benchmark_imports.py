"""Most benchmarks are too slow to run here, so a rename could break one unseen."""

import ast
from pathlib import Path
from pkgutil import resolve_name


def test_what_benchmarks_import_from_truemap_exists():
    names = {
        f"{node.module}.{alias.name}"
        for path in (Path(__file__).parents[1] / "benchmarks").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("truemap")
        for alias in node.names
    }
    assert names
    for name in sorted(names):
        resolve_name(name)
