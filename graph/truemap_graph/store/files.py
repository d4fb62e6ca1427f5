"""Reads and writes single files without following links or leaving half a file."""

import os
import stat
import time
from contextlib import ExitStack
from io import BufferedReader
from pathlib import Path

from truemap_graph.errors import UnreadableError

SYMLINK = "a symbolic link, which is never followed"
NOT_A_FILE = "not a regular file"
LEFTOVERS = f".{'[0-9a-f]' * 12}.tmp"
"""Matches what `write_atomically` leaves if its process is killed."""

_TRUSTED_AGE_NS = 2_000_000_000


def stamp_of(status: os.stat_result) -> str:
    """A stamp of a file's metadata, which changes whenever the file does.

    It is empty for a file so new that it could change again within the clock's resolution.
    """
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    age = time.time_ns() - (modified if modified > changed else changed)
    return "" if abs(age) < _TRUSTED_AGE_NS else f"{hash((status.st_size, modified, changed))}"


def stamps_in(folder: Path) -> dict[str, str]:
    """By name, the stamp of each entry of a folder."""
    stamps = {}
    with ExitStack() as stack:
        # Given a descriptor, the system need not follow the whole path for each entry.
        opened = (
            os.open(folder, os.O_RDONLY | os.O_DIRECTORY) if os.scandir in os.supports_fd else None
        )
        if opened is not None:
            stack.callback(os.close, opened)
        for entry in stack.enter_context(os.scandir(folder if opened is None else opened)):
            try:
                stamps[entry.name] = stamp_of(entry.stat(follow_symlinks=False))
            except OSError:
                stamps[entry.name] = ""
    return stamps


def open_regular(path: str | Path) -> BufferedReader:
    """Open a regular file. A link or a FIFO is refused, even one that has only just appeared."""
    mode = os.lstat(path).st_mode
    if not stat.S_ISREG(mode):
        raise UnreadableError(SYMLINK if stat.S_ISLNK(mode) else NOT_A_FILE)
    guards = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | guards))


def read_regular(path: str | Path, limit: int) -> bytes:
    try:
        with open_regular(path) as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise UnreadableError(f"larger than {limit // 1_000_000} MB")
            return file.read()
    except OSError as error:
        raise UnreadableError((error.strerror or "cannot be read").lower()) from None


def make_private_folder(folder: Path) -> None:
    """Make a folder and any missing above it, for their owner alone."""
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def write_atomically(path: Path, data: bytes, mode: int | None = None) -> None:
    """Replace a file, or a link in its place, so that a crash leaves the old content or the new."""
    temporary = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
