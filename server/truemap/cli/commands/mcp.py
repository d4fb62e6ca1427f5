"""`truemap mcp`."""

import gc
from argparse import ArgumentParser, Namespace

from truemap.cli.output import Reply
from truemap.cli.parser import DEFAULT_ROLE, add_role
from truemap.workspace.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    add_role(parser, f"whose notes and memory the agent has (default: {DEFAULT_ROLE})")
    parser.add_argument(
        "--text-only",
        action="store_true",
        help="send no structured results, for an agent that shows its model those and not the text",
    )


def run(arguments: Namespace, workspace: Workspace) -> Reply:
    # The protocol's types are many lasting objects, and the agent waits while they load.
    gc.disable()
    from truemap.mcp.server import serve
    from truemap.mcp.session import Session

    gc.freeze()
    gc.enable()
    session = Session(workspace.start, workspace.role or DEFAULT_ROLE)
    serve(session, structured=not arguments.text_only)
    return Reply(None)
