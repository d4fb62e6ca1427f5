"""Shows how far indexing has come."""

from typing import Any
from uuid import uuid4

from lsprotocol import types

from truemap.lsp.client import Client

_PERCENTAGES = {"Reading": (0, 70), "Linking": (70, 25), "Reading data": (95, 5)}


class ProgressBar:
    """LSP work-done progress. It appears at the first report, if the editor supports it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._token = str(uuid4())
        self._state = "new" if self._client.declares("window.work_done_progress") else "ended"

    def report(self, stage: str, done: int, total: int) -> None:
        message = f"{stage} {done:,} of {total:,}"
        share = done / max(total, 1)
        start, span = _PERCENTAGES.get(stage, (0, 0))
        percentage = start + int(span * share) if span else None
        if self._state == "new":
            self._state = "asked"
            self._client.spawn(self._begin(message, percentage or 0))
        elif self._state == "shown":
            self._send(types.WorkDoneProgressReport(message=message, percentage=percentage))

    def end(self) -> None:
        if self._state == "shown":
            self._send(types.WorkDoneProgressEnd())
        self._state = "ended"

    async def _begin(self, message: str, percentage: int) -> None:
        creation = types.WorkDoneProgressCreateParams(self._token)
        if not await self._client.agrees(types.WINDOW_WORK_DONE_PROGRESS_CREATE, creation):
            # The specification forbids any use of a token that was refused.
            self._state = "ended"
            return
        self._send(types.WorkDoneProgressBegin("Indexing", message=message, percentage=percentage))
        has_ended, self._state = self._state == "ended", "shown"
        if has_ended:
            self.end()

    def _send(self, value: Any) -> None:
        self._client.notify(types.PROGRESS, types.ProgressParams(self._token, value))
