"""The `truemap` command: parses arguments, runs one command and prints its reply."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib import import_module
from itertools import pairwise
from pathlib import Path

from truemap.cli.output import ProgressBar, Reply, print_error, print_reply
from truemap.cli.parser import build_parser
from truemap.workspace.environment import set_own_variable
from truemap_graph.errors import TruemapError

_CLOSE_WHAT_THEY_OPEN = ("context", "explain", "index", "search")
"""The commands that leave no file or database for the end of the process to close."""


def script(argv: Sequence[str] | None = None) -> int:
    """Run `main` as a process. The commonest commands end without Python's slow teardown."""
    status = 1

    def leave() -> None:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(status)

    if argv is None and _command_in(sys.argv[1:]) in _CLOSE_WHAT_THEY_OPEN:
        # It is registered first, and so runs last.
        atexit.register(leave)
    return (status := main(argv))


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 if all is well, 1 for findings, and 2 if the command could not be done."""
    # Most of a short command is imports, which make many objects and no garbage.
    gc.set_threshold(200_000)
    # Freeing them one by one at the end would take a fifth of its time.
    atexit.register(gc.freeze)
    # Looking for these reads every installed package, and one could send documents elsewhere.
    set_own_variable("PYDANTIC_DISABLE_PLUGINS", "__all__")
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    _use_utf8_in_pipes()
    if _command_in(words) != "hook":
        return _status_of(words)
    # Agents take a hook's status 2 as an order to block the edit, and any other as an alarm.
    try:
        _status_of(words)
    except Exception as error:
        print_error(f"the hook failed, and the edit goes on: {error!r}")
    return 0


def _use_utf8_in_pipes() -> None:
    """Windows gives pipes and files a legacy code page. A terminal keeps its own encoding."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _command_in(words: Sequence[str]) -> str:
    pairs = pairwise(["", *words])
    return next((word for before, word in pairs if before != "-C" and word[:1] != "-"), "")


def _status_of(words: Sequence[str]) -> int:
    try:
        arguments = _parsed(words)
        reply = _run(arguments)
        print_reply(reply, as_json=arguments.json)
        return reply.status
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except TruemapError as error:
        print_error(str(error))
        return 2
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def _parsed(words: Sequence[str]) -> argparse.Namespace:
    """For `verify`, the words after `--` are another program's, and argparse would take them."""
    if _command_in(words) != "verify" or "--" not in words:
        return build_parser(words).parse_args(words)
    own, runner = words[: words.index("--")], words[words.index("--") + 1 :]
    if not runner:
        raise TruemapError("give a command after `--`, such as `-- uv run pytest`")
    arguments = build_parser(own).parse_args(own)
    arguments.runner = runner
    return arguments


def _run(arguments: argparse.Namespace) -> Reply:
    from truemap.workspace.workspace import Workspace

    command = import_module(f"truemap.cli.commands.{arguments.command}")
    with ProgressBar() as progress:
        workspace = Workspace(Path(arguments.folder), progress=progress, role=arguments.reader)
        with closing(workspace):
            reply: Reply = workspace.answer(lambda: command.run(arguments, workspace))
    return reply
