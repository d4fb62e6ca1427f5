"""Finds the files and definitions that a "keep in sync" comment names."""

from collections.abc import Collection, Iterator
from posixpath import basename, normpath

from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.vocabulary import files_declaring
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.prose.sync_comments import SyncComment
from truemap_graph.facts import Definition
from truemap_graph.refs import Ref, folders_above

_MEMBER_DATA = ("field", "variable", "property")
_MOST_FILES_READ = 100


def commented_definition(files: FileSet, path: str, comment: SyncComment) -> Definition | None:
    """The definition that a comment stands over, if it covers all of the commented code."""
    definitions = files.facts(path).definitions
    starts = (each for each in definitions if each.line <= comment.code_line <= each.name_line)
    return next((each for each in starts if each.end_line >= comment.code_end_line), None)


def partners_of(snapshot: Snapshot, path: str, comment: SyncComment) -> list[Ref]:
    """The files and definitions that a comment says to keep in sync. Ambiguous names give nothing,
    and neither does a comment about state at run time."""
    files = snapshot.files
    named = {text: found for text in comment.paths if (found := _file(files, path, text))}
    names = [each for each in comment.names if each not in named]
    partners = []
    for other in named.values():
        inside = [ref for name in names for ref in _defined(files, other, name)]
        inside = inside or [ref for word in comment.words for ref in _defined(files, other, word)]
        partners += inside or _namesake(files, path, comment, other) or [Ref(other)]
    if not named and _is_declaration(files, path, comment):
        # A comment may be about the word after "with" and capitalise nothing else.
        names = names or [each for each in comment.words[:2] if each[:1].isupper()]
        partners = [ref for name in names for ref in _anywhere(snapshot, path, name)]
    own = commented_definition(files, path, comment)
    here = Ref(path, own.name if own else "")
    is_apart = (not ref.contains(here) and not (own and here.contains(ref)) for ref in partners)
    return list(dict.fromkeys(ref for ref, apart in zip(partners, is_apart, strict=True) if apart))


def may_name(files: FileSet, comment: SyncComment, paths: Collection[str]) -> bool:
    """False if no partner is in one of some files. Finding partners may search all the source."""
    if len(paths) > _MOST_FILES_READ:
        return True
    if not {*map(basename, comment.paths)}.isdisjoint(map(basename, paths)):
        return True
    names = comment.names or [each for each in comment.words[:2] if each[:1].isupper()]
    texts = (files.memo(("text", path), files.text, path) or "" for path in paths if names)
    return any(name.rpartition(".")[2] in text for text in texts for name in names)


def _file(files: FileSet, path: str, text: str) -> str:
    for folder in folders_above(path):
        if (found := normpath(folder + text.lstrip("/"))) in files.listing.stamps and found != path:
            return found
    endings = [each for each in files.named(basename(text)) if f"/{each}".endswith(f"/{text}")]
    others = [each for each in endings if each != path]
    return others[0] if len(others) == 1 else ""


def _defined(files: FileSet, path: str, name: str) -> Iterator[Ref]:
    names = {each.name for each in files.facts(path).definitions if each.kind != "heading"}
    found = [name] if name in names else [each for each in names if each.endswith(f".{name}")]
    yield from (Ref(path, each) for each in found if len(found) == 1)


def _namesake(files: FileSet, path: str, comment: SyncComment, other: str) -> list[Ref]:
    """The definition in another file that has the commented one's name, in any style."""

    def plain(name: str) -> str:
        return name.rpartition(".")[2].replace("_", "").lower()

    own = commented_definition(files, path, comment)
    definitions = files.facts(other).definitions if own else ()
    names = {each.name for each in definitions if own and plain(each.name) == plain(own.name)}
    return [Ref(other, name) for name in names if len(names) == 1]


def _anywhere(snapshot: Snapshot, path: str, name: str) -> list[Ref]:
    files, parts = snapshot.files, name.split(".")
    found = list(_defined(files, path, name))
    for at in range(len(parts)) if not found else ():
        # The first parts may be those of a module or a package.
        homes = files_declaring(parts[-1], files, snapshot.contents)
        likely = [
            each for each in homes if all(part in each for part in parts[max(at - 1, 0) : at])
        ]
        product = [each for each in likely if file_kind(each) not in ("vendored", "generated")]
        found = [
            ref for each in product[:20] for ref in _defined(files, each, ".".join(parts[at:]))
        ]
        if found:
            break
    return found if len(found) == 1 and not _is_member_data(files, found[0]) else []


def _is_declaration(files: FileSet, path: str, comment: SyncComment) -> bool:
    """Whether a comment is on a declaration. Inside a function or on a field, "keep in sync with
    `size`" is about the program's state, and not about other code."""
    around = [e for e in files.facts(path).definitions if e.line <= comment.code_line <= e.end_line]
    own = commented_definition(files, path, comment)
    if own:
        return not _is_member_data(files, Ref(path, own.name))
    return all(each.kind in ("class", "enum", "constant", "module") for each in around)


def _is_member_data(files: FileSet, ref: Ref) -> bool:
    kinds = {each.kind for each in files.facts(ref.path).definitions if each.name == ref.name}
    return "." in ref.name and not kinds.isdisjoint(_MEMBER_DATA)
