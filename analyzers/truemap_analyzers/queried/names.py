"""Finds what a name means: in a scope, in a namespace, or among a type's members."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from truemap_analyzers.queried import terms
from truemap_analyzers.queried.interface import Import, Symbol
from truemap_analyzers.queried.modules import nearest
from truemap_analyzers.queried.rules import LanguageRules
from truemap_analyzers.queried.symbols import SymbolTable, prefixes
from truemap_analyzers.queried.terms import FUNCTION_KINDS, TYPE_KINDS, Term, join

Symbols = tuple[Symbol, ...]
"""The definitions of one name. For a type these are its parts, since several files may add to
it."""

_LONGEST_ALIAS_CHAIN = 6


Usage = Literal["type", "call", "value", "any", "extension"]


class Location(NamedTuple):
    """A file, and the namespaces and types around a place in it."""

    path: str
    scope: tuple[str, ...]


class NameQuery(NamedTuple):
    """A name to look up, and how it is used."""

    name: str
    usage: Usage
    """With `extension`, every extension function of that name is found, for the receiver to
    choose."""
    arguments: int = -1
    static: bool = False
    inherited: bool = True


class LookupResult(NamedTuple):
    """What a name means. With neither field set, that could not be decided."""

    symbols: Symbols = ()
    namespaces: tuple[str, ...] = ()
    """If no symbol has the name, the namespaces that it may be, or else it is from outside."""


AMBIGUOUS = LookupResult()
OUTSIDE = LookupResult(namespaces=("<outside>",))


class Ancestor(NamedTuple):
    parts: Symbols
    """Empty for a type that is not in the repository."""
    extends_class: bool = False
    """Whether its instance methods become class methods, as with Ruby's `extend`."""


class Lookup:
    def __init__(self, rules: LanguageRules, symbol_table: SymbolTable) -> None:
        self._rules, self._symbol_table = rules, symbol_table
        self._found: dict[tuple[NameQuery, Location], LookupResult] = {}
        self._frames: dict[Location, list[tuple[str, Symbols]]] = {}
        self._ancestors: dict[Symbols, list[Ancestor]] = {}
        self._opened_by: dict[tuple[Import, str], LookupResult] = {}

    def bare(self, wanted: NameQuery, where: Location) -> LookupResult:
        """A name that is written with no receiver or qualifier."""
        if (wanted, where) not in self._found:
            self._found[wanted, where] = self._bare(wanted, where)
        return self._found[wanted, where]

    def dotted(self, name: str, where: Location, *, inherited: bool = True) -> LookupResult:
        """A type or namespace, as written at a place."""
        first, *rest = name.split(".")
        start = NameQuery(first, "type", inherited=inherited)
        found = self.bare(start, where) if first else LookupResult(namespaces=("",))
        for each in rest:
            found = self.inside(found, start._replace(name=each), where.path)
        return found

    def imported(self, entry: Import, usage: Usage, path: str, arguments: int = -1) -> LookupResult:
        roots = prefixes(entry.namespace) if self._rules.nested_namespaces else [""]
        found = LookupResult(namespaces=tuple(roots))
        *qualifiers, last = entry.target.split(".")
        for each in qualifiers:
            found = self.inside(found, NameQuery(each, "type", inherited=False), path)
        return self.inside(
            found, NameQuery(last, usage, arguments, inherited=usage != "type"), path
        )

    def inside(self, outer: LookupResult, wanted: NameQuery, viewer: str) -> LookupResult:
        """A name in the type or namespace `outer`, as the file `viewer` sees it."""
        if outer.symbols:
            if wanted.name == self._rules.companion:
                return outer
            parts = self.as_type(outer.symbols, inherited=wanted.inherited)
            return (self.member(parts, wanted, viewer) or AMBIGUOUS) if parts else AMBIGUOUS
        names = tuple(join(each, wanted.name) for each in outer.namespaces)
        for name in names if outer != OUTSIDE else ():
            if found := self._choose(self._symbol_table.declared(name, viewer), wanted, viewer):
                return found
        return LookupResult(namespaces=names) if outer != OUTSIDE else outer

    def member(
        self, parts: Symbols, wanted: NameQuery, viewer: str, *, skip: int = 0
    ) -> LookupResult | None:
        """The nearest member of that name, or None if the type has none that is known."""
        ancestors = self.ancestors(parts) if wanted.inherited else [Ancestor(parts)]
        found = (self._own_member(each, wanted, viewer) for each in ancestors[skip:])
        matches = (each for each in found if each is not None)
        first = next(matches, None)
        if first is None or wanted.usage != "call" or self._rules.dynamic:
            return first
        # Only the arguments' types could choose between overloads in two classes.
        if self._rules.inherits_overloads and any(
            _adds_overload(inherited.symbols, first.symbols) for inherited in matches
        ):
            return AMBIGUOUS
        return first

    def as_type(self, symbols: Symbols, *, inherited: bool = True) -> Symbols:
        """The parts of the type that symbols name, through any aliases."""
        for _ in range(_LONGEST_ALIAS_CHAIN):
            parts = tuple(each for each in symbols if each.kind in TYPE_KINDS)
            aliases = {(s.type, s.path, s.scope) for s in symbols if s.kind == "type"}
            if parts or len(aliases) != 1:
                return parts
            term, path, scope = aliases.pop()
            match term:
                case ("type", name) | ("container", ("type", name), _, _, _):
                    # Inheritance is not used, since it may itself go through the alias.
                    found = self._dotted_without_aliases(name, Location(path, scope))
                case _:
                    break
            symbols = () if found.symbols == symbols else found.symbols
        return ()

    def enclosing(self, where: Location) -> Symbols:
        return next((parts for _, parts in self._enclosing_scopes(where) if parts), ())

    def ancestors(self, parts: Symbols) -> list[Ancestor]:
        """A type, then what it takes members from: mixins first and interfaces last."""
        if parts not in self._ancestors:
            found: list[Ancestor] = []
            pending = [Ancestor(parts)]
            while pending:
                if (ancestor := pending.pop()) not in found:
                    found.append(ancestor)
                    pending += reversed(list(self._bases(ancestor)))
            found[1:] = sorted(found[1:], key=lambda a: any(p.kind == "interface" for p in a.parts))
            self._ancestors[parts] = found
        return self._ancestors[parts]

    def base(self, term: Term, where: Location) -> LookupResult:
        """A base type, whose name cannot come from what the type itself inherits."""
        match term:
            case ("type", name):
                return self.dotted(name, where, inherited=False)
        return AMBIGUOUS

    def _bases(self, ancestor: Ancestor) -> Iterator[Ancestor]:
        for part in ancestor.parts:
            if part.kind == "suite":
                yield Ancestor(self.enclosing(Location(part.path, part.scope)))
        written = [(capture, term, part) for part in ancestor.parts for capture, term in part.bases]
        mixins = [each for each in reversed(written) if each[0] != "base"]
        for capture, term, part in mixins + [each for each in written if each[0] == "base"]:
            own = part.full[len(join(*part.scope)) :].lstrip(".")
            scope = part.scope if capture == "base" else (*part.scope, own)
            parts = self.as_type(self.base(term, Location(part.path, scope)).symbols)
            yield Ancestor(parts, ancestor.extends_class or capture == "base.static")

    def _dotted_without_aliases(self, name: str, where: Location) -> LookupResult:
        """Like `dotted`, but through no alias and no base type."""
        first, *rest = name.split(".")
        wanted = NameQuery(first, "type", inherited=False)
        found = self.bare(wanted, where) if first else LookupResult(namespaces=("",))
        for each in rest:
            if any(symbol.kind == "type" for symbol in found.symbols):
                return AMBIGUOUS
            found = self.inside(found, wanted._replace(name=each), where.path)
        return found

    def _own_member(
        self, ancestor: Ancestor, wanted: NameQuery, viewer: str
    ) -> LookupResult | None:
        if not ancestor.parts:
            return None
        full = join(ancestor.parts[0].full, wanted.name)
        paths = dict.fromkeys(each.path for each in ancestor.parts)
        found = [each for path in paths for each in self._symbol_table.in_file(full, path)]
        if self._rules.open_types and (not found or wanted.usage != "call"):
            found += [
                each for each in self._symbol_table.declared(full, viewer) if each not in found
            ]
        if self._rules.separate_class_methods and wanted.usage == "call":
            if ancestor.extends_class and not wanted.static:
                return None
            is_static = wanted.static and not ancestor.extends_class
            found = [each for each in found if ("static" in each.flags) == is_static]
        return self._choose(found, wanted, viewer)

    def _enclosing_scopes(self, where: Location) -> list[tuple[str, Symbols]]:
        """Each scope's full name, with its parts if it is a type. Innermost first."""
        if where not in self._frames:
            frames: list[tuple[str, Symbols]] = [("", ())]
            if where.scope:
                outer, full = Location(where.path, where.scope[:-1]), join(*where.scope)
                parts: Symbols = ()
                if full not in self._symbol_table.namespaces(where.path):
                    wanted = NameQuery(where.scope[-1], "type", inherited=False)
                    declared = self._symbol_table.declared(full, where.path)
                    found = self._choose(declared, wanted, where.path)
                    found = found or self.dotted(wanted.name, outer, inherited=False)
                    parts = self.as_type(found.symbols)
                frames = [(full, parts), *self._enclosing_scopes(outer)]
            self._frames[where] = frames
        return self._frames[where]

    def _bare(self, wanted: NameQuery, where: Location) -> LookupResult:
        rules, frames = self._rules, self._enclosing_scopes(where)
        imports = self._symbol_table.imports(where.path)
        is_global = wanted.usage in rules.global_kinds or all(p for _, p in frames[:-1])
        namespaces: list[str] = []
        for full, parts in frames:
            here = [each for each in imports if each.namespace == full]
            for entry in here:
                if entry.alias == wanted.name:
                    aliased = self._aliased(here, wanted, where.path)
                    return self._with_package_overloads(aliased, wanted, where)
            if (
                rules.separate_class_methods
                and not full
                and wanted.inherited
                and wanted.usage != "call"
            ):
                own = self.enclosing(where)
                if own and (found := self.member(own, wanted, where.path)):
                    return found
            if parts:
                if found := self._in_type(parts, wanted, where.path):
                    return found
                namespaces += [join(full, wanted.name)] * rules.open_types
                continue
            opened = [self._opened(each, where.path) for each in here if not each.alias]
            for group in ([LookupResult(namespaces=(full,))] * bool(full or is_global), opened):
                inner = [self.inside(each, wanted, where.path) for each in group]
                symbols = [*dict.fromkeys(s for each in inner for s in each.symbols)]
                if symbols:
                    return self._choose(symbols, wanted, where.path) or AMBIGUOUS
                if any(i == AMBIGUOUS and not g.symbols for g, i in zip(group, inner, strict=True)):
                    return AMBIGUOUS
                namespaces += [name for each in inner for name in each.namespaces]
        return LookupResult(namespaces=(*dict.fromkeys([*namespaces, wanted.name]),))

    def _opened(self, entry: Import, path: str) -> LookupResult:
        """The namespace or type whose members an import brings into scope."""
        if (entry, path) not in self._opened_by:
            self._opened_by[entry, path] = self.imported(entry, "type", path)
        return self._opened_by[entry, path]

    def _in_type(self, parts: Symbols, wanted: NameQuery, viewer: str) -> LookupResult | None:
        rules = self._rules
        if not rules.members_in_scope or (rules.separate_class_methods and wanted.usage == "call"):
            return None
        wanted = wanted._replace(inherited=wanted.inherited and not rules.separate_class_methods)
        found = self.member(parts, wanted, viewer)
        return found or (OUTSIDE if wanted.name in rules.universal_methods else None)

    def _aliased(self, imports: Sequence[Import], wanted: NameQuery, viewer: str) -> LookupResult:
        found = {
            self.imported(each, wanted.usage, viewer, wanted.arguments)
            for each in imports
            if each.alias == wanted.name
        }
        return found.pop() if len(found) == 1 else AMBIGUOUS

    def _with_package_overloads(
        self, imported: LookupResult, wanted: NameQuery, where: Location
    ) -> LookupResult:
        """An imported function hides the package's own only if receiver and arguments fit it."""
        if self._rules.extensions != "functions" or wanted.usage not in ("call", "extension"):
            return imported
        declared = self._symbol_table.declared(join(*where.scope[:1], wanted.name), where.path)
        overloads = [
            each
            for each in self._fitting(declared, wanted)
            if each.kind == "function"
            if all((each.shape, each.extends) != (s.shape, s.extends) for s in imported.symbols)
        ]
        if wanted.usage == "extension":
            return LookupResult((*imported.symbols, *overloads))
        return AMBIGUOUS if overloads else imported

    def _choose(
        self, symbols: Sequence[Symbol], wanted: NameQuery, viewer: str
    ) -> LookupResult | None:
        """The symbols that the name means here: None if none fits, and `AMBIGUOUS` if several
        do."""
        fitting = self._fitting(symbols, wanted) if symbols else []
        if not fitting:
            return None
        if wanted.usage == "extension":
            return LookupResult(tuple(fitting))
        is_open = self._rules.separate_class_methods or all(
            "partial" in each.flags for each in fitting
        )
        paths = {each.path for each in fitting}
        if any(each.kind == terms.SPECIALISATION and each.path not in paths for each in symbols):
            return AMBIGUOUS
        if len(paths) == 1 or (is_open and all(each.kind in TYPE_KINDS for each in fitting)):
            return LookupResult(tuple(fitting))
        if len({each.full for each in fitting}) > 1:
            return AMBIGUOUS
        chosen: list[Symbol] = []
        for is_prototype in (False, True):
            group = [each for each in fitting if ("prototype" in each.flags) == is_prototype]
            shapes = {
                frozenset((s.shape, s.extends) for s in group if s.path == each.path)
                for each in group
            }
            closest = nearest((each.path for each in group), viewer)
            if len(shapes) > 1 or (len(closest) > 1 and not is_prototype):
                return AMBIGUOUS
            chosen += [each for each in group if each.path in closest]
        return LookupResult(tuple(chosen))

    def _fitting(self, symbols: Sequence[Symbol], wanted: NameQuery) -> list[Symbol]:
        types = [each for each in symbols if each.kind in TYPE_KINDS or each.kind == "type"]
        types = [each for each in types if each.kind != "type"] or types
        if wanted.usage == "type":
            return types
        if wanted.usage == "extension":
            return [each for each in symbols if each.extends]
        if wanted.usage == "any":
            return list(symbols)
        variables = [s for s in symbols if s.kind not in _NOT_VARIABLES]
        if wanted.usage == "value":
            return variables or types or [each for each in symbols if each.kind == "macro"]
        functions = [
            each
            for each in symbols
            if each.kind in FUNCTION_KINDS or "accessor" in each.flags
            if "constructor" not in each.flags or self._rules.dynamic
        ]
        accepting = [each for each in functions if each.accepts(wanted.arguments)]
        # A body outside its class does not repeat the defaults of its prototype.
        accepting += [
            each
            for each in functions
            if each not in accepting and any(_is_body_of(other, each) for other in accepting)
        ]
        return accepting or ((types or variables) if self._rules.locals_hide_calls else [])


_NOT_VARIABLES = TYPE_KINDS | FUNCTION_KINDS | {"type", terms.SPECIALISATION}


def _is_body_of(prototype: Symbol, symbol: Symbol) -> bool:
    return "prototype" in prototype.flags and symbol.most == prototype.most


def _adds_overload(inherited: Symbols, own: Symbols) -> bool:
    """Whether a base type has a method that none of a subtype's methods of that name replaces.

    An override may spell its parameters differently, as `put(String)` does for `put(T)`. So each
    one that matches no inherited method is taken to replace one that is left over.
    """
    inherited_shapes = {each.shape for each in inherited}
    left_over = inherited_shapes - {each.shape for each in own}
    respelled = {each.shape for each in own if "override" in each.flags} - inherited_shapes
    return len(left_over) > len(respelled)
