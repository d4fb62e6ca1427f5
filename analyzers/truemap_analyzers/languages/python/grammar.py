"""Names the grammar's fields and kinds of node by number, which is much quicker than by name."""

from collections.abc import Mapping
from typing import TypeVar

from truemap_analyzers.parsing.syntax import load_grammar

T = TypeVar("T")

GRAMMAR = "tree_sitter_python:language"
_LANGUAGE = load_grammar(GRAMMAR)
_KIND_IDS = 1 << 16
"""An error node has the highest id of all."""

(
    ARGUMENTS, ATTRIBUTE, BODY, FUNCTION, LEFT, NAME, OBJECT, PARAMETERS, RETURN_TYPE, RIGHT, TYPE,
    VALUE,
) = (
    _LANGUAGE.field_id_for_name(field) or 0
    for field in (
        "arguments", "attribute", "body", "function", "left", "name", "object", "parameters",
        "return_type", "right", "type", "value",
    )
)  # fmt: skip
ARGUMENT_LIST, ASSIGNMENT, ATTRIBUTE_ACCESS, IDENTIFIER = (
    _LANGUAGE.id_for_node_kind(kind, True)
    for kind in ("argument_list", "assignment", "attribute", "identifier")
)


def by_kind_id(by_name: Mapping[str, T], default: T) -> list[T]:
    table = [default] * _KIND_IDS
    for kind in range(_LANGUAGE.node_kind_count):
        table[kind] = by_name.get(_LANGUAGE.node_kind_for_id(kind) or "", default)
    return table
