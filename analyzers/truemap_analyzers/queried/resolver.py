"""Resolves a file's references to files and definitions."""

from collections.abc import Sequence
from posixpath import basename

from truemap_analyzers.language import Repository
from truemap_analyzers.queried import terms
from truemap_analyzers.queried.evaluation import Evaluator
from truemap_analyzers.queried.interface import Import, Symbol
from truemap_analyzers.queried.modules import nearest
from truemap_analyzers.queried.names import (
    AMBIGUOUS,
    Location,
    Lookup,
    LookupResult,
    NameQuery,
    Symbols,
)
from truemap_analyzers.queried.rules import LanguageRules
from truemap_analyzers.queried.symbols import SymbolTable
from truemap_analyzers.queried.terms import FUNCTION_KINDS, TYPE_KINDS, Term
from truemap_graph.facts import FileFacts, Link, Reference, Resolution

_Found = list[tuple[str, str, str, str]] | None
"""The kind, path, name and `how` of each link, or None if nothing settles the reference."""


def resolve(
    rules: LanguageRules, path: str, facts: FileFacts, repository: Repository
) -> Resolution:
    resolver = _Resolver(rules, path, repository)
    answers: dict[object, _Found] = {}
    links, unresolved = [], []
    for reference in facts.references:
        key = (reference.kind, reference.target, reference.kind == "inherits" and reference.owner)
        if key not in answers:
            answers[key] = resolver.find(reference)
        found = answers[key]
        for kind, target, name, how in dict.fromkeys(found or ()):
            if kind == "calls" or (target, name) != (path, reference.owner):
                links.append(Link(reference._replace(kind=kind), target, name, how))
        if found is None and reference.kind != "uses":
            unresolved.append(reference)
    return Resolution(tuple(links), tuple(unresolved))


class _Resolver:
    def __init__(self, rules: LanguageRules, path: str, repository: Repository) -> None:
        self._rules, self._path, self._repository = rules, path, repository
        self._symbol_table = SymbolTable(rules, repository)
        self._lookup = Lookup(rules, self._symbol_table)
        self._evaluator = Evaluator(rules, self._symbol_table, self._lookup, repository)

    def find(self, reference: Reference) -> _Found:
        term: Term
        scope, term = reference.target
        where = Location(self._path, scope)
        match term:
            case ():
                return None
            case ("implied", named):
                return self._implied(named, where)
            case ("file", written):
                return _imports(self._rules.included_files(written, self._path, self._repository))
            case ("import", alias, target, namespace, shared, mentioned):
                return _imports(self._imported(Import(alias, target, namespace, shared), mentioned))
            case ("body", full):
                return self._far_prototypes(full)
            case ("new", made, count):
                return self._construction(made, count, where)
        if reference.kind == "inherits":
            return self._base(term, where, reference.owner)
        found = self._meaning(term, where)
        if not found.symbols:
            return [] if found.namespaces else None
        if reference.kind == "uses":
            return self._links("uses", found.symbols, term)
        links = self._call(found.symbols, term)
        operator = self._evaluator.call_operator(found.symbols, _argument_count(term), where)
        if operator and operator.symbols:
            methods = self._with_bodies(list(operator.symbols))
            return [*(links or ()), *(("calls", s.path, s.name, "declared-type") for s in methods)]
        return links

    def _meaning(self, term: Term, where: Location) -> LookupResult:
        match term:
            case ("type", name):
                return self._lookup.dotted(name, where)
        found, _receiver = self._evaluator.meaning(term, where)
        return found

    def _implied(self, term: Term, where: Location) -> _Found:
        """Only a type or a top-level name implies an import, since members are reached through a
        type."""
        symbols = self._meaning(term, where).symbols
        paths = {each.path for each in symbols}
        if self._path in paths or (len(paths) > 1 and symbols[0].kind == "module"):
            return []
        return [
            ("imports", each.path, "", "scope")
            for each in _main_parts(symbols)
            if each.kind in TYPE_KINDS or "." not in each.name
            if not self._has_import_line(each)
        ]

    def _has_import_line(self, symbol: Symbol) -> bool:
        namespace = symbol.full.removesuffix(symbol.name).rstrip(".")
        lines = self._symbol_table.own_imports(self._path)
        return symbol.path in self._symbol_table.includes(self._path) or any(
            f"{symbol.full}.".startswith(f"{each.target}.") and len(each.target) >= len(namespace)
            for each in lines
        )

    def _imported(self, entry: Import, mentioned: tuple[str, ...]) -> list[str] | None:
        found = self._lookup.imported(entry, "any" if entry.alias else "type", self._path)
        symbols = list(_main_parts(found.symbols))
        if entry.alias and found == AMBIGUOUS:
            symbols = self._overloads(entry.target)
        # Opening a namespace imports those of its files whose names are then used.
        for name in mentioned if found.namespaces else ():
            inside = self._lookup.inside(found, NameQuery(name, "any"), self._path)
            if inside.symbols and self._is_unshadowed(name, inside, entry):
                symbols += _main_parts(inside.symbols)
        is_ours = entry.alias and entry.namespace and entry.target.startswith(f"{entry.namespace}.")
        if not symbols and (is_ours or not found.namespaces):
            return None
        return [each.path for each in symbols]

    def _overloads(self, full: str) -> list[Symbol]:
        """An import binds every overload of a function, unless two files hold the same one."""
        found = self._symbol_table.declared(full, self._path)
        places = {(each.shape, each.extends, each.path) for each in found}
        are_distinct = len({place[:2] for place in places}) == len(places)
        return found if are_distinct and all(each.kind == "function" for each in found) else []

    def _is_unshadowed(self, name: str, opened: LookupResult, entry: Import) -> bool:
        """Whether nothing nearer hides a name that an import opens."""
        namespaces = self._symbol_table.namespaces(self._path) or ("",)
        inner = entry.namespace or namespaces[-1]
        steps = inner.split(".") if self._rules.nested_namespaces else [inner]
        found = self._lookup.bare(
            NameQuery(name, "any"), Location(self._path, (*filter(None, steps),))
        )
        return found.symbols == opened.symbols

    def _base(self, term: Term, where: Location, owner: str) -> _Found:
        found = self._lookup.base(term, where)
        parts = self._lookup.as_type(found.symbols) or found.symbols
        if not parts:
            return [] if found.namespaces else None
        own = self._symbol_table.in_file(terms.join(*where.scope, owner.split(".")[-1]), self._path)
        implements = parts[0].kind == "interface" and all(s.kind != "interface" for s in own)
        return self._links("implements" if implements else "inherits", parts, term)

    def _construction(self, made: Term, count: int, where: Location) -> _Found:
        value = self._evaluator.value(made, where)
        if not value.parts or value.kind == "pointer":
            return None if value.kind == "unknown" else []
        parts = value.parts
        if value.kind == "super":
            bases = self._lookup.ancestors(parts)[1:]
            parts = next((a.parts for a in bases if not a.parts or a.parts[0].kind == "class"), ())
        constructors = self._constructors(parts, count) if parts else []
        if made and made[0] != "type" and constructors:
            return constructors
        return self._links("calls", parts, made) + constructors

    def _constructors(self, parts: Symbols, count: int) -> list[tuple[str, str, str, str]]:
        ancestors = self._lookup.ancestors(parts)
        for ancestor in ancestors if self._rules.dynamic else ancestors[:1]:
            found = [
                each
                for part in ancestor.parts
                for each in self._symbol_table.in_file(self._constructor_name(part), part.path)
                if "constructor" in each.flags and each.accepts(count)
            ]
            if found:
                return [("calls", s.path, s.name, "constructor") for s in self._with_bodies(found)]
        return []

    def _constructor_name(self, part: Symbol) -> str:
        return f"{part.full}.{self._rules.constructor(part.name.rpartition('.')[2])}"

    def _call(self, symbols: Symbols, term: Term) -> _Found:
        first = symbols[0]
        if first.kind in FUNCTION_KINDS or "accessor" in first.flags:
            return self._links("calls", self._with_bodies(list(symbols)), term)
        if parts := self._lookup.as_type(symbols):
            return self._links("calls", parts, term) + self._constructors(
                parts, _argument_count(term)
            )
        return [] if first.kind == "type" else None

    def _with_bodies(self, symbols: list[Symbol]) -> Symbols:
        """A call reaches a prototype and also the one file that defines it."""
        if all("prototype" in each.flags for each in symbols):
            bodies = [body for s in symbols for body in self._symbol_table.bodies(s, self._path)]
            closest = nearest((each.path for each in bodies), symbols[0].path)
            symbols += [each for each in bodies if [each.path] == closest]
        return tuple(symbols)

    def _far_prototypes(self, full: str) -> _Found:
        """A caller looks for a body only near its header. One that is elsewhere links itself to
        its prototype, and is reached as an interface's implementation is."""
        table = self._symbol_table
        opened = [each.target for each in table.imports(self._path) if not each.alias]
        return [
            ("implements", each.path, each.name, "import")
            for name in dict.fromkeys(terms.join(prefix, full) for prefix in ("", *opened))
            for each in table.declared(name, self._path)
            if "prototype" in each.flags and each.path != self._path
            if table.bodies_in(each, self._path) and not self._is_near(each.path)
        ]

    def _is_near(self, header: str) -> bool:
        find = self._rules.implementation_files
        key = ("near", header)
        return self._path in self._repository.memo(key, find, header, header, self._repository)

    def _links(self, kind: str, symbols: Symbols, term: Term) -> list[tuple[str, str, str, str]]:
        return [(kind, s.path, s.name, self._how(term, s)) for s in _main_parts(symbols)]

    def _how(self, term: Term, symbol: Symbol) -> str:
        """How a link is known, which is decided by the receiver of its term."""
        by_name = "scope" if symbol.path == self._path else "import"
        match _receiver_of(term):
            case ("self" | "super", _):
                return "self"
            case ("bare" | "root" | "within" | "static", *_):
                return by_name
            case ("member", _, name) if symbol.scope[-1:] == (name,):
                return by_name
        return "declared-type"


def _main_parts(symbols: Symbols) -> Symbols:
    """Of a type that several files add to, the part in the file that is named for it."""
    if len({each.path for each in symbols}) < 2 or symbols[0].kind not in TYPE_KINDS:
        return symbols
    own = symbols[0].name.rpartition(".")[2].lower()
    named = [
        s for s in symbols if basename(s.path).replace("_", "").lower().rsplit(".", 1)[0] == own
    ]
    if len({each.path for each in named}) == 1:
        return tuple(named)
    return () if symbols[0].kind == "module" else symbols


def _imports(paths: Sequence[str] | None) -> _Found:
    return None if paths is None else [("imports", path, "", "import") for path in paths]


def _receiver_of(term: Term) -> Term:
    """What a member is taken from, looking through `->` and implicit receivers."""
    match term:
        case ("member", receiver, _) | ("call", receiver, _, _):
            while True:
                match receiver:
                    case ("arrow", inner) | ("within", inner, _, _) if inner:
                        receiver = inner
                    case _:
                        return receiver
    return terms.BARE


def _argument_count(term: Term) -> int:
    match term:
        case ("call", _, _, count):
            return count
    return -1
