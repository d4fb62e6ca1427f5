"""The scores of one answer, and a table of many."""

from statistics import mean, median
from typing import NamedTuple

from truemap_graph.packets.tokens import estimate_tokens

SCORES = ("file@1", "file@5", "symbol@10", "test@5", "quoted", "tokens")

_FEWEST_QUOTED_LINES = 3


class Answer(NamedTuple):
    """Paths and refs, best first. None stands for what a method does not rank."""

    files: list[str] | None = None
    symbols: list[str] | None = None
    tests: list[str] | None = None
    quoted: list[str] | None = None
    """The refs of the symbols whose code is shown."""
    tokens: int | None = None


def answer_of(packet):
    """Only what the Markdown names counts."""
    text = packet.markdown
    return Answer(
        [each.path for each in packet.files if each.path in text],
        [each.ref for each in packet.symbols if each.ref.rpartition("::")[2] in text],
        [each.path for each in packet.tests if each.path in text],
        [each.ref for each in packet.symbols if _is_quoted(each, text)],
        estimate_tokens(text),
    )


def judge(task, answer):
    """Whether the answer earns each score that applies to the task, and its tokens."""
    verdicts = {}
    if answer.files is not None:
        verdicts = {f"file@{k}": set(task.files) <= set(answer.files[:k]) for k in (1, 5)}
    if task.symbols and answer.symbols is not None:
        verdicts["symbol@10"] = set(task.symbols) <= set(answer.symbols[:10])
    if task.tests and answer.tests is not None:
        verdicts["test@5"] = not set(task.tests).isdisjoint(answer.tests[:5])
    if task.symbols and answer.quoted is not None:
        verdicts["quoted"] = not set(task.symbols).isdisjoint(answer.quoted)
    if answer.tokens is not None:
        verdicts["tokens"] = answer.tokens
    return verdicts


def table(rows):
    """Markdown for lists of verdicts, by label. A score that no row has gets no column."""
    known = {score for verdicts in rows.values() for each in verdicts for score in each}
    scores = [score for score in SCORES if score in known]
    lines = [f"| | Tasks | {' | '.join(scores)} |", "|---" * (len(scores) + 2) + "|"]
    for label, verdicts in rows.items():
        cells = (_cell(score, verdicts) for score in scores)
        lines.append(f"| {label} | {len(verdicts)} | {' | '.join(cells)} |")
    return "\n".join(lines)


def _is_quoted(symbol, markdown):
    """A signature alone does not count: it takes a few lines, or all of a shorter definition."""
    shown = [each for each in symbol.excerpts if each.text.strip() in markdown]
    lines = sum(each.end_line - each.line + 1 for each in shown)
    return lines >= min(_FEWEST_QUOTED_LINES, symbol.end_line - symbol.line + 1)


def _cell(score, verdicts):
    values = [each[score] for each in verdicts if score in each]
    if not values:
        return ""
    return f"{median(values):,.0f}" if score == "tokens" else f"{100 * mean(values):.1f}"
