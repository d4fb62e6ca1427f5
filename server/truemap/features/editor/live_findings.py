"""Findings for an editor: each shown in one place, and stable while typing."""

from collections import defaultdict
from collections.abc import Collection
from itertools import count
from operator import itemgetter
from typing import NamedTuple

from truemap.features.check.report import check
from truemap.features.check.survey import Survey
from truemap.features.editor.keystrokes import Checked, sparing_other_notes
from truemap.features.editor.locations import Place, place_of
from truemap.features.editor.note_files import is_document, refs_in
from truemap.features.editor.orphans import successors_in
from truemap.features.notes.kept_verdicts import KeptVerdicts
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.findings import ON_IMPORTS, Finding, RelatedLine
from truemap_graph.errors import UnreadableError
from truemap_graph.refs import Ref, recorded_ref
from truemap_graph.store.committed.layout import NOTES, path_of


class PlacedFinding(NamedTuple):
    """A finding, positioned where an editor shows it."""

    finding: Finding
    place: Place
    related: Place | None = None
    """The note's file for a finding shown on code, and the code for one shown on a note."""


class LiveFindings:
    """Caches findings, so that half-typed code keeps its last findings and they do not flicker."""

    def __init__(self) -> None:
        self.verdicts = KeptVerdicts()
        self._survey = Survey(self.verdicts)
        self._checked: tuple[int, dict[str, Checked]] = (-1, {})
        self._turns = count()
        self._last: dict[str, tuple[int, list[PlacedFinding]]] = {}

    def marks(
        self,
        snapshot: Snapshot,
        paths: Collection[str] | None,
        edited: Collection[str],
        *,
        is_keystroke: bool = False,
    ) -> dict[str, list[PlacedFinding]]:
        """The findings by file, for `paths` or for all.

        `edited` are the files that were typed in.
        """
        if is_keystroke and paths and len(paths) == 1:
            [path] = paths
            snapshot = sparing_other_notes(snapshot, path, self._checked[1].get(path))
        files, turn = snapshot.files, next(self._turns)
        found: dict[str, list[PlacedFinding]] = defaultdict(list)
        orphans = (each.note for path in paths or () for each in successors_in(snapshot, path))
        checked = {*(paths or ()), *(path_of(NOTES, id) for id in orphans)}
        findings = (
            self._survey.findings(snapshot) if paths is None else check(snapshot, checked).findings
        )
        for finding in findings:
            is_held = finding.code == "unverifiable-note" and _is_half_typed(files, finding, edited)
            mark = _placed(files, finding)
            if paths is None or mark.place.path in paths:
                found[mark.place.path] += self._as_before(mark) if is_held else [mark]
        for path in {*self._last, *found} if paths is None else paths:
            # Checks run side by side, and an earlier one may end later.
            if self._last.get(path, (-1, []))[0] < turn:
                self._last[path] = (turn, found.get(path, []))
        buffers = filter(files.exists, files.overlays.keys() & (paths or ()))
        if latest := {path: Checked.of(snapshot, path) for path in buffers}:
            self._checked = max(self._checked, (turn, latest), key=itemgetter(0))
        return {path: _merged(marks) for path, marks in found.items() if marks}

    def _as_before(self, now: PlacedFinding) -> list[PlacedFinding]:
        _, before = self._last.get(now.place.path, (0, []))
        return [
            mark._replace(place=now.place) if now.place.end else mark
            for mark in before
            if (mark.finding.note, mark.finding.ref) == (now.finding.note, now.finding.ref)
        ]


def _placed(files: FileSet, finding: Finding) -> PlacedFinding:
    """A finding about a note is on the code, unless there is none or the note itself was edited."""
    own = Place(finding.path, finding.line, finding.start, finding.end)
    if not finding.note_path:
        return PlacedFinding(finding, own)
    if finding.code in ON_IMPORTS:
        # The fault is the import's, and the rule is as true as it was.
        return PlacedFinding(finding, own, Place(finding.note_path))
    written = (each for each in refs_in(files, finding.note_path) if each.text == finding.ref)
    on_note = next(
        (Place(finding.note_path, *each[1:]) for each in written), Place(finding.note_path)
    )
    on_code = place_of(files, recorded_ref(finding.suggestion or finding.ref, files.exists))
    if not is_document(own.path):
        on_code = None if own.path.endswith("/") else own
    if on_code and finding.code != "unreviewed-note":
        return PlacedFinding(finding, on_code, on_note)
    return PlacedFinding(finding, on_note, on_code)


def _merged(marks: list[PlacedFinding]) -> list[PlacedFinding]:
    """One finding for each note and place. It is the most severe, with the others as details."""
    groups: dict[object, list[PlacedFinding]] = defaultdict(list)
    for mark in marks:
        groups[(mark.finding.note, mark.place) if mark.finding.note else mark].append(mark)
    merged = []
    for group in groups.values():
        first, *others = sorted(group, key=lambda mark: mark.finding.severity != "error")
        related = list(first.finding.related)
        for finding, place, _ in others:
            related.append(RelatedLine(path=place.path, line=place.line, message=finding.message))
            related += finding.related
        merged.append(first._replace(finding=first.finding.model_copy(update={"related": related})))
    return merged


def _is_half_typed(files: FileSet, finding: Finding, edited: Collection[str]) -> bool:
    anchor = Ref(recorded_ref(finding.ref, files.exists).path)
    try:
        concerned = (path for path in edited if anchor.is_resource or anchor.contains(Ref(path)))
        parsed = map(files.anchors, concerned)
        return any(each and each.damaged for each in parsed)
    except UnreadableError:
        return False
