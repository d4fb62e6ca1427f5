"""Which files a listing holds, and how it knows its folders from their paths alone."""

import random

from truemap.workspace.files.ignore_files import walk_unignored
from truemap.workspace.files.listing import Listing
from truemap_analyzers.git.runner import Git

# `-` and `.` sort before `/`, and `0` after it.
LISTING = Listing(dict.fromkeys(["a0", "a/b/c", "a-b/c", "a.py", "a/b.py", "a/é/a.py"], "1"))


def test_folders_end_with_a_slash():
    asked = ["", "a", "a/", "a/b", "a/b/", "a/b/c", "a/b/c/", "a0/", "b/", "/"]
    assert list(filter(LISTING.exists, asked)) == ["", "a/", "a/b/", "a/b/c"]


def test_children_are_sorted_and_direct():
    assert LISTING.children("") == ["a-b/", "a.py", "a/", "a0"]
    assert LISTING.children("a/") == ["a/b.py", "a/b/", "a/é/"]
    assert LISTING.children("a") == LISTING.children("b/") == []


def test_files_are_found_by_folder_and_by_name():
    assert LISTING.files_under("a/") == ["a/b.py", "a/b/c", "a/é/a.py"]
    assert LISTING.named("a.py") == ["a.py", "a/é/a.py"]
    assert LISTING.named("b/") == ["a/b/"]


PATTERNS = [
    *("*", "*/", "/*", "/*/", "**", "a", "a/", "/a", "/b/", "a/*", "a/b", "a/b/", "a/**", "b/**/"),
    *("**/b/*", "**/b/a/", "a/**/x.o", "**/*", "*.o", "*.[oc]", "x.*", ".*", "?.c", "*b*", "a/*.c"),
    *("x.o  ", r"\#x", "#x", r"y\ z", "y z", "[", ""),
]


def test_without_git_the_files_are_those_that_git_would_list(tmp_path):
    """Each of many folders has the same files, under random patterns at two levels."""
    draw = random.Random(0)
    for case in range(40):
        for folder in ("", "a", "b", "a/b", "a/b/a"):
            (tmp_path / str(case) / folder).mkdir()
            for name in ("x.o", "y.c", draw.choice(["#x", "y z", ".z", "ab"])):
                (tmp_path / str(case) / folder / name).touch()
        for folder in ("", "a"):
            lines = [draw.choice(["", "!"]) + each for each in draw.sample(PATTERNS, 4)]
            (tmp_path / str(case) / folder / ".gitignore").write_text("\n".join(lines))
    Git(tmp_path).run("init")
    assert sorted(walk_unignored(tmp_path)) == sorted(Git(tmp_path).untracked())


def test_a_root_inside_an_ignored_folder_has_no_files(tmp_path):
    for folder in (".git", "build/app", "src/app"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "main.c").touch()
    (tmp_path / ".gitignore").write_text("build/\n")
    assert walk_unignored(tmp_path / "build/app") == []
    assert walk_unignored(tmp_path / "src/app") == ["main.c"]


def test_a_source_package_is_listed_though_its_packagers_ignored_it(tmp_path):
    (tmp_path / "main.c").touch()
    (tmp_path / "main.o").touch()
    (tmp_path / ".gitignore").write_text("*.o\n.*\n/*\n!/debian/\n")
    assert walk_unignored(tmp_path) == ["main.c"]
    (tmp_path / ".gitignore").write_text("*\n")
    assert walk_unignored(tmp_path) == []
