"""Lets a package offer names without importing their modules until a name is used.

Python runs a package's `__init__.py` before any module in it. If that imported all that it offers,
a command that needs one small module of a feature would wait for the whole feature to load.
"""

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path


def lazy_exports(package: str) -> Callable[[str], object]:
    """A `__getattr__` (PEP 562) for a package that has its imports under `if TYPE_CHECKING`."""

    def load(name: str) -> object:
        if name not in sys.modules[package].__all__:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(_home_modules(package)[name]), name)

    return load


@cache
def _home_modules(package: str) -> dict[str, str]:
    """The module that each name is imported from, read from the package's source."""
    tree = ast.parse(Path(str(sys.modules[package].__file__)).read_bytes())
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    return {alias.name: str(node.module) for node in imports for alias in node.names}
