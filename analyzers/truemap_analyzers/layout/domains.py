"""Gives a folder its domain: a name, and a kind such as package, tests or docs.

The result depends only on the folder and its ancestors.
"""

import re
from collections.abc import Callable, Sequence
from posixpath import basename
from typing import NamedTuple

from truemap_analyzers.language import Repository
from truemap_analyzers.layout.file_kinds import file_kind, holds_tests, is_program_text
from truemap_analyzers.layout.foreign_code import (
    HEADER_LENGTH,
    is_copied_dependency,
    says_it_is_generated,
)
from truemap_analyzers.manifests import FORMATS, format_name, is_manifest, project_of
from truemap_analyzers.manifests.project import Project
from truemap_graph.refs import folders_above, parent_folder

INHERITED_KINDS = ("tests", "examples", "generated", "vendored")
"""The kinds that hold for every folder beneath."""
UNNAMED_ROOT = "repository"
"""The root's name if no manifest gives one."""


class Domain(NamedTuple):
    """A folder as a part of the repository."""

    path: str
    name: str
    kind: str
    """`library`, `binary`, `workspace`, `package`, `tests`, `examples`, `docs`, `schemas`,
    `prompts`, `configuration`, `generated`, `vendored` or `folder`."""
    source: str
    """The path of the manifest that declares it, or `folder`."""
    purpose: str


def domain_at(folder: str, repository: Repository) -> Domain:
    """The domain of a folder, whose path ends with `/`. The root's is empty."""
    return repository.memo(("domain", folder), lambda: _derive(folder, repository))


_KINDS = {
    "test": "tests",
    "example": "examples",
    "docs": "docs",
    "schema": "schemas",
    "prompt": "prompts",
    "config": "configuration",
    "generated": "generated",
    "vendored": "vendored",
}
_PACKAGE_SUFFIXES = (".go", ".java", ".kt", "/__init__.py", "/mod.rs")
_GO_PROGRAM = re.compile(r"(?m)^\ufeff?package main\b")


def _derive(folder: str, repository: Repository) -> Domain:
    files = [path for path in repository.children(folder) if not path.endswith("/")]
    name = _python_package(folder, repository) or folder.removesuffix("/") or UNNAMED_ROOT
    kind = _conventional_kind(folder, files, repository)
    projects = _projects(files, repository)
    if not projects:
        return Domain(folder, name, kind or _code_kind(folder, files, repository), "folder", "")
    source = next((path for path in projects if projects[path].name), next(iter(projects)))
    project = projects[source]
    # One project may be spread over two files, as with Gradle's settings and build scripts.
    together = [each for path, each in projects.items() if _ecosystem(path) == _ecosystem(source)]
    kinds = {each.kind for each in together}
    declared = next((each for each in ("workspace", "binary") if each in kinds), project.kind)
    if declared == "library" and _only_runs(source, repository):
        declared = "binary"
    described = (project, *together, *projects.values())
    purpose = next((each.purpose for each in described if each.purpose), "")
    kind = kind if kind in (*INHERITED_KINDS, "docs") else declared
    return Domain(folder, project.name or name, kind, source, purpose)


def _projects(files: list[str], repository: Repository) -> dict[str, Project]:
    precedence = list(FORMATS)
    ranked = sorted((precedence.index(name), path) for path in files if (name := format_name(path)))
    return {path: project for _, path in ranked if (project := project_of(path, repository))}


def _ecosystem(manifest: str) -> str:
    return FORMATS[format_name(manifest) or ""].ecosystem


def _only_runs(manifest: str, repository: Repository) -> bool:
    """Whether a Cargo or Go project is a program and not a library, judged by its files."""
    folder = parent_folder(manifest)
    if basename(manifest) == "Cargo.toml":
        has_program = any(repository.exists(f"{folder}src/{each}") for each in ("main.rs", "bin/"))
        return has_program and not repository.exists(f"{folder}src/lib.rs")
    return basename(manifest) == "go.mod" and _is_go_program(
        repository.children(folder), repository
    )


def _is_go_program(paths: Sequence[str], repository: Repository) -> bool:
    code = [path for path in paths if path.endswith(".go") and not path.endswith("_test.go")]
    mains = [path for path in code if basename(path) == "main.go"]
    return _all_say(_GO_PROGRAM.search, mains or code, repository)


def _all_say(says: Callable[[str], object], paths: Sequence[str], repository: Repository) -> bool:
    """Whether all the files have a matching line near their top. Stops at the first without."""
    tops = ((repository.text(path) or "")[:HEADER_LENGTH] for path in paths)
    return bool(paths) and all(map(says, tops))


def _conventional_kind(folder: str, files: list[str], repository: Repository) -> str:
    """The kind that the folder's place gives it, checked against the files in it."""
    if not folder:
        return ""
    folder_kind = "vendored" if is_copied_dependency(folder, repository) else file_kind(folder)
    file_kinds = [file_kind(path) for path in files if basename(path) != "__init__.py"]
    if folder_kind in ("config", "schema", "prompt") and file_kinds.count(
        "source"
    ) > file_kinds.count(folder_kind):
        return ""
    if folder.lower().endswith(("spec/", "specs/")) and file_kinds and "test" not in file_kinds:
        folder_kind = "source"
    if folder_kind in _KINDS:
        return _KINDS[folder_kind]
    # Outermost first, so that each finds its parent already derived however deep the tree is.
    above = [domain_at(each, repository).kind for each in reversed(folders_above(folder))]
    if above[-1] in INHERITED_KINDS:
        return above[-1]
    if folder.lower().endswith("/test/"):
        has_only_folders = not files and not repository.exists(f"{folder}src/")
        if has_only_folders or "test" in file_kinds or any(map(holds_tests, files)):
            return "tests"
    is_flat = len(files) == len(repository.children(folder)) and not any(map(is_manifest, files))
    for content in ("schema", "prompt", "docs", "test", "config"):
        if (
            is_flat
            and file_kinds.count(content) > len(file_kinds) / 2
            and "source" not in file_kinds
        ):
            return _KINDS[content]
    code = [path for path in files if is_program_text(path) and basename(path) != "__init__.py"]
    return "generated" if is_flat and _all_say(says_it_is_generated, code, repository) else ""


def _code_kind(folder: str, files: list[str], repository: Repository) -> str:
    if _is_go_program(files, repository):
        return "binary"
    is_package = folder and any(path.endswith(_PACKAGE_SUFFIXES) for path in files)
    return "package" if is_package else "folder"


def _python_package(folder: str, repository: Repository) -> str:
    parts: list[str] = []
    while basename(folder[:-1]).isidentifier() and repository.exists(f"{folder}__init__.py"):
        parts.insert(0, basename(folder[:-1]))
        folder = parent_folder(folder)
    return ".".join(parts)
