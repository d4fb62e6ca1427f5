"""Finds the declarations of a Go file and names them, the same for facts and for fingerprints."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

GRAMMAR = "tree_sitter_go:language"


class Declaration(NamedTuple):
    """One declared name. `var a, b int` is two declarations of one node."""

    name: str
    kind: str
    node: Node
    """A function, a method, an interface's method, or one spec of `const`, `var` or `type`."""
    name_node: Node
    outer: Node
    """The node with its keyword, unless it stands in a group."""
    comments: tuple[Node, ...]
    """All the comments between it and whatever comes before."""
    group_comments: tuple[Node, ...] = ()
    values: Node | None = None
    """For a constant, the spec whose type and values it has or repeats."""
    position: int = 0
    """For a constant, the value of `iota`."""


_KINDS = {"const_spec": "constant", "var_spec": "variable", "type_alias": "type"}
_TYPE_KINDS = {"struct_type": "struct", "interface_type": "interface"}
_GROUPS = ("const_declaration", "var_declaration", "type_declaration")
_DIRECTIVE = re.compile(
    rb"//(?:line|export|extern|sys|sysnb)\s|/\*line |// ?\+[a-z]"
    rb"|//(?!nolint|lint:|revive:|todo:|https?:)[a-z0-9]+:[a-z0-9]"
)


def declarations(root: Node, source: bytes) -> Iterator[Declaration]:
    """Every name declared outside function bodies, the blank one included."""
    for node, comments in _commented(root):
        if node.type in _GROUPS:
            yield from _specs(node, comments, source)
        elif node.type.endswith("_declaration") and (named := node.child_by_field_name("name")):
            receiver = receiver_type(node)
            name = (
                f"{word(receiver, source)}.{word(named, source)}"
                if receiver
                else word(named, source)
            )
            yield Declaration(
                name, "method" if receiver else "function", node, named, node, comments
            )


def receiver_type(method: Node) -> Node | None:
    """The `T` of `func (t *T[K]) m()`."""
    node = method.child_by_field_name("receiver")
    while node is not None and node.type != "type_identifier":
        inside = [child for child in node.named_children if child.type != "comment"]
        node = node.child_by_field_name("type") or (inside[0] if inside else None)
    return node


def is_directive(comment: Node, source: bytes) -> bool:
    """Whether the compiler or a code generator reads a comment."""
    return bool(_DIRECTIVE.match(source, comment.start_byte, comment.end_byte))


def word(node: Node, source: bytes) -> str:
    return source[node.start_byte : node.end_byte].decode("utf-8", "replace")


def code_in(node: Node) -> list[Node]:
    """A node's children, less comments."""
    return [child for child in node.children if child.type != "comment"]


def _specs(group: Node, above: tuple[Node, ...], source: bytes) -> Iterator[Declaration]:
    holder = group.children[-1] if group.children[-1].type == "var_spec_list" else group
    grouped = any(child.type == "(" for child in holder.children)
    values = None
    for position, (spec, comments) in enumerate(_commented(holder)):
        declared = spec.child_by_field_name("type")
        kind = _KINDS.get(spec.type) or _TYPE_KINDS.get(declared.type if declared else "", "type")
        if kind == "constant" and (values is None or spec.child_by_field_name("value")):
            values = spec
        placed = (spec, comments, above) if grouped else (group, above, ())
        for named in spec.children_by_field_name("name"):
            if named.is_named:
                name = word(named, source)
                yield Declaration(name, kind, spec, named, *placed, values, position)
                if kind == "interface" and declared:
                    yield from _interface_methods(name, declared, source)


def _interface_methods(name: str, interface: Node, source: bytes) -> Iterator[Declaration]:
    for node, comments in _commented(interface):
        if node.type == "method_elem":
            named = node.children[0]
            yield Declaration(
                f"{name}.{word(named, source)}", "method", node, named, node, comments
            )


def _commented(holder: Node) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each child with the comments above it, looking through what error recovery wrapped."""
    comments: list[Node] = []
    row = -1
    pending = holder.named_children[::-1]
    while pending:
        node = pending.pop()
        if node.is_error:
            pending += node.named_children[::-1]
        elif node.type != "comment":
            yield node, tuple(comments)
            comments, row = [], node.end_point.row
        elif node.start_point.row > row:
            comments.append(node)
