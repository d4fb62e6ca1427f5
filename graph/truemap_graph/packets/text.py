"""Renders each item of a packet as whole lines of Markdown, with untrusted text escaped."""

import posixpath
from collections.abc import Mapping, Sequence

from truemap_graph.documents.packet import (
    Excerpt,
    Omission,
    PacketDomain,
    PacketEdge,
    PacketFile,
    PacketNote,
    PacketPage,
    PacketSymbol,
    PacketTest,
)
from truemap_graph.documents.passages import DocPassage
from truemap_graph.documents.summary import Summary
from truemap_graph.packets.material import ReviewedNote
from truemap_graph.packets.quoting import code_span, fenced, inline
from truemap_graph.reports.guards import verify_command
from truemap_graph.reports.reviews import short_reason, short_text, what_happened
from truemap_graph.reports.wording import POSSIBLY_FALSE, count, shorten


def file_text(file: PacketFile, *, with_domain: bool) -> str:
    facts = [_sentence(file.why)] if file.why else []
    if file.domain and with_domain and not _is_in_path(file.domain, file.path):
        facts.append(f"In {inline(file.domain.kind)} {code_span(file.domain.name)}.")
    if file.owners:
        names = inline(", ".join(owner.name for owner in file.owners))
        is_inferred = file.owners[0].inferred
        facts.append(f"Mainly by {names} (inferred)." if is_inferred else f"Owned by {names}.")
    if file.purpose:
        facts.append(f"Purpose: {inline(file.purpose)}")
    about = f"{' '.join(facts)}\n" if facts else ""
    return f"\n### {code_span(file.path)}\n{about}{_code(file.path, file.excerpts, file.diff)}"


def symbol_text(symbol: PacketSymbol) -> str:
    remarks = [_lines(symbol.line, symbol.end_line), inline(symbol.why)]
    remarks.append("read in full" if symbol.read_in_full else "")
    code = _code(symbol.path, symbol.excerpts, symbol.diff, (symbol.line, symbol.end_line))
    label = f"- {code_span(symbol.ref)} {'; '.join(filter(None, remarks))}"
    if [each.end_line - each.line for each in symbol.excerpts] == [0]:
        return f"{label}: {code_span(symbol.excerpts[0].text.strip())}\n"
    return f"{label}\n{code}"


def note_text(note: PacketNote) -> str:
    first, *others = map(code_span, note.refs)
    between = f" {inline(note.relation)} " if note.relation else ", "
    places = f"{first}{between}{', '.join(others)}" if others else first
    state = "" if note.freshness == "fresh" else f"{note.freshness} "
    state = "possibly outdated " if note.advisory or note.freshness == "guarded" else state
    name = code_span(f"note:{note.id}")
    remarks = (inline(note.warning), _guards(note), "cut" * note.shortened)
    aside = "".join(f"; {each}" for each in remarks if each)
    if note.from_source:
        state, name = "", f"from the source at {code_span(note.id)}, not reviewed"
    label = f"- **{(state + note.kind).capitalize()}** on {places} ({name}{aside}):"
    if note.diff:
        label += f"\n{fenced(note.diff, 'diff')}  {POSSIBLY_FALSE}:"
    elif note.freshness in ("stale", "orphaned", "guarded"):
        label += f" {POSSIBLY_FALSE}:"
    if inline(note.text) == note.text:
        return f"{label} {note.text}\n"
    return f"{label}\n{fenced(note.text)}"


def reviewed_text(reviewed: ReviewedNote) -> str:
    review, note = reviewed
    places = ", ".join(map(code_span, note.refs if note else [review.path]))
    state = f"{note.freshness} " if note and note.freshness != "fresh" else ""
    label = f"{state}{review.kind}".capitalize()
    caution = "check it against the change" if note else "check that it should be"
    lines = [
        f"- **{label} {what_happened(review, inline)} in this change**, on {places} "
        f"({code_span(f'note:{review.note}')}; {caution}): {inline(short_text(review))}"
    ]
    lines += [f"  - Reason given: {inline(short_reason(review))}"] * bool(review.reason)
    lines += (f"  - {inline(each)}" for each in review.details)
    return "".join(f"{line}\n" for line in lines) + _code("", (), review.diff)


def _guards(note: PacketNote) -> str:
    if not note.guards:
        return ""
    more = f" and {len(note.guards) - 2} more" if note.guards[2:] else ""
    when = "run" if note.freshness == "guarded" else "after an edit run"
    named = ", ".join(map(code_span, note.guards[:2]))
    return f"guarded by {named}{more}, so {when} {code_span(verify_command([note.id]))}"


def edge_text(edge: PacketEdge, names: Mapping[str, str]) -> str:
    """Render an edge. `names` gives a shorter name for some refs."""
    source, target = (code_span(names.get(ref, ref)) for ref in (edge.source, edge.target))
    return f"- {source} {inline(edge.kind)} {target}\n"


def tested_text(test: PacketTest) -> str:
    names = f": {', '.join(map(code_span, test.tests))}" if test.tests else ""
    return f"- {code_span(test.path)}{names}\n{_code(test.path, test.excerpts)}"


def page_text(page: PacketPage) -> str:
    code = _code(page.path, page.excerpts, span=(page.line, page.end_line))
    return f"- {code_span(page.ref)} {_lines(page.line, page.end_line)}\n{code}"


def passage_text(passage: DocPassage) -> str:
    names = ", ".join(code_span(ref.rpartition("::")[2]) for ref in passage.refs[:3])
    return f"- {code_span(passage.path)} line {passage.line}, on {names}: {inline(passage.text)}\n"


def summary_text(summary: Summary) -> str:
    facts = [inline(shorten(summary.written or summary.purpose, 200))]
    if summary.public_names:
        facts.append(f"Has {', '.join(map(code_span, summary.public_names[:4]))}.")
    facts += (f"Invariant: {inline(shorten(each, 200))}" for each in summary.invariants[:2])
    size = f"{summary.omits}, used by {count(summary.blast_radius, 'file')}"
    return f"- {code_span(summary.ref)} ({size}) {' '.join(filter(None, facts))}".rstrip() + "\n"


def omitted_text(omitted: Sequence[Omission]) -> str:
    if not omitted:
        return ""
    listed = ", ".join(f"{each.what} ({each.count:,})" for each in omitted)
    return f"\nLeft out: {listed}. For more, raise the budget or focus on a ref.\n"


def _is_in_path(domain: PacketDomain, path: str) -> bool:
    """Whether a path makes the domain's name redundant.

    `src/db/pool/lease.py` already says that it lies in the package `db.pool`.
    """
    return domain.kind == "folder" or f"/{domain.name.replace('.', '/')}/" in f"/{path}"


def _code(
    path: str, excerpts: Sequence[Excerpt], diff: str = "", span: tuple[int, int] = (1, 0)
) -> str:
    """Excerpts in one fence, where `⋮ 12` says that line 12 follows a gap."""
    if diff or not excerpts:
        return fenced(diff, "diff") if diff else ""
    parts, expected = [], span[0]
    for each in excerpts:
        parts += [each.text] if each.line == expected else [f"⋮ {each.line}", each.text]
        expected = each.end_line + 1
    if expected <= span[1]:
        parts.append("⋮")
    suffix = posixpath.splitext(path)[1][1:]
    return fenced("\n".join(parts), suffix if suffix.isascii() and suffix.isalnum() else "text")


def _lines(line: int, end_line: int) -> str:
    return f"line {line}" if line == end_line else f"lines {line}-{end_line}"


def _sentence(phrase: str) -> str:
    return f"{inline(phrase[0].upper() + phrase[1:])}."
