"""Removes from the cache what was read before a rule sealed or withheld it.

Deleting a file's rows is not enough: its words stay in SQLite's free pages, log and search
segments, in copies of the index, and in what was derived from earlier versions of the file. So
whatever can be rebuilt is dropped whole. The cache keeps a record of each workspace's rules, to
tell when they have become stricter.
"""

import json
import os
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from truemap.workspace import locations
from truemap.workspace.files.disk import Disk
from truemap.workspace.files.withholding import agent_lists, why_withheld
from truemap_graph.store import database
from truemap_graph.store.cache.content_cache import ContentCache, unpack
from truemap_graph.store.cache.graph_index import FileRow, GraphIndex
from truemap_graph.store.files import make_private_folder, write_atomically

Rule = list[str]
"""The folder that a pattern counts from, and the pattern."""

_FROM_BEFORE_MASKING = re.compile(r"vectors-1|(?:graphs|content)-[0-9a-f]{12}[-.].*")
"""The names under which the first release cached text with its secrets."""


def purge_if_stricter(disk: Disk) -> None:
    """Purge the cache if the rules now hide more. Call it before reading from a new listing."""
    rules, record = _rules(disk), locations.rules_path(disk.root)
    recorded = _read_record(record)
    # Where the cache cannot be written, the record stays as it is, and the next call tries again.
    with suppress(OSError, sqlite3.Error):
        _clear_unmasked_caches()
        if recorded and recorded[1] == rules:
            return
        if recorded:
            is_due = _is_stricter(rules, recorded[1])
        else:
            is_due = bool(rules) and _was_read_under_other_rules(disk, rules)
        if is_due:
            purge(disk)
        elif not recorded:
            _drop_reviewed_code(disk, [disk.root])
        make_private_folder(record.parent)
        write_atomically(record, json.dumps([str(disk.root), rules]).encode())


def are_rules_outdated(disk: Disk) -> bool:
    """Whether another process has since recorded other rules than a listing has."""
    recorded = _read_record(locations.rules_path(disk.root))
    return recorded is not None and recorded[1] != _rules(disk)


def purge(disk: Disk) -> None:
    """Drop this workspace's cached text. Unrelated workspaces keep their indexes.

    Notes, receipts and memory are not in the cache, and so are not affected.
    """
    folder, roots = locations.cache_folder(), [disk.root, *dict(_overlapping_roots(disk.root))]
    own_names = tuple(locations.index_path(root).stem for root in roots)
    for index in list(folder.glob("graphs-*/*")):
        if index.suffix in (".sqlite", ".partial") and (
            index.name.startswith(own_names) or _files_if_same_project(index, disk)
        ):
            database.discard(index)
    for path in [*folder.glob("content-*.sqlite"), *folder.glob("history-*.sqlite")]:
        with closing(ContentCache(path)) as contents:
            contents.erase()
    shutil.rmtree(locations.pages_folder(), ignore_errors=True)
    _drop_reviewed_code(disk, roots)
    for root in roots:
        _drop_vectors(disk, root)


def _rules(disk: Disk) -> list[Rule]:
    lists = [(each.folder, each.root_path, each.patterns) for each in disk.sealed]
    lists += [(each.folder, each.way_to_root, each.patterns) for each in agent_lists(disk)]
    return [
        [os.path.normpath(disk.root / below / ("../" * way_down.count("/"))), pattern]
        for below, way_down, patterns in lists
        for pattern in patterns
        if pattern.strip() and not pattern.startswith("#")
    ]


def _is_stricter(rules: list[Rule], before: list[Rule]) -> bool:
    """Whether the rules may hide more than before.

    False only if patterns were removed or `!` patterns added, and nothing else changed.
    """
    kept = [rule for rule in before if rule in rules or rule[1].startswith("!")]
    return kept != [rule for rule in rules if rule in before or not rule[1].startswith("!")]


def _was_read_under_other_rules(disk: Disk, rules: list[Rule]) -> bool:
    """For a root that is new to the cache: its files may have been read through a root above or
    below it, or at another path."""
    if any(rule not in others for _, others in _overlapping_roots(disk.root) for rule in rules):
        return True
    indexes = locations.cache_folder().glob("graphs-*/*.sqlite")
    return any(_shows_withheld_file(index, disk) for index in indexes)


def _read_record(path: Path) -> tuple[Path, list[Rule]] | None:
    try:
        root, rules = json.loads(path.read_bytes())
        return Path(root), rules
    except (OSError, ValueError, TypeError):
        return None


def _overlapping_roots(root: Path) -> Iterator[tuple[Path, list[Rule]]]:
    """The recorded workspaces above and below a root, each with its rules."""
    for other, rules in filter(
        None, map(_read_record, locations.rules_path(root).parent.glob("*"))
    ):
        if other in root.parents or root in other.parents:
            yield other, rules


def _files_if_same_project(index: Path, disk: Disk) -> list[FileRow]:
    """The files of an index that has mostly the same paths: one of a clone, a worktree or a moved
    folder. Such indexes start as copies of each other."""
    with suppress(sqlite3.Error, OSError), closing(GraphIndex(index)) as other:
        paths = other.hashes().keys()
        if 2 * len(paths & disk.listing.stamps.keys()) > len(paths):
            return other.files()
    return []


def _shows_withheld_file(index: Path, disk: Disk) -> bool:
    files = _files_if_same_project(index, disk)
    return any(not each.skipped and why_withheld(disk, each.path) for each in files)


def _path_here(disk: Disk, root: Path, path: str) -> str:
    """A path of an overlapping workspace as this one spells it. Empty if it lies outside."""
    file = root / path
    return file.relative_to(disk.root).as_posix() if disk.root in file.parents else ""


def _drop_vectors(disk: Disk, root: Path) -> None:
    """Delete the vectors only if a hidden file has any: they hold no text and are slow to make."""
    if not (path := locations.vector_manifest_path(root)).exists():
        return
    from truemap_graph.store.cache.vectors.manifest import Manifest

    with suppress(sqlite3.Error), closing(Manifest(path)) as manifest:
        paths = {_path_here(disk, root, source) for source in manifest.sources().values()}
        if not any(each and why_withheld(disk, each) for each in paths):
            return
    shutil.rmtree(path.parent)


def _drop_reviewed_code(disk: Disk, roots: list[Path]) -> None:
    """Erase this workspace's texts from the shared cache of reviewed code.

    Other workspaces' texts stay, since some are in no commit and cannot be recovered.
    """

    def receipts() -> bytes:
        files = (each for root in roots for each in root.glob(".truemap/receipts/*.toml"))
        return b"".join(each.read_bytes() for each in files if each.is_file())

    def is_withheld(text_hash: str, path: str, _text: bytes) -> bool:
        return any(
            (here := _path_here(disk, root, path))
            and why_withheld(disk, here)
            and (disk.listing.exists(here) or text_hash.encode() in disk.memo("receipts", receipts))
            for root in roots
        )

    _erase_reviewed_code(is_withheld)


def _clear_unmasked_caches() -> None:
    """Clear the caches from before secrets were masked, for every workspace at once.

    Some workspaces may never be opened again.
    """
    folder = locations.cache_folder()
    names = os.listdir(folder) if folder.is_dir() else []
    if not (old := [folder / name for name in names if _FROM_BEFORE_MASKING.fullmatch(name)]):
        return
    from truemap_analyzers.secrets.files import has_secret_content, has_secret_name
    from truemap_analyzers.secrets.masking import find_masks

    _erase_reviewed_code(
        lambda _, path, text: bool(
            has_secret_name(path) or has_secret_content(text) or find_masks(path, text)
        )
    )
    shutil.rmtree(locations.pages_folder(), ignore_errors=True)
    for path in old:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def _erase_reviewed_code(is_unwanted: Callable[[str, str, bytes], bool]) -> None:
    """`is_unwanted` is given the hash that a receipt has for a text, its file, and the text."""

    def is_chosen(key: str, packed: bytes) -> bool:
        _, text_hash, ref = key.split(":", 2)
        text = next(iter(unpack(packed)), None)
        # A folder's entry lists hashes, and has no text. A `#` may be part of a file's name.
        paths = {ref.partition("::")[0], ref.rpartition("#")[0]} - {""}
        return isinstance(text, str) and any(
            is_unwanted(text_hash, p, text.encode()) for p in paths
        )

    if locations.reviewed_code_path().exists():
        with closing(ContentCache(locations.reviewed_code_path())) as reviewed:
            reviewed.erase(is_chosen)
