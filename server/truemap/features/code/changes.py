"""The files that changed since the base revision, and which definitions the changes lie in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from truemap.features.code.outlines import outline_of
from truemap.workspace.files.contents import Content, content_of
from truemap.workspace.files.disk import Disk
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.listing import printable
from truemap.workspace.files.withholding import WITHHELD_VALUE_CHANGED
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.runner import Git, GitError, PartialCloneError
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.parsing.source import as_text, normalise
from truemap_graph.errors import TruemapError, UnreadableError
from truemap_graph.facts import Definition, FileFacts
from truemap_graph.packets.excerpts import shortened
from truemap_graph.refs import Ref

MOST_FILES_COMPARED = 100

_MOST_LINES_COMPARED = 20_000


class ChangedFiles(NamedTuple):
    base: str = ""
    """Empty where there is no commit to compare with."""
    paths: Sequence[str] = ()
    """Deleted files and unsaved buffers too."""


class Change(NamedTuple):
    """What changed in one definition, or in the rest of a file."""

    ref: Ref
    state: str = "changed"
    """Or `added`, or `removed`."""
    diff: str = ""
    size: int = 0
    """How many lines were added or removed, imports and blank lines aside."""


def changed_files_of(snapshot: Snapshot, since: str = "") -> ChangedFiles:
    """The files changed since a revision, or by default since the default branch's merge base."""
    git = snapshot.git
    base = git.commit(since) if since else ""
    if base is None:
        raise TruemapError(f"git knows no revision {since} here")
    if snapshot.files.listing.git_problem or not (head := git.revision()):
        return ChangedFiles()
    try:
        base, saved = _saved_changes(git, snapshot.files.disk, head, base)
    except PartialCloneError:
        if since:
            raise
        # As in a shallow clone, only what is uncommitted can be told.
        base, saved = _saved_changes(git, snapshot.files.disk, head, head)
    return ChangedFiles(
        base, sorted({*saved, *filter(snapshot.files.is_edited, snapshot.files.overlays)})
    )


def changes_of(snapshot: Snapshot, changed_files: ChangedFiles) -> list[Change]:
    """The changed definitions, source files first.

    After `MOST_FILES_COMPARED` files, the rest are not diffed and count as changed throughout.
    """
    if not changed_files.base:
        raise TruemapError("there is no commit to compare with; commit first, or name a ref")
    paths = sorted(changed_files.paths, key=lambda path: file_kind(path) != "source")
    compared = (
        change
        for path in paths[:MOST_FILES_COMPARED]
        for change in _compare(snapshot, changed_files.base, path)
    )
    return [*compared, *(_throughout(snapshot.files, path) for path in paths[MOST_FILES_COMPARED:])]


@lru_cache(maxsize=2)
def _saved_changes(git: Git, disk: Disk, head: str, base: str) -> tuple[str, list[str]]:
    """The saved files that differ from `base`, cached until `disk` or `head` changes."""
    base = base or git.base_revision()
    try:
        paths = git.changed_since(base)
    except PartialCloneError:
        raise
    except GitError:
        return "", []
    return base, [p for p in paths if not p.startswith(".truemap/") and printable(p) == p]


def _throughout(files: FileSet, path: str) -> Change:
    return Change(Ref(path), "changed" if files.exists(path) else "removed", size=1)


def _compare(snapshot: Snapshot, base: str, path: str) -> list[Change]:

    new = outline_of(snapshot, path)
    if not new.lines or file_kind(path) in ("generated", "vendored"):
        return [_throughout(snapshot.files, path)]
    language = snapshot.files.language(path)
    try:
        then = snapshot.files.masked(
            path, content_of(normalise(snapshot.git.file_at(base, path) or b""))
        )
        old_facts = snapshot.contents.facts(language, then) if language else None
        old_secrets, new_secrets = (
            _secrets_by_line(then),
            _secrets_by_line(snapshot.files.content(path)),
        )
    except (UnreadableError, PartialCloneError):
        return [_throughout(snapshot.files, path)]
    old_lines = as_text(then.source).removesuffix("\n").split("\n") if then.source else []
    if max(len(old_lines), len(new.lines)) > _MOST_LINES_COMPARED:
        return [_throughout(snapshot.files, path)]
    old_facts = old_facts or FileFacts()
    old_owners = _owners(old_facts.definitions, len(old_lines))
    new_owners = _owners(new.definitions, len(new.lines))
    imports = {
        sign: {each.line for each in facts.references if each.kind == "imports"}
        for sign, facts in (("-", old_facts), ("+", snapshot.files.facts(path)))
    }
    known_secrets = set(old_secrets.values())
    diffs: dict[str, list[str]] = {}
    sizes: dict[str, int] = {}
    last_hunks: dict[str, int] = {}
    # Masks look alike, so the checksums of the values behind them are compared too.
    compared = (
        [line + secrets.get(at, "") for at, line in enumerate(lines)]
        for lines, secrets in ((old_lines, old_secrets), (new.lines, new_secrets))
    )
    for hunk, sign, old, at in _diff_lines(*compared):
        name, line = (old_owners[old], old_lines[old]) if sign == "-" else ("", "")
        if sign != "-":
            name, line = new_owners[at], new.lines[at]
        if last_hunks.get(name) != hunk:
            last_hunks[name] = hunk
            diffs.setdefault(name, []).append(f"@@ {at + 1} @@")
        diffs[name].append(sign + shortened(line))
        is_new_value = sign == "+" and at in new_secrets and new_secrets[at] not in known_secrets
        if is_new_value and known_secrets:
            diffs[name].append(WITHHELD_VALUE_CHANGED)
        if sign != " " and line.strip():
            is_import = (old if sign == "-" else at) + 1 in imports[sign]
            sizes[name] = sizes.get(name, 0) + (not is_import)
    before, now = {*old_owners}, {"", *new_owners}
    return [
        Change(
            Ref(path, name),
            "removed" if name not in now else "changed" if name in before else "added",
            "\n".join(diffs[name]),
            size,
        )
        for name, size in sizes.items()
    ]


def _secrets_by_line(content: Content) -> dict[int, str]:
    """Lines count from 0 here."""
    hashes: dict[int, str] = {}
    for line, secret in content.secrets:
        hashes[line - 1] = hashes.get(line - 1, "") + secret
    return hashes


def _diff_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, str, int, int]]:
    """Each line of a unified diff: its hunk, its sign, and its index in the old and new text."""
    from difflib import SequenceMatcher

    for hunk, group in enumerate(SequenceMatcher(None, old, new).get_grouped_opcodes(2)):
        for tag, old_start, old_end, start, end in group:
            if tag != "equal":
                yield from ((hunk, "-", each, start) for each in range(old_start, old_end))
            sign = " " if tag == "equal" else "+"
            yield from ((hunk, sign, old_end, each) for each in range(start, end))


def _owners(definitions: Sequence[Definition], length: int) -> list[str]:
    """The name of the innermost definition at each line."""
    owners = [""] * length
    for each in definitions:
        span = slice(each.line - 1, each.end_line)
        owners[span] = [each.name] * len(owners[span])
    return owners
