"""Reads from its front matter which files a coding agent's rules file applies to.

| Vendor  | Files                                       | Keys                   | Without globs |
|---------|---------------------------------------------|------------------------|---------------|
| claude  | `.claude/rules/**/*.md`                     | `paths`                | always        |
| cursor  | `.cursor/rules/**/*.mdc` and `**/RULE.md`   | `globs`, `alwaysApply` | on request    |
| copilot | `.github/instructions/**/*.instructions.md` | `applyTo`              | on request    |

No YAML parser is used, since the vendors accept what is not YAML, such as `globs: **/*.go`.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from truemap_analyzers.parsing.source import as_text
from truemap_graph.lazy_patterns import lazy_pattern


class Glob(NamedTuple):
    text: str
    """As written, without quotes."""
    line: int
    start: int
    """In UTF-8 bytes."""


class RuleFile(NamedTuple):
    vendor: str
    """`claude`, `cursor` or `copilot`."""
    folder: str
    """The folder that the rules cover and their globs count from: empty, or ending in a slash."""
    globs: tuple[Glob, ...]
    is_always_applied: bool

    def applies_to(self, path: str) -> bool:
        """Whether the vendor's agent is given these rules, unasked, for a file."""
        if self.is_always_applied:
            return path.startswith(self.folder)
        last = next((glob for glob in reversed(self.globs) if self.matches(glob, path)), None)
        return last is not None and not last.text.startswith("!")

    def matches(self, glob: Glob, path: str) -> bool:
        """Whether one glob matches a file. A leading `!` is disregarded."""
        if not path.startswith(self.folder) or not _may_match(glob.text.removeprefix("!"), path):
            return False
        matches = _matcher(self.vendor, glob.text.removeprefix("!"))
        # Rules in a subfolder are also written with globs that count from the repository's root.
        is_from_root = bool(self.folder) and glob.text.lstrip("!/").startswith(self.folder)
        return matches(path[len(self.folder) :]) or (is_from_root and matches(path))


def is_rule_file(path: str) -> bool:
    return bool(_LOCATION.fullmatch(path))


def read_rule_file(path: str, source: bytes) -> RuleFile | None:
    """Read normalised content. None for a path at which no vendor looks for rules."""
    if not (location := _LOCATION.fullmatch(path)):
        return None
    vendor = location.lastgroup or ""
    front_matter = _FRONT_MATTER.match(as_text(source))
    lines = front_matter[0].rstrip("\n").split("\n") if front_matter else []
    globs = tuple(_globs(lines[:-1], _GLOB_KEYS[vendor]))
    if vendor == "cursor":
        is_always_applied = any(map(_ALWAYS_APPLY.match, lines))
    else:
        is_always_applied = vendor == "claude" and not globs
    return RuleFile(vendor, location["folder"], globs, is_always_applied)


_LOCATION = lazy_pattern(
    r"(?P<folder>(?:[^/]+/)*?)(?:(?P<claude>\.claude/rules/.+\.md)"
    r"|(?P<cursor>\.cursor/rules/(?:.+\.mdc|.+/RULE\.md))"
    r"|(?P<copilot>\.github/instructions/.+\.instructions\.md))"
)
_GLOB_KEYS = {"claude": "paths", "cursor": "globs", "copilot": "applyTo"}
_FRONT_MATTER = lazy_pattern(r"---[ \t]*\n(?:.*\n){0,500}?---[ \t]*(?:\n|\Z)")
_ALWAYS_APPLY = lazy_pattern(r"alwaysApply *: *(?i:true)\b")
_ITEM = lazy_pattern(r"""(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^,"'])+""")
_BRACES = lazy_pattern(r"\{([^{}]*)\}")
_LONGEST_LINE = 4000
_MOST_ALTERNATIVES = 1000
_MOST_WILDCARDS = 6
"""Matching backtracks at each wildcard, so a glob with more of them matches nothing."""


def _globs(lines: list[str], key: str) -> Iterator[Glob]:
    """The items of a key's value: a comma-separated string, or a list in either YAML style."""
    is_inside = False
    for number, line in enumerate(lines, 1):
        if opening := re.match(rf"{key} *: *(?:[|>][-+]?\s*$)?", line):
            is_inside = True
        elif re.match(r"[^\s#\[\]-]", line):
            is_inside = False
        if not is_inside or len(line) > _LONGEST_LINE:
            continue
        value = re.split(r"(?:^|\s)#", line)[0]
        for item in _ITEM.finditer(value, opening.end() if opening else 0):
            text = item[0].strip().removeprefix("- ").strip()
            # The brackets of a list are unpaired within an item, unlike those of `[id]`.
            if text.count("[") != text.count("]") or re.fullmatch(r"\[[^\[\]]*\]", text):
                text = text.removeprefix("[").removesuffix("]").strip()
            if text not in ("", "-", "null", "~"):
                yield Glob(text, number, len(value[: value.index(text, item.start())].encode()))


def _may_match(glob: str, path: str) -> bool:
    """Whether a path has a glob's literal text. This spares the hook compiling most globs."""
    simple_start = re.split(r"[{\[\\]", glob)[0]
    return all(text in path for text in re.split(r"[*?/]", simple_start) if text != ".")


@lru_cache(maxsize=1024)
def _matcher(vendor: str, glob: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    patterns = [_as_gitignore(vendor, each.removeprefix("./")) for each in _expanded(glob)]
    try:
        return GitIgnoreSpec.from_lines(
            each for each in patterns if len(re.findall(r"\*+", each)) <= _MOST_WILDCARDS
        ).match_file
    except (ValueError, re.error):
        return lambda path: False


def _as_gitignore(vendor: str, glob: str) -> str:
    """Claude Code drops a final `/**` and matches as git does. Copilot, in VS Code, matches at
    any depth."""
    if vendor == "claude":
        return glob.removesuffix("/**")
    return f"**/{glob}" if vendor == "copilot" and not glob.startswith(("/", "**/")) else glob


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` as `*.ts` and `*.tsx`."""
    pending, done = [glob], list[str]()
    while pending and len(done) < _MOST_ALTERNATIVES:
        text = pending.pop()
        if braces := _BRACES.search(text):
            before, after = text[: braces.start()], text[braces.end() :]
            pending += [before + each.strip() + after for each in braces[1].split(",")]
        else:
            done.append(text)
    return done
