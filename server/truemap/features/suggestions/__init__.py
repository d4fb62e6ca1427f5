"""Offers the claims in a repository's comments, docs, tests and imports as notes."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.suggestions.decisions import (
        accept_suggestions,
        dismiss_suggestions,
        find_in_comment,
        find_suggestions,
    )
    from truemap.features.suggestions.listing import suggest, with_longer_history
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "accept_suggestions",
    "dismiss_suggestions",
    "find_in_comment",
    "find_suggestions",
    "suggest",
    "with_longer_history",
]
