"""Pushes bundles to, and fetches them from, the git remotes that the user names.

It works in a temporary repository, so no setting or object of the user's repository takes part.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from truemap.workspace import locations
from truemap.workspace.user_settings import read_user_settings, user_settings_path
from truemap_analyzers.git.runner import Git, GitError
from truemap_graph.errors import FormatError, TruemapError
from truemap_graph.notes.bundles import MAX_BUNDLE_BYTES, TOO_LARGE

_FILE = "bundle.json"
_TRANSPORTS = tuple(
    word
    for name in ("file", "git", "http", "https", "ssh")
    for word in ("-c", f"protocol.{name}.allow=always")
)
_ADDRESS = re.compile(r"[^/\\]{2,}:")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


class Remote(NamedTuple):
    url: str
    trusted: bool = False

    @property
    def label(self) -> str:
        return _CREDENTIALS.sub("", self.url)


def named_remotes() -> list[Remote]:
    return list(_from_settings().values())


def remote_of(text: str, start: Path) -> Remote:
    """A name from the user's settings, a URL, or a path from `start`. Only the first is trusted."""
    if named := _from_settings().get(text):
        return named
    if not _ADDRESS.match(text) and not (text and os.path.exists(start / text)):
        raise TruemapError(
            f"{text} is no URL, no folder, and no [remotes.NAME] in {user_settings_path()}"
        )
    return Remote(_absolute(text, start))


@contextmanager
def connected(remote: Remote) -> Iterator["Connection"]:
    with TemporaryDirectory(prefix="truemap-") as folder:
        git = Git(Path(folder))
        try:
            # Not bare, since a user's `safe.bareRepository` may forbid finding one by its folder.
            git.run("init", "--quiet", "--template=")
            yield Connection(git, remote.url)
        except GitError as error:
            causes = (line for line in error.output.split("\n") if not line.startswith("To "))
            cause = _CREDENTIALS.sub("", next(causes, "").strip() or str(error))
            raise TruemapError(f"git failed on {remote.label}: {cause}") from None


class Connection:
    """A connection to a git remote. It checks nothing out, and reads one blob of a branch."""

    def __init__(self, git: Git, url: str) -> None:
        self._git = git
        self._url = url

    def fetch(self, pattern: str) -> list[str]:
        """Fetch the tips of the branches that match, and name them."""
        listed = self._transfer("ls-remote", "--", self._url, f"refs/heads/{pattern}")
        refs = [ref for ref in listed.split()[1::2] if ref.startswith("refs/heads/")]
        if refs:
            wanted = (f"{ref}:{ref}" for ref in refs)
            self._transfer("fetch", "--quiet", "--depth=1", "--no-tags", "--", self._url, *wanted)
        return [ref.removeprefix("refs/heads/") for ref in refs]

    def read(self, branch: str) -> bytes:
        name = f"refs/heads/{branch}:{_FILE}"
        try:
            if int(self._git.run("cat-file", "-s", name)) > MAX_BUNDLE_BYTES:
                raise FormatError(TOO_LARGE)
            return self._git.run("cat-file", "blob", name)
        except GitError:
            raise FormatError(f"it has no {_FILE}") from None

    def push(self, branch: str, data: bytes, author: str) -> None:
        """Commit on top of the branch as it was fetched, and push.

        The user's git identity is not used.
        """
        ref = f"refs/heads/{branch}"
        blob = self._git.run("hash-object", "-w", "--stdin", stdin=data).decode().strip()
        files = self._git.run("mktree", stdin=f"100644 blob {blob}\t{_FILE}\n".encode())
        parent = self._git.commit(ref)
        commit = self._git.run(
            *("-c", f"user.name={author}", "-c", f"user.email={author}@truemap.invalid"),
            *("commit-tree", "--no-gpg-sign", "-m", "Export a bundle"),
            *(("-p", parent) if parent else ()),
            files.decode().strip(),
        )
        self._transfer("push", "--quiet", "--", self._url, f"{commit.decode().strip()}:{ref}")

    def _transfer(self, *arguments: str) -> str:
        return os.fsdecode(self._git.run(*_TRANSPORTS, *arguments))


def _from_settings() -> dict[str, Remote]:
    return {
        name: Remote(_absolute(each.url, locations.config_folder()), each.trusted)
        for name, each in read_user_settings().remotes.items()
    }


def _absolute(url: str, start: Path) -> str:
    return url if _ADDRESS.match(url) else os.path.normpath(start / os.path.expanduser(url))
