"""The latest commits that really changed a file or definition, and what usually changes with it.

Reformatting is passed over, and code is followed to where it was before a move or a rename.
"""

from collections import Counter
from typing import NamedTuple

from truemap.workspace.files.withholding import hiding_rules, why_withheld
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.log import history_state
from truemap_analyzers.git.runner import GitError
from truemap_graph.documents.explanation import Partner, PastChange
from truemap_graph.refs import Ref

_MOST_COMMITS_SHOWN = 5
_MOST_PARTNERS = 5
_LEAST_SHARE = 0.4
"""A partner is in this share of the commits, and in two at least."""


class History(NamedTuple):
    commits: tuple[PastChange, ...] = ()
    partners: tuple[Partner, ...] = ()
    warnings: tuple[str, ...] = ()


def history_of(snapshot: Snapshot, ref: Ref) -> History:
    """Empty for a folder, a resource or a withheld file, and where there are no commits."""
    files, git = snapshot.files, snapshot.git
    if ref.is_folder or not files.exists(ref.path) or why_withheld(files.disk, ref.path):
        return History()
    try:
        state = history_state(git)
    except GitError:
        return History()

    def read() -> object:
        # This is slow to import, and a cached answer does not need it.
        from truemap.features.explain.history_walk import walk_history

        return walk_history(snapshot, state, ref)

    key = ascii(("history", state.key, str(git.root), hiding_rules(files.disk), *ref))
    try:
        # A partial clone may gain the missing files with no new commit.
        changes, obstacle = snapshot.contents.derived(key, read, keep=not git.is_partial())
    except GitError as error:
        return History(warnings=(f"The history is not shown: {error}.",))
    commits = tuple(
        PastChange(commit=id, date=date, author=author, subject=subject, ref=then)
        for id, date, author, subject, then, _ in changes[:_MOST_COMMITS_SHOWN]
    )
    counts = Counter(path for *_, other_paths in changes for path in other_paths)
    partners = [
        Partner(path=path, commits=number, out_of=len(changes))
        for path, number in sorted(counts.items(), key=lambda each: (-each[1], each[0]))
        if number >= max(2, _LEAST_SHARE * len(changes)) and path != ref.path
        if files.exists(path) and not why_withheld(files.disk, path)
    ]
    is_cut_short = obstacle and len(changes) < _MOST_COMMITS_SHOWN
    warnings = (f"The history may lack older commits: {obstacle}.",) if is_cut_short else ()
    return History(commits, tuple(partners[:_MOST_PARTNERS]), warnings)
