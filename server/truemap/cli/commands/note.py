"""`truemap note`."""

from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from truemap.cli.given_files import read_given
from truemap.cli.note_text import (
    advice_on_anchors,
    advice_on_guards,
    for_terminal,
    note_line,
    outcome,
    report_in_full,
)
from truemap.cli.output import Reply
from truemap.cli.parser import add_role, subcommand, text
from truemap.cli.review_text import add_shown_option, only_as_shown
from truemap.features.agents import import_proposals
from truemap.features.check import with_rule_findings
from truemap.features.review import (
    list_notes,
    propose_changes,
    propose_notes,
    show_notes,
    with_anchor_advice,
    with_guard_advice,
)
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.freshness import State
from truemap_graph.documents.notes import NoteContent, NoteKind, Watch
from truemap_graph.errors import TruemapError
from truemap_graph.notes.text_formats import json_object
from truemap_graph.reports.wording import one_line


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    add = subcommand(actions, "add", "propose a new note")
    add.add_argument("anchors", metavar="REF", nargs="+", type=text, help="the code it is about")
    _add_fields(add, required=True)
    revise = subcommand(actions, "revise", "propose other text, anchors or settings for a note")
    revise.add_argument(
        "--anchor",
        dest="anchors",
        metavar="REF",
        action="append",
        type=text,
        help="tie it to this code instead",
    )
    _add_fields(revise, required=False)
    confirm = subcommand(actions, "confirm", "propose that a note is true of the code as it is now")
    retire = subcommand(actions, "retire", "propose that a note no longer applies")
    show = subcommand(actions, "show", "show notes in full")
    for each in (revise, confirm, retire, show):
        each.add_argument(
            "notes", metavar="NOTE", nargs="+", help="an id, its start, or a ref", type=text
        )
    for each in (add, revise, confirm, retire):
        each.add_argument("--reason", default="", type=text, help="why, for the record")
        each.add_argument("--accept", action="store_true", help="accept the patch at once")
    for each in (revise, confirm, retire):
        add_shown_option(each)
    importing = subcommand(actions, "import", "turn a worker's proposals into patches, all or none")
    importing.add_argument("file", metavar="FILE", help="the worker's JSON, or - for stdin")
    add_role(importing, "the role that the worker had")
    listing = subcommand(actions, "list", "list notes")
    listing.add_argument("ref", metavar="REF", nargs="?", default="", help="only around this code")
    listing.add_argument("--kind", action="append", choices=get_args(NoteKind), help="only these")
    listing.add_argument("--state", action="append", choices=get_args(State), help="only these")


def run(arguments: Namespace, workspace: Workspace) -> Reply:
    if arguments.action == "list":
        report = workspace.query(
            list_notes, arguments.ref, arguments.kind or (), arguments.state or ()
        )
        notes = workspace.query(with_rule_findings, report.notes)
        listed = "\n".join(map(note_line, notes)) or "No notes."
        return Reply(report, listed, warnings=report.warnings)
    if arguments.action == "show":
        report = workspace.query(show_notes, arguments.notes)
        notes = workspace.query(with_rule_findings, report.notes)
        in_full = for_terminal(report_in_full(report.model_copy(update={"notes": notes})))
        return Reply(report, in_full, warnings=report.warnings, verbatim=True)
    if arguments.action == "import":
        return _import(workspace, arguments.file)
    fields, reason, accept = _fields(arguments), arguments.reason, arguments.accept
    if arguments.action == "add":
        report = propose_notes(workspace, [fields], via="cli", reason=reason, accept=accept)
    elif arguments.action == "revise" and not fields:
        raise TruemapError("say what to revise, such as --text or --anchor; or confirm the note")
    else:
        action, names = arguments.action, arguments.notes
        with only_as_shown(workspace, arguments) as shown:
            report = propose_changes(
                workspace,
                action,
                names,
                via="cli",
                reason=reason,
                changes=fields,
                accept=accept,
                shown=shown,
            )
    if fields.keys() & {"anchors", "watch"}:
        report = workspace.query(with_anchor_advice, report)
    if fields.keys() & {"anchors", "text", "guards"}:
        report = workspace.query(with_guard_advice, report)
    said = "\n".join([outcome(report), *advice_on_anchors(report), *advice_on_guards(report)])
    return Reply(report, said, warnings=report.warnings)


def _import(workspace: Workspace, file: str) -> Reply:
    done = import_proposals(workspace, read_given(workspace, file, json_object))
    if done.invalid:
        lines = [one_line(f"Proposal {each.number}: {each.message}") for each in done.invalid]
        return Reply(done, "\n".join([*lines, "Nothing was imported."]), status=1)
    said = outcome(NoteReport(patches=done.patches)) or "Nothing new was proposed."
    return Reply(done, said, warnings=done.warnings)


def _add_fields(parser: ArgumentParser, *, required: bool) -> None:
    parser.add_argument("--kind", required=required, choices=get_args(NoteKind), help="what it is")
    parser.add_argument("--text", required=required, type=text, help="what it says")
    parser.add_argument(
        "--watch", choices=get_args(Watch), help="what makes it stale (default: by its kind)"
    )
    parser.add_argument(
        "--evidence",
        metavar="REF",
        action="append",
        type=text,
        help="code or a note that supports it ('' for none)",
    )
    parser.add_argument(
        "--guard",
        dest="guards",
        metavar="TEST",
        action="append",
        type=text,
        help="a test that fails if the note is false; revising replaces all ('' for none)",
    )
    parser.add_argument(
        "--rule",
        choices=("forbid", "layers"),
        help="for a rule: the first ref imports none of the others, or none imports an earlier one",
    )
    parser.add_argument("--relation", help="for a link: the edge from the first ref to the others")
    parser.add_argument("--confidence", type=float, help="for a summary: from 0 to 1")
    parser.add_argument("--taken-by", metavar="NAME", type=text, help="for work: who is doing it")
    parser.add_argument("--topic", type=text, help="what it is filed under")
    parser.add_argument("--role", type=text, help="show it to agents of this role only")


def _fields(arguments: Namespace) -> dict[str, Any]:
    given = {name: getattr(arguments, name, None) for name in NoteContent.model_fields}
    for name in ("evidence", "guards"):
        if refs := given[name]:
            given[name] = list(filter(None, refs))
    return {name: value for name, value in given.items() if value is not None}
