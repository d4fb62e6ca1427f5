"""Phrases and text helpers that the command line, the editor and MCP share."""

import re
from typing import TYPE_CHECKING

from truemap_graph.refs import Ref

if TYPE_CHECKING:
    from truemap_graph.documents.freshness import AnchorFreshness, Cause
    from truemap_graph.documents.memory import MemoryReport
    from truemap_graph.documents.memory_view import MemoryView
    from truemap_graph.documents.notes import Receipt

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
POSSIBLY_FALSE = "Possibly false now"
"""Goes between the lines that changed under a note and the note's text."""
DONE = {"add": "Added", "revise": "Revised", "confirm": "Confirmed", "retire": "Retired"}
_STEPS_DONE = DONE | {
    "promote": "Promoted",
    "drop": "Dropped",
    "decline": "Declined",
    "erase": "Erased",
}
_CHANGES = {
    "body": "The body of {} changed",
    "signature": "The signature of {} changed",
    "annotations": "Only the type annotations of {} changed",
    "content": "{} changed",
}
_DATA_SUFFIXES = (".json", ".jsonc", ".toml", ".yaml", ".yml")
_CAUSES = {
    "decorators": "The decorators, attributes or modifiers around {code} changed",
    "bases": "The bases of the class around {code} changed",
    "condition": "The condition around {code} changed",
    "visibility": "The visibility of {code} changed",
    "directive": "A directive that governs {code} changed",
    "alteration": "What alters {code} after its definition changed",
    "position": "The implicit value of {code} changed",
    "variables": "The variables that {code} shares with the code around it changed",
    "binding": "In {code}, `{subject}` changed from {was} to {now}",
    "imports": "An import that may bind names in {code} changed from {was} to {now}",
    "inherited-fields": "What {code} inherits from {subject} changed",
    "other-part": "The attributes or bases that {subject} gives to {code} changed",
    "body": "The body of {code}, {subject}, changed",
    "test-code": "{subject}, which {code} runs, changed",
    "types": "Only the type annotations of {code} changed",
    "dependency": "{code} relies on {subject}{via}, which changed",
    "override": "{code} relies on {subject}, which its class now defines or sets",
    "evidence": "The note cites {subject}, which changed",
}


def describe_change(anchor: "AnchorFreshness") -> str:
    """What made an anchor stale, as a sentence with no full stop."""
    if anchor.causes:
        return describe_cause(anchor.causes[0], anchor.ref)
    ref, change = Ref(anchor.ref), anchor.change or "content"
    if ref.is_route:
        return f"The code that handles {anchor.ref} changed"
    if ref.is_resource:
        what = "The uses of" if change in ("signature", "annotations") else "The code that uses"
        return f"{what} {anchor.ref} changed"
    path, _, name = anchor.ref.partition("::")
    # Folders, files, headings and the keys of data files have no body or signature.
    if change != "annotations" and (not name or path.lower().endswith(_DATA_SUFFIXES)):
        return f"{anchor.ref} changed"
    return _CHANGES[change].format(name or anchor.ref)


def describe_cause(cause: "Cause", anchor: str) -> str:
    """A sentence with no full stop."""
    if cause.kind == "test-code" and cause.subject == anchor:
        return f"The set-up around {anchor.partition('::')[2]} changed"
    was, now = (each.strip("()") or "no import" for each in (cause.was, cause.now))
    chain = " → ".join(ref.partition("::")[2] or ref for ref in cause.via)
    return _CAUSES[cause.kind].format(
        code=anchor.partition("::")[2] or anchor,
        subject=cause.subject,
        via=f" (through {chain})" if chain else "",
        was=was,
        now=now,
    )


def describe_review(receipt: "Receipt") -> str:
    """What a review did, as a sentence."""
    if receipt.verdict == "rejected":
        return f"Rejected patch {receipt.patch}."
    return f"{DONE[receipt.action]} note {receipt.note}."


def memory_outcome(report: "MemoryReport") -> list[str]:
    """What some steps in memory did or proposed, a sentence for each."""
    done = [
        f"Rejected patch {each.patch}."
        if each.verdict == "rejected"
        else f"{_STEPS_DONE[each.action]} memory {each.note}."
        for each in report.receipts
    ]
    return done + [f"Proposed patch {p.id} to {p.action} memory {p.note}." for p in report.patches]


def describe_trust(memory: "MemoryView") -> str:
    """How far a memory can be trusted, in a few words."""
    stale = [describe_change(anchor) for anchor in memory.anchors if anchor.state == "stale"]
    words = [
        "" if memory.reviewed else "unreviewed",
        memory.state if memory.freshness is None else memory.freshness,
        f"{memory.urgency} urgency" if memory.urgency else "",
    ]
    cause = f"; {stale[0].replace('The ', 'the ', 1)}" if stale and memory.freshness else ""
    return ", ".join(dict.fromkeys(filter(None, words))) + cause


def shorten(text: str, width: int = 160) -> str:
    """A text on one line, cut to a width."""
    line = " ".join(text[: 4 * width].split())
    return line if len(line) <= width else f"{line[: width - 1].rstrip()}…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def escape_controls(text: str) -> str:
    """A text with its control characters spelled out, but for tabs and line feeds."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return text.replace("\n", "\\n")


def quoted(text: str, margin: str = "  ") -> str:
    """Someone's text, marked on every line so that it cannot pass for Truemap's own."""
    return "\n".join(f"{margin}| {line}".rstrip() for line in text.split("\n"))
