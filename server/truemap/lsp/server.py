"""Starts the language server, and handles `initialize`, shutdown and exit."""

import asyncio
import gc
import logging
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from json import JSONDecodeError
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdinAsyncReader, StdoutWriter, run_async
from pygls.server import JsonRPCServer

from truemap.lsp.capabilities import capabilities_for
from truemap.lsp.client import Client
from truemap.lsp.protocol import Protocol, lenient_converter

if TYPE_CHECKING:
    from truemap.lsp.session import Session

_EDITOR_CHECK_SECONDS = 3


def serve() -> NoReturn:
    """Speak LSP on standard input and output until the editor is done."""
    # Whatever prints or reads by accident, here or in a child process, must miss the protocol.
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # pygls logs every refused request as a crash.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    # A request gives up the interpreter at each file or query, and must get it back soon.
    sys.setswitchinterval(0.0002)
    asyncio.run(Server().run(incoming, outgoing))


class Server(JsonRPCServer):
    """The language server. It imports no feature until `initialize` has been answered."""

    protocol: Protocol

    def __init__(self) -> None:
        super().__init__(Protocol, lenient_converter)
        self._client: Client | None = None
        self._session: Session | None = None
        self._ended = asyncio.Event()
        self.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        self.feature(types.INITIALIZED)(lambda _: self._begin())
        self.feature(types.SHUTDOWN)(lambda _: self._shut_down())
        self.feature(types.EXIT)(lambda _: self._ended.set())

    async def run(self, incoming: BinaryIO, outgoing: BinaryIO) -> NoReturn:
        self.protocol.set_writer(StdoutWriter(outgoing))
        reader = StdinAsyncReader(incoming, ThreadPoolExecutor(1))
        reading = asyncio.create_task(
            run_async(threading.Event(), reader, self.protocol, None, self.report_server_error)
        )
        reading.add_done_callback(lambda _: self._ended.set())
        await self._ended.wait()
        if self._session:
            self._session.close()
            await self._session.come_to_rest()
        # A thread is blocked on the input, and others may be in the middle of an answer.
        os._exit(0 if self.protocol.is_shut_down else 1)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, JSONDecodeError | UnicodeDecodeError):
            self.protocol.refuse_unreadable()
            return
        is_refusal = isinstance(error, JsonRpcException) and not error.data
        if self._client and not is_refusal:
            self._client.log_failure(error)

    def _initialize(self, params: types.InitializeParams) -> types.InitializeResult:
        self.protocol.is_initialized = True
        self._client = Client(self.protocol, params)
        # An editor outside this container has an id that means nothing here.
        if params.process_id and os.name == "posix" and _is_running(params.process_id):
            self._end_with(params.process_id)
        about = types.ServerInfo(name="truemap", version=version("truemap"))
        return types.InitializeResult(capabilities_for(self._client), about)

    def _begin(self) -> None:
        # As at launch, these imports make many lasting objects, and the first index waits.
        gc.disable()
        from truemap.lsp.routes import register
        from truemap.lsp.session import Session

        gc.freeze()
        gc.enable()
        if self._client and not self._session:
            self._session = Session(self._client)
            register(self, self._session)
            # Each keystroke makes many small objects.
            gc.set_threshold(20_000, 5, 10)

    def _shut_down(self) -> None:
        self.protocol.is_shut_down = True
        if self._session:
            self._session.close()

    def _end_with(self, editor: int) -> None:
        if _is_running(editor):
            asyncio.get_running_loop().call_later(_EDITOR_CHECK_SECONDS, self._end_with, editor)
        else:
            self._ended.set()


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
