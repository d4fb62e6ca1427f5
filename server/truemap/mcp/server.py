"""The MCP server, on the official SDK."""

import asyncio
import logging
import multiprocessing
import os
import re
import sys
from contextlib import closing
from importlib.metadata import version
from typing import Any, TypeVar

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from truemap.features.catalog import schema_of
from truemap.mcp import prompt
from truemap.mcp.arguments import Arguments
from truemap.mcp.handshake import serve_stdio
from truemap.mcp.schemas import short_schema
from truemap.mcp.session import Session, StillIndexingError
from truemap.mcp.tools import INSTRUCTIONS, TOOLS, Answer, Tool, next_step, run_tool
from truemap_graph.errors import FormatError, TruemapError, UnknownRefError
from truemap_graph.notes.text_formats import validate
from truemap_graph.reports.tags import escape_tags
from truemap_graph.reports.wording import escape_controls, shorten

A = TypeVar("A", bound=Arguments)
Context = ServerRequestContext[Any]

_LONGEST_ERROR = 2000
# The protocol gives the hints on destroying and repeating no meaning for a tool that only reads.
_READS = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
_WRITES = types.ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_AS_TOOLS = {
    r"try `truemap search`": "try the `search` tool",
    r"`truemap note list` shows": "the `search` tool with kind `note` finds",
    r"`truemap note revise (\S+) --anchor REF`": r"the action `revise`, note \1 and new `anchors`",
    r"`truemap memory list` shows": "the `recall` tool shows",
    r"--since": "`since`",
}
"""Rewrites the commands that features' messages suggest into the matching MCP tools."""


def serve(session: Session, *, structured: bool) -> None:
    """Serve on standard input and output until the input ends."""
    # A call gives up the interpreter at each file or query, and indexing must give it back soon.
    sys.setswitchinterval(0.0002)
    with closing(session):
        asyncio.run(serve_stdio(create_server(session, structured=structured)))
    if multiprocessing.active_children():
        # An orderly exit would wait for the work queued for indexing. Its workers end with us.
        os._exit(0)


def create_server(session: Session, *, structured: bool = True) -> Server[Any]:
    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(*each, structured) for each in TOOLS.items()])

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if (tool := TOOLS.get(params.name)) is None:
            unknown = TruemapError(
                f"there is no tool {params.name}; call one of {', '.join(TOOLS)}"
            )
            raise MCPError(types.INVALID_PARAMS, _advice(unknown))
        try:
            answer = await _call(session, context, tool, params.arguments or {})
        except Exception as error:
            return types.CallToolResult(content=[_text(_advice(error))], is_error=True)
        if answer.is_refusal:
            return types.CallToolResult(content=[_text(answer.text)], is_error=True)
        document = answer.document if structured else None
        return types.CallToolResult(content=[_text(answer.text)], structured_content=document)

    async def list_prompts(context: Context, params: object) -> types.ListPromptsResult:
        arguments = [
            types.PromptArgument(name=name, description=it.description, required=it.is_required())
            for name, it in prompt.PromptArguments.model_fields.items()
        ]
        listed = types.Prompt(name=prompt.NAME, description=prompt.DESCRIPTION, arguments=arguments)
        return types.ListPromptsResult(prompts=[listed])

    async def get_prompt(
        context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        try:
            text = await _prompt(session, context, params.name, params.arguments or {})
        except TruemapError as error:
            raise MCPError(types.INVALID_PARAMS, _advice(error)) from None
        message = types.PromptMessage(role="user", content=_text(text))
        return types.GetPromptResult(messages=[message])

    server: Server[Any] = Server(
        "truemap",
        version=version("truemap"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )
    return server


def _listed(name: str, tool: Tool, structured: bool) -> types.Tool:
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema=schema_of(tool.takes) if structured else short_schema(tool.takes),
        output_schema=schema_of(tool.returns, described=False) if structured else None,
        annotations=_READS if tool.read_only else _WRITES,
        _meta={"anthropic/alwaysLoad": True} if tool.always_load else None,
    )


async def _call(session: Session, context: Context, tool: Tool, given: dict[str, Any]) -> Answer:
    arguments = _read(tool.takes, given)
    try:
        return await session.answer(
            lambda workspace: run_tool(tool, workspace, arguments, session.shown),
            context.session.report_progress,
        )
    except UnknownRefError as error:
        return next_step(tool, arguments, f"{_advice(error)}. Call again with an exact ref.")
    except StillIndexingError as error:
        return next_step(tool, arguments, _advice(error))


async def _prompt(session: Session, context: Context, name: str, given: dict[str, str]) -> str:
    if name != prompt.NAME:
        raise TruemapError(f"there is no prompt {name}; the only one is called {prompt.NAME}")
    # A person fills these in, and a field left blank arrives as empty text.
    arguments = _read(prompt.PromptArguments, {key: each or None for key, each in given.items()})
    return await session.answer(
        lambda workspace: prompt.text_of(workspace, arguments), context.session.report_progress
    )


def _read(model: type[A], given: dict[str, Any]) -> A:
    """Parse a tool's arguments, ignoring nulls: models often send null to leave one out."""
    try:
        return validate(model, {name: each for name, each in given.items() if each is not None})
    except FormatError as error:
        known = ", ".join(model.model_fields) or "no arguments"
        raise TruemapError(f"{error}; correct that and call again (it takes {known})") from None


def _advice(error: Exception) -> str:
    if not isinstance(error, TruemapError):
        logging.getLogger(__name__).error("A call failed.", exc_info=error)
        return (
            f"Truemap failed with {type(error).__name__}, which is a fault of its own; go on "
            "without this call, and tell the user that the server's log has the details"
        )
    message = shorten(str(error), _LONGEST_ERROR)
    for command, tool in _AS_TOOLS.items():
        message = re.sub(command, tool, message)
    return escape_tags(escape_controls(message))


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)
