"""A file's interface, which other files resolve against: its symbols and its imports."""

import re
from typing import NamedTuple, TypeAlias, TypedDict

from truemap_analyzers.queried.terms import Term, without_arguments

ANY_NUMBER = 999

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}")
_NOISE = re.compile(r'"(?:\\.|[^"\\])*"|/\*.*?\*/|//[^\n]*|@[\w.]+|\bfinal\b|->', re.DOTALL)
_VARIADIC = re.compile(r"\.\.\.|\b(?:params|vararg)\b")
_PARAMETER_NAME = re.compile(r"^(?:\w+ )*\w+\s*:(?!:)|(?<=[\s*&.])\w+$")


class Import(NamedTuple):
    alias: str
    """The name that it binds, or empty if it opens all of `target`."""
    target: str
    namespace: str
    """The namespace in which it is written."""
    shared: bool
    """Whether it also holds in the files that see this one."""


class Symbol(NamedTuple):
    """A definition. An interface stores all but the path."""

    path: str
    full: str
    """Its name, qualified by namespaces as well as by types."""
    name: str
    kind: str
    scope: tuple[str, ...]
    flags: tuple[str, ...]
    type: Term
    """Of a variable, of a function's result, or what an alias stands for."""
    fewest: int
    most: int
    """With `fewest`, how many arguments a function accepts."""
    shape: str
    """The types of a function's parameters, which tell overloads apart."""
    bases: tuple[tuple[str, Term], ...]
    """Each base type, with its capture: `base`, `base.mixin` or `base.static`."""
    extends: Term
    """The type that an extension adds to."""

    def accepts(self, count: int) -> bool:
        return count < 0 or self.fewest <= count <= self.most


StoredSymbol: TypeAlias = tuple[
    str, str, str, tuple[str, ...], tuple[str, ...], Term, int, int, str,
    tuple[tuple[str, Term], ...], Term,
]  # fmt: skip
"""A `Symbol` as a plain tuple, without its path."""
StoredImport: TypeAlias = tuple[str, str, str, bool]
"""An `Import` as a plain tuple."""


class Interface(TypedDict):
    symbols: dict[str, tuple[StoredSymbol, ...]]
    """By fully qualified name."""
    namespaces: tuple[str, ...]
    imports: tuple[StoredImport, ...]
    extensions: dict[str, tuple[str, ...]]
    """The full names of the symbols that extend a type, by their last word."""
    outline: tuple[tuple[str, ...], tuple[StoredImport, ...]]
    """What every file that includes this one needs: each `@import.file` as it is written, and the
    shared imports."""


def read_parameters(written: str) -> tuple[int, int, str]:
    """The fewest and the most arguments that a parameter list takes, and its shape."""
    inner, count = _NOISE.sub("", written)[1:-1], 1
    while count:
        inner, count = _BRACKETED.subn("#", inner)
    parameters = [each.strip() for each in without_arguments(inner).split(",")]
    parameters = [each for each in parameters if each not in ("", "void")]
    variadic = sum(bool(_VARIADIC.search(each)) for each in parameters)
    optional = sum("=" in each for each in parameters)
    types = (_PARAMETER_NAME.sub("", each.partition("=")[0].strip(), 1) for each in parameters)
    most = ANY_NUMBER if variadic else len(parameters)
    return len(parameters) - variadic - optional, most, "".join(",".join(types).split())
