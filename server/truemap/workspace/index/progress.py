"""What an update of the index reports, while it runs and when it ends."""

from collections.abc import Callable
from typing import NamedTuple

Progress = Callable[[str, int, int], None]
"""Told the stage, how much of it is done and how much there is. It may raise to cancel."""


class Update(NamedTuple):
    changed: int = 0
    """Files added, edited or removed."""
    resolved: int = 0
