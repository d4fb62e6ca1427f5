"""What proposing and reviewing share: the turn to write, ids, the writer's name and exact refs."""

import getpass
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from truemap.features.locate import locate
from truemap.features.notebook import Notebook
from truemap.workspace import locations
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.notes import AGENT_FACES, MAX_TEXT_CHARACTERS, Face, NoteContent
from truemap_graph.errors import TruemapError
from truemap_graph.profiles import EDGE_KINDS
from truemap_graph.refs import Ref
from truemap_graph.review import Review

_ID_LETTERS = "23456789bcdfghjkmnpqrstvwxz"


@contextmanager
def editing_notes(workspace: Workspace) -> Iterator[None]:
    """Be the only writer of `.truemap/`, with any interrupted change completed first."""
    from filelock import FileLock

    with FileLock(locations.notes_lock_path(workspace.root)):
        try:
            workspace.project.tidy()
            workspace.refresh()
            yield
        finally:
            workspace.forget()


def new_id(initial: str) -> str:
    """Random, so that branches never choose the same one. It has no vowel, so it spells nothing."""
    return initial + "".join(secrets.choice(_ID_LETTERS) for _ in range(9))


def review_now(workspace: Workspace, via: Face, reason: str) -> Review:
    if len(reason) > MAX_TEXT_CHARACTERS:
        raise TruemapError(f"the reason is longer than {MAX_TEXT_CHARACTERS:,} characters")
    return Review(
        id=new_id("r"),
        reviewer=signature(workspace)[0],
        via=via,
        reviewed_at=timestamp(),
        revision=workspace.tree.memo("revision", workspace.git.revision),
        reason=reason,
    )


def timestamp(days_ahead: float = 0) -> str:
    """In UTC, and in a form that sorts as text."""
    return (datetime.now(UTC) + timedelta(days=days_ahead)).strftime("%Y-%m-%dT%H:%M:%SZ")


def proposer(workspace: Workspace, via: Face) -> str:
    name = signature(workspace)[0]
    agent = f"{workspace.role} agent".strip()
    return f"{agent} of {name}" if via in AGENT_FACES else name


def signature(workspace: Workspace) -> tuple[str, tuple[str, ...]]:
    """The name to record, and a warning if it is not a git identity."""
    if identity := workspace.tree.memo("identity", workspace.git.identity):
        return identity, ()
    try:
        name = getpass.getuser()
    except (OSError, KeyError):
        name = "unknown"
    return name, (f"Git has no user.name or user.email, so the reviewer is recorded as {name}.",)


def with_exact_refs(workspace: Workspace, notebook: Notebook, content: NoteContent) -> NoteContent:
    """Spell anchors and evidence as they are stored. Refuses any that does not exist."""
    if content.relation and content.relation not in EDGE_KINDS:
        kinds = ", ".join(sorted(EDGE_KINDS))
        raise TruemapError(f"there is no relation {content.relation}; choose one of {kinds}")
    anchors = [str(locate(workspace, notebook.tree, text)) for text in content.anchors]
    if content.rule and (resource := next((a for a in anchors if Ref(a).is_resource), None)):
        raise TruemapError(f"a rule is about imports, and nothing imports {resource}")
    return NoteContent.model_validate(
        {
            **content.model_dump(),
            "anchors": anchors
            if content.kind in ("rule", "link")
            else list(dict.fromkeys(anchors)),
            "evidence": list(
                dict.fromkeys(exact_evidence(workspace, notebook, ref) for ref in content.evidence)
            ),
        }
    )


def exact_evidence(workspace: Workspace, notebook: Notebook, text: str) -> str:
    try:
        if text.startswith("note:"):
            return f"note:{notebook.note(text).id}"
        return str(locate(workspace, notebook.tree, text))
    except TruemapError as error:
        raise TruemapError(f"evidence {text}: {error}") from None
