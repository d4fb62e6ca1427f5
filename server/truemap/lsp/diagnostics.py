"""Findings as diagnostics: pulled for open files by clients that can, and otherwise pushed."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from lsprotocol import types

from truemap.features.editor import LiveFindings, Place, PlacedFinding
from truemap.lsp.escaping import as_line
from truemap.lsp.jobs import Job
from truemap.lsp.root import Buffer, Lane, Root
from truemap.lsp.settings import Settings
from truemap.workspace.files.file_set import FileSet
from truemap_graph.errors import TruemapError

_Report = dict[str, list[types.Diagnostic]]


class Diagnostics:
    """Schedules checks and delivers their diagnostics.

    An edited file is checked at once, and other open files once typing pauses, along with the
    closed ones that their findings point to. The rest wait for a change on disk, and are
    checked again only if it concerns them.
    """

    def __init__(
        self,
        root: Root,
        settings: Callable[[], Settings],
        on_change: Callable[[], None],
        index: Job,
    ) -> None:
        self._root = root
        self._client = root.client
        self._settings = settings
        self._on_change = on_change
        self._index = index
        self.findings = LiveFindings()
        self._edited_job = Job(root.client, self._check_edited, 0.005)
        self._open_job = Job(root.client, self._check_open, 0.2, root.seconds_since_typing)
        self._closed_job = Job(root.client, self._check_closed, 0.4, root.seconds_since_typing)
        self._mirror_job = Job(root.client, self._check_mirrors, 0.2, root.seconds_since_typing)
        self._edited: set[str] = set()
        self._mirrors: set[str] = set()
        """Files that an open file's finding may move to: its code's notes, or its notes' code."""
        self._open: _Report = {}
        """By path, what the editor has for each open file."""
        self._pushed: _Report = {}
        """By URI, where there are any."""
        self._is_stopped = False

    def opened(self, buffer: Buffer) -> None:
        if self._client.pulls_diagnostics and buffer.uri in self._pushed:
            self._push(buffer.uri, [])
        self.edited(buffer)

    def edited(self, buffer: Buffer) -> None:
        if not self._client.pulls_diagnostics:
            self._edited.add(buffer.path)
            self._edited_job.trigger()
        self._open_job.postpone()

    def closed(self, buffer: Buffer) -> None:
        had_findings = self._open.pop(buffer.path, None)
        if buffer.is_modified:
            self._on_change()
        if had_findings or buffer.is_modified:
            self.recheck_all()

    def recheck_all(self) -> None:
        self._open_job.trigger()
        self._closed_job.trigger()

    async def pull(self, buffer: Buffer) -> list[types.Diagnostic]:
        found = (await self._check("typing", [buffer.path])).get(buffer.path, [])
        self._record(buffer.path, found)
        return found

    def stop(self) -> None:
        self._is_stopped = True
        for job in (self._edited_job, self._open_job, self._closed_job, self._mirror_job):
            job.stop()

    def withdraw(self) -> None:
        for uri in list(self._pushed):
            self._push(uri, [])
        if self._client.pulls_diagnostics:
            self._client.spawn(self._client.ask(types.WORKSPACE_DIAGNOSTIC_REFRESH))

    async def _check_edited(self) -> None:
        paths, self._edited = self._edited, set()
        for buffer, found in await self._check_buffers("typing", paths):
            self._record(buffer.path, found)
            self._push(buffer.uri, found, buffer.version)

    async def _check_open(self) -> None:
        results = await self._check_buffers("errands", list(self._root.buffers))
        changed = [(buffer, found) for buffer, found in results if self._record(buffer.path, found)]
        if not self._client.pulls_diagnostics:
            for buffer, found in changed:
                self._push(buffer.uri, found, buffer.version)
        elif changed:
            self._client.spawn(self._client.ask(types.WORKSPACE_DIAGNOSTIC_REFRESH))

    async def _check_closed(self) -> None:
        # Nobody is looking at these files, so the index has the processors first.
        await self._index.caught_up()
        is_wanted = self._settings().diagnostics == "workspace"
        report = await self._check("survey", None) if is_wanted else {}
        self._push_closed(report, [*self._pushed, *map(self._root.uri, report)])

    async def _check_mirrors(self) -> None:
        paths = list(self._mirrors.difference(self._root.buffers))
        if paths and self._settings().diagnostics == "workspace":
            self._push_closed(await self._check("survey", paths), map(self._root.uri, paths))

    def _push_closed(self, report: _Report, uris: Iterable[str]) -> None:
        found = {self._root.uri(path): each for path, each in report.items()}
        open_uris = {buffer.uri for buffer in self._root.buffers.values()}
        for uri in sorted(set(uris) - open_uris):
            if not self._is_stopped and found.get(uri) != self._pushed.get(uri):
                self._push(uri, found.get(uri, []))

    async def _check_buffers(
        self, lane: Lane, paths: Collection[str]
    ) -> list[tuple[Buffer, list[types.Diagnostic]]]:
        """Check open buffers.

        A result is dropped if its buffer changed, since another check is due.
        """
        buffers = self._root.buffers
        before = {path: buffers[path].mapper for path in paths if path in buffers}
        report = await self._check(lane, list(before)) if before else {}
        return [
            (buffers[path], report.get(path, []))
            for path, mapper in before.items()
            if path in buffers and buffers[path].mapper is mapper and not self._is_stopped
        ]

    async def _check(self, lane: Lane, paths: list[str] | None) -> _Report:
        edited = {path for path, buffer in self._root.buffers.items() if buffer.was_edited}

        related: set[str] = set()

        def check() -> _Report:
            snapshot = self._root.workspace.snapshot()
            files = snapshot.files
            marks = self.findings.marks(snapshot, paths, edited, is_keystroke=lane == "typing")
            related.update(m.related.path for each in marks.values() for m in each if m.related)
            return {
                path: [self._diagnostic(files, m) for m in each] for path, each in marks.items()
            }

        # Broken settings were reported when the files were listed.
        with suppress(TruemapError):
            report = await self._root.answer(lane, check)
            if lane != "survey":
                self._mirrors |= related
            return report
        return {}

    def _diagnostic(self, files: FileSet, mark: PlacedFinding) -> types.Diagnostic:
        root, finding = self._root, mark.finding
        related = None
        if root.client.declares("text_document.publish_diagnostics.related_information"):
            places = [(Place(each.path, each.line), each.message) for each in finding.related]
            if mark.related:
                is_note = mark.related.path == finding.note_path
                places.insert(0, (mark.related, f"Note {finding.note}" if is_note else "The code"))
            related = [
                types.DiagnosticRelatedInformation(
                    types.Location(root.uri(path), root.mapper(files, path).range(*span)),
                    as_line(label),
                )
                for (path, *span), label in places
            ]
        path, *span = mark.place
        # Red is for the language's own errors: code under a stale note may well be right.
        severity = {"error": "Warning", "warning": "Information"}[finding.severity]
        return types.Diagnostic(
            root.mapper(files, path).range(*span),
            as_line(finding.message),
            types.DiagnosticSeverity["Error" if finding.code == "invalid-note" else severity],
            finding.code,
            source="truemap",
            related_information=related or None,
        )

    def _record(self, path: str, found: list[types.Diagnostic]) -> bool:
        """Store a file's diagnostics, and return whether they differ from those last sent."""
        before, self._open[path] = self._open.get(path, []), found
        if [each.message for each in before] != [each.message for each in found]:
            self._on_change()
        if before != found:
            self._mirror_job.postpone()
        return before != found

    def _push(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self._pushed[uri] = found
        if not found:
            del self._pushed[uri]
        params = types.PublishDiagnosticsParams(uri, found, version)
        self._client.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
