"""Reports a "keep in sync" comment of which only one side changed since the base revision."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from posixpath import basename

from truemap.features.check.base_revision import base_commit, changed_paths, former_path
from truemap.features.check.related_edits import Code, Difference, Edit, is_list_from
from truemap.features.check.sync_partners import commented_definition, may_name, partners_of
from truemap.workspace.files.contents import Contents
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.history.commits import CommitDisk
from truemap.workspace.history.removed_names import noting_gaps
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.git.runner import GitError, PartialCloneError, paths_in
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_analyzers.parsing.source import NOT_PARSED, as_text
from truemap_analyzers.prose.comment_layout import spelling
from truemap_analyzers.prose.sync_comments import (
    HINT,
    SyncComment,
    code_and_comments,
    sync_comments,
)
from truemap_graph.documents.findings import Finding, RelatedLine, severity_of
from truemap_graph.errors import UnreadableError
from truemap_graph.facts import Definition
from truemap_graph.refs import Ref

_CODE = "out-of-sync"
_DATA = ("constant", "variable", "enum", "field")
_FUNCTIONS = ("function", "method", "constructor")
_FUNCTION_LITERAL = re.compile(r"\) = > [{(]$|\b(?:function|func) \(")
_SHORT_ROWS = 5
_SHORT_DEFINITION_ROWS = 15
_LONGEST_QUOTE = 60

_code_and_comments = lru_cache(maxsize=8)(code_and_comments)


def findings(
    snapshot: Snapshot, paths: Collection[str] | None, *, base: str = ""
) -> Iterator[Finding]:
    """A finding concerns the files of both sides."""
    if not (changed := changed_paths(snapshot, base, _CODE)):
        return
    told: set[frozenset[object]] = set()
    with noting_gaps(snapshot.files.disk, _CODE):
        for path in commented_files(snapshot):
            for pair in _pairs_in(snapshot, path, base_commit(snapshot, base), changed, paths):
                sides = {path, pair.partner.path}
                is_wanted = paths is None or not sides.isdisjoint(paths)
                # Each side may have a comment that names the other.
                key = frozenset((pair.own if pair.is_own_side_named else pair, pair.partner))
                if is_wanted and sides & changed and key not in told and (found := pair.finding()):
                    told.add(key)
                    yield found


def _pairs_in(
    snapshot: Snapshot, path: str, commit: str, *among: Collection[str] | None
) -> Iterator["_Pair"]:
    """It may leave out a pair that has no side among each of some groups of files."""
    files = snapshot.files
    comments = files.until_edited(
        "sync comments", path, lambda: _sync_comments(snapshot.contents, files, path)
    )
    for comment in comments:
        if all(each is None or path in each or may_name(files, comment, each) for each in among):
            for partner in partners_of(snapshot, path, comment):
                yield _Pair(snapshot, commit, path, comment, partner)


def _sync_comments(contents: Contents, files: FileSet, path: str) -> list[SyncComment]:
    try:
        content = files.content(path)
    except UnreadableError:
        return []
    key = f"{content.hash}:sync comments:{basename(path)!a}"
    found = contents.derived(
        key, lambda: sync_comments(as_text(content.source), path), keep=content.saved
    )
    return list(map(SyncComment._make, found))


def commented_files(snapshot: Snapshot) -> list[str]:
    """The files that may have such a comment. After edits, git is not asked again."""
    stamps = snapshot.files.listing.stamps

    def search() -> list[str]:
        git, commit = snapshot.git, snapshot.commit
        grep = ("--no-literal-pathspecs", "grep", "-z", "-l", "-I", "-i", "-E", "-e", HINT)
        # Receipts can outweigh the code.
        paths = ("--", ".", ":(exclude).truemap")
        try:
            if not commit:
                return paths_in(git.run_on_work_tree(*grep, *paths))
            return [each.partition(":")[2] for each in paths_in(git.run(*grep, commit, *paths))]
        except PartialCloneError:
            raise
        except GitError:
            # That is also how git says that nothing matches.
            return []

    def up_to_now() -> list[str]:
        then, found = snapshot.files.listing.memo("sync comments", lambda: (stamps, search()))
        edited = (path for path, stamp in stamps.items() if not stamp or stamp != then[path])
        paths = sorted({*found, *(() if then is stamps else edited)})
        return [each for each in paths if file_kind(each) not in ("vendored", "generated", "data")]

    return snapshot.files.disk.memo("files with sync comments", up_to_now)


class _Pair:
    """A comment's code and one thing that it names, at the base revision and now."""

    def __init__(
        self, snapshot: Snapshot, commit: str, path: str, comment: SyncComment, partner: Ref
    ) -> None:
        self._snapshot, self._commit = snapshot, commit
        self._files, self._comment, self.partner = snapshot.files, comment, partner
        definition = commented_definition(self._files, path, comment)
        self.own = Ref(path, definition.name if definition else "")
        self.is_own_side_named = bool(definition) or not comment.code_line
        """Whether the commented code is a definition or a whole file, which `own` then names."""

    def finding(self) -> Finding | None:
        with suppress(UnreadableError):
            own_changed = self._own_side_changed()
            if own_changed is None or own_changed == self._differs(self.partner):
                return None
            if not own_changed and self._rest_of_paragraph_changed():
                return None
            if difference := self._difference(own_changed):
                return self._finding(own_changed, difference)
        return None

    def _own_side_changed(self) -> bool | None:
        """Whether the commented code changed. None if the comment itself is new or edited, since
        its author has then just looked at both sides."""
        if not (old := self._comments_then()):
            return None
        if self.is_own_side_named:
            return self._differs(self.own)
        return all(each.code != self._comment.code for each in old)

    def _comments_then(self) -> list[SyncComment]:
        """The comments with the same text in the base revision of this file."""
        past, path = self._past(self.own.path)
        comments = _sync_comments(self._snapshot.contents, past, path)
        return [each for each in comments if each.text == self._comment.text]

    def _same_comment_then(self) -> SyncComment:
        """Of several with the same text, the nearest of those over the most similar code."""
        now, tokens = self._comment, set(self._comment.code.split())
        return min(
            self._comments_then(),
            key=lambda each: (len(tokens ^ set(each.code.split())), abs(each.line - now.line)),
        )

    def _rest_of_paragraph_changed(self) -> bool:
        """A list may go on past another comment, so an edit anywhere before the next blank line
        may be the one that keeps this side in sync."""
        if not self._comment.code_line:
            return False
        then = _rest_of_paragraph(*self._past(self.own.path), self._same_comment_then())
        now = _rest_of_paragraph(self._files, self.own.path, self._comment)
        # With both sides in one file, that edit could be the partner's own.
        return then != now and self.own.path != self.partner.path

    def _differs(self, ref: Ref) -> bool:
        """Raises `UnreadableError` where that cannot be told, as in half-typed code."""
        past, path = self._past(ref.path)
        if not past.exists(path):
            return True
        before = Ref(path, ref.name)
        now, then = self._files.fingerprint(ref), past.fingerprint(before)
        if now is None or now.damaged:
            raise UnreadableError(f"it has {NOT_PARSED}")
        if then is None or then.syntax == now.syntax:
            return then is None
        if (logic := self._files.logic(ref)) and logic == past.logic(before):
            return False
        # The fingerprint of a file in no known language covers its comments too.
        return bool(ref.name) or _rows(past, before) != _rows(self._files, ref)

    def _difference(self, own_changed: bool) -> Difference | None:
        """What the edit to one side leaves behind on the other. None if it does not concern it."""
        changed, unchanged = (self.own, self.partner) if own_changed else (self.partner, self.own)
        own, partner = _code(self._files, self.own, self._comment), _code(self._files, self.partner)
        now, other = (own, partner) if own_changed else (partner, own)
        past, path = self._past(changed.path)
        comment = self._same_comment_then() if own_changed else None
        if (
            not past.exists(path)
            or not (then := _code(past, Ref(path, changed.name), comment)).rows
        ):
            return None
        variants = len(_definitions(past, Ref(path, changed.name)))
        if variants > len(_definitions(self._files, changed)) > 0:
            # A variant for an old platform is gone.
            return None
        edit = Edit(then, now)
        if edit.only_changes_declarations() or edit.only_moves_code(self._file_edit(changed.path)):
            return None
        # The other side may have been kept in sync through a helper beside it, or in its comments.
        if changed.path != unchanged.path and edit.is_repeated_in(self._file_edit(unchanged.path)):
            return None
        if difference := edit.difference_from(other):
            return difference
        is_whole = self._is_all_tied(edit, other) if own_changed else self._is_twin(edit, other)
        return (
            Difference("", is_new=False) if is_whole and not edit.catches_up_with(other) else None
        )

    def _is_all_tied(self, edit: Edit, partner: Code) -> bool:
        """Whether the comment is about all of the code under it, so that any edit counts."""
        own = edit.then
        # Go has no enums, but groups of constants.
        if _category(self._files, self.own, own) == "data" or own.rows[0] == "const (":
            return True
        if len(own.rows) <= _SHORT_ROWS:
            if self.is_own_side_named or own.rows[0].endswith(tuple("([{:")):
                return True
            # Over a run of settings, a comment is usually about the first.
            return own.rows[:1] != edit.now.rows[:1] and not edit.only_respells_versions()
        is_short = bool(self.own.name) and len(own.rows) <= _SHORT_DEFINITION_ROWS
        return is_short and not is_list_from(partner, own)

    def _is_twin(self, edit: Edit, own: Code) -> bool:
        """Whether the sides are short, similar definitions, so that any edit to the named one
        counts. A comment on a constant that names a function is about a detail of that function."""
        partner = edit.then
        kind = _category(self._files, self.partner, partner)
        if not kind or kind != _category(self._files, self.own, own):
            return False
        if max(len(partner.rows), len(own.rows)) > _SHORT_DEFINITION_ROWS:
            return False
        is_alike = own.resembles(partner) or any(map(own.has, edit.removed))
        return kind == "data" or (is_alike and not is_list_from(own, partner))

    def _file_edit(self, path: str) -> Edit:
        """The lines that left and entered a file, comments included."""
        past, old_path = self._past(path)
        texts = (past.unmasked.text(old_path), self._files.unmasked.text(path))
        then, now = (Counter((each or "").replace("'", '"').split("\n")) for each in texts)
        return Edit(Code(list((then - now).elements())), Code(list((now - then).elements())))

    def _past(self, path: str) -> tuple[FileSet, str]:
        """The file as the base revision has it, and its path there."""
        snapshot, disk = self._snapshot, self._files.disk

        def read() -> tuple[FileSet, str]:
            for each in (path, former_path(snapshot, path, self._commit, _CODE)):
                past = self._files.variant(CommitDisk(snapshot.git, self._commit, disk, each), {})
                if past.exists(each):
                    break
            return past, each

        return disk.memo(("one file at", self._commit, path), read)

    def _finding(self, own_changed: bool, difference: Difference) -> Finding:
        partner, since = self.partner, f"since {self._commit[:7]}"
        lines = (each.name_line for each in _definitions(self._files, partner))
        own = self.own.name or (
            "the code under this comment" if self._comment.code_line else "this file"
        )
        changed, other = (own, partner) if own_changed else (partner, own)
        holder = self.own if own_changed == difference.is_new else partner
        text, advice = difference.text, "keep them in sync"
        # The sides were compared with their secrets, which a message may not show.
        is_quotable = 0 < len(text) <= _LONGEST_QUOTE and text.isprintable()
        if is_quotable and text in (self._files.text(holder.path) or ""):
            advice = f"it {'lacks' if difference.is_new else 'still has'} `{text}`"
        return Finding(
            code="out-of-sync",
            severity=severity_of("out-of-sync"),
            path=self.own.path,
            line=self._comment.line,
            message=f"{changed} changed {since} and {other} did not; {advice}",
            ref=str(partner),
            related=(
                RelatedLine(path=partner.path, line=next(lines, 1), message="The other side"),
            ),
        )


def _rest_of_paragraph(files: FileSet, path: str, comment: SyncComment) -> str:
    """The code from the end of a comment's own up to the next blank line."""
    text = files.unmasked.text(path) or ""
    code, _ = _code_and_comments(text, path)
    count = len(list(takewhile(str.strip, text.split("\n")[comment.code_end_line :])))
    return spelling(code[comment.code_end_line :][:count])


def _definitions(files: FileSet, ref: Ref) -> list[Definition]:
    return [each for each in files.facts(ref.path).definitions if each.name == ref.name]


def _category(files: FileSet, ref: Ref, code: Code) -> str:
    """`data`, `function` or `type`. Empty for what is no definition."""
    if not (kinds := {each.kind for each in _definitions(files, ref)}):
        return ""
    if kinds.isdisjoint(_DATA):
        return "type" if kinds.isdisjoint(_FUNCTIONS) else "function"
    is_function = any(map(_FUNCTION_LITERAL.search, code.rows[:_SHORT_ROWS]))
    return "function" if is_function else "data"


def _code(files: FileSet, ref: Ref, comment: SyncComment | None = None) -> Code:
    return Code(_rows(files, ref, comment))


def _rows(files: FileSet, ref: Ref, comment: SyncComment | None = None) -> list[str]:
    """The lines of a definition, or else of the code under a comment, or else of the file.
    They lack what a formatter may change within a line."""
    code, _ = _code_and_comments(files.unmasked.text(ref.path) or "", ref.path)
    if ref.name:
        code = [row for e in _definitions(files, ref) for row in code[e.line - 1 : e.end_line]]
    elif comment and comment.code_line:
        code = code[comment.code_line - 1 : comment.code_end_line]
    return [spelling([row]) for row in code if row]
