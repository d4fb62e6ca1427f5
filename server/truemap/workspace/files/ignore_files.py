"""Lists a folder as git would, for where git is missing or refuses to read the repository."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from truemap_analyzers.git.runner import Git, GitError
from truemap_analyzers.parsing.source import MAX_FILE_BYTES, as_text
from truemap_graph.errors import UnreadableError
from truemap_graph.store.files import read_regular

VERSION_CONTROL_FOLDERS = frozenset(
    {".git", ".jj", ".hg", ".sl", ".svn", ".bzr", ".pijul", "_darcs"}
)
# Without git these say nothing of the project, and often have no `.gitignore` to say so.
_TOOL_FOLDERS = VERSION_CONTROL_FOLDERS | {".truemap", "__pycache__", "node_modules"}
_NOT_LITERAL = re.compile(r"\[.*\]|\\.?|[*?\[\s]")
_ANY_DEPTH = re.compile(r"(?:^!?\*|(?:^!?|/)\*\*(?:/\*)?)\s*$")
"""The patterns, such as `*` and `a/**`, whose regular expression matches only a path's start."""
_EVERYTHING_AT_THE_TOP = "/*"


class _IgnoreFile:
    """The patterns of one `.gitignore` or exclude file.

    Trying every pattern on every path takes seconds in a large tree. So each pattern has a *clue*,
    some text that any name it matches must hold, and is tried only on names with that clue.
    """

    def __init__(self, folder: Path, lines: Sequence[str]) -> None:
        self._folder = f"{folder.as_posix().rstrip('/')}/"
        patterns = (line for line in reversed(lines) if line.strip() and line[0] != "#")
        self._last_first = [(line, _clue(line)) for line in patterns]
        clues = sorted({re.escape(clue) for _, clue in self._last_first})
        self.find_clue = re.compile("|".join(clues) or "(?!)").search
        """Searches names that stand between slashes, as in `/a.c/b.c/`."""

    def ignores(self, path: str, name: str) -> bool | None:
        """None if no pattern matches. `path` is absolute, and a folder's ends with `/`."""
        between_slashes = f"/{name}/"
        for line, clue in self._last_first if self.find_clue(between_slashes) else ():
            if clue in between_slashes and _matches(line, path[len(self._folder) :]):
                return line[0] != "!"
        return None


def walk_unignored(root: Path) -> list[str]:
    """The files under a root that no `.gitignore` or exclude file names."""
    own = _lines(root / ".gitignore")
    if top := git_top_level(root):
        above = [each for each in root.parents if each.is_relative_to(top)]
        outer = (
            *(_IgnoreFile(each, _lines(each / ".gitignore")) for each in above),
            # Unlike a `.gitignore`, these may be links.
            *(_IgnoreFile(top, _lines(each.resolve())) for each in _exclude_files(top)),
        )
        for depth, folder in enumerate((root, *above)[:-1]):
            if _is_ignored(f"{folder.as_posix()}/", folder.name, outer[depth:]):
                return []
        return list(_walk(root, "", (_IgnoreFile(root, own), *outer)))
    paths = list(_walk(root, "", (_IgnoreFile(root, own),)))
    if not paths and _EVERYTHING_AT_THE_TOP in own:
        # A source package, such as Debian's of Linux, may keep its packagers' rule to ignore it.
        own = [line for line in own if line != _EVERYTHING_AT_THE_TOP]
        return list(_walk(root, "", (_IgnoreFile(root, own),)))
    return paths


def git_top_level(root: Path) -> Path | None:
    """The nearest folder upward that has a `.git`, whether or not git trusts it."""
    return next((each for each in (root, *root.parents) if os.path.lexists(each / ".git")), None)


def _exclude_files(top: Path) -> list[Path]:
    """The repository's `info/exclude`, then the user's global excludes."""
    # In a worktree or submodule, `.git` is a file that names the real folder.
    git_folder = top / (_path_in(top / ".git").removeprefix("gitdir: ") or ".git")
    shared_folder = git_folder / _path_in(git_folder / "commondir")
    config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    excludes = Path(config_home, "git", "ignore")
    # Git skips the settings of a repository that it distrusts, unless their file is named.
    for source in ((), ("--file", str(shared_folder / "config"))):
        with suppress(GitError):
            chosen = Git(top).run("config", *source, "-z", "--type=path", "core.excludesFile")
            excludes = top / os.fsdecode(chosen[:-1])
    return [shared_folder / "info" / "exclude", excludes]


def _path_in(file: Path) -> str:
    with suppress(UnreadableError):
        return os.fsdecode(read_regular(file, MAX_FILE_BYTES)).strip().replace("\0", "")
    return ""


def _lines(file: Path) -> list[str]:
    try:
        return as_text(read_regular(file, MAX_FILE_BYTES)).removeprefix("\ufeff").splitlines()
    except UnreadableError:
        return []


def _clue(line: str) -> str:
    """The longest plain text in a pattern's last name, where a `/` stands for either end."""
    name = line.removeprefix("!").rstrip().rstrip("/").rpartition("/")[2]
    return max(_NOT_LITERAL.split(f"/{name}/"), key=len)


def _matches(line: str, path: str) -> bool:
    """Whether a pattern matches a path itself. The folders above were judged on the way down."""
    is_for_folders = line.rstrip().endswith("/")
    line = line.rstrip()[:-1] if is_for_folders else line
    if (is_for_folders and not path.endswith("/")) or not (regex := _regex(line)):
        return False
    match = regex.search if _ANY_DEPTH.search(line) else regex.fullmatch
    return bool(match(path.removesuffix("/")))


@lru_cache(maxsize=4096)
def _regex(line: str) -> re.Pattern[str] | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    # As in git, a line that is no pattern costs only itself.
    with suppress(ValueError, re.error):
        return GitIgnoreSpecPattern(line).regex
    return None


def _is_ignored(path: str, name: str, nearest_first: Sequence[_IgnoreFile]) -> bool:
    verdicts = (each.ignores(path, name) for each in nearest_first)
    return next((each for each in verdicts if each is not None), False)


def _walk(root: Path, folder: str, ignores: tuple[_IgnoreFile, ...]) -> Iterator[str]:
    base = f"{root.as_posix().rstrip('/')}/"
    try:
        entries = {entry.name: entry for entry in os.scandir(base + folder)}
    except OSError:
        return
    if folder and "pyvenv.cfg" in entries:
        return
    if folder and ".gitignore" in entries:
        ignores = (_IgnoreFile(root / folder, _lines(root / folder / ".gitignore")), *ignores)
    names = f"/{'/'.join(entries)}/"
    concerned = [each for each in ignores if each.find_clue(names)]
    for name, entry in entries.items():
        is_folder = entry.is_dir(follow_symlinks=False)
        path = f"{folder}{name}/" if is_folder else folder + name
        if name in _TOOL_FOLDERS or (concerned and _is_ignored(base + path, name, concerned)):
            continue
        if is_folder:
            yield from _walk(root, path, ignores)
        else:
            yield path
