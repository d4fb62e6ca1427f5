"""Answers the hooks that run when an agent is prompted, and when it is about to stop.

An answer makes the agent go on, so two rules keep that from repeating: a stop that follows any
hook's answer gets none, and no item is listed twice in a conversation.
"""

import os
from contextlib import closing, suppress
from typing import NamedTuple

from truemap.features.hooks.baseline import Baseline, load_baseline, save_baseline, take_baseline
from truemap.features.hooks.conversation import Conversation
from truemap.features.hooks.edit_hook import HookAnswer
from truemap.workspace.files.listing import find_root, refusal_to_open
from truemap.workspace.workspace import Workspace
from truemap_analyzers.git.runner import GitError

_SILENCE = HookAnswer(())


class Turn(NamedTuple):
    """The start or the end of an agent's work on a prompt."""

    moment: str
    """`start` or `stop`."""
    conversation: Conversation
    session: str | None = None
    """None on the command line, where nothing is remembered from one call to the next."""
    may_answer: bool = True
    """False if a hook has already made the agent go on, or if the user interrupted it."""


def answer_turn(turn: Turn, role: str) -> HookAnswer:
    root = find_root(turn.conversation.start)
    if not turn.may_answer or refusal_to_open(root):
        return _SILENCE
    # Without git, nothing says what changed.
    with closing(Workspace(root, role=role, is_for_hook=True)) as workspace, suppress(GitError):
        workspace.remember_git()
        if turn.moment == "stop":
            return workspace.answer(lambda: _stop(workspace, turn))
        workspace.answer(lambda: _start(workspace, turn.session or ""))
    return _SILENCE


def _start(workspace: Workspace, session: str) -> None:
    """What the user changed since the agent stopped is not the agent's doing. If it was interrupted
    and never stopped, the earlier baseline stays."""
    earlier = load_baseline(workspace, session)
    if not (earlier and earlier.is_working):
        save_baseline(workspace, session, _present(workspace, earlier)._replace(is_working=True))


def _stop(workspace: Workspace, turn: Turn) -> HookAnswer:
    session = turn.session
    baseline = None if session is None else load_baseline(workspace, session)
    # With no record of the start, all that is uncommitted counts.
    baseline = baseline or Baseline(workspace.git.revision(), {})
    answer = _SILENCE
    if changed := baseline.changed_paths(workspace):
        workspace.prefetch_git(with_changes=False)
        from truemap.features.hooks.left_behind import left_behind

        advice = left_behind(workspace, baseline, changed, turn.conversation, session)
        answer = HookAnswer([advice], is_at_stop=True)
    if session is not None:
        save_baseline(workspace, session, _present(workspace, baseline))
    return answer


def _present(workspace: Workspace, earlier: Baseline | None) -> Baseline:
    now = take_baseline(workspace)
    if earlier and (earlier.commit, earlier.uncommitted) == (now.commit, now.uncommitted):
        return now._replace(known=earlier.known)
    if not now.uncommitted:
        return now
    from truemap.features.hooks.left_behind import known_keys

    paths = set(map(os.fsdecode, now.uncommitted))
    return now._replace(known=tuple(known_keys(workspace.snapshot(), paths, now.commit)))
