"""Findings as text, as GitHub Actions annotations and as SARIF."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from truemap.cli.output import escape_for_terminal
from truemap.workspace.files.file_set import FileSet
from truemap_graph.documents.findings import (
    HOW_TO_FIX,
    MEANINGS,
    CheckReport,
    Code,
    Finding,
    severity_of,
)
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.errors import UnreadableError
from truemap_graph.reports.findings import finding_line, finding_text, message_of, summary_line
from truemap_graph.reports.reviews import review_details, review_line, review_message
from truemap_graph.reports.wording import count

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ANNOTATIONS_SHOWN = 10
"""GitHub keeps this many annotations of each level from one step, and drops the rest."""
_DIFF_LINES_IN_TEXT = 80
_DIFF_LINES_IN_A_NOTICE = 30
_HOW_TO_REVIEW = "Run `truemap review` to confirm, revise or retire the note, and commit .truemap/."


def as_text(report: CheckReport) -> str:
    reviews = (
        line
        for each in report.reviews
        for line in (review_line(each), *review_details(each, _DIFF_LINES_IN_TEXT))
    )
    return "\n".join([*map(finding_text, report.findings), *reviews, _tally(report)])


def as_annotations(report: CheckReport, prefix: str) -> str:
    """Render GitHub annotations. `prefix` is the root's path from git's top level."""
    lines = []
    for each in report.findings:
        path, line = _place(each, prefix)
        properties = f"file={_escaped(path, ':,')},line={line},title={each.code}"
        lines.append(
            f"::{each.severity} {properties}::{_escaped(escape_for_terminal(message_of(each)))}"
        )
    notices: list[str] = []
    unshown: list[str] = []
    for level, dropped in _dropped_by_github(report):
        notices.append(
            f"{count(len(dropped), f'more {level}')} not annotated, since GitHub shows only "
            f"{_ANNOTATIONS_SHOWN}. See the end of this step's log, or run `truemap check`."
        )
        # The log shows an annotation's message without its file.
        unshown += (escape_for_terminal(f"Not annotated: {finding_line(each)}") for each in dropped)
    # One notice is kept for counting the rest, and one for a warning.
    room = _ANNOTATIONS_SHOWN - len(notices) - bool(report.warnings)
    if unlisted := report.reviews[room - 1 :] if len(report.reviews) > room else ():
        notices.append(
            f"{count(len(unlisted), 'more review')} not annotated, since GitHub shows only "
            f"{_ANNOTATIONS_SHOWN} notices. See the end of this step's log."
        )
        unshown += (escape_for_terminal(f"Not annotated: {review_line(e)}") for e in unlisted)
    annotated = report.reviews[: len(report.reviews) - len(unlisted)]
    lines += (_review_notice(each, prefix) for each in annotated)
    notices += report.warnings
    lines += (f"::notice title=truemap::{_escaped(escape_for_terminal(each))}" for each in notices)
    return "\n".join([*lines, *unshown, _tally(report)])


def as_sarif(report: CheckReport, prefix: str, files: FileSet) -> str:
    from importlib.metadata import version

    rules = [
        {
            "id": code,
            "shortDescription": {"text": meaning},
            "fullDescription": {"text": f"{meaning} {_consequence(code)}"},
            "help": {"text": HOW_TO_FIX.get(code, _HOW_TO_REVIEW)},
            "defaultConfiguration": {"level": severity_of(code)},
        }
        for code, meaning in MEANINGS.items()
    ]
    notices = [{"level": "warning", "message": _plain(each)} for each in report.warnings]
    run = {
        "tool": {"driver": {"name": "Truemap", "version": version("truemap"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "utf16CodeUnits",
        "results": [_result(each, prefix, files) for each in report.findings],
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _review_notice(review: VouchedNote, prefix: str) -> str:
    text = "\n".join([review_message(review), *review_details(review, _DIFF_LINES_IN_A_NOTICE)])
    place = f"file={_escaped(prefix + review.path, ':,')},line={review.line}"
    return f"::notice {place},title={review.action}::{_escaped(escape_for_terminal(text))}"


def _tally(report: CheckReport) -> str:
    return summary_line(report, "Run `truemap review`.")


def _dropped_by_github(report: CheckReport) -> Iterator[tuple[str, list[Finding]]]:
    for level in ("error", "warning"):
        if dropped := [f for f in report.findings if f.severity == level][_ANNOTATIONS_SHOWN:]:
            yield level, dropped


def _consequence(code: Code) -> str:
    when = "" if severity_of(code) == "error" else " only with `--strict`"
    return f"This fails `truemap check`{when}."


def _place(finding: Finding, prefix: str) -> tuple[str, int]:
    """Where to report a finding. CI hosts cannot annotate a folder, so its note's file is used."""
    if finding.path.endswith("/") and finding.note_path:
        return prefix + finding.note_path, 1
    return prefix + finding.path, finding.line


def _escaped(text: str, reserved: Iterable[str] = ()) -> str:
    return "".join(quote(c) if c in ("%", "\r", "\n", *reserved) else c for c in text)


def _result(finding: Finding, prefix: str, files: FileSet) -> dict[str, Any]:
    path, line = _place(finding, prefix)
    place = {
        "artifactLocation": {"uri": quote(path), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line, "endLine": line, **_columns(finding, files)},
    }
    related = [
        {
            "id": number,
            "message": _plain(each.message),
            "physicalLocation": {
                "artifactLocation": {"uri": quote(prefix + each.path), "uriBaseId": "%SRCROOT%"},
                "region": {"startLine": each.line},
            },
        }
        for number, each in enumerate(finding.related)
    ]
    return {
        "ruleId": finding.code,
        "ruleIndex": list(MEANINGS).index(finding.code),
        "level": finding.severity,
        "message": _plain(message_of(finding)),
        "locations": [{"physicalLocation": place}],
        **({"relatedLocations": related} if related else {}),
    }


def _columns(finding: Finding, files: FileSet) -> dict[str, int]:
    """Convert a finding's columns for SARIF.

    SARIF counts UTF-16 code units from 1, where a finding counts UTF-8 bytes from 0.
    """
    line = b""
    with suppress(UnreadableError):
        path, number = _place(finding, "")
        source = files.unmasked.content(path).source
        line = b"".join(source.split(b"\n", number)[number - 1 : number])
    start, end = (
        len(line[:offset].decode(errors="replace").encode("utf-16-le")) // 2 + 1
        for offset in (finding.start, finding.end or len(line))
    )
    return {"startColumn": start, "endColumn": end}


def _plain(text: str) -> dict[str, str]:
    """Escape braces and brackets, which SARIF reads as placeholders and links in plain text."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", re.sub(r"[{}]", r"\g<0>\g<0>", text))}
