"""Proposes changes to notes, and accepts or rejects them. Notes change in no other way."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.review.anchor_advice import with_anchor_advice
    from truemap.features.review.brake import set_or_lift_brake
    from truemap.features.review.decisions import accept_patches, reject_patches
    from truemap.features.review.guard_advice import (
        can_offer_guards,
        guard_choices,
        offered_guards,
        with_guard_advice,
    )
    from truemap.features.review.lists import (
        list_notes,
        review_log,
        review_queue,
        show_notes,
        show_patches,
        with_diffs,
    )
    from truemap.features.review.outdated_reviews import show_outdated
    from truemap.features.review.proposals import propose_changes, propose_comment, propose_notes
    from truemap.features.review.proposed_code import with_proposal_diffs
    from truemap.features.review.pruning import prune
    from truemap.features.review.shown_versions import ShownVersions, ids_in, version_of
    from truemap.features.review.successor_diffs import with_successor_diffs
    from truemap.features.review.upgrades import pending_upgrades, upgrade_receipts
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "ShownVersions",
    "accept_patches",
    "can_offer_guards",
    "guard_choices",
    "ids_in",
    "list_notes",
    "offered_guards",
    "pending_upgrades",
    "propose_changes",
    "propose_comment",
    "propose_notes",
    "prune",
    "reject_patches",
    "review_log",
    "review_queue",
    "set_or_lift_brake",
    "show_notes",
    "show_outdated",
    "show_patches",
    "upgrade_receipts",
    "version_of",
    "with_anchor_advice",
    "with_diffs",
    "with_guard_advice",
    "with_proposal_diffs",
    "with_successor_diffs",
]
