"""Which handler answers each method."""

from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.server import JsonRPCServer

from truemap.lsp.escaping import as_message
from truemap.lsp.handlers.check import check
from truemap.lsp.handlers.code_action import code_action
from truemap.lsp.handlers.code_lens import code_lens
from truemap.lsp.handlers.completion import completion
from truemap.lsp.handlers.context import context, linked_context
from truemap.lsp.handlers.diagnostic import diagnostic
from truemap.lsp.handlers.document_link import document_link
from truemap.lsp.handlers.execute_command import execute_command
from truemap.lsp.handlers.explain import explain
from truemap.lsp.handlers.hover import hover
from truemap.lsp.handlers.index import index
from truemap.lsp.handlers.notes import notes
from truemap.lsp.handlers.review import review
from truemap.lsp.handlers.search import search
from truemap.lsp.handlers.status import status
from truemap.lsp.handlers.suggest import suggest
from truemap.lsp.handlers.workspace_symbol import workspace_symbol
from truemap.lsp.session import Session
from truemap_graph.documents.base import AnyDocument
from truemap_graph.errors import TruemapError

Handler = Callable[[Session, Any], Awaitable[Any]]

UNASKED: dict[str, Handler] = {
    types.TEXT_DOCUMENT_HOVER: hover,
    types.TEXT_DOCUMENT_CODE_ACTION: code_action,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens,
    types.TEXT_DOCUMENT_COMPLETION: completion,
    types.TEXT_DOCUMENT_DIAGNOSTIC: diagnostic,
    types.TEXT_DOCUMENT_DOCUMENT_LINK: document_link,
    types.WORKSPACE_SYMBOL: workspace_symbol,
}
"""Requests that editors send unprompted. A lasting error is reported once, with empty results."""

ASKED: dict[str, Handler] = {
    types.WORKSPACE_EXECUTE_COMMAND: execute_command,
    "truemap/index": index,
    "truemap/status": status,
    "truemap/context": context,
    "truemap/linkedContext": linked_context,
    "truemap/notes": notes,
    "truemap/search": search,
    "truemap/explain": explain,
    "truemap/review": review,
    "truemap/check": check,
    "truemap/suggest": suggest,
}


def register(server: JsonRPCServer, session: Session) -> None:
    notifications: dict[str, Callable[[Any], None]] = {
        types.TEXT_DOCUMENT_DID_OPEN: session.did_open,
        types.TEXT_DOCUMENT_DID_CHANGE: session.did_change,
        types.TEXT_DOCUMENT_DID_SAVE: session.did_save,
        types.TEXT_DOCUMENT_DID_CLOSE: session.did_close,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: session.did_change_files,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: session.did_change_folders,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: session.did_change_settings,
    }
    for method, listener in notifications.items():
        server.protocol.fm.add_builtin_feature(method, listener)
    for method, handler in (UNASKED | ASKED).items():
        server.protocol.fm.add_builtin_feature(method, _bound(session, handler, method in ASKED))


def _bound(session: Session, handler: Handler, is_asked: bool) -> Callable[[Any], Awaitable[Any]]:
    async def answer(params: Any) -> Any:
        try:
            result = await handler(session, params)
        except TruemapError as error:
            if is_asked:
                code = types.LSPErrorCodes.RequestFailed
                raise JsonRpcException(as_message(str(error)), code) from None
            session.client.warn_once(str(error))
            return None
        return result.model_dump(mode="json") if isinstance(result, AnyDocument) else result

    return answer
