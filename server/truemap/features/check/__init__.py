"""Finds what is no longer true, for `truemap check` and for an editor's diagnostics."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.check.attention import with_rule_findings
    from truemap.features.check.note_findings import anchor_problems, guard_problems
    from truemap.features.check.passages import with_passages
    from truemap.features.check.report import check, exit_status
    from truemap.features.check.repository import check_repository
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "anchor_problems",
    "check",
    "check_repository",
    "exit_status",
    "guard_problems",
    "with_passages",
    "with_rule_findings",
]
