"""`check --format markdown`, rendered by GitHub's own parser."""

import re
from xml.etree import ElementTree

import pytest
from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options

from truemap.cli.check_markdown import MOST_BYTES, as_markdown
from truemap.features.explain import FollowUp, OwnerToAsk
from truemap_graph.documents.findings import CheckReport, Finding, GuardOutcome, NoteOutcome
from truemap_graph.documents.impact import Impact
from truemap_graph.documents.vouched import VouchedNote

MARKUP = "EVIL <img src=x> [a](http://a.example) www.a.example @team #1 :tada: **b** | $x$ \x1b[2J"
OWN_TAGS = {"page", "h2", "h3", "p", "ul", "li", "strong", "code", "pre"}


def rendered(markdown):
    html = github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)
    return ElementTree.fromstring(f"<page>{html}</page>")


def sections(markdown):
    return dict(re.findall(r"^### (.*?)\n(.*?)(?=^### |\Z)", markdown, re.DOTALL | re.MULTILINE))


def report_of(text, number=1):
    """A report that has the text wherever a repository can put one."""
    place = {"path": text, "line": 1, "note": "n1"}
    review = VouchedNote(
        action="confirm", text=text, reason=text, reviewer=text, details=[text], diff=text, **place
    )
    guard = GuardOutcome(ref=text, outcome="failed", message=text)
    report = CheckReport(
        findings=[Finding(code="stale-note", severity="error", message=text, **place)] * number,
        reviews=[review] * number,
        guards=[NoteOutcome(id="n1", outcome="failed", text=text, guards=[guard])] * number,
        warnings=[text],
    )
    impact = Impact(test_commands=[text])
    return as_markdown(report, FollowUp([OwnerToAsk(text, False, [text])], impact, []))


@pytest.mark.parametrize(
    "escape", ["", "`", "``` ", "\n```\n", "\r```\r", "\n\n# ", "`" * 90, f"\n{'`' * 300}\n", "\\"]
)
def test_users_text_stays_inside_code(escape):
    page = rendered(report_of(f"{escape}{MARKUP}{escape}"))
    assert {each.tag for each in page.iter()} <= OWN_TAGS
    assert "".join(page.itertext()).count("EVIL") >= 4 and len(page.findall("h3")) == 6
    for code in page.iter("code"):
        code.text = ""
    assert not re.search("EVIL|@|#|example", "".join(page.itertext()))


def test_a_huge_report_fits_and_says_what_it_left_out():
    markdown = report_of("語 " * 300 + "\n+line" * 100, number=500)
    assert MOST_BYTES / 2 < len(markdown.encode()) <= MOST_BYTES < 65_536
    for title in ("Stale", "Confirmed here", "Guards run"):
        section = sections(markdown)[title]
        left_out = int(re.search(r"Left out: (\d+) more", section)[1])
        assert 0 < len(re.findall("^- ", section, re.MULTILINE)) == 500 - left_out
    assert "Left out for size" in markdown and "--json" in markdown


def test_the_report_of_a_change(shop, tmp_path):
    pool, guard = "src/shop/db/pool.py", "tests/test_orders.py::test_place"
    shop.note(f"{pool}::Pool.release", text="Goes stale.")
    shop.note("src/shop/orders.py::place", text="Breaks.", flags=("--guard", guard))
    confirmed = shop.note(f"{pool}::connect", text="Starts open.")
    shop.commit()
    clean = shop.run("check", "--since", "HEAD", "--format", "markdown")
    assert (clean.status, sections(clean.out)) == (0, {})
    shop.replace(pool, "remove(", "discard(")
    shop.replace(pool, "True", "False")
    shop.json("note", "confirm", confirmed, "--accept")
    results = tmp_path / "junit.xml"
    results.write_text(
        '<testsuite><testcase classname="tests.test_orders" name="test_place">'
        '<failure message="no order"/></testcase></testsuite>'
    )
    run = shop.run("check", "--since", "HEAD", "--test-results", str(results), "--format=markdown")
    found = sections(run.out)
    expected = {
        "Broken": "Breaks.",
        "Stale": "Goes stale.",
        "Confirmed here": '+    return {"address": address, "open": False}',
        "Guards run": "no order",
        "Owners to ask": "`@data`",
        "Tests to run": "tests/test_orders.py",
    }
    assert run.status == 1 and list(found) == list(expected)
    assert all(text in found[title] for title, text in expected.items()), run.out
