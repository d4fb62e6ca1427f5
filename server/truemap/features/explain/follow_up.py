"""Works out whom to ask and which tests to run, given the report of `check`."""

from collections.abc import Iterable
from typing import NamedTuple

from truemap.features.code.changes import changed_files_of
from truemap.features.code.impact import impact_of_diff
from truemap.features.explain.owners import owner_warnings, owners_by_path, owners_of
from truemap.features.notes.notebook import notebook_of
from truemap.workspace.snapshot import Snapshot
from truemap_graph.documents.findings import CheckReport
from truemap_graph.documents.impact import Impact
from truemap_graph.documents.owners import Owner
from truemap_graph.errors import TruemapError
from truemap_graph.refs import Ref


class OwnerToAsk(NamedTuple):
    name: str
    inferred: bool
    """Whether only git's history suggests them."""
    places: list[str]
    """Their code that is under a reported note, and then their other changed files."""


class FollowUp(NamedTuple):
    owners: list[OwnerToAsk]
    impact: Impact
    """The tests that the change reaches. Empty without a revision to compare with."""
    warnings: list[str]


def follow_up_on(snapshot: Snapshot, report: CheckReport, since: str | None) -> FollowUp:
    """Only with `since` does this need the index, to find the tests that the change reaches."""
    # `explain` loads this module, and should not wait for `check` to load.
    from truemap.features.check.since import base_of

    impact, changed, warnings = Impact(), list[str](), owner_warnings(snapshot.files)
    if since is not None and snapshot.git.revision():
        base, _ = base_of(snapshot, since)
        try:
            if changed := list(changed_files_of(snapshot, base).paths):
                impact = impact_of_diff(snapshot, base)
        except TruemapError as error:
            warnings.append(f"The tests that this change reaches are not listed: {error}.")
    owners: dict[str, OwnerToAsk] = {}

    def ask(place: str, found: Iterable[Owner]) -> None:
        for each in found:
            entry = owners.setdefault(each.name, OwnerToAsk(each.name, each.inferred, []))
            if not any(listed.partition("::")[0] == place for listed in entry.places):
                entry.places.append(place)

    for ref in _reported_code(snapshot, report):
        ask(str(ref), owners_of(snapshot, ref))
    for path, found in owners_by_path(snapshot, changed).items():
        ask(path, (each for each in found if not each.inferred))
    # History suggests the change's own authors too, but they have had their say.
    reviewers = {each.reviewer.partition(" <")[0] for each in report.reviews}
    others = (each for each in owners.values() if not (each.inferred and each.name in reviewers))
    return FollowUp(
        sorted(others, key=lambda each: each.inferred), impact, [*warnings, *impact.warnings]
    )


def _reported_code(snapshot: Snapshot, report: CheckReport) -> list[Ref]:
    """The anchors of the notes that fail or were reviewed. For a nested root's note, its file."""
    notebook = notebook_of(snapshot)
    reported = [(each.note, each.path) for each in report.findings if each.severity == "error"]
    reported += ((each.note, each.path) for each in report.reviews)
    refs: list[Ref] = []
    for id, path in reported:
        note = notebook.ledger.written.get(id)
        anchors = [each for each in notebook.anchors(note) if not each.is_resource] if note else []
        refs += [Ref(path)] if not anchors or (note and note.rule) else anchors
    return list(dict.fromkeys(refs))
