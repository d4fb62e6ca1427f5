import threading

from repositories import ScratchRepository
from truemap.features.explain.explanation import describe
from truemap.features.explain.owners import owners_by_path, owners_of
from truemap.workspace.workspace import Workspace
from truemap_analyzers.git import authors, log
from truemap_graph.refs import Ref

ADA, BO = "Ada Ångström <ada@example.com>", "Bo Talbot <bo@example.com>"
BODY = "".join(f"line_{number} = {number}\n" for number in range(20))


def edit(repo, author, *paths, year=2024):
    for path in paths:
        text = repo.read(path) if (repo.root / path).exists() else f"# {path}\n{BODY}"
        repo.write_bytes(path, f"{text}more = 1\n".encode())
    repo.git("add", "--all")
    date = f"--date={year}-01-01T00:00:00Z"
    repo.git("commit", "--quiet", "--allow-empty", "-m", "Edit", f"--author={author}", date)
    return repo.git("rev-parse", "HEAD")


def names(root, path):
    workspace = Workspace(root)
    return [each.name.split()[0] for each in workspace.query(owners_of, Ref(path))]


def test_the_first_source_that_names_anyone_answers(repo):
    repo.write("--- CODEOWNERS\n/db/ @data\n/db/free.py\n")
    edit(repo, ADA, "db/pool.py", "db/free.py", "db/deep/noted.py", "web/é [1].py")
    note = repo.note("db/deep/", kind="owner", text="@deep")
    repo.write("--- web/new.py\n")
    inferred = [("Ada Ångström", "inferred from git history", True)]
    expected = {
        "db/deep/noted.py": [("@deep", f"note:{note}", False)],
        "db/pool.py": [("@data", "CODEOWNERS:1", False)],
        "db/free.py": inferred,
        "web/é [1].py": inferred,
        "web/": inferred,
        "": inferred,
        "web/new.py": [],
    }
    workspace = Workspace(repo.root)
    found = workspace.query(owners_by_path, expected)
    assert {k: [(o.name, o.source, o.inferred) for o in v] for k, v in found.items()} == expected
    assert "Owners: Ada Ångström (inferred from git history)" in repo.run("explain", "web/").out
    assert "Owners" not in repo.run("explain", "web/new.py").out
    packet = repo.run("context", "free", "--focus", "db/free.py").out
    assert "Mainly by Ada Ångström (inferred)." in packet


def test_an_owner_note_on_a_class_covers_only_its_members(repo):
    repo.write("--- a.py\nclass A:\n    def f(self): ...\ndef g(): ...\n")
    edit(repo, ADA)
    repo.note("a.py::A", kind="owner", text="@team")
    assert repo.json("explain", "a.py::A.f")["owners"][0]["name"] == "@team"
    assert repo.json("explain", "a.py::g")["owners"][0]["name"] == "Ada Ångström"


def test_recent_work_outweighs_old_work(repo):
    edit(repo, ADA, "a.py", "old.py", year=2015)
    edit(repo, ADA, "a.py", year=2022)
    edit(repo, BO, "a.py")
    assert (names(repo.root, "a.py"), names(repo.root, "old.py")) == (["Bo"], ["Ada"])


def test_a_few_small_edits_do_not_take_a_large_file_from_its_author(repo, tmp_path):
    repo.write_bytes("big.py", BODY.encode() * 200)
    edit(repo, ADA, "big.py", year=2015)
    for _ in range(3):
        edit(repo, BO, "big.py")
    assert (names(repo.root, "big.py"), names(repo.root, "")) == (["Ada", "Bo"], ["Bo"])
    clone = tmp_path / "clone"
    repo.git("clone", "--quiet", "--depth=4", repo.root.as_uri(), str(clone))
    assert names(clone, "big.py") == []


def test_mailmap_joins_and_renames_people(repo):
    for author in (BO, "ada <old@example.com>", ADA):
        edit(repo, author, "a.py")
    assert names(repo.root, "a.py") == ["Ada", "Bo", "ada"]
    repo.write(f"--- .mailmap\n{ADA} <old@example.com>\n")
    assert names(repo.root, "a.py") == ["Ada", "Bo"]


def test_bots_are_not_people(repo):
    bots = ["dependabot[bot] <1+d@example.com>", "Renovate Bot <r@example.com>", "CI <ci-bot@a.b>"]
    humans = [BO, "Abbot Botha <robotics@example.com>", "Ann Jenkins <jenkins@example.com>"]
    assert list(authors.author_names(Workspace(repo.root).git, bots + humans)) == humans


def test_moving_sweeping_and_reformatting_earn_nothing(repo):
    edit(repo, ADA, "old/a.py")
    repo.git("mv", "old", "new")
    edit(repo, BO)
    edit(repo, BO, "new/a.py", *(f"many/{number}.py" for number in range(80)))
    reformat = edit(repo, BO, "new/a.py")
    assert names(repo.root, "new/a.py") == ["Bo", "Ada"]
    repo.write(f"--- .git-blame-ignore-revs\n# Reformat\n{reformat}\n")
    assert names(repo.root, "new/a.py") == names(repo.root, "new/") == ["Ada"]


def test_a_shallow_clones_first_commit_did_not_write_everything(repo, tmp_path):
    edit(repo, ADA, "a.py")
    edit(repo, BO, "b.py")
    clone = ScratchRepository(tmp_path / "clone")
    repo.git("clone", "--quiet", "--depth=1", repo.root.as_uri(), str(clone.root))
    assert names(clone.root, "a.py") == []
    clone.git("fetch", "--quiet", "--unshallow")
    assert names(clone.root, "a.py") == ["Ada"]


def test_no_commits_no_git_and_a_root_below_the_top(repo, tmp_path):
    inner = ScratchRepository(repo.root / "inner").write("--- .truemap/config.toml\n--- a.py\n")
    assert names(inner.root, "a.py") == []
    edit(repo, ADA, "inner/a.py")
    edit(repo, BO, "a.py")
    repo.write("--- .mailmap\nLovelace <ada@example.com>\n")
    assert names(inner.root, "a.py") == names(inner.root, "") == ["Lovelace"]
    (repo.root / ".git").rename(tmp_path / "elsewhere")
    assert names(inner.root, "a.py") == []


def test_indexing_reads_no_history_and_a_commit_is_read_once(repo, monkeypatch):
    read, asked = log.read_commits, []
    monkeypatch.setattr(
        log, "read_commits", lambda git, ids, **how: asked.append(ids) or read(git, ids, **how)
    )
    first = edit(repo, ADA, "a.py")
    assert (repo.run("index").status, asked) == (0, [])
    assert names(repo.root, "a.py") == names(repo.root, "a.py") == ["Ada"]
    second = edit(repo, BO, "a.py")
    assert (names(repo.root, "a.py"), asked) == (["Ada", "Bo"], [[first], [second]])


def test_a_hover_does_not_wait_for_history(repo, monkeypatch):
    edit(repo, ADA, "a.py")
    read, started, allowed = log.read_commits, threading.Event(), threading.Event()

    def slow(git, ids, **how):
        started.set()
        assert allowed.wait(30)
        return read(git, ids, **how)

    monkeypatch.setattr(log, "read_commits", slow)
    workspace = Workspace(repo.root, indexes_in_background=True)
    assert workspace.query(describe, Ref("a.py")).owners == ()
    assert "authors" not in [thread.name for thread in threading.enumerate()]
    workspace.update_index()
    assert started.wait(30)
    early = workspace.query(describe, Ref("a.py"))
    assert (early.owners, early.warnings) == ((), ("Git history is still being read for authors.",))
    allowed.set()
    workspace.authorship.read(workspace.snapshot().files.disk)
    late = workspace.query(describe, Ref("a.py"))
    assert ([each.name for each in late.owners], late.warnings) == (["Ada Ångström"], ())


def test_git_runs_nothing_that_the_repository_configures(repo, tmp_path):
    repo.write("--- .gitattributes\n* diff=own\n")
    edit(repo, ADA, "a.py")
    repo.git("mv", "a.py", "b.py")
    edit(repo, ADA, "b.py")
    for key in ("diff.external", "diff.own.textconv", "diff.own.command", "core.fsmonitor"):
        repo.git("config", key, f"touch {tmp_path / 'ran'}; cat")
    assert names(repo.root, "b.py") == ["Ada"]
    assert not (tmp_path / "ran").exists()


def test_codeowners_at_the_top_level_governs_a_root_below_it(repo):
    repo.write("--- apps/api/db/a.py\n--- apps/api/b.py\n--- apps/api/CODEOWNERS\n* @inner\n")
    (root := repo.root / "apps/api/.truemap").mkdir()
    assert names(root, "b.py") == ["@inner"]
    repo.write("--- .github/CODEOWNERS\n/apps/ @apps\n/apps/api/db/ @data\n/b.py @wrong\n")
    assert names(root, "b.py") == ["@apps"]
    [owner] = ScratchRepository(root.parent).json("explain", "db/a.py")["owners"]
    assert (owner["name"], owner["source"]) == ("@data", "../../.github/CODEOWNERS:2")
