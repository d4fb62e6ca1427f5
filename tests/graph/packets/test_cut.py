"""The cut, the descent and summaries, on data with no disk."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.freshness import AnchorFreshness
from truemap_graph.documents.owners import Owner
from truemap_graph.documents.packet import (
    PacketDomain,
    PacketEdge,
    PacketFile,
    PacketNote,
    PacketPage,
    PacketSymbol,
    PacketTest,
    Query,
)
from truemap_graph.errors import TruemapError
from truemap_graph.packets.cut import cut
from truemap_graph.packets.excerpts import Quotable
from truemap_graph.packets.fitting import Piece, fit
from truemap_graph.packets.material import Material
from truemap_graph.packets.summaries import Contents, can_stand_in, summarize
from truemap_graph.packets.summary_cover import cover_with_summaries
from truemap_graph.packets.tokens import estimate_tokens
from truemap_graph.search.tokenizer import terms_of

MARKUP = ["`", "```", "\n", "<b>", "[a](command:x)", "*a*", "# ", "\x1b[1m", "空", "😀", "\\", " "]
TEXT = st.lists(st.sampled_from(MARKUP) | st.text(max_size=8), max_size=8).map("".join)
BUDGETS = st.integers(200, 600) | st.integers(200, 32_000)


def material(size=12, text="the pool", length=60):
    lines = [f"    total_{n} = compute({n}, 'x') # {text}".replace("\n", "") for n in range(length)]
    paths = [f"src/part{n}/file.py" for n in range(size)]
    symbols = [
        PacketSymbol(ref=f"{p}::f{n}", path=p, kind="function", line=1, end_line=length)
        for n, p in enumerate(paths[:4] * 2 + paths)
    ]
    tests = [PacketTest(path=f"tests/test_{n}.py", tests=(f"t{text}",)) for n in range(size)]
    return Material(
        files=[
            PacketFile(
                path=path,
                purpose=text,
                domain=PacketDomain(ref=path[:-7], name=f"d{text}", kind="package"),
                owners=(Owner(name=f"@{text}", source="CODEOWNERS:1"),),
            )
            for path in paths
        ],
        symbols=symbols,
        notes=[
            PacketNote(id=f"n{n}", kind="invariant", text=text * 9, freshness="fresh", refs=(path,))
            for n, path in enumerate(paths[:4])
        ],
        edges=[PacketEdge(source=s.ref, kind="calls", target=symbols[0].ref) for s in symbols[1:]],
        tests=tests,
        commands={n: [f"pytest {text}"] for n in (1, 3, 5) if n <= size},
        docs=[PacketPage(ref=f"a.md#{text}", path="a.md", line=1, end_line=2)][:size],
        summaries=[summarize(Contents("lib/", "h", text, public_names=[f"n{text}"]), [])][:size],
        quotables={s.ref: Quotable(lines, range(1, length + 1), {}, head=[1]) for s in symbols},
        warnings=[f"Mind {text}."][:size],
    )


@settings(max_examples=60, deadline=None)
@given(BUDGETS, st.integers(0, 12), TEXT, st.sampled_from([1, 9, 90]), st.booleans())
def test_a_packet_fits_names_its_items_and_counts_the_rest(budget, size, text, length, testing):
    offered = material(size, text, length)
    query = Query(task=text, budget=budget, purpose="test" if testing else "code")
    packet = cut(query, offered)
    assert packet.tokens == estimate_tokens(packet.markdown) <= budget
    omitted = {each.what: each.count for each in packet.omitted}
    for sort in ("files", "symbols", "notes", "edges", "tests", "docs", "summaries", "warnings"):
        assert len(getattr(packet, sort)) + omitted.get(sort, 0) == len(getattr(offered, sort))
    names = [each.path for each in (*packet.files, *packet.tests)]
    names += [each.ref for each in packet.symbols] + [f"note:{each.id}" for each in packet.notes]
    assert all(f"`{name}`" in packet.markdown for name in names)
    assert bool(omitted) == ("Left out" in packet.markdown)
    blocks = MarkdownIt().parse(packet.markdown)
    spans = {span.type for block in blocks for span in block.children or ()}
    assert spans <= {"text", "code_inline", "softbreak", "strong_open", "strong_close"}
    assert sum(block.tag == "h1" for block in blocks) == 2
    assert "\x1b" not in packet.markdown


@given(st.lists(st.text()))
def test_the_estimate_of_lines_together_is_at_most_their_sum(texts):
    lines = [f"{text}\n" for text in texts]
    assert estimate_tokens("".join(lines)) <= sum(map(estimate_tokens, lines))


def test_a_budget_too_small_for_any_packet_is_refused():
    with pytest.raises(TruemapError, match="at least 200"):
        cut(Query(task="pool", budget=199), material())


def test_the_smallest_packet_still_says_where_to_look():
    assert cut(Query(task="pool", budget=200), material()).symbols[0].ref.endswith("::f0")


def test_a_usual_packet_holds_the_leading_items_in_order_with_code():
    offered = material()
    packet = cut(Query(task="pool"), offered)
    assert [each.path for each in packet.files[:5]] == [each.path for each in offered.files[:5]]
    assert [each.ref for each in packet.symbols[:10]] == [each.ref for each in offered.symbols[:10]]
    assert packet.tests[:5] == tuple(offered.tests[:5])
    assert {each.path for each in packet.files[:5]} <= {
        s.path for s in packet.symbols if s.excerpts
    }


def test_a_leading_symbol_that_is_cut_is_to_be_read_in_full():
    assert cut(Query(task="pool"), material(length=300)).symbols[0].read_in_full
    assert not cut(Query(task="pool"), material(length=9)).symbols[0].read_in_full


def with_chances(offered, chances, otherwise=0.001):
    refs = [each.path for each in offered.files]
    refs += (each.ref for each in (*offered.symbols, *offered.docs, *offered.summaries))
    return offered._replace(edges=(), chances=dict.fromkeys(refs, otherwise) | chances)


def quoted_lines(packet):
    return [sum(each.end_line - each.line + 1 for each in s.excerpts) for s in packet.symbols]


def test_code_is_quoted_by_its_chance_and_the_rest_gets_a_line_each():
    offered = material(length=300)
    leaders = [each.ref for each in offered.symbols[:3]]
    offered = with_chances(offered, dict(zip(leaders, (0.6, 0.25, 0.05), strict=True)))
    packet = cut(Query(task="pool"), offered)
    first, second, third, *others = quoted_lines(packet)
    assert first > second > third > 1
    # The best symbols of the fourth and fifth files keep their signatures.
    assert others == [1, 0, 0, 0, 0, 0, 0, 1]
    assert [each.path for each in packet.files] == [each.path for each in offered.files[:5]]
    assert packet.tests[:5] == tuple(offered.tests[:5])
    assert not (packet.docs or packet.summaries)
    assert "docs (1), summaries (1)" in packet.markdown
    assert len(packet.notes) == len(offered.notes)
    assert packet.tokens < 0.8 * packet.budget


def test_a_larger_budget_buys_less_likely_code_and_pages():
    offered = with_chances(material(), {}, otherwise=0.01)
    usual, large = (cut(Query(task="pool", budget=n), offered) for n in (4000, 16_000))
    assert quoted_lines(usual)[0] > 1
    assert max(quoted_lines(usual)[1:]) == 1 < min(quoted_lines(large))
    assert (len(usual.docs), len(large.docs), len(large.files)) == (0, 1, 12)


def test_code_that_shares_one_of_several_terms_with_the_task_is_told_apart():
    lines = ["def authority(self):", "    return self.header"]
    terms = dict.fromkeys(terms_of("Authorization header"), 1.0)
    assert Quotable(lines, [1], terms).shares_only_one_term()
    assert not Quotable(lines, [1, 2], terms).shares_only_one_term()
    assert not Quotable(lines, [2], dict.fromkeys(terms_of("header"), 1.0)).shares_only_one_term()


def test_a_later_offer_does_not_shorten_an_excerpt():
    offers = [Piece((0,), "all of it\n", detail=9), Piece((0,), "some\n", detail=1)]
    assert fit(offers, 100) == offers[:1]


def test_a_vast_class_is_not_to_be_read_in_full():
    offered = material(length=900)
    classes = [each.model_copy(update={"kind": "class"}) for each in offered.symbols]
    first = cut(Query(task="pool"), offered._replace(symbols=classes)).symbols[0]
    assert not first.read_in_full
    assert sum(each.end_line - each.line + 1 for each in first.excerpts) < 12


def test_an_excerpt_has_the_signature_and_the_match_but_no_long_docstring():
    lines = [
        "@cached",
        "def f(a,",
        "      b):",
        '    """Retries.',
        *["    retry retry"] * 30,
        '"""',
    ]
    lines += ["    pass"] * 30 + ["    retry(a)"] + ["    pass"] * 30
    quotable = Quotable(lines, range(1, len(lines) + 1), {"retri": 1}, head=[2])
    opening, match = quotable.excerpts(8)
    assert opening.text.startswith("@cached\ndef f(a,\n      b):")
    assert "retry retry" not in opening.text + match.text
    assert match.text.split("\n") == lines[match.line - 1 : match.end_line]
    assert "retry(a)" in match.text
    assert [each.text for each in quotable.excerpts(400)] == ["\n".join(lines)]


def view(kind="invariant", freshness="fresh", confidence=None):
    return NoteView(
        id="n",
        kind=kind,
        text="Said.",
        freshness=freshness,
        path="n.md",
        watch="code",
        confidence=confidence,
        anchors=(AnchorFreshness(ref="lib/", state=freshness),),
    )


LIB = Contents("lib/", "h", "Pools.", public_names=["Pool"])


def test_a_summary_stands_in_without_notes_and_an_invariant_adds_confidence():
    assert can_stand_in(summarize(LIB, []))
    assert summarize(LIB, [view()]).confidence > summarize(LIB, []).confidence
    assert summarize(LIB, [view()]).invariants == ("Said.",)


@pytest.mark.parametrize(
    ("contents", "notes"),
    [
        (LIB, [view(freshness="stale")]),
        (LIB, [view(freshness="unknown")]),
        (LIB._replace(understood=0), []),
        (Contents("lib/", "h"), []),
        (LIB._replace(purpose="", children=40), []),
    ],
)
def test_a_summary_that_is_stale_or_says_too_little_does_not_stand_in(contents, notes):
    assert not can_stand_in(summarize(contents, notes))


def test_a_written_summary_counts_once_accepted_and_replaces_no_fact():
    assert summarize(LIB, [view("summary", "unreviewed")]) == summarize(LIB, [])
    written = summarize(LIB, [view("summary")])
    assert (written.written, written.purpose, written.public_names) == (
        "Said.",
        "Pools.",
        ("Pool",),
    )
    sure, unsure = (
        summarize(Contents("lib/", "h"), [view("summary", confidence=c)]) for c in (1, 0.2)
    )
    assert (can_stand_in(sure), can_stand_in(unsure)) == (True, False)


@pytest.mark.parametrize(
    ("opened", "weak", "expected"),
    [
        ([], [], ["summary a/", "summary b/c/x.py"]),
        (["a/x.py"], [], ["summary b/c/x.py", "summary a/y.py"]),
        (["a/"], [], ["summary a/x.py", "summary a/y.py", "summary b/c/x.py"]),
        ([], ["a/", "a/y.py"], ["summary a/x.py", "a/y.py", "summary b/c/x.py"]),
    ],
)
def test_the_descent_stops_at_a_summary_that_can_stand_in(opened, weak, expected):
    def summary_of(path):
        return summarize(LIB._replace(path=path), [view(freshness="stale")] * (path in weak))

    found = cover_with_summaries({"a/x.py": 3, "a/y.py": 1, "b/c/x.py": 2}, opened, summary_of)
    assert [each if isinstance(each, str) else f"summary {each.ref}" for each in found] == expected
