"""Finds what a piece of code relies on directly, from its own file and those it imports."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from truemap.features.notes.file_outline import outline_of
from truemap.workspace.files.file_set import FileSet
from truemap_analyzers.languages.javascript import COMPONENT_SUFFIXES
from truemap_graph.documents.notes import DependencyWatch
from truemap_graph.facts import CONSTRUCTORS, NESTED_FUNCTION, SUBTEST, Link, Reference
from truemap_graph.meaning import Meaning
from truemap_graph.notes.present_code import Use
from truemap_graph.refs import Ref, parent_folder

TYPE_KINDS = ("class", "struct", "interface", "trait", "enum", "type", "record", "object", "union")
CALLABLE_KINDS = ("function", "method", "constructor", NESTED_FUNCTION)
_BASE_EDGES = ("inherits", "implements")
_MOST_ANCESTORS = 12
# What stands before `c` in `a.b.c` or `a::b::c`, read backwards.
_REVERSED_QUALIFIER = re.compile(rb"(?:\s*(?:\.\??|::|\\)\s*([\w$]+))+")
_MEMBER_OF_ANOTHER_OBJECT = re.compile(rb"(?<!\bself)(?<!\bthis)(?:\.|->)(\w+)")


def uses_of(files: FileSet, ref: Ref, watch: DependencyWatch) -> list[Use]:
    """What some code uses directly. `watch` selects the part to look at: all of the code, a type's
    shape, or the lines that set a field."""

    def gather() -> list[Use]:
        if ref.is_folder or ref.is_resource or watch in ("name", "absent", "heading"):
            return []
        parts = {"code": _of_code, "shape": _of_shape, "field": _of_field, "setup": _of_setup}
        uses = parts[watch](files, ref)
        outside = (each for each in uses if each.ref != str(ref) or each.watch != watch)
        return list(dict.fromkeys(outside))

    return files.memo(("uses", ref, watch), gather)


def kind_of(files: FileSet, ref: Ref) -> str:
    """The kind of the definition at a ref, such as `class`. Empty if there is none."""

    def by_name() -> dict[str, str]:
        definitions = files.facts(ref.path).definitions
        # A Rust `impl` block has its type's name, and a C++ constructor its class's.
        ranked = sorted(definitions, key=lambda e: (e.kind in TYPE_KINDS, e.kind != "impl"))
        return {each.name: each.kind for each in ranked}

    return files.memo(("kinds", ref.path), by_name).get(ref.name, "")


def bases_of(files: FileSet, type_: Ref) -> list[Ref]:
    """The types in the repository that a type extends, implements or embeds."""
    return [Ref(link.path, link.name) for link in _base_links(files, type_)]


def ancestors_of(files: FileSet, type_: Ref) -> list[Ref]:
    """A type's bases and their bases, nearest first."""
    found = [type_]
    for each in islice(found, _MOST_ANCESTORS):
        found += (base for base in bases_of(files, each) if base not in found)
    return found[1:]


def owner_of(files: FileSet, member: Ref) -> Ref | None:
    """The type that a method belongs to, which Go, Rust and C++ may define in another file."""
    name = member.name.rpartition(".")[0]
    if not name or kind_of(files, here := Ref(member.path, name)) in TYPE_KINDS:
        return here if name else None
    if kind_of(files, here) not in ("", "impl"):
        return None

    def elsewhere() -> Ref | None:
        references = files.facts(member.path).references
        imports = [each for each in references if each.kind == "imports" or each.owner == name]
        linked = [link.path for link in files.resolve(member.path, imports).links]
        suffix = member.path[member.path.rfind(".") :]
        siblings = [p for p in files.children(parent_folder(member.path)) if p.endswith(suffix)]
        mentions = (path for path in (*linked, *siblings) if name in (files.text(path) or ""))
        places = (Ref(path, name) for path in mentions)
        return next((each for each in places if kind_of(files, each) in TYPE_KINDS), None)

    return files.memo(("owner", here), elsewhere)


def _of_code(files: FileSet, ref: Ref) -> Iterator[Use]:
    meaning = files.meaning(ref)
    references = outline_of(files, ref.path).references_in(ref.name)
    if meaning:
        references = [*references, *_references_around(files, ref, meaning)]
    types = []
    for link in _links(files, ref.path, references):
        target, spelling = Ref(link.path, link.name), _spelling(files, ref.path, link, meaning)
        is_own = ref.contains(Ref(ref.path, link.reference.owner))
        if ref.contains(target):
            continue
        if link.reference.kind in _BASE_EDGES:
            # A method is not changed by a new field in its class's base, but by another base.
            watch: DependencyWatch = "shape" if is_own else "name"
            inherited = is_own and bool(ref.name) and link.reference.kind == "inherits"
            yield Use(str(target), watch, spelling, link.reference.line, essential=inherited)
        else:
            yield from _linked(files, link, spelling)
            types += [target] if kind_of(files, target) in TYPE_KINDS else []
    yield from _fields_read(files, ref, types)
    if meaning:
        yield from _own_fields(files, ref, meaning)


def _references_around(files: FileSet, ref: Ref, meaning: Meaning) -> Iterator[Reference]:
    """The references in the statements around a definition that affect it. If a function calls
    `registry.Set(...)`, a note on `registry` watches that statement, but not the body of `Set`."""
    lines = {number for each in meaning.surroundings for number in _numbers(each.lines)}
    receiver = f"{ref.name}.".encode()
    for each in outline_of(files, ref.path).references_on(lines):
        owner = Ref(ref.path, each.owner)
        is_own_method = _lines(files, ref.path)[each.line - 1][: each.start].endswith(receiver)
        is_by_user = is_own_method and kind_of(files, owner) in CALLABLE_KINDS
        if not is_by_user and not ref.contains(owner):
            yield each


def _of_shape(files: FileSet, type_: Ref) -> Iterator[Use]:
    if kind_of(files, type_) == "type":
        # An alias is nothing but the types that it names.
        yield from _of_code(files, type_)
    for link in _base_links(files, type_):
        is_inherited = link.reference.kind == "inherits"
        yield Use(str(Ref(link.path, link.name)), "shape", essential=is_inherited)
    # Whoever is handed a value relies on what its constructor checks and computes.
    yield from (Use(str(each), "code") for each in _constructors(files, type_))


def _of_field(files: FileSet, field: Ref) -> Iterator[Use]:
    fragment = files.fragment(field, "field")
    lines = set(_numbers(fragment.lines if fragment else ()))
    references = outline_of(files, field.path).references_on(lines)
    for link in _links(files, field.path, references):
        yield from _linked(files, link, "")


def _of_setup(files: FileSet, test: Ref) -> Iterator[Use]:
    """A Go subtest's own lines count too, since their references are filed under its parent."""
    fragment, outline = files.fragment(test, "setup"), outline_of(files, test.path)
    own = [(e.line, e.end_line) for e in outline.named(test.name) if e.kind == SUBTEST]
    lines = sorted(set(_numbers([*(fragment.lines if fragment else ()), *own])))
    for link in _links(files, test.path, outline.references_on(lines)):
        yield from _linked(files, link, "")


def _linked(files: FileSet, link: Link, spelling: str) -> Iterator[Use]:
    """The dependencies that one link gives. Naming a type depends on its fields, and calling it
    depends on its constructor too."""
    target, line = Ref(link.path, link.name), link.reference.line
    kind = kind_of(files, target)
    if kind not in TYPE_KINDS:
        is_field = kind not in CALLABLE_KINDS and link.how == "self"
        is_set = is_field and files.fragment(target, "field") is not None
        yield Use(str(target), "field" if is_set else "code", spelling, line)
        return
    yield Use(str(target), "shape", spelling, line)
    if link.reference.kind == "calls":
        yield from (Use(str(each), "code", line=line) for each in _constructors(files, target))


def _constructors(files: FileSet, type_: Ref) -> list[Ref]:
    for each in (type_, *ancestors_of(files, type_)):
        names = (*CONSTRUCTORS, "__post_init__", each.name.rpartition(".")[2])
        members = (Ref(each.path, f"{each.name}.{name}") for name in names)
        if found := [member for member in members if kind_of(files, member)]:
            return found
    return []


def _own_fields(files: FileSet, ref: Ref, meaning: Meaning) -> Iterator[Use]:
    """What sets the fields that code reads from its own object, in its type and the bases."""
    is_type = kind_of(files, ref) in TYPE_KINDS
    here = ref if is_type else Ref(ref.path, ref.name.rpartition(".")[0])
    if not meaning.fields or not here.name:
        return
    owner = ref if is_type else owner_of(files, ref)
    owners = dict.fromkeys([here, *([owner, *ancestors_of(files, owner)] if owner else [])])
    for name in meaning.fields:
        members = [Ref(each.path, f"{each.name}.{name}") for each in owners]
        defined = next((each for each in members if kind_of(files, each)), None)
        # Ruby's `attr_reader :limit` reads `@limit`.
        variables = (Ref(each.path, f"{each.name}.@{name}") for each in owners if defined)
        read = (e for e in variables if e.path.endswith(".rb") and files.fragment(e, "field"))
        yield from (Use(str(each), "field") for each in read if not ref.contains(each))
        if defined and kind_of(files, defined) in CALLABLE_KINDS:
            # The resolvers link calls. This adds a method that is only passed on, or a property.
            yield from [] if ref.contains(defined) else [Use(str(defined), "code")]
            continue
        set_in = [each for each in members if files.fragment(each, "field")]
        if owner and set_in and not any(_declares(files, each, name) for each in owners):
            # Go has no `self`, so its `fields` include those of every local variable.
            continue
        yield from (Use(str(each), "field") for each in set_in if not ref.contains(each))
        if not is_type and members[0] not in set_in and defined != members[0]:
            yield Use(str(members[0]), "absent")


def _fields_read(files: FileSet, ref: Ref, types: Sequence[Ref]) -> Iterator[Use]:
    """What sets the fields that code reads from other objects. No resolver links `request.url`,
    so any `.url` counts if the code also names a type that has such a field."""
    if not types or not ref.name:
        return
    words = dict.fromkeys(_MEMBER_OF_ANOTHER_OBJECT.findall(_source_of(files, ref)))
    for type_ in dict.fromkeys(types):
        source = _source_of(files, type_)
        for word in (each.decode() for each in words if each in source):
            field = Ref(type_.path, f"{type_.name}.{word}")
            if not kind_of(files, field) and _declares(files, type_, word):
                yield Use(str(field), "field")


def _declares(files: FileSet, type_: Ref, field: str) -> bool:
    """Whether a field is declared or set inside the definition of a type."""
    fragment = files.fragment(Ref(type_.path, f"{type_.name}.{field}"), "field")
    starts = [first for first, _ in fragment.lines] if fragment else []
    definitions = outline_of(files, type_.path).named(type_.name)
    return any(each.line <= start <= each.end_line for each in definitions for start in starts)


def _source_of(files: FileSet, ref: Ref) -> bytes:
    def join() -> bytes:
        lines, definitions = _lines(files, ref.path), outline_of(files, ref.path).named(ref.name)
        return b"\n".join(line for e in definitions for line in lines[e.line - 1 : e.end_line])

    return files.memo(("source of", ref), join)


def _lines(files: FileSet, path: str) -> list[bytes]:
    return files.memo(("lines", path), lambda: files.content(path).source.split(b"\n"))


def _base_links(files: FileSet, type_: Ref) -> list[Link]:
    def resolve() -> list[Link]:
        references = outline_of(files, type_.path).references_in(type_.name)
        bases = [e for e in references if e.kind in _BASE_EDGES and e.owner == type_.name]
        return _links(files, type_.path, bases)

    return files.memo(("bases", type_), resolve)


def _links(files: FileSet, path: str, references: Iterable[Reference]) -> list[Link]:
    """Resolve references, and keep the links that lead to a definition or a component, in source
    order."""
    wanted = [each for each in references if each.kind in ("calls", "uses", *_BASE_EDGES)]
    links = files.resolve(path, wanted).links
    to_definitions = (
        each
        for each in links
        if kind_of(files, Ref(each.path, each.name))
        or (not each.name and each.path.endswith(COMPONENT_SUFFIXES))
    )
    return sorted(to_definitions, key=lambda each: (*each.reference[2:4], each.path, each.name))


def _spelling(files: FileSet, path: str, link: Link, meaning: Meaning | None) -> str:
    """`text.clean` for `text.html.clean()`, if `text` is one of the code's free names."""
    if meaning is None:
        return ""
    _, _, number, start, end, _ = link.reference
    line = _lines(files, path)[number - 1]
    word = line[start:end].decode(errors="replace")
    qualifier = _REVERSED_QUALIFIER.match(line[max(0, start - 200) : start][::-1])
    head = qualifier[1][::-1].decode() if qualifier else word
    is_free = head not in meaning.fields and any(each.name == head for each in meaning.names)
    if not is_free or not word.replace("$", "_").isidentifier():
        return ""
    return f"{head}.{word}" if qualifier else word


def _numbers(spans: Sequence[tuple[int, int]]) -> Iterator[int]:
    return (number for first, last in spans for number in range(first, last + 1))
