"""The `ReexportRules` of Rust: `pub use`, and what `use super::*` takes from a parent."""

from truemap_analyzers.language import Repository
from truemap_analyzers.languages.rust import names
from truemap_analyzers.languages.rust.modules import Scope
from truemap_analyzers.languages.rust.paths import STANDARD_CRATES
from truemap_analyzers.resolving.reexports import Exports, Place


class RustReexports:
    later_wildcards_win = False

    def locate(self, origin: str, importer: Place, repository: Repository) -> Place | bool:
        words = tuple(origin.split("::"))
        scope = Scope(importer.path, importer.inline_module)
        if words[0] in STANDARD_CRATES or not names.has_module(scope, repository):
            return words[0] in STANDARD_CRATES
        for length in range(len(words), 0, -1):
            named = names.locate(scope, ("import", words[:length], "types"), repository)
            if named and named.kind == "module":
                return Place(named.scope.path, words[length:], named.scope.module)
        # A first word that the module neither defines nor imports is another crate's name.
        own = self.exports(importer._replace(words=words), repository)
        return not own.is_defined and words[0] not in ("crate", "self", "super")

    def exports(self, place: Place, repository: Repository) -> Exports:
        scope = Scope(place.path, place.inline_module)
        if not names.has_module(scope, repository):
            return Exports()
        binding = names.binding_of(scope, place.words[0], repository)
        origins, wildcards = (
            [_spelled(words) for _, words in uses]
            for uses in (binding.uses, names.module_of(scope, repository).globs)
        )
        return Exports(bool(binding.declarations), origins, wildcards)

    def member(self, origin: str, word: str) -> str:
        return f"{origin}::{word}"


RUST = RustReexports()


def _spelled(words: tuple[str, ...]) -> str:
    """As the rules of meaning spell an import."""
    first, *rest = words[1:] if words[0] in ("", "extern") and words[1:] else words
    return "::".join(["std" if first in ("core", "alloc") else first, *rest])
