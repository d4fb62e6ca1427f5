"""Gathers what is known about one node."""

from itertools import chain

from truemap.features.check.attention import with_rule_findings
from truemap.features.code.domains import domain_of
from truemap.features.code.impact import impact_of
from truemap.features.code.locate import definitions_of, locate
from truemap.features.code.missing_callers import why_callers_may_be_missing
from truemap.features.code.reaching_tests import reaching_tests
from truemap.features.code.source_hashes import source_hash
from truemap.features.code.source_notes import instruction_notes, source_notes
from truemap.features.explain.call_path import MOST_VISITED, shortest_path
from truemap.features.explain.dataflow import flows_of
from truemap.features.explain.history import history_of
from truemap.features.explain.neighbours import dispatch_of, neighbours_of, with_lines_of_calls
from truemap.features.explain.owners import owner_warnings, owners_of
from truemap.features.explain.path_ends import path_ends
from truemap.features.explain.summaries import folder_purpose, summary_of
from truemap.features.notes.guarded_notes import notes_guarded_by
from truemap.features.notes.notebook import invalid_file_warnings, notebook_of
from truemap.features.notes.relying_notes import notes_relying_on
from truemap.features.review.changed_lines import with_changed_lines
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.manifests import is_manifest, manifest_problem
from truemap_analyzers.registry import missing_parser
from truemap_graph.documents.explanation import CallPath, Explanation
from truemap_graph.errors import TruemapError, UnreadableError
from truemap_graph.ids import node_id
from truemap_graph.profiles import ARCHITECTURE, DATAFLOW
from truemap_graph.refs import RESOURCES, Ref
from truemap_graph.route_names import has_unknown_prefix

_MOST_RELYING = 50
_LISTS_OF_NOTES = ("notes", "notes_within", "relied_on_by", "guard_of")
_UNKNOWN_PREFIX = "The start of this route's path is not known, so requests to it may be missing."


def explain(snapshot: Snapshot, text: str, limit: int | None = None) -> Explanation:
    """Explain what a ref names. Given a note's id, explain the note's first anchor.

    `limit` is the most neighbours of each kind, such as callers, to list.
    """
    if limit is not None and limit < 1:
        raise TruemapError("the limit must be at least 1")
    ref, index = _ref_of(snapshot, text), snapshot.index
    history = history_of(snapshot, ref)
    with index.reading():
        neighbours = neighbours_of(index, ref)
        left_out = {
            key: len(each) - limit for key, each in neighbours.items() if limit and each[limit:]
        }
        neighbours = {key: each[:limit] for key, each in neighbours.items()}
        neighbours["callers"] = with_lines_of_calls(snapshot.files, neighbours["callers"], ref)
        impact = impact_of(snapshot, [ref])
        is_used = bool(impact.dependents or neighbours["callers"])
        doubts = why_callers_may_be_missing(snapshot, ref, has_dependents=is_used)
        found = describe(snapshot, ref, _MOST_RELYING)
        wider = {
            "summary": None if ref.is_resource else summary_of(snapshot, ref.path),
            "flows": tuple(flows_of(index, notebook_of(snapshot), ref)),
            "impact": impact.model_copy(update={"warnings": (*impact.warnings, *doubts)}),
            "left_out": left_out,
            "history": history.commits,
            "changes_with": history.partners,
            "warnings": (*found.warnings, *doubts, *history.warnings),
        }
        notes = {
            key: with_rule_findings(snapshot, with_changed_lines(snapshot, getattr(found, key)))
            for key in _LISTS_OF_NOTES
        }
        return found.model_copy(update=neighbours | wider | notes)


def explain_path(snapshot: Snapshot, text: str, to: str) -> CallPath:
    """How the code that one ref names reaches another's, or where the known edges end."""
    start, goal, index = _ref_of(snapshot, text), _ref_of(snapshot, to), snapshot.index
    warnings = [*snapshot.index_warnings()]
    with index.reading():
        search = shortest_path(index, start, goal)
        if search.path:
            return CallPath(
                ref=str(start), to=str(goal), path=search.path, warnings=tuple(warnings)
            )
        if not search.is_complete:
            warnings.append(f"The search stopped after {MOST_VISITED:,} definitions.")
        gaps = (_gaps(snapshot.files, ref) for ref in (start, goal) if not ref.is_resource)
        return CallPath(
            ref=str(start),
            to=str(goal),
            ends=path_ends(snapshot, search, goal),
            reached=len(search.reached) - 1,
            has_reverse_path=bool(shortest_path(index, goal, start).path),
            warnings=tuple(dict.fromkeys(chain(warnings, *gaps))),
        )


def describe(snapshot: Snapshot, ref: Ref, most_relying: int = 4) -> Explanation:
    """All of an explanation but most neighbours, its summary, impact and history, for a hover.

    Only `most_relying` of the notes that rely on it are judged, since a helper may have thousands.
    """
    if ref.is_resource and not snapshot.files.exists(ref.path):
        return _describe_resource(snapshot, ref)
    notebook, index = notebook_of(snapshot), snapshot.index
    domain = domain_of(snapshot, ref.path)
    definitions = definitions_of(snapshot.files, ref)
    defining = sorted(definitions, key=lambda each: each.kind == "impl")
    docs = [each.doc for each in defining] if ref.name else [snapshot.files.facts(ref.path).doc]
    doc = next(filter(None, docs), "")
    lines = (snapshot.files.text(ref.path) or "").rstrip("\n").count("\n") + 1
    owners = tuple(owners_of(snapshot, ref))
    is_early = not owners and snapshot.authorship.known is None and index.built
    relying = notes_relying_on(notebook, ref)
    guarded = [] if ref.is_folder else notes_guarded_by(notebook, ref)
    return Explanation(
        ref=str(ref),
        id=node_id(ARCHITECTURE.name, *ref),
        kind=defining[0].kind if definitions else "domain" if ref.is_folder else "file",
        path=ref.path,
        line=definitions[0].line if definitions else 1,
        end_line=definitions[-1].end_line if definitions else lines,
        source_hash=source_hash(snapshot.files, ref),
        domain=domain.name,
        domain_ref=str(Ref(domain.path)),
        domain_kind=domain.kind,
        purpose=folder_purpose(snapshot, ref.path) if ref.is_folder else doc,
        owners=owners,
        notes=tuple(notebook.governing(ref)),
        notes_within=tuple(notebook.within(ref)),
        relied_on_by=tuple(
            notebook.view(notebook.ledger.notes[id]) for id in relying[:most_relying]
        ),
        relied_on_by_count=len(relying),
        guard_of=tuple(map(notebook.view, guarded[:_MOST_RELYING])),
        source_notes=(*source_notes(snapshot, ref), *instruction_notes(snapshot.files, ref.path)),
        tests=tuple(reaching_tests(snapshot, ref)),
        warnings=(
            *snapshot.index_warnings(),
            *(["Git history is still being read for authors."] if is_early else []),
            *_gaps(snapshot.files, ref),
            *owner_warnings(snapshot.files),
            *invalid_file_warnings(notebook),
        ),
    ).model_copy(update=dispatch_of(index, ref))


def _ref_of(snapshot: Snapshot, text: str) -> Ref:
    if text.startswith("note:"):
        notebook = notebook_of(snapshot)
        text = notebook.verdict(notebook.note(text)).anchors[0].current_ref
    return locate(snapshot, text)


def _describe_resource(snapshot: Snapshot, ref: Ref) -> Explanation:
    """Describe a resource, such as `env:DB_URL`.

    A resource is in no file, so the root domain holds it and only a note gives it owners.
    """
    notebook, domain = notebook_of(snapshot), domain_of(snapshot, "")
    notes = tuple(note for note in notebook.governing(ref) if not note.inherited_from)
    is_owned = any(note.kind == "owner" and note.freshness != "unreviewed" for note in notes)
    return Explanation(
        ref=str(ref),
        id=node_id(DATAFLOW.name, ref.path),
        kind=RESOURCES[ref.path.partition(":")[0]],
        path="",
        source_hash=source_hash(snapshot.files, ref),
        domain=domain.name,
        domain_ref=str(Ref(domain.path)),
        domain_kind=domain.kind,
        owners=tuple(owners_of(snapshot, ref)) if is_owned else (),
        notes=notes,
        tests=tuple(reaching_tests(snapshot, ref)),
        warnings=(
            *snapshot.index_warnings(),
            *([_UNKNOWN_PREFIX] if ref.is_route and has_unknown_prefix(ref.path) else []),
            *invalid_file_warnings(notebook),
        ),
    )


def _gaps(files: FileSet, ref: Ref) -> list[str]:
    if ref.is_folder:
        return []
    try:
        files.content(ref.path)
    except UnreadableError as error:
        return [f"{ref.path} is not read: {error}."]
    if is_manifest(ref.path) and (broken := manifest_problem(ref.path, files.text(ref.path) or "")):
        return [f"{ref.path} is a {broken}."]
    if lacking := missing_parser(ref.path):
        return [f"{ref.path} is searched only as text: {lacking}."]
    problems = files.facts(ref.path).problems[:1]
    return [f"{ref.path}:{each.line} is not understood: {each.message}." for each in problems]
