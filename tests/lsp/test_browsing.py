"""Links in hovers and packets, the list of notes, and the counts of what awaits attention."""

import re

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp.strict_editor import ACQUIRE, without_ids

pytestmark = pytest.mark.asyncio(loop_scope="session")

PATH, ORDERS = "shop/pool.py", "shop/orders.py"
LOOKS_LIKE_LINKS = "See `shop/orders.py`, https://a.example, www.a.example, a@a.example or `b://c`."


async def test_a_hover_links_each_name_to_its_line_and_no_text_of_a_note(editor, shop):
    shop.note(f"{PATH}::Pool", text=LOOKS_LIKE_LINKS)
    await editor.begin(PATH)
    await editor.indexed()
    hover = without_ids(await editor.hover(PATH, "acq$0uire"))
    assert re.findall(r"\[(.+?)\]\((.+?)\)", hover.replace(f"{shop.root.as_uri()}/", "")) == [
        ("`shop`", "shop/__init__.py#L1"),
        (".github/CODEOWNERS:1", ".github/CODEOWNERS#L1"),
        ("**Invariant**", ".truemap/notes/ID.md#L1"),
        ("`shop/pool.py::Pool`", "shop/pool.py#L4"),
        ("`tests/test_pool.py`", "tests/test_pool.py#L4"),
    ]
    assert r"https\://a.example, www\.a.example, a\@a.example or `b://c`." in hover


async def test_each_note_that_awaits_attention_counts_once(shop):
    shop.write("""
        --- shop/mail.py
        def sign(letter):
            return letter + "Yours"
        def send(letter):
            return sign(letter).strip().splitlines()
        """)
    shop.note("shop/mail.py::send")
    shop.note(ACQUIRE)
    shop.note(f"{ORDERS}::place", flags=("--watch", "signature"))
    shop.note("shop/mail.py", ORDERS, kind="rule", flags=("--rule", "forbid"))
    shop.commit()
    shop.replace(PATH, "acquire", "borrow")
    shop.replace(
        "shop/mail.py", 'def sign(letter):\n    return letter + "Yours"', "import shop.orders"
    )
    shop.json("index")
    status = shop.json("status")
    assert status["attention"] == {"broken-rule": 1, "dependency-changed": 1, "moved": 1}
    assert status["next"] == "truemap check"


async def test_no_face_calls_a_broken_rule_or_a_moved_note_fresh(editor, shop):
    shop.write("--- shop/mail.py\nimport shop.orders\ndef send(): ...\n")
    shop.write("--- shop/fax.py\ndef dial(): ...\n")
    for path in ("shop/mail.py", "shop/fax.py"):
        shop.note(path, ORDERS, kind="rule", flags=("--rule", "forbid"))
    shop.note(ACQUIRE)
    shop.replace(PATH, "acquire", "borrow")
    editor.expects(PATH, "moved-anchor")
    editor.expects("shop/mail.py", "broken-rule")
    await editor.begin(PATH, ORDERS, "shop/mail.py")
    assert "(**moved**)" in await editor.hover(PATH, "$0borrow")
    assert "(**broken-rule**, on" in await editor.hover("shop/mail.py", "$0send")
    # A hover reads only its own file's imports.
    assert (await editor.hover(ORDERS, "$0place")).count("(not broken here, on") == 2
    assert await lenses(editor, PATH) == ["1 invariant, 1 moved"]
    assert await lenses(editor, "shop/mail.py") == ["1 rule, 1 broken-rule"]
    for command in (("note", "list"), ("note", "show", ORDERS), ("explain", ORDERS)):
        shown = shop.run(*command).out
        assert shown.count("broken-rule") == 1 and "fresh" in shown, shown


async def lenses(editor, path):
    params = types.CodeLensParams(editor.document(path))
    return [
        each.command.title for each in await editor.client.text_document_code_lens_async(params)
    ]


async def test_a_note_with_two_findings_is_one_problem(editor, shop):
    shop.note(f"{ORDERS}::place")
    shop.replace(ORDERS, "place", "order")
    shop.replace(PATH, "return 10", "return 11")
    await editor.begin(ORDERS)
    await editor.shows("""
        --- shop/orders.py
        def order():
            ^^^^^ dependency-changed
        """)
    [problem] = editor.diagnostics()[ORDERS]
    assert any("is now shop/orders.py::order" in e.message for e in problem.related_information)


async def test_a_packet_links_each_name_to_its_line_and_no_text_of_a_note(editor, shop):
    shop.write_bytes("shop/é [1].py", b"from shop.pool import Pool\ndef go(): Pool().acquire(1)\n")
    shop.note(ACQUIRE, text=LOOKS_LIKE_LINKS, flags=("--guard", "tests/test_pool.py::test_acquire"))
    shop.note(ACQUIRE, text=f"Two lines.\n- `{ORDERS}`")
    await editor.begin()
    linked = await editor.request("linkedContext", task="acquire `shop/pool.py`", focus=[ACQUIRE])
    lines = linked["packet"]["markdown"].encode().split(b"\n")
    links = set()
    for link in linked["links"]:
        line = lines[link["markdown_line"] - 1]
        name = line[link["start"] : link["end"]].decode()
        links.add(without_ids(f"{name} {link['path']}:{link['line']}"))
        assert name != f"`{ORDERS}`" or line.startswith(b"### ")
    assert links >= {
        "`shop/pool.py` shop/pool.py:1",
        "`shop/pool.py::Pool.acquire` shop/pool.py:5",
        "`Pool.acquire` shop/pool.py:5",
        "`shop/é [1].py::go` shop/é [1].py:2",
        "`test_acquire` tests/test_pool.py:4",
        "`tests/test_pool.py::test_acquire` tests/test_pool.py:4",
        "`note:ID` .truemap/notes/ID.md:1",
    }, linked["packet"]["markdown"]


async def test_notes_are_listed_by_file_and_found_by_words_and_state(editor, shop):
    editor.configure(diagnostics="openFiles")
    shop.note(f"{PATH}::limit", f"{ORDERS}::place", text="Ten at most.")
    shop.note(ACQUIRE, text="Lends once.")
    shop.note(ORDERS, PATH, kind="rule", text="No pool.", flags=("--rule", "forbid"))
    shop.replace(PATH, "return taken", "return None")
    await editor.begin()

    async def listed(**params):
        notes = (await editor.request("notes", **params))["notes"]
        return [f"{each['path']}:{each['line']} {each['state']} {each['text']}" for each in notes]

    stale = "shop/pool.py:5 stale Lends once."
    assert await listed() == [
        "shop/orders.py:1 broken-rule No pool.",
        "shop/orders.py:4 dependency-changed Ten at most.",
        stale,
        "shop/pool.py:11 dependency-changed Ten at most.",
    ]
    for params in ({"query": "ACQUIRE once"}, {"query": "stale pool"}, {"states": ["stale"]}):
        assert await listed(**params) == [stale]


async def test_a_diff_from_an_earlier_server_still_holds_its_review(editor, shop):
    editor.configure(diagnostics="openFiles")
    id = shop.note(ACQUIRE)
    shop.commit()
    shop.replace(PATH, "return taken", "return None")
    await editor.begin()
    shown = (await editor.request("review", notes=[id], shown={}))["shown"]
    # The server forgets all that it showed of a folder that is closed.
    editor.change_folders(removed=[shop.root])
    shop.replace(PATH, "return None", "return 22")
    await editor.begin()
    await editor.request("review", diffs=False, shown=shown)
    with pytest.raises(JsonRpcException, match="changed since it was shown"):
        await editor.command("propose", action="confirm", notes=[id], accept=True)
