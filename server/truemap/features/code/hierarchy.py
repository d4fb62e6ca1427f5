"""Works out which methods override or implement which.

It reads types through `TypeSource`, so that the same rules serve the index and notes, which must
not depend on the index.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple, Protocol

from truemap_analyzers.registry import language_of
from truemap_analyzers.resolving import overriding
from truemap_analyzers.resolving.method_sets import satisfies, signatures_by_name
from truemap_graph.facts import Definition, MethodSetEntry
from truemap_graph.refs import Ref

_MOST_ANCESTORS = 100
_MOST_MIXING_TYPES = 200
"""How many subtypes are searched for one that combines a type with another base."""


class TypeSource(Protocol):
    """What is known of a repository's types."""

    def definitions(self, ref: Ref) -> Sequence[Definition]:
        """The definitions of exactly one name: several for overloads or `impl` blocks."""

    def bases(self, type_: Ref) -> Sequence[tuple[Ref, int]]:
        """The bases that a type names, in order, each with the line that names it."""

    def subtypes(self, type_: Ref) -> Sequence[Ref]:
        """The types that name a type as a base."""

    def other_parts(self, ref: Ref) -> Sequence[Ref]:
        """The same type or method in other files: a C++ prototype and its body, or the parts of a
        partial or reopened class."""

    def members_named(self, name: str) -> Sequence[Ref]:
        """The members of any type that have a name."""

    def method_set(self, type_: Ref) -> Sequence[MethodSetEntry]: ...

    def entries_named(self, name: str, required: bool) -> Sequence[tuple[str, MethodSetEntry]]:
        """The entries of method sets that have a name, each with the path of its type."""


class _Lookup(NamedTuple):
    """What a member's name means on one type."""

    found: list[Ref]
    """The member that is used: in C++, both its prototype and its body."""
    hidden: list[Ref]
    """The members of the type's ancestors that it overrides."""


class Hierarchy:
    """Answers for one state of a repository, and remembers them."""

    def __init__(self, source: TypeSource, most_subtypes: int = 5000) -> None:
        self.source = source
        self._most_subtypes = most_subtypes
        self.overridden = cache(self._overridden)
        """The methods that a method overrides or implements, nearest first."""
        self.overriding = cache(self._overriding)
        """The methods that a call to a method may run instead."""
        self.lineage = cache(self._lineage)
        """A type and its ancestors, in the order in which a member is looked up."""
        self.mixing_types = cache(self._mixing_types)
        """A type, and those of its subtypes that have more than one base."""
        self._descendants = cache(self._find_descendants)
        self._satisfies = cache(self._check_satisfies)

    def is_overridable(self, ref: Ref) -> bool:
        definitions = self.source.definitions(ref) if "." in ref.name else ()
        return any(overriding.can_be_overridden(_language(ref), each) for each in definitions)

    def declaring_type(self, method: Ref) -> Ref:
        """The type that a method is written in. For the body of a C++ method, its class."""
        if self.source.definitions(owner := _owner(method)):
            return owner
        owners = map(_owner, self.source.other_parts(method))
        return next((each for each in owners if self.source.definitions(each)), owner)

    def implicit_interfaces(self, type_: Ref) -> list[Ref]:
        """The Go interfaces that a type satisfies, wherever they are."""
        provided = (each.name for each in self.source.method_set(type_) if not each.required)
        entries = (found for name in provided for found in self.source.entries_named(name, True))
        interfaces = dict.fromkeys(Ref(path, entry.type) for path, entry in entries)
        return [each for each in interfaces if self._satisfies(type_, each)]

    def implicit_implementers(self, interface: Ref) -> list[Ref]:
        """The types that satisfy a Go interface or a Python protocol, named by them or not."""
        required = [each.name for each in self.source.method_set(interface) if each.required]
        having = (each for name in required[:1] for each in self._having(name, interface))
        types = dict.fromkeys(type_ for type_, _ in having)
        return [each for each in types if self._satisfies(each, interface)]

    def prototypes(self, body: Ref) -> list[Ref]:
        """What declares a C or C++ function whose body is too far away for callers to find."""
        return [each for each, _ in self.source.bases(body)] if self.is_c_function(body) else []

    def _overridden(self, method: Ref) -> list[Ref]:
        return [*self.prototypes(method), *self._declared_methods(method)]

    def _overriding(self, declared: Ref) -> list[Ref]:
        bodies = self.source.subtypes(declared) if self.is_c_function(declared) else ()
        return [*bodies, *(each for each in self._implementations(declared) if each not in bodies)]

    def is_c_function(self, ref: Ref) -> bool:
        return _language(ref) in ("c", "cpp", "cuda") and self._kind(ref) in ("function", "method")

    def _declared_methods(self, method: Ref) -> list[Ref]:
        if not self.is_overridable(method):
            return []
        language = _language(method)
        if language == "rust":
            return list(self._trait_methods(method))
        # What a Go type embeds does not call the outer type's methods.
        named = () if language == "go" else self._in_bases(method)
        implicit = self._in_implicit_interfaces(method) if language in ("go", "python") else ()
        return [each for each in dict.fromkeys((*named, *implicit)) if each != method]

    def _implementations(self, declared: Ref) -> list[Ref]:
        if not self.is_overridable(declared):
            return []
        name, owner, language = _leaf(declared), self.declaring_type(declared), _language(declared)
        member, found = Ref(owner.path, f"{owner.name}.{name}"), list[Ref]()
        for type_ in () if language == "go" else self._descendants(owner):
            if language == "rust":
                method = Ref(type_.path, f"{type_.name}.{name}")
                found += [method] if member in self._trait_methods(method) else []
            elif member in (lookup := self._look_up(type_, name)).hidden:
                found += lookup.found
        if any(each.required for each in self.source.method_set(owner)):
            having = self._having(name, owner)
            found += (each for type_, each in having if self._satisfies(type_, owner))
        return [each for each in dict.fromkeys(found) if each != declared and each.name]

    def _in_bases(self, method: Ref) -> Iterator[Ref]:
        """What a method hides in its own type, and in each subtype that inherits it."""
        for type_ in self.mixing_types(self.declaring_type(method)):
            if method in (lookup := self._look_up(type_, _leaf(method))).found:
                yield from lookup.hidden

    def _look_up(self, type_: Ref, name: str) -> _Lookup:
        members = [each for base in self.lineage(type_) for each in self._members(base, name)]
        found, language = self._parts(members[0]) if members else [], _language(type_)
        others = [each for each in members if each not in found]
        if language in ("c", "cpp", "cuda") and others:
            # C++ has no mixins, and a method is virtual only from the one that says so down.
            others = self._virtual(others) if _owner(found[0]) == type_ else []
        own = [definition for each in found for definition in self.source.definitions(each)]

        def is_overridden(other: Ref) -> bool:
            in_interface = self._kind(_owner(other)) == "interface"
            return overriding.overrides(language, own, self.source.definitions(other), in_interface)

        return _Lookup(found, list(filter(is_overridden, others)))

    def _virtual(self, methods: list[Ref]) -> list[Ref]:
        marked = {
            _owner(each)
            for each in methods
            if any(map(overriding.is_virtual, self.source.definitions(each)))
        }
        return [e for e in methods if not marked.isdisjoint(self.lineage(self.declaring_type(e)))]

    def _trait_methods(self, method: Ref) -> Iterator[Ref]:
        """A Rust method implements only the trait of the `impl` block that it is in."""
        owner, own = _owner(method), self.source.definitions(method)
        blocks = [
            block
            for block in self.source.definitions(owner)
            if block.kind == "impl" and any(block.line <= e.line <= block.end_line for e in own)
        ]
        for trait, line in self.source.bases(owner):
            declared = Ref(trait.path, f"{trait.name}.{_leaf(method)}")
            is_of_trait = any(
                block.line <= line <= block.end_line or f"{_leaf(trait)}<" in block.signature
                for block in blocks
            )
            if is_of_trait and self.source.definitions(declared):
                yield declared

    def _in_implicit_interfaces(self, method: Ref) -> Iterator[Ref]:
        name = _leaf(method)
        interfaces = [
            Ref(path, entry.type)
            for path, entry in self.source.entries_named(name, True)
            if (entry.method_path, entry.method) == (path, f"{entry.type}.{name}")
        ]
        if _language(method) == "go":
            having = self._having(name, method) if interfaces else ()
            types = [type_ for type_, each in having if each == method]
        else:
            types = [_owner(method)]
        for interface in interfaces:
            if any(self._satisfies(each, interface) for each in types):
                yield Ref(interface.path, f"{interface.name}.{name}")

    def _having(self, name: str, asker: Ref) -> Iterator[tuple[Ref, Ref]]:
        """Each type that may satisfy an interface in `asker`'s language with its method of some
        name, and that method. A Go type's method may be promoted from a type that it embeds."""
        for path, entry in self.source.entries_named(name, False):
            yield Ref(path, entry.type), Ref(entry.method_path, entry.method)
        members = () if _language(asker) == "go" else self.source.members_named(name)
        yield from ((_owner(each), each) for each in members if _language(each) != "go")

    def _check_satisfies(self, type_: Ref, interface: Ref) -> bool:
        if (language := _language(type_)) != _language(interface):
            return False
        own = self.source.method_set(type_)
        if any(each.required for each in own):
            return False
        if language == "go":
            return satisfies(signatures_by_name(own), self.source.method_set(interface))
        required = (e for base in self.lineage(interface) for e in self.source.method_set(base))
        return all(self._has_like(type_, Ref(e.method_path, e.method)) for e in required)

    def _has_like(self, class_: Ref, declared: Ref) -> bool:
        """Whether a Python class has, or inherits, a member that can stand for a protocol's."""
        members = (e for base in self.lineage(class_) for e in self._members(base, _leaf(declared)))
        return any(
            overriding.accepts_calls_of(own, wanted)
            for member in islice(members, 1)
            for own in self.source.definitions(member)
            for wanted in self.source.definitions(declared)
        )

    def _lineage(self, type_: Ref) -> list[Ref]:
        """Depth first, with a base that several share put last, much as Python orders them."""
        order: list[Ref] = []
        pending = [type_]
        while pending and len(order) < _MOST_ANCESTORS:
            order.append(each := pending.pop())
            pending += (base for base in reversed(self._bases(each)) if base != type_)
        return list(dict.fromkeys(reversed(order)))[::-1]

    def _bases(self, type_: Ref) -> list[Ref]:
        """Mixins, the last included first; then classes; then interfaces."""
        bases = [base for part in self._parts(type_) for base, _ in self.source.bases(part)]
        mixins = [each for each in reversed(bases) if self._kind(each) in overriding.MIXIN_KINDS]
        classes_first = sorted(bases, key=lambda each: self._kind(each) == "interface")
        return list(dict.fromkeys((*mixins, *classes_first)))

    def _find_descendants(self, type_: Ref) -> list[Ref]:
        found, seen = [type_], {type_}
        for each in found:
            if len(found) > self._most_subtypes:
                break
            below = (sub for part in self._parts(each) for sub in self.source.subtypes(part))
            found += (new := [sub for sub in dict.fromkeys(below) if sub not in seen])
            seen.update(new)
        return found[1 : self._most_subtypes + 1]

    def _mixing_types(self, type_: Ref) -> list[Ref]:
        below = islice(self._descendants(type_), _MOST_MIXING_TYPES)
        return [type_, *(each for each in below if len(self.source.bases(each)) > 1)]

    def _members(self, type_: Ref, name: str) -> list[Ref]:
        """A type's own member of some name, in every file that declares or defines it."""
        members = (Ref(part.path, f"{part.name}.{name}") for part in self._parts(type_))
        found = next((each for each in members if self.source.definitions(each)), None)
        return self._parts(found) if found else []

    def _parts(self, ref: Ref) -> list[Ref]:
        return [ref, *self.source.other_parts(ref)]

    def _kind(self, ref: Ref) -> str:
        return next((each.kind for each in self.source.definitions(ref)), "")


def _language(ref: Ref) -> str:
    language = language_of(ref.path)
    return language.name if language else ""


def _owner(member: Ref) -> Ref:
    return Ref(member.path, member.name.rpartition(".")[0])


def _leaf(ref: Ref) -> str:
    return ref.name.rpartition(".")[2]
