"""Answers a task with a packet, and a few words with search results."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.context.code_search import DEFAULT_LIMIT, search
    from truemap.features.context.packets import context
    from truemap.features.context.subjects import subject_of_packet, subject_of_search
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["DEFAULT_LIMIT", "context", "search", "subject_of_packet", "subject_of_search"]
