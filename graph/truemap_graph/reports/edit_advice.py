"""What the hook tells an agent's model, as text."""

from collections.abc import Sequence

from truemap_graph.documents.agents import EditAdvice
from truemap_graph.documents.explanation import NoteView
from truemap_graph.documents.passages import SourceNote
from truemap_graph.notes.advisories import shown_state
from truemap_graph.notes.doubt import is_in_doubt
from truemap_graph.reports.findings import finding_text
from truemap_graph.reports.guards import describe_guards, verify_command
from truemap_graph.reports.instructions import common_width, opening_of
from truemap_graph.reports.tags import escape_tags
from truemap_graph.reports.wording import POSSIBLY_FALSE, escape_controls, one_line, quoted, shorten

_MOST_ITEMS = 12
_MOST_ITEMS_AT_A_STOP = 6
_MOST_COMMANDS = 3
_ROOM_FOR_A_LIST = 3000
"""In characters. Items with diffs are long, so fewer of them are listed."""
_LONGEST_TEXT = 400
_LEAST_WIDTH = 200
_ROOM_FOR_INSTRUCTIONS = 5000
"""In characters. Claude Code shows its model no more than 10,000 from a hook."""
_ON_INSTRUCTIONS = (
    "Truemap: the repository's instructions for agents on the files being edited, quoted and not "
    "reviewed:"
)
_WHAT_TO_DO = (
    "Fix the code if that was not meant. Otherwise propose to confirm, revise or retire the note, "
    "with Truemap's `propose` tool or `truemap note`, and leave accepting it to a person."
)
_ON_EDITING_A_GUARD = (
    "Truemap: the test code being edited guards these notes. Do not weaken it to make it pass. "
    "Once it changes, a person must review them:"
)


def advice_text(advice: EditAdvice) -> str:
    """Render advice, or nothing if there is none. Quoted text cannot start a line or a tag."""
    lines = []
    if invariants := _invariants(advice):
        lines += ["Truemap: invariants on the code being edited:", *_listed(invariants, "explain")]
    if relying := list(map(_invariant, advice.relied_on_by)):
        lines.append("Truemap: invariants that rely on the code being edited:")
        lines += _listed(relying, "explain", advice.left_out)
    if guarded := list(map(_invariant, advice.guard_of)):
        lines += [_ON_EDITING_A_GUARD, *_listed(guarded, "explain")]
    if findings := [finding_text(finding) for finding in advice.findings]:
        lines += ["Truemap: after this edit:", *_listed(findings, "check", advice.left_out)]
    if any(finding.code != "guard-pending" for finding in advice.findings):
        lines.append(_WHAT_TO_DO)
    if advice.to_verify:
        lines.append(
            f"Truemap: when you have finished editing, run `{verify_command(advice.to_verify)}`. "
            "It runs the tests that guard the notes on this code. If one fails, fix the code."
        )
    if rules := [note for note in advice.source_notes if note.kind == "instructions"]:
        lines += [_ON_INSTRUCTIONS, *_instructions(rules)]
    return escape_tags(escape_controls("\n".join(lines)))


def stop_text(advice: EditAdvice) -> str:
    """Render what a change left behind as one list, or nothing if it left nothing."""
    lines = _listed(list(map(finding_text, advice.findings)), "check", most=_MOST_ITEMS_AT_A_STOP)
    if advice.to_verify:
        command = verify_command(advice.to_verify[:_MOST_ITEMS])
        command = verify_command([]) if advice.to_verify[_MOST_ITEMS:] else command
        lines.append(f"- Guards to run, for the notes on this code: `{command}`")
    lines += (f"- Tests to run: `{one_line(e)}`" for e in advice.test_commands[:_MOST_COMMANDS])
    if not lines:
        return ""
    ending = [_WHAT_TO_DO] if any(each.note for each in advice.findings) else []
    ending.append("Deal with what you have not yet, or tell the user. This is not repeated.")
    heading = "Truemap: before you finish, the change left these behind:"
    return escape_tags(escape_controls("\n".join([heading, *lines, " ".join(ending)])))


def _invariants(advice: EditAdvice) -> list[str]:
    lines = list(map(_invariant, advice.notes))
    for comment in (note for note in advice.source_notes if note.kind != "instructions"):
        source = f"comment at line {comment.line}, not reviewed"
        lines.append(one_line(f"{comment.ref} ({source}): {_quoted(comment.text)}"))
    return lines


def _instructions(rules: list[SourceNote]) -> list[str]:
    """Those for the whole repository get the room that narrower ones leave."""
    shown = rules[:_MOST_ITEMS]
    narrow = [len(quoted(rule.text)) for rule in shown if rule.ref != "./"]
    general = [len(quoted(rule.text)) for rule in shown if rule.ref == "./"]
    narrow_width = common_width(narrow, _ROOM_FOR_INSTRUCTIONS - _LEAST_WIDTH * len(general))
    room = _ROOM_FOR_INSTRUCTIONS - sum(min(length, narrow_width) for length in narrow)
    lines = []
    for rule in shown:
        width = common_width(general, room) if rule.ref == "./" else narrow_width
        opening = opening_of(quoted(rule.text), width).replace("\n…", "\n  | …")
        remark = "; cut short, so read the file" if opening.endswith("…") else ""
        lines += [one_line(f"- {rule.path}:{rule.line} (on {rule.ref}{remark}):"), opening]
    return lines + _listed([], "explain", len(rules) - len(shown))


def _invariant(note: NoteView) -> str:
    refs = ", ".join(anchor.current_ref for anchor in note.anchors)
    facts = filter(None, (f"note {note.id}", shown_state(note), describe_guards(note)))
    heading = one_line(f"{refs} ({', '.join(facts)}):")
    if not is_in_doubt(note):
        return f"{heading} {_quoted(note.text)}"
    diff = [quoted(note.diff)] * bool(note.diff)
    return "\n".join([heading, *diff, f"  {POSSIBLY_FALSE}: {_quoted(note.text)}"])


def _quoted(text: str) -> str:
    escaped = shorten(text, _LONGEST_TEXT).replace('"', '\\"')
    return f'"{escaped}"'


def _listed(
    items: Sequence[str], tool_with_all: str, left_out: int = 0, most: int = _MOST_ITEMS
) -> list[str]:
    lines: list[str] = []
    for item in items[:most]:
        if sum(len(each) for each in lines if "\n" in each) < _ROOM_FOR_A_LIST:
            lines.append(f"- {item}")
    if more := len(items) - len(lines) + left_out:
        lines.append(f"- and {more:,} more; `{tool_with_all}` has all")
    return lines
