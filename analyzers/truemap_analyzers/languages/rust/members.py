"""Selects the field, method or associated item that a name means on a Rust type."""

from collections.abc import Callable, Iterator

from truemap_analyzers.language import Repository
from truemap_analyzers.languages.rust.impls import ANY_TYPE, Impl, head_of, impls_near
from truemap_analyzers.languages.rust.interface import MADE_BY_MACRO, TRAIT_IMPL
from truemap_analyzers.languages.rust.modules import Scope
from truemap_analyzers.languages.rust.names import Named, entry_of, traits_in_scope
from truemap_analyzers.languages.rust.standard_library import (
    CONVERSIONS,
    POINTERS,
    RESULTS,
    UNIVERSAL,
)
from truemap_analyzers.languages.rust.terms import Term
from truemap_analyzers.languages.rust.values import (
    OUTSIDE,
    UNKNOWN,
    Bindings,
    Value,
    link_to,
    standard,
    standard_method,
)

_MAX_DEREFS = 6
_DEREF_TARGETS = {"std::Vec": "slice", "std::String": "str", "std::PathBuf": "Path"}


class Members:
    def __init__(
        self, repository: Repository, evaluate: Callable[[Scope, Term, Bindings], Value]
    ) -> None:
        self._repository = repository
        self._evaluate = evaluate

    def field(self, base: Value, name: str) -> Value:
        for holder in self.derefs(base):
            if holder.foreign == "std::tuple":
                return holder.argument(int(name)) if name.isdecimal() else UNKNOWN
            struct = holder.named if holder.kind == "struct" else None
            if struct and name in entry_of(struct, self._repository).fields:
                return self.part(struct, holder, name)
        return UNKNOWN

    def part(self, shape: Named, whole: Value, name: str) -> Value:
        """A field of a struct or of one variant."""
        entry = entry_of(shape, self._repository)
        fields = entry.variants.get(shape.variant, {}) if shape.kind == "enum" else entry.fields
        same = whole.named and whole.named._replace(variant=shape.variant) == shape
        given = dict(zip(entry.type_parameters, whole.arguments if same else (), strict=False))
        return self._evaluate(shape.scope, fields.get(name), given).unlinked()

    def method(self, scope: Scope, receiver: Value, name: str) -> Value:
        holder = receiver
        for holder in self.derefs(receiver):
            if (holder.foreign, name) in RESULTS:
                return standard_method(name, holder)
            if found := self.associated(scope, holder, name):
                return found
            if name in UNIVERSAL:
                break
        for trait in holder.arguments if holder.form == "bounds" else ():
            if (trait.foreign, name) in RESULTS:
                return standard_method(name, trait)
        if not holder.foreign and (item := self.associated_type(holder, "Iterator", "Item")):
            return standard_method(name, standard("Iterator", item))
        return self.missing(holder, name)

    def missing(self, holder: Value, name: str) -> Value:
        """A member that no source declares: a standard method if it may be one, or else unknown."""
        traits = list(self._traits(holder)) if holder.form in ("named", "bounds") else []
        from_outside = holder.form == "bounds" and any(each.kind == "outside" for each in traits)
        if holder.form and (holder.foreign or name in UNIVERSAL or from_outside):
            return standard_method(name, holder)
        return UNKNOWN

    def associated(self, scope: Scope, base: Value, name: str) -> Value | None:
        """An inherent item wins over a trait's. Unknown if several definitions would fit."""
        if base.form not in ("named", "bounds"):
            return None
        own = self._fitting(base, scope, name)
        chosen = [pair for pair in own if pair[0].inherent] or own
        if found := [self._of_impl(each, given, name) for each, given in chosen]:
            return _agreed(found)
        impls = [each for each, _ in self._fitting(base, scope, TRAIT_IMPL)]
        for trait in self._traits(base, impls):
            if provided := self._of_trait(trait, base, name):
                unseen = any(e.trait == trait for e, _ in self._fitting(base, scope, MADE_BY_MACRO))
                return provided.unlinked() if unseen else provided
        return self._blanket(scope, base, name)

    def conversion(self, made: Value, name: str, argument: Value) -> Value | None:
        """`T::from(argument)` or `T::try_from(argument)`, unless `T` has its own function."""
        if not made.named or made.kind in ("module", "trait"):
            return None
        paths = [
            each.named.scope.path for each in (made, argument) if each.named and not each.foreign
        ]
        near = [impls_near(path, name, self._repository).get(made.named, ()) for path in paths]
        blocks = {id(e): e for each in near for e in each}.values()
        wanted = standard(CONVERSIONS[name]).named
        if any(each.trait != wanted for each in blocks):
            return None
        found = [
            self._of_impl(each, given, name)
            for each in blocks
            if (given := self._bind_parameters(each, made)) and self._accepts(each, argument)
        ]
        if found and all(each.link == found[0].link for each in found):
            return found[0]
        result = made.unlinked() if name == "from" else standard("Result", made.unlinked())
        return standard_method("clone", result)

    def _accepts(self, impl: Impl, argument: Value) -> bool:
        """Whether a `From` block may be the one for an argument. An unknown type fits any."""
        head = head_of(impl.scope, impl.source, self._repository)
        if not argument.named or head in (None, ANY_TYPE, argument.named):
            return True
        return head is not None and head.kind == "outside" and argument == OUTSIDE

    def associated_type(self, base: Value, trait: str, name: str) -> Value | None:
        """The associated type that one of the repository's types gives a standard trait."""
        if not base.named or base.foreign:
            return None
        impls = impls_near(base.named.scope.path, name, self._repository).get(base.named, ())
        found = [
            self._of_impl(each, given, name).unlinked()
            for each in impls
            if each.trait == standard(trait).named
            if (given := self._bind_parameters(each, base))
        ]
        # `Index<usize>` and `Index<Range>` may give different types.
        return (found[0] if found.count(found[0]) == len(found) else UNKNOWN) if found else None

    def deref_target(self, base: Value) -> Value | None:
        """What a value dereferences to."""
        if base.foreign.removeprefix("std::") in POINTERS:
            return base.argument(0)
        if base.foreign in _DEREF_TARGETS:
            return standard(_DEREF_TARGETS[base.foreign], *base.arguments[:1])
        return self.associated_type(base, "Deref", "Target")

    def derefs(self, base: Value) -> Iterator[Value]:
        step: Value | None = base
        for _ in range(_MAX_DEREFS):
            if step is None:
                return
            yield step
            step = self.deref_target(step)

    def _fitting(
        self, base: Value, scope: Scope, member: str
    ) -> list[tuple[Impl, dict[str, Value]]]:
        """Those of `_impls` that fit the type's arguments, with what their parameters stand for."""
        impls = self._impls(base, scope, member)
        return [(each, given) for each in impls if (given := self._bind_parameters(each, base))]

    def _impls(self, base: Value, scope: Scope, member: str) -> list[Impl]:
        """A type's blocks that have a member. Each is in the crate of its type or of its trait."""
        key = (base.argument(0) if base.form == "bounds" else base).named
        if key is None:
            return []
        repository = self._repository

        def near(named: Named) -> list[Impl]:
            return impls_near(named.scope.path, member, repository).get(key, [])

        def collect() -> list[Impl]:
            found = [] if key.kind == "outside" else near(key)
            if key.kind == "trait":
                return [each for each in found if each.inherent]
            for trait in traits_in_scope(scope, repository):
                found = found + [e for e in near(trait) if e.trait == trait and e not in found]
            return found

        return repository.memo(("rust blocks", key, scope, member), collect)

    def _traits(self, base: Value, impls: list[Impl] | None = None) -> Iterator[Named]:
        """The traits that a type is known to have, and the traits that those require."""
        if base.form == "bounds":
            found = [each.named for each in base.arguments if each.named]
        elif base.named and base.named.kind == "trait":
            found = [base.named]
        else:
            found = [each.trait for each in impls or () if each.trait]
        for trait in found:
            yield trait
            if trait.kind == "trait" and not impls:
                for term in entry_of(trait, self._repository).supertraits:
                    required = head_of(trait.scope, term, self._repository)
                    found += [required] if required and required not in found else []

    def _blanket(self, scope: Scope, base: Value, name: str) -> Value | None:
        """A member that `impl<T: Bound> Trait for T` gives a type."""
        for trait in traits_in_scope(scope, self._repository):
            if name not in entry_of(trait, self._repository).trait_members:
                continue
            has = set(self._traits(base, self._impls(base, scope, TRAIT_IMPL)))
            # A block that has the member comes before one that leaves it to the trait.
            for member in (name, TRAIT_IMPL):
                impls = impls_near(trait.scope.path, member, self._repository).get(ANY_TYPE, ())
                for impl in (each for each in impls if each.trait == trait):
                    match impl.type:
                        case ("param", parameter, bounds) if has >= self._heads(impl, bounds):
                            if member == name:
                                return self._of_impl(impl, {parameter: base.unlinked()}, name)
                            return self._of_trait(trait, base, name)
        return None

    def _heads(self, impl: Impl, terms: tuple[Term, ...]) -> set[Named | None]:
        return {head_of(impl.scope, each, self._repository) for each in terms}

    def _bind_parameters(self, impl: Impl, base: Value) -> Bindings:
        """What a block's parameters stand for, or None if it is for other type arguments."""
        given = {"Self": base.unlinked()}
        pending = [(impl.type, base)]
        while pending:
            term, value = pending.pop()
            match term:
                case ("param", name, _):
                    given[name] = value
                    continue
            if not term or not value.named:
                continue
            head = head_of(impl.scope, term, self._repository)
            if head and head != value.named and not head.kind == value.kind == "outside":
                return None
            match term:
                case ("<>" | "std", _, arguments):
                    pending += zip(arguments, value.arguments, strict=False)
        return given

    def _of_impl(self, impl: Impl, given: dict[str, Value], name: str) -> Value:
        kind, term = impl.member
        value = self._evaluate(impl.scope, term, given)
        return value._replace(link=(impl.scope.path, impl.prefix + name, kind))

    def _of_trait(self, trait: Named, base: Value, name: str) -> Value | None:
        if trait.kind != "trait" or name not in (
            members := entry_of(trait, self._repository).trait_members
        ):
            return None
        kind, term = members[name]
        # Through a bound, an associated type is known only by its own bounds.
        given = None if kind == "alias" and base.form == "bounds" else {"Self": base.unlinked()}
        path, owner, _ = link_to(trait)
        return self._evaluate(trait.scope, term, given)._replace(
            link=(path, f"{owner}.{name}", kind)
        )


def _agreed(found: list[Value]) -> Value:
    """The result on which several `impl` blocks agree. They may share a link but not a type."""
    if any(each.link != found[0].link for each in found):
        return UNKNOWN
    results = [each.signature.result if each.signature else each for each in found]
    return found[0] if results.count(results[0]) == len(found) else Value(link=found[0].link)
