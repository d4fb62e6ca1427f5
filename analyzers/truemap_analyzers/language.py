"""The interface that a language implements, and the `Repository` that its resolver queries."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from truemap_graph.facts import Definition, FileFacts, MethodSetEntry, Resolution
from truemap_graph.fingerprint import Fingerprint

if TYPE_CHECKING:
    from truemap_analyzers.meaning.engine import FileMeanings
    from truemap_analyzers.resolving.reexports import ReexportRules

T = TypeVar("T")

OUTLINE = "outline"
"""The part of an interface that `Repository.skim` gives whole."""

_entry_point = cache(resolve_name)


class Language(NamedTuple):
    """A language's entry points, named as `module:function` so that none loads until needed.

    Each takes normalised source (see `source.normalise`) and raises only `UnreadableError`.
    """

    name: str
    suffixes: tuple[str, ...]
    analyzer: str
    fingerprinter: str
    resolver: str = ""
    meaning_rules: str = ""
    first_fingerprinter: str = ""
    """That of the scheme `NAME/1`, where a later scheme has replaced it."""
    reexports: str = ""
    """Its `ReexportRules`, if one module can pass on what it imports."""
    method_set_reader: str = ""
    """Lists a file's method sets, if a type can satisfy an interface without naming it."""

    def with_first_scheme(self) -> "Language":
        """This language with the fingerprints of its `/1` scheme, which old receipts hold."""
        if not self.first_fingerprinter:
            return self
        return self._replace(name=f"{self.name}/1", fingerprinter=self.first_fingerprinter)

    def analyze(self, source: bytes) -> FileFacts:
        facts: FileFacts = _entry_point(self.analyzer)(source)
        return facts

    def anchors(self, source: bytes) -> "Anchors":
        anchors: Anchors = _entry_point(self.fingerprinter)(source)
        return anchors

    def meanings(self, source: bytes, definitions: Sequence[Definition]) -> "FileMeanings | None":
        """The meanings of a file's definitions. None for prose and data files."""
        if not self.meaning_rules:
            return None
        from truemap_analyzers.meaning.engine import FileMeanings

        return FileMeanings(_entry_point(self.meaning_rules), source, definitions, self.anchors)

    def calls_with_unused_result(self, source: bytes) -> list[tuple[int, str]]:
        """The line and the callee's last name for each call that is a statement by itself."""
        if not self.meaning_rules:
            return []
        from truemap_analyzers.meaning.unused_results import calls_with_unused_result

        return list(calls_with_unused_result(_entry_point(self.meaning_rules).parse(source)))

    def reexport_rules(self) -> "ReexportRules | None":
        return _entry_point(self.reexports) if self.reexports else None

    def resolve(self, path: str, facts: FileFacts, repository: "Repository") -> Resolution:
        """Resolve `facts.references`, which may be any subset of the file's references."""
        if not self.resolver or not facts.references:
            return Resolution()
        resolution: Resolution = _entry_point(self.resolver)(path, facts, repository)
        return resolution

    def method_sets(
        self, path: str, facts: FileFacts, repository: "Repository"
    ) -> list[MethodSetEntry]:
        if not self.method_set_reader:
            return []
        try:
            return list(_entry_point(self.method_set_reader)(path, facts, repository))
        except RecursionError:
            return []


class Anchors(Protocol):
    """The things in one file that a note can be tied to, fingerprinted on demand."""

    @property
    def damaged(self) -> bool:
        """Whether the file has a syntax error anywhere, so that a missing name proves nothing."""

    def names(self) -> Sequence[str]:
        """Every name, spelled as in `Definition.name`."""

    def lines(self, name: str) -> Sequence[tuple[int, int]]:
        """The first and last line of each definition of a name."""

    def fingerprint(self, name: str) -> Fingerprint | None:
        """One fingerprint over all definitions of a name. The empty name is the whole file."""


class Repository(Protocol):
    """A resolver's only access to other files.

    The index records each call, and resolves a file again when an answer changes. So a resolver
    keeps no state of its own between calls: it caches through `memo`.

    Paths are relative to the root and use `/`. A folder ends with `/`, and the root is the empty
    string.
    """

    def exists(self, path: str) -> bool: ...

    def children(self, folder: str) -> Sequence[str]:
        """The paths of the files and folders directly inside a folder, sorted."""

    def named(self, basename: str) -> Sequence[str]:
        """The paths of all files called `go.mod`, or all folders called `django/`, sorted."""

    def text(self, path: str) -> str | None:
        """A manifest's text, or None if it is missing, sealed or unreadable."""

    def interface(self, path: str) -> Any:
        """A file's `FileFacts.interface`, or None if it is missing, sealed or unreadable."""

    def entry(self, path: str, part: str, name: str | None = None) -> Any:
        """One part of an interface, or one name's item in a part that is a table, or None. A
        resolver that asks for no more than this is not run again when the rest changes."""
        found = parts_of(self.interface(path)).get(part)
        return found if name is None or found is None else found.get(name)

    def entries(
        self, folder: str, suffix: str, part: str, name: str | None = None
    ) -> Mapping[str, Any]:
        """The `entry` of each file that has it, among those with a suffix directly in a folder."""

        def by_path() -> dict[str, Any]:
            paths = (path for path in self.children(folder) if path.endswith(suffix))
            return {path: found for path in paths if (found := self.entry(path, part))}

        def by_name() -> dict[str, dict[str, Any]]:
            inverted: dict[str, dict[str, Any]] = {}
            for path, table in by_path().items():
                for each, item in table.items():
                    inverted.setdefault(each, {})[path] = item
            return inverted

        if name is None:
            return self.memo(("entries", folder, suffix, part), by_path)
        return self.memo(("entries by name", folder, suffix, part), by_name).get(name, {})

    def skim(self, path: str) -> Any:
        """The `interface`, of which the caller reads only the `OUTLINE` and the names that it
        passes to `seek`. It is run again when a sought name changes in a skimmed file.
        `resolving.name_search` pairs the two calls."""
        return self.interface(path)

    def seek(self, part: str, name: str) -> None:
        """Say that a name is looked up in that part of the skimmed interfaces."""
        return

    def report_unreadable(self, path: str, reason: str) -> None:
        """Say that an import may resolve wrongly because of a file, such as a broken tsconfig.json.
        Import rules listen to this, so that they do not pass on what they could not see."""
        return

    def memo(self, key: Hashable, compute: Callable[..., T], *arguments: Any) -> T:
        """Compute once for each state of the repository. The result must depend on `key` alone,
        never on which file was resolved first. `compute` is called with the `arguments`."""


def parts_of(interface: Any) -> dict[str, Any]:
    return interface if isinstance(interface, dict) else {}
