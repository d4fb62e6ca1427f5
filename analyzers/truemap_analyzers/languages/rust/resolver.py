"""Resolves a Rust file's references to files and definitions."""

from truemap_analyzers.language import Repository
from truemap_analyzers.languages.rust import modules
from truemap_analyzers.languages.rust.evaluation import Evaluator
from truemap_analyzers.languages.rust.modules import Scope
from truemap_analyzers.languages.rust.names import locate
from truemap_analyzers.languages.rust.terms import Term
from truemap_graph.facts import FileFacts, Link, Resolution


def resolve(path: str, facts: FileFacts, repository: Repository) -> Resolution:
    own_modules = repository.entry(path, "modules") or ()
    evaluator = Evaluator(repository)
    links = []
    unresolved = []
    for reference in facts.references:
        module, term = reference.target
        scope = Scope(path, module)
        if module not in own_modules:
            settled = False
        elif reference.kind == "imports":
            files = _imported_files(scope, term, repository)
            links += [
                Link(reference, each, "", "import") for each in files if each not in ("", path)
            ]
            # A path in an expression is counted once, as the call that it makes.
            settled = bool(files) or term[0] == "::"
        else:
            value = evaluator.answer(scope, term)
            if value.link:
                target, name, kind = value.link
                if reference.kind == "calls" and kind not in ("function", "macro"):
                    reference = reference._replace(kind="uses")
                links.append(Link(reference, target, name, _how(term, target == path)))
            settled = bool(value.link or value.form) or reference.kind == "uses"
        if not settled:
            unresolved.append(reference)
    return Resolution(tuple(links), tuple(unresolved))


def _imported_files(scope: Scope, term: Term, repository: Repository) -> list[str]:
    """Where what a path names is defined. An empty path is outside the repository."""
    match term:
        case ("mod", name, paths):
            tree = modules.module_tree(modules.crate_of(scope.path, repository).root, repository)
            files = tree.files.get((scope, name), {})
            return [files[written] for written in paths if written in files]
    try:
        named = locate(scope, term, repository)
    except RecursionError:
        return []
    return [named.scope.path] if named else []


def _how(term: Term, is_near: bool) -> str:
    match term:
        case ("method", ("self", _), _):
            return "self"
        case ("method", _, _):
            return "declared-type"
    return "scope" if is_near else "import"
