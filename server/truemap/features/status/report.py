"""Reports the state of the index and the notes. It only looks."""

import sqlite3
from collections import Counter
from typing import Any

from truemap.features.check.attention import attention_by_note
from truemap.features.check.note_findings import old_receipt_warnings
from truemap.features.code.domains import unused_overrides
from truemap.features.code.source_hashes import source_hash
from truemap.features.memory.other_checkouts import attach_offers
from truemap.features.notes.kept_verdicts import KeptVerdicts
from truemap.features.notes.missing_notes import missing_notes
from truemap.features.notes.nested_roots import nested_root_warnings
from truemap.features.notes.notebook import whole_notebook
from truemap.features.review.ignored_notes import ignored_notes
from truemap.features.status.first_look import first_look
from truemap.features.status.operator_view import operator_view
from truemap.workspace.files.settings import CONFIG_PATH
from truemap.workspace.files.withholding import WITHHELD
from truemap.workspace.index import update
from truemap.workspace.index.stages import Stage, stage_reached, what_is_missing
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_analyzers.registry import missing_parser
from truemap_graph.documents.findings import ON_IMPORTS
from truemap_graph.documents.status import FileIssue, Overlay, Status, VectorStatus
from truemap_graph.errors import TruemapError
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import count
from truemap_graph.store import database

_NEXT = {"missing": "truemap index", "stale": "truemap index", "invalid": "truemap index --rebuild"}


def status(workspace: Workspace, kept: KeptVerdicts | None = None) -> Status:
    """Report the status. It takes the workspace, so that it can also say why a snapshot fails."""
    try:
        snapshot = workspace.snapshot()
    except TruemapError as error:
        step = "fix .truemap/config.toml"
        return Status(state="invalid", root=str(workspace.root), warnings=(str(error),), next=step)
    files, fields = snapshot.files, _index_fields(snapshot)
    if snapshot.index_reader.is_being_updated():
        fields["state"] = "indexing"
    if snapshot.has_vectors and fields.get("files"):
        from truemap.features.vectors.embedding import vector_status

        fields["vectors"] = workspace.query(vector_status)
    vectors = fields.get("vectors", VectorStatus())
    for_vectors = "truemap embed" if vectors.drift or vectors.problem else ""
    notebook = kept.notebook(snapshot) if kept else whole_notebook(snapshot)
    states = Counter(notebook.verdict(note).state for note in notebook.ledger.notes.values())
    attention = Counter(attention_by_note(snapshot, notebook).values())
    to_review = notebook.ledger.pending or attention
    unread = Counter(invalid=len(notebook.invalid), missing=len(missing_notes(snapshot)))
    to_check = unread.total() or ON_IMPORTS.intersection(attention)
    for_notes = "truemap check" if to_check else "truemap review" if to_review else ""
    if states["guarded"] and not to_check:
        for_notes = "truemap verify --accept"
    problem = files.listing.git_problem
    warnings = [f"Git is not used here ({problem}), so there is no history."] if problem else []
    warnings += fields.pop("warnings", ())
    warnings += [
        f"{CONFIG_PATH} describes the domain {folder}, but there is no such folder."
        for folder in unused_overrides(snapshot)
    ]
    warnings += ignored_notes(snapshot) if states else ()
    warnings += nested_root_warnings(snapshot)
    warnings += old_receipt_warnings(notebook)
    try:
        fields["operator"] = operator = operator_view(snapshot, notebook)
        for_notes = for_notes or "truemap memory review" * bool(operator.pending_memory_patches)
        for_notes = for_notes or "truemap share review" * bool(operator.pending_shares)
        warnings += attach_offers(snapshot)
    except TruemapError as error:
        warnings.append(f"Memory and the brake cannot be shown: {error}.")
    if not (states or unread.total() or notebook.ledger.pending):
        fields["first_look"] = first_look(snapshot)
    for_first_notes = "truemap suggest" if "first_look" in fields else ""
    return Status(
        **fields,
        root=str(snapshot.root),
        overlays=tuple(
            Overlay(path=path, source_hash=source_hash(files, Ref(path)))
            for path in sorted(filter(files.exists, files.overlays))
        ),
        notes={**dict(sorted(states.items())), **+unread},
        attention=dict(sorted((attention + unread).items())),
        pending_patches=len(notebook.ledger.pending),
        warnings=tuple(warnings),
        next=_NEXT.get(fields["state"], for_notes or for_vectors or for_first_notes),
    )


def _masked(lines: int) -> str:
    return f"secrets masked on {count(lines, 'line')}"


def _index_fields(snapshot: Snapshot) -> dict[str, Any]:
    if not snapshot.index_reader.path.exists():
        return {"state": "missing"}
    try:
        index = snapshot.index_reader.connect()
        with index.reading():
            if not index.built:
                stage = stage_reached(index)
                warnings = [what_is_missing(stage)] if stage > Stage.SOURCE else []
                return {"state": "missing", "warnings": warnings}
            found, incomplete = (
                update.differences(snapshot.files.disk, index),
                index.incomplete_files(),
            )
            known = {path: index.hash(path) for path in found.doubtful}
            counts = index.counts()
    except sqlite3.Error as error:
        if not database.is_damage(error):
            raise
        return {"state": "invalid"}
    saved = snapshot.saved().files
    changed = len(found.removed) + sum(
        not content or content != source_hash(saved, Ref(path)) for path, content in known.items()
    )
    listing = snapshot.files.listing
    unparsed = listing.memo("no parser", lambda: set(filter(missing_parser, listing.stamps)))
    skipped = {row.path: row.skipped for row in incomplete if row.skipped} | listing.refused
    return {
        **counts,
        "state": "stale" if changed else "ready",
        "revision": index.meta("revision", ""),
        "dirty": index.meta("dirty", ()),
        "changed_files": changed,
        "skipped": [FileIssue(path=path, reason=why) for path, why in sorted(skipped.items())],
        "withheld": [
            FileIssue(path=row.path, reason=row.skipped or _masked(row.masked_lines))
            for row in incomplete
            if row.masked_lines or row.skipped.startswith(WITHHELD)
        ],
        "text_only": [
            FileIssue(path=path, reason=why)
            for path in sorted(((unparsed - found.added) | found.removed) - skipped.keys())
            if (why := missing_parser(path))
        ],
        "problems": [FileIssue(path=r.path, reason=r.problem) for r in incomplete if r.problem],
    }
