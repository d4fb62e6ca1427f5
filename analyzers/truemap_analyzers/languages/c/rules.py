"""The `LanguageRules` of C and C++, which share their header files."""

import re
from collections.abc import Sequence
from posixpath import basename, normpath, splitext
from types import MappingProxyType

from tree_sitter import Node

from truemap_analyzers.fingerprints.hashing import Token
from truemap_analyzers.language import Repository
from truemap_analyzers.languages.c import lexing
from truemap_analyzers.languages.c.containers import CONTAINERS
from truemap_analyzers.languages.c.gaps import GAPS
from truemap_analyzers.languages.c.masking import MACRO, mask
from truemap_analyzers.languages.c.qt import without_qt_words
from truemap_analyzers.parsing.isolation import Fault
from truemap_analyzers.parsing.masking import confine_errors, mask_gaps
from truemap_analyzers.parsing.source import as_text
from truemap_analyzers.parsing.syntax import checked_depth, error_nodes, parse
from truemap_analyzers.queried import terms
from truemap_analyzers.queried.engine import Engine
from truemap_analyzers.queried.interface import Interface, Symbol
from truemap_analyzers.queried.modules import files_ending_with, files_in, files_named, nearest
from truemap_analyzers.queried.parsed import Captures, Parsed
from truemap_analyzers.queried.rules import NEVER, LanguageRules
from truemap_graph.facts import C_SOURCES
from truemap_graph.refs import folders_above, parent_folder

C_GRAMMAR = "tree_sitter_c:language"
CPP_GRAMMAR = "tree_sitter_cpp:language"

_TEST_MACRO = re.compile(r"(?:^|_)(?:TEST|SCENARIO)(?:_|$)")
_SMART_POINTER = re.compile(r"(?:const )?(?:std::)?(?:unique|shared)_ptr<([^,]+)>[ &]*")
_MACRO_SIGN = re.compile(MACRO.pattern + rb"|\w\s*\(.*\)")
_NAMESPACE_MACRO = re.compile(rb"#\s*define\s+(\w*NAMESPACE\w*)[\s\\]+namespace\s+(\w+)\s*\{")
_OPENED_BY_MACRO = re.compile(rb"^(\w*(?:BEGIN_NAMESPACE|NAMESPACE_BEGIN))$", re.MULTILINE)
_REST_OF_STATEMENT = re.compile(rb"[^;{}]{0,1000}[;{}]")
_MAX_MACRO_ERROR_LINES = 4


class CRules(LanguageRules):
    scheme = "c/2"
    hidden = NEVER
    constant = re.compile(r"\bconstexpr\b|\bconst\b[^*]*$")
    wrapper_nodes = frozenset({"template_declaration"})
    self_words = MappingProxyType({"this": "self"})
    inherits_overloads = False
    nested_namespaces = True
    open_types = True
    implied_imports = frozenset()
    forward_declarations = True
    containers = CONTAINERS
    call_operator = "operator()"
    indexer = "operator[]"
    global_kinds = frozenset({"type", "call", "value"})

    def __init__(self, grammar: str) -> None:
        self.grammar = grammar
        self.lexer = lexing.tokens

    def parse(self, source: bytes) -> Parsed:
        """Parse a file. A header is parsed as C unless it holds syntax that only C++ allows."""
        # Masking keeps every bracket in memory, so this cannot wait for the parse.
        checked_depth(source)
        is_first = self.is_first_scheme
        masked = mask(source if is_first else without_qt_words(source), is_first_scheme=is_first)
        grammar = CPP_GRAMMAR if masked.is_cpp else self.grammar

        def read_strictly(text: bytes) -> Parsed:
            root = parse(grammar, text)
            return Parsed(source, root, error_nodes(root), grammar)

        def forgiving(parsed: Parsed, written: bytes = source) -> Parsed:
            """Small errors beside macros lose no token, since fingerprints need no tree."""
            errors = [
                each
                for each in parsed.errors
                if not (masked.balanced and _is_macro_error(each, written))
                if is_first or not (masked.balanced and _is_in_wrapped_macro(each, written))
            ]
            return parsed._replace(errors=errors)

        parsed = read_strictly(masked.text)
        if is_first:
            return forgiving(parsed)
        if parsed.errors:
            text, parsed, _ = mask_gaps(masked.text, parsed, read_strictly, GAPS)
            parsed, errors = confine_errors(
                text,
                forgiving(parsed),
                lambda shown: forgiving(read_strictly(shown)),
                GAPS,
                read_piece=lambda piece: forgiving(read_strictly(piece), piece),
            )
            parsed = parsed._replace(errors=errors)
        # The grammar takes these for directives, and a compiler does not.
        root, misplaced = parsed.root, lexing.misplaced_directives(source)
        strays = (root.descendant_for_byte_range(at, at + 1) or root for at in misplaced)
        return parsed._replace(errors=[*parsed.errors, *strays])

    def attached(self, nodes: Sequence[Node], parsed: Parsed) -> Sequence[Node]:
        """The macros after a struct's body, which read as comments or as a variable `__packed`."""
        found, after = [], nodes[-1].next_sibling
        while after and nodes[-1].type.endswith("_specifier"):
            written = parsed.source[after.start_byte : after.end_byte]
            is_masked = after.type == "comment" and not written.startswith(b"/")
            if not is_masked and not (after.type == "identifier" and written.startswith(b"__")):
                break
            found.append(after)
            after = after.next_sibling
        return found

    def respell_tokens(self, tokens: list[Token]) -> list[Token]:
        return lexing.join_strings(tokens)

    def queries(self, parsed: Parsed, name: str) -> Sequence[tuple[str, str]]:
        folders = ("cpp", "c") if parsed.grammar == CPP_GRAMMAR else ("c",)
        return [(f"truemap_analyzers.languages.{each}", f"{name}.scm") for each in folders]

    def refine(self, captures: Captures, parsed: Parsed) -> Captures:
        if "declarator" in captures:
            return _declared(captures, parsed)
        enum = captures.get("definition.enum")
        if enum and enum.children[1].type in ("class", "struct"):
            del captures["transparent"]
        return captures

    def name(self, captures: Captures, parsed: Parsed) -> Sequence[str]:
        if invocation := captures.get("invocation"):
            start = captures["type"].start_byte
            call = lexing.respaced(parsed.source[start : invocation.end_byte])
            word, _, arguments = as_text(call).partition("(")
            parts = (" ".join(part.split()).strip('"') for part in arguments[:-1].split(","))
            return [f"{word}({', '.join(parts)})"]
        written = parsed.text(captures.get("qualified", captures["name"]))
        scope, word, symbol = re.sub(r"\s*([^\w\s])\s*", r"\1", written).partition("operator")
        if word and scope[-1:] in ("", ":") and not symbol[:1].isidentifier():
            own = word + " ".join(re.split(r"\s+", symbol.partition("()")[0] or "()"))
            return [*filter(None, terms.without_arguments(scope).split("::")), own]
        names = [each.strip() for each in terms.without_arguments(written).split("::")]
        if "members" in captures and written.endswith(">"):
            # A specialisation has members of its own.
            names[-1] += re.sub(r"[\s.]", "", written[written.index("<") :])
        return [each for each in names if each] or [written]

    def type_term(self, written: str) -> terms.Term:
        if pointer := _SMART_POINTER.fullmatch(written):
            return ("pointer", terms.of_type(pointer[1]))
        return terms.of_type(written.partition("{")[0])

    def finish_interface(self, interface: Interface, parsed: Parsed) -> Interface:
        """A macro that opens a namespace stands for it: the files that use the macro list their
        symbols under its name too, and the file that defines it makes the namespace an alias."""
        for name, entries in list(interface["symbols"].items()):
            if name.endswith(">") and "operator" not in name:
                template = name[: name.index("<", name.rfind(".") + 1)]
                mark = Symbol("", *entries[0])._replace(kind=terms.SPECIALISATION)[1:]
                interface["symbols"][template] = (*interface["symbols"].get(template, ()), mark)
        symbols = dict(interface["symbols"])
        for macro in dict.fromkeys(_OPENED_BY_MACRO.findall(parsed.source)):
            interface["symbols"].update({f"{as_text(macro)}.{k}": v for k, v in symbols.items()})
        for macro, namespace in dict.fromkeys(_NAMESPACE_MACRO.findall(parsed.source)):
            alias = (as_text(namespace), as_text(macro), "", True)
            files, shared = interface["outline"]
            interface["imports"] += (alias,)
            interface["outline"] = files, (*shared, alias)
        return interface

    def included_files(
        self, written: str, path: str, repository: Repository
    ) -> Sequence[str] | None:
        """Find an included header. Include paths are not known, so exactly one file must fit."""
        tail, is_quoted = written[1:-1], written.startswith('"')
        beside = normpath(parent_folder(path) + tail)
        if is_quoted and repository.exists(beside):
            return [beside]
        found = [each for each in files_ending_with(tail, repository) if each != path]
        usual = [each for each in found if _is_include_folder(each.removesuffix(tail), path)]
        found = nearest(usual or (found if is_quoted or "/" in tail else ()), path)
        return found if len(found) <= 1 else None

    def implementation_files(self, header: str, path: str, repository: Repository) -> Sequence[str]:
        folders = {parent_folder(header), parent_folder(path)}
        if "include/" in header:
            project = header.rpartition("include/")[0]
            folders |= {f"{project}src/", f"{project}lib/"}
        namesakes = files_named(splitext(basename(header))[0], C_SOURCES, repository)
        beside = (each for folder in folders for each in files_in(folder, C_SOURCES, repository))
        return [*namesakes, *beside]


C = Engine(CRules(C_GRAMMAR))


def _is_macro_error(error: Node | Fault, source: bytes) -> bool:
    """Whether an error is small and beside a macro or a call that could be one."""
    if error.end_point.row - error.start_point.row >= _MAX_MACRO_ERROR_LINES:
        return False
    start, end = source.rfind(b"\n", 0, error.start_byte) + 1, source.find(b"\n", error.end_byte)
    return bool(_MACRO_SIGN.search(source[start : end if end >= 0 else len(source)][:1000]))


def _is_in_wrapped_macro(error: Node | Fault, source: bytes) -> bool:
    """The same for a statement, however its lines are broken."""
    start = max(source.rfind(mark, 0, error.start_byte) for mark in b";{}") + 1
    rest = _REST_OF_STATEMENT.match(source, error.start_byte)
    if rest is None or rest.end() < error.end_byte:
        return False
    statement = source[start : rest.end()][-1000:]
    return bool(_MACRO_SIGN.search(b" ".join(statement.split())))


def _is_include_folder(folder: str, path: str) -> bool:
    return folder.endswith("include/") or folder in folders_above(path)


def _declared(captures: Captures, parsed: Parsed) -> Captures:
    """Go down a declarator to its name. What wraps the name most closely says what it is."""
    node, closest = captures["declarator"], None
    while node.type.endswith("declarator") and node.type != "structured_binding_declarator":
        if node.type == "init_declarator" and (value := node.child_by_field_name("value")):
            captures["body"] = captures["value"] = value
        elif node.type not in ("parenthesized_declarator", "attributed_declarator"):
            closest = node
        inner = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
        if inner is None:
            return {}
        node = inner
    captures["qualified"] = node
    while node.type in ("qualified_identifier", "template_function"):
        node = node.child_by_field_name("name") or node.children[-1]
    is_function = node.type == "operator_cast"
    if closest and closest.type == "array_declarator":
        captures["array"] = closest
    if closest and closest.type == "function_declarator":
        is_function = True
        captures["parameters"] = closest.child_by_field_name("parameters") or closest
        if closest.children[-1].type == "trailing_return_type":
            captures["type"] = closest.children[-1].children[-1]
    if "binding" in captures:
        return {**captures, "local": node}
    captures["name"] = node
    return _classified(captures, closest, is_function, parsed)


def _classified(
    captures: Captures, declarator: Node | None, is_function: bool, parsed: Parsed
) -> Captures:
    whole = captures.get("definition.function") or captures.get("definition.variable")
    if whole is None:
        return captures
    if whole.type == "function_definition" and not is_function:
        return {}
    if is_function and "definition.variable" in captures:
        captures["definition.function"] = captures["prototype"] = whole
        del captures["definition.variable"]
    named = captures["name"]
    before = parsed.source[whole.start_byte : named.start_byte]
    if declarator and len(before) == 2 and MACRO.match(before + parsed.text(named).encode()):
        if before[1:] != b" " and before[1:] != b"\n" and "type" in captures:
            captures["invocation"] = declarator
            if _TEST_MACRO.search(as_text(before) + parsed.text(named)):
                captures["definition.test"] = captures.pop("definition.function")
    elif b"static" in before.split() and whole.parent and "field" not in whole.parent.type:
        captures["private"] = whole
    return captures
