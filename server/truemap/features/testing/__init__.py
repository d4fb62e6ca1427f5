"""A project's tests: which refs name them, what results say of them, and how to run them."""

from typing import TYPE_CHECKING

from truemap.lazy_exports import lazy_exports

if TYPE_CHECKING:
    from truemap.features.testing.cases import Outcome
    from truemap.features.testing.discovery import is_test, tests_in, why_not_a_test
    from truemap.features.testing.planning import Plan, plan_tests
    from truemap.features.testing.result_files import newer_change, read_results
    from truemap.features.testing.results import Results
    from truemap.features.testing.running import Progress, Run, run_tests
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "Outcome",
    "Plan",
    "Progress",
    "Results",
    "Run",
    "is_test",
    "newer_change",
    "plan_tests",
    "read_results",
    "run_tests",
    "tests_in",
    "why_not_a_test",
]
