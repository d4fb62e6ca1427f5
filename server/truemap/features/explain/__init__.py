"""Gathers all that is known about one node: owners, notes, callers, tests and dataflow."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.explain.explanation import explain, explain_path
    from truemap.features.explain.follow_up import FollowUp, OwnerToAsk, follow_up_on
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["FollowUp", "OwnerToAsk", "explain", "explain_path", "follow_up_on"]
