"""Answers a task with a packet, and a few words with search results."""

from truemap.features.context.code_search import DEFAULT_LIMIT, search
from truemap.features.context.packets import context
from truemap.features.context.subjects import subject_of_packet, subject_of_search

__all__ = ["DEFAULT_LIMIT", "context", "search", "subject_of_packet", "subject_of_search"]
