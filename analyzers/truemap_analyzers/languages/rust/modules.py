"""Finds the crate that a Rust file belongs to, its place among the modules, and other crates."""

from posixpath import normpath
from typing import Any, NamedTuple

from truemap_analyzers.language import Repository
from truemap_analyzers.manifests import data_of
from truemap_analyzers.manifests.cargo import dependencies
from truemap_analyzers.manifests.project import string, table
from truemap_graph.refs import folders_above, parent_folder

_TARGETS = {"bin": "src/bin/", "test": "tests/", "example": "examples/", "bench": "benches/"}
_DISCOVERY = {
    "bin": "autobins",
    "test": "autotests",
    "example": "autoexamples",
    "bench": "autobenches",
}


class Scope(NamedTuple):
    """A module: a file, and the prefix of an inline module in it."""

    path: str
    module: str = ""


class Crate(NamedTuple):
    root: str
    package: str | None
    """The folder of its Cargo.toml."""


class ModuleTree(NamedTuple):
    parents: dict[str, Scope | None]
    """The module that declares each file of a crate."""
    files: dict[tuple[Scope, str], dict[str, str]]
    """The files of each `mod name;` by its `#[path]`: several if builds differ."""


def crate_of(path: str, repository: Repository) -> Crate:
    """The crate of a file. A shared file is part of the first, and a stray one is its own."""

    def find() -> Crate:
        above = folders_above(path)
        packages = [each for each in above if "package" in _manifest(each, repository)]
        for package in packages:
            named, discovered = _roots(package, repository)
            for root in named + ([path] if path in discovered else discovered):
                if path in module_tree(root, repository).parents:
                    return Crate(root, package)
        nearest = packages[0] if packages else None
        for root in (folder + name for folder in above for name in ("lib.rs", "main.rs")):
            if path in module_tree(root, repository).parents:
                return Crate(root, nearest)
        return Crate(path, nearest)

    return repository.memo(("rust crate", path), find)


def module_tree(root: str, repository: Repository) -> ModuleTree:
    def walk() -> ModuleTree:
        found = ModuleTree({root: None} if _is_rust(root, repository) else {}, {})
        pending = [(root, parent_folder(root))] if found.parents else []
        while pending:
            path, home = pending.pop()
            folders = {"": home}
            declared, _ = repository.skim(path)["outline"]
            for module, name, written, inline in declared:
                folder = _folder_of(module, folders)
                given = _join(folder if module else parent_folder(path), written)
                if inline:
                    folders[f"{module}{name}."] = f"{given}/"
                    continue
                tried = [given] if written else [f"{folder}{name}.rs", f"{folder}{name}/mod.rs"]
                if child := next((e for e in tried if _is_rust(e, repository)), None):
                    found.files.setdefault((Scope(path, module), name), {})[written] = child
                    if child not in found.parents:
                        found.parents[child] = Scope(path, module)
                        below = parent_folder(child) if written else f"{folder}{name}/"
                        pending.append((child, below))
        return found

    return repository.memo(("rust tree", root), walk)


def parent_of(scope: Scope, repository: Repository) -> Scope | None:
    if scope.module:
        outer = scope.module[:-1].rpartition(".")[0]
        return Scope(scope.path, outer and f"{outer}.")
    return module_tree(crate_of(scope.path, repository).root, repository).parents.get(scope.path)


def extern_crates(crate: Crate, repository: Repository) -> dict[str, str | None]:
    """The root of each crate that a crate can name, or None for one from outside."""
    package = crate.package

    def collect() -> dict[str, str | None]:
        if package is None:
            return {}
        manifest, home = _manifest(package, repository), _workspace(package, repository)
        shared = _manifest(home, repository)
        found: dict[str, str | None] = {}
        for key, wanted in dependencies(manifest):
            base = package
            if wanted.get("workspace"):
                base, wanted = home, table(shared, "workspace", "dependencies", key)
            renamed, folder = string(wanted, "package"), string(wanted, "path")
            if not folder and "git" not in wanted:
                base, folder = home, string(shared, "patch", "crates-io", renamed or key, "path")
            name, root = _library(_folder(base, folder), repository) if folder else ("", None)
            found[(key if renamed or not root else name).replace("-", "_")] = root
        name, root = _library(package, repository)
        return found | {name.replace("-", "_"): root} if root else found

    return repository.memo(("rust externs", package), collect)


def imports_start_at_root(crate: Crate, repository: Repository) -> bool:
    """Whether a crate is in the 2015 edition, where a `use` path starts at the crate's root."""
    if crate.package is None:
        return False
    package = table(_manifest(crate.package, repository), "package")
    return package.get("edition") in (None, "2015")


def _folder_of(module: str, known: dict[str, str]) -> str:
    """Where an inline module's files are, given the file's own folder and any `#[path]`."""
    if module in known:
        return known[module]
    outer, _, own = module[:-1].rpartition(".")
    return f"{_folder_of(outer and f'{outer}.', known)}{own}/"


def _roots(package: str, repository: Repository) -> tuple[list[str], list[str]]:
    """The roots that a manifest names or implies, then those that Cargo finds in folders."""

    def collect() -> tuple[list[str], list[str]]:
        manifest = _manifest(package, repository)
        named = [string(manifest, "lib", "path") or "src/lib.rs", "src/main.rs"]
        discovered = []
        for kind, folder in _TARGETS.items():
            listed = manifest.get(kind)
            for target in listed if isinstance(listed, list) else ():
                stem = folder + string(target, "name")
                named += [string(target, "path") or f"{stem}.rs", f"{stem}/main.rs"]
            if table(manifest, "package").get(_DISCOVERY[kind]) is not False:
                children = repository.children(package + folder)
                discovered += [f"{each}main.rs" if each[-1] == "/" else each for each in children]
        named.append(string(manifest, "package", "build") or "build.rs")
        roots = [_join(package, each) for each in named]
        return [e for e in roots if e.endswith(".rs")], [e for e in discovered if e.endswith(".rs")]

    return repository.memo(("rust roots", package), collect)


def _library(package: str, repository: Repository) -> tuple[str, str | None]:
    manifest = _manifest(package, repository)
    root = _join(package, string(manifest, "lib", "path") or "src/lib.rs")
    name = string(manifest, "lib", "name") or string(manifest, "package", "name")
    return name, root if name and _is_rust(root, repository) else None


def _workspace(package: str, repository: Repository) -> str:
    if named := string(_manifest(package, repository), "package", "workspace"):
        return _folder(package, named)
    above = folders_above(f"{package}Cargo.toml")
    for folder in above:
        if "workspace" in (manifest := _manifest(folder, repository)):
            listed = table(manifest, "workspace").get("exclude")
            excluded = listed if isinstance(listed, list) else ()
            if not any(package.startswith(_folder(folder, str(each))) for each in excluded):
                return folder
    return package


def _manifest(folder: str, repository: Repository) -> dict[str, Any]:
    return data_of(f"{folder}Cargo.toml", repository)


def _is_rust(path: str, repository: Repository) -> bool:
    return path.endswith(".rs") and repository.skim(path) is not None


def _join(folder: str, relative: str) -> str:
    return normpath(folder + relative)


def _folder(base: str, relative: str) -> str:
    return f"{_join(base, relative)}/".removeprefix("./")
