"""What a repository with no notes holds. It goes by paths and manifests, and needs no index."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from truemap.features.code.domains import domain_of
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind, holds_tests
from truemap_analyzers.prose.code_words import is_code
from truemap_analyzers.registry import language_of
from truemap_graph.documents.status import FirstLook

_MOST_FOLDERS = 5
_MOST_OF_THE_CODE = 0.8


def first_look(snapshot: Snapshot) -> FirstLook:
    listing, root = snapshot.files.listing, domain_of(snapshot, "")
    return FirstLook(
        name=root.name if root.source != "folder" else snapshot.root.name,
        purpose=root.purpose,
        **listing.memo("first look", lambda: _counts(listing.stamps)),
    )


def _counts(paths: Iterable[str]) -> dict[str, Any]:
    by_kind = defaultdict(list)
    for path in paths:
        by_kind[file_kind(path)].append(path)
    source = list(filter(is_code, by_kind["source"]))
    names = (language.name for path in source if (language := language_of(path)))
    languages = Counter("typescript" if name == "tsx" else name for name in names)
    return {
        "languages": dict(languages.most_common()),
        "folders": dict(_largest_folders(source)),
        "test_files": sum(map(holds_tests, by_kind["test"])),
        "doc_files": len(by_kind["docs"]),
        "agent_files": len(by_kind["prompt"]),
    }


def _largest_folders(paths: list[str], inside: str = "") -> list[tuple[str, int]]:
    """A folder that holds nearly all the code, as `src/` does, says less than those in it."""
    below = (path[len(inside) :].partition("/") for path in paths if path.startswith(inside))
    folders = Counter(f"{inside}{name}/" if slash else inside or "./" for name, slash, _ in below)
    largest = folders.most_common(_MOST_FOLDERS)
    for folder, number in largest[:1]:
        if folder not in (inside, "./") and number >= _MOST_OF_THE_CODE * len(paths):
            return _largest_folders(paths, folder)
    return largest
