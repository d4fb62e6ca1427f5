"""Runs a command as a whole process, and says what it cost."""

import subprocess
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0
    """The peak of the summed resident memory of the process and all under it, if watched."""
    output: str = ""
    cache_megabytes: float = 0
    """The size of what a first index wrote."""
    index_megabytes: float = 0
    """The part of that which is the index, and not the analyses that all checkouts share."""


class Family:
    """A process and all under it. Its peak memory is sampled until `stop_watching`."""

    def __init__(self, pid):
        self.parent, self.peak = psutil.Process(pid), 0
        self._done = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def megabytes(self):
        total = 0
        for process in (self.parent, *self.parent.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 1e6

    def cpu_seconds(self):
        return sum(self.parent.cpu_times()[:4])

    def stop_watching(self):
        self._done.set()

    def _watch(self):
        while not self._done.wait(0.1):
            with suppress(psutil.Error):
                self.peak = max(self.peak, self.megabytes())


def run(command, folder, *, watch_memory=False, env=None, statuses=(0,)):
    started = time.perf_counter()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, env=env, text=True, **pipes) as process:
        family = Family(process.pid) if watch_memory else None
        output, _ = process.communicate()
    seconds = time.perf_counter() - started
    if family:
        family.stop_watching()
    if process.returncode not in statuses:
        raise SystemExit(f"{command} exited with {process.returncode}:\n{output}")
    return Cost(seconds, family.peak if family else 0, output)


def git(folder, *arguments):
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    run(["git", *identity, "-c", "gc.auto=0", *map(str, arguments)], folder)
