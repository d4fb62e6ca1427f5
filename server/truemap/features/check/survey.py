"""Keeps a whole workspace's findings up to date for an editor, checking again only what changed."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from posixpath import basename

from truemap.features.check import (
    dead_references,
    note_findings,
    out_of_sync,
    rule_findings,
    stale_comments,
    stale_docs,
)
from truemap.features.check.report import Source, guarded
from truemap.features.notes import missing_notes
from truemap.features.notes.kept_verdicts import Checkpoint, KeptVerdicts, changes_since
from truemap.features.notes.reached_notes import is_setting
from truemap.workspace.declarations import is_source
from truemap.workspace.files.pages import page_kinds
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.parsing.source import as_text
from truemap_analyzers.prose.code_outline import outline_of
from truemap_analyzers.prose.declared_values import declared_values, signatures
from truemap_graph.documents.findings import CheckReport, Finding
from truemap_graph.errors import UnreadableError
from truemap_graph.notes.lookup import words_in

_ON_TEXT: tuple[Source, ...] = (
    dead_references.findings,
    stale_docs.findings,
    stale_comments.findings,
)
_DEFAULT = re.compile(r"(?i)^-+|^default_?(?=.)")


class Survey:
    """For one thread at a time."""

    def __init__(self, verdicts: KeptVerdicts) -> None:
        self._verdicts = verdicts
        self._checkpoint: Checkpoint | None = None
        self._in_text: set[Finding] = set()

    def findings(self, snapshot: Snapshot) -> tuple[Finding, ...]:
        """Those of `check` for all files."""
        notebook = self._verdicts.notebook(snapshot)
        snapshot = snapshot.with_omitted_files()
        changes, checkpoint = changes_since(self._checkpoint, snapshot)
        paths = None
        if self._checkpoint and self._checkpoint.stamps.keys() == checkpoint.stamps.keys():
            paths = None if changes is None else _texts_concerned(snapshot, changes)
        if paths is not None:
            # Any change may put right what is wrong now.
            paths.update(each.path for each in self._in_text)
        self._in_text = {each for source in _ON_TEXT for each in source(snapshot, paths)}
        self._checkpoint = checkpoint
        found = {*self._in_text, *note_findings.findings_in(snapshot, notebook, None)}
        for source in (rule_findings.findings, missing_notes.findings, out_of_sync.findings):
            found.update(source(snapshot, None))
        return guarded(snapshot, CheckReport(findings=tuple(found))).findings


def _texts_concerned(snapshot: Snapshot, earlier: Mapping[str, bytes]) -> set[str] | None:
    """The changed files, and the pages and comments that may speak of what changed in them."""
    if any(map(is_setting, earlier)):
        return None
    words = {word for path, before in earlier.items() for word in _changed(snapshot, path, before)}
    return {*earlier, *_mentioning(snapshot, words)}


def _changed(snapshot: Snapshot, path: str, before: bytes) -> set[str]:
    """The words that left a file, and the names that it declares otherwise than before."""
    then, now = as_text(before), snapshot.files.unmasked.text(path) or ""
    if then == now:
        return set()
    if path in page_kinds(snapshot.files):
        # A link names its page, and perhaps a heading that has gone.
        return {basename(path).partition(".")[0]}
    words = words_in([then]) - words_in([now])
    if is_source(path):
        words.update(name for name, _ in _declared(path, then) ^ _declared(path, now))
    # A page says `max_size` for `DEFAULT_MAX_SIZE`.
    return {_DEFAULT.sub("", word) for word in words if not word.isdigit()}


def _declared(path: str, text: str) -> set[tuple[str, object]]:
    code = outline_of(text, path)
    values = ((each.name, each._replace(line=0)) for each in declared_values(code))
    functions = ((each.scope.rpartition(".")[2], each) for each in signatures(code))
    blocks = ((each.scope[-1], each.scope) for each in code.blocks if each.scope)
    return {*values, *functions, *blocks}


def _mentioning(snapshot: Snapshot, words: Collection[str]) -> Iterator[str]:
    """Case and underscores do not count, since a page may spell a name as another language does."""
    files, pages = snapshot.files, page_kinds(snapshot.files)
    wanted = {_folded(word.encode(errors="replace")) for word in words} - {b""}
    for path in files.listing.stamps if wanted else ():
        if path in pages or is_source(path):
            with suppress(UnreadableError):
                text = _folded(files.unmasked.content(path).source)
                if any(word in text for word in wanted):
                    yield path


def _folded(text: bytes) -> bytes:
    return text.lower().translate(None, b"_-")
