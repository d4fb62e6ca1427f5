"""`truemap setup` harms no agent, repairs what the first release wrote, and can be undone."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from truemap.features.setup.guidance import with_guidance
from truemap.features.setup.hook_commands import hook_command

ALL = ("claude", "codex", "cursor", "vscode")
RELEASED = Path(__file__).parents[2] / "golden/agent_setup"
CLAUDE_HOOKS = ".claude/settings.json"
HOOK_FILES = (CLAUDE_HOOKS, ".codex/hooks.json", ".cursor/hooks.json", ".github/hooks/truemap.json")
TEAM_SERVERS = b'{\n  "mcpServers": {\n    "team": {"command": "team"}\n  }\n}\n'


def released(repo, name="default_command"):
    return repo.write((RELEASED / f"{name}.txt").read_text("utf-8"))


def working_files(repo):
    paths = (path.relative_to(repo.root) for path in repo.root.rglob("*"))
    return {
        path.as_posix(): (repo.root / path).is_file() and (repo.root / path).read_bytes()
        for path in paths
        if path.parts[0] != ".git"
    }


def commands_in(repo, path):
    entries = (entry for event in json.loads(repo.read(path))["hooks"].values() for entry in event)
    return [hook["command"] for entry in entries for hook in entry.get("hooks", [entry])]


def test_without_truemap_every_hook_succeeds_and_tells_the_model_nothing(repo, tmp_path):
    repo.json("setup", *ALL, "--write")
    (tmp_path / "git").symlink_to(shutil.which("git"))
    for command in (command for path in HOOK_FILES for command in commands_in(repo, path)):
        done = subprocess.run(
            command, shell=True, env={"PATH": str(tmp_path)}, input=b"{}", capture_output=True
        )
        assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize("program", ["bin/tm", "my tools/tm", "it's $HOME; (é)/t’m"])
def test_a_hook_gets_its_event_whatever_its_path_holds(tmp_path, program):
    (tmp_path / program).parent.mkdir()
    (tmp_path / program).write_text('#!/bin/sh\necho "$@"; cat; exit 1\n')
    (tmp_path / program).chmod(0o755)
    as_cursor_runs_it = f"{hook_command(program, for_cursor=True)} <<'END'\nevent\nEND"
    for line, given in ((hook_command(program), b"event\n"), (as_cursor_runs_it, b"")):
        done = subprocess.run(line, shell=True, cwd=tmp_path, input=given, capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"hook\nevent\n")


def test_a_windows_path_is_written_so_that_git_bash_and_powershell_both_run_it(repo):
    program = r"C:\Program Files\Truemap\truemap.exe"
    repo.json("setup", "claude", "--write", "--command", program)
    line = "C:/'Program Files'/Truemap/truemap.exe hook ; exit 0"
    assert commands_in(repo, CLAUDE_HOOKS) == [line] * 4
    assert json.loads(repo.read(".mcp.json"))["mcpServers"]["truemap"]["command"] == program


@pytest.mark.parametrize(
    ("files", "guided"),
    [
        ({}, "AGENTS.md"),
        ({"AGENTS.md": "Ours.\n"}, "AGENTS.md"),
        ({"AGENTS.md": "Ours.\n", "CLAUDE.md": "@AGENTS.md\n"}, "AGENTS.md"),
        ({"AGENTS.md": "Ours.\n", "CLAUDE.md": "AGENTS.md"}, "AGENTS.md"),
        ({"AGENTS.md": "Ours.\n", "CLAUDE.md": "For Claude.\n"}, "CLAUDE.md"),
        ({".claude/CLAUDE.md": "For Claude.\n"}, ".claude/CLAUDE.md"),
    ],
)
def test_claudes_guidance_goes_to_the_file_that_it_reads_now(repo, files, guided):
    for path, text in files.items():
        repo.write_bytes(path, text.encode())
    repo.json("setup", "claude", "--write")
    pages = {path: text for path, text in working_files(repo).items() if path.endswith(".md")}
    assert pages.keys() == {*files, guided}
    assert [path for path, text in pages.items() if b"## Truemap" in text] == [guided]


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("default_command", ()),
        ("custom_command", ("--command", "/opt/my tools/tm")),
        ("stop_hook", ()),
    ],
)
def test_a_releases_files_are_repaired_to_todays_or_removed_whole(repo, name, flags):
    repo.json("setup", *ALL, "--write", *flags)
    todays = working_files(repo)
    repo.json("setup", "--remove")
    assert working_files(repo) == {}
    released(repo, name).json("setup", "--write")
    assert working_files(repo) == todays
    assert {file["state"] for file in repo.json("setup", "--write")["files"]} == {"present"}
    released(repo, name).json("setup", "--remove")
    assert working_files(repo) == {}


def test_repair_keeps_the_users_edits(repo):
    released(repo).replace(CLAUDE_HOOKS, "truemap hook", "uv run truemap hook --role review")
    repo.replace(CLAUDE_HOOKS, '"timeout": 20', '"timeout": 90 /* Slow */')
    repo.replace(".codex/hooks.json", "truemap hook", "./guard.sh && truemap hook")
    repo.replace(".mcp.json", '"--text-only"', '"--role", "review"')
    repo.write_bytes("AGENTS.md", b"The team's rules.\n")
    claude_page = repo.read("CLAUDE.md") + "\nMine.\n"
    repo.write_bytes("CLAUDE.md", claude_page.encode())
    before = working_files(repo)
    warnings = repo.json("setup", "--write")["warnings"]
    after = working_files(repo)
    # The hooks of a prompt and a stop are added after those that were there.
    kept = {path: before[path].rstrip(b" \n}") for path in (CLAUDE_HOOKS, ".codex/hooks.json")}
    assert after[CLAUDE_HOOKS].startswith(kept[CLAUDE_HOOKS].replace(b"review", b"review ; exit 0"))
    assert after[".codex/hooks.json"].startswith(kept[".codex/hooks.json"])
    assert repo.read("CLAUDE.md") == f"@AGENTS.md\n\n{with_guidance(claude_page)}"
    assert after[".mcp.json"] == before[".mcp.json"]
    assert any("./guard.sh" in warning for warning in warnings)
    assert "./guard.sh" in repo.json("setup", "--remove")["warnings"][0]
    assert {path: text for path, text in working_files(repo).items() if text} == {
        "AGENTS.md": b"The team's rules.\n",
        "CLAUDE.md": b"@AGENTS.md\n\nMine.\n",
        ".codex/hooks.json": before[".codex/hooks.json"],
    }


def test_setting_up_copilot_repairs_the_claude_hooks_that_it_also_runs(repo):
    released(repo).json("setup", "vscode", "--write")
    assert set(commands_in(repo, CLAUDE_HOOKS)) == {"truemap hook ; exit 0"}
    assert set(commands_in(repo, ".codex/hooks.json")) == {"truemap hook"}


def test_a_new_command_replaces_the_old_one(repo):
    repo.json("setup", *ALL, "--write", "--command", "/new/truemap")
    expected = working_files(repo)
    released(repo, "custom_command").json("setup", "--write", "--command", "/new/truemap")
    assert working_files(repo) == expected


def test_copilots_own_servers_are_never_hidden(repo):
    repo.write_bytes(".github/mcp.json", TEAM_SERVERS)
    for _ in ("a new set-up", "the first release's"):
        warnings = repo.json("setup", "claude", "vscode", "--write")["warnings"]
        assert not (repo.root / ".mcp.json").exists()
        assert json.loads(repo.read(".github/mcp.json"))["mcpServers"].keys() == {"team", "truemap"}
        assert any("Rename that file" in warning for warning in warnings)
        released(repo)
    repo.json("setup", "--remove")
    assert working_files(repo) == {".github": False, ".github/mcp.json": TEAM_SERVERS}


@pytest.mark.parametrize(
    ("path", "saved"),
    [
        (".mcp.json", TEAM_SERVERS.decode()),
        (".mcp.json", '{"mcpServers":{"a":{"command":"not-truemap"}}}'),
        (".github/mcp.json", '{\n  "team": {"command": "team"}\n}\n'),
        (".vscode/mcp.json", '{\n\t// Us\n\t"servers": {\n\t\t"a": {"url": "b://"} // A\n\t}\n}'),
        (".vscode/mcp.json", '\ufeff{\r\n    "inputs": []\r\n}\r\n'),
        (".vscode/mcp.json", '{\n  "servers": {\n    // None yet\n  }\n}\n'),
        (".vscode/mcp.json", '/* } */ {"inputs": [{"id": "é,]"}] // Last\n}\n'),
        (CLAUDE_HOOKS, '{"hooks":{"PreToolUse":[{"hooks":[{"command":"lint hook"}]}]},"n":1.0e3}'),
        (
            ".cursor/hooks.json",
            '{\n  "version": 1,\n  "hooks": {\n    "afterFileEdit": []\n  }\n}\n',
        ),
        (".codex/config.toml", '# Ours\nmodel = "x"\n[mcp_servers.truemap2]\ncommand = "a"\n'),
        ("AGENTS.md", "# Ours\r\n\r\nSee `<!-- truemap -->`.  \r\n\r\n"),
        ("CLAUDE.md", "Ours.\n"),
    ],
)
def test_removing_gives_a_file_back_as_it_was(repo, path, saved):
    repo.write_bytes(path, saved.encode())
    before = working_files(repo)
    repo.json("setup", *ALL, "--write")
    assert b"truemap" in working_files(repo)[path].replace(saved.encode(), b"")
    repo.json("setup", "--remove")
    assert working_files(repo) == before


def test_removing_keeps_what_was_added_beside_our_parts(repo):
    repo.json("setup", "claude", "codex", "--write")
    repo.replace(CLAUDE_HOOKS, "20\n          }", '20\n          },\n          {"command": "lint"}')
    repo.replace("AGENTS.md", "<!-- /truemap -->\n", "Ask Ana.\n<!-- /truemap -->\n\nLast.\n")
    tables = '\n[mcp_servers.truemap.env]\nA = "b"\n\n# Mine\n[tui]\nanimations = false\n'
    repo.write_bytes(".codex/config.toml", (repo.read(".codex/config.toml") + tables).encode())
    repo.json("setup", "--remove")
    assert commands_in(repo, CLAUDE_HOOKS) == ["lint"] * 4
    assert repo.read("AGENTS.md") == "Ask Ana.\n\nLast.\n"
    assert repo.read(".codex/config.toml") == "# Mine\n[tui]\nanimations = false\n"


@pytest.mark.parametrize("staying", ALL)
def test_removing_some_agents_leaves_another_all_that_it_needs(repo, staying):
    repo.json("setup", staying, "--write")
    alone = working_files(repo)
    repo.json("setup", *ALL, "--write")
    repo.json("setup", *(name for name in ALL if name != staying), "--remove")
    assert working_files(repo) == alone


@pytest.mark.parametrize(
    ("path", "saved"),
    [
        (".codex/config.toml", 'mcp_servers = { truemap = { command = "truemap" } }'),
        (CLAUDE_HOOKS, '{"hooks": "truemap hook"\n<<<<<<< ours'),
        ("AGENTS.md", "<!-- truemap -->\nNo end.\n"),
    ],
)
def test_a_file_that_cannot_be_edited_stops_all_removing(repo, path, saved):
    released(repo).write_bytes(path, saved.encode())
    before = working_files(repo)
    run = repo.run("setup", "--remove")
    assert (run.status, path in run.err) == (2, True)
    assert working_files(repo) == before


def test_an_upgrade_adds_the_stop_hook_with_the_users_command_and_the_new_guidance(repo):
    released(repo)
    repo.replace(CLAUDE_HOOKS, '"truemap hook"', '"uv run truemap hook --role review"')
    repo.replace("AGENTS.md", "<!-- /truemap -->", "Ask Ann.\n<!-- /truemap -->")
    repo.json("setup", "--write")
    assert commands_in(repo, CLAUDE_HOOKS) == ["uv run truemap hook --role review ; exit 0"] * 4
    for path in HOOK_FILES:
        assert "stop" in map(str.lower, json.loads(repo.read(path))["hooks"])
    guidance = repo.read("AGENTS.md")
    assert [guidance.count(each) for each in ("## Truemap", "`remember`", "Ask Ann.")] == [1] * 3
