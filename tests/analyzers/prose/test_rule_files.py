import pytest

from truemap_analyzers.parsing.source import normalise
from truemap_analyzers.prose.rule_files import read_rule_file

CLAUDE = ".claude/rules/a.md"
CURSOR = ".cursor/rules/a.mdc"
COPILOT = ".github/instructions/a.instructions.md"
FILES = ["main.go", "src/a.ts", "src/ui/b.tsx", "web/src/c.ts"]


def rules(path, front_matter):
    return read_rule_file(path, f"---\n{front_matter}\n---\nBe brief.\n".encode())


@pytest.mark.parametrize(
    ("path", "front_matter", "expected"),
    [
        (CURSOR, "globs: **/*.go\nalwaysApply: false", ["main.go"]),
        (CURSOR, "globs: *.go,src/**/*.{ts,tsx} # code", FILES[:3]),
        (CURSOR, "globs: [\"*.go\", 'src/*.ts']", FILES[:2]),
        (CURSOR, "globs: [*.go]", ["main.go"]),
        (CURSOR, "globs: *.go\nalwaysApply: true", FILES),
        (CURSOR, "description: *.go\nglobs:\nalwaysApply: false", []),
        (CURSOR, "globs: src/**, !**/*.tsx", ["src/a.ts"]),
        (f"web/{CURSOR}", "globs: src/*.ts", ["web/src/c.ts"]),
        (f"web/{CURSOR}", "globs: web/src/*.ts", ["web/src/c.ts"]),
        (f"web/{CURSOR}", "alwaysApply: true", ["web/src/c.ts"]),
        (CLAUDE, 'paths:\n  - "*.go"\n  # - "*.ts"\n  - src/ui/**\nother: *.ts', FILES[:3:2]),
        (CLAUDE, 'paths: [\n  "*.go",\n]', ["main.go"]),
        (CLAUDE, "globs: *.go", FILES),
        (COPILOT, 'applyTo: "src/*.ts, **/*.go"', ["main.go", "src/a.ts", "web/src/c.ts"]),
        (COPILOT, "applyTo: '**'", FILES),
        (COPILOT, "description: Go", []),
    ],
)
def test_rules_apply_as_their_vendor_defines(path, front_matter, expected):
    assert list(filter(rules(path, front_matter).applies_to, FILES)) == expected


def test_globs_know_their_place_in_a_file_saved_on_windows():
    lines = ["---", "globs: é/*.go, app/[id]/*.{ts,tsx}", "---", "Be brief."]
    found = read_rule_file(CURSOR, normalise("\r\n".join(lines).encode("utf-8-sig")))
    assert [glob.text for glob in found.globs] == ["é/*.go", "app/[id]/*.{ts,tsx}"]
    for glob in found.globs:
        assert lines[glob.line - 1].encode()[glob.start :].startswith(glob.text.encode())


def test_other_pages_are_no_rule_files():
    assert rules("docs/rules/a.md", "paths: *.go") is None
    assert rules(".github/instructions/README.md", "applyTo: *.go") is None


@pytest.mark.parametrize("glob", ["{a,b}" * 60, "*a" * 40 + "b", "[z-a].go", "src\\"])
def test_a_glob_that_cannot_be_matched_applies_to_nothing(glob):
    assert not rules(CURSOR, f"globs: {glob}").applies_to("a" * 200)
