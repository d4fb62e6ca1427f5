"""What was stored in the time of version 2 receipts must mean the same in every later release.

Truemap wrote the samples. Never rewrite them: if a test fails, the change needs a new scheme or a
migration. `second_receipts` has one note on all twelve languages, `second_project` has every other
kind of thing that is stored, and `upgraded_receipts` is what `review upgrade` made of
`first_receipts`.
"""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args

import pytest

from edits import after, before
from truemap.workspace import locations
from truemap_analyzers.registry import all_languages
from truemap_graph.documents import notes
from truemap_graph.documents.suggestions import SettledSuggestion

GOLDEN = Path(__file__).parents[2] / "golden"
PROJECT = GOLDEN / "second_project"


@pytest.fixture
def project(repo):
    for folder in ("notes", "patches", "receipts", "settled", "public"):
        shutil.copytree(PROJECT / folder, repo.root / ".truemap" / folder)
    shutil.copy(PROJECT / "config.toml", repo.root / ".truemap")
    return repo.write((PROJECT / "code.txt").read_text("utf-8"))


def assert_a_review_records_the_same(repo):
    """A verdict compares no other hash where the text is equal, so this compares them all."""
    ids = [note["id"] for note in repo.json("note", "list")["notes"]]
    stored = {each["id"]: each for each in repo.json("review", "log")["receipts"]}
    again = repo.json("note", "confirm", *ids, "--accept")["receipts"]
    assert len(again) == len(ids)
    for new in again:
        [old] = (stored[id] for id in new["supersedes"])
        assert new["note_hash"] == old["note_hash"]
        records = (each["anchors"] + each["guards"] for each in (old, new))
        for then, now in zip(*records, strict=True):
            # Which dependencies a review records may change. What it records of each may not.
            recorded = {each["ref"]: each for each in then.pop("dependencies")}
            for each in now.pop("dependencies"):
                for key in ("watch", "syntax", "context", "logic"):
                    assert each[key] == recorded.get(each["ref"], each)[key], each
            assert now == then


def findings_by_note(repo):
    """Each finding's code, by its note's text."""
    texts = {note["id"]: note["text"] for note in repo.json("note", "list")["notes"]}
    findings = json.loads(repo.run("check", "--json").out)["findings"]
    return {texts[each["note"]]: each["code"] for each in findings}


def test_the_rules_of_meaning_give_what_the_receipt_holds(repo):
    shutil.copytree(GOLDEN / "second_receipts", repo.root / ".truemap")
    code = repo.read(".truemap/code.txt")
    assert repo.write(after(code)).findings() == []
    assert repo.write(before(code)).findings() == []
    assert_a_review_records_the_same(repo)


def test_every_note_is_fresh_and_a_review_records_the_same(project):
    assert project.run("check", "--strict") == (0, "Checked 13 notes: 0 errors, 0 warnings.\n", "")
    assert_a_review_records_the_same(project)


def test_patches_and_a_workers_proposals_keep_their_guards(project):
    project.json("note", "import", str(PROJECT / "worker.json"))
    patches = [each["id"] for each in project.json("note", "list")["patches"]]
    accepted = project.json("review", "accept", *patches)["notes"]
    assert {each["text"]: (each["freshness"], len(each["guards"])) for each in accepted} == {
        "The floor is zero.": ("fresh", 1),
        "A total is at least zero.": ("fresh", 1),
        "A refund undoes a sale.": ("fresh", 1),
    }


def test_changed_code_gives_the_verdicts_that_it_gave(project):
    project.replace("shop/prices.py", "-sum(items)", "-min(items)")
    project.replace("shop/rates.py", "FLOOR = 0", "FLOOR = 1")
    project.replace("shop/rates.py", "int(os", "float(os")
    project.replace("shop/api.py", ", dependencies=[Depends(signed_in)]", "")
    project.replace("shop/items.py", '"EUR"', '"USD"')
    project.replace("shop/__init__.py", "", "import tests\n")
    project.replace("web/cart.test.js", "lines = []", "lines = [1]")
    project.replace("native/sum.c", "a + b", "a - b")
    project.replace("ui/Price.vue", "gross(2)", "gross(3)")
    project.replace("logo.png", "picture", "drawing")
    assert findings_by_note(project) == {
        "A refund is negative.": "guard-pending",
        "A total is never negative.": "guard-pending",
        "The rate is a whole number.": "stale-note",
        "Orders need a sign-in.": "stale-note",
        "A book is priced in euros.": "stale-note",
        "Labels and blurbs name the currency.": "dependency-changed",
        "The shop imports no test.": "broken-rule",
        "An empty cart counts nothing.": "stale-note",
        "It only adds.": "stale-note",
        "Arithmetic in C.": "stale-note",
        "Counting starts at one.": "stale-note",
        "The logo is a picture.": "stale-note",
    }


def test_settled_suggestions_stay_away(project):
    # A note keeps its own suggestion away too.
    shutil.rmtree(project.root / ".truemap/notes")
    assert project.json("suggest", "shop/prices.py")["suggestions"] == []
    shutil.rmtree(project.root / ".truemap/settled")
    suggested = project.json("suggest", "shop/prices.py")["suggestions"]
    assert {each["id"]: each["words"] for each in suggested} == {
        path.name.partition(".")[0]: tomllib.loads(path.read_text("utf-8"))["words"]
        for path in PROJECT.glob("settled/*.toml")
    }


def test_memories_keep_their_verdicts_in_a_copy_of_their_checkout(project):
    shutil.copy(PROJECT / "truemap-id", project.root / ".git")
    folder = locations.data_folder() / project.read(".git/truemap-id").strip()
    folder.mkdir(parents=True)
    shutil.copy(PROJECT / "checkout.json", folder)
    with closing(sqlite3.connect(folder / "private.sqlite")) as connection:
        connection.executescript((PROJECT / "private.sql").read_text("utf-8"))

    def verdicts():
        memories = project.json("memory", "list")["memories"]
        return {each["anchors"][0]["ref"]: each["freshness"] for each in memories}

    total, route = "shop/prices.py::total", "route:GET /orders/{id}"
    assert verdicts() == {total: "fresh", route: "unreviewed"}
    assert project.read(".git/truemap-id").strip() != folder.name
    assert project.json("memory", "accept", "q")["memories"][0]["freshness"] == "fresh"
    project.replace("shop/prices.py", "shop.rates", "math")
    project.replace("shop/api.py", '"id"', '"key"')
    assert verdicts() == {total: "stale", route: "stale", "shop/items.py::Book.blurb": "fresh"}


def test_a_bundle_and_a_launch_document_are_read_and_written_as_they_were(project):
    sample = json.loads((PROJECT / "bundle.json").read_bytes())
    project.json("share", "export", "bundle.json")
    timed = {key: sample[key] for key in ("exported_at", "checksum")}
    assert {**json.loads(project.read("bundle.json")), **timed} == sample
    [imported] = project.json("share", "import", str(PROJECT / "bundle.json"))["foreign"]
    assert imported["text"] == "A total is never negative."
    rendered = project.run("prompt", "--render", str(PROJECT / "launch.json")).out
    assert rendered == (PROJECT / "launch.txt").read_text("utf-8")


def test_upgraded_receipts_watch_imports_in_a_clone_with_no_history(repo):
    shutil.copytree(GOLDEN / "first_receipts", repo.root / ".truemap")
    for receipt in GOLDEN.glob("upgraded_receipts/*.toml"):
        shutil.copy(receipt, repo.root / ".truemap/receipts")
    repo.write(repo.read(".truemap/code.txt"))
    assert repo.run("check", "--strict") == (0, "Checked 3 notes: 0 errors, 0 warnings.\n", "")
    repo.replace("app/tokens.py", "secrets", "random")
    repo.replace("app/Admin.cs", "[Authorize]\n", "")
    assert findings_by_note(repo) == {
        "Tokens cannot be guessed.": "stale-note",
        "Only a signed-in user may wipe.": "stale-note",
    }


def test_every_stored_field_and_scheme_of_meaning_has_a_sample():
    """Add a sample with each new one, so that a later release cannot drop it unnoticed."""

    def read(*patterns):
        paths = (path for pattern in patterns for path in GOLDEN.glob(pattern))
        return [tomllib.loads(path.read_text("utf-8")) for path in paths]

    receipts = read("*/receipts/*.toml", "upgraded_receipts/*.toml")
    anchors = [each for r in receipts for each in r.get("anchors", []) + r.get("guards", [])]
    dependencies = [each for anchor in anchors for each in anchor.get("dependencies", [])]
    for model, samples in (
        (notes.Receipt, receipts),
        (notes.AnchorRecord, anchors),
        (notes.DependencyRecord, dependencies),
        (notes.Patch, read("*/patches/*.toml")),
        (SettledSuggestion, read("*/settled/*.toml")),
    ):
        assert model.model_fields.keys() - {"id"} <= set().union(*samples), model
    watches = {each.get("watch", "code") for each in dependencies}
    assert watches == set(get_args(notes.DependencyWatch))
    rules = (resolve_name(each.meaning_rules) for each in all_languages() if each.meaning_rules)
    meanings = {each.scheme for each in rules}
    assert meanings <= {each.get("meaning") for each in anchors}
