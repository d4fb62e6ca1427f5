"""Finds the extension function that `x.f()` calls, in Kotlin and C#."""

from collections.abc import Callable, Iterator

from truemap_analyzers.language import Repository
from truemap_analyzers.queried import terms
from truemap_analyzers.queried.interface import Symbol
from truemap_analyzers.queried.names import Location, Lookup, LookupResult, NameQuery
from truemap_analyzers.queried.rules import LanguageRules
from truemap_analyzers.queried.symbols import SymbolTable, prefixes
from truemap_analyzers.queried.values import Value, element
from truemap_analyzers.resolving.name_search import NameSearch

_ANY_SEQUENCE = ("IEnumerable", "Iterable", "Collection")
"""What a container of any other type may be passed as."""


class Extensions:
    def __init__(
        self,
        rules: LanguageRules,
        symbol_table: SymbolTable,
        lookup: Lookup,
        repository: Repository,
        evaluate: Callable[[terms.Term, Location], Value],
    ) -> None:
        self._rules, self._lookup, self._repository = rules, lookup, repository
        self._symbol_table, self._evaluate = symbol_table, evaluate
        self._search = NameSearch(repository, "extensions")
        self._near: dict[Location, list[str]] = {}

    def find(self, receiver: Value, wanted: NameQuery, where: Location) -> LookupResult | None:
        """The functions in scope that are declared to extend the receiver's type."""
        if not self._rules.extensions or receiver.kind not in ("instance", "outside"):
            return None
        if self._rules.extensions == "functions":
            in_scope = self._lookup.bare(wanted._replace(usage="extension"), where).symbols
        else:
            in_scope = tuple(dict.fromkeys(self._in_static_classes(receiver, wanted, where)))
        fitting = [
            each
            for each in in_scope
            if (each.kind in terms.FUNCTION_KINDS) == (wanted.usage == "call")
            if self._extends(each, receiver)
        ]
        fitting = [each for each in fitting if each.extends != terms.RECEIVER] or fitting
        owners = {(each.path, each.scope) for each in fitting}
        return LookupResult(tuple(fitting)) if len(owners) == 1 else None

    def _extends(self, extension: Symbol, receiver: Value) -> bool:
        if extension.extends == terms.RECEIVER:
            # It extends every type, but an outside one may have its own member of that name.
            ancestors = self._lookup.ancestors(receiver.parts)
            return all(each.parts for each in ancestors)
        extended = self._evaluate(extension.extends, Location(extension.path, extension.scope))
        return self._is_a(receiver, extended)

    def _is_a(self, value: Value, type_: Value) -> bool:
        if type_.parts:
            return any(each.parts == type_.parts for each in self._lookup.ancestors(value.parts))
        own, wanted = value.outside_name, type_.outside_name
        is_same = bool(wanted) and wanted in self._with_bases(own)
        if not (value.contents and type_.contents):
            return is_same
        is_array = value.contents.kind == type_.contents.kind == "array"
        is_sequence = wanted in _ANY_SEQUENCE and value.contents.kind not in ("single", "entry")
        # What a function such as `filter` returns has no written type.
        is_same |= wanted == "List" and not own and value.contents.kind == "list"
        item = element(value.contents) if is_sequence else value.contents.item
        wanted_item = type_.contents.item
        holds_another = item.parts and wanted_item.names
        if holds_another or (wanted_item.parts and item.kind != "unknown"):
            return (is_same or is_array or is_sequence) and self._is_a(item, wanted_item)
        return is_same or is_array or is_sequence

    def _with_bases(self, outside_type: str) -> tuple[str, ...]:
        return (outside_type, *self._rules.outside_bases.get(outside_type, ()))

    def _in_static_classes(
        self, receiver: Value, wanted: NameQuery, where: Location
    ) -> Iterator[Symbol]:
        """C#'s extension methods are in scope if their class's namespace is."""
        opened = [each.target for each in self._symbol_table.imports(where.path) if not each.alias]
        scopes = [*prefixes(terms.join(*where.scope)), *opened]
        if where not in self._near:
            near = self._rules.extension_files(scopes, where.path, self._repository)
            self._near[where] = list(near)
        paths = list(self._near[where])
        parts = [part for each in self._lookup.ancestors(receiver.parts) for part in each.parts]
        for name in (*(part.name for part in parts), *self._with_bases(receiver.outside_name)):
            paths += self._rules.files_extending(name, self._repository)
        self._search.add(paths)
        full_names = self._search.find(wanted.name)
        found = [
            each
            for path in filter(full_names.__contains__, paths)
            for full in full_names[path]
            for each in self._symbol_table.in_file(full, path)
            if each.extends
        ]
        for each in found:
            is_in_scope = (
                terms.join(*each.scope[:-1]) in scopes or terms.join(*each.scope) in scopes
            )
            if is_in_scope and (wanted.arguments < 0 or each.accepts(wanted.arguments + 1)):
                yield each
