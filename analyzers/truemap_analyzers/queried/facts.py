"""Turns a file into facts."""

import re

from truemap_analyzers.parsing.source import as_text
from truemap_analyzers.parsing.syntax import problems
from truemap_analyzers.queried import terms
from truemap_analyzers.queried.declarations import Declared, Outline
from truemap_analyzers.queried.definitions import comments_above, describe, file_doc, header
from truemap_analyzers.queried.interface import (
    ANY_NUMBER,
    Interface,
    StoredSymbol,
    Symbol,
    read_parameters,
)
from truemap_analyzers.queried.parsed import Parsed
from truemap_analyzers.queried.references import References
from truemap_analyzers.queried.rules import NEVER, LanguageRules
from truemap_analyzers.routes.reader import find_routing
from truemap_graph.facts import FileFacts

_MODIFIERS = re.compile(r"\b(?:override|partial|private)\b", re.IGNORECASE)
_FLAG_CAPTURES = ("prototype", "accessor", "private", "factory")


def analyze(rules: LanguageRules, source: bytes) -> FileFacts:
    parsed = rules.read(source)
    outline = Outline(rules, parsed)
    references = References(rules, parsed, outline)
    symbols: dict[str, list[StoredSymbol]] = {}
    written = {
        each: _symbol(rules, parsed, each, references)
        for each in outline.declared
        if each.kind != "test"
    }
    for symbol in written.values():
        symbols.setdefault(symbol.full, []).append(symbol[1:])
    if rules.code_generator and rules.code_generator in source:
        _add_generated(rules, parsed, written, symbols)
    extensions: dict[str, tuple[str, ...]] = {}
    for full in dict.fromkeys(each.full for each in written.values() if each.extends):
        word = full.rpartition(".")[2]
        extensions[word] = (*extensions.get(word, ()), full)
    interface: Interface = {
        "symbols": {name: tuple(dict.fromkeys(each)) for name, each in symbols.items()},
        "namespaces": tuple(dict.fromkeys(outline.namespaces)),
        "imports": tuple(each[:] for each in references.imports),
        "extensions": extensions,
        "outline": (tuple(references.files), tuple(e[:] for e in references.imports if e.shared)),
    }
    return FileFacts(
        file_doc(rules, parsed, outline.declared),
        tuple(describe(rules, parsed, each) for each in outline.declared),
        tuple(references.found),
        problems(parsed.errors),
        rules.finish_interface(interface, parsed),
        routing=find_routing(rules.scheme.partition("/")[0], parsed.source, parsed.root),
    )


def _add_generated(
    rules: LanguageRules,
    parsed: Parsed,
    written: dict[Declared, Symbol],
    symbols: dict[str, list[StoredSymbol]],
) -> None:
    """Nothing is generated in place of a method that is written."""
    methods = {(each.full, each.most) for each in written.values() if each.kind == "method"}
    for declared, symbol in written.items():
        around = header(parsed, declared.container) if declared.container else ""
        for each in rules.generated(symbol, header(parsed, declared), around):
            if (each.full, each.most) not in methods:
                symbols.setdefault(each.full, []).append(each[1:])


def _symbol(
    rules: LanguageRules, parsed: Parsed, declared: Declared, references: References
) -> Symbol:
    captures, expressions = declared.captures, references.expressions
    flags = {each.lower() for each in _MODIFIERS.findall(header(parsed, declared))}
    flags.update(each for each in _FLAG_CAPTURES if each in captures)
    if declared.static:
        flags.add("static")
    if declared.kind == "method" and declared.scope:
        around = declared.scope[-1].rpartition(".")[2].partition("<")[0]
        if declared.step == rules.constructor(around):
            flags.add("constructor")
    result: terms.Term = (
        ("self", False) if "case" in captures else expressions.declared_type(captures)
    )
    if result in (terms.UNKNOWN, terms.OUTSIDE) and rules.documented_type is not NEVER:
        comments = as_text(b"\n".join(comments_above(rules, parsed, declared)))
        if documented := rules.documented_type.search(comments):
            plain = result or rules.type_term(documented[1])
            result = rules.containers.term(documented[1], plain, rules.type_term)
    fewest, most, shape = 0, ANY_NUMBER, ""
    if "parameters" in captures and not rules.dynamic:
        fewest, most, shape = read_parameters(parsed.text(captures["parameters"]))
    return Symbol(
        "",
        terms.join(*declared.scope, declared.step),
        declared.name,
        declared.kind,
        declared.scope,
        tuple(sorted(flags)),
        result,
        fewest,
        most,
        shape,
        tuple(references.bases.get(declared, ())),
        expressions.extended(captures["extends"]) if "extends" in captures else (),
    )
