"""Finds the file that an import names."""

import sys
from posixpath import normpath

from truemap_analyzers.language import Repository
from truemap_analyzers.languages.python.roots import is_package, own_roots, project_roots
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_graph.refs import folders_above, parent_folder

OUTSIDE = "<outside>"
MISSING = "<missing>"
"""The repository has the package but not the module, or has the module twice."""
NAMESPACE = "<namespace>"
"""A folder with no `__init__.py`: it has modules, but no file of its own."""


def find_module(dotted: str, importer: str, repository: Repository) -> str:
    """The path of the module that a file imports, or one of the three marks above."""
    folder = parent_folder(importer)
    if dotted.startswith("."):
        name = dotted.lstrip(".")
        for _ in range(len(dotted) - len(name) - 1):
            if not folder:
                return OUTSIDE
            folder = parent_folder(folder)
        return _remembered_inside(folder, name, repository) or MISSING
    roots = repository.memo(("python.searched", importer), _searched_roots, importer, repository)
    found = repository.memo(("python.module", roots, dotted), _absolute, dotted, roots, repository)
    # `import redis` in a `redis.py` means the library, but a package may import from itself.
    return OUTSIDE if found == importer and f"/{found}".endswith(f"/{dotted}.py") else found


def submodule(package: str, name: str, repository: Repository) -> str | None:
    """The path of a module directly inside the package whose file is given, or `NAMESPACE`."""
    if not package.rpartition("/")[2].startswith("__init__."):
        return None
    return _remembered_inside(parent_folder(package), name, repository)


def join(dotted: str, name: str) -> str:
    return dotted + name if dotted.endswith(".") else f"{dotted}.{name}"


def conftests_above(path: str, repository: Repository) -> list[str]:
    """The `conftest.py` files that pytest loads before a file, nearest first."""
    paths = (f"{folder}conftest.py" for folder in folders_above(path))
    return [each for each in paths if each != path and repository.exists(each)]


def _searched_roots(importer: str, repository: Repository) -> tuple[str, ...]:
    """A file's roots, with what it adds to `sys.path`, and for a test, what `conftest.py` adds."""
    roots = own_roots(parent_folder(importer), repository)
    conftests = conftests_above(importer, repository) if file_kind(importer) == "test" else []
    for path in reversed([importer, *conftests]):
        if added := repository.entry(path, "sys_path"):
            inserted, appended = (
                [f"{normpath(parent_folder(path) + each)}/".removeprefix("./") for each in folders]
                for folders in added
            )
            roots = (*inserted, *roots, *appended)
    return tuple(each for each in dict.fromkeys(roots) if not each.startswith("../"))


def _absolute(dotted: str, roots: tuple[str, ...], repository: Repository) -> str:
    top = dotted.partition(".")[0]
    if top in sys.stdlib_module_names:
        roots = tuple(root for root in roots if root in ("", "src/"))
        packages = [root for root in roots if is_package(f"{root}{top}/", repository)]
        return (packages and _inside(packages[0], dotted, repository)) or OUTSIDE
    namespace = False
    for root in roots:
        if first := _inside(root, top, repository):
            found = _inside(root, dotted, repository)
            if found and found != NAMESPACE:
                return found
            if is_package(f"{root}{top}/", repository):
                return found or MISSING
            namespace = namespace or (found is not None and first == NAMESPACE)
    others = [root for root in project_roots(top, repository) if root not in roots]
    matches = {found for root in others if (found := _inside(root, dotted, repository))}
    if files := matches - {NAMESPACE}:
        return files.pop() if len(files) == 1 else MISSING
    if namespace or matches:
        return NAMESPACE
    return MISSING if any(is_package(f"{root}{top}/", repository) for root in others) else OUTSIDE


def _remembered_inside(folder: str, dotted: str, repository: Repository) -> str | None:
    return repository.memo(("python.inside", folder, dotted), _inside, folder, dotted, repository)


def _inside(folder: str, dotted: str, repository: Repository) -> str | None:
    stem = folder + dotted.replace(".", "/")
    package = f"{stem}/" if dotted else folder
    has_folder = not package or repository.exists(package)
    for suffix in (".py", ".pyi"):
        if has_folder and repository.exists(f"{package}__init__{suffix}"):
            return f"{package}__init__{suffix}"
        if dotted and repository.exists(stem + suffix):
            return stem + suffix
    return NAMESPACE if has_folder else None
