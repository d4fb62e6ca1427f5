"""Gives each reader its worst files, under and over the limits, with memory and time capped.

python benchmarks/robustness/limits.py [--bytes N] [NAME ...]
"""

import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from truemap_analyzers.registry import all_languages

MEMORY_BYTES = 2_000_000_000
PROCESSOR_SECONDS = 30
BRACKETS = (b"[]", b"()", b"{}")
REPEATED = {
    "one line": b"a.b(c)+",
    "lines": b"a = b(c);\n",
    "quotes": b'"\\',
    "openings": b"<a /* [(`",
    "spaces": b" ",
}
FRONT_MATTER = b'+++\nkind = "work"\nanchors = ["./"]\n+++\n'


def cases(size):
    """A name, a file's path and content, and the command to run."""
    for language in all_languages():
        path = f"a{language.suffixes[0]}"
        check = ("note", "add", path, "--kind", "invariant", "--text", "Holds.", "--accept")
        shapes = {name: piece * (size // len(piece)) + b"a\n" for name, piece in REPEATED.items()}
        for name in ("one line", "lines"):
            # At full size these have too many syntax nodes. A quarter has nearly the most allowed.
            piece = REPEATED[name]
            shapes[f"{name} (a quarter)"] = piece * (size // 4 // len(piece)) + b"a;\n"
        for pair in BRACKETS:
            shapes[f"nested {pair.decode()}"] = b"a = " + b"".join(
                bytes([each]) * (size // 2) for each in pair
            )
        for shape, data in shapes.items():
            yield f"{language.name}, {shape}, index", path, data, ("index",)
            yield f"{language.name}, {shape}, note", path, data, check
    note, settings = ".truemap/notes/a.md", ".truemap/config.toml"
    yield "source, 50 MB", "a.py", b"a = 1\n" * 8_400_000, ("index",)
    yield "note, 50 MB", note, FRONT_MATTER + b"a" * 50_000_000, ("check",)
    yield "note, long text", note, FRONT_MATTER + b"a" * size, ("check",)
    yield "note, blank lines", note, b"\n" * size, ("check",)
    yield "note, blank front matter", note, b"+++\n" + b" \n" * (size // 2) + b"+++\na", ("check",)
    yield "note, nested", note, b"+++\na = " + b"[" * size + b"\n+++\na", ("check",)
    yield "note, dotted key", note, b"+++\n" + b"a." * (size // 2) + b"a = 1\n+++\na", ("check",)
    yield (
        "note, long ref",
        note,
        FRONT_MATTER.replace(b"./", b"a#" * (size // 2)) + b"a",
        ("check",),
    )
    yield "settings, 50 MB", settings, b"#" * 50_000_000, ("index",)
    yield "settings, stars", settings, b'sealed = ["' + b"*a" * 40 + b'b"]', ("index",)
    for name, piece in {"stars": b"**/*a", "brackets": b"[", "rules": b"*a* @b\n"}.items():
        data = piece * (size // len(piece)) + b" @a\n"
        yield f"CODEOWNERS, {name}", ".gitlab/CODEOWNERS", data, ("explain", ".gitlab/")
    yield "bundle, endless", "a", b"", ("share", "import", "/dev/zero")
    yield "bundle, nested", "a", b"[" * size, ("share", "import", "a")
    many = b'{"documents": [' + b"{}," * 3_000_000 + b"{}]}"
    yield "bundle, empty documents", "a", many, ("share", "import", "a")
    for name, piece in {"path": b"a/", "comments": b"<!--", "50 MB": b"pool " * 25}.items():
        yield f"task, {name}", "a", piece * 400_000, ("context", "-")


def attempt(path, data, command):
    """Processor seconds, peak megabytes, whether it ended by itself, and what it said."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
        signal.alarm(20 * PROCESSOR_SECONDS)

    with tempfile.TemporaryDirectory() as folder:
        file, said = Path(folder, "repo", path), Path(folder, "said")
        file.parent.mkdir(parents=True)
        file.write_bytes(data)
        Path(folder, "repo", "a" * 100).write_text("A neighbour.")
        folders = {f"TRUEMAP_{each}_DIR": f"{folder}/{each}" for each in ("CACHE", "DATA")}
        with file.open("rb") as given, said.open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "truemap", "-C", f"{folder}/repo", *command],
                stdin=given,
                stdout=output,
                stderr=output,
                env=os.environ | folders,
                preexec_fn=cap,
            )
        _, status, usage = os.wait4(process.pid, 0)
        text = said.read_text(errors="replace")
    ended = os.WIFEXITED(status) and "Traceback" not in text
    last = text.splitlines()[-1:] if not ended else text.splitlines()[:2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1000, ended, " ".join(last)[:150]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run the cases whose names hold one of these")
    parser.add_argument("--bytes", type=int, default=1_990_000)
    arguments = parser.parse_args()
    failures = 0
    for name, *case in cases(arguments.bytes):
        if any(each in name for each in arguments.names or [""]):
            seconds, megabytes, ended, said = attempt(*case)
            failures += not ended
            verdict = "ok" if ended else "FAILED"
            print(f"{verdict:6} {seconds:5.1f} s {megabytes:5} MB  {name}: {said}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
