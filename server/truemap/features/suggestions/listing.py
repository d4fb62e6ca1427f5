"""Lists the suggestions that no one has accepted or dismissed yet."""

from collections.abc import Callable, Iterator

from truemap.features.code.locate import locate
from truemap.features.notes.notebook import notebook_of
from truemap.features.review.alarm_rates import alarm_rates
from truemap.features.review.guard_advice import offered_guards
from truemap.features.suggestions.anchor_code import topic_words
from truemap.features.suggestions.candidates import Candidate
from truemap.features.suggestions.from_comments import comment_candidates
from truemap.features.suggestions.from_imports import has_always_held, import_candidates
from truemap.features.suggestions.from_pages import page_candidates
from truemap.features.suggestions.from_tests import candidates_in_tests
from truemap.features.suggestions.gone_names import names_something_gone
from truemap.features.suggestions.ranking import ranked
from truemap.features.testing.discovery import is_test
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.prose.claims import words_of
from truemap_graph.documents.suggestions import DEFAULT_LIMIT, Suggestion, SuggestionReport
from truemap_graph.errors import TruemapError
from truemap_graph.refs import Ref, recorded_ref

_SECONDS_FOR_RATES = 1.0
_FEWEST_COMMITS = 20
"""A rate over fewer commits than this says too little to be shown."""
_FARTHEST_GUARD = 3
_FEWEST_SHARED_WORDS = 2
"""With one word of a claim in its name, a test is too often about something else."""


def suggest(snapshot: Snapshot, ref: str = "", limit: int = DEFAULT_LIMIT) -> SuggestionReport:
    """The suggestions about the code at a ref, or written there. Without one, all of them."""
    if limit < 1:
        raise TruemapError("the limit must be at least 1")
    snapshot = snapshot.saved()
    sound = (each for each in open_candidates(snapshot, ref) if is_sound(snapshot, each))
    found = [each for _, each in zip(range(limit + 1), sound, strict=False)]
    watched = [a for each in found[:limit] if each.kind != "rule" for a in each.anchors]
    asked = list(dict.fromkeys(watched))
    measured = alarm_rates(snapshot, [(each, "code") for each in asked], _SECONDS_FOR_RATES)
    rates = {
        ref: rate
        for ref, rate in zip(asked, measured, strict=True)
        if rate.commits >= _FEWEST_COMMITS
    }
    return SuggestionReport(
        suggestions=tuple(
            each.as_suggestion().model_copy(
                update={
                    "guards": _guards(snapshot, each),
                    "alarm_rates": tuple(rates[ref] for ref in each.anchors if ref in rates),
                }
            )
            for each in found[:limit]
        ),
        has_more=len(found) > limit,
        warnings=tuple(snapshot.index_warnings()),
    )


def with_longer_history(snapshot: Snapshot, suggestion: Suggestion) -> Suggestion:
    """A list shares its time among all its alarm rates. One suggestion's can reach further back."""
    if suggestion.rule:
        return suggestion
    refs = (recorded_ref(anchor, snapshot.files.exists) for anchor in suggestion.anchors)
    rates = [*suggestion.alarm_rates, *alarm_rates(snapshot, [(ref, "code") for ref in refs])]
    longest = {
        rate.ref: rate
        for rate in sorted(rates, key=lambda rate: rate.commits)
        if rate.commits >= _FEWEST_COMMITS
    }
    return suggestion.model_copy(update={"alarm_rates": tuple(longest.values())})


def open_candidates(snapshot: Snapshot, ref: str) -> list[Candidate]:
    """Best first. Each must still pass `is_sound`, which is too slow to ask of all."""
    scope = locate(snapshot, ref) if ref else Ref("")
    index = snapshot.index
    paths = snapshot.files.listing.files_under(scope.path) if scope.is_folder else [scope.path]
    with index.reading():
        found = [
            *(each for path in paths for each in comment_candidates(snapshot, path, index.symbols)),
            *page_candidates(snapshot),
            *candidates_in_tests(snapshot),
            *(import_candidates(snapshot, scope) if scope.is_folder else ()),
        ]
        in_order = ranked(snapshot, (each for each in found if each.lies_in(scope)))
    return list(filter(_is_open(snapshot), in_order))


def is_sound(snapshot: Snapshot, candidate: Candidate) -> bool:
    if candidate.kind == "rule":
        return has_always_held(snapshot, candidate)
    if names_something_gone(snapshot, candidate):
        return False
    return not candidate.test or is_test(snapshot.files, candidate.test)


def candidates_at(snapshot: Snapshot, path: str, line: int) -> Iterator[Candidate]:
    """What the comment on a line suggests. This needs no index, and sees unsaved text."""
    facts = snapshot.files.facts
    for each in comment_candidates(snapshot, path, lambda _: facts(path).definitions, line=line):
        if each.line <= line <= each.end_line and _is_open(snapshot)(each):
            yield each


def _is_open(snapshot: Snapshot) -> Callable[[Candidate], bool]:
    """Tells whether a candidate is neither settled nor said by a note or patch already."""
    settled, ledger = snapshot.project.settled_suggestions(), notebook_of(snapshot).ledger
    said = [*ledger.written.values(), *(e.content for e in ledger.pending.values() if e.content)]
    words = "\n".join(f" {words_of(each.text)} " for each in said)
    return lambda each: each.id not in settled and f" {each.words} " not in words


def _guards(snapshot: Snapshot, candidate: Candidate) -> tuple[str, ...]:
    if candidate.test:
        return (str(candidate.test),)
    if candidate.kind == "rule":
        return ()
    anchors = list(map(str, candidate.anchors))
    offered = offered_guards(snapshot, anchors, candidate.text, only_near=True)
    # Any test of the anchor repeats its name, so only the claim's other words tell.
    said = topic_words(candidate.text) - topic_words(" ".join(anchors))
    return tuple(
        each.ref
        for each in offered
        if (each.distance or 0) <= _FARTHEST_GUARD
        and len(said & topic_words(each.ref.partition("::")[2])) >= _FEWEST_SHARED_WORDS
    )
