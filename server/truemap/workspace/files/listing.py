"""Which files belong to a workspace. Git decides, or `.gitignore` files where there is no git."""

import os
import stat
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from copy import copy
from functools import cache, cached_property
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import TypeVar, cast

from truemap.workspace.files.ignore_files import VERSION_CONTROL_FOLDERS, walk_unignored
from truemap.workspace.future import Future
from truemap_analyzers.git.runner import Git, GitError
from truemap_graph.refs import folders_above
from truemap_graph.store.files import stamp_of

T = TypeVar("T")

_NEVER_LISTED = VERSION_CONTROL_FOLDERS | {".truemap"}


class Listing:
    """The paths of a workspace at one moment. Folders end with `/`, and the root is empty."""

    def __init__(
        self, stamps: dict[str, str], refused: dict[str, str] | None = None, git_problem: str = ""
    ) -> None:
        self.stamps = stamps
        self.refused = refused or {}
        """What git lists but Truemap cannot even name, with the reason."""
        self.git_problem = git_problem
        self.untracked: Sequence[str] = ()
        self.left_out: list[str] = []
        """The other paths that git lists: those in a `.truemap/`, and those not on the disk."""
        self.is_sparse = False
        """Whether git is told to keep any tracked file off the disk."""
        self._memo: dict[Hashable, object] = {}

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once what depends on the paths alone. The result outlasts edits to the files."""
        if key not in self._memo:
            self._memo[key] = compute()
        return cast(T, self._memo[key])

    def exists(self, path: str) -> bool:
        if path[-1:] not in ("", "/"):
            return path in self.stamps
        at = bisect_left(self._sorted, path)
        return not path or (at < len(self._sorted) and self._sorted[at].startswith(path))

    def children(self, folder: str) -> Sequence[str]:
        found = []
        at, end = self._span(folder) if folder[-1:] in ("", "/") else (0, 0)
        while at < end:
            path = self._sorted[at]
            found.append(path[: path.find("/", len(folder)) + 1] or path)
            at = at + 1 if found[-1] == path else self._span(found[-1])[1]
        return found

    def named(self, basename: str) -> Sequence[str]:
        return self._named.get(basename, ())

    def paths(self) -> list[str]:
        """Every file and folder."""
        return [*self.stamps, *self._folders]

    def folders(self) -> Sequence[str]:
        """Every folder that has a file at some depth, the root too, sorted."""
        return self._folders

    def files_under(self, folder: str) -> list[str]:
        return self._sorted[slice(*self._span(folder))]

    def files_by_folder(self) -> dict[str, list[str]]:
        """The files directly in each folder that has any."""

        def group() -> dict[str, list[str]]:
            groups = defaultdict(list)
            for path in self._sorted:
                groups[path[: path.rfind("/") + 1]].append(path)
            return groups

        return self.memo("files by folder", group)

    def _span(self, folder: str) -> tuple[int, int]:
        return bisect_left(self._sorted, folder), bisect_left(self._sorted, f"{folder}\U0010ffff")

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.stamps)

    @cached_property
    def _folders(self) -> list[str]:
        holders = {path[: path.rfind("/") + 1] for path in self.stamps}
        return sorted({"", *holders, *chain.from_iterable(map(folders_above, holders))})

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in chain(self._sorted, self._folders):
            named[path[path.rfind("/", 0, -1) + 1 :]].append(path)
        return named


def find_root(start: Path) -> Path:
    """The nearest folder upward with `.truemap/` or `.git`, else the folder given."""
    for folder in (start, *start.parents):
        if os.path.isdir(folder / ".truemap") or os.path.lexists(folder / ".git"):
            return folder
    return start


def refusal_to_open(root: Path) -> str:
    """Why an editor or agent may not work on a root, if it is a home folder or one above. They
    start wherever they are launched, so nobody asked for all of it to be read."""
    home = Path(os.path.realpath(os.path.expanduser("~")))
    is_too_broad = root == root.parent or home.is_relative_to(root)
    if not is_too_broad or os.path.isfile(root / ".truemap" / "config.toml"):
        return ""
    return (
        f"{root} is not indexed, since it holds a whole home folder or drive; open a project's "
        f"folder, or create {root / '.truemap' / 'config.toml'} to index all of it"
    )


def list_files(root: Path, git: Git) -> Listing:
    listing = Listing({})
    try:
        # Git walks the folders for new files while the tracked ones are looked at here.
        untracked = Future(git.untracked)
        tagged = git.tagged_files()
        _add(listing, root, [each[2:] for each in tagged])
        listing.is_sparse = "S" in map(itemgetter(0), tagged)
        listing.untracked = [each for each in untracked() if not _is_version_control(each)]
    except GitError as error:
        listing = Listing({}, git_problem=str(error))
        listing.untracked = walk_unignored(root)
    if listing.untracked:
        _add(listing, root, listing.untracked)
        listing.stamps = {path: listing.stamps[path] for path in sorted(listing.stamps)}
    return listing


def after_edits(listing: Listing, root: Path, edited: Collection[str]) -> Listing | None:
    """The same files with new stamps, or None if the edits may have changed which files belong."""
    if any(path.rpartition("/")[2] == ".gitignore" for path in edited):
        return None
    unsettled = {*edited, *(path for path, stamp in listing.stamps.items() if not stamp)}
    now = Listing({})
    _add(now, root, unsettled)
    if now.stamps.keys() != unsettled:
        return None
    after = copy(listing)
    after.stamps = listing.stamps | now.stamps
    return after


def _add(listing: Listing, root: Path, paths: Iterable[str]) -> None:
    base, stamps = f"{root}/", listing.stamps

    @cache
    def is_left_out(folder: str) -> bool:
        above, _, name = folder.rpartition("/")
        return bool(folder) and (
            name in _NEVER_LISTED or is_left_out(above) or os.path.islink(base + folder)
        )

    for path in paths:
        if path.startswith(".truemap/") or is_left_out(path.rpartition("/")[0]):
            listing.left_out.append(path)
            continue
        try:
            status = os.lstat(base + path)
        except (FileNotFoundError, NotADirectoryError):
            listing.left_out.append(path)
            continue
        except OSError as error:
            listing.refused[printable(path)] = (error.strerror or "cannot be read").lower()
            continue
        if stat.S_ISDIR(status.st_mode):
            listing.refused[printable(path)] = "a repository of its own; open it as its own root"
        elif path.isascii() or printable(path) == path:
            stamps[path] = stamp_of(status)
        else:
            listing.refused[printable(path)] = "its name is not UTF-8"


def _is_version_control(path: str) -> bool:
    return not VERSION_CONTROL_FOLDERS.isdisjoint(path.split("/")[:-1])


def printable(path: str) -> str:
    return os.fsencode(path).decode(errors="replace")
