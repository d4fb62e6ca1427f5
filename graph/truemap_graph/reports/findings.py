"""Findings as text."""

import re

from truemap_graph.documents.findings import AFTER_A_CHANGE, ON_IMPORTS, CheckReport, Finding
from truemap_graph.reports.wording import POSSIBLY_FALSE, count, one_line, quoted, shorten

_START_OF_CLAIM = re.compile(r'\. (?=[A-Z][a-z]+: ")')
"""A finding on a note says what happened, and then quotes the note."""


def finding_text(finding: Finding) -> str:
    """Like `finding_line`, but a note that may be false comes after the lines that changed."""
    problem, *claim = _START_OF_CLAIM.split(finding.message, maxsplit=1)
    if finding.code not in AFTER_A_CHANGE or not claim:
        return finding_line(finding)
    lines = [finding_line(finding.model_copy(update={"message": problem}))]
    lines += [quoted(finding.diff)] * bool(finding.diff)
    return "\n".join([*lines, one_line(f"  {POSSIBLY_FALSE}. {claim[0]}")])


def finding_line(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}"
    return one_line(f"{place}: {finding.severity} {finding.code}: {message_of(finding)}")


def failure_sentence(output: str) -> str:
    """The end of a `broken-note` finding's message, which quotes what the test said."""
    return f" The failure: {shorten(output, 400)}"


def message_of(finding: Finding) -> str:
    return finding.message + (f" (note {finding.note})" if finding.note else "")


def summary_line(report: CheckReport, advice: str) -> str:
    """The line that counts a report's findings. `advice` is added if a note needs review."""
    errors = sum(finding.severity == "error" for finding in report.findings)
    found = f"{count(errors, 'error')}, {count(len(report.findings) - errors, 'warning')}"
    older = f" Left out {count(report.older, 'older finding')}." if report.older else ""
    to_review = any(each.note and each.code not in ON_IMPORTS for each in report.findings)
    vouched = f" Listed {count(len(report.reviews), 'review')} to read." * bool(report.reviews)
    checked = f"Checked {count(report.notes, 'note')}: {found}."
    return f"{checked}{older}{f' {advice}' * to_review}{vouched}"
