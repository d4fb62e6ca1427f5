"""Reads a file that the user names on the command line."""

import sys
from collections.abc import Callable
from typing import TypeVar

from truemap.workspace.workspace import Workspace
from truemap_graph.errors import FormatError, TruemapError

T = TypeVar("T")

_MOST_BYTES = 10_000_000


def read_given(
    workspace: Workspace, name: str, parse: Callable[[bytes], T], limit: int = _MOST_BYTES
) -> T:
    """Parse a file, or for `-`, stdin."""
    try:
        if name == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(workspace.start / name, "rb") as file:
                data = file.read(limit + 1)
        if len(data) > limit:
            raise FormatError(f"it is larger than {limit // 1_000_000} MB")
        return parse(data)
    except OSError as error:
        raise TruemapError(f"cannot read {name} ({error.strerror})") from None
    except FormatError as error:
        raise TruemapError(f"{name} is refused: {error}") from None
