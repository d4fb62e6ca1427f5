"""Ranked excerpts of code, docs and notes."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import islice

from truemap.features.code.locate import locate
from truemap.features.code.outlines import Outline, outline_of
from truemap.features.code.ranking import Hit, search_hits
from truemap.features.context.notes import matching_notes
from truemap.features.context.route_search import routes_matching
from truemap.features.context.word_search import completions, exact_names, nearest_words
from truemap.features.notes.notebook import Notebook, notebook_of
from truemap.features.notes.text_search import ranked_notes
from truemap.features.review.changed_lines import changed_lines
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import FILE_KINDS, file_kind
from truemap_graph.documents.notes import Note
from truemap_graph.documents.packet import Excerpt
from truemap_graph.documents.search import SearchHit, SearchResults
from truemap_graph.errors import TruemapError
from truemap_graph.notes.advisories import shown_state
from truemap_graph.notes.doubt import is_in_doubt
from truemap_graph.packets.excerpts import Quotable
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import shorten
from truemap_graph.search.hits import search_terms
from truemap_graph.search.task import MOST_CHARACTERS
from truemap_graph.store.cache.graph_index import EdgeRow

DEFAULT_LIMIT = 10

_LINES = 4
_ROUTES = 5
_NOTE = "note"
_ROUTE = "route"


def search(
    snapshot: Snapshot,
    text: str,
    *,
    paths: Sequence[str] = (),
    kinds: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
) -> SearchResults:
    """Search code, docs and notes. `kinds` names kinds of file, kinds of definition, `note` or
    `route`.

    Definitions with the text as their name come first, then notes that match most of it, and routes
    that a path in it fits. Then come passages that have its words or words that start with them,
    those that are only similar in meaning, and the notes that match less well.
    """
    if not text.strip():
        raise TruemapError("the text is empty; give a few words to search for")
    if limit < 1:
        raise TruemapError("the limit must be at least 1")
    index = snapshot.index
    places = [Ref(locate(snapshot, each).path) for each in paths]
    code_kinds = [kind for kind in kinds if kind not in (_NOTE, _ROUTE)]
    _check_kinds(snapshot, code_kinds)
    notebook, warnings = notebook_of(snapshot), snapshot.index_warnings()
    if len(text) > MOST_CHARACTERS:
        warnings.append(f"Only {MOST_CHARACTERS:,} characters of the text were read.")
    with index.reading():
        named: list[Hit] = []
        hits: list[Hit] = []
        longer = completions(index, text)
        if code_kinds or not kinds:
            within = [place.path for place in places]
            named = [h for h in exact_names(index, text) if _is_wanted(h, places, code_kinds)]
            exact, most = {hit.ref for hit in named}, 2 * limit + 1 if named else limit + 1
            hits = search_hits(
                snapshot, text, completions=longer, paths=within, kinds=code_kinds, limit=most
            )
            hits = [hit for hit in hits if hit.ref not in exact][: limit + 1]
        alike: Sequence[str] = ()
        if snapshot.has_vectors and len(named) + len(hits) <= limit:
            from truemap.features.vectors.similarity import related_hits, similar_to

            similar = similar_to(snapshot, text, limit=5 * limit)
            alike, found = similar.notes, {hit.ref for hit in (*named, *hits)}
            related = related_hits(snapshot, similar.refs)
            hits += (h for h in related if h.ref not in found and _is_wanted(h, places, kinds))
            warnings += similar.warnings
        strong, weak = _notes(notebook, text, alike) if _NOTE in kinds or not kinds else ([], [])
        has_routes = _ROUTE in kinds or not kinds
        routes = routes_matching(index, text, by_words=_ROUTE in kinds) if has_routes else []
        routes = [each for each in routes if _is_within([each.source], places)]
        terms = {term: 1 for each in longer.values() for term in each} | search_terms(text)
        results = [
            *_passages(snapshot, terms, named[: limit + 1]),
            *_note_hits(snapshot, strong, places, limit + 1),
            *(_route_hit(each) for each in routes[: limit + 1 if kinds else _ROUTES]),
            *_passages(snapshot, terms, hits),
            *_note_hits(snapshot, weak, places, limit + 1),
        ]
        if not results and not terms:
            warnings.append("A single character or a symbol is found only as a definition's name.")
        nearest = () if results else tuple(nearest_words(snapshot, text))
    return SearchResults(
        hits=tuple(results[:limit]),
        more=len(results) > limit,
        nearest=nearest,
        warnings=tuple(warnings),
    )


def _check_kinds(snapshot: Snapshot, kinds: Sequence[str]) -> None:
    if unknown := [kind for kind in kinds if kind not in FILE_KINDS]:
        known = [_NOTE, _ROUTE, *FILE_KINDS, *snapshot.index.definition_kinds()]
        if wrong := [kind for kind in unknown if kind not in known]:
            raise TruemapError(f"nothing here is of kind {wrong[0]}; try {', '.join(known)}")


def _is_wanted(hit: Hit, places: Sequence[Ref], kinds: Sequence[str]) -> bool:
    file_kinds, others = {*kinds} & {*FILE_KINDS}, {*kinds} - {*FILE_KINDS, _NOTE}
    return (
        _is_within([hit.ref], places)
        and bool(file_kinds or others or not kinds)
        and (not file_kinds or file_kind(hit.ref.path) in file_kinds)
        and (not others or hit.kind in others)
    )


def _is_within(refs: Iterable[Ref], places: Sequence[Ref]) -> bool:
    return not places or any(place.contains(ref) for ref in refs for place in places)


def _notes(
    notebook: Notebook, text: str, alike: Sequence[str]
) -> tuple[list[Note], Iterable[Note]]:
    notes, strong = notebook.ledger.notes, matching_notes(notebook, text)
    weak = dict.fromkeys([*alike, *ranked_notes(notebook.lookup, text, set(notes))])
    return strong, (notes[id] for id in weak if notes[id] not in strong)


def _note_hits(
    snapshot: Snapshot, notes: Iterable[Note], places: Sequence[Ref], most: int
) -> list[SearchHit]:
    notebook = notebook_of(snapshot)
    within = (each for each in notes if _is_within(notebook.anchors(each), places))
    views = list(map(notebook.view, islice(within, most)))
    diffs = changed_lines(snapshot, [view.id for view in views if is_in_doubt(view)])
    return [
        SearchHit(
            ref=f"note:{view.id}",
            kind=_NOTE,
            path=view.path,
            line=1,
            end_line=1,
            diff=diffs.get(view.id, ""),
            excerpts=(Excerpt(line=1, end_line=1, text=shorten(view.text, 400)),),
            about=f"{shown_state(view)} {view.kind} on "
            + ", ".join(anchor.current_ref for anchor in view.anchors),
        )
        for view in views
    ]


def _route_hit(handling: EdgeRow) -> SearchHit:
    handler, line = handling.source, handling.line
    verb = "handled" if handling.kind == "handles" else "declared"
    return SearchHit(
        ref=str(handling.target),
        kind=_ROUTE,
        path=handler.path,
        line=line,
        end_line=line,
        about=f"{verb} by {handler}, line {line}",
    )


def _passages(snapshot: Snapshot, terms: dict[str, int], hits: Sequence[Hit]) -> list[SearchHit]:
    outline = cache(partial(outline_of, snapshot))
    return [_passage(hit, outline(hit.ref.path), terms) for hit in hits]


def _passage(hit: Hit, outline: Outline, terms: dict[str, int]) -> SearchHit:
    line, end_line, head = hit.line, hit.end_line, []
    # An unsaved buffer may have moved the definition from where the index has it.
    if each := min(outline.named(hit.ref.name), key=lambda d: abs(d.line - line), default=None):
        if not each.line <= line <= end_line <= each.end_line:
            line, end_line = each.line, each.end_line
        head = [each.name_line]
    quotable = Quotable(outline.lines, range(line, end_line + 1), terms, head=head)
    return SearchHit(
        ref=str(hit.ref),
        kind=hit.kind,
        path=hit.ref.path,
        line=line,
        end_line=end_line,
        excerpts=quotable.excerpts(_LINES),
    )
