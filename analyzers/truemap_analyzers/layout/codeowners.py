"""Answers who owns a path by CODEOWNERS, as GitHub or GitLab would."""

import re
from collections.abc import Callable, Hashable, Sequence
from fnmatch import translate
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

from truemap_graph.lazy_patterns import lazy_pattern

T = TypeVar("T")


class Files(Protocol):
    """The part of a `Repository` that is needed here."""

    def exists(self, path: str) -> bool: ...

    def named(self, basename: str) -> Sequence[str]: ...

    def text(self, path: str) -> str | None: ...

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T: ...


class CodeOwner(NamedTuple):
    """One owner as written, and the rule that names it."""

    name: str
    file: str
    line: int
    section: str
    """The GitLab section, or empty outside any."""


def code_owners(path: str, repository: Files) -> list[CodeOwner]:
    """The owners of a file, each once. A folder's are those of any new file directly inside it."""
    parts = path.split("/")
    present = set(parts)
    owners: dict[str, CodeOwner] = {}
    for rules in repository.memo("codeowners", lambda: _read(repository)):
        for rule in rules:
            if rule.literals <= present and _matches(rule.globs, parts):
                for owner in rule.owners:
                    owners.setdefault(owner.name, owner)
                break
    return list(owners.values())


def codeowners_file(repository: Files) -> str:
    """The path of the CODEOWNERS file in effect, even if unreadable. Empty if there is none."""
    return next(filter(repository.exists, _GITHUB_PLACES + _GITLAB_PLACES), "")


class _Rule(NamedTuple):
    globs: tuple[str, ...]
    """One `fnmatch` pattern for each part of a path, where `**` is any number of parts."""
    literals: frozenset[str]
    """Parts that every matching path has, which rules out most paths at once."""
    owners: tuple[CodeOwner, ...]


_GITHUB_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_GITLAB_PLACES = ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_LONGEST_GLOB = 1000
"""No file's name is near this, and `fnmatch` can take quadratic time."""
_PATTERN = lazy_pattern(r"(?>(?:\\.|\S)+)")
_SECTION = lazy_pattern(r"\^?\[([^\]]*)\](?:\[[^\]]*\])?(?=\s|$)")
_GITHUB_OWNER = lazy_pattern(r"@[\w.-]+(/[\w.-]+)?|[^@\s]+@[^@\s]+")
_GITLAB_OWNER = lazy_pattern(r"(?<![\w@.+-])(?:@@?\w[\w./-]*|[\w.+-]++@\w[\w.-]*)")


def _read(repository: Files) -> list[list[_Rule]]:
    """Each section's rules, in the order in which to try them."""
    on_gitlab = not repository.exists(".github/") and (
        repository.exists(".gitlab-ci.yml") or repository.exists(".gitlab/")
    )
    if not (file := codeowners_file(repository)) or not (text := repository.text(file)):
        return []
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))]
    if file in _GITLAB_PLACES and (
        on_gitlab
        or file not in _GITHUB_PLACES
        or any(_opens_section(line, repository) for line in lines)
    ):
        return _gitlab_sections(file, lines)
    return [_github_rules(file, lines)]


def _opens_section(line: str, repository: Files) -> bool:
    """`[id] @team` is a GitHub rule where a folder has that name."""
    heading = _SECTION.match(line)
    return bool(heading and not repository.named(f"{heading[0]}/"))


def _github_rules(file: str, lines: list[str]) -> list[_Rule]:
    rules = []
    for number, line in enumerate(lines, 1):
        written = _PATTERN.match(line)
        if not written or line.startswith(("#", "\\#", "!")):
            continue
        names = line[written.end() :].partition("#")[0].split()
        if not all(_GITHUB_OWNER.fullmatch(name) for name in names):
            continue
        pattern = written[0]
        globs = _globs(pattern, ranges=False)
        if "/" not in pattern.rstrip("/"):
            globs.insert(0, "**")
        if pattern.endswith("/") or globs[-1] == "**":
            globs += ["**", "*"]
        elif globs[-1] != "*":
            globs.append("**")
        rules.append(_rule(globs, [CodeOwner(name, file, number, "") for name in names]))
    return rules[::-1]


def _gitlab_sections(file: str, lines: list[str]) -> list[list[_Rule]]:
    sections: dict[str, list[_Rule]] = {"": []}
    exclusions: dict[str, list[_Rule]] = {}
    titles = {"": ""}
    key = ""
    defaults: list[str] = []
    for number, line in enumerate(lines, 1):
        if heading := _SECTION.match(line):
            key = heading[1].strip().lower()
            titles.setdefault(key, heading[1].strip())
            sections.setdefault(key, [])
            defaults = _GITLAB_OWNER.findall(line[heading.end() :])
        elif not line.startswith("#") and (written := _PATTERN.match(line)):
            pattern = written[0].removeprefix("!")
            globs = _globs(pattern, ranges=True)
            if not pattern.startswith("/"):
                globs.insert(0, "**")
            if pattern.endswith("/"):
                globs += ["**", "*"]
            elif globs[-1] == "**":
                globs[-1] = "*"
            if line.startswith("!"):
                exclusions.setdefault(key, []).append(_rule(globs, []))
                continue
            rest = line[written.end() :]
            names = _GITLAB_OWNER.findall(rest) if rest else defaults
            owners = [CodeOwner(name, file, number, titles[key]) for name in names]
            sections[key].append(_rule(globs, owners))
    return [exclusions.get(key, []) + rules[::-1] for key, rules in sections.items()]


def _globs(pattern: str, *, ranges: bool) -> list[str]:
    """Respell backslash escapes, and brackets that are only brackets, for `fnmatch`."""

    def literal(match: re.Match[str]) -> str:
        character = match[0][-1]
        return f"[{character}]" if character in "*?[" else character

    respelled = re.sub(r"\\." if ranges else r"\\.|\[", literal, pattern)
    return [glob for glob in respelled.split("/") if glob]


def _rule(globs: list[str], owners: list[CodeOwner]) -> _Rule:
    literals = frozenset(glob for glob in globs if not re.search(r"[*?\[]", glob))
    return _Rule(tuple(globs), literals, tuple(owners))


def _matches(globs: Sequence[str], parts: Sequence[str]) -> bool:
    """Track every count of parts that the globs so far can consume, so nothing backtracks."""
    reached: Sequence[int] = [0]
    for glob in globs:
        if len(glob) > _LONGEST_GLOB:
            return False
        if glob == "**":
            reached = range(reached[0], len(parts) + 1)
        else:
            match = _matcher(glob)
            reached = [at + 1 for at in reached if at < len(parts) and match(parts[at])]
            if not reached:
                return False
    return reached[-1] == len(parts)


@lru_cache(maxsize=16384)
def _matcher(glob: str) -> Callable[[str], object]:
    return re.compile(translate(glob)).match
