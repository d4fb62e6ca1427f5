"""What a runner reports of one test case, and what Truemap concludes about a test."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from truemap_graph.reports.wording import escape_controls

CaseStatus = Literal["passed", "failed", "skipped", "expected-failure", "flaky", "not-loaded"]
"""`flaky`: it passed only when run again. `not-loaded`: the entry stands for a file, class or
package whose tests never started, because of an error in an import, a build or a set-up."""

_LONGEST_MESSAGE = 2000
_MOST_LINES = 30
_SEARCHED_FOR_SECRETS = 100_000
# Reporters that may not write ESC in XML spell it as `#x1B` or `\e`.
_TERMINAL_CODE = re.compile(r"(?:\x1b|#x1B|\\e)\[[0-9;?]*[A-Za-z]")


class Case(NamedTuple):
    """One entry of a report, in the terms of JUnit XML."""

    name: str
    classname: str = ""
    file: str = ""
    suites: tuple[str, ...] = ()
    """The names of the suites around it, outermost first."""
    status: CaseStatus = "passed"
    message: str = ""


class Report(NamedTuple):
    """The cases of one results file, or of one command."""

    cases: Sequence[Case]
    folder: str | None = None
    """The folder that the runner ran in, if that is known."""
    paths: frozenset[str] | None = None
    """The only test files that the runner was given, if that is known."""


class Outcome(NamedTuple):
    status: Literal["passed", "failed", "not-run"]
    message: str = ""
    """The failure, or why it counts as not run. Bounded plain text, with secrets masked."""


def plain_message(text: str, *, from_end: bool = False) -> str:
    """The start or the end of a runner's text, with no terminal codes and no secrets."""
    from truemap_analyzers.secrets.masking import mask_free_text

    text = text[-_SEARCHED_FOR_SECRETS:] if from_end else text[:_SEARCHED_FOR_SECRETS]
    masked = mask_free_text(_TERMINAL_CODE.sub("", text).replace("\r\n", "\n"))
    whole = escape_controls(masked).strip()
    lines = whole.split("\n")
    if from_end:
        kept = "\n".join(lines[-_MOST_LINES:])[-_LONGEST_MESSAGE:]
        return kept if kept == whole else f"…{kept}"
    kept = "\n".join(lines[:_MOST_LINES])[:_LONGEST_MESSAGE]
    return kept if kept == whole else f"{kept}…"
