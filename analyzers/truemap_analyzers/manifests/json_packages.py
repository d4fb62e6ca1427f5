"""Reads the manifests of npm, pnpm and Composer."""

import json
from typing import Any

from truemap_analyzers.manifests.project import Project, string, table

NPM_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def read_package_json(text: str) -> Project | None:
    data = _object(text)
    names, paths = [], []
    for group in NPM_GROUPS:
        for name in table(data, group):
            protocol, _, target = string(data, group, name).rpartition(":")
            if protocol in ("file", "link", "portal") or target.startswith(("./", "../")):
                paths.append(target)
            elif protocol == "workspace" and "@" in target[1:]:
                names.append(target.rpartition("@")[0])
            elif protocol in ("", "workspace") and "/" not in target:
                names.append(name)
    is_run = "bin" in data or "start" in table(data, "scripts")
    if "workspaces" in data:
        kind = "workspace"
    elif is_run and data.keys().isdisjoint(("main", "exports", "module")):
        kind = "binary"
    elif "name" in data or names or paths:
        kind = "library"
    else:
        return None
    purpose = string(data, "description")
    return Project(string(data, "name"), kind, purpose, tuple(names), tuple(paths))


def read_pnpm_workspace(text: str) -> Project | None:
    """Without a list of packages, the file only holds settings."""
    lists_packages = any(line.lstrip("\"'").startswith("packages") for line in text.split("\n"))
    return Project(kind="workspace") if lists_packages else None


def read_composer_json(text: str) -> Project | None:
    data = _object(text)
    kind = "binary" if string(data, "type") == "project" else "library"
    requires = (*table(data, "require"), *table(data, "require-dev"))
    return Project(string(data, "name"), kind, string(data, "description"), requires)


def _object(text: str) -> dict[str, Any]:
    data = json.loads(text)
    if not isinstance(data, dict):
        raise ValueError("the top level is not an object")
    return data
