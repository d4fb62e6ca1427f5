"""Turns a Rust file into facts. `interface` describes the layout of what other files see."""

import re
from itertools import accumulate
from typing import cast

from truemap_analyzers.dataflow.flows import find_flows
from truemap_analyzers.dataflow.rust import RUST
from truemap_analyzers.languages.rust.conditions import excludes, is_inactive_cfg_attr
from truemap_analyzers.languages.rust.declarations import Item, items
from truemap_analyzers.languages.rust.definitions import definitions, inner_doc
from truemap_analyzers.languages.rust.expressions import ExpressionReader
from truemap_analyzers.languages.rust.grammar import RustFile
from truemap_analyzers.languages.rust.interface import (
    MADE_BY_MACRO,
    TRAIT_IMPL,
    Detail,
    Fields,
    ImplHeader,
    MemberTable,
    empty_table,
    interface_of,
)
from truemap_analyzers.languages.rust.paths import parts
from truemap_analyzers.languages.rust.terms import Namespace, Term
from truemap_analyzers.parsing.syntax import problems
from truemap_analyzers.routes.reader import find_routing
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import FileFacts

_PATH_ATTRIBUTE = re.compile(r'\bpath\s*=\s*"([^"]+)"')


def analyze(source: bytes) -> FileFacts:
    file = RustFile(source)
    found = items(file)
    reader = _ItemReader(file, found)
    try:
        # The first declaration of a name is kept, so those of the usual build go first.
        for item in sorted(found, key=reader.is_inactive):
            reader.add(item)
    except RecursionError:
        raise UnreadableError("nested too deeply") from None
    return FileFacts(
        inner_doc(file, file.root),
        definitions(file, found),
        tuple(sorted(reader.references, key=lambda each: (each.line, each.start))),
        problems(file.parsed.errors),
        interface_of(reader.scopes, reader.impls),
        find_flows(RUST, source, file.root, file.as_expression),
        find_routing("rust", source, file.root),
    )


class _ItemReader(ExpressionReader):
    def __init__(self, file: RustFile, found: list[Item]) -> None:
        super().__init__(file)
        self.scopes = {"": empty_table()}
        self.impls: list[tuple[ImplHeader, MemberTable]] = []
        self._parents = {id(item.parent) for item in found}
        self._inactive: set[int] = set()
        self._blocks: dict[int, tuple[dict[tuple[str, str], Term], MemberTable]] = {}
        """The type parameters and the members of each trait and `impl`, and of macros in them."""

    def is_inactive(self, item: Item) -> bool:
        """Whether the usual build leaves an item out. Asked of a parent before its children."""
        own = any(excludes(self.file, each) for each in item.attributes)
        if own or id(item.parent) in self._inactive:
            self._inactive.add(id(item))
        return id(item) in self._inactive

    def add(self, item: Item) -> None:
        node, kind = item.node, item.kind
        around, members = self._blocks.get(id(item.parent), ({}, None))
        self.owner, self.module, self.locals = item.name, item.module, dict(around)
        if kind == "macro call":
            self.owner = item.parent.name if item.parent else ""
            self.macro(node, arguments=id(item) not in self._parents)
            self.scopes[item.module]["open"] |= members is None
            if members is not None:
                self._blocks[id(item)] = around, members
                members.update({} if id(item) in self._parents else {MADE_BY_MACRO: ("", None)})
        elif kind == "use":
            for words, alias in self.imports(node):
                self._use(item, alias, words)
        elif kind == "extern crate":
            self._extern_crate(item)
        elif kind == "impl":
            self._impl(item)
        elif kind in ("function", "method"):
            self._declare(item, members, "values", "function", (), self.function(node))
        elif kind in ("constant", "variable"):
            self._declare(item, members, "values", "constant", (), self.constant(node))
        elif kind == "macro":
            self._declare(item, None, "macros", kind, (), self._has(item, "macro_export"))
        elif kind == "module":
            self._module(item)
        elif kind != "extern block":
            self._type(item, members)

    def _declare(
        self,
        item: Item,
        members: MemberTable | None,
        space: Namespace,
        kind: str,
        type_parameters: tuple[str, ...],
        detail: Detail,
    ) -> None:
        """Add an item to `members`, if it is in a trait or `impl`, or else to its module."""
        if name := item.name.rpartition(".")[2]:
            if members is not None:
                # Valid code has only functions, constants and aliases here, whose detail is a term.
                members.setdefault(name, (kind, cast(Term, detail)))
            elif name not in (table := self.scopes[item.module][space]):
                table[name] = (kind, _is_public(item), type_parameters, detail)
                self._mark_inactive(item, space, name)

    def _mark_inactive(self, item: Item, table: str, name: str) -> None:
        if id(item) in self._inactive:
            self.scopes[item.module]["dormant"][f"{table} {name}"] = True

    def _type(self, item: Item, members: MemberTable | None) -> None:
        node, kind = item.node, item.kind
        parameters, body = self.generics(node), node.child_by_field_name("body")
        bounds = node.child_by_field_name("bounds")
        detail: Detail
        if kind == "struct":
            detail = self.fields(body)
            if body is None or body.type == "ordered_field_declaration_list":
                self._declare(item, None, "values", kind, parameters, detail)
        elif kind == "enum":
            detail = variants = dict[str, Fields]()
            for variant in parts(body):
                if named := variant.child_by_field_name("name"):
                    variants[self.file.word(named)] = self.fields(
                        variant.child_by_field_name("body")
                    )
                    self.read(variant.child_by_field_name("value"))
        elif kind == "trait":
            own: Term = ("name", item.name.rpartition(".")[2], "types", ())
            self.locals["types", "Self"] = ("param", "Self", (own,))
            trait_members: MemberTable = {}
            detail = (self.types(bounds, "inherits"), trait_members)
            self._blocks[id(item)] = self.locals, trait_members
        elif node.type == "associated_type":
            kind, detail = "alias", ("param", "", self.types(bounds))
        else:
            kind, detail = "alias", self.type(node.child_by_field_name("type"))
        self._declare(item, members, "types", kind, parameters, detail)

    def _impl(self, item: Item) -> None:
        self.generics(item.node)
        written = item.node.child_by_field_name("type")
        own = self.locals["types", "Self"] = self.type(written)
        denied = any(child.type == "!" for child in item.node.children)
        trait = self.type(
            item.node.child_by_field_name("trait"), "uses" if denied else "implements"
        )
        members: MemberTable = {} if trait is None else {TRAIT_IMPL: ("", None)}
        self._blocks[id(item)] = self.locals, members
        if item.name and written and not denied:
            by_reference = written.type == "reference_type"
            self.impls.append(((item.module, own, trait, f"{item.name}.", by_reference), members))

    def _module(self, item: Item) -> None:
        name, inline = item.name.rpartition(".")[2], bool(item.node.child_by_field_name("body"))
        paths = self._module_paths(item)
        scope = self.scopes[item.module]
        if inline:
            # After an open brace, a module may lie in a trait or `impl`, which has no scope yet.
            for prefix in accumulate(f"{word}." for word in item.name.split(".")):
                self.scopes.setdefault(prefix, empty_table())
        elif item.name_node:
            self.add_reference("imports", item.name_node, ("mod", name, paths))
        scope["files"] += tuple((name, path, inline) for path in paths if path or not inline)
        self._declare(item, None, "types", "module", (), inline)
        if self._has(item, "macro_use"):
            scope["lent"] += (name,)

    def _module_paths(self, item: Item) -> tuple[str, ...]:
        """Each `#[path]` that a build may give, the usual one first. Empty stands for none."""
        usual: list[str] = []
        others: list[str] = []
        for each in item.attributes:
            if match := _PATH_ATTRIBUTE.search(self.file.word(each)):
                (others if is_inactive_cfg_attr(self.file, each) else usual).append(match[1])
        return (*(usual or [""]), *others)

    def _extern_crate(self, item: Item) -> None:
        if named := item.node.child_by_field_name("name"):
            name = self.file.word(named)
            alias = self.file.word(item.node.child_by_field_name("alias") or named)
            words = ("crate",) if name == "self" else ("extern", name)
            self.add_reference("imports", named, ("import", words, ""))
            self._use(item, alias, words)
            if self._has(item, "macro_use"):
                self.scopes[item.module]["lent"] += (alias,)

    def _use(self, item: Item, alias: str, words: tuple[str, ...]) -> None:
        uses = self.scopes[item.module]["uses"]
        if alias not in uses:
            self._mark_inactive(item, "uses", alias)
        uses[alias] = (*uses.get(alias, ()), (_is_public(item), words))

    def _has(self, item: Item, attribute: str) -> bool:
        return any(attribute in self.file.word(each) for each in item.attributes)


def _is_public(item: Item) -> bool:
    return item.node.children[0].type == "visibility_modifier"
