"""`workspace/executeCommand`."""

from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from truemap.lsp import capabilities
from truemap.lsp.handlers.context import show_context
from truemap.lsp.handlers.dialogues import propose_or_ask
from truemap.lsp.handlers.propose import accept, reject
from truemap.lsp.handlers.show_notes import open_note, show_changes
from truemap.lsp.handlers.suggest import settle_suggestion
from truemap.lsp.params import (
    AcceptArgument,
    Argument,
    ContextParams,
    DecisionArgument,
    NotesArgument,
    ProposalArgument,
    SuggestionArgument,
    read_params,
)
from truemap.lsp.session import Session
from truemap_graph.documents.base import AnyDocument
from truemap_graph.errors import TruemapError

COMMANDS: dict[str, tuple[type[Argument], Callable[[Session, Any], Awaitable[AnyDocument]]]] = {
    capabilities.PROPOSE: (ProposalArgument, propose_or_ask),
    capabilities.ACCEPT: (AcceptArgument, accept),
    capabilities.REJECT: (DecisionArgument, reject),
    capabilities.SHOW_CONTEXT: (ContextParams, show_context),
    capabilities.SHOW_CHANGES: (NotesArgument, show_changes),
    capabilities.SHOW_NOTES: (NotesArgument, open_note),
    capabilities.SETTLE_SUGGESTION: (SuggestionArgument, settle_suggestion),
}


async def execute_command(
    session: Session, params: types.ExecuteCommandParams
) -> AnyDocument | None:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"there is no command {params.command}")
    model, run = COMMANDS[params.command]
    argument = read_params(model, next(iter(params.arguments or ()), None))
    if not argument.interactive:
        return await run(session, argument)
    call = (params.command, argument.model_dump_json())
    if call in session.client.running_commands:
        # The second click of a double click.
        return None
    session.client.running_commands.add(call)
    try:
        return await run(session, argument)
    except TruemapError as error:
        # Some editors only log a command that fails.
        session.client.warn(str(error))
        return None
    finally:
        session.client.running_commands.remove(call)
