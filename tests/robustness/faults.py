"""Runs commands of the story under faults, and checks that each happens whole or not at all.

In `tests/`, and not as root: PYTHONPATH=support python -m robustness.faults kill=1000 read-only=100
"""

import argparse
import gc
import os
import random
import re
import resource
import shutil
import signal
import time
from collections import Counter
from importlib import import_module
from itertools import count
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory

import psutil

from robustness.story import Story, difference, is_lasting
from truemap_graph.documents.base import Part

_PATIENCE_SECONDS = 40
_LARGEST_DISK_TO_FILL = 64_000_000


def kill(story, step, chance):
    """At a write, a moment after one, or at any time."""
    manner, point, passed = chance.randrange(3), chance.randrange(len(step.points)), count()
    delay = chance.uniform(1e-5, 0.003)

    def at_each_point(_):
        if next(passed) == point:
            if manner == 0:
                os.kill(os.getpid(), signal.SIGKILL)
            # With no handler this ends the process as SIGKILL does, even inside SQLite.
            signal.setitimer(signal.ITIMER_REAL, delay)

    child = story.start(step.command, at_each_point if manner < 2 else None)
    if manner == 2:
        time.sleep(chance.uniform(0, step.seconds))
        os.kill(child.pid, signal.SIGKILL)
    return child.result(), child.pid


def kill_before(number):
    """Before one of the moments at which a write takes effect."""

    def fault(story, step, _):
        passed = count()

        def at_each_point(point):
            if is_lasting(point, step.command) and next(passed) == number:
                os.kill(os.getpid(), signal.SIGKILL)

        child = story.start(step.command, at_each_point)
        assert child.result() is None, "the command ended before that write"
        return None, child.pid

    return fault


def limit_file_size(story, step, chance):
    size = chance.choice((0, 100, 300, 600, 4096, 8192, 20_000, 33_000, 50_000, 100_000))
    child = story.start(
        step.command, first=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    )
    return child.result(), child.pid


def fill_disk(story, step, chance):
    disk, filler = shutil.disk_usage(story.folder), story.folder / "filler"
    assert disk.total <= _LARGEST_DISK_TO_FILL, "--disk must be a small file system of its own"
    pages = chance.choice((0, 1, 2, 3, chance.randrange(12), chance.randrange(60)))
    filler.write_bytes(bytes(disk.free - 4096 * pages))
    try:
        child = story.start(step.command)
        return child.result(), child.pid
    finally:
        filler.unlink()


def make_read_only(story, step, chance):
    names = ("", "cache", "data", "repo", "repo/.truemap/notes", "repo/.truemap/patches")
    folder = chance.choice([path for name in names if (path := story.folder / name).exists()])
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        try:
            (folder / "probe").touch()
        except PermissionError:
            child = story.start(step.command)
            return child.result(), child.pid
        raise AssertionError("this user can write to a read-only folder")
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def truncate_cache(story, step, chance):
    for path in sorted((story.folder / "cache").rglob("*.sqlite*")):
        if chance.random() < 0.6:
            _damage(path, chance)
    child = story.start(step.command)
    run = child.result()
    assert run.status == step.run.status, run
    return run, child.pid


def damage_data(story, step, chance):
    """Then restore it, as a user would from a backup."""
    stores = sorted((story.folder / "data").rglob("*.sqlite"))
    whole = {path: path.read_bytes() for path in stores}
    damaged = {path: _damage(path, chance) for path in stores}
    child = story.start(step.command)
    if (run := child.result()).status == 2:
        assert "is damaged" in run.err, run
        assert damaged == {path: path.read_bytes() for path in stores}
    for path in stores:
        if path.read_bytes() == damaged[path]:
            path.write_bytes(whole[path])
    return run, child.pid


FAULTS = {
    "kill": kill,
    "file-size": limit_file_size,
    "full-disk": fill_disk,
    "read-only": make_read_only,
    "cut-cache": truncate_cache,
    "cut-data": damage_data,
}


def trial(story, fault, step, chance):
    """What became of the command, in words."""
    story.restore(step.number)
    run, group = fault(story, step, chance)
    if step.command.endswith("hook"):
        outcome = _after_a_hook(story, step, run)
    else:
        outcome = _after_a_command(story, step, run)
    _wait_for_end_of(group)
    return outcome


def _after_a_command(story, step, run):
    seen = story.view()
    if run and not _is_refusal(run):
        assert run.status == step.run.status, run
        # How many files `index` reads depends on the cache, as does a diff to uncommitted code.
        may_differ = step.command.endswith("index") or "nor in the cache" in run.out
        assert run.out == step.run.out or may_differ, run
        _same(seen, step.after)
        outcome = "acknowledged"
    elif run is None and seen == step.after != step.before:
        outcome = "applied whole"
    else:
        outcome = "not applied" if run is None else "refused"
        _same(seen, step.before)
        repeat = story.start(step.command).result()
        assert repeat.status == step.run.status, repeat
        _same(story.view(), step.after)
        assert not list(story.repo.root.glob(".truemap/**/*.tmp"))
    following = story.steps[(step.number + 1) % len(story.steps)]
    if outcome == "applied whole" and following.before == step.after:
        run = story.start(following.command).result()
        assert run.status == following.run.status, run
        _same(story.view(), following.after)
    return outcome


def _is_refusal(run):
    """`verify` prints its command first, and its tests may be the ones that cannot write."""
    if run.status == 2:
        assert re.fullmatch(r"(\$ .*\n)?truemap: .*\n", run.err), run
    return run.status == 2 or bool(re.search(r"Guards of (\d+) notes: \1 not run", run.out))


def _after_a_hook(story, step, run):
    """A hook may lose what it had to say. But it never fails, and the agent's next turn works."""
    assert run is None or (run.status == 0 and "the hook failed" not in run.err), run
    _same(story.view(), step.after)
    assert story.start("UserPromptSubmit, hook").result() == (0, "", "")
    story.repo.replace("app/tokens.py", "secrets", "random")
    stop = story.start("Stop, hook").result()
    assert "Tokens cannot be guessed." in stop.out and not stop.err, stop
    # This note was stale before the first prompt, so only a lost baseline would blame the agent.
    assert "Whole." not in stop.out, stop
    return "not applied" if run is None else "refused" if run.err else "acknowledged"


def _same(seen, expected):
    assert seen == expected, difference(expected, seen)


def _damage(path, chance):
    data = path.read_bytes()
    kept = chance.choice((0, 100, len(data) // 8192 * 4096, chance.randrange(len(data) + 1)))
    path.write_bytes(data := data[:kept])
    return data


def _wait_for_end_of(group):
    def is_left(pid):
        try:
            return os.getpgid(pid) == group and psutil.Process(pid).status() != "zombie"
        except (OSError, psutil.Error):
            return False

    try:
        os.killpg(group, 0)
    except ProcessLookupError:
        return
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while left := list(filter(is_left, psutil.pids())):
        assert time.monotonic() < deadline, f"left behind: {left}"
        time.sleep(0.02)


def _load_everything():
    """So that no fork spends its time on imports."""
    for package in ("truemap.cli", "truemap.features", "truemap_analyzers.languages"):
        for module in walk_packages(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    for name in ("filelock", "concurrent.futures.thread", "markdown_it", "rapidfuzz"):
        import_module(name)
    models = [Part]
    for model in models:
        models += model.__subclasses__()
        model.model_rebuild()
    gc.freeze()
    import_module("truemap.workspace.locations").index_path(Path())


def _trials(story, name, wanted, first_seed, commands):
    steps = [step for step in story.steps if re.search(commands, step.command)]
    outcomes, seeds = Counter(), count(first_seed)
    # A kill that came too late is checked, but not counted.
    while outcomes.total() - outcomes["acknowledged"] * (name == "kill") < wanted:
        chance = random.Random(f"{name} {(seed := next(seeds))}")
        step = chance.choice(steps)
        try:
            outcomes[trial(story, FAULTS[name], step, chance)] += 1
        except AssertionError as error:
            outcomes["FAILED"] += 1
            print(f"{name}, seed {seed}, `{step.command}`: {error}", flush=True)
        if seed % 100 == 99:
            print(f"to seed {seed}:", dict(outcomes), flush=True)
    print(name, dict(outcomes), flush=True)
    return outcomes["FAILED"]


def _at_each_write(story, commands):
    outcomes = Counter()
    for step in story.steps:
        writes = sum(is_lasting(point, step.command) for point in step.points)
        for number in range(writes if re.search(commands, step.command) else 0):
            try:
                outcomes[trial(story, kill_before(number), step, None)] += 1
            except AssertionError as error:
                outcomes["FAILED"] += 1
                print(f"write {number} of `{step.command}`: {error}", flush=True)
    print("each write", dict(outcomes), flush=True)
    return outcomes["FAILED"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", metavar="FAULT=COUNT", help=", ".join(FAULTS))
    parser.add_argument(
        "--each-write", metavar="PATTERN", help="kill these commands at every write"
    )
    parser.add_argument("--only", metavar="PATTERN", default="", help="try only these commands")
    parser.add_argument("--seed", type=int, default=0, help="that of the first trial")
    parser.add_argument("--disk", help="for full-disk, an empty file system of at most 64 MB")
    arguments = parser.parse_args()
    _load_everything()
    with TemporaryDirectory() as copies, TemporaryDirectory(dir=arguments.disk) as folder:
        story = Story(Path(folder, "world"), Path(copies))
        counts = (each.split("=") for each in arguments.counts)
        failures = sum(
            _trials(story, name, int(wanted), arguments.seed, arguments.only)
            for name, wanted in counts
        )
        if arguments.each_write:
            failures += _at_each_write(story, arguments.each_write)
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
