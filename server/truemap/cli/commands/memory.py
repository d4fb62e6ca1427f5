"""`truemap memory`."""

from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from truemap.cli.memory_text import memories_in_full, memory_line, outcome
from truemap.cli.output import Reply
from truemap.cli.parser import add_role, subcommand, text
from truemap.cli.review_text import add_shown_option, only_as_shown
from truemap.features.memory import (
    RECALL_BUDGET,
    attach_memory,
    attach_offers,
    change_memories,
    erase_memories,
    export_memories,
    list_memories,
    recall_memories,
    remember,
    review_memories,
    show_memories,
)
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.memory import MemoryContent, MemoryReport
from truemap_graph.documents.memory_view import MemoryKind, Urgency
from truemap_graph.documents.notes import Watch
from truemap_graph.documents.queue import ReviewReport
from truemap_graph.errors import TruemapError
from truemap_graph.notes.memory import PROFILES
from truemap_graph.reports.wording import count

_STEPS = {
    "revise": "change a memory's text, anchors or settings",
    "confirm": "say that a memory is true of the code as it is now",
    "promote": "propose that an observation or a hunch becomes a lesson",
    "drop": "let go of an observation, a hunch or a question",
    "retire": "propose that a lesson, an instruction or evidence no longer applies",
    "decline": "propose that nothing is done about a concern or an action",
}
_OTHERS = {
    "add": "remember something for a role",
    "recall": "rank a role's memories for a task, within a budget",
    "list": "list memories",
    "show": "show memories in full, with their receipts",
    "review": "review only the pending patches to memories",
    "accept": "apply patches, with a receipt for each",
    "reject": "drop patches, with a receipt for each",
    "take-up": "propose a concern or an action as a work note of the project",
    "export": "print everything that is stored, as JSON",
    "erase": "delete memories for good, with their words and vectors",
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    of = {name: subcommand(actions, name, why) for name, why in {**_OTHERS, **_STEPS}.items()}
    for name, each in of.items():
        add_role(each, "whose memory", required=name in ("add", "recall"))
    attach = subcommand(
        actions, "attach", "copy in another checkout's memory, as after a new clone"
    )
    attach.add_argument("store", metavar="STORE", nargs="?", help="with none, list the stores")
    for name in (*_STEPS, "show", "erase"):
        number = "*" if name == "erase" else "+"
        of[name].add_argument("ids", metavar="MEMORY", nargs=number, help="an id, or its start")
    of["add"].add_argument("anchors", metavar="REF", nargs="*", type=text, help="code it is about")
    for name in ("revise", "promote"):
        of[name].add_argument(
            "--anchor",
            dest="anchors",
            metavar="REF",
            action="append",
            type=text,
            help="tie it to this code instead ('' for none)",
        )
    for name, kind in (("add", "observation"), ("promote", "lesson"), ("revise", "as it is")):
        _add_fields(of[name], kind, required=name == "add")
    for name in ("accept", "reject"):
        of[name].add_argument("ids", metavar="PATCH", nargs="+", help="an id, or its start")
    for name in ("add", *_STEPS, "accept", "reject"):
        of[name].add_argument("--reason", default="", type=text, help="why, for the receipt")
    for name in ("add", *_STEPS):
        of[name].add_argument("--accept", action="store_true", help="accept the patch at once")
    add_shown_option(of["accept"])
    of["take-up"].add_argument("id", metavar="MEMORY", help="an id, or its start")
    of["take-up"].add_argument("--text", type=text, help="share these words instead")
    of["take-up"].add_argument("--taken-by", metavar="NAME", type=text, help="who is to do it")
    of["recall"].add_argument(
        "task", metavar="TASK", nargs="?", default="", type=text, help="with none, the newest"
    )
    of["recall"].add_argument(
        "--budget",
        metavar="N",
        type=int,
        default=RECALL_BUDGET,
        help="the most tokens to use (default: %(default)s)",
    )
    for name in ("recall", "list"):
        of[name].add_argument("--topic", default="", type=text, help="only this topic")
    profiles = [profile.name for profile in PROFILES]
    of["list"].add_argument("--profile", action="append", choices=profiles, help="only these")
    of["list"].add_argument(
        "--all", action="store_true", help="also those that expired, or were dropped or retired"
    )
    of["erase"].add_argument("--all", action="store_true", help="all, or all of the role's")


def run(arguments: Namespace, workspace: Workspace) -> Reply:
    action = arguments.action
    if action == "recall":
        found = workspace.query(
            recall_memories, arguments.task, arguments.budget, topic=arguments.topic
        )
        return Reply(found, found.markdown, warnings=found.warnings)
    if action == "take-up":
        from truemap.cli.commands.share import pending_reply
        from truemap.features.sharing import propose_share

        work = {"kind": "work", "text": arguments.text, "taken_by": arguments.taken_by}
        return pending_reply(propose_share(workspace, arguments.id, "project", work, take_up=True))
    if action == "attach":
        return _attach(arguments.store, workspace)
    if action == "export":
        everything = workspace.query(export_memories)
        return Reply(everything, as_json=True)
    if action == "list":
        profiles, topic = arguments.profile or (), arguments.topic
        report = workspace.query(list_memories, profiles, topic, ended=arguments.all)
        lines = list(map(memory_line, report.memories)) or ["No memories."]
        if report.patches:
            waiting = count(len(report.patches), "patch", "patches")
            lines.append(f"Pending: {waiting}. To see: truemap memory review")
        return Reply(report, "\n".join(lines), warnings=report.warnings)
    if action == "show":
        report = workspace.query(show_memories, arguments.ids)
        return Reply(report, memories_in_full(report))
    if action == "review":
        from truemap.cli.commands.review import queue_reply

        def document(queue: ReviewReport) -> MemoryReport:
            return MemoryReport(memories=queue.memories, patches=queue.memory_patches)

        return queue_reply(arguments, workspace, ("memory",), document)
    report = _change(arguments, workspace)
    said = outcome(report) or ("" if report.warnings else "Nothing changed.")
    return Reply(report, said, warnings=report.warnings)


def _attach(store: str | None, workspace: Workspace) -> Reply:
    if store is None:
        offers = workspace.query(attach_offers, any_repository=True)
        listed = "\n".join(offers) or "No other checkout has memory that this one lacks."
        return Reply(MemoryReport(warnings=tuple(offers)), listed)
    report = attach_memory(workspace, store)
    attached = count(len(report.memories), "memory", "memories")
    return Reply(report, f"Attached {attached}. To see them: truemap memory list")


def _change(arguments: Namespace, workspace: Workspace) -> MemoryReport:
    action = arguments.action
    if action == "erase":
        if bool(arguments.ids) == arguments.all:
            raise TruemapError("name the memories to erase, or give --all")
        return erase_memories(workspace, arguments.ids or None)
    reason, fields = arguments.reason, _fields(arguments)
    if action == "accept":
        with only_as_shown(workspace, arguments) as shown:
            ids = arguments.ids
            return review_memories(workspace, ids, accept=True, reason=reason, shown=shown)
    if action == "reject":
        return review_memories(workspace, arguments.ids, accept=False, reason=reason)
    if action == "add":
        return remember(workspace, fields, via="cli", reason=reason, accept=arguments.accept)
    if action == "revise" and not fields:
        raise TruemapError("say what to revise, such as --text or --anchor; or confirm the memory")
    ids, accept = arguments.ids, arguments.accept
    return change_memories(
        workspace, action, ids, via="cli", reason=reason, changes=fields, accept=accept
    )


def _add_fields(parser: ArgumentParser, kind: str, *, required: bool) -> None:
    parser.add_argument("--text", required=required, type=text, help="what it says")
    parser.add_argument(
        "--kind", choices=get_args(MemoryKind), help=f"what it is (default: {kind})"
    )
    parser.add_argument("--watch", choices=get_args(Watch), help="what makes it stale")
    parser.add_argument(
        "--evidence",
        metavar="REF",
        action="append",
        type=text,
        help="code, a note or memory:ID that supports it ('' for none)",
    )
    parser.add_argument("--topic", type=text, help="what it is filed under")
    parser.add_argument("--urgency", choices=get_args(Urgency), help="for a concern")


def _fields(arguments: Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name, None) for name in MemoryContent.model_fields}
    return {
        name: list(filter(None, value)) if isinstance(value, list) else value
        for name, value in given.items()
        if value is not None
    }
