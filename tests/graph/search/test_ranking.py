"""Each case is a tie that one signal settles, against the order of the names."""

import pytest

from truemap.features.code.ranking import rank, search_hits
from truemap.workspace.workspace import Workspace
from truemap_graph.search.task import MOST_CHARACTERS

TWINS = """
    --- shop/apples/stock.py
    def restock(shelf):
        return shelf.fill()

    def drain(shelf):
        return shelf.fill()
    --- shop/pears/stock.py
    def restock(shelf):
        return shelf.fill()

    def drain(shelf):
        return shelf.fill()
    --- shop/till.py
    def pay(coins):
        return sum(coins)
"""


def ranked(repo, task, **boosts):
    return rank(Workspace(repo.root).indexed_snapshot(), task, **boosts)


def paths(files):
    return [each.path for each in files]


def refs(hits):
    return [str(each.ref) for each in hits]


def test_names_break_a_tie(repo):
    ranking = ranked(repo.write(TWINS), "The shelf is not filled")
    assert paths(ranking.files) == ["shop/apples/stock.py", "shop/pears/stock.py"]
    assert ranking.files[0].score == pytest.approx(0.5)


@pytest.mark.parametrize(
    "detail",
    [
        'File "/venv/site-packages/shop/pears/stock.py", line 90, in drain',
        'File "C:\\Users\\me\\shop\\pears\\stock.py", line 90, in drain',
        "File ~/shop/pears/stock.py:90, in Shelf.drain(self)",
        "https://example.com/shop/blob/main/shop/pears/stock.py#L5",
        "    at shop/pears/stock.py:5:12",
    ],
)
def test_a_frame_or_link_leads_to_its_definition(repo, detail):
    ranking = ranked(repo.write(TWINS), f"The shelf is not filled\n\n{detail}")
    assert paths(ranking.files)[0] == "shop/pears/stock.py"
    assert refs(ranking.symbols)[0] == "shop/pears/stock.py::drain"


def test_the_title_outweighs_the_rest(repo):
    repo.write("""
        --- a.py
        def first():
            return "invoice"
        --- b.py
        def second():
            return "receipt"
    """)
    assert paths(ranked(repo, "Wrong receipt\n\nThe invoice is fine.").files) == ["b.py", "a.py"]
    assert paths(ranked(repo, "Wrong invoice\n\nThe receipt is fine.").files) == ["a.py", "b.py"]


def test_a_qualified_name_picks_among_methods(repo):
    repo.write("""
        --- pools.py
        class Cache:
            def acquire(self):
                return Pool

        class Pool:
            def acquire(self):
                return Cache
    """)
    assert refs(ranked(repo, "Pool.acquire() hangs").symbols)[0] == "pools.py::Pool.acquire"


def test_a_quoted_message_finds_its_literal(repo):
    repo.write("""
        --- a.py
        def first():
            raise ValueError("lease, before: the be pool must a opened is taken")
        --- b.py
        def second():
            raise ValueError("the pool must be opened before a lease is taken")
    """)
    task = "Crash at start\n\nValueError: the pool must be opened before a lease is taken"
    assert refs(ranked(repo, task).symbols)[0] == "b.py::second"


def test_what_the_described_code_calls_comes_before_its_twin(repo):
    repo.write(f"""{TWINS}
    --- shop/orders.py
    from shop.pears.stock import restock

    def deliver_order(shelf):
        return restock(shelf)
    """)
    found = refs(ranked(repo, "deliver_order leaves the shelf empty").symbols)
    assert found[:2] == ["shop/orders.py::deliver_order", "shop/pears/stock.py::restock"]


def test_a_matching_test_leads_to_the_file_of_its_name(repo):
    repo.write("""
        --- crates.py
        def count(shelf):
            return len(shelf)
        --- jars.py
        def count(shelf):
            return len(shelf)
        --- tests/test_jars.py
        def test_it():
            assert "a wobbly shelf"
    """)
    assert paths(ranked(repo, "The shelf is wobbly").files) == ["jars.py", "crates.py"]


def test_logic_comes_before_commentary(repo):
    repo.write("""
        --- stock.py
        def about(shelf):
            return shelf  # the one on the left
        def check(shelf):
            return shelf if shelf else None
    """)
    assert refs(ranked(repo, "The shelf is empty").symbols)[0] == "stock.py::check"


def test_a_documented_entry_point_comes_after_its_twin(repo):
    repo.write("""
        --- stock.py
        def about(shelf):
            return shelf  # Example: left
        def check(shelf):
            return shelf  # Warning: left
    """)
    assert refs(ranked(repo, "The shelf is empty").symbols)[0] == "stock.py::check"


def test_a_file_that_decides_comes_before_one_that_declares(repo):
    code = "def count(shelf):\n    return shelf\n\ndef other(aa):\n    return aa {} aa {} aa\n"
    repo.write(f"--- a.py\n{code.format('and', 'or')}--- b.py\n{code.format('if', 'else')}")
    assert paths(ranked(repo, "The shelf is empty").files) == ["b.py", "a.py"]


def test_a_class_lends_its_name_to_its_methods(repo):
    repo.write("""
        --- stock.py
        class Crate:
            def fill(self):
                return self.wobbly

        class Shelf:
            def fill(self):
                return self.wobbly
    """)
    found = refs(ranked(repo, "Trouble\n\nthe shelf is wobbly").symbols)
    assert found.index("stock.py::Shelf.fill") < found.index("stock.py::Crate.fill")


def test_a_word_that_few_leaders_share_counts_for_more(repo):
    words = {"aa": "shelf", "bb": "shelf", "cc": "shelf", "dd": "wobbly"}
    functions = (f"def {name}():\n    return {word}\n" for name, word in words.items())
    repo.write(f"--- stock.py\n{''.join(functions)}")
    assert refs(ranked(repo, "The shelf is wobbly").symbols)[0] == "stock.py::dd"


def test_an_identifier_counts_for_less_since_its_parts_count_too(repo):
    repo.write("--- a.py\nprint(topshelf)\n--- b.py\nprint(wobbly)\n")
    task = "Trouble\n\n```\ntop_shelf is wobbly\n```"
    assert paths(ranked(repo, task).files) == ["b.py", "a.py"]


@pytest.mark.parametrize(("word", "first"), [("where", "a.py"), ("`where`", "b.py")])
def test_a_stop_word_names_a_definition_if_it_is_written_as_code(repo, word, first):
    code = "def {}():\n    pass\n\ndef count(shelf):\n    return shelf\n"
    repo.write(f"--- a.py\n{code.format('when')}--- b.py\n{code.format('where')}")
    assert paths(ranked(repo, f"The shelf is empty {word} it was full").files)[0] == first


def test_what_cython_wrote_is_left_out(repo):
    repo.write("--- fast.pyx\nshelf = 1\n--- fast.c\nint shelf;\n--- own.c\nint shelf;\n")
    assert sorted(paths(ranked(repo, "The shelf is empty").files)) == ["fast.pyx", "own.c"]


def test_tests_and_docs_are_ranked_apart_from_source(repo):
    repo.write(f"""{TWINS}
    --- tests/helpers.py
    def coins():
        return "pay coins"
    --- tests/test_a.py
    def test_it():
        assert "pay coins"
    --- tests/test_till.py
    def test_it():
        assert "pay coins"
    --- docs/releases/1.2.md
    # Cannot pay with coins
    --- docs/guide.md
    # Guide
    ## Coins
    Pay with coins.
    """)
    ranking = ranked(repo, "Cannot pay with coins")
    assert paths(ranking.files) == ["shop/till.py"]
    assert paths(ranking.tests)[0] == "tests/test_till.py"
    assert refs(ranking.docs) == ["docs/guide.md#coins"]


def test_a_boost_settles_a_tie_and_a_large_one_needs_no_match(repo):
    repo.write(TWINS)
    for path, boost in (("shop/pears/stock.py", 1), ("shop/till.py", 10)):
        ranking = ranked(repo, "The shelf is not filled", boosts={path: boost, "gone.py": 10})
        assert paths(ranking.files)[0] == path


@pytest.mark.parametrize("task", ["", "zebra", '"*" NEAR( \0 ::', "連接池", "```", "a/" * 9000])
def test_a_task_that_matches_nothing_ranks_nothing(repo, task):
    ranking = ranked(repo.write(TWINS), task)
    assert (ranking.files, ranking.symbols, ranking.tests, ranking.docs) == ((), (), (), ())


def test_a_long_task_is_read_from_both_ends_and_says_so(repo):
    filler = "zebra " * MOST_CHARACTERS
    ranking = ranked(repo.write(TWINS), f"Crash\n{filler}restock {filler}\ncoins")
    assert paths(ranking.files) == ["shop/till.py"]
    assert "first and last 10,000 characters" in ranking.warnings[0]


def test_line_ends_and_a_byte_order_mark_change_nothing(repo):
    task = "The shelf is not filled\n\n```\ndrain(shelf)\n```\nSee pears/stock.py:5\n"
    repo.write(TWINS)
    assert ranked(repo, "\ufeff" + task.replace("\n", "\r\n")) == ranked(repo, task)


def test_an_updated_index_ranks_as_a_rebuilt_one(repo):
    task = "restock fills the shelf with coins"
    before = ranked(repo.write(TWINS), task)
    repo.replace("shop/apples/stock.py", "shelf.fill()", "shelf.coins")
    (repo.root / "shop/till.py").rename(repo.root / "shop/coins.py")
    updated = ranked(repo, task)
    assert repo.run("index", "--rebuild").status == 0
    assert before != updated == ranked(repo, task)


@pytest.mark.parametrize("words", ["getUserName", "get_user_name", "user names", "連接"])
def test_search_reads_any_spelling_of_a_name(repo, words):
    repo.write(f"{TWINS}\n    --- who.py\n    def get_user_name():\n        return '連接池'\n")
    assert refs(search_hits(Workspace(repo.root).indexed_snapshot(), words)) == [
        "who.py::get_user_name"
    ]


def functions(*names):
    body = "".join(f"  if (shelf.rows > {n}) shelf.fill(crate, rows, columns);\n" for n in range(9))
    return "".join(f"function {name}(shelf, crate) {{\n{body}}}\n" for name in names).encode()


def test_a_bundle_follows_the_source_that_it_repeats(repo):
    repo.write_bytes("src/stock.js", functions("restock"))
    repo.write_bytes("src/till.js", functions("pay"))
    repo.write_bytes("all.js", functions("restock", "pay"))
    task = "restock leaves the shelf empty after we pay\n\nat all.js:3"
    ranking = ranked(repo, task)
    assert paths(ranking.files)[0].startswith("src/")
    assert "all.js" in paths(ranking.files)
    assert sorted(refs(ranking.symbols)) == ["src/stock.js::restock", "src/till.js::pay"]
    in_focus = ranked(repo, task, boosts={"all.js": 10})
    assert refs(in_focus.symbols)[0] == "all.js::restock"


def test_another_version_of_one_file_is_no_bundle(repo):
    repo.write_bytes("old/stock.js", functions("restock", "drain"))
    repo.write_bytes("older/stock.js", functions("restock", "drain"))
    repo.write_bytes("stock.js", functions("restock", "drain", "count"))
    assert paths(ranked(repo, "count and restock fail").files)[0] == "stock.js"


def test_a_source_file_brings_its_own_header(repo):
    body = "(int shelf) {\n  if (shelf) return wobble(shelf);\n  return 0;\n}\n"
    repo.write_bytes("shop/stock.c", f"int restock{body}".encode())
    repo.write_bytes("shop/till.c", f"int pay{body}".encode())
    for folder in ("farm", "shop"):
        repo.write_bytes(f"{folder}/stock.h", b"extern int shelf;\n")
    ranking = ranked(repo, "`restock` makes the shelf wobble")
    assert paths(ranking.files) == ["shop/stock.c", "shop/stock.h", "shop/till.c", "farm/stock.h"]
