"""Comments that ask for two pieces of code to be kept in sync."""

from pathlib import Path

import pytest

from edits import apply_edit, before, cases_in
from truemap.features.check.related_edits import Code, Edit
from truemap.features.check.report import check
from truemap.workspace.workspace import Workspace

CASES = cases_in(Path(__file__).with_name("sync_edits.txt"))
FILLER = "".join(
    f"step_{name} = run('{name}')\n" for name in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJ"
)


@pytest.mark.parametrize(
    ("path", "code", "words", "fixture"), CASES, ids=[f"{c[0]}: {c[2]}" for c in CASES]
)
def test_an_edit(repo, path, code, words, fixture):
    repo.write(before(fixture)).commit()
    apply_edit(repo, fixture)
    found = [(e["code"], e["path"], words in e["message"]) for e in repo.json("check")["findings"]]
    assert found == ([] if code == "nothing" else [(code, path, True)])


@pytest.mark.parametrize(
    ("old", "new", "findings"),
    [("'gif'", "'gif', 'webp'", ["out-of-sync"]), ("run('e')", "run('ee')", [])],
)
def test_in_a_long_file_only_a_related_edit_counts(repo, old, new, findings):
    repo.write("--- a.js\n// Keep in sync with server.py\nconst accepted = ['png', 'gif'];\n")
    repo.write(f"--- server.py\n{FILLER}allow('png', 'gif')\n").commit()
    repo.replace("server.py", old, new)
    assert repo.findings() == findings


def test_a_server_finds_a_comment_that_a_save_brings_back(repo):
    repo.write("--- a.py\n# Keep in sync with b.py.\nMOST = 50\n--- b.py\nMOST = 50\n").commit()
    repo.replace("a.py", "Keep in sync with b.py.\nMOST = 50", "A limit.\nMOST = 60")
    workspace = Workspace(repo.root)
    assert not workspace.query(check).findings
    repo.replace("a.py", "A limit.", "Keep in sync with b.py.")
    workspace.refresh_edited(["a.py"])
    assert [each.code for each in workspace.query(check).findings] == ["out-of-sync"]


COLLECTOR = """
def collect(source):
    handle = source.connect(timeout=30)
    stats = handle.read_all(buffered=True)
    handle.release()
    log_duration(stats.elapsed, clock)
    emit("cpu_seconds", stats.cpu)
    emit("open_files", stats.files)
"""
DESCRIBER = """
def describe():
    return ["cpu_seconds", "open_files"]
"""


@pytest.mark.parametrize("is_commented", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "findings"),
    [
        ("timeout=30", "timeout=60", []),
        ("stats.cpu)", "stats.times.cpu)", []),
        ("handle.release()", "handle.release()\n    handle.forget()", []),
        ('emit("open_files"', 'emit("descriptors"', ["out-of-sync"]),
        ("stats.files)", 'stats.files)\n    emit("threads", stats.threads)', ["out-of-sync"]),
    ],
)
def test_in_a_function_only_a_related_edit_counts(repo, is_commented, old, new, findings):
    comments = (
        ["# Keep in sync with describe()", ""]
        if is_commented
        else ["", "# Keep in sync with collect()"]
    )
    repo.write(f"--- a.py\n{comments[0]}{COLLECTOR}\n{comments[1]}{DESCRIBER}").commit()
    repo.replace("a.py", old, new)
    assert repo.findings() == findings


def test_a_branch_answers_for_its_commits_until_it_is_merged(repo):
    fixture = CASES[0][3]
    repo.write(before(fixture)).commit()
    repo.git("switch", "--quiet", "--create", "work")
    apply_edit(repo, fixture)
    repo.commit()
    assert repo.findings() == repo.findings("--since", "main") == ["out-of-sync"]
    assert (repo.run("check").status, repo.run("check", "--strict").status) == (0, 1)
    repo.git("branch", "--force", "main")
    assert repo.findings() == []


def test_a_message_does_not_quote_a_secret(repo):
    old, new = ("ghp_" + each * 4 for each in ("aB3dE5gH7", "zY9xW8vU6"))
    repo.write(f'--- a.py\n# Keep in sync with b.py\nTOKEN = "{old}"\n--- b.py\nTOKEN = "{old}"\n')
    repo.commit()
    repo.replace("a.py", old, new)
    [finding] = repo.json("check")["findings"]
    assert finding["message"].endswith("did not; keep them in sync")


COPY = "".join(f"total = step_{name}(total)\n" for name in "abcdefgh")


@pytest.mark.parametrize(
    ("old", "new", "is_found"),
    [
        ("step_c(total)", "step_c(-total)", True),
        ("step_c(total)\n", "step_c(total)\naudit()\n", True),
        ("only_here()", "only_here(now)", False),
    ],
)
def test_an_edit_to_the_copied_lines_of_a_copy_counts(old, new, is_found):
    then = f"{COPY}only_here()"
    edit = Edit(Code(then.split("\n")), Code(then.replace(old, new).split("\n")))
    assert bool(edit.difference_from(Code(COPY.split("\n")))) == is_found


def test_long_code_that_is_mostly_gone_leaves_no_value_behind():
    then, other = Code(["limit ( 500 )", *["step ( )"] * 60]), Code(["size = 500"])
    assert Edit(then, Code(then.rows[1:])).difference_from(other).text == "500"
    assert Edit(then, Code(["delegate ( )"])).difference_from(other) is None
