"""`truemap suggest`."""

from argparse import ArgumentParser, Namespace

from truemap.cli.note_text import outcome
from truemap.cli.output import Reply, is_at_a_terminal
from truemap.cli.parser import text
from truemap.cli.suggestion_text import listing, next_steps
from truemap.features.suggestions import (
    accept_suggestions,
    dismiss_suggestions,
    find_suggestions,
    suggest,
)
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.explanation import NoteReport
from truemap_graph.documents.suggestions import DEFAULT_LIMIT
from truemap_graph.errors import TruemapError
from truemap_graph.reports.wording import count


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ref", metavar="REF", nargs="?", default="", type=text, help="only about this code or page"
    )
    parser.add_argument(
        "--limit",
        metavar="N",
        type=int,
        default=DEFAULT_LIMIT,
        help="the most suggestions (default: %(default)s)",
    )
    decisions = parser.add_mutually_exclusive_group()
    for flag, purpose in (("--accept", "add this one as a note"), ("--dismiss", "drop this one")):
        decisions.add_argument(flag, metavar="ID", action="append", type=text, help=purpose)
    parser.add_argument("--text", type=text, help="with --accept: other words for the note")
    parser.add_argument(
        "--guard",
        dest="guards",
        metavar="TEST",
        action="append",
        type=text,
        help="with --accept: a test that checks the note",
    )


def run(arguments: Namespace, workspace: Workspace) -> Reply:
    if (arguments.text is not None or arguments.guards) and len(arguments.accept or ()) != 1:
        raise TruemapError("--text and --guard go with a single --accept ID")
    if ids := arguments.accept or arguments.dismiss:
        found = workspace.query(find_suggestions, ids, arguments.ref)
        if arguments.dismiss:
            dismiss_suggestions(workspace, found)
            steps = next_steps(dismissed=[each.id for each in found])
            return Reply(NoteReport(), f"Dismissed {count(len(found), 'suggestion')}.\n{steps}")
        done = accept_suggestions(
            workspace, found, via="cli", text=arguments.text, guards=arguments.guards or ()
        )
        steps = next_steps(notes=[note.id for note in done.notes])
        return Reply(done, f"{outcome(done)}\n{steps}", warnings=done.warnings)
    report = workspace.query(suggest, arguments.ref, arguments.limit)
    if report.suggestions and not arguments.json and is_at_a_terminal():
        from truemap.cli.suggestion_walk import walk

        return walk(workspace, report)
    return Reply(report, listing(report, arguments.ref), warnings=report.warnings)
