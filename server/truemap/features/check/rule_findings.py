"""Reports the imports that break a rule note. It reads only the files that rules lead to."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from truemap.features.check.rule_imports import Imports, Obstacle, has_imports
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.registry import missing_parser
from truemap_graph.documents.findings import Finding, severity_of
from truemap_graph.documents.notes import Note
from truemap_graph.facts import Link, Reference
from truemap_graph.notes.import_rules import Rule, forbidden_import_chains
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import count, shorten
from truemap_graph.store.committed.layout import NOTES, path_of

_SHELL_SCRIPTS = (".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd")


def findings(snapshot: Snapshot, paths: Collection[str] | None) -> Iterator[Finding]:
    imports = Imports(snapshot)
    for note, rule in _rules(snapshot):
        for part, files in _restricted_files(snapshot.files, rule, paths).items():
            starts = {link.path for path in files for link in imports.of(path).links}
            chains = forbidden_import_chains(rule, part, starts, imports.imported_files)
            for path in files:
                for reference, chain in _breaches(imports, rule, part, path, chains):
                    yield _finding(
                        imports, note, rule, Ref(path, reference.owner), reference, chain
                    )
    yield from unverifiable(snapshot, paths)


def unverifiable(snapshot: Snapshot, paths: Collection[str] | None) -> dict[Finding, set[str]]:
    """A finding for each file that may hide a forbidden import, with the files that lead to it."""
    imports = Imports(snapshot)
    found: dict[Finding, set[str]] = {}
    for note, rule in _rules(snapshot):
        by_name = any(each.name for each in rule.parts)
        restricted = {
            path
            for files in _restricted_files(snapshot.files, rule, paths).values()
            for path in files
        }
        importers = _importers(imports, rule, restricted) if paths is None else {}
        for path in restricted.union(importers):
            # Half-typed code raises no alarm.
            if not snapshot.files.is_edited(path):
                for obstacle in imports.obstacles(
                    path, every_reference=by_name and path in restricted
                ):
                    if paths is None or obstacle.path in paths:
                        behind = found.setdefault(_unverifiable(note, obstacle), set())
                        _add_with_importers(behind, path, importers)
    return found


def blind_spots(snapshot: Snapshot) -> Iterator[str]:
    """Warnings about imports that rules cannot see, where a forbidden one is possible but
    unlikely."""
    imports, restricted = Imports(snapshot), set[str]()
    for note, rule in _rules(snapshot):
        files = _restricted_files(snapshot.files, rule, None)
        restricted.update(*files.values())
        if not files:
            yield f"Rule {note.id} checks nothing: its code has no imports that Truemap can read."
    reported = {each.path for each in unverifiable(snapshot, None)}
    if unread := [
        path for path in sorted(restricted - reported) if not imports.is_read_whole(path)
    ]:
        number = count(len(unread), "file")
        yield f"Rules may miss imports in {number} not read or parsed in full, first {unread[0]}."
    if lost := [
        f"{p}:{each.line}" for p in sorted(restricted) for each in imports.of(p).unresolved
    ]:
        yield f"Rules could not follow {count(len(lost), 'unresolved import')}, first {lost[0]}."


def is_enforced(notebook: Notebook, note: Note) -> bool:
    """A rule that was edited by hand stays in force while it names the parts that were reviewed."""
    return notebook.verdict(note).state != "unreviewed" or any(
        tuple(record.ref for record in receipt.anchors) == note.anchors
        for receipt in notebook.ledger.standing(note.id)
    )


def _rules(snapshot: Snapshot) -> Iterator[tuple[Note, Rule]]:
    notebook = notebook_of(snapshot)
    for note in notebook.of_kind("rule"):
        if note.rule and is_enforced(notebook, note):
            yield note, Rule(note.rule, notebook.anchors(note))


def _importers(imports: Imports, rule: Rule, restricted: set[str]) -> dict[str, set[str]]:
    """Each file in no part that the restricted files lead to, with the files that import it."""
    importers: dict[str, set[str]] = {}
    unread = list(restricted)
    while unread:
        path = unread.pop()
        for imported in imports.imported_files(path):
            if rule.part_of(Ref(imported)) is None:
                unread += [imported] * (imported not in importers)
                importers.setdefault(imported, set()).add(path)
    return importers


def _add_with_importers(files: set[str], path: str, importers: dict[str, set[str]]) -> None:
    pending = [path]
    while pending:
        if (path := pending.pop()) not in files:
            files.add(path)
            pending += importers.get(path, ())


def _unverifiable(note: Note, obstacle: Obstacle) -> Finding:
    return Finding(
        code="unverifiable-rule",
        severity=severity_of("unverifiable-rule"),
        path=obstacle.path,
        line=obstacle.line,
        message=f"This file keeps a rule from being checked: {obstacle.reason}. "
        f'Rule: "{shorten(note.text)}"',
        note=note.id,
        note_path=path_of(NOTES, note.id),
    )


def _restricted_files(
    files: FileSet, rule: Rule, paths: Collection[str] | None
) -> dict[int, list[str]]:
    """By part, the files that may not import something."""
    restricted: dict[int, list[str]] = {}
    for part, ref in enumerate(rule.parts):
        for path in (
            (files.listing.stamps if paths is None else paths) if rule.forbidden_parts(part) else ()
        ):
            inside = Ref(ref.path).contains(Ref(path)) and _may_import(files, path)
            if inside and rule.part_of(Ref(path, ref.name)) == part:
                restricted.setdefault(part, []).append(path)
    return restricted


def _breaches(
    imports: Imports, rule: Rule, part: int, path: str, chains: dict[str, tuple[str, ...]]
) -> Iterable[tuple[Reference, Sequence[Ref]]]:
    """A file's forbidden imports. One import may name many files or definitions, so each line gets
    only its shortest chain."""
    found = [
        (link, [Ref(each) for each in chains[link.path]])
        for link in imports.of(path).links
        if link.path in chains
    ]
    if any(each.name for each in rule.parts):
        found += (
            (link, [Ref(link.path, link.name)]) for link in _by_name(imports, rule, part, path)
        )
    shortest: dict[int, tuple[Reference, Sequence[Ref]]] = {}
    for link, chain in sorted(found, key=lambda each: (len(each[1]), each[1])):
        if rule.part_of(Ref(path, link.reference.owner)) == part:
            shortest.setdefault(link.reference.line, (link.reference, chain))
    return shortest.values()


def _by_name(imports: Imports, rule: Rule, part: int, path: str) -> Iterator[Link]:
    """A file's forbidden references, for a rule that names a definition. A definition has no
    imports of its own, so every reference counts."""
    for link in imports.files.resolve(path).links:
        target = rule.part_of(Ref(link.path, link.name))
        if target is None or target not in rule.forbidden_parts(part):
            continue
        if rule.parts[part].name or rule.parts[target].name:
            yield link


def _finding(
    imports: Imports, note: Note, rule: Rule, place: Ref, at: Reference, chain: Sequence[Ref]
) -> Finding:
    source, target = (rule.parts[rule.part_of(each) or 0] for each in (place, chain[-1]))
    steps = [f"{a.path}:{imports.line(a.path, b.path)}" for a, b in pairwise(chain)]
    route = " -> ".join([*steps, str(chain[-1])])
    how = f"This line reaches it through {route}" if steps else f"This line imports {route}"
    return Finding(
        code="broken-rule",
        severity=severity_of("broken-rule"),
        path=place.path,
        line=at.line,
        start=at.start,
        end=at.end,
        message=f'{source} may not import {target}. {how}. Rule: "{shorten(note.text)}"',
        note=note.id,
        note_path=path_of(NOTES, note.id),
        ref=str(chain[-1]),
    )


def _may_import(files: FileSet, path: str) -> bool:
    """Scripts for a shell run programs, and import no module of another language."""
    return has_imports(path, files) or (
        bool(missing_parser(path)) and not path.endswith(_SHELL_SCRIPTS)
    )
