"""Ties a file's references to definitions, by evaluating their terms across files."""

from collections.abc import Iterable
from typing import Any

from truemap_analyzers.language import Repository
from truemap_analyzers.languages.javascript import SUFFIXES
from truemap_analyzers.languages.javascript.modules import ELSEWHERE, declarations_of, find_module
from truemap_analyzers.languages.javascript.terms import OUTSIDE, RECEIVER, UNKNOWN, Term
from truemap_graph.facts import FileFacts, Link, Resolution

Value = tuple[Any, ...]
"""A term that needs no particular file. `("def", path, name, local value)`, `("module", path)`,
`("instance", path, name)` and `("lazy", path, term)` say which file they are about."""

_DEEPEST = 60
_STEPS_PER_REFERENCE = 5000
_KEEP_ITEMS = frozenset({"filter", "slice", "sort", "reverse", "concat", "toSorted", "values"})
_TAKE_ITEMS = frozenset(
    {"forEach", "map", "flatMap", "filter", "sort", "then"}
    | {"find", "findLast", "findIndex", "some", "every"}
)
_GIVE_AN_ITEM = frozenset({"find", "findLast", "pop", "shift", "at"})


def resolve(path: str, facts: FileFacts, repository: Repository) -> Resolution:
    evaluator = _Evaluator(repository, path, facts.interface)
    links, unresolved = [], []
    known: dict[tuple[str, Term], tuple[Value, str]] = {}
    for reference in facts.references:
        key = (reference.kind, reference.target)
        if key not in known:
            known[key] = (evaluator.target(*key), _how(reference.target))
        value, how = known[key]
        if value[:1] == ("def",):
            links.append(Link(reference, value[1], value[2], how))
        elif value[:1] == ("module",) and reference.kind == "imports":
            links.append(Link(reference, value[1], "", how))
        elif value != OUTSIDE and reference.kind not in ("uses", "exports"):
            unresolved.append(reference)
    return Resolution(tuple(links), tuple(unresolved))


def _how(term: Term) -> str:
    while term[:1] == ("get",):
        term = term[1]
    ways = {"def": "scope", "module": "import", "this": "self", "base": "self"}
    return ways.get(term[0] if term else "", "declared-type")


class _Evaluator:
    def __init__(self, repository: Repository, path: str, own: Any) -> None:
        self._repository = repository
        self._path = path
        self._own: dict[str, Any] = own or {}
        self._modules: dict[tuple[str, str, bool], Value] = {}
        self._depth = 0
        self._steps = 0

    def target(self, kind: str, term: Term) -> Value:
        self._steps = 0
        value = self._evaluate(self._path, term)
        if kind == "calls" and term[:1] == ("get",) and term[2] in ("call", "apply") and not value:
            value = self._evaluate(self._path, term[1])
        return value if kind == "imports" else self._whole(value)

    def _entry(self, path: str, part: str, name: str | None = None) -> Any:
        if path != self._path:
            return self._repository.entry(path, part, name) if path.endswith(SUFFIXES) else None
        found = self._own.get(part)
        return found if name is None or found is None else found.get(name)

    def _shape(self, value: Value) -> dict[str, Any]:
        return self._entry(value[1], "shapes", value[2]) or {}

    def _exhausted(self) -> bool:
        """Cyclic aliases and bases never settle. The limits are per reference, so the answer does
        not depend on what was resolved before."""
        self._steps += 1
        return self._depth > _DEEPEST or self._steps > _STEPS_PER_REFERENCE

    def _evaluate(self, path: str, term: Term) -> Value:
        if not term or self._exhausted():
            return UNKNOWN
        self._depth += 1
        value = self._step(path, term)
        self._depth -= 1
        return value

    def _step(self, path: str, term: Term) -> Value:
        tag = term[0]
        if tag == "def":
            return ("def", path, term[1], term[2] if len(term) > 2 else UNKNOWN)
        if tag == "module":
            return self._module(path, term[1], required=len(term) > 2)
        if tag == "call":
            return self._call(path, term[1])
        if tag in ("outside", "receiver"):
            return term
        if tag in ("object", "function", "array", "map", "promise", "all", "any", "like"):
            return ("lazy", path, term)
        if tag == "argument":
            return self._argument(path, term[1], term[2])
        if tag == "parameter":
            return self._parameter(self._evaluate(path, term[1]), term[2])
        inner = self._evaluate(path, term[1])
        if inner in (UNKNOWN, OUTSIDE):
            return inner
        if tag == "get":
            return self._member(inner, term[2])
        if tag in ("item", "await"):
            if held := self._as(inner, *_CONTAINERS[tag]):
                return self._evaluate(held[1], held[2][1])
            return inner if tag == "await" else UNKNOWN
        inner = self._constructor(inner)
        if inner[:1] != ("def",):
            return inner if inner == OUTSIDE else UNKNOWN
        if tag == "base":
            return self._whole(self._evaluate(inner[1], self._shape(inner).get("base", UNKNOWN)))
        return ("instance", inner[1], inner[2])

    def _module(self, path: str, specifier: str, *, required: bool = False) -> Value:
        if not specifier:
            return ("module", path)
        if (key := (path, specifier, required)) not in self._modules:
            found = find_module(path, specifier, self._repository, required=required)
            value = OUTSIDE if found == ELSEWHERE else ("module", found) if found else UNKNOWN
            self._modules[key] = value
        return self._modules[key]

    def _whole(self, value: Value) -> Value:
        """A CommonJS module stands for whatever it assigned to `module.exports`."""
        for _ in range(_DEEPEST):
            if value[:1] != ("module",) or not (whole := self._entry(value[1], "whole")):
                break
            value = self._evaluate(value[1], whole)
        return value

    def _constructor(self, value: Value) -> Value:
        """Follow `const Alias = Class`."""
        if value[:1] == ("lazy",) and value[2][0] == "like":
            value = self._evaluate(value[1], value[2][1])
        value = self._whole(value)
        for _ in range(_DEEPEST):
            if value[:1] != ("def",) or set(shape := self._shape(value)) != {"value"}:
                break
            held = self._whole(self._evaluate(value[1], shape["value"]))
            if held[:1] != ("def",):
                break
            value = held
        return value

    def _settle(self, value: Value) -> Value:
        """The value that a variable holds, or that a type's name stands for."""
        for _ in range(_DEEPEST):
            value = self._whole(value)
            if value[:1] == ("def",):
                term = value[3] or self._shape(value).get("value")
            elif value[:1] == ("lazy",):
                term = value[2][1] if value[2][0] == "like" else None
            else:
                term = self._shape(value).get("alias") if value[:1] == ("instance",) else None
            if not term:
                break
            value = self._evaluate(value[1], term)
        return value

    def _as(self, value: Value, *tags: str) -> Value:
        """A value as a function or a container, or the part of an intersection that is one."""
        pending = [value]
        while pending and not self._exhausted():
            held = self._settle(pending.pop())
            if held[:1] == ("lazy",) and held[2][0] in tags:
                return held
            if held[:1] == ("lazy",) and held[2][0] == "all":
                pending += [self._evaluate(held[1], part) for part in reversed(held[2][1])]
        return UNKNOWN

    def _call(self, path: str, callee: Term) -> Value:
        receiver = UNKNOWN
        if callee[0] == "get":
            receiver = self._evaluate(path, callee[1])
            held = self._settle(receiver)
            if held[:1] == ("lazy",) and (tag := held[2][0]) in ("array", "map"):
                if callee[2] in (_GIVE_AN_ITEM if tag == "array" else ("get",)):
                    return self._evaluate(held[1], held[2][1])
                return held if callee[2] in _KEEP_ITEMS else UNKNOWN
            function = self._settle(self._member(receiver, callee[2]))
        else:
            function = self._settle(self._evaluate(path, callee))
        if function == OUTSIDE or not (function := self._as(function, "function")):
            return function
        returned = self._evaluate(function[1], function[2][1])
        return receiver if returned == RECEIVER else returned

    def _argument(self, path: str, callee: Term, position: int) -> Value:
        if callee[0] == "get" and callee[2] in _TAKE_ITEMS and not position:
            held = self._settle(self._evaluate(path, callee[1]))
            if held[:1] == ("lazy",) and held[2][0] in ("array", "map", "promise"):
                return ("lazy", held[1], ("function", UNKNOWN, ((0, held[2][1]),)))
        if not (function := self._as(self._evaluate(path, callee), "function")):
            return UNKNOWN
        declared = _declared_at(function[2], position)
        return ("lazy", function[1], ("any", declared)) if declared else UNKNOWN

    def _parameter(self, callback: Value, position: int) -> Value:
        """Every function among the types that a callback may have must agree."""
        found = set()
        pending = [callback]
        while pending and not self._exhausted():
            value = self._settle(pending.pop())
            if value[:1] != ("lazy",):
                continue
            _, path, term = value
            if term[0] in ("any", "all"):
                pending += [self._evaluate(path, option) for option in term[1]]
            elif term[0] == "function":
                declared = _declared_at(term, position) or (UNKNOWN,)
                found |= {self._evaluate(path, each) for each in declared}
        return found.pop() if len(found) == 1 and not pending else UNKNOWN

    def _member(self, value: Value, name: str) -> Value:
        if value in (UNKNOWN, OUTSIDE):
            return value
        if value == RECEIVER or self._exhausted():
            return UNKNOWN
        self._depth += 1
        if value[0] == "module":
            found = self._export(value[1], name, set())
        elif value[0] == "lazy":
            found = self._literal_member(value[1], value[2], name)
        else:
            found = self._declared_member(value, name)
        self._depth -= 1
        return found

    def _declared_member(self, value: Value, name: str) -> Value:
        path, shape = value[1], self._shape(value)
        table = shape.get("statics" if value[0] == "def" else "members", {})
        if name in table:
            return self._evaluate(path, table[name])
        if value[0] == "def":
            sources = [value[3] or shape.get("value"), shape.get("base")]
        else:
            sources = [shape.get("alias"), *shape.get("bases", ())]
        return self._first_member(path, [term for term in sources if term], name)

    def _literal_member(self, path: str, term: Term, name: str) -> Value:
        tag = term[0]
        if tag == "object":
            for key, member in term[1]:
                if key == name:
                    return self._evaluate(path, member)
            return self._first_member(path, reversed(term[2]), name)
        if tag == "like":
            return self._member(self._evaluate(path, term[1]), name)
        if tag == "all":
            return self._first_member(path, term[1], name)
        if tag == "any":
            found = {self._member(self._evaluate(path, option), name) for option in term[1]}
            return found.pop() if len(found) == 1 else UNKNOWN
        return UNKNOWN if tag == "function" else OUTSIDE

    def _first_member(self, path: str, holders: Iterable[Term], name: str) -> Value:
        fallback = UNKNOWN
        for holder in holders:
            found = self._member(self._evaluate(path, holder), name)
            if found == OUTSIDE:
                fallback = found
            elif found:
                return found
        return fallback

    def _export(self, path: str, name: str, seen: set[str]) -> Value:
        if path in seen or len(seen) > _STEPS_PER_REFERENCE // 10:
            return UNKNOWN
        seen.add(path)
        if (exported := self._entry(path, "exports", name)) is not None:
            return self._evaluate(path, exported)
        if name == "default":
            return ("module", path) if self._entry(path, "commonjs") else UNKNOWN
        fallback = self._first_member(path, [self._entry(path, "whole") or UNKNOWN], name)
        if fallback not in (UNKNOWN, OUTSIDE):
            return fallback
        modules = [self._module(path, each) for each in self._entry(path, "stars") or ()]
        # Types of a JavaScript file are declared in the `.d.ts` file beside it.
        if (typed := declarations_of(path)) and self._repository.exists(typed):
            modules.append(("module", typed))
        for module in modules:
            found = self._export(module[1], name, seen) if module[:1] == ("module",) else module
            if found == OUTSIDE:
                fallback = found
            elif found:
                return found
        return fallback


def _declared_at(function: Term, position: int) -> tuple[Term, ...]:
    return tuple(term for at, term in function[2] if at == position or 0 <= ~at <= position)


_CONTAINERS = {"item": ("array", "map"), "await": ("promise",)}
