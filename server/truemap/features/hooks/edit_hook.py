"""Answers an agent's hook, which runs before and after each edit of one or more files.

Most edits need no answer, so this imports little until there is work to do.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from truemap.features.hooks.conversation import Conversation
from truemap.features.hooks.team_rules import TeamRules
from truemap.workspace.files.listing import find_root, refusal_to_open
from truemap.workspace.workspace import Workspace
from truemap_analyzers.parsing.source import MAX_FILE_BYTES
from truemap_graph.errors import UnreadableError
from truemap_graph.ids import digest_parts
from truemap_graph.store.files import read_regular

if TYPE_CHECKING:
    from truemap_graph.documents.agents import EditAdvice

_MARKED_COMMENT = re.compile(rb"(?i)invariant:|safety:")


class Edit(NamedTuple):
    moment: str
    """`before` or `after`, or `view` where Copilot CLI only reads the files."""
    passages: Mapping[Path, Sequence[str]]
    """By file, the text that is replaced. An empty passage stands for the whole file."""
    session: str = ""
    call: str = ""
    """What tells this tool call from the session's others, if the agent says."""
    conversation: Conversation = Conversation()


class HookAnswer(NamedTuple):
    by_file: Sequence["EditAdvice"]
    is_at_stop: bool = False

    def document(self) -> "EditAdvice":
        from truemap_graph.documents.agents import EditAdvice

        parts = self.by_file
        said = (note for part in parts for note in part.source_notes)
        return EditAdvice(
            notes=tuple({note.id: note for part in parts for note in part.notes}.values()),
            relied_on_by=tuple({n.id: n for part in parts for n in part.relied_on_by}.values()),
            guard_of=tuple({note.id: note for part in parts for note in part.guard_of}.values()),
            to_verify=tuple(dict.fromkeys(id for part in parts for id in part.to_verify)),
            test_commands=tuple(line for part in parts for line in part.test_commands),
            left_out=sum(part.left_out for part in parts),
            source_notes=tuple({(note.path, note.line): note for note in said}.values()),
            findings=tuple(dict.fromkeys(each for part in parts for each in part.findings)),
        )

    def text(self) -> str:
        if not self.by_file:
            return ""
        from truemap_graph.reports.edit_advice import advice_text, stop_text

        return (stop_text if self.is_at_stop else advice_text)(self.document())


def answer_hook(edit: Edit, role: str) -> HookAnswer:
    return HookAnswer(list(_advice_by_file(edit, role)))


def _advice_by_file(edit: Edit, role: str) -> Iterator["EditAdvice"]:
    """Each file is judged in its own repository: an agent may edit a worktree or a submodule."""
    workspaces: dict[Path, Workspace] = {}
    # Cursor has no way to add context before a tool runs.
    moment_for_rules = "after" if edit.conversation.agent == "cursor" else "before"
    for given, passages in edit.passages.items():
        file = Path(os.path.realpath(given))
        root = find_root(file.parent)
        has_notes = (root / ".truemap").is_dir()
        if not (has_notes or (root / ".git").exists()) or refusal_to_open(root):
            continue
        if root not in workspaces:
            workspaces[root] = Workspace(root, role=role, is_for_hook=True)
        workspace, path = workspaces[root], file.relative_to(root).as_posix()
        rules = TeamRules(root, workspace.contents.cache, edit.session, edit.conversation)
        if edit.moment == "view":
            rules.record_view(path)
            continue
        missing = rules.missing(path) if edit.moment == moment_for_rules else []
        may_advise = has_notes or (edit.moment == "before" and _has_marked_comment(file))
        if not (may_advise or missing) or _is_repeat(workspace, edit, file):
            continue
        # Git works while the next module loads.
        workspace.prefetch_git(with_changes=False)
        from truemap.features.hooks.edit_advice import after_edit, before_edit, team_instructions

        if may_advise and edit.moment == "before":
            yield workspace.answer(
                partial(workspace.query, before_edit, path, passages, edit.session)
            )
        elif may_advise:
            yield workspace.answer(partial(workspace.query, after_edit, path, edit.session))
        if missing:
            yield team_instructions(workspace.snapshot(), path, rules.claim(missing))
        workspace.contents.flush()


def _is_repeat(workspace: Workspace, edit: Edit, file: Path) -> bool:
    """Whether another hook has already answered this edit.

    Copilot and Cursor run Claude Code's hooks as well as their own. Only the first answers.
    """
    if not edit.call:
        return False
    modified = 0
    with suppress(OSError):
        modified = file.stat().st_mtime_ns
    identity = digest_parts(ascii(edit), ascii((workspace.role, file, modified)))
    return not workspace.contents.cache.claim(f"{identity}:answered")


def _has_marked_comment(file: Path) -> bool:
    try:
        return bool(_MARKED_COMMENT.search(read_regular(file, MAX_FILE_BYTES)))
    except UnreadableError:
        return False
