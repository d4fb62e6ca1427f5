"""Words for the notes that a change vouched for, shared by every format that lists them."""

from collections.abc import Callable, Iterator

from truemap_graph.documents.vouched import VouchedNote
from truemap_graph.reports.wording import count, one_line, quoted, shorten

_TEXT_CHARACTERS = 1000
_REASON_CHARACTERS = 400
_DONE = {
    "confirm": "confirmed",
    "revise": "revised",
    "retire": "retired",
    "guard-passed": "passed only by its guards",
    "ignore": "silenced",
}


def what_happened(review: VouchedNote, quote: Callable[[str], str] = str) -> str:
    """Such as `confirmed by Ann`. `quote` escapes the reviewer's name."""
    done = _DONE[review.action]
    reviewer = quote(shorten(review.reviewer, 100))
    if review.by_guards:
        return f"{done} by a test that {reviewer} ran"
    return f"{done} by {reviewer}" if review.reviewer else done


def short_text(review: VouchedNote) -> str:
    return shorten(review.text, _TEXT_CHARACTERS)


def short_reason(review: VouchedNote) -> str:
    return shorten(review.reason, _REASON_CHARACTERS)


def review_line(review: VouchedNote) -> str:
    return one_line(f"{review.path}:{review.line}: notice: {review_message(review)}")


def review_message(review: VouchedNote) -> str:
    return (
        f"{review.kind.capitalize()} {what_happened(review)} in this change: "
        f'"{short_text(review)}" (note {review.note})'
    )


def review_details(review: VouchedNote, most_diff_lines: int) -> Iterator[str]:
    """The indented lines that follow `review_line`."""
    if review.reviewer:
        yield f'  Reason: "{short_reason(review)}"' if review.reason else "  No reason was given."
    elif review.reason:
        yield f"  {short_reason(review)}"
    yield from (f"  {one_line(each)}" for each in review.details)
    if review.diff:
        yield quoted(first_lines(review.diff, most_diff_lines))


def first_lines(diff: str, most: int) -> str:
    """The start of a diff, and a line that counts the rest. It has no final line feed."""
    lines = diff.removesuffix("\n").split("\n")
    if len(lines) > most + 1:
        lines[most:] = [f"\\ {count(len(lines) - most, 'more line')} left out"]
    return "\n".join(lines)
