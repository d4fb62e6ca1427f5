"""Python's scopes: which bindings of a name can reach a use of it."""

import sys
from collections.abc import Sequence
from typing import Literal, NamedTuple

from truemap_analyzers.languages.python import terms

END = sys.maxsize
_MAX_TERM_LENGTH = 400

Expression = tuple["Scope | None", str, int, str]
"""A scope, a name read there, the byte where it is read, and the steps that follow, each after a
space. It becomes a term once the file's bindings are all known. With no scope, the name is
already a term."""


class Binding(NamedTuple):
    kind: str
    start: int
    end: int
    """From `start` to here, the binding has certainly been made."""
    value: Expression | None = None
    declared: bool = False
    """Whether `value` comes from an annotation, and so holds for every binding of the name."""
    returned: Sequence[Expression | None] = ()
    """What a function that declares no result returns."""


class Scope:
    __slots__ = (
        "attributes",
        "bindings",
        "block_end",
        "defines",
        "final_lookups",
        "is_fixture",
        "kind",
        "loops",
        "method_of",
        "outer",
        "owner",
        "parent",
        "plain",
        "prefix",
        "receiver",
        "returned",
        "shared",
        "yielded",
    )  # fmt: skip

    def __init__(
        self,
        kind: Literal["module", "class", "function", "comprehension"],
        parent: "Scope | None" = None,
        prefix: str | None = None,
    ) -> None:
        self.kind = kind
        self.parent = parent
        self.prefix = prefix
        """What qualifies the names of a module or a class."""
        self.defines = prefix is not None and terms.LOCAL not in prefix
        """Whether the names bound here are definitions."""
        self.plain = prefix is None
        """True while this is a function's scope in which no import has bound a name."""
        self.owner: str = parent.owner if parent else ""
        self.method_of: Scope | None = parent.method_of if parent else None
        self.receiver: str = parent.receiver if parent else ""
        """Inside a method, the name of its `self` or `cls`."""
        self.block_end = END
        self.bindings: dict[str, list[Binding]] = {}
        self.loops: list[tuple[int, int]] = []
        self.outer: dict[str, Scope] = {}
        """Where the names declared `global` or `nonlocal` live."""
        self.shared: dict[str, list[Binding]] = {}
        """Bindings that other scopes make here, at any time."""
        self.attributes: dict[str, list[Binding]] = {}
        """What a class's methods assign through `self` or `cls`."""
        self.returned: list[Expression | None] = []
        """What a function returns. A `yield` counts as something unknown."""
        self.yielded: list[Expression | None] = []
        self.is_fixture = False
        """Whether this is the scope of a pytest fixture."""
        self.final_lookups: dict[str, tuple[str, bool]] = {}
        """Caches `look_up`: for a module's names as they are once it has run to its end, and for
        the names that mean one thing throughout a function."""

    def bind(self, name: str, binding: Binding) -> None:
        if name in self.outer:
            self.outer[name].share(name, binding)
        else:
            self.bindings.setdefault(name, []).append(binding)

    def share(self, name: str, binding: Binding) -> None:
        kind = terms.IMPORT if binding.kind == terms.IMPORT else terms.HIDDEN
        value = binding.value if binding.kind in (kind, terms.VARIABLE) else None
        self.shared.setdefault(name, []).append(Binding(kind, 0, 0, value, binding.declared))

    def reaching(self, name: str, position: int) -> list[Binding]:
        """The bindings whose value a name may have when the scope's own code is at a byte."""
        every = self.bindings.get(name, ())
        found: list[Binding] = []
        since = -1
        for binding in every:
            if binding.start <= position <= binding.end:
                found, since = [binding], binding.start
            elif binding.start <= position:
                found.append(binding)
        for start, end in self.loops:
            if since < start <= position <= end:
                found += [each for each in every if position < each.start <= end]
        return found + self.shared[name] if name in self.shared else found


def known(term: str) -> Expression:
    """An expression whose term needs no look-up."""
    return (None, term, 0, "")


def with_step(expression: Expression | None, step: str) -> Expression | None:
    """The expression with one more step."""
    if expression is None:
        return None
    scope, name, position, steps = expression
    return (scope, name, position, f"{steps} {step}")


def binding_so_far(expression: Expression) -> Binding | None:
    """The last binding of an expression's first name in the code that has been walked so far."""
    scope, name, _, _ = expression
    while scope and name not in scope.bindings:
        scope = scope.parent
    return scope.bindings[name][-1] if scope else None


def term_of(expression: Expression | None, binding_terms: dict[int, str]) -> str:
    """The term of an expression. `binding_terms` caches each binding's term, by its `id`."""
    if expression is None:
        return terms.UNKNOWN
    scope, name, position, steps = expression
    head = look_up(scope, name, position, binding_terms)[0] if scope else name
    return head + steps if head and len(head) < _MAX_TERM_LENGTH else terms.UNKNOWN


def look_up(
    scope: Scope, name: str, position: int, binding_terms: dict[int, str]
) -> tuple[str, bool]:
    """The term that a name stands for, and whether the name is only a local that holds it."""
    if scope.kind != "function":
        return _look_up(scope, name, position, binding_terms)
    if (found := scope.final_lookups.get(name)) is None:
        found = _look_up(scope, name, position, binding_terms)
        if len(scope.bindings.get(name, ())) < 2 and name not in scope.shared and found[0]:
            scope.final_lookups[name] = found
    return found


def _look_up(
    scope: Scope, name: str, position: int, binding_terms: dict[int, str]
) -> tuple[str, bool]:
    current: Scope | None = scope
    deferred = False
    while current:
        if name in current.outer:
            current, deferred = current.outer[name], True
            continue
        if name in current.bindings or name in current.shared:
            if current.prefix is None:
                return _local(current, name, None if deferred else position, binding_terms)
            if deferred and current.kind == "module":
                if name not in current.final_lookups:
                    found = _member(current, name, current.reaching(name, END), binding_terms)
                    current.final_lookups[name] = found
                return current.final_lookups[name]
            if current is scope or current.kind == "module":
                bindings = current.reaching(name, position)
                if bindings or current.kind == "module":
                    return _member(current, name, bindings, binding_terms)
        deferred = deferred or current.kind == "function"
        current = current.parent
    return terms.UNBOUND + name, False


def _member(
    scope: Scope, name: str, bindings: list[Binding], binding_terms: dict[int, str]
) -> tuple[str, bool]:
    if len(bindings) == 1 and bindings[0].kind in (terms.IMPORT, terms.HIDDEN):
        return _value(bindings[0], binding_terms), bindings[0].kind == terms.HIDDEN
    return f"{terms.DEFINED}{scope.prefix}{name}", False


def _local(
    scope: Scope, name: str, position: int | None, binding_terms: dict[int, str]
) -> tuple[str, bool]:
    bindings = scope.bindings.get(name, [])
    if len(bindings) != 1 or name in scope.shared:
        if declared := [each for each in bindings if each.declared]:
            bindings = declared
        elif position is None:
            bindings = bindings + scope.shared.get(name, [])
        else:
            bindings = scope.reaching(name, position)
        values = {_value(each, binding_terms) for each in bindings} - {terms.NONE}
        if len(values) != 1:
            return terms.UNKNOWN, True
        return values.pop(), all(each.kind != terms.IMPORT for each in bindings)
    return _value(bindings[0], binding_terms), bindings[0].kind != terms.IMPORT


def _value(binding: Binding, binding_terms: dict[int, str]) -> str:
    if binding.value is None:
        return terms.UNKNOWN
    key = id(binding)
    if key not in binding_terms:
        # A binding that depends on itself, as in a loop, finds this and stays unknown.
        binding_terms[key] = terms.UNKNOWN
        binding_terms[key] = term_of(binding.value, binding_terms)
    return binding_terms[key]
