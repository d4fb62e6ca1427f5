"""Finds the private store that belongs to a workspace."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from truemap.workspace import locations
from truemap.workspace.workspace import Workspace
from truemap_analyzers.git import GitError
from truemap_graph.errors import TruemapError
from truemap_graph.ids import digest
from truemap_graph.store.files import make_private_folder, write_atomically
from truemap_graph.store.handover import handing_over, open_settled
from truemap_graph.store.memory_index import MemoryIndex
from truemap_graph.store.private import PrivateStore, open_private

_ID_FILE = "truemap-id"
_STORE = "private.sqlite"


@contextmanager
def private_store(workspace: Workspace, *, write: bool = False) -> Iterator[PrivateStore]:
    """Memory, pending shares, the brake and their receipts."""
    with open_settled(private_folder(workspace, write=write) / _STORE, write=write) as store:
        if write:
            # The first writer makes the index, so that readers need not race to.
            MemoryIndex(store)
        yield store


def private_handover(workspace: Workspace) -> AbstractContextManager[None]:
    """For a step that writes both in the private store and outside it. See `handing_over`."""
    return handing_over(private_folder(workspace, write=True) / _STORE)


def foreign_store(
    workspace: Workspace, *, write: bool = False
) -> AbstractContextManager[PrivateStore]:
    """What was imported. It is a file of its own, so that no bundle can touch anything else."""
    return open_private(private_folder(workspace, write=write) / "foreign.sqlite", write=write)


def registry(*, write: bool = False) -> AbstractContextManager[PrivateStore]:
    """The repositories that the user has registered."""
    return open_private(locations.data_folder() / "registry.sqlite", write=write)


def private_folder(workspace: Workspace, *, write: bool = False) -> Path:
    """Keyed by an id in git's common folder, so worktrees share it and it follows a move.

    Without git the key is the root's path. A later `git init` takes that key for its id.
    """
    by_path = locations.data_folder() / digest(os.fsencode(workspace.root))
    try:
        answer = workspace.git.run("rev-parse", "--git-common-dir", "--show-prefix")
    except GitError:
        # Git may be off the path, or distrust the folder's owner. The memory is the same.
        id_file = workspace.root / ".git" / _ID_FILE
        return by_path.with_name(_read_id(id_file)) if os.path.isfile(id_file) else by_path
    common, prefix = os.fsdecode(answer).split("\n")[:2]
    id_file = workspace.root / common / _ID_FILE
    if write and not id_file.exists():
        _write_id(id_file, by_path.name if by_path.exists() else secrets.token_hex(10))
    if by_path.exists() and (prefix or not id_file.exists()):
        return by_path
    # Refs count from the root, so each root inside one git repository has a store of its own.
    within = f"-{digest(os.fsencode(prefix))}" if prefix else ""
    return by_path.with_name(_read_id(id_file) + within) if id_file.exists() else by_path


def _write_id(id_file: Path, id: str) -> None:
    from filelock import FileLock

    try:
        make_private_folder(locations.data_folder())
        with FileLock(locations.data_folder() / "ids.lock"):
            if not id_file.exists():
                write_atomically(id_file, f"{id}\n".encode())
    except OSError as error:
        raise TruemapError(f"cannot write {error.filename or id_file} ({error.strerror})") from None


def _read_id(id_file: Path) -> str:
    id = id_file.read_bytes().decode(errors="replace").strip()
    if not re.fullmatch(r"[0-9a-f]{20}", id):
        folder = locations.data_folder()
        raise TruemapError(f"{id_file} is damaged; it must hold the name of a folder in {folder}")
    return id
