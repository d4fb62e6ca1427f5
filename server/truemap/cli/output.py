"""Prints replies and progress, escaping text that could control a terminal or a CI log."""

import errno
import os
import re
import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from truemap_graph.reports.wording import escape_controls, one_line

if TYPE_CHECKING:
    from truemap_graph.documents.base import AnyDocument

_WORKFLOW_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(#)(?=#\[)", re.MULTILINE)
_QUIET_SECONDS = 0.4
_SECONDS_BETWEEN_LINES = 10


class Reply(NamedTuple):
    """A command's result, both as a JSON document and as text."""

    document: "AnyDocument | Callable[[], AnyDocument] | None"
    text: str = ""
    status: int = 0
    warnings: Sequence[str] = ()
    """For stderr, when the text is printed."""
    verbatim: bool = False
    """Whether the text is for a program, and already escaped as that program needs."""
    as_json: bool = False
    """Whether the document is printed even without `--json`."""


def print_reply(reply: Reply, *, as_json: bool) -> None:
    if (as_json or reply.as_json) and reply.document is not None:
        import json

        document = reply.document() if callable(reply.document) else reply.document
        print_out(json.dumps(document.model_dump(mode="json"), indent=2))
        return
    if reply.text:
        print_out((reply.text if reply.verbatim else escape_for_terminal(reply.text)).rstrip("\n"))
    for warning in reply.warnings:
        print(escape_for_terminal(f"warning: {warning}"), file=sys.stderr)


def print_error(message: str) -> None:
    print(escape_for_terminal(f"truemap: {one_line(message)}"), file=sys.stderr)


def is_at_a_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def escape_for_terminal(text: str) -> str:
    """Escape control characters, so that the terminal shows them and does not act on them."""
    text = escape_controls(text)
    if os.environ.get("GITHUB_ACTIONS"):
        return _WORKFLOW_COMMAND.sub("\\1\\2\u200b", text)
    return text


class ProgressBar:
    """A bar on stderr for each stage that takes a while. Off a terminal, a line now and then."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._stage = ""
        self._bar: Any = None
        self._last_line: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self._started < _QUIET_SECONDS:
            return
        if stage != self._stage:
            self.close()
            self._stage, self._last_line = stage, None
            if sys.stderr.isatty():
                from tqdm import tqdm

                self._bar = tqdm(desc=stage, total=total, unit="", leave=False)
            elif total - done > 100 or not done:
                self._print(done, total)
        elif self._last_line is not None and (
            done == total > 1 or time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES
        ):
            self._print(done, total)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def _print(self, done: int, total: int) -> None:
        amount = f": {done:,} of {total:,}" if total > 1 else ""
        print(self._stage + amount, file=sys.stderr, flush=True)
        self._last_line = time.monotonic()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def print_out(text: str, *, end: str = "\n", flush: bool = True) -> None:
    """Raises `BrokenPipeError`, on any system, once the reader of the output has gone."""
    try:
        print(text, end=end, flush=flush)
    except OSError as error:
        # This is how Windows reports a pipe whose reader has gone.
        if error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise
