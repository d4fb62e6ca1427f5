"""Turns Python source into facts."""

import re
from operator import itemgetter

from truemap_analyzers.dataflow.flows import find_flows
from truemap_analyzers.dataflow.python import PYTHON
from truemap_analyzers.dataflow.settings_fields import settings_flows
from truemap_analyzers.languages.python import terms
from truemap_analyzers.languages.python.definitions import docstring
from truemap_analyzers.languages.python.gaps import parse_python
from truemap_analyzers.languages.python.interface import interface_of
from truemap_analyzers.languages.python.nested_functions import with_nested_functions
from truemap_analyzers.languages.python.scopes import look_up
from truemap_analyzers.languages.python.statements import StatementWalker
from truemap_analyzers.parsing.syntax import problems
from truemap_analyzers.routes.reader import find_routing
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import Definition, FileFacts, Reference, as_references

_DEEPEST = 300
_LONG_INDENT = b" " * _DEEPEST
_INDENT = re.compile(rb"\n[ \t]+")


def analyze(source: bytes) -> FileFacts:
    # The grammar overruns a buffer at about 500 levels, where Python itself allows 100.
    spaced = source.expandtabs() if b"\t" in source else source
    if _LONG_INDENT in spaced and len({*_INDENT.findall(source)}) > _DEEPEST:
        raise UnreadableError("nested too deeply")
    root, unparsed = parse_python(source)
    errors = problems(unparsed)
    if errors:
        from truemap_analyzers.languages.python.repair import repaired

        source = repaired(source)
        root = parse_python(source).root
    walker = StatementWalker(source)
    binding_terms: dict[int, str] = {}
    try:
        walker.walk(root.named_children, walker.module)
        facts = FileFacts(
            doc=docstring(source, root),
            definitions=_definitions(walker),
            references=_references(walker, binding_terms),
            problems=errors,
            interface=interface_of(walker, binding_terms),
            flows=(*find_flows(PYTHON, source, root), *settings_flows(source, root)),
            routing=find_routing("python", source, root),
        )
    except RecursionError:
        raise UnreadableError("nested too deeply") from None
    # The walker is part of a cycle, and the garbage collector would go through all of these.
    walker.uses.clear()
    return with_nested_functions(facts, source, root)


def _definitions(walker: StatementWalker) -> tuple[Definition, ...]:
    listed = set(walker.exports or ())
    only_listed = walker.exports is not None and walker.exports_complete

    def is_public(name: str) -> bool:
        if not only_listed and "._" not in f".{name}":
            return True
        top, *members = name.split(".")
        exported = top in listed or not (only_listed or _is_private(top))
        return exported and not any(map(_is_private, members))

    return tuple(
        each if is_public(each.name) else each._replace(public=False) for each in walker.definitions
    )


def _is_private(name: str) -> bool:
    return name.startswith("_") and not (name.startswith("__") and name.endswith("__"))


def _references(walker: StatementWalker, binding_terms: dict[int, str]) -> tuple[Reference, ...]:
    """The references worth resolving: not builtins, locals or members of unknown values."""
    listed = set(walker.exports or ())
    for place, name, marked in walker.imported:
        if marked or name in listed:
            walker.uses[place] = ("exports", *walker.uses[place][1:])
    references = []
    for kind, owner, (row, column), length, (scope, head, position, steps) in walker.uses:
        if scope:
            head, is_local = look_up(scope, head, position, binding_terms)
            if not head or (is_local and not steps and (kind == "uses" or not _may_be_class(head))):
                continue
            if not steps and head[0] == terms.MODULE and " " not in head:
                continue
        if head[0] == terms.UNBOUND and (not walker.stars or head.startswith(terms.LITERAL)):
            continue
        references.append((kind, owner, row + 1, column, column + length, head + steps))
    references.sort(key=itemgetter(2, 3))
    return as_references(references)


def _may_be_class(term: str) -> bool:
    """Whether a local may hold a class: `cls`, a fixture, or one that was made in a function."""
    return (term[0] in (terms.CLS, terms.FIXTURE) or terms.LOCAL in term) and " " not in term
