"""What an agent should know before and after it edits a file. It needs no index."""

import re
from collections.abc import Iterator, Sequence

from truemap.features.check import check
from truemap.features.locate import ref_around
from truemap.features.notebook import notebook_of
from truemap.features.source_notes import comments_on
from truemap.workspace.tree import Tree
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.agents import EditAdvice
from truemap_graph.documents.findings import Finding
from truemap_graph.ids import digest_parts
from truemap_graph.refs import Ref
from truemap_graph.store.content_cache import pack, unpack
from truemap_graph.store.project import NOTES, path_of


def before_edit(
    workspace: Workspace, path: str, passages: Sequence[str] = (), session: str = ""
) -> EditAdvice:
    """The invariants on the passages of a file that are about to be replaced, or on all of it."""
    tree = workspace.tree
    notebook = notebook_of(workspace, tree)
    refs = _touched(tree, path, passages)
    if refs is None:
        views = notebook.governing(Ref(path)) + notebook.within(Ref(path))
    else:
        views = [view for ref in refs for view in notebook.governing(ref)]
    comments = (
        comment
        for ref in refs or [Ref(path)]
        for comment in comments_on(tree, ref)
        if refs is None or ref.name or comment.ref == str(ref)
    )
    if session and workspace.contents.cache.get(key := _key(workspace, session, path)) is None:
        _keep(workspace, key, _findings(workspace, path))
    return EditAdvice(
        notes=tuple({view.id: view for view in views if view.kind == "invariant"}.values()),
        source_notes=tuple({comment.line: comment for comment in comments}.values()),
    )


def after_edit(workspace: Workspace, path: str, session: str = "") -> EditAdvice:
    """What fails `check` in a file. A session is told only of what is new since it last asked."""
    findings, known = _findings(workspace, path), ()
    if session:
        stored = workspace.contents.cache.get(key := _key(workspace, session, path))
        known = unpack(stored) if stored else ()
        _keep(workspace, key, findings)
    return EditAdvice(findings=tuple(each for each in findings if _identity(each) not in known))


def _touched(tree: Tree, path: str, passages: Sequence[str]) -> list[Ref] | None:
    """The innermost definitions that hold the passages. None if one of them cannot be placed."""
    text = tree.text(path) or ""
    spans = [list(_spans(text, passage)) for passage in passages]
    if not spans or not all(spans):
        return None
    lines = sorted({line for found in spans for span in found for line in span})
    return list(dict.fromkeys(ref_around(tree, path, line) for line in lines))


def _spans(text: str, passage: str) -> Iterator[range]:
    passage = passage.replace("\r\n", "\n").strip()
    line, counted = 1, 0
    for match in re.finditer(re.escape(passage), text) if passage else ():
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        yield range(line, line + passage.count("\n") + 1)


def _findings(workspace: Workspace, path: str) -> list[Finding]:
    tree, paths = workspace.tree, {path}
    if not tree.exists(path):
        # A file that is gone has no findings, but its notes do.
        notebook = notebook_of(workspace, tree)
        for note in notebook.near(path):
            if any(notebook.code.ref(each).path == path for each in note.anchors):
                paths.add(path_of(NOTES, note.id))
    return list(check(workspace, paths, errors_only=True).findings)


def _keep(workspace: Workspace, key: str, findings: Sequence[Finding]) -> None:
    workspace.contents.cache.put([(key, pack(list(map(_identity, findings))))])


def _key(workspace: Workspace, session: str, path: str) -> str:
    return f"{digest_parts(ascii(session), ascii(workspace.root / path))}:told"


def _identity(finding: Finding) -> tuple[str, ...]:
    """Without the line, which any edit above it changes."""
    return finding.code, finding.note, finding.ref, finding.path
