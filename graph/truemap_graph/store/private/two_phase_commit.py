"""A two-phase commit between the private store and one file write outside it.

First the receipts are stored as a `PreparedWrite`, with a marker that tells whether the file write
happened. Whoever opens the store next checks the marker, and commits or discards them. That is the
same command, unless it was killed.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from truemap_graph.documents.memory import Memory, StepReceipt
from truemap_graph.documents.sharing import Share
from truemap_graph.errors import FormatError, TruemapError, UnreadableError
from truemap_graph.store.committed.journal import still_to_write
from truemap_graph.store.files import make_private_folder, read_regular
from truemap_graph.store.private.documents import (
    PreparedWrite,
    PrivateStore,
    as_store_error,
    open_private,
)
from truemap_graph.store.private.memory_index import MemoryIndex

_MOST_BYTES = 1_000_000_000


class CommitMarker(NamedTuple):
    """Tells whether the file write happened: the file then contains `mark`.

    With an empty `mark` the write is a deletion, and has happened if the file is gone.
    """

    folder: Path
    name: str
    mark: str = ""


@contextmanager
def open_settled(path: Path, *, write: bool = False) -> Iterator[PrivateStore]:
    """Open a transaction on the private store, after finishing any pending two-phase commit."""
    while True:
        with open_private(path, write=write) as store:
            if not store.count(PreparedWrite):
                yield store
                return
        with _commit_lock(path):
            _settle(path)


@contextmanager
def two_phase_commit(path: Path) -> Iterator[None]:
    """Run a block as a two-phase commit.

    The block must first call `prepare_write` and commit that transaction, and then write only
    outside the store. On leaving, the prepared write is applied or discarded.
    """
    with _commit_lock(path):
        _settle(path)
        try:
            yield
        finally:
            # The outcome is decided by now, and the next command can record it as well.
            with suppress(TruemapError):
                _settle(path)


def prepare_write(
    store: PrivateStore,
    marker: CommitMarker,
    about: str,
    receipts: Sequence[StepReceipt],
    memory: Memory | None = None,
) -> None:
    """Phase one: record the receipts and the memory to store once `marker` shows the write."""
    prepared = PreparedWrite(
        id=receipts[0].id,
        folder=quote(os.fsencode(marker.folder)),
        name=quote(os.fsencode(marker.name)),
        mark=marker.mark,
        about=about,
        receipts=tuple(receipts),
        memory=memory,
    )
    store.put(prepared, about)


@contextmanager
def _commit_lock(path: Path) -> Iterator[None]:
    from filelock import FileLock

    with ExitStack() as stack:
        with as_store_error(path):
            make_private_folder(path.parent)
            stack.enter_context(FileLock(path.with_name("handover.lock"), mode=0o600))
        yield


def _settle(path: Path) -> None:
    """Phase two: apply each prepared write whose file write happened, and discard the rest."""
    with open_private(path, write=True) as store:
        for prepared in store.all(PreparedWrite):
            store.delete(prepared)
            if _has_happened(prepared):
                _keep(store, prepared)


def _has_happened(prepared: PreparedWrite) -> bool:
    folder = Path(os.fsdecode(unquote_to_bytes(prepared.folder)))
    name = os.fsdecode(unquote_to_bytes(prepared.name))
    with suppress(FormatError):
        if name in (unwritten := still_to_write(folder)):
            return prepared.mark.encode() in (unwritten[name] or b"")
    if not prepared.mark:
        return not os.path.lexists(folder / name)
    try:
        return prepared.mark.encode() in read_regular(folder / name, _MOST_BYTES)
    except UnreadableError:
        return False


def _keep(store: PrivateStore, prepared: PreparedWrite) -> None:
    for receipt in prepared.receipts:
        store.put(receipt, prepared.about)
        if share := store.get(Share, receipt.patch):
            store.delete(share)
    if memory := prepared.memory:
        store.put(memory, memory.id)
        MemoryIndex(store).add(memory)
