"""Reads `.truemap/config.toml`, and says which files are sealed."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from truemap.workspace.files.seal_patterns import seal_patterns
from truemap_graph.errors import TruemapError
from truemap_graph.store.files import read_regular

if TYPE_CHECKING:
    from truemap_graph.documents.config import Config

CONFIG_PATH = ".truemap/config.toml"
SEALED = "sealed"

_MOST_WILDCARDS = 8
"""The time to match a pattern grows exponentially with their number."""
_SEALED_BY_DEFAULT = re.compile(
    r"(?:\.env(?:\.[^/]*|rc)?|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|\.netrc|\.npmrc|\.pypirc)$"
    r"|.*\.(?:env|pem|key|p12|pfx|jks|keystore|ppk)$",
    re.IGNORECASE | re.DOTALL,
)


class Seals(NamedTuple):
    """The `sealed` patterns of one `config.toml`: the root's own, or one above or below it."""

    patterns: tuple[str, ...]
    folder: str = ""
    """For one below the root: the folder that it governs."""
    root_path: str = ""
    """For one above the root: the root's path from the folder that it governs."""


def read_config(root: Path, folder: str = "") -> "Config | None":
    """Read the settings of the root, or of a folder relative to it.

    Broken settings are an error and not ignored, since they may seal files.
    """
    path = folder + CONFIG_PATH
    if not os.path.lexists(root / path):
        return None
    try:
        return parse_config(read_regular(root / path, 1_000_000))
    except (TruemapError, ValueError) as error:
        raise TruemapError(f"{path}:{getattr(error, 'line', 1)}: {error}") from None


def read_sealed(root: Path, folders: Iterable[str]) -> tuple[Seals, ...]:
    """The seals of the settings above a root, and of those in any of its `folders`."""
    found = [
        Seals(_patterns(root, "../" * depth), root_path=f"{root.relative_to(above).as_posix()}/")
        for depth, above in enumerate(root.parents, 1)
    ]
    # Git's listing would miss settings that are ignored.
    settled = (each for each in folders if not each or os.access(f"{root}/{each}.truemap", os.F_OK))
    found += (Seals(_patterns(root, each), folder=each) for each in settled)
    return tuple(each for each in found if each.patterns)


def is_sealed(path: str, sealed: tuple[Seals, ...]) -> bool:
    chosen = chosen_sealing(path, sealed)
    name = path.rpartition("/")[2]
    return bool(_SEALED_BY_DEFAULT.match(name)) if chosen is None else chosen


def chosen_sealing(path: str, sealed: tuple[Seals, ...]) -> bool | None:
    """True if any settings seal a path, else False if the root's own unseal it, else None."""
    chosen = None
    for patterns, folder, root_path in sealed:
        if path.startswith(folder):
            spelled = unicodedata.normalize("NFC", root_path + path[len(folder) :])
            if verdict := path_matcher(patterns)(spelled):
                return True
            if not folder and not root_path:
                chosen = verdict
    return chosen


@lru_cache(maxsize=64)
def path_matcher(patterns: Iterable[str]) -> Callable[[str], bool | None]:
    """Match as `.gitignore` does: True, False for a negated pattern, None where none applies."""
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(patterns)
    return lambda path: spec.check_file(path).include


def _patterns(root: Path, folder: str) -> tuple[str, ...]:
    config, patterns = read_config(root, folder), []
    for entry in config.sealed if config else ():
        try:
            patterns += (spellings := seal_patterns(entry, root / folder))
            path_matcher(tuple(spellings))
        except ValueError as error:
            raise TruemapError(f"{folder}{CONFIG_PATH}: cannot seal {entry!r}: {error}") from None
    return tuple(patterns)


@lru_cache(maxsize=64)
def parse_config(data: bytes) -> "Config":
    """Raises `TruemapError` or `ValueError` for settings that are not valid."""
    from truemap_graph.documents.config import Config
    from truemap_graph.notes.text_formats import decode, parse_toml

    config = parse_toml(Config, decode(data))
    for patterns in (config.sealed, *(ignore.paths for ignore in config.ignore)):
        if any(len(re.findall(r"\*+", each)) > _MOST_WILDCARDS for each in patterns):
            raise ValueError(f"a pattern may have at most {_MOST_WILDCARDS} wildcards; split it")
    for ignore in config.ignore:
        path_matcher(ignore.paths)
    return config
