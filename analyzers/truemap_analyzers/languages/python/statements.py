"""Walks statements, recording what they define, bind and import."""

import re
from collections import Counter
from typing import ClassVar

from tree_sitter import Node

from truemap_analyzers.languages.python import grammar, terms
from truemap_analyzers.languages.python.annotations import returns_receiver
from truemap_analyzers.languages.python.definitions import describe, docstring, string_after
from truemap_analyzers.languages.python.expressions import ExpressionWalker, Handler
from truemap_analyzers.languages.python.fixture_syntax import FixtureReader
from truemap_analyzers.languages.python.scopes import (
    END,
    Binding,
    Expression,
    Scope,
    known,
    with_step,
)
from truemap_analyzers.languages.python.sys_path import SysPathReader
from truemap_graph.facts import Definition

_IMPLICIT_CLASS_METHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_KEEP_RESULTS = {
    "abstractmethod", "cache", "cached_property", "classmethod", "classproperty", "final",
    "lru_cache", "override", "property", "staticmethod",
}  # fmt: skip
"""Decorators that are known to hand on what a function returns."""
_MAKE_INIT = {"dataclass", "define", "frozen", "mutable", "attrs", "s"}
_QUOTED_NAME = re.compile(r"""["'](\w+)["']""")
_COMMENT = re.compile(r"#.*")


class StatementWalker(ExpressionWalker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.module = Scope("module", prefix="")
        self.classes: list[Scope] = []
        self.bases: dict[str, list[list[Expression | None]]] = {}
        """For each definition of a class, its bases."""
        self.definitions: list[Definition] = []
        self.stars: list[str] = []
        self.exports: list[str] | None = None
        """The names that `__all__` spells out."""
        self.exports_complete = True
        self.imported: list[tuple[int, str, bool]] = []
        """Of each name that the module takes from another: its place in `uses`, its name here, and
        whether it is spelled `a as a`, which marks a re-export."""
        self._local_classes = Counter[str]()
        mentions_tests = any(each in source for each in (b"def test", b"fixture", b"pytest"))
        self.fixtures = FixtureReader(self) if mentions_tests else None
        self.sys_path = SysPathReader() if b"sys.path." in source else None

    def _block(self, node: Node, scope: Scope) -> None:
        outer_end, scope.block_end = scope.block_end, node.end_byte
        self._children(node, scope)
        scope.block_end = outer_end

    def _expression_statement(self, node: Node, scope: Scope) -> None:
        child = node.child(0) if node.child_count == 1 else None
        if scope is self.module:
            if self.source.startswith(b"__all__", node.start_byte):
                self._exports(self.text(node))
            elif self.fixtures and self.source.startswith(b"pytest_plugins", node.start_byte):
                self.fixtures.read_plugins(node)
            elif self.sys_path and child:
                self.sys_path.read(child)
        if child is None:
            self._children(node, scope)
        elif (kind_id := child.kind_id) == grammar.ASSIGNMENT:
            self._assignment(child, scope, node)
        else:
            self.visit[kind_id](self, child, scope)

    def _exports(self, statement: str) -> None:
        statement = _COMMENT.sub("", statement)
        self.exports = [*(self.exports or ()), *_QUOTED_NAME.findall(statement)]
        rest = re.sub(r"^__all__(\.extend|\.append|[^=]*=)", "", _QUOTED_NAME.sub("", statement))
        if re.search(r"\w", rest):
            self.exports_complete = False

    def _decorated(self, node: Node, scope: Scope) -> None:
        if definition := node.child_by_field_name("definition"):
            visit = self._class if definition.type == "class_definition" else self._function
            visit(definition, scope, node)

    def _open(self, node: Node, whole: Node, scope: Scope, kind: str) -> tuple[str, list[str]]:
        """Define a class or a function, and make it the owner of what its header reads.

        Returns its name and the last word of each decorator.
        """
        name_node = node.child_by_field_id(grammar.NAME) or node
        name = self.text(name_node)
        if scope.defines:
            scope.owner = f"{scope.prefix}{name}"
            body = node.child_by_field_id(grammar.BODY)
            header = self.source[node.start_byte : body.start_byte if body else node.end_byte]
            doc = docstring(self.source, body)
            self.definitions.append(describe(scope.owner, kind, whole, name_node, header, doc))
        words = []
        for decorator in whole.named_children if whole is not node else ():
            if decorator.type == "decorator" and decorator.named_child_count:
                self.use(decorator.named_children[0], scope, "calls")
                dotted = self.text(decorator.named_children[0]).partition("(")[0]
                words.append(dotted.rpartition(".")[2])
        return name, words

    def _function(self, node: Node, scope: Scope, whole: Node | None = None) -> None:
        owner = scope.owner
        in_class = scope.kind == "class"
        name, words = self._open(node, whole or node, scope, "method" if in_class else "function")
        inner = Scope("function", scope)
        receiver = None
        if in_class:
            inner.method_of, inner.receiver = scope, ""
            if scope.prefix and "staticmethod" not in words:
                on_class = name in _IMPLICIT_CLASS_METHODS or "classmethod" in words
                receiver = known((terms.CLS if on_class else terms.SELF) + scope.prefix[:-1])
        self._type_parameters(node, inner)
        self.parameters(node.child_by_field_id(grammar.PARAMETERS), scope, inner, receiver)
        returns = node.child_by_field_id(grammar.RETURN_TYPE)
        result = self.annotation(returns, scope) if returns else None
        if receiver and returns and returns_receiver(self.source, node, scope.prefix or ""):
            result = known(terms.RECEIVER)
        if self.fixtures and scope.defines:
            self.fixtures.open_function(node, whole or node, words, scope, inner)
        if body := node.child_by_field_id(grammar.BODY):
            self.walk(body.named_children, inner)
        if self.fixtures and inner.is_fixture:
            self.fixtures.close_fixture(scope.owner, inner, result)
        scope.owner = owner

        kind = terms.FUNCTION
        is_async = self.source.startswith(b"async", node.start_byte)
        returned = inner.returned if not returns and _KEEP_RESULTS.issuperset(words) else []
        if is_async:
            returned = [with_step(each, terms.AWAITABLE) for each in returned]
        if words and any(word.endswith("contextmanager") for word in words):
            result = with_step(with_step(result, terms.ITERATE), terms.CONTEXT)
        elif result and is_async and returns:
            if not re.search("AsyncIter|AsyncGenerator", self.text(returns)):
                result = with_step(result, terms.AWAITABLE)
        elif words and any(word.lower().endswith("property") for word in words):
            kind = terms.PROPERTY
        if scope.prefix is None:
            # A fixture often gives a test a function that makes the real value.
            made = result or (returned[0] if len(returned) == 1 else None)
            kind, result = (
                terms.HIDDEN,
                with_step(made if scope.is_fixture else None, terms.CALLABLE),
            )
        if name not in scope.bindings or not {"setter", "deleter"}.intersection(words):
            # An overload is not replaced by the definition that follows it.
            declared = "overload" in words
            scope.bind(
                name, Binding(kind, node.end_byte, scope.block_end, result, declared, returned)
            )

    def _return(self, node: Node, scope: Scope) -> None:
        for child in node.named_children:
            scope.returned.append(self.value(child, scope))

    def _yield(self, node: Node, scope: Scope) -> None:
        scope.returned.append(None)
        values = [self.value(each, scope) for each in node.named_children]
        is_plain = len(values) == 1 and node.child_count == 2
        scope.yielded.append(values[0] if is_plain else None)

    def _class(self, node: Node, scope: Scope, whole: Node | None = None) -> None:
        owner = scope.owner
        name, words = self._open(node, whole or node, scope, "class")
        bases = []
        arguments = node.child_by_field_name("superclasses")
        for base in arguments.named_children if arguments else ():
            if base.type == "subscript":
                base, *parameters = base.named_children
                self.walk(parameters, scope)
            value = self.use(base, scope, "inherits" if scope.defines else "uses")
            if base.type not in ("keyword_argument", "dictionary_splat", "comment"):
                bases.append(value)
        if scope.prefix is None:
            self._local_classes[owner] += 1
            qualified = f"{owner}.{terms.LOCAL}{self._local_classes[owner]}>.{name}"
            binding = Binding(
                terms.HIDDEN, node.end_byte, scope.block_end, known(terms.DEFINED + qualified)
            )
        else:
            qualified = scope.prefix + name
            binding = Binding(terms.CLASS, node.end_byte, scope.block_end)
        inner = Scope("class", scope, f"{qualified}.")
        self.classes.append(inner)
        self.bases.setdefault(qualified, []).append(bases)
        if self.fixtures:
            self.fixtures.open_class(node, whole or node, inner)
        if body := node.child_by_field_name("body"):
            self.walk(body.named_children, inner)
        scope.owner = owner
        if not _MAKE_INIT.isdisjoint(words):
            inner.attributes["__init__"] = [Binding(terms.HIDDEN, 0, END)]
        scope.bind(name, binding)

    def _type_parameters(self, node: Node, inner: Scope) -> None:
        parameters = node.child_by_field_name("type_parameters")
        for each in parameters.named_children if parameters else ():
            name = self.text(each).partition(":")[0].strip("* ")
            inner.bind(name, Binding(terms.HIDDEN, 0, END))

    def _assignment(self, node: Node, scope: Scope, statement: Node) -> None:
        annotation = node.child_by_field_id(grammar.TYPE)
        bound = []
        right: Node | None = node
        while right and right.kind_id == grammar.ASSIGNMENT:
            if left := right.child_by_field_id(grammar.LEFT):
                bound.append((left, self.names_in(left, scope)))
            right = right.child_by_field_id(grammar.RIGHT)
        owner = scope.owner
        if scope.defines:
            names = [name for _, names in bound for name in names]
            self._define_variables(names, scope, statement)
        declared = self.annotation(annotation, scope) if annotation else None
        value = self.value(right, scope)
        scope.owner = owner
        if annotation and self.text(annotation).endswith(("Final", "ClassVar", "TypeAlias")):
            annotation = None
        kind = terms.HIDDEN if scope.prefix is None else terms.VARIABLE
        value = declared if annotation else value
        binding = Binding(kind, node.end_byte, scope.block_end, value, annotation is not None)
        for left, names in bound:
            if left.kind_id == grammar.IDENTIFIER:
                scope.bind(self.text(left), binding)
                continue
            for name in names:
                scope.bind(self.text(name), binding._replace(value=None))
            if scope.method_of:
                self._set_attributes(left, scope, binding)

    def _set_attributes(self, target: Node, scope: Scope, binding: Binding) -> None:
        if target.type == "attribute" and scope.method_of:
            subject, *_, name = target.named_children
            if self.text(subject) == scope.receiver:
                scope.method_of.attributes.setdefault(self.text(name), []).append(binding)
        elif target.type in ("pattern_list", "tuple_pattern", "list_pattern"):
            for each in target.named_children:
                self._set_attributes(each, scope, binding._replace(value=None))

    def _define_variables(
        self, names: list[Node], scope: Scope, statement: Node, kind: str = ""
    ) -> None:
        """The first name becomes the owner of what the statement reads."""
        header = self.source[statement.start_byte : statement.end_byte]
        doc = string_after(self.source, statement)
        for node in names:
            name = self.text(node)
            name_kind = kind or ("constant" if name.isupper() else "variable")
            qualified = f"{scope.prefix}{name}"
            self.definitions.append(describe(qualified, name_kind, statement, node, header, doc))
            if node is names[0]:
                scope.owner = qualified

    def _augmented_assignment(self, node: Node, scope: Scope) -> None:
        self.walk(node.named_children, scope)
        left = node.children[0]
        if scope.kind == "function" and left.type == "identifier":
            self.bind_hidden(left, scope, None, node.end_byte, scope.block_end)

    def _type_alias(self, node: Node, scope: Scope) -> None:
        name, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        while name and name.type in ("type", "generic_type"):
            name = name.named_child(0)
        # The grammar also takes `type(x).y = 1` for an alias.
        if not name or not right or name.type != "identifier":
            self.walk(node.named_children, scope)
            return
        owner, kind = scope.owner, terms.HIDDEN if scope.prefix is None else terms.VARIABLE
        if scope.defines:
            self._define_variables([name], scope, node, "type")
        value = with_step(self.annotation(right, scope), terms.CLASS_OF)
        scope.owner = owner
        scope.bind(self.text(name), Binding(kind, node.end_byte, scope.block_end, value))

    def _loop(self, node: Node, scope: Scope) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        body = node.child_by_field_name("body") or node
        scope.loops.append((right.end_byte if right else node.start_byte, body.end_byte))
        if left and right:
            item = with_step(self.value(right, scope), terms.ITERATE)
            self.bind_hidden(left, scope, item, body.start_byte, body.end_byte)
        self.walk([each for each in node.named_children if each not in (left, right)], scope)

    def _with_item(self, node: Node, scope: Scope) -> None:
        for child in node.named_children:
            while child.type == "parenthesized_expression" and child.named_child_count == 1:
                child = child.named_children[0]
            if child.type == "as_pattern":
                subject, *_, target = child.named_children
                value = with_step(self.value(subject, scope), terms.ENTER)
                self.bind_hidden(target, scope, value, child.end_byte, scope.block_end)
            else:
                self.value(child, scope)

    def _except_clause(self, node: Node, scope: Scope) -> None:
        for child in node.named_children:
            if child.type == "as_pattern":
                subject, *_, target = child.named_children
                value = with_step(self.value(subject, scope), terms.INSTANCE)
                self.bind_hidden(target, scope, value, child.end_byte, node.end_byte)
            else:
                self.value(child, scope)

    def _as_pattern(self, node: Node, scope: Scope) -> None:
        *subjects, target = node.named_children
        self.walk(subjects, scope)
        self.bind_hidden(target, scope, None, node.end_byte, node.end_byte)

    def _case_pattern(self, node: Node, scope: Scope) -> None:
        for index, child in enumerate(node.named_children):
            start, end = child.byte_range
            if child.type == "dotted_name":
                if child.named_child_count > 1 or (node.type == "class_pattern" and index == 0):
                    self.dotted_name(self.source[start:end], scope, start, child.start_point)
                else:
                    self.bind_hidden(child.children[0], scope, None, end, end)
            elif child.type != "identifier":
                self._case_pattern(child, scope)
            elif node.type != "keyword_pattern":
                self.bind_hidden(child, scope, None, end, end)

    def _global(self, node: Node, scope: Scope) -> None:
        if scope is not self.module:
            scope.outer.update({self.text(each): self.module for each in node.named_children})

    def _nonlocal(self, node: Node, scope: Scope) -> None:
        for name in map(self.text, node.named_children):
            functions = []
            outer = scope.parent
            while outer:
                functions += [outer] if outer.kind == "function" else []
                outer = outer.parent
            if owners := [each for each in functions if name in each.bindings] or functions:
                scope.outer[name] = owners[0]

    def _import(self, node: Node, scope: Scope) -> None:
        for each in node.children_by_field_name("name"):
            name, alias = (
                each.child_by_field_name("name") or each,
                each.child_by_field_name("alias"),
            )
            dotted = self._dotted(name)
            self._add_reference("imports", name, scope, terms.MODULE + dotted)
            bound = dotted if alias else dotted.partition(".")[0]
            self._bind_import(
                self.text(alias) if alias else bound, terms.MODULE + bound, node, scope
            )

    def _import_from(self, node: Node, scope: Scope) -> None:
        module = node.child_by_field_name("module_name")
        if module is None:
            return
        head = terms.MODULE + self._dotted(module)
        names = []
        for each in node.children_by_field_name("name"):
            name, alias = (
                each.child_by_field_name("name") or each,
                each.child_by_field_name("alias"),
            )
            names.append(self._dotted(name))
            local = self.text(alias or name)
            if scope is self.module:
                self.imported.append((len(self.uses), local, bool(alias) and local == names[-1]))
            self._add_reference("uses", name, scope, f"{head} {names[-1]}")
            self._bind_import(local, f"{head} {names[-1]}", node, scope)
        self._add_reference("imports", module, scope, " ".join([head, *names]))
        if any(each.type == "wildcard_import" for each in node.named_children):
            self.stars.append(head[1:])

    def _dotted(self, node: Node) -> str:
        return "".join(self.text(node).replace("\\", "").split())

    def _bind_import(self, name: str, target: str, statement: Node, scope: Scope) -> None:
        scope.plain = False
        scope.bind(name, Binding(terms.IMPORT, statement.end_byte, scope.block_end, known(target)))

    def _add_reference(self, kind: str, node: Node, scope: Scope, target: str) -> None:
        length = node.end_byte - node.start_byte
        self.uses.append((kind, scope.owner, node.start_point, length, known(target)))

    def _skip(self, node: Node, scope: Scope) -> None:
        return None

    handlers: ClassVar[dict[str, Handler]] = {
        **ExpressionWalker.handlers,
        "block": _block,
        "expression_statement": _expression_statement,
        "decorated_definition": _decorated,
        "function_definition": _function,
        "class_definition": _class,
        "return_statement": _return,
        "yield": _yield,
        "augmented_assignment": _augmented_assignment,
        "type_alias_statement": _type_alias,
        "for_statement": _loop,
        "while_statement": _loop,
        "with_item": _with_item,
        "except_clause": _except_clause,
        "as_pattern": _as_pattern,
        "case_pattern": _case_pattern,
        "global_statement": _global,
        "nonlocal_statement": _nonlocal,
        "import_statement": _import,
        "import_from_statement": _import_from,
        "future_import_statement": _skip,
    }
