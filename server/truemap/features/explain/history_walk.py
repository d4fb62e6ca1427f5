"""Walks back through the commits of a file or definition, within fixed limits of work."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truemap.features.code.locate import definitions_of
from truemap.features.code.related_languages import same_language_suffixes
from truemap.features.code.similarity import similarity, words_of
from truemap.features.review.past_alarms import own_code_differs
from truemap.features.testing.cases import plain_message
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.withholding import why_withheld
from truemap.workspace.history.commits import blobs_at
from truemap.workspace.history.file_versions import (
    Commit,
    FileChange,
    FileVersions,
    file_changes,
    list_commits,
)
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git import removals
from truemap_analyzers.git.log import HistoryState
from truemap_analyzers.git.runner import PartialCloneError
from truemap_graph.errors import UnreadableError
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import shorten

_MOST_CHANGES = 6
_NEWEST_COMMITS = 20_000
"""Git looks for a file's commits only among so many of the repository's."""
_MOST_FILE_COMMITS = 300
_MOST_BYTES_READ = 30_000_000
_MOST_BYTES_PARSED = 1_000_000
_MOST_SOURCES_OF_A_MOVE = 300
_SWEEPING = 30
"""A commit with more files than this says nothing of which belong together."""
_ALIKE_WITH_SAME_NAME, _ALIKE_WITH_OTHER_NAME = 0.5, 0.8
_SHALLOW = "this clone is shallow; run `git fetch --unshallow`"


class Change(NamedTuple):
    commit: str
    date: str
    author: str
    subject: str
    ref: str
    """What the code was called after the commit."""
    other_paths: Sequence[str]


def walk_history(snapshot: Snapshot, state: HistoryState, ref: Ref) -> tuple[list[Change], str]:
    """The latest changes, newest first, and why older ones could not be looked for, if so."""
    found: list[tuple[Commit, Ref]] = []
    obstacle, touched = "", dict[str, list[FileChange]]()
    try:
        for commit, then in _Walk(snapshot, state).changes(ref):
            if commit.id not in state.ignored:
                found.append((commit, then))
                touched |= file_changes(snapshot.git, [commit], [""])
            if len(found) == _MOST_CHANGES:
                break
    except (_CutShortError, PartialCloneError, UnreadableError) as error:
        obstacle = str(error)
    changes = []
    for commit, then in found:
        paths = [each.path for each in touched.get(commit.id, ()) if each.path != then.path]
        author, subject = (shorten(plain_message(each)) for each in (commit.author, commit.subject))
        others = paths if len(paths) <= _SWEEPING else []
        changes.append(Change(commit.id, commit.date, author, subject, str(then), others))
    return changes, obstacle


class _CutShortError(Exception):
    """The walk stopped before the commit that added the code."""


class _Origin(NamedTuple):
    """Where some code was before a commit moved or renamed it."""

    ref: Ref
    is_pure_move: bool


class _Walk:
    def __init__(self, snapshot: Snapshot, state: HistoryState) -> None:
        self._git, self._files, self._state = snapshot.git, snapshot.files, state
        self._commits_left, self._bytes_to_read = _MOST_FILE_COMMITS, _MOST_BYTES_READ
        self._parsed: dict[str, int] = {}
        self._versions = FileVersions(self._git, self._files)
        beyond = ("--timestamp", f"--skip={_NEWEST_COMMITS}", "-1", state.head, "--")
        oldest_time = self._git.run("rev-list", *beyond).decode().split()[:1]
        self._horizon = [f"--max-age={each}" for each in oldest_time]

    def changes(self, ref: Ref) -> Iterator[tuple[Commit, Ref]]:
        """Each commit that changed the code, with the ref that the code had after it."""
        place = self._as_committed(ref)
        while place:
            ref, revision = place
            place = None
            for commit, change in self._edits(ref, revision):
                if not commit.parent and self._state.is_shallow:
                    raise _CutShortError(_SHALLOW)
                if change and change.before and self._has(ref, change.before):
                    if self._differs(ref, change):
                        yield commit, ref
                    continue
                earlier = self._origin(ref, commit, change) if change else None
                if not earlier or not earlier.is_pure_move:
                    yield commit, ref
                place = (earlier.ref, commit.parent) if earlier else None
                break
            else:
                raise _CutShortError(self._why_no_start())

    def _as_committed(self, ref: Ref) -> tuple[Ref, str] | None:
        """Where `HEAD` has the code. None if it is new since then."""
        head, path = self._state.head, ref.path
        if not (blob := blobs_at(self._git, head, path).get(path)):
            renames = removals.uncommitted_renames(self._git, head).items()
            path = next((old for old, new in renames if new == path), "")
            blob = blobs_at(self._git, head, path).get(path) if path else None
        ref = Ref(path, ref.name)
        return (ref, head) if blob and self._has(ref, blob.id) else None

    def _edits(self, ref: Ref, revision: str) -> Iterator[tuple[Commit, FileChange | None]]:
        """The commits that may have touched the code. The oldest of a clone has no `FileChange`.

        Most commits to a file leave a definition's text as it was. That is seen without parsing.
        """
        selection = ("--no-merges", f"-{self._commits_left}", *self._horizon, revision)
        commits = list_commits(self._git, *selection, "--", ref.path)
        changes = file_changes(self._git, commits, [ref.path])
        expected = [each for commit in commits for each in changes.get(commit.id, ())]
        self._versions = FileVersions(self._git, self._files, expected)
        texts: list[bytes] = []
        for commit in commits:
            self._commits_left -= 1
            if not commit.parent:
                yield commit, None
            for change in changes.get(commit.id, ()):
                if change.path != ref.path or not change.after:
                    continue
                if ref.name:
                    after = self._delimited(ref.path, change.after)
                    if not texts or not all(each in after for each in texts):
                        texts = self._texts_with_context(ref, change.after)
                    before = self._delimited(ref.path, change.before) if change.before else b""
                    # With no texts, this commit is from a branch that never had the definition.
                    if all(before.count(each) == after.count(each) for each in texts):
                        continue
                yield commit, change

    def _delimited(self, path: str, blob: str) -> bytes:
        """A file with a marker line at each end, so that every definition has a line on each side.
        Its own lines then count from 1."""
        return b"\0\n" + self._source(path, blob) + b"\n\0"

    def _texts_with_context(self, ref: Ref, blob: str) -> list[bytes]:
        """A definition's text with the line on each side, and the first lines of its classes."""
        lines, texts = self._delimited(ref.path, blob).split(b"\n"), []
        files = self._version(ref.path, blob)
        for each in definitions_of(files, ref):
            last = each.end_line + 1
            while last < len(lines) and not lines[last].strip():
                last += 1
            texts.append(b"\n".join(lines[each.line - 1 : last + 1]))
        around = (each for each in files.facts(ref.path).definitions if texts)
        outer = (each for each in around if ref.name.startswith(f"{each.name}."))
        return [*texts, *(lines[each.name_line] for each in outer)]

    def _differs(self, ref: Ref, change: FileChange) -> bool:
        if not self._source(ref.path, change.before) or not self._source(ref.path, change.after):
            # It is empty or not text, so every byte counts.
            return True
        before, after = (self._version(ref.path, blob) for blob in (change.before, change.after))
        is_same_text = ref.name and _text_of(before, ref) == _text_of(after, ref)
        return not is_same_text and own_code_differs(before.unmasked, after.unmasked, ref, "code")

    def _origin(self, ref: Ref, commit: Commit, change: FileChange) -> _Origin | None:
        """The code that a commit moved or renamed to a ref. None if the commit wrote it anew."""
        others = [
            each for each in file_changes(self._git, [commit], [""])[commit.id] if each.before
        ]
        if not change.before and any(not each.after for each in others):
            renames = removals.committed_renames(self._git, change.parent, change.commit)
            for old in (each for each in others if renames.get(each.path) == ref.path):
                if self._has(earlier := Ref(old.path, ref.name), old.before):
                    return _Origin(earlier, self._is_same(earlier, old.before, ref, change.after))
                return self._likeliest(ref, change, [old])
        if not ref.name:
            return None
        sources = [change] * bool(change.before) + self._files_that_lost(ref, change, others)
        return self._likeliest(ref, change, sources)

    def _files_that_lost(
        self, ref: Ref, change: FileChange, others: Sequence[FileChange]
    ) -> list[FileChange]:
        """The few other files of a commit that lost a definition's name or half of its lines."""
        suffixes = same_language_suffixes(ref.path)
        related = [
            each
            for each in others
            if each.path != ref.path and each.path.lower().endswith(suffixes)
            if not why_withheld(self._files.disk, each.path)
        ][:_MOST_SOURCES_OF_A_MOVE]
        text = _text_of(self._version(ref.path, change.after), ref).encode()
        lines, name = _stripped_lines(text), _bare_name(ref.name).encode()
        blobs = (blob for each in related for blob in (each.before, each.after) if blob)
        sources, losses = removals.read_blobs(self._git, list(blobs)), {}
        for each in related:
            before, after = next(sources), next(sources) if each.after else b""
            lost = lines & (_stripped_lines(before) - _stripped_lines(after))
            has_lost_name = before.lower().count(name) > after.lower().count(name)
            losses[each] = lost.total() / lines.total() + has_lost_name / 2
        return [
            each for each in sorted(losses, key=lambda e: -losses[e])[:3] if losses[each] >= 0.5
        ]

    def _likeliest(
        self, ref: Ref, change: FileChange, sources: Sequence[FileChange]
    ) -> _Origin | None:
        """Of the definitions that some files lost in a commit, the one most like a new one."""
        words = words_of(_text_of(self._version(ref.path, change.after), ref))
        scored = []
        for source in sources:
            before = self._version(source.path, source.before)
            for name in dict.fromkeys(each.name for each in before.facts(source.path).definitions):
                if self._has(old := Ref(source.path, name), source.after):
                    continue
                is_namesake = _bare_name(name) == _bare_name(ref.name)
                least = _ALIKE_WITH_SAME_NAME if is_namesake else _ALIKE_WITH_OTHER_NAME
                if (score := similarity(words_of(_text_of(before, old)), words)) >= least:
                    scored.append((is_namesake, score, old, source.before))
        if not scored:
            return None
        *_, old, blob = max(scored)
        return _Origin(old, self._is_same(old, blob, ref, change.after))

    def _is_same(self, old: Ref, old_blob: str, new: Ref, new_blob: str) -> bool:
        if old_blob == new_blob:
            return True
        then = self._version(old.path, old_blob).fingerprint(old)
        now = self._version(new.path, new_blob).fingerprint(new)
        return then is not None and now is not None and then.syntax == now.syntax

    def _has(self, ref: Ref, blob: str) -> bool:
        if not blob or not ref.name:
            return bool(blob)
        return bool(definitions_of(self._version(ref.path, blob), ref))

    def _source(self, path: str, blob: str) -> bytes:
        if reason := why_withheld(self._files.disk, path):
            raise _CutShortError(f"the code came from a file that is {reason}")
        source = self._versions.source(path, blob)
        self._bytes_to_read -= len(source)
        if self._bytes_to_read < 0:
            raise _CutShortError("only the newest versions of so large a file are read")
        return source

    def _version(self, path: str, blob: str) -> FileSet:
        if blob not in self._parsed:
            # Even the largest file may be compared once.
            if len(self._parsed) > 2 and sum(self._parsed.values()) > _MOST_BYTES_PARSED:
                raise _CutShortError("only the newest versions of so large a file are compared")
            self._parsed[blob] = len(self._source(path, blob))
        return self._versions.files(path, blob)

    def _why_no_start(self) -> str:
        """Why the commits ran out before one added the code."""
        if self._commits_left <= 0:
            return f"only the file's newest {_MOST_FILE_COMMITS} commits are searched"
        if self._horizon:
            return f"only the newest {_NEWEST_COMMITS:,} commits are searched"
        return _SHALLOW if self._state.is_shallow else "a merge commit added or moved the code"


def _text_of(files: FileSet, ref: Ref) -> str:
    lines = (files.text(ref.path) or "").split("\n")
    spans = (lines[each.line - 1 : each.end_line] for each in definitions_of(files, ref))
    return "\n".join(line for span in spans for line in span)


def _stripped_lines(source: bytes) -> Counter[bytes]:
    return Counter(map(bytes.strip, source.split(b"\n")))


def _bare_name(name: str) -> str:
    """A name without its class, and without the underscore or capital that makes it private or
    public, since code that moves often changes those."""
    return name.rpartition(".")[2].strip("_").lower()
