"""`truemap verify`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator

from truemap.cli.output import ProgressBar, Reply, escape_for_terminal
from truemap.cli.parser import text
from truemap.features.verify import DEFAULT_TIME_LIMIT, Progress, verify, verify_status
from truemap.workspace.workspace import Workspace
from truemap_graph.documents.verification import VerifyReport
from truemap_graph.reports.findings import failure_sentence, finding_text
from truemap_graph.reports.wording import count, quoted, shorten


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        "A command after `--`, such as `-- uv run pytest`, replaces the test runner. It is given "
        "the tests to run, unless it holds {junit}: that stands for a file to write JUnit XML to."
    )
    parser.add_argument(
        "notes", metavar="NOTE", nargs="*", type=text, help="an id, its start, or a ref"
    )
    parser.add_argument(
        "--since", metavar="REV", type=text, help="only the notes that changes since REV reach"
    )
    parser.add_argument(
        "--accept", action="store_true", help="confirm the changed notes whose guards pass"
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        default=DEFAULT_TIME_LIMIT,
        help=f"the time limit for all tests together (default: {DEFAULT_TIME_LIMIT:g})",
    )
    parser.set_defaults(runner=())


def run(arguments: Namespace, workspace: Workspace) -> Reply:
    with ProgressBar() as bar:

        def show(progress: Progress) -> None:
            if progress.stage == "starting":
                bar.close()
                print(escape_for_terminal(f"$ {progress.command}"), file=sys.stderr, flush=True)
            else:
                bar("Running guards", progress.done, progress.total)

        report = verify(
            workspace,
            arguments.notes,
            since=arguments.since,
            command=arguments.runner,
            accept=arguments.accept,
            time_limit=arguments.timeout,
            via="cli",
            on_progress=show,
        )
    said = "\n".join(_lines(report)) if report.notes else _nothing_to_run(arguments.since)
    return Reply(report, said, verify_status(report), report.warnings)


def _lines(report: VerifyReport) -> Iterator[str]:
    failures: dict[str, str] = {}
    for note in report.notes:
        yield f'{note.outcome.replace("-", " "):8} {note.id}  "{shorten(note.text, 100)}"'
        for guard in (each for each in note.guards if each.outcome == "failed"):
            yield f"  {guard.ref} failed:\n{quoted(guard.message)}"
            failures.setdefault(note.id, guard.message)
    for each in report.findings:
        message = each.message.removesuffix(failure_sentence(failures.get(each.note, "")))
        yield finding_text(each.model_copy(update={"message": message}))
    yield from (f"Confirmed note {each.note}, by its guards." for each in report.receipts)
    outcomes = Counter(note.outcome.replace("-", " ") for note in report.notes)
    tally = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.items())
    yield f"Guards of {count(len(report.notes), 'note')}: {tally}."
    if report.pending and not report.incomplete:
        changed = count(len(report.pending), "note")
        yield f"The code under {changed} changed, and the guards pass. --accept records that."


def _nothing_to_run(since: str | None) -> str:
    if since is not None:
        return f"No change since {since} reaches a note that has a guard."
    return "No note has a guard. Add one with `truemap note revise NOTE --guard TEST`."


def _seconds(argument: str) -> float:
    try:
        if 0 < (seconds := float(argument)) < float("inf"):
            return seconds
    except ValueError:
        pass
    raise ArgumentTypeError("it must be a number of seconds above 0")
