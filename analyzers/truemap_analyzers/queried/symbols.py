"""Finds the symbols that have a fully qualified name, as one file sees the repository."""

from collections.abc import Mapping, Sequence

from truemap_analyzers.language import Repository, parts_of
from truemap_analyzers.queried.interface import Import, StoredImport, Symbol
from truemap_analyzers.queried.rules import LanguageRules
from truemap_analyzers.queried.terms import join
from truemap_analyzers.resolving.name_search import NameSearch


class SymbolTable:
    """The symbols that files can see. `viewer` is the path of the file that is looking.

    It is made anew for each file that is resolved. The index records the questions that a resolver
    asks, and a table that was kept would hide them.
    """

    def __init__(self, rules: LanguageRules, repository: Repository) -> None:
        self._rules, self._repository = rules, repository
        self._search = NameSearch(repository, "symbols")
        self._included: dict[str, Sequence[str]] = {}
        self._shared_imports: dict[str, Sequence[StoredImport]] = {}
        self._visible: dict[str, dict[str, int]] = {}
        self._declared: dict[tuple[str, str], list[Symbol]] = {}
        self._imports: dict[str, list[Import]] = {}
        self._implementation_files: dict[tuple[str, str], set[str]] = {}

    def namespaces(self, path: str) -> Sequence[str]:
        return self._repository.entry(path, "namespaces") or ()

    def own_imports(self, path: str) -> list[Import]:
        return [Import(*each) for each in self._repository.entry(path, "imports") or ()]

    def in_file(self, full: str, path: str) -> list[Symbol]:
        return [Symbol(path, *each) for each in self._search.find_in(path, full) or ()]

    def declared(self, full: str, viewer: str) -> list[Symbol]:
        """The symbols with a fully qualified name: in the viewer, in what it includes, and in the
        language's `candidate_files`."""
        if (full, viewer) not in self._declared:
            visible = self.visible(viewer)
            candidates = self._rules.candidate_files(full, viewer, self._repository)
            self._search.add(candidates)
            stored = self._search.find(full)
            seen = sorted(filter(visible.__contains__, stored), key=visible.__getitem__)
            found = [Symbol(path, *each) for path in seen for each in stored.pop(path)]
            for path in filter(stored.__contains__, candidates) if stored else ():
                symbols = (Symbol(path, *each) for each in stored.pop(path))
                found += [each for each in symbols if not _is_file_private(each)]
            self._declared[full, viewer] = found
        return self._declared[full, viewer]

    def visible(self, viewer: str) -> Mapping[str, int]:
        """A file and all that it includes, nearest first, each with its place in that order."""
        if viewer not in self._visible:
            found: dict[str, int] = {}
            pending = [viewer, *self._rules.implicit_includes(viewer, self._repository)]
            for path in pending:
                if path not in found:
                    found[path] = len(found)
                    pending += self.includes(path)
            self._visible[viewer] = found
        return self._visible[viewer]

    def imports(self, viewer: str) -> Sequence[Import]:
        """A file's own imports, then those that the files it sees share with it."""
        if viewer not in self._imports:
            visible, shared = self.visible(viewer), self._shared_imports
            sharing = sorted(shared.keys() & visible.keys() - {viewer}, key=visible.__getitem__)
            self._imports[viewer] = self.own_imports(viewer) + [
                Import(*each) for path in sharing for each in shared[path]
            ]
        return self._imports[viewer]

    def bodies(self, prototype: Symbol, caller: str) -> list[Symbol]:
        """The definitions of a prototype, in source files that include it."""
        key = (prototype.path, caller)
        if key not in self._implementation_files:
            paths = set(self._rules.implementation_files(*key, self._repository))
            self._search.add(paths)
            self._implementation_files[key] = paths
        # A body may leave out the namespaces that its file opens.
        words = prototype.full.split(".")
        names = (".".join(words[start:]) for start in range(len(words)))
        holders = {path for name in names for path in self._search.find(name)}
        return [
            body
            for path in sorted(holders & self._implementation_files[key])
            for body in self.bodies_in(prototype, path)
            if prototype.path == caller or prototype.path in self.visible(path)
        ]

    def bodies_in(self, prototype: Symbol, path: str) -> list[Symbol]:
        """The definitions in one file that fit a prototype."""
        # `using namespace a;` lets a file define `a::B::f` as `B::f`.
        opened = [f"{each.target}." for each in self.own_imports(path) if not each.alias]
        return [
            each
            for name in {prototype.full.removeprefix(each) for each in ("", *opened)}
            for each in self.in_file(name, path)
            if each.most == prototype.most and not {"prototype", "private"} & {*each.flags}
        ]

    def includes(self, path: str) -> Sequence[str]:
        if path not in self._included:
            interface = parts_of(self._search.skim(path))
            # An included file may be in a language that has another kind of interface.
            written, shared = interface["outline"] if "symbols" in interface else ((), ())
            if shared:
                self._shared_imports[path] = shared
            self._included[path] = written and self._repository.memo(
                ("included by", path), self._find_included, written, path
            )
        return self._included[path]

    def _find_included(self, written: Sequence[str], path: str) -> list[str]:
        find = self._rules.included_files
        return [target for each in written for target in find(each, path, self._repository) or ()]


def prefixes(namespace: str) -> list[str]:
    """A namespace and those around it, innermost first and the root last."""
    steps = namespace.split(".") if namespace else []
    return [join(*steps[:count]) for count in range(len(steps), -1, -1)]


def _is_file_private(symbol: Symbol) -> bool:
    return "private" in symbol.flags and "." not in symbol.name
