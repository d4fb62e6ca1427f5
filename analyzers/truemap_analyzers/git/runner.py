"""Runs git on a work tree, with the repository's hooks, filters and other commands disabled."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from truemap_graph.errors import TruemapError

_SAFE_SETTINGS = (
    ("core.fsmonitor", "false"),
    ("core.hooksPath", os.devnull),
    ("core.quotePath", "false"),
    ("log.showSignature", "false"),
    ("protocol.allow", "never"),
)
_SAFE_ENVIRONMENT = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# A git hook sets these for its own repository, which need not be the one asked about.
_INHERITED_LOCATION = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_NAMES_ONLY = (
    *("-z", "--name-only", "--relative", "--no-renames"),
    *("--no-ext-diff", "--no-textconv", "--ignore-submodules"),
)
_USUAL_DEFAULT_BRANCHES = ("main", "master")
_RARER_DEFAULT_BRANCHES = ("trunk", "develop", "development", "dev", "mainline", "default")
_PARTIAL_CLONE = (
    "this partial clone lacks the files of an older commit, and Truemap fetches nothing; "
    "run `git fetch --refetch --no-filter`"
)
# How the commands and versions of git say that an object is not there.
_NO_SUCH_OBJECT = re.compile(
    "promisor remote|lazy fetching|unable to read|not a tree object|bad (file|tree|object)"
)
_NO_SPACE = re.compile("(Out of diskspace|No space left on device)$")


class GitError(TruemapError):
    """Git is missing, or refused."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class PartialCloneError(GitError):
    """The answer needs objects that a blobless or treeless clone has not fetched."""

    def __init__(self, message: str = _PARTIAL_CLONE, output: str = "") -> None:
        super().__init__(message, output)


class Git:
    """Git, run in a workspace's root. Paths are relative to that root."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """Run a command that does not read the work tree's files. Callers that produce diffs pass
        `--no-ext-diff --no-textconv`, and pass users' revisions through `commit` first."""
        return self._run(arguments, _SAFE_SETTINGS, stdin)

    def run_on_work_tree(self, *arguments: str) -> bytes:
        """Run a command that may read the work tree's files, with git's filters switched off."""
        import shutil
        from tempfile import TemporaryDirectory

        settings = (*_SAFE_SETTINGS, *self._filters_off(), ("core.splitIndex", "false"))
        # `git diff` locks and rewrites the index whatever GIT_OPTIONAL_LOCKS says, and the user's
        # own git fails if it meets that lock. So it is given a copy, with the same time of change.
        try:
            with TemporaryDirectory(prefix="truemap-") as folder:
                with suppress(FileNotFoundError):
                    shutil.copy2(self._index_file, f"{folder}/index")
                # With the copy locked, git does not rewrite it, which a full disk would fail.
                Path(folder, "index.lock").touch()
                return self._run(arguments, settings, b"", GIT_INDEX_FILE=f"{folder}/index")
        except OSError:
            # With no room for a copy, a right answer matters more than the lock.
            return self._run(arguments, settings, b"")

    def tracked(self) -> list[str]:
        return [each[2:] for each in self.tagged_files()]

    def tagged_files(self) -> list[str]:
        """Each tracked path after a letter and a space. `S` says that git keeps it off the disk."""
        return paths_in(self.run("ls-files", "-z", "-t", "--cached"))

    def untracked(self, *among: str) -> list[str]:
        """The untracked files that are not ignored, among some files or all."""
        return paths_in(self.run("ls-files", "-z", "--others", "--exclude-standard", "--", *among))

    def revision(self) -> str:
        """The commit that is checked out, or empty if there is none."""
        return self.commit("HEAD") or ""

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if this clone has it."""
        wanted = f"{revision}^{{commit}}"
        return self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", wanted) or None

    def base_revision(self) -> str:
        """The merge base with the default branch, else `HEAD`, else empty."""
        bases = (self.merge_base(ref) for ref, _ in self._default_branches())
        return next(filter(None, bases), "") or self.revision()

    def merge_base(self, revision: str) -> str:
        """Where `HEAD` left a revision's history. Empty if this clone holds no such commit."""
        return self._answer("merge-base", "--end-of-options", "HEAD", revision)

    def is_shallow(self) -> bool:
        return self._answer("rev-parse", "--is-shallow-repository") == "true"

    def is_partial(self) -> bool:
        """Whether this clone was made with a `--filter`, and so may lack files or folders."""
        keys = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        return bool(self._answer("config", "--get-regexp", keys))

    def prefix(self) -> str:
        """The root's path from git's top level, with a final `/` unless it is empty."""
        return self._answer("rev-parse", "--show-prefix")

    def is_on_default_branch(self) -> bool:
        """Whether the default branch, or a branch with no commit of its own, is checked out."""
        for ref, name in self._default_branches():
            is_on_it = self._answer("symbolic-ref", "--quiet", "HEAD") == f"refs/heads/{name}"
            return is_on_it or self.merge_base(ref) == self.revision()
        return not self._answer("for-each-ref", "--no-contains=HEAD", "refs/heads")

    def changed_since(self, commit: str) -> list[str]:
        """The files that differ from a commit, deleted and untracked ones too, sorted."""
        return sorted({*self.tracked_changed_since(commit), *self.untracked()})

    def tracked_changed_since(self, commit: str, *among: str) -> list[str]:
        """The tracked files that differ from a commit. With no commit, every tracked file."""
        if not commit:
            return self.tracked()
        if not among:
            return paths_in(self.diff_with(commit, *_NAMES_ONLY))
        # Given both a commit and paths, git can take seconds in a large tree. Where nothing is
        # staged for a file, the index can stand in for the commit.
        staged = paths_in(self.run("diff-index", "--cached", *_NAMES_ONLY, commit, "--"))
        if set(staged).isdisjoint(among):
            return paths_in(self.run_on_work_tree("diff", *_NAMES_ONLY, "--", *among))
        return [path for path in self.tracked_changed_since(commit) if path in among]

    def diff_with(self, commit: str, *options: str) -> bytes:
        """The output of `git diff` from a commit to the work tree."""
        return self.run_on_work_tree("diff", *options, commit, "--")

    def file_at(self, commit: str, path: str) -> bytes | None:
        """None if the commit has no such file. Raises `PartialCloneError` if that is not known."""
        try:
            return self.run("cat-file", "blob", f"{commit}:./{path}")
        except GitError:
            self.confirm_absent(commit, path)
            return None

    def confirm_absent(self, commit: str, path: str) -> None:
        """Raise `PartialCloneError` if `cat-file` missed a file only because it was not fetched.
        Newer versions of git say the same for that as for a file that the commit never had."""
        if self.is_partial() and b" blob " in self.run("ls-tree", commit, "--", path)[:12]:
            raise PartialCloneError

    def identity(self) -> str:
        """`Name <email>` as configured, or as much of it as there is."""
        name = os.environ.get("GIT_AUTHOR_NAME") or self._answer("config", "user.name")
        email = os.environ.get("GIT_AUTHOR_EMAIL") or self._answer("config", "user.email")
        return f"{name} <{email}>".strip() if email else name

    @cached_property
    def _index_file(self) -> Path:
        return self.root / os.fsdecode(self.run("rev-parse", "--git-path", "index")[:-1])

    def _default_branches(self) -> Iterator[tuple[str, str]]:
        """The ref and name of each branch that may be the default one, likeliest first.

        Git records it only as a remote's `HEAD`, which a repository that was not cloned lacks.
        """
        listed = self._answer(
            "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"
        )
        targets = dict(line.partition(" ")[::2] for line in listed.split("\n") if line)
        remotes = sorted({ref.split("/")[2] for ref in targets if ref.startswith("refs/remotes/")})
        homes = ["refs/remotes/origin/", "refs/heads/"]
        homes += [f"refs/remotes/{remote}/" for remote in remotes if remote != "origin"]

        def named(*names: str) -> Iterator[tuple[str, str]]:
            for home in homes:
                yield from ((home + name, name) for name in names if home + name in targets)

        for home in homes:
            if target := targets.get(f"{home}HEAD"):
                yield target, target.removeprefix(home)
        yield from named(*_USUAL_DEFAULT_BRANCHES)
        yield from named(self._answer("config", "init.defaultBranch"))
        # The branch on which the first commit was made. Its reflog follows it through a rename.
        first = ("--walk-reflogs", "--grep-reflog=^commit (initial)", "--basic-regexp")
        begun = self._answer("log", *first, "--format=%gD", "--branches", "--").split()
        names = [each.rpartition("@")[0].removeprefix("refs/heads/") for each in begun]
        # Several were begun where there is a branch such as `gh-pages`.
        yield from named(*names) if len(names) == 1 else ()
        yield from named(*_RARER_DEFAULT_BRANCHES)

    def _filters_off(self) -> tuple[tuple[str, str], ...]:
        """The options that disable git's filters. Read each time, as one may be added later."""
        keys = paths_in(self.run("config", "-z", "--name-only", "--list"))
        drivers = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        settings = (("clean", ""), ("smudge", ""), ("process", ""), ("required", "false"))
        return tuple((f"{driver}.{key}", value) for driver in drivers for key, value in settings)

    def _answer(self, *arguments: str) -> str:
        try:
            return self.run(*arguments).decode(errors="replace").strip()
        except GitError:
            return ""

    def _run(
        self,
        arguments: tuple[str, ...],
        settings: tuple[tuple[str, str], ...],
        stdin: bytes,
        **variables: str,
    ) -> bytes:
        environment = {k: v for k, v in os.environ.items() if k not in _INHERITED_LOCATION}
        environment.update(variables)
        inherited = int(environment.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(settings, inherited):
            environment[f"GIT_CONFIG_KEY_{number}"] = key
            environment[f"GIT_CONFIG_VALUE_{number}"] = value
        environment.update(_SAFE_ENVIRONMENT, GIT_CONFIG_COUNT=str(inherited + len(settings)))
        try:
            done = subprocess.run(
                ["git", "-C", str(self.root), *arguments],
                input=stdin,
                capture_output=True,
                env=environment,
            )
        except (OSError, ValueError) as error:
            raise GitError(f"git cannot be run ({error})") from None
        if done.returncode:
            output = done.stderr.decode(errors="replace").strip()
            message = output.partition("\n")[0].removeprefix("fatal: ")
            if _NO_SPACE.search(message):
                # Callers take a `GitError` to mean that the repository has no answer.
                raise TruemapError(f"git cannot write, because the disk is full ({message})")
            if arguments[0] != "config" and _NO_SUCH_OBJECT.search(output) and self.is_partial():
                raise PartialCloneError(output=output)
            raise GitError(message or f"git {arguments[0]} failed", output)
        return done.stdout


def paths_in(output: bytes) -> list[str]:
    """The paths in the output of a command run with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]
