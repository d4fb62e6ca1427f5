"""Where the user's cache and data live."""

import os
from collections.abc import Collection, Iterator
from functools import cache
from hashlib import sha256
from operator import attrgetter
from pathlib import Path

import truemap
import truemap_analyzers
import truemap_graph
from truemap_graph.ids import digest
from truemap_graph.search.tokenizer import TERMS_VERSION

_ONLY_READ_THE_CACHE = ("cli", "features", "lsp", "mcp")
_READ_BYTES = 65_536


def cache_folder() -> Path:
    return _user_folder("TRUEMAP_CACHE_DIR", "user_cache_path")


def data_folder() -> Path:
    return _user_folder("TRUEMAP_DATA_DIR", "user_data_path")


def config_folder() -> Path:
    return _user_folder("TRUEMAP_CONFIG_DIR", "user_config_path")


def vector_manifest_path(root: Path) -> Path:
    """The manifest's path.

    It does not depend on the code's version, as vectors are slow to make.
    """
    return cache_folder() / "vectors-2" / digest(os.fsencode(root)) / "manifest.sqlite"


def content_cache_path() -> Path:
    return cache_folder() / f"content-2-{_code_version()}.sqlite"


def history_cache_path() -> Path:
    return cache_folder() / f"history-{_index_version()}.sqlite"


def index_path(root: Path) -> Path:
    return cache_folder() / f"graphs-2-{_index_version()}" / f"{digest(os.fsencode(root))}.sqlite"


def reviewed_code_path() -> Path:
    """The cache of reviewed text. It survives upgrades, since the text may be in no commit."""
    return cache_folder() / "reviewed.sqlite"


def rules_path(root: Path) -> Path:
    """The record of what a workspace sealed and withheld when it was last read."""
    return cache_folder() / "rules" / f"{digest(os.fsencode(root))}.json"


def pages_folder() -> Path:
    """Answers that the language server shows as files."""
    return cache_folder() / "pages"


def notes_lock_path(root: Path) -> Path:
    """The lock on `.truemap/`. All versions of Truemap share it, as they write the same notes."""
    return cache_folder() / "locks" / f"{digest(os.fsencode(root))}.lock"


def versioned_files() -> Iterator[str]:
    """The source files whose change starts a new cache: all of them, except the layers above the
    workspace. So a module that is added, moved or renamed counts without being listed."""
    yield from _code_under(truemap_graph.__path__[0])
    yield from _code_under(truemap_analyzers.__path__[0])
    yield from _code_under(truemap.__path__[0], left_out=_ONLY_READ_THE_CACHE)


def _user_folder(variable: str, default: str) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).absolute()
    import platformdirs

    folder: Path = getattr(platformdirs, default)("truemap")
    return folder


def _index_version() -> str:
    return f"{_code_version()}-{digest(TERMS_VERSION.encode())[:6]}"


@cache
def _code_version() -> str:
    """A hash of the code that fills the cache, so that no one has to remember to raise a number."""
    code = sha256()
    for path in versioned_files():
        # Every command pays for this, and `open` takes twice as long.
        file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            while len(text := os.read(file, _READ_BYTES)) == _READ_BYTES:
                code.update(text)
            code.update(text + b"\0")
        finally:
            os.close(file)
    return code.hexdigest()[:12]


def _code_under(folder: str, left_out: Collection[str] = ()) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=attrgetter("name")):
        if entry.name.endswith((".py", ".scm")):
            yield entry.path
        elif entry.is_dir() and entry.name != "__pycache__" and entry.name not in left_out:
            yield from _code_under(entry.path)
