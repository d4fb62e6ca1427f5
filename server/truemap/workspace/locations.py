"""Where the user's cache and data live."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import truemap_analyzers
import truemap_graph
from truemap_graph.ids import digest
from truemap_graph.search.terms_words import TERMS_VERSION


def cache_folder() -> Path:
    return _user_folder("TRUEMAP_CACHE_DIR", "user_cache_path")


def data_folder() -> Path:
    return _user_folder("TRUEMAP_DATA_DIR", "user_data_path")


def config_folder() -> Path:
    return _user_folder("TRUEMAP_CONFIG_DIR", "user_config_path")


def vector_manifest_path(root: Path) -> Path:
    """Vectors take long to make, so they outlast a new version of the analyzers."""
    return cache_folder() / "vectors-1" / digest(os.fsencode(root)) / "manifest.sqlite"


def content_cache_path() -> Path:
    return cache_folder() / f"content-{_analysis_version()}.sqlite"


def index_path(root: Path) -> Path:
    return cache_folder() / f"graphs-{_index_version()}" / f"{digest(os.fsencode(root))}.sqlite"


def reviewed_code_path() -> Path:
    """Outlives upgrades, since what it holds may be in no commit."""
    return cache_folder() / "reviewed.sqlite"


def notes_lock_path(root: Path) -> Path:
    """The same for every version of Truemap, since they all write the same notes."""
    return cache_folder() / "locks" / f"{digest(os.fsencode(root))}.lock"


def _user_folder(variable: str, default: str) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).absolute()
    import platformdirs

    folder: Path = getattr(platformdirs, default)("truemap")
    return folder


@cache
def _analysis_version() -> str:
    """A hash of the code that derives facts, so that no one has to remember to raise a number."""
    analyzers, graph = Path(truemap_analyzers.__path__[0]), Path(truemap_graph.__path__[0])
    return _hash_code(
        *_code_under(analyzers),
        graph / "facts.py",
        graph / "fingerprint.py",
        Path(__file__).with_name("contents.py"),
    )


@cache
def _index_version() -> str:
    graph = Path(truemap_graph.__path__[0])
    code = _hash_code(
        *graph.glob("store/graph_*.py"),
        graph / "store/search_index.py",
        *graph.glob("search/terms*.py"),
        *Path(__file__).parent.glob("index*.py"),
    )
    return f"{_analysis_version()}-{digest(f'{code} {TERMS_VERSION}'.encode())[:6]}"


def _code_under(package: Path) -> Iterator[str]:
    """Every command pays for this, and `Path.rglob` takes several times as long."""
    for folder, folders, names in os.walk(package):
        folders[:] = (each for each in folders if each != "__pycache__")
        yield from (os.path.join(folder, each) for each in names if each.endswith((".py", ".scm")))


def _hash_code(*paths: str | Path) -> str:
    texts = []
    for path in sorted(map(str, paths)):
        with open(path, "rb", buffering=0) as file:
            texts.append(file.read())
    return digest(b"\0".join(texts))[:12]
