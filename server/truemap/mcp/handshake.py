"""Lets an agent connect in the older protocol, even after it has asked about the newer.

A newer agent first sends `server/discover`. If the server is slow to start, the agent stops waiting
and sends the older `initialize`. But the SDK fixes a connection's version by its first request, and
would refuse that. So `server/discover` is answered on a connection of its own.
"""

from typing import Any

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception


async def serve_stdio(server: Server[Any]) -> None:
    """Serve on standard input and output until the input ends."""
    options = server.create_initialization_options()
    to_discovery, discovery = anyio.create_memory_object_stream[Incoming]()
    to_main, main = anyio.create_memory_object_stream[Incoming]()
    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as connections:
        connections.start_soon(server.run, discovery, outgoing.clone(), options)
        connections.start_soon(server.run, main, outgoing, options)
        async with incoming, to_discovery, to_main:
            async for message in incoming:
                await (to_discovery if _is_discovery(message) else to_main).send(message)


def _is_discovery(item: Incoming) -> bool:
    method = getattr(item.message, "method", "") if isinstance(item, SessionMessage) else ""
    return method == "server/discover"
