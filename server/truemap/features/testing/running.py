"""Runs a plan. This is the only place where Truemap runs code of the repository."""

import re
import shlex
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Literal, NamedTuple

from truemap.features.testing.cases import Outcome, Report, plain_message
from truemap.features.testing.planning import JUNIT_PLACEHOLDER, Batch, Plan
from truemap.features.testing.processes import Finished, run_process
from truemap.features.testing.reporting import Reporting
from truemap.features.testing.result_files import newer_change
from truemap.features.testing.results import Results
from truemap.features.testing.runners import node_ids
from truemap.workspace.snapshot import Snapshot
from truemap_graph.errors import TruemapError, UnreadableError
from truemap_graph.refs import Ref
from truemap_graph.reports.wording import escape_controls, one_line

DEFAULT_TIME_LIMIT = 600.0

_PYTEST_REFUSAL = re.compile(r"^ERROR: (?:not found:|found no collectors for) (.+)", re.MULTILINE)


class Progress(NamedTuple):
    stage: Literal["starting", "running", "finished"]
    """`starting` comes before the command does. `running` comes twice a second."""
    command: str
    """On one line, quoted as for a POSIX shell. It is only for showing."""
    tests: tuple[Ref, ...]
    done: int
    """How many tests of the plan have had their turn."""
    total: int
    seconds: float
    """Since the run began."""


class Run(NamedTuple):
    outcomes: Mapping[Ref, Outcome]
    """One for each test of the plan, in the plan's order."""
    timed_out: bool
    changed: str
    """A file of code that changed during the run, so that the outcomes may not be true of it."""

    def outcome(self, ref: Ref) -> Outcome:
        return self.outcomes.get(ref, Outcome("not-run", "it was not among the tests to run"))


def run_tests(
    snapshot: Snapshot,
    plan: Plan,
    report: Callable[[Progress], None],
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> Run:
    """Run the batches in turn, on the saved files, within `time_limit` seconds in all.

    Outcomes come from what the runners report of each test, and never from an exit status.
    """
    with _scratch_folder() as scratch:
        # Files are stamped by a coarser clock than `time.time`.
        started = scratch.stat().st_mtime_ns
        session = _Session(snapshot, plan, report, time_limit, scratch)
        for batch in plan.batches:
            session.run(batch)
    outcomes = {ref: session.outcomes[ref] for batch in plan.batches for ref in batch.tests}
    outcomes |= {ref: Outcome("not-run", plain_message(why)) for ref, why in plan.unplanned.items()}
    return Run(outcomes, session.timed_out, newer_change(snapshot, started))


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """A temporary folder. A failure to write there, as on a full disk, is a refusal."""
    try:
        with TemporaryDirectory(prefix="truemap-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TruemapError(f"cannot prepare the run of the tests: {error.strerror}") from None


class _Session:
    def __init__(
        self,
        snapshot: Snapshot,
        plan: Plan,
        report: Callable[[Progress], None],
        time_limit: float,
        scratch: Path,
    ) -> None:
        self.outcomes: dict[Ref, Outcome] = {}
        self.timed_out = False
        self._snapshot, self._report, self._scratch = snapshot, report, scratch
        self._total = sum(len(batch.tests) for batch in plan.batches)
        self._start = time.monotonic()
        self._deadline = self._start + time_limit

    def run(self, batch: Batch) -> None:
        if time.monotonic() >= self._deadline:
            self.timed_out = True
            late = Outcome("not-run", "the time limit was reached before its turn")
            self.outcomes |= dict.fromkeys(batch.tests, late)
            return
        scratch = Path(mkdtemp(dir=self._scratch))
        reporting = Reporting(self._snapshot, batch, scratch)
        arguments = reporting.arguments()
        command = _shown(arguments, batch.folder)

        def announce(stage: Literal["starting", "running", "finished"] = "running") -> None:
            done, seconds = len(self.outcomes), time.monotonic() - self._start
            self._report(Progress(stage, command, batch.tests, done, self._total, seconds))

        announce("starting")
        folder, environment = self._snapshot.root / batch.folder, reporting.environment()
        with reporting.tidying():
            finished = run_process(
                arguments, folder, environment, scratch, self._deadline, announce
            )
        self.timed_out |= finished.status is None and time.monotonic() >= self._deadline
        outcomes = self._outcomes(batch, reporting, finished)
        # pytest runs nothing if it cannot find one test, so the others get a second turn.
        refused = self._refused_by_pytest(batch, finished)
        again = tuple(ref for ref in batch.tests if refused and ref not in refused)
        self.outcomes |= {ref: outcome for ref, outcome in outcomes.items() if ref not in again}
        announce("finished")
        if again:
            self.run(batch._replace(tests=again))

    def _outcomes(
        self, batch: Batch, reporting: Reporting, finished: Finished
    ) -> dict[Ref, Outcome]:
        try:
            cases = reporting.cases(finished.output)
        except UnreadableError as error:
            reason = finished.problem or f"the command's results are refused: {error}"
            return dict.fromkeys(batch.tests, Outcome("not-run", plain_message(reason)))
        paths = None if batch.is_custom else frozenset(ref.path for ref in batch.tests)
        folder = batch.folder if batch.folder == batch.runner.folder and batch.takes_tests else None
        excuse = finished.problem or ("" if cases else _why_nothing_ran(batch, finished))
        results = Results(self._snapshot.files, [Report(cases, folder, paths)], excuse)
        return {ref: results.outcome(ref) for ref in batch.tests}

    def _refused_by_pytest(self, batch: Batch, finished: Finished) -> set[Ref]:
        if batch.runner.name != "pytest" or not batch.takes_tests:
            return set()
        named = [f"/{line.strip()}" for line in _PYTEST_REFUSAL.findall(finished.errors)]
        return {
            ref
            for ref in batch.tests
            for node_id in node_ids(self._snapshot.files, ref, batch.folder)
            if any(line.replace("\\", "/").endswith(f"/{node_id.lstrip('./')}") for line in named)
        }


def _why_nothing_ran(batch: Batch, finished: Finished) -> str:
    reason = f"the command reported no test, and exited with {finished.status}"
    if batch.is_custom and finished.status == 0:
        reason += f"; have it write JUnit XML, to {JUNIT_PLACEHOLDER} or into the repository"
    printed = plain_message(finished.errors.strip() or finished.output, from_end=True)
    # The reason is cut from its start, and an error is mostly at the end of the output.
    return "\n".join([reason, *printed[-1500:].split("\n")[-20:]]).strip()


def _shown(arguments: list[str], folder: str) -> str:
    line = shlex.join(arguments)
    if folder:
        line = f"(cd {shlex.quote(f'./{folder[:-1]}')} && {line})"
    return one_line(escape_controls(line))
