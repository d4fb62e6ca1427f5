"""Finds what a name means in a Rust module, through imports, globs and re-exports."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from truemap_analyzers.language import Repository
from truemap_analyzers.languages.rust import modules
from truemap_analyzers.languages.rust.interface import (
    NAMESPACES,
    Binding,
    Declaration,
    Entry,
    Module,
    Uses,
)
from truemap_analyzers.languages.rust.modules import Scope
from truemap_analyzers.languages.rust.paths import STANDARD_CRATES
from truemap_analyzers.languages.rust.standard_library import PRELUDE
from truemap_analyzers.languages.rust.terms import Namespace, Term, Words

_UNBOUND = Binding({}, (), ())


class Named(NamedTuple):
    """What a path names: a module, an item, an enum's variant, or something outside."""

    kind: str
    """The kind of an entry, `outside`, or `hidden` for what a module's macros may declare."""
    scope: Scope
    """Where it is declared. For a module, the module itself."""
    name: str = ""
    """For something outside, its crate and its last word: `std::Vec`."""
    variant: str = ""


def outside(name: str) -> Named:
    return Named("outside", Scope(""), name)


def locate(scope: Scope, term: Term, repository: Repository) -> Named | None:
    """What a path names, unless it goes through a type to one of its members."""
    return repository.memo(
        ("rust path", scope, term), lambda: _NameSearch(repository).term(scope, term)
    )


def has_module(scope: Scope, repository: Repository) -> bool:
    return repository.entry(scope.path, "modules", scope.module) is not None


def module_of(scope: Scope, repository: Repository) -> Module:
    return tuple.__new__(Module, repository.entry(scope.path, "modules", scope.module))


def binding_of(scope: Scope, word: str, repository: Repository) -> Binding:
    stored = repository.entry(scope.path, "bindings", scope.module + word)
    return tuple.__new__(Binding, stored) if stored else _UNBOUND


def entry_of(named: Named, repository: Repository) -> Entry:
    space: Namespace = "values" if named.kind in ("function", "constant") else "types"
    key = f"{space} {named.scope.module}{named.name}"
    return tuple.__new__(Entry, repository.entry(named.scope.path, "items", key))


def traits_in_scope(scope: Scope, repository: Repository) -> list[Named]:
    """The repository's traits whose methods a module can call."""

    def collect() -> list[Named]:
        search = _NameSearch(repository)
        found: list[Named | None] = []
        visited = [scope]
        for module in visited:
            traits, uses = repository.entry(module.path, "trait_sources", module.module)
            found += [search.member(module, name, "types", scope) for name in traits]
            for alias, paths in uses:
                for public, words in paths:
                    if public or search.is_inside(scope, module):
                        named = search.imported(module, words, "types")
                        if alias != "*":
                            found.append(named)
                        elif named and named.kind == "module" and named.scope not in visited:
                            visited.append(named.scope)
        return [each for each in dict.fromkeys(found) if each and each.kind == "trait"]

    return repository.memo(("rust traits", scope), collect)


class _NameSearch:
    """One name lookup. Imports can form cycles, so partial results are not kept for the next."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._known: dict[tuple[Scope, str, str, Scope | None], Named | None] = {}

    def term(self, scope: Scope, term: Term) -> Named | None:
        match term:
            case ("name", word, space, globs):
                for words in reversed(globs):
                    base = self.imported(scope, words, "types")
                    if found := _if_in_repository(self._within(base, word, space, scope)):
                        return found
                return self._first(scope, word, space)
            case ("import", words, space):
                return self.imported(scope, words, space)
            case ("::", base, word, space):
                return self._within(self.term(scope, base), word, space)
        return None

    def imported(self, scope: Scope, words: Words, space: Namespace | Literal[""]) -> Named | None:
        if not space:
            found = [self.imported(scope, words, each) for each in NAMESPACES]
            return next(filter(_if_in_repository, found), None) or next(filter(None, found), None)
        crate = modules.crate_of(scope.path, self._repository)
        old = modules.imports_start_at_root(crate, self._repository)
        first, *rest = words
        start: Namespace = "types" if rest else space
        if first in ("", "extern") and rest and (first or not old):
            named = self._crate(scope, rest.pop(0))
        elif not first:
            named = Named("module", Scope(crate.root))
        else:
            named = _if_in_repository(self.member(Scope(crate.root), first, start)) if old else None
            named = named or self._first(scope, first, start)
        for index, word in enumerate(rest, 1):
            named = self._within(named, word, space if index == len(rest) else "types")
        return named

    def member(
        self, scope: Scope, word: str, space: Namespace, asker: Scope | None = None
    ) -> Named | None:
        """`asker` is a module that looks through a glob, and so sees only what is visible to it."""
        key = (scope, word, space, asker)
        if key not in self._known:
            self._known[key] = None
            self._known[key] = self._member(scope, word, space, asker)
        return self._known[key]

    def is_inside(self, scope: Scope, outer: Scope) -> bool:
        return outer in self._outward(scope)

    def _member(
        self, scope: Scope, word: str, space: Namespace, asker: Scope | None
    ) -> Named | None:
        declarations, uses, dormant = binding_of(scope, word, self._repository)
        entry = declarations.get(space)
        usual_entry = None if space in dormant else entry
        usual_uses = () if "uses" in dormant else uses
        found = self._select(scope, word, space, asker, usual_entry, usual_uses)
        if found or (usual_entry, usual_uses) == (entry, uses):
            return found
        return self._select(scope, word, space, asker, entry, uses)

    def _select(
        self,
        scope: Scope,
        word: str,
        space: Namespace,
        asker: Scope | None,
        declaration: Declaration | None,
        uses: Uses,
    ) -> Named | None:
        """A declaration hides an import, and an import hides the globs."""

        def visible(public: bool) -> bool:
            return public or asker is None or self.is_inside(asker, scope)

        if declaration:
            kind, public, is_inline = declaration
            return self._declared(scope, word, kind, is_inline) if visible(public) else None
        doubtful = None
        for public, words in uses:
            if named := self.imported(scope, words, space):
                if not visible(public):
                    return None
                if _if_in_repository(named):
                    return named
                doubtful = doubtful or named
        if space == "macros" and (exported := self._exported(scope, word)):
            return exported
        # An outside import may bind the name in any namespace, so it hides every glob.
        for public, words in () if doubtful else module_of(scope, self._repository).globs:
            base = self.imported(scope, words, "types") if visible(public) else None
            if base and base.kind != "outside":
                named = self._within(base, word, space, asker or scope)
                if named and named.kind != "hidden":
                    return named
        return doubtful

    def _declared(self, scope: Scope, word: str, kind: str, is_inline: bool) -> Named | None:
        if kind != "module":
            return Named(kind, scope, word)
        if is_inline:
            return Named("module", Scope(scope.path, f"{scope.module}{word}."))
        root = modules.crate_of(scope.path, self._repository).root
        files = modules.module_tree(root, self._repository).files.get((scope, word))
        return Named("module", Scope(next(iter(files.values())))) if files else None

    def _within(
        self, base: Named | None, word: str, space: Namespace, asker: Scope | None = None
    ) -> Named | None:
        if base is None:
            return None
        if base.kind == "outside":
            return outside(f"{base.name.partition('::')[0]}::{word}")
        if base.kind == "enum" and word in entry_of(base, self._repository).variants:
            return base._replace(variant=word)
        if base.kind != "module":
            return base if base.kind == "hidden" else None
        if word == "super":
            return self._first(base.scope, word, space)
        found = self.member(base.scope, word, space, asker)
        return found or (None if asker else self._unlisted(base.scope, word))

    def _first(self, scope: Scope, word: str, space: Namespace) -> Named | None:
        root = Scope(modules.crate_of(scope.path, self._repository).root)
        if word in ("self", "crate", "super"):
            module = {"self": scope, "crate": root}.get(word)
            module = module or modules.parent_of(scope, self._repository)
            return module and Named("module", module)
        found = self.member(scope, word, space)
        if space == "macros":
            found = found or self._textual_macro(scope, word)
        elif space == "types" and not found:
            aliases = binding_of(root, word, self._repository).uses
            linked = next((words for _, words in aliases if words[0] == "extern"), ("", word))
            found = self._crate(scope, linked[1], declared=bool(linked[0]))
        if not found and (word in PRELUDE or space == "macros"):
            return outside(f"std::{word}")
        return found or self._unlisted(scope, word)

    def _unlisted(self, scope: Scope, word: str) -> Named | None:
        """Where a name that a module does not list may come from."""
        module = module_of(scope, self._repository)
        if module.open:
            return Named("hidden", scope)
        key = (scope, word, "unlisted", None)
        if key not in self._known:
            self._known[key] = None
            for _, words in module.globs:
                base = self.imported(scope, words, "types")
                if base and base.kind == "outside":
                    self._known[key] = outside(f"::{word}")
        return self._known[key]

    def _crate(self, scope: Scope, word: str, *, declared: bool = True) -> Named | None:
        crate = modules.crate_of(scope.path, self._repository)
        externs = modules.extern_crates(crate, self._repository)
        if root := externs.get(word):
            return Named("module", Scope(root))
        if word in STANDARD_CRATES:
            return outside("std")
        return outside(word) if declared or word in externs or word == "proc_macro" else None

    def _exported(self, scope: Scope, word: str) -> Named | None:
        """`#[macro_export]` puts a macro in its crate's root."""
        repository = self._repository
        if scope != Scope(modules.crate_of(scope.path, repository).root):
            return None

        def collect() -> dict[str, Named]:
            return {
                name: Named("macro", Scope(path, module), name)
                for path in modules.module_tree(scope.path, repository).parents
                for module, name in repository.skim(path)["outline"][1]
            }

        return repository.memo(("rust macros", scope.path), collect).get(word)

    def _textual_macro(self, scope: Scope, word: str) -> Named | None:
        """A `macro_rules!` reaches into the modules below it, and out of `#[macro_use]` ones."""
        for outer in self._outward(scope):
            sources = [outer]
            for source in sources:
                if "macros" in binding_of(source, word, self._repository).declarations:
                    return Named("macro", source, word)
                if source != outer and (exported := self._exported(source, word)):
                    return exported
                for name in module_of(source, self._repository).lent:
                    lent = self.member(source, name, "types")
                    if lent and lent.kind == "module" and lent.scope not in sources:
                        sources.append(lent.scope)
        return None

    def _outward(self, scope: Scope | None) -> Iterator[Scope]:
        seen = []
        while scope and scope not in seen:
            yield scope
            seen.append(scope)
            scope = modules.parent_of(scope, self._repository)


def _if_in_repository(named: Named | None) -> Named | None:
    return named if named and named.kind not in ("outside", "hidden") else None
