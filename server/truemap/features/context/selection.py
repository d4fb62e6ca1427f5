"""Selects a packet's files, symbols and tests, from the focus, diff, ranking and notes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from truemap.features.code.changes import ChangedFiles, changed_files_of, changes_of
from truemap.features.code.locate import locate
from truemap.features.code.ranking import Hit, RankedFile, Ranking, any_word_matches, rank
from truemap.features.context.notes import code_at, followed_refs, matching_notes
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.workspace.files.file_set import FileSet
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind, holds_tests
from truemap_graph.documents.impact import Impact
from truemap_graph.documents.packet import Query
from truemap_graph.documents.passages import DocPassage
from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.refs import Ref

if TYPE_CHECKING:
    from truemap_graph.documents.notes import Note

LEADING_FILES = 5
LEADING_SYMBOLS = 10
LEADING_TESTS = 5
MEMBER_CHANCE = 0.1
"""The chance that a member of a file or class in focus is wanted."""

T = TypeVar("T", Hit, RankedFile)

_DEPENDENT_CHANCE, _LINKED_CHANCE = 0.1, 0.2
_FILE_WEIGHT = 0.15
"""Of two symbols that score alike, the one in the likelier file is a little more often wanted."""
_TOKENS_PER_SYMBOL = 400
_FAINT = 0.02
"""Past the leading items, one that scores less than this share of the best is not listed."""
_FOCUS_BOOST = 10
_NOTE_BOOST = 2
_FEW_CHANGED_FILES = 10
_LINKED_AFTER = 3
_OPENED_IN_FOLDER = 3
_ALIKE_NOTES = 2
_USERS_IN_FOCUS = 12
_NO_MATCH = "Nothing matches the task. Try the words that the code would use."
_ONLY_MEANING = "No word of the task matches. These results are only similar in meaning."


@dataclass(eq=False, repr=False)
class Selection:
    """What a packet is about. Each list is best first.

    The values of `files` and `symbols` give the reason for an item that ranking did not choose.
    """

    files: dict[str, str] = field(default_factory=dict)
    symbols: dict[Ref, str] = field(default_factory=dict)
    tests: dict[str, Sequence[str]] = field(default_factory=dict)
    docs: Sequence[Hit] = ()
    passages: Sequence[DocPassage] = ()
    notes: Sequence["Note"] = ()
    """Those that the task's words or the focus name."""
    reviews: Sequence[VouchedNote] = ()
    """For a review, the notes that the change itself reviewed."""
    relevance: dict[str, float] = field(default_factory=dict)
    """Of paths that a summary may stand in for."""
    chances: dict[Ref, float] = field(default_factory=dict)
    """How likely each file and symbol is to be wanted. The focus and the changes have no entry."""
    runners_up: Sequence[Hit] = ()
    """Lower-ranked symbols, from which a file with no top symbol gets one to show."""
    precedents: Mapping[str, str] = field(default_factory=dict)
    """For each file that history moved up, its commit that is most like the task."""
    diffs: dict[Ref, str] = field(default_factory=dict)
    marks: dict[Ref, int] = field(default_factory=dict)
    """The line at which a dependent uses what it depends on."""
    changed_files: ChangedFiles = field(default_factory=ChangedFiles)
    words: str = ""
    """The text that excerpts are matched against."""
    unlisted: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    def add(self, ref: Ref, why: str = "", *, chance: float | None) -> None:
        """Add a file or symbol. A `chance` of None says that it is wanted for certain.

        What is added again keeps its best chance, and a file is as likely as its best symbol.
        """
        for each in dict.fromkeys((ref, Ref(ref.path))):
            is_new = each not in self.symbols if each.name else each.path not in self.files
            if chance is None:
                self.chances.pop(each, None)
            elif is_new or each in self.chances:
                self.chances[each] = max(chance, self.chances.get(each, 0))
        self.files.setdefault(ref.path, "" if ref.name else why)
        if ref.name:
            self.symbols.setdefault(ref, why)


def select(snapshot: Snapshot, query: Query) -> Selection:
    notebook = notebook_of(snapshot)
    named = [notebook.note(each) for each in query.focus if each.startswith("note:")]
    focus = [locate(snapshot, each) for each in query.focus if not each.startswith("note:")]
    focus += (ref for note in named for ref in notebook.anchors(note))
    focus = [each for ref in focus for each in code_at(snapshot.files, ref, _USERS_IN_FOCUS)]
    matching = matching_notes(notebook, query.task)
    base, warnings = _base(snapshot, query.since)
    changed_files = changed_files_of(snapshot, base)
    chosen = Selection(notes=[*named, *matching], changed_files=changed_files, warnings=[*warnings])
    room = max(LEADING_SYMBOLS, min(query.budget // _TOKENS_PER_SYMBOL, 60))

    for ref in focus:
        if ref.is_folder:
            chosen.relevance.update(dict.fromkeys(snapshot.files.children(ref.path), 1))
        else:
            chosen.add(ref, "in focus", chance=None)
    impact = Impact()
    if query.purpose == "review":
        impact = _add_changes(snapshot, chosen, 4 * room)
    elif code := [ref for ref in focus if not ref.is_folder]:
        from truemap.features.code.impact import impact_of

        impact = impact_of(snapshot, code, farthest=2)

    has_task = bool(query.task.strip())
    given = [*chosen.symbols, *focus]
    chosen.words = query.task if has_task else " ".join(ref.name or ref.path for ref in given[:20])
    # A boost alone would rank the changed files for a task that has nothing to do with them.
    by_words = bool(matching) or any_word_matches(snapshot, chosen.words)
    boosts = _boosts(snapshot.files, notebook, chosen, focus) if by_words else {}
    ranking = rank(snapshot, chosen.words, boosts, with_history=has_task)
    chosen.precedents = ranking.precedents
    by_words = by_words and bool(ranking.files or ranking.tests or ranking.docs or matching)
    if has_task and snapshot.has_vectors:
        from truemap.features.vectors.similarity import ranked_with_vectors

        ranking, alike = ranked_with_vectors(snapshot, query.task, ranking)
        chosen.notes = [*chosen.notes, *map(notebook.note, alike[:_ALIKE_NOTES])]
    if has_task and not by_words:
        is_guess = ranking.files or ranking.docs or len(chosen.notes) > len(named)
        chosen.warnings.append(_ONLY_MEANING if is_guess else _NO_MATCH)
    if query.purpose == "review" or not has_task:
        _add_dependents(chosen, impact, room // 2)
    if has_task:
        _add_ranked(notebook, chosen, ranking, room)
    else:
        for ref in (each for each in focus if each.is_folder):
            inside = (file.path for file in ranking.files if file.path.startswith(ref.path))
            for path in islice(filter(snapshot.index.symbols, inside), _OPENED_IN_FOLDER):
                chosen.add(Ref(path), "in focus", chance=None)
        chosen.runners_up = ranking.symbols
        _add_linked(notebook, chosen, given)
    _add_tests(chosen, ranking, impact, leading=query.purpose == "review" or not has_task)
    for ref in list(chosen.symbols)[: 1 if len(chosen.tests) < LEADING_TESTS else 0]:
        from truemap.features.code.reaching_tests import reaching_tests

        for test in reaching_tests(snapshot, ref)[: LEADING_TESTS - len(chosen.tests)]:
            chosen.tests.setdefault(test.path, test.tests)
    chosen.warnings += ranking.warnings
    return chosen


def _base(snapshot: Snapshot, since: str) -> tuple[str, tuple[str, ...]]:
    """The commit that `check --since` would compare with, and warnings. Empty for the default."""
    if not since:
        return "", ()
    # Most packets need nothing from `check`, which is slow to import.
    from truemap.features.check.since import base_of

    return base_of(snapshot, since)


def _boosts(
    files: FileSet, notebook: Notebook, chosen: Selection, focus: Sequence[Ref]
) -> dict[str, float]:
    """Ranking boosts by path. The more files have changed, the smaller each one's boost."""
    changed = chosen.changed_files.paths
    boosts = {path: min(1, _FEW_CHANGED_FILES / len(changed)) for path in changed}
    for note in notebook.of_kind("work"):
        boosts.update(dict.fromkeys((notebook.code.ref(each).path for each in note.anchors), 1))
    for note in chosen.notes:
        boosts.update(dict.fromkeys((ref.path for ref in notebook.anchors(note)), _NOTE_BOOST))
    for ref in focus:
        paths = files.listing.files_under(ref.path) if ref.is_folder else [ref.path]
        boosts.update(dict.fromkeys(paths, _FOCUS_BOOST))
    return boosts


def _add_changes(snapshot: Snapshot, chosen: Selection, room: int) -> Impact:
    from truemap.features.check.reviews_since import reviews_since
    from truemap.features.code.doc_passages import passages_naming
    from truemap.features.code.impact import impact_of_changes

    changes = changes_of(snapshot, chosen.changed_files)
    chosen.reviews, warnings = reviews_since(snapshot, chosen.changed_files.base)
    chosen.warnings += warnings
    if not changes:
        what = "Only notes have" if chosen.reviews else "Nothing has"
        chosen.warnings.append(f"{what} changed since {chosen.changed_files.base[:12]}.")
    weights = Counter[str]()
    for change in changes:
        weights[change.ref.path] += change.size
    code = [change for change in changes if not holds_tests(change.ref.path)]
    code.sort(key=lambda c: (file_kind(c.ref.path) != "source", -weights[c.ref.path], -c.size))
    for change in code[:room]:
        chosen.files.setdefault(change.ref.path, "")
        if not change.ref.name:
            chosen.files[change.ref.path] = change.state
        chosen.add(change.ref, change.state, chance=None)
        chosen.diffs[change.ref] = change.diff
    chosen.unlisted["changes"] = len(code[room:])
    chosen.passages, chosen.unlisted["passages"] = passages_naming(snapshot, changes)
    impact = impact_of_changes(snapshot, changes, farthest=2)
    chosen.warnings += impact.warnings
    return impact


def _add_dependents(chosen: Selection, impact: Impact, room: int) -> None:
    direct = [each for each in impact.dependents if each.distance == 1]
    direct.sort(key=lambda each: (file_kind(each.path) != "source", each.kind != "calls"))
    named = [each for each in direct if each.ref != each.path]
    for each in named[:room]:
        ref = Ref(each.path, each.ref[len(each.path) :].lstrip(":#"))
        chosen.add(ref, f"{each.kind} {each.through.rpartition('::')[2]}", chance=_DEPENDENT_CHANCE)
        chosen.marks[ref] = each.line
    chosen.unlisted["dependents"] = len(named[room:])
    for each in direct:
        chosen.relevance[each.path] = chosen.relevance.get(each.path, 0) + 1 / len(direct)


def _add_ranked(notebook: Notebook, chosen: Selection, ranking: Ranking, room: int) -> None:
    focused = {path for path, why in chosen.files.items() if why}
    ranking = ranking._replace(
        files=_as_chances(ranking.files), symbols=_as_chances(ranking.symbols)
    )
    best = max((file.score for file in ranking.files), default=1)
    trust = {file.path: (file.score / best) ** _FILE_WEIGHT for file in ranking.files}
    for position, file in enumerate(ranking.files):
        is_strong = position < room // 2 and file.score >= _FAINT * ranking.files[0].score
        if position < LEADING_FILES or is_strong:
            chosen.add(Ref(file.path), chance=file.score)
        chosen.relevance.setdefault(file.path, file.score)
    for hit in [hit for hit in ranking.symbols if hit.ref.path in focused][:_LINKED_AFTER]:
        chosen.add(hit.ref, chance=max(hit.score, MEMBER_CHANCE))
    for position, hit in enumerate(ranking.symbols[:room]):
        if position < LEADING_SYMBOLS or hit.score >= _FAINT * ranking.symbols[0].score:
            chosen.add(hit.ref, chance=hit.score * trust.get(hit.ref.path, 1))
    leading = [*list(chosen.symbols)[:_LINKED_AFTER], *map(Ref, list(chosen.files)[:1])]
    _add_linked(notebook, chosen, leading)
    chosen.runners_up, chosen.docs = ranking.symbols, ranking.docs
    chosen.unlisted["symbols"] += sum(hit.ref not in chosen.symbols for hit in ranking.symbols)


def _as_chances(items: Sequence[T]) -> tuple[T, ...]:
    """Make scores add up to 1. Those of items that only vectors found add up to far less."""
    total = sum(each.score for each in items)
    return tuple(each._replace(score=each.score / total) for each in items)


def _add_linked(notebook: Notebook, chosen: Selection, leading: Iterable[Ref]) -> None:
    """Insert the code that notes link to the task or to a top item, right after the top items."""
    listed = list(chosen.symbols)
    linked: dict[Ref, str] = {}
    for ref, note in followed_refs(notebook, chosen.notes, leading):
        if ref.is_folder:
            chosen.relevance.setdefault(ref.path, 1)
        else:
            why = f"tied by note:{note.id}"
            chosen.add(ref, why, chance=_LINKED_CHANCE)
            if ref.name and ref not in listed[:_LINKED_AFTER]:
                linked.setdefault(ref, why)
    first = {ref: chosen.symbols[ref] for ref in listed[:_LINKED_AFTER]}
    chosen.symbols = first | linked | chosen.symbols | linked


def _add_tests(chosen: Selection, ranking: Ranking, impact: Impact, *, leading: bool) -> None:
    """Add tests. With `leading`, those found through edges come before those found by words."""
    reaching = {test.path: test.tests for test in impact.tests}
    ranked = [test.path for test in ranking.tests]
    both = [path for path in ranked if path in reaching]
    changed = [test.path for test in impact.tests if not test.distance]
    paths = [*both, *ranked, *reaching]
    if leading and reaching:
        # Edges miss the tests that reach code through a base class or a framework.
        paths = [*changed, *both, *list(reaching)[:2], *ranked[:2], *reaching]
    paths = list(dict.fromkeys(paths))
    listed = paths[: max(LEADING_TESTS, len(changed[:20]))]
    chosen.tests = {path: reaching.get(path, ()) for path in listed}
    chosen.unlisted["tests"] = len(paths) - len(listed)
