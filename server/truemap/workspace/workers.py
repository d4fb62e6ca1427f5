"""Runs batches of indexing work on every core, or in this process when there is little of it."""

import gc
import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence, Sized
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from truemap.workspace.environment import set_own_variable

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.synchronize import Barrier

J = TypeVar("J")
T = TypeVar("T")
R = TypeVar("R")

Work = Callable[[J, Sequence[T], dict[str, Any]], list[R]]
"""Takes the job, a batch, and a dict that lasts as long as the job does in that process."""

POOL_THRESHOLD = 200
BATCH_SECONDS = 30.0
"""After this long a batch counts as hung. If it was only slow, its tasks are done one by one."""
_BATCH_SIZE = 48
_SMALL_BATCH_SIZE = 4
_BATCHES_AHEAD = 4
"""For each worker. It gets as many again for each action that this process is about to do."""
_BATCH_BYTES = 600_000
"""A batch ends with the file that takes it past this, since all its results are held at once."""
_TASK_SECONDS = 120
_MAX_WORKERS = 8
_NEW_OBJECTS_PER_COLLECTION = 500_000

_worker: dict[str, Any] = {}


class Workers:
    """Processes that start when they are first needed, and serve one job after another."""

    def __init__(self, *, expendable: bool = True) -> None:
        """Without `expendable`, all work runs in this process, guarded against parser crashes."""
        self._expendable = expendable
        self._count = cores() if expendable else 1
        self._pool: ProcessPoolExecutor | None = None
        self._waiting: deque[Sequence[Any]] = deque()
        self._size_of: Callable[[Any], int] = _no_size
        self._meanwhile: list[Callable[[], None]] = []

    def start_for(self, tasks: Sized) -> None:
        """Start the processes that some tasks will need, without waiting for them."""
        if len(tasks) >= POOL_THRESHOLD:
            self._briefed(None)

    def do_meanwhile(self, action: Callable[[], None]) -> None:
        """Call an action before the next `run` gives any result, but once its workers are busy."""
        self._meanwhile.append(action)

    def run(
        self,
        work: Work[J, T, R],
        lost: Callable[[T], R],
        job: J,
        tasks: Sequence[T],
        size_of: Callable[[T], int] | None = None,
    ) -> Iterator[R]:
        """One result for each task, in no order. If a task crashes its process, `lost` gives it.
        `size_of` gives the bytes that a task reads."""
        self._size_of = cache(size_of) if size_of else _no_size
        batches = self._waiting = deque(_in_batches(tasks, self._size_of, bool(self._meanwhile)))
        if len(tasks) < POOL_THRESHOLD:
            self._catch_up()
            scratch: dict[str, Any] = {}
            while batches:
                yield from work(job, batches.popleft(), scratch)
            return
        while batches:
            interrupted = yield from self._until_crash(work, job, batches)
            # Any batch under way may have been the cause, so those are tried again task by task.
            singles = deque[Sequence[T]]([task] for batch in interrupted for task in batch)
            with closing(Workers(expendable=False)) as careful:
                while singles:
                    if interrupted := (yield from careful._until_crash(work, job, singles)):
                        yield lost(interrupted[0][0])
                        singles.extendleft(reversed(interrupted[1:]))

    def hurry(self, is_urgent: Callable[[Any], bool]) -> None:
        """Between two results of `run`, move some tasks ahead of the others that have not begun."""
        tasks = [task for batch in self._waiting for task in batch]
        if any(map(is_urgent, tasks)):
            self._waiting.clear()
            tasks.sort(key=lambda task: not is_urgent(task))
            self._waiting.extend(_in_batches(tasks, self._size_of))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None

    def _catch_up(self) -> None:
        while self._meanwhile:
            self._meanwhile.pop(0)()

    def _until_crash(
        self, work: Work[J, T, R], job: J, batches: deque[Sequence[T]]
    ) -> Generator[R, None, list[Sequence[T]]]:
        """Take batches and yield their results. Returns those under way if a worker died."""
        from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

        running: dict[Future[list[R]], Sequence[T]] = {}
        seconds = BATCH_SECONDS if self._expendable else _TASK_SECONDS
        try:
            pool = self._briefed(job)
            while batches or running:
                ahead = _BATCHES_AHEAD * self._count * (1 + len(self._meanwhile))
                while batches and len(running) < ahead:
                    future = pool.submit(_run_batch, work, batches[0], seconds)
                    running[future] = batches.popleft()
                self._catch_up()
                done = wait(running, return_when=FIRST_COMPLETED).done
                future = next(filter(done.__contains__, running))
                yield from future.result()
                del running[future]
        except BrokenExecutor:
            self.close()
        return list(running.values())

    def _briefed(self, job: object) -> "ProcessPoolExecutor":
        import pickle
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        if self._pool is None:
            # A new interpreter would otherwise import from the working folder, which may be the
            # repository. Forking hangs inside a server that has threads.
            set_own_variable("PYTHONSAFEPATH", "1")
            context = get_context("spawn")
            self._barrier = context.Barrier(self._count)
            arguments = (self._barrier, self._expendable)
            self._pool = ProcessPoolExecutor(self._count, context, _start_worker, arguments)
        pickled = pickle.dumps(job)
        for _ in range(self._count):
            self._pool.submit(_take_job, pickled)
        return self._pool


def cores() -> int:
    """How many workers a pool has."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MAX_WORKERS)


def _in_batches(
    tasks: Sequence[T], size_of: Callable[[T], int], is_busy: bool = False
) -> Iterator[Sequence[T]]:
    """For a pool, the last batches are small, so that the workers end together. So are the first,
    so that the first results come soon, unless this process `is_busy` with something else."""
    at = 0
    while at < len(tasks):
        start, batch_bytes, size = at, 0, _BATCH_SIZE
        if len(tasks) >= POOL_THRESHOLD:
            tapered = min(size if is_busy else at // 16, (len(tasks) - at) // 6)
            size = min(max(_SMALL_BATCH_SIZE, tapered), size)
        while at < min(start + size, len(tasks)) and batch_bytes < _BATCH_BYTES:
            batch_bytes += size_of(tasks[at])
            at += 1
        yield tasks[start:at]


def _no_size(task: object) -> int:
    return 0


def _start_worker(barrier: "Barrier", expendable: bool) -> None:
    import atexit
    import multiprocessing
    import signal
    import threading

    from truemap_analyzers.parsing.syntax import make_process_expendable

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if expendable:
        make_process_expendable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    # Between batches few objects are alive, so that is when garbage is cheapest to find.
    gc.disable()
    # The parent waits for this process to end, and freeing its objects one by one takes a while.
    atexit.register(os._exit, 0)
    _worker["barrier"] = barrier


def _take_job(pickled: bytes) -> None:
    """Load the job in a worker, then wait for the others, so that each worker loads it once."""
    import pickle

    _worker["barrier"].wait()
    _worker.pop("job", None)
    _worker.update(job=pickle.loads(pickled), scratch={})
    # This makes what the last job left old, so that only a full collection spends time on it.
    gc.freeze()
    gc.unfreeze()


def _run_batch(work: Work[Any, T, R], batch: Sequence[T], seconds: float) -> list[R]:
    from truemap_analyzers.parsing.trial_parse import watchdog

    if gc.get_count()[0] > _NEW_OBJECTS_PER_COLLECTION:
        gc.collect(0)
    with watchdog(seconds):
        return work(_worker["job"], batch, _worker["scratch"])
