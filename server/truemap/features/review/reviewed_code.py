"""Finds the text that a reviewer saw, of which a receipt holds only hashes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from truemap.features.code.folder_fingerprints import SCHEME as FOLDER_SCHEME
from truemap.features.code.folder_fingerprints import members_of
from truemap.features.notes.anchored_code import AnchoredCode
from truemap.workspace import locations
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.files.withholding import why_withheld
from truemap.workspace.history.commits import CommitDisk
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.runner import GitError
from truemap_analyzers.parsing.source import as_text
from truemap_graph.documents.notes import AnchorRecord, DependencyRecord, Receipt
from truemap_graph.errors import UnreadableError
from truemap_graph.meaning import BUILTIN, DEFINED
from truemap_graph.refs import Ref
from truemap_graph.store.cache.content_cache import ContentCache, pack, unpack
from truemap_graph.store.committed.layout import RECEIPTS, path_of

_COMMITS_FOR_A_FILE = 200
_COMMITS_FOR_A_FOLDER = 30

_MOST_LINES_AROUND = 12

Record = AnchorRecord | DependencyRecord
Part = Literal["code", "field", "setup", "context"]
"""A definition's own lines, those that set a field or prepare a test, or its imports and
surroundings."""


class Excerpt(NamedTuple):
    text: str
    line: int
    revision: str = ""
    secrets: tuple[str, ...] = ()
    """A checksum of each value that is masked in the text."""
    lines: tuple[int, ...] = ()
    """The number in the file of each line, if they are not consecutive."""


def excerpt(files: FileSet, ref: Ref, part: Part = "code") -> Excerpt | None:
    """A file's text, or some part of a definition's. None if it is missing or not read."""
    try:
        content = files.content(ref.path)
        spans = _spans(files, ref, part) if ref.name else ()
    except UnreadableError:
        return None
    text = as_text(content.source)
    if not ref.name and part != "context":
        return Excerpt(text, 1, secrets=tuple(checksum for _, checksum in content.secrets))
    if spans is None:
        return None
    lines = text.split("\n")
    numbers = sorted({n for first, last in spans for n in range(first, last + 1)})
    wanted = "".join(f"{lines[number - 1]}\n" for number in numbers if number <= len(lines))
    quoted = set(numbers)
    secrets = tuple(checksum for line, checksum in content.secrets if line in quoted)
    if part == "context":
        wanted += "".join(_reexporting_lines(files, ref))
    has_gaps = bool(numbers) and numbers[-1] - numbers[0] >= len(numbers)
    first = numbers[0] if numbers else 1
    return Excerpt(wanted, first, secrets=secrets, lines=tuple(numbers) if has_gaps else ())


def _reexporting_lines(files: FileSet, ref: Ref) -> Iterator[str]:
    """The imports in other files that bind a definition's names, each after its file's path."""
    meaning = AnchoredCode(files).meaning(str(ref))
    for path, number in sorted({(e.path, e.line) for e in meaning.reexports} if meaning else ()):
        for line in (files.text(path) or "").split("\n")[number - 1 : number]:
            yield f"{path}: {line}\n"


def part_of(record: Record) -> Part:
    if record.watch == "setup":
        return "setup"
    return "field" if record.watch in ("field", "absent") else "code"


def keep_reviewed(snapshot: Snapshot, records: Sequence[AnchorRecord]) -> None:
    """Cache the reviewed text for later diffs, since that exact text may never be committed."""
    code, entries = AnchoredCode(snapshot.files), []
    texts: list[Record] = []
    for record in (each for each in records if each.watch != "exists"):
        if (place := code.ref(record.ref)).is_folder:
            members = members_of(snapshot.files, place.path)
            entries.append((_key(record), pack([each.model_dump() for each in members])))
            uncommitted = _uncommitted(snapshot)
            texts += (each for each in members if each.ref in uncommitted)
        else:
            texts += (record, *record.members)
            names = [each.name for each in snapshot.files.facts(place.path).definitions]
            entries.append((f"neighbours:{_key(record)}", pack(names)))
    texts += (each for record in records for each in record.relied_on if each.watch != "name")
    for each in texts:
        parts: list[Part] = [part_of(each), "context"] if each.context else [part_of(each)]
        for part in parts:
            if found := excerpt(snapshot.files, code.ref(each.ref), part):
                entries.append((_key(each, part), pack(found)))
    _cache(snapshot.files).put(entries)


class ReviewedCode:
    """The code as one receipt saw it: from the cache, or else from a commit that has it.

    With no receipt, it is the code as a patch's proposer saw it.
    """

    def __init__(self, snapshot: Snapshot, receipt: Receipt | None) -> None:
        snapshot = snapshot.with_omitted_files()
        self._snapshot = snapshot
        self._files = snapshot.files
        self._receipt = receipt
        self._code = AnchoredCode(snapshot.files)
        self._last_found = ""

    def text(self, record: Record, part: Part) -> Excerpt | None:
        if why_withheld(self._files.disk, self._code.ref(record.ref).path):
            return None
        if packed := _cache(self._files).get(_key(record, part)):
            return Excerpt(*unpack(packed))
        past = self._search(record, _COMMITS_FOR_A_FILE, part)
        found = excerpt(past, AnchoredCode(past).ref(record.ref), part) if past else None
        return found._replace(revision=self._last_found) if found else None

    def members(self, record: AnchorRecord) -> list[DependencyRecord] | None:
        if packed := _cache(self._files).get(_key(record)):
            return [DependencyRecord(**fields) for fields in unpack(packed)]
        past = self._search(record, _COMMITS_FOR_A_FOLDER)
        return members_of(past, self._code.ref(record.ref).path, record.scheme) if past else None

    def neighbours(self, record: AnchorRecord) -> Sequence[str] | None:
        """The names in an anchor's file at the review. None unless the cache has them."""
        packed = _cache(self._files).get(f"neighbours:{_key(record)}")
        return unpack(packed) if packed else None

    def commit(self, record: AnchorRecord) -> str:
        """A commit that has the code as it was reviewed, or else an empty string."""
        is_folder = self._code.ref(record.ref).is_folder
        found = self._search(record, _COMMITS_FOR_A_FOLDER if is_folder else _COMMITS_FOR_A_FILE)
        return self._last_found if found else ""

    def changed_files(self, record: AnchorRecord) -> list[str]:
        """A phrase for each file of a folder that differs from the review, as far as is known."""
        key = ("reviewed members", record.scheme, record.text, record.ref)
        reviewed = self._files.disk.memo(key, lambda: self.members(record))
        then = {each.ref: each.syntax for each in reviewed or record.members}
        folder = self._code.ref(record.ref).path
        now = {each.ref: each.syntax for each in members_of(self._files, folder, record.scheme)}
        phrases = dict.fromkeys(now.keys() - then.keys(), "is new") if reviewed else {}
        for path in then:
            if now.get(path) != then[path]:
                phrases[path] = "changed" if path in now else "is gone"
        return [f"{path} {phrase}" for path, phrase in sorted(phrases.items())]

    def _search(self, record: Record, limit: int, part: Part = "code") -> FileSet | None:
        git, path, tried = self._snapshot.git, self._code.ref(record.ref).path, {""}
        for commit in self._candidates(path, limit):
            if commit in tried:
                continue
            tried.add(commit)
            with suppress(GitError):
                # What a name is bound to may depend on other files.
                disk = CommitDisk(git, commit, self._files.disk, "" if part == "context" else path)
                past = FileSet(disk, self._snapshot.contents, {})
                if _is_as_reviewed(AnchoredCode(past), record, part):
                    self._last_found = commit
                    return past
        return None

    def _candidates(self, path: str, limit: int) -> Iterator[str]:
        """The commits that may have the reviewed code, likeliest first. Code that was uncommitted
        at the review is usually committed with its receipt, even after a squash or a rebase."""
        yield self._last_found
        if self._receipt and self._receipt.revision:
            yield self._snapshot.git.commit(self._receipt.revision) or ""
        if self._receipt:
            first_written = self._receipt.upgrades or self._receipt.id
            yield from self._touching(path_of(RECEIPTS, first_written), 3, "HEAD")
        yield from self._touching(path or ".", limit, "--all", "--full-history")

    def _touching(self, path: str, limit: int, *among: str) -> list[str]:
        with suppress(GitError):
            listed = self._snapshot.git.run("rev-list", f"-{limit}", *among, "--", path)
            return listed.decode().split()
        return []


def _is_as_reviewed(code: AnchoredCode, record: Record, part: Part) -> bool:
    if part == "context":
        return code.context(record.ref) == record.context
    if isinstance(record, DependencyRecord) and record.watch != "code":
        return code.dependency_hashes(record.ref, record.watch)[1] == record.syntax
    then = code.look(record.ref, "code").comparable_to(record)
    # A formatter may have run between the review and the commit.
    return then is not None and (
        then.text == record.text or (not then.damaged and then.syntax == record.syntax)
    )


def _spans(files: FileSet, ref: Ref, part: Part) -> Sequence[tuple[int, int]] | None:
    if part == "context":
        if (meaning := files.meaning(ref)) is None:
            return None
        imports = [e.line for e in meaning.names if e.origin not in ("", BUILTIN, DEFINED)]
        imports += (line for _, line in meaning.wildcards)
        around = (span for each in meaning.surroundings for span in each.lines)
        cut = [(first, min(last, first + _MOST_LINES_AROUND)) for first, last in around]
        return [*((line, line) for line in imports), *cut]
    if (part == "field" or part == "setup") and (fragment := files.fragment(ref, part)):
        return fragment.lines
    anchors = files.anchors(ref.path)
    return anchors.lines(ref.name) if anchors and ref.name in anchors.names() else None


def _uncommitted(snapshot: Snapshot) -> set[str]:
    with suppress(GitError):
        return set(snapshot.git.changed_since(snapshot.git.revision()))
    return set(snapshot.files.listing.stamps)


def _cache(files: FileSet) -> ContentCache:
    return files.memo("reviewed code", lambda: ContentCache(locations.reviewed_code_path()))


def _key(record: Record, part: Part = "code") -> str:
    if part == "context":
        return f"context:{record.context}:{record.ref}"
    # A folder's entry holds its files' hashes, which differ between the folder's schemes.
    version = 2 if record.scheme == FOLDER_SCHEME else 1
    return f"{version}:{record.text or record.syntax}:{record.ref}"
