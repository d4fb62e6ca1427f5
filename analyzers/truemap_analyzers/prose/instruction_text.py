"""Reads the text of a file of instructions for coding agents: its rules, and what it imports."""

import re
from functools import lru_cache

from truemap_graph.lazy_patterns import lazy_pattern

GUIDANCE_OPENING, GUIDANCE_CLOSING = "<!-- truemap -->", "<!-- /truemap -->"
"""The markers around the paragraph that `truemap setup` adds."""


@lru_cache(maxsize=32)
def rules_in(text: str) -> tuple[int, str]:
    """The line on which a file's own rules start, and their text. That is empty if it has none.

    Front matter, comments, lines that only import, and Truemap's own paragraph are not rules.
    """
    text = _IMPORT_LINE.sub(_blanked, _without_asides(text))
    text = _STOCK_OPENING.sub("", _TITLE.sub(_blanked, text))
    prose = _HEADING.sub("", text)
    if not prose.strip() or _only_points_elsewhere(prose):
        return 1, ""
    line = text.count("\n", 0, len(text) - len(text.lstrip())) + 1
    return line, re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, text.strip().split("\n"))))


@lru_cache(maxsize=32)
def imports_in(text: str) -> tuple[str, ...]:
    """The paths after `@`, as written. Code and comments import nothing."""
    prose = _CODE.sub(" ", _without_asides(text))
    paths = (match[1].partition("#")[0].replace("\\ ", " ") for match in _IMPORT.finditer(prose))
    return tuple(dict.fromkeys(path.rstrip(".,;:!?)") for path in paths))


_FENCE = r"^[ \t]*(?P<fence>```+|~~~+)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)"
_FRONT_MATTER = r"\A---[ \t]*\n(?:.*\n){0,500}?---[ \t]*$"
_ASIDE = lazy_pattern(
    rf"{_FRONT_MATTER}|{_FENCE}|^{GUIDANCE_OPENING}(?s:.{{0,4000}}?){GUIDANCE_CLOSING}"
    r"|^[ \t]*<!--(?s:.*?)(?:-->|\Z)",
    re.MULTILINE,
)
_CODE = lazy_pattern(rf"{_FENCE}|`[^`\n]*`", re.MULTILINE)
_IMPORT = lazy_pattern(r"(?<!\S)@((?:\\ |[^\s\\])+)")
_IMPORT_LINE = lazy_pattern(r"^(?:[-*] )?@[\w./~-]+\.(?:md|mdc|txt)[ \t]*$", re.MULTILINE)
_HEADING = lazy_pattern(r"^#{1,6} .*", re.MULTILINE)
_FILE_NAME = r"(?:AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md"
_TITLE = lazy_pattern(rf"\A\n*# {_FILE_NAME}[ \t]*$", re.MULTILINE)
# Claude Code's `/init` opens every file with this.
_STOCK_OPENING = lazy_pattern(r"This file provides guidance to .{1,80} in this repository\.")
_POINTER = lazy_pattern(rf"(?:\[[^\]\n]*\]\()?[\w./@-]*{_FILE_NAME}")
_POINTING_WORD = lazy_pattern(
    r"\b(?:see|read|follow|refer|please|to|the|for|all|and|are|in|live|this|file|root|project"
    r"|repo(?:sitory)?|agents?|ai|coding|instructions|guid(?:ance|elines)|rules|conventions)\b",
    re.IGNORECASE,
)
_LONGEST_POINTER = 300


def _without_asides(text: str) -> str:
    """Every line keeps its number. A comment inside a code fence is an example, and stays."""
    return _ASIDE.sub(lambda match: match[0] if match["fence"] else _blanked(match), text)


def _blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _only_points_elsewhere(prose: str) -> bool:
    """Whether a file says no more than "See AGENTS.md"."""
    if len(prose := prose.strip()) > _LONGEST_POINTER:
        return False
    rest, pointers = _POINTER.subn("", prose)
    return pointers > 0 and not re.search(r"\w", _POINTING_WORD.sub("", rest))
