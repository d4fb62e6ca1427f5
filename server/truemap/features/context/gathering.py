"""Collects the notes, edges, summaries and excerpts of the selected code, as a `Material`."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice

from truemap.features.code.domains import domain_of
from truemap.features.code.outlines import Outline, outline_of
from truemap.features.code.test_commands import commands_for
from truemap.features.context.called_helpers import called_helpers
from truemap.features.context.notes import (
    instructions_around,
    notes_around,
    reviewed_notes,
    source_notes_around,
    without_reviewed,
)
from truemap.features.context.selection import (
    LEADING_FILES,
    LEADING_SYMBOLS,
    MEMBER_CHANCE,
    Selection,
)
from truemap.features.explain.owners import owners_of
from truemap.features.explain.summaries import summary_of
from truemap.features.notes.notebook import invalid_file_warnings, notebook_of
from truemap.workspace.snapshot import Snapshot
from truemap_analyzers.layout.file_kinds import file_kind
from truemap_graph.documents.packet import (
    Excerpt,
    PacketDomain,
    PacketEdge,
    PacketFile,
    PacketPage,
    PacketSymbol,
    PacketTest,
    Query,
)
from truemap_graph.documents.summary import Summary
from truemap_graph.facts import Definition
from truemap_graph.packets.allowance import Allowance
from truemap_graph.packets.excerpts import Quotable
from truemap_graph.packets.material import Material
from truemap_graph.packets.summary_cover import cover_with_summaries
from truemap_graph.profiles import DERIVED_FLOWS
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import shorten
from truemap_graph.search.bm25 import score_texts, sublinear_weights
from truemap_graph.search.task import read_task
from truemap_graph.search.tokenizer import terms_of
from truemap_graph.store.cache.edge_counts import names_using

_TOKENS_PER_SUMMARY = 1300
_MOST_MEMBERS = 12
_TEST_NAMES_WIDTH = 100
_CALLERS = 3
_FLOWS = 3
_FAINTEST = 0.003
_MATCHED_CHARACTERS = 1000
_TOKENS_PER_EDGE = 600
_LEADING_SOURCE_NOTES = 4
_TOKENS_PER_HELPER = 2000
_BEST_SYMBOL_SHARE = 0.15
_LONE_TERM_SHARE = 0.5
_PAGE_CHANCE = 0.5
_CALLABLE = ("function", "method")


def gather(snapshot: Snapshot, query: Query, chosen: Selection) -> Material:
    return _Gathering(snapshot, query, chosen).material()


class _Gathering:
    def __init__(self, snapshot: Snapshot, query: Query, chosen: Selection) -> None:
        self._snapshot = snapshot
        self._files = snapshot.files
        self._query = query
        self._chosen = chosen
        self._outline = cache(partial(outline_of, snapshot))
        task = read_task(chosen.words)
        terms = sublinear_weights({**task.code, **task.prose, **task.title})
        self._terms = {term: weight + 2 * (term in task.title) for term, weight in terms.items()}
        self._title_terms = set(task.title)
        self._quotables: dict[str, Quotable] = {}

    def material(self) -> Material:
        chosen, notebook = self._chosen, notebook_of(self._snapshot)
        summaries = self._descend()
        self._give_files_symbols()
        symbols = [each for ref in chosen.symbols if (each := self._symbol(ref))]
        self._weigh_symbols()
        helpers = self._add_helpers()
        listed = {each.ref for each in symbols}
        symbols += (each for r in helpers if str(r) not in listed and (each := self._symbol(r)))
        pages = list(self._pages())
        leading = [*chosen.symbols, *map(Ref, chosen.files)]
        leading += (Ref(each.ref.removeprefix("./")) for each in summaries)
        notes, nearby = notes_around(notebook, chosen.notes, leading, chosen.changed_files.paths)
        reviewed = {each.note for each in chosen.reviews}
        notes, nearby = ([n for n in each if n.id not in reviewed] for each in (notes, nearby))
        first = [*chosen.symbols, *map(Ref, chosen.files)][:LEADING_SYMBOLS]
        said = source_notes_around(self._snapshot, first)
        paths = list(chosen.tests)
        return Material(
            files=[self._file(path) for path in chosen.files],
            symbols=symbols,
            notes=[*notes, *said[:_LEADING_SOURCE_NOTES]],
            nearby_notes=[*nearby, *said[_LEADING_SOURCE_NOTES:]],
            instructions=instructions_around(self._files, list(chosen.files)[:LEADING_FILES]),
            reviewed=list(reviewed_notes(notebook, chosen.reviews)),
            edges=list(dict.fromkeys(self._edges())),
            tests=list(self._tests()),
            commands={
                number: commands_for(self._files, paths[:number], chosen.tests)
                for number in {1, 3, 5, len(paths)}
                if 0 < number <= len(paths)
            },
            docs=pages,
            passages=chosen.passages,
            summaries=[without_reviewed(each, chosen.reviews) for each in summaries],
            quotables=self._quotables,
            in_focus={
                str(ref): self._whole_text(ref)
                for ref, why in chosen.symbols.items()
                if why == "in focus" and ref not in chosen.diffs
            },
            chances=self._chances(),
            helpers=list(map(str, helpers)),
            warnings=[
                *self._snapshot.index_warnings(),
                *chosen.warnings,
                *invalid_file_warnings(notebook),
                *self._gaps(),
            ],
            unlisted=chosen.unlisted,
        )

    def _descend(self) -> list[Summary]:
        """Add summaries for less relevant paths, and the files for which no summary will do."""
        chosen, summaries = self._chosen, []
        in_focus = sum(score >= 1 for score in chosen.relevance.values())
        room = max(2, self._query.budget // _TOKENS_PER_SUMMARY) + min(in_focus, 30)
        opened = [*chosen.files, *(each.removeprefix("./") for each in self._query.focus)]
        opened += (f"{each}/" for each in opened[len(chosen.files) :])
        relevant = {path: n for path, n in chosen.relevance.items() if self._files.exists(path)}
        summary = partial(summary_of, self._snapshot)
        least = _FAINTEST * max(relevant.values(), default=0)
        worth_naming = {path: score for path, score in relevant.items() if score >= least}
        for found in islice(cover_with_summaries(worth_naming, opened, summary), room):
            if isinstance(found, Summary):
                summaries.append(found)
                inside = (n for path, n in relevant.items() if Ref(found.ref).contains(Ref(path)))
                # What a review accepted is shown, however unlikely its code.
                if not (found.invariants or found.written):
                    chosen.chances[Ref(found.ref)] = sum(inside)
            elif not Ref(found).is_folder:
                chosen.add(Ref(found), chance=relevant[found])
        covered = [Ref(each.ref) for each in summaries]
        chosen.unlisted["files"] += sum(
            path not in chosen.files and not any(each.contains(Ref(path)) for each in covered)
            for path in relevant
        )
        return summaries

    def _give_files_symbols(self) -> None:
        """List the members of a file or class in focus, and a symbol of each top file."""
        chosen = self._chosen
        in_focus = [Ref(path) for path, why in chosen.files.items() if why == "in focus"]
        in_focus += (ref for ref, why in chosen.symbols.items() if why == "in focus")
        for ref in in_focus:
            depth = ref.name.count(".") + bool(ref.name)
            members = [
                each
                for each in self._outline(ref.path).definitions
                if each.name.count(".") == depth and ref.contains(Ref(ref.path, each.name))
            ]
            members.sort(key=lambda each: (not each.public, each.line == each.end_line))
            for each in members[:_MOST_MEMBERS]:
                chosen.add(Ref(ref.path, each.name), chance=MEMBER_CHANCE)
            chosen.unlisted["symbols"] += len(members[_MOST_MEMBERS:])
        shown = {ref.path for ref in (*chosen.symbols, *chosen.diffs)}
        for path in list(chosen.files)[:LEADING_FILES]:
            ranked = (hit.ref for hit in chosen.runners_up if hit.ref.path == path)
            if path not in shown and (best := next(ranked, None) or self._best_match(path)):
                chosen.add(best, chance=0)

    def _weigh_symbols(self) -> None:
        """Adjust the ranking's chances to what an excerpt would show."""
        chosen, chances = self._chosen, self._chosen.chances
        ranked = [ref for ref, why in chosen.symbols.items() if not why and ref in chances]
        for ref in ranked if self._query.task.strip() else ():
            # One shared stem is often an accident, as between "authorization" and "authority".
            if (quotable := self._quotables.get(str(ref))) and quotable.shares_only_one_term():
                chances[ref] *= _LONE_TERM_SHARE
        for path in list(chosen.files)[:LEADING_FILES]:
            # However its chance is spread over its symbols, a likely file is quoted.
            if first := next((ref for ref in chosen.symbols if ref.path == path), None):
                chosen.add(first, chance=_BEST_SYMBOL_SHARE * chances.get(Ref(path), 1))

    def _add_helpers(self) -> list[Ref]:
        """Add the small functions that the likely symbols' excerpts call."""
        chosen, budget = self._chosen, self._query.budget
        if not self._query.task.strip() or self._query.purpose == "review":
            return []
        allowance = Allowance(self._chances(), budget, str(next(iter(chosen.symbols), "")))
        quoted = {
            ref: self._quotables[str(ref)].excerpts(allowance.lines(str(ref)))
            for ref in chosen.symbols
            if str(ref) in self._quotables and allowance.is_likely(str(ref))
        }
        callers = called_helpers(self._snapshot.index, self._outline, quoted)
        helpers = list(callers)[: max(1, budget // _TOKENS_PER_HELPER)]
        for ref in helpers:
            chosen.add(ref, f"called by {callers[ref].name}", chance=0)
        return helpers

    def _chances(self) -> dict[str, float]:
        return {str(ref): chance for ref, chance in self._chosen.chances.items()}

    def _best_match(self, path: str) -> Ref | None:
        outline = self._outline(path)
        members = [each for each in outline.definitions if each.kind in _CALLABLE]
        texts = ["\n".join(outline.lines[each.line - 1 : each.end_line]) for each in members]
        counts = [len(self._terms.keys() & terms_of(text[:_MATCHED_CHARACTERS])) for text in texts]
        return Ref(path, members[counts.index(max(counts))].name) if any(counts) else None

    def _file(self, path: str) -> PacketFile:
        chosen, outline = self._chosen, self._outline(path)
        domain = domain_of(self._snapshot, path)
        if not any(ref.path == path for ref in chosen.symbols):
            numbers = range(1, len(outline.lines) + 1)
            self._quotables[path] = Quotable(outline.lines, numbers, self._terms)
        is_changed = self._query.purpose != "review" and path in chosen.changed_files.paths
        owners = owners_of(self._snapshot, Ref(path))
        # A guess at whom to ask is worth its tokens once.
        is_first = path == next(iter(chosen.files))
        commit = chosen.precedents.get(path)
        precedent = f"edited by a similar commit, {commit}" if commit else ""
        return PacketFile(
            path=path,
            domain=PacketDomain(ref=str(Ref(domain.path)), name=domain.name, kind=domain.kind),
            purpose=shorten(outline.doc, 120),
            owners=tuple(each for each in owners if is_first or not each.inferred),
            why=chosen.files[path] or ("changed" if is_changed else precedent),
            diff=chosen.diffs.get(Ref(path), ""),
        )

    def _symbol(self, ref: Ref) -> PacketSymbol | None:
        chosen, outline = self._chosen, self._outline(ref.path)
        definitions, diff = outline.named(ref.name), chosen.diffs.get(ref, "")
        if not definitions and not diff:
            return None
        line = definitions[0].line if definitions else int(diff.split()[1])
        if definitions:
            self._quotables[str(ref)] = self._quotable(ref, outline, definitions)
        return PacketSymbol(
            ref=str(ref),
            path=ref.path,
            kind=definitions[0].kind if definitions else "removed",
            line=line,
            end_line=definitions[-1].end_line if definitions else line,
            why=chosen.symbols[ref],
            diff=diff,
        )

    def _quotable(self, ref: Ref, outline: Outline, definitions: Sequence[Definition]) -> Quotable:
        """A definition's own lines. Its methods, and members listed apart, show a line each."""
        numbers = {n for each in definitions for n in range(each.line, each.end_line + 1)}
        is_callable = definitions[0].kind in _CALLABLE
        for each in outline.definitions:
            if each.name != ref.name and each.line in numbers and each.end_line in numbers:
                is_listed = Ref(ref.path, each.name) in self._chosen.symbols
                if each.name.startswith(f"{ref.name}.") and (
                    is_listed or (each.kind in _CALLABLE and not is_callable)
                ):
                    numbers -= set(range(each.line, each.end_line + 1)) - {each.name_line}
        head = [max(definitions, key=lambda each: each.end_line - each.line).name_line]
        marked = [self._chosen.marks.get(ref, 0)]
        return Quotable(outline.lines, sorted(numbers), self._terms, head=head, marked=marked)

    def _whole_text(self, ref: Ref) -> list[Excerpt]:
        """Every definition of a name, such as its overloads, with their members."""
        outline, excerpts = self._outline(ref.path), list[Excerpt]()
        for each in outline.named(ref.name):
            line = max(each.line, excerpts[-1].end_line + 1 if excerpts else 1)
            if line <= each.end_line:
                text = "\n".join(outline.lines[line - 1 : each.end_line])
                excerpts.append(Excerpt(line=line, end_line=each.end_line, text=text))
        return excerpts

    def _edges(self) -> Iterator[PacketEdge]:
        """The edges between the listed symbols, from the top symbol's callers, and to resources."""
        index, symbols = self._snapshot.index, list(self._chosen.symbols)
        likely = symbols[: max(LEADING_SYMBOLS, len(symbols)) // 2]
        edges = [
            edge
            for ref in symbols[:20]
            for edge in index.edges_from(ref)
            if edge.source == ref != edge.target
            and edge.target in symbols
            and ref not in self._chosen.marks
            and (self._chosen.symbols[ref] or not {ref, edge.target}.isdisjoint(likely))
            and not edge.target.contains(ref)
        ]
        edges = list({(edge.source, edge.target): edge for edge in edges}.values())
        # Six calls to one decorator say less than one call to each of six functions.
        earlier = {e: sum(o.target == e.target for o in edges[:at]) for at, e in enumerate(edges)}
        edges.sort(key=lambda edge: (earlier[edge] > 1, edge.kind == "uses"))
        room = max(3, self._query.budget // _TOKENS_PER_EDGE)
        self._chosen.unlisted["edges"] += len(edges[room:])
        del edges[room:]
        for ref in symbols[:1]:
            callers = {
                edge.source: edge
                for edge in index.edges_into(ref, ["calls"], limit=200)
                if edge.target == ref and edge.source not in symbols
                if file_kind(edge.source.path) == "source"
            }
            edges += list(callers.values())[:_CALLERS]
            self._chosen.unlisted["edges"] += max(0, len(callers) - _CALLERS)
        flows = [e for ref in symbols[:3] for e in index.edges_from(ref, DERIVED_FLOWS)]
        flows = [e for e in flows if e.source in symbols[:3] and e not in edges]
        edges += flows[:_FLOWS]
        self._chosen.unlisted["edges"] += len(flows[_FLOWS:])
        for edge in edges:
            yield PacketEdge(source=str(edge.source), kind=edge.kind, target=str(edge.target))

    def _tests(self) -> Iterator[PacketTest]:
        chosen, index = self._chosen, self._snapshot.index
        leading = list(chosen.symbols)[:3]
        for rank, (path, names) in enumerate(chosen.tests.items()):
            using = () if names else names_using(index, path, leading)
            names = sorted(
                names or filter(partial(self._is_test, path), using), key=self._unlikeness
            )
            if rank < 3 and (self._query.purpose == "test" or self._query.budget > 4000):
                names = self._quote_test(path, names)
            is_wordy = sum(map(len, names[:2])) > _TEST_NAMES_WIDTH
            yield PacketTest(path=path, tests=tuple(names[: 1 if is_wordy else 2]))

    def _is_test(self, path: str, name: str) -> bool:
        is_named_so = name.rpartition(".")[2].lower().startswith("test")
        return is_named_so or self._snapshot.index.is_test(Ref(path, name))

    def _unlikeness(self, name: str) -> float:
        return -sum(self._terms.get(term, 0) for term in dict.fromkeys(terms_of(name)))

    def _quote_test(self, path: str, reaching: Sequence[str]) -> Sequence[str]:
        """Quote the test that is most like the task, and name it first."""
        outline = self._outline(path)
        callables = [each for each in outline.definitions if each.kind in _CALLABLE or each.test]
        tests = [each for each in callables if each.name in reaching] or callables
        texts = ["\n".join(outline.lines[each.line - 1 : each.end_line]) for each in tests]
        scores = score_texts(self._chosen.words, texts)
        best = tests[scores.index(max(scores))] if tests else None
        lines = range(best.line, best.end_line + 1) if best else range(1, len(outline.lines) + 1)
        head = [best.name_line] if best else []
        self._quotables[path] = Quotable(outline.lines, lines, self._terms, head=head)
        return list(dict.fromkeys([best.name, *reaching])) if best else reaching

    def _pages(self) -> Iterator[PacketPage]:
        for hit in self._chosen.docs:
            lines, numbers = self._outline(hit.ref.path).lines, range(hit.line, hit.end_line + 1)
            self._quotables[str(hit.ref)] = Quotable(lines, numbers, self._terms)
            # A page's score is only its share among pages, which is high for the best of a bad lot.
            if self._chosen.files and hit.ref.path not in self._chosen.files:
                held = self._title_terms & {*terms_of(" ".join(lines[hit.line - 1 : hit.end_line]))}
                coverage = len(held) / max(1, len(self._title_terms))
                self._chosen.chances[hit.ref] = _PAGE_CHANCE * hit.score * coverage**4
            yield PacketPage(
                ref=str(hit.ref), path=hit.ref.path, line=hit.line, end_line=hit.end_line
            )

    def _gaps(self) -> Iterator[str]:
        for path in list(self._chosen.files)[:LEADING_FILES]:
            outline = self._outline(path)
            if outline.problem and self._files.exists(path):
                what = "is understood only in part" if outline.lines else "is not read"
                yield f"{path} {what}: {outline.problem}."
