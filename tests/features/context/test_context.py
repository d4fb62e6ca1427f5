import io
import os
import subprocess
import sys

import pytest

POOL = "src/shop/db/pool.py"
ACQUIRE = f"{POOL}::Pool.acquire"
PLACE = "src/shop/orders.py::place"
TASK = "Pool.acquire ignores the timeout"


def column(items, key):
    return [each[key] for each in items]


def test_a_packet_names_code_owners_notes_edges_and_tests(shop):
    shop.write("--- pytest.ini\n[pytest]\n").commit()
    note = shop.note(ACQUIRE, text="Never lends more than LIMIT.")
    packet = shop.json("context", TASK)
    first = packet["symbols"][0]
    assert (first["ref"], first["line"], first["end_line"]) == (ACQUIRE, 11, 15)
    assert "raise TimeoutError(timeout)" in first["excerpts"][0]["text"]
    assert column(packet["files"][0]["owners"], "name") == ["@data"]
    assert packet["domains"][0]["name"] == "shop.db"
    assert [(n["id"], n["freshness"]) for n in packet["notes"]] == [(note, "fresh")]
    assert {"source": PLACE, "kind": "calls", "target": ACQUIRE} in packet["edges"]
    assert packet["test_commands"] == ["python -m pytest tests/test_orders.py"]
    assert shop.run("context", TASK).out == packet["markdown"]


def test_the_leaders_small_helpers_and_only_fitting_pages_come_along(repo):
    steps = "    url = url.strip()\n" * 20
    users = "".join(f"def job{n}():\n    log()\n" for n in range(6))
    repo.write(
        "--- client.py\nfrom util import alike, log, tidy\n"
        "def redirect_headers(headers, url):\n    log()\n"
        "    if not alike(tidy(url)):\n        headers.pop('Authorization')\n"
        "--- util.py\ndef alike(a):\n    return a.ok\ndef log(): ...\n"
        f"def tidy(url):\n{steps}{users}"
        "--- docs/redirects.md\n# Redirects\nA redirect drops the Authorization header.\n"
        "--- docs/style.md\n# Style\nEach file starts with a header.\n"
    )
    packet = repo.json("context", "Redirects drop the Authorization header")
    helpers = {each["ref"]: each for each in packet["symbols"] if each["why"]}
    assert list(helpers) == ["util.py::alike"]
    assert helpers["util.py::alike"]["why"] == "called by redirect_headers"
    assert "def alike(a):\n    return a.ok" in packet["markdown"]
    assert column(packet["docs"], "path") == ["docs/redirects.md"]


def test_a_much_used_helper_comes_along_only_from_the_leaders_own_file(repo):
    users = "".join(f"def job{n}():\n    return near(), far()\n" for n in range(6))
    repo.write(
        "--- util.py\ndef far():\n    return 2\n"
        f"--- client.py\nfrom util import far\ndef near():\n    return 1\n{users}"
        "def redirect_headers(headers):\n    headers.pop(far(), near())\n"
    )
    packet = repo.json("context", "redirect headers")
    assert "def near():\n    return 1" in packet["markdown"]
    assert "return 2" not in packet["markdown"]


def test_a_stale_note_is_a_warning_and_a_work_note_an_open_question(shop):
    stale = shop.note(ACQUIRE)
    shop.note(POOL, kind="work", text="Should it wait?")
    shop.replace(POOL, ">= LIMIT", "> LIMIT")
    packet = shop.json("context", TASK)
    assert packet["warnings"] == [
        f"Note {stale} is stale: the body of Pool.acquire changed since its review."
    ]
    assert "## Warnings\n- **Stale invariant**" in packet["markdown"]
    assert "Should it wait?" in packet["markdown"].partition("## Open questions")[2]


def test_what_the_source_says_is_marked_as_not_reviewed(shop):
    shop.replace(
        POOL, "        if len(", "        # INVARIANT: lent never shrinks here.\n        if len("
    )
    shop.write("--- docs/adr/0001-pool.md\n# Pool\n\n`Pool.acquire` must never block.\n")
    packet = shop.json("context", TASK)
    assert [(n["id"], n["kind"], n["from_source"], n["freshness"]) for n in packet["notes"]] == [
        (f"{POOL}:13", "invariant", True, "unreviewed"),
        ("docs/adr/0001-pool.md:3", "decision", True, "unreviewed"),
    ]
    assert f"(from the source at `{POOL}:13`, not reviewed)" in packet["markdown"]


@pytest.mark.parametrize(("kind", "flags"), [("link", ["--relation", "adapts"]), ("concept", [])])
def test_links_and_concepts_are_followed(shop, kind, flags):
    shop.write("--- src/shop/zoo.py\ndef feed(zebra):\n    return zebra.hay\n").commit()
    feed = "src/shop/zoo.py::feed"
    assert feed not in column(shop.json("context", TASK)["symbols"], "ref")
    note = shop.note(ACQUIRE, feed, kind=kind, flags=flags)
    symbols = {each["ref"]: each["why"] for each in shop.json("context", TASK)["symbols"]}
    assert symbols[feed] == f"tied by note:{note}"


def test_a_focus_leads_and_needs_no_task(shop):
    assert shop.json("context", TASK, "--focus", PLACE)["symbols"][0]["ref"] == PLACE
    assert column(shop.json("context", "--focus", ACQUIRE)["symbols"], "ref") == [ACQUIRE, PLACE]
    assert shop.json("context", "--focus", "src/shop/db/")["files"][0]["path"] == POOL


def test_a_changed_file_settles_a_tie(repo):
    code = "def retry(job):\n    return job.again()\n"
    repo.write(f"--- a.py\n{code}--- b.py\n{code}").commit()
    assert repo.json("context", "retry")["files"][0]["path"] == "a.py"
    repo.note("b.py", kind="work", text="Unfinished.")
    assert repo.json("context", "retry")["files"][0]["path"] == "b.py"
    repo.git("clean", "-fdq")
    repo.replace("b.py", "again", "twice")
    assert repo.json("context", "retry")["files"][0]["path"] == "b.py"


def test_a_review_starts_from_the_diff_and_its_dependents(shop):
    assert "Nothing has changed" in shop.json("context", "--for", "review")["warnings"][0]
    shop.git("switch", "--quiet", "--create", "topic")
    shop.replace(POOL, ">= LIMIT", "> LIMIT")
    shop.commit()
    packet = shop.json("context", "--for", "review")
    assert column(packet["symbols"], "ref") == [ACQUIRE, PLACE]
    assert "+        if len(self.lent) > LIMIT:" in packet["symbols"][0]["diff"]
    assert column(packet["tests"], "path") == ["tests/test_orders.py"]


def test_a_sealed_file_is_never_quoted_even_in_a_diff(shop):
    shop.write("--- .env\nKEY=hunter2\n").commit()
    shop.replace(".env", "hunter2", "hunter3")
    for arguments in (["--for", "review"], ["--focus", ".env"]):
        out = shop.run("context", *arguments).out
        assert ".env is not read: sealed" in out
        assert "hunter" not in out


def test_for_tests_the_tests_lead_with_their_code(shop):
    out = shop.run("context", "place an order", "--for", "test").out
    assert out.index("assert place(None)") < out.index("## Code")


def test_a_summary_stands_in_until_a_note_beneath_it_is_stale(repo):
    for n in range(10):
        repo.write(f"--- app/m{n}.py\ndef retry(job):\n    return job.retry({n})\n")
    for name in "ab":
        repo.write(f'--- lib/{name}.py\ndef retry(job):\n    return job.retry("{name}")\n')
    repo.write("--- lib/README.md\nOld helpers.\n").commit()
    arguments = ("context", "retry")
    assert "lib/" in column(repo.json(*arguments)["summaries"], "ref")
    before = repo.json("explain", "lib/")["summary"]
    note = repo.note("lib/a.py::retry")
    repo.replace("lib/a.py", '"a"', '"c"')
    repo.commit()
    after = repo.json("explain", "lib/")["summary"]
    assert (before["purpose"], before["children"], after["freshness"]) == (
        "Old helpers.",
        3,
        "stale",
    )
    assert before["source_hash"] != after["source_hash"]
    packet = repo.json(*arguments)
    assert "lib/" not in column(packet["summaries"], "ref")
    assert "lib/a.py" in column(packet["files"], "path")
    assert column(packet["notes"], "id") == [note]


def test_a_task_that_matches_nothing_says_so_whatever_has_changed(shop):
    shop.replace(POOL, ">= LIMIT", "> LIMIT")
    assert "Nothing matches the task" in shop.run("context", '"zebra* NEAR 斑马').out


def test_a_huge_task_from_stdin_is_cut_at_a_stated_limit(shop, monkeypatch):
    task = f"{TASK}\n{'lorem ipsum ' * 90_000}".encode() + b"\xff"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(task)))
    packet = shop.json("context", "-")
    assert packet["symbols"][0]["ref"] == ACQUIRE
    assert "10,000 characters" in packet["warnings"][0]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([" "], "empty"),
        ([TASK, "--budget", "10"], "at least 200"),
        (["--focus", "acquir"], "acquire"),
    ],
)
def test_a_mistake_is_named(shop, arguments, complaint):
    run = shop.run("context", *arguments)
    assert (run.status, complaint in run.err) == (2, True)


def test_another_process_with_another_cache_gives_the_same_bytes(shop, tmp_path):
    shop.note(ACQUIRE)
    command = [sys.executable, "-m", "truemap", "-C", shop.root, "context", TASK, "--json"]
    environment = {
        **os.environ,
        "PYTHONHASHSEED": "7",
        "TRUEMAP_CACHE_DIR": str(tmp_path / "other"),
    }
    other = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert other.stdout == shop.run("context", TASK, "--json").out


def test_explain_gives_the_impact_of_a_ref(shop):
    impact = shop.json("explain", f"{POOL}::connect")["impact"]
    assert [(each["ref"], each["distance"]) for each in impact["dependents"]] == [
        (ACQUIRE, 1),
        (PLACE, 2),
    ]
    assert impact["tests"][0] == {
        "path": "tests/test_orders.py",
        "tests": ["test_place"],
        "distance": 3,
        "inline": False,
        "fallback": "",
    }


def test_a_folder_offers_its_source_and_a_change_to_it_reaches_its_own_tests(repo):
    repo.write(
        """
        --- kit/LICENSE
        --- kit/Cargo.toml
        [package]
        name = "kit"
        --- kit/package.json
        {"name": "kit", "description": "Small parts."}
        --- kit/src/a.js
        --- kit/tests/a.test.js
        """
    )
    kit = repo.json("explain", "kit/")
    assert (kit["purpose"], kit["summary"]["public_names"]) == ("Small parts.", ["src/"])
    assert [each["path"] for each in kit["impact"]["tests"]] == ["kit/tests/a.test.js"]


def test_explain_gives_the_impact_of_the_diff(shop):
    assert "Nothing has changed" in shop.run("explain", "--diff").out
    first = shop.git("rev-parse", "HEAD")
    shop.replace(POOL, ">= LIMIT", "> LIMIT")
    shop.replace(
        POOL, "    def release(self, connection):\n        self.lent.remove(connection)\n", ""
    )
    impact = shop.json("explain", "--diff")
    assert (impact["changed"], impact["removed"]) == ([ACQUIRE], [f"{POOL}::Pool.release"])
    assert column(impact["dependents"], "ref") == [PLACE]
    assert column(impact["tests"], "path") == ["tests/test_orders.py"]
    shop.commit()
    assert shop.json("explain", "--since", first) == impact
    assert shop.run("explain", "--since", "nowhere").status == 2


def test_a_definition_in_focus_is_quoted_whole_if_it_fits(repo):
    steps = "".join(f"        total += {number}\n" for number in range(90))
    code = f"class Ledger:\n    def add(self, total):\n{steps}\n    def undo(self, total):\n{steps}"
    repo.write_bytes("ledger.py", code.encode())
    for focus in ("Ledger", "Ledger.add"):
        markdown = repo.json("context", "--focus", focus)["markdown"]
        assert markdown.count(steps) == (2 if focus == "Ledger" else 1)
        assert markdown.count("total += 0\n") == markdown.count(steps)
    tight = repo.json("context", "--focus", "Ledger.add", "--budget", "400")
    assert tight["tokens"] <= 400
    assert tight["symbols"][0]["excerpts"]
    assert tight["symbols"][0]["read_in_full"]
