"""Works out what a name refers to and what string an expression holds, within one file.

Each set of node types below lists the names that all four grammars use for one thing.
"""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from truemap_analyzers.dataflow.rules import Binding, FlowRules, enclosing
from truemap_analyzers.parsing.source import as_text
from truemap_graph.facts import THIS_FILE

UNKNOWN = "\0"
"""Stands for a part of a text that is computed."""

MEMBERS = frozenset(
    {"attribute", "member_expression", "selector_expression", "field_expression"}
    | {"scoped_identifier"}
)
CALLS = frozenset({"call", "call_expression", "new_expression", "macro_invocation"})
SUBSCRIPTS = frozenset({"subscript", "subscript_expression", "index_expression"})
WRAPPERS = frozenset(
    {"parenthesized_expression", "await", "await_expression", "non_null_expression"}
    | {"as_expression", "satisfies_expression", "try_expression", "generic_function"}
    | {"reference_expression"}
)
STRINGS = frozenset(
    {"string", "template_string", "string_literal", "raw_string_literal"}
    | {"interpreted_string_literal"}
)
BINARIES = frozenset({"binary_operator", "binary_expression"})
NAMES = frozenset({"identifier", "shorthand_property_identifier"})

_PYTHON_SCOPES = frozenset({"function_definition", "lambda", "class_definition"})
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": "", **{each: each for each in "\\'\"`"}}
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+#\d.]*[a-z]|\{[^{}]*\}")
_IN_A_WORD = frozenset(each for each in range(128) if re.match(r"\w", chr(each)))
_BEFORE_A_CALL = (b"(", b"[", b"=", b"= ", b", ", b"+ ", b".")
_MOST_STEPS = 200


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def offsets(source: bytes, word: bytes) -> Iterator[int]:
    """The byte offset of each occurrence of a whole word."""
    at, size, last = source.find(word), len(word), len(source)
    while at >= 0:
        end = at + size
        is_continued = end < last and source[end] in _IN_A_WORD
        if not (is_continued or (at and source[at - 1] in _IN_A_WORD)):
            yield at
        at = source.find(word, end)


class Expressions:
    """One file's expressions. Names are looked up only when asked about."""

    def __init__(self, flow_rules: FlowRules, source: bytes, root: Node) -> None:
        self.flow_rules = flow_rules
        self.source = source
        self.root = root
        self._bindings: dict[str, list[Binding]] = {}
        self._steps = 0

    def reset_steps(self) -> None:
        """Reset the step limit, which stops cycles of names. Call it before each new lookup."""
        self._steps = 0

    def is_exhausted(self) -> bool:
        """Count one step, and say whether the limit has been passed."""
        self._steps += 1
        return self._steps > _MOST_STEPS

    def source_text(self, node: Node) -> str:
        return as_text(self.source[node.start_byte : node.end_byte])

    def last_name(self, node: Node) -> str:
        """`b` in `a.b`, `a.b()` and `b`."""
        while (node.type in CALLS or node.type in WRAPPERS) and (inner := parts(node)):
            node = inner[0]
        node = parts(node)[-1] if node.type in MEMBERS else node
        return "" if node.child_count else self.source_text(node)

    def qualified_name(self, node: Node) -> str:
        """The dotted name, with imports followed and `()` for a call. `?` stands for an unknown."""
        kind, inner = node.type, parts(node)
        if self.is_exhausted():
            return "?"
        if kind in MEMBERS:
            return (
                f"{self.qualified_name(inner[0])}.{self.source_text(inner[-1])}"
                if inner[1:]
                else "?"
            )
        if kind in CALLS:
            called = self.qualified_name(inner[0])
            if called in ("require", "import") and (name := self.argument(node, 0)):
                return self.text(name).removeprefix("node:")
            return f"{called}()"
        if kind in WRAPPERS and inner:
            return self.qualified_name(inner[-1 if kind == "reference_expression" else 0])
        if kind in ("meta_property", "import"):
            return self.source_text(node)
        if kind not in NAMES:
            return "?"
        bound = self._look_up(node)
        if bound is None:
            return self.source_text(node)
        if bound.value:
            return ".".join(filter(None, (self.qualified_name(bound.value), bound.member)))
        return bound.imported or "?"

    def value(self, node: Node) -> Node:
        """The expression that a name is given, if it is given only one."""
        while (node.type in NAMES or node.type in WRAPPERS) and self._steps <= _MOST_STEPS:
            self._steps += 1
            if node.type in WRAPPERS:
                node = parts(node)[-1 if node.type == "reference_expression" else 0]
            elif (bound := self._look_up(node)) and bound.value and not bound.member:
                node = bound.value
            else:
                break
        return node

    def text(self, node: Node) -> str:
        """The string or path that an expression makes, with `UNKNOWN` for what is computed."""
        node = self.value(node)
        if self.is_exhausted():
            return UNKNOWN
        if node.type in STRINGS:
            return "".join(map(self._string_part, node.named_children))
        if node.type == "concatenated_string":
            return "".join(map(self.text, parts(node)))
        if node.type in BINARIES:
            return self._binary_text(node)
        if node.type in CALLS or node.type in MEMBERS or node.type in NAMES:
            return self._call_text(node)
        return UNKNOWN

    def arguments(self, call: Node) -> list[Node]:
        listed = parts(call)[-1]
        if listed.type == "token_tree":
            # Only an argument that is one token can be read.
            tokens = [each for each in listed.children if not each.is_extra]
            ends = [at for at, each in enumerate(tokens[:-1]) if each.type == ","]
            spans = zip([0, *ends], [*ends, len(tokens) - 1], strict=True)
            return [tokens[a + 1] if b == a + 2 else listed for a, b in spans if b > a + 1]
        if listed.type in STRINGS:
            return [listed]
        return parts(listed) if listed.type in ("arguments", "argument_list") else []

    def argument(self, call: Node, position: int, keyword: str = "") -> Node | None:
        for at, each in enumerate(self.arguments(call)):
            if each.type == "keyword_argument":
                if self.source_text(each.children[0]) == keyword:
                    return each.children[-1]
            elif at == position:
                return each
        return None

    def _string_part(self, node: Node) -> str:
        if node.type in ("string_start", "string_end"):
            return ""
        if node.type in ("interpolation", "template_substitution"):
            inner = parts(node)
            return self.text(inner[0]) if len(inner) == 1 else UNKNOWN
        text = self.source_text(node)
        if "\\" in text and (node.type == "escape_sequence" or node.child_count):
            return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], UNKNOWN), text)
        return text

    def _binary_text(self, node: Node) -> str:
        left, operator, right = [each for each in node.children if not each.is_extra][:3]
        if operator.type == "+":
            return self.text(left) + self.text(right)
        if operator.type == "/":
            return _joined([self.text(left), self.text(right)])
        return _PLACEHOLDER.sub(UNKNOWN, self.text(left)) if operator.type == "%" else UNKNOWN

    def _call_text(self, node: Node) -> str:
        is_call = node.type in CALLS
        called = parts(node)[0] if is_call else node
        qualified_name = self.qualified_name(called)
        for pattern, makes in self.flow_rules.paths.items():
            if not re.fullmatch(pattern, qualified_name):
                continue
            if makes in ("file", "folder"):
                return THIS_FILE + "/.." * (makes == "folder")
            operands = self.arguments(node) if is_call else []
            if pattern.startswith(r".*\.") and called.type in MEMBERS:
                operands = [parts(called)[0], *operands]
            if makes == "url":
                given = [self.text(each) for each in operands]
                return _joined([THIS_FILE, "..", given[0]]) if THIS_FILE in given[1:] else UNKNOWN
            if makes not in ("join", "parent", "same", "format", "concat"):
                return makes
            if not operands:
                return UNKNOWN
            if makes in ("join", "concat"):
                texts = [self.text(each) for each in operands]
                return _joined(texts) if makes == "join" else "".join(texts)
            first = self.text(operands[0])
            if makes == "format":
                return _PLACEHOLDER.sub(UNKNOWN, first)
            return f"{first}/.." if makes == "parent" else first
        return UNKNOWN

    def _look_up(self, use: Node) -> Binding | None:
        """The binding in the innermost scope that has one. None for a global."""
        if not (nearest := self.nearest_bindings(use)):
            return None
        if len(imports := {each.imported for each in nearest if each.imported}) == 1:
            return Binding(None, imports.pop())
        everywhere = self._bindings[self.source_text(use)]
        is_constant = len(nearest) == 1 and all(each.scope for each in everywhere)
        return nearest[0] if is_constant else Binding(None)

    def nearest_bindings(self, use: Node) -> list[Binding]:
        """The bindings of a name in the innermost scope that has any, in source order."""
        name, at = self.source_text(use), use.start_byte
        if name not in self._bindings:
            self._bindings[name] = list(self._bindings_of(name.encode()))
        visible = [
            (scope.end_byte - scope.start_byte, each)
            for each in self._bindings[name]
            if (scope := each.scope) and scope.start_byte <= at < scope.end_byte
            # A method does not see the names of its class.
            if scope.type != "class_definition" or enclosing(use, _PYTHON_SCOPES) == scope
        ]
        least = min((size for size, _ in visible), default=0)
        return [each for size, each in visible if size == least]

    def _bindings_of(self, name: bytes) -> Iterator[Binding]:
        for at in offsets(self.source, name) if name else ():
            end = at + len(name)
            # A name before a dot binds nothing, except in `import a.b`.
            if self.source[end : end + 1] == b"." and self.source[at - 7 : at] != b"import ":
                continue
            # Nor does one that is called as an argument, an operand or a member.
            if self.source[end : end + 1] == b"(" and self.source.endswith(_BEFORE_A_CALL, 0, at):
                continue
            leaf = self.root.descendant_for_byte_range(at, end)
            if leaf and (binding := self.flow_rules.binding(leaf, self.source_text)):
                is_whole = leaf.end_byte - leaf.start_byte == len(name)
                if is_whole or binding.imported.rpartition("/")[2].encode() == name:
                    yield binding


def _joined(texts: list[str]) -> str:
    """Join the parts of a path.

    A later part that starts with `/` replaces the rest in some libraries and not in others.
    """
    return UNKNOWN if any(each[:1] == "/" for each in texts[1:]) else posixpath.join(*texts)
