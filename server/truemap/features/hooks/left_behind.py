"""Lists what an agent's change left to do: notes, guards, sync partners and tests. It runs none."""

import os
import re
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import dirname

from truemap.features.check import note_findings, out_of_sync, rule_findings
from truemap.features.check.report import guarded
from truemap.features.code.changes import ChangedFiles, changes_of
from truemap.features.code.impact import impact_of
from truemap.features.hooks.baseline import Baseline, session_key
from truemap.features.hooks.conversation import Conversation
from truemap.features.notes import missing_notes
from truemap.features.notes.anchored_code import AnchoredCode
from truemap.features.notes.guarded_notes import notes_tested_through
from truemap.features.notes.notebook import notebook_of, whole_notebook
from truemap.features.notes.reached_notes import MOST_CHANGED_FILES, reached_notes, texts_at
from truemap.features.review.changed_lines import findings_with_changed_lines
from truemap.workspace.files.listing import printable
from truemap.workspace.snapshot import Snapshot
from truemap.workspace.workspace import Workspace
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_graph.documents.agents import EditAdvice
from truemap_graph.documents.findings import AFTER_A_CHANGE, ON_IMPORTS, CheckReport, Finding
from truemap_graph.errors import FormatError
from truemap_graph.ids import digest_parts
from truemap_graph.notes.text_formats import decode, parse_receipt
from truemap_graph.refs import Ref
from truemap_graph.store.committed.layout import NOTES, RECEIPTS, SUFFIXES

_MOST_FILES_TO_INDEX = 1000
"""A first index of more files might outlast the hook's timeout."""
_LISTED_ADVISORIES = ("guard-pending", "out-of-sync")
_TEST_RUN = re.compile(
    r"(?<![\w.-])(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|runtests\.py"
    r"|(?:go|cargo|npm|pnpm|yarn|bun|make|just|mvnw?|gradlew?|dotnet|manage\.py)(?: run)? test"
    r"|cargo nextest|node --test)(?![\w.-])"
)


def left_behind(
    workspace: Workspace,
    baseline: Baseline,
    changed: Sequence[str],
    conversation: Conversation,
    session: str | None,
) -> EditAdvice:
    """`changed` are the files that differ from the baseline."""
    snapshot = workspace.snapshot()
    base = _last_commit_by_others(workspace, baseline)
    if base != baseline.commit:
        changed = sorted(set(workspace.git.changed_since(base)).intersection(changed))
    changed = [path for path in changed if printable(path) == path]
    findings = _caused(snapshot, baseline, base, set(changed)) if changed else []
    code = [path for path in changed if file_kind(path) in ("source", "test")]
    commands = conversation.commands_since(_last_edit(snapshot, code))
    guards = [] if "truemap verify" in commands else _guards(snapshot, findings, code)
    tests, test_commands = ([], ()) if _TEST_RUN.search(commands) else _tests(workspace, base, code)
    findings = [each for each in findings if each.code != "guard-pending"]
    if session is not None:
        new = _claim(workspace, session, [*map(_key, findings), *guards, *tests])
        findings = [each for each in findings if _key(each) in new]
        guards = [id for id in guards if id in new]
        test_commands = test_commands if new.intersection(tests) else ()
    return EditAdvice(
        findings=findings_with_changed_lines(snapshot, findings),
        to_verify=tuple(guards),
        test_commands=test_commands,
    )


def known_keys(snapshot: Snapshot, paths: Collection[str], base: str) -> set[str]:
    """The keys of the findings that some uncommitted files may have caused, and the ids of the
    notes that were judged for them."""
    notes = _reached(snapshot, paths, base)
    return notes.union(map(_key, _findings(snapshot, paths, base, notes)))


def _reached(snapshot: Snapshot, paths: Collection[str], base: str) -> set[str]:
    """The notes whose verdict may differ from that at a commit, because of some files."""
    ledger = notebook_of(snapshot).ledger
    if not ledger.notes or not base or len(paths) > MOST_CHANGED_FILES:
        return set(ledger.notes)
    earlier = texts_at(snapshot, base, paths)
    ids = {Path(path).stem for path in paths if dirname(path) == NOTES}
    for path in filter(lambda path: dirname(path) == RECEIPTS, paths):
        id = Path(path).stem
        with suppress(FormatError):
            ids.add((ledger.receipts.get(id) or parse_receipt(id, decode(earlier[path]))).note)
    code = {path: text for path, text in earlier.items() if dirname(path) not in SUFFIXES}
    reached = reached_notes(snapshot, code)
    return set(ledger.notes) if reached is None else reached | ids


def _findings(
    snapshot: Snapshot, paths: Collection[str], base: str, notes: Collection[str]
) -> list[Finding]:
    """Those on some notes, and others in some files."""
    snapshot = snapshot.with_omitted_files()
    found = {
        *note_findings.findings_in(snapshot, whole_notebook(snapshot, notes), notes),
        *missing_notes.findings(snapshot, None, base=base),
        *rule_findings.findings(snapshot, paths),
        *out_of_sync.findings(snapshot, paths, base=base),
    }
    findings = guarded(snapshot, CheckReport(findings=tuple(found))).findings
    return [e for e in findings if e.severity == "error" or e.code in _LISTED_ADVISORIES]


def _caused(snapshot: Snapshot, baseline: Baseline, base: str, changed: set[str]) -> list[Finding]:
    """The findings that were not there at the start, apart from those that a patch would settle."""
    ledger, known = notebook_of(snapshot).ledger, set(baseline.known or ())
    proposed = {patch.note for patch in ledger.pending.values()}
    notes = _reached(snapshot, changed, base)
    uncommitted = set(map(os.fsdecode, baseline.uncommitted))
    if not uncommitted.isdisjoint(changed):
        # The agent may have undone a change that a review had seen.
        notes |= known
    findings = [
        each
        for each in _findings(snapshot, changed, base, notes)
        if _key(each) not in known and not (each.code in AFTER_A_CHANGE and each.note in proposed)
    ]
    # What the baseline did not record was as the commit has it.
    is_recorded = baseline.known is not None and base == baseline.commit

    def was_judged(finding: Finding) -> bool:
        if finding.code in ON_IMPORTS:
            return finding.path in uncommitted
        return not finding.note or finding.note in known

    unsure = {each for each in findings if not (is_recorded and was_judged(each))}
    if not (unsure and base):
        return findings
    then = _findings(_past(snapshot, base), changed, base, {each.note for each in unsure})
    committed = set(map(_key, then))
    return [each for each in findings if not (each in unsure and _key(each) in committed)]


def _past(snapshot: Snapshot, base: str) -> Snapshot:
    return snapshot.files.memo(("at commit", base, snapshot.role), snapshot.at_commit, base)


def _last_commit_by_others(workspace: Workspace, baseline: Baseline) -> str:
    """The baseline's commit, or the older work that a pull or a switch has brought in since."""
    git, start = workspace.git, baseline.commit
    if not start or not baseline.taken_at or git.revision() == start:
        return start
    before = f"--before=@{baseline.taken_at - 1}"
    older = git.run("rev-list", "-1", "--first-parent", before, "HEAD", "--").decode().strip()
    has_left_start = git.merge_base(start) != start
    if older and (has_left_start or git.run("rev-list", "-1", older, f"^{start}", "--")):
        return older
    return start


def _guards(snapshot: Snapshot, findings: Iterable[Finding], code: Iterable[str]) -> list[str]:
    """The notes that now await their guards, and those whose guards call what was edited."""
    notebook = notebook_of(snapshot)
    ids = [each.note for each in findings if each.code == "guard-pending"]
    reached = (note for path in code for note in notes_tested_through(notebook, path))
    ids += (note.id for note in reached if notebook.verdict(note).state in ("fresh", "guarded"))
    return list(dict.fromkeys(ids))


def _tests(
    workspace: Workspace, base: str, code: Sequence[str]
) -> tuple[list[str], tuple[str, ...]]:
    """The test files that reach the changed code, and the commands that run the nearest."""
    snapshot = workspace.snapshot()
    is_small = len(snapshot.files.listing.stamps) <= _MOST_FILES_TO_INDEX
    if not (base and code and (is_small or workspace.index_reader.connect().built)):
        return [], ()
    past = _past(snapshot, base)
    refs = [
        each.ref
        for each in changes_of(snapshot, ChangedFiles(base, code))
        if each.state != "removed" and each.size and _code_differs(snapshot, past, each.ref)
    ]
    if not refs:
        return [], ()
    impact = workspace.query(impact_of, refs)
    return [each.path for each in impact.tests], impact.test_commands


def _code_differs(snapshot: Snapshot, past: Snapshot, ref: Ref) -> bool:
    """False if only comments or formatting changed."""
    codes = (AnchoredCode(each.files) for each in (snapshot, past))
    now, then = (code.look(str(ref), "code").fingerprint for code in codes)
    return not (now and then and now.syntax == then.syntax)


def _last_edit(snapshot: Snapshot, paths: Iterable[str]) -> float:
    present = (snapshot.root / path for path in paths if snapshot.files.exists(path))
    return max((path.lstat().st_mtime for path in present), default=time.time())


def _claim(workspace: Workspace, session: str, items: Sequence[str]) -> set[str]:
    """Record items as listed, and return those that were not before. Copilot and Cursor run Claude
    Code's hooks as well as their own, and only the first of them gets any."""
    cache = workspace.contents.cache
    keys = {item: session_key(workspace, session, f"listed {item}") for item in items}
    new = {item: key for item, key in keys.items() if cache.get(key) is None}
    if not new or not cache.claim(session_key(workspace, session, ascii(sorted(keys)))):
        return set()
    cache.put([(key, b"") for key in new.values()])
    # What could not be recorded would be listed at every stop.
    return {item for item, key in new.items() if cache.get(key) is not None}


def _key(finding: Finding) -> str:
    """Leaves out the line, which any edit above it changes."""
    is_verdict = finding.note and finding.code not in ON_IMPORTS
    place = "" if is_verdict else finding.path
    return digest_parts(ascii((finding.code, finding.severity, finding.note, finding.ref, place)))
