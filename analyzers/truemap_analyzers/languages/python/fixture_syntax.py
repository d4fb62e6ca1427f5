"""Reads which pytest fixtures a file defines, and which its tests and fixtures request.

`fixtures.py` matches the two across files.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from truemap_analyzers.languages.python import terms
from truemap_analyzers.languages.python.expressions import ExpressionWalker
from truemap_analyzers.languages.python.scopes import Expression, Scope, known, with_step

_WORD_IN_QUOTES = re.compile(r"""["']([\w.]+)["']""")
_REQUESTED_IN_BODY = re.compile(rb"""\.getfixturevalue\(\s*["'](\w+)["']""")
_PATCH = re.compile(r"(?:^|\.)patch(\.object)?$")


class DeclaredFixture(NamedTuple):
    name: str
    """What tests call it, which `name=` makes different from the function's name."""
    autouse: bool
    requests: list[str]
    values: list[Expression | None]
    """All that it may give to a test."""


class _Marks(NamedTuple):
    used: tuple[str, ...] = ()
    """The fixtures in `usefixtures`."""
    given: frozenset[str] = frozenset()
    """The parameters that `parametrize` fills, in place of a fixture."""


class FixtureReader:
    """Follows the walk of a file. Each request becomes a reference, and each parameter that a
    fixture fills is bound to that fixture's value."""

    def __init__(self, walker: ExpressionWalker) -> None:
        self._walker = walker
        self._has_marks = b"pytestmark" in walker.source
        self._requests_in_bodies = b".getfixturevalue(" in walker.source
        self._marks: dict[Scope, _Marks] = {}
        self._unittest_classes: set[Scope] = set()
        self.declared: dict[str, DeclaredFixture] = {}
        """By the function's qualified name."""
        self.plugins: list[str] = []
        """The modules in `pytest_plugins`."""

    def read_plugins(self, statement: Node) -> None:
        self.plugins += _WORD_IN_QUOTES.findall(re.sub("#.*", "", self._walker.text(statement)))

    def open_class(self, node: Node, whole: Node, inner: Scope) -> None:
        """A test class makes the requests that hold for all of its tests."""
        name, bases = node.child_by_field_name("name"), node.child_by_field_name("superclasses")
        if not name or not inner.parent or not inner.defines:
            return
        written_bases = self._walker.text(bases) if bases else ""
        if "TestCase" in written_bases:
            self._unittest_classes.add(inner)
        marks = self._with_marks(self._marks_of(inner.parent, whole), self._decorators(whole))
        marks = self._with_marks(marks, self._pytestmark(node.child_by_field_name("body")))
        self._marks[inner] = marks
        if "Test" in self._walker.text(name) or "Test" in written_bases:
            for each in (terms.AUTOUSE, *marks.used):
                self._request(each, name, inner)

    def open_function(
        self, node: Node, whole: Node, decorators: list[str], scope: Scope, inner: Scope
    ) -> None:
        """Call this once the parameters are bound. `decorators` has the last word of each."""
        name_node = node.child_by_field_name("name") or node
        name = self._walker.text(name_node)
        is_fixture = "fixture" in decorators or "yield_fixture" in decorators
        if not is_fixture and not name.startswith("test"):
            return
        if not decorators and scope in self._unittest_classes and not self._requests_in_bodies:
            return
        calls = list(self._decorators(whole)) if decorators else []
        around = self._marks_of(scope, whole)
        marks = _Marks() if is_fixture else self._with_marks(around, iter(calls))
        parameters = [
            parameter
            for parameter in self._parameters(node, inner)[self._count_mocks(calls) :]
            if self._walker.text(parameter) not in marks.given
            and (is_fixture or scope not in self._unittest_classes)
        ]
        requests = [(self._walker.text(each), each) for each in parameters]
        for written in _REQUESTED_IN_BODY.findall(self._walker.source, *node.byte_range):
            requests.append((written.decode(), name_node))
        if is_fixture:
            name = self._declare(name, calls, scope, [each for each, _ in requests])
            inner.is_fixture = True
        elif scope.kind == "module":
            requests += [(each, name_node) for each in (terms.AUTOUSE, *marks.used)]
        else:
            requests += [(each, name_node) for each in marks.used[len(around.used) :]]
        for requested, place in requests:
            # A fixture that requests its own name gets the one that it overrides.
            overridden = terms.OVERRIDDEN if is_fixture and requested == name else ""
            self._request(requested + overridden, place, scope)
            if place is not name_node and not (binding := inner.bindings[requested][0]).declared:
                value = known(f"{terms.FIXTURE}{scope.prefix}{requested}{overridden}")
                inner.bindings[requested][0] = binding._replace(value=value)

    def close_fixture(self, qualified: str, inner: Scope, annotated: Expression | None) -> None:
        """A fixture gives what it yields or returns. Its annotation says so best."""
        if annotated:
            values = [with_step(annotated, terms.ITERATE) if inner.yielded else annotated]
        else:
            values = inner.yielded or inner.returned
        self.declared[qualified].values.extend(values)

    def _declare(self, function: str, calls: list[Node], scope: Scope, requests: list[str]) -> str:
        options = {
            keyword: value
            for call in calls
            if self._callee(call).endswith("fixture")
            for keyword, value in self._arguments(call)[1].items()
        }
        name = next(iter(_WORD_IN_QUOTES.findall(options.get("name", ""))), function)
        fixture = DeclaredFixture(name, options.get("autouse") == "True", requests, [])
        self.declared[f"{scope.prefix}{function}"] = fixture
        return name

    def _request(self, name: str, place: Node, scope: Scope) -> None:
        term = known(f"{terms.REQUEST}{scope.prefix}{name}")
        length = place.end_byte - place.start_byte
        self._walker.uses.append(("uses", scope.owner, place.start_point, length, term))

    def _parameters(self, function: Node, inner: Scope) -> list[Node]:
        """The names that pytest fills: not `self`, nor those with a default or a star."""
        listed = function.child_by_field_name("parameters")
        names = (
            each.children[0] if each.type == "typed_parameter" else each
            for each in (listed.named_children if listed else ())
        )
        plain = (each for each in names if each.type == "identifier")
        return [each for each in plain if self._walker.text(each) != inner.receiver]

    def _count_mocks(self, calls: list[Node]) -> int:
        """`mock.patch` fills a leading parameter, unless it is given the replacement."""
        count = 0
        for call in calls:
            if patch := _PATCH.search(self._callee(call)):
                positional, keywords = self._arguments(call)
                count += "new" not in keywords and len(positional) <= (2 if patch[1] else 1)
        return count

    def _marks_of(self, scope: Scope, statement: Node) -> _Marks:
        """The marks on a class or module, given one of its statements."""
        if scope not in self._marks:
            module = statement
            while self._has_marks and module.parent:
                module = module.parent
            self._marks[scope] = self._with_marks(_Marks(), self._pytestmark(module))
        return self._marks[scope]

    def _with_marks(self, marks: _Marks, calls: Iterator[Node]) -> _Marks:
        used, given = marks
        for call in calls:
            mark = self._callee(call).rpartition(".")[2]
            if mark == "usefixtures":
                used += tuple(_WORD_IN_QUOTES.findall(" ".join(self._arguments(call)[0])))
            elif mark == "parametrize":
                positional, keywords = self._arguments(call)
                names = positional[0] if positional else keywords.get("argnames", "")
                if (indirect := keywords.get("indirect", "")) != "True":
                    given |= {*re.findall(r"\w+", names)} - {*re.findall(r"\w+", indirect)}
        return _Marks(used, given)

    def _pytestmark(self, body: Node | None) -> Iterator[Node]:
        for statement in body.named_children if body and self._has_marks else ():
            if self._walker.source.startswith(b"pytestmark", statement.start_byte):
                pending = [statement]
                for each in pending:
                    if each.type == "call":
                        yield each
                    else:
                        pending += each.named_children

    def _decorators(self, whole: Node) -> Iterator[Node]:
        """The decorators that are calls."""
        for each in whole.named_children if whole.type == "decorated_definition" else ():
            if each.type == "decorator":
                yield from (call for call in each.named_children[:1] if call.type == "call")

    def _callee(self, call: Node) -> str:
        return self._walker.text(call.children[0])

    def _arguments(self, call: Node) -> tuple[list[str], dict[str, str]]:
        """The text of a call's positional arguments, and of its keyword arguments."""
        text, positional, keywords = self._walker.text, [], {}
        for each in call.children[-1].named_children:
            if each.type == "keyword_argument":
                keywords[text(each.children[0])] = text(each.children[-1])
            elif not each.is_extra:
                positional.append(text(each))
        return positional, keywords
