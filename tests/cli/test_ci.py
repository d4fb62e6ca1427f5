import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args
from urllib.parse import unquote

import pytest
import yaml
from pre_commit.clientlib import load_manifest
from pydantic import ValidationError
from pydantic_sarif.model import StaticAnalysisResultsFormatSarifVersion210JsonSchema as Sarif

from truemap.cli.check_formats import as_annotations
from truemap_graph.documents.findings import MEANINGS, CheckReport, Code
from truemap_graph.documents.vouched import VouchedNote

PROJECT = Path(__file__).parents[2]
PAGE = (PROJECT / "docs/how-to/ci.md").read_text()
WORKFLOW = re.search(r"```yaml\n(name: .*?)```", PAGE, re.DOTALL)[1]
ODD = "a, b/50% é#.py"
TEXT = "Costs 100%0A {0} [x](http://example.com)\n::error::fake \x1b[31m ##[error]"


@pytest.fixture
def stale(repo):
    repo.write_bytes(ODD, b"import os\nRATE = 1\n")
    repo.note(f"{ODD}::RATE", text=TEXT)
    repo.commit()
    repo.replace(ODD, "1", "2")
    return repo


def test_an_annotation_is_one_line_that_decodes_to_the_finding(stale, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    run = stale.run("check", "--format", "github")
    annotation, tally = run.out.splitlines()
    _, head, message = annotation.split("::", 2)
    fields = dict(each.split("=") for each in head.removeprefix("error ").split(","))
    assert {key: unquote(value) for key, value in fields.items()} == {
        "file": ODD,
        "line": "2",
        "title": "stale-note",
    }
    assert "Costs 100%0A {0}" in unquote(message)
    assert "\x1b" not in message and "##[" not in message
    assert run.status == 1 and tally.startswith("Checked 1 note: 1 error")


def test_sarif_is_valid(stale):
    stale.write("--- lib/a.md\n").note("lib/", "a, b/", kind="rule", flags=("--rule", "forbid"))
    run = stale.run("check", "--format", "sarif")
    Sarif.model_validate_json(run.out)
    with pytest.raises(ValidationError):
        Sarif.model_validate_json(run.out.replace("startLine", "firstLine"))
    (log,) = json.loads(run.out)["runs"]
    (result,) = log["results"]
    assert log["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "stale-note"
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%2C%20b/50%25%20%C3%A9%23.py"
    assert r"{{0}} \[x\](" in result["message"]["text"]
    assert len(log["invocations"][0]["toolExecutionNotifications"]) == run.status == 1


def test_sarif_explains_each_rule_and_counts_columns_in_utf16(repo):
    line = 'ICON = "😀é"; RATE = 1'
    repo.write_bytes("a.py", f"\ufeff{line}\r\n".encode())
    repo.note("a.py::RATE"), repo.note("a.py")
    repo.replace("a.py", "1", "2")
    (log,) = json.loads(repo.run("check", "--format", "sarif").out)["runs"]
    for rule in log["tool"]["driver"]["rules"]:
        assert "fails" in rule["fullDescription"]["text"] and rule["help"]["text"]
    regions = [each["locations"][0]["physicalLocation"]["region"] for each in log["results"]]
    units = line.replace("1", "2").encode("utf-16-le")
    spans = [units[2 * r["startColumn"] - 2 : 2 * r["endColumn"] - 2] for r in regions]
    assert spans == [units, "RATE".encode("utf-16-le")]
    assert log["columnKind"] == "utf16CodeUnits"


def test_findings_that_github_would_drop_are_counted_and_listed(repo):
    def output(imports):
        repo.write_bytes("web/a.py", b"import db.pool\n" * imports)
        return repo.run("check", "--format", "github").out.splitlines()

    repo.write("--- web/a.py\n--- db/pool.py\n")
    repo.note("web/", "db/", kind="rule", flags=("--rule", "forbid"))
    assert len(output(10)) == 11
    notice, *unshown, _ = output(12)[12:]
    assert notice.startswith("::notice title=truemap::2 more errors not annotated")
    assert [line.split(": ")[1] for line in unshown] == ["web/a.py:11", "web/a.py:12"]


def test_sarif_of_a_clean_repository_is_valid(repo):
    run = repo.run("check", "--format", "sarif")
    assert run.status == 0 and Sarif.model_validate_json(run.out).runs[0].results == []


def test_a_folder_is_annotated_on_its_note(repo):
    note = repo.write("--- src/a.py\nA = 1\n").note("src/")
    repo.replace("src/a.py", "1", "2")
    assert f"file=.truemap/notes/{note}.md," in repo.run("check", "--format", "github").out


def test_json_and_another_format_exclude_each_other(repo):
    assert repo.run("check", "--json", "--format", "sarif").status == 2


def test_the_hook_is_valid_and_fails_on_a_stale_note(stale):
    (hook,) = load_manifest(str(PROJECT / ".pre-commit-hooks.yaml"))
    program, *arguments = shlex.split(hook["entry"])
    assert (program, stale.run(*arguments).status) == ("truemap", 1)
    assert f"- id: {hook['id']}" in PAGE


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_passes_actionlint(tmp_path):
    def lint(workflow):
        done = subprocess.run(
            ["actionlint", "-"], input=workflow, text=True, capture_output=True, cwd=tmp_path
        )
        return done.returncode, done.stdout

    assert lint(WORKFLOW) == (0, "")
    assert lint(WORKFLOW.replace("runner.temp", "runner.tmp"))[0] == 1


def run_workflow(repo, event, temp):
    """Run the page's steps for an event as GitHub would, except those that install. Returns each
    one's exit status and output."""
    temp.mkdir()
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_ACTIONS": "true",
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": str(temp / "summary.md"),
        "RUNNER_TEMP": str(temp),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    done = []
    for step in yaml.safe_load(WORKFLOW)["jobs"]["check"]["steps"]:
        script, condition = step.get("run", "pip "), step.get("if", f"'{event}'")
        is_skipped = any(each.returncode for each in done) and "!cancelled()" not in condition
        if not script.startswith("pip ") and f"'{event}'" in condition and not is_skipped:
            options = {"cwd": repo.root, "env": environment, "capture_output": True, "text": True}
            done.append(subprocess.run(["bash", "-e", "-c", script], **options))
    return [(each.returncode, each.stdout) for each in done]


@pytest.mark.skipif(sys.platform == "win32", reason="the workflow runs on Ubuntu")
def test_the_workflows_commands_run(repo, tmp_path):
    repo.write("""
        --- .gitignore
        __pycache__/
        --- shop.py
        RATE = 1
        LIMIT = 10
        --- test_shop.py
        from shop import RATE

        def test_rate():
            assert RATE > 0
    """)
    repo.note("shop.py::RATE", text="It is positive.", flags=("--guard", "test_shop.py::test_rate"))
    limit = repo.note("shop.py::LIMIT", text="It is ten.")
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    repo.write_bytes("shop.py", b"RATE = 2\nLIMIT = 99\n")
    repo.json("note", "confirm", limit, "--accept")
    repo.commit()
    (tested, _), (checked, log) = run_workflow(repo, "pull_request", tmp_path / "pull")
    assert (tested, checked) == (0, 0)
    assert re.findall(r"^::notice file=shop.py.*title=([\w-]+)", log, re.MULTILINE) == [
        "guard-passed",
        "confirm",
    ]
    summary = (tmp_path / "pull/summary.md").read_text()
    assert all(each in summary for each in ("It is ten.", "+LIMIT = 99", "**Passed**"))

    repo.replace("shop.py", "RATE = 2", "RATE = -2")
    repo.commit()
    assert [status for status, _ in run_workflow(repo, "push", tmp_path / "push")] == [1, 1]
    (log,) = json.loads((tmp_path / "push/truemap.sarif").read_text())["runs"]
    assert [each["ruleId"] for each in log["results"]] == ["broken-note"]


def test_reviews_past_githubs_ten_notices_are_counted_and_listed():
    review = VouchedNote(note="n1", action="confirm", text=TEXT, diff="::error::x\n", path="a.py")
    lines = as_annotations(CheckReport(reviews=[review] * 12, warnings=["Mind."]), "").splitlines()
    assert sum(line.startswith("::notice") for line in lines) == 10
    assert sum(line.startswith("::") for line in lines) == 10 and "4 more reviews" in lines[8]
    assert sum(line.startswith("Not annotated: a.py:1") for line in lines) == 4


@pytest.mark.parametrize("code", get_args(Code))
def test_the_page_explains_every_code(code):
    page = (PROJECT / "docs/findings.md").read_text()
    assert re.search(rf"\| `{code}` \|.*\| {re.escape(MEANINGS[code])} \|", page)
