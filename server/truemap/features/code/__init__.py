"""Questions about the code alone: what a ref names, what changed, and what a change reaches."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.code.impact import impact_of_diff
    from truemap.features.code.locate import ref_around
else:
    __getattr__ = lazy_exports(__name__)

__all__ = ["impact_of_diff", "ref_around"]
