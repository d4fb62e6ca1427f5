"""The layout of a Rust file's interface: all that resolving another file may know of it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypedDict, cast

from truemap_analyzers.languages.rust.terms import Namespace, Term, Words

NAMESPACES: tuple[Namespace, ...] = ("types", "values", "macros")
MADE_BY_MACRO = "*"
"""Listed among the members of a trait or `impl` in which a macro may declare more."""
TRAIT_IMPL = ""
"""Listed among the members of every `impl Trait for Type`, so that one search finds them all."""

Fields: TypeAlias = dict[str, Term]
MemberTable: TypeAlias = dict[str, tuple[str, Term]]
"""The kind and the term of each member of a trait or `impl`."""
TraitDetail: TypeAlias = tuple[tuple[Term, ...], MemberTable]
Detail: TypeAlias = Term | Fields | dict[str, Fields] | TraitDetail | bool
StoredEntry: TypeAlias = tuple[str, bool, tuple[str, ...], Detail]
"""An `Entry` as a plain tuple."""
ImplHeader: TypeAlias = tuple[str, Term, Term, str, bool]
"""An `impl` block's module, type and trait, the prefix of its members' names, and whether it is for
a reference."""
ImplMember: TypeAlias = tuple[ImplHeader, str, Term]
"""A member's block, kind and term."""
Uses: TypeAlias = tuple[tuple[bool, Words], ...]
"""The `use` declarations that bind one name: whether each is public, and its path."""
Declaration: TypeAlias = tuple[str, bool, bool]
"""The kind of an item, whether it is public, and whether it is an inline module."""
TraitSources: TypeAlias = tuple[tuple[str, ...], tuple[tuple[str, Uses], ...]]
"""The names of the traits that a module declares, and its imports, each after its alias."""


class Entry(NamedTuple):
    """What a module declares under one name."""

    kind: str
    public: bool
    type_parameters: tuple[str, ...]
    detail: Detail
    """Depends on the kind. Read it through the properties."""

    @property
    def term(self) -> Term:
        """The type of a function or constant, or what an alias stands for."""
        return cast(Term, self.detail)

    @property
    def fields(self) -> Fields:
        """Of a struct."""
        return cast(Fields, self.detail)

    @property
    def variants(self) -> dict[str, Fields]:
        """Of an enum."""
        return cast("dict[str, Fields]", self.detail)

    @property
    def supertraits(self) -> tuple[Term, ...]:
        supertraits, _ = cast(TraitDetail, self.detail)
        return supertraits

    @property
    def trait_members(self) -> MemberTable:
        _, members = cast(TraitDetail, self.detail)
        return members


class ModuleTable(TypedDict):
    """What a file, or an inline module in it, declares and imports, as the analyzer collects it."""

    types: dict[str, StoredEntry]
    values: dict[str, StoredEntry]
    macros: dict[str, StoredEntry]
    uses: dict[str, Uses]
    """By alias. Glob imports are under `*`."""
    dormant: dict[str, bool]
    """Holds `TABLE NAME` for what the usual build leaves out (see `conditions`)."""
    files: tuple[tuple[str, str, bool], ...]
    """Each `mod` that says where files are: its name, its `#[path]` and whether it is inline."""
    lent: tuple[str, ...]
    """The modules and crates that carry `#[macro_use]`."""
    open: bool
    """Whether a macro call may have declared more."""


class Binding(NamedTuple):
    """All that gives one name a meaning in a module."""

    declarations: dict[str, Declaration]
    """By namespace."""
    uses: Uses
    dormant: tuple[str, ...]
    """The namespaces, or `uses`, whose part the usual build leaves out."""


class Module(NamedTuple):
    """What a module has besides single names. The last two are as in `ModuleTable`."""

    globs: Uses
    lent: tuple[str, ...]
    open: bool


class Interface(TypedDict):
    """Split so that a resolver can ask for little. A module's key is the prefix of its names, such
    as `tests.`, and the file's own is empty. Named tuples are stored as plain ones."""

    outline: tuple[tuple[tuple[str, str, str, bool], ...], tuple[tuple[str, str], ...]]
    """What concerns the whole crate: the `ModuleTable.files` and the names of the exported macros,
    each after its module."""
    modules: dict[str, tuple[Any, ...]]
    """Each `Module`."""
    bindings: dict[str, tuple[Any, ...]]
    """Each `Binding`, by module and name: `tests.works`."""
    items: dict[str, StoredEntry]
    """By namespace, module and name: `values tests.works`."""
    trait_sources: dict[str, TraitSources]
    """What may bring a trait into each module's scope."""
    members: dict[str, tuple[ImplMember, ...]]
    """The members of all `impl` blocks, by name."""


def interface_of(
    tables: Mapping[str, ModuleTable], impls: Iterable[tuple[ImplHeader, MemberTable]]
) -> Interface:
    members: dict[str, list[ImplMember]] = {}
    for header, table in impls:
        for name, (kind, term) in table.items():
            members.setdefault(name, []).append((header, kind, term))
    files = [(module, *each) for module, table in tables.items() for each in table["files"]]
    exported = [
        (module, name)
        for module, table in tables.items()
        for name, (_, _, _, is_exported) in table["macros"].items()
        if is_exported
    ]
    return Interface(
        outline=(tuple(files), tuple(exported)),
        modules={
            module: (table["uses"].get("*", ()), table["lent"], table["open"])
            for module, table in tables.items()
        },
        bindings={
            module + name: _binding(table, name)
            for module, table in tables.items()
            for name in table["types"] | table["values"] | table["macros"] | table["uses"]
        },
        items={
            f"{space} {module}{name}": entry
            for module, table in tables.items()
            for space in ("types", "values")
            for name, entry in table[space].items()
        },
        trait_sources={module: _trait_sources(table) for module, table in tables.items()},
        members={name: tuple(each) for name, each in members.items()},
    )


def empty_table() -> ModuleTable:
    return ModuleTable(
        types={}, values={}, macros={}, uses={}, dormant={}, files=(), lent=(), open=False
    )


def _binding(table: ModuleTable, name: str) -> tuple[Any, ...]:
    declarations = {}
    for space in NAMESPACES:
        if entry := table[space].get(name):
            kind, public, _, detail = entry
            declarations[space] = kind, public, kind == "module" and bool(detail)
    dormant = tuple(each for each in (*NAMESPACES, "uses") if f"{each} {name}" in table["dormant"])
    return declarations, table["uses"].get(name, ()), dormant


def _trait_sources(table: ModuleTable) -> TraitSources:
    traits = (name for name, entry in table["types"].items() if entry[0] == "trait")
    return tuple(traits), tuple(table["uses"].items())
