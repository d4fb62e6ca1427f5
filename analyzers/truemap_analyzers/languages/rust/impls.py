"""Finds a Rust crate's `impl` blocks by the type that they are for, in whichever file they are."""

from typing import NamedTuple

from truemap_analyzers.language import Repository
from truemap_analyzers.languages.rust import modules
from truemap_analyzers.languages.rust.modules import Scope
from truemap_analyzers.languages.rust.names import Named, entry_of, locate, outside
from truemap_analyzers.languages.rust.terms import Term
from truemap_analyzers.resolving.name_search import NameSearch

ANY_TYPE = Named("param", Scope(""))
"""What `impl<T> Trait for T` is for."""

_MAX_ALIASES = 8


class Impl(NamedTuple):
    """An `impl` block, with the one member that it was found by."""

    scope: Scope
    type: Term
    trait: Named | None
    inherent: bool
    prefix: str
    source: Term
    """The trait's first type argument, which tells `From<A>` from `From<B>`."""
    member: tuple[str, Term]
    """Its kind and term."""


def impls_near(path: str, member: str, repository: Repository) -> dict[Named, list[Impl]]:
    """The blocks that have a member, by their type, in the crate that a file belongs to."""
    root = modules.crate_of(path, repository).root
    return repository.memo(("rust impls", root, member), _impls_with, member, root, repository)


def head_of(scope: Scope, term: Term, repository: Repository) -> Named | None:
    """The type or trait that a term is an instance of, through aliases."""
    for _ in range(_MAX_ALIASES):
        match term:
            case ("<>", inner, _) | ("bounds", (inner, *_)):
                term = inner
                continue
            case ("param", _, _):
                return ANY_TYPE
            case ("std", name, _):
                return outside(f"std::{name}")
        named = locate(scope, term, repository) if term else None
        if not named or named.kind != "alias":
            return named if named and named.kind != "hidden" else None
        scope, term = named.scope, entry_of(named, repository).term
    return None


def _impls_with(member: str, root: str, repository: Repository) -> dict[Named, list[Impl]]:
    files = modules.module_tree(root, repository).parents

    def search_crate() -> NameSearch:
        search = NameSearch(repository, "members")
        search.add(files)
        return search

    stored = repository.memo(("rust members", root), search_crate).find(member)
    found: dict[Named, list[Impl]] = {}
    for path in filter(stored.__contains__, files) if stored else ():
        for (module, own, trait, prefix, for_reference), kind, term in stored[path]:
            scope = Scope(path, module)
            key = head_of(scope, own, repository)
            # `impl<T: Trait> Trait for &T` only forwards, and a call finds `T`'s method first.
            if key and not (for_reference and key == ANY_TYPE):
                named, source = head_of(scope, trait, repository), _first_argument(trait)
                impl = Impl(scope, own, named, trait is None, prefix, source, (kind, term))
                found.setdefault(key, []).append(impl)
    return found


def _first_argument(generic: Term) -> Term:
    match generic:
        case ("<>", _, (first, *_)):
            return first
    return None
